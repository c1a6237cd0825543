/* Bodies and their trajectories. */
#include "saving/prefetch.h"
#include "saving/rows.h"
#include "saving/version_1.h"

void save_body(saver *s, const body_state *state) {
    const body *b = state->body;
    prefetch_later_state(&s->state->bodies, b->id);
    save_record(s, body_schema(), b);
    save_record(s, body_settings_schema(), &b->settings);
    save_record(s, body_state_schema(), state);
    save_record(s, trajectory_schema(), &state->trajectory);
    if (state->turns)
        save_record(s, spin_plan_schema(), &state->turning);
    if (state->carried) {
        carry pushed = carry_of(&s->state->bodies.current, state);
        save_record(s, carry_schema(), &pushed);
    }
    save_shapes(s, b);
    if (b->kind == WEFT_RIGID)
        save_rigid_body(s, state);
}

static void read_body(loader *l, saved_body *out) {
    read_record(l, body_schema(), &out->body);
    read_record(l, body_settings_schema(), &out->body.settings);
    read_record(l, body_state_schema(), &out->state);
    read_record(l, trajectory_schema(), &out->state.trajectory);
    if (!check_record(&l->in, body_state_schema(), &out->state))
        return;
    out->state.trajectory.turns = out->state.turns;
    if (out->state.turns)
        read_record(l, spin_plan_schema(), &out->state.turning);
    if (out->state.carried)
        read_record(l, carry_schema(), &out->carry);
}

static bool lies_within(cpVect v, cpFloat most) {
    return fabs(v.x) <= most && fabs(v.y) <= most;
}

static void check_trajectory(loader *l, weft_body_kind kind, trajectory *t) {
    reader *in = &l->in;
    instant now = {state_now(&l->state), 0};
    cpFloat dt = l->world->def.dt;
    if (!check_record(in, trajectory_schema(), t))
        return;
    reader_expect(in, t->start.offset <= dt && !instant_before(now, t->start),
                  "a trajectory starts outside the past");
    reader_expect(in, kind == WEFT_LAZY || !trajectory_arrives(t), "a body that is not lazy makes a move");
    reader_expect(in, kind != WEFT_STATIC || !trajectory_moves(t), "a static body moves");
    reader_expect(in, kind == WEFT_RIGID || t->end != TRAJECTORY_ONE_TICK,
                  "a trajectory's end does not suit its body's kind");
    reader_expect(in,
                  trajectory_arrives(t)
                      ? isfinite(t->duration)
                      : t->duration == (t->end == TRAJECTORY_ONE_TICK ? dt : (cpFloat)INFINITY),
                  "a trajectory's duration does not suit its end");
    if (!in->status && trajectory_arrives(t))
        reader_expect(in, trajectory_end_time(t, dt).tick >= now.tick, "a move ends in the past");
    reader_expect(in, lies_within(trajectory_position(t, now, dt), MAX_PLACE),
                  "a trajectory has left all bounds");
}

static void check_turning(loader *l, saved_body *saved) {
    reader *in = &l->in;
    const trajectory *t = &saved->state.trajectory;
    spin_plan *spin = &saved->state.turning;
    cpFloat dt = l->world->def.dt;
    if (!check_record(in, spin_plan_schema(), spin))
        return;
    reader_expect(in,
                  saved->body.kind == WEFT_LAZY && spin->spin != 0 && spin->since <= t->start.tick &&
                      t->angle == turning_angle(spin, state_now(&l->state), dt),
                  "a body's spin does not suit its trajectory");
    if (!in->status && lazy_spin_check(spin->spin, saved->body.settings.on_bump, dt, WEFT_ERR_ARGUMENT))
        reader_adopt_error(in);
}

static void check_carry(reader *in, saved_body *saved, uint64_t id) {
    check_record(in, carry_schema(), &saved->carry);
    reader_expect(in, saved->body.kind == WEFT_LAZY, "a body that is not lazy is pushed");
    reader_expect(in, saved->carry.pusher && saved->carry.pusher != id, "a body is pushed by no other");
}

static void check_settings(reader *in, body *saved) {
    if (check_record(in, body_settings_schema(), &saved->settings) &&
        body_settings_validate(&saved->settings, saved->kind))
        reader_adopt_error(in);
}

static void put_body(loader *l, saved_body *saved) {
    body_context *bodies = &l->world->bodies;
    trajectory *t = &saved->state.trajectory;
    t->rotation = trajectory_rotation(t->angle);
    body *b = body_from_parts(&bodies->maker, &saved->body, l->body_shapes.items,
                              (uint32_t)l->body_shapes.count, t);
    if (!reader_got(&l->in, b))
        return;
    body_state *state = store_put(bodies, &l->state.bodies, b, t);
    SCHEMA_COPY(BODY_STATE_MEMBERS, state, &saved->state);
    if (state->is_rigid)
        state->rigid = saved->state.rigid;
    l->has_rigid_bodies |= state->is_rigid;
    if (t->turns)
        store_set_turning(bodies, &l->state.bodies, state, saved->state.turning);
    if (state->carried)
        reader_got(&l->in, store_set_carry(bodies, &l->state.bodies, state, saved->carry));
}

void load_body(loader *l, const version *v) {
    saved_body saved = {.body = {.id = v->id, .object = v->reference}};
    (l->in.format == 1 ? read_version_1_body : read_body)(l, &saved);
    check_record(&l->in, body_schema(), &saved.body);
    check_trajectory(l, saved.body.kind, &saved.state.trajectory);
    if (!l->in.status && saved.state.turns)
        check_turning(l, &saved);
    if (saved.state.carried)
        check_carry(&l->in, &saved, v->id);
    load_shapes(l, saved.body.kind);
    if (saved.body.kind == WEFT_RIGID)
        load_rigid_body(l, v->id, &saved);
    check_settings(&l->in, &saved.body);
    if (!l->in.status)
        put_body(l, &saved);
    release_shapes(l->heap, &l->body_shapes);
}
