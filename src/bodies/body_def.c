/* A weft_body_def: what is refused in one, and the settings that it gives. */
#include "base/error.h"
#include "bodies/body.h"
#include "schema/values.h"

const weft_shape *body_def_shapes(const weft_body_def *def, uint32_t *count) {
    *count = def->shape.kind ? 1 : (uint32_t)def->shape_count;
    return def->shape.kind ? &def->shape : def->shapes;
}

/* A shape that has a size and no kind is a mistake, not a gap. */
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

static weft_status check_mass(cpFloat mass, cpFloat moment) {
    if (mass > 0 && mass < MIN_MASS)
        return error_set(WEFT_ERR_LIMIT, "mass is %g; the least is %g", mass, MIN_MASS);
    if (moment > 0 && moment < 1 / MAX_MOMENT)
        return error_set(WEFT_ERR_LIMIT, "moment is %g; the least is %g", moment, 1 / MAX_MOMENT);
    return WEFT_OK;
}

weft_status body_settings_check(const weft_body_def *def) {
    body_settings given;
    SCHEMA_COPY(BODY_SETTINGS_MEMBERS, &given, def);
    return schema_check(body_settings_schema(), &given) ? WEFT_ERR_ARGUMENT
                                                        : check_mass(def->mass, def->moment);
}

weft_status body_def_check(const weft_body_def *def) {
    if (schema_check(weft_body_def_schema(), def) || check_mass(def->mass, def->moment))
        return weft_last_status();
    if (def->kind == WEFT_STATIC && !cpveql(def->velocity, cpvzero))
        return error_set(WEFT_ERR_ARGUMENT,
                         "velocity is set, but a static body cannot move; make it WEFT_LAZY");
    if (def->kind == WEFT_STATIC && def->spin != 0)
        return error_set(WEFT_ERR_ARGUMENT,
                         "spin is set, but a static body cannot turn; make it WEFT_LAZY, with WEFT_PUSH");
    return check_shapes(def);
}

weft_status lazy_spin_check(cpFloat spin, weft_response on_bump, cpFloat dt, weft_status status) {
    if (spin != 0 && on_bump != WEFT_PUSH)
        return error_set(
            status,
            "spin is %g, but a lazy body turns only if it does WEFT_PUSH, since no bump can change its spin",
            spin);
    cpFloat most = cpfmin(WEFT_MAX_LAZY_TURN / dt, WEFT_MAX_RIGID_SPEED);
    if (fabs(spin) > most)
        return error_set(WEFT_ERR_LIMIT, "spin is %g; the limit for a lazy body is %g", spin, most);
    return WEFT_OK;
}

SCHEMA_INLINE bool gets_default(const schema_field *f, const body_settings *given, weft_body_kind kind) {
    return (f->tags & RIGID_ONLY && kind != WEFT_RIGID) || schema_is_zero(f, schema_get(f, given));
}

weft_status body_settings_validate(const body_settings *settings, weft_body_kind kind) {
    const schema *s = body_settings_schema();
    EACH_FIELD (s, i) {
        const schema_field *f = &s->fields[i];
        if (!schema_values_equal(schema_get(f, settings), schema_default(f)) &&
            gets_default(f, settings, kind))
            return error_set(WEFT_ERR_ARGUMENT, "no body of its kind can have its %s", f->name);
    }
    return check_mass(settings->mass, settings->moment);
}

body_settings body_settings_from(const weft_body_def *def, weft_body_kind kind) {
    const schema *s = body_settings_schema();
    body_settings settings = {0};
    SCHEMA_COPY(BODY_SETTINGS_MEMBERS, &settings, def);
    EACH_FIELD (s, i) {
        const schema_field *f = &s->fields[i];
        if (gets_default(f, &settings, kind))
            schema_reset_field(f, &settings);
    }
    return settings;
}

bool body_settings_equal(const body_settings *a, const body_settings *b) {
    return !schema_difference(body_settings_schema(), a, b);
}

void body_settings_describe(const body_settings *settings, weft_body_def *def) {
    SCHEMA_COPY(BODY_SETTINGS_MEMBERS, def, settings);
}
