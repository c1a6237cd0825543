/* How a save names objects. The living go by their ids. A dead reference may no longer have a known id, so
 * the dead are numbered as they are met, and each number is loaded as one new, dead reference. */
#include "saving/records.h"

static void save_dead(saver *s, const weft_object *reference) {
    uint64_t number = key_map_get(&s->dead_numbers, (uintptr_t)reference);
    if (!number) {
        number = s->dead_numbers.count + 1;
        writer_got(&s->out, !s->out.status &&
                                key_map_put(s->out.heap, &s->dead_numbers, (uintptr_t)reference, number));
    }
    put_unsigned(&s->out, 2 * number - 1);
}

/* As in hashing, what is no reference of this world counts as a dead one. */
void save_reference(saver *s, const weft_object *reference) {
    const version *v = reference && chunks_own(&s->world->chunks, reference)
                           ? version_of(&s->state->objects.versions, reference)
                           : NULL;
    if (reference && !v)
        save_dead(s, reference);
    else
        put_unsigned(&s->out, v ? 2 * v->id : 0);
}

static weft_object *dead_reference(loader *l, uint64_t index) {
    if (index < l->dead.count)
        return l->dead.items[index];
    if (!reader_expect(&l->in, index == l->dead.count, "a dead reference is numbered out of turn") ||
        !reader_got(&l->in, list_reserve(l->heap, &l->dead, index + 1)))
        return NULL;
    weft_object *reference = chunks_add(l->heap, &l->world->chunks, 0);
    if (reader_got(&l->in, reference)) {
        handle_slot_hold(reference);
        l->dead.items[l->dead.count++] = reference;
    }
    return reference;
}

weft_object *load_reference(loader *l) {
    uint64_t code = get_unsigned(&l->in);
    if (code % 2)
        return dead_reference(l, code / 2);
    const version *v = version_find(&l->state.objects.versions, code / 2);
    reader_expect(&l->in, v || !code, "a reference names an object that is not there");
    return v ? v->reference : NULL;
}

void save_id(saver *s, uint64_t id) {
    put_unsigned(&s->out, id >= WEFT_HOST_ID ? 2 * (id - WEFT_HOST_ID) + 1 : 2 * id);
}

uint64_t load_id(loader *l) {
    uint64_t code = get_unsigned(&l->in);
    if (code % 2)
        return WEFT_HOST_ID + code / 2;
    return reader_expect(&l->in, code / 2 < l->state.next_id, "an id is yet to be given") ? code / 2 : 0;
}

static bool names_the_dead(const layer_state *s, uint64_t id) {
    return id != 0 && id < WEFT_HOST_ID && !version_find(&s->objects.versions, id);
}

void save_identity(saver *s, identity who) {
    save_id(s, who.id);
    if (names_the_dead(s->state, who.id))
        save_dead(s, who.reference);
}

identity load_identity(loader *l) {
    uint64_t id = load_id(l);
    const version *v = version_find(&l->state.objects.versions, id);
    if (v || !names_the_dead(&l->state, id))
        return (identity){id, v ? v->reference : NULL};
    uint64_t code = get_unsigned(&l->in);
    reader_expect(&l->in, code % 2, "a dead object's reference is not dead");
    return (identity){id, l->in.status ? NULL : dead_reference(l, code / 2)};
}

uint64_t load_next_id(loader *l, uint64_t previous) {
    uint64_t step = get_unsigned(&l->in);
    bool sound = reader_expect(&l->in, step > 0, "an id is listed twice") &&
                 reader_expect(&l->in, step < l->state.next_id - previous, "an id is yet to be given");
    return sound ? previous + step : previous;
}
