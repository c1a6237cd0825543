/* A Chipmunk space that is imported, and then goes on as Weft's bodies and joints. */
#include "scene.h"

static cpBody *add_part(cpSpace *space, int index) {
    cpBody *body = cpSpaceAddBody(space, cpBodyNew(1 + index % 3, 0.5));
    cpBodySetPosition(body, cpv(1.5 * index - 8, 1 + index % 2));
    cpBodySetVelocity(body, cpv(0.3, -0.1 * index));
    cpBodySetAngularVelocity(body, 0.2 * index);
    cpShape *shape = index % 2 ? cpCircleShapeNew(body, 0.5, cpv(0.125, 0)) : cpBoxShapeNew(body, 1, 0.5, 0);
    cpShapeSetFriction(cpSpaceAddShape(space, shape), 0.6);
    cpShapeSetElasticity(shape, 0.4);
    return body;
}

static void build(weft_world *w) {
    cpSpace *space = cpSpaceNew();
    cpSpaceSetDamping(space, 0.9);
    cpShape *ground = cpSegmentShapeNew(cpSpaceGetStaticBody(space), cpv(-16, 0), cpv(16, 0), 0.25);
    cpShapeSetFriction(cpSpaceAddShape(space, ground), 1);
    cpShapeSetSurfaceVelocity(ground, cpv(0.5, 0));
    cpBody *paddle = cpSpaceAddBody(space, cpBodyNewKinematic());
    cpBodySetPosition(paddle, cpv(0, 4));
    cpBodySetAngularVelocity(paddle, 1.1);
    cpSpaceAddShape(space, cpBoxShapeNew(paddle, 4, 0.25, 0));
    cpBody *parts[11];
    for (int i = 0; i < (int)COUNT_OF(parts); i++)
        parts[i] = add_part(space, i);
    cpConstraint *constraints[] = {
        cpPinJointNew(parts[0], parts[1], cpvzero, cpv(0, 1)),
        cpSlideJointNew(parts[1], parts[2], cpvzero, cpvzero, 1, 2),
        cpPivotJointNew(parts[2], parts[3], cpv(-4.25, 1.5)),
        cpGrooveJointNew(parts[3], parts[4], cpv(1, -1), cpv(3, -1), cpvzero),
        cpDampedSpringNew(parts[4], parts[5], cpvzero, cpvzero, 1.5, 30, 0.7),
        cpDampedRotarySpringNew(parts[5], parts[6], 0.4, 9, 0.3),
        cpRotaryLimitJointNew(parts[6], parts[7], -0.1, 0.2),
        cpRatchetJointNew(parts[7], parts[8], 0, 0.25),
        cpGearJointNew(parts[8], parts[9], 0, 2),
        cpSimpleMotorNew(parts[9], parts[10], 1.5),
    };
    for (size_t i = 0; i < COUNT_OF(constraints); i++)
        cpConstraintSetMaxForce(cpSpaceAddConstraint(space, constraints[i]), i % 2 ? 80 : INFINITY);
    weft_import_space(w, space, NULL, NULL);
    free_space(space);
}

static void play(weft_world *w, uint64_t *digest) {
    mix_number(digest, weft_joint_force(w, weft_next_joint(w, NULL)));
}

const scene import_scene = {"import", 90, NULL, build, play};
