/* The theoretical roofs, from the description of the machine and what the user typed. */
#ifndef THEORY_H
#define THEORY_H

#include "model.h"

void compute_theory(Machine *machine, const Typed *typed);
void memory_theory(Machine *machine, const Typed *typed);

extern const char *const CLOCK_NAMES[CLOCKS];
/* The theoretical figure to set beside a measured roof such as "FP64" or "DRAM": for the cores that the run used. */
double theory_for(const Machine *machine, const char *roof);
/* The whole machine's ridge in FLOP/byte. */
double theoretical_ridge(const Machine *machine);

#endif
