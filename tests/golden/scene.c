#include "scene.h"

#include <string.h>

/* Each step can be undone, so a word that differs always shows. */
void mix_word(uint64_t *digest, uint64_t word) {
    uint64_t mixed = (*digest ^ word) * UINT64_C(0x9e3779b97f4a7c15) + 1;
    *digest = mixed ^ mixed >> 29;
}

void mix_number(uint64_t *digest, cpFloat number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    mix_word(digest, bits);
}

void mix_vector(uint64_t *digest, cpVect vector) {
    mix_number(digest, vector.x);
    mix_number(digest, vector.y);
}

void mix_hit(uint64_t *digest, weft_hit hit) {
    mix_word(digest, hit.hit);
    mix_word(digest, hit.id);
    mix_word(digest, (uint64_t)hit.shape_index);
    mix_vector(digest, hit.point);
    mix_vector(digest, hit.normal);
    mix_vector(digest, cpv(hit.alpha, hit.distance));
}

void mix_event(uint64_t *digest, weft_event event) {
    mix_word(digest, (uint64_t)event.kind * 2 + event.broke);
    mix_word(digest, event.other_id);
    mix_vector(digest, event.point);
    mix_vector(digest, event.normal);
    mix_vector(digest, cpv(event.speed, event.time));
    mix_vector(digest, cpv(event.impulse, event.message.value));
}

cpVect random_point(weft_world *w, cpFloat reach) {
    cpFloat x = weft_random_range(w, -reach, reach);
    cpFloat y = weft_random_range(w, -reach, reach);
    return cpv(x, y);
}

weft_shape assorted_shape(int index) {
    static const cpVect pentagon[] = {{-0.4, -0.3}, {0.3, -0.35}, {0.45, 0.1}, {0, 0.4}, {-0.42, 0.15}};
    const weft_shape shapes[] = {weft_circle(0.45), weft_box(0.9, 0.7),
                                 weft_segment(cpv(-0.3, 0), cpv(0.3, 0.1), 0.2),
                                 weft_polygon(pentagon, (int)COUNT_OF(pentagon), 0.05)};
    weft_shape shape = shapes[(size_t)index % COUNT_OF(shapes)];
    shape.friction = 0.7;
    return shape;
}

weft_object *add_body(weft_world *w, weft_body_def def) {
    weft_object *object = weft_spawn(w, NULL, NULL);
    weft_set_body(w, object, &def);
    return object;
}

void add_walls(weft_world *w, cpFloat reach) {
    const cpVect corners[] = {{-reach, -reach}, {reach, -reach}, {reach, reach}, {-reach, reach}};
    weft_shape walls[4];
    for (int i = 0; i < 4; i++)
        walls[i] = (weft_shape){WEFT_SEGMENT,  corners[i],      corners[(i + 1) % 4],
                                .radius = 0.1, .friction = 0.9, .elasticity = 0.8};
    add_body(w, (weft_body_def){WEFT_STATIC, .shapes = walls, .shape_count = 4});
}

/* Chipmunk runs these when the walk that asked for them has ended. */
static void free_shape(cpSpace *space, void *shape, void *unused) {
    (void)unused;
    cpSpaceRemoveShape(space, shape);
    cpShapeFree(shape);
}

static void free_constraint(cpSpace *space, void *constraint, void *unused) {
    (void)unused;
    cpSpaceRemoveConstraint(space, constraint);
    cpConstraintFree(constraint);
}

static void free_body(cpSpace *space, void *body, void *unused) {
    (void)unused;
    cpSpaceRemoveBody(space, body);
    cpBodyFree(body);
}

static void free_shape_later(cpShape *shape, void *space) {
    cpSpaceAddPostStepCallback(space, free_shape, shape, NULL);
}

static void free_constraint_later(cpConstraint *constraint, void *space) {
    cpSpaceAddPostStepCallback(space, free_constraint, constraint, NULL);
}

static void free_body_later(cpBody *body, void *space) {
    cpSpaceAddPostStepCallback(space, free_body, body, NULL);
}

void free_space(cpSpace *space) {
    cpSpaceEachShape(space, free_shape_later, space);
    cpSpaceEachConstraint(space, free_constraint_later, space);
    cpSpaceEachBody(space, free_body_later, space);
    cpSpaceFree(space);
}
