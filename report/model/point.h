/* A piece of the user's code: what it did, and where that puts it under the roofs. */
#ifndef MODEL_POINT_H
#define MODEL_POINT_H

#include "../base/base.h"
#include "bounds.h"
#include "range.h"

/* ---- What a profile adds ---- */

enum { COUNTED_LEVELS = 4, WIDEST_BITS = 8192 /* a matrix tile */ };
extern const char *const COUNTED_LEVEL_NAMES[COUNTED_LEVELS]; /* "L1" to "DRAM" */

/* One run of roofline-profile. */
typedef struct {
    const char *program;
    double seconds;
    Range seconds_range; /* NO_RANGE, unless some function has one */
    double idle_seconds; /* of CPU time, spent waiting in OpenMP and MPI runtimes */
    int nodes;           /* that it ran on; its points are one node's share */
    Strings caveats;     /* what could not be counted */
} Profile;

/* Operations of one type at one width. */
typedef struct {
    const char *type;
    int bits; /* of a vector; 0 for scalar code */
    double operations;
} Work;
typedef LIST(Work) Works;

typedef struct {
    const Profile *profile; /* NULL if the point comes from anywhere else */
    bool is_loop;
    const char *function; /* that holds the loop */
    const char *file;
    int line;
    Works work;
    double fma_flops;
    double division_flops;
    double bytes[COUNTED_LEVELS];
    double written_bytes[COUNTED_LEVELS]; /* the part of them that is stores and write-backs */
    double gather_bytes;
    double line_use;      /* the share of each fetched line that is used */
    double fault_share;   /* of its time, in page faults */
    double samples;       /* behind its time */
    double large_share;   /* of its FLOP and L1 bytes, in calls that reach DRAM; UNKNOWN if its calls are alike */
    double large_seconds; /* in those calls */
    const char *withheld; /* why it has no rate */
} Counted;

typedef enum { LARGE_CALLS, OTHER_CALLS, CALL_SIZES } CallSize;

/* ---- A point ---- */

/* Readers fill what they were given, and the diagnosis works out the rest of the first group. A point with no FLOP
 * has 0 for flops, gflops and flop_per_byte. A point with no timing has an UNKNOWN gflops and gb_per_s_reached. */
typedef struct Point {
    const char *name;
    const char *source;
    double flops;
    double bytes; /* at `level` */
    double seconds;
    Range seconds_range; /* holds its native time, where counting may have changed it; else NO_RANGE */
    double gflops;
    double gb_per_s_reached;
    double flop_per_byte;
    double least_flop_per_byte; /* where a second byte count makes it a range */

    /* Its case. What is not given comes from the Focus, or else from the run. */
    int threads;
    const char *precision;
    const char *isa;
    const char *level;
    const char *pattern;

    const char *machine; /* the label of the run that it belongs to */
    const char *series;  /* points of one series are steps of tuning, in order */
    const char *caveat;
    double time_share;      /* of the whole program */
    double planned_speedup; /* of this point */
    double units;           /* of work, such as 128 tokens, that its FLOP and bytes are for */
    const char *unit;       /* "tokens" */
    Counted counted;

    /* Counters that need the machine to be understood. */
    const char *raw_vendor;
    double gflops_per_128_bits;

    /* The diagnosis. A profile's point also gets its case here, and `level` is the one that binds it. */
    const char *brief_name; /* for tables and sentences; NULL if it is its name */
    const char *terse_name; /* for charts and tickets; likewise */
    const char *bound;      /* "memory" or "compute" */
    const char *roof_name;
    double peak_gflops; /* the two roofs that it is judged by */
    double gb_per_s;
    double ridge;
    double roof_gflops; /* the lower of them, at its intensity: where a point with no timing is drawn */
    double share;
    double most_gain;
    double best_seconds;
    double seconds_to_save;
    double program_speedup;         /* if it reached its roof */
    double planned_program_speedup; /* if it gained what is planned */
    double units_per_second;
    double best_units_per_second;
    double series_gain; /* over the step before it, as far as is sure */
    bool superseded;    /* a later step of its series follows */
    int rank;           /* from 1, by the seconds that are sure to be saved; 0 if it has no time */
    const char *advice;
    const struct Point *fastest; /* the same point at the least of its seconds_range, or NULL */
    const struct Point *slowest; /* and at the most */
    const struct Point *calls;   /* one for each CallSize, where they are judged apart; else NULL */
} Point;
typedef LIST(Point) Points;

/* The case that the user chose to look at. 0 and NULL choose nothing. */
typedef struct {
    int threads;
    const char *precision;
    bool by_loop; /* a profile's loops, in place of its functions */
} Focus;

/* A point whose figures are all UNKNOWN. */
Point new_point(const char *name, const char *source);
/* Adds the sentence unless the point has it already. */
void add_caveat(Point *point, const char *sentence);
/* Its intensity against the traffic at one of the counted levels, or UNKNOWN. */
double flop_per_byte_at(const Point *point, size_t level);
/* Whether it is one of a profile's slightest functions, which take little time or do a few FLOP among other work. */
bool is_slight(const Point *point);
static inline const char *brief_name(const Point *point) { return text_or(point->brief_name, point->name); }
static inline const char *terse_name(const Point *point) { return text_or(point->terse_name, point->name); }
static inline bool has_no_flop(const Point *point) { return point->flops == 0 || point->flop_per_byte == 0; }
static inline bool is_memory_bound(const Point *point) { return same(point->bound, "memory"); }
static inline const char *unit_of_work(const Point *point) { return text_or(point->unit, "units"); }
/* A point whose time is exact is both of its own ends. What is true of both ends is true of the point. */
static inline const Point *fastest(const Point *point) { return point->fastest ? point->fastest : point; }
static inline const Point *slowest(const Point *point) { return point->slowest ? point->slowest : point; }
/* All that one of its figures may be: RANGE_OF(point, share). */
#define RANGE_OF(point, figure) between_ends(fastest(point)->figure, slowest(point)->figure)
/* How many times faster a point is than an earlier one of the same job, or NO_RANGE. */
Range gain_over(const Point *point, const Point *earlier);
/* "1.50 s", "12.3 ms" or "450 us". */
const char *duration(double seconds);

#endif
