#include "saving/compare.h"

#include "base/error.h"
#include "characters/character.h"
#include "saving/hashing.h"
#include "saving/journal_hash.h"
#include "world/effects.h"

#include <inttypes.h>

static void report_presence(comparer *c, bool in_a, const char *what) {
    report_difference(c, in_a ? "present" : "absent", in_a ? "absent" : "present", "%s", what);
}

static void compare_mail(comparer *c, const version *a, const version *b) {
    mailbox_walk one = mailbox_walk_of(a), other = mailbox_walk_of(b);
    for (size_t i = 0; i < mailbox_count(a) || i < mailbox_count(b); i++)
        compare_records(c, mail_schema(), mailbox_next(&one), mailbox_next(&other), "mailbox[%zu]", i);
}

/* All that hashing.c's add_object has. */
static void compare_objects(comparer *c, const version *a, const version *b) {
    compare_members(c, a, b);
    compare_records(c, version_schema(), a, b, NULL);
    compare_mail(c, a, b);
    compare_journals(c, a, b);
}

/* The functions below that take only a comparer compare one part of the comparer's subject. */

static void compare_watchers(comparer *c) {
    const object_table *one = &c->a.state->objects, *other = &c->b.state->objects;
    sorted_walk x = {.set = object_table_watchers(one, c->id)},
                y = {.set = object_table_watchers(other, c->id)};
    const version *a = object_table_next_watcher(one, &x), *b = object_table_next_watcher(other, &y);
    while (a || b) {
        bool in_a = a && (!b || a->id <= b->id), in_b = b && (!a || b->id <= a->id);
        if (in_a != in_b) {
            phrase watcher = in_a ? phrase_of_id(c->a.state, a->id) : phrase_of_id(c->b.state, b->id);
            report_presence(c, in_a, phrase_of("watcher %s", watcher.text).text);
        }
        a = in_a ? object_table_next_watcher(one, &x) : a;
        b = in_b ? object_table_next_watcher(other, &y) : b;
    }
}

static void compare_shapes(comparer *c, const weft_shape *a, const weft_shape *b, uint32_t index) {
    if (a == b || !compare_records(c, weft_shape_schema(), a, b, "body.shapes[%" PRIu32 "]", index))
        return;
    compare_counts(c, (uint64_t)a->vertex_count, (uint64_t)b->vertex_count,
                   "body.shapes[%" PRIu32 "].vertex_count", index);
    for (int i = 0; i < a->vertex_count && i < b->vertex_count; i++) {
        schema_value x = {bits_of(a->vertices[i].x), bits_of(a->vertices[i].y)},
                     y = {bits_of(b->vertices[i].x), bits_of(b->vertices[i].y)};
        if (!schema_values_equal(x, y))
            report_difference(c, phrase_of_vector(x, sizeof(cpFloat)).text,
                              phrase_of_vector(y, sizeof(cpFloat)).text,
                              "body.shapes[%" PRIu32 "].vertices[%d]", index, i);
    }
}

static const weft_shape *shape_if_any(const body *b, uint32_t index) {
    return body_proxy(b, index) ? body_shape(b, index) : NULL;
}

static void compare_contacts(comparer *c, contact_span one, contact_span other) {
    for (size_t i = 0, k = 0; i < one.count || k < other.count;) {
        bool in_a = i < one.count && (k == other.count || !contact_before(&other.items[k], &one.items[i]));
        bool in_b = k < other.count && (i == one.count || !contact_before(&one.items[i], &other.items[k]));
        const contact *key = in_a ? &one.items[i] : &other.items[k];
        compare_records(c, contact_schema(), in_a ? &one.items[i] : NULL, in_b ? &other.items[k] : NULL,
                        "contact(shape %u, %s's shape %" PRId32 ")", (unsigned)key->shape_index,
                        phrase_of_id(in_a ? c->a.state : c->b.state, key->other).text,
                        key->other_shape_index);
        i += in_a;
        k += in_b;
    }
}

static const applied_force *force_on(const layer_state *s, uint64_t id) {
    return blob_items((blob *)table_item(&s->rigid.forces, id), const applied_force);
}

/* If only one body is rigid, or turns, or is carried, that is the only difference reported for those
 * records. */
static void compare_motions(comparer *c, const body_state *a, const body_state *b) {
    const layer_state *one = c->a.state, *other = c->b.state;
    compare_records(c, body_state_schema(), a, b, "body");
    compare_records(c, trajectory_schema(), &a->trajectory, &b->trajectory, "body.trajectory");
    if (a->turns && b->turns)
        compare_records(c, spin_plan_schema(), &a->turning, &b->turning, "body.turning");
    if (a->carried && b->carried) {
        carry x = carry_of(&one->bodies.current, a), y = carry_of(&other->bodies.current, b);
        compare_records(c, carry_schema(), &x, &y, "body.carry");
    }
    if (!a->is_rigid || !b->is_rigid)
        return;
    compare_records(c, rigid_motion_schema(), &a->rigid, &b->rigid, "body");
    compare_records(c, applied_force_schema(), force_on(one, c->id), force_on(other, c->id), "body.applied");
    compare_contacts(c, contacts_of(&one->rigid, a), contacts_of(&other->rigid, b));
}

static void compare_bodies(comparer *c) {
    const body_state *x = store_state(&c->a.state->bodies, c->id),
                     *y = store_state(&c->b.state->bodies, c->id);
    if (!x != !y)
        report_presence(c, x != NULL, "body");
    if (!x || !y)
        return;
    const body *a = x->body, *b = y->body;
    compare_records(c, body_schema(), a, b, "body");
    compare_records(c, body_settings_schema(), &a->settings, &b->settings, "body");
    compare_counts(c, a->shape_count, b->shape_count, "body.shape_count");
    for (uint32_t i = 0; a != b && (i < a->shape_count || i < b->shape_count); i++)
        compare_shapes(c, shape_if_any(a, i), shape_if_any(b, i), i);
    compare_motions(c, x, y);
}

static void compare_joints(comparer *c) {
    const rigid_state *one = &c->a.state->rigid, *other = &c->b.state->rigid;
    if (!compare_records(c, rigid_joint_schema(), rigid_joint_find(one, c->id),
                         rigid_joint_find(other, c->id), "joint"))
        return;
    compare_records(c, solver_joint_state_schema(), joint_state_of(one, c->id), joint_state_of(other, c->id),
                    "joint");
    compare_records(c, joint_record_schema(), joint_record_find(one, c->id), joint_record_find(other, c->id),
                    "joint");
}

static void compare_persistent_pairs(comparer *c) {
    sorted_walk x = {.set = sorted_at(&c->a.state->lazy.persistent_pairs, c->id)},
                y = {.set = sorted_at(&c->b.state->lazy.persistent_pairs, c->id)};
    const persistent_pair *a = sorted_next(&x), *b = sorted_next(&y);
    while (a || b) {
        int order = !a ? 1 : !b ? -1 : pair_compare(&a->pair, &b->pair);
        const pair *key = order <= 0 ? &a->pair : &b->pair;
        const layer_state *home = order <= 0 ? c->a.state : c->b.state;
        compare_records(c, persistent_pair_schema(), order <= 0 ? a : NULL, order >= 0 ? b : NULL,
                        "overlap(%s's shape %" PRId32 ", %s's shape %" PRId32 ")",
                        phrase_of_id(home, key->a.id).text, key->a.shape_index,
                        phrase_of_id(home, key->b.id).text, key->b.shape_index);
        a = order <= 0 ? sorted_next(&x) : a;
        b = order >= 0 ? sorted_next(&y) : b;
    }
}

/* An object that one side lacks is one difference. Persistent pairs and a character's record may outlast
 * their object. */
static void compare_subject(comparer *c) {
    const layer_state *one = c->a.state, *other = c->b.state;
    const version *a = version_find(&one->objects.versions, c->id),
                  *b = version_find(&other->objects.versions, c->id);
    if (!a != !b) {
        report_presence(c, a != NULL, "the object");
        return;
    }
    if (a) {
        compare_objects(c, a, b);
        compare_watchers(c);
        compare_bodies(c);
        compare_joints(c);
    }
    compare_persistent_pairs(c);
    compare_records(c, character_schema(), character_find(&one->characters, c->id),
                    character_find(&other->characters, c->id), "character");
}

/* Moves to the next id that has any part in either state. False after the last. */
static bool next_subject(comparer *c) {
    const layer_state *one = c->a.state, *other = c->b.state;
    const table *tables[] = {
        &one->objects.versions,        &other->objects.versions, &one->lazy.persistent_pairs,
        &other->lazy.persistent_pairs, &one->characters,         &other->characters};
    uint64_t next = 0;
    for (size_t i = 0; i < sizeof tables / sizeof(table *); i++) {
        uint64_t id = c->id + 1;
        if (table_seek(tables[i], &id) && (!next || id < next))
            next = id;
    }
    c->id = next;
    return next != 0;
}

/* Compares two blobs of records that are `size` bytes each. */
static void compare_lists(comparer *c, const schema *of, size_t size, blob *a, blob *b, const char *name) {
    for (size_t at = 0; at < blob_size(a) || at < blob_size(b); at += size)
        compare_records(c, of, at < blob_size(a) ? a->bytes + at : NULL,
                        at < blob_size(b) ? b->bytes + at : NULL, "%s[%zu]", name, at / size);
}

static void compare_worlds(comparer *c) {
    const layer_state *a = c->a.state, *b = c->b.state;
    compare_counts(c, (uint64_t)state_now(a), (uint64_t)state_now(b), "tick");
    compare_records(c, layer_state_schema(), a, b, NULL);
    compare_records(c, layer_gravity_schema(), &a->rigid.gravity, &b->rigid.gravity, "gravity");
    compare_lists(c, contact_event_schema(), sizeof(contact_event), a->lazy.contacts, b->lazy.contacts,
                  "contacts");
    for (uint64_t island = 0; table_seek_changed(&a->rigid.roused, &b->rigid.roused, &island); island++)
        report_presence(c, table_word(&a->rigid.roused, island) != 0,
                        phrase_of("the call to wake island %" PRIu64, island).text);
}

static void compare_all(comparer *c) {
    while (next_subject(c))
        compare_subject(c);
    compare_worlds(c);
}

size_t compare_states(const layer_state *one, const layer_state *other, difference_listener *report,
                      void *user) {
    comparer c = {state_hasher_of(one), state_hasher_of(other), report, user};
    compare_all(&c);
    return c.count;
}

static void keep_first(void *user, uint64_t id, const char *text) {
    (void)id;
    phrase *first = user;
    if (!first->text[0])
        *first = phrase_of("%s", text);
}

weft_status compare_runs(const layer_state *one, const layer_state *other) {
    phrase first = {""};
    comparer c = {state_hasher_of(one), state_hasher_of(other), keep_first, &first};
    /* Hashing is unrolled, and several times as fast as comparing, so it goes first. */
    if (hash_of_state(one) != hash_of_state(other))
        compare_all(&c);
    compare_lists(&c, weft_effect_schema(), sizeof(weft_effect), one->effects, other->effects, "effects");
    if (!c.count)
        return WEFT_OK;
    phrase more = c.count > 1 ? phrase_of(" (and %zu more)", c.count - 1) : (phrase){""};
    return error_set(WEFT_ERR_DESYNC,
                     "check_replay: state is kept outside the world, since two runs of tick %" PRId64
                     " differ: %s%s",
                     state_now(one) - 1, first.text, more.text);
}
