/* Times that are known only within a range, and calls of two sizes, under the roofs of round-figures.txt. On one
 * thread those are 10 GFLOP/s for scalar code, and 400, 100, 50 and 20 GB/s. Every figure is worked out on paper. */
#include "../../report/draw.h"
#include "../../report/plot/chart.h"
#include "../../report/write/latex.h"
#include "helpers.h"

#define ROUND "round-figures.txt"
#define FORCES "\t4\t2.5\t5\t" /* its time, its least and its most; at its roof it would take 2 s */
#define UPDATE "\t3\t-\t-\t3000\t1\t0\t"
#define LARGE_CALLS "\t0.05\t1\n"

static const char *solver(void) { return fixture("ranges.profile"); }
static const char *with_times(const char *times) { return replaced(solver(), FORCES, times); }
static const char *page_on(const char *text) { return written(write_markdown, try_report(text, ROUND)); }

static const Point *named(const char *text, const char *name) {
    const Points points = machine_from(text, ROUND)->points;
    const Point *last = NULL;
    FOR_EACH(const Point, point, points)
        if (same(point->name, name)) last = point;
    ck_assert_msg(last, "no point is named %s", name);
    return last;
}

static const struct {
    Writer *write;
    const char *part;
} SHOWN[] = {
    {write_markdown, "| forces | md.f90:88 | 2.50 to 5.00 s | 1 | 4.00 to 8.00 |"},
    {write_markdown, "| 40 to 80% | 500.0 ms to 3.00 s | 1.05 to 1.30x |"},
    {write_markdown, "| relax | grid.c:12 | 3.00 s | 1 | 6.67 |"},
    {write_text, "2.50-5.00 s"},
    {write_text, "40-80%"},
    {write_json, "\"seconds\": 4, \"seconds_range\": [2.5, 5]"},
    {write_json, "\"seconds\": 3, \"seconds_range\": null"},
    {write_csv, ",run,least_seconds,most_seconds\n"},
    {write_csv, ",2.5,5\n"},
    {write_latex, "4.00 to 8.00 & 10.00 & 40 to 80\\%"},
    {write_page, ">2.50 to 5.00 s<"},
    {write_page, "40 to 80% of its roof"},
    {write_page, ">upright bar: least to greatest rate<"},
};

START_TEST(every_format_has_the_range) {
    assert_has(written(SHOWN[_i].write, try_report(solver(), ROUND)), SHOWN[_i].part);
}
END_TEST

START_TEST(the_bar_runs_from_the_least_rate_to_the_greatest) {
    const Report *const report = try_report(solver(), ROUND);
    Chart chart = new_chart(&report->figure);
    ck_assert(plot_roofline(&chart, report));
    int bars = 0;
    FOR_EACH(const Series, series, chart.panels[0].series) {
        const Spot *const ends = series->spots.at;
        bars += series->spots.count == 2 && ends[0].x == 0.5 && ends[1].x == 0.5 && ends[0].y == 4 && ends[1].y == 8;
    }
    ck_assert_int_eq(bars, 1);
}
END_TEST

/* `relax` is sure to save 1 s. */
START_TEST(the_ranking_is_by_what_is_sure_to_be_saved) {
    ck_assert_int_lt(named(solver(), "relax")->rank, named(solver(), "forces")->rank);
    ck_assert_int_eq(named(with_times("\t4\t3.5\t5\t"), "forces")->rank, 1);
}
END_TEST

static const char *const VERDICTS[][2] = {
    {"\t5\t4.5\t6\t", "far under its roof"},
    {"\t5\t3\t6\t", "at 33 to 67% of its compute roof"},
    {"\t2.5\t2.1\t2.8\t", "near its compute roof"},
    {"\t2.5\t2.1\t3\t", "at 67 to 95% of its compute roof"},
    {"\t5\t0\t6\t", "at 33% or more of its compute roof"},
    {"\t1\t0.8\t1.2\t", "It is above its compute roof"},
    {"\t1\t0.8\t1.5\t", "near its compute roof"}, /* with adds beside its FMAs, its best time is 1.33 s */
};

START_TEST(a_verdict_holds_across_the_range) {
    const char *const advice = named(with_times(VERDICTS[_i][0]), "forces")->advice;
    ck_assert_msg(after(advice, VERDICTS[_i][1]), "%s", advice);
}
END_TEST

/* One dependent chain would take 16 s. */
START_TEST(so_does_a_cause) {
    assert_has(named(with_times("\t17\t16\t18\t"), "forces")->advice, "pace of one dependent chain");
    assert_has(named(with_times("\t17\t12\t18\t"), "forces")->advice, "far under its roof");
}
END_TEST

static const struct {
    const char *later;
    const char *row;
    double gain;
} CHANGES[] = {
    {"\t3\t2.5\t4\t", "| forces | 2.50 to 5.00 s | 2.50 to 4.00 s | 0.62 to 2.00x |", 1},
    {"\t2\t-\t-\t", "| forces | 2.50 to 5.00 s | 2.00 s | 1.25 to 2.50x |", 1.25},
    {"\t10\t-\t-\t", "| forces | 2.50 to 5.00 s | 10.00 s | 0.25 to 0.50x |", 0.5},
};

START_TEST(no_gain_is_claimed_that_the_ranges_do_not_support) {
    const char *const both = format("%s%s", solver(), with_times(CHANGES[_i].later));
    assert_has(page_on(both), CHANGES[_i].row);
    assert_near(named(both, "forces")->series_gain, CHANGES[_i].gain);
}
END_TEST

/* The ranges are 2.88 s wide in all, and reach 1.3 s above the estimates. */
START_TEST(the_whole_program_is_as_uncertain_as_its_functions) {
    assert_has(page_on(format("%s%s", solver(), solver())),
               "| the whole program | 9.12 to 13.30 s | 9.12 to 13.30 s | 0.69 to 1.46x |");
}
END_TEST

static const Report *gated(const char *times) {
    const char *const run = fixture(ROUND);
    return try_report(format("%srun-label: A\n%s%srun-label: B\n%s", run, with_times("\t4\t-\t-\t"), run, //
                             with_times(times)),
                      "--fail-below forces=90");
}

START_TEST(a_gate_decides_only_what_holds_across_the_range) {
    ck_assert(gated("\t4\t3\t4.4\t")->verdict.passed);
    assert_has(written(write_markdown, gated("\t6\t5\t8\t")), "point 'forces' is 50.0 to 80.0% of");
    ck_assert(!gated("\t4\t3\t5\t")->verdict.passed);
    const char *const page = written(write_markdown, gated("\t4\t3\t5\t"));
    assert_has(page, "which does not settle it");
    assert_has(page, "| 4.00 to 6.67 (0.80 to 1.33x) |");
}
END_TEST

/* The large calls need 19 / 20 s for DRAM, and the others 380 / 400 s for L1. */
START_TEST(calls_of_two_sizes_have_a_roof_each) {
    const Point *const update = named(solver(), "update");
    assert_near(update->best_seconds, 1.9);
    assert_near(update->share, 1.9 / 3);
    assert_near(update->seconds_to_save, 1.1);
    assert_near(update->roof_gflops, 20 / 1.9);
    ck_assert_str_eq(update->roof_name, "DRAM and L1, 1 thread");
    assert_has(update->advice, "Its large calls take 33% of its time, at 95% of the DRAM roof; the others take 67%, at "
                               "48% of the L1 roof.");
}
END_TEST

/* The large calls have 19 GB of these 219 at L2, which leaves the others 2 s. */
START_TEST(cache_traffic_beyond_drams_is_the_small_calls) {
    const Point *const update = named(replaced(solver(), "\t39000000000", "\t219000000000"), "update");
    assert_near(update->best_seconds, 2.95);
    assert_has(update->advice, "at 100% of the L2 roof");
}
END_TEST

START_TEST(the_parts_share_the_range) {
    const char *const profile = replaced(solver(), UPDATE, "\t3\t3\t6\t3000\t1\t0\t");
    assert_has(named(profile, "update")->advice, "at 48 to 95% of the DRAM roof");
}
END_TEST

START_TEST(a_part_that_has_no_time_is_not_judged) {
    assert_near(named(replaced(solver(), LARGE_CALLS, "\t0.05\t3\n"), "update")->best_seconds, 1);
    assert_near(named(replaced(solver(), LARGE_CALLS, "\t0.05\t0\n"), "update")->best_seconds, 1);
}
END_TEST

START_TEST(the_json_reads_back) {
    const char *const faulting = replaced(solver(), "large_share\tlarge_seconds", "fault_share\tline_use");
    const char *const json = written(write_json, try_report(_i ? faulting : solver(), ROUND));
    assert_has(written(write_json, try_report(json, "")), strstr(json, "\"profiles\""));
}
END_TEST

static const char *const DAMAGE[][3] = {
    {FORCES, "\t4\t5\t2.5\t", "input:6: the range of its time, 5 to 2.5 s, is upside down"},
    {FORCES, "\t4\t-\t5\t", "input:6: the range of its time needs both its least and its most"},
    {FORCES, "\t4\t2.5\t-\t", "needs both its least and its most"},
    {FORCES, "\t6\t2.5\t5\t", "its time, 6 s, is outside its range, 2.5 to 5 s"},
    {LARGE_CALLS, "\t0.05\t-\n", "input:8: large_share and large_seconds must be given together"},
    {LARGE_CALLS, "\t5\t1\n", "large_share, 5, is more than 1"},
    {LARGE_CALLS, "\t0.05\t4\n", "large_seconds, 4, is more than its time, 3 s"},
};

START_TEST(a_contradiction_is_refused) {
    assert_refused(replaced(solver(), DAMAGE[_i][0], DAMAGE[_i][1]), ROUND, DAMAGE[_i][2]);
}
END_TEST

static const char *const DAMAGED_JSON[][2] = {
    {"[5, 2.5]", "upside down"},
    {"[2.5, null]", "`seconds_range` must be null, or two times"},
    {"4", "`seconds_range` must be null, or two times"},
};

START_TEST(and_so_it_is_in_json) {
    const char *const json = written(write_json, try_report(solver(), ROUND));
    assert_refused(replaced(json, "[2.5, 5]", DAMAGED_JSON[_i][0]), "", DAMAGED_JSON[_i][1]);
}
END_TEST

TESTS(ranges) {
    tcase_add_loop_test(tests, every_format_has_the_range, 0, COUNT(SHOWN));
    tcase_add_test(tests, the_bar_runs_from_the_least_rate_to_the_greatest);
    tcase_add_test(tests, the_ranking_is_by_what_is_sure_to_be_saved);
    tcase_add_loop_test(tests, a_verdict_holds_across_the_range, 0, COUNT(VERDICTS));
    tcase_add_test(tests, so_does_a_cause);
    tcase_add_loop_test(tests, no_gain_is_claimed_that_the_ranges_do_not_support, 0, COUNT(CHANGES));
    tcase_add_test(tests, the_whole_program_is_as_uncertain_as_its_functions);
    tcase_add_test(tests, a_gate_decides_only_what_holds_across_the_range);
    tcase_add_test(tests, calls_of_two_sizes_have_a_roof_each);
    tcase_add_test(tests, cache_traffic_beyond_drams_is_the_small_calls);
    tcase_add_test(tests, the_parts_share_the_range);
    tcase_add_test(tests, a_part_that_has_no_time_is_not_judged);
    tcase_add_loop_test(tests, the_json_reads_back, 0, 2);
    tcase_add_loop_test(tests, a_contradiction_is_refused, 0, COUNT(DAMAGE));
    tcase_add_loop_test(tests, and_so_it_is_in_json, 0, COUNT(DAMAGED_JSON));
}
