/* Rays that the host does not wait for. A request retains the trees that it reads, so the world copies any
 * part that changes meanwhile. */
#ifndef WEFT_WORLD_REQUESTS_H
#define WEFT_WORLD_REQUESTS_H

#include "world/query_common.h"

typedef struct request request;

/* Copies checked rays, and hands them to the workers. deepest is their greatest ticks_ago. NULL when memory
 * runs out. */
request *request_start(weft_world *w, const weft_ray *rays, weft_hit *hits, size_t count, int deepest);
bool request_is_ready(request *r);
/* Waits for the request in this slot of w->requests, and frees it. If memory runs out, the call is refused
 * and the request is kept. */
weft_status request_finish(weft_world *w, const char *call, handle_entry *slot);

#endif
