#include "calls.h"

#include <math.h>
#include <string.h>

enum { MOST_OBJECTS = 90, MOST_CORNERS = 7, MOST_HITS = 4, ODDS_OF_A_BAD_ARGUMENT = 150 };

typedef struct gremlin {
    uint64_t digest;
    weft_object *link;
    weft_array *bytes, *friends;
} gremlin;

void absorb(caller *c, uint64_t value) {
    c->digest = dice_bits(&(dice){c->digest ^ value});
}

void absorb_number(caller *c, cpFloat value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    absorb(c, bits);
}

static void absorb_vect(caller *c, cpVect value) {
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
}

static int below(caller *c, int count) {
    return dice_below(&c->dice, count);
}

static bool one_in(caller *c, int count) {
    return dice_one_in(&c->dice, count);
}

/* Whole numbers are common, so that shapes touch, align and coincide. */
static cpFloat number(caller *c, cpFloat low, cpFloat high) {
    static const cpFloat odd[] = {NAN, INFINITY, -INFINITY, -1, 0, 1e-300, 1e13, 1e300};
    if (one_in(c, ODDS_OF_A_BAD_ARGUMENT))
        return odd[below(c, sizeof odd / sizeof *odd)];
    cpFloat value = dice_between(&c->dice, low, high);
    return one_in(c, 3) ? ceil(value) : value;
}

static cpVect vector(caller *c, cpFloat reach) {
    cpFloat x = number(c, -reach, reach);
    return cpv(x, number(c, -reach, reach));
}

static cpFloat angle(caller *c) {
    return one_in(c, 2) ? 0 : number(c, -7, 7);
}

/* NULL for anything but a living gremlin. */
static const weft_type *gremlin_type_of(const caller *c, weft_object *object) {
    const weft_type *type = weft_alive(c->world, object) ? weft_type_of(c->world, object) : NULL;
    return type && type->user == gremlin_types ? type : NULL;
}

weft_object *caller_object(caller *c) {
    weft_object *object = NULL;
    for (int steps = below(c, (int)weft_get_stats(c->world).objects + 1); steps > 0; steps--)
        object = weft_next(c->world, NULL, object);
    if (one_in(c, 8) && gremlin_type_of(c, object))
        return ((const gremlin *)weft_read(c->world, object))->link;
    return object;
}

static weft_filter filter(caller *c) {
    weft_filter made = {0};
    if (one_in(c, 4)) {
        made.group = (cpGroup)below(c, 3);
        made.categories = (cpBitmask)below(c, 4);
        made.ignores = (cpBitmask)below(c, 4);
    }
    return made;
}

static weft_shape shape(caller *c, cpVect corners[MOST_CORNERS]) {
    weft_shape made = {.kind = (weft_shape_kind)(WEFT_CIRCLE + below(c, 4))};
    made.radius = made.kind == WEFT_CIRCLE || one_in(c, 3) ? number(c, 0.1, 0.9) : 0;
    if (made.kind == WEFT_POLYGON) {
        made.vertices = corners;
        made.vertex_count = 3 + below(c, MOST_CORNERS - 2);
        for (int i = 0; i < made.vertex_count; i++)
            corners[i] = cpvforangle(2 * M_PI * i / made.vertex_count);
        corners[0].x = number(c, 1, 1.2);
    } else if (made.kind != WEFT_CIRCLE) {
        made.a = vector(c, 1);
        made.b = cpvadd(made.a, cpv(1, number(c, 0.2, 2)));
    }
    made.filter = filter(c);
    made.sensor = one_in(c, 8);
    made.one_way = one_in(c, 12) ? cpv(0, 1) : cpvzero;
    made.friction = number(c, 0, 1);
    made.elasticity = one_in(c, 3) ? number(c, 0, 0.8) : 0;
    return made;
}

static weft_scope scope(caller *c) {
    weft_scope made = {.filter = filter(c)};
    made.ignore = one_in(c, 6) ? caller_object(c) : NULL;
    made.sensors = one_in(c, 3);
    made.ticks_ago = one_in(c, 4) ? below(c, 4) : 0;
    return made;
}

weft_ray caller_ray(caller *c) {
    weft_ray made = {.from = vector(c, CALLS_REACH)};
    made.to = one_in(c, 20) ? made.from : vector(c, CALLS_REACH);
    made.radius = one_in(c, 3) ? number(c, 0, 1) : 0;
    made.scope = scope(c);
    return made;
}

static weft_message message(caller *c) {
    weft_message made = {.code = below(c, 100)};
    made.value = number(c, 0, 1);
    made.vector = vector(c, 1);
    made.object = caller_object(c);
    return made;
}

void call_spawn(caller *c) {
    const weft_type *type = one_in(c, 8) ? NULL : gremlin_types[below(c, GREMLIN_TYPE_COUNT)];
    weft_object *parent = caller_object(c);
    const void *data = type && gremlin_type_of(c, parent) == type ? weft_read(c->world, parent) : NULL;
    if (weft_get_stats(c->world).objects < MOST_OBJECTS)
        absorb(c, weft_spawn(c->world, type, data) != NULL);
}

static void call_destroy(caller *c) {
    if (weft_get_stats(c->world).objects > MOST_OBJECTS / 3)
        absorb(c, weft_destroy(c->world, caller_object(c)));
}

void call_set_body(caller *c) {
    static const weft_body_kind kinds[] = {WEFT_LAZY, WEFT_LAZY, WEFT_RIGID, WEFT_RIGID, WEFT_STATIC};
    cpVect corners[3][MOST_CORNERS];
    weft_shape shapes[3];
    weft_body_def def = {.kind = kinds[below(c, 5)]};
    def.position = vector(c, CALLS_REACH);
    def.velocity = def.kind == WEFT_STATIC || one_in(c, 3) ? cpvzero : vector(c, one_in(c, 10) ? 600 : 20);
    def.angle = angle(c);
    def.shape_count = one_in(c, 4) ? below(c, 4) : 1;
    def.shapes = def.shape_count ? shapes : NULL;
    for (int i = 0; i < def.shape_count; i++)
        shapes[i] = shape(c, corners[i]);
    def.on_bump = (weft_response)below(c, WEFT_PUSH + 1);
    def.mass = number(c, 0.2, 5);
    if (def.kind == WEFT_RIGID) {
        def.spin = angle(c);
        def.linear_damping = def.angular_damping = number(c, 0, 2);
        def.fixed_rotation = one_in(c, 8);
        def.weightless = one_in(c, 8);
    }
    absorb(c, weft_set_body(c->world, caller_object(c), one_in(c, 12) ? NULL : &def));
}

static void call_move(caller *c) {
    weft_object *object = caller_object(c);
    cpVect to = vector(c, CALLS_REACH);
    if (one_in(c, 3))
        absorb(c, weft_teleport(c->world, object, to, angle(c)));
    else if (one_in(c, 2))
        absorb(c, weft_set_velocity(c->world, object, to));
    else
        absorb(c, weft_move_to(c->world, object, to, number(c, 1, 100)));
}

static void call_getters(caller *c) {
    weft_world *w = c->world;
    weft_object *object = caller_object(c);
    weft_body_def def;
    if (weft_get_body(w, object, &def) != WEFT_OK)
        return;
    absorb_vect(c, weft_position(w, object));
    absorb_vect(c, weft_velocity(w, object));
    absorb_number(c, weft_angle(w, object));
    absorb_vect(c, weft_blended_pose(w, object, 1).position);
    absorb(c, weft_find(w, weft_id(w, object)) == object);
    if (one_in(c, 4)) {
        absorb(c, weft_set_body(w, caller_object(c), &def));
        return;
    }
    weft_event contacts[MOST_HITS];
    size_t count = weft_touching(w, object, contacts, MOST_HITS);
    for (size_t i = 0; i < count && i < MOST_HITS; i++)
        absorb_event(c, contacts[i]);
}

static void call_write(caller *c) {
    weft_world *w = c->world;
    weft_object *owner = caller_object(c);
    weft_object *other = caller_object(c);
    const weft_type *type = gremlin_type_of(c, owner);
    gremlin *data = type ? weft_write(w, owner) : NULL;
    if (!data)
        return;
    int what = below(c, 5);
    size_t size = (size_t)below(c, one_in(c, 10) ? 9000 : 40);
    if (what == 0) {
        data->link = other;
    } else if (what == 1) {
        absorb(c, weft_string_set(w, owner, &data->bytes, &"over and under"[size % 15]));
    } else if (what == 2) {
        unsigned char *bytes = weft_array_write(w, owner, &data->bytes, size);
        if (bytes)
            bytes[size / 2]++;
    } else if (what == 3) {
        weft_object **friends =
            (weft_object **)weft_array_write(w, owner, &data->friends, size % 5 * sizeof(weft_object *));
        if (friends)
            friends[0] = other;
    } else if (gremlin_type_of(c, other) == type) {
        absorb(c, weft_array_copy(w, owner, &data->bytes, ((const gremlin *)weft_read(w, other))->bytes));
    }
}

static void call_talk(caller *c) {
    weft_object *object = caller_object(c);
    if (one_in(c, 4))
        absorb(c, weft_emit(c->world, message(c)));
    else if (one_in(c, 3))
        absorb(c, weft_watch(c->world, object, caller_object(c)));
    else
        absorb(c, weft_send(c->world, object, message(c)));
}

static void call_query(caller *c) {
    weft_world *w = c->world;
    cpVect corners[MOST_CORNERS];
    weft_hit hits[MOST_HITS] = {0};
    weft_ray rays[MOST_HITS] = {caller_ray(c)};
    weft_shape outline = shape(c, corners);
    size_t capacity = (size_t)below(c, MOST_HITS + 1);
    switch (below(c, 7)) {
    case 0:
        hits[0] = weft_raycast(w, rays[0]);
        break;
    case 1:
        absorb(c, weft_raycast_any(w, rays[0]));
        break;
    case 2:
        for (size_t i = 1; i < capacity; i++)
            rays[i] = caller_ray(c);
        absorb(c, weft_raycast_many(w, rays, hits, capacity));
        break;
    case 3:
        absorb(c, weft_raycast_all(w, rays[0], hits, capacity));
        break;
    case 4:
        hits[0] = weft_shapecast(w, outline, angle(c), rays[0]);
        break;
    case 5:
        hits[0] = weft_nearest(w, rays[0].from, number(c, 0, 9), rays[0].scope);
        break;
    default:
        absorb(c, weft_overlap(w, outline, rays[0].from, angle(c), rays[0].scope, hits, capacity));
    }
    for (size_t i = 0; i < MOST_HITS; i++)
        absorb_hit(c, hits[i]);
}

static void stir(void *data) {
    dice_bits(data);
}

static void call_job_or_random(caller *c) {
    if (one_in(c, 2))
        absorb(c, weft_run_job(c->world, stir, &c->dice, sizeof c->dice));
    else
        absorb_number(c, weft_random_range(c->world, -1, number(c, 0, 9)));
}

void call_anything(caller *c) {
    static void (*const calls[])(caller *) = {call_spawn,    call_spawn, call_destroy,      call_set_body,
                                              call_set_body, call_move,  call_move,         call_getters,
                                              call_write,    call_talk,  call_talk,         call_query,
                                              call_query,    call_query, call_job_or_random};
    calls[below(c, sizeof calls / sizeof *calls)](c);
}

static void gremlin_script(weft_world *w, weft_object *self, void *data) {
    (void)self;
    caller c = {w, {weft_random(w)}, weft_restarted(w)};
    while (!one_in(&c, 60)) {
        call_anything(&c);
        ((gremlin *)data)->digest ^= c.digest;
        int ticks = below(&c, 12);
        cpVect target = vector(&c, CALLS_REACH);
        if (ticks < 2)
            weft_yield(w);
        else if (ticks < 4)
            absorb_event(&c, weft_go_to(w, target, number(&c, 20, 200)));
        else if (one_in(&c, 2))
            weft_sleep(w, ticks - 4);
        else
            absorb_event(&c, weft_wait(w, ticks));
    }
}

static weft_tick gremlin_think(weft_world *w, weft_object *self, void *data, weft_event why) {
    caller c = {w, {weft_random(w)}, ((gremlin *)data)->digest};
    absorb_event(&c, why);
    if (why.kind == WEFT_TIMER || one_in(&c, 4))
        call_anything(&c);
    if (weft_alive(w, self))
        ((gremlin *)data)->digest = c.digest;
    return below(&c, 9) + (why.kind == WEFT_TIMER);
}

static const weft_member members[] = {
    WEFT_MEMBER(gremlin, digest, WEFT_MEMBER_UINT),
    WEFT_MEMBER(gremlin, link, WEFT_MEMBER_REF),
    WEFT_MEMBER(gremlin, bytes, WEFT_MEMBER_ARRAY),
    WEFT_MEMBER(gremlin, friends, WEFT_MEMBER_REF_ARRAY),
};

/* `user` marks a type as a gremlin's. The sizes differ so that several size classes are in use. */
const weft_type *const gremlin_types[GREMLIN_TYPE_COUNT] = {
    &(const weft_type){"idle gremlin", 3000, NULL, NULL, members, 4, (void *)gremlin_types},
    &(const weft_type){"thinking gremlin", 200, NULL, gremlin_think, members, 4, (void *)gremlin_types},
    &(const weft_type){"scripted gremlin", sizeof(gremlin), gremlin_script, NULL, members, 4,
                       (void *)gremlin_types},
};
