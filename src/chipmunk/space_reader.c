#include "chipmunk/space_reader.h"

#include <chipmunk/chipmunk_structs.h>
#include <stdarg.h>
#include <stdio.h>

void space_reader_lose(space_reader *r, const char *format, ...) {
    import_loss loss;
    size_t used = (size_t)snprintf(loss.text, sizeof loss.text, "%s: ", r->subject);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(loss.text + used, sizeof loss.text - used, format, arguments);
    va_end(arguments);
    r->out_of_memory |= !list_push(r->heap, &r->losses, loss);
}

static bool is_ground(const space_reader *r, const cpBody *body) {
    return body == r->space->staticBody && !body->shapeList && cpveql(cpBodyGetPosition(body), cpvzero) &&
           body->a == 0;
}

static void find_body(space_reader *r, cpBody *body) {
    if (r->out_of_memory || is_ground(r, body) || key_map_get(&r->places, (uintptr_t)body))
        return;
    r->out_of_memory = !list_push(r->heap, &r->bodies, (found_body){body, NULL}) ||
                       !key_map_put(r->heap, &r->places, (uintptr_t)body, r->bodies.count);
}

static void find_body_of_shape(void *shape, void *r) {
    find_body(r, ((cpShape *)shape)->body);
}

static void find_constraint(space_reader *r, cpConstraint *c) {
    if (r->out_of_memory || c->space != r->space || key_map_get(&r->places, (uintptr_t)c))
        return;
    r->out_of_memory = !list_push(r->heap, &r->constraints, (found_constraint){c, NULL}) ||
                       !key_map_put(r->heap, &r->places, (uintptr_t)c, r->constraints.count);
    find_body(r, c->a);
    find_body(r, c->b);
}

/* The space's lists lack the constraints of sleepers, and the bodies that were never added to the space. */
static void find_all(space_reader *r) {
    const cpSpace *space = r->space;
    find_body(r, space->staticBody);
    for (int i = 0; i < space->staticBodies->num; i++)
        find_body(r, space->staticBodies->arr[i]);
    for (int i = 0; i < space->dynamicBodies->num; i++)
        find_body(r, space->dynamicBodies->arr[i]);
    size_t first_sleeper = r->bodies.count;
    for (int i = 0; i < space->sleepingComponents->num; i++)
        for (cpBody *body = space->sleepingComponents->arr[i]; body; body = body->sleeping.next)
            find_body(r, body);
    size_t last_sleeper = r->bodies.count;
    cpSpatialIndexEach(space->staticShapes, find_body_of_shape, r);
    cpSpatialIndexEach(space->dynamicShapes, find_body_of_shape, r);
    for (int i = 0; i < space->constraints->num; i++)
        find_constraint(r, space->constraints->arr[i]);
    for (size_t i = first_sleeper; i < last_sleeper; i++) {
        const cpBody *body = r->bodies.items[i].body;
        for (cpConstraint *c = body->constraintList; c; c = c->a == body ? c->next_a : c->next_b)
            find_constraint(r, c);
    }
}

/* -log(share), for a share above 0 and up to 1, by the series of atanh. The C library's logarithm differs
 * from system to system. */
static cpFloat decay_rate(cpFloat share) {
    int exponent;
    cpFloat mantissa = frexp(share, &exponent), s = (1 - mantissa) / (1 + mantissa), sum = 0;
    for (int odd = 35; odd > 0; odd -= 2)
        sum = sum * s * s + 1.0 / odd;
    return share == 1 ? 0 : 2 * s * sum - exponent * 0.6931471805599453;
}

/* A cpHashSet begins with the number of its entries. */
static bool has_collision_handlers(const cpSpace *space) {
    return space->usesWildcards || *(const unsigned *)space->collisionHandlers > 0;
}

space_reader space_reader_open(heap *h, cpSpace *space, cpFloat units_per_meter) {
    space_reader r = {.heap = h, .space = space, .units_per_meter = units_per_meter, .subject = "the space"};
    find_all(&r);
    if (space->damping >= 0 && space->damping <= 1)
        r.damping_rate = space->damping > 0 ? decay_rate(space->damping) : WEFT_MAX_COORDINATE;
    else
        space_reader_lose(&r, "its damping is %g; only one from 0 to 1 is copied", space->damping);
    if (has_collision_handlers(space))
        space_reader_lose(&r, "its collision handlers are not copied; use events, filters and one_way");
    if (space->postStepCallbacks->num)
        space_reader_lose(&r, "its post-step callbacks are not copied");
    return r;
}

void space_reader_close(space_reader *r) {
    list_free(r->heap, &r->bodies);
    list_free(r->heap, &r->constraints);
    key_map_free(r->heap, &r->places);
    list_free(r->heap, &r->losses);
    list_free(r->heap, &r->shapes);
    list_free(r->heap, &r->vertices);
}

const found_body *space_reader_find(const space_reader *r, const cpBody *body) {
    uint64_t place = key_map_get(&r->places, (uintptr_t)body);
    return place ? &r->bodies.items[place - 1] : NULL;
}

/* Chipmunk's defaults have no names, so they are read from new constraints. */
void space_reader_begin_constraint(space_reader *r, const cpConstraint *c, const char *kind) {
    cpVect a = cpBodyGetPosition(c->a), b = cpBodyGetPosition(c->b);
    (void)snprintf(r->subject, sizeof r->subject, "the %s between the bodies at (%g, %g) and (%g, %g)", kind,
                   a.x, a.y, b.x, b.y);
    cpDampedSpring spring = {0};
    cpDampedRotarySpring rotary = {0};
    cpDampedSpringInit(&spring, c->a, c->b, cpvzero, cpvzero, 0, 0, 0);
    cpDampedRotarySpringInit(&rotary, c->a, c->b, 0, 0, 0);
    if (c->preSolve || c->postSolve)
        space_reader_lose(
            r, "its pre-solve or post-solve function is not copied; use a script and weft_joint_force");
    if (cpConstraintIsDampedSpring(c) || cpConstraintIsDampedRotarySpring(c)) {
        if (cpConstraintIsDampedSpring(c)
                ? cpDampedSpringGetSpringForceFunc(c) != spring.springForceFunc
                : cpDampedRotarySpringGetSpringTorqueFunc(c) != rotary.springTorqueFunc)
            space_reader_lose(r, "its spring function is not copied; it follows its stiffness");
    } else if (!cpConstraintIsSimpleMotor(c) && c->maxBias > 0 &&
               (c->maxBias < INFINITY || c->errorBias != spring.constraint.errorBias)) {
        space_reader_lose(r, "its error bias and its max bias are not copied");
    }
}
