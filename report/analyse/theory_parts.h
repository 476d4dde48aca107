/* What the parts of the theory pass to each other. */
#ifndef THEORY_PARTS_H
#define THEORY_PARTS_H

#include "../facts/boards.h"
#include "../facts/cpus.h"
#include "../facts/sockets.h"
#include "../model/theory.h"

/* Adds the core types that the CPU's description gives, with their units and clocks. */
void identify_cores(ComputeTheory *theory, const Machine *machine);
/* Sets the clocks of the types from `first` on, which came from this block and row. The row may be NULL. */
void find_clocks(ComputeTheory *theory, size_t first, const Machine *machine, const CpuBlock *block,
                 const Microarchitecture *core);

typedef struct {
    const Dmi *dmi;
    Slots slots;   /* that hold or could hold DRAM */
    Slots modules; /* that hold it; there is at least one */
    const char *cpu_name;
    bool zen; /* AMD's firmware has habits of its own */
    Socket socket;
    int cpu_channels; /* of all the CPUs; 0 if not known */
} Memory;

bool holds_dram(const Slot *slot);
/* Each also notes in the theory where its figure came from, and, for a range, why it is one. */
Range find_channels(const Memory *memory, MemoryTheory *theory);
Range find_rate(const Memory *memory, MemoryTheory *theory);

#endif
