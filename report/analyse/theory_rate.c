/* The rate at which the modules run. Firmware may give the clock, the rating or nonsense in its place. */
#include "theory_parts.h"

/* The MT/s that modules of each type run at. The last row is for a type that the firmware or dmidecode does not name.
 */
static const struct {
    const char *types;
    double slowest;
    double fastest;
} GENERATIONS[] = {{"DDR5", 3200, 14000},    {"DDR4", 1600, 5400},    {"DDR3", 800, 3200}, {"DDR2*", 400, 1333},
                   {"DDR|SDRAM", 100, 1867}, {"LPDDR5", 3733, 14000}, {"*", 100, 20000}};

static const double DERATED = 0.8;        /* a full server may run this far under the standard's slowest rate */
static const double ROUNDING = 1.01;      /* 1066 and 1067 are one rate */
static const double RYZEN_SLOWEST = 1850; /* so 1600 and 1800 are the clocks of DDR4-3200 and DDR4-3600 */
static const double APU_SLOWEST = 1000;   /* AMD's earlier PCs run DDR3 at 1066 or more, but for rare boards */
static const double FASTEST_DDR3 = 1867;  /* firmware for faster modules states their configured speed */
enum { FULL_RATE_MODULES = 2 };           /* on a channel; a third slows it */

typedef struct {
    Range mts;
    const char *source; /* of a figure; or why it is a range, or unknown */
} Finding;

static size_t generation_of(const Slot *module) {
    size_t i = 0;
    while (!matches(text_or(module->type, ""), GENERATIONS[i].types)) i++;
    return i;
}

/* Servers' firmware gives true rates, but for some on Zen, and full servers really do run slowly. */
static bool is_server(const Memory *memory, const Slot *module) {
    if (memory->zen) return false;
    return matches(memory->cpu_name, "*Xeon*|*Opteron*") ||
           (matches(module->detail, "*Registered (*|*LRDIMM*") && !matches(module->detail, "*Unregistered*"));
}

/* Some firmware gives the clock, which is half the transfer rate. */
static Finding undo_halving(const Memory *memory, const Slot *module, double stated, const char *source) {
    const double slowest = GENERATIONS[generation_of(module)].slowest;
    const bool half = fabs(2 * stated / module->rated_mts - 1) < ROUNDING - 1;
    const bool ryzen = memory->zen && !matches(memory->cpu_name, "*EPYC*|*Hygon*");
    if (stated >= DERATED * slowest && is_server(memory, module)) return (Finding){exactly(stated), source};
    const bool surely = stated < DERATED * slowest || (half && stated < slowest) || (ryzen && stated < RYZEN_SLOWEST) ||
                        (ryzen && half && matches(module->type, "LP*"));
    if (surely) return (Finding){exactly(2 * stated), "twice the firmware's figure, which is the clock"};
    const bool apu = matches(memory->cpu_name, "*AMD*") && matches(module->type, "DDR3") && stated < APU_SLOWEST;
    if (stated < slowest || 2 * stated <= ROUNDING * module->rated_mts || apu)
        return (Finding){
            {stated, 2 * stated},
            format("the modules run at %g or %g MT/s, as firmware may give the clock", stated, 2 * stated)};
    return (Finding){exactly(stated), source};
}

static Finding rate_of_module(const Memory *memory, const Slot *module) {
    const bool configured = known(module->configured_mts);
    const double stated = configured ? module->configured_mts : module->rated_mts;
    const double slowest = GENERATIONS[generation_of(module)].slowest;
    const double top = memory->socket.top_mts;
    if (!known(stated)) return (Finding){exactly(UNKNOWN), "the table gives no speed"};
    if (stated > GENERATIONS[generation_of(module)].fastest || 2 * ROUNDING * stated < slowest)
        return (Finding){exactly(UNKNOWN), format("the table's %g MT/s is no speed of this memory", stated)};
    /* A PC can be set to run past its CPU's rate. A Xeon seldom can, so its firmware may have repeated the rating. */
    if (top > 0 && stated > ROUNDING * top && (!configured || matches(memory->cpu_name, "*Xeon*")))
        return (Finding){{fmin(slowest, top), stated},
                         format("the table says %g MT/s, and the CPU stops at %g", stated, top)};
    const bool made_for_cpu = matches(module->type, "LP*");
    if (!configured && !made_for_cpu && stated > ROUNDING * FASTEST_DDR3)
        return (Finding){{stated / 2, stated}, "the text gives only the rated speed, and many CPUs run under it"};
    const bool crowded =
        memory->cpu_channels && memory->modules.count > FULL_RATE_MODULES * (size_t)memory->cpu_channels;
    if (!configured && crowded && stated > slowest)
        return (Finding){{slowest, stated},
                         "the table gives only the rated speed, which three modules a channel seldom hold"};
    return undo_halving(memory, module, stated,
                        configured ? "configured speed" : "rated speed; the configured one is not given");
}

/* All channels run at the rate of the slowest module. */
Range find_rate(const Memory *memory, MemoryTheory *theory) {
    Finding slowest = {exactly(UNKNOWN), NULL};
    FOR_EACH(const Slot *, module, memory->modules) {
        const Finding own = rate_of_module(memory, *module);
        if (!known(slowest.mts.high) || own.mts.high < slowest.mts.high) slowest = own;
        if (!known(own.mts.high)) continue;
        theory->rated_mt_per_s = fmin(theory->rated_mt_per_s, (*module)->rated_mts);
        theory->type = text_or(theory->type, (*module)->type);
    }
    theory->rate_source = slowest.source;
    return slowest.mts;
}
