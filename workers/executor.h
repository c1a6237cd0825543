/* Workers that are borrowed from the host's job system, in place of a pool's own threads.
 *
 * The host is never handed a pool's task, only a *visit*: a call that takes tasks from the queue until the
 * queue is empty. So a visit that comes late, or never, holds nothing up. A visit may come after the pool has
 * gone, which is why the link between the two counts its references, and is not in the world's heap.
 *
 * Only the logic thread may call these functions. */
#ifndef WEFT_WORKERS_EXECUTOR_H
#define WEFT_WORKERS_EXECUTOR_H

#include "workers/queue.h"

#include <weft/world.h>

typedef struct executor_link executor_link;

/* At most `most_visits` are with the host at a time. A visit passes each task to `run`, with `owner`. NULL if
 * there is no memory. */
executor_link *executor_open(weft_executor executor, int most_visits, task_queue *queue, pool *owner,
                             void (*run)(pool *owner, pool_task *t));
/* Waits for the visits that have begun. A later visit touches neither the queue nor its owner. */
void executor_close(executor_link *link);

/* Submits a visit for each queued task beyond `backlog`, less the visits that are submitted but not
 * started. */
void executor_recruit(executor_link *link, uint64_t backlog);
/* Whether the host ran the last visit inside `submit`. Such a visit takes no task: the logic thread may be on
 * a script's stack, or about to hand out the loop that the task would wait for. */
bool executor_ran_inline(const executor_link *link);

#endif
