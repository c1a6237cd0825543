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

/* Appends it and its vertices to the scratch lists. Its pointer lasts only until the next shape is read. */
static void read_shape(loader *l, bool may_be_gap) {
    reader *in = &l->in;
    weft_shape shape = {0};
    read_record(l, weft_shape_schema(), &shape);
    if (shape.kind == WEFT_POLYGON)
        shape.vertex_count = (int)get_between(in, "a polygon's count of vertices", 3, WEFT_MAX_VERTICES);
    for (int i = 0; !in->status && i < shape.vertex_count; i++)
        reader_got(in, list_push(l->heap, &l->vertex_scratch, get_any_vector(in)));
    if (in->status)
        return;
    if (shape.vertex_count)
        shape.vertices = l->vertex_scratch.items + l->vertex_scratch.count - shape.vertex_count;
    if (!(may_be_gap && is_gap(&shape)) && shape_check(&shape)) {
        error_prefix("shapes[%zu].", l->shape_scratch.count);
        reader_adopt_error(in);
    }
    reader_got(in, list_push(l->heap, &l->shape_scratch, shape));
}

/* The scratch lists' shapes, then their vertices. NULL when memory runs out. */
static blob *copy_shapes(const loader *l) {
    size_t count = l->shape_scratch.count, vertex_bytes = l->vertex_scratch.count * sizeof(cpVect);
    blob *copies = blob_make(l->heap, count * sizeof(weft_shape) + vertex_bytes);
    if (!copies)
        return NULL;
    weft_shape *shapes = memcpy(copies->bytes, l->shape_scratch.items, count * sizeof *shapes);
    cpVect *vertices = (cpVect *)(shapes + count);
    if (vertex_bytes)
        memcpy(vertices, l->vertex_scratch.items, vertex_bytes);
    for (size_t i = 0; i < count; vertices += shapes[i++].vertex_count)
        if (shapes[i].vertex_count)
            shapes[i].vertices = vertices;
    return copies;
}

static blob *read_shapes(loader *l, uint32_t count) {
    l->shape_scratch.count = l->vertex_scratch.count = 0;
    for (uint32_t i = 0; !l->in.status && i < count; i++)
        read_shape(l, l->in.format > 1 && i + 1 < count);
    if (l->in.status || !count)
        return NULL;
    blob *shapes = copy_shapes(l);
    reader_got(&l->in, shapes);
    return shapes;
}

blob *load_shapes(loader *l, weft_body_def *def) {
    uint32_t count = (uint32_t)get_between(&l->in, "a body's count of shapes", 0,
                                           def->kind == WEFT_STATIC ? INT32_MAX : WEFT_MAX_MOVING_SHAPES);
    blob *shapes = count == 1 ? get_earlier_piece(&l->in, &l->shapes) : NULL;
    if (!shapes) {
        shapes = read_shapes(l, count);
        if (count == 1)
            read_pieces_add(&l->in, l->heap, &l->shapes, shapes);
    }
    def->shapes = blob_items(shapes, weft_shape);
    def->shape_count = (int)count;
    return shapes;
}
