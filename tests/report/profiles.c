/* A profile under the roofs of round-figures.txt: see points.c for those. Every figure is worked out on paper. */
#include "../../report/draw.h"
#include "../../report/write/latex.h"
#include "helpers.h"

#define ROUND "round-figures.txt"

static const char *solver(void) { return fixture("solver.profile"); }

static const Point *named(const Machine *machine, const char *name) {
    const Point *last = NULL;
    FOR_EACH(const Point, point, machine->points)
        if (same(point->name, name)) last = point;
    ck_assert_msg(last, "no point is named %s", name);
    return last;
}

static const struct {
    const char *name;
    const char *roof;
    double best_seconds;
    const char *advice;
} FUNCTIONS[] = {
    {"forces", "FP64 scalar, 1 thread", 2, "scalar: AVX-512 would raise its ceiling 8x"},
    {"normalise", "FP64 scalar, 1 thread", 0.08, "divisions and roots take about 90%"},
    {"scatter", "DRAM, 1 thread", 0.4, "uses 1/8 of each line that it fetches: pack what it needs; reaches the gather"},
    {"smooth(Grid&)", "DRAM, 4 threads", 1.8, "near its DRAM roof"},
    {"memcpy", "L3, 1 thread", 0.4, "runs on 1 thread: 4 would raise its roof 4x"},
    {"mixed", "FP64 mostly avx512, 1 thread", 0.3, "near its compute roof"}, /* 16 / 80 + 8 / 80 */
    {"sum", "DRAM load, 1 thread", 0.95, "near its DRAM roof"},
};

START_TEST(each_function_has_the_roof_that_binds_it) {
    const Point *const point = named(machine_from(solver(), ROUND), FUNCTIONS[_i].name);
    ck_assert_str_eq(point->roof_name, FUNCTIONS[_i].roof);
    assert_near(point->best_seconds, FUNCTIONS[_i].best_seconds);
    assert_near(point->seconds_to_save, point->seconds - FUNCTIONS[_i].best_seconds);
    assert_has(point->advice, FUNCTIONS[_i].advice);
}
END_TEST

START_TEST(functions_come_by_the_seconds_to_save) {
    const Points points = machine_from(solver(), ROUND)->points;
    ck_assert_uint_eq(points.count, 8);
    for (size_t i = 0; i < 4; i++) ck_assert_str_eq(points.at[i].name, FUNCTIONS[i].name);
    assert_near(points.at[0].program_speedup, 1.25);
}
END_TEST

START_TEST(a_withheld_rate_is_never_made) {
    const Point *const point = named(machine_from(solver(), ROUND), "calibrate");
    assert_near(point->gflops, UNKNOWN);
    assert_near(point->share, UNKNOWN);
    assert_near(point->best_seconds, UNKNOWN);
    assert_has(point->advice, "different work in each run");
}
END_TEST

START_TEST(what_was_not_counted_is_in_every_report) {
    Writer *const writers[] = {write_markdown, write_text, write_json, write_csv};
    assert_has(written(writers[_i], try_report(solver(), ROUND)), "helper is a static program");
}
END_TEST

START_TEST(loops_stand_in_place_of_functions) {
    const Points points = machine_from(solver(), ROUND " --by loop")->points;
    ck_assert_uint_eq(points.count, 1);
    assert_near(points.at->share, 0.5);
    ck_assert_int_eq(points.at->counted.line, 97);
}
END_TEST

START_TEST(a_job_on_several_nodes_is_judged_by_one_nodes_share) {
    const Machine *const machine = machine_from(replaced(solver(), "nodes: 1", "nodes: 4"), ROUND);
    const Point *const point = named(machine, "smooth(Grid&)");
    ck_assert_int_eq(point->threads, 1);
    assert_near(point->best_seconds, 0.9);
}
END_TEST

START_TEST(two_profiles_are_matched_by_name) {
    const char *const later = replaced(replaced(solver(), "88\t4\t", "88\t2.5\t"), "\tmemcpy\t", "\tmemmove\t");
    const Report *const report = try_report(format("%s%s", solver(), later), ROUND);
    const char *const page = written(write_markdown, report);
    assert_near(named(report->machines.at, "forces")->series_gain, 1.6);
    assert_has(page, "| forces | 4.00 s | 2.50 s | 1.60x |");
    assert_has(page, "| memcpy | 500.0 ms | gone |");
    assert_has(page, "| memmove | new | 500.0 ms |");
}
END_TEST

/* As the profiler gives it, in a page's table, and in a ticket's. */
static const char *const NAMES[][3] = {
    {"md::Pair::compute(int, Box<int, 3> const&) const", "| Pair::compute | md.f90", "\nPair::compute  "},
    {"void (anonymous namespace)::relax<a::B, 2>(float (*) [3])", "| relax | md.f90", "\nrelax  "},
    {"Grid::operator<<(int)", "| Grid::operator&lt;&lt; | md.f90", "\nGrid::operator<<  "},
    {"Grid::operator()(int)", "| Grid::operator() | md.f90", "\nGrid::operator()  "},
    {"libx+0x10, called by a::b::c(int, int)", "| libx+0x10, called by b::c | md.f90", "\nlibx+0x10  "},
    {"smooth(Mesh&)", "| smooth(Mesh&amp;) | md.f90", "\nsmooth(Grid&)  "}, /* beside its overload */
    {"main.(*Grid).Smooth", "| main.(\\*Grid).Smooth | md.f90", "\nmain.(*Grid).Smooth  "},
    {"solver::twice::<f64>", "| solver::twice | md.f90", "\nsolver::twice  "},
    {"<solver::Grid>::sum", "| Grid::sum | md.f90", "\nGrid::sum  "},
    {"<a::Grid<T> as a::Relax<T>>::relax, loop at a.rs:3", "| Grid::relax, loop at a.rs:3 |", "\nGrid::relax, loop"},
    {"odd(name", "| odd(name | md.f90", "\nodd(name  "},
};

START_TEST(people_get_short_names_and_scripts_whole_ones) {
    const Report *const report = try_report(replaced(solver(), "\tforces\t-", format("\t%s\t-", NAMES[_i][0])), ROUND);
    assert_has(written(write_markdown, report), NAMES[_i][1]);
    assert_has(written(write_text, report), NAMES[_i][2]);
    assert_has(written(write_json, report), NAMES[_i][0]);
}
END_TEST

START_TEST(page_faults_are_named_as_the_cause) {
    const char *const profile = replaced(solver(), "line_use", "fault_share"); /* 1 in memcpy, 0.125 in scatter */
    const Machine *const machine = machine_from(replaced(profile, "\t0.5\t500", "\t5\t500"), ROUND);
    ck_assert(after(named(machine, "memcpy")->advice, "page faults take about 100% of its time"));
    ck_assert(!strstr(named(machine, "scatter")->advice, "page faults"));
}
END_TEST

START_TEST(the_chart_is_for_the_case_that_takes_the_time) {
    const char *const profile = "roofline-profile 1.1.0 format 1\nprogram: md\nseconds: 10\nrows: 2\n"
                                "kind\tname\tseconds\tthreads\tfp64_scalar\tfp32_256\tbytes_L1\n"
                                "function\tforces\t9\t1\t0\t9e10\t9e10\n"
                                "function\tsetup\t0.05\t4\t1e7\t0\t1e7\n";
    assert_has(written(write_page, try_report(profile, ROUND)), ", FP32, 1 thread</text>");
    assert_has(written(write_page, try_report(profile, ROUND)), ">md on ");
}
END_TEST

START_TEST(a_column_keeps_the_ceiling_that_binds_the_top_function) {
    const char *const profile = "roofline-profile 1.1.0 format 1\nseconds: 1\nrows: 1\n"
                                "kind\tname\tseconds\tthreads\tfp64_256\tbytes_L1\tbytes_L2\tbytes_L3\n"
                                "function\tgemm\t1\t1\t3.7e10\t5e10\t1.4e10\t9e9\n";
    assert_has(written(write_page, try_report(profile, ROUND " --width 3.3in")), ">FP64 avx2: 40");
}
END_TEST

/* One thread's chain runs at 1.25 GFLOP/s, and `forces` does 20 GFLOP. */
START_TEST(a_chain_is_blamed_only_at_its_own_pace) {
    const char *const at_pace = replaced(solver(), "88\t4\t", "88\t17\t");
    const char *const slower = replaced(solver(), "88\t4\t", "88\t22\t");
    assert_has(named(machine_from(at_pace, ROUND), "forces")->advice, "pace of one dependent chain");
    assert_has(named(machine_from(slower, ROUND), "forces")->advice, "far under its roof");
    const char *const storing = replaced(replaced(at_pace, "gather_bytes", "written_L1"),
                                         "40000000000\t0\t0\t0\t0\t1\t0", "40000000000\t0\t0\t0\t0\t1\t8000000000");
    assert_has(named(machine_from(storing, ROUND), "forces")->advice, "far under its roof");
}
END_TEST

/* 1.5 of 10 GFLOP/s fills 30% of the pipes with adds, and 15% with FMAs. */
START_TEST(width_is_advised_under_a_memory_roof_where_the_pipes_are_busy) {
    const char *const adds = replaced(solver(), "\t120000000\t0\t0\t0", "\t1500000000\t0\t0\t0");
    const char *const fmas = replaced(solver(), "\t120000000\t0\t0\t0", "\t1500000000\t0\t0\t1500000000");
    assert_has(named(machine_from(adds, ROUND), "scatter")->advice, "AVX-512 would raise");
    ck_assert_ptr_null(strstr(named(machine_from(fmas, ROUND), "scatter")->advice, "AVX-512"));
}
END_TEST

/* `normalise` divides for 0.72 s. */
START_TEST(divisions_are_named_from_a_third_of_the_time) {
    const char *const slow = replaced(solver(), "-\t0.8\t800", "-\t1.8\t1800");
    const char *const slower = replaced(solver(), "-\t0.8\t800", "-\t2.4\t2400");
    assert_has(named(machine_from(slow, ROUND), "normalise")->advice, "divisions and roots take about 40%");
    assert_has(named(machine_from(slower, ROUND), "normalise")->advice, "far under its roof");
}
END_TEST

static const char *profiled_run(const char *label, const char *seconds) {
    const char *const profile = replaced(solver(), "\tforces\t-\tmd.f90\t88\t4\t",
                                         format("\tmd::Pair::compute(int, int)\t-\tmd.f90\t88\t%s\t", seconds));
    return format("%srun-label: %s\n%s", fixture(ROUND), label, profile);
}

START_TEST(two_profiled_runs_fit_a_ticket_and_are_gated_by_short_names) {
    const char *const runs = format("%s%s", profiled_run("A", "4"), profiled_run("B", "40"));
    const char *const ticket = written(write_text, try_report(runs, "--fail-below 95"));
    ck_assert_msg(matches(ticket, "*point 'Pair::compute' is 10.0%*whole program*On B:*DRAM, GB/s*"), "%s", ticket);
    ck_assert(!strstr(ticket, "(int"));
    ck_assert(try_report(runs, "--fail-below 95,Pair::compute=9")->verdict.passed);
}
END_TEST

START_TEST(a_typed_peak_is_not_called_scalar) {
    assert_has(written(write_text, try_report(solver(), "--peak 100 --bandwidth 20")), "5.00  compute ");
}
END_TEST

START_TEST(a_function_with_no_rate_is_listed_only_if_it_takes_time) {
    const char *const longer = replaced(solver(), "seconds: 10\n", "seconds: 1000\n");
    assert_has(written(write_markdown, try_report(solver(), ROUND)), "| calibrate |");
    assert_has(written(write_markdown, try_report(longer, ROUND)), "By the time to save, 7 of 8:");
    assert_has(written(write_json, try_report(longer, ROUND)), "calibrate");
}
END_TEST

START_TEST(a_paper_lists_the_functions_that_have_a_roof) {
    const char *const tables = written(write_latex, try_report(solver(), ROUND));
    assert_has(tables, "scatter & 0.0150 & DRAM & ");
    ck_assert(!strstr(tables, "calibrate"));
}
END_TEST

static const char *const DAMAGE[][3] = {
    {"rows: 10", "rows: 11", "cut short"},
    {"\t", "    ", "tabs are lost"},
    {"\t88\t4\t", "\t88\t", "a row needs 21 cells"},
    {"\t88\t4\t", "\t88\t-4\t", "seconds, '-4', is not a count"},
    {"format 1", "format 2", "newer than this program"},
};

START_TEST(a_damaged_profile_is_refused) {
    assert_refused(replaced(solver(), DAMAGE[_i][0], DAMAGE[_i][1]), ROUND, DAMAGE[_i][2]);
}
END_TEST

TESTS(profiles) {
    tcase_add_loop_test(tests, each_function_has_the_roof_that_binds_it, 0, COUNT(FUNCTIONS));
    tcase_add_test(tests, functions_come_by_the_seconds_to_save);
    tcase_add_test(tests, a_withheld_rate_is_never_made);
    tcase_add_loop_test(tests, what_was_not_counted_is_in_every_report, 0, 4);
    tcase_add_test(tests, loops_stand_in_place_of_functions);
    tcase_add_test(tests, a_job_on_several_nodes_is_judged_by_one_nodes_share);
    tcase_add_test(tests, two_profiles_are_matched_by_name);
    tcase_add_loop_test(tests, people_get_short_names_and_scripts_whole_ones, 0, COUNT(NAMES));
    tcase_add_test(tests, page_faults_are_named_as_the_cause);
    tcase_add_test(tests, the_chart_is_for_the_case_that_takes_the_time);
    tcase_add_test(tests, a_column_keeps_the_ceiling_that_binds_the_top_function);
    tcase_add_test(tests, a_chain_is_blamed_only_at_its_own_pace);
    tcase_add_test(tests, width_is_advised_under_a_memory_roof_where_the_pipes_are_busy);
    tcase_add_test(tests, divisions_are_named_from_a_third_of_the_time);
    tcase_add_test(tests, two_profiled_runs_fit_a_ticket_and_are_gated_by_short_names);
    tcase_add_test(tests, a_typed_peak_is_not_called_scalar);
    tcase_add_test(tests, a_function_with_no_rate_is_listed_only_if_it_takes_time);
    tcase_add_test(tests, a_paper_lists_the_functions_that_have_a_roof);
    tcase_add_loop_test(tests, a_damaged_profile_is_refused, 0, COUNT(DAMAGE));
}
