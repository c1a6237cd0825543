#include "world/body_edits.h"

#include "bodies/prefetch.h"
#include "rigid/edits.h"
#include "world/deaths.h"
#include "world/rigid_bodies.h"

#include <inttypes.h>

void world_explain_no_body(const weft_world *w, const char *call, const weft_object *object) {
    const version *v = world_object(w, call, object, "object");
    if (v)
        world_fail(w, call, WEFT_ERR_STATE, "%s %" PRIu64 " has no body", type_name(v->type), v->id);
}

weft_status world_check_is_dead(const weft_world *w, weft_object *const *objects, size_t index) {
    if (!objects[index])
        return error_set(WEFT_ERR_ARGUMENT, "objects[%zu] is NULL", index);
    if (reference_check(w, objects[index], ""))
        return error_prefix("objects[%zu]", index);
    if (version_of(&world_state(w)->objects.versions, objects[index]))
        return error_set(WEFT_ERR_STATE, "objects[%zu] has no body", index);
    return WEFT_OK;
}

/* What an object is told when its body gets another trajectory, or is removed. */
typedef struct move_notice {
    version *to;     /* NULL if there is nothing to tell. */
    bool withdraws;  /* A new move makes the results of older ones void. */
    bool interrupts; /* Someone else has ended the object's move. */
} move_notice;

/* A script in weft_go_to is interrupted by a new move even if the old one has just arrived, since that result
 * is withdrawn. */
static bool prepare_notice(weft_world *w, uint64_t id, bool was_moving, bool new_move, move_notice *out) {
    *out = (move_notice){.withdraws = new_move};
    if (!was_moving && !new_move)
        return heap_ready(&w->heap);
    object_table *objects = &world_state(w)->objects;
    const version *running = w->scheduler.running;
    const version *v = running && running->id == id ? running : version_find(&objects->versions, id);
    if (!v)
        return heap_ready(&w->heap);
    out->interrupts =
        v != running && v->activity != ACTIVITY_NONE && (was_moving || v->activity >= ACTIVITY_WALKING);
    if ((out->interrupts || (new_move && mailbox_count_of(v, MOVE_RESULTS))) &&
        !(out->to = scheduler_prepare_mail(&w->scheduler, objects, id)))
        return false;
    return heap_ready(&w->heap);
}

static void send_notice(weft_world *w, move_notice notice) {
    if (notice.to && notice.withdraws)
        mailbox_remove_move_results(notice.to);
    if (!notice.interrupts)
        return;
    mail item = world_mail(w, WEFT_INTERRUPTED);
    scheduler_deliver(&w->scheduler, &world_state(w)->objects, notice.to, &item);
}

static bool is_making_a_move(const weft_world *w, uint64_t id) {
    const body_state *s = store_state(world_bodies(w), id);
    return s && trajectory_arrives(&s->trajectory);
}

bool world_give_body(weft_world *w, const version *v, const weft_body_def *def) {
    uint64_t id = v->id;
    trajectory at = trajectory_standing((weft_pose){def->position, def->angle}, store_now(world_bodies(w)));
    if (def->kind == WEFT_RIGID)
        trajectory_end_with_tick(&at, w->def.dt);
    else
        at.velocity = def->velocity;
    at.turns = def->kind == WEFT_LAZY && def->spin != 0;
    body *fresh = body_make(&w->bodies.maker, id, v->reference, def, &at);
    if (!fresh)
        return false;
    move_notice notice;
    if (!prepare_notice(w, id, is_making_a_move(w, id), false, &notice)) {
        body_release(&w->heap, fresh);
        return false;
    }
    rigid_state *rigid_bodies = &world_state(w)->rigid;
    rigid_forget_body(&w->heap, rigid_bodies, store_state(world_bodies(w), id));
    body_state *put = store_put(&w->bodies, world_bodies(w), fresh, &at);
    if (def->kind == WEFT_RIGID)
        rigid_add_body(&w->heap, rigid_bodies, put, def->velocity, def->spin);
    if (at.turns)
        store_set_turning(&w->bodies, world_bodies(w), put, (spin_plan){def->spin, at.angle, at.start.tick});
    send_notice(w, notice);
    return true;
}

bool world_remove_body(weft_world *w, uint64_t id) {
    joint_removal joints;
    move_notice notice;
    if (!joint_removal_prepare(w, id, &joints))
        return false;
    if (!prepare_notice(w, id, is_making_a_move(w, id), false, &notice)) {
        joint_removal_abandon(w, &joints);
        return false;
    }
    send_notice(w, notice);
    joint_removal_commit(w, &joints);
    rigid_forget_body(&w->heap, &world_state(w)->rigid, store_state(world_bodies(w), id));
    store_remove(&w->bodies, world_bodies(w), id);
    return true;
}

bool world_redirect(weft_world *w, const body_state *s, const trajectory *next) {
    uint64_t id = s->body->id;
    move_notice notice;
    if (!prepare_notice(w, id, trajectory_arrives(&s->trajectory), trajectory_arrives(next), &notice))
        return false;
    store_redirect(&w->bodies, world_bodies(w), id, next);
    send_notice(w, notice);
    return true;
}

bool world_teleport(weft_world *w, const body_state *s, weft_pose to) {
    const body *b = s->body;
    if (b->kind == WEFT_RIGID)
        return world_teleport_rigid(w, s, to);
    body_store *store = world_bodies(w);
    trajectory next = trajectory_standing(to, store_now(store));
    if (!trajectory_arrives(&s->trajectory))
        next.velocity = s->carried ? carry_of(&store->current, s).own : s->trajectory.velocity;
    next.turns = s->trajectory.turns;
    spin_plan spin = {state_spin(s), to.angle, next.start.tick};
    bool outgrows = body_outgrows_proxies(b, &s->trajectory, &next);
    body *placed = outgrows ? body_placed_anew(&w->bodies.maker, b, &next) : NULL;
    uint64_t id = b->id;
    if ((outgrows && !placed) || !world_redirect(w, s, &next)) {
        if (placed)
            body_release(&w->heap, placed);
        return false;
    }
    if (placed)
        store_replace(&w->bodies, store, placed);
    if (next.turns)
        store_set_turning(&w->bodies, store, state_edit(&w->heap, &store->current.states, id), spin);
    store_forget_last_pose(&w->bodies, store, id);
    return true;
}

bool world_set_lazy_spin(weft_world *w, const body_state *s, cpFloat spin) {
    body_store *store = world_bodies(w);
    const body *b = s->body;
    trajectory next = trajectory_restarted(&s->trajectory, store_now(store), w->def.dt);
    next.turns = spin != 0;
    bool outgrows = body_outgrows_proxies(b, &s->trajectory, &next);
    body *placed = outgrows ? body_placed_anew(&w->bodies.maker, b, &next) : NULL;
    if ((outgrows && !placed) || !heap_ready(&w->heap)) {
        if (placed)
            body_release(&w->heap, placed);
        return false;
    }
    store_set_turning(&w->bodies, store, store_redirect(&w->bodies, store, b->id, &next),
                      (spin_plan){spin, next.angle, next.start.tick});
    if (placed)
        store_replace(&w->bodies, store, placed);
    return true;
}

weft_status world_velocity_check(const weft_world *w, const body_state *s, cpVect velocity) {
    if (check_vector("velocity", velocity))
        return WEFT_ERR_ARGUMENT;
    if (s->body->kind == WEFT_STATIC && !cpveql(velocity, cpvzero))
        return error_set(WEFT_ERR_STATE, "the body is static; teleport it, or make it WEFT_LAZY");
    return s->body->kind == WEFT_RIGID ? rigid_motion_check(w, velocity, 0, false) : WEFT_OK;
}

static inline trajectory going_on_at(const weft_world *w, const body_state *s, cpVect velocity) {
    return trajectory_redirected(&s->trajectory, velocity, store_now(world_bodies(w)), w->def.dt);
}

bool world_set_velocity(weft_world *w, const body_state *s, cpVect velocity) {
    if (cpveql(velocity, state_velocity(s)))
        return true;
    if (s->is_rigid)
        return world_set_rigid_velocity(w, s, velocity);
    trajectory next = going_on_at(w, s, velocity);
    return world_redirect(w, s, &next);
}

/* Sends no mail yet. If this interrupts a move, the body's id goes into w->ids. */
static bool steer_quietly(weft_world *w, const body_state *s, cpVect velocity) {
    if (cpveql(velocity, state_velocity(s)))
        return true;
    if (s->is_rigid)
        return world_set_rigid_velocity(w, s, velocity);
    uint64_t id = s->body->id;
    move_notice notice;
    if (!prepare_notice(w, id, trajectory_arrives(&s->trajectory), false, &notice) ||
        (notice.interrupts && !list_push(&w->heap, &w->ids, id)) || !heap_ready(&w->heap))
        return false;
    trajectory next = going_on_at(w, s, velocity);
    store_redirect(&w->bodies, world_bodies(w), id, &next);
    return true;
}

/* `object` may be any pointer. */
static void prefetch_state_of(const weft_world *w, const weft_object *object) {
    if (object && chunks_own(&w->chunks, object))
        prefetch_state(world_bodies(w), handle_slot_of(object)->id);
}

static weft_status steer_many(weft_world *w, weft_object *const *objects, const cpVect *velocities,
                              size_t count) {
    enum { AHEAD = 12 };
    size_t prefetched = count > CACHED_OBJECTS ? count - AHEAD : 0;
    w->ids.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (i < prefetched)
            prefetch_state_of(w, objects[i + AHEAD]);
        const body_state *s = world_find_body(w, objects[i]);
        if (!s && world_check_is_dead(w, objects, i))
            return weft_last_status();
        if (s && world_velocity_check(w, s, velocities[i]))
            return error_prefix("objects[%zu]: ", i);
        if (s && !steer_quietly(w, s, velocities[i]))
            return error_no_memory();
    }
    return WEFT_OK;
}

/* A crowd does not fit in the cache, so one pass checks and changes, and a refusal puts the old tables back.
 * Keeping the old tables causes no extra copy, since the trees hold them too. */
weft_status world_set_velocities(weft_world *w, weft_object *const *objects, const cpVect *velocities,
                                 size_t count) {
    layer_state *state = world_state(w);
    body_tables bodies = body_tables_retain(&state->bodies.current);
    rigid_state rigid_bodies = rigid_state_retain(&state->rigid);
    weft_status status = steer_many(w, objects, velocities, count);
    body_tables_release(&w->heap, status ? &state->bodies.current : &bodies);
    rigid_state_release(&w->heap, status ? &state->rigid : &rigid_bodies);
    if (status) {
        state->bodies.current = bodies;
        state->rigid = rigid_bodies;
        return status;
    }
    for (size_t i = 0; i < w->ids.count; i++)
        send_notice(w, (move_notice){(version *)table_at(&state->objects.versions, w->ids.items[i]),
                                     .interrupts = true});
    return WEFT_OK;
}

weft_status world_replace_body(weft_world *w, const char *call, const body_state *s, body *edited) {
    if (!edited)
        return world_out_of_memory(w, call);
    weft_status status = edited->kind == WEFT_RIGID ? world_reshape_rigid(w, s, edited)
                         : heap_ready(&w->heap)     ? WEFT_OK
                                                    : error_no_memory();
    if (status) {
        body_release(&w->heap, edited);
        return world_refuse(w, call);
    }
    store_replace(&w->bodies, world_bodies(w), edited);
    return WEFT_OK;
}

weft_status world_move_to(weft_world *w, const char *call, weft_object *object, cpVect target,
                          cpFloat speed) {
    const body_state *s = world_body(w, call, object);
    if (!s)
        return weft_last_status();
    if (check_vector("target", target) || check_number("speed", speed))
        return world_refuse(w, call);
    if (speed <= 0)
        return world_fail(w, call, WEFT_ERR_ARGUMENT, "speed is %g; it must be more than 0", speed);
    if (s->body->kind != WEFT_LAZY)
        return world_fail(w, call, WEFT_ERR_STATE, "the body is %s; only a lazy one can make a move",
                          s->body->kind == WEFT_STATIC ? "static" : "rigid");
    trajectory next = going_on_at(w, s, cpvzero);
    trajectory_aim(&next, target, speed);
    return world_redirect(w, s, &next) ? WEFT_OK : world_out_of_memory(w, call);
}
