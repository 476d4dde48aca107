/* This machine's caches, and the part of their model that all processes of the run share. */
#ifndef HOST_H
#define HOST_H

#include "bursts.h"
#include "cache.h"

/* `sizes` is the value of CACHES_VARIABLE, or NULL. */
void start_host(const char *sizes);
/* False if there is to be no model, or can be none. The rest are only for a host that has one. */
bool is_modelled(void);

Schedule *host_schedule(void);
void start_host_hierarchy(Hierarchy *hierarchy);
/* Those of the CPU that the thread is on now. With sizes that were given, each thread keeps an L2 of its own. */
void use_nearest_caches(Hierarchy *hierarchy);
/* The first caller in each burst does it. */
void age_shared_caches(uint64_t burst);

#endif
