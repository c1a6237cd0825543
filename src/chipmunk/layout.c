#include "chipmunk/layout.h"

#include "base/error.h"

#include <chipmunk/chipmunk_structs.h>
#include <string.h>

/* Fills a struct before Chipmunk does. No member starts as this byte, so a member that Chipmunk makes
 * narrower, or puts elsewhere, is noticed. A cpFloat of these bytes is small and positive, which passes
 * Chipmunk's assertions. */
enum { UNWRITTEN = 0x3c };

/* Room for any struct of Chipmunk's but a space, even a much larger one than Weft expects. */
typedef union probe {
    cpBody body;
    cpCircleShape circle;
    cpSegmentShape segment;
    cpPolyShape polygon;
    cpPivotJoint joint;
    unsigned char room[4 * sizeof(cpPolyShape)];
} probe;

static probe *cleared(probe *p) {
    return memset(p, UNWRITTEN, sizeof *p);
}

/* cpMomentForBox takes no struct and asserts nothing, so it is safe even if Chipmunk uses floats. The other
 * checks are not safe then. */
static bool has_doubles(void) {
    return fabs(cpMomentForBox(3, 2, 4) - 5) < 1e-9;
}

static bool body_fits(probe *p) {
    const cpBody *body = cpBodyInit(&cleared(p)->body, 2, 8);
    return body->m == 2 && body->i == 8 && body->a == 0 && body->transform.d == 1 && !body->userData &&
           !body->space && !body->shapeList && !body->constraintList && !body->sleeping.next;
}

static bool is_new_shape(const cpShape *shape, const cpBody *body) {
    return shape->body == body && !shape->sensor && shape->u == 0 && !shape->userData && !shape->type &&
           shape->filter.group == CP_NO_GROUP && shape->filter.categories == CP_ALL_CATEGORIES &&
           shape->filter.mask == CP_ALL_CATEGORIES && !shape->next && !shape->prev;
}

static bool shapes_fit(cpBody *body) {
    static const cpVect corners[] = {{0, 0}, {2, 0}, {0, 2}};
    probe p;
    cpCircleShapeInit(&cleared(&p)->circle, body, 3, corners[1]);
    if (!is_new_shape(&p.circle.shape, body) || p.circle.r != 3 || !cpveql(p.circle.c, corners[1]))
        return false;
    cpSegmentShapeInit(&cleared(&p)->segment, body, corners[1], corners[2], 3);
    if (p.segment.r != 3 || !cpveql(p.segment.b, corners[2]))
        return false;
    cpPolyShapeInitRaw(&cleared(&p)->polygon, body, 3, corners, 5);
    bool fits = p.polygon.r == 5 && p.polygon.count == 3 && p.polygon.planes == p.polygon._planes;
    cpShapeDestroy(&p.polygon.shape);
    return fits;
}

static bool constraint_fits(cpBody *body) {
    probe p;
    const cpConstraint *c =
        &cpPivotJointInit(&cleared(&p)->joint, body, body, cpvzero, cpv(1, 2))->constraint;
    return c->b == body && !c->next_b && c->maxBias == INFINITY && !c->postSolve &&
           cpveql(p.joint.anchorB, cpv(1, 2));
}

/* Checks the host's space, because a new space would allocate, and a Chipmunk with assertions would print. */
static bool space_fits(const cpSpace *space) {
    return space->userData == cpSpaceGetUserData(space) && space->staticBody == cpSpaceGetStaticBody(space);
}

static const char *what_differs(const cpSpace *space) {
    probe p;
    return !has_doubles()                ? "cpFloat"
           : !body_fits(&p)              ? "cpBody"
           : !shapes_fit(&p.body)        ? "cpShape"
           : !constraint_fits(&p.body)   ? "cpConstraint"
           : space && !space_fits(space) ? "cpSpace"
                                         : NULL;
}

weft_status chipmunk_layout_check(const cpSpace *space) {
    const char *type = what_differs(space);
    if (!type)
        return WEFT_OK;
    return error_set(WEFT_ERR_STATE,
                     "this program's Chipmunk has a different %s from the one that Weft was built for; build "
                     "both from the same Chipmunk headers, with the same CP_ definitions",
                     type);
}
