#include "chipmunk/host_space.h"

#include "base/error.h"

#include <chipmunk/chipmunk_structs.h>
#include <string.h>

enum { MAX_HOST_VERTICES = (1 << 24) - 1, SLEEPER_LOOKAHEAD = 8, SHAPE_COUNT_BITS = 16 };

void host_space_open(host_space *hs, heap *h, cpSpace *space) {
    *hs = (host_space){.heap = h, .space = space, .shapes = table_empty(&table_of_proxies)};
}

void host_space_close(host_space *hs) {
    table_release(hs->heap, &hs->shapes);
    key_map_free(hs->heap, &hs->places);
    key_map_free(hs->heap, &hs->sleepers);
    list_free(hs->heap, &hs->awake);
    list_free(hs->heap, &hs->was_awake);
    list_free(hs->heap, &hs->outline);
}

static const proxy *copy_of(const host_space *hs, uint64_t hashid) {
    return (const proxy *)table_item(&hs->shapes, hashid);
}

cpShape *host_space_shape(const host_space *hs, uint64_t id) {
    const proxy *copy = copy_of(hs, id - WEFT_HOST_ID);
    return copy ? copy->source.host_shape : NULL;
}

static void run_out(host_space *hs) {
    hs->incomplete = true;
    hs->status = error_no_memory();
}

/* Whether cpSpaceStep is calling position functions, so that some bodies have moved and others have not. The
 * space's lock does not show that, since iterators and queries take the lock too. A step raises the space's
 * stamp before it moves the bodies, and straight afterwards copies the stamp to the first member of the
 * newest contact buffer. */
static bool is_integrating(const cpSpace *space) {
    const cpTimestamp *moved = (const cpTimestamp *)space->contactBuffersHead;
    return space->locked && space->stamp != (moved ? *moved : 0);
}

static cpTimestamp steps_taken(const cpSpace *space) {
    return space->stamp - is_integrating(space);
}

/* Reads the outline through the body's transform, since the shape's cached vertices are stale after
 * cpBodySetPosition. While a step is moving the bodies, the cached vertices are read instead: only they are
 * consistent, and Chipmunk's own queries see them. */
static bool read_outline(host_space *hs, const cpShape *shape, hull *out) {
    const cpCircleShape *circle = (const cpCircleShape *)shape;
    const cpSegmentShape *segment = (const cpSegmentShape *)shape;
    const cpPolyShape *polygon = (const cpPolyShape *)shape;
    cpShapeType type = shape->klass->type;
    uint32_t count = type == CP_CIRCLE_SHAPE ? 1 : type == CP_SEGMENT_SHAPE ? 2 : (uint32_t)polygon->count;
    if (!list_reserve(hs->heap, &hs->outline, count))
        return false;
    bool cached = is_integrating(hs->space) && cpBodyGetType(shape->body) != CP_BODY_TYPE_STATIC;
    for (uint32_t i = 0; i < count; i++) {
        cpVect local = type == CP_CIRCLE_SHAPE    ? circle->c
                       : type == CP_SEGMENT_SHAPE ? (i ? segment->b : segment->a)
                                                  : polygon->planes[count + i].v0;
        hs->outline.items[i] = !cached                    ? cpTransformPoint(shape->body->transform, local)
                               : type == CP_CIRCLE_SHAPE  ? circle->tc
                               : type == CP_SEGMENT_SHAPE ? (i ? segment->tb : segment->ta)
                                                          : polygon->planes[i].v0;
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

static bool same_proxy(const proxy *a, const proxy *b, const cpVect *b_vertices) {
    return a->vertex_count == b->vertex_count && a->flags == b->flags && a->radius == b->radius &&
           a->owner.host_body == b->owner.host_body && a->filter.group == b->filter.group &&
           a->filter.categories == b->filter.categories && a->filter.ignores == b->filter.ignores &&
           a->friction == b->friction && a->elasticity == b->elasticity &&
           memcmp(a->vertices, b_vertices, a->vertex_count * sizeof(cpVect)) == 0; /* NOLINT: bits matter. */
}

static bool is_static(const proxy *copy) {
    return copy && (copy->flags & PROXY_NEVER_MOVES);
}

static void forget(host_space *hs, uint64_t hashid) {
    const proxy *copy = copy_of(hs, hashid);
    if (!heap_ready(hs->heap)) {
        run_out(hs);
        return;
    }
    if (key_map_get(&hs->places, (uintptr_t)copy->source.host_shape) == hashid + 1)
        key_map_remove(&hs->places, (uintptr_t)copy->source.host_shape);
    key_map_remove(&hs->sleepers, (uintptr_t)copy->owner.host_body);
    hs->static_count -= is_static(copy);
    table_put(hs->heap, &hs->shapes, hashid, NULL);
    hs->removals++;
}

static void store(host_space *hs, const proxy *header, const cpVect *vertices) {
    uint64_t hashid = header->id - WEFT_HOST_ID;
    size_t size = proxy_size(header->vertex_count);
    proxy *copy = try_alloc(hs->heap, size);
    if (!copy || !key_map_put(hs->heap, &hs->places, (uintptr_t)header->source.host_shape, hashid + 1)) {
        if (copy)
            heap_free(hs->heap, copy, size);
        run_out(hs);
        return;
    }
    *copy = *header;
    memcpy(copy->vertices, vertices, header->vertex_count * sizeof *vertices);
    const proxy *old = copy_of(hs, hashid);
    hs->newly_known += hashid >= hs->next_hashid && !old;
    hs->static_count = hs->static_count + is_static(copy) - is_static(old);
    key_map_remove(&hs->sleepers, (uintptr_t)copy->owner.host_body);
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
    hs->rogue_bodies |= shape->body->space != hs->space;
    proxy header = {
        .count = {1},
        .response = RESPONSE_FIXED,
        .friction = shape->u,
        .elasticity = shape->e,
        .source.host_shape = shape,
        .id = WEFT_HOST_ID + shape->hashid,
        .owner.host_body = shape->body,
        /* A shape that cannot be used stays, to keep the counts right, as a point that meets nothing. */
        .filter = sound ? (weft_filter){shape->filter.group, shape->filter.categories, ~shape->filter.mask}
                        : (weft_filter){0},
        .flags = (PROXY_HOST | (shape->sensor ? PROXY_SENSOR : 0U) | (fixed ? PROXY_NEVER_MOVES : 0U)),
        .vertex_count = outline.count & MAX_HOST_VERTICES,
        .radius = outline.radius,
    };
    const proxy *old = copy_of(hs, shape->hashid);
    if (old && same_proxy(old, &header, outline.vertices))
        return;
    if (!sound)
        hs->status =
            error_set(WEFT_ERR_ARGUMENT,
                      "the host's shape %zu, in the order of adding, is not finite, is beyond %g or has "
                      "a negative radius; it is left out",
                      (size_t)shape->hashid, WEFT_MAX_COORDINATE);
    store(hs, &header, outline.vertices);
}

/* Returns how many shapes the body has. */
static size_t take_in_body(host_space *hs, const cpBody *body) {
    size_t count = 0;
    for (cpShape *shape = body->shapeList; shape; shape = shape->next, count++)
        take_in(hs, shape);
    return count;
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

/* The indexes compare addresses only, so a shape that may have been freed is read only if an index has it. */
static bool still_in_space(const host_space *hs, uint64_t hashid) {
    cpShape *shape = copy_of(hs, hashid)->source.host_shape;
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
    return hs->space && steps_taken(hs->space) != hs->last_stamp;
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
        else if (!cpSpatialIndexContains(hs->space->dynamicShapes, copy_of(hs, hashid)->source.host_shape,
                                         hashid))
            take_in(hs, copy_of(hs, hashid)->source.host_shape);
    }
}

/* A body that is woken while the space is locked stays in the static index until the lock is released. */
static void each_sleeper(host_space *hs, void (*visit)(host_space *hs, const cpBody *body)) {
    const cpArray *groups = hs->space->sleepingComponents, *roused = hs->space->rousedBodies;
    for (int i = 0; i < groups->num; i++) {
        if (i + SLEEPER_LOOKAHEAD < groups->num)
            prefetch_lines(&((const cpBody *)groups->arr[i + SLEEPER_LOOKAHEAD])->transform, 3);
        for (const cpBody *body = groups->arr[i]; body; body = body->sleeping.next)
            visit(hs, body);
    }
    for (int i = 0; i < roused->num; i++)
        visit(hs, roused->arr[i]);
}

/* The low SHAPE_COUNT_BITS bits are zero. Each look needs a digest for every sleeping body, and hash_bytes is
 * too slow for that. */
static uint64_t pose_digest(const cpTransform *t) {
    uint64_t words[4], digest = 0;
    memcpy(words, (cpFloat[]){t->a, t->b, t->tx, t->ty}, sizeof words);
    for (size_t i = 0; i < 4; i++) {
        digest = (digest ^ words[i] ^ words[i] >> 32) * 0x9e3779b97f4a7c15U;
        digest ^= digest >> 29;
    }
    return digest << SHAPE_COUNT_BITS;
}

/* The body may have woken, moved and gone to sleep again since the last look, and Chipmunk keeps no record of
 * that. The first body of a group cannot stand for the rest, since it may have stayed in place while others
 * moved. */
static void look_at_sleeper(host_space *hs, const cpBody *body) {
    uint64_t pose = pose_digest(&body->transform), known = key_map_get(&hs->sleepers, (uintptr_t)body);
    if (known && known >> SHAPE_COUNT_BITS == pose >> SHAPE_COUNT_BITS) {
        hs->sleeping_count += known - pose;
        return;
    }
    size_t count = take_in_body(hs, body);
    hs->sleeping_count += count;
    /* What is read while bodies are being moved may be older than the pose. */
    if (!count || count >> SHAPE_COUNT_BITS || is_integrating(hs->space))
        return;
    if (hs->status == WEFT_ERR_MEMORY || !key_map_put(hs->heap, &hs->sleepers, (uintptr_t)body, pose + count))
        run_out(hs);
}

/* A body lists its newest shapes first. */
static void look_for_new_shapes(host_space *hs, const cpBody *body) {
    for (cpShape *shape = body->shapeList; shape && shape->hashid >= hs->next_hashid; shape = shape->next)
        take_in(hs, shape);
}

/* Whether the hashids that were never seen belonged to shapes that were added and then removed. The host's
 * reports of removals alone do not prove that, since a removed shape has lost its hashid, and may be named
 * twice or late. */
static bool removals_explain_counts(host_space *hs) {
    const cpSpace *space = hs->space;
    if (hs->incomplete || hs->rogue_bodies ||
        space->shapeIDCounter - hs->next_hashid - hs->newly_known > hs->unseen_removals ||
        shapes_in_space(hs) != hs->shapes.count)
        return false;
    look_for_new_shapes(hs, space->staticBody);
    for (int i = 0; i < space->staticBodies->num; i++)
        look_for_new_shapes(hs, space->staticBodies->arr[i]);
    each_sleeper(hs, look_for_new_shapes);
    return shapes_in_space(hs) == hs->shapes.count;
}

/* A copy of a shape that could move, but is now neither awake nor asleep, means that its body became static.
 */
static bool has_unseen_static_body(const host_space *hs) {
    return hs->shapes.count - hs->static_count > hs->awake.count + hs->sleeping_count;
}

/* cpBodySetType adds to the end of the space's list, so the search starts there. Returns whether all such
 * bodies were found. */
static bool find_new_static_bodies(host_space *hs) {
    const cpArray *bodies = hs->space->staticBodies;
    for (int i = bodies->num; i > 0 && has_unseen_static_body(hs); i--)
        take_in_body(hs, bodies->arr[i - 1]);
    return !has_unseen_static_body(hs);
}

static void look_at_resting(host_space *hs) {
    hs->scans++;
    cpSpatialIndexEach(hs->space->staticShapes, visit_resting, hs);
    size_t wanted = shapes_in_space(hs);
    for (uint64_t hashid = 0; hs->shapes.count > wanted && table_seek(&hs->shapes, &hashid); hashid++)
        if (!still_in_space(hs, hashid))
            forget(hs, hashid);
}

static weft_status look(host_space *hs, bool everywhere) {
    if (!hs->space)
        return WEFT_OK;
    hs->status = WEFT_OK;
    look_at_awake(hs);
    hs->sleeping_count = 0;
    each_sleeper(hs, look_at_sleeper);
    if (everywhere || (host_space_outdated(hs) && !removals_explain_counts(hs)) ||
        !find_new_static_bodies(hs))
        look_at_resting(hs);
    hs->incomplete = hs->status == WEFT_ERR_MEMORY;
    hs->next_hashid = hs->space->shapeIDCounter;
    hs->newly_known = hs->unseen_removals = 0;
    hs->last_stamp = steps_taken(hs->space);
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
    else
        hs->unseen_removals += !place;
    return hs->status;
}
