#include "scaffold.h"

void scaffold_open(scaffold *s, cpFloat meter) {
    *s = (scaffold){.space = cpSpaceNew(), .meter = meter};
    s->ground = cpSpaceGetStaticBody(s->space);
    cpSpaceSetGravity(s->space, scaffold_vect(s, 0, -10));
    cpSpaceSetCollisionSlop(s->space, 0.005 * meter);
}

void scaffold_close(scaffold *s) {
    cpSpaceFree(s->space);
    for (int i = 0; i < s->constraint_count; i++)
        cpConstraintFree(s->constraints[i]);
    for (int i = 0; i < s->shape_count; i++)
        cpShapeFree(s->shapes[i]);
    for (int i = 0; i < s->body_count; i++)
        cpBodyFree(s->bodies[i]);
}

cpBody *scaffold_keep(scaffold *s, cpBody *body, cpFloat x, cpFloat y) {
    assert_that(s->body_count < MOST_PARTS);
    cpBodySetPosition(body, scaffold_vect(s, x, y));
    return s->bodies[s->body_count++] = body;
}

cpBody *scaffold_add(scaffold *s, cpBody *body, cpFloat x, cpFloat y) {
    return cpSpaceAddBody(s->space, scaffold_keep(s, body, x, y));
}

cpShape *scaffold_shape(scaffold *s, cpShape *shape) {
    assert_that(s->shape_count < MOST_PARTS);
    return s->shapes[s->shape_count++] = cpSpaceAddShape(s->space, shape);
}

cpConstraint *scaffold_join(scaffold *s, cpConstraint *constraint) {
    assert_that(s->constraint_count < MOST_PARTS);
    return s->constraints[s->constraint_count++] = cpSpaceAddConstraint(s->space, constraint);
}

cpBody *scaffold_crate(scaffold *s, cpFloat mass, cpFloat x, cpFloat y) {
    cpBody *body = scaffold_add(s, cpBodyNew(mass, cpMomentForBox(mass, s->meter, s->meter)), x, y);
    cpShapeSetFriction(scaffold_shape(s, cpBoxShapeNew(body, s->meter, s->meter, 0)), 1);
    return body;
}

cpShape *scaffold_floor(scaffold *s) {
    cpShape *floor = cpBoxShapeNew2(s->ground, cpBBNew(-50 * s->meter, -s->meter, 50 * s->meter, 0), 0);
    cpShapeSetFriction(floor, 1);
    cpShapeSetElasticity(floor, 1);
    return scaffold_shape(s, floor);
}

weft_world_def scaffold_world_def(const scaffold *s) {
    return (weft_world_def){.units_per_meter = s->meter, .gravity = cpSpaceGetGravity(s->space)};
}

static void remember(void *user, cpBody *body, cpConstraint *constraint, weft_object *object) {
    assert_that(user && !body != !constraint && object);
    if (body)
        cpBodySetUserData(body, object);
    else
        cpConstraintSetUserData(constraint, object);
}

weft_status scaffold_import(scaffold *s, weft_world *w) {
    return weft_import_space(w, s->space, remember, s);
}
