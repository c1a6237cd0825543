#include "yard.h"

#include "spaces.h"

yard yard_make(void) {
    yard y = {.space = cpSpaceNew(), .ball = cpBodyNew(1, INFINITY)};
    cpSpaceSetGravity(y.space, cpv(0, -200));
    cpSpaceSetSleepTimeThreshold(y.space, 0.1);
    for (int side = -1; side <= 1; side += 2) {
        space_add_wall(y.space, cpBBNewForExtents(cpv(0, side * (YARD_REACH + 1)), YARD_REACH + 2, 1));
        space_add_wall(y.space, cpBBNewForExtents(cpv(side * (YARD_REACH + 1), 0), 1, YARD_REACH));
    }
    space_add_ball(y.space, y.ball, cpv(8, -8), 1);
    cpBody *paddle = cpSpaceAddBody(y.space, cpBodyNewKinematic());
    cpBodySetAngularVelocity(paddle, 2);
    cpSpaceAddShape(y.space, cpSegmentShapeNew(paddle, cpv(-3, 0), cpv(3, 0), 0.25));
    return y;
}

void yard_free(yard *y) {
    space_free_all(y->space);
}

void yard_change(yard *y, dice *d) {
    cpSpaceStep(y->space, 1.0 / 60);
    if (dice_one_in(d, 40))
        cpBodySetVelocity(y->ball, cpv(0, 30));
    if (!dice_one_in(d, 3))
        return;
    cpShape **crate = &y->crates[dice_below(d, YARD_CRATES)];
    if (*crate) {
        cpSpaceRemoveShape(y->space, *crate);
        cpShapeFree(*crate);
        *crate = NULL;
    } else {
        /* Clear of the ball: Chipmunk orders its contacts by address. */
        *crate = space_add_wall(y->space, cpBBNewForExtents(cpvadd(dice_point(d, 8), cpv(-5, -4)), 1, 1));
        cpShapeSetSensor(*crate, dice_one_in(d, 4));
    }
}
