#include "bodies/body.h"

#include "bodies/horizon.h"

#include <string.h>

static size_t body_size(uint32_t shape_count) {
    return sizeof(body) + shape_count * sizeof(proxy *);
}

static void discard(heap *h, body *b, uint32_t proxies_made) {
    for (uint32_t i = 0; i < proxies_made; i++)
        proxy_release(h, b->proxies[i]);
    blob_release(h, &b->shapes);
    heap_free(h, b, body_size(b->shape_count));
}

static void destroy_body(heap *h, counted *item) {
    discard(h, (body *)item, ((body *)item)->shape_count);
}

const table_kind table_of_bodies = {.destroy = destroy_body};

void body_release(heap *h, body *b) {
    if (--b->count.refs == 0)
        destroy_body(h, &b->count);
}

blob *body_copy_shapes(heap *h, const weft_shape *shapes, uint32_t count) {
    size_t size = count * sizeof *shapes;
    for (uint32_t i = 0; i < count; i++)
        size += shapes[i].kind == WEFT_POLYGON ? (size_t)shapes[i].vertex_count * sizeof(cpVect) : 0;
    blob *copies = blob_make(h, size);
    if (!copies)
        return NULL;
    weft_shape *copy = blob_items(copies, weft_shape);
    cpVect *vertices = (cpVect *)(copy + count);
    for (const weft_shape *shape = shapes; shape < shapes + count; shape++, copy++) {
        *copy = *shape;
        copy->vertices = NULL;
        copy->vertex_count = 0;
        if (shape->kind == WEFT_POLYGON) {
            copy->vertices =
                memcpy(vertices, shape->vertices, (size_t)shape->vertex_count * sizeof *vertices);
            copy->vertex_count = shape->vertex_count;
            vertices += shape->vertex_count;
        }
    }
    return copies;
}

static cpVect direction_of(cpVect v) {
    cpFloat longest = cpfmax(cpfabs(v.x), cpfabs(v.y));
    return cpvnormalize(cpv(v.x / longest, v.y / longest));
}

static proxy *make_proxy(body_maker *m, const body *b, uint32_t index, cpVect rotation) {
    const weft_shape *shape = &body_shapes(b)[index];
    cpVect vertices[WEFT_MAX_VERTICES];
    hull placed = shape_place(shape, b->plan.origin, rotation, vertices);
    proxy *c = try_alloc(m->heap, proxy_size(placed.count));
    if (!c)
        return NULL;
    bool one_way = !cpveql(shape->one_way, cpvzero);
    *c = (proxy){
        .count = {1},
        .kind = b->kind,
        .response = b->response,
        .pace = HORIZON_FIRST_PACE,
        .stamp = ++m->next_stamp,
        .friction = shape->friction,
        .elasticity = shape->elasticity,
        .one_way = one_way ? cpvrotate(direction_of(shape->one_way), rotation) : cpvzero,
        .duration = b->kind == WEFT_RIGID ? m->dt : b->plan.duration,
        .start = b->plan.start,
        .velocity = b->plan.velocity,
        .id = b->id,
        .owner.object = b->object,
        .filter = shape->filter,
        .shape_index = (int32_t)index,
        .flags = ((shape->sensor ? PROXY_SENSOR : 0U) | (one_way ? PROXY_ONE_WAY : 0U) |
                  (cpveql(b->plan.velocity, cpvzero) ? 0U : PROXY_MOVING) |
                  (b->kind == WEFT_STATIC ? PROXY_NEVER_MOVES : 0U)),
        .vertex_count = (uint16_t)placed.count,
        .radius = placed.radius,
    };
    if (!c->filter.categories)
        c->filter.categories = 1;
    memcpy(c->vertices, placed.vertices, placed.count * sizeof *placed.vertices);
    return c;
}

body *body_remake(body_maker *m, const body *draft, const body *old) {
    body *b = try_alloc(m->heap, body_size(draft->shape_count));
    if (!b)
        return NULL;
    *b = *draft;
    b->count.refs = 1;
    blob_retain(b->shapes);
    cpVect rotation = b->angle == 0 ? cpv(1, 0) : cpvforangle(b->angle);
    for (uint32_t i = 0; i < b->shape_count; i++) {
        b->proxies[i] = make_proxy(m, b, i, rotation);
        if (!b->proxies[i]) {
            discard(m->heap, b, i);
            return NULL;
        }
        if (old)
            b->proxies[i]->pace = old->proxies[i]->pace;
    }
    return b;
}

body *body_make(body_maker *m, uint64_t id, weft_object *object, const weft_body_def *def, instant now) {
    body draft = {
        .kind = (uint8_t)def->kind,
        .response = (uint8_t)def->on_bump,
        .id = id,
        .object = object,
        .plan = plan_from(def->position, def->velocity, now),
        .angle = def->angle,
        .mass = def->mass > 0 ? def->mass : 1,
        .before = {def->position, def->angle},
    };
    const weft_shape *shapes = body_def_shapes(def, &draft.shape_count);
    if (draft.shape_count && !(draft.shapes = body_copy_shapes(m->heap, shapes, draft.shape_count)))
        return NULL;
    body *b = body_remake(m, &draft, NULL);
    blob_release(m->heap, &draft.shapes);
    return b;
}

void body_draft_jump(body *draft, weft_pose to) {
    draft->plan.origin = to.position;
    draft->angle = to.angle;
    draft->before = to;
}

void body_set_travel(body *b, cpVect velocity) {
    b->plan.velocity = velocity;
    for (uint32_t i = 0; !cpveql(velocity, cpvzero) && i < b->shape_count; i++) {
        b->proxies[i]->velocity = velocity;
        b->proxies[i]->flags |= PROXY_MOVING;
    }
}

weft_pose body_pose_at_tick(const body *b, weft_tick tick, cpFloat dt) {
    instant start = b->plan.start;
    if (tick < start.tick || (tick == start.tick && start.offset > 0))
        return b->before;
    return (weft_pose){plan_position(&b->plan, (instant){tick, 0}, dt), b->angle};
}

body body_draft(const body *old, cpVect velocity, instant now, cpFloat dt) {
    body draft = *old;
    draft.plan = plan_from(plan_position(&old->plan, now, dt), velocity, now);
    draft.before = body_pose_at_tick(old, now.offset > 0 ? now.tick : now.tick - 1, dt);
    draft.carry = (carry){0};
    if (old->plan.start.tick != now.tick)
        draft.blocks = 0;
    return draft;
}
