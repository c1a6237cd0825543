/* The host's shapes as the base met them, by tick, so that a replay meets the same. The host may step or edit
 * its space between two queries, and does not do so again in a replay. So a tick has the shapes that its step
 * met and, before those, a record for each run of the host's queries that saw the same shapes. */
#ifndef WEFT_WORLD_HOST_LOG_H
#define WEFT_WORLD_HOST_LOG_H

#include "chipmunk/host_space.h"

/* A layer's place among the runs of its tick. Zero is the start. */
typedef struct host_log_cursor {
    uint64_t entered; /* How many runs the layer has entered. */
    uint64_t asked;   /* How many queries the layer has made in the last of those runs. */
} host_log_cursor;

table host_log_empty(void);

/* For the base. Both forget the runs beyond the cursor, which were those of a future that was undone.
 * They return false when memory runs out. path may be NULL. */
bool host_log_note_query(table *log, const host_space *hs, weft_tick now, host_log_cursor *at,
                         const weft_ray *path);
bool host_log_note_step(table *log, const host_space *hs, weft_tick now, host_log_cursor at);

/* For other layers: the shapes to meet, or NULL if the layer should keep those that it has. */
const table *host_log_replay_query(const table *log, weft_tick now, host_log_cursor *at,
                                   const weft_ray *path);
const table *host_log_replay_step(const table *log, weft_tick now);

#endif
