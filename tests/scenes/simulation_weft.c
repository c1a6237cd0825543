#include "bench_level.h"
#include "simulation.h"

#include <stdlib.h>

enum { GHOST_CATEGORY = 2 };

typedef struct weft_simulation {
    simulation base;
    weft_world *world;
    weft_object *objects[]; /* By body. */
} weft_simulation;

static weft_simulation *own(simulation *run) {
    return (weft_simulation *)run;
}

static weft_shape shape_for_weft(const blueprint *plan, const blueprint_body *body,
                                 const blueprint_shape *shape) {
    static const weft_shape_kind kinds[] = {[BLUEPRINT_CIRCLE] = WEFT_CIRCLE,
                                            [BLUEPRINT_CAPSULE] = WEFT_SEGMENT,
                                            [BLUEPRINT_BOX] = WEFT_BOX,
                                            [BLUEPRINT_QUAD] = WEFT_POLYGON};
    weft_shape made = {kinds[shape->kind], shape->a, shape->b, shape->radius, .filter.group = body->group};
    if (shape->kind == BLUEPRINT_QUAD) {
        made.vertices = shape->corners;
        made.vertex_count = 4;
    }
    made.elasticity = sqrt(plan->elasticity);
    made.friction = sqrt(plan->friction); /* The two sides' values multiply. */
    made.density = body->kind == BLUEPRINT_RIGID ? body->density : 0;
    if (body->ghost)
        made.filter.categories = made.filter.ignores = GHOST_CATEGORY;
    return made;
}

static bool add_body(simulation *run, size_t index) {
    const blueprint *plan = run->plan;
    const blueprint_body *body = &plan->bodies[index];
    weft_shape one;
    weft_shape *shapes = body->shape_count == 1 ? &one : calloc(body->shape_count, sizeof *shapes);
    if (!shapes)
        return false;
    for (size_t i = 0; i < body->shape_count; i++)
        shapes[i] = shape_for_weft(plan, body, &plan->shapes[body->first_shape + i]);
    weft_body_def def = {.kind = WEFT_STATIC,
                         .position = body->position,
                         .velocity = body->velocity,
                         .angle = body->angle,
                         .shapes = shapes,
                         .shape_count = (int)body->shape_count};
    if (body->kind == BLUEPRINT_SLIDING) {
        def.kind = WEFT_LAZY;
        def.on_bump = WEFT_SLIDE;
    } else if (body->kind == BLUEPRINT_RIGID) {
        def.kind = WEFT_RIGID;
        def.sleepless = plan->sleepless;
        def.linear_damping = def.angular_damping = body->damping;
        def.fixed_rotation = body->fixed_rotation;
    }
    weft_object *made = own(run)->objects[index] = bench_spawn(own(run)->world, NULL, &def);
    if (shapes != &one)
        free(shapes);
    /* Each engine's mass must be the blueprint's. */
    return made && (body->kind != BLUEPRINT_RIGID ||
                    fabs(weft_mass(own(run)->world, made) / blueprint_mass(plan, index) - 1) < 1e-4);
}

static weft_object *end_of_joint(simulation *run, size_t body) {
    return body == BLUEPRINT_GROUND ? NULL : own(run)->objects[body];
}

static weft_object *make_joint(simulation *run, const blueprint_joint *joint) {
    weft_world *w = own(run)->world;
    weft_joint_def def = {end_of_joint(run, joint->a), end_of_joint(run, joint->b), .hertz = joint->hertz,
                          .damping_ratio = joint->damping_ratio};
    if (joint->kind == BLUEPRINT_WELD)
        return weft_weld_joint(w, def);
    if (joint->kind == BLUEPRINT_WHEEL)
        return weft_wheel_joint(w, def, cpv(0, 1), joint->travel);
    return weft_pivot_joint(w, def, joint->pivot);
}

static bool add_joint(simulation *run, const blueprint_joint *joint) {
    weft_world *w = own(run)->world;
    weft_object *made = make_joint(run, joint);
    if (!made ||
        (joint->min < joint->max && weft_set_joint_limits(w, made, joint->min, joint->max) != WEFT_OK))
        return false;
    return joint->motor_torque == 0 ||
           weft_set_joint_motor(w, made, joint->motor_rate, joint->motor_torque) == WEFT_OK;
}

static bool set_velocities(simulation *run) {
    size_t first = run->plan->first_steered;
    return weft_set_velocities(own(run)->world, own(run)->objects + first, run->velocities + first,
                               run->body_count - first) == WEFT_OK;
}

static bool step(simulation *run) {
    return weft_step(own(run)->world) == WEFT_OK;
}

static void read_poses(simulation *run) {
    weft_get_poses(own(run)->world, own(run)->objects, run->poses, run->body_count);
}

static bool is_asleep(simulation *run, size_t body) {
    return weft_resting(own(run)->world, own(run)->objects[body]);
}

static weft_profile profile(simulation *run) {
    return weft_get_profile(own(run)->world);
}

static void close_simulation(simulation *run) {
    free(run);
}

weft_world_def simulation_world_def(const blueprint *plan, weft_world_def def) {
    def.gravity = cpv(0, -plan->gravity);
    def.dt = BLUEPRINT_DT;
    return def;
}

simulation *simulation_in_weft(const blueprint *plan, weft_world *w) {
    static const simulator weft = {add_body,   add_joint, set_velocities, step,
                                   read_poses, is_asleep, profile,        close_simulation};
    weft_simulation *made = calloc(1, sizeof *made + plan->body_count * sizeof made->objects[0]);
    if (!made)
        return NULL;
    made->base = (simulation){&weft, plan};
    made->world = w;
    return simulation_start(&made->base);
}

void simulation_move_to(simulation *run, weft_world *loaded) {
    for (size_t i = 0; i < run->body_count; i++)
        own(run)->objects[i] = weft_find(loaded, weft_id(own(run)->world, own(run)->objects[i]));
    own(run)->world = loaded;
}
