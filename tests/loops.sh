# shellcheck shell=sh disable=SC2154
# Holds the compute loops in a compiler's assembly to the FLOP that they claim. Needs lib.sh.

loop_of() { awk -v name="$2" -f "$root/tests/loops.awk" "$1"; }

# loop_is FILE FUNCTION PATTERN:COUNT...: so many of each instruction, and beside them only moves between registers
# and the loop's counter. A spill or a load would show as a memory operand.
loop_is() {
    file=$1 name=$2 all='^[[:space:]]*(v?mov[a-z]*[[:space:]]+%[xyz]mm|(add|sub|subs|dec|addi|cmp)q?[[:space:]])'
    shift 2
    loop_of "$file" "$name" >loop
    for wanted; do
        got=$(grep -Ec "^[[:space:]]*(${wanted%:*})" loop)
        [ "$got" = "${wanted##*:}" ] || { echo "$name: $got of ${wanted%:*}, not ${wanted##*:}" && return 1; }
        all="$all|^[[:space:]]*(${wanted%:*})"
    done
    ! grep -Ev "$all" loop && ! grep -E '\(%|\[' loop
}

x86_loops_are_right() {
    for type in fp64:d fp32:s; do
        t=${type#*:} p=${type%:*}
        for isa in scalar:s:xmm:24 fused:s:xmm:24 sse2:p:xmm:24 avx:p:ymm:24 avx2:p:ymm:24 avx512:p:zmm:48; do
            id=${isa%%:*}_$p n=${isa##*:} rest=${isa#*:}
            shape=${rest%%:*}$t rest=${rest#*:}
            on="${shape}[[:space:]].*%${rest%:*}"
            case $isa in scalar* | sse2* | avx:*) fma="v?mul$on:$n" adds=$n ;; *) fma="vfmadd...$on:$n" adds=0 ;; esac
            loop_is "$1" "${id}_fma" "$fma" "v?add$on:$adds" &&
                loop_is "$1" "${id}_chain" "$fma" "v?add$on:$adds" &&
                loop_is "$1" "${id}_fma_add" "$fma" "v?add$on:$((adds + n))" &&
                loop_is "$1" "${id}_add" "v?add$on:$n" &&
                loop_is "$1" "${id}_div" "v?div$on:$n" "v?add$on:$n" || return 1
        done
    done
}

copies_without_memcpy() { ! awk '/^[a-z0-9]+_fp(64|32)_copy:/, /\.size/' "$1" | grep -E 'mem(cpy|move)|rep.*movs'; }
