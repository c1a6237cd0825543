/* A replay refuses an answer that its call cannot give. Each test edits a journal in the sender's memory, so
 * the snapshot is well formed. */
#include "journal/calls.h"
#include "schema/values.h"
#include "suite.h"
#include "support/peers.h"
#include "world/world.h"

#include <stdio.h>
#include <stdlib.h>

static const weft_type impostor = {ACTOR_TYPE(impostor)};

static void double_it(void *data) {
    *(int *)data *= 2;
}

/* It trusts each answer as far as the manual lets it. me->other dies at its hands. */
RESUMABLE(truster) {
    static const int prizes[] = {3, 5, 7};
    int prize = prizes[(int)weft_random_range(w, 1, 4) - 1];
    weft_event news = weft_wait_for(w, WEFT_EVENT_BIT(WEFT_MESSAGE), 9);
    weft_hit hit;
    weft_raycast_many(w, &(weft_ray){.to = {1, 0}}, &hit, 1);
    weft_run_job(w, double_it, &prize, sizeof prize);
    weft_remember(w, &prize, sizeof prize);
    size_t count;
    weft_effects(w, &count);
    *(char *)weft_array_write(w, self, &me->text, 1) = (char)(prize + (int)news.kind + hit.hit + (int)count);
    weft_object *child = weft_spawn(w, &inert, NULL);
    write_actor(w, child)->number = weft_now(w);
    if (weft_alive(w, me->other))
        me->number = weft_type_of(w, me->other)->size > 0;
    weft_destroy(w, me->other);
    weft_alive(w, child);
    weft_sleep(w, WEFT_FOREVER);
}

static weft_world *world_with_truster(void) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *script = spawn_actor(w, &truster, (actor){0}), *victim = spawn_actor(w, &inert, (actor){0});
    write_actor(w, script)->other = victim;
    weft_send(w, script, (weft_message){0});
    fixture_step(w, 2);
    return w;
}

/* The record after the last call of that kind. */
static journal_cell *answer_of(weft_world *w, call_kind kind) {
    journal_walk walk = journal_walk_of(version_journal(version_find(&world_state(w)->objects.versions, 1)));
    const journal_cell *answer = NULL;
    for (const journal_cell *record, *last = NULL; (record = journal_next(&walk)); last = record)
        if (last && last->head.kind == kind)
            answer = record;
    assert_that(answer && !record_is_call(answer));
    return (journal_cell *)answer;
}

static void assert_forgery_refused(weft_world *w, call_kind kind, const char *cause) {
    char text[200];
    (void)snprintf(text, sizeof text, "an answer that %s cannot give: %s", call_name(kind), cause);
    save sent = snapshot_of(w);
    weft_world *peer = fixture_open((weft_world_def){0});
    assert_restore_refused(peer, sent, TYPES(&truster, &inert, &impostor), text);
    free(sent.bytes);
    fixture_close(peer);
    fixture_close(w);
}

START_TEST(the_journal_as_it_was_recorded_is_accepted) {
    weft_world *w = world_with_truster();
    fixture_close(join(w, (weft_world_def){0}, TYPES(&truster, &inert)));
    fixture_close(w);
}
END_TEST

START_TEST(a_random_number_out_of_its_range_is_refused) {
    static const cpFloat forged[] = {4, 0.5, -1e9, INFINITY};
    for (size_t i = 0; i < COUNT_OF(forged); i++) {
        weft_world *w = world_with_truster();
        answer_of(w, CALL_weft_random_range)[1].word = bits_of(forged[i]);
        assert_forgery_refused(w, CALL_weft_random_range,
                               isinf(forged[i]) ? "the number is not finite" : "it is out of range");
    }
}
END_TEST

START_TEST(an_event_of_another_kind_or_object_is_refused) {
    weft_world *w = world_with_truster();
    journal_cell *event = answer_of(w, CALL_weft_wait_for);
    event[1 + event->head.references].word = WEFT_ARRIVED;
    assert_forgery_refused(w, CALL_weft_wait_for, "the event is of another kind");
    w = world_with_truster();
    answer_of(w, CALL_weft_wait_for)[1].reference = weft_find(w, 3);
    assert_forgery_refused(w, CALL_weft_wait_for, "the event is another's");
}
END_TEST

START_TEST(a_struct_of_another_type_or_object_is_refused) {
    weft_world *w = world_with_truster();
    answer_of(w, CALL_weft_read)[STRUCT_TYPE].type = &impostor;
    assert_forgery_refused(w, CALL_weft_read, "the object has another type");
    w = world_with_truster();
    answer_of(w, CALL_weft_read)[STRUCT_OWNER].reference = weft_find(w, 1);
    assert_forgery_refused(w, CALL_weft_read, "the struct is not that object's");
}
END_TEST

START_TEST(a_tick_of_the_future_is_refused) {
    weft_world *w = world_with_truster();
    weft_destroy(w, weft_find(w, 1));
    weft_object *late = spawn_actor(w, &truster, (actor){.other = spawn_actor(w, &inert, (actor){0})});
    weft_send(w, late, (weft_message){0});
    fixture_step(w, 1);
    journal_walk walk = journal_walk_of(version_journal(version_of(&world_state(w)->objects.versions, late)));
    while (journal_next(&walk)->head.kind != CALL_weft_now)
        continue;
    ((journal_cell *)journal_next(&walk))[1].word = 4;
    assert_forgery_refused(w, CALL_weft_now, "the number is too great");
}
END_TEST

/* Builds the journal again, with a failure in place of the answers of the last call of that kind. */
static void forge_failure(weft_world *w, call_kind kind, weft_status status) {
    journal *j = version_journal(version_find(&world_state(w)->objects.versions, 1)), forged = {0};
    const journal_cell *call = NULL, *record;
    for (journal_walk walk = journal_walk_of(j); (record = journal_next(&walk));)
        call = record->head.kind == kind ? record : call;
    bool skips = false;
    for (journal_walk walk = journal_walk_of(j); (record = journal_next(&walk));) {
        skips &= !record_is_call(record);
        if (skips)
            continue;
        if (record_is_struct(record)) {
            assert_that(!journal_add_struct(&w->heap, &forged, record->head, record[STRUCT_OWNER].reference,
                                            record[STRUCT_TYPE].type, record_data(record)));
            continue;
        }
        assert_that(!journal_reserve(&w->heap, &forged, 2U + record->head.size));
        memcpy(journal_end(&forged), record, (1U + record->head.size) * sizeof *record);
        journal_commit(&forged, record->head);
        skips = record == call;
        if (skips)
            journal_commit(&forged, (record_head){.kind = RECORD_FAILURE, .value = status});
    }
    journal_release(&w->heap, j);
    *j = forged;
}

START_TEST(a_failure_of_a_call_that_could_not_have_failed_is_refused) {
    static const call_kind calls[] = {CALL_weft_random_range, CALL_weft_wait_for, CALL_weft_raycast_many,
                                      CALL_weft_run_job,      CALL_weft_remember, CALL_weft_effects,
                                      CALL_weft_array_write,  CALL_weft_spawn,    CALL_weft_now,
                                      CALL_weft_read,         CALL_weft_alive,    CALL_weft_type_of};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        for (weft_status status = WEFT_ERR_ARGUMENT; status <= WEFT_ERR_DESYNC; status++) {
            weft_world *w = world_with_truster();
            forge_failure(w, calls[i], status);
            assert_forgery_refused(w, calls[i],
                                   status == WEFT_ERR_DEAD ? "no object that it names is dead"
                                                           : "it cannot fail in that way");
        }
    }
}
END_TEST

START_TEST(a_living_object_cannot_have_been_dead) {
    weft_world *w = world_with_truster();
    answer_of(w, CALL_weft_alive)->head.value = 0;
    assert_forgery_refused(w, CALL_weft_alive, "the object is alive");
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF(
        "forged answers", the_journal_as_it_was_recorded_is_accepted,
        a_random_number_out_of_its_range_is_refused, an_event_of_another_kind_or_object_is_refused,
        a_struct_of_another_type_or_object_is_refused, a_tick_of_the_future_is_refused,
        a_failure_of_a_call_that_could_not_have_failed_is_refused, a_living_object_cannot_have_been_dead);
}
