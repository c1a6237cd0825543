#include "bodies/store.h"

void body_context_open(body_context *c, heap *h, cpFloat dt, cpFloat units_per_meter) {
    *c = (body_context){.heap = h,
                        .scale = {dt, units_per_meter, TOLERANCE_IN_METERS * units_per_meter},
                        .maker = {h, units_per_meter}};
}

void body_context_close(body_context *c) {
    comparison_free(c->heap, &c->changes);
    list_free(c->heap, &c->new_still);
    list_free(c->heap, &c->new_moving);
    list_free(c->heap, &c->new_awake);
}

void body_context_trim(body_context *c) {
    list_trim(c->heap, &c->changes.bodies);
    list_trim(c->heap, &c->changes.proxies);
    list_trim(c->heap, &c->changes.keys);
    list_trim(c->heap, &c->new_still);
    list_trim(c->heap, &c->new_moving);
    list_trim(c->heap, &c->new_awake);
}

body_store store_empty(weft_tick now) {
    return (body_store){body_tables_empty(), table_empty(&table_of_words), table_empty(&table_of_words), 0,
                        body_tables_empty(), broadphase_empty(now)};
}

body_store store_retain(const body_store *s) {
    return (body_store){body_tables_retain(&s->current),  table_retain(s->turning),
                        table_retain(s->pushers),         s->yielders,
                        body_tables_retain(&s->in_trees), broadphase_retain(s->broadphase),
                        s->lazy_or_sensor_leaves};
}

void store_drop_caches(heap *h, body_store *s) {
    body_tables_release(h, &s->in_trees);
    broadphase_release(h, &s->broadphase);
    s->lazy_or_sensor_leaves = 0;
}

void store_release(heap *h, body_store *s) {
    store_drop_caches(h, s);
    body_tables_release(h, &s->current);
    table_release(h, &s->turning);
    table_release(h, &s->pushers);
}

static void end_carry(heap *h, body_store *s, body_state *state, uint64_t id) {
    if (state->carried)
        table_put(h, &s->current.carries, id, NULL);
    state->carried = false;
}

static bool pushes(const body *b) {
    return b && b->kind == WEFT_LAZY && b->settings.on_bump == WEFT_PUSH;
}

static bool yields(const body *b) {
    return b && b->kind == WEFT_LAZY && b->settings.on_bump != WEFT_PUSH && b->settings.on_bump != WEFT_PASS;
}

/* Either body may be NULL. */
static void note_response(heap *h, body_store *s, uint64_t id, const body *old, const body *fresh) {
    s->yielders = s->yielders + yields(fresh) - yields(old);
    if (pushes(old) != pushes(fresh))
        table_set(h, &s->pushers, id, pushes(fresh));
}

body_state *store_replace(body_context *c, body_store *s, body *b) {
    body_state *state = state_edit(c->heap, &s->current.states, b->id);
    state->body = b;
    state->alone = false;
    /* A fat box is renewed when its leaves expire, so without leaves the body would fly out of the box. */
    if (!b->shape_count && !state->is_rigid && !state->turns)
        state->fat = (fat_box){0};
    note_response(c->heap, s, b->id, body_find(&s->current, b->id), b);
    table_put(c->heap, &s->current.bodies, b->id, &b->count);
    return state;
}

body_state *store_put(body_context *c, body_store *s, body *b, const trajectory *at) {
    body_state *state = store_replace(c, s, b);
    end_carry(c->heap, s, state, b->id);
    if (state->turns)
        table_set(c->heap, &s->turning, b->id, 0);
    *state = (body_state){.is_rigid = b->kind == WEFT_RIGID,
                          .trajectory = *at,
                          .body = b,
                          .stamp = ++c->next_stamp,
                          .before = {at->origin, at->angle}};
    return state;
}

void store_remove(body_context *c, body_store *s, uint64_t id) {
    table_put(c->heap, &s->current.carries, id, NULL);
    table_set(c->heap, &s->turning, id, 0);
    note_response(c->heap, s, id, body_find(&s->current, id), NULL);
    pages_remove(c->heap, &s->current.states, id, sizeof(body_state));
    table_put(c->heap, &s->current.bodies, id, NULL);
}

void store_end_trajectory(body_context *c, body_store *s, body_state *state, uint64_t id, instant now) {
    state->before = state_pose_at_tick(state, now.offset > 0 ? now.tick : now.tick - 1, c->scale.dt);
    weft_tick lasted = now.tick - state->trajectory.start.tick;
    if (lasted) {
        state->blocks = 0;
        note_trajectory_lifetime(state, lasted);
    }
    end_carry(c->heap, s, state, id);
    state->stamp = ++c->next_stamp;
}

body_state *store_redirect(body_context *c, body_store *s, uint64_t id, const trajectory *next) {
    body_state *state = state_edit(c->heap, &s->current.states, id);
    store_end_trajectory(c, s, state, id, next->start);
    state->trajectory = *next;
    return state;
}

void store_set_turning(body_context *c, body_store *s, body_state *state, spin_plan spin) {
    table_set(c->heap, &s->turning, state->body->id, spin.spin != 0);
    state->turns = spin.spin != 0;
    state->alone = false;
    state->fat = (fat_box){0};
    if (state->turns)
        state->turning = spin;
}

/* The new stamp makes the trees and the predictions follow. */
bool store_turn_bodies(body_context *c, body_store *s) {
    TABLE_EACH (&s->turning, id) {
        if (!heap_ready(c->heap))
            return false;
        body_state *state = state_edit(c->heap, &s->current.states, id);
        state->trajectory.angle = turning_angle(&state->turning, s->broadphase.tick, c->scale.dt);
        state->trajectory.rotation = trajectory_rotation(state->trajectory.angle);
        state->stamp = ++c->next_stamp;
    }
    return broadphase_update(c, s);
}

void store_forget_last_pose(body_context *c, body_store *s, uint64_t id) {
    body_state *state = state_edit(c->heap, &s->current.states, id);
    state->before = (weft_pose){state->trajectory.origin, state->trajectory.angle};
}

bool store_set_carry(body_context *c, body_store *s, body_state *state, carry pushed) {
    blob *record = blob_make(c->heap, sizeof pushed);
    if (!record)
        return false;
    *blob_items(record, carry) = pushed;
    table_put(c->heap, &s->current.carries, state->body->id, &record->count);
    state->carried = true;
    return true;
}
