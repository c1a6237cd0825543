#include "saving/hashing.h"

#include "characters/character.h"
#include "objects/member_values.h"
#include "objects/types.h"
#include "saving/journal_hash.h"
#include "saving/prefetch.h"

static void add_word(state_hasher *h, uint64_t word) {
    hasher_add_word(&h->hasher, word);
}

static void add_bytes(state_hasher *h, const void *bytes, size_t size) {
    add_word(h, size);
    hasher_add(&h->hasher, bytes, size);
}

static void add_references(state_hasher *h, const unsigned char *bytes, size_t count) {
    add_word(h, count);
    for (size_t i = 0; i < count; i++)
        add_word(h, reference_word(h, reference_at(bytes + i * sizeof(weft_object *))));
}

static void add_member(state_hasher *h, const version *v, const weft_member *member) {
    if (member->kind == WEFT_MEMBER_REF) {
        add_references(h, v->data + member->offset, member->count);
        return;
    }
    if (!member_is_array(member)) {
        const unsigned char *at = v->data + member->offset;
        size_t size = member->size * member->count;
        if (member_values_have_nan(member, at, size))
            add_word(h, member_values_hash(member, at, size, 0));
        else
            hasher_add(&h->hasher, at, size);
        return;
    }
    for (size_t i = 0; i < member->count; i++) {
        blob *array = array_at(v->data, member->offset + i * member->size);
        if (member->kind == WEFT_MEMBER_ARRAY)
            add_bytes(h, blob_bytes(array), blob_size(array));
        else
            add_references(h, blob_bytes(array), blob_size(array) / sizeof(weft_object *));
    }
}

static void add_type_and_members(state_hasher *h, const version *v) {
    const char *name = type_name(v->type);
    add_bytes(h, name, strlen(name));
    for (size_t i = 0; v->type && i < v->type->member_count; i++)
        add_member(h, v, &v->type->members[i]);
}

/* The functions that return bool add one part of an id. They return false if the id has no such part. */

static bool add_object(state_hasher *h, uint64_t id) {
    const version *v = version_find(&h->state->objects.versions, id);
    if (!v)
        return false;
    add_type_and_members(h, v);
    hash_record(h, version_schema(), v);
    add_word(h, mailbox_count(v));
    if (v->mailbox) {
        mailbox_walk unread = mailbox_walk_of(v);
        for (const mail *item; (item = mailbox_next(&unread));)
            hash_record(h, mail_schema(), item);
    }
    if (version_has_journal(v))
        add_word(h, hash_of_journal(v));
    return true;
}

static bool add_watchers(state_hasher *h, uint64_t id) {
    sorted_walk walk = {.set = object_table_watchers(&h->state->objects, id)};
    bool any = false;
    for (const uint64_t *watcher; (watcher = sorted_next(&walk));) {
        note_target(h, *watcher);
        if (version_find(&h->state->objects.versions, *watcher)) {
            add_word(h, *watcher);
            any = true;
        }
    }
    return any;
}

static void add_shape(state_hasher *h, const weft_shape *shape) {
    hash_record(h, weft_shape_schema(), shape);
    add_bytes(h, shape->vertices, (size_t)shape->vertex_count * sizeof(cpVect));
}

static uint64_t hash_of_shape(uint64_t index, const counted *item) {
    state_hasher h;
    h.hasher.digest = h.hasher.used = 0;
    add_word(&h, index);
    add_shape(&h, &((const proxy *)item)->source.geometry->shape);
    return hasher_flush(&h.hasher);
}

static bool add_body(state_hasher *h, uint64_t id) {
    const body *b = body_find(&h->state->bodies.current, id);
    if (!b)
        return false;
    hash_record(h, body_schema(), b);
    hash_record(h, body_settings_schema(), &b->settings);
    add_word(h, b->shape_count);
    add_shape(h, body_shape(b, 0));
    if (b->shape_count > 1)
        add_word(h, (h->uses_marks ? table_sum_cached : table_sum)(&b->others->proxies, hash_of_shape));
    return true;
}

static void add_rigid_body(state_hasher *h, const body_state *s) {
    const rigid_state *state = &h->state->rigid;
    hash_record(h, rigid_motion_schema(), &s->rigid);
    bool pushed = table_item(&state->forces, s->body->id) != NULL;
    contact_span contacts = contacts_of(state, s);
    add_word(h, 2 * contacts.count + pushed);
    applied_force force = applied_force_of(state, s->body->id);
    if (pushed)
        hash_record(h, applied_force_schema(), &force);
    for (size_t i = 0; i < contacts.count; i++)
        hash_record(h, contact_schema(), &contacts.items[i]);
}

static bool add_motion(state_hasher *h, uint64_t id) {
    const body_state *s = store_state(&h->state->bodies, id);
    if (!s)
        return false;
    prefetch_later_state(&h->state->bodies, id);
    hash_record(h, body_state_schema(), s);
    hash_record(h, trajectory_schema(), &s->trajectory);
    if (s->turns)
        hash_record(h, spin_plan_schema(), &s->turning);
    if (s->carried) {
        carry pushed = carry_of(&h->state->bodies.current, s);
        hash_record(h, carry_schema(), &pushed);
    }
    if (s->is_rigid)
        add_rigid_body(h, s);
    return true;
}

static bool add_joint(state_hasher *h, uint64_t id) {
    const joint_record *record = joint_record_find(&h->state->rigid, id);
    if (!record)
        return false;
    hash_record(h, rigid_joint_schema(), &record->joint);
    hash_record(h, solver_joint_state_schema(), joint_state_of(&h->state->rigid, id));
    hash_record(h, joint_record_schema(), record);
    return true;
}

static bool add_persistent_pairs(state_hasher *h, uint64_t id) {
    sorted_walk walk = {.set = sorted_at(&h->state->lazy.persistent_pairs, id)};
    for (const persistent_pair *persistent; (persistent = sorted_next(&walk));)
        hash_record(h, persistent_pair_schema(), persistent);
    return walk.set != NULL;
}

static bool add_character(state_hasher *h, uint64_t id) {
    const character *record = character_find(&h->state->characters, id);
    if (record)
        hash_record(h, character_schema(), record);
    return record != NULL;
}

static const struct {
    bool (*add)(state_hasher *h, uint64_t id);
    size_t ids; /* The offset, in a layer_state, of a table that has every id with this part. */
} parts[PART_COUNT] = {
    [PART_OBJECT] = {add_object, offsetof(layer_state, objects.versions)},
    [PART_WATCHERS] = {add_watchers, offsetof(layer_state, objects.watches)},
    [PART_BODY] = {add_body, offsetof(layer_state, bodies.current.bodies)},
    [PART_MOTION] = {add_motion, offsetof(layer_state, bodies.current.bodies)},
    [PART_JOINT] = {add_joint, offsetof(layer_state, rigid.joints)},
    [PART_PAIRS] = {add_persistent_pairs, offsetof(layer_state, lazy.persistent_pairs)},
    [PART_CHARACTER] = {add_character, offsetof(layer_state, characters)},
};

static void start(state_hasher *h, uint64_t first, uint64_t second) {
    h->hasher.digest = h->hasher.used = 0;
    add_word(h, first);
    add_word(h, second);
}

uint64_t hash_of_part(state_hasher *h, state_part part, uint64_t id) {
    start(h, part, id);
    return parts[part].add(h, id) ? hasher_flush(&h->hasher) : 0;
}

uint64_t hash_from_sum(state_hasher *h, uint64_t sum) {
    const layer_state *s = h->state;
    start(h, sum, (uint64_t)state_now(s));
    hash_record(h, layer_state_schema(), s);
    hash_record(h, layer_gravity_schema(), &s->rigid.gravity);
    add_word(h, blob_count(s->lazy.contacts, contact_event));
    for (size_t i = 0; i < blob_count(s->lazy.contacts, contact_event); i++)
        hash_record(h, contact_event_schema(), blob_items(s->lazy.contacts, contact_event) + i);
    TABLE_EACH (&s->rigid.roused, island) {
        add_word(h, island);
    }
    return hasher_flush(&h->hasher);
}

uint64_t hash_of_state(const layer_state *s) {
    state_hasher h = state_hasher_of(s);
    uint64_t sum = 0;
    for (state_part part = 0; part < PART_COUNT; part++) {
        TABLE_EACH (state_table(s, parts[part].ids), id) {
            sum += hash_of_part(&h, part, id);
        }
    }
    return hash_from_sum(&h, sum);
}

uint64_t hash_of_members(const layer_state *s, const version *v) {
    state_hasher h = state_hasher_of(s);
    start(&h, PART_OBJECT, v->id);
    add_type_and_members(&h, v);
    return hasher_flush(&h.hasher);
}
