/* What the public calls do to a body of any kind. Their arguments have been checked. Each function that
 * returns bool returns false, with nothing changed, when memory runs out. */
#ifndef WEFT_WORLD_BODY_EDITS_H
#define WEFT_WORLD_BODY_EDITS_H

#include "world/world.h"

/* The state of a living object's body, or NULL for any other reference. Sets no error. */
static inline const body_state *world_find_body(const weft_world *w, const weft_object *object) {
    const version *running = w->scheduler.running;
    bool is_running = running && running->reference == object;
    if (!is_running && (!object || !chunks_own(&w->chunks, object)))
        return NULL;
    const body_state *s = store_state(world_bodies(w), is_running ? running->id : handle_slot_of(object)->id);
    return s && (is_running || s->body->object == object) ? s : NULL;
}

/* Refuses a call whose object has no body, is dead or is no object. */
void world_explain_no_body(const weft_world *w, const char *call, const weft_object *object)
    __attribute__((cold));

/* world_find_body, in a usable world. A result of NULL means that the call has been refused. */
static inline const body_state *world_body(const weft_world *w, const char *call, const weft_object *object) {
    const body_state *s = w && !w->current->broken ? world_find_body(w, object) : NULL;
    if (!s)
        world_explain_no_body(w, call, object);
    return s;
}

/* For an entry of a list that has no body. Only a dead object is allowed there; any other entry is refused
 * through error_set. */
weft_status world_check_is_dead(const weft_world *w, weft_object *const *objects, size_t index);

bool world_give_body(weft_world *w, const version *v, const weft_body_def *def);
bool world_remove_body(weft_world *w, uint64_t id);

/* `next` must start now. If this ends a move, the object is told that the move was interrupted. */
bool world_redirect(weft_world *w, const body_state *s, const trajectory *next);
/* The spin has been checked. A move of the body goes on. */
bool world_set_lazy_spin(weft_world *w, const body_state *s, cpFloat spin);
bool world_teleport(weft_world *w, const body_state *s, weft_pose to);

/* Refuses through error_set. */
weft_status world_velocity_check(const weft_world *w, const body_state *s, cpVect velocity);
bool world_set_velocity(weft_world *w, const body_state *s, cpVect velocity);
/* Checks each entry, and refuses through error_set. */
weft_status world_set_velocities(weft_world *w, weft_object *const *objects, const cpVect *velocities,
                                 size_t count);

/* Replaces a body with its edited copy, and takes ownership of `edited`. That is NULL if memory ran out while
 * making it. A failure has refused the call. */
weft_status world_replace_body(weft_world *w, const char *call, const body_state *s, body *edited);

/* weft_move_to, in the name of another call. */
weft_status world_move_to(weft_world *w, const char *call, weft_object *object, cpVect target, cpFloat speed);

#endif
