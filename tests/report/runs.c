/* Runs: the stored formats, pasting, and our own JSON. */
#include "helpers.h"

/* The stored format: this test and its file never change. */
START_TEST(format_1_reads_whole) {
    const Machine *const machine = machine_from(NULL, "run-format-1.txt");
    const Run *const run = &machine->run;
    const Roofs roofs = find_roofs(run, (Query){0});
    ck_assert_uint_eq(run->rows.count, 312);
    ck_assert(roof_value(roofs, "FP64") == 102.9 && roof_value(roofs, "L1") == 416.2 &&
              roof_value(roofs, "DRAM") == 86.18);
    ck_assert(run->cores == 2 && run->all_cache_bytes.count == 3 && run->huge_page_share == 1 &&
              machine->compute.fp64_per_cycle == 32);
    ck_assert(same(fact(run, "compiler"), "gcc 12.2.0, OpenMP 201511") && same(fact(run, "date"), "2027-01-03"));
    assert_has(tuning_of(run, roof_named(roofs, "DRAM")->row), "stream");
}
END_TEST

/* Nor do these. */
START_TEST(format_2_reads_whole) {
    const Run *const run = &machine_from(NULL, "run-format-2.txt")->run;
    const Roofs roofs = find_roofs(run, (Query){0});
    ck_assert_uint_eq(run->rows.count, 255);
    ck_assert(roof_value(roofs, "L1") == 1448.9 && roof_value(roofs, "DRAM") == 70.8 &&
              known(roof_value(roofs, "INT8")));
    ck_assert(same(run->design, "AuthenticAMD 26 2") && run->guest && run->core_to_core_ns == 59);
    ck_assert(run->latency_ns.count == 5 && same(run->latency_ns.at[4].name, "loaded") &&
              run->latency_ns.at[4].value == 265);
    ck_assert(run->held.count == 20 && !run->held.at[0].level && same(run->held.at[19].level, "DRAM"));
    ck_assert(is_disturbed(run, "sustained") && !run->notes.count);
    assert_has(run->left_out, "amx (the CPU lacks it)");
}
END_TEST

START_TEST(profile_format_1_reads_whole) {
    const Machine *const machine = machine_from(NULL, "round-figures.txt format-1.profile");
    const Point *const axpy = machine->points.at;
    const Counted *const counted = &axpy->counted;
    ck_assert(same(counted->profile->program, "axpy") && counted->profile->seconds == 1.0564);
    ck_assert(same(axpy->name, "axpy") && same(counted->file, "k.c") && counted->line == 3 && axpy->threads == 1);
    ck_assert(axpy->seconds == 0.237812 && axpy->flops == 838860800 && counted->fma_flops == 838860800);
    ck_assert(counted->bytes[0] == 10066331200 && counted->written_bytes[COUNTED_LEVELS - 1] == 3355463799);
    assert_has(axpy[1].counted.withheld, "too few samples");
    assert_has(machine_from(NULL, "--by loop round-figures.txt format-1.profile")->points.at->name, "loop at k.c:3");
}
END_TEST

START_TEST(a_profile_with_scaled_counts_reads_whole) {
    const Machine *const machine = machine_from(NULL, "round-figures.txt release-1.1.profile");
    const Point *const add = machine->points.at;
    ck_assert_uint_eq(machine->points.count, 2);
    ck_assert(same(add->name, "add") && add->seconds == 0.303954 && add->flops == 152553533);
    assert_near(add->gflops, 0.5019);
    assert_has(add[1].counted.withheld, "too few samples");
    ck_assert_uint_eq(add->counted.profile->caveats.count, 2);
    assert_has(add->counted.profile->caveats.at[1], "the counts of add are estimates");
}
END_TEST

START_TEST(the_json_of_release_1_reads_whole) {
    const Machine *const machine = machine_from(NULL, "roofline-1.0.json");
    const Point *const points = machine->points.at;
    ck_assert(machine->run.rows.count == 12 && machine->points.count == 3);
    assert_near(roof_value(find_roofs(&machine->run, (Query){0}), "DRAM"), 86.18);
    assert_near(machine->compute.fp64_per_cycle, 256);
    assert_near(machine->memory.gb_per_s, 93.86);
    assert_near(points[0].time_share, 0.6);
    assert_has(points[0].caveat, "roof there was 5.95 GFLOP/s");
}
END_TEST

static const char *pasted(const char *text, bool may_collapse) {
    if (random_below(2))
        for (int i = 0; i < 5; i++) text = replaced(text, "  ", " ");
    if (may_collapse && !random_below(4)) text = replaced(text, "\n", " ");
    if (!random_below(4)) text = replaced(text, " ", "\u00A0");
    if (!random_below(3)) text = replaced(text, "\n", " \n");
    if (!random_below(3)) text = replaced(text, "\n", "\n\n");
    if (!random_below(3)) text = format("    %s", replaced(text, "\n", "\n    "));
    if (random_below(2)) text = format("```text\n%s\n```\n", text);
    if (random_below(2)) text = format("Here is what I got:\nme@box:~$ ./run\n%s\nAny ideas?\n", text);
    for (unsigned depth = random_below(3); depth; depth--) text = format("> %s", replaced(text, "\n", "\n> "));
    if (random_below(2)) text = replaced(text, "\n", "\r\n");
    return random_below(4) ? text : format("\uFEFF%s", text);
}

START_TEST(pasting_changes_no_figure) {
    static const char *const names[] = {"lscpu.txt",        "lscpu-arm.txt",    "dmidecode.txt", "dmidecode-board.txt",
                                        "run-format-1.txt", "lscpu-hybrid.txt", "lscpu.json",    "udev.txt",
                                        "stream.txt",       "ert.json",         "perf.txt",      "likwid.txt"};
    const size_t which = (size_t)_i % COUNT(names);
    const char *const text = fixture(names[which]), *const options = which >= 10 ? "--peak 9 --bandwidth 9" : "";
    seed_random(_i);
    const char *const clean = written(write_json, try_report(text, options));
    ck_assert_msg(same(clean, written(write_json, try_report(pasted(text, which < 3), options))), "%s", names[which]);
}
END_TEST

static const char *summary(void) {
    char *const text = format("%s", strstr(fixture("run-format-1.txt"), "summary:"));
    *strstr(text, "\n# run.sh") = 0;
    return text;
}

START_TEST(the_summary_gives_the_same_roofs) {
    seed_random(_i);
    const Roofs whole = find_roofs(&machine_from(NULL, "run-format-1.txt")->run, (Query){0});
    const Roofs brief = find_roofs(&machine_from(pasted(summary(), false), "")->run, (Query){0});
    ck_assert_uint_eq(brief.count, whole.count);
    FOR_EACH(const Roof, roof, whole) ck_assert(roof_value(brief, roof->name) == roof->value);
}
END_TEST

START_TEST(a_table_cut_anywhere_is_refused) {
    char *const text = format("%s", fixture("run-format-1.txt"));
    seed_random(_i);
    text[random_below((size_t)(strstr(text, "validation: passed") - text) + strlen("validation: passed"))] = 0;
    ck_assert_ptr_null(try_report(text, ""));
}
END_TEST

START_TEST(impossible_figures_are_refused) {
    static const char *const figures[] = {"-5", "0", "inf", "nan", "1e999", "-", "1,5"};
    assert_refused(replaced(summary(), " 102.9 ", format(" %s ", figures[_i])), "", "GFLOP/s is");
}
END_TEST

static const char *table_with(const char *lines, int rows) {
    return format("roofline 1.1.0 format 2\nrows: %d\n%svalidation: passed\n", rows, lines);
}

#define DRAM_ROW "memory load fp64 avx2 DRAM all 1 1000000000 - - 20 - -\n"

START_TEST(rows_of_a_new_kind_are_kept_and_give_no_roof) {
    const Run *const run = &machine_from(table_with(DRAM_ROW "power draw fp64 avx2 - all 1 - - - - 99% 3.0\n"
                                                             "peak fma fp8 amx - all 1 - - 900 - 99% 3.0\n",
                                                    3),
                                         "")
                                ->run;
    ck_assert(run->rows.count == 3 && same(run->rows.at[1].section, "power") && !known(run->rows.at->median));
    assert_near(roof_value(find_roofs(run, (Query){0}), "FP64"), UNKNOWN);
    assert_refused(replaced(table_with(DRAM_ROW, 1), "format 2", "format 3"), "", "use a newer roofline-report");
}
END_TEST

START_TEST(facts_fill_the_run) {
    const char *const facts =
        DRAM_ROW "isa-limit: avx2\ncores: 2, on 4 of 8 CPUs, pinned\ncore-to-core-seen-ns: 43 180\n"
                 "disturbed: fp64 DRAM\ndisturbance: cpu-share 0.31, steal 0.00, spoilt-trials 0.62, switches 9\n";
    const Run *const run = &machine_from(table_with(facts, 1), "")->run;
    ck_assert(same(run->isa_limit, "avx2") && run->cores == 2 && run->cpus == 4 && run->online_cpus == 8);
    ck_assert(run->core_to_core_seen.count == 2 && run->core_to_core_seen.at[1] == 180);
    ck_assert(is_disturbed(run, "FP64") && is_disturbed(run, "DRAM") && !is_disturbed(run, "L1"));
    ck_assert(run->cpu_share == 0.31 && run->steal_share == 0 && run->spoilt_share == 0.62);
}
END_TEST

START_TEST(format_1_fills_what_it_can) {
    const char *const busy =
        replaced(summary(), "validation:", "note: the machine was busy: it may be low\nvalidation:");
    const Run *const run = &machine_from(format("%s\nrun-flags: --quick --isa avx2\n", busy), "")->run;
    ck_assert(run->disturbed.count == 6 && is_disturbed(run, "FP32") && same(run->isa_limit, "avx2"));
}
END_TEST

START_TEST(the_summary_gives_the_read_only_rate) {
    const double whole = rate_of(read_only_row(&machine_from(NULL, "run-format-2.txt")->run, 0));
    assert_near(rate_of(read_only_row(&machine_from(strstr(fixture("run-format-2.txt"), "summary:"), "")->run, 0)),
                whole);
}
END_TEST

static const char *const REPORTS[] = {
    "run-format-1.txt points.csv perf.txt likwid.txt",
    "run-format-2.txt solver.profile",
    "round-figures.txt dmidecode.txt",
    "round-figures.txt lscpu.txt",
    "lscpu-hybrid.txt dmidecode-board.txt",
    "run-format-2.txt points.csv stream.txt ert.json",
    "--peak 64 --bandwidth 16 points.csv",
};

/* What is worked out again from ten digits may differ in the tenth. */
START_TEST(our_json_reads_back_whole) {
    const char *first = written(write_json, try_report(NULL, REPORTS[_i]));
    const char *again = written(write_json, try_report(first, ""));
    while (*first) {
        char *ends[2] = {0};
        const bool numbers = strchr(DIGITS, *first) && *again && strchr(DIGITS, *again);
        const double values[] = {numbers ? strtod(first, &ends[0]) : *first,
                                 numbers ? strtod(again, &ends[1]) : *again};
        if (fabs(values[0] - values[1]) > 1e-7 * fabs(values[0])) ck_abort_msg("%.200s\nis now\n%.200s", first, again);
        first = numbers ? ends[0] : first + 1;
        again = numbers ? ends[1] : again + 1;
    }
    ck_assert_str_eq(again, "");
}
END_TEST

TESTS(run) {
    tcase_add_test(tests, format_1_reads_whole);
    tcase_add_test(tests, format_2_reads_whole);
    tcase_add_test(tests, profile_format_1_reads_whole);
    tcase_add_test(tests, a_profile_with_scaled_counts_reads_whole);
    tcase_add_test(tests, the_json_of_release_1_reads_whole);
    tcase_add_loop_test(tests, pasting_changes_no_figure, 0, 72);
    tcase_add_loop_test(tests, the_summary_gives_the_same_roofs, 0, 10);
    tcase_add_loop_test(tests, a_table_cut_anywhere_is_refused, 0, 20);
    tcase_add_loop_test(tests, impossible_figures_are_refused, 0, 7);
    tcase_add_test(tests, rows_of_a_new_kind_are_kept_and_give_no_roof);
    tcase_add_test(tests, facts_fill_the_run);
    tcase_add_test(tests, format_1_fills_what_it_can);
    tcase_add_test(tests, the_summary_gives_the_read_only_rate);
    tcase_add_loop_test(tests, our_json_reads_back_whole, 0, COUNT(REPORTS));
}
