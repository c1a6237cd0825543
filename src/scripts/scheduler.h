/* The FIFO, which decides when each object runs. Its order follows from ids and from what scripts do, never
 * from when a batch comes back, which is why the number of workers cannot change a result. */
#ifndef WEFT_SCRIPTS_SCHEDULER_H
#define WEFT_SCRIPTS_SCHEDULER_H

#include "base/radix_sort.h"
#include "bodies/store.h"
#include "fiber/fiber.h"
#include "scripts/batches.h"
#include "scripts/contact_index.h"
#include "scripts/object_table.h"
#include "scripts/packed_images.h"

#include <weft/world.h>

typedef struct fifo_entry {
    version *version; /* Never shared, since nothing forks within a step. */
    batch *awaited;   /* The last batch that holds its queries, or NULL. */
    uint32_t round;
} fifo_entry;

typedef enum step_error_kind {
    STEP_ERROR_RUNAWAY,
    STEP_ERROR_FULL_JOURNAL,
    STEP_ERROR_NEGATIVE_TIMER,
    STEP_ERROR_DIVERGED_BODY,
    STEP_ERROR_DIVERGED_JOINT,
    STEP_ERROR_HIDDEN_WRITE
} step_error_kind;

/* Something that the world should tell the user of. */
typedef struct step_error {
    step_error_kind kind;
    const weft_type *type;
    uint64_t id;
    const char *member;
} step_error;

typedef struct fiber_task {
    heap *heap;
    weft_world *world; /* Only to pass to scripts. */
    const host_space *host;
    cpFloat dt;
    batches batches;
    LIST(step_error) step_errors;
    size_t resumed;

    /* Within a step. */
    object_table *objects; /* NULL outside the running of objects. */
    const body_store *bodies;
    bool scattered; /* The objects that run are few among many, so none is in the cache. */
    weft_tick now;
    weft_event
        timer_event; /* Of this tick. It is made early, since copying a struct that is just written stalls. */
    bool out_of_memory;
    LIST(fifo_entry) fifo;
    size_t head;
    contact_index contact_index;
    key_map filling; /* By address, the arrays that waiting scripts' calls will write their answers to. */
    key_list listed, others, due;
    radix_scratch sorting;

    /* Of the object that runs. */
    version *running;
    bool in_script;
    bool wrote_to_itself;
    bool repeats;       /* The script's fiber has ended in weft_repeat. */
    bool owes_deferral; /* The script is a runaway, and must wait when its call is over. */
    uint32_t round;
    uint32_t empty_waits; /* In this turn. */
    batch *awaited;
    weft_status refusal; /* The last of its calls' failures since its turn began, or since it was reset. */

    /* Of a resumable script. */
    journal *journal;      /* NULL unless its next call is to be journaled. */
    struct replay *replay; /* NULL unless it is being replayed. */
    LIST(weft_object *) argument_references;
    key_map touched; /* By id, the objects whose structs this turn has recorded. */
    key_list touched_objects;

    fiber_stack stack;
    /* A script's struct is here while it runs, so that `data` is the same pointer in every layer. */
    _Alignas(CACHE_LINE) unsigned char data[WEFT_MAX_OBJECT_SIZE];

    image_patterns patterns;
    image_buffer image; /* Scratch. */
} scheduler;

void scheduler_close(scheduler *s);
/* Between steps: see list_trim. */
void scheduler_trim(scheduler *s);

/* Puts all that is due in the FIFO. */
void scheduler_wake(scheduler *s, object_table *objects, const body_store *bodies, blob *contacts);
/* Runs the FIFO. Returns NULL when it is empty; or the reference of an object whose script has returned,
 * which the caller destroys before calling again. */
weft_object *scheduler_run(scheduler *s);

/* What follows works within a step and between steps, on the current layer's object table. */

/* One unit of work for the heap: call it when v, which is not shared, may have become due. */
void scheduler_enqueue_if_due(scheduler *s, object_table *objects, version *v);
/* Changes nothing. After it succeeds, one scheduler_deliver to that version takes no memory outside a step.
 */
version *scheduler_prepare_mail(scheduler *s, object_table *objects, uint64_t id);
void scheduler_deliver(scheduler *s, object_table *objects, version *to, const mail *item);
/* One unit of work for the heap. */
void scheduler_remove(scheduler *s, object_table *objects, const version *v);
/* For check_writes: records an error if v was written since it was sealed, and seals it. */
void scheduler_audit(scheduler *s, version *v);
void scheduler_add_error(scheduler *s, step_error_kind kind, const version *v, const char *member);

/* The struct of an object: for the script that runs, the copy that it works on. */
static inline unsigned char *scheduler_data_of(scheduler *s, const version *v) {
    return s->in_script && v == s->running ? s->data : (unsigned char *)v->data;
}

static inline weft_tick tick_after(weft_tick now, weft_tick ticks) {
    return ticks < WEFT_FOREVER - now ? now + ticks : WEFT_FOREVER;
}

#endif
