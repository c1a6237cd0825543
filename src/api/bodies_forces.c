/* The calls of weft/bodies.h that push a rigid body, or turn a body. */
#include "journal/journaled.h"
#include "platform/float_mode.h"
#include "world/body_edits.h"
#include "world/rigid_bodies.h"

static const body_state *rigid_body_of(const weft_world *w, const char *call, const weft_object *object) {
    const body_state *s = world_body(w, call, object);
    if (!s || s->body->kind == WEFT_RIGID)
        return s;
    world_fail(w, call, WEFT_ERR_STATE, "the body is %s; it must be WEFT_RIGID",
               s->body->kind == WEFT_STATIC ? "static" : "lazy");
    return NULL;
}

/* Refuses through error_set. */
static weft_status change_spin(weft_world *w, const body_state *s, cpFloat spin) {
    if (s->is_rigid)
        return world_set_rigid_motion(w, s, s->rigid.velocity, spin);
    if (s->body->kind == WEFT_STATIC)
        return error_set(WEFT_ERR_STATE,
                         "the body is static; teleport it, or make it WEFT_LAZY, with WEFT_PUSH");
    if (lazy_spin_check(spin, s->body->settings.on_bump, w->def.dt, WEFT_ERR_STATE))
        return weft_last_status();
    return world_set_lazy_spin(w, s, spin) ? WEFT_OK : error_no_memory();
}

weft_status weft_set_spin(weft_world *w, weft_object *object, cpFloat spin) {
    JOURNAL(status, weft_set_spin, w, object, spin);
    DEFAULT_FLOAT_MODE;
    const body_state *s = world_body(w, __func__, object);
    if (!s)
        return weft_last_status();
    if (check_number("spin", spin) || (spin != state_spin(s) && change_spin(w, s, spin)))
        return world_refuse(w, __func__);
    return WEFT_OK;
}

weft_status weft_apply_impulse(weft_world *w, weft_object *object, cpVect impulse, cpVect point) {
    JOURNAL(status, weft_apply_impulse, w, object, impulse, point);
    DEFAULT_FLOAT_MODE;
    const body_state *s = rigid_body_of(w, __func__, object);
    if (!s)
        return weft_last_status();
    if (check_vector("impulse", impulse) || check_vector("point", point))
        return world_refuse(w, __func__);
    if (cpveql(impulse, cpvzero))
        return WEFT_OK;
    cpVect velocity = cpvadd(s->rigid.velocity, cpvmult(impulse, 1 / s->body->mass));
    cpFloat turning = cpvcross(cpvsub(point, world_rigid_center(w, s)), impulse);
    cpFloat spin = s->rigid.spin + turning * body_inertia_of(s->body)->inverse_moment;
    return world_set_rigid_motion(w, s, velocity, spin) ? world_refuse(w, __func__) : WEFT_OK;
}

weft_status weft_apply_force(weft_world *w, weft_object *object, cpVect force, cpVect point) {
    JOURNAL(status, weft_apply_force, w, object, force, point);
    DEFAULT_FLOAT_MODE;
    const body_state *s = rigid_body_of(w, __func__, object);
    if (!s)
        return weft_last_status();
    if (check_vector("force", force) || check_vector("point", point))
        return world_refuse(w, __func__);
    applied_force added = {force, cpvcross(cpvsub(point, world_rigid_center(w, s)), force)};
    return cpveql(force, cpvzero) || world_add_force(w, s, added) ? WEFT_OK
                                                                  : world_out_of_memory(w, __func__);
}

weft_status weft_apply_torque(weft_world *w, weft_object *object, cpFloat torque) {
    JOURNAL(status, weft_apply_torque, w, object, torque);
    DEFAULT_FLOAT_MODE;
    const body_state *s = rigid_body_of(w, __func__, object);
    if (!s)
        return weft_last_status();
    if (check_number("torque", torque))
        return world_refuse(w, __func__);
    return torque == 0 || world_add_force(w, s, (applied_force){.torque = torque})
               ? WEFT_OK
               : world_out_of_memory(w, __func__);
}
