#include "caller.h"

#include <math.h>
#include <string.h>

enum { ODDS_OF_A_BAD_ARGUMENT = 150 };

const weft_member gremlin_members[GREMLIN_MEMBER_COUNT] = {
    WEFT_MEMBER(gremlin, digest, WEFT_MEMBER_UINT),
    WEFT_MEMBER(gremlin, link, WEFT_MEMBER_REF),
    WEFT_MEMBER(gremlin, bytes, WEFT_MEMBER_ARRAY),
    WEFT_MEMBER(gremlin, friends, WEFT_MEMBER_REF_ARRAY),
};

void absorb(caller *c, uint64_t value) {
    c->digest = dice_bits(&(dice){c->digest ^ value});
}

void absorb_number(caller *c, cpFloat value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    absorb(c, bits);
}

void absorb_vect(caller *c, cpVect value) {
    absorb_number(c, value.x);
    absorb_number(c, value.y);
}

void absorb_hit(caller *c, weft_hit hit) {
    absorb(c, hit.id * 1024 + (uint64_t)hit.shape_index * 2 + hit.hit);
    absorb_vect(c, hit.point);
    absorb_vect(c, hit.normal);
    absorb_vect(c, cpv(hit.alpha, hit.distance));
}

void absorb_event(caller *c, weft_event event) {
    absorb(c, event.other_id * 16 + event.kind);
    absorb(c, (uint64_t)event.message.code << 32 | (uint64_t)event.shape_index << 16 |
                  (uint64_t)event.other_shape_index);
    absorb_vect(c, event.point);
    absorb_vect(c, event.normal);
    absorb_vect(c, cpv(event.speed, event.time));
    absorb(c, event.broke);
}

int any_below(caller *c, int count) {
    return dice_below(&c->dice, count);
}

bool one_in(caller *c, int count) {
    return dice_one_in(&c->dice, count);
}

cpFloat any_number(caller *c, cpFloat low, cpFloat high) {
    static const cpFloat odd[] = {NAN,  INFINITY, -INFINITY, -1,    0,    1e-300,
                                  1e-9, 1e5,      9e11,      -9e11, 1e13, 1e300};
    if (one_in(c, ODDS_OF_A_BAD_ARGUMENT))
        return odd[any_below(c, sizeof odd / sizeof *odd)];
    cpFloat value = dice_between(&c->dice, low, high);
    return one_in(c, 3) ? ceil(value) : value;
}

cpVect any_vector(caller *c, cpFloat reach) {
    cpFloat x = any_number(c, -reach, reach);
    return cpv(x, any_number(c, -reach, reach));
}

cpFloat any_angle(caller *c) {
    return one_in(c, 2) ? 0 : any_number(c, -7, 7);
}

const weft_type *gremlin_type_of(const caller *c, weft_object *object) {
    const weft_type *type = weft_alive(c->world, object) ? weft_type_of(c->world, object) : NULL;
    return type && type->members == gremlin_members ? type : NULL;
}

weft_object *any_object(caller *c) {
    weft_object *object = c->resumable ? weft_find(c->world, c->last_id) : NULL;
    int most_steps = c->resumable ? 5 : (int)weft_get_stats(c->world).objects;
    for (int steps = any_below(c, most_steps + 1); steps > 0; steps--)
        object = weft_next(c->world, NULL, object);
    if (c->resumable)
        c->last_id = object ? weft_id(c->world, object) : 0;
    if (one_in(c, 8) && gremlin_type_of(c, object))
        return ((const gremlin *)weft_read(c->world, object))->link;
    return object;
}

static weft_filter any_filter(caller *c) {
    weft_filter made = {0};
    if (one_in(c, 4)) {
        made.group = (cpGroup)any_below(c, 3);
        made.categories = (cpBitmask)any_below(c, 4);
        made.ignores = (cpBitmask)any_below(c, 4);
    }
    return made;
}

weft_shape any_shape(caller *c, cpVect corners[MOST_CORNERS]) {
    weft_shape made = {.kind = (weft_shape_kind)(WEFT_CIRCLE + any_below(c, 4))};
    made.radius = made.kind == WEFT_CIRCLE || one_in(c, 3) ? any_number(c, 0.1, 0.9) : 0;
    if (made.kind == WEFT_POLYGON) {
        made.vertices = corners;
        made.vertex_count = 3 + any_below(c, MOST_CORNERS - 2);
        for (int i = 0; i < made.vertex_count; i++)
            corners[i] = weft_direction(2 * CP_PI * i / made.vertex_count);
        corners[0].x = any_number(c, 1, 1.2);
    } else if (made.kind != WEFT_CIRCLE) {
        made.a = any_vector(c, 1);
        made.b = cpvadd(made.a, cpv(1, any_number(c, 0.2, 2)));
    }
    made.filter = any_filter(c);
    made.sensor = one_in(c, 8);
    made.one_way = one_in(c, 12) ? cpv(0, 1) : cpvzero;
    made.material = any_below(c, 3) - 1;
    made.friction = any_number(c, 0, 1);
    made.elasticity = one_in(c, 3) ? any_number(c, 0, 0.8) : 0;
    made.strength = one_in(c, 4) ? any_number(c, 0, 8) : 0;
    return made;
}

static weft_scope any_scope(caller *c) {
    weft_scope made = {.filter = any_filter(c)};
    made.ignore = one_in(c, 6) ? any_object(c) : NULL;
    made.sensors = one_in(c, 3);
    made.ticks_ago = one_in(c, 4) ? any_below(c, 4) : 0;
    return made;
}

weft_ray any_ray(caller *c) {
    weft_ray made = {.from = any_vector(c, CALLS_REACH)};
    made.to = one_in(c, 20) ? made.from : any_vector(c, CALLS_REACH);
    made.radius = one_in(c, 3) ? any_number(c, 0, 1) : 0;
    made.scope = any_scope(c);
    return made;
}

weft_message any_message(caller *c) {
    weft_message made = {.code = any_below(c, 100)};
    made.value = any_number(c, 0, 1);
    made.vector = any_vector(c, 1);
    made.object = any_object(c);
    return made;
}
