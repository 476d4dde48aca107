/* Memory that all processes of a run share on one host. It is a System V segment, which takes no disk and goes with the
 * last process that has it. A link in the run's folder holds its number. Callers hold the lock. */
#ifndef SHARING_H
#define SHARING_H

#include <stddef.h>

/* It starts as zeros. Where the system will not share it, it is this process's own. NULL if there is no memory. */
void *share_memory(size_t bytes);

#endif
