#include "cage.h"

#include <math.h>

/* In metres. Each body starts within this distance of its place on a grid. */
#define REACH 0.55

static cpFloat dice_spread(dice *d, cpFloat low, cpFloat high) {
    return low * weft_exp(dice_between(d, 0, log(high / low)));
}

static cpVect dice_vector(dice *d, cpFloat most) {
    cpVect direction = weft_direction(dice_between(d, 0, 2 * CP_PI));
    return cpvmult(direction, dice_between(d, 0, most));
}

static weft_shape with_surface(cage *c, weft_shape shape) {
    shape.friction = c->friction < 0 ? dice_between(&c->dice, 0, 1) : c->friction;
    shape.elasticity = c->elasticity < 0 ? dice_between(&c->dice, 0, 1) : c->elasticity;
    return shape;
}

static cpVect outward_of(const cage *c, cpFloat side) {
    return weft_direction(2 * CP_PI * side / c->sides);
}

static void add_walls(cage *c) {
    dice *d = &c->dice;
    weft_shape walls[CAGE_MOST_SIDES];
    cpVect corners[CAGE_MOST_SIDES][4];
    cpFloat widening = 1 / weft_cos(CP_PI / c->sides);
    for (int i = 0; i < c->sides; i++) {
        for (int k = 0; k < 4; k++)
            corners[i][k] = cpvmult(outward_of(c, (i + (k == 1 || k == 2)) % c->sides - 0.5),
                                    (c->radius + (k < 2 ? 0 : c->thickness)) * widening);
        walls[i] = with_surface(c, c->thickness > 0 ? weft_polygon(corners[i], 4, 0)
                                                    : weft_segment(corners[i][0], corners[i][1], 0));
    }
    weft_body_def def = {.shapes = walls, .shape_count = c->sides};
    def.kind = c->kind == CAGE_STATIC ? WEFT_STATIC : c->kind >= CAGE_PUSH ? WEFT_LAZY : WEFT_RIGID;
    def.angle = dice_between(d, 0, 2 * CP_PI);
    if (c->kind != CAGE_STATIC)
        def.mass = dice_spread(d, 1, 1000);
    if (def.kind == WEFT_LAZY) {
        const weft_response yielding[] = {WEFT_STOP, WEFT_SLIDE, WEFT_BOUNCE};
        def.on_bump = c->kind == CAGE_PUSH ? WEFT_PUSH : yielding[dice_below(d, 3)];
    }
    c->walls = weft_spawn(c->world, NULL, NULL);
    weft_set_body(c->world, c->walls, &def);
    if (c->kind != CAGE_HINGED && c->kind != CAGE_MOTOR)
        return;
    cpVect pivot = dice_one_in(d, 2) ? cpvzero : dice_vector(d, c->radius);
    weft_object *hinge = weft_pivot_joint(c->world, (weft_joint_def){.b = c->walls}, pivot);
    if (c->kind == CAGE_MOTOR)
        weft_set_joint_motor(c->world, hinge, dice_between(d, -6, 6), 1e6 * c->units * c->units);
}

/* About the origin, and within `size` of it. `vertices` has room for a polygon's. */
static weft_shape any_shape(dice *d, cpFloat size, cpVect *vertices) {
    cpVect end = cpv(0.7 * size, 0);
    switch (dice_below(d, 6)) {
    case 0:
        return weft_circle(size * dice_spread(d, 0.05, 1));
    case 1:
        return weft_box(1.4 * size, size * dice_between(d, 0.3, 1.4));
    case 2:
        return weft_segment(cpvneg(end), end, size * dice_between(d, 0.03, 0.3));
    case 3:
        return weft_segment(cpv(-size, 0), cpv(size, 0), 0);
    case 4:
        return weft_box(1.9 * size, size * dice_spread(d, 0.005, 0.1));
    default: {
        int count = 3 + dice_below(d, 5);
        for (int i = 0; i < count; i++)
            vertices[i] = cpvmult(weft_direction(2 * CP_PI * (i + dice_between(d, 0, 0.4)) / count), size);
        return weft_polygon(vertices, count, 0);
    }
    }
}

static weft_shape shifted(weft_shape shape, cpVect *vertices, cpVect by) {
    for (int i = 0; i < shape.vertex_count; i++)
        vertices[i] = cpvadd(vertices[i], by);
    if (shape.kind != WEFT_POLYGON)
        shape.a = cpvadd(shape.a, by);
    if (shape.kind != WEFT_POLYGON && shape.kind != WEFT_CIRCLE)
        shape.b = cpvadd(shape.b, by);
    return shape;
}

/* A compound's parts lie along a spine, which joins them, so that no wall can come between two. */
static void add_body(cage *c, cpVect place, cpFloat mass_ratio) {
    dice *d = &c->dice;
    caged_body *b = &c->bodies[c->body_count++];
    cpFloat size = dice_between(d, 0.2, 1) * REACH * c->units;
    weft_shape parts[CAGE_MOST_PARTS];
    cpVect vertices[CAGE_MOST_PARTS][8] = {0};
    b->part_count = dice_one_in(d, 4) ? CAGE_MOST_PARTS : 1;
    cpVect offset = dice_one_in(d, 4) ? dice_vector(d, 2 * c->units) : cpvzero;
    cpVect spine = b->part_count > 1 ? cpvmult(weft_direction(dice_between(d, 0, 7)), size / 2) : cpvzero;
    for (int i = 0; i < b->part_count; i++) {
        weft_shape part = i == 2 ? weft_segment(cpvneg(spine), spine, size / 20)
                                 : any_shape(d, b->part_count > 1 ? size / 2 : size, vertices[i]);
        b->middles[i] = cpvadd(offset, cpvmult(spine, i == 0 ? 1 : i == 1 ? -1 : 0));
        parts[i] = with_surface(c, shifted(part, vertices[i], b->middles[i]));
        for (int k = 0; k < part.vertex_count; k++)
            b->middles[i] = cpvlerp(b->middles[i], vertices[i][k], 1.0 / (k + 1));
    }
    weft_body_def def = {WEFT_RIGID, .shapes = parts, .shape_count = b->part_count};
    def.angle = dice_between(d, 0, 2 * CP_PI);
    def.position = cpvsub(place, cpvrotate(offset, weft_direction(def.angle)));
    def.velocity = dice_vector(d, c->speed * c->units);
    def.spin = dice_one_in(d, 2) ? 0 : dice_between(d, -1, 1) * cpfmin(3 * c->speed, 100);
    def.mass = dice_spread(d, 1, mass_ratio) / sqrt(mass_ratio);
    def.fixed_rotation = def.spin == 0 && dice_one_in(d, 8);
    b->object = weft_spawn(c->world, NULL, NULL);
    weft_set_body(c->world, b->object, &def);
}

cage cage_make(uint64_t seed, weft_world_def def) {
    static const cpFloat thicknesses[] = {0, 0.01, 0.5}, speeds[] = {1, 10, 60, 400},
                         ratios[] = {1, 30, 1000}, frictions[] = {0, 0.7, -1}, elasticities[] = {0, 1, -1};
    cage c = {.dice = {seed}, .kind = (cage_kind)(seed % CAGE_KINDS)};
    dice *d = &c.dice;
    c.units = def.units_per_meter = dice_one_in(d, 4) ? 32 : 1;
    c.gravity = def.gravity = cpv(0, dice_one_in(d, 3) ? 0 : -10 * c.units);
    c.sides = 3 + dice_below(d, CAGE_MOST_SIDES - 2);
    c.radius = dice_between(d, 3.2, 5) * c.units;
    c.thickness = thicknesses[dice_below(d, 3)] * c.units;
    c.speed = speeds[dice_below(d, 4)];
    c.friction = frictions[dice_below(d, 3)];
    c.elasticity = elasticities[dice_below(d, 3)];
    c.world = weft_world_create(&def);
    add_walls(&c);
    cpFloat mass_ratio = ratios[dice_below(d, 3)];
    for (int i = 0, count = 1 + dice_below(d, CAGE_MOST_BODIES); i < count; i++) {
        int row = i / 4, column = i % 4;
        add_body(&c, cpvmult(cpv(column - 1.5, row - 1.5), 2.1 * REACH * c.units), mass_ratio);
    }
    return c;
}

weft_status cage_step(cage *c) {
    if (c->kind >= CAGE_PUSH && dice_one_in(&c->dice, 20)) {
        cpVect velocity = dice_vector(&c->dice, cpfmin(2 * c->speed, 60) * c->units);
        if (dice_one_in(&c->dice, 3) && !cpveql(velocity, cpvzero))
            weft_move_to(c->world, c->walls,
                         cpvadd(weft_position(c->world, c->walls), dice_vector(&c->dice, 3 * c->units)),
                         cpvlength(velocity));
        else
            weft_set_velocity(c->world, c->walls, velocity);
        if (c->most_spin > 0)
            weft_set_spin(c->world, c->walls, dice_between(&c->dice, -c->most_spin, c->most_spin));
    }
    return weft_step(c->world);
}

static cpFloat energy_of(const cage *c, weft_object *object) {
    weft_world *w = c->world;
    cpFloat spin = weft_spin(w, object), lowest = -c->radius / weft_cos(CP_PI / c->sides);
    return weft_mass(w, object) * (cpvlengthsq(weft_velocity(w, object)) / 2 -
                                   c->gravity.y * (weft_center_of_mass(w, object).y - lowest)) +
           (spin != 0 ? weft_moment(w, object) * spin * spin / 2 : 0);
}

cpFloat cage_energy(const cage *c) {
    cpFloat sum = c->kind == CAGE_STATIC ? 0 : energy_of(c, c->walls);
    for (int i = 0; i < c->body_count; i++)
        sum += energy_of(c, c->bodies[i].object);
    return sum;
}

int cage_find_escaped(const cage *c) {
    weft_world *w = c->world;
    cpVect origin = weft_position(w, c->walls), rotation = weft_direction(weft_angle(w, c->walls));
    cpVect outwards[CAGE_MOST_SIDES];
    for (int side = 0; side < c->sides; side++)
        outwards[side] = cpvrotate(outward_of(c, side), rotation);
    for (int i = 0; i < c->body_count; i++) {
        const caged_body *b = &c->bodies[i];
        cpVect place = cpvsub(weft_position(w, b->object), origin),
               turn = weft_direction(weft_angle(w, b->object));
        for (int part = 0; part < b->part_count; part++)
            for (int side = 0; side < c->sides; side++)
                if (cpvdot(cpvadd(place, cpvrotate(b->middles[part], turn)), outwards[side]) >
                    c->radius + c->thickness)
                    return i;
    }
    return -1;
}
