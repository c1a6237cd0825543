/* Random calls that edit a body, and those that act on many bodies. */
#include "calls.h"

enum { MOST_BODIES = 6, INDICES_TRIED = 4 };

/* Many objects have no body, so it looks a few times. */
static weft_object *likely_body(caller *c) {
    weft_object *object = any_object(c);
    for (int looks = 0; looks < 3 && !weft_has_body(c->world, object); looks++)
        object = any_object(c);
    return object;
}

void call_edit_shape(caller *c) {
    weft_world *w = c->world;
    weft_object *object = likely_body(c);
    cpVect corners[MOST_CORNERS];
    weft_shape shape = any_shape(c, corners);
    int index = one_in(c, 2) ? 0 : any_below(c, INDICES_TRIED + 1) - 1;
    if (one_in(c, 6)) {
        /* Its vertices then lie in the body that is edited. */
        if (weft_get_shape(w, object, index, &shape) != WEFT_OK)
            return;
        absorb_vect(c, cpv(shape.radius, shape.vertex_count));
        absorb(c, (uint64_t)shape.material);
    }
    if (one_in(c, 3))
        absorb(c, (uint64_t)weft_add_shape(w, object, shape));
    else if (one_in(c, 2))
        absorb(c, weft_set_shape(w, object, index, shape));
    else
        absorb(c, weft_remove_shape(w, object, index));
}

/* Most of these stars are simple polygons. */
void call_decompose(caller *c) {
    cpVect outline[MOST_CORNERS], storage[3 * MOST_CORNERS];
    weft_shape shapes[MOST_CORNERS], like = any_shape(c, storage);
    int count = 2 + any_below(c, MOST_CORNERS - 1);
    for (int i = 0; i < count; i++)
        outline[i] = cpvmult(weft_direction(2 * CP_PI * i / count), any_number(c, -0.2, 2));
    weft_body_def def = {.kind = (weft_body_kind)any_below(c, WEFT_RIGID + 1), .shapes = shapes};
    def.position = any_vector(c, CALLS_REACH);
    def.shape_count = (int)weft_decompose(outline, (size_t)count, like, shapes, storage);
    absorb(c, (uint64_t)def.shape_count);
    if (def.shape_count)
        absorb(c, weft_set_body(c->world, any_object(c), &def));
}

void call_edit_body(caller *c) {
    weft_world *w = c->world;
    weft_object *object = likely_body(c);
    cpBB bounds = weft_bounds(w, object);
    absorb_vect(c, cpv(bounds.l, bounds.b));
    absorb_vect(c, cpv(bounds.r, bounds.t));
    absorb_number(c, weft_mass(w, object));
    absorb_number(c, weft_moment(w, object));
    weft_body_def def = {.on_bump = (weft_response)any_below(c, WEFT_PUSH + 1)};
    def.mass = any_number(c, 0.2, 5);
    def.linear_damping = def.angular_damping = any_number(c, 0, 2);
    def.fixed_rotation = one_in(c, 4);
    def.weightless = one_in(c, 8);
    absorb_number(c, weft_angle(w, object));
    if (one_in(c, 3))
        absorb(c, weft_set_spin(w, object, one_in(c, 4) ? 0 : any_angle(c)));
    else
        absorb(c, weft_edit_body(w, object, &def));
}

void call_steer_many(caller *c) {
    weft_object *objects[MOST_BODIES];
    weft_pose poses[MOST_BODIES];
    cpVect velocities[MOST_BODIES];
    size_t count = (size_t)any_below(c, MOST_BODIES + 1);
    for (size_t i = 0; i < MOST_BODIES; i++) {
        objects[i] = i < count ? likely_body(c) : NULL;
        velocities[i] = one_in(c, 4) ? cpvzero : any_vector(c, 20);
    }
    if (weft_get_poses(c->world, objects, poses, count) != WEFT_OK)
        return;
    for (size_t i = 0; i < count; i++) {
        absorb_vect(c, poses[i].position);
        absorb_number(c, poses[i].angle);
    }
    absorb(c, weft_set_velocities(c->world, objects, velocities, count));
}
