#include "chaos.h"

#include "calls.h"
#include "ledger.h"
#include "yard.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    HISTORY = 3,
    MOST_LAYERS = 6,
    REQUEST_RAYS = 24,
    OPENING_MOVES = 40,
    MOVES_PER_VALIDATION = 16,
    MOVES_AFTER_A_FAILURE = 30
};

typedef struct saved_state {
    unsigned char *bytes;
    size_t size;
    uint64_t hash;
} saved_state;

typedef struct chaos {
    surroundings surroundings;
    chaos_def def;
    chaos_result result;
    caller caller;
    ledger memory;
    yard yard;
    dice yard_dice, tuning_dice;
    weft_layer *layers[MOST_LAYERS]; /* The base is first. */
    int layer_count, current;
    weft_field *field;
    weft_request *request;
    weft_hit hits[REQUEST_RAYS];
    saved_state saved;
    int move;
    uint64_t last_hash; /* The current layer's, before this move. */
    bool starved;       /* Memory ran out in this move. */
} chaos;

static void fail(chaos *c, const char *what, const char *detail) {
    if (!c->result.fault[0])
        (void)snprintf(c->result.fault, sizeof c->result.fault, "move %d: %s%s", c->move, what, detail);
}

#define expect(condition) ((condition) ? (void)0 : fail(c, #condition, " is false"))

static void hear(void *user, weft_status status, const char *message) {
    chaos *c = user;
    c->result.refusals++;
    c->caller.refused = true;
    c->starved |= status == WEFT_ERR_MEMORY;
    if (status == WEFT_ERR_DESYNC || (status == WEFT_ERR_MEMORY && c->memory.failures == 0))
        fail(c, "", message);
}

static weft_world *world(const chaos *c) {
    return c->caller.world;
}

static int below(chaos *c, int count) {
    return dice_below(&c->caller.dice, count);
}

/* The checks' own allocations neither count nor fail. */
static size_t pause_ledger(chaos *c) {
    c->memory.fail_at = 0;
    return c->memory.calls;
}

static void resume_ledger(chaos *c, size_t calls) {
    c->memory.calls = calls;
    c->memory.fail_at = c->memory.failures ? 0 : c->def.fail_at;
}

/* After a failure, memory is there again. */
static void relent(chaos *c) {
    c->memory.fail_at = 0;
}

static uint64_t hash(chaos *c) {
    size_t calls = pause_ledger(c);
    uint64_t value = weft_hash(world(c));
    expect(value == world_plain_hash(world(c)));
    resume_ledger(c, calls);
    return value;
}

static void validate(chaos *c) {
    size_t calls = pause_ledger(c);
    const char *fault = world_validate(world(c));
    if (fault)
        fail(c, "the validator found that ", fault);
    resume_ledger(c, calls);
}

static void call(chaos *c) {
    call_anything(&c->caller);
}

static void populate(chaos *c) {
    (c->move < OPENING_MOVES / 2 ? call_spawn : call_set_body)(&c->caller);
}

static void use_field(chaos *c) {
    weft_world *w = world(c);
    weft_object *object = any_object(&c->caller);
    int what = below(c, 20);
    if (c->def.resumable)
        return;
    if (!c->field) {
        c->field = weft_field_create(w);
    } else if (what == 0 && !c->def.journaled) {
        weft_field_destroy(w, c->field);
        c->field = NULL;
    } else if (what == 1) {
        weft_field_clear(w, c->field);
    } else {
        absorb(&c->caller, weft_field_set_bits(w, c->field, object, (uint64_t)what, 6));
        absorb(&c->caller, weft_field_get(w, c->field, object) + 8 * weft_field_count(w, c->field));
    }
}

static void submit_or_finish(chaos *c) {
    if (c->request) {
        weft_status status = weft_finish(world(c), c->request);
        expect(status == (c->starved ? WEFT_ERR_MEMORY : WEFT_OK));
        if (status)
            return;
        c->request = NULL;
        for (int i = 0; i < REQUEST_RAYS; i++)
            absorb_hit(&c->caller, c->hits[i]);
        return;
    }
    weft_ray rays[REQUEST_RAYS];
    for (int i = 0; i < REQUEST_RAYS; i++)
        rays[i] = any_ray(&c->caller);
    c->request = weft_submit(world(c), rays, c->hits, REQUEST_RAYS);
}

static void sync_space(chaos *c) {
    cpShape *crate = c->yard.crates[below(c, YARD_CRATES)];
    absorb(&c->caller, crate ? weft_sync_shape(world(c), crate) : weft_sync(world(c)));
}

static void count_circle(cpVect centre, cpFloat angle, cpFloat radius, cpSpaceDebugColor outline,
                         cpSpaceDebugColor fill, void *count) {
    (void)centre, (void)angle, (void)radius, (void)outline, (void)fill;
    ++*(uint64_t *)count;
}

static void draw(chaos *c) {
    uint64_t circles = 0;
    cpSpaceDebugDrawOptions options = {
        .drawCircle = count_circle, .flags = CP_SPACE_DEBUG_DRAW_SHAPES, .data = &circles};
    absorb(&c->caller,
           weft_draw(world(c), &options, cpBBNewForCircle(any_vector(&c->caller, CALLS_REACH), 5)));
    absorb(&c->caller, circles);
}

static void fork_layer(chaos *c) {
    if (c->layer_count == MOST_LAYERS)
        return;
    weft_layer *layer = below(c, 2) ? weft_fork(world(c)) : weft_past(world(c), below(c, HISTORY + 2));
    if (layer)
        c->layers[c->layer_count++] = layer;
}

static void enter_layer(chaos *c) {
    int index = below(c, 2) ? below(c, c->layer_count) : 0;
    expect(weft_enter(world(c), c->layers[index]) == c->layers[c->current]);
    c->current = index;
}

static void forget_layer(chaos *c, int index) {
    c->layers[index] = c->layers[--c->layer_count];
    c->current = c->current == c->layer_count ? index : c->current;
}

static void drop_layer(chaos *c) {
    int index = below(c, c->layer_count);
    bool dropped = weft_drop(world(c), c->layers[index]) == WEFT_OK;
    expect(dropped == (index != 0 && index != c->current));
    if (dropped)
        forget_layer(c, index);
}

static void promote_layer(chaos *c) {
    int index = below(c, c->layer_count);
    if (weft_promote(world(c), c->layers[index]) != WEFT_OK)
        return;
    c->layers[0] = c->layers[index];
    c->current = 0;
    if (index != 0)
        forget_layer(c, index);
}

static uint64_t hash_of_base(chaos *c) {
    weft_layer *left = weft_enter(world(c), c->layers[0]);
    uint64_t value = hash(c);
    weft_enter(world(c), left);
    return value;
}

static void save_to(chaos *c, saved_state *to) {
    size_t size = weft_save_bytes(world(c), NULL, 0);
    unsigned char *bytes = size ? malloc(size) : NULL;
    if (!bytes || weft_save_bytes(world(c), bytes, size) != size) {
        expect(c->starved);
        free(bytes);
        return;
    }
    free(to->bytes);
    *to = (saved_state){bytes, size, hash_of_base(c)};
}

static void load_from(chaos *c, const saved_state *from) {
    if (weft_load_bytes(world(c), from->bytes, from->size, gremlin_types, GREMLIN_TYPE_COUNT) == WEFT_OK)
        expect(hash_of_base(c) == from->hash);
    else if (!c->starved)
        fail(c, "", weft_last_error());
}

static bool names_a_limit_of_snapshots(const char *error) {
    return strstr(error, "met the host's shape") || strstr(error, "journal has passed the limit");
}

static void take_snapshot(chaos *c, weft_layer *layer) {
    size_t size = weft_snapshot(world(c), layer, NULL, 0);
    unsigned char *bytes = size ? malloc(size) : NULL;
    if (!bytes || weft_snapshot(world(c), layer, bytes, size) != size) {
        expect(c->starved || names_a_limit_of_snapshots(weft_last_error()));
        free(bytes);
        return;
    }
    weft_layer *left = weft_enter(world(c), layer);
    free(c->saved.bytes);
    c->saved = (saved_state){bytes, size, hash(c)};
    weft_enter(world(c), left);
}

static void snapshot_or_restore(chaos *c) {
    if (!c->saved.bytes || below(c, 2)) {
        take_snapshot(c, c->layers[below(c, c->layer_count)]);
    } else if (!weft_restore(world(c), c->saved.bytes, c->saved.size, resumable_gremlin_types,
                             GREMLIN_TYPE_COUNT)) {
        expect(hash_of_base(c) == c->saved.hash);
        c->result.restores++;
    } else if (!c->starved && !names_a_limit_of_snapshots(weft_last_error())) {
        fail(c, "", weft_last_error());
    }
}

static void save_or_load(chaos *c) {
    int what = c->saved.bytes ? below(c, 4) : 0;
    if (what < 2) {
        save_to(c, &c->saved);
    } else if (what == 2) {
        load_from(c, &c->saved);
    } else {
        unsigned char *damaged = &c->saved.bytes[below(c, (int)c->saved.size)];
        *damaged ^= 0x10;
        expect(weft_load_bytes(world(c), c->saved.bytes, c->saved.size, gremlin_types, GREMLIN_TYPE_COUNT) !=
               WEFT_OK);
        *damaged ^= 0x10;
    }
}

/* Makes a layer the current one's replacement. */
static void replace_current(chaos *c, weft_layer *layer) {
    if (c->current == 0)
        expect(weft_promote(world(c), layer) == WEFT_OK);
    else
        expect(weft_drop(world(c), weft_enter(world(c), layer)) == WEFT_OK);
    c->layers[c->current] = layer;
}

static void absorb_step(chaos *c) {
    size_t count = 0;
    const weft_event *contacts = weft_contacts(world(c), &count);
    if (c->starved) {
        relent(c);
        c->starved = false;
        contacts = weft_contacts(world(c), &count);
    }
    for (size_t i = 0; i < count; i++) {
        expect(i == 0 || contacts[i - 1].time <= contacts[i].time);
        absorb_event(&c->caller, contacts[i]);
    }
    const weft_effect *effects = weft_effects(world(c), &count);
    for (size_t i = 0; i < count; i++) {
        if (effects[i].source_id || !c->def.resumable)
            absorb(&c->caller, effects[i].source_id * 100 + ((uint64_t)effects[i].sequence << 32) +
                                   (uint64_t)effects[i].message.code);
    }
}

/* A fork is kept through the step: it must not change, and it takes over if memory runs out. */
static void step(chaos *c) {
    weft_world *w = world(c);
    weft_layer *spare = weft_fork(w);
    if (!spare)
        return;
    weft_status status = weft_step(w);
    if (c->starved) {
        relent(c);
        expect(status == WEFT_ERR_MEMORY);
        expect(weft_step(w) != WEFT_OK && !weft_spawn(w, NULL, NULL) && !weft_fork(w));
        replace_current(c, spare);
        return;
    }
    expect(status == WEFT_OK);
    absorb_step(c);
    weft_layer *stepped = weft_enter(w, spare);
    expect(hash(c) == c->last_hash);
    /* Without history, a fork does not meet the host's shapes as the base did. */
    if (below(c, 4) == 0 && (!c->def.resumable || c->current != 0)) {
        size_t calls = pause_ledger(c);
        expect(weft_step(w) == WEFT_OK);
        uint64_t replayed = weft_hash(w);
        weft_enter(w, stepped);
        expect(weft_hash(w) == replayed);
        resume_ledger(c, calls);
    }
    weft_enter(w, stepped);
    expect(weft_drop(w, spare) == WEFT_OK);
    c->caller.refused = false;
}

/* A load takes in the host's space anew, so it changes nothing only when the base has just seen that. */
static void retune(chaos *c, bool base_has_stepped) {
    static const int workers[] = {WEFT_NO_WORKERS, 1, 2, 7};
    dice *d = &c->tuning_dice;
    int what = dice_below(d, 60);
    if (what == 0)
        expect(weft_set_workers(world(c), workers[dice_below(d, 4)]) == WEFT_OK);
    else if (what == 1)
        expect(weft_set_batch_size(world(c), 1 + dice_below(d, 64)) == WEFT_OK);
    else if (what < 12)
        expect(world_rebuild_caches(world(c)) == WEFT_OK);
    if (what < 40 || !base_has_stepped || !c->def.resumable)
        return;
    saved_state now = {0};
    save_to(c, &now);
    load_from(c, &now);
    free(now.bytes);
}

typedef void move(chaos *c);

static move *pick_move(chaos *c) {
    static move *const rare[] = {use_field,   use_field,    submit_or_finish, sync_space,
                                 draw,        save_or_load, fork_layer,       fork_layer,
                                 enter_layer, enter_layer,  drop_layer,       promote_layer};
    if (c->move < OPENING_MOVES)
        return populate;
    int what = below(c, 4);
    move *chosen = what == 0 ? step : what == 1 ? rare[below(c, sizeof rare / sizeof *rare)] : call;
    return c->def.journaled && (chosen == save_or_load || chosen == draw) ? snapshot_or_restore : chosen;
}

static void make_move(chaos *c) {
    move *chosen = pick_move(c);
    if (chosen == step)
        yard_change(&c->yard, &c->yard_dice);
    caller start = c->caller;
    uint64_t after;
    do {
        c->caller = start;
        c->caller.refused = c->starved = false;
        chosen(c);
        after = hash(c);
        expect(!c->caller.refused || after == c->last_hash);
        if (c->starved || c->move % MOVES_PER_VALIDATION == 0)
            validate(c);
    } while (c->starved && !c->result.fault[0]);
    c->last_hash = after;
    absorb(&c->caller, after);
    c->result.digests[c->move] = c->caller.digest;
    if (c->def.expected && c->def.expected->digests[c->move] != c->caller.digest)
        fail(c, "the answers differ from the first run's", chosen == step ? ", after a step" : "");
    if (c->def.restless)
        retune(c, chosen == step && c->current == 0);
}

static weft_world *create_world(chaos *c) {
    weft_world_def def = {
        .space = c->yard.space,
        .workers = c->def.workers,
        .batch_size = c->def.batch_size,
        .dt = c->def.seed % 2 ? 1.0 / 60
                              : 1.0 / 8, /* With long ticks, bodies come to rest between two calls. */
        .gravity = {0, -10},
        .seed = c->def.seed,
        .history = c->def.resumable ? 0 : HISTORY,
        .check_writes = c->def.checked,
        .check_replay = c->def.checked,
        .allocator = ledger_allocator(&c->memory),
        .on_error = hear,
        .user = c,
    };
    weft_world *w = world_create_tuned(&def, c->def.tuning);
    if (w)
        return w;
    expect(c->starved && ledger_is_settled(&c->memory));
    relent(c);
    return world_create_tuned(&def, c->def.tuning);
}

chaos_result chaos_run(chaos_def def) {
    chaos *c = &(chaos){
        .def = def,
        .caller = {.dice = {def.seed}, .spawns_scripts = !def.resumable, .resumable = def.journaled},
        .memory = {.fail_at = def.fail_at, .keep_failing = def.keep_failing},
        .yard = yard_make(),
        .yard_dice = {~def.seed},
        .tuning_dice = {def.seed + 1},
        .layer_count = 1,
    };
    weft_world *w = c->caller.world = create_world(c);
    if (w) {
        c->layers[0] = weft_base(w);
        c->field = c->surroundings.field = def.journaled ? weft_field_create(w) : NULL;
        c->last_hash = hash(c);
        for (int since_failure = 0;
             c->move < def.moves && since_failure < MOVES_AFTER_A_FAILURE && !c->result.fault[0]; c->move++) {
            make_move(c);
            since_failure += c->memory.failures > 0;
        }
        validate(c);
    } else {
        fail(c, "", weft_last_error());
    }

    c->result.allocations = c->memory.calls;
    weft_world_destroy(w);
    expect(ledger_is_settled(&c->memory));
    yard_free(&c->yard);
    free(c->saved.bytes);
    return c->result;
}
