#include "world/rigid_bodies.h"

#include "rigid/edits.h"

weft_status rigid_motion_check(const weft_world *w, cpVect velocity, cpFloat spin, bool fixed_rotation) {
    if (fixed_rotation && spin != 0)
        return error_set(WEFT_ERR_ARGUMENT, "spin is %g, but the body has fixed_rotation", spin);
    if (cpvlength(velocity) > w->rigid.rules.max_speed)
        return error_set(WEFT_ERR_LIMIT, "the speed would be %g; the limit for a rigid body is %g",
                         cpvlength(velocity), w->rigid.rules.max_speed);
    if (fabs(spin) > WEFT_MAX_RIGID_SPEED)
        return error_set(WEFT_ERR_LIMIT, "the spin would be %g; the limit is %g", spin, WEFT_MAX_RIGID_SPEED);
    return WEFT_OK;
}

/* s may be stale afterwards. */
static rigid_motion *edit_motion(weft_world *w, const body_state *s) {
    return rigid_motion_edit(&w->heap, &world_state(w)->rigid, world_bodies(w), s->body->id);
}

bool world_set_rigid_velocity(weft_world *w, const body_state *s, cpVect velocity) {
    if (!heap_ready(&w->heap))
        return false;
    edit_motion(w, s)->velocity = velocity;
    return true;
}

weft_status world_set_rigid_motion(weft_world *w, const body_state *s, cpVect velocity, cpFloat spin) {
    if (rigid_motion_check(w, velocity, spin, s->body->settings.fixed_rotation))
        return weft_last_status();
    if (!heap_ready(&w->heap))
        return error_no_memory();
    rigid_motion *m = edit_motion(w, s);
    m->velocity = velocity;
    m->spin = spin;
    return WEFT_OK;
}

bool world_add_force(weft_world *w, const body_state *s, applied_force added) {
    rigid_state *state = &world_state(w)->rigid;
    applied_force *sum = applied_force_edit(&w->heap, state, s->body->id);
    if (!sum)
        return false;
    sum->force = cpvadd(sum->force, added.force);
    sum->torque += added.torque;
    rigid_rouse(&w->heap, state, s);
    return true;
}

bool world_teleport_rigid(weft_world *w, const body_state *s, weft_pose pose) {
    if (!heap_ready(&w->heap))
        return false;
    body_store *store = world_bodies(w);
    uint64_t id = s->body->id;
    trajectory jump = trajectory_standing(pose, store_now(store));
    if (state_is_awake(s))
        trajectory_end_with_tick(&jump, w->def.dt);
    rigid_note_jump(&world_state(w)->rigid, edit_motion(w, s));
    store_redirect(&w->bodies, store, id, &jump);
    store_forget_last_pose(&w->bodies, store, id);
    return true;
}

weft_status world_reshape_rigid(weft_world *w, const body_state *s, const body *edited) {
    rigid_state *state = &world_state(w)->rigid;
    cpVect moved = cpvrotate(cpvsub(body_inertia_of(edited)->center, body_inertia_of(s->body)->center),
                             s->trajectory.rotation);
    cpVect velocity = cpvadd(s->rigid.velocity, cpvmult(cpvperp(moved), s->rigid.spin));
    cpFloat spin = edited->settings.fixed_rotation ? 0 : s->rigid.spin;
    if (rigid_motion_check(w, velocity, spin, false))
        return weft_last_status();
    applied_force *pushed =
        table_item(&state->forces, edited->id) ? applied_force_edit(&w->heap, state, edited->id) : NULL;
    if (table_item(&state->forces, edited->id) ? !pushed : !heap_ready(&w->heap))
        return error_no_memory();
    if (pushed)
        pushed->torque -= cpvcross(moved, pushed->force);
    rigid_motion *m = edit_motion(w, s);
    m->velocity = velocity;
    m->spin = spin;
    rigid_note_jump(state, m);
    state->stamps.bodies = 0;
    return WEFT_OK;
}
