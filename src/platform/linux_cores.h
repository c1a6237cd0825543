/* Which cores Linux lets a world's workers use, and how many. Other systems define none of these. */
#ifndef WEFT_PLATFORM_LINUX_CORES_H
#define WEFT_PLATFORM_LINUX_CORES_H

#include <stdbool.h>
#include <stddef.h> /* Elsewhere this is all that linux_cores.c holds, and C forbids an empty file. */

#ifdef __linux__
#include <sched.h>

/* The cores that the calling thread may use. If the thread is pinned to one core, the cores that the process
 * began with are added. */
bool linux_worker_cores(cpu_set_t *cores);
/* The least quota of processor time among this process's control groups and those above them, in cores and
 * rounded up. INT_MAX if there is none. `root` is put before /proc and /sys. */
int linux_core_quota(const char *root);
#endif

#endif
