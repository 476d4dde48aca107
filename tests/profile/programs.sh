#!/bin/sh
# roofline-profile on whole programs: the times, names and counts in its profile.
# shellcheck disable=SC2016 # text for awk, or for another shell
# shellcheck source=tests/profile/rows.inc
. tests/profile/rows.inc
programs=$root/tests/profile/programs

build gcc -O1 -g -fopenmp "$programs/work.c" -o work
build gcc -O1 -shared -fPIC -s "$programs/work.c" -o first.so
cp first.so second.so

# ---- Time ----

# The program prints its own FLOP for each second of CPU time, in the run that is profiled.
rate_is_its_own() { has function add 'c["withheld"] == "-" && near(c["fp64_scalar"] / c["seconds"], '"$(cat out)"', 0.05)'; }
check 'a program that stops by the clock' gives 0 . profiled -- ./work clock
check 'has its own rate' rate_is_its_own
check 'and a row for its loop' has loop 'add, loop at work.c:[0-9]+' 'c["fp64_scalar"] > 0 && c["function"] == "add"'
check 'a limit' gives 0 'cut off after' profiled --limit 0.3 -- sh -c './work for-ever; true'
check 'leaves counts and time for the same work' has function add 'c["fp64_scalar"] > 0 && c["samples"] > 0'
for way in turns ordered; do
    check "threads that take turns: $way" gives 0 . profiled -- ./work $way
    check 'add up' has function take_turn 'c["threads"] == 1 && near(c["seconds"], '"$(cat out)"', 0.2)'
done
check 'a tiny function' profiled -- ./work tiny
check 'has exact counts and a range' has function increment \
    'c["fp64_scalar"] == 1e8 && c["least_seconds"] < c["seconds"] && c["seconds"] < c["most_seconds"]'
check '--same-work' profiled --same-work -- ./work tiny
check 'gives it a time with no range' has function increment 'c["fp64_scalar"] == 1e8 && c["least_seconds"] == "-"'

# ---- The sampler ----

./work undisturbed >alone
check 'the program is not disturbed' gives 0 "^$(cat alone)\$" profiled -- ./work undisturbed
check 'and is sampled' has function add 'c["samples"] > 3'
check 'a thread with signals blocked, in an empty environment' profiled -- env -i ./work blocked
check 'is timed and counted' has function add 'c["samples"] > 3 && c["fp64_scalar"] == 6e7 && c["threads"] == 1'
for options in '' --same-work; do
    for way in child exec; do
        # shellcheck disable=SC2086 # no option, or one
        check "a child by $way $options" profiled $options -- ./work $way
        check 'is timed and counted' has function add 'c["samples"] > 3 && c["fp64_scalar"] == 6e7'
    done
done
check 'new pages' profiled -- ./work pages
check 'are the time of the function that touches them' has function touch_pages 'c["fault_share"] > 0'

# ---- Names ----

check 'stripped plugins, one after the other' profiled --same-work -- ./work plugins
for plugin in first second; do
    check "$plugin.so" has function "$plugin.0x[0-9a-f]+, called by run_plugin" 'c["fp64_scalar"] == 6e7 && c["samples"] > 0'
done
check "gcc's OpenMP" profiled -- ./work parallel
check 'is under its parent' has function in_parallel 'c["fp64_scalar"] >= 4e6 && c["fp64_scalar"] < 4.01e6'
check 'with no row for waiting' lacks 'libgomp|gomp_' p
echo 'void spin(void) { for (volatile long i = 0; i < 50000000; i++) continue; }' | build gcc -shared -fPIC -x c - -o libuct_ib.so.0
echo 'void spin(void); int main(void) { spin(); }' | build gcc -x c - -x none ./libuct_ib.so.0 -o waits
check "waiting in one of UCX's transports" profiled -- ./waits
check 'is idle time' lacks 'spin|idle-seconds: 0.0000' p
for compiler in g++ clang++; do
    build $compiler -O1 -g -fopenmp "$programs/grid.cpp" -o grid
    check "$compiler" profiled -- ./grid
    check 'demangles' has function 'Grid<float>::smooth.int. const' 'c["fp32_scalar"] >= 3e6 && c["file"] == "grid.cpp"'
done
build gfortran -O0 -g "$programs/mesh.f90" -o mesh
check 'Fortran' profiled -- ./mesh
check 'names the module' has function mesh::refine 'c["fp64_scalar"] == 2e6 && c["line"] == 4'

# ---- MPI ----

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_plm=isolated OMPI_MCA_btl=self,vader OMPI_MCA_pml=ob1
build mpicc -O1 "$programs/ranks.c" -o ranks
check 'around mpirun' gives 0 '^total 100000000$' profiled -- mpirun --oversubscribe -np 2 ./ranks
check 'merges the ranks' has function relax 'c["fp64_scalar"] == 1e8'
rm p
check 'under mpirun' gives 0 '^total 100000000$' mpirun --oversubscribe -np 2 "$profile" -o p -- ./ranks
check 'merges the ranks' has function relax 'c["fp64_scalar"] == 1e8'
check 'one rank alone says so' gives 0 'Only 1 of the job.s 4 ranks' \
    env PMI_RANK=1 PMI_SIZE=4 "$profile" --alone -o p -- ./work blocked

# ---- Installed ----

mkdir -p prefix/bin prefix/lib/roofline
cp "$profile" prefix/bin
check 'without its library' gives 125 'cannot find libroofline' prefix/bin/roofline-profile --check true
cp "$root"/build/libroofline-count.so prefix/lib/roofline
check 'in a folder with a space' prefix/bin/roofline-profile -o p -- sh -c 'cd /; "$0" once' "$PWD/work"
check 'it counts' has function add 'c["fp64_scalar"] == 2e6'

check 'the examples check their results' gives 0 '^struct_of_arrays,' "$root/build/kernels" 1 matmul_blocked struct_of_arrays
mv out examples.csv
check 'and are points' gives 0 'matmul_blocked' "$root/roofline-report" --format csv "$fixtures/run-format-1.txt" examples.csv
finish
