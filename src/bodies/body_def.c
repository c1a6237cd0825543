/* A weft_body_def: what is refused in one, and the settings that it gives. */
#include "base/error.h"
#include "bodies/body.h"

#define MIN_MASS 1e-12

const weft_shape *body_def_shapes(const weft_body_def *def, uint32_t *count) {
    *count = def->shape.kind ? 1 : (uint32_t)def->shape_count;
    return def->shape.kind ? &def->shape : def->shapes;
}

/* A shape that has a size and no kind is a slip, not a wish for no shape. */
static weft_status check_shape_or_gap(const weft_shape *shape) {
    bool meant = shape->kind || shape->radius != 0 || shape->vertices || !cpveql(shape->a, shape->b);
    return meant ? shape_check(shape) : WEFT_OK;
}

static weft_status check_shapes(const weft_body_def *def) {
    if (def->shape_count < 0)
        return error_set(WEFT_ERR_ARGUMENT, "shape_count is %d; it must be 0 or more", def->shape_count);
    if (def->shape_count > 0 && !def->shapes)
        return error_set(WEFT_ERR_ARGUMENT, "shapes is NULL, but shape_count is %d", def->shape_count);
    if (def->shape_count > 0 && def->shape.kind)
        return error_set(WEFT_ERR_ARGUMENT, "both shape and shapes are set; use one of them");
    if (def->shape_count > WEFT_MAX_MOVING_SHAPES && def->kind != WEFT_STATIC)
        return error_set(WEFT_ERR_LIMIT, "shape_count is %d; the limit for a body that moves is %d",
                         def->shape_count, WEFT_MAX_MOVING_SHAPES);
    if (check_shape_or_gap(&def->shape))
        return error_prefix("shape.");
    for (int i = 0; i < def->shape_count; i++)
        if (check_shape_or_gap(&def->shapes[i]))
            return error_prefix("shapes[%d].", i);
    return WEFT_OK;
}

weft_status body_settings_check(const weft_body_def *def) {
    if ((unsigned)def->on_bump > WEFT_PUSH)
        return error_set(WEFT_ERR_ARGUMENT, "on_bump is %d, which is no weft_response", (int)def->on_bump);
    if (check_size("mass", def->mass) || check_size("linear_damping", def->linear_damping) ||
        check_size("angular_damping", def->angular_damping))
        return weft_last_status();
    if (def->mass > 0 && def->mass < MIN_MASS)
        return error_set(WEFT_ERR_LIMIT, "mass is %g; the least is %g", def->mass, MIN_MASS);
    return WEFT_OK;
}

weft_status body_def_check(const weft_body_def *def) {
    if ((unsigned)def->kind > WEFT_RIGID)
        return error_set(WEFT_ERR_ARGUMENT, "kind is %d, which is no weft_body_kind", (int)def->kind);
    if (check_vector("position", def->position) || check_vector("velocity", def->velocity) ||
        check_number("angle", def->angle) || check_number("spin", def->spin) || body_settings_check(def))
        return weft_last_status();
    if (def->kind == WEFT_STATIC && !cpveql(def->velocity, cpvzero))
        return error_set(WEFT_ERR_ARGUMENT,
                         "velocity is set, but a static body cannot move; make it WEFT_LAZY");
    if (def->kind != WEFT_RIGID && def->spin != 0)
        return error_set(WEFT_ERR_ARGUMENT, "spin is set, but only a rigid body turns");
    return check_shapes(def);
}

body_settings body_settings_from(const weft_body_def *def, weft_body_kind kind) {
    body_settings settings = {.mass = def->mass > 0 ? def->mass : 1, .on_bump = def->on_bump};
    if (kind == WEFT_RIGID) {
        settings.linear_damping = def->linear_damping;
        settings.angular_damping = def->angular_damping;
        settings.fixed_rotation = def->fixed_rotation;
        settings.weightless = def->weightless;
    }
    return settings;
}

bool body_settings_equal(const body_settings *a, const body_settings *b) {
    return a->mass == b->mass && a->linear_damping == b->linear_damping &&
           a->angular_damping == b->angular_damping && a->on_bump == b->on_bump &&
           a->fixed_rotation == b->fixed_rotation && a->weightless == b->weightless;
}

void body_settings_describe(const body_settings *settings, weft_body_def *def) {
    def->mass = settings->mass;
    def->linear_damping = settings->linear_damping;
    def->angular_damping = settings->angular_damping;
    def->on_bump = settings->on_bump;
    def->fixed_rotation = settings->fixed_rotation;
    def->weightless = settings->weightless;
}
