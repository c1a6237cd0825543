/* The world, and what its public calls share: they validate, reserve memory, then delegate. */
#ifndef WEFT_WORLD_WORLD_H
#define WEFT_WORLD_WORLD_H

#include "base/error.h"
#include "base/handles.h"
#include "base/profiler.h"
#include "objects/types.h"
#include "rigid/rigid.h"
#include "scripts/scheduler.h"
#include "world/layer.h"

#include <weft/weft.h>

typedef enum world_phase {
    PHASE_HOST,
    PHASE_STEP,
    PHASE_CALLBACK, /* The host is inside a callback, such as one of weft_draw's. */
    PHASE_ERROR,    /* The host is inside on_error, which interrupts neither a step nor weft_draw. */
} world_phase;

struct weft_world {
    layer *current, *base;
    world_phase phase;
    /* on_error is not called. Set in check_replay's extra run of a tick, and while a journal is replayed. */
    bool quiet;
    /* While set, on_error is not called again, and no call may wait, even on a script's stack. */
    bool in_on_error;
    weft_world_def def; /* With defaults filled in. */
    heap heap;
    chunks chunks;
    type_memo types;
    handles layers, fields, requests;
    host_space host;
    table host_log; /* See host_log.h. The log goes as far back as history. */
    body_context bodies;
    lazy_motion lazy;
    rigid rigid;
    hash_context hashing;
    broadphase *views; /* By ticks_ago, for the tracer. Each is filled in when a query asks for it. */
    profiler profiler;
    weft_profile profile; /* The profile of the last step that has ended. */
    size_t restarted;     /* How many scripts the last load restarted. */

    /* Scratch. */
    LIST(weft_event) contact_events;
    proxy_list drawn;
    LIST(const body_state *) found_bodies;
    key_list ids;
    key_map effect_counts; /* By a source's id plus 1. */
    LIST(struct character_turn) characters;

    scheduler scheduler;
};

/* Adds the call's name to the last error, tells the user, and returns its status. w may be NULL. If memory
 * has run out within a step, this breaks the layer, and in a script never returns. */
weft_status world_refuse(const weft_world *w, const char *call) __attribute__((cold));
/* error_set, then world_refuse. */
weft_status world_fail(const weft_world *w, const char *call, weft_status status, const char *format, ...)
    __attribute__((format(printf, 4, 5), cold));
weft_status world_out_of_memory(const weft_world *w, const char *call) __attribute__((cold));

/* Counts a script's refused wait towards WEFT_MAX_ROUNDS, so that a loop of them cannot hang the tick. */
void world_count_refused_wait(weft_world *w) __attribute__((cold));
/* world_refuse, then world_count_refused_wait: for a call that a script may wait in. */
weft_status world_refuse_wait(weft_world *w, const char *call) __attribute__((cold));

/* The checks that calls begin with. A result of false or NULL means that the call has been refused. */

bool world_exists(const weft_world *w, const char *call);
void world_explain_unusable(const weft_world *w, const char *call) __attribute__((cold));

/* Whether there is a world, and its current layer is not broken. */
static inline bool world_usable(const weft_world *w, const char *call) {
    if (w && !w->current->broken)
        return true;
    world_explain_unusable(w, call);
    return false;
}

/* Whether there is a world, broken or not, and the host is the caller. */
bool world_between_steps(const weft_world *w, const char *call);

static inline bool world_for_host(const weft_world *w, const char *call) {
    return world_between_steps(w, call) && world_usable(w, call);
}

/* Whether the caller is a script of this world. on_error does not count, nor does a script of another world
 * that one of this world's scripts steps. */
static inline bool world_in_script(const weft_world *w) {
    return w->scheduler.in_script && !w->in_on_error &&
           fiber_stack_holds(&w->scheduler.stack, __builtin_frame_address(0));
}

/* A reference that may be NULL or dead, but must be this world's. Refuses through error_set alone. */
weft_status reference_check(const weft_world *w, const weft_object *reference, const char *name);
/* The version of a living object, in a usable world. `name` is the argument's name, for errors. */
const version *world_object(const weft_world *w, const char *call, const weft_object *object,
                            const char *name);

/* Whether nothing under way depends on the trees, so that a query may bring them up to date. */
static inline bool world_is_idle(const weft_world *w) {
    return w->phase == PHASE_HOST || w->phase == PHASE_ERROR;
}

static inline layer_state *world_state(const weft_world *w) {
    return &w->current->state;
}

static inline body_store *world_bodies(const weft_world *w) {
    return &w->current->state.bodies;
}

static inline cpFloat world_time(const weft_world *w) {
    return (cpFloat)state_now(world_state(w)) * w->def.dt;
}

/* Takes a tick in the current layer, which must not be broken. If memory runs out, this breaks the layer and
 * refuses the call. */
weft_status world_step(weft_world *w, const char *call, run_comparer *compare);

/* An item of mail from whoever is calling. */
mail world_mail(const weft_world *w, weft_event_kind kind);
/* weft_spawn, for checked arguments. NULL, with nothing changed, when memory runs out. */
weft_object *world_spawn(weft_world *w, const weft_type *type, const void *data);
/* The id at which a walk in id order continues after `previous`, which may be NULL. False means that the call
 * has been refused. */
bool world_id_after(const weft_world *w, const char *call, const weft_object *previous, uint64_t *id);
/* Ends a living object, and its joints. False, with nothing changed, when memory runs out. */
bool world_destroy_object(weft_world *w, uint64_t id);
/* Between steps, brings the trees up to date with every change. False means that the call has been
 * refused. */
bool world_update_broadphase(weft_world *w, const char *call);
/* The same, for a query, which a replay must answer as the first run did. path may be NULL. */
bool world_update_for_query(weft_world *w, const char *call, const weft_ray *path);

/* Follows a look at the host's space that gave this status. The base layer adopts the shapes, and the call is
 * refused if the look failed. */
weft_status world_adopt_host(weft_world *w, const char *call, weft_status status);
/* Gives the current layer the host's shapes that its next step meets. False if memory ran out. */
bool world_meet_host(weft_world *w);
/* Looks at the host's space if shapes were added or removed. Call this before naming a host's shape to the
 * user. False if memory ran out. */
bool world_notice_removals(weft_world *w, const char *call);
/* Waits for the work of every request, and with end_them frees them too. */
void world_settle_requests(weft_world *w, bool end_them);
/* Calls visit for the state of every layer, and of every snapshot; for some, more than once. */
void world_each_state(weft_world *w, void (*visit)(weft_world *w, const layer_state *s, uint64_t argument),
                      uint64_t argument);

#endif
