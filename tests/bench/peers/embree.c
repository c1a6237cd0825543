/*
 * Embree traces in three dimensions, so rays lie in the plane z = 0 and shapes are user geometry. That is up
 * to twice as fast as its own quads and spheres, whether the rays go singly or in packets.
 */
#include "engine.h"
#include "setup.h"

#if HAVE_EMBREE == 3
#include <embree3/rtcore.h>
#else
#include <embree4/rtcore.h>
#endif
#include <stdlib.h>

/* Tall boxes make the builder's surface areas proportional to perimeters, which is what 2D rays meet. */
static const float half_height = 100;

typedef struct point {
    float x, y;
} point;

typedef struct outline {
    int point_count;
    cpBitmask category;
    float radius;
    point points[BENCH_MAX_POINTS];
} outline;

typedef struct embree_scene {
    scene base;
    RTCDevice device;
    RTCScene shapes;
    outline *outlines;
} embree_scene;

static embree_scene *own(scene *opened) {
    return (embree_scene *)opened;
}

static point to_point(cpVect v) {
    return (point){(float)v.x, (float)v.y};
}

static point seen_from(const struct RTCRay *ray, point p) {
    return (point){p.x - ray->org_x, p.y - ray->org_y};
}

static float cross(point a, point b) {
    return a.x * b.y - a.y * b.x;
}

static void bound(const struct RTCBoundsFunctionArguments *call) {
    const outline *shape = (const outline *)call->geometryUserPtr + call->primID;
    struct RTCBounds box = {INFINITY, INFINITY, -half_height, 0, -INFINITY, -INFINITY, half_height};
    for (int i = 0; i < shape->point_count; i++) {
        box.lower_x = fminf(box.lower_x, shape->points[i].x - shape->radius);
        box.lower_y = fminf(box.lower_y, shape->points[i].y - shape->radius);
        box.upper_x = fmaxf(box.upper_x, shape->points[i].x + shape->radius);
        box.upper_y = fmaxf(box.upper_y, shape->points[i].y + shape->radius);
    }
    *call->bounds_o = box;
}

static void offer(struct RTCRayHit *query, float alpha, point normal) {
    if (alpha >= 0 && alpha < query->ray.tfar) {
        query->ray.tfar = alpha;
        query->hit.Ng_x = normal.x;
        query->hit.Ng_y = normal.y;
    }
}

static void meet_circle(struct RTCRayHit *query, point path, const outline *circle) {
    point centre = seen_from(&query->ray, circle->points[0]);
    float length_squared = path.x * path.x + path.y * path.y;
    float room = length_squared * circle->radius * circle->radius - cross(centre, path) * cross(centre, path);
    if (room >= 0) {
        float alpha = (centre.x * path.x + centre.y * path.y - sqrtf(room)) / length_squared;
        offer(query, alpha, (point){alpha * path.x - centre.x, alpha * path.y - centre.y});
    }
}

/* The ray enters by the one edge that crosses its line from left to right. */
static void meet_polygon(struct RTCRayHit *query, point path, const outline *polygon) {
    point a = seen_from(&query->ray, polygon->points[polygon->point_count - 1]);
    for (int i = 0; i < polygon->point_count; i++) {
        point b = seen_from(&query->ray, polygon->points[i]);
        if (cross(a, path) <= 0 && cross(b, path) > 0) {
            offer(query, cross(a, b) / (cross(a, path) - cross(b, path)), (point){b.y - a.y, a.x - b.x});
            return;
        }
        a = b;
    }
}

/* A ray's `id` carries the categories that it meets. */
static void meet(const struct RTCIntersectFunctionNArguments *call) {
    const outline *shape = (const outline *)call->geometryUserPtr + call->primID;
    struct RTCRayHit *query = (struct RTCRayHit *)call->rayhit;
    if (!(shape->category & query->ray.id))
        return;
    point path = {query->ray.dir_x, query->ray.dir_y};
    if (shape->point_count == 1)
        meet_circle(query, path, shape);
    else
        meet_polygon(query, path, shape);
}

static scene *open_level(const bench_level *level) {
    embree_scene *made = allocate(1, sizeof *made);
    *made = (embree_scene){{&embree_engine}, rtcNewDevice("threads=1")};
    if (!made->device)
        give_up("Embree does not run on this processor");
    made->outlines = allocate(level->count, sizeof(outline));
    for (size_t i = 0; i < level->count; i++) {
        const bench_shape *shape = &level->shapes[i];
        made->outlines[i] = (outline){shape->point_count, shape->category, (float)shape->radius};
        for (int j = 0; j < shape->point_count; j++)
            made->outlines[i].points[j] = to_point(shape->points[j]);
    }
    RTCGeometry geometry = rtcNewGeometry(made->device, RTC_GEOMETRY_TYPE_USER);
    rtcSetGeometryUserPrimitiveCount(geometry, (unsigned)level->count);
    rtcSetGeometryUserData(geometry, made->outlines);
    rtcSetGeometryBoundsFunction(geometry, bound, NULL);
    rtcSetGeometryIntersectFunction(geometry, meet);
    rtcCommitGeometry(geometry);
    made->shapes = rtcNewScene(made->device);
    rtcSetSceneBuildQuality(made->shapes, RTC_BUILD_QUALITY_HIGH);
    rtcAttachGeometry(made->shapes, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(made->shapes);
    return &made->base;
}

static void close_scene(scene *opened) {
    rtcReleaseScene(own(opened)->shapes);
    rtcReleaseDevice(own(opened)->device);
    free(own(opened)->outlines);
    free(opened);
}

static void cast(scene *opened, const weft_ray *rays, weft_hit *hits, size_t count) {
    for (size_t i = 0; i < count; i++) {
        point from = to_point(rays[i].from);
        point path = to_point(cpvsub(rays[i].to, rays[i].from));
        struct RTCRayHit query = {{.org_x = from.x,
                                   .org_y = from.y,
                                   .dir_x = path.x,
                                   .dir_y = path.y,
                                   .tfar = 1,
                                   .mask = ~0U,
                                   .id = ~rays[i].scope.filter.ignores},
                                  {.geomID = RTC_INVALID_GEOMETRY_ID}};
#if HAVE_EMBREE == 3
        struct RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        rtcIntersect1(own(opened)->shapes, &context, &query);
#else
        rtcIntersect1(own(opened)->shapes, &query, NULL);
#endif
        hits[i].hit = query.ray.tfar < 1;
        hits[i].alpha = query.ray.tfar;
        hits[i].point = cpvlerp(rays[i].from, rays[i].to, query.ray.tfar);
        hits[i].normal = hits[i].hit ? cpvnormalize(cpv(query.hit.Ng_x, query.hit.Ng_y)) : cpvzero;
    }
}

const engine embree_engine = {
    .name = "Embree", .uses_floats = true, .open_level = open_level, .close = close_scene, .cast = cast};
