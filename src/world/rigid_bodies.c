/* The public calls on rigid bodies. */
#include "world/rigid_bodies.h"

#include "platform/float_mode.h"
#include "rigid/edits.h"

static const rigid_body *state_of(const weft_world *w, const body *b) {
    return b ? rigid_body_find(&world_state(w)->rigid, b->id) : NULL;
}

static const body *rigid_body_of(const weft_world *w, const char *call, const weft_object *object) {
    const body *b = world_body(w, call, object);
    if (!b || b->kind == WEFT_RIGID)
        return b;
    world_fail(w, call, WEFT_ERR_STATE, "the body is %s; it must be WEFT_RIGID",
               b->kind == WEFT_STATIC ? "static" : "lazy");
    return NULL;
}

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

/* Makes edited b's state, and wakes it. pose is NULL unless it jumps. */
static weft_status change(weft_world *w, const char *call, const body *b, rigid_body edited,
                          const weft_pose *pose) {
    if (rigid_motion_check(w, edited.velocity, edited.spin, edited.inverse_moment == 0))
        return world_refuse(w, call);
    rigid_state *s = &world_state(w)->rigid;
    uint64_t id = b->id;
    rigid_body *own = rigid_body_edit(&w->heap, s, id);
    if (!own)
        return world_out_of_memory(w, call);
    cpVect travel = rigid_body_travel(&edited);
    if (pose || !cpveql(travel, b->plan.velocity)) {
        body draft = body_draft(b, travel, (instant){state_now(world_state(w)), 0}, w->def.dt);
        if (pose)
            body_draft_jump(&draft, *pose);
        if (world_follow_draft(w, call, b, &draft))
            return weft_last_status();
    }
    *own = edited;
    own->idle_ticks = 0;
    rigid_rouse(&w->heap, s, id);
    return WEFT_OK;
}

weft_status world_teleport_rigid(weft_world *w, const char *call, const body *b, weft_pose pose) {
    rigid_body edited = *state_of(w, b);
    edited.centre = cpvadd(pose.position, cpvrotate(edited.local_centre, cpvforangle(pose.angle)));
    edited.bias_velocity = cpvzero;
    edited.bias_spin = 0;
    return change(w, call, b, edited, &pose);
}

weft_status world_set_rigid_velocity(weft_world *w, const char *call, const body *b, cpVect velocity) {
    rigid_body edited = *state_of(w, b);
    if (cpveql(velocity, edited.velocity))
        return WEFT_OK;
    edited.velocity = velocity;
    return change(w, call, b, edited, NULL);
}

void world_describe_rigid(const weft_world *w, const body *b, weft_body_def *def) {
    const rigid_body *r = state_of(w, b);
    def->velocity = r->velocity;
    def->spin = r->spin;
    def->linear_damping = r->linear_damping;
    def->angular_damping = r->angular_damping;
    def->fixed_rotation = r->inverse_moment == 0;
    def->weightless = r->weightless;
}

cpFloat weft_spin(weft_world *w, weft_object *object) {
    const rigid_body *r = state_of(w, world_body(w, __func__, object));
    return r ? r->spin : 0;
}

cpVect weft_center_of_mass(weft_world *w, weft_object *object) {
    DEFAULT_FLOAT_MODE;
    const body *b = world_body(w, __func__, object);
    const rigid_body *r = state_of(w, b);
    return r ? r->centre : b ? weft_position(w, object) : cpvzero;
}

bool weft_resting(weft_world *w, weft_object *object) {
    const rigid_body *r = state_of(w, world_body(w, __func__, object));
    return r && rigid_body_rests(&world_state(w)->rigid, r);
}

weft_status weft_set_spin(weft_world *w, weft_object *object, cpFloat spin) {
    DEFAULT_FLOAT_MODE;
    const body *b = rigid_body_of(w, __func__, object);
    if (!b)
        return weft_last_status();
    if (check_number("spin", spin))
        return world_refuse(w, __func__);
    rigid_body edited = *state_of(w, b);
    if (spin == edited.spin)
        return WEFT_OK;
    edited.spin = spin;
    return change(w, __func__, b, edited, NULL);
}

static weft_status push(weft_world *w, const char *call, weft_object *object, bool at_once, cpVect amount,
                        cpVect point) {
    const body *b = rigid_body_of(w, call, object);
    if (!b)
        return weft_last_status();
    if (check_vector(at_once ? "impulse" : "force", amount) || check_vector("point", point))
        return world_refuse(w, call);
    if (cpveql(amount, cpvzero))
        return WEFT_OK;
    rigid_body edited = *state_of(w, b);
    cpFloat turning = cpvcross(cpvsub(point, edited.centre), amount);
    if (at_once) {
        edited.velocity = cpvadd(edited.velocity, cpvmult(amount, 1 / b->mass));
        edited.spin += turning * edited.inverse_moment;
    } else {
        edited.force = cpvadd(edited.force, amount);
        edited.torque += turning;
    }
    return change(w, call, b, edited, NULL);
}

weft_status weft_apply_impulse(weft_world *w, weft_object *object, cpVect impulse, cpVect point) {
    DEFAULT_FLOAT_MODE;
    return push(w, __func__, object, true, impulse, point);
}

weft_status weft_apply_force(weft_world *w, weft_object *object, cpVect force, cpVect point) {
    DEFAULT_FLOAT_MODE;
    return push(w, __func__, object, false, force, point);
}
