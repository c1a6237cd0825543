#include "world/hashing.h"

#include "base/hash.h"
#include "platform/float_mode.h"
#include "world/world.h"

#define DEAD_REFERENCE UINT64_MAX

typedef struct state_hasher {
    hasher hasher;
    const layer_state *state;
    const chunks *chunks; /* Of the state's objects, if it has any. */
} state_hasher;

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

static void add_number(state_hasher *h, cpFloat number) {
    hasher_add_number(&h->hasher, number);
}

static void add_vector(state_hasher *h, cpVect vector) {
    hasher_add_vector(&h->hasher, vector);
}

static void add_bytes(state_hasher *h, const void *bytes, size_t size) {
    add_word(h, size);
    hasher_add(&h->hasher, bytes, size);
}

/* Users can store anything in a member, so what is no reference of this world counts as a dead one. */
static void add_reference(state_hasher *h, const weft_object *reference) {
    const version *v = reference && h->chunks && chunks_own(h->chunks, reference)
                           ? version_of(&h->state->objects.versions, reference)
                           : NULL;
    add_word(h, v ? v->id : reference ? DEAD_REFERENCE : 0);
}

static void add_references(state_hasher *h, const unsigned char *bytes, size_t count) {
    add_word(h, count);
    for (size_t i = 0; i < count; i++) {
        const weft_object *reference;
        memcpy(&reference, bytes + i * sizeof(weft_object *), sizeof(weft_object *));
        add_reference(h, reference);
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

static void add_message(state_hasher *h, const weft_message *message) {
    add_word(h, (uint64_t)message->code);
    add_number(h, message->value);
    add_vector(h, message->vector);
    add_reference(h, message->object);
}

static void add_behaviour(state_hasher *h, const version *v) {
    add_word(h, v->activity);
    add_word(h, (uint64_t)v->timer);
    add_word(h, mailbox_count(v));
    for (size_t i = 0; i < mailbox_count(v); i++) {
        const mail *l = mailbox_at(v, i);
        add_word(h, l->kind);
        add_word(h, l->other_id);
        add_number(h, l->time);
        add_message(h, &l->message);
    }
    sorted_walk walk = {.set = object_table_watchers(&h->state->objects, v->id)};
    for (const version *watcher; (watcher = object_table_next_watcher(&h->state->objects, &walk));)
        add_word(h, watcher->id);
    add_word(h, 0);
}

static void add_shape(state_hasher *h, const weft_shape *shape) {
    add_word(h, shape->kind);
    add_vector(h, shape->a);
    add_vector(h, shape->b);
    add_number(h, shape->radius);
    add_bytes(h, shape->vertices, (size_t)shape->vertex_count * sizeof(cpVect));
    add_word(h, shape->filter.group);
    add_word(h, shape->filter.categories);
    add_word(h, shape->filter.ignores);
    add_word(h, shape->sensor);
    add_vector(h, shape->one_way);
    add_number(h, shape->friction);
    add_number(h, shape->elasticity);
}

static void add_body(state_hasher *h, const body_state *s) {
    add_word(h, s != NULL);
    if (!s)
        return;
    const body *b = s->body;
    const trajectory *t = &s->trajectory;
    carry pushed = carry_of(&h->state->bodies.current, s);
    add_word(h, b->kind);
    add_word(h, b->settings.on_bump);
    add_word(h, s->blocks);
    add_vector(h, t->origin);
    add_vector(h, t->velocity);
    add_word(h, (uint64_t)t->start.tick);
    add_number(h, t->start.offset);
    add_number(h, trajectory_arrives(t) ? t->duration : (cpFloat)INFINITY);
    add_vector(h, t->target);
    add_number(h, t->angle);
    add_number(h, b->settings.mass);
    add_word(h, pushed.pusher);
    add_word(h, (uint64_t)pushed.shape_index);
    add_word(h, (uint64_t)pushed.pusher_shape_index);
    add_vector(h, pushed.normal);
    add_number(h, pushed.speed);
    add_vector(h, pushed.own);
    add_word(h, b->shape_count);
    for (uint32_t i = 0; i < b->shape_count; i++)
        add_shape(h, body_shape(b, i));
}

static void add_records(state_hasher *h, const table *by_id, uint64_t id) {
    blob *records = (blob *)table_item(by_id, id);
    if (records)
        add_bytes(h, records->bytes, records->size);
}

static void add_object(state_hasher *h, const version *v) {
    const char *name = type_name(v->type);
    add_word(h, v->id);
    add_bytes(h, name, strlen(name));
    for (size_t i = 0; v->type && i < v->type->member_count; i++)
        add_member(h, v, &v->type->members[i]);
    add_behaviour(h, v);
    add_body(h, store_state(&h->state->bodies, v->id));
    add_records(h, &h->state->rigid.bodies, v->id);
    add_records(h, &h->state->rigid.contact_caches, v->id);
    add_records(h, &h->state->rigid.joints, v->id);
}

static void add_pair(state_hasher *h, const pair *p) {
    add_word(h, p->a.id);
    add_word(h, (uint64_t)p->a.shape_index);
    add_word(h, p->b.id);
    add_word(h, (uint64_t)p->b.shape_index);
}

static void add_persistent_pairs_and_contacts(state_hasher *h, const lazy_state *s) {
    add_word(h, s->persistent_pairs.count);
    TABLE_EACH (&s->persistent_pairs, id) {
        sorted_walk walk = {.set = sorted_at(&s->persistent_pairs, id)};
        add_word(h, sorted_count(walk.set));
        for (const persistent_pair *persistent; (persistent = sorted_next(&walk));) {
            add_pair(h, &persistent->pair);
            add_word(h, persistent->kind);
            add_word(h, (uint64_t)persistent->since);
        }
    }
    add_word(h, blob_count(s->contacts, contact_event));
    for (size_t i = 0; i < blob_count(s->contacts, contact_event); i++) {
        const contact_event *c = blob_items(s->contacts, contact_event) + i;
        add_word(h, c->kind);
        add_pair(h, &c->pair);
        add_vector(h, c->point);
        add_vector(h, c->normal);
        add_number(h, c->speed);
        add_number(h, c->time);
    }
}

uint64_t hash_of_state(const layer_state *s) {
    state_hasher h;
    start(&h, s);
    add_word(&h, (uint64_t)state_now(s));
    add_word(&h, s->next_id);
    add_word(&h, s->random);
    add_word(&h, s->objects.versions.count);
    TABLE_EACH (&s->objects.versions, id) {
        add_object(&h, version_find(&s->objects.versions, id));
    }
    add_persistent_pairs_and_contacts(&h, &s->lazy);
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
    for (size_t i = 0; i < blob_count(s->effects, weft_effect); i++) {
        const weft_effect *effect = blob_items(s->effects, weft_effect) + i;
        add_word(&h, effect->source_id);
        add_message(&h, &effect->message);
    }
    return hasher_flush(&h.hasher);
}

uint64_t weft_hash(weft_world *w) {
    DEFAULT_FLOAT_MODE;
    return world_for_host(w, __func__) ? hash_of_state(world_state(w)) : 0;
}
