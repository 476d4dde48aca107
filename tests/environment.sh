# shellcheck shell=sh
# Keeps the user's locale, build settings, OpenMP settings and batch job out of the tests.
export LC_ALL=C
unset CC CFLAGS MAKEFLAGS MAKELEVEL
for variable in $(env | sed -nE 's/^((OMP|GOMP|KMP|SLURM|SLURMD|PMI|PMIX|PALS|OMPI_COMM)_[A-Za-z0-9_]*)=.*/\1/p'); do
    unset "$variable"
done
