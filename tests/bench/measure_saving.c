/* Saving to bytes and loading from them. No disk is involved. */
#include "engine.h"
#include "setup.h"

#include <stdlib.h>

typedef struct creature {
    int32_t health;
    float mood;
    cpVect home;
    weft_object *friend;
} creature;

static weft_tick think(weft_world *w, weft_object *self, void *data, weft_event why) {
    if (why.kind != WEFT_STARTED)
        return 0;
    *(creature *)data = (creature){100, (float)weft_random_range(w, 0, 1), weft_position(w, self),
                                   weft_find(w, 1 + weft_random(w) % weft_id(w, self))};
    return 100 + (weft_tick)(weft_random(w) % 1000);
}

static const weft_member members[] = {
    WEFT_MEMBER(creature, health, WEFT_MEMBER_INT), WEFT_MEMBER(creature, mood, WEFT_MEMBER_FLOAT),
    WEFT_MEMBER(creature, home, WEFT_MEMBER_VECT), WEFT_MEMBER(creature, friend, WEFT_MEMBER_REF)};
static const weft_type creature_type = {.name = "creature",
                                        .size = sizeof(creature),
                                        .think = think,
                                        .members = members,
                                        .member_count = COUNT_OF(members)};

typedef struct saving {
    weft_world *saved, *loaded;
    char *bytes;
    size_t size;
} saving;

static void run_save(void *state) {
    const saving *self = state;
    weft_save_bytes(self->saved, self->bytes, self->size);
}

static void run_load(void *state) {
    const saving *self = state;
    weft_load_bytes(self->loaded, self->bytes, self->size, (const weft_type *[]){&creature_type}, 1);
}

/* For one object. */
typedef struct saving_costs {
    double save, load, size, first_step;
} saving_costs;

static saving_costs measure_count(const settings *chosen, size_t count, const engine *peer,
                                  saving_costs *peers) {
    bench_crowd crowd = make_crowd(count, BENCH_SPARSE);
    saving self = {make_world((weft_world_def){0}), make_world((weft_world_def){0})};
    bench_crowd_add_to_world(&crowd, self.saved, &creature_type, NULL);
    weft_step(self.saved);
    self.size = weft_save_bytes(self.saved, NULL, 0);
    self.bytes = allocate(self.size, 1);
    scene *theirs = peer ? peer->open_crowd(&crowd) : NULL;
    if (peer)
        peer->step(theirs);

    runner runners[] = {
        {run_save, &self, 1}, {run_load, &self, 1}, {run_snapshot, theirs, 1}, {run_restore, theirs, 1}};
    for (int turn = 0; turn < long_turns(chosen); turn++)
        for (size_t i = 0; i < (peer ? 4 : 2); i++)
            take_turn(THREAD_TIME, &runners[i]);
    runner first_step = {run_step, self.loaded, 1};
    take_turn(THREAD_TIME, &first_step);
    weft_step(self.saved);
    check(weft_hash(self.saved) == weft_hash(self.loaded), "a loaded world differs from the saved one");

    double objects = (double)count;
    if (peer) {
        *peers = (saving_costs){runners[2].seconds / objects, runners[3].seconds / objects,
                                (double)peer->snapshot(theirs) / objects};
        peer->close(theirs);
    }
    free(self.bytes);
    weft_world_destroy(self.saved);
    weft_world_destroy(self.loaded);
    bench_crowd_free(&crowd);
    return (saving_costs){runners[0].seconds / objects, runners[1].seconds / objects,
                          (double)self.size / objects, first_step.seconds / objects};
}

void measure_saving(const settings *chosen) {
    const engine *peer = snapshot_engine(chosen);
    saving_costs theirs = {0};
    saving_costs small = measure_count(chosen, 100000, peer, &theirs);
    saving_costs large = measure_count(chosen, 1000000, NULL, NULL);
    report_cost(say("Save, for one object of 1,000,000"), SECONDS, large.save, "one of 100,000", small.save,
                1.5);
    report_cost(say("Load, for one object of 1,000,000"), SECONDS, large.load, "one of 100,000", small.load,
                1.5);
    report_cost(say("Size, for one object of 1,000,000"), BYTES, large.size, "one of 100,000", small.size,
                NO_GOAL);
    report_cost(say("Step after a load, for one object of 1,000,000"), SECONDS, large.first_step,
                "one of 100,000", small.first_step, NO_GOAL);
    if (peer) {
        report_speed(say("Save, for one object of 100,000"), small.save, peer->name, theirs.save, NO_GOAL);
        report_speed(say("Load, for one object of 100,000"), small.load, peer->name, theirs.load, NO_GOAL);
        report_cost(say("Size, for one object of 100,000"), BYTES, small.size, peer->name, theirs.size,
                    NO_GOAL);
    }
}
