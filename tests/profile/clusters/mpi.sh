#!/bin/sh
# Both ways to profile an MPI job, under conda-forge's Open MPI 5 with UCX and its MPICH. .ci/run installs them.
# shellcheck disable=SC2016,SC2086 # text for another shell; $mpirun is several words
. tests/lib.sh
# shellcheck source=tests/profile/jobs.inc
. "$root/tests/profile/jobs.inc"
needs_translator
gcc -O1 "$programs/job.c" -o job || exit 1

is_exact() { gives 0 '^total 100000000$' timeout -k 5 15 "$@" && has_flop relax 100000000 && is_tidy; }
around() { rm -f p && is_exact "$profile" -o p "$@" -- $mpirun ./ranks; }
under() { rm -f p && is_exact $mpirun "$profile" -o p -- ./ranks; }

# Rank 1 fails while rank 0 waits, so the launcher has to end rank 0.
fails() {
    rm -f p ready
    gives 3 '' timeout -k 5 15 $mpirun "$profile" -o p -- sh -c \
        '[ "${PMI_RANK-$PMIX_RANK}" = 1 ] || exec ./job spin; until [ -e ready ]; do sleep 0.1; done; echo failed; exit 3'
}

try() { # NAME LAUNCHER...
    name=$1 prefix=$root/build/tools/$1
    [ -x "$prefix/bin/$2" ] || { echo "skipped: $name is not in build/tools" && return 1; }
    rm -f ./*.profile
    ln -s "$prefix" "$name"
    shift
    mpirun=$name/bin/$*
    check "$name: building" gcc -O1 -I"$prefix/include" "$programs/ranks.c" -L"$prefix/lib" -Wl,-rpath,"$prefix/lib" -lmpi -o ranks
    check "$name: around the launcher" around
    check "$name: with --same-work" around --same-work
    check "$name: under the launcher" under
    check "$name: and again, over that profile" is_exact $mpirun "$profile" -o p -- ./ranks
    check "$name: under a wrapper script" is_exact $mpirun sh -c '"$0" -o p -- ./ranks; exit' "$profile"
    check "$name: each of which replaced it" test ! -e p.profile
}

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 UCX_TLS=self,sm
# Without InfiniBand, Open MPI takes UCX only if it is told that any transport will do.
export OMPI_MCA_pml=ucx OMPI_MCA_opal_common_ucx_tls=any OMPI_MCA_opal_common_ucx_devices=any
if try openmpi mpirun --oversubscribe -np 2; then
    check 'openmpi: a rank that fails ends the job' fails
    check 'openmpi: which leaves a profile' soon grep -qs '^exit-status: 3' p
    check 'openmpi: and no work folder' soon is_tidy
    # UCX hooks mmap and munmap, and takes a lock there. A profiler that enters those hooks aborts or hangs one job in seven.
    for round in $(seq 12); do
        [ $failed = 0 ] || break
        check "openmpi: around the launcher, round $round" around
        check "openmpi: under the launcher, round $round" under
    done
fi
if try mpich mpiexec -n 2; then
    mpirun="$mpirun -launcher fork -hosts localhost,127.0.0.1"
    check 'mpich: under two proxies, as on two nodes' under
fi
finish
