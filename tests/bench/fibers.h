/* One face for the ways of running many coroutines. Each adds 1 to its own count, then waits, two calls deep.
 */
#ifndef WEFT_BENCH_FIBERS_H
#define WEFT_BENCH_FIBERS_H

#include <weft/base.h>

WEFT_BEGIN_DECLARATIONS

typedef struct fiber_engine {
    const char *name;
    void *(*open)(size_t count);
    void (*resume_all)(void *fibers);
    /* Returns the sum of the counts. */
    uint64_t (*close)(void *fibers);
} fiber_engine;

extern const fiber_engine boost_fibers, lua_fibers;

WEFT_END_DECLARATIONS
#endif
