#!/bin/sh
# The translator: programs run under it as they do alone, and their work is counted exactly.
. tests/profile/translator/lib.sh

kernel() { check "the work of $1" counts "$2" known.so "$programs/call" "$programs/known.so" "$1"; }
behaves() { check "$1" counts "flop=$2" '' "$programs/behave" "$1"; }

for value in 0 1; do echo "int value(void) { return $value; }" | cc -shared -x c - -o $value.so; done

for caches in 32768,262144,1048576 off; do
    export ROOFLINE_COUNT_CACHES=$caches
    check "random instructions, with caches $caches" as_alone "$programs/random" ${#caches} 150
    check "random loops and calls, with caches $caches" as_alone "$programs/branches" ${#caches} 30
    check 'are counted exactly' has "flop=$(tail -n 1 out)"

    kernel sse 'fp64_scalar=3e6 fp64_128=6e6 fp32_128=12e6 fp32_scalar=3e6 flop=24e6 div=15e6 fma=0 L1=72000008 written_L1=48e6'
    kernel x87 'fp64_scalar=3 flop=3 div=1 L1=26 written_L1=10'
    kernel flags_live_in_loop 'flop=1e6 L1=16000008'
    kernel flags_past_handler flop=2
    kernel flags_past_shifts flop=2
    kernel flags_past_return flop=1e6
    kernel strings 'L1=2429 written_L1=1401'
    kernel low_precision 'fp16_512=64 fp16_scalar=1 fp16_256=48 bf16_512=64 int8_512=128 flop=305'
    kernel amx 'bf16_tile=2880 int8_tile=5760 fma=8640 L1=805 written_L1=493'
    if cpu_has avx2; then
        kernel avx2 'fp64_256=8 fp32_scalar=2 fp32_256=8 int8_256=64 fma=74 L1=72 written_L1=32'
        kernel avx2_masks 'gather=24 L1=112 written_L1=32'
    fi
    if cpu_has avx512bw; then
        kernel avx512_masks 'fp64_512=17 fp32_512=11 fp64_128=2 fp64_scalar=1 fma=6 div=2 L1=44 written_L1=4'
        kernel avx512_gathers 'gather=32 L1=56 written_L1=24'
    fi

    behaves threads 100000
    behaves cancel 2000
    check 'fork, vfork, posix_spawn and exec' counts 'flop=6000 processes=5' '' "$programs/behave" processes
    behaves faults 4000
    behaves actions 1000
    behaves timers 1000
    behaves coroutine 1000
    behaves generated 2001900
    behaves patched 1000
    behaves aligned 1000
    behaves reload 1000
done
unset ROOFLINE_COUNT_CACHES

check 'exceptions' counts flop=1000 '' "$programs/throw"
# shellcheck disable=SC2016
check 'a shell wrapper that replaces the environment' counts flop=2000 '' \
    sh -c 'env -i "$0" work | cat && LD_PRELOAD=libm.so.6 exec "$0" work' "$programs/behave"
check 'a killed program keeps its status' gives 137 '^flop 1000$' counted '' "$programs/behave" killed
check 'an instruction that cannot be followed is owned up to' \
    gives 0 '^loss behave was not counted whole: a thread met an instruction' counted '' "$programs/behave" far_return
echo 'int main(void) { return 0; }' | cc -static -x c - -o standalone
check 'a static program is named' gives 0 '^loss standalone was not profiled: it is static' counted '' sh -c ./standalone
check 'with no folder the library does nothing' env LD_PRELOAD="$scratch/count.so" "$programs/behave" processes
finish
