/* The figures by which one machine is set against another. */
#ifndef MODEL_MEASURES_H
#define MODEL_MEASURES_H

#include "roofs.h"

typedef enum { MEASURE_ROOF, MEASURE_KERNEL, MEASURE_HELD, MEASURE_LATENCY, MEASURE_POINT, MEASURE_KINDS } MeasureKind;

typedef struct {
    MeasureKind kind;
    const char *name;   /* "DRAM", "DRAM triad", "FP64 held", "DRAM latency", or a point's */
    const char *family; /* the roof that it belongs to, or a point's name without its threads or its parameters */
    const char *unit;
    double value;
    Range doubt; /* as shares of its value, which may truly be this much lower or higher; 0 and 0 if it is exact */
    double on_one_thread;
    double median; /* the median trial as a share of the best */
    double ghz;    /* in its best trial */
    bool profiled; /* a profile's point, which people know by its family */
    bool is_time;  /* so less is better */
    bool shared;   /* by the cores, so that it moves with a guest's state */
    bool erratic;  /* it differs from run to run on a healthy machine */
    bool disturbed;
} Measure;
typedef LIST(Measure) Measures;

/* A figure set against its like in another run. */
typedef struct {
    double value;
    double baseline;
    double share; /* under 1 is worse, for a time too */
    Range shares; /* all that the share may be */
    bool on_one_thread;
} Ratio;

static inline const char *spoken_name(const Measure *measure) {
    return measure->profiled ? measure->family : measure->name;
}

/* All that its value may be. */
Range values_of(const Measure *measure);

/* At that many threads; 0 takes each figure's highest. */
Measures find_measures(const Machine *machine, int threads);
/* The one of the same kind, name and unit, or NULL. It is looked for first at `likely`. */
const Measure *measure_like(Measures measures, const Measure *wanted, size_t likely);
/* Where the two runs' states differ, what the cores share is judged on one thread. */
Ratio ratio_to(const Measure *measure, const Measure *baseline, bool other_state);

/* theory_for(), on that many threads; 0 takes those of the run. */
double theory_on(const Machine *machine, const char *roof, int threads);

/* A host moves a guest's CPUs between dies, and with them the L3s and links to memory that they reach. The time for a
 * cache line to pass between two of them tells which state a run saw. UNKNOWN for any other machine. */
double guest_state_ns(const Run *run);
bool are_other_states(double a_ns, double b_ns);
/* Whether these are guests of one design, in different states. */
bool states_differ(const Run *a, const Run *b);

#endif
