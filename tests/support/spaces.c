#include "spaces.h"

cpShape *space_add_wall(cpSpace *space, cpBB box) {
    return cpSpaceAddShape(space, cpBoxShapeNew2(cpSpaceGetStaticBody(space), box, 0));
}

cpShape *space_add_ball(cpSpace *space, cpBody *body, cpVect position, cpFloat radius) {
    cpBodySetPosition(body, position);
    return cpSpaceAddShape(space, cpCircleShapeNew(cpSpaceAddBody(space, body), radius, cpvzero));
}

/* Nothing may be removed while the space is walked, so each walk chains its finds through their user data. */
static void chain_shape(cpShape *shape, void *first) {
    cpShapeSetUserData(shape, *(cpShape **)first);
    *(cpShape **)first = shape;
}

static void chain_body(cpBody *body, void *first) {
    cpBodySetUserData(body, *(cpBody **)first);
    *(cpBody **)first = body;
}

void space_free_all(cpSpace *space) {
    cpShape *shape = NULL;
    cpBody *body = NULL;
    cpSpaceEachShape(space, chain_shape, (void *)&shape);
    cpSpaceEachBody(space, chain_body, (void *)&body);
    cpSpaceFree(space);
    while (shape) {
        cpShape *next = cpShapeGetUserData(shape);
        cpShapeFree(shape);
        shape = next;
    }
    while (body) {
        cpBody *next = cpBodyGetUserData(body);
        cpBodyFree(body);
        body = next;
    }
}
