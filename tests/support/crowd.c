#include "crowd.h"

#include <math.h>

static crowd_member member_of(figure f, cpVect position) {
    crowd_member m = {.outline = f, .position = position, .mass = 1};
    for (int i = 0; i < f.count; i++)
        m.reach = cpfmax(m.reach, cpvlength(f.vertices[i]) + f.radius);
    return m;
}

cpFloat crowd_distance(const crowd_member *a, const crowd_member *b) {
    cpVect shift = cpvsub(a->position, b->position);
    cpFloat at_least = cpvlength(shift) - a->reach - b->reach;
    return at_least > 0.1 ? at_least : figure_distance(&a->outline, shift, &b->outline);
}

bool crowd_is_solid(const crowd_member *m) {
    return !m->sensor && m->response != WEFT_PASS;
}

void crowd_add_scenery(crowd *c, figure f, bool sensor) {
    assert_that(c->count < CROWD_MOST);
    crowd_member m = member_of(figure_placed(f, cpvneg(f.vertices[0]), 0), f.vertices[0]);
    m.scenery = true;
    m.sensor = sensor;
    prop p = stage_prop_with(c->s, f, (weft_shape){.sensor = sensor});
    weft_hit hits[CROWD_MOST];
    size_t count = weft_overlap(c->s->w, weft_circle(c->s->scale), stage_point(c->s, m.position), 0,
                                (weft_scope){.sensors = true}, hits, CROWD_MOST);
    for (size_t i = 0; i < count; i++)
        if (prop_is(p, hits[i]))
            m.id = hits[i].id;
    c->members[c->count++] = m;
}

static void spawn(crowd *c, crowd_member *m) {
    weft_body_def def = {.position = m->position,
                         .velocity = m->velocity,
                         .shape = {.sensor = m->sensor, .one_way = {0, m->one_way}},
                         .on_bump = m->response,
                         .mass = m->mass};
    m->id = weft_id(c->s->w, stage_body(c->s, m->outline, def));
}

void crowd_add_mover(crowd *c, figure f, cpVect position, cpVect velocity, weft_response response) {
    assert_that(c->count < CROWD_MOST);
    crowd_member *m = &c->members[c->count++];
    *m = member_of(f, position);
    m->velocity = velocity;
    m->response = response;
    spawn(c, m);
}

static cpVect random_point(crowd *c, cpFloat reach) {
    if (!c->def.on_grid)
        return dice_point(&c->d, reach);
    cpVect point = dice_point(&c->d, reach - 0.5);
    return cpv(round(2 * point.x) / 2, round(2 * point.y) / 2);
}

static cpVect random_velocity(crowd *c) {
    if (!c->def.on_grid)
        return dice_point(&c->d, c->def.speed);
    int x = dice_below(&c->d, 3) - 1;
    return cpvmult(cpv(x, dice_below(&c->d, 3) - 1), c->def.speed);
}

static figure random_figure(crowd *c, cpFloat size) {
    if (!c->def.on_grid)
        return figure_any(&c->d, size);
    return dice_one_in(&c->d, 4) ? BALL : CRATE;
}

static void find_free_spot(crowd *c, crowd_member *m) {
    for (bool taken = true; taken;) {
        m->position = random_point(c, c->def.half_width);
        taken = false;
        for (int i = 0; i < c->count && !taken; i++)
            taken = &c->members[i] != m && crowd_is_solid(&c->members[i]) &&
                    crowd_distance(m, &c->members[i]) < -1e-7;
    }
}

static void spawn_at_random(crowd *c, crowd_member *m) {
    *m = member_of(random_figure(c, 1), cpvzero);
    find_free_spot(c, m);
    m->velocity = random_velocity(c);
    m->one_way = c->def.on_grid && dice_one_in(&c->d, 10);
    m->mass = dice_between(&c->d, 0.5, 3);
    m->sensor = c->def.sensors && dice_one_in(&c->d, 10);
    do
        m->response = (weft_response)dice_below(&c->d, WEFT_PUSH + 1);
    while (!(c->def.responses & 1U << m->response));
    spawn(c, m);
}

void crowd_fill(crowd *c, stage *s, crowd_def def, uint64_t seed) {
    *c = (crowd){s, def, {seed}};
    cpFloat half = def.half_width;
    for (int side = 0; side < 4; side++) {
        figure wall = side % 2 ? figure_box(cpv(half, -half - 1), cpv(half + 0.1, half + 1))
                               : figure_segment(cpv(half, -half - 1), cpv(half, half + 1), 0);
        crowd_add_scenery(c, figure_placed(wall, cpvzero, side * CP_PI / 2), false);
    }
    for (int i = 0; i < 8; i++) {
        figure f = random_figure(c, 2);
        crowd_add_scenery(c, figure_placed(f, random_point(c, half), 0), def.sensors && i % 2);
    }
    assert_that(c->count + def.count <= CROWD_MOST);
    for (int i = 0; i < def.count; i++)
        spawn_at_random(c, &c->members[c->count++]);
}

void crowd_read(crowd *c) {
    for (int i = 0; i < c->count; i++) {
        crowd_member *m = &c->members[i];
        if (m->scenery)
            continue;
        m->position = stage_position(c->s, weft_find(c->s->w, m->id));
        m->velocity = stage_velocity(c->s, weft_find(c->s->w, m->id));
    }
}

void crowd_stir(crowd *c, bool with_moves) {
    crowd_member *m = &c->members[c->count - 1 - dice_below(&c->d, c->def.count)];
    weft_world *w = c->s->w;
    weft_object *object = weft_find(w, m->id);
    int change = dice_below(&c->d, with_moves ? 8 : 6);
    crowd_read(c);
    if (change == 0) {
        assert_ok(weft_destroy(w, object));
        spawn_at_random(c, m);
    } else if (change == 1) {
        find_free_spot(c, m);
        assert_ok(weft_teleport(w, object, stage_point(c->s, m->position), 0));
    } else if (change < 6) {
        stage_set_velocity(c->s, object, change == 2 ? cpvzero : random_velocity(c));
    } else {
        cpVect target = stage_point(c->s, cpvadd(m->position, random_point(c, 2)));
        assert_ok(weft_move_to(w, object, target, c->def.speed * c->s->scale));
    }
}

void crowd_assert_apart(crowd *c) {
    crowd_read(c);
    for (int i = 0; i < c->count; i++)
        for (int j = 0; j < i; j++) {
            const crowd_member *a = &c->members[i], *b = &c->members[j];
            if (!crowd_is_solid(a) || !crowd_is_solid(b) || (a->scenery && b->scenery) || a->one_way ||
                b->one_way || a->response == WEFT_PUSH || b->response == WEFT_PUSH)
                continue;
            cpFloat distance = crowd_distance(a, b);
            if (distance < -1e-5)
                ck_abort_msg("members %d and %d overlap by %g at tick %d", i, j, -distance,
                             (int)weft_now(c->s->w));
        }
}
