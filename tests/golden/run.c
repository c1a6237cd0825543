#include "run.h"

#include <stdio.h>
#include <stdlib.h>

enum { ROLLBACK_PERIOD = 9, WRONG_TICKS = 2 };

typedef struct stage {
    const scene *scene;
    cpSpace *space;
    weft_world *world;
} stage;

static void give_up(void *user, weft_status status, const char *message) {
    (void)status;
    (void)fprintf(stderr, "%s: %s\n", ((const stage *)user)->scene->name, message);
    exit(EXIT_FAILURE);
}

static void stage_open(stage *on, const scene *s, setup how) {
    *on = (stage){s};
    if (s->build_space) {
        on->space = cpSpaceNew();
        s->build_space(on->space);
    }
    on->world = how.create(&(weft_world_def){on->space, how.workers, .batch_size = 4, .gravity = {0, -9.81},
                                             .seed = 2718, .history = MOST_TICKS_AGO + WRONG_TICKS,
                                             .on_error = give_up, .user = on});
}

static void stage_close(stage *on) {
    weft_world_destroy(on->world);
    if (on->space)
        free_space(on->space);
}

static void take_tick(const stage *on, uint64_t *digest) {
    weft_world *w = on->world;
    on->scene->play(w, digest);
    weft_step(w);
    mix_word(digest, weft_hash(w));
    size_t count;
    const weft_event *contacts = weft_contacts(w, &count);
    for (size_t i = 0; i < count; i++)
        mix_event(digest, contacts[i]);
    const weft_effect *effects = weft_effects(w, &count);
    for (size_t i = 0; i < count; i++)
        mix_number(digest, effects[i].message.value);
}

/* An extra random number makes them wrong. */
static void take_wrong_ticks(const stage *on, int count) {
    uint64_t ignored = weft_random(on->world);
    for (int i = 0; i < count; i++)
        take_tick(on, &ignored);
}

static void stray_and_return(const stage *on) {
    weft_world *w = on->world;
    if (weft_now(w) % ROLLBACK_PERIOD == ROLLBACK_PERIOD - 1) {
        take_wrong_ticks(on, WRONG_TICKS);
        weft_promote(w, weft_past(w, WRONG_TICKS));
    } else if (weft_now(w) % ROLLBACK_PERIOD == 3) {
        weft_layer *fork = weft_fork(w), *base = weft_enter(w, fork);
        take_wrong_ticks(on, 1);
        weft_enter(w, base);
        weft_drop(w, fork);
    }
}

static uint64_t take_half(const stage *on, bool rolling_back) {
    uint64_t digest = 0;
    for (int tick = 0; tick < on->scene->ticks / 2; tick++) {
        if (rolling_back)
            stray_and_return(on);
        take_tick(on, &digest);
    }
    return digest;
}

static bytes allocate(stage *on, size_t size) {
    bytes b = {malloc(size), size};
    if (!b.data)
        give_up(on, WEFT_ERR_MEMORY, "there is no memory for a save");
    return b;
}

static run run_whole(const scene *s, setup how, bool rolling_back) {
    stage on;
    stage_open(&on, s, how);
    weft_world *w = on.world;
    s->build(w);
    run r = {take_half(&on, rolling_back)};
    if (!rolling_back) {
        r.save = allocate(&on, weft_save_bytes(w, NULL, 0));
        weft_save_bytes(w, r.save.data, r.save.size);
        weft_layer *base = weft_base(w);
        r.snapshot = allocate(&on, weft_snapshot(w, base, NULL, 0));
        weft_snapshot(w, base, r.snapshot.data, r.snapshot.size);
    }
    r.second_half = take_half(&on, rolling_back);
    stage_close(&on);
    return r;
}

run run_straight(const scene *s, setup how) {
    return run_whole(s, how, false);
}

run run_with_rollbacks(const scene *s, setup how) {
    return run_whole(s, how, true);
}

typedef weft_status loader(weft_world *w, const void *data, size_t size, const weft_type *const *types,
                           size_t type_count);

static uint64_t run_loaded(const scene *s, setup how, loader *load, bytes b) {
    stage on;
    stage_open(&on, s, how);
    load(on.world, b.data, b.size, s->types, s->type_count);
    uint64_t digest = take_half(&on, false);
    stage_close(&on);
    return digest;
}

uint64_t run_from_snapshot(const scene *s, setup how, bytes snapshot) {
    return run_loaded(s, how, weft_restore, snapshot);
}

uint64_t run_from_save(const scene *s, setup how, bytes save) {
    return run_loaded(s, how, weft_load_bytes, save);
}

void run_free(run *r) {
    free(r->save.data);
    free(r->snapshot.data);
}

uint64_t digest_of_bytes(bytes b) {
    uint64_t digest = b.size;
    for (size_t i = 0; i < b.size; i++)
        mix_word(&digest, b.data[i]);
    return digest;
}
