#include "model.h"

#include "dice.h"
#include "plain_world.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { REMEMBERED = 64, MOST_WAITING_MAIL = 12 };

#define LANE_WIDTH 4.0

typedef struct moment {
    plain_world world;
    uint64_t hash; /* The real layer's, when last seen. */
} moment;

typedef struct model_layer {
    weft_layer *handle;
    moment present, past[MODEL_MOST_HISTORY + 1];
    int known;            /* How much of `past` the real layer is bound to have. */
    weft_tick first_tick; /* Its history starts here: at 0, or at a load. */
} model_layer;

struct model {
    weft_world *world;
    model_def def;
    dice dice;
    weft_field *fields[PLAIN_FIELDS];
    model_layer *layers[MODEL_MOST_LAYERS]; /* The base is first. */
    int layer_count;
    model_layer *current;
    weft_object *remembered[REMEMBERED]; /* From any layer, dead or alive. */
    bool base_untouched;                 /* Since it was last alone, */
    weft_stats alone;                    /* when these were its counts. */
    char fault[256];
};

static void expect_at(model *m, bool holds, const char *condition, uint64_t id) {
    if (!holds && !m->fault[0])
        (void)snprintf(m->fault, sizeof m->fault, "%s is false, at tick %" PRId64 " and id %" PRIu64,
                       condition, weft_now(m->world), id);
}

#define expect(condition) expect_at(m, condition, #condition, 0)
#define expect_of(o, condition) expect_at(m, condition, #condition, (o)->id)

static model_layer *add_layer(model *m, weft_layer *handle, const model_layer *source) {
    expect(handle != NULL);
    model_layer *layer = calloc(1, sizeof *layer);
    if (!layer)
        abort();
    if (source)
        *layer = *source;
    layer->handle = handle;
    m->layers[m->layer_count++] = layer;
    return layer;
}

static void remove_layer(model *m, int index) {
    free(m->layers[index]);
    m->layers[index] = m->layers[--m->layer_count];
}

model *model_open(weft_world *w, model_def def) {
    model *m = calloc(1, sizeof *m);
    if (!m)
        abort();
    *m = (model){.world = w, .def = def, .dice = {def.seed}};
    for (int f = 0; f < PLAIN_FIELDS; f++)
        m->fields[f] = weft_field_create(w);
    m->current = add_layer(m, weft_base(w), NULL);
    m->current->present.hash = weft_hash(w);
    return m;
}

void model_close(model *m) {
    while (m->layer_count > 0)
        remove_layer(m, 0);
    free(m);
}

static plain_world *plain(const model *m) {
    return &m->current->present.world;
}

static plain_object *any_object(model *m) {
    return &plain(m)->objects[dice_below(&m->dice, plain(m)->count)];
}

static cpVect place_of(const plain_object *o) {
    return cpv(o->x, (cpFloat)o->id * LANE_WIDTH);
}

static void spawn(model *m) {
    if (plain(m)->count == PLAIN_OBJECTS)
        return;
    role kind = (role)dice_below(&m->dice, ROLE_COUNT);
    plain_object *o = plain_spawn(plain(m), kind, 1 + dice_below(&m->dice, 9));
    o->reference = weft_spawn(m->world, &cell_types[kind], &(cell){.period = o->period});
    m->remembered[dice_below(&m->dice, REMEMBERED)] = o->reference;
}

static void write_members(model *m) {
    plain_object *o = any_object(m);
    const plain_object *other = any_object(m);
    cell *data = weft_write(m->world, o->reference);
    expect_of(o, data != NULL);
    if (!data || o == other)
        return;
    if (dice_one_in(&m->dice, 3)) {
        o->link_id = other->id;
        data->link = other->reference;
    } else if (dice_one_in(&m->dice, 2)) {
        (void)snprintf(o->text, sizeof o->text, "%d", dice_below(&m->dice, 1 << dice_below(&m->dice, 30)));
        expect_of(o, weft_string_set(m->world, o->reference, &data->text, o->text) == WEFT_OK);
    } else {
        const cell *source = weft_read(m->world, other->reference);
        memcpy(o->text, other->text, sizeof o->text);
        expect_of(o, weft_array_copy(m->world, o->reference, &data->text, source->text) == WEFT_OK);
    }
}

static void move_body(model *m) {
    plain_object *o = any_object(m);
    o->speed = dice_between(&m->dice, -50, 50);
    if (o->has_body && dice_one_in(&m->dice, 2)) {
        expect_of(o, weft_set_velocity(m->world, o->reference, cpv(o->speed, 0)) == WEFT_OK);
        return;
    }
    o->has_body = !dice_one_in(&m->dice, 5);
    o->x = dice_between(&m->dice, -50, 50);
    weft_body_def body = {.position = place_of(o), .velocity = {o->speed, 0}, .shape = weft_circle(1)};
    /* In a lane of its own, a ball goes the same way whether it pushes and turns or not. */
    body.on_bump = dice_one_in(&m->dice, 2) ? WEFT_PUSH : WEFT_STOP;
    body.spin = o->spin = body.on_bump == WEFT_PUSH ? dice_below(&m->dice, 5) - 2 : 0;
    o->angle = 0;
    expect_of(o, weft_set_body(m->world, o->reference, o->has_body ? &body : NULL) == WEFT_OK);
}

static void destroy(model *m) {
    const plain_object *o = any_object(m);
    expect_of(o, weft_destroy(m->world, o->reference) == WEFT_OK);
    plain_destroy(plain(m), o->id);
}

static void send_or_watch(model *m) {
    plain_object *o = any_object(m);
    int waiting = 0;
    for (int i = 0; i < plain(m)->count; i++)
        waiting += plain(m)->objects[i].mail_count;
    if (waiting >= MOST_WAITING_MAIL)
        return;
    if (!plain_find(plain(m), o->watched_id) && dice_one_in(&m->dice, 3)) {
        const plain_object *watched = any_object(m);
        o->watched_id = watched->id;
        expect_of(o, weft_watch(m->world, o->reference, watched->reference) == WEFT_OK);
        return;
    }
    int code = 1 + dice_below(&m->dice, 200);
    plain_send(plain(m), o->id, code);
    expect_of(o, weft_send(m->world, o->reference, (weft_message){.code = code}) == WEFT_OK);
}

static void change_field(model *m) {
    int f = dice_below(&m->dice, PLAIN_FIELDS);
    if (dice_one_in(&m->dice, 20)) {
        weft_field_clear(m->world, m->fields[f]);
        for (int i = 0; i < plain(m)->count; i++)
            plain(m)->objects[i].fields[f] = 0;
        return;
    }
    plain_object *o = any_object(m);
    o->fields[f] = (uint64_t)dice_below(&m->dice, 4);
    expect_of(o, weft_field_set(m->world, m->fields[f], o->reference, o->fields[f]) == WEFT_OK);
}

static void step(model *m) {
    model_layer *layer = m->current;
    if (plain(m)->now == layer->first_tick) {
        for (layer->known = 0; layer->known <= m->def.history; layer->known++)
            layer->past[layer->known] = layer->present;
    }
    expect(weft_step(m->world) == WEFT_OK);
    plain_step(plain(m), weft_dt(m->world));
    for (plain_object *o = plain(m)->objects; o < plain(m)->objects + plain(m)->count; o++)
        o->reference = o->reference ? o->reference : weft_find(m->world, o->id);
    layer->present.hash = weft_hash(m->world);
    memmove(layer->past + 1, layer->past, MODEL_MOST_HISTORY * sizeof *layer->past);
    layer->past[0] = layer->present;
    layer->known += layer->known <= m->def.history;
}

static void save_and_load(model *m) {
    static const weft_type *const types[] = {&cell_types[0], &cell_types[1], &cell_types[2]};
    if (m->current != m->layers[0] || !dice_one_in(&m->dice, 4))
        return;
    size_t size = weft_save_bytes(m->world, NULL, 0);
    void *bytes = malloc(size);
    expect(weft_save_bytes(m->world, bytes, size) == size);
    expect(weft_load_bytes(m->world, bytes, size, types, ROLE_COUNT) == WEFT_OK);
    expect(weft_hash(m->world) == m->current->present.hash);
    free(bytes);
    for (plain_object *o = plain(m)->objects; o < plain(m)->objects + plain(m)->count; o++) {
        o->reference = weft_find(m->world, o->id);
        o->started &= o->role != ROLE_SCRIPT;
        o->local = 0;
        memset(o->fields, 0, sizeof o->fields);
    }
    m->current->known = 0;
    m->current->first_tick = plain(m)->now;
}

static void fork_present(model *m) {
    if (m->layer_count < m->def.most_layers)
        add_layer(m, weft_fork(m->world), m->current);
}

static void fork_past(model *m) {
    if (m->layer_count == m->def.most_layers || m->def.history == 0 || m->current->known == 0)
        return;
    int ago = dice_below(&m->dice, m->current->known);
    model_layer *layer = add_layer(m, weft_past(m->world, ago), m->current);
    layer->known -= ago;
    memmove(layer->past, layer->past + ago, (size_t)layer->known * sizeof *layer->past);
    layer->present = layer->past[0];
}

static void enter(model *m, model_layer *layer) {
    expect(weft_enter(m->world, layer->handle) == m->current->handle);
    m->current = layer;
}

static void enter_any(model *m) {
    enter(m, m->layers[dice_below(&m->dice, m->layer_count)]);
}

static void drop_any(model *m) {
    int index = dice_below(&m->dice, m->layer_count);
    if (index == 0 || m->layers[index] == m->current)
        return;
    expect(weft_drop(m->world, m->layers[index]->handle) == WEFT_OK);
    remove_layer(m, index);
}

static void promote_any(model *m) {
    int index = dice_below(&m->dice, m->layer_count);
    if (index == 0)
        return;
    m->current = m->layers[index];
    expect(weft_promote(m->world, m->current->handle) == WEFT_OK);
    m->layers[index] = m->layers[0];
    m->layers[0] = m->current;
    remove_layer(m, index);
    m->base_untouched = false;
}

static void drop_all(model *m) {
    if (m->layer_count == 1 || !dice_one_in(&m->dice, m->def.most_layers))
        return;
    enter(m, m->layers[0]);
    while (m->layer_count > 1)
        drop_any(m);
}

static void compare_object(model *m, const plain_object *o) {
    weft_world *w = m->world;
    const cell *data = weft_read(w, o->reference);
    expect_of(o, data != NULL);
    if (!data)
        return;
    expect_of(o, weft_id(w, o->reference) == o->id && weft_find(w, o->id) == o->reference);
    expect_of(o, weft_type_of(w, o->reference) == &cell_types[o->role]);
    expect_of(o, data->digest == o->digest && data->period == o->period);
    expect_of(o, strcmp(weft_string(data->text), o->text) == 0);
    const plain_object *linked = plain_find(plain(m), o->link_id);
    expect_of(o, linked ? data->link == linked->reference : !weft_alive(w, data->link));
    expect_of(o, !o->has_body || cpvdist(weft_position(w, o->reference), place_of(o)) < 1e-6);
    expect_of(o, !o->has_body || fabs(weft_angle(w, o->reference) - o->angle) < 1e-9);
    for (int f = 0; f < PLAIN_FIELDS; f++)
        expect_of(o, weft_field_get(w, m->fields[f], o->reference) == o->fields[f]);
}

static bool holds_reference(const plain_world *p, const weft_object *reference) {
    for (int i = 0; i < p->count; i++) {
        if (p->objects[i].reference == reference)
            return true;
    }
    return false;
}

/* Each body has a lane of its own, so a ray along it can meet nothing else. */
static void compare_lane(model *m, int ago) {
    plain_world *then = ago > 0 ? &m->current->past[ago].world : plain(m);
    uint64_t id = then->count > 0 ? then->objects[dice_below(&m->dice, then->count)].id : 0;
    id += dice_one_in(&m->dice, 4);
    const plain_object *o = plain_find(then, id);
    cpFloat y = (cpFloat)id * LANE_WIDTH;
    weft_hit hit = weft_raycast(m->world, (weft_ray){{-1e5, y}, {1e5, y}, 0, {.ticks_ago = ago}});
    if (o && o->has_body)
        expect_of(o, hit.object == o->reference && fabs(hit.point.x + 1 - o->x) < 1e-4);
    else
        expect(!hit.hit);
}

static void compare_world(model *m) {
    const plain_world *p = plain(m);
    weft_object *walked = NULL;
    size_t values[PLAIN_FIELDS] = {0};
    for (const plain_object *o = p->objects; o < p->objects + p->count; o++) {
        walked = weft_next(m->world, NULL, walked);
        expect_of(o, walked == o->reference);
        compare_object(m, o);
        for (int f = 0; f < PLAIN_FIELDS; f++)
            values[f] += o->fields[f] != 0;
    }
    expect(weft_next(m->world, NULL, walked) == NULL && weft_now(m->world) == p->now);
    for (int f = 0; f < PLAIN_FIELDS; f++)
        expect(weft_field_count(m->world, m->fields[f]) == values[f]);
    for (int i = 0; i < REMEMBERED; i++)
        expect(weft_alive(m->world, m->remembered[i]) == holds_reference(p, m->remembered[i]));
    compare_lane(m, 0);
    if (m->current->known > 0)
        compare_lane(m, dice_below(&m->dice, m->current->known));
}

static void compare_counts(model *m) {
    weft_stats stats = weft_get_stats(m->world);
    expect(stats.objects == (size_t)plain(m)->count && stats.layers == (size_t)m->layer_count);
    if (m->layer_count > 1)
        return;
    expect(m->def.history > 0 || (stats.clones == 0 && stats.graveyard == 0));
    if (m->base_untouched) {
        expect(stats.clones == m->alone.clones && stats.graveyard == m->alone.graveyard);
        expect(stats.bytes == m->alone.bytes);
    }
    m->alone = stats;
    m->base_untouched = true;
}

typedef void move(model *m);

const char *model_move(model *m) {
    static move *const changes[] = {spawn,         spawn,         write_members, write_members, move_body,
                                    destroy,       send_or_watch, send_or_watch, send_or_watch, change_field,
                                    save_and_load, step,          step,          step};
    static move *const on_layers[] = {fork_present, fork_present, fork_present, fork_past,
                                      fork_past,    enter_any,    enter_any,    enter_any,
                                      drop_any,     promote_any,  drop_all};
    if (dice_one_in(&m->dice, 3)) {
        on_layers[dice_below(&m->dice, sizeof on_layers / sizeof *on_layers)](m);
        expect(weft_hash(m->world) == m->current->present.hash);
    } else {
        changes[plain(m)->count > 0 ? dice_below(&m->dice, sizeof changes / sizeof *changes) : 0](m);
        m->current->present.hash = weft_hash(m->world);
        m->base_untouched &= m->current != m->layers[0];
    }
    compare_world(m);
    compare_counts(m);
    return m->fault[0] ? m->fault : NULL;
}
