#!/bin/sh
# Threaded OpenBLAS on the C libraries of RHEL 7 and 8, from conda-forge's sysroots. .ci/run installs them.
# Before glibc 2.34, OpenBLAS can start its threads before the constructor of any preloaded library has run.
. tests/lib.sh
# shellcheck source=tests/profile/jobs.inc
. "$root/tests/profile/jobs.inc"
needs_translator

# At a depth that fits one pass of the kernel, each element takes a dot product of 2 depth - 1 FLOP, and one multiply-add
# to be scaled and added.
rows=1536 depth=96 calls=20
flop=$((calls * rows * rows * (2 * depth + 1)))
export OPENBLAS_NUM_THREADS=2 OPENBLAS_CORETYPE=Haswell
grep -qw avx2 /proc/cpuinfo || skip "OpenBLAS's Haswell kernel needs AVX2"

for version in 2.17 2.28; do
    prefix=$root/build/tools/glibc-$version
    sysroot=$prefix/x86_64-conda-linux-gnu/sysroot
    [ -d "$sysroot" ] || { echo "skipped: glibc-$version is not in build/tools" && continue; }
    check "$version: building" gcc -O1 --sysroot="$sysroot" -B"$sysroot/usr/lib64" -L"$sysroot/lib64" -L"$sysroot/usr/lib64" -L"$prefix/lib" \
        "$programs/dgemm.c" "$prefix/lib/libopenblas.so.0" -o dgemm \
        -Wl,--dynamic-linker="$sysroot/lib64/ld-linux-x86-64.so.2" -Wl,--disable-new-dtags,-rpath,"$sysroot/lib64:$prefix/lib"
    check "$version: alone" gives 0 "^glibc $version, right" ./dgemm $rows $depth $calls
    check "$version: profiled" gives 0 "^glibc $version, right" profiled -- ./dgemm $rows $depth $calls
    check "$version: all threads are counted" has_flop 'dgemm_kernel.*' $flop
done
finish
