/* A body's shapes. */
#include "saving/records.h"

static void save_shape(writer *out, const weft_shape *shape) {
    put_unsigned(out, shape->kind);
    put_vector(out, shape->a);
    put_vector(out, shape->b);
    put_number(out, shape->radius);
    put_unsigned(out, shape->filter.group);
    put_unsigned(out, shape->filter.categories);
    put_unsigned(out, shape->filter.ignores);
    put_unsigned(out, shape->sensor);
    put_vector(out, shape->one_way);
    put_number(out, shape->friction);
    put_number(out, shape->elasticity);
    if (shape->kind == WEFT_POLYGON)
        put_unsigned(out, (uint64_t)shape->vertex_count);
    for (int i = 0; i < shape->vertex_count; i++)
        put_vector(out, shape->vertices[i]);
}

static void put_only_shape(void *out, counted *geometry) {
    save_shape(out, &((shape_geometry *)geometry)->shape);
}

void save_shapes(saver *s, const body *b) {
    put_unsigned(&s->out, b->shape_count);
    if (b->shape_count == 1) {
        put_piece(&s->out, &s->shapes, &b->first->source.geometry->count, put_only_shape, &s->out);
        return;
    }
    for (uint32_t i = 0; i < b->shape_count; i++)
        save_shape(&s->out, body_shape(b, i));
}

/* A shape's kind decides which of a and b count; the others may hold anything. */
static cpVect get_any_vector(reader *in) {
    cpFloat x = number_of(get_bits(in));
    return cpv(x, number_of(get_bits(in)));
}

/* Appends it and its vertices to the scratch lists. shape_check is yet to see it. */
static void read_shape(loader *l) {
    reader *in = &l->in;
    weft_shape shape = {.kind = (weft_shape_kind)get_between(in, "a shape's kind", 0, WEFT_POLYGON)};
    shape.a = get_any_vector(in);
    shape.b = get_any_vector(in);
    shape.radius = number_of(get_bits(in));
    shape.filter.group = get_unsigned(in);
    shape.filter.categories = (cpBitmask)get_between(in, "a shape's categories", 0, CP_ALL_CATEGORIES);
    shape.filter.ignores = (cpBitmask)get_between(in, "what a shape ignores", 0, CP_ALL_CATEGORIES);
    shape.sensor = get_between(in, "a shape's sensor flag", 0, 1);
    shape.one_way = get_any_vector(in);
    shape.friction = number_of(get_bits(in));
    shape.elasticity = number_of(get_bits(in));
    if (shape.kind == WEFT_POLYGON)
        shape.vertex_count = (int)get_between(in, "a polygon's count of vertices", 3, WEFT_MAX_VERTICES);
    for (int i = 0; !in->status && i < shape.vertex_count; i++)
        reader_got(in, list_push(l->heap, &l->vertex_scratch, get_any_vector(in)));
    reader_got(in, list_push(l->heap, &l->shape_scratch, shape));
}

/* The shapes, then their vertices. NULL when memory runs out. */
static blob *copy_shapes(heap *h, const weft_shape *shapes, uint32_t count) {
    size_t size = count * sizeof *shapes;
    for (uint32_t i = 0; i < count; i++)
        size += (size_t)shapes[i].vertex_count * sizeof(cpVect);
    blob *copies = blob_make(h, size);
    if (!copies)
        return NULL;
    weft_shape *copy = memcpy(copies->bytes, shapes, count * sizeof *shapes);
    cpVect *vertices = (cpVect *)(copy + count);
    for (uint32_t i = 0; i < count; vertices += copy[i++].vertex_count)
        if (copy[i].vertex_count)
            copy[i].vertices =
                memcpy(vertices, shapes[i].vertices, (size_t)copy[i].vertex_count * sizeof *vertices);
    return copies;
}

static blob *read_shapes(loader *l, uint32_t count) {
    l->shape_scratch.count = l->vertex_scratch.count = 0;
    while (!l->in.status && l->shape_scratch.count < count)
        read_shape(l);
    for (size_t i = 0, vertices = 0; !l->in.status && i < count; i++) {
        weft_shape *shape = &l->shape_scratch.items[i];
        shape->vertices = shape->vertex_count ? l->vertex_scratch.items + vertices : NULL;
        vertices += (size_t)shape->vertex_count;
        if (shape->kind && shape_check(shape)) {
            error_prefix("shapes[%zu].", i);
            reader_adopt_error(&l->in);
        }
    }
    if (l->in.status || !count)
        return NULL;
    blob *shapes = copy_shapes(l->heap, l->shape_scratch.items, count);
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
