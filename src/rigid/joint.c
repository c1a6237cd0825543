#include "rigid/joint.h"

#include "base/error.h"
#include "geometry/hull.h"

/* A smaller gear ratio, ratchet step or groove is as good as none, and its inverse is out of range. */
#define LEAST_DIVISOR (1 / WEFT_MAX_COORDINATE)

static weft_status check_divisor(const char *name, cpFloat value) {
    if (fabs(value) < LEAST_DIVISOR)
        return error_set(WEFT_ERR_ARGUMENT, "%s is %g; it must be at least %g in size", name, value,
                         LEAST_DIVISOR);
    return WEFT_OK;
}

static weft_status check_cap(const char *name, cpFloat value) {
    return value == INFINITY ? WEFT_OK : check_size(name, value);
}

static weft_status check_limits(const rigid_joint *j) {
    if (j->kind == WEFT_WHEEL_JOINT && check_cap("travel", j->max))
        return WEFT_ERR_ARGUMENT;
    if ((j->min != -INFINITY && (j->kind == WEFT_SLIDE_JOINT ? check_size : check_number)("min", j->min)) ||
        (j->max != INFINITY &&
         (j->kind == WEFT_SLIDE_JOINT && j->min < 0 ? check_size : check_number)("max", j->max)))
        return WEFT_ERR_ARGUMENT;
    if (j->min > j->max)
        return error_set(WEFT_ERR_ARGUMENT, "min is %g, which is more than max, %g", j->min, j->max);
    return WEFT_OK;
}

static weft_status check_spring(const rigid_joint *j) {
    if (check_size("hertz", j->hertz) || check_size("damping_ratio", j->damping_ratio) ||
        check_size("stiffness", j->stiffness) || check_size("damping", j->damping))
        return WEFT_ERR_ARGUMENT;
    if ((j->hertz > 0 || j->damping_ratio > 0) && !joint_is_among(j, JOINTS_WITH_HERTZ))
        return error_set(WEFT_ERR_ARGUMENT,
                         "%s is set, but only a pin, pivot, weld, prismatic or wheel joint takes it",
                         j->hertz > 0 ? "hertz" : "damping_ratio");
    return joint_is_angular(j) ? check_number("rest_angle", j->rest) : check_size("rest_length", j->rest);
}

static weft_status check_geometry(const rigid_joint *j) {
    bool groove = j->kind == WEFT_GROOVE_JOINT;
    if (check_vector(groove ? "groove_start" : "anchor_a", j->anchor_a) ||
        check_vector("groove_end", j->groove_end) || check_vector("anchor_b", j->anchor_b) ||
        check_vector("axis", j->axis))
        return WEFT_ERR_ARGUMENT;
    if (groove && cpvdist(j->anchor_a, j->groove_end) < LEAST_DIVISOR)
        return error_set(WEFT_ERR_ARGUMENT, "the groove has no length; use a pivot joint");
    if (joint_is_among(j, JOINTS_WITH_AXES) && fabs(cpvlengthsq(j->axis) - 1) > 1e-6)
        return error_set(WEFT_ERR_ARGUMENT, "axis is (%g, %g), which is no direction", j->axis.x, j->axis.y);
    if (!isfinite(j->made_angle))
        return error_set(WEFT_ERR_ARGUMENT, "the angle between a and b is %g", j->made_angle);
    return WEFT_OK;
}

weft_status joint_validate(const rigid_joint *j) {
    if (j->kind < WEFT_PIN_JOINT || j->kind > WEFT_WHEEL_JOINT || (j->collide | j->limited) > 1)
        return error_set(WEFT_ERR_ARGUMENT, "the joint's kind or one of its flags is unknown");
    if (check_cap("max_force", j->max_force) || check_geometry(j) || check_limits(j) || check_spring(j) ||
        check_number("phase", j->phase) || check_number("step", j->step) || check_number("ratio", j->ratio) ||
        check_number("rate", j->rate) || check_number("rate", j->motor_rate) ||
        check_cap("max_force", j->motor_force) ||
        (j->kind == WEFT_RATCHET_JOINT && check_divisor("step", j->step)) ||
        (j->kind == WEFT_GEAR_JOINT && check_divisor("ratio", j->ratio)))
        return WEFT_ERR_ARGUMENT;
    return WEFT_OK;
}

/* Fills in the members whose meaning depends on the kind. `meter` is metres for each unit. */
static void describe_kind(solver_joint *out, const rigid_joint *j, cpFloat meter) {
    switch ((weft_joint_kind)j->kind) {
    case WEFT_PIN_JOINT:
    case WEFT_SLIDE_JOINT:
    case WEFT_SPRING_JOINT:
        out->rest = j->rest * meter;
        out->min = j->min * meter;
        out->max = j->max * meter;
        out->stiffness = (float)j->stiffness;
        out->damping = (float)j->damping;
        break;
    case WEFT_PIVOT_JOINT:
    case WEFT_WELD_JOINT:
        out->min = j->limited ? j->min : -INFINITY;
        out->max = j->limited ? j->max : INFINITY;
        out->motor_rate = (float)j->motor_rate;
        out->motor_force = (float)(j->motor_force * meter * meter);
        out->plain = j->kind == WEFT_PIVOT_JOINT && out->min == -INFINITY && out->max == INFINITY &&
                     j->max_force == INFINITY && j->motor_force == 0 && j->hertz == 0;
        break;
    case WEFT_GROOVE_JOINT:
        out->max = cpvdist(j->anchor_a, j->groove_end);
        out->axis = cpvmult(cpvsub(j->groove_end, j->anchor_a), 1 / out->max);
        out->max *= meter;
        break;
    case WEFT_PRISMATIC_JOINT:
    case WEFT_WHEEL_JOINT:
        out->axis = j->axis;
        out->min = j->min * meter;
        out->max = j->max * meter;
        out->motor_rate = (float)(j->motor_rate * (j->kind == WEFT_WHEEL_JOINT ? 1 : meter));
        out->motor_force = (float)(j->motor_force * meter * (j->kind == WEFT_WHEEL_JOINT ? meter : 1));
        break;
    case WEFT_ROTARY_SPRING_JOINT:
        out->rest = j->rest;
        out->stiffness = (float)(j->stiffness * meter * meter);
        out->damping = (float)(j->damping * meter * meter);
        break;
    case WEFT_ROTARY_LIMIT_JOINT:
        out->min = j->min;
        out->max = j->max;
        break;
    case WEFT_RATCHET_JOINT:
    case WEFT_GEAR_JOINT:
        out->rest = j->phase;
        out->ratio = j->kind == WEFT_GEAR_JOINT ? j->ratio : j->step;
        break;
    case WEFT_MOTOR_JOINT:
        out->motor_rate = (float)j->rate;
        break;
    }
}

solver_joint joint_for_solver(const rigid_joint *j, uint32_t a, uint32_t b, cpVect local_center_a,
                              cpVect local_center_b, cpFloat units_per_meter) {
    cpFloat meter = 1 / units_per_meter;
    solver_joint out = {.a = a,
                        .b = b,
                        .kind = (uint8_t)j->kind,
                        .max_force = (float)(j->max_force * meter),
                        .max_torque = (float)(j->max_force * meter * meter),
                        .hertz = (float)j->hertz,
                        .damping_ratio = (float)j->damping_ratio,
                        .rest = j->made_angle};
    if (!joint_is_angular(j)) {
        out.anchor_a = cpvmult(cpvsub(j->anchor_a, local_center_a), meter);
        out.anchor_b = cpvmult(cpvsub(j->anchor_b, local_center_b), meter);
    }
    describe_kind(&out, j, meter);
    return out;
}

static cpFloat units_of_force(const rigid_joint *j, cpFloat units_per_meter) {
    return joint_is_angular(j) ? units_per_meter * units_per_meter : units_per_meter;
}

cpFloat joint_force(const rigid_joint *j, const solver_joint_state *state, cpFloat units_per_meter) {
    return state->force * units_of_force(j, units_per_meter);
}

static float in_float_range(cpFloat value) {
    return fabs(value) > 1e-27 && fabs(value) < 1e33 ? (float)value : 0;
}

/* A groove's impulse was in the world's axes, a slide joint's did not tell which limit it was at, and a
 * spring's was no warm start. Those three start from nothing, and take up their load within a tick. */
solver_joint_state joint_state_from_version_1(const rigid_joint *j, cpVect impulse, cpFloat click, cpFloat dt,
                                              cpFloat units_per_meter) {
    impulse = cpvmult(impulse, 1 / units_of_force(j, units_per_meter));
    solver_joint_state state = {.force = in_float_range(cpvlength(impulse) / dt), .click = click};
    if (j->kind == WEFT_PIVOT_JOINT)
        state.impulse = (solver_vector){in_float_range(impulse.x), in_float_range(impulse.y)};
    else if (j->kind == WEFT_MOTOR_JOINT)
        state.motor_impulse = in_float_range(impulse.x);
    else if (j->kind == WEFT_PIN_JOINT || (joint_is_angular(j) && j->kind != WEFT_ROTARY_SPRING_JOINT))
        state.limit_impulse = in_float_range(impulse.x);
    return state;
}
