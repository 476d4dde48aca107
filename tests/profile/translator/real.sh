#!/bin/sh
# Real programs print the same under the counting library as alone, and their known FLOP are found. Those that are not
# installed are left out. It takes a minute, so it is part of `make test-platforms`.
. tests/profile/translator/lib.sh
export OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive OPENBLAS_NUM_THREADS=2

have() { "$@" >/dev/null 2>&1 || ! echo "left out: $*"; }
# does FLOP COMMAND...
does() {
    flop=$1
    shift
    as_alone "$@" && has "flop~$flop"
}

cat >dot.c <<'END'
#include <stdio.h>
int main(void) {
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < 50000000; i++) sum += i * 0.5;
    printf("%.6g\n", sum);
}
END
cat >dot.f90 <<'END'
double precision :: total = 0
!$omp parallel do reduction(+ : total)
do i = 1, 50000000
    total = total + i * 0.5d0
end do
print '(es12.5)', total
end
END
for compiler in 'gcc dot.c' 'clang dot.c' 'g++ dot.c' 'gfortran dot.f90'; do
    # shellcheck disable=SC2086 # a command and its file
    have $compiler -O2 -fopenmp -o dot && check "$compiler" does 1e8 ./dot
done

if have gcc dot.c -O2 -o dot && have mpirun --version; then
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_plm=isolated OMPI_MCA_rmaps_base_oversubscribe=1
    check 'two ranks' does 2e8 mpirun -n 2 ./dot
fi
have /usr/bin/python3 -c 'import numpy' &&
    check NumPy does 2e9 /usr/bin/python3 -c 'import numpy; a = numpy.ones((1000, 1000)); print((a @ a)[5, 7])'
have node --version && check node does 1e8 node -e 'let s = 0; for (let i = 0; i < 5e7; i++) s += i * 0.5; console.log(s)'
have luajit -v && check LuaJIT does 1e8 luajit -e 'local s = 0; for i = 1, 5e7 do s = s + i * 0.3 end; print(s)'

cat >dot.go <<'END'
package main

func main() {
	sums := make(chan float64)
	for part := 0; part < 2; part++ {
		go func() {
			sum := 0.0
			for i := 0; i < 25000000; i++ {
				sum += float64(i) * 0.3
			}
			sums <- sum
		}()
	}
	print(<-sums == <-sums)
}
END
# With no cgo, Go sets FS for itself and never starts the C library.
have env CGO_ENABLED=0 GOCACHE="$scratch/go" go build -buildmode=pie -o dot dot.go && check Go does 1e8 sh -c './dot 2>&1'

cat >Dot.java <<'END'
class Dot {
    public static void main(String[] arguments) {
        double sum = 0;
        for (int i = 0; i < 50000000; i++) {
            sum += i * 0.3;
            try {
                (i % 10000000 == 0 ? null : arguments).hashCode();
            } catch (NullPointerException caught) {
                System.gc();
            }
        }
        System.out.println(sum);
    }
}
END
have javac Dot.java && check Java does 1e8 java Dot

check 'a compiler and its children' as_alone gcc -D_GNU_SOURCE -O2 -S -o - "$root/profile/count/reader.c"
# shellcheck disable=SC2016
check 'a pipeline with job control' as_alone bash -mc 'trap "echo caught" USR1; seq 200000 | sort -R --random-source="$BASH" |
    gzip | zcat | awk "{ s += sqrt(\$1) } END { print s }" & wait; kill -USR1 $$; timeout 0.1 sleep 5; echo $?'
finish
