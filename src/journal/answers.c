#include "journal/answers.h"

#include "geometry/hull.h"
#include "journal/replay.h"
#include "journal/schemas.h"
#include "schema/values.h"
#include "world/effects.h"

/* Whether the field is a flag, which its bit in the mask describes fully. */
SCHEMA_INLINE bool is_flag(const schema_field *f) {
    return f->type == SCHEMA_UNSIGNED && !f->any && f->most_integer == 1;
}

/* Each field is written, and then kept only if it is not at its default. So there is no branch to mispredict.
 */
SCHEMA_INLINE void note_record(scheduler *s, const schema *of, const void *record) {
    journal *j = running_journal(s);
    journal_cell cells[1 + 2 * 32], *first = 2 * of->count < j->room ? journal_end(j) : cells;
    size_t size = 0, references = 0;
    uint32_t mask = 0;
    EACH_FIELD (of, i) {
        if (of->fields[i].type != SCHEMA_REFERENCE)
            continue;
        weft_object *reference = schema_get_reference(&of->fields[i], record);
        first[1 + size].reference = reference;
        mask |= (uint32_t)(reference != NULL) << i;
        references = size += reference != NULL;
    }
    EACH_FIELD (of, i) {
        const schema_field *f = &of->fields[i];
        if (f->type == SCHEMA_REFERENCE)
            continue;
        schema_value value = schema_get(f, record);
        size_t kept = !schema_values_equal(value, schema_default(f));
        mask |= (uint32_t)kept << i;
        if (is_flag(f))
            continue;
        first[1 + size].word = value.x;
        if (f->type == SCHEMA_VECTOR)
            first[2 + size].word = value.y;
        size += f->type == SCHEMA_VECTOR ? 2 * kept : kept;
    }
    if (first == cells) {
        first = recording_room(s, j, 1 + size);
        if (!first)
            return;
        memcpy(first + 1, cells + 1, size * sizeof *cells);
    }
    journal_commit(j, (record_head){RECORD_VALUE, (uint8_t)references, (uint16_t)size, mask});
}

/* Sets every field, and no other member. The values may be out of their ranges. */
__attribute__((noinline)) static void read_fields(scheduler *s, const schema *of, void *record) {
    const journal_cell *cells = replay_take(s, RECORD_VALUE);
    const journal_cell *reference = cells + 1, *first_word = reference + cells->head.references;
    const journal_cell *word = first_word, *end = cells + 1 + cells->head.size;
    replay_expect(s, !((uint64_t)cells->head.value >> of->count), "it has too many fields");
    for (size_t i = 0; i < of->count; i++) {
        const schema_field *f = &of->fields[i];
        schema_value value = schema_default(f);
        if (cells->head.value >> i & 1 && f->type == SCHEMA_REFERENCE) {
            replay_expect(s, reference < first_word, "a reference is missing");
            replay_give(s, reference->reference);
            value.x = (uintptr_t)reference++->reference;
        } else if (cells->head.value >> i & 1 && is_flag(f)) {
            value.x = 1;
        } else if (cells->head.value >> i & 1) {
            replay_expect(s, end - word > (f->type == SCHEMA_VECTOR), "a field is missing");
            value.x = word++->word;
            value.y = f->type == SCHEMA_VECTOR ? word++->word : 0;
        }
        schema_set(f, record, value);
    }
    replay_expect(s, reference == first_word && word == end, "a field is left over");
}

static void expect_no_error(scheduler *s, weft_status status) {
    if (status)
        replay_refuse_with_error(s);
}

__attribute__((noinline)) static void read_checked(scheduler *s, const schema *of, void *record,
                                                   size_t size) {
    replay_expect(s, record, "there is no place to store it");
    read_fields(s, of, memset(record, 0, size));
    for (const schema_field *f = of->fields; f < of->fields + of->count; f++)
        if (!schema_in_range(f, schema_get(f, record)))
            expect_no_error(s, schema_refuse(f, schema_get(f, record)));
}

/* Returns whether this is a replay. */
SCHEMA_INLINE bool journal_record(weft_world *w, const schema *of, void *record, size_t size) {
    scheduler *s = &w->scheduler;
    if (!s->replay) {
        note_record(s, of, record);
        return false;
    }
    read_checked(s, of, record, size);
    return true;
}

#define JOURNAL_RECORD(w, type, record) journal_record(w, type##_schema(), record, sizeof(type))

static plain_answer journal_plain(weft_world *w, plain_answer answer) {
    JOURNAL_RECORD(w, plain_answer, &answer);
    return answer;
}

void expect_answer(weft_world *w, bool holds, const char *cause) {
    if (w->scheduler.replay)
        replay_expect(&w->scheduler, holds, cause);
}

void expect_type(weft_world *w, const weft_object *object, const weft_type *type) {
    if (w->scheduler.replay)
        replay_expect_type(&w->scheduler, object, type);
}

void expect_life(weft_world *w, const weft_object *object, bool alive) {
    scheduler *s = &w->scheduler;
    if (!s->replay)
        return;
    if (!object || !chunks_own(&w->chunks, object))
        replay_expect(s, !alive, "it is about no object");
    else if (alive)
        replay_note_living(s, object);
    else
        replay_expect(s, replay_may_be_dead(s->replay, object), "the object is alive");
}

/* An id is 0, or that of a host's shape, exactly when there is no object. */
void expect_id(weft_world *w, const weft_object *object, uint64_t id) {
    const replay *r = w->scheduler.replay;
    if (!r)
        return;
    const table *versions = &r->state->objects.versions;
    bool named = id && id < WEFT_HOST_ID;
    expect_answer(w,
                  object ? named && id < r->state->next_id && chunks_own(&w->chunks, object) &&
                               version_of(versions, object) == version_find(versions, id)
                         : !named,
                  "the object has another id");
}

void journal_status(weft_world *w, weft_status *answer) {
    (void)w;
    *answer = WEFT_OK;
}

void journal_pointer(weft_world *w, const void **answer) {
    (void)w, (void)answer;
}

void journal_flag(weft_world *w, bool *answer) {
    *answer = journal_plain(w, (plain_answer){.flag = *answer}).flag;
}

void journal_word(weft_world *w, uint64_t *answer) {
    *answer = journal_plain(w, (plain_answer){.word = *answer}).word;
}

static uint64_t journal_at_most(weft_world *w, uint64_t word, uint64_t most) {
    journal_word(w, &word);
    expect_answer(w, word <= most, "the number is too great");
    return word;
}

void journal_count(weft_world *w, size_t *answer) {
    *answer = journal_at_most(w, *answer, UINT32_MAX);
}

void journal_shape_index(weft_world *w, int *answer) {
    *answer = (int)journal_at_most(w, (uint64_t)*answer, INT32_MAX - 1);
}

void journal_tick(weft_world *w, weft_tick *answer) {
    const replay *r = w->scheduler.replay;
    *answer = (weft_tick)journal_at_most(w, (uint64_t)*answer, r ? (uint64_t)state_now(r->state) : 0);
}

void journal_number(weft_world *w, cpFloat *answer) {
    *answer = journal_plain(w, (plain_answer){.number = *answer}).number;
    expect_answer(w, isfinite(*answer), "the number is not finite");
}

void journal_size(weft_world *w, cpFloat *answer) {
    *answer = journal_plain(w, (plain_answer){.number = *answer}).number;
    expect_answer(w, *answer >= 0, "the number is negative");
}

void journal_vector(weft_world *w, cpVect *answer) {
    *answer = journal_plain(w, (plain_answer){.vector = *answer}).vector;
}

void journal_pose(weft_world *w, weft_pose *answer) {
    JOURNAL_RECORD(w, weft_pose, answer);
}

void journal_bounds(weft_world *w, cpBB *answer) {
    JOURNAL_RECORD(w, cpBB, answer);
    expect_answer(w, answer->l <= answer->r && answer->b <= answer->t, "the box is inside out");
}

/* References are not hashed, so the id is recorded beside the reference. */
void journal_object(weft_world *w, weft_object **answer) {
    plain_answer found = journal_plain(
        w, (plain_answer){.word = *answer ? handle_slot_of(*answer)->id : 0, .object = *answer});
    expect_id(w, found.object, found.word);
    expect_life(w, found.object, found.object != NULL);
    *answer = found.object;
}

void journal_joint(weft_world *w, weft_object **answer) {
    journal_object(w, answer);
    expect_type(w, *answer, NULL);
}

void journal_type(weft_world *w, const weft_type **answer) {
    scheduler *s = &w->scheduler;
    if (s->replay)
        *answer = replay_take(s, RECORD_TYPE)[1].type;
    else
        record_bytes(s, RECORD_TYPE, 0, answer, sizeof(const weft_type *));
}

/* If a struct has gained members since the save, the new members read as zero. */
static void journal_raw(weft_world *w, record_kind kind, void *bytes, size_t size) {
    scheduler *s = &w->scheduler;
    if (!s->replay) {
        record_bytes(s, kind, (uint32_t)size, bytes, size);
        return;
    }
    const journal_cell *record = replay_take(s, kind);
    size_t held = record->head.value;
    replay_expect(s,
                  cells_for(held) == record->head.size &&
                      (kind == RECORD_NOTE ? held <= size : held == size) && (bytes || !size),
                  "it has another size");
    if (held)
        memcpy(bytes, record + 1, held);
}

void journal_bytes(weft_world *w, void *bytes, size_t size) {
    journal_raw(w, RECORD_BYTES, bytes, size);
}

void journal_stats(weft_world *w, weft_stats *answer) {
    journal_raw(w, RECORD_NOTE, answer, sizeof *answer);
}

void journal_profile(weft_world *w, weft_profile *answer) {
    journal_raw(w, RECORD_NOTE, answer, sizeof *answer);
}

/* Fields belong to the world, and a load makes none. */
void journal_field(weft_world *w, weft_field **answer) {
    uint64_t number = *answer ? (uint64_t)(handles_find(&w->fields, *answer, "field") - w->fields.slots) : 0;
    journal_raw(w, RECORD_NOTE, &number, sizeof number);
    if (!w->scheduler.replay)
        return;
    if (number >= w->fields.capacity || !w->fields.slots[number].item)
        replay_stray(&w->scheduler, "it has made a field that this world lacks; let the host make fields");
    *answer = handle_of(&w->fields.slots[number]);
}

/* The shape's address is not part of the state, so the journal holds the shape's id. */
static inline cpShape *journal_host_shape(weft_world *w, cpShape *shape, uint64_t id) {
    scheduler *s = &w->scheduler;
    if (s->replay) {
        const journal_cell *record = replay_take_if(s->replay, RECORD_HOST_SHAPE);
        replay_expect(s, !record || record[1].word == id, "the host's shape has another id");
        return record ? host_space_shape(&w->host, id) : NULL;
    }
    journal *j = running_journal(s);
    journal_cell *record = shape ? recording_room(s, j, 2) : NULL;
    if (record) {
        record[1].word = id;
        journal_commit(j, (record_head){.kind = RECORD_HOST_SHAPE, .size = 1});
    }
    return shape;
}

void journal_hit(weft_world *w, weft_hit *answer) {
    bool replayed = JOURNAL_RECORD(w, weft_hit, answer);
    cpShape *shape = journal_host_shape(w, answer->shape, answer->id);
    if (!replayed)
        return;
    answer->shape = shape;
    expect_id(w, answer->object, answer->id);
    expect_answer(w, answer->hit == (answer->id != 0), "a hit names nothing, or a miss does");
}

void journal_hits(weft_world *w, weft_hit *hits, size_t count) {
    expect_answer(w, hits || !count, "there is no place to store it");
    for (size_t i = 0; hits && i < count; i++)
        journal_hit(w, &hits[i]);
}

void journal_found(weft_world *w, weft_hit *hits, size_t count, size_t capacity) {
    journal_hits(w, hits, count < capacity ? count : capacity);
    for (size_t i = 0; hits && i < count && i < capacity; i++)
        expect_answer(w, hits[i].hit, "a miss is listed");
}

void journal_event(weft_world *w, weft_event *answer) {
    bool replayed = JOURNAL_RECORD(w, weft_event, answer);
    cpShape *shape = journal_host_shape(w, answer->shape, answer->other_id);
    if (!replayed)
        return;
    answer->shape = shape;
    expect_id(w, answer->other, answer->other_id);
    expect_answer(w, !answer->kind == !answer->object, "an event happens to no object");
    expect_answer(
        w, answer->other_id || !(WEFT_EVENT_BIT(answer->kind) & (ANY_CONTACT | WEFT_EVENT_BIT(WEFT_GONE))),
        "an event lacks its other side");
}

void journal_touches(weft_world *w, weft_event *touches, size_t count, size_t capacity) {
    expect_answer(w, touches || !capacity, "there is no place to store it");
    for (size_t i = 0; touches && i < count && i < capacity; i++) {
        journal_event(w, &touches[i]);
        expect_answer(w, WEFT_EVENT_BIT(touches[i].kind) & ANY_CONTACT, "the event is no contact");
    }
}

/* Each item takes a cell or more, which bounds what a replay allocates. */
static void *journal_list(weft_world *w, const void *items, size_t *count, size_t item_size) {
    scheduler *s = &w->scheduler;
    expect_answer(w, count, "there is no place to store it");
    journal_count(w, count);
    if (!s->replay || !*count)
        return (void *)items;
    replay_expect_cells(s, *count);
    return replay_allocate(s, *count, item_size);
}

const weft_event *journal_contacts(weft_world *w, const weft_event *contacts, size_t *count) {
    weft_event *list = journal_list(w, contacts, count, sizeof *list);
    journal_touches(w, list, *count, *count);
    return list;
}

const weft_effect *journal_effects(weft_world *w, const weft_effect *effects, size_t *count) {
    weft_effect *list = journal_list(w, effects, count, sizeof *list);
    for (size_t i = 0; i < *count; i++)
        JOURNAL_RECORD(w, weft_effect, &list[i]);
    return list;
}

void journal_poses(weft_world *w, weft_pose *poses, size_t count) {
    expect_answer(w, poses || !count, "there is no place to store it");
    for (size_t i = 0; i < count; i++)
        journal_pose(w, &poses[i]);
}

void journal_character_state(weft_world *w, weft_character_state *answer) {
    JOURNAL_RECORD(w, weft_character_state, answer);
}

void journal_joint_info(weft_world *w, weft_joint_info *info) {
    JOURNAL_RECORD(w, weft_joint_info, info);
    JOURNAL_RECORD(w, weft_joint_def, &info->def);
}

/* The caller checks the shape. */
static void journal_shape_or_gap(weft_world *w, weft_shape *shape) {
    scheduler *s = &w->scheduler;
    if (s->replay)
        read_fields(s, weft_shape_schema(), memset(shape, 0, sizeof *shape));
    else
        note_record(s, weft_shape_schema(), shape);
    if (shape->kind != WEFT_POLYGON)
        return;
    size_t count = (size_t)shape->vertex_count;
    cpVect *vertices = journal_list(w, shape->vertices, &count, sizeof *vertices);
    journal_bytes(w, vertices, count * sizeof *vertices);
    if (s->replay) {
        shape->vertices = vertices;
        shape->vertex_count = (int)count;
    }
}

void journal_shape(weft_world *w, weft_shape *shape) {
    expect_answer(w, shape, "there is no place to store it");
    journal_shape_or_gap(w, shape);
    if (w->scheduler.replay)
        expect_no_error(&w->scheduler, shape_check(shape));
}

/* A body may fly on past what a definition can give it. */
static void expect_sound_body(scheduler *s, weft_body_def def) {
    cpFloat sum = def.position.x + def.position.y + def.velocity.x + def.velocity.y + def.angle + def.spin;
    replay_expect(s, isfinite(sum), "the motion is not finite");
    def.position = def.velocity = cpvzero;
    def.angle = def.spin = 0;
    expect_no_error(s, body_def_check(&def));
}

void journal_body_def(weft_world *w, weft_body_def *def) {
    scheduler *s = &w->scheduler;
    expect_answer(w, def, "there is no place to store it");
    if (s->replay)
        read_fields(s, weft_body_def_schema(), memset(def, 0, sizeof *def));
    else
        note_record(s, weft_body_def_schema(), def);
    journal_shape_or_gap(w, &def->shape);
    size_t count = (size_t)def->shape_count;
    weft_shape *shapes = journal_list(w, def->shapes, &count, sizeof *shapes);
    for (size_t i = 0; i < count; i++)
        journal_shape_or_gap(w, &shapes[i]);
    if (!s->replay)
        return;
    def->shapes = shapes;
    def->shape_count = (int)count;
    expect_sound_body(s, *def);
}
