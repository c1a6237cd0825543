/* Random calls on rigid bodies and joints. */
#include "calls.h"

#include <math.h>

/* Most objects are not rigid, so it looks a few times. */
static weft_object *likely_rigid(caller *c) {
    weft_object *object = NULL;
    weft_body_def body = {0};
    for (int looks = 0; looks < 6 && body.kind != WEFT_RIGID; looks++) {
        object = any_object(c);
        if (weft_get_body(c->world, object, &body) == WEFT_ERR_MEMORY)
            return NULL;
    }
    return object;
}

void call_push(caller *c) {
    weft_world *w = c->world;
    weft_object *object = likely_rigid(c);
    cpVect push = any_vector(c, 50);
    cpVect point = cpvadd(weft_center_of_mass(w, object), any_vector(c, 1));
    absorb(c, weft_resting(w, object));
    absorb_number(c, weft_spin(w, object));
    absorb_vect(c, weft_velocity_at(w, object, point));
    c->refused = false;
    if (one_in(c, 40))
        absorb(c, weft_set_gravity(w, cpvmult(push, 0.2)));
    else if (one_in(c, 6))
        absorb(c, weft_apply_torque(w, object, push.x));
    else if (one_in(c, 3))
        absorb(c, weft_set_spin(w, object, push.x));
    else
        absorb(c, (one_in(c, 2) ? weft_apply_impulse : weft_apply_force)(w, object, push, point));
}

static weft_object *make_joint(caller *c, weft_joint_def def) {
    weft_world *w = c->world;
    cpVect a = any_vector(c, 1);
    cpVect b = any_vector(c, 1);
    cpFloat low = any_number(c, 0, 2);
    cpFloat high = any_number(c, 2, 9);
    switch ((weft_joint_kind)(WEFT_PIN_JOINT + any_below(c, WEFT_WHEEL_JOINT))) {
    case WEFT_PIN_JOINT:
        return weft_pin_joint(w, def, a, b);
    case WEFT_SLIDE_JOINT:
        return weft_slide_joint(w, def, a, b, low, high);
    case WEFT_PIVOT_JOINT:
        return weft_pivot_joint(w, def, cpvmult(a, CALLS_REACH));
    case WEFT_GROOVE_JOINT:
        return weft_groove_joint(w, def, a, cpv(low, high), b);
    case WEFT_SPRING_JOINT:
        return weft_spring_joint(w, def, a, b, low, high, 1);
    case WEFT_ROTARY_SPRING_JOINT:
        return weft_rotary_spring_joint(w, def, a.x, high, low);
    case WEFT_ROTARY_LIMIT_JOINT:
        return weft_rotary_limit_joint(w, def, low, high);
    case WEFT_RATCHET_JOINT:
        return weft_ratchet_joint(w, def, a.x, b.x);
    case WEFT_GEAR_JOINT:
        return weft_gear_joint(w, def, a.x, 3 * b.x);
    case WEFT_WELD_JOINT:
        return weft_weld_joint(w, def);
    case WEFT_PRISMATIC_JOINT:
        return weft_prismatic_joint(w, def, a, -low, high);
    case WEFT_WHEEL_JOINT:
        return weft_wheel_joint(w, def, a, low);
    case WEFT_MOTOR_JOINT:
        break;
    }
    return weft_motor_joint(w, def, 5 * a.x);
}

void call_make_joint(caller *c) {
    weft_joint_def def = {.a = likely_rigid(c)};
    def.b = one_in(c, 4) ? NULL : any_object(c);
    def.max_force = one_in(c, 3) ? 0 : any_number(c, 1, 500);
    def.collide = one_in(c, 2);
    def.hertz = one_in(c, 6) ? any_number(c, 0, 20) : 0;
    c->refused = false;
    if (weft_get_stats(c->world).objects < MOST_OBJECTS + 10)
        absorb(c, make_joint(c, def) != NULL);
}

void call_change_joint(caller *c) {
    weft_world *w = c->world;
    weft_object *joint = NULL;
    for (int steps = 1 + any_below(c, 5); steps > 0; steps--)
        joint = weft_next_joint(w, joint);
    weft_joint_info info;
    if (weft_get_joint(w, joint, &info) != WEFT_OK)
        return;
    absorb_vect(c, info.point_a);
    absorb_vect(c, info.point_b);
    absorb_number(c, weft_joint_force(w, joint));
    cpVect values = any_vector(c, CALLS_REACH);
    if (one_in(c, 4))
        absorb(c, weft_set_joint_max_force(w, joint, values.x + (cpFloat)CALLS_REACH));
    else if (info.kind == WEFT_MOTOR_JOINT || one_in(c, 10))
        absorb(c, weft_set_motor_rate(w, joint, values.x));
    else if (info.kind >= WEFT_PRISMATIC_JOINT || one_in(c, 5))
        absorb(c, weft_set_joint_motor(w, joint, values.x, fabs(values.y)));
    else if (info.max > 0 || one_in(c, 10))
        absorb(c, weft_set_joint_limits(w, joint, values.x, values.y));
    else
        absorb(c, weft_set_joint_target(w, joint, values));
}
