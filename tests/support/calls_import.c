/* A random import of a small space. Within a step it is refused. */
#include "calls.h"

enum { BODIES = 2 };

static void absorb_made(void *user, cpBody *body, cpConstraint *constraint, weft_object *object) {
    caller *c = user;
    absorb(c, weft_id(c->world, object) * 4 + (body ? 2U : 0U) + (constraint ? 1U : 0U));
}

/* Chipmunk aborts on most bad numbers, so it gets few. */
static cpBody *any_chipmunk_body(caller *c) {
    cpFloat mass = dice_between(&c->dice, 0.2, 5);
    cpBody *body = one_in(c, 4) ? cpBodyNewKinematic() : cpBodyNew(mass, one_in(c, 4) ? INFINITY : mass);
    cpBodySetPosition(body, dice_point(&c->dice, CALLS_REACH));
    cpBodySetVelocity(body, dice_point(&c->dice, one_in(c, 10) ? 1e7 : 10));
    cpBodySetAngularVelocity(body, any_below(c, 3) - 1);
    return body;
}

static cpConstraint *any_constraint(caller *c, cpBody *a, cpBody *b) {
    cpVect anchor = any_vector(c, 1);
    cpFloat size = any_number(c, 0.1, 4);
    switch (any_below(c, 4)) {
    case 0:
        return cpPivotJointNew2(a, b, anchor, cpvzero);
    case 1:
        return cpSlideJointNew(a, b, cpvzero, anchor, 0, size);
    case 2:
        return cpDampedSpringNew(a, b, anchor, cpvzero, size, 10, 1);
    default:
        return cpRatchetJointNew(a, b, anchor.x, size);
    }
}

void call_import(caller *c) {
    if (c->resumable || weft_get_stats(c->world).objects + BODIES + 1 > MOST_OBJECTS)
        return;
    cpSpace *space = cpSpaceNew();
    cpBody *bodies[BODIES];
    cpShape *shapes[BODIES];
    cpSpaceSetDamping(space, cpfmax(any_number(c, 0.5, 1), 0));
    for (int i = 0; i < BODIES; i++) {
        bodies[i] = cpSpaceAddBody(space, any_chipmunk_body(c));
        shapes[i] = cpSpaceAddShape(space, cpBoxShapeNew(bodies[i], 1, dice_between(&c->dice, 0.2, 2), 0));
        cpShapeSetSurfaceVelocity(shapes[i], one_in(c, 4) ? any_vector(c, 3) : cpvzero);
    }
    cpBody *holder = one_in(c, 2) ? bodies[1] : cpSpaceGetStaticBody(space);
    cpConstraint *joint = cpSpaceAddConstraint(space, any_constraint(c, holder, bodies[0]));
    weft_status status = weft_import_space(c->world, space, absorb_made, c);
    absorb(c, status);
    c->refused = status != WEFT_OK; /* What did not carry over is no refusal. */
    cpSpaceFree(space);
    cpConstraintFree(joint);
    for (int i = 0; i < BODIES; i++) {
        cpShapeFree(shapes[i]);
        cpBodyFree(bodies[i]);
    }
}
