/* Gremlins whose scripts are resumable. They make random calls, and wait, many calls deep. */
#include "calls.h"

#include <string.h>

enum { DEEPEST = 9, MOST_LISTED = 3 };

static const surroundings *surroundings_of(const caller *c) {
    return weft_user(c->world);
}

static void call_field(caller *c) {
    weft_world *w = c->world;
    weft_field *field = one_in(c, 20) ? NULL : surroundings_of(c)->field;
    weft_object *object = any_object(c);
    absorb(c, weft_field_get(w, field, object) + 8 * weft_field_count(w, field));
    if (one_in(c, 20))
        weft_field_clear(w, field);
    else if (one_in(c, 2))
        absorb(c, weft_field_set(w, field, object, c->digest % 4));
    else
        absorb(c, weft_field_set_bits(w, field, object, c->digest, 6));
}

/* No snapshot makes or ends a field, so neither do these. */
static void call_field_makers(caller *c) {
    weft_field_destroy(c->world, surroundings_of(c)->has_all_fields ? weft_field_create(c->world) : NULL);
}

static void call_lists(caller *c) {
    size_t count = 0;
    if (one_in(c, 2)) {
        const weft_effect *effects = weft_effects(c->world, one_in(c, 10) ? NULL : &count);
        for (size_t i = 0; i < count && i < MOST_LISTED; i++)
            absorb(c, effects[i].source_id + 99 * (uint64_t)effects[i].message.code +
                          7 * (uint64_t)effects[i].sequence);
    } else {
        const weft_event *contacts = weft_contacts(c->world, one_in(c, 10) ? NULL : &count);
        for (size_t i = 0; i < count && i < MOST_LISTED; i++)
            absorb_event(c, contacts[i]);
    }
    absorb(c, count);
}

static void call_outside(caller *c) {
    const surroundings *host = surroundings_of(c);
    uint64_t seen = host->outside;
    absorb(c, weft_remember(c->world, one_in(c, 10) ? NULL : &seen, sizeof seen) ? 0 : seen);
    absorb(c, weft_get_profile(c->world).step >= 0);
    absorb(c, weft_sync_shape(c->world, one_in(c, 4) ? NULL : host->wall));
    weft_ray ray = any_ray(c);
    ray.scope.ignore_body = host->wall ? cpShapeGetBody(host->wall) : NULL;
    absorb_hit(c, weft_raycast(c->world, ray));
}

static void absorb_readings(caller *c, cpVect a, cpVect b, weft_tick now, bool alive) {
    absorb_vect(c, cpvsub(a, b));
    absorb(c, 2 * (uint64_t)now + alive);
}

static void absorb_structs(caller *c, const gremlin *a, const gremlin *b) {
    absorb(c, a->digest + 3 * b->digest + weft_array_size(a->bytes) + (a == b));
    absorb(c, strlen(weft_string(b->bytes)));
}

/* Compilers order these differently. */
static void call_siblings(caller *c) {
    weft_world *w = c->world;
    weft_object *a = any_object(c);
    weft_object *b = any_object(c);
    absorb_readings(c, weft_position(w, a), cpvadd(weft_position(w, b), weft_gravity(w)), weft_now(w),
                    weft_alive(w, b));
    if (gremlin_type_of(c, a) && gremlin_type_of(c, b))
        absorb_structs(c, weft_read(w, a), weft_read(w, b));
}

/* The sign of this NaN depends on the processor, and on whether the compiler works it out. */
static void call_with_nan(caller *c) {
    cpFloat zero = 0;
    absorb(c, weft_set_gravity(c->world, cpv(one_in(c, 8) ? 0 : zero / zero, -10)));
}

static void act(caller *c) {
    static void (*const calls[])(caller *) = {call_field,      call_field,        call_field_makers,
                                              call_lists,      call_outside,      call_siblings,
                                              call_siblings,   call_with_nan,     call_make_joint,
                                              call_make_joint, call_change_joint, call_change_joint};
    (one_in(c, 3) ? calls[any_below(c, sizeof calls / sizeof *calls)] : call_anything)(c);
}

static void wait_somehow(caller *c) {
    weft_world *w = c->world;
    int ticks = any_below(c, 7) - one_in(c, 10);
    cpVect target = any_vector(c, CALLS_REACH);
    switch (any_below(c, 6)) {
    case 0:
        weft_sleep(w, ticks);
        break;
    case 1:
        absorb_event(c, weft_wait(w, ticks));
        break;
    case 2:
        absorb_event(c, weft_wait_for(w, (unsigned)any_below(c, 2 << WEFT_GONE), ticks));
        break;
    case 3:
        absorb_event(c, weft_go_to(w, target, 60 + dice_between(&c->dice, 0, 200)));
        break;
    default:
        weft_yield(w);
    }
}

/* Each level keeps locals across the waits below it: a number, and a reference that may die meanwhile. */
/* NOLINTNEXTLINE(misc-no-recursion): the depth is the point. */
static void descend(caller *c, gremlin *me, int depth) {
    uint64_t above = c->digest;
    weft_object *met = any_object(c);
    if (one_in(c, 2))
        act(c);
    if (depth)
        descend(c, me, depth - 1);
    if (!depth || one_in(c, 3))
        wait_somehow(c);
    absorb(c, above + me->digest + weft_id(c->world, met) + (met == me->link));
    if (one_in(c, 2))
        act(c);
}

static caller caller_of(weft_world *w, weft_object *self, const gremlin *me) {
    caller c = {w, {weft_random(w)}, me->digest, .spawns_scripts = true, .resumable = true};
    c.last_id = weft_id(w, self);
    return c;
}

static void resumable_script(weft_world *w, weft_object *self, void *data) {
    gremlin *me = data;
    caller c = caller_of(w, self, me);
    descend(&c, me, any_below(&c, DEEPEST + 1));
    me->digest = c.digest + weft_restarted(w);
    if (!one_in(&c, 40))
        weft_repeat(w);
}

static weft_tick think(weft_world *w, weft_object *self, void *data, weft_event why) {
    caller c = caller_of(w, self, data);
    absorb_event(&c, why);
    if (why.kind == WEFT_TIMER)
        act(&c);
    if (weft_alive(w, self))
        ((gremlin *)data)->digest = c.digest;
    return any_below(&c, 20) + (why.kind == WEFT_TIMER);
}

const weft_type *const resumable_gremlin_types[GREMLIN_TYPE_COUNT] = {
    &(const weft_type){"idle gremlin", 300, NULL, NULL, gremlin_members, GREMLIN_MEMBER_COUNT},
    &(const weft_type){"thinking gremlin", 100, NULL, think, gremlin_members, GREMLIN_MEMBER_COUNT},
    &(const weft_type){"resumable gremlin", sizeof(gremlin), resumable_script, NULL, gremlin_members,
                       GREMLIN_MEMBER_COUNT, .resumable = true},
};
