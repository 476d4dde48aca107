/* Puts each of the user's points under the roofs of its own case. */
#include "advice.h"
#include "analysis.h"
#include "calls.h"
#include "counted.h"
#include "gains.h"
#include "names.h"
#include "steps.h"

enum { SVE_COUNTED_BITS = 128 }; /* Arm's counters count SVE work as if vectors were this long */

static void check_vendor(const Point *point, const Machine *machine) {
    const char *const vendor = machine->cpu.block_count ? machine->cpu.blocks[0].vendor : NULL;
    if (point->raw_vendor && vendor && !matches(vendor, point->raw_vendor))
        fail(EXIT_FAILURE, "%s: its raw event codes count FLOP on %s, and this CPU is %s", point->source,
             point->raw_vendor, vendor);
}

static void scale_sve_counts(Point *point, const Machine *machine, const Typed *typed) {
    if (!(point->gflops_per_128_bits > 0)) return;
    const double typed_bits = typed->vector_bits.count ? typed->vector_bits.values[0] : UNKNOWN;
    const double bits = machine->run.sve_bits ? machine->run.sve_bits : typed_bits;
    if (!known(bits))
        fail(EXIT_FAILURE, "%s: SVE counts need the vector length: give this machine's run, or --vector-bits",
             point->source);
    const double gflops = point->gflops + point->gflops_per_128_bits * bits / SVE_COUNTED_BITS;
    const double scale = gflops / (point->gflops + point->gflops_per_128_bits);
    point->flop_per_byte *= scale;
    point->flops *= scale;
    point->gflops = gflops;
}

/* Works out whichever of work, time and rate follow from the others. */
static void complete(Point *point) {
    if (point->counted.withheld) {
        point->flop_per_byte = known_or(point->flops / point->bytes, UNKNOWN);
        return;
    }
    point->flops = known_or(point->flops, point->gflops * point->seconds * GIGA);
    point->flops = known_or(point->flops, point->flop_per_byte * point->bytes);
    point->flop_per_byte = known_or(point->flop_per_byte, point->flops / point->bytes);
    point->bytes = known_or(point->bytes, point->flops / point->flop_per_byte);
    point->seconds = known_or(point->seconds, point->flops / point->gflops / GIGA);
    point->gflops = known_or(point->gflops, point->flops / point->seconds / GIGA);
    point->gb_per_s_reached = known_or(point->gb_per_s_reached, point->bytes / point->seconds / GIGA);
    point->gb_per_s_reached = known_or(point->gb_per_s_reached, point->gflops / point->flop_per_byte);
    point->units_per_second = point->units / point->seconds;
}

/* A width or a pattern that the run did not measure leaves the roof itself, and is not named as its judge. */
static void find_stated_case(Point *point, const Case *in) {
    const Isa *const isa = find_isa(point->isa);
    double own_width = isa ? compute_ceiling(in, NULL, isa->name) : UNKNOWN;
    if (isa && isa->bits && !known(own_width)) own_width = width_ceiling(in, isa->bits);
    const double own_pattern = point->pattern ? bandwidth_ceiling(in, point->pattern) : UNKNOWN;
    point->peak_gflops = known_or(own_width, compute_ceiling(in, NULL, NULL));
    point->gb_per_s = known_or(own_pattern, bandwidth_ceiling(in, NULL));
}

/* Why the point cannot be put under a roof, or NULL. */
static const char *what_is_lacking(const Point *point, const Case *in) {
    const bool in_registers = point->bytes == 0 && point->flops > 0;
    if (point->counted.withheld) return format("It has no rate: %s.", point->counted.withheld);
    if (!known(point->gflops) && !known(point->flop_per_byte) && !known(point->flops))
        return "It has no counts, and so no roof.";
    if (!has_no_flop(point) && !known(point->peak_gflops))
        return format("There is no %s roof for its case: measure it, or give --peak with --precision %s.",
                      peak_name(in->type), in->type);
    if (!known(point->gb_per_s) && !in_registers)
        return format("There is no %s roof for its case: measure it, or give --bandwidth.", in->level);
    if (known(point->flop_per_byte) || in_registers) return NULL;
    if (has_no_flop(point)) return "It counted neither FLOP nor bytes, and so has no roof.";
    if (!known(point->gflops))
        return format("It takes at least %s at the compute roof; its own roof is unknown without bytes.",
                      duration(point->flops / point->peak_gflops / GIGA));
    return format("It reaches %s of the compute roof; its own roof is unknown without bytes.",
                  percent(point->gflops / point->peak_gflops));
}

static void judge(Point *point) {
    const bool by_memory = has_no_flop(point) || point->flop_per_byte < point->ridge;
    point->bound = by_memory ? "memory" : "compute";
    if (!has_no_flop(point))
        point->roof_gflops = by_memory ? point->gb_per_s * point->flop_per_byte : point->peak_gflops;
    point->share = by_memory ? point->gb_per_s_reached / point->gb_per_s : point->gflops / point->peak_gflops;
    point->best_seconds = (by_memory ? point->bytes / point->gb_per_s : point->flops / point->peak_gflops) / GIGA;
    point->best_units_per_second = point->units / point->best_seconds;
}

static const char *name_roof(const Point *point, const Case *in) {
    const char *name = is_memory_bound(point) ? in->level : peak_name(in->type);
    if (is_memory_bound(point) && point->pattern && known(bandwidth_ceiling(in, point->pattern)))
        name = format("%s %s", name, point->pattern);
    if (!is_memory_bound(point) && point->isa && known(compute_ceiling(in, NULL, "scalar")))
        name = format("%s %s%s", name, has_mixed_work(point) ? "mostly " : "", point->isa);
    if (!is_memory_bound(point) && is_held(in) && point->peak_gflops >= compute_ceiling(in, NULL, NULL))
        name = format("held %s", name);
    if (in->machine->run.made_by == ORIGIN_NONE) name = format("theoretical %s", name);
    const bool by_its_threads = in->measured.count && in->threads <= in->measured.at[in->measured.count - 1];
    return in->threads && by_its_threads ? format("%s, %s", name, counted(in->threads, "thread")) : name;
}

static void add_caveats(Point *point, const Case *in) {
    bool measured = !in->threads || !in->measured.count;
    FOR_EACH(const int, count, in->measured) measured |= *count == in->threads;
    if (!measured && !point->counted.profile)
        add_caveat(point, format("The run has no rows for %s.", counted(in->threads, "thread")));
    const char *const roof = is_memory_bound(point) ? in->level : peak_name(in->type);
    if (point->bound && is_disturbed(&in->machine->run, roof))
        add_caveat(point, format("The run was disturbed, so its %s roof may be low.", roof));
    if (point->planned_speedup > ABOVE_SHARE * point->most_gain)
        add_caveat(point, format("The planned %.3gx is more than the %.3gx that its roof allows at this intensity.",
                                 point->planned_speedup, point->most_gain));
    if (known(point->planned_speedup) && !known(point->time_share))
        add_caveat(point, "Its planned speed-up needs a time_share to give the program's.");
}

/* Puts it under the roof that binds it, or else says why not, as its advice. Returns its case. */
static Case place(Point *point, Case in) {
    in.threads = point->threads;
    in.type = text_or(point->precision, in.type);
    in.level = text_or(point->level, in.level);
    complete(point);
    if (point->counted.profile) find_counted_case(point, &in);
    else find_stated_case(point, &in);
    point->level = in.level;
    if (!has_no_flop(point)) point->precision = in.type;
    complete(point); /* a profile's point has its bytes only now */

    point->ridge = point->peak_gflops / point->gb_per_s;
    point->advice = what_is_lacking(point, &in);
    if (point->advice) return in;
    judge(point);
    point->roof_name = name_roof(point, &in);
    return in;
}

/* Its calls of each size, judged apart. NULL if they are all alike, or if one kind has no roof. */
static const Point *place_calls(const Point *whole, const Case *usual) {
    if (!has_two_sizes(whole)) return NULL;
    Point *const calls = allocate(CALL_SIZES * sizeof *calls);
    for (CallSize size = 0; size < CALL_SIZES; size++) {
        calls[size] = calls_of_size(whole, size);
        place(&calls[size], *usual);
        if (!known(calls[size].share)) return NULL;
        find_gains(&calls[size]);
    }
    return calls;
}

/* One kind of call follows the other, so their best times add. */
static void judge_by_calls(Point *point) {
    const Point *const large = &point->calls[LARGE_CALLS];
    const Point *const others = &point->calls[OTHER_CALLS];
    point->best_seconds = large->best_seconds + others->best_seconds;
    point->share = point->best_seconds / point->seconds;
    if (!has_no_flop(point)) point->roof_gflops = point->flops / point->best_seconds / GIGA;
    point->roof_name =
        same(large->roof_name, others->roof_name)
            ? large->roof_name
            : format("%.*s and %s", (int)strcspn(large->roof_name, ","), large->roof_name, others->roof_name);
}

static void diagnose(Point *point, const Case *usual, const Focus *focus) {
    if (!point->threads) point->threads = focus->threads;
    if (!point->precision && !point->counted.profile) point->precision = focus->precision;
    point->calls = place_calls(point, usual);
    const Case in = place(point, *usual);
    if (point->calls) judge_by_calls(point);
    find_gains(point);
    point->planned_program_speedup = amdahl(point->time_share, point->planned_speedup);
    if (!point->advice) point->advice = point->counted.profile ? advise_counted(point, &in) : advise(point, &in);
    add_caveats(point, &in);
}

/* A profile lists its functions and their loops, which would count the same work twice. */
static void keep_one_grain(Points *points, bool by_loop) {
    size_t kept = 0;
    FOR_EACH(const Point, point, *points)
        if (!point->counted.profile || point->counted.is_loop == by_loop) points->at[kept++] = *point;
    if (!kept && by_loop) fail(EXIT_USAGE, "--by loop: %s lists no loop", points->at[0].source);
    points->count = kept;
}

static int by_rank(const void *a, const void *b) {
    const Point *const x = a;
    const Point *const y = b;
    if (!x->rank != !y->rank) return x->rank ? -1 : 1;
    return x->rank != y->rank ? x->rank - y->rank : strcmp(x->name, y->name);
}

/* Each profile's points stay together, so that the earlier profile stays the earlier step. */
static void sort_profiles(Points points) {
    size_t end = 0;
    for (size_t first = 0; first < points.count; first = end) {
        const Profile *const profile = points.at[first].counted.profile;
        while (end < points.count && points.at[end].counted.profile == profile) end++;
        if (profile) qsort(points.at + first, end - first, sizeof(Point), by_rank);
    }
}

static bool has_roofs(const Machine *machine) {
    return machine->run.made_by != ORIGIN_NONE || known(machine->compute.fp64_gflops) ||
           known(machine->memory.gb_per_s);
}

void judge_points(Machine *machine, const Typed *typed, const Focus *focus) {
    if (!machine->points.count) return;
    if (!has_roofs(machine) && !machine->run.failure)
        fail(EXIT_USAGE, "%s: points need roofs: give a run.txt too, or --peak and --bandwidth",
             machine->points.at[0].source);
    keep_one_grain(&machine->points, focus->by_loop);
    const Case usual = usual_case(machine);
    FOR_EACH(Point, point, machine->points) {
        check_vendor(point, machine);
        scale_sve_counts(point, machine, typed);
        diagnose(point, &usual, focus);
    }
    link_steps(machine->points);
    rank_points(machine->points);
    sort_profiles(machine->points);
    shorten_names(machine->points);
}
