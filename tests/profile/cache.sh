#!/bin/sh
# The cache model, on known traffic: an L1 of 32 KiB, an L2 of 512 KiB and an L3 of 8 MiB.
# shellcheck source=tests/profile/rows.inc
. tests/profile/rows.inc
traffic=$root/build/translator/traffic
export ROOFLINE_COUNT_CACHES=32768,524288,8388608 OMP_WAIT_POLICY=passive

# row_has KERNEL 'COLUMN=VALUE COLUMN~VALUE COLUMN<VALUE COLUMN>VALUE ...': exactly, or within 5%. L2 is short for bytes_L2.
row_has() {
    has function "$1" "$(echo "$2" | sed -E 's/(^| )(L[123]|DRAM)/\1bytes_\2/g; s/ / \&\& /g; s/([A-Za-z_][A-Za-z_123]*)([=~<>])/c["\1"]\2/g
        s/(c\[[^]]*\])~([^ ]*)/near(\1, \2, 0.05)/g; s/(c\[[^]]*\])</\1 != "-" \&\& \1 < /g; s/=([0-9"])/ == \1/g')"
}

# moves CELLS KERNEL BYTES PASSES [THREADS]
moves() {
    wanted=$1
    shift
    check "$*" profiled -- "$traffic" "$@"
    check "$*: $wanted" row_has "$1" "$wanted"
}

moves 'L1~1.6e9 L2<1e7' load 16000 100000
moves 'L2~800e6 written_L2<1e5 L3<4e6 line_use~1' load 200000 4000
moves 'L2~1.6e9 L3~1.6e9 DRAM<32e6' load 4000000 400
moves 'L2~960e6 L3~960e6 DRAM~960e6 written_DRAM~480e6' update 24000000 20
moves 'L1~960e6 L2~960e6 L3~960e6 DRAM~1280e6 written_DRAM~320e6' triad 24000000 40
moves 'L2<1e7 L3<1e7 DRAM~960e6 written_DRAM~960e6' stream 24000000 40
moves 'L1~960e6 DRAM~960e6 written_DRAM~480e6' string 24000000 40
moves 'L1~120e6 DRAM~960e6 line_use~0.125' stride 24000000 40
# A column of 256 lines would fit L1, and one of 1,024 would fit L2, but they fall in a few of the sets.
moves 'L2~3355e6 line_use~0.125' columns 1048576 400
moves 'L2~839e6 L3~839e6 DRAM<8e6' columns 4194304 25
grep -qw avx2 /proc/cpuinfo && moves 'gather_bytes=90e6 DRAM~720e6 line_use~0.125' gather 24000000 40
moves 'L2<1e7 DRAM<1e7' zeros 24000000 100

# Long enough for many bursts.
moves 'L2~4.8e9 DRAM~6.4e9' triad 24000000 200
moves 'L3~4e9 DRAM<4e7' load 4000000 1000

# These fill a level so slowly that a short burst would find the lines of earlier ones there.
moves 'DRAM~480e6' slow 12000000 40
moves 'DRAM>432e6 DRAM<500e6' seldom 12000000 40

# Either array fits the last level, but not both.
moves 'DRAM<32e6' load 6400000 160 1
moves 'DRAM~1024e6' load 6400000 160 2

ROOFLINE_COUNT_CACHES=49152,1048576,33554432
moves 'DRAM~440e6' slow 44000000 10
moves 'DRAM~400e6' slow 100000000 4
moves 'L3~280e6 DRAM<30e6' slow 28000000 10
# A loop of many blocks, which all run equally often.
moves 'L3~150e6' crawl 1500000 100

ROOFLINE_COUNT_CACHES=32768,1048576
moves 'L2~960e6 L3=0 DRAM~960e6' load 24000000 40
ROOFLINE_COUNT_CACHES=off
moves 'L1~960e6 L2="-" DRAM="-"' load 24000000 40
unset ROOFLINE_COUNT_CACHES
[ -d /sys/devices/system/cpu/cpu0/cache/index2 ] && moves 'L2~960e6' load 24000000 40
# Each thread's array would fit an L2, but they have one core between them.
if [ -d /sys/devices/system/cpu/cpu0/cache/index3 ]; then
    cpu=$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)
    check 'threads on one core' profiled -- taskset -c "$cpu" "$traffic" load 200000 12800 64
    check 'share an L2' row_has load 'L3>2e9'
fi
finish
