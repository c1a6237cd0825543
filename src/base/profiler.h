/* Measures the real time of each stage of a step, for weft_get_profile. No state depends on these times. */
#ifndef WEFT_BASE_PROFILER_H
#define WEFT_BASE_PROFILER_H

#include "platform/clock.h"

#include <stdbool.h>

typedef enum tick_stage {
    STAGE_OTHER, /* Counts only towards the whole step. */
    STAGE_HOST_SPACE,
    STAGE_SCRIPTS,
    STAGE_BROAD_PHASE,
    STAGE_LAZY,
    STAGE_NARROW_PHASE,
    STAGE_SOLVER,
    STAGE_HISTORY,
    STAGE_COUNT
} tick_stage;

typedef struct profiler {
    bool on;
    tick_stage stage;
    nanoseconds stage_start;
    nanoseconds spent[STAGE_COUNT];
} profiler;

/* Forgets the last step. The new one starts in STAGE_OTHER. */
static inline void profiler_start(profiler *p) {
    if (p->on)
        *p = (profiler){.on = true, .stage = STAGE_OTHER, .stage_start = os_now()};
}

/* Ends the current stage and begins `stage`. A stage that is entered many times gets the sum. */
static inline void profiler_enter(profiler *p, tick_stage stage) {
    if (!p->on)
        return;
    nanoseconds now = os_now();
    p->spent[p->stage] += now - p->stage_start;
    p->stage = stage;
    p->stage_start = now;
}

#endif
