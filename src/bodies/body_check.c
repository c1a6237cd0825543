/* What weft_set_body refuses. */
#include "base/error.h"
#include "bodies/body.h"

#define MIN_MASS 1e-12

const weft_shape *body_def_shapes(const weft_body_def *def, uint32_t *count) {
    *count = def->shape.kind ? 1 : (uint32_t)def->shape_count;
    return def->shape.kind ? &def->shape : def->shapes;
}

static weft_status check_shapes(const weft_body_def *def) {
    const weft_shape *one = &def->shape;
    if (def->shape_count < 0)
        return error_set(WEFT_ERR_ARGUMENT, "shape_count is %d; it must be 0 or more", def->shape_count);
    if (def->shape_count > 0 && !def->shapes)
        return error_set(WEFT_ERR_ARGUMENT, "shapes is NULL, but shape_count is %d", def->shape_count);
    if (def->shape_count > 0 && one->kind)
        return error_set(WEFT_ERR_ARGUMENT, "both shape and shapes are set; use one of them");
    if (def->shape_count > WEFT_MAX_MOVING_SHAPES && def->kind != WEFT_STATIC)
        return error_set(WEFT_ERR_LIMIT, "shape_count is %d; the limit for a body that moves is %d",
                         def->shape_count, WEFT_MAX_MOVING_SHAPES);
    /* A shape that has a size and no kind is a slip, not a wish for no shape. */
    bool meant = one->kind || one->radius != 0 || one->vertices || !cpveql(one->a, one->b);
    if (meant && shape_check(one))
        return error_prefix("shape.");
    for (int i = 0; i < def->shape_count; i++)
        if (shape_check(&def->shapes[i]))
            return error_prefix("shapes[%d].", i);
    return WEFT_OK;
}

weft_status body_def_check(const weft_body_def *def) {
    if ((unsigned)def->kind > WEFT_RIGID)
        return error_set(WEFT_ERR_ARGUMENT, "kind is %d, which is no weft_body_kind", (int)def->kind);
    if ((unsigned)def->on_bump > WEFT_PUSH)
        return error_set(WEFT_ERR_ARGUMENT, "on_bump is %d, which is no weft_response", (int)def->on_bump);
    if (check_vector("position", def->position) || check_vector("velocity", def->velocity) ||
        check_number("angle", def->angle) || check_size("mass", def->mass) ||
        check_number("spin", def->spin) || check_size("linear_damping", def->linear_damping) ||
        check_size("angular_damping", def->angular_damping))
        return weft_last_status();
    if (def->mass > 0 && def->mass < MIN_MASS)
        return error_set(WEFT_ERR_LIMIT, "mass is %g; the least is %g", def->mass, MIN_MASS);
    if (def->kind == WEFT_STATIC && !cpveql(def->velocity, cpvzero))
        return error_set(WEFT_ERR_ARGUMENT,
                         "velocity is set, but a static body cannot move; make it WEFT_LAZY");
    if (def->kind != WEFT_RIGID && def->spin != 0)
        return error_set(WEFT_ERR_ARGUMENT, "spin is set, but only a rigid body turns");
    return check_shapes(def);
}
