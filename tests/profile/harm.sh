#!/bin/sh
# The user's job ends as it would have alone. What cannot be counted runs natively, is still timed, and is named.
# shellcheck disable=SC2016 # text for awk, or for another shell
# shellcheck source=tests/profile/rows.inc
. tests/profile/rows.inc
harm=$root/build/translator/harm

is_counted() { has function work 'c["fp64_scalar"] == '"$1"' * 2e7 && c["samples"] > 3'; }
is_only_timed() { has function work 'c["fp64_scalar"] == "-" && c["samples"] > 3 && c["withheld"] ~ /ran natively/'; }
# unharmed CASE CALLS
unharmed() { profiled -- "$harm" "$1" && is_counted "$2" && lacks '^caveat' p; }

check 'a small stack' unharmed small_coroutine 1
check 'a small stack for signals' unharmed small_signal_stack 1
check 'handlers run on the stacks that they would' unharmed handlers_stacks 3
check 'signals that it blocks and waits for' unharmed blocked_signals 1
check "glibc's own use of the sampler's signal" unharmed change_user 2
check 'mlockall' unharmed lock_memory 1
check 'restartable sequences are refused' unharmed restartable_sequences 1
check 'a signal that ends it' gives 143 . profiled -- "$harm" default_actions
check 'leaves all its counts' is_counted 1
for case in small_coroutine small_signal_stack blocked_signals change_user; do
    check "$case, in the native run" profiled --same-work -- "$harm" $case
    check 'ends well' grep -q counted_seconds p
done

# The first library asks to be initialised first, as libpthread does before glibc 2.34.
echo 'int first;' | build cc -shared -fPIC -Wl,-z,initfirst -x c - -o first.so
cat >pool.c <<'END'
#include <pthread.h>
pthread_t worker;
static void *work(void *unused) {
    for (int i = 0; i < 20000000; i++) __asm__ volatile("divsd %%xmm0, %%xmm0" ::: "xmm0");
    return unused;
}
__attribute__((constructor)) static void start(void) { pthread_create(&worker, 0, work, 0); }
END
build cc -O1 -shared -fPIC -pthread pool.c -o pool.so
printf '#include <pthread.h>\nextern pthread_t worker; int main(void) { return pthread_join(worker, 0); }' >early.c
build cc early.c -pthread -Wl,--no-as-needed ./pool.so ./first.so -o early
check "a thread from a library's constructor" profiled -- ./early
check 'is counted' is_counted 1
# Each has its own copy of something that the library needs, which is not ready while the loader relocates.
for own in 'extern void *__libc_stack_end; void *end(void) { return __libc_stack_end; }' \
    'void *memchr(); void *memset(void *to, int byte, unsigned long count) {
        memchr(to, byte, 0); while (count) ((volatile char *)to)[--count] = byte; return to; }'; do
    build cc -w -fno-builtin -rdynamic early.c -x c - -x none -pthread -Wl,--no-as-needed ./pool.so ./first.so -o late <<END
$own
END
    check 'a program that puts the start off' profiled -- ./late
    check 'is counted' is_counted 1
done

check 'an instruction that the decoder does not know' gives 0 'use_unknown was timed but not counted' \
    profiled -- "$harm" unknown_instruction
check 'loses no other function' is_counted 1
check 'one that cannot be copied' gives 143 'ran natively from there' profiled -- "$harm" far_return
check 'leaves its thread, and those that it starts, timed' is_only_timed

check 'a filter on its system calls' gives 0 'filter on its own system calls' profiled -- "$harm" strict_filter
check 'leaves what came before' is_counted 1
check 'no perf' "$harm" without_perf "$profile" -o p -- "$harm" change_user
check 'leaves the tick' is_counted 2
if "$harm" without_writable_code true; then
    check 'no writable code' gives 0 'refuses memory that is both written and run' \
        "$harm" without_writable_code "$profile" -o p -- "$harm" work
    check 'leaves it timed' is_only_timed
fi
check 'a limit on address space' gives 0 'ulimit -v' profiled -- sh -c 'ulimit -v 1000000 && exec "$0" work' "$harm"
check 'leaves it timed' is_only_timed
check 'no room for pending signals' profiled -- bash -c 'ulimit -i 0 && exec "$0" work' "$harm"
cp "$harm" passing
check 'a job that removes its own program' profiled -- ./passing without_perf rm passing
check 'still has a profile' test -s p
check 'a limit on files' profiled -- sh -c 'ulimit -f 1 && exec "$0" work' "$harm"
check 'is named' grep -q '^caveat: harm was not profiled to its end' p
check 'no descriptors' gives 0 'harm was not profiled to its end' profiled -- "$harm" use_all_descriptors
check 'leaves counts for just the time that is known' has function work 'c["fp64_scalar"] > 0 && c["fp64_scalar"] <= 4e7'

sed 's/^pthread_t worker;/static &/; $s/.*/int main(void) { return pthread_create(\&worker, 0, work, 0) || pthread_join(worker, 0); }/' \
    pool.c >sanitized.c
for sanitizer in address thread; do
    if ! cc -O1 -fsanitize=$sanitizer -pthread sanitized.c -o sanitized || ! ./sanitized; then continue; fi
    check "-fsanitize=$sanitizer" gives 0 'built with a sanitizer' profiled -- ./sanitized
    check 'is timed' is_only_timed
done
finish
