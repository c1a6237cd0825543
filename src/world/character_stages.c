/* The characters' two stages of the tick. Workers make the casts, all against one view, and then the logic
 * thread edits the bodies in id order. */
#include "base/binary_search.h"
#include "rigid/edits.h"
#include "workers/parallel_for.h"
#include "world/body_edits.h"
#include "world/characters.h"
#include "world/rigid_bodies.h"

enum { CHARACTER_GRAIN = 16 };

static probe probe_for(const weft_world *w, uint64_t id, hull_room *room) {
    const layer_state *state = world_state(w);
    const body_state *s = store_state(&state->bodies, id);
    const proxy *solid = NULL;
    character_body_flaw(s->body, &solid);
    return probe_of(&state->bodies.broadphase, &state->rigid, &state->lazy.persistent_pairs, &w->bodies.scale,
                    s, solid, &character_find(&state->characters, id)->wish, room);
}

static void plan_some(void *context, uint32_t first, uint32_t end) {
    weft_world *w = context;
    hull_room room;
    for (character_turn *t = w->characters.items + first; t < w->characters.items + end; t++) {
        probe p = probe_for(w, t->move.id, &room);
        t->move = move_plan(&p, &world_bodies(w)->current, character_find(&world_state(w)->characters, p.id));
    }
}

static void settle_some(void *context, uint32_t first, uint32_t end) {
    weft_world *w = context;
    hull_room room;
    for (character_turn *t = w->characters.items + first; t < w->characters.items + end; t++) {
        probe p = probe_for(w, t->move.id, &room);
        move_settle(&p, &world_bodies(w)->current, &t->move);
    }
}

static bool shifts(const move *m) {
    return !cpveql(m->position, m->from);
}

static int compare_turn(const void *turn, const void *id) {
    uint64_t own = ((const character_turn *)turn)->move.id, other = *(const uint64_t *)id;
    return own < other ? -1 : own > other;
}

static bool is_shifted_into(const probe *p, cpVect at, const moving_shape *other, const void *context) {
    const weft_world *w = context;
    const character_turn *t =
        binary_search(w->characters.items, w->characters.count, sizeof *t, &other->proxy->id, compare_turn);
    cpFloat allowed = p->is_rigid || proxy_is_rigid(other->proxy) ? p->slop : p->tolerance;
    return t && shifts(&t->move) && probe_distance(p, at, other).distance < -allowed;
}

static void find_clashes(void *context, uint32_t first, uint32_t end) {
    weft_world *w = context;
    hull_room room;
    for (character_turn *t = w->characters.items + first; t < w->characters.items + end; t++) {
        probe p = probe_for(w, t->move.id, &room);
        t->clashes = shifts(&t->move) && probe_any(&p, t->move.position, 0, is_shifted_into, w);
    }
}

static void for_each_character(weft_world *w, parallel_body *stage) {
    parallel_for(w->scheduler.batches.pool,
                 (parallel_loop){stage, w, 0, (uint32_t)w->characters.count, CHARACTER_GRAIN});
}

/* Before bodies move, or after. */
typedef enum character_stage { LAUNCHING, SETTLING } character_stage;

/* An awake body's trajectory is the line of its last tick. So a character that has settled gets another such
 * line. */
static bool shift_rigid(weft_world *w, const body_state *s, const move *m, cpVect to, character_stage stage) {
    if (stage == LAUNCHING || !state_is_awake(s))
        return world_teleport_rigid(w, s, (weft_pose){to, s->trajectory.angle});
    if (!heap_ready(&w->heap))
        return false;
    trajectory line = s->trajectory;
    line.origin = m->origin;
    line.velocity = cpvmult(cpvsub(to, m->origin), 1 / w->def.dt);
    rigid_state *rigid_bodies = &world_state(w)->rigid;
    rigid_note_jump(rigid_bodies, rigid_motion_edit(&w->heap, rigid_bodies, world_bodies(w), m->id));
    store_redirect(&w->bodies, world_bodies(w), m->id, &line);
    return true;
}

static bool place_body(weft_world *w, const move *m, cpVect position, character_stage stage) {
    body_store *store = world_bodies(w);
    const body_state *s = store_state(store, m->id);
    cpVect velocity = {cpfclamp(m->velocity.x, -WEFT_MAX_COORDINATE, WEFT_MAX_COORDINATE),
                       cpfclamp(m->velocity.y, -WEFT_MAX_COORDINATE, WEFT_MAX_COORDINATE)};
    trajectory next = trajectory_redirected(&s->trajectory, velocity, store_now(store), w->def.dt);
    bool shifted = !cpveql(position, next.origin);
    next.origin = position;
    if (s->is_rigid) {
        if ((shifted && !shift_rigid(w, s, m, position, stage)) ||
            !world_set_velocity(w, store_state(store, m->id), velocity))
            return false;
    } else if (shifted || !cpveql(velocity, s->trajectory.velocity) || trajectory_arrives(&s->trajectory)) {
        if (!world_redirect(w, s, &next))
            return false;
    }
    /* Drawing blends from where the character stood, and not from where it was raised to. */
    if (shifted && stage == SETTLING)
        state_edit(&w->heap, &store->current.states, m->id)->before.position = m->origin;
    return true;
}

/* Each shift was cast against the other characters' places before their shifts, so undoing a shift is always
 * safe. */
static bool place_bodies(weft_world *w, character_stage stage) {
    size_t shifted = 0;
    for (size_t i = 0; i < w->characters.count; i++) {
        const move *m = &w->characters.items[i].move;
        shifted += shifts(m);
        if (!place_body(w, m, m->position, stage))
            return false;
    }
    if (shifted < 2)
        return true;
    if (!broadphase_update(&w->bodies, world_bodies(w)))
        return false;
    for_each_character(w, find_clashes);
    for (size_t i = 0; i < w->characters.count; i++) {
        const character_turn *t = &w->characters.items[i];
        if (t->clashes && !place_body(w, &t->move, t->move.from, stage))
            return false;
    }
    return true;
}

/* The mark lasts only from one stage to the other, so it is not part of the state. */
static bool mark_passing(weft_world *w, uint64_t id, bool passes) {
    body_store *store = world_bodies(w);
    const body_state *s = store_state(store, id);
    body *marked = body_placed_anew(&w->bodies.maker, s->body, &s->trajectory);
    if (!marked)
        return false;
    EACH_PROXY (marked, p)
        p->passes_one_way = passes;
    if (!heap_ready(&w->heap)) {
        body_release(&w->heap, marked);
        return false;
    }
    if (s->is_rigid) {
        rigid_state *rigid_bodies = &world_state(w)->rigid;
        rigid_note_jump(rigid_bodies, rigid_motion_edit(&w->heap, rigid_bodies, store, id));
        rigid_bodies->stamps.bodies = 0;
    }
    store_replace(&w->bodies, store, marked);
    return true;
}

static force_context force_context_of(weft_world *w) {
    layer_state *s = world_state(w);
    return (force_context){&w->heap, &s->rigid, &s->bodies, w->def.dt, rigid_gravity(&w->rigid, &s->rigid)};
}

/* Lists the characters that have a wish and a body that is still fit to be one. Removes the others'
 * records. */
static bool gather(weft_world *w) {
    table *characters = &world_state(w)->characters;
    w->characters.count = 0;
    TABLE_EACH (characters, id) {
        const body_state *s = store_state(world_bodies(w), id);
        const proxy *solid;
        if (!heap_ready(&w->heap))
            return false;
        if (!character_find(characters, id)->wished || !s || character_body_flaw(s->body, &solid))
            table_put(&w->heap, characters, id, NULL);
        else if (!list_push(&w->heap, &w->characters, (character_turn){.move.id = id}))
            return false;
    }
    return true;
}

bool world_launch_characters(weft_world *w) {
    if (!gather(w))
        return false;
    for_each_character(w, plan_some);
    if (!place_bodies(w, LAUNCHING))
        return false;
    force_context forces = force_context_of(w);
    for (size_t i = 0; i < w->characters.count; i++) {
        character_turn *t = &w->characters.items[i];
        character *record = character_edit(&w->heap, &world_state(w)->characters, t->move.id);
        if (!record || !forces_apply(&forces, &t->move, record, &t->grips) ||
            (t->move.passes && !mark_passing(w, t->move.id, true)))
            return false;
    }
    return broadphase_update(&w->bodies, world_bodies(w));
}

bool world_settle_characters(weft_world *w) {
    body_store *store = world_bodies(w);
    force_context forces = force_context_of(w);
    for (size_t i = 0; i < w->characters.count; i++) {
        const character_turn *t = &w->characters.items[i];
        character *record = character_edit(&w->heap, &world_state(w)->characters, t->move.id);
        if (!record || !forces_follow(&forces, &t->move, record, &t->grips) ||
            (t->move.passes && !mark_passing(w, t->move.id, false)))
            return false;
    }
    if (!broadphase_update(&w->bodies, store))
        return false;
    for_each_character(w, settle_some);
    if (!place_bodies(w, SETTLING))
        return false;
    for (size_t i = 0; i < w->characters.count; i++) {
        const move *m = &w->characters.items[i].move;
        character *record = character_edit(&w->heap, &world_state(w)->characters, m->id);
        if (!record)
            return false;
        record->wished = false;
        record->stance = m->walks ? STANCE_WALKED : STANCE_FLEW;
        record->ground = m->ground;
    }
    return broadphase_update(&w->bodies, store);
}
