/* Scripts and `think` functions: every kind of wait, mail, jobs, arrays, spawns, deaths, and Weft's maths. */
#include "scene.h"

enum { GUARDS = 16, POST = 2, REACH = 10 };

typedef struct actor {
    uint64_t digest;
    float tiredness;
    weft_object *post;
    weft_array *route;
} actor;

static const weft_member members[] = {
    WEFT_MEMBER(actor, digest, WEFT_MEMBER_UINT), WEFT_MEMBER(actor, tiredness, WEFT_MEMBER_FLOAT),
    WEFT_MEMBER(actor, post, WEFT_MEMBER_REF), WEFT_MEMBER(actor, route, WEFT_MEMBER_ARRAY)};

/* It is not resumable, and has ended long before the scene is saved. */
static void greet(weft_world *w, weft_object *self, void *data) {
    const actor *me = data;
    weft_sleep(w, 3);
    weft_send(w, me->post, (weft_message){.code = 1, .object = self});
}

static weft_tick answer(weft_world *w, weft_object *self, void *data, weft_event why) {
    (void)self;
    actor *me = data;
    mix_event(&me->digest, why);
    if (why.kind == WEFT_MESSAGE) {
        weft_watch(w, self, why.other);
        weft_send(w, why.other,
                  (weft_message){.value = weft_atan2(why.message.vector.y, why.message.vector.x)});
    }
    return why.kind == WEFT_MESSAGE ? 0 : 7;
}

static void plan(void *data) {
    cpVect *place = data;
    cpFloat distance = 4 + 4 * weft_exp(-fabs(place->y));
    *place = cpv(distance * weft_cos(1000 * place->x), distance * weft_sin(1000 * place->x));
}

static void visit(weft_world *w, weft_object *self, actor *me) {
    cpVect place = random_point(w, REACH);
    weft_run_job(w, plan, &place, sizeof place);
    size_t length = weft_array_size(me->route) / sizeof place % 5;
    cpVect *route = weft_array_write(w, self, &me->route, (length + 1) * sizeof place);
    route[length] = place;
    mix_event(&me->digest, weft_go_to(w, place, 25));
    /* A snapshot's bytes have these calls in the order made, so that order is not left to the compiler. */
    cpVect there = weft_position(w, me->post);
    cpFloat distance = cpvdist(weft_position(w, self), there);
    me->tiredness += (float)distance / 3;
    weft_emit(w, (weft_message){.code = 2, .value = distance});
}

static void patrol(weft_world *w, weft_object *self, void *data) {
    actor *me = data;
    for (int i = 0; i < 3; i++) {
        visit(w, self, me);
        cpVect place = weft_position(w, self);
        weft_send(w, me->post, (weft_message){.vector = place});
        mix_event(&me->digest, weft_wait_for(w, WEFT_EVENT_BIT(WEFT_MESSAGE), 5));
        mix_event(&me->digest, weft_wait(w, i));
        uint64_t heard = ((const actor *)weft_read(w, me->post))->digest;
        weft_remember(w, &heard, sizeof heard);
        mix_word(&me->digest, heard);
    }
    if (me->digest % 3)
        weft_repeat(w);
}

static const weft_type greeter = {"greeter", sizeof(actor), greet, NULL, members, COUNT_OF(members)};
static const weft_type post = {"post", sizeof(actor), NULL, answer, members, COUNT_OF(members)};
static const weft_type guard = {"guard", sizeof(actor),     patrol,           NULL,
                                members, COUNT_OF(members), .resumable = true};
static const weft_type *const types[] = {&greeter, &post, &guard};

static void add_guard(weft_world *w) {
    weft_body_def def = {.position = random_point(w, REACH - 1), .shape = weft_circle(0.4)};
    actor data = {.post = weft_find(w, POST)};
    weft_set_body(w, weft_spawn(w, &guard, &data), &def);
}

static void build(weft_world *w) {
    add_walls(w, REACH);
    weft_object *centre = weft_spawn(w, &post, NULL);
    weft_set_body(w, centre,
                  &(weft_body_def){WEFT_STATIC, .shape = {WEFT_CIRCLE, .radius = 3, .sensor = true}});
    weft_spawn(w, &greeter, &(actor){.post = centre});
    for (int i = 0; i < GUARDS; i++)
        add_guard(w);
}

static void play(weft_world *w, uint64_t *digest) {
    if (weft_now(w) % 12 == 11)
        add_guard(w);
    mix_word(digest, weft_get_stats(w).objects);
}

const scene script_scene = {"scripts", 150, NULL, build, play, types, COUNT_OF(types)};
