#include "saving/hashing.h"

#include "characters/character.h"
#include "objects/types.h"
#include "saving/prefetch.h"
#include "saving/state_hasher.h"

#define EFFECT_MEMBERS(M) \
    M(SIGNED, tick, 1, RANGE_ANY) M(ID, source_id, 1) MESSAGE_MEMBERS(M) M(SIGNED, sequence, 2, RANGE_INDEX)
SCHEMA(weft_effect, EFFECT_MEMBERS)

static void start(state_hasher *h, const layer_state *s) {
    uint64_t first = 0;
    h->hasher.digest = h->hasher.used = 0;
    h->state = s;
    h->chunks = table_seek(&s->objects.versions, &first)
                    ? chunks_of(version_find(&s->objects.versions, first)->reference)
                    : NULL;
}

static void add_word(state_hasher *h, uint64_t word) {
    hasher_add_word(&h->hasher, word);
}

static void add_bytes(state_hasher *h, const void *bytes, size_t size) {
    add_word(h, size);
    hasher_add(&h->hasher, bytes, size);
}

static void add_references(state_hasher *h, const unsigned char *bytes, size_t count) {
    add_word(h, count);
    for (size_t i = 0; i < count; i++) {
        const weft_object *reference;
        memcpy(&reference, bytes + i * sizeof(weft_object *), sizeof(weft_object *));
        add_word(h, reference_word(h, reference));
    }
}

static void add_member(state_hasher *h, const version *v, const weft_member *member) {
    if (member->kind == WEFT_MEMBER_REF) {
        add_references(h, v->data + member->offset, member->count);
        return;
    }
    if (!member_is_array(member)) {
        hasher_add(&h->hasher, v->data + member->offset, member->size * member->count);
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

static void add_behaviour(state_hasher *h, const version *v) {
    hash_record(h, version_schema(), v);
    add_word(h, mailbox_count(v));
    if (v->mailbox) {
        mailbox_walk unread = mailbox_walk_of(v);
        for (const mail *item; (item = mailbox_next(&unread));)
            hash_record(h, mail_schema(), item);
    }
    sorted_walk walk = {.set = object_table_watchers(&h->state->objects, v->id)};
    for (const version *watcher; (watcher = object_table_next_watcher(&h->state->objects, &walk));)
        add_word(h, watcher->id);
    add_word(h, 0);
}

static void add_shape(state_hasher *h, const weft_shape *shape) {
    hash_record(h, weft_shape_schema(), shape);
    add_bytes(h, shape->vertices, (size_t)shape->vertex_count * sizeof(cpVect));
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

static void add_body(state_hasher *h, const body_state *s) {
    add_word(h, s != NULL);
    if (!s)
        return;
    const body *b = s->body;
    prefetch_later_state(&h->state->bodies, b->id);
    hash_record(h, body_schema(), b);
    hash_record(h, body_settings_schema(), &b->settings);
    hash_record(h, body_state_schema(), s);
    hash_record(h, trajectory_schema(), &s->trajectory);
    if (s->turns)
        hash_record(h, spin_plan_schema(), &s->turning);
    if (s->carried) {
        carry pushed = carry_of(&h->state->bodies.current, s);
        hash_record(h, carry_schema(), &pushed);
    }
    add_word(h, b->shape_count);
    for (uint32_t i = 0; i < b->shape_count; i++)
        add_shape(h, body_shape(b, i));
    if (s->is_rigid)
        add_rigid_body(h, s);
}

static void add_joint(state_hasher *h, uint64_t id) {
    const joint_record *record = joint_record_find(&h->state->rigid, id);
    if (!record)
        return;
    hash_record(h, rigid_joint_schema(), &record->joint);
    hash_record(h, solver_joint_state_schema(), joint_state_of(&h->state->rigid, id));
    hash_record(h, joint_record_schema(), record);
}

static void add_object(state_hasher *h, const version *v) {
    const char *name = type_name(v->type);
    add_word(h, v->id);
    add_bytes(h, name, strlen(name));
    for (size_t i = 0; v->type && i < v->type->member_count; i++)
        add_member(h, v, &v->type->members[i]);
    add_behaviour(h, v);
    add_body(h, store_state(&h->state->bodies, v->id));
    add_joint(h, v->id);
}

static void add_persistent_pairs_and_contacts(state_hasher *h, const lazy_state *s) {
    add_word(h, s->persistent_pairs.count);
    TABLE_EACH (&s->persistent_pairs, id) {
        sorted_walk walk = {.set = sorted_at(&s->persistent_pairs, id)};
        add_word(h, id);
        add_word(h, sorted_count(walk.set));
        for (const persistent_pair *persistent; (persistent = sorted_next(&walk));)
            hash_record(h, persistent_pair_schema(), persistent);
    }
    add_word(h, blob_count(s->contacts, contact_event));
    for (size_t i = 0; i < blob_count(s->contacts, contact_event); i++)
        hash_record(h, contact_event_schema(), blob_items(s->contacts, contact_event) + i);
}

uint64_t hash_of_state(const layer_state *s) {
    state_hasher h;
    start(&h, s);
    add_word(&h, (uint64_t)state_now(s));
    hash_record(&h, layer_state_schema(), s);
    add_word(&h, s->objects.versions.count);
    TABLE_EACH (&s->objects.versions, id) {
        add_object(&h, version_find(&s->objects.versions, id));
    }
    add_persistent_pairs_and_contacts(&h, &s->lazy);
    TABLE_EACH (&s->characters, id) {
        add_word(&h, id);
        hash_record(&h, character_schema(), character_find(&s->characters, id));
    }
    hash_record(&h, layer_gravity_schema(), &s->rigid.gravity);
    TABLE_EACH (&s->rigid.roused, island) {
        add_word(&h, island);
    }
    return hasher_flush(&h.hasher);
}

uint64_t hash_of_object(const layer_state *s, const version *v) {
    state_hasher h;
    start(&h, s);
    add_object(&h, v);
    return hasher_flush(&h.hasher);
}

uint64_t hash_of_member(const layer_state *s, const version *v, const weft_member *member) {
    state_hasher h;
    start(&h, s);
    add_member(&h, v, member);
    return hasher_flush(&h.hasher);
}

uint64_t hash_of_effects(const layer_state *s) {
    state_hasher h;
    start(&h, s);
    for (size_t i = 0; i < blob_count(s->effects, weft_effect); i++)
        hash_record(&h, weft_effect_schema(), blob_items(s->effects, weft_effect) + i);
    return hasher_flush(&h.hasher);
}
