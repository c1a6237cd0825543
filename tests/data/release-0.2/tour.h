/* A script's tour of every call that a journal of release 0.2 can hold.
 *
 * A replay compares each call's number and arguments with the journal. The tour adds every member of every
 * answer to a checksum, so an answer that a later release reads differently changes that checksum. */
#ifndef RELEASE_0_2_TOUR_H
#define RELEASE_0_2_TOUR_H

#include "scene.h"

/* Has a member of each kind. */
typedef struct thing {
    int16_t narrow;
    uint64_t large;
    float single;
    double numbers[2];
    cpVect vector;
    char tag[4];
    weft_object *owner;
    weft_array *name, *copy, *friends;
} thing;

static const weft_member thing_members[] = {
    WEFT_MEMBER(thing, narrow, WEFT_MEMBER_INT),    WEFT_MEMBER(thing, large, WEFT_MEMBER_UINT),
    WEFT_MEMBER(thing, single, WEFT_MEMBER_FLOAT), WEFT_FIXED_ARRAY(thing, numbers, WEFT_MEMBER_FLOAT),
    WEFT_MEMBER(thing, vector, WEFT_MEMBER_VECT),  WEFT_MEMBER(thing, tag, WEFT_MEMBER_BYTES),
    WEFT_MEMBER(thing, owner, WEFT_MEMBER_REF),    WEFT_MEMBER(thing, name, WEFT_MEMBER_ARRAY),
    WEFT_MEMBER(thing, copy, WEFT_MEMBER_ARRAY),   WEFT_MEMBER(thing, friends, WEFT_MEMBER_REF_ARRAY)};
static const weft_type thing_type = {
    .name = "thing", .size = sizeof(thing), .members = thing_members, .member_count = LENGTH(thing_members)};

typedef struct tour {
    weft_world *w;
    const game *g;
    weft_object *self, *tool;
    uint64_t sum;
} tour;

static void add_word(tour *t, uint64_t word) {
    t->sum = (t->sum ^ t->sum >> 31 ^ word) * 0x100000001b3U + 1;
}

static void add_number(tour *t, double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    add_word(t, bits);
}

static void add_numbers(tour *t, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        add_number(t, numbers[i]);
}

/* For plain values only: the arguments are evaluated in no fixed order. */
#define ADD(t, ...) add_numbers(t, (const double[]){__VA_ARGS__}, LENGTH(((const double[]){__VA_ARGS__})))

static void add_vector(tour *t, cpVect v) {
    ADD(t, v.x, v.y);
}

static void add_text(tour *t, const char *text) {
    while (*text)
        add_word(t, (unsigned char)*text++);
}

static void add_object(tour *t, weft_object *object) {
    add_word(t, !object ? 0 : object == t->self ? TOURIST : weft_id(t->w, object));
}

static void add_message(tour *t, weft_message m) {
    ADD(t, m.code, m.value, m.vector.x, m.vector.y);
    add_object(t, m.object);
}

static void add_event(tour *t, weft_event e) {
    ADD(t, e.kind, e.shape == t->g->ledge, e.shape_index, e.other_shape_index, e.point.x, e.point.y, e.normal.x,
        e.normal.y, e.speed, e.time, e.impulse, e.broke);
    add_word(t, e.other_id);
    add_object(t, e.object);
    add_object(t, e.other);
    add_message(t, e.message);
}

static void add_hit(tour *t, weft_hit h) {
    ADD(t, h.hit, h.shape_index, h.shape == t->g->ledge, h.point.x, h.point.y, h.normal.x, h.normal.y, h.alpha,
        h.distance);
    add_word(t, h.id);
    add_object(t, h.object);
}

static void add_hits(tour *t, const weft_hit *hits, size_t count, size_t capacity) {
    add_word(t, count);
    for (size_t i = 0; i < count && i < capacity; i++)
        add_hit(t, hits[i]);
}

static void add_shape(tour *t, weft_shape s) {
    ADD(t, s.kind, s.a.x, s.a.y, s.b.x, s.b.y, s.radius, s.vertex_count, (double)s.filter.group,
        s.filter.categories, s.filter.ignores, s.sensor, s.one_way.x, s.one_way.y, s.friction, s.elasticity,
        s.density, s.surface_speed, s.rolling_resistance, s.strength, s.material);
    for (int i = 0; i < s.vertex_count; i++)
        add_vector(t, s.vertices[i]);
}

static void add_body(tour *t, weft_object *object) {
    weft_body_def d;
    add_word(t, weft_get_body(t->w, object, &d));
    ADD(t, d.kind, d.position.x, d.position.y, d.velocity.x, d.velocity.y, d.angle, d.shape_count, d.on_bump,
        d.mass, d.spin, d.linear_damping, d.angular_damping, d.fixed_rotation, d.weightless, d.sleepless,
        d.gravity_scale, d.moment, d.center_of_mass.x, d.center_of_mass.y);
    add_shape(t, d.shape);
    for (int i = 0; i < d.shape_count; i++)
        add_shape(t, d.shapes[i]);
}

static void add_joint(tour *t, weft_object *joint) {
    weft_joint_info j;
    add_word(t, weft_get_joint(t->w, joint, &j));
    ADD(t, j.kind, j.def.max_force, j.def.collide, j.def.hertz, j.def.damping_ratio, j.point_a.x, j.point_a.y,
        j.point_b.x, j.point_b.y, j.groove_end.x, j.groove_end.y, j.min, j.max, j.rest, j.stiffness, j.damping,
        j.phase, j.step, j.ratio, j.rate, j.axis.x, j.axis.y, j.motor_rate, j.motor_force, j.limited);
    add_object(t, j.def.a);
    add_object(t, j.def.b);
}

static void tour_objects(tour *t) {
    weft_world *w = t->w;
    t->tool = weft_spawn(w, &thing_type, &(thing){-3, UINT64_MAX, 0.5F, {0, 2.5}, {3, 4}, "tag", t->self});
    thing *own = weft_write(w, t->tool);
    add_word(t, weft_string_set(w, t->tool, &own->name, "a tool"));
    add_word(t, weft_array_copy(w, t->tool, &own->copy, own->name));
    *(weft_object **)weft_array_write(w, t->tool, &own->friends, sizeof(weft_object *)) = t->self;
    thing original = *own;
    weft_object *twin = weft_spawn(w, &thing_type, &original);
    weft_yield(w);

    const thing *read = weft_read(w, twin);
    ADD(t, read->narrow, read->single, read->numbers[0], read->numbers[1], read->vector.x, read->vector.y);
    add_word(t, read->large);
    add_text(t, read->tag);
    add_text(t, weft_string(read->copy));
    add_object(t, read->owner);
    add_object(t, *(weft_object *const *)weft_array_read(read->friends));
    add_word(t, weft_type_of(w, twin) == &thing_type);
    add_word(t, weft_type_of(w, weft_find(w, FLOOR)) == NULL);
    add_object(t, weft_next(w, &thing_type, t->tool));
    add_word(t, weft_alive(w, twin));

    add_word(t, weft_watch(w, t->self, twin));
    add_word(t, weft_destroy(w, twin));
    add_event(t, weft_wait_for(w, WEFT_EVENT_BIT(WEFT_GONE), 5));
    add_word(t, weft_alive(w, twin));
    add_word(t, weft_send(w, t->self, (weft_message){-9, 1.5, {2, 3}, t->tool}));
    add_event(t, weft_wait(w, 5));
    add_event(t, weft_wait(w, 0));
    add_event(t, weft_wait(w, 1));

    /* A journal holds failures too. */
    add_word(t, weft_set_velocity(w, twin, cpv(1, 0)));
    add_word(t, weft_set_velocity(w, t->tool, cpv(1, 0)));
    add_number(t, weft_random_range(w, 1, NAN));
    add_word(t, weft_last_status());
    add_text(t, weft_last_error());
}

static void tour_fields(tour *t) {
    weft_world *w = t->w;
    weft_field *field = weft_field_create(w);
    add_word(t, weft_field_set(w, field, t->tool, 0xf0f0));
    add_word(t, weft_field_set_bits(w, field, t->tool, 0x0a0a, 0x00ff));
    add_word(t, weft_field_get(w, field, t->tool));
    add_word(t, weft_field_count(w, field));
    weft_field_clear(w, field);
    weft_field_destroy(w, field);
}

static void square(void *data) {
    *(int *)data *= *(int *)data;
}

static void tour_world(tour *t) {
    weft_world *w = t->w;
    add_word(t, (uint64_t)weft_now(w));
    add_word(t, weft_set_gravity(w, weft_gravity(w)));
    add_word(t, weft_random(w));
    add_number(t, weft_random_range(w, -2, 5));
    add_word(t, weft_sync_shape(w, t->g->ledge));
    weft_stats s = weft_get_stats(w);
    const size_t counts[] = {s.objects, s.layers,  s.clones,         s.graveyard,   s.bytes, s.resumed,
                             s.queries, s.batches, s.worker_batches, s.predictions, s.awake, s.restarted};
    for (size_t i = 0; i < LENGTH(counts); i++)
        add_word(t, counts[i]);
    add_number(t, weft_get_profile(w).step);
    int number = 12;
    add_word(t, weft_run_job(w, square, &number, sizeof number));
    add_word(t, (uint64_t)number);

    add_word(t, weft_emit(w, (weft_message){4, 0.5, {6, 7}, t->tool}));
    add_word(t, weft_emit(w, (weft_message){5}));
    size_t count;
    for (int pass = 0; pass < 2; pass++) {
        const weft_effect *effects = weft_effects(w, &count);
        for (size_t i = 0; i < count; i++) {
            ADD(t, (double)effects[i].tick, (double)effects[i].source_id, effects[i].sequence);
            add_message(t, effects[i].message);
        }
        weft_yield(w);
    }

    add_event(t, weft_go_to(w, cpv(-30, -5), 32));
    const weft_event *contacts = weft_contacts(w, &count);
    for (size_t i = 0; i < count; i++)
        add_event(t, contacts[i]);
    weft_character_state c = weft_move_character(w, t->self,
                                                 (weft_character_def){.velocity = {1, 0},
                                                                      .up = {0, 2},
                                                                      .step_height = 0.25,
                                                                      .max_slope = 0.75,
                                                                      .push_force = 9,
                                                                      .drop = true});
    ADD(t, c.grounded, c.at_wall, c.at_ceiling, c.crushed, c.normal.x, c.normal.y, c.ground_velocity.x,
        c.ground_velocity.y);
    add_object(t, c.ground);
    add_word(t, weft_move_to(w, t->self, cpv(-30, 3), 16));
}

static void tour_bodies(tour *t) {
    weft_world *w = t->w;
    weft_object *tool = t->tool;
    weft_body_def def = first_body(FALLER);
    def.position = cpv(-100, 50);
    def.velocity = cpv(1.25, 1.75);
    def.spin = -0.75;
    add_word(t, weft_set_body(w, tool, &def));
    def.linear_damping = 0.375;
    def.angular_damping = 0.875;
    def.weightless = true;
    def.gravity_scale = 0;
    add_word(t, weft_edit_body(w, tool, &def));
    add_body(t, tool);
    add_body(t, weft_find(w, FLYER));
    add_body(t, weft_find(w, PADDLE));

    weft_shape shape;
    add_word(t, (uint64_t)weft_add_shape(w, tool, weft_circle(0.5)));
    add_word(t, weft_set_shape(w, tool, 1, weft_box(1, 2)));
    add_word(t, weft_get_shape(w, tool, 2, &shape));
    add_shape(t, shape);
    add_word(t, weft_remove_shape(w, tool, 2));
    add_word(t, weft_teleport(w, tool, cpv(-100, 60), 0.25));
    add_word(t, weft_set_velocity(w, tool, cpv(1, 2)));
    weft_object *both[] = {tool, t->self};
    add_word(t, weft_set_velocities(w, both, (cpVect[]){{3, 4}, {0, 0}}, 2));
    add_word(t, weft_set_spin(w, tool, 1.5));
    add_word(t, weft_apply_impulse(w, tool, cpv(1, 2), cpv(-100, 61)));
    add_word(t, weft_apply_force(w, tool, cpv(3, 4), cpv(-101, 60)));
    add_word(t, weft_apply_torque(w, tool, 5));
    weft_sleep(w, 2);

    add_word(t, weft_has_body(w, tool));
    add_vector(t, weft_position(w, tool));
    add_vector(t, weft_velocity(w, tool));
    add_vector(t, weft_velocity_at(w, tool, cpv(-99, 60)));
    add_number(t, weft_angle(w, tool));
    add_number(t, weft_spin(w, tool));
    add_vector(t, weft_center_of_mass(w, tool));
    add_number(t, weft_mass(w, tool));
    add_number(t, weft_moment(w, tool));
    add_word(t, weft_resting(w, weft_find(w, STACK_TOP)));
    cpBB box = weft_bounds(w, tool);
    ADD(t, box.l, box.b, box.r, box.t);
    weft_pose poses[3] = {weft_blended_pose(w, tool, 0.25)};
    add_word(t, weft_get_poses(w, both, poses + 1, 2));
    for (int i = 0; i < 3; i++)
        ADD(t, poses[i].position.x, poses[i].position.y, poses[i].angle);
    weft_event touch = {0};
    add_word(t, weft_touching(w, weft_find(w, PARCEL), &touch, 1));
    add_event(t, touch);
}

static void tour_joints(tour *t) {
    weft_world *w = t->w;
    for (int i = 0; i < JOINT_KINDS; i++) {
        weft_object *joint = join(w, &joints[i], t->tool, cpv(-100, 60));
        if (joints[i].kind == WEFT_MOTOR_JOINT)
            add_word(t, weft_set_motor_rate(w, joint, 2.5));
        if (joints[i].kind == WEFT_PIVOT_JOINT) {
            add_word(t, weft_set_joint_max_force(w, joint, 70));
            add_word(t, weft_set_joint_target(w, joint, cpv(-101, 61)));
        }
        add_joint(t, joint);
        weft_destroy(w, joint);
    }
    weft_object *first = weft_next_joint(w, NULL);
    add_object(t, first);
    add_number(t, weft_joint_force(w, first));
    add_joint(t, weft_find(w, ROPE));
}

static void tour_queries(tour *t) {
    weft_world *w = t->w;
    weft_scope scope = {.filter = {.group = 9, .categories = 3, .ignores = 32},
                        .ignore = t->tool,
                        .ignore_body = cpSpaceGetStaticBody(t->g->space),
                        .sensors = true,
                        .ticks_ago = 2};
    const weft_ray rays[] = {{{0.25, 5}, {0.25, -5}, 0.125, scope}, {{-25, 5}, {-25, -5}}, {{-60, 5}, {-60, 6}}};
    weft_hit hits[3];
    add_hit(t, weft_raycast(w, rays[0]));
    add_word(t, weft_raycast_any(w, rays[1]));
    add_word(t, weft_raycast_many(w, rays, hits, 3));
    add_hits(t, hits, 3, 3);
    add_hits(t, hits, weft_raycast_all(w, rays[0], hits, 2), 2);
    add_hit(t, weft_shapecast(w, weft_polygon(triangle, 3, 0.125), 0.5, rays[1]));
    add_hit(t, weft_nearest(w, cpv(3, 3), INFINITY, scope));
    size_t count = weft_overlap(w, weft_segment(cpv(0, -1), cpv(0, 1), 0.25), cpv(0, 1), 0.125, scope, hits, 3);
    add_hits(t, hits, count, 3);
    add_word(t, weft_one_hit_each(hits, count < 3 ? count : 3));
}

/* A journal does not hold these calls: a replay makes them again. A script may pass their results to other
 * calls, so a change in any bit would make that script stray. */
static void tour_pure_calls(tour *t) {
    for (int i = -8; i <= 8; i++) {
        cpFloat x = i * i * i / 8.0;
        ADD(t, weft_sin(x), weft_cos(x), weft_atan2(x, -1.5), weft_exp(x));
        add_vector(t, weft_direction(x));
    }
    const cpVect outline[] = {{0, 0}, {5, 0}, {5, 3}, {4, 3}, {3, 1}, {2, 3}, {1, 1}, {0, 3}};
    weft_shape pieces[LENGTH(outline)];
    cpVect storage[3 * LENGTH(outline)];
    size_t count = weft_decompose(outline, LENGTH(outline), (weft_shape){.friction = 0.5}, pieces, storage);
    for (size_t i = 0; i < count; i++)
        add_shape(t, pieces[i]);
    weft_filter filter = weft_filter_from(cpShapeFilterNew(2, 4, 8));
    ADD(t, (double)filter.group, filter.categories, filter.ignores);
}

static uint64_t take_tour(weft_world *w, weft_object *self) {
    tour t = {w, weft_user(w), self};
    tour_objects(&t);
    tour_fields(&t);
    tour_world(&t);
    tour_bodies(&t);
    tour_joints(&t);
    tour_queries(&t);
    tour_pure_calls(&t);
    add_word(&t, weft_set_body(w, t.tool, NULL));
    add_word(&t, weft_destroy(w, t.tool));
    return t.sum;
}

#endif
