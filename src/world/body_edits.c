#include "world/body_edits.h"

#include "rigid/edits.h"
#include "world/deaths.h"
#include "world/rigid_bodies.h"

#include <inttypes.h>

void world_explain_no_body(const weft_world *w, const char *call, const weft_object *object) {
    const version *v = world_object(w, call, object, "object");
    if (v)
        world_fail(w, call, WEFT_ERR_STATE, "%s %" PRIu64 " has no body", type_name(v->type), v->id);
}

/* What an object is told when its body gets another trajectory, or goes. */
typedef struct move_notice {
    version *to;     /* NULL: nothing. */
    bool withdraws;  /* A new move makes the results of older ones void. */
    bool interrupts; /* Someone else has ended its move. */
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
    out->interrupts =
        v != running && v->activity != ACTIVITY_NONE && (was_moving || v->activity >= ACTIVITY_WALKING);
    if ((out->interrupts || (new_move && mailbox_move_result(v))) &&
        !(out->to = scheduler_prepare_mail(&w->scheduler, objects, id)))
        return false;
    return heap_ready(&w->heap);
}

static void send_notice(weft_world *w, move_notice notice) {
    if (notice.to && notice.withdraws)
        mailbox_remove_move_results(notice.to);
    if (notice.interrupts)
        scheduler_deliver(&w->scheduler, &world_state(w)->objects, notice.to,
                          world_mail(w, WEFT_INTERRUPTED));
}

static bool is_making_a_move(const weft_world *w, uint64_t id) {
    const body_state *s = store_state(world_bodies(w), id);
    return s && trajectory_arrives(&s->trajectory);
}

bool world_give_body(weft_world *w, const version *v, const weft_body_def *def) {
    uint64_t id = v->id;
    trajectory at = trajectory_standing((weft_pose){def->position, def->angle}, store_now(world_bodies(w)));
    at.velocity = def->velocity;
    body *fresh = body_make(&w->bodies.maker, id, v->reference, def, &at);
    if (!fresh)
        return false;
    blob *record = NULL;
    if (def->kind == WEFT_RIGID) {
        trajectory_end_with_tick(&at, w->def.dt);
        record = rigid_record_make(&w->heap, &w->bodies.scale, fresh, &at, def->spin);
    }
    move_notice notice;
    if ((def->kind == WEFT_RIGID && !record) ||
        !prepare_notice(w, id, is_making_a_move(w, id), false, &notice)) {
        blob_release(&w->heap, &record);
        body_release(&w->heap, fresh);
        return false;
    }
    store_put(&w->bodies, world_bodies(w), fresh, &at);
    rigid_put_record(&w->heap, &world_state(w)->rigid, id, record);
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
    store_remove(&w->bodies, world_bodies(w), id);
    send_notice(w, notice);
    joint_removal_commit(w, &joints);
    rigid_put_record(&w->heap, &world_state(w)->rigid, id, NULL);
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
    store_forget_last_pose(&w->bodies, store, id);
    return true;
}

cpVect world_velocity(const weft_world *w, const body_state *s) {
    return s->body->kind == WEFT_RIGID ? world_rigid_body(w, s)->velocity : s->trajectory.velocity;
}

weft_status world_velocity_check(const weft_world *w, const body_state *s, cpVect velocity) {
    if (check_vector("velocity", velocity))
        return WEFT_ERR_ARGUMENT;
    if (s->body->kind == WEFT_STATIC && !cpveql(velocity, cpvzero))
        return error_set(WEFT_ERR_STATE, "the body is static; teleport it, or make it WEFT_LAZY");
    return s->body->kind == WEFT_RIGID ? rigid_motion_check(w, velocity, 0, false) : WEFT_OK;
}

static trajectory going_on_at(const weft_world *w, const body_state *s, cpVect velocity) {
    return trajectory_redirected(&s->trajectory, velocity, store_now(world_bodies(w)), w->def.dt);
}

bool world_set_velocity(weft_world *w, const body_state *s, cpVect velocity) {
    if (cpveql(velocity, world_velocity(w, s)))
        return true;
    if (s->body->kind == WEFT_RIGID)
        return world_set_rigid_velocity(w, s, velocity);
    trajectory next = going_on_at(w, s, velocity);
    return world_redirect(w, s, &next);
}

/* Leaves in w->ids the ids of the bodies, or 0, and room for as many more. An edit may move any state. */
static bool prepare_many(weft_world *w) {
    size_t count = w->found_bodies.count;
    if (!list_reserve(&w->heap, &w->ids, 2 * count))
        return false;
    w->ids.count = count;
    for (size_t i = 0; i < count; i++) {
        const body_state *s = w->found_bodies.items[i];
        move_notice notice;
        w->ids.items[i] = s ? s->body->id : 0;
        if (s && trajectory_arrives(&s->trajectory) && !prepare_notice(w, s->body->id, true, false, &notice))
            return false;
    }
    return true;
}

/* Tells nobody yet, but appends to w->ids those whose moves it ends. */
static bool steer_many(weft_world *w, const cpVect *velocities) {
    body_store *store = world_bodies(w);
    for (size_t i = 0, count = w->ids.count; i < count; i++) {
        uint64_t id = w->ids.items[i];
        const body_state *s = id ? state_at(&store->current.states, id) : NULL;
        if (!s || cpveql(velocities[i], world_velocity(w, s)))
            continue;
        if (s->body->kind == WEFT_RIGID ? !world_set_rigid_velocity(w, s, velocities[i])
                                        : !heap_ready(&w->heap))
            return false;
        if (s->body->kind == WEFT_RIGID)
            continue;
        if (trajectory_arrives(&s->trajectory))
            w->ids.items[w->ids.count++] = id;
        trajectory next = going_on_at(w, s, velocities[i]);
        store_redirect(&w->bodies, store, id, &next);
    }
    return true;
}

/* The bodies as they were are kept until all have changed. That costs no copy that the trees would not. */
bool world_set_velocities(weft_world *w, const cpVect *velocities) {
    if (!prepare_many(w))
        return false;
    layer_state *state = world_state(w);
    body_tables bodies = body_tables_retain(&state->bodies.current);
    rigid_state rigid_bodies = rigid_state_retain(&state->rigid);
    bool steered = steer_many(w, velocities);
    body_tables_release(&w->heap, steered ? &bodies : &state->bodies.current);
    rigid_state_release(&w->heap, steered ? &rigid_bodies : &state->rigid);
    if (!steered) {
        state->bodies.current = bodies;
        state->rigid = rigid_bodies;
        return false;
    }
    for (size_t i = w->found_bodies.count; i < w->ids.count; i++) {
        version *v = (version *)table_item(&state->objects.versions, w->ids.items[i]);
        send_notice(
            w, (move_notice){v, .interrupts = v != w->scheduler.running && v->activity != ACTIVITY_NONE});
    }
    return true;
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
