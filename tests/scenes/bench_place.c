/* Puts the shapes of bench_level.h into a space or a world. */
#include "bench_level.h"

weft_shape bench_shape_for_weft(const bench_shape *shape) {
    weft_shape result = {.radius = shape->radius,
                         .filter.categories = shape->category,
                         .friction = BENCH_FRICTION,
                         .elasticity = 1};
    if (shape->point_count > 2) {
        result.kind = WEFT_POLYGON;
        result.vertices = shape->points;
        result.vertex_count = shape->point_count;
    } else {
        result.kind = shape->point_count == 1 ? WEFT_CIRCLE : WEFT_SEGMENT;
        result.a = shape->points[0];
        result.b = shape->points[1];
    }
    return result;
}

cpShape *bench_shape_add_to_space(const bench_shape *shape, cpSpace *space) {
    cpBody *ground = cpSpaceGetStaticBody(space);
    cpShape *result = NULL;
    if (shape->point_count == 1)
        result = cpCircleShapeNew(ground, shape->radius, shape->points[0]);
    else if (shape->point_count == 2)
        result = cpSegmentShapeNew(ground, shape->points[0], shape->points[1], shape->radius);
    else
        result = cpPolyShapeNewRaw(ground, shape->point_count, shape->points, shape->radius);
    cpShapeSetFilter(result, cpShapeFilterNew(CP_NO_GROUP, shape->category, CP_ALL_CATEGORIES));
    cpShapeSetFriction(result, BENCH_FRICTION);
    cpShapeSetElasticity(result, 1);
    return cpSpaceAddShape(space, result);
}

void bench_level_add_to_space(const bench_level *level, cpSpace *space) {
    for (size_t i = 0; i < level->count; i++)
        bench_shape_add_to_space(&level->shapes[i], space);
}

weft_object *bench_spawn(weft_world *w, const weft_type *type, const weft_body_def *body) {
    weft_object *object = weft_spawn(w, type, NULL);
    if (object && weft_set_body(w, object, body) != WEFT_OK) {
        weft_destroy(w, object);
        return NULL;
    }
    return object;
}

weft_status bench_level_add_to_world(const bench_level *level, weft_world *w) {
    for (size_t i = 0; i < level->count; i++) {
        weft_body_def body = {.kind = WEFT_STATIC, .shape = bench_shape_for_weft(&level->shapes[i])};
        if (!bench_spawn(w, NULL, &body))
            return weft_last_status();
    }
    return WEFT_OK;
}

/* The space must be freed before what it holds, so its contents are first chained through their user data. */
static void chain_shape(cpShape *shape, void *first) {
    cpShapeSetUserData(shape, *(cpShape **)first);
    *(cpShape **)first = shape;
}

static void chain_body(cpBody *body, void *first) {
    cpBodySetUserData(body, *(cpBody **)first);
    *(cpBody **)first = body;
}

void bench_space_free(cpSpace *space) {
    cpShape *shapes = NULL;
    cpBody *bodies = NULL;
    cpSpaceEachShape(space, chain_shape, &shapes);
    cpSpaceEachBody(space, chain_body, &bodies);
    cpSpaceFree(space);
    for (cpShape *next = NULL; shapes; shapes = next) {
        next = cpShapeGetUserData(shapes);
        cpShapeFree(shapes);
    }
    for (cpBody *next = NULL; bodies; bodies = next) {
        next = cpBodyGetUserData(bodies);
        cpBodyFree(bodies);
    }
}
