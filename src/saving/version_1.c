#include "saving/version_1.h"

#include "saving/rows.h"

/* An object starts with its activity, this bit, and then its object_parts. */
enum { ACTIVITY_BITS = 7, HAS_TIMER = 8, OBJECT_PARTS_SHIFT = 4 };

/* A body starts with these bits, for the values that are not at their defaults. */
enum {
    HAS_VELOCITY = 1,
    HAS_MOVE = 2,
    HAS_BLOCKS = 4,
    HAS_CARRY = 8,
    HAS_ANGLE = 16,
    HAS_MASS = 32,
    ALL_BODY_PARTS = 63
};

unsigned read_version_1_object(reader *in, version *v, bool *has_timer) {
    unsigned bits = (unsigned)get_between(in, "the list of an object's parts", 0, UINT8_MAX);
    schema_reset(version_schema(), v);
    v->activity = bits & ACTIVITY_BITS;
    *has_timer = bits & HAS_TIMER;
    return bits >> OBJECT_PARTS_SHIFT;
}

void read_version_1_timer(reader *in, version *v) {
    v->timer = (weft_tick)get_between(in, "a timer", 0, WEFT_FOREVER - 1);
}

static void read_motion(loader *l, uint64_t parts, trajectory *t) {
    reader *in = &l->in;
    uint64_t now = (uint64_t)state_now(&l->state);
    t->origin = get_any_vector(in);
    t->start.tick = (weft_tick)(now - get_between(in, "a trajectory's age", 0, now));
    t->start.offset = get_any_number(in);
    if (parts & HAS_VELOCITY)
        t->velocity = get_any_vector(in);
    if (parts & HAS_MOVE) {
        t->duration = get_any_number(in);
        t->end = isfinite(t->duration) ? TRAJECTORY_ARRIVES : TRAJECTORY_ENDLESS;
        t->target = get_any_vector(in);
    }
}

void read_version_1_body(loader *l, saved_body *out) {
    reader *in = &l->in;
    body_settings *settings = &out->body.settings;
    trajectory *t = &out->state.trajectory;
    schema_reset(body_schema(), &out->body);
    schema_reset(body_settings_schema(), settings);
    schema_reset(body_state_schema(), &out->state);
    schema_reset(trajectory_schema(), t);

    uint64_t parts = get_between(in, "the list of a body's parts", 0, ALL_BODY_PARTS);
    out->body.kind = (weft_body_kind)get_between(in, "a body's kind", 0, WEFT_RIGID);
    settings->on_bump = (weft_response)get_between(in, "a body's on_bump", 0, WEFT_PUSH);
    read_motion(l, parts, t);
    if (parts & HAS_BLOCKS)
        out->state.blocks = (uint8_t)get_between(in, "a body's count of blocks", 0, UINT8_MAX);
    out->state.carried = parts & HAS_CARRY;
    if (parts & HAS_CARRY)
        read_record(l, carry_schema(), &out->carry);
    if (parts & HAS_ANGLE)
        t->angle = get_any_number(in);
    settings->mass = parts & HAS_MASS ? get_any_number(in) : 1;
    reader_expect(in, settings->mass != 0, "a body has no mass");
    if (out->body.kind == WEFT_RIGID && t->duration == INFINITY)
        trajectory_end_with_tick(t, l->world->def.dt);
}
