#include "match.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OPENING_OBJECTS = 30, CRATE_PERIOD = 120, CRATE_LIFE = 50, LIFT_PERIOD = 64, REACH = CALLS_REACH + 2 };

static void fail(match *m, const char *what) {
    if (!m->fault[0])
        (void)snprintf(m->fault, sizeof m->fault, "%s", what);
}

static void hear(void *user, weft_status status, const char *message) {
    if (status == WEFT_ERR_DESYNC)
        fail(user, message);
}

static cpShape *add_box(match *m, cpBody *body, cpBB box) {
    cpShape *shape = cpSpaceAddShape(m->space, cpBoxShapeNew2(body, box, 0));
    cpShapeSetFriction(shape, 0.5);
    return shape;
}

/* Chipmunk's arithmetic is exact on these numbers. world may be NULL. */
static void edit_space(match *m, weft_tick tick) {
    cpBodySetPosition(m->lift, cpv(6, (cpFloat)llabs(tick % LIFT_PERIOD - LIFT_PERIOD / 2) / 4 - 8));
    cpSpaceReindexShapesForBody(m->space, m->lift);
    if (m->world)
        weft_sync_shape(m->world, m->platform);
    if (tick % CRATE_PERIOD == 0) {
        m->crate = add_box(m, cpSpaceGetStaticBody(m->space), cpBBNew(-10, 9, -9, 10));
    } else if (tick % CRATE_PERIOD == CRATE_LIFE) {
        cpSpaceRemoveShape(m->space, m->crate);
        if (m->world)
            weft_sync_shape(m->world, m->crate);
        cpShapeFree(m->crate);
        m->crate = NULL;
    }
}

static void build_space(match *m, weft_tick tick) {
    static const cpBB walls[MATCH_WALLS] = {{-REACH, -REACH - 2, REACH, -REACH},
                                            {-REACH, REACH, REACH, REACH + 2},
                                            {-REACH - 2, -REACH, -REACH, REACH},
                                            {REACH, -REACH, REACH + 2, REACH}};
    m->space = cpSpaceNew();
    for (int i = 0; i < MATCH_WALLS; i++)
        m->walls[i] = add_box(m, cpSpaceGetStaticBody(m->space), walls[i]);
    m->lift = cpSpaceAddBody(m->space, cpBodyNewKinematic());
    m->platform = add_box(m, m->lift, cpBBNew(-2, -0.5, 2, 0.5));
    for (weft_tick past = 0; past < tick; past++)
        edit_space(m, past);
}

void match_open(match *m, uint64_t seed, weft_tick tick, weft_world_def def) {
    *m = (match){.seed = seed, .first_tick = tick};
    build_space(m, tick);
    def.space = m->space;
    def.dt = seed % 2 ? 1.0 / 60 : 1.0 / 16;
    def.gravity = cpv(0, -10);
    def.seed = tick ? 0 : seed;
    def.history = MATCH_HISTORY;
    def.on_error = hear;
    def.user = m;
    m->world = weft_world_create(&def);
    if (!m->world) {
        fail(m, weft_last_error());
        return;
    }
    m->surroundings = (surroundings){weft_field_create(m->world), seed % 2, m->walls[0]};
    while (m->surroundings.has_all_fields && weft_field_create(m->world))
        continue;
}

void match_close(match *m) {
    weft_world_destroy(m->world);
    cpSpaceFree(m->space);
    for (int i = 0; i < MATCH_WALLS; i++)
        cpShapeFree(m->walls[i]);
    cpShapeFree(m->platform);
    cpShapeFree(m->crate);
    cpBodyFree(m->lift);
}

static void add_script(caller *c) {
    weft_object *object = weft_spawn(c->world, resumable_gremlin_types[GREMLIN_TYPE_COUNT - 1], NULL);
    weft_body_def def = {.shape = weft_circle(0.5), .on_bump = (weft_response)any_below(c, WEFT_PUSH + 1)};
    def.position = dice_point(&c->dice, CALLS_REACH);
    weft_set_body(c->world, object, &def);
}

/* What the host does follows from the input and the tick, so a rollback does it again. */
static void take_tick(match *m, uint64_t input) {
    weft_world *w = m->world;
    weft_tick now = weft_now(w);
    caller c = {w, {input << 32 ^ (uint64_t)now}, .spawns_scripts = true, .resumable = true};
    m->surroundings.outside = dice_bits(&c.dice);
    for (int i = 0; now == 0 && i < OPENING_OBJECTS; i++) {
        (i % 3 ? call_spawn : add_script)(&c);
        call_set_body(&c);
    }
    if (now % 16 == 0)
        add_script(&c);
    c.last_id = (uint64_t)any_below(&c, OPENING_OBJECTS + (int)now / 2);
    call_anything(&c);
    if (weft_step(w))
        fail(m, weft_last_error());
}

void match_step(match *m) {
    edit_space(m, weft_now(m->world));
    take_tick(m, m->seed);
}

void match_roll_back(match *m, int ticks) {
    weft_world *w = m->world;
    /* Tick 0 is kept as the first step found it, with the host's calls already made. */
    weft_tick now = weft_now(w), most = now - (m->first_tick ? m->first_tick : 1);
    if (most < 1)
        return;
    ticks = ticks < most ? ticks : (int)most;
    weft_layer *guess = weft_past(w, ticks), *again = weft_past(w, ticks);
    if (!guess || !again) {
        fail(m, weft_last_error());
        return;
    }
    weft_enter(w, guess);
    take_tick(m, ~m->seed);
    weft_enter(w, again);
    weft_drop(w, guess);
    while (!m->fault[0] && weft_now(w) < now)
        take_tick(m, m->seed);
    weft_promote(w, again);
}

unsigned char *match_snapshot(match *m, size_t *size) {
    *size = weft_snapshot(m->world, weft_base(m->world), NULL, 0);
    if (!*size) {
        if (!strstr(weft_last_error(), "which has been removed") &&
            !strstr(weft_last_error(), "passed the limit"))
            fail(m, weft_last_error());
        return NULL;
    }
    unsigned char *bytes = malloc(*size);
    if (!bytes || weft_snapshot(m->world, weft_base(m->world), bytes, *size) != *size)
        fail(m, "a snapshot cannot be made twice");
    return bytes;
}

weft_status match_restore(match *m, const unsigned char *snapshot, size_t size) {
    return weft_restore(m->world, snapshot, size, resumable_gremlin_types, GREMLIN_TYPE_COUNT);
}
