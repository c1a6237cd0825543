#include "rigid/joint.h"

#include "base/error.h"

/* A smaller gear ratio, ratchet step or groove is as good as none, and its inverse is out of range. */
#define LEAST_DIVISOR (1 / WEFT_MAX_COORDINATE)
/* How much more easily a point may swing than be pushed, before the determinant of the two cancels. */
#define MOST_LEVERAGE 1e13

static weft_status check_divisor(const char *name, cpFloat value) {
    if (fabs(value) < LEAST_DIVISOR)
        return error_set(WEFT_ERR_ARGUMENT, "%s is %g; it must be at least %g in size", name, value,
                         LEAST_DIVISOR);
    return WEFT_OK;
}

weft_status joint_check(const rigid_joint *j) {
    bool angular = joint_is_angular(j), groove = j->kind == WEFT_GROOVE_JOINT;
    if ((j->max_force != INFINITY && check_size("max_force", j->max_force)) ||
        check_vector(groove ? "groove_start" : "anchor_a", j->anchor_a) ||
        check_vector("groove_end", j->groove_end) || check_vector("anchor_b", j->anchor_b) ||
        (angular ? check_number("min", j->min) : check_size("min", j->min)) || check_number("max", j->max) ||
        (angular ? check_number("rest_angle", j->rest) : check_size("rest_length", j->rest)) ||
        check_size("stiffness", j->stiffness) || check_size("damping", j->damping) ||
        check_number("phase", j->phase) || check_number("step", j->step) || check_number("ratio", j->ratio) ||
        check_number("rate", j->rate) || (j->kind == WEFT_RATCHET_JOINT && check_divisor("step", j->step)) ||
        (j->kind == WEFT_GEAR_JOINT && check_divisor("ratio", j->ratio)))
        return WEFT_ERR_ARGUMENT;
    if (j->min > j->max)
        return error_set(WEFT_ERR_ARGUMENT, "min is %g, which is more than max, %g", j->min, j->max);
    if (groove && cpvdist(j->anchor_a, j->groove_end) < LEAST_DIVISOR)
        return error_set(WEFT_ERR_ARGUMENT, "the groove has no length; use a pivot joint");
    return WEFT_OK;
}

static cpFloat leverage(const cpBody *b, cpVect anchor) {
    return b->i_inv * cpvdistsq(anchor, b->cog);
}

bool joint_is_solvable(const rigid_joint *j, const cpBody *a, const cpBody *b) {
    if (joint_is_angular(j))
        return a->i_inv + b->i_inv > 0;
    if (j->kind != WEFT_PIVOT_JOINT && j->kind != WEFT_GROOVE_JOINT)
        return true;
    cpFloat swing = leverage(a, j->anchor_a) + leverage(b, j->anchor_b) +
                    (j->kind == WEFT_GROOVE_JOINT ? leverage(a, j->groove_end) : 0);
    return swing < MOST_LEVERAGE * (a->m_inv + b->m_inv);
}

void joint_load(constraint *c, const rigid_joint *j, cpBody *a, cpBody *b) {
    switch ((weft_joint_kind)j->kind) {
    case WEFT_PIN_JOINT:
        /* Chipmunk measures the pin here, and would print a warning for one of no length. */
        cpPinJointInit(&c->pin, NULL, NULL, cpvzero, cpv(1, 0));
        c->any.a = a;
        c->any.b = b;
        c->pin.anchorA = j->anchor_a;
        c->pin.anchorB = j->anchor_b;
        c->pin.dist = j->rest;
        c->pin.jnAcc = j->impulse.x;
        break;
    case WEFT_SLIDE_JOINT:
        cpSlideJointInit(&c->slide, a, b, j->anchor_a, j->anchor_b, j->min, j->max)->jnAcc = j->impulse.x;
        break;
    case WEFT_PIVOT_JOINT:
        cpPivotJointInit(&c->pivot, a, b, j->anchor_a, j->anchor_b)->jAcc = j->impulse;
        break;
    case WEFT_GROOVE_JOINT:
        cpGrooveJointInit(&c->groove, a, b, j->anchor_a, j->groove_end, j->anchor_b)->jAcc = j->impulse;
        break;
    case WEFT_SPRING_JOINT:
        cpDampedSpringInit(&c->spring, a, b, j->anchor_a, j->anchor_b, j->rest, j->stiffness, j->damping);
        break;
    case WEFT_ROTARY_SPRING_JOINT:
        cpDampedRotarySpringInit(&c->rotary_spring, a, b, j->rest, j->stiffness, j->damping);
        break;
    case WEFT_ROTARY_LIMIT_JOINT:
        cpRotaryLimitJointInit(&c->rotary_limit, a, b, j->min, j->max)->jAcc = j->impulse.x;
        break;
    case WEFT_RATCHET_JOINT:
        cpRatchetJointInit(&c->ratchet, a, b, j->phase, j->step)->jAcc = j->impulse.x;
        c->ratchet.angle = j->click;
        break;
    case WEFT_GEAR_JOINT:
        cpGearJointInit(&c->gear, a, b, j->phase, j->ratio)->jAcc = j->impulse.x;
        break;
    case WEFT_MOTOR_JOINT:
        cpSimpleMotorInit(&c->motor, a, b, j->rate)->jAcc = j->impulse.x;
        break;
    }
    c->any.maxForce = j->max_force;
}

void joint_store(rigid_joint *j, const constraint *c) {
    switch ((weft_joint_kind)j->kind) {
    case WEFT_PIN_JOINT:
        j->impulse.x = c->pin.jnAcc;
        break;
    case WEFT_SLIDE_JOINT:
        j->impulse.x = c->slide.jnAcc;
        break;
    case WEFT_PIVOT_JOINT:
        j->impulse = c->pivot.jAcc;
        break;
    case WEFT_GROOVE_JOINT:
        j->impulse = c->groove.jAcc;
        break;
    case WEFT_SPRING_JOINT:
        j->impulse.x = c->spring.jAcc;
        break;
    case WEFT_ROTARY_SPRING_JOINT:
        j->impulse.x = c->rotary_spring.jAcc;
        break;
    case WEFT_ROTARY_LIMIT_JOINT:
        j->impulse.x = c->rotary_limit.jAcc;
        break;
    case WEFT_RATCHET_JOINT:
        j->impulse.x = c->ratchet.jAcc;
        j->click = c->ratchet.angle;
        break;
    case WEFT_GEAR_JOINT:
        j->impulse.x = c->gear.jAcc;
        break;
    case WEFT_MOTOR_JOINT:
        j->impulse.x = c->motor.jAcc;
        break;
    }
}
