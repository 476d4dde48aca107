#include "compare.h"

/* A site may keep a few cores of each node for the system. */
static const double LEAST_SHARE_OF_CORES = 0.9;
enum { USUAL_THREADS_A_CORE = 2 };

typedef LIST(Standing *) Members;
typedef LIST(double) Values;

/* A group while it forms. */
typedef struct {
    Members members;
    const char *design; /* the first that a member gives */
    int threads;
} Kin;
typedef LIST(Kin) Kins;

/* ---- Which machines are alike ---- */

static const char *model_name(const Machine *machine) {
    return text_or(fact(&machine->run, "cpu"), text_or(cpu_name(machine), "unknown CPU"));
}

static double cache_bytes(const Run *run, const char *level) {
    FOR_EACH(const Named, cache, run->cache_bytes)
        if (same(cache->name, level)) return cache->value;
    return 0;
}

/* Guests of several generations share a name, and a run of format 1 gives no design: its caches tell most apart. */
static bool has_design(const Kin *kin, const Machine *machine) {
    const Machine *const first = kin->members.at[0]->machine;
    const Run *const run = &machine->run;
    return same(model_name(first), model_name(machine)) &&
           (!kin->design || !run->design || same(kin->design, run->design)) &&
           cache_bytes(&first->run, "L1") == cache_bytes(run, "L1") &&
           cache_bytes(&first->run, "L2") == cache_bytes(run, "L2");
}

static void join_kin(Kins *kins, Standing *standing) {
    const Run *const run = &standing->machine->run;
    const int threads = most_threads(run);
    Kin *found = NULL;
    FOR_EACH(Kin, kin, *kins)
        if (!found && kin->threads == threads && kin->members.at[0]->machine->run.cores == run->cores &&
            has_design(kin, standing->machine))
            found = kin;
    if (!found) found = APPEND(*kins, (Kin){.threads = threads});
    found->design = text_or(found->design, run->design);
    APPEND(found->members, standing);
}

/* Its caches stand in for a design that is not known, where two groups would have one name. */
static const char *name_of(const Kin *kin, Kins kins) {
    const Machine *const first = kin->members.at[0]->machine;
    bool namesake = false;
    FOR_EACH(const Kin, other, kins)
        namesake |= other != kin && other->threads == kin->threads &&
                    same(model_name(other->members.at[0]->machine), model_name(first));
    const char *const core = text_or(describe_core(first), namesake ? fact(&first->run, "caches") : NULL);
    const char *const name = core ? format("%s (%s)", model_name(first), core) : model_name(first);
    return kin->threads ? format("%s, %s", name, counted(kin->threads, "thread")) : name;
}

/* ---- Trouble ---- */

static int cores_used(const Run *run) {
    const int threads = most_threads(run);
    return run->cores && run->cores < threads ? run->cores : threads;
}

/* By what the machine has; without lscpu, the CPUs that it may not use could be its cores' second threads. */
static const char *cores_unused(const Machine *machine) {
    const Run *const run = &machine->run;
    const int used = cores_used(run);
    const double cores = fmax(machine->compute.cores, run->cores);
    if (used < LEAST_SHARE_OF_CORES * cores) return format("it used %d of its %g cores", used, cores);
    if (!machine->cpu.present && USUAL_THREADS_A_CORE * run->cpus < LEAST_SHARE_OF_CORES * run->online_cpus)
        return format("it could use %d of its %d CPUs", run->cpus, run->online_cpus);
    return NULL;
}

/* By what most machines of its design have. Guests of one design come in many sizes. */
static const char *cores_lacking(const Kin *kin, Kins kins) {
    const Machine *const machine = kin->members.at[0]->machine;
    const Run *const run = &machine->run;
    if (run->guest && run->cpus == run->online_cpus && cores_used(run) == run->cores) return NULL;
    FOR_EACH(const Kin, other, kins) {
        const int usual = cores_used(&other->members.at[0]->machine->run);
        if (other->members.count >= kin->members.count && usual > cores_used(run) && has_design(other, machine))
            return format("it used %s, and like machines %d", counted(cores_used(run), "core"), usual);
    }
    return NULL;
}

static const char *busy_cause(const Run *run) {
    const char *roofs = NULL;
    FOR_EACH(const char *, roof, run->disturbed) roofs = joined(roofs, ", ", *roof);
    return roofs ? format("%s may be low", roofs) : NULL;
}

static void find_shortage(const Kin *kin, Kins kins) {
    const char *const lacking = cores_lacking(kin, kins);
    FOR_EACH(Standing *, member, kin->members) {
        const Machine *const machine = (*member)->machine;
        if (is_own_run(&machine->run)) (*member)->troubled[TROUBLE_SHORT] = text_or(cores_unused(machine), lacking);
    }
}

/* ---- Medians ---- */

static int rising(const void *a, const void *b) {
    const double x = *(const double *)a;
    const double y = *(const double *)b;
    return (x > y) - (x < y);
}

/* The two are one value where the count is odd. */
typedef struct {
    double low;
    double high;
} Middle;

static void add_known(Values *values, double value) {
    if (known(value)) APPEND(*values, value);
}

/* It takes over the values. */
static Middle middle_of(Values values) {
    if (!values.count) return (Middle){UNKNOWN, UNKNOWN};
    qsort(values.at, values.count, sizeof(double), rising);
    const Middle middle = {values.at[(values.count - 1) / 2], values.at[values.count / 2]};
    release(values.at);
    return middle;
}

static void find_usual_state(Group *group, Members members) {
    Values states = {0};
    FOR_EACH(Standing *, member, members) add_known(&states, guest_state_ns(&(*member)->machine->run));
    group->state_ns = middle_of(states).high;
    FOR_EACH(Standing *, member, members)
        (*member)->other_state = are_other_states(guest_state_ns(&(*member)->machine->run), group->state_ns);
}

/* One figure of each member that has it. */
typedef struct {
    Standing *standing;
    const Measure *measure;
} Entry;
typedef LIST(Entry) Entries;

/* The figures just under and just over the median. A median of one sound figure checks nothing, so it is then taken
 * over the disturbed ones too, and marked. */
static void find_middle(Entries entries, Measure *low, Measure *high) {
    size_t sound = 0;
    FOR_EACH(const Entry, entry, entries) sound += !entry->measure->disturbed;
    const bool with_disturbed = sound < 2 && sound < entries.count;
    Values values = {0};
    Values alone = {0};
    Values medians = {0};
    Values clocks = {0};
    FOR_EACH(const Entry, entry, entries) {
        const Measure *const measure = entry->measure;
        if (measure->disturbed && !with_disturbed) continue;
        if (!measure->shared || !entry->standing->other_state) add_known(&values, measure->value);
        add_known(&alone, measure->on_one_thread);
        add_known(&medians, measure->median);
        add_known(&clocks, measure->ghz);
    }
    const Middle value = middle_of(values);
    const Middle on_one_thread = middle_of(alone);
    *low = *entries.at[0].measure;
    low->disturbed = with_disturbed;
    low->median = middle_of(medians).high;
    low->ghz = middle_of(clocks).high;
    FOR_EACH(const Entry, entry, entries) { /* the median is as doubtful as any figure behind it */
        low->doubt.low = fmax(low->doubt.low, entry->measure->doubt.low);
        low->doubt.high = fmax(low->doubt.high, entry->measure->doubt.high);
    }
    *high = *low;
    low->value = value.low;
    low->on_one_thread = on_one_thread.low;
    high->value = value.high;
    high->on_one_thread = on_one_thread.high;
}

static void add_spread(Comparison *comparison, Group *group, Entries entries, const Measure *median) {
    Spread *const spread = APPEND(group->roofs, (Spread){median->name, median->unit, median->value, UNKNOWN, UNKNOWN});
    FOR_EACH(const Entry, entry, entries) {
        Standing *const standing = entry->standing;
        const double share = surest_ratio(ratio_to(entry->measure, median, standing->other_state).shares);
        spread->least = fmin(spread->least, entry->measure->value);
        spread->most = fmax(spread->most, entry->measure->value);
        if (entries.count > 1 && median->kind == MEASURE_ROOF && known(share))
            APPEND(standing->shares, (Named){median->name, share});
        if (entries.count >= LEAST_FOR_OUTLIERS && !median->erratic &&
            fabs(share - 1) > outlier_tolerance(median->name)) {
            APPEND(comparison->outliers, (Outlier){standing->machine, entry->measure, share});
            standing->outlier = true;
        }
    }
}

static void add_median(Comparison *comparison, Group *group, Members members, const Measure *kind) {
    Entries entries = {0};
    size_t place = (size_t)(kind - comparison->every_measure.at);
    FOR_EACH(Standing *, member, members) {
        const Measure *const measure = measure_like((*member)->measures, kind, place);
        if (!measure) continue;
        place = (size_t)(measure - (*member)->measures.at);
        APPEND(entries, (Entry){*member, measure});
    }
    if (!entries.count) return;
    Measure low;
    Measure high;
    find_middle(entries, &low, &high);
    if (2 * entries.count >= members.count) APPEND(group->typical, kind->is_time ? low : high);
    Measure median = high;
    median.value = (low.value + high.value) / 2;
    median.on_one_thread = (low.on_one_thread + high.on_one_thread) / 2;
    if (is_headline(kind)) add_spread(comparison, group, entries, &median);
    release(entries.at);
}

/* ---- The whole ---- */

static void form_groups(Comparison *comparison) {
    Kins kins = {0};
    for (size_t i = 0; i < comparison->machines.count; i++) {
        const Origin origin = comparison->machines.at[i].run.made_by;
        if (origin != ORIGIN_NONE && origin != ORIGIN_TYPED) join_kin(&kins, &comparison->standings[i]);
    }
    FOR_EACH(const Kin, kin, kins)
        APPEND(comparison->groups, (Group){name_of(kin, kins), kin->members.count, .threads = kin->threads});
    for (size_t i = 0; i < kins.count; i++) {
        const Members members = kins.at[i].members;
        Group *const group = &comparison->groups.at[i];
        FOR_EACH(Standing *, member, members) (*member)->group = group;
        find_shortage(&kins.at[i], kins);
        find_usual_state(group, members);
        FOR_EACH(const Measure, kind, comparison->every_measure) add_median(comparison, group, members, kind);
        comparison->fleet |= members.count >= LEAST_FOR_OUTLIERS;
    }
}

/* Roofs come in the order that reports give them, and the rest as they are met. */
static void list_every_measure(Comparison *comparison) {
    Machine together = new_machine(NULL);
    for (size_t i = 0; i < comparison->machines.count; i++)
        FOR_EACH(const Roof, roof, comparison->roofs[i]) APPEND(together.run.rows, *roof->row);
    together.run.made_by = ORIGIN_SUMMARY;
    comparison->every_roof = find_roofs(&together.run, (Query){0});
    Measures every = find_measures(&together, 0);
    for (size_t i = 0; i < comparison->machines.count; i++) {
        const Measures measures = comparison->standings[i].measures;
        for (size_t k = 0; k < measures.count; k++)
            if (i ? !measure_like(every, &measures.at[k], k) : measures.at[k].kind != MEASURE_ROOF)
                APPEND(every, measures.at[k]);
    }
    comparison->every_measure = every;
}

static int worst_first(const void *a, const void *b) {
    const Outlier *const x = a;
    const Outlier *const y = b;
    return x->share != y->share ? rising(&x->share, &y->share) : strcmp(x->machine->label, y->machine->label);
}

Comparison compare(Machines machines, int threads) {
    Comparison comparison = {.machines = machines,
                             .standings = allocate(machines.count * sizeof(Standing)),
                             .roofs = allocate(machines.count * sizeof(Roofs)),
                             .side_by_side = machines.count <= MOST_SIDE_BY_SIDE};
    for (size_t i = 0; i < machines.count; i++) {
        const Machine *const machine = &machines.at[i];
        const char *const failure = machine->run.failure;
        Standing *const standing = &comparison.standings[i];
        *standing = (Standing){.machine = machine, .measures = find_measures(machine, threads)};
        standing->troubled[failure == NO_RUN_CAME ? TROUBLE_MISSING : TROUBLE_FAILED] = failure;
        standing->troubled[TROUBLE_BUSY] = busy_cause(&machine->run);
        comparison.roofs[i] = find_roofs(&machine->run, (Query){.threads = threads});
        comparison.of_nodes |= machine->on_node || failure;
    }
    comparison.fleet = comparison.of_nodes || !comparison.side_by_side;
    list_every_measure(&comparison);
    form_groups(&comparison);
    if (comparison.outliers.count)
        qsort(comparison.outliers.at, comparison.outliers.count, sizeof(Outlier), worst_first);
    return comparison;
}
