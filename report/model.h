/* The one model: readers fill it, the analyses add to it, and writers print it. A figure that is not known is
 * UNKNOWN, a count that is not known is 0, and a text that is not known is NULL. */
#ifndef MODEL_H
#define MODEL_H

#include "base.h"

enum {
    MAX_ROWS = 100000,
    MAX_POINTS = 10000,
    MAX_RUNS = 20000,
    MAX_SLOTS = 1024,
    MAX_TYPES = 8,
    MAX_LEVELS = 12,
    MAX_THREADS = 1 << 20
};

/* ---- What was measured ---- */

typedef struct {
    const char *section, *kernel, *type, *isa, *level, *cores;
    int threads;
    double bytes, flop_per_byte, gflops, gb_per_s, median, ghz;
} Row;

typedef struct {
    const char *key, *value;
} Fact;

typedef struct {
    const char *name;
    double value;
} Named;
typedef LIST(Named) NamedList;

typedef struct {
    const char *origin; /* what made it, for the reader of the report; NULL if there is no run */
    LIST(Row) rows;
    LIST(Fact) facts;
    Strings notes;
    NamedList cache_bytes, all_cache_bytes; /* as one thread has them, and summed over the largest team */
    int cores, sve_bits;
    double huge_page_share;
} Run;

/* ---- What the machine is said to be ---- */

/* One `Model name` block of lscpu. */
typedef struct {
    const char *name, *vendor;
    int threads_per_core, cores_per_group, sockets, clusters;
    double max_ghz, base_ghz;
} CpuBlock;

typedef struct {
    bool present, guest, powervm;
    int family, model; /* -1 if not given */
    int cpus, online_cpus, l1d_instances, l2_instances, efficiency_cores;
    double l1d_kib;
    const char *flags;       /* with no spaces, since pasting wraps them in mid-word */
    const char *implementer; /* Arm's, from /proc/cpuinfo */
    int part;                /* -1 if not given, or if the cores differ */
    CpuBlock blocks[MAX_TYPES];
    size_t block_count;
    LIST(double) core_max_ghz; /* from lscpu -e, fastest first */
} Cpu;

typedef struct {
    const char *locator, *bank, *type, *form, *detail, *technology;
    double bytes, data_bits, total_bits, rated_mts, configured_mts; /* bytes is 0 in an empty slot */
} Slot;

typedef struct {
    bool present, denied, guest, whole_records;
    const char *product, *cpu_name;
    int cpu_family, cpu_model, sockets;
    LIST(Slot) slots;
} Dmi;

/* What the user gave in options or an ERT config. It outranks what was read. */
typedef struct {
    double values[MAX_TYPES];
    size_t count;
} PerType;

typedef struct {
    PerType cores, ghz, fma_units, vector_bits, channels, mts, peak_gflops, gb_per_s;
} Typed;

/* ---- What follows from it ---- */

typedef enum { CLOCK_TYPED, CLOCK_MEASURED, CLOCK_MAXIMUM, CLOCK_BASE, CLOCKS } Clock; /* in order of preference */

typedef struct {
    const char *name, *source; /* the microarchitecture, and where its figures came from */
    double cores, units, bits, flop_per_lane, fp64_per_cycle, fp32_per_cycle; /* for one core */
    double ghz[CLOCKS];
} CoreType;

typedef struct {
    CoreType types[MAX_TYPES];
    size_t type_count;
    Clock clock; /* the one behind the GFLOP/s; CLOCKS if none is known */
    double cores, fp64_per_cycle, fp32_per_cycle, fp64_gflops, fp32_gflops, fp64_gflops_at[CLOCKS];
    double run_cores, run_fp64_gflops, run_fp32_gflops; /* for the cores that the run used */
    const char *cores_source, *unknown_because;
} ComputeTheory;

typedef struct {
    double channels, channels_if_full, mt_per_s, rated_mt_per_s, gb_per_s, gb_per_s_if_full;
    double least_gb_per_s, most_gb_per_s; /* where the text leaves a range */
    int modules;
    bool uneven;
    const char *type, *channels_source, *rate_source, *unknown_because;
} MemoryTheory;

typedef struct {
    const char *name, *source, *series, *precision, *isa, *level, *pattern, *caveat;
    int threads;
    double gflops, flop_per_byte, least_flop_per_byte, time_share;
    /* Counters that need the machine to be understood. */
    const char *raw_vendor;
    double gflops_per_128_bits;
    /* The diagnosis. */
    double peak_gflops, gb_per_s, roof_gflops, share, most_gain, ridge, program_speedup;
    const char *bound, *roof_name, *advice;
} Point;
typedef LIST(Point) Points;

typedef struct {
    const char *source, *label;
    bool on_node; /* a launcher ran it, as one of a fleet */
    Run run;
    Cpu cpu;
    Dmi dmi;
    NamedList spec_gflops, spec_gb_per_s; /* theoretical figures that came with the run */
    Points points;
    ComputeTheory compute;
    MemoryTheory memory;
    Strings findings;
} Machine;
typedef LIST(Machine) Machines;

Machine new_machine(const char *source);
Row new_row(const char *section, const char *kernel, const char *type, const char *level);
Point *add_point(Machine *machine, const char *name);
const char *fact(const Run *run, const char *key);
const char *cpu_name(const Machine *machine);

#endif
