#include "collision/host_space.h"

#include "base/error.h"

#include <chipmunk/chipmunk_structs.h>
#include <string.h>

enum { MAX_HOST_VERTICES = (1 << 24) - 1 };

static void destroy_collider(heap *h, counted *item) {
    heap_give(h, item, collider_size(((collider *)item)->vertex_count));
}

const table_kind table_of_colliders = {.destroy = destroy_collider};

void host_space_open(host_space *hs, heap *h, cpSpace *space) {
    *hs = (host_space){.heap = h, .space = space, .shapes = table_empty(&table_of_colliders)};
}

void host_space_close(host_space *hs) {
    table_release(hs->heap, &hs->shapes);
    key_map_free(hs->heap, &hs->places);
    list_free(hs->heap, &hs->awake);
    list_free(hs->heap, &hs->was_awake);
    list_free(hs->heap, &hs->outline);
}

static const collider *copy_of(const host_space *hs, uint64_t hashid) {
    return (const collider *)table_item(&hs->shapes, hashid);
}

cpShape *host_space_shape(const host_space *hs, uint64_t id) {
    const collider *copy = copy_of(hs, id - WEFT_HOST_ID);
    return copy ? copy->shape : NULL;
}

static void run_out(host_space *hs) {
    hs->incomplete = true;
    hs->status = error_no_memory();
}

/* From the body's transform, since the shape's cached vertices are stale after cpBodySetPosition. */
static bool read_outline(host_space *hs, const cpShape *shape, hull *out) {
    const cpCircleShape *circle = (const cpCircleShape *)shape;
    const cpSegmentShape *segment = (const cpSegmentShape *)shape;
    const cpPolyShape *polygon = (const cpPolyShape *)shape;
    cpShapeType type = shape->klass->type;
    uint32_t count = type == CP_CIRCLE_SHAPE ? 1 : type == CP_SEGMENT_SHAPE ? 2 : (uint32_t)polygon->count;
    if (!list_reserve(hs->heap, &hs->outline, count))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        cpVect local = type == CP_CIRCLE_SHAPE    ? circle->c
                       : type == CP_SEGMENT_SHAPE ? (i ? segment->b : segment->a)
                                                  : polygon->planes[count + i].v0;
        hs->outline.items[i] = cpTransformPoint(shape->body->transform, local);
    }
    cpFloat radius = type == CP_CIRCLE_SHAPE ? circle->r : type == CP_SEGMENT_SHAPE ? segment->r : polygon->r;
    *out = (hull){hs->outline.items, count, radius};
    return true;
}

static bool within_limits(hull outline) {
    bool sound = outline.radius >= 0 && outline.radius <= WEFT_MAX_COORDINATE && outline.count > 0 &&
                 outline.count <= MAX_HOST_VERTICES;
    for (uint32_t i = 0; sound && i < outline.count; i++)
        sound = cpfabs(outline.vertices[i].x) <= WEFT_MAX_COORDINATE &&
                cpfabs(outline.vertices[i].y) <= WEFT_MAX_COORDINATE;
    return sound;
}

static bool same_collider(const collider *a, const collider *b, const cpVect *b_vertices) {
    return a->vertex_count == b->vertex_count && a->flags == b->flags && a->radius == b->radius &&
           a->owner.host_body == b->owner.host_body && a->filter.group == b->filter.group &&
           a->filter.categories == b->filter.categories && a->filter.ignores == b->filter.ignores &&
           a->friction == b->friction && a->elasticity == b->elasticity &&
           memcmp(a->vertices, b_vertices, a->vertex_count * sizeof(cpVect)) == 0; /* NOLINT: bits matter. */
}

static void forget(host_space *hs, uint64_t hashid) {
    const collider *copy = copy_of(hs, hashid);
    if (!heap_ready(hs->heap)) {
        run_out(hs);
        return;
    }
    if (key_map_get(&hs->places, (uintptr_t)copy->shape) == hashid + 1)
        key_map_remove(&hs->places, (uintptr_t)copy->shape);
    table_put(hs->heap, &hs->shapes, hashid, NULL);
    hs->removals++;
}

static void store(host_space *hs, const collider *header, const cpVect *vertices) {
    uint64_t hashid = header->id - WEFT_HOST_ID;
    size_t size = collider_size(header->vertex_count);
    collider *copy = heap_try(hs->heap, size);
    if (!copy || !key_map_put(hs->heap, &hs->places, (uintptr_t)header->shape, hashid + 1)) {
        if (copy)
            heap_give(hs->heap, copy, size);
        run_out(hs);
        return;
    }
    *copy = *header;
    memcpy(copy->vertices, vertices, header->vertex_count * sizeof *vertices);
    hs->newly_known += hashid >= hs->next_hashid && !copy_of(hs, hashid);
    table_put(hs->heap, &hs->shapes, hashid, &copy->count);
}

static void take_in(host_space *hs, cpShape *shape) {
    hull outline;
    if (hs->status == WEFT_ERR_MEMORY || !read_outline(hs, shape, &outline)) {
        run_out(hs);
        return;
    }
    static const cpVect origin = {0, 0};
    bool sound = within_limits(outline);
    outline =
        sound ? hull_from_outline(hs->outline.items, outline.count, outline.radius) : (hull){&origin, 1, 0};
    bool fixed = cpBodyGetType(shape->body) == CP_BODY_TYPE_STATIC;
    collider header = {
        .count = {1},
        .kind = WEFT_STATIC,
        .friction = shape->u,
        .elasticity = shape->e,
        .duration = INFINITY,
        .shape = shape,
        .id = WEFT_HOST_ID + shape->hashid,
        .owner.host_body = shape->body,
        /* One that cannot be used stays, to keep the counts right, as a point that meets nothing. */
        .filter = sound ? (weft_filter){shape->filter.group, shape->filter.categories, ~shape->filter.mask}
                        : (weft_filter){0},
        .flags =
            (COLLIDER_HOST | (shape->sensor ? COLLIDER_SENSOR : 0U) | (fixed ? COLLIDER_NEVER_MOVES : 0U)),
        .vertex_count = outline.count & MAX_HOST_VERTICES,
        .radius = outline.radius,
    };
    const collider *old = copy_of(hs, shape->hashid);
    if (old && same_collider(old, &header, outline.vertices))
        return;
    if (!sound)
        hs->status =
            error_set(WEFT_ERR_ARGUMENT,
                      "the host's shape %zu, in the order of adding, is not finite, is beyond %g or has "
                      "a negative radius; it is left out",
                      (size_t)shape->hashid, WEFT_MAX_COORDINATE);
    store(hs, &header, outline.vertices);
}

static void visit_resting(void *shape, void *hs) {
    take_in(hs, shape);
}

static void visit_awake(void *item, void *context) {
    host_space *hs = context;
    cpShape *shape = item;
    take_in(hs, shape);
    if (!list_push(hs->heap, &hs->awake, shape->hashid))
        run_out(hs);
}

/* The indexes compare addresses only, so the shape is not touched unless it is there. */
static bool still_in_space(const host_space *hs, uint64_t hashid) {
    cpShape *shape = copy_of(hs, hashid)->shape;
    return (cpSpatialIndexContains(hs->space->dynamicShapes, shape, hashid) ||
            cpSpatialIndexContains(hs->space->staticShapes, shape, hashid)) &&
           shape->hashid == hashid;
}

static size_t shapes_in_space(const host_space *hs) {
    return (size_t)cpSpatialIndexCount(hs->space->staticShapes) +
           (size_t)cpSpatialIndexCount(hs->space->dynamicShapes);
}

bool host_space_outdated(const host_space *hs) {
    return hs->space && (hs->incomplete || hs->space->shapeIDCounter - hs->next_hashid != hs->newly_known ||
                         shapes_in_space(hs) != hs->shapes.count);
}

bool host_space_stepped(const host_space *hs) {
    return hs->space && hs->space->stamp != hs->last_stamp && !hs->space->locked;
}

/* A shape that has left the dynamic index was removed, or moved a last time and fell asleep. */
static void look_at_awake(host_space *hs) {
    key_list last = hs->awake;
    hs->awake = hs->was_awake;
    hs->was_awake = last;
    hs->awake.count = 0;
    cpSpatialIndexEach(hs->space->dynamicShapes, visit_awake, hs);
    for (size_t i = 0; i < last.count; i++) {
        uint64_t hashid = last.items[i];
        if ((i < hs->awake.count && hs->awake.items[i] == hashid) || !copy_of(hs, hashid))
            continue;
        if (!still_in_space(hs, hashid))
            forget(hs, hashid);
        else if (!cpSpatialIndexContains(hs->space->dynamicShapes, copy_of(hs, hashid)->shape, hashid))
            take_in(hs, copy_of(hs, hashid)->shape);
    }
}

static void look_at_resting(host_space *hs) {
    cpSpatialIndexEach(hs->space->staticShapes, visit_resting, hs);
    size_t wanted = shapes_in_space(hs);
    for (uint64_t hashid = 0; hs->shapes.count > wanted && table_seek(&hs->shapes, &hashid); hashid++)
        if (!still_in_space(hs, hashid))
            forget(hs, hashid);
}

/* Whether the host has stepped so long that a sleeper may have woken, moved and gone to sleep again unseen.
 */
static bool looked_away(const host_space *hs) {
    cpTimestamp steps = hs->space->stamp - hs->last_stamp;
    return steps > 1 && steps * hs->space->curr_dt >= hs->space->sleepTimeThreshold;
}

static weft_status look(host_space *hs, bool everywhere) {
    if (!hs->space)
        return WEFT_OK;
    hs->status = WEFT_OK;
    look_at_awake(hs);
    if (everywhere || host_space_outdated(hs) || looked_away(hs))
        look_at_resting(hs);
    hs->incomplete = hs->status == WEFT_ERR_MEMORY;
    hs->next_hashid = hs->space->shapeIDCounter;
    hs->newly_known = 0;
    hs->last_stamp = hs->space->stamp;
    return hs->status;
}

weft_status host_space_scan(host_space *hs) {
    return look(hs, true);
}

weft_status host_space_update(host_space *hs) {
    return look(hs, false);
}

weft_status host_space_take(host_space *hs, cpShape *shape) {
    if (shape->space && shape->space != hs->space)
        return error_set(WEFT_ERR_ARGUMENT, "shape is in another space than this world's");
    hs->status = WEFT_OK;
    uint64_t place = key_map_get(&hs->places, (uintptr_t)shape);
    if (place && (!shape->space || shape->hashid != place - 1))
        forget(hs, place - 1);
    if (shape->space)
        take_in(hs, shape);
    return hs->status;
}
