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

/* Adds a thread's samples from `from` to `to`, in which it runs for `duty` of the time. */
static void run_thread(Ticks *ticks, size_t thread, double from, double to, double duty) {
    for (long i = 1; i <= lround((to - from) * duty / PERIOD); i++)
        APPEND(*ticks, (Tick){.time = from + (double)i * PERIOD / duty, .cpu_seconds = PERIOD, .thread = thread});
}

static void assert_timing(Ticks ticks, int cpus, double seconds, int threads) {
    count_awake(ticks, cpus);
    const Timing timing = timing_of(ticks);
    assert_within(timing.seconds, seconds, 0.04);
    ck_assert_int_eq(timing.threads, threads);
}

START_TEST(threads_at_once) {
    Ticks ticks = {0};
    for (size_t thread = 0; thread < 4; thread++) run_thread(&ticks, thread, 0, 1, 1);
    assert_timing(ticks, 4, 1, 4);
}
END_TEST

START_TEST(threads_one_after_another) {
    Ticks ticks = {0};
    for (size_t thread = 0; thread < 50; thread++)
        run_thread(&ticks, thread, 0.02 * (double)thread, 0.02 * (double)(thread + 1), 1);
    assert_timing(ticks, 4, 1, 1);
}
END_TEST

START_TEST(threads_that_share_a_lock) {
    Ticks ticks = {0};
    for (size_t thread = 0; thread < 2; thread++)
        for (size_t turn = thread; turn < 200; turn += 2)
            run_thread(&ticks, thread, 0.005 * (double)turn, 0.005 * (double)(turn + 1), 1);
    assert_timing(ticks, 4, 1, 1);
}
END_TEST

START_TEST(more_threads_than_cpus) {
    Ticks ticks = {0};
    for (size_t thread = 0; thread < 8; thread++) run_thread(&ticks, thread, 0, 1, 0.25);
    assert_timing(ticks, 2, 1, 2);
}
END_TEST

START_TEST(threads_that_nap_between_brief_regions) {
    Ticks ticks = {0};
    for (size_t thread = 0; thread < 16; thread++) run_thread(&ticks, thread, 0, 10, 0.1);
    assert_timing(ticks, 16, 1, 16);
}
END_TEST

/* Every thread is always running, and each sample is in the function by chance. */
START_TEST(a_function_among_others) {
    unsigned short seed[3] = {(unsigned short)_i, 1, 2};
    const size_t threads = (size_t)1 << _i % 6;
    const bool is_balanced = _i < 6;
    Ticks all = {0};
    Ticks own = {0};
    for (size_t thread = 0; thread < threads; thread++) run_thread(&all, thread, 0, 4, 1);
    count_awake(all, (int)threads);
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
    for (size_t thread = 0; thread < 2; thread++) run_thread(&all, thread, 0, 1, 1);
    for (size_t i = 0; i < all.count; i++) {
        const size_t quick_thread = _i ? i / call_samples % 2 : 1;
        all.at[i].is_idle = all.at[i].thread == quick_thread && i % call_samples >= quick_samples;
    }
    count_awake(all, 2);
    FOR_EACH(const Tick, tick, all)
        if (!tick->is_idle) APPEND(own, *tick);
    assert_within(timing_of(own).seconds, 1, 0.02);
    ck_assert_int_eq(timing_of(own).threads, 2);
}
END_TEST

/* A parallel function takes brief turns with a serial one, in which the second thread spins. */
START_TEST(spinning_for_another_function) {
    unsigned short seed[3] = {5, 6, 7};
    Ticks all = {0};
    Ticks own = {0};
    for (size_t thread = 0; thread < 2; thread++) run_thread(&all, thread, 0, 4, 1);
    FOR_EACH(Tick, tick, all) tick->is_idle = tick->thread == 1 && random_share(seed) < 0.5;
    count_awake(all, 2);
    FOR_EACH(const Tick, tick, all)
        if (tick->thread == 1 ? !tick->is_idle : random_share(seed) < 0.5) APPEND(own, *tick);
    assert_within(timing_of(own).seconds, 2, 0.04);
}
END_TEST

/* ---- Rates ---- */

static Work work_for(double flop) {
    return (Work){{[WORK_ENTRIES] = flop / 100,
                   [WORK_EXECUTIONS] = flop / 100,
                   [WORK_FLOP] = flop,
                   [WORK_L1_BYTES] = 8 * flop,
                   [WORK_DEEP_BYTES] = 2 * flop}};
}

static Row timed_row(double start, double native_seconds, double counted_seconds, double counted_gflop,
                     double modelled_gflop) {
    Row row = {.counts = {work_for(1e9 * counted_gflop), work_for(1e9 * modelled_gflop)}};
    run_thread(&row.ticks[NATIVE_RUN], 0, start, start + native_seconds, 1);
    run_thread(&row.ticks[COUNTED_RUN], 0, start, start + counted_seconds, 1);
    for (RunKind run = NATIVE_RUN; run < MODELLED_RUN; run++) count_awake(row.ticks[run], 1);
    return row;
}

static const struct {
    const char *what;
    double native_seconds;
    double counted_seconds;
    double counted_gflop;
    double modelled_gflop;
    double gflop; /* expected, in the native time */
    const char *withheld;
    Course course;
} RUNS_OF_A_ROW[] = {
    {"the same work has the native time", 1, 1.5, 6, 6, 6, NULL, {.has_counted_run = true}},
    {"--same-work", 1, 0, 0, 6, 6, NULL, {.has_counted_run = false}},
    {"stopped by the clock", 1, 1.2, 6, 3, 5, NULL, {.has_counted_run = true}},
    {"calibrated to half the repeats", 1, 0.5, 6, 6, 12, NULL, {.has_counted_run = true}},
    {"cut off", 1, 2, 6, 6, 3, NULL, {.has_counted_run = true, .cut_off = true}},
    {"short blocks, stopped by the clock", 1, 1, 600, 300, 0, "*different work*slows it*", {.has_counted_run = true}},
    {"short blocks that the model hardly slows", 1, 1, 600, 594, 0, "*slows it*", {.has_counted_run = true}},
    {"short blocks whose work varies a little", 1, 1.5, 600, 594, 600, NULL, {.has_counted_run = true}},
    {"short blocks that counting did not slow", 1, 1, 600, 600, 600, NULL, {.has_counted_run = true}},
    {"held back by its counter", 1, 1, 60, 30, 0, "*slows it*", {.has_counted_run = true, .counter_seconds = 1.5e-9}},
    {"the results were already there", 1, 0.001, 6, 6, 0, "*different work*", {.has_counted_run = true}},
    {"only the first run called it", 1, 0, 0, 0, 0, "*never came to it", {.has_counted_run = true}},
    {"brief", 0.005, 0.005, 6, 6, 6, "too few samples*", {.has_counted_run = true}},
    {"a crash", 1, 1, 6, 6, 0, "it crashed", {.has_counted_run = true, .spoilt = "it crashed"}},
};

START_TEST(counts_go_with_their_own_time) {
    const __typeof__(RUNS_OF_A_ROW[0]) *const runs = &RUNS_OF_A_ROW[_i];
    const Row row =
        timed_row(0, runs->native_seconds, runs->counted_seconds, runs->counted_gflop, runs->modelled_gflop);
    const Result result = result_of(&row, &runs->course);
    assert_within(result.timing.seconds, runs->native_seconds, 1e-6);
    ck_assert_msg(matches(text_or(result.withheld, "none"), text_or(runs->withheld, "none")), "%s: %s", runs->what,
                  result.withheld);
    if (runs->gflop > 0) {
        assert_within(flop_in(&result.work), 1e9 * runs->gflop, 1e-9);
        assert_within(result.work.at[WORK_DEEP_BYTES], 2e9 * runs->gflop, 1e-9);
    } else {
        ck_assert_msg(!known(flop_in(&result.work)), "%s: a short count is given", runs->what);
    }
}
END_TEST

START_TEST(slow_page_faults_are_the_same_work) {
    const Row row = timed_row(0, 1, 0.15, 6, 6);
    FOR_EACH(Tick, tick, row.ticks[NATIVE_RUN]) tick->fault_seconds = (float)(0.6 * PERIOD);
    const Result result = result_of(&row, &(Course){.has_counted_run = true});
    ck_assert(!result.is_scaled);
    assert_within(flop_in(&result.work), 6e9, 0);
}
END_TEST

/* A clock stops the program. The pacer shows that the counted run got 80% as far as the native one. */
START_TEST(short_blocks_take_the_pace_of_others) {
    Row pacer = timed_row(0, 1, 0.8, 6, 3);
    Row in_step = timed_row(0, 1, 1.2, 600, 300);
    const Row out_of_step = timed_row(0, 1, 1.2, 600, 330);
    const Row later = timed_row(1, 1, 1.2, 600, 300);
    Rows functions = {0};
    APPEND(functions, &pacer);
    APPEND(functions, &in_step);
    Course course = {.has_counted_run = true};
    course.pacers = find_pacers(functions, &course);
    const Result result = result_of(&in_step, &course);
    ck_assert(result.is_scaled && !result.withheld);
    assert_within(flop_in(&result.work), 750e9, 1e-9);
    ck_assert_ptr_nonnull(result_of(&out_of_step, &course).withheld);
    ck_assert_ptr_nonnull(result_of(&later, &course).withheld);
}
END_TEST

START_TEST(traffic_that_the_model_missed) {
    Row row = {.counts.modelled = work_for(1e9)};
    row.counts.modelled.at[WORK_UNMODELLED_BYTES] = 4e9;
    assert_within(result_of(&row, &(Course){0}).work.at[WORK_DEEP_BYTES], 4e9, 0);
    row.counts.modelled.at[WORK_UNMODELLED_BYTES] = 7.9e9;
    ck_assert(!known(result_of(&row, &(Course){0}).work.at[WORK_DEEP_BYTES]));
    assert_within(result_of(&row, &(Course){0}).work.at[WORK_L1_BYTES], 8e9, 0);
}
END_TEST

/* ---- Blocks and loops ---- */

static void add(Code *code, uint64_t start, uint64_t end, BlockEnd ending, uint64_t target, uint64_t executions,
                double flop_each) {
    CountedBlock block = {
        .offset = start, .size = (uint32_t)(end - start), .end = ending, .target = target, .executions = executions};
    block.flop[COUNT_FP64][COUNT_SCALAR] = flop_each * (double)executions;
    add_block(code, &block, MODELLED_RUN);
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
    assert_within(flop_in(&loops.at[0]->counts.modelled), 60, 0);
    ck_assert_str_eq(loops.at[1]->name, "f, loop at 0x110");
    assert_within(flop_in(&loops.at[1]->counts.modelled), 15, 0);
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
    assert_within(flop_in(&loops.at[0]->counts.modelled), 20, 0);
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
        flop -= flop_in(&(*block)->counts.modelled);
    }
    ck_assert_double_eq(flop, 0);
}
END_TEST

void add_row_tests(TCase *tests) {
    tcase_add_test(tests, threads_at_once);
    tcase_add_test(tests, threads_one_after_another);
    tcase_add_test(tests, threads_that_share_a_lock);
    tcase_add_test(tests, more_threads_than_cpus);
    tcase_add_test(tests, threads_that_nap_between_brief_regions);
    tcase_add_loop_test(tests, a_function_among_others, 0, 12);
    tcase_add_loop_test(tests, threads_out_of_balance, 0, 2);
    tcase_add_test(tests, spinning_for_another_function);
    tcase_add_loop_test(tests, counts_go_with_their_own_time, 0, (int)COUNT(RUNS_OF_A_ROW));
    tcase_add_test(tests, slow_page_faults_are_the_same_work);
    tcase_add_test(tests, short_blocks_take_the_pace_of_others);
    tcase_add_test(tests, traffic_that_the_model_missed);
    tcase_add_test(tests, nested_loops);
    tcase_add_test(tests, a_loop_through_a_switch);
    tcase_add_loop_test(tests, settling_keeps_all_work, 0, 5);
}
