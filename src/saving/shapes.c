/* A body's shapes. A gap is a row with no field, which version 1 does not have. */
#include "saving/rows.h"

static void save_shape(saver *s, const weft_shape *shape) {
    save_record(s, weft_shape_schema(), shape);
    if (shape->kind == WEFT_POLYGON)
        put_unsigned(&s->out, (uint64_t)shape->vertex_count);
    for (int i = 0; i < shape->vertex_count; i++)
        put_vector(&s->out, shape->vertices[i]);
}

static void put_only_shape(void *s, counted *geometry) {
    save_shape(s, &((shape_geometry *)geometry)->shape);
}

void save_shapes(saver *s, const body *b) {
    put_unsigned(&s->out, b->shape_count);
    if (b->shape_count == 1) {
        put_piece(&s->out, &s->shapes, &b->first->source.geometry->count, put_only_shape, s);
        return;
    }
    weft_shape gap = {0};
    schema_reset(weft_shape_schema(), &gap);
    for (uint32_t i = 0; i < b->shape_count; i++)
        save_shape(s, body_proxy(b, i) ? body_shape(b, i) : &gap);
}

static bool is_gap(const weft_shape *shape) {
    weft_shape gap = {0};
    schema_reset(weft_shape_schema(), &gap);
    return !schema_difference(weft_shape_schema(), shape, &gap);
}

/* The caller gets one count on the result. NULL for a gap, and after a refusal. */
static shape_geometry *read_shape(loader *l, uint32_t index, bool may_be_gap) {
    reader *in = &l->in;
    cpVect vertices[WEFT_MAX_VERTICES];
    weft_shape shape = {0};
    read_record(l, weft_shape_schema(), &shape);
    if (shape.kind == WEFT_POLYGON) {
        shape.vertex_count = (int)get_between(in, "a polygon's count of vertices", 3, WEFT_MAX_VERTICES);
        shape.vertices = vertices;
    }
    for (int i = 0; i < shape.vertex_count; i++)
        vertices[i] = get_any_vector(in);
    if (in->status || (may_be_gap && is_gap(&shape)))
        return NULL;
    if (shape_check(&shape)) {
        error_prefix("shapes[%u].", index);
        reader_adopt_error(in);
        return NULL;
    }
    shape_geometry *g = geometry_share(l->heap, &l->world->bodies.maker.shapes, &shape);
    reader_got(in, g != NULL);
    return g;
}

static bool has_room_for_one(loader *l, shape_list *list) {
    return reader_got(&l->in, list->count < list->capacity || list_reserve(l->heap, list, list->count + 1));
}

/* The same for a body's only shape, which is saved as a piece: see repeats.h. */
static shape_geometry *read_only_shape(loader *l) {
    shape_list *known = &l->shape_pieces;
    size_t number = get_piece_number(&l->in, known->count);
    if (number)
        return geometry_retain(known->items[number - 1]);
    shape_geometry *g = has_room_for_one(l, known) ? read_shape(l, 0, false) : NULL;
    if (g)
        known->items[known->count++] = geometry_retain(g);
    return g;
}

void load_shapes(loader *l, weft_body_kind kind) {
    shape_list *shapes = &l->body_shapes;
    uint32_t count = (uint32_t)get_between(&l->in, "a body's count of shapes", 0,
                                           kind == WEFT_STATIC ? INT32_MAX : WEFT_MAX_MOVING_SHAPES);
    for (uint32_t i = 0; i < count && has_room_for_one(l, shapes); i++)
        shapes->items[shapes->count++] =
            count == 1 ? read_only_shape(l) : read_shape(l, i, l->in.format > 1 && i + 1 < count);
}

void release_shapes(heap *h, shape_list *shapes) {
    for (size_t i = 0; i < shapes->count; i++)
        if (shapes->items[i])
            geometry_release(h, shapes->items[i]);
    shapes->count = 0;
}
