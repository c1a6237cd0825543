/* The game's types. Each script is saved in another kind of wait, and notes how that wait ends. */
#ifndef RELEASE_0_2_TYPES_H
#define RELEASE_0_2_TYPES_H

#include "tour.h"

typedef struct progress {
    int64_t given;  /* By the host. */
    uint64_t count; /* Before the wait. */
    uint64_t kept;  /* After the wait, from a local. */
    weft_tick woke;
    int heard;
} progress;

static const weft_member progress_members[] = {
    WEFT_MEMBER(progress, given, WEFT_MEMBER_INT), WEFT_MEMBER(progress, count, WEFT_MEMBER_UINT),
    WEFT_MEMBER(progress, kept, WEFT_MEMBER_UINT), WEFT_MEMBER(progress, woke, WEFT_MEMBER_INT),
    WEFT_MEMBER(progress, heard, WEFT_MEMBER_INT)};

static void retire(weft_world *w, progress *me, weft_event_kind heard, uint64_t kept) {
    me->kept = kept;
    me->heard = (int)heard;
    me->woke = weft_now(w);
    weft_sleep(w, WEFT_FOREVER);
}

static void porter(weft_world *w, weft_object *self, void *data) {
    weft_character_state state = weft_move_character(
        w, self, (weft_character_def){.velocity = {0.5, 0}, .step_height = 0.125, .push_force = 40});
    weft_yield(w);
    ((progress *)data)->kept = state.grounded && state.ground ? weft_id(w, state.ground) : 0;
    weft_repeat(w);
}

/* For the walker and the lift. The move takes 160.5 ticks. */
static void walker(weft_world *w, weft_object *self, void *data) {
    cpVect home = weft_position(w, self);
    weft_event end = weft_go_to(w, cpv(home.x + 160.5 / 16, home.y), 4);
    retire(w, data, end.kind, (uint64_t)-home.y);
}

static void tourist(weft_world *w, weft_object *self, void *data) {
    weft_sleep(w, 80);
    uint64_t sum = take_tour(w, self);
    ((progress *)data)->count = sum;
    weft_sleep(w, 140 - weft_now(w));
    retire(w, data, WEFT_NO_EVENT, sum);
}

static void sleeper(weft_world *w, weft_object *self, void *data) {
    (void)self;
    int32_t difficulty = ((const game *)weft_user(w))->difficulty;
    weft_remember(w, &difficulty, sizeof difficulty);
    weft_sleep(w, 150);
    retire(w, data, WEFT_NO_EVENT, (uint64_t)difficulty);
}

static void ticker(weft_world *w, weft_object *self, void *data) {
    progress *me = data;
    weft_emit(w, (weft_message){1, (cpFloat)me->count++, {2, 3}, self});
    weft_yield(w);
    weft_repeat(w);
}

/* The host writes `given` during both waits. */
static void listener(weft_world *w, weft_object *self, void *data) {
    (void)self;
    progress *me = data;
    weft_wait(w, 100);
    int64_t first = me->given;
    weft_event end = weft_wait(w, 45);
    retire(w, me, end.kind, (uint64_t)(first * 100 + me->given));
}

/* Leaves a message in its mailbox while it waits for the drifter's end. */
static void mourner(weft_world *w, weft_object *self, void *data) {
    weft_watch(w, self, weft_find(w, DRIFTER));
    weft_event end = weft_wait_for(w, WEFT_EVENT_BIT(WEFT_GONE) | WEFT_EVENT_BIT(WEFT_ENTER), WEFT_FOREVER);
    weft_event left = weft_wait(w, 0);
    retire(w, data, end.kind, (uint64_t)left.message.code);
}

/* An earlier load has restarted this script, and its journal says so. */
static void veteran(weft_world *w, weft_object *self, void *data) {
    (void)self;
    bool restarted = weft_restarted(w);
    weft_sleep(w, 155 - weft_now(w));
    retire(w, data, WEFT_NO_EVENT, restarted);
}

/* Reaches WEFT_MAX_ROUNDS in the last tick, in one of three ways. The repeats keep its journal short. */
static void runaway(weft_world *w, weft_object *self, void *data) {
    (void)self;
    progress *me = data;
    if (!me->count)
        weft_sleep(w, SAVED_TICK - 1);
    if (++me->count < 1020)
        weft_repeat(w);
    while (weft_now(w) < SAVED_TICK) {
        if (me->given == 0)
            weft_sleep(w, 0);
        else
            weft_raycast_any(w, (weft_ray){{0, -70}, {1, -70}, me->given == 1 ? 0 : -1});
    }
    retire(w, me, WEFT_NO_EVENT, me->count);
}

#define SCRIPT_TYPE(function, number)                                                        \
    {.name = #function, .size = sizeof(progress), .script = function, .members = progress_members, \
     .member_count = LENGTH(progress_members), .resumable = true, .revision = number}

static const weft_type porter_type = SCRIPT_TYPE(porter, 0);
static const weft_type walker_type = SCRIPT_TYPE(walker, 1);
static const weft_type tourist_type = SCRIPT_TYPE(tourist, 2);
static const weft_type sleeper_type = SCRIPT_TYPE(sleeper, -3);
static const weft_type ticker_type = SCRIPT_TYPE(ticker, 4);
static const weft_type listener_type = SCRIPT_TYPE(listener, 5);
static const weft_type mourner_type = SCRIPT_TYPE(mourner, 6);
static const weft_type veteran_type = SCRIPT_TYPE(veteran, 7);
static const weft_type runaway_type = SCRIPT_TYPE(runaway, 8);

/* What the writer read just before it saved. These values come from the solver, so no arithmetic gives their
 * bits. They are kept in plain members, whose encoding version 1 has too. */
typedef struct witness {
    uint64_t tour_sum, next_random, next_id;
    weft_array *readings;
} witness;

static const weft_member witness_members[] = {
    WEFT_MEMBER(witness, tour_sum, WEFT_MEMBER_UINT), WEFT_MEMBER(witness, next_random, WEFT_MEMBER_UINT),
    WEFT_MEMBER(witness, next_id, WEFT_MEMBER_UINT), WEFT_MEMBER(witness, readings, WEFT_MEMBER_ARRAY)};
static const weft_type witness_type = {.name = "witness",
                                       .size = sizeof(witness),
                                       .members = witness_members,
                                       .member_count = LENGTH(witness_members)};

static const weft_type *const game_types[] = {&thing_type,   &porter_type,  &walker_type,   &tourist_type,
                                              &sleeper_type, &ticker_type,  &listener_type, &mourner_type,
                                              &veteran_type, &runaway_type, &witness_type};

typedef struct readings {
    size_t count;
    double values[512];
} readings;

static void take(readings *r, double value) {
    REQUIRE(r->count < LENGTH(r->values));
    r->values[r->count++] = value;
}

static void take_vector(readings *r, cpVect v) {
    take(r, v.x);
    take(r, v.y);
}

/* Reads what a save holds. It leaves out what a load computes, such as a moment of inertia. */
static void take_readings(weft_world *w, readings *r) {
    r->count = 0;
    for (uint64_t id = FLOOR; id < DOOMED; id++) {
        weft_object *object = weft_find(w, id);
        take_vector(r, weft_position(w, object));
        take_vector(r, weft_velocity(w, object));
        take(r, weft_angle(w, object));
        take(r, weft_spin(w, object));
    }
    for (uint64_t id = JOINT; id <= ROPE; id++)
        take(r, weft_joint_force(w, weft_find(w, id)));
    const uint64_t touchers[] = {STACK_BASE, ON_PAD, PARCEL, ROLLER};
    for (size_t i = 0; i < LENGTH(touchers); i++) {
        weft_event touches[2];
        size_t count = weft_touching(w, weft_find(w, touchers[i]), touches, LENGTH(touches));
        REQUIRE(count == (touchers[i] == STACK_BASE ? 2U : 1U));
        for (size_t k = 0; k < count; k++) {
            take(r, (double)touches[k].other_id);
            take(r, touches[k].impulse);
        }
    }
    size_t count;
    const weft_event *contacts = weft_contacts(w, &count);
    for (size_t i = 0; i < count; i++) {
        take(r, contacts[i].kind);
        take_vector(r, contacts[i].point);
        take_vector(r, contacts[i].normal);
        take(r, contacts[i].speed);
        take(r, contacts[i].time);
        take(r, contacts[i].impulse);
    }
}

#endif
