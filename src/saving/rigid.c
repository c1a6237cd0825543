/* Rigid bodies, their contacts and their joints. Each record is a row of fields, most of them often zero: a
 * save has a bit for each, and then those that are not. rigid_records_validate judges the values. */
#include "saving/records.h"

typedef enum field_kind { FIELD_NUMBER, FIELD_UNSIGNED, FIELD_ID } field_kind;

typedef struct field {
    size_t offset;
    field_kind kind;
} field;

typedef struct row {
    const field *fields;
    size_t count, size;
} row;

/* clang-format off */
#define NUMBER(type, member) {offsetof(type, member), FIELD_NUMBER}
#define UNSIGNED(type, member) {offsetof(type, member), FIELD_UNSIGNED}
#define ID(type, member) {offsetof(type, member), FIELD_ID}
/* clang-format on */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a member. */
#define VECTOR(type, member) NUMBER(type, member.x), NUMBER(type, member.y)

/* The order of the fields is the format's, whatever that of the struct. */
#define ROW(type, ...)                                                                                 \
    static const field type##_fields[] = {__VA_ARGS__};                                                \
    static const row type##_row = {type##_fields, sizeof type##_fields / sizeof(field), sizeof(type)}; \
    _Static_assert(sizeof type##_fields / sizeof(field) * sizeof(uint64_t) == sizeof(type),            \
                   "a member of " #type " is not saved")

ROW(rigid_body, VECTOR(rigid_body, centre), VECTOR(rigid_body, velocity), NUMBER(rigid_body, spin),
    VECTOR(rigid_body, bias_velocity), NUMBER(rigid_body, bias_spin), VECTOR(rigid_body, force),
    NUMBER(rigid_body, torque), VECTOR(rigid_body, local_centre), NUMBER(rigid_body, inverse_moment),
    NUMBER(rigid_body, reach), NUMBER(rigid_body, skin), NUMBER(rigid_body, linear_damping),
    NUMBER(rigid_body, angular_damping), UNSIGNED(rigid_body, weightless), UNSIGNED(rigid_body, idle_ticks),
    ID(rigid_body, island));

ROW(contact_cache, ID(contact_cache, other), UNSIGNED(contact_cache, shape_index),
    UNSIGNED(contact_cache, other_shape_index), UNSIGNED(contact_cache, solid),
    NUMBER(contact_cache, normal_impulses[0]), NUMBER(contact_cache, normal_impulses[1]),
    NUMBER(contact_cache, tangent_impulses[0]), NUMBER(contact_cache, tangent_impulses[1]),
    UNSIGNED(contact_cache, support));

ROW(rigid_joint, UNSIGNED(rigid_joint, kind), ID(rigid_joint, a), ID(rigid_joint, b),
    UNSIGNED(rigid_joint, collide), NUMBER(rigid_joint, max_force), VECTOR(rigid_joint, anchor_a),
    VECTOR(rigid_joint, anchor_b), VECTOR(rigid_joint, groove_end), NUMBER(rigid_joint, min),
    NUMBER(rigid_joint, max), NUMBER(rigid_joint, rest), NUMBER(rigid_joint, stiffness),
    NUMBER(rigid_joint, damping), NUMBER(rigid_joint, phase), NUMBER(rigid_joint, step),
    NUMBER(rigid_joint, ratio), NUMBER(rigid_joint, rate), NUMBER(rigid_joint, click),
    VECTOR(rigid_joint, impulse), UNSIGNED(rigid_joint, support));

static uint64_t word_at(const unsigned char *record, field f) {
    uint64_t word;
    memcpy(&word, record + f.offset, sizeof word);
    return word;
}

static void save_row(saver *s, const row *r, const unsigned char *record) {
    unsigned present = 0;
    for (size_t i = 0; i < r->count; i++)
        present |= (unsigned)(word_at(record, r->fields[i]) != 0) << i;
    put_unsigned(&s->out, present);
    for (; present; present &= present - 1) {
        field f = r->fields[lowest_bit(present)];
        if (f.kind == FIELD_NUMBER)
            put_bits(&s->out, word_at(record, f));
        else if (f.kind == FIELD_UNSIGNED)
            put_unsigned(&s->out, word_at(record, f));
        else
            save_id(s, word_at(record, f));
    }
}

static void load_row(loader *l, const row *r, unsigned char *record) {
    unsigned present =
        (unsigned)get_between(&l->in, "the list of a record's fields", 0, (1U << r->count) - 1);
    memset(record, 0, r->size);
    for (; present; present &= present - 1) {
        field f = r->fields[lowest_bit(present)];
        uint64_t word = f.kind == FIELD_NUMBER ? get_bits(&l->in)
                        : f.kind == FIELD_ID   ? load_id(l)
                                               : get_unsigned(&l->in);
        memcpy(record + f.offset, &word, sizeof word);
    }
}

static void save_rows(saver *s, const row *r, const blob *records) {
    for (size_t at = 0; at < blob_size(records); at += r->size)
        save_row(s, r, records->bytes + at);
}

static void load_rows(loader *l, const row *r, size_t count, table *by_id, uint64_t id) {
    blob *records = count && !l->in.status ? blob_make(l->heap, count * r->size) : NULL;
    if (!records) {
        reader_got(&l->in, count == 0);
        return;
    }
    table_put(l->heap, by_id, id, &records->count);
    for (size_t i = 0; !l->in.status && i < count; i++)
        load_row(l, r, records->bytes + i * r->size);
}

void save_rigid_body(saver *s, uint64_t id) {
    const blob *contact_caches = (const blob *)table_item(&s->state->rigid.contact_caches, id);
    save_rows(s, &rigid_body_row, (const blob *)table_item(&s->state->rigid.bodies, id));
    put_unsigned(&s->out, blob_count(contact_caches, contact_cache));
    save_rows(s, &contact_cache_row, contact_caches);
}

void load_rigid_body(loader *l, uint64_t id) {
    load_rows(l, &rigid_body_row, 1, &l->state.rigid.bodies, id);
    load_rows(l, &contact_cache_row, get_count(&l->in, "rigid contacts", 2), &l->state.rigid.contact_caches,
              id);
}

void save_joint(saver *s, uint64_t id) {
    save_rows(s, &rigid_joint_row, (const blob *)table_item(&s->state->rigid.joints, id));
}

void load_joint(loader *l, const version *v) {
    reader_expect(&l->in, !v->type, "a joint has a type");
    load_rows(l, &rigid_joint_row, 1, &l->state.rigid.joints, v->id);
}

void save_roused_islands(saver *s) {
    uint64_t previous = 0;
    put_unsigned(&s->out, s->state->rigid.roused.count);
    TABLE_EACH (&s->state->rigid.roused, island) {
        put_unsigned(&s->out, island - previous);
        previous = island;
    }
}

void load_roused_islands(loader *l) {
    uint64_t island = 0;
    for (size_t left = get_count(&l->in, "islands", 1); left && !l->in.status; left--) {
        island = load_next_id(l, island);
        if (reader_got(&l->in, heap_ready(l->heap)))
            table_set(l->heap, &l->state.rigid.roused, island, 1);
    }
}

void load_rigid_indexes(loader *l) {
    layer_state *s = &l->state;
    const char *fault = l->in.status ? NULL : rigid_records_validate(&s->rigid, &s->bodies, s->next_id);
    if (reader_expect(&l->in, !fault, fault))
        reader_got(&l->in, rigid_state_index(l->heap, &s->rigid));
}
