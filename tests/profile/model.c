/* The portable parts of the library, which are pure functions: flow in a region, the cache model and its bursts. */
#include "../../profile/count/bursts.h"
#include "../../profile/count/cache.h"
#include "../../profile/count/flow.h"
#include "suite.h"

#include <stdlib.h>

/* ---- Flow ---- */

static uint32_t counters_given = 1;

uint32_t add_counters(size_t count) {
    counters_given += (uint32_t)count;
    return counters_given - (uint32_t)count;
}

/* A thread wanders through a random graph, and at times departs by no edge. Each node has an entry and two ways on. */
START_TEST(counts_follow_from_the_counters) {
    enum { STEPS = 20000, STEPS_FOR_A_DEPARTURE = 50, WAYS = 2 };
    unsigned short seed[3] = {(unsigned short)_i, 1, 2};
    const size_t nodes = 1 + (size_t)nrand48(seed) % MAX_NODES;
    ck_assert_uint_gt(nodes, 0);
    static Edge edges[MAX_EDGES];
    static uint16_t tree[MAX_VERTICES];
    static uint64_t costs[MAX_EDGES];
    for (size_t i = 0; i < nodes; i++) {
        edges[i] = (Edge){.from = vertex_before(i), .to = vertex_after(i)};
        edges[nodes + i] = (Edge){.from = OUTSIDE, .to = vertex_before(i)};
        for (size_t way = 0; way < WAYS; way++) {
            const size_t to = (size_t)nrand48(seed) % (nodes + 1);
            edges[(2 + way) * nodes + i] =
                (Edge){.from = vertex_after(i), .to = to == nodes ? OUTSIDE : vertex_before(to)};
        }
    }
    Region region = {.edges = edges, .tree = tree, .node_count = (uint16_t)nodes, .edge_count = (uint16_t)(4 * nodes)};
    for (size_t i = 0; i < region.edge_count; i++) costs[i] = 1 + (uint64_t)nrand48(seed);
    costs[0] = UINT64_MAX;
    region.departures = add_counters(MAX_VERTICES);
    const uint32_t first = counters_given;
    choose_tree(&region, costs);
    ck_assert_uint_eq(counters_given - first, region.edge_count - 2 * nodes);
    ck_assert_uint_eq(edges[0].counter, 0);

    uint64_t *const counters = calloc(counters_given, sizeof *counters);
    static int64_t passages[MAX_EDGES];
    uint16_t vertex = OUTSIDE;
    for (int step = 0; step < STEPS; step++) {
        const size_t chance = (size_t)nrand48(seed);
        if (vertex != OUTSIDE && (chance % STEPS_FOR_A_DEPARTURE == 0 || step == STEPS - 1)) {
            counters[region.departures + vertex]++;
            vertex = OUTSIDE;
        } else if (step < STEPS - 1) {
            const size_t node = vertex == OUTSIDE ? chance % nodes : node_of_vertex(vertex);
            const size_t kind = vertex == OUTSIDE ? 1 : vertex == vertex_before(node) ? 0 : 2 + chance / 64 % WAYS;
            passages[kind * nodes + node]++;
            counters[edges[kind * nodes + node].counter]++;
            vertex = edges[kind * nodes + node].to;
        }
    }
    static int64_t counts[MAX_EDGES];
    solve_flow(&region, counters, counts);
    free(counters);
    for (size_t i = 0; i < region.edge_count; i++) ck_assert_int_eq(counts[i], passages[i]);
}
END_TEST

/* ---- The caches ---- */

enum { L1_BYTES = 48 << 10, L2_BYTES = 1 << 20, L3_BYTES = 8 << 20, WORDS_IN_A_LINE = 8, LINES_IN_A_PAGE = 64 };

static Hierarchy hierarchy;
static Watch watch;

static void start_caches(void) {
    static uint64_t tags[L3_BYTES / LINE_BYTES];
    start_hierarchy(&hierarchy, L1_BYTES, L2_BYTES, 1);
    hierarchy.shared = cache_shape(L3_BYTES);
    hierarchy.shared.tags = tags;
}

static void read_word(uint64_t line, unsigned word, uint32_t access) {
    const Touch touch = {line, UINT64_C(0xff) << 8 * word, USE_READ, access, &watch, 1};
    if (is_sampled(line)) touch_line(&hierarchy, &touch);
}

static double line_use(void) { return (double)watch.watched.used / (double)watch.watched.fetched; }

/* The arrays are whole pages apart, at a spacing that puts their sampled lines side by side. */
START_TEST(arrays_that_line_up_use_whole_lines) {
    enum { ARRAYS = 4, LINES = 100000, FIRST_LINE = 1 << 20 };
    uint64_t spacing = (uint64_t)LINES * LINES_IN_A_PAGE;
    while ((uint32_t)(spacing * SAMPLING_STEP) > SAMPLING_STEP / 16) spacing += LINES_IN_A_PAGE;
    start_caches();
    for (uint64_t line = FIRST_LINE; line < FIRST_LINE + LINES; line++)
        for (unsigned word = 0; word < WORDS_IN_A_LINE; word++)
            for (uint32_t array = 0; array < ARRAYS; array++) read_word(line + array * spacing, word, array);
    ck_assert_double_eq(line_use(), 1);
    ck_assert_double_eq_tol(
        LINES_FOR_EACH_SAMPLE * (double)watch.watched.all.read[COUNT_L2] / (ARRAYS * LINES * LINE_BYTES), 1, 0.01);
}
END_TEST

START_TEST(a_column_is_pushed_out_of_l1) {
    enum { ROWS = 256, FIRST_LINE = 1 << 20 };
    start_caches();
    for (unsigned column = 0; column < LINES_IN_A_PAGE * WORDS_IN_A_LINE; column++)
        for (uint64_t row = 0; row < ROWS; row++)
            read_word(FIRST_LINE + row * LINES_IN_A_PAGE + column / WORDS_IN_A_LINE, column % WORDS_IN_A_LINE, 0);
    ck_assert_double_eq_tol(line_use(), 1.0 / WORDS_IN_A_LINE, 0.005);
}
END_TEST

/* ---- Bursts ---- */

/* A thread runs for ten seconds, and watching slows it by this much. */
START_TEST(bursts_take_a_small_share_however_dear) {
    static const uint64_t SLOWINGS[] = {1, 5, 30};
    enum { MILLISECOND = 1000000, INSTRUCTIONS_IN_A_MILLISECOND = 10000000, MILLISECONDS = 10000 };
    Schedule schedule = {0};
    Turn turn = current_turn(&schedule);
    int watched = 0;
    for (int i = 0; i < MILLISECONDS; i++) {
        watched += turn.watching;
        const uint64_t instructions = INSTRUCTIONS_IN_A_MILLISECOND / (turn.watching ? SLOWINGS[_i] : 1);
        turn = next_turn(&schedule, turn, (Progress){instructions, MILLISECOND, .is_watched = turn.watching});
    }
    ck_assert_uint_ge(turn.burst, 10);
    ck_assert_int_lt(watched, MILLISECONDS / 10);
}
END_TEST

/* The caches never stop filling, as in a program's first seconds. */
START_TEST(a_long_warm_up_leaves_time_for_later_bursts) {
    Schedule schedule = {0};
    Turn turn = current_turn(&schedule);
    for (int i = 0; i < 10000; i++)
        turn = next_turn(&schedule, turn, (Progress){1000000, 1000000, turn.watching ? 100 : 0, turn.watching});
    ck_assert_uint_ge(turn.burst, 4);
}
END_TEST

START_TEST(a_burst_waits_for_a_late_thread) {
    Schedule schedule = {0};
    Turn turn = next_turn(&schedule, current_turn(&schedule), (Progress){.need = NEEDS_BURST});
    for (int i = 0; i < 100; i++) {
        ck_assert(turn.watching);
        turn = next_turn(&schedule, turn, (Progress){.instructions = 1 << 24, .ns = 1000000});
    }
}
END_TEST

START_TEST(nothing_is_measured_while_the_model_guesses) {
    Schedule schedule = {0};
    Turn turn = next_turn(&schedule, current_turn(&schedule), (Progress){.need = NEEDS_BURST});
    const uint64_t slight = turn.weight;
    const Progress sure = {.instructions = 1 << 20, .is_watched = true};
    while (turn.weight == slight) turn = next_turn(&schedule, turn, sure);
    for (int i = 0; i < 100; i++) {
        turn = next_turn(&schedule, turn, (Progress){.instructions = 1 << 20, .guesses = 1000, .is_watched = true});
        ck_assert(turn.watching && turn.weight == slight);
    }
}
END_TEST

void add_model_tests(TCase *tests) {
    tcase_add_loop_test(tests, counts_follow_from_the_counters, 0, 20);
    tcase_add_test(tests, arrays_that_line_up_use_whole_lines);
    tcase_add_test(tests, a_column_is_pushed_out_of_l1);
    tcase_add_loop_test(tests, bursts_take_a_small_share_however_dear, 0, 3);
    tcase_add_test(tests, a_long_warm_up_leaves_time_for_later_bursts);
    tcase_add_test(tests, a_burst_waits_for_a_late_thread);
    tcase_add_test(tests, nothing_is_measured_while_the_model_guesses);
}
