/* A cpBody and its shapes, as a weft_body_def. */
#include "bodies/body.h"
#include "chipmunk/space_reader.h"
#include "geometry/hull.h"

#include <chipmunk/chipmunk_structs.h>
#include <stdio.h>

/* Metres. A body with this radius of gyration keeps its spin, as one with an infinite moment does. */
#define FLYWHEEL_GYRATION 1e6
/* A face is no conveyor if this exceeds the cosine between its normal and the wanted direction, or the cosine
 * between the face and its surface velocity. */
#define LEAST_ALIGNMENT 0.1

enum { FAN_STEP = WEFT_MAX_VERTICES - 2 };

cpVect imported_origin(cpBody *source) {
    return cpBodyGetType(source) == CP_BODY_TYPE_KINEMATIC && source->w != 0 ? source->cog : cpvzero;
}

static int corner_count(const cpShape *shape) {
    return shape->klass->type == CP_POLY_SHAPE ? ((const cpPolyShape *)shape)->count : 0;
}

static cpVect corner_of(const cpShape *shape, int index) {
    return cpvsub(cpPolyShapeGetVert(shape, index), imported_origin(shape->body));
}

/* Reads one piece of a polygon: corner 0, and up to FAN_STEP + 1 corners from `from` on. r->vertices has room
 * for them. */
static void read_fan(space_reader *r, const cpShape *shape, int from, weft_shape *out) {
    cpVect *vertices = r->vertices.items + r->vertices.count, flattened[WEFT_MAX_VERTICES];
    uint32_t count = 0;
    vertices[count++] = corner_of(shape, 0);
    for (int i = from; i < corner_count(shape) && count < WEFT_MAX_VERTICES; i++)
        vertices[count++] = corner_of(shape, i);
    r->vertices.count += count;
    bool finite = true;
    for (uint32_t i = 0; i < count; i++)
        finite &= isfinite(manhattan_length(flattened[i] = vertices[i])) != 0;
    hull outline = finite ? hull_from_outline(flattened, count, 0) : (hull){.count = 3};
    if (outline.count < 3) {
        *out = weft_segment(outline.vertices[0], outline.vertices[outline.count - 1],
                            cpPolyShapeGetRadius(shape));
        return;
    }
    *out = weft_polygon(vertices, (int)count, cpPolyShapeGetRadius(shape));
}

/* The normal, in the world, of the face that is most nearly turned toward a direction. */
static cpVect face_toward(const cpShape *shape, cpVect direction) {
    cpTransform turn = shape->body->transform;
    cpVect best = direction;
    if (shape->klass->type == CP_SEGMENT_SHAPE &&
        !cpveql(cpSegmentShapeGetA(shape), cpSegmentShapeGetB(shape))) {
        best = cpTransformVect(turn, cpSegmentShapeGetNormal(shape));
        return cpvdot(best, direction) < 0 ? cpvneg(best) : best;
    }
    for (int i = 0, count = corner_count(shape); i < count; i++) {
        cpVect normal = cpTransformVect(turn, ((const cpPolyShape *)shape)->planes[count + i].n);
        best = !i || cpvdot(normal, direction) > cpvdot(best, direction) ? normal : best;
    }
    return best;
}

/* A surface velocity is one vector of the world, and a surface speed goes round the shape. So the two can
 * agree on one face only: the top of a conveyor, or the underside of a dynamic body that walks. */
static cpFloat read_surface_speed(space_reader *r, const cpShape *shape, size_t index) {
    if (cpveql(shape->surfaceV, cpvzero))
        return 0;
    bool walks = cpBodyGetType(shape->body) == CP_BODY_TYPE_DYNAMIC;
    cpVect down = cpveql(r->space->gravity, cpvzero) ? cpv(0, -1) : cpvnormalize(r->space->gravity);
    cpVect direction = walks ? down : cpvneg(down), normal = face_toward(shape, direction);
    cpFloat speed = cpvdot(shape->surfaceV, cpvrperp(normal));
    if (!(cpvdot(normal, direction) > LEAST_ALIGNMENT &&
          fabs(speed) > LEAST_ALIGNMENT * cpvlength(shape->surfaceV))) {
        space_reader_lose(
            r,
            "the surface velocity of shape %zu is not along its %s, and is not copied; set its surface_speed",
            index, walks ? "underside" : "top");
        return 0;
    }
    if (shape->klass->type != CP_CIRCLE_SHAPE && (shape->body->i < INFINITY || shape->body->w != 0))
        space_reader_lose(r, "the surface velocity of shape %zu now goes round it, and turns with it", index);
    return speed;
}

/* A shape that is refused leaves a gap, so that the others keep their indices. */
static void finish_shape(space_reader *r, const cpShape *shape, cpFloat surface_speed, size_t index) {
    weft_shape *out = &r->shapes.items[index];
    out->filter = weft_filter_from(shape->filter);
    out->sensor = shape->sensor != 0;
    out->friction = shape->u;
    out->elasticity = shape->e;
    out->surface_speed = surface_speed;
    if (!shape_check(out))
        return;
    space_reader_lose(r, "shape %zu is left out: %s", index, weft_last_error());
    *out = (weft_shape){0};
}

/* A polygon with too many corners becomes a fan, whose other pieces go after all the shapes. */
static void read_shape(space_reader *r, const cpShape *shape, size_t index) {
    weft_shape *out = &r->shapes.items[index];
    cpVect origin = imported_origin(shape->body);
    if (shape->klass->type == CP_CIRCLE_SHAPE) {
        *out = weft_circle(cpCircleShapeGetRadius(shape));
        out->a = cpvsub(cpCircleShapeGetOffset(shape), origin);
    } else if (shape->klass->type == CP_SEGMENT_SHAPE) {
        *out = weft_segment(cpvsub(cpSegmentShapeGetA(shape), origin),
                            cpvsub(cpSegmentShapeGetB(shape), origin), cpSegmentShapeGetRadius(shape));
    } else if (corner_count(shape) > 0) {
        read_fan(r, shape, 1, out);
    } else {
        *out = weft_polygon(NULL, 0, 0);
    }
    cpFloat surface_speed = read_surface_speed(r, shape, index);
    finish_shape(r, shape, surface_speed, index);
    for (int from = 1 + FAN_STEP; from + 1 < corner_count(shape); from += FAN_STEP) {
        read_fan(r, shape, from, &r->shapes.items[r->shapes.count]);
        finish_shape(r, shape, surface_speed, r->shapes.count++);
    }
}

/* A body lists its newest shapes first. */
static void read_shapes(space_reader *r, const cpBody *source, weft_body_def *def) {
    size_t count = 0, corners = 0;
    for (const cpShape *shape = source->shapeList; shape; shape = shape->next) {
        count += shape->space == r->space;
        corners += (size_t)corner_count(shape);
    }
    size_t fans = corners / FAN_STEP;
    if (!list_reserve(r->heap, &r->shapes, count + fans) ||
        !list_reserve(r->heap, &r->vertices, corners + 2 * fans)) {
        r->out_of_memory = true;
        return;
    }
    r->shapes.count = count;
    r->vertices.count = 0;
    for (const cpShape *shape = source->shapeList; shape; shape = shape->next)
        if (shape->space == r->space)
            read_shape(r, shape, --count);
    if (def->kind != WEFT_STATIC && r->shapes.count > WEFT_MAX_MOVING_SHAPES) {
        space_reader_lose(
            r, "it has %zu shapes; only the first %d are copied, which is the limit for a body that moves",
            r->shapes.count, WEFT_MAX_MOVING_SHAPES);
        r->shapes.count = WEFT_MAX_MOVING_SHAPES;
    }
    def->shapes = r->shapes.count ? r->shapes.items : NULL;
    def->shape_count = (int)r->shapes.count;
}

static void read_mass(space_reader *r, const cpBody *source, weft_body_def *def) {
    def->mass = source->m > 0 ? cpfclamp(source->m, MIN_MASS, WEFT_MAX_COORDINATE) : 1;
    if (def->mass != source->m)
        space_reader_lose(r, "its mass is %g, and becomes %g", source->m, def->mass);
    def->center_of_mass = source->cog;
    def->fixed_rotation = source->i == INFINITY && source->w == 0;
    /* Without a moment, a centre of zero would mean the shapes' centre. */
    cpFloat gyration = r->units_per_meter * (def->fixed_rotation ? 1 : FLYWHEEL_GYRATION);
    if (source->i > 0)
        def->moment = cpfclamp(source->i < INFINITY ? source->i : def->mass * gyration * gyration,
                               1 / MAX_MOMENT, MAX_MOMENT);
    else
        space_reader_lose(r, "its moment is %g, and becomes that of its shapes", source->i);
    def->linear_damping = def->angular_damping = r->damping_rate;
}

/* A library and a program may see one function at two addresses, so the default functions are read from a new
 * body. */
static void note_functions(space_reader *r, const cpBody *source) {
    cpBody plain = {0}; /* cpBodyInit checks members before it has set them. */
    cpBodyInit(&plain, 1, 1);
    if (source->velocity_func != plain.velocity_func && source->velocity_func != cpBodyUpdateVelocity)
        space_reader_lose(r,
                          "its velocity function is not copied; use gravity_scale, or a force from a script");
    if (source->position_func != plain.position_func && source->position_func != cpBodyUpdatePosition)
        space_reader_lose(r, "its position function is not copied; move it from a script");
}

weft_body_def space_reader_read_body(space_reader *r, cpBody *source) {
    cpBodyType type = cpBodyGetType(source);
    weft_body_def def = {.kind = WEFT_STATIC, .position = cpBodyGetPosition(source), .angle = source->a};
    (void)snprintf(r->subject, sizeof r->subject, "the body at (%g, %g)", def.position.x, def.position.y);
    bool moves = !cpveql(source->v, cpvzero) || source->w != 0;
    if (type == CP_BODY_TYPE_STATIC) {
        if (moves)
            space_reader_lose(r, "it is static, so its velocity is not copied; use surface_speed");
    } else {
        /* Chipmunk's step continues from the centre of gravity, `p`. The transform is stale after
         * cpBodySetCenterOfGravity. */
        def.position = cpvsub(
            source->p, cpTransformVect(source->transform, cpvsub(source->cog, imported_origin(source))));
        def.velocity = source->v;
        def.spin = source->w;
        note_functions(r, source);
        if (source->space != r->space && (moves || type == CP_BODY_TYPE_DYNAMIC))
            space_reader_lose(r, "it is not in the space, which never moves it; its copy does move");
    }
    if (type == CP_BODY_TYPE_DYNAMIC) {
        def.kind = WEFT_RIGID;
        read_mass(r, source, &def);
    } else if (type == CP_BODY_TYPE_KINEMATIC) {
        def.kind = WEFT_LAZY;
        def.on_bump = WEFT_PUSH;
    }
    read_shapes(r, source, &def);
    return def;
}
