#include "engine.h"
#include "setup.h"

#include "scenes/bench_pyramid.h"

#include <box2d/box2d.h>
#include <stdlib.h>

typedef struct box2d_scene {
    scene base;
    b2WorldId world;
    int substeps;
    b2BodyId *bodies;
    uint8_t *image;
    int image_size, image_capacity;
} box2d_scene;

static box2d_scene *own(scene *opened) {
    return (box2d_scene *)opened;
}

static b2Vec2 to_box2d(cpVect v) {
    return (b2Vec2){(float)v.x, (float)v.y};
}

static cpVect from_box2d(b2Vec2 v) {
    return cpv(v.x, v.y);
}

/* Without the events, sleep and continuous collision that these scenes can do without. */
static box2d_scene *open_world(b2WorldDef def, size_t body_count, int substeps) {
    def.enableSleep = false;
    def.enableContinuous = false;
    box2d_scene *made = allocate(1, sizeof *made);
    *made = (box2d_scene){{&box2d_engine}, b2CreateWorld(&def), substeps};
    made->bodies = allocate(body_count + 1, sizeof *made->bodies);
    return made;
}

static void add_shape(b2BodyId owner, const bench_shape *shape, b2ShapeDef def) {
    def.filter.categoryBits = shape->category;
    b2Hull hull = {.count = shape->point_count};
    for (int i = 0; i < hull.count; i++)
        hull.points[i] = to_box2d(shape->points[i]);
    if (hull.count == 1) {
        b2CreateCircleShape(owner, &def, &(b2Circle){hull.points[0], (float)shape->radius});
    } else if (hull.count == 2) {
        b2CreateSegmentShape(owner, &def, &(b2Segment){hull.points[0], hull.points[1]});
    } else {
        b2Polygon polygon = b2MakePolygon(&hull, 0);
        b2CreatePolygonShape(owner, &def, &polygon);
    }
}

static void add_level(box2d_scene *to, const bench_level *level, b2ShapeDef def) {
    b2BodyDef ground_def = b2DefaultBodyDef();
    b2BodyId ground = b2CreateBody(to->world, &ground_def);
    def.invokeContactCreation = false;
    def.updateBodyMass = false;
    for (size_t i = 0; i < level->count; i++)
        add_shape(ground, &level->shapes[i], def);
    b2World_RebuildStaticTree(to->world);
}

static b2BodyId add_body(box2d_scene *to, bench_mover start, const bench_shape *shape, b2ShapeDef shape_def) {
    b2BodyDef def = b2DefaultBodyDef();
    def.type = b2_dynamicBody;
    def.position = to_box2d(start.position);
    def.linearVelocity = to_box2d(start.velocity);
    b2BodyId made = b2CreateBody(to->world, &def);
    add_shape(made, shape, shape_def);
    return made;
}

static scene *open_level(const bench_level *level) {
    box2d_scene *made = open_world(b2DefaultWorldDef(), 0, 1);
    add_level(made, level, b2DefaultShapeDef());
    return &made->base;
}

static scene *open_crowd(const bench_crowd *crowd) {
    b2WorldDef def = b2DefaultWorldDef();
    def.gravity = b2Vec2_zero;
    def.restitutionThreshold = 0;
    box2d_scene *made = open_world(def, crowd->count, 1);
    b2ShapeDef bouncy = b2DefaultShapeDef();
    bouncy.material.friction = 0;
    bouncy.material.restitution = 1;
    add_level(made, &crowd->walls, bouncy);
    const bench_shape circle = {.point_count = 1, .category = 1, .radius = BENCH_CROWD_RADIUS};
    for (size_t i = 0; i < crowd->count; i++)
        made->bodies[i] = add_body(made, crowd->movers[i], &circle, bouncy);
    return &made->base;
}

static scene *open_pyramid(size_t rows, int workers) {
    b2WorldDef def = b2DefaultWorldDef();
    def.gravity = to_box2d(cpv(0, -BENCH_GRAVITY));
    def.workerCount = 1 + workers;
    box2d_scene *made = open_world(def, bench_pyramid_count(rows), 4);
    b2ShapeDef rough = b2DefaultShapeDef();
    rough.material.friction = (float)(BENCH_FRICTION * BENCH_FRICTION); /* Box2D takes the two sides' mean. */
    bench_shape ground = bench_pyramid_ground(rows);
    add_level(made, &(bench_level){.shapes = &ground, .count = 1}, rough);
    const bench_shape box = bench_box(cpBBNewForCircle(cpvzero, 0.5));
    for (size_t i = 0; i < bench_pyramid_count(rows); i++)
        made->bodies[i] = add_body(made, (bench_mover){bench_pyramid_position(rows, i)}, &box, rough);
    return &made->base;
}

static void close_scene(scene *opened) {
    b2DestroyWorld(own(opened)->world);
    free(own(opened)->bodies);
    free(own(opened)->image);
    free(opened);
}

static void cast(scene *opened, const weft_ray *rays, weft_hit *hits, size_t count) {
    for (size_t i = 0; i < count; i++) {
        b2QueryFilter filter = {.categoryBits = 1, .maskBits = ~(uint64_t)rays[i].scope.filter.ignores};
        b2RayResult found = b2World_CastRayClosest(own(opened)->world, to_box2d(rays[i].from),
                                                   to_box2d(cpvsub(rays[i].to, rays[i].from)), filter);
        hits[i].hit = found.hit;
        hits[i].point = from_box2d(found.point);
        hits[i].normal = from_box2d(found.normal);
        hits[i].alpha = found.hit ? found.fraction : 1;
    }
}

static void step(scene *opened) {
    b2World_Step(own(opened)->world, (float)TICK_SECONDS, own(opened)->substeps);
}

static bench_mover body(scene *opened, size_t index) {
    b2BodyId found = own(opened)->bodies[index];
    return (bench_mover){from_box2d(b2Body_GetPosition(found)), from_box2d(b2Body_GetLinearVelocity(found))};
}

static size_t snapshot(scene *opened) {
    box2d_scene *self = own(opened);
    while ((self->image_size = b2World_Snapshot(self->world, self->image, self->image_capacity)) >
           self->image_capacity) {
        free(self->image);
        self->image_capacity = self->image_size;
        self->image = allocate((size_t)self->image_capacity, 1);
    }
    return (size_t)self->image_size;
}

static void restore(scene *opened) {
    if (!b2World_Restore(own(opened)->world, own(opened)->image, own(opened)->image_size))
        give_up("Box2D refused its own snapshot");
}

const engine box2d_engine = {.name = "Box2D",
                             .uses_floats = true,
                             .open_level = open_level,
                             .open_crowd = open_crowd,
                             .open_pyramid = open_pyramid,
                             .close = close_scene,
                             .cast = cast,
                             .step = step,
                             .body = body,
                             .snapshot = snapshot,
                             .restore = restore};
