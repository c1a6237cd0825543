/* Every release opens the save and the snapshot that release 0.2 wrote.
 *
 * The first test runs the frozen checks of tests/data/release-0.2, so that they also run under the sanitizers
 * and on the other platforms. The other tests are not frozen: they look at the library's own records, or hold
 * only while version 2 is the newest. */
#include "suite.h"
#include "support/actors.h"

#include "characters/character.h"
#include "journal/calls.h"
#include "world/world.h"

#define REQUIRE assert_that
#include <release-0.2/checks.h>

#define SAVE_PATH WEFT_SOURCE_DIR "/tests/data/version-2.weft"
#define SNAPSHOT_PATH WEFT_SOURCE_DIR "/tests/data/version-2-snapshot.weft"

START_TEST(both_files_open_whole_and_go_on) {
    check_file(SAVE_PATH, LOAD_SAVE);
    check_file(SNAPSHOT_PATH, LOAD_SNAPSHOT);
    check_file(SNAPSHOT_PATH, RESTORE_SNAPSHOT);
}
END_TEST

/* This covers the fields that no call shows. A new version of the format ends it. */
START_TEST(the_save_is_written_again_byte_for_byte) {
    static file_contents file, again;
    game g;
    open_file(&g, SAVE_PATH, LOAD_SAVE);
    read_file(SAVE_PATH, &file);
    again.size = weft_save_bytes(g.w, again.bytes, sizeof again.bytes);
    assert_that(again.size == file.size && memcmp(again.bytes, file.bytes, file.size) == 0);
    close_game(&g);
}
END_TEST

START_TEST(the_snapshot_is_the_save_with_another_gravity) {
    game saved, restored;
    open_file(&saved, SAVE_PATH, LOAD_SAVE);
    open_file(&restored, SNAPSHOT_PATH, RESTORE_SNAPSHOT);
    assert_ok(weft_set_gravity(saved.w, cpv(0, -9)));
    for (int tick = 0; tick < 64; tick++) {
        assert_that(weft_hash(saved.w) == weft_hash(restored.w));
        fixture_step(saved.w, 1);
        fixture_step(restored.w, 1);
    }
    close_game(&saved);
    close_game(&restored);
}
END_TEST

/* A call that is added after release 0.2 must be left out here. */
START_TEST(the_journals_hold_every_call_and_every_kind_of_record) {
    game g;
    open_file(&g, SAVE_PATH, LOAD_SAVE);
    const table *versions = &world_state(g.w)->objects.versions;
    bool held[LAST_RECORD_KIND + 1] = {false}, last[LAST_RECORD_KIND + 1] = {false};
    TABLE_EACH (versions, id) {
        const version *v = version_find(versions, id);
        if (!version_has_journal(v))
            continue;
        journal_walk walk = journal_walk_of(version_journal(v));
        unsigned kind = 0;
        for (const journal_cell *record; (record = journal_next(&walk));) {
            kind = record->head.kind;
            held[kind] = true;
        }
        last[kind] = true;
    }
    for (unsigned kind = RECORD_VALUE; kind <= LAST_RECORD_KIND; kind++)
        ck_assert_msg(held[kind] == (kind <= RECORD_DATA || call_name(kind)), "record kind %u", kind);
    assert_that(last[CALL_weft_yield] && last[CALL_weft_sleep] && last[CALL_weft_wait]);
    assert_that(last[CALL_weft_wait_for] && last[CALL_weft_go_to] && last[CALL_DEFERRAL]);
    assert_that(version_find(versions, WALKER)->activity == ACTIVITY_WALKING);
    assert_that(version_find(versions, LIFT)->activity == ACTIVITY_PUSHING);
    close_game(&g);
}
END_TEST

static const contact *only_contact(const layer_state *s, uint64_t id) {
    contact_span contacts = contacts_of(&s->rigid, store_state(&s->bodies, id));
    assert_that(contacts.count == 1);
    return contacts.items;
}

START_TEST(the_records_that_no_call_shows_have_their_values) {
    game g;
    open_file(&g, SAVE_PATH, LOAD_SAVE);
    const layer_state *s = world_state(g.w);

    /* The porter and the crate each have a mass of 1, in a gravity of 8. The crate's friction is 0.25. */
    const character *on_raft = character_find(&s->characters, PORTER);
    assert_that(on_raft->stance == STANCE_WALKED && on_raft->ground == RAFT && !on_raft->wished);
    assert_that(on_raft->loaded == RAFT && on_raft->pushed == CRATE);
    assert_near(on_raft->load, 8, 0.1);
    assert_near(on_raft->resistance, 2, 0.1);
    const character *flyer = character_find(&s->characters, FLYER);
    assert_that(flyer->wished && flyer->wish.drop && cpveql(flyer->wish.up, cpv(1, 0)));
    assert_that(flyer->wish.step_height == 0.25 && flyer->wish.max_slope == 0.5 &&
                flyer->wish.push_force == 7);

    carry pushed = carry_of(&s->bodies.current, store_state(&s->bodies, SWEPT));
    assert_that(pushed.pusher == PADDLE && pushed.swept);
    assert_that(persistent_pairs_any_broken(&s->lazy.persistent_pairs, BULLET));

    /* A contact is in metres, and a metre is 2 units. */
    const contact *awake = only_contact(s, PARCEL), *asleep = only_contact(s, ON_PAD);
    assert_that(awake->other == BELT && awake->touching && awake->manifold.point_count == 2 &&
                !awake->support);
    assert_near(awake->manifold.total_impulse, 8 * DT / 2, 1e-3);
    assert_that(asleep->other == PAD && asleep->touching && asleep->support);
    assert_that(only_contact(s, ON_LEDGE)->other == WEFT_HOST_ID);
    assert_that(only_contact(s, ROLLER)->manifold.rolling_impulse != 0);
    assert_that(s->rigid.roused.count == 1);
    close_game(&g);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("saving version 2", both_files_open_whole_and_go_on,
                    the_save_is_written_again_byte_for_byte, the_snapshot_is_the_save_with_another_gravity,
                    the_journals_hold_every_call_and_every_kind_of_record,
                    the_records_that_no_call_shows_have_their_values);
}
