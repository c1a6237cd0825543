#include "props.h"

#define SHUTTLE_REST_TICKS 50

typedef struct prop {
    color paint;
} prop;

typedef struct shuttle {
    cpVect ends[2];
    cpFloat speed;
    int next;
} shuttle;

static void shuttle_script(weft_world *w, weft_object *self, void *data) {
    (void)self;
    shuttle *route = data;
    weft_go_to(w, route->ends[route->next != 0], route->speed);
    weft_sleep(w, SHUTTLE_REST_TICKS);
    route->next = !route->next;
    weft_repeat(w);
}

static const weft_member prop_members[] = {WEFT_MEMBER(prop, paint, WEFT_MEMBER_UINT)};
static const weft_member shuttle_members[] = {WEFT_FIXED_ARRAY(shuttle, ends, WEFT_MEMBER_VECT),
                                              WEFT_MEMBER(shuttle, speed, WEFT_MEMBER_FLOAT),
                                              WEFT_MEMBER(shuttle, next, WEFT_MEMBER_INT)};

const weft_type prop_type = {.name = "prop", WITH_MEMBERS(prop, prop_members)};
const weft_type shuttle_type = {
    .name = "shuttle", WITH_SCRIPT(shuttle_script), WITH_MEMBERS(shuttle, shuttle_members)};

weft_object *spawn_body(stage *s, const weft_type *type, const void *data, weft_body_def body) {
    weft_object *object = weft_spawn(s->world, type, data);
    if (object && weft_set_body(s->world, object, &body) == WEFT_OK)
        return object;
    stage_fail(s, "%s", weft_last_error());
    return NULL;
}

weft_object *spawn_prop(stage *s, color paint, weft_body_def body) {
    return spawn_body(s, &prop_type, &(prop){paint}, body);
}

weft_object *spawn_fixed(stage *s, color paint, cpVect at, weft_shape shape) {
    return spawn_prop(s, paint, (weft_body_def){.kind = WEFT_STATIC, .position = at, .shape = shape});
}

weft_object *spawn_shuttle(stage *s, weft_shape shape, cpVect from, cpVect to, cpFloat speed) {
    return spawn_body(s, &shuttle_type, &(shuttle){{from, to}, speed, 0},
                      (weft_body_def){.position = from, .shape = shape, .on_bump = WEFT_PUSH});
}

size_t count_objects(weft_world *w, const weft_type *type) {
    size_t count = 0;
    for (weft_object *o = NULL; (o = weft_next(w, type, o));)
        count++;
    return count;
}

void make_room(weft_world *w, const weft_type *type, size_t most) {
    if (count_objects(w, type) >= most)
        weft_destroy(w, weft_next(w, type, NULL));
}

static int corners_of(const weft_shape *shape, weft_pose pose, cpVect *corners) {
    cpTransform place = cpTransformRigid(pose.position, pose.angle);
    bool polygon = shape->kind == WEFT_POLYGON;
    corners[0] = cpTransformPoint(place, polygon ? shape->vertices[0] : shape->a);
    if (polygon) {
        for (int i = 1; i < shape->vertex_count; i++)
            corners[i] = cpTransformPoint(place, shape->vertices[i]);
        return shape->vertex_count;
    }
    if (shape->kind != WEFT_BOX) {
        corners[1] = cpTransformPoint(place, shape->b);
        return shape->kind == WEFT_CIRCLE ? 1 : 2;
    }
    corners[1] = cpTransformPoint(place, cpv(shape->b.x, shape->a.y));
    corners[2] = cpTransformPoint(place, shape->b);
    corners[3] = cpTransformPoint(place, cpv(shape->a.x, shape->b.y));
    return 4;
}

void draw_shape(canvas *c, const weft_shape *shape, weft_pose pose, color paint) {
    cpVect corners[WEFT_MAX_VERTICES];
    int count = corners_of(shape, pose, corners);
    if (count == 1)
        canvas_disc(c, corners[0], shape->radius, paint);
    else if (count == 2)
        canvas_polygon(c, corners, count, cpfmax(shape->radius, 0.8 * canvas_point(c)), paint);
    else if (shape->kind == WEFT_BOX && pose.angle == 0 && shape->radius == 0)
        canvas_box(c, cpBBExpand(cpBBNewForCircle(corners[0], 0), corners[2]), paint);
    else /* The shape is grown by its soft edge, which would show as a seam beside a tile. */
        canvas_polygon(c, corners, count, cpfmax(shape->radius, canvas_point(c)), paint);
}

/* A bright rim round a darker face, so that bodies in a pile stay apart. */
static void draw_rimmed(canvas *c, const weft_shape *shape, weft_pose pose, color paint) {
    cpVect corners[WEFT_MAX_VERTICES];
    int count = corners_of(shape, pose, corners);
    cpFloat rim = 1.3 * canvas_point(c);
    color face = color_mix(COLOR_NIGHT, paint, 0.45);
    if (count == 1) {
        canvas_disc(c, corners[0], shape->radius, paint);
        canvas_disc(c, corners[0], cpfmax(shape->radius - rim, 0), face);
        canvas_line(c, corners[0], cpvadd(corners[0], cpvmult(cpvforangle(pose.angle), shape->radius)), 1.3,
                    paint);
        return;
    }
    canvas_polygon(c, corners, count, shape->radius, paint);
    if (count > 2 || shape->radius > 2 * rim)
        canvas_polygon(c, corners, count, shape->radius - rim, face);
}

void draw_body(const stage *s, canvas *c, weft_object *object, color paint) {
    weft_body_def body;
    if (weft_get_body(s->world, object, &body) != WEFT_OK)
        return;
    weft_pose pose = weft_blended_pose(s->world, object, s->blend);
    const weft_shape *shapes = body.shape.kind ? &body.shape : body.shapes;
    for (int i = 0; i < (body.shape.kind ? 1 : body.shape_count); i++)
        if (shapes[i].sensor)
            draw_shape(c, &shapes[i], pose, color_fade(paint, 0.2));
        else if (body.kind == WEFT_RIGID)
            draw_rimmed(c, &shapes[i], pose, paint);
        else
            draw_shape(c, &shapes[i], pose, paint);
}

void draw_props(const stage *s, canvas *c) {
    weft_world *w = s->world;
    for (weft_object *o = NULL; (o = weft_next(w, &prop_type, o));)
        draw_body(s, c, o, ((const prop *)weft_read(w, o))->paint);
    for (weft_object *o = NULL; (o = weft_next(w, &shuttle_type, o));)
        draw_body(s, c, o, COLOR_VIOLET);
}

void draw_floor(canvas *c, cpBB area, cpFloat spacing) {
    canvas_box(c, area, COLOR_FLOOR);
    while (spacing < 24 * canvas_point(c))
        spacing *= 2;
    cpBB seen = canvas_visible(c);
    cpVect low = cpBBClampVect(area, cpv(seen.l, seen.b));
    cpVect high = cpBBClampVect(area, cpv(seen.r, seen.t));
    color ink = color_mix(COLOR_FLOOR, COLOR_RULE, 0.35);
    for (long i = lround(floor(low.x / spacing)) + 1; (cpFloat)i * spacing < high.x; i++)
        canvas_box(c, cpBBNew((cpFloat)i * spacing, low.y, (cpFloat)i * spacing, high.y), ink);
    for (long i = lround(floor(low.y / spacing)) + 1; (cpFloat)i * spacing < high.y; i++)
        canvas_box(c, cpBBNew(low.x, (cpFloat)i * spacing, high.x, (cpFloat)i * spacing), ink);
}
