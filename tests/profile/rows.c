/* The arithmetic between the runs' records and the profile's rows, on figures worked out by hand. */
#include "../../profile/rows/loops.h"
#include "../../profile/rows/rates.h"
#include "suite.h"

static const double PERIOD = 0.0005;

static void assert_within(double value, double expected, double share) {
    ck_assert_msg(fabs(value - expected) <= share * expected, "%g is not %g", value, expected);
}

static double random_share(unsigned short *seed) { return erand48(seed); }

/* ---- Time ---- */

/* The kernel's tick finds a thread from `from` to `to`, in `duty` of the ticks. Which those are depends on `phase`. */
static void run_thread(Ticks *ticks, uint32_t thread, double from, double to, long duty, long phase) {
    for (long i = lround(from / PERIOD); i < lround(to / PERIOD); i++)
        if (i % duty == phase)
            APPEND(*ticks, (Tick){.time = (double)i * PERIOD + 1e-6 * thread,
                                  .cpu_seconds = PERIOD,
                                  .thread = thread,
                                  .at_tick = true});
}

static void run_steadily(Ticks *ticks, uint32_t thread, double from, double to) {
    run_thread(ticks, thread, from, to, 1, 0);
}

static void assert_timing(Ticks ticks, double seconds, int threads) {
    count_working(ticks, PERIOD, 1);
    const Timing timing = timing_of(ticks);
    assert_within(timing.seconds, seconds, 0.04);
    ck_assert_int_eq(timing.threads, threads);
}

START_TEST(threads_at_once) {
    Ticks ticks = {0};
    for (uint32_t thread = 0; thread < 4; thread++) run_steadily(&ticks, thread, 0, 1);
    assert_timing(ticks, 1, 4);
}
END_TEST

START_TEST(threads_one_after_another) {
    Ticks ticks = {0};
    for (uint32_t thread = 0; thread < 50; thread++)
        run_steadily(&ticks, thread, 0.02 * (double)thread, 0.02 * (double)(thread + 1));
    assert_timing(ticks, 1, 1);
}
END_TEST

/* The one that waits sleeps, or spins. */
START_TEST(threads_that_take_turns) {
    Ticks all = {0};
    Ticks own = {0};
    for (uint32_t thread = 0; thread < 2; thread++) run_thread(&all, thread, 0, 1, _i ? 1 : 2, _i ? 0 : thread);
    FOR_EACH(Tick, tick, all) tick->is_idle = lround(tick->time / PERIOD) % 2 != tick->thread;
    count_working(all, PERIOD, 1);
    FOR_EACH(const Tick, tick, all)
        if (!tick->is_idle) APPEND(own, *tick);
    assert_within(timing_of(own).seconds, 1, 0.01);
    ck_assert_int_eq(timing_of(own).threads, 1);
}
END_TEST

START_TEST(more_threads_than_cpus) {
    Ticks ticks = {0};
    for (uint32_t thread = 0; thread < 8; thread++) run_thread(&ticks, thread, 0, 1, 4, thread % 4);
    assert_timing(ticks, 1, 2);
}
END_TEST

START_TEST(threads_that_nap_between_brief_regions) {
    Ticks ticks = {0};
    for (uint32_t thread = 0; thread < 16; thread++) run_thread(&ticks, thread, 0, 10, 10, 0);
    assert_timing(ticks, 1, 16);
}
END_TEST

/* Their ticks are out of step. */
START_TEST(threads_on_two_hosts) {
    Ticks ticks = {0};
    for (uint32_t thread = 0; thread < 4; thread++) run_steadily(&ticks, thread, 0, 1);
    FOR_EACH(Tick, tick, ticks) {
        tick->host = tick->thread >= 2;
        tick->time += tick->host * PERIOD / 2;
    }
    count_working(ticks, PERIOD, 2);
    assert_within(timing_of(ticks).seconds, 1, 0.01);
}
END_TEST

/* Every thread is always running, and each sample is in the function by chance. */
START_TEST(a_function_among_others) {
    unsigned short seed[3] = {(unsigned short)_i, 1, 2};
    const size_t threads = (size_t)1 << _i % 6;
    const bool is_balanced = _i < 6;
    Ticks all = {0};
    Ticks own = {0};
    for (uint32_t thread = 0; thread < threads; thread++) run_steadily(&all, thread, 0, 4);
    count_working(all, PERIOD, 1);
    FOR_EACH(const Tick, tick, all)
        if (random_share(seed) < (is_balanced || tick->thread == 0 ? 0.25 : 0.1)) APPEND(own, *tick);
    const Timing timing = timing_of(own);
    assert_within(timing.seconds, 1, 0.07);
    if (is_balanced) ck_assert_int_eq(timing.threads, (int)threads);
}
END_TEST

/* In each call of 10 ms, one of two threads is done after 8 ms and spins: always the same one, or each by turns. */
START_TEST(threads_out_of_balance) {
    const size_t call_samples = 20;
    const size_t quick_samples = 16;
    Ticks all = {0};
    Ticks own = {0};
    for (uint32_t thread = 0; thread < 2; thread++) run_steadily(&all, thread, 0, 1);
    for (size_t i = 0; i < all.count; i++) {
        const size_t quick_thread = _i ? i / call_samples % 2 : 1;
        all.at[i].is_idle = all.at[i].thread == quick_thread && i % call_samples >= quick_samples;
    }
    count_working(all, PERIOD, 1);
    FOR_EACH(const Tick, tick, all)
        if (!tick->is_idle) APPEND(own, *tick);
    assert_within(timing_of(own).seconds, 1, 0.02);
    ck_assert_int_eq(timing_of(own).threads, 2);
}
END_TEST

/* A parallel function takes brief turns with a serial one, in which the second thread spins. */
START_TEST(spinning_for_another_function) {
    Ticks all = {0};
    Ticks own = {0};
    for (uint32_t thread = 0; thread < 2; thread++) run_steadily(&all, thread, 0, 4);
    FOR_EACH(Tick, tick, all) tick->is_idle = tick->thread == 1 && lround(tick->time / PERIOD) % 2;
    count_working(all, PERIOD, 1);
    FOR_EACH(const Tick, tick, all)
        if (lround(tick->time / PERIOD) % 2 == 0) APPEND(own, *tick);
    assert_within(timing_of(own).seconds, 2, 0.04);
}
END_TEST

/* ---- Rates ---- */

/* 1e9 FLOP, 8e9 bytes and 4e9 instructions, of which this share ran in gaps. */
static Row timed_row(double gap_seconds, double burst_seconds, double gap_share) {
    Row row = {.work = {{[WORK_EXECUTIONS] = 1e8,
                         [WORK_INSTRUCTIONS] = 4e9,
                         [WORK_GAP_INSTRUCTIONS] = 4e9 * gap_share,
                         [WORK_FLOP] = 1e9,
                         [WORK_L1_BYTES] = 8e9,
                         [WORK_PROBED_BYTES] = 8e9,
                         [WORK_TRAFFIC + TRAFFIC_BYTES + COUNT_L1] = 8e9,
                         [WORK_TRAFFIC + TRAFFIC_BYTES + COUNT_DRAM] = 2e9}}};
    run_steadily(&row.ticks[COUNTED_RUN], 0, 0, gap_seconds + burst_seconds);
    FOR_EACH(Tick, tick, row.ticks[COUNTED_RUN])
        tick->running = tick->time < gap_seconds - PERIOD / 2 ? IN_GAP : IN_BURST;
    count_working(row.ticks[COUNTED_RUN], PERIOD, 1);
    return row;
}

static double dram_bytes_of(const Result *result) { return result->work.at[WORK_TRAFFIC + TRAFFIC_BYTES + COUNT_DRAM]; }

START_TEST(work_in_bursts_has_the_pace_of_the_gaps) {
    const Row row = timed_row(0.95, 0.5, 0.95);
    const Result result = result_of(&row, COUNTED_RUN);
    assert_within(result.time.timing.seconds, 1, 1e-6);
    assert_within(flop_in(&result.work), 1e9, 0);
    ck_assert(!known(result.time.least_seconds) && !known(result.time.most_seconds) && !result.withheld);
}
END_TEST

START_TEST(work_that_was_mostly_in_bursts_has_a_range) {
    const Row row = timed_row(_i ? 0.2 : 0, 3, _i ? 0.2 : 0);
    const Result result = result_of(&row, COUNTED_RUN);
    ck_assert(result.time.least_seconds < 0.8 && result.time.most_seconds > 1.2 &&
              result.time.most_seconds >= result.time.timing.seconds);
    ck_assert((result.withheld != NULL) == !_i);
}
END_TEST

/* However few our instructions are for each second, they may have slowed code that waits on memory in proportion. */
START_TEST(our_instructions_give_a_range) {
    Row row = timed_row(_i ? 100 : 1, 0, 1);
    row.work.at[WORK_ADDED_INSTRUCTIONS] = 0.01 * row.work.at[WORK_INSTRUCTIONS];
    ck_assert(!known(result_of(&row, COUNTED_RUN).time.least_seconds));
    row.work.at[WORK_ADDED_INSTRUCTIONS] = row.work.at[WORK_INSTRUCTIONS];
    const Estimate time = result_of(&row, COUNTED_RUN).time;
    const double seconds = _i ? 100 : 1;
    ck_assert(time.least_seconds < seconds / 2 && time.timing.seconds < seconds && time.most_seconds > seconds);
}
END_TEST

START_TEST(a_native_run_gives_the_time) {
    Row row = timed_row(2, 0, 1);
    row.work.at[WORK_ADDED_INSTRUCTIONS] = row.work.at[WORK_INSTRUCTIONS];
    run_steadily(&row.ticks[NATIVE_RUN], 0, 0, 0.5);
    count_working(row.ticks[NATIVE_RUN], PERIOD, 1);
    const Result result = result_of(&row, NATIVE_RUN);
    assert_within(result.time.timing.seconds, 0.5, 1e-6);
    ck_assert(!known(result.time.least_seconds) && known(result.counted_time.least_seconds));
}
END_TEST

START_TEST(counts_that_are_short_are_withheld) {
    Row row = timed_row(1, 0, 1);
    if (_i) row.has_unknown = true;
    else row.ticks[COUNTED_RUN].at[0].running = IN_NATIVE;
    const Result result = result_of(&row, COUNTED_RUN);
    ck_assert(!known(flop_in(&result.work)) && result.withheld);
    assert_within(result.time.timing.seconds, 1, 1e-6);
}
END_TEST

START_TEST(a_brief_row_keeps_its_counts) {
    const Row row = timed_row(0.005, 0, 1);
    const Result result = result_of(&row, COUNTED_RUN);
    ck_assert_str_eq(result.withheld, "too few samples to time it");
    assert_within(flop_in(&result.work), 1e9, 0);
}
END_TEST

START_TEST(traffic_that_the_model_missed) {
    Row row = timed_row(1, 0, 1);
    row.work.at[WORK_TRAFFIC + TRAFFIC_BYTES + COUNT_L1] = 4e9;
    Result result = result_of(&row, COUNTED_RUN);
    assert_within(dram_bytes_of(&result), 4e9, 0);
    row.work.at[WORK_TRAFFIC + TRAFFIC_BYTES + COUNT_L1] = 0.1e9;
    result = result_of(&row, COUNTED_RUN);
    ck_assert(!known(dram_bytes_of(&result)));
    assert_within(result.work.at[WORK_L1_BYTES], 8e9, 0);
}
END_TEST

/* Large calls take half the time, in turns of this many samples, at a ninth of the pace. So they have a tenth of the
 * work, though bursts saw half of it there. All their bytes come from DRAM. */
START_TEST(calls_of_two_sizes) {
    static const double TURN_SAMPLES[] = {1000, 20, 7.3};
    enum { PARTS = 100 };
    Row row = timed_row(1, 0, 1);
    row.work.at[WORK_IN_DRAM + TRAFFIC_BYTES + COUNT_L1] = 4e9;
    row.work.at[WORK_IN_DRAM + TRAFFIC_BYTES + COUNT_DRAM] = 4e9;
    row.work.at[WORK_TRAFFIC + TRAFFIC_BYTES + COUNT_DRAM] = 4e9;
    FOR_EACH(Tick, tick, row.ticks[COUNTED_RUN])
        for (int part = 0; part < PARTS; part++)
            tick->instructions += (long)(((double)tick->number + (double)part / PARTS) / TURN_SAMPLES[_i]) % 2 ? 1 : 9;
    Result result = result_of(&row, COUNTED_RUN);
    assert_within(dram_bytes_of(&result), 0.8e9, 0.05);
    assert_within(result.large.time, 0.5, 0.05);
    FOR_EACH(Tick, tick, row.ticks[COUNTED_RUN]) tick->instructions = 1;
    result = result_of(&row, COUNTED_RUN);
    ck_assert(!known(result.large.work));
    assert_within(dram_bytes_of(&result), 4e9, 0);
}
END_TEST

/* It runs at one pace, but every tenth sample is in another function, and the next has the instructions of three. */
START_TEST(turns_with_other_code_are_no_second_size) {
    Row row = timed_row(1, 0, 1);
    row.work.at[WORK_IN_DRAM + TRAFFIC_BYTES + COUNT_L1] = 4e9;
    row.work.at[WORK_IN_DRAM + TRAFFIC_BYTES + COUNT_DRAM] = 2e9;
    FOR_EACH(Tick, tick, row.ticks[COUNTED_RUN]) {
        tick->instructions = tick->number % 10 ? 1 : 3;
        tick->number += tick->number / 10;
    }
    ck_assert(!known(result_of(&row, COUNTED_RUN).large.work));
}
END_TEST

/* ---- Blocks and loops ---- */

static void add(Code *code, uint64_t start, uint64_t end, BlockEnd ending, uint64_t target, uint64_t executions,
                double flop_each) {
    CountedBlock block = {
        .offset = start, .size = (uint32_t)(end - start), .end = ending, .target = target, .executions = executions};
    block.flop[COUNT_FP64][COUNT_SCALAR] = flop_each * (double)executions;
    add_block(code, &block);
}

static Rows loops_of(Code *code) {
    Row *const function = allocate(sizeof *function);
    *function = (Row){.name = "f", .module = &code->module};
    settle_blocks(code);
    FOR_EACH(Block *const, block, code->blocks) {
        (*block)->first = code->blocks.at[0];
        (*block)->function = function;
    }
    static Table loops;
    find_loops(code, 0, &loops);
    return loops.rows;
}

/* Ten rows of three, with 2 FLOP an entry and 1 a row; and a rare case, out of line, that jumps back into a row. */
START_TEST(nested_loops) {
    Code code = {.module = {.name = "m", .is_file = true}};
    add(&code, 0x100, 0x130, ENDS_BRANCH, 0x120, 1, 2); /* the entry runs on through both heads */
    add(&code, 0x110, 0x130, ENDS_BRANCH, 0x120, 9, 2);
    add(&code, 0x120, 0x130, ENDS_BRANCH, 0x120, 12, 2);
    add(&code, 0x120, 0x130, ENDS_BRANCH, 0x120, 8, 2); /* in another process */
    add(&code, 0x130, 0x140, ENDS_BRANCH, 0x160, 10, 1);
    add(&code, 0x140, 0x150, ENDS_BRANCH, 0x110, 10, 0);
    add(&code, 0x150, 0x160, ENDS_RETURN, 0, 1, 100);
    add(&code, 0x160, 0x170, ENDS_JUMP, 0x140, 1, 5);
    const Rows loops = loops_of(&code);
    ck_assert_uint_eq(loops.count, 2);
    ck_assert_str_eq(loops.at[0]->name, "f, loop at 0x120");
    assert_within(flop_in(&loops.at[0]->work), 60, 0);
    ck_assert_str_eq(loops.at[1]->name, "f, loop at 0x110");
    assert_within(flop_in(&loops.at[1]->work), 15, 0);
}
END_TEST

START_TEST(a_loop_through_a_switch) {
    Code code = {.module = {.name = "m", .is_file = true}};
    add(&code, 0x100, 0x110, ENDS_INDIRECT, 0, 10, 1);
    add(&code, 0x110, 0x120, ENDS_JUMP, 0x130, 4, 1);
    add(&code, 0x120, 0x130, ENDS_PLAINLY, 0, 6, 1);
    add(&code, 0x130, 0x140, ENDS_BRANCH, 0x100, 10, 0);
    const Rows loops = loops_of(&code);
    ck_assert_uint_eq(loops.count, 1);
    assert_within(flop_in(&loops.at[0]->work), 20, 0);
}
END_TEST

/* Straight-line code of 1 FLOP a byte, entered and cut at random places. */
START_TEST(settling_keeps_all_work) {
    unsigned short seed[3] = {(unsigned short)_i, 3, 4};
    Code code = {0};
    double flop = 0;
    for (int i = 0; i < 200; i++) {
        const uint64_t start = 1 + (uint64_t)(1000 * random_share(seed));
        const uint64_t end = start / 50 * 50 + (random_share(seed) < 0.9 ? 50 : 100);
        const uint64_t executions = 1 + (uint64_t)(1000 * random_share(seed));
        add(&code, start, end, ENDS_PLAINLY, 0, executions, (double)(end - start));
        flop += (double)(executions * (end - start));
    }
    settle_blocks(&code);
    uint64_t last_end = 0;
    FOR_EACH(Block *const, block, code.blocks) {
        ck_assert((*block)->start >= last_end && (*block)->end > (*block)->start);
        ck_assert_ptr_eq(block_at(code.blocks, (*block)->end - 1), block);
        last_end = (*block)->end;
        flop -= flop_in(&(*block)->work);
    }
    ck_assert_double_eq(flop, 0);
}
END_TEST

void add_row_tests(TCase *tests) {
    tcase_add_test(tests, threads_at_once);
    tcase_add_test(tests, threads_one_after_another);
    tcase_add_loop_test(tests, threads_that_take_turns, 0, 2);
    tcase_add_test(tests, threads_on_two_hosts);
    tcase_add_test(tests, more_threads_than_cpus);
    tcase_add_test(tests, threads_that_nap_between_brief_regions);
    tcase_add_loop_test(tests, a_function_among_others, 0, 12);
    tcase_add_loop_test(tests, threads_out_of_balance, 0, 2);
    tcase_add_test(tests, spinning_for_another_function);
    tcase_add_test(tests, work_in_bursts_has_the_pace_of_the_gaps);
    tcase_add_loop_test(tests, work_that_was_mostly_in_bursts_has_a_range, 0, 2);
    tcase_add_loop_test(tests, our_instructions_give_a_range, 0, 2);
    tcase_add_test(tests, a_native_run_gives_the_time);
    tcase_add_loop_test(tests, counts_that_are_short_are_withheld, 0, 2);
    tcase_add_test(tests, a_brief_row_keeps_its_counts);
    tcase_add_loop_test(tests, calls_of_two_sizes, 0, 3);
    tcase_add_test(tests, turns_with_other_code_are_no_second_size);
    tcase_add_test(tests, traffic_that_the_model_missed);
    tcase_add_test(tests, nested_loops);
    tcase_add_test(tests, a_loop_through_a_switch);
    tcase_add_loop_test(tests, settling_keeps_all_work, 0, 5);
}
