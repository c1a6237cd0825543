#include "gallery.h"

#include "dice.h"
#include "spaces.h"

#include <stdio.h>

enum { COLUMNS = 8, STATIC_COLUMNS = 2, GUNNERS = 6, HISTORY = 6, MOST_QUERIES = 256, MOST_DEEDS = 7 };

/* What the host asked before a step, and what that step left. */
typedef struct frame {
    int count, columns[MOST_QUERIES];
    cpFloat heights[MOST_QUERIES];
    uint64_t hash;
} frame;

typedef struct gallery {
    gallery_result result;
    dice dice;
    cpSpace *space;
    weft_world *world;
    cpBody *bodies[COLUMNS];
    cpShape *shapes[COLUMNS];
    frame frames[HISTORY + 1];
} gallery;

static void fail(gallery *g, const char *what) {
    if (!g->result.fault[0])
        (void)snprintf(g->result.fault, sizeof g->result.fault, "tick %d: %s", (int)weft_now(g->world), what);
}

static void hear(void *g, weft_status status, const char *message) {
    (void)status;
    fail(g, message);
}

static frame *frame_now(gallery *g) {
    return &g->frames[weft_now(g->world) % (HISTORY + 1)];
}

/* Every answer steers a body, and so reaches the hash. */
static cpFloat height_of(gallery *g, int column, cpShape **shape) {
    weft_hit hit = weft_raycast(g->world, (weft_ray){.from = {column, 1000}, .to = {column, -1000}});
    if (hit.shape && hit.shape != g->shapes[column])
        fail(g, "a hit names a shape that the host has freed");
    weft_object *kite = weft_find(g->world, 1);
    weft_set_velocity(g->world, kite, cpv(weft_velocity(g->world, kite).x / 2 + hit.point.y, 0));
    *shape = hit.shape;
    return hit.point.y;
}

static void ask(gallery *g, int column) {
    frame *f = frame_now(g);
    if (f->count == MOST_QUERIES)
        return;
    cpShape *shape;
    cpFloat height = height_of(g, column, &shape);
    if (shape != g->shapes[column] || fabs(height - (shape ? cpShapeGetBB(shape).t : -1000)) > 1e-9)
        fail(g, "a ray does not find the host's shape where Chipmunk has it");
    f->columns[f->count] = column;
    f->heights[f->count++] = height;
    g->result.queries++;
}

static void ask_sometimes(cpBody *body, void *context) {
    (void)body;
    gallery *g = context;
    if (dice_one_in(&g->dice, 6))
        ask(g, dice_below(&g->dice, COLUMNS));
}

static void update_position(cpBody *body, cpFloat dt) {
    ask_sometimes(body, cpBodyGetUserData(body));
    cpBodyUpdatePosition(body, dt);
}

static void update_velocity(cpBody *body, cpVect gravity, cpFloat damping, cpFloat dt) {
    ask_sometimes(body, cpBodyGetUserData(body));
    cpBodyUpdateVelocity(body, gravity, damping, dt);
}

static void remove_shape(gallery *g, int column, bool sync) {
    cpSpaceRemoveShape(g->space, g->shapes[column]);
    if (sync)
        weft_sync_shape(g->world, g->shapes[column]);
    cpShapeFree(g->shapes[column]);
    g->shapes[column] = NULL;
}

static void add_or_remove(gallery *g, int column) {
    bool sync = dice_one_in(&g->dice, 2);
    if (g->shapes[column]) {
        remove_shape(g, column, sync);
        return;
    }
    cpVect offset = cpv(0, dice_between(&g->dice, 0, 5));
    g->shapes[column] = cpSpaceAddShape(g->space, cpCircleShapeNew(g->bodies[column], 0.25, offset));
    if (sync)
        weft_sync_shape(g->world, g->shapes[column]);
}

/* In a replay, what the first run removed has no name, so it is not removed again. */
static void gunner(weft_world *w, weft_object *self, void *data) {
    (void)self, (void)data;
    for (gallery *g = weft_user(w);; weft_yield(w)) {
        int column = (int)(weft_random(w) % COLUMNS);
        cpShape *shape;
        height_of(g, column, &shape);
        if (weft_random(w) % 40 == 0 && shape && shape == g->shapes[column])
            remove_shape(g, column, true);
    }
}

/* Chipmunk cannot change the type of a body that is asleep. */
static void freeze_for_a_query(gallery *g, cpBody *body) {
    cpBodyActivate(body);
    cpBodySetType(body, CP_BODY_TYPE_STATIC);
    ask(g, (int)cpBodyGetPosition(body).x);
    cpBodySetType(body, CP_BODY_TYPE_DYNAMIC);
    cpBodySetMass(body, 1);
    cpBodySetMoment(body, INFINITY);
    cpSpaceStep(g->space, 0.001);
    ask(g, (int)cpBodyGetPosition(body).x);
}

static void do_something(gallery *g) {
    dice *d = &g->dice;
    int what = dice_below(d, 8), column = dice_below(d, COLUMNS);
    cpBody *body = g->bodies[STATIC_COLUMNS + dice_below(d, COLUMNS - STATIC_COLUMNS)];
    if (what < 2) {
        ask(g, column);
    } else if (what == 2) {
        cpSpaceEachBody(g->space, ask_sometimes, g);
    } else if (what == 3) {
        add_or_remove(g, column);
    } else {
        cpBodySetVelocity(body, cpv(0, dice_between(d, -30, 30)));
        for (int steps = 1 + dice_below(d, 3); steps > 0; steps--)
            cpSpaceStep(g->space, dice_one_in(d, 3) ? 0.001 : 0.03);
        if (what == 4 && !cpBodyIsSleeping(body))
            cpBodySleep(body);
        else if (what == 5)
            freeze_for_a_query(g, body);
    }
}

static void play_tick(gallery *g) {
    frame *f = frame_now(g);
    f->count = 0;
    for (int deeds = dice_below(&g->dice, MOST_DEEDS); deeds > 0; deeds--)
        do_something(g);
    weft_step(g->world);
    f->hash = weft_hash(g->world);
}

static void roll_back(gallery *g, int ticks) {
    weft_world *w = g->world;
    weft_layer *replay = weft_past(w, ticks), *base = weft_enter(w, replay);
    for (; ticks > 0; ticks--) {
        const frame *f = frame_now(g);
        cpShape *shape;
        for (int i = 0; i < f->count; i++, g->result.replayed++)
            if (height_of(g, f->columns[i], &shape) != f->heights[i])
                fail(g, "a replay's ray does not see what the first run's saw");
        weft_step(w);
        if (weft_hash(w) != f->hash)
            fail(g, "a replay does not hash as the first run did");
    }
    if (dice_one_in(&g->dice, 2)) {
        weft_promote(w, replay);
    } else {
        weft_enter(w, base);
        weft_drop(w, replay);
    }
}

static void open_gallery(gallery *g, gallery_def def) {
    static const weft_type gunner_type = {.name = "gunner", .script = gunner};
    g->space = cpSpaceNew();
    cpSpaceSetSleepTimeThreshold(g->space, 0.05);
    cpSpaceSetIdleSpeedThreshold(g->space, 1);
    cpSpaceSetDamping(g->space, 1e-40);
    for (int i = 0; i < COLUMNS; i++) {
        cpBody *body = g->bodies[i] = i < STATIC_COLUMNS ? cpBodyNewStatic() : cpBodyNew(1, INFINITY);
        cpBodySetPosition(body, cpv(i, 0));
        cpBodySetUserData(body, g);
        cpBodySetPositionUpdateFunc(body, update_position);
        cpBodySetVelocityUpdateFunc(body, update_velocity);
        cpSpaceAddBody(g->space, body);
    }
    weft_world *w = g->world = weft_world_create(&(weft_world_def){.space = g->space,
                                                                   .workers = def.workers,
                                                                   .batch_size = def.batch_size,
                                                                   .seed = def.seed,
                                                                   .history = HISTORY,
                                                                   .on_error = hear,
                                                                   .user = g});
    weft_set_body(w, weft_spawn(w, NULL, NULL),
                  &(weft_body_def){.position = {0, 2000}, .shape = weft_circle(1)});
    for (int i = 0; i < GUNNERS; i++)
        weft_spawn(w, &gunner_type, NULL);
}

gallery_result gallery_run(gallery_def def) {
    gallery *g = &(gallery){.dice = {def.seed}};
    open_gallery(g, def);
    for (int tick = 0; tick < def.ticks && !g->result.fault[0]; tick++) {
        play_tick(g);
        if (tick > HISTORY && dice_one_in(&g->dice, 5))
            roll_back(g, 1 + dice_below(&g->dice, HISTORY));
    }
    g->result.hash = weft_hash(g->world);
    weft_world_destroy(g->world);
    space_free_all(g->space);
    return g->result;
}
