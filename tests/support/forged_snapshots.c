#include "calls.h"
#include "forgery.h"
#include "spaces.h"
#include "support/validate.h"

#include <stdlib.h>

enum { HISTORY = 3, OBJECTS = 5 };

static void ignore(void *user, weft_status status, const char *message) {
    (void)user, (void)status, (void)message;
}

static cpShape *add_floor(cpSpace *space) {
    return space_add_wall(space, cpBBNew(-CALLS_REACH, -8, CALLS_REACH, -6));
}

static weft_world *open_world(surroundings *host, weft_allocator allocator) {
    weft_world *w = weft_world_create(&(weft_world_def){.space = cpShapeGetSpace(host->wall),
                                                        .workers = WEFT_NO_WORKERS,
                                                        .gravity = {0, -10},
                                                        .history = HISTORY,
                                                        .stack_size = (size_t)256 * 1024,
                                                        .allocator = allocator,
                                                        .on_error = ignore,
                                                        .user = host});
    host->field = weft_field_create(w);
    return w;
}

static save snapshot_or_none(weft_world *w) {
    save s = {NULL, weft_snapshot(w, weft_base(w), NULL, 0)};
    s.bytes = s.size ? malloc(s.size) : NULL;
    if (s.bytes)
        weft_snapshot(w, weft_base(w), s.bytes, s.size);
    return s;
}

save small_snapshot(uint64_t seed) {
    cpSpace *space = cpSpaceNew();
    surroundings host = {.wall = add_floor(space)};
    cpShape *only_in_the_past = space_add_wall(space, cpBBNew(20, 20, 21, 21));
    weft_world *w = open_world(&host, (weft_allocator){0});
    caller c = {w, {seed}, .spawns_scripts = true, .resumable = true};
    for (int i = 0; i < OBJECTS; i++)
        weft_spawn(w, resumable_gremlin_types[i < GREMLIN_TYPE_COUNT ? i : GREMLIN_TYPE_COUNT - 1], &(struct {
                       gremlin data;
                       char rest[300];
                   }){{seed}});
    for (int i = 0; i < 2 * OBJECTS; i++)
        call_set_body(&c);
    call_make_joint(&c);
    for (uint64_t tick = 0; tick < seed % 16; tick++) {
        weft_random(w);
        call_anything(&c);
        weft_step(w);
    }
    cpSpaceRemoveShape(space, only_in_the_past);
    weft_emit(w, any_message(&c));
    weft_step(w);
    weft_emit(w, any_message(&c));
    save s = snapshot_or_none(w);
    weft_world_destroy(w);
    cpShapeFree(only_in_the_past);
    space_free_all(space);
    return s;
}

static weft_status restore(weft_world *w, save s) {
    return weft_restore(w, s.bytes, s.size, resumable_gremlin_types, GREMLIN_TYPE_COUNT);
}

static void query_the_past(weft_world *w) {
    weft_hit hits[8];
    for (int ticks_ago = 0; ticks_ago <= HISTORY; ticks_ago++) {
        weft_scope scope = {.sensors = true, .ticks_ago = ticks_ago};
        size_t found = weft_overlap(w, weft_box(1e9, 1e9), cpvzero, 0, scope, hits, COUNT_OF(hits));
        for (size_t i = 0; i < found && i < COUNT_OF(hits); i++) {
            cpVect near = weft_nearest(w, hits[i].point, INFINITY, scope).point;
            weft_ray ray = {cpvadd(near, cpv(-3, 1)), cpvadd(near, cpv(3, -1)), i % 2 ? 0.5 : 0, scope};
            weft_alive(w, weft_raycast(w, ray).object);
            weft_raycast_all(w, ray, NULL, 0);
            weft_shapecast(w, weft_box(1, 1), 0, ray);
        }
    }
}

static const char *second_snapshot_fault(weft_world *w) {
    uint64_t hash = weft_hash(w);
    save again = snapshot_or_none(w);
    bool same = again.bytes && !restore(w, again) && weft_hash(w) == hash;
    free(again.bytes);
    return same ? NULL : "what was restored cannot be sent on as it is";
}

static const char *restored_fault(weft_world *w) {
    query_the_past(w);
    const char *fault = world_validate(w);
    if (!fault)
        fault = second_snapshot_fault(w);
    if (fault || weft_step(w))
        return fault ? fault : "a step failed";
    query_the_past(w);
    if (weft_promote(w, weft_past(w, 1)))
        return "a rollback to the snapshot's tick failed";
    query_the_past(w);
    return played_fault(w);
}

trial try_snapshot(save s) {
    static surroundings host; /* Chipmunk prints a line for each space that it makes. */
    if (!host.wall)
        host.wall = add_floor(cpSpaceNew());
    ledger book = {0};
    weft_world *w = open_world(&host, ledger_allocator(&book));
    weft_object *resident = weft_spawn(w, NULL, NULL);
    uint64_t hash = weft_hash(w);
    weft_status status = restore(w, s);
    trial result = {.loaded = !status};
    if (result.loaded)
        result.fault = restored_fault(w);
    else if (status != WEFT_ERR_FORMAT || weft_hash(w) != hash || weft_get_stats(w).graveyard ||
             !weft_alive(w, resident))
        result.fault = "a refusal is not WEFT_ERR_FORMAT, or has changed the world";
    weft_world_destroy(w);
    if (!result.fault && !ledger_is_settled(&book))
        result.fault = "memory has leaked";
    return result;
}
