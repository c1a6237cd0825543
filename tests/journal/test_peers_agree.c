/* Peers whose worlds are equal have equal hashes, whatever else differs between them. */
#include "journal/calls.h"
#include "suite.h"
#include "support/match.h"
#include "support/peers.h"
#include "support/spaces.h"
#include "support/validate.h"
#include "world/world.h"

#include <stdlib.h>

enum { SEEDS = 4 };

static cpFloat not_a_number;

RESUMABLE(miscalculator) {
    cpVect bad = {not_a_number, 1};
    weft_set_body(w, self, &(weft_body_def){.shape = weft_circle(1)});
    weft_set_velocity(w, self, bad);
    weft_set_velocities(w, &self, &bad, 1);
    weft_set_spin(w, self, bad.x);
    weft_send(w, self, (weft_message){.value = bad.x});
    weft_raycast(w, (weft_ray){bad});
    weft_shapecast(w, weft_polygon((cpVect[]){{0, 0}, {1, 0}, bad}, 3, 0), 0, (weft_ray){0});
    weft_go_to(w, cpvzero, bad.x);
    weft_sleep(w, 9);
}

/* x86 makes a NaN with its sign set, and ARM and constant folding without. */
START_TEST(the_sign_of_a_refused_nan_changes_nothing) {
    weft_world *worlds[2];
    for (int i = 0; i < 2; i++) {
        not_a_number = copysign(NAN, i - 0.5);
        worlds[i] = fixture_open((weft_world_def){0});
        spawn_actor(worlds[i], &miscalculator, (actor){0});
        weft_step(worlds[i]);
        assert_that(fixture_forgive(worlds[i]));
    }
    assert_in_step(worlds[0], worlds[1]);
    fixture_close(join(worlds[0], (weft_world_def){0}, TYPES(&miscalculator)));
    fixture_close(worlds[0]);
    fixture_close(worlds[1]);
}
END_TEST

typedef struct sample {
    float shares[3];
    cpFloat ratio;
    cpVect heading;
} sample;

static const weft_member sample_members[] = {WEFT_FIXED_ARRAY(sample, shares, WEFT_MEMBER_FLOAT),
                                             WEFT_MEMBER(sample, ratio, WEFT_MEMBER_FLOAT),
                                             WEFT_MEMBER(sample, heading, WEFT_MEMBER_VECT)};
static const weft_type record_type = {"record", sizeof(sample), .members = sample_members,
                                      .member_count = COUNT_OF(sample_members)};

static sample bad_sample(void) {
    return (sample){{1, (float)not_a_number, 3}, not_a_number, {2, not_a_number}};
}

static void take_sample(weft_world *w, SPARE weft_object *self, void *data) {
    *(sample *)data = bad_sample();
    weft_read(w, weft_spawn(w, &record_type, data));
    weft_sleep(w, 9);
}

static const weft_type gauge = {"gauge",
                                sizeof(sample),
                                take_sample,
                                .members = sample_members,
                                .member_count = COUNT_OF(sample_members),
                                .resumable = true};

START_TEST(the_sign_of_a_nan_in_a_member_changes_nothing) {
    weft_world *worlds[2];
    for (int i = 0; i < 2; i++) {
        not_a_number = copysign(NAN, i - 0.5);
        worlds[i] = fixture_open((weft_world_def){0});
        weft_spawn(worlds[i], &gauge, NULL);
        fixture_step(worlds[i], 1);
    }
    assert_that(weft_hash(worlds[0]) == weft_hash(worlds[1]));
    ck_assert_uint_eq(weft_compare(worlds[0], worlds[1], NULL, NULL), 0);
    fixture_close(join(worlds[0], (weft_world_def){0}, TYPES(&gauge, &record_type)));

    const sample others[] = {{{1, NAN, 4}, NAN, {2, NAN}},
                             {{1, INFINITY, 3}, NAN, {2, NAN}},
                             {{1, NAN, 3}, -INFINITY, {2, NAN}},
                             {{1, NAN, 3}, NAN, {NAN, 2}}};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        *(sample *)weft_write(worlds[1], weft_find(worlds[1], 2)) = others[i];
        assert_that(weft_hash(worlds[0]) != weft_hash(worlds[1]));
        ck_assert_uint_eq(weft_compare(worlds[0], worlds[1], NULL, NULL), 1);
    }
    fixture_close(worlds[0]);
    fixture_close(worlds[1]);
}
END_TEST

RESUMABLE(range_finder) {
    for (;; weft_yield(w))
        me->place.x += weft_raycast(w, (weft_ray){.to = {10, 0}}).distance;
}

START_TEST(a_rollback_past_the_removal_of_a_hosts_shape_keeps_the_hash) {
    cpSpace *space = cpSpaceNew();
    cpShape *wall = space_add_wall(space, cpBBNew(5, -1, 6, 1));
    weft_world *w = fixture_open((weft_world_def){space, .history = 4});
    spawn_actor(w, &range_finder, (actor){0});
    fixture_step(w, 4);
    cpSpaceRemoveShape(space, wall);
    fixture_step(w, 1);
    uint64_t hash = weft_hash(w);
    weft_enter(w, weft_past(w, 3));
    fixture_step(w, 3);
    assert_that(weft_hash(w) == hash);
    fixture_close(w);
    cpSpaceFree(space);
    cpShapeFree(wall);
}
END_TEST

static void count_up(void *data) {
    ++*(unsigned char *)data;
}

/* place.x says which call writes into its array after a wait. */
RESUMABLE(filler) {
    weft_hit *hits = weft_array_write(w, self, &me->text, sizeof *hits);
    weft_ray ray = {.to = {10, 0}};
    memset(hits, 0, sizeof *hits);
    if (me->place.x == 0)
        weft_run_job(w, count_up, hits, 1);
    else if (me->place.x == 1)
        weft_raycast_many(w, &ray, hits, 1);
    else
        weft_raycast_all(w, ray, hits, 1);
    me->number = *(const unsigned char *)weft_array_read(me->text);
    weft_array_write(w, self, &me->text, 0); /* A hit holds an address. */
    weft_sleep(w, 9);
}

RESUMABLE(onlooker) {
    me->number = 5 + *(const unsigned char *)weft_array_read(read_actor(w, me->other)->text);
    weft_sleep(w, 9);
}

START_TEST(a_journal_keeps_an_array_as_it_was_read_before_a_waiting_call_filled_it) {
    for (int call = 0; call < 3; call++) {
        weft_world *w = fixture_open((weft_world_def){0});
        weft_object *filling = spawn_actor(w, &filler, (actor){.place.x = call});
        weft_object *reading = spawn_actor(w, &onlooker, (actor){.other = filling});
        fixture_body(w, (weft_body_def){WEFT_STATIC, {3, 0}, .shape = weft_circle(1)});
        fixture_step(w, 1);
        assert_that(read_actor(w, filling)->number == 1 && read_actor(w, reading)->number == 5);
        fixture_close(join(w, (weft_world_def){0}, TYPES(&filler, &onlooker)));
        fixture_close(w);
    }
}
END_TEST

typedef struct call_counts {
    size_t answered[LAST_RECORD_KIND + 1], failed[LAST_RECORD_KIND + 1];
} call_counts;

/* A restore replays every call of every journal, or fails. */
static void count_calls(weft_world *w, call_counts *counts) {
    const table *versions = &world_state(w)->objects.versions;
    TABLE_EACH (versions, id) {
        const version *v = version_find(versions, id);
        if (!version_has_journal(v))
            continue;
        journal_walk walk = journal_walk_of(version_journal(v));
        for (const journal_cell *record, *last = NULL; (record = journal_next(&walk)); last = record)
            if (last && record_is_call(last))
                (record->head.kind == RECORD_FAILURE ? counts->failed : counts->answered)[last->head.kind]++;
    }
}

static void assert_sound(const match *m) {
    const char *fault = m->fault[0] ? m->fault : world_validate(m->world);
    if (fault)
        ck_abort_msg("seed %d, tick %d: %s", (int)m->seed, (int)weft_now(m->world), fault);
}

/* Each joiner takes the place of the last, so a snapshot is also made of what was restored. */
static void relay(uint64_t seed, int ticks, call_counts *counts) {
    match first, peers[2], *last = &first;
    weft_world_def def = {.workers = WEFT_NO_WORKERS};
    match_open(&first, seed, 0, def);
    def.check_writes = def.check_replay = seed % 4 == 0;
    for (int tick = 1; tick <= ticks; tick++) {
        match_step(&first);
        if (last != &first)
            match_step(last);
        assert_in_step(first.world, last->world);
        size_t size;
        unsigned char *bytes = tick % 7 ? NULL : match_snapshot(last, &size);
        if (!bytes)
            continue;
        assert_sound(last);
        match *next = last == peers ? peers + 1 : peers;
        match_open(next, seed, tick, def);
        if (match_restore(next, bytes, size))
            ck_abort_msg("seed %d, tick %d: %s", (int)seed, tick, weft_last_error());
        free(bytes);
        count_calls(next->world, counts);
        if (last != &first)
            match_close(last);
        last = next;
    }
    assert_sound(&first);
    assert_that(last != &first);
    match_close(&first);
    match_close(last);
}

START_TEST(random_scripts_keep_in_step_and_every_call_is_replayed) {
    static call_counts counts;
    for (uint64_t seed = 1; seed <= SEEDS; seed++)
        relay(seed, 250, &counts);
    size_t refused = 0;
    for (unsigned kind = FIRST_READING_CALL; kind <= LAST_RECORD_KIND; kind++) {
        if (!call_name(kind) || kind == CALL_DEFERRAL)
            continue;
        refused += counts.failed[kind] > 0;
        /* A match cannot have a script make a field. */
        if (!(kind == CALL_weft_field_create ? counts.failed : counts.answered)[kind])
            ck_abort_msg("no restore replayed %s", call_name(kind));
    }
    ck_assert_uint_ge(refused, 50);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("peers agree", the_sign_of_a_refused_nan_changes_nothing,
                    the_sign_of_a_nan_in_a_member_changes_nothing,
                    a_rollback_past_the_removal_of_a_hosts_shape_keeps_the_hash,
                    a_journal_keeps_an_array_as_it_was_read_before_a_waiting_call_filled_it,
                    random_scripts_keep_in_step_and_every_call_is_replayed);
}
