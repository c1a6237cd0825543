/* What a snapshot has beyond a save: all else that a script can see. */
#include "memory/fields.h"
#include "saving/views.h"
#include "world/effects.h"

#include <inttypes.h>

void save_settings(saver *s) {
    const weft_world_def *def = &s->world->def;
    put_vector(&s->out, def->gravity);
    put_unsigned(&s->out, (uint64_t)def->iterations);
    put_unsigned(&s->out, (uint64_t)def->history);
}

static void match_count(loader *l, const char *name, int own) {
    uint64_t saved = get_unsigned(&l->in);
    if (l->restores && saved != (uint64_t)own)
        reader_refuse(&l->in, "the snapshot's %s is %" PRIu64 ", but this world's is %d", name, saved, own);
}

void load_settings(loader *l) {
    const weft_world_def *def = &l->world->def;
    cpVect gravity = get_any_vector(&l->in);
    if (l->restores && !cpveql(gravity, def->gravity))
        reader_refuse(&l->in, "the snapshot's gravity is (%.17g, %.17g), but this world's is (%.17g, %.17g)",
                      gravity.x, gravity.y, def->gravity.x, def->gravity.y);
    match_count(l, "iterations", def->iterations);
    match_count(l, "history", def->history);
}

/* Peers know a field by its place among their worlds' fields. This moves *number to the first field in use at
 * or after it. */
static bool next_field(const weft_world *w, uint64_t *number) {
    while (*number < w->fields.capacity && !w->fields.slots[*number].item)
        ++*number;
    return *number < w->fields.capacity;
}

static void save_fields(saver *s) {
    const table *fields = &s->state->fields;
    put_unsigned(&s->out, s->world->fields.count);
    for (uint64_t number = 0; next_field(s->world, &number); number++) {
        put_unsigned(&s->out, fields_count(fields, number));
        for (uint64_t id = 0, previous = 0; fields_seek(fields, number, &id); previous = id++) {
            put_unsigned(&s->out, id - previous);
            put_unsigned(&s->out, fields_get(fields, number, id));
        }
    }
}

static void load_field_values(loader *l, uint64_t number, size_t count) {
    for (uint64_t id = 0; count && !l->in.status; count--) {
        id = load_next_id(l, id);
        uint64_t value = get_unsigned(&l->in);
        if (reader_expect(&l->in, value && version_find(&l->state.objects.versions, id),
                          "a field's value is 0, or no object's") &&
            reader_got(&l->in, heap_ready(l->heap)))
            fields_set(l->heap, &l->state.fields, number, id, value);
    }
}

static void load_fields(loader *l) {
    size_t count = get_between(&l->in, "the count of fields", 0, WEFT_MAX_FIELDS);
    for (uint64_t place = 0, number = 0; place < count && !l->in.status; place++, number++) {
        size_t values = get_count(&l->in, "values of a field", 2);
        if (next_field(l->world, &number))
            load_field_values(l, number, values);
        else if (values)
            reader_refuse(&l->in,
                          "the snapshot has values in its accelerated field %" PRIu64
                          " of %zu, but this world has made %zu; make the same fields first",
                          place + 1, count, l->world->fields.count);
    }
}

static void save_effects(saver *s, blob *effects) {
    put_unsigned(&s->out, blob_count(effects, weft_effect));
    for (size_t i = 0; i < blob_count(effects, weft_effect); i++)
        save_record(s, weft_effect_schema(), blob_items(effects, weft_effect) + i);
}

static void load_effects(loader *l, blob **effects) {
    size_t count = get_count(&l->in, "effects", 1);
    if (!count)
        return;
    *effects = blob_make(l->heap, count * sizeof(weft_effect));
    reader_got(&l->in, *effects);
    for (size_t i = 0; !l->in.status && i < count; i++) {
        weft_effect *effect = memset(blob_items(*effects, weft_effect) + i, 0, sizeof *effect);
        load_record(l, weft_effect_schema(), effect);
        reader_expect(&l->in, effect->source_id < WEFT_HOST_ID, "an effect is from a shape");
    }
}

/* Whether weft_blended_pose can still read the body's last pose, and a plain load would give another pose. */
static bool blends(const body_state *b, weft_tick now) {
    const trajectory *t = &b->trajectory;
    const cpFloat saved[] = {b->before.position.x, b->before.position.y, b->before.angle},
                  loaded[] = {t->origin.x, t->origin.y, t->angle};
    bool differs = false;
    for (size_t i = 0; i < sizeof saved / sizeof *saved; i++)
        differs |= bits_of(saved[i]) != bits_of(loaded[i]);
    return differs && t->start.tick >= now - 1;
}

static void save_last_poses(saver *s) {
    const body_store *store = &s->state->bodies;
    uint64_t previous = 0;
    TABLE_EACH (&store->current.bodies, id) {
        const body_state *b = store_state(store, id);
        if (!blends(b, state_now(s->state)))
            continue;
        put_unsigned(&s->out, id - previous);
        put_vector(&s->out, b->before.position);
        put_number(&s->out, b->before.angle);
        previous = id;
    }
    put_unsigned(&s->out, 0);
}

static void load_last_poses(loader *l) {
    body_store *store = &l->state.bodies;
    for (uint64_t id = 0, step;
         (step = get_between(&l->in, "a step between ids", 0, l->state.next_id - id));) {
        id += step;
        weft_pose pose;
        pose.position.x = get_number(&l->in, "a last position", MAX_PLACE);
        pose.position.y = get_number(&l->in, "a last position", MAX_PLACE);
        pose.angle = get_number(&l->in, "a last angle", MAX_PLACE);
        if (reader_expect(&l->in, store_state(store, id), "a last pose is of no body") &&
            reader_got(&l->in, heap_ready(l->heap)))
            state_edit(l->heap, &store->current.states, id)->before = pose;
    }
}

void save_snapshot_parts(saver *s, const layer *l) {
    save_fields(s);
    save_effects(s, s->state->effects);
    save_effects(s, s->state->emitted);
    save_last_poses(s);
    save_views(s, l);
}

void load_snapshot_parts(loader *l) {
    load_fields(l);
    load_effects(l, &l->state.effects);
    load_effects(l, &l->state.emitted);
    load_last_poses(l);
    body_store *store = &l->state.bodies;
    table_assign(l->heap, &store->current.host, l->world->host.shapes);
    if (!l->in.status)
        reader_got(&l->in, broadphase_update(&l->world->bodies, store));
}
