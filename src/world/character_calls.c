/* weft_move_character, which reports what the character touches, and leaves the wish for the step. */
#include "characters/senses.h"
#include "scripts/waiting.h"
#include "world/body_edits.h"
#include "world/characters.h"
#include "world/query_common.h"
#include "world/rigid_bodies.h"

/* The body may be replaced while a script waits, so its vertices are copied. */
typedef struct sensing {
    probe probe;
    cpVect position;
    senses found;
    cpVect vertices[];
} sensing;

static void sense(void *data) {
    sensing *job = data;
    job->found = senses_at(&job->probe, job->position);
}

/* The state of a body that is fit to be a character. NULL means that the call has been refused. */
static const body_state *fit_body(weft_world *w, const char *call, const weft_object *object,
                                  const weft_character_def *def, const proxy **solid) {
    const body_state *s = world_body(w, call, object);
    if (!s)
        return NULL;
    if (!character_def_check(def) && !character_body_check(s->body, solid) &&
        !(s->is_rigid && rigid_motion_check(w, def->velocity, 0, true)))
        return s;
    world_refuse(w, call);
    return NULL;
}

typedef struct sensed {
    weft_character_state state;
    uint16_t squeezed_ticks;
} sensed;

static sensed report(const weft_world *w, const body_state *s, const sensing *done) {
    const character *record = character_find(&world_state(w)->characters, s->body->id);
    return (sensed){
        senses_report(&done->probe, &done->found, &world_bodies(w)->in_trees, record, state_velocity(s)),
        senses_squeezed_ticks(&done->found, record)};
}

/* Ends a move now, so that a script is not told later that it has interrupted itself. */
static bool keep_wish(weft_world *w, const body_state *s, const weft_character_def *def,
                      uint16_t squeezed_ticks) {
    table *characters = &world_state(w)->characters;
    uint64_t id = s->body->id;
    weft_character_def wish = character_def_resolved(*def, s->body->mass, w->def.units_per_meter);
    bool moving = trajectory_arrives(&s->trajectory);
    trajectory next =
        trajectory_redirected(&s->trajectory, s->trajectory.velocity, store_now(world_bodies(w)), w->def.dt);
    table before = moving ? table_retain(*characters) : table_empty(&table_of_blobs);
    character *record = character_edit(&w->heap, characters, id);
    if (record && moving && !world_redirect(w, s, &next)) {
        table_release(&w->heap, characters);
        *characters = before;
        return false;
    }
    table_release(&w->heap, &before);
    if (record) {
        record->wish = wish;
        record->wished = true;
        record->squeezed_ticks = squeezed_ticks;
    }
    return record != NULL;
}

/* Answers at once; or, in a script, gives the job to wait for. Not inlined, so that the vertices stay out of
 * a waiting script's image. False means that the call has been refused. */
__attribute__((noinline)) static bool start_sensing(weft_world *w, const char *call, weft_object *object,
                                                    const weft_character_def *def, const sensing **queued,
                                                    sensed *answer) {
    const proxy *solid;
    if (!fit_body(w, call, object, def, &solid) || !world_update_for_query(w, call, NULL))
        return false;
    const body_state *s = world_find_body(w, object);
    weft_character_def wish = character_def_resolved(*def, s->body->mass, w->def.units_per_meter);
    hull_room room;
    world_select_view(w, 0);
    sensing job = {probe_of(w->views, &world_state(w)->rigid, &world_state(w)->lazy.persistent_pairs,
                            &w->bodies.scale, s, solid, &wish, &room),
                   trajectory_position(&s->trajectory, store_now(world_bodies(w)), w->def.dt)};
    batches *queue = &w->scheduler.batches;
    if (!world_in_script(w) || job.probe.joints || job.probe.broken) {
        queue->counts.queries += w->phase == PHASE_STEP;
        sense(&job);
        *answer = report(w, s, &job);
        return true;
    }
    size_t vertex_bytes = job.probe.shape.count * sizeof(cpVect);
    sensing *copy = batches_add_search(queue, sense, sizeof job + vertex_bytes);
    if (!copy) {
        world_out_of_memory(w, call);
        return false;
    }
    *copy = job;
    copy->probe.shape.vertices = memcpy(copy->vertices, job.probe.shape.vertices, vertex_bytes);
    batches_count_query(queue);
    *queued = copy;
    return true;
}

weft_character_state world_move_character(weft_world *w, const char *call, weft_object *object,
                                          const weft_character_def *def) {
    sensed answer = {0};
    const sensing *queued = NULL;
    if (world_in_script(w))
        wait_for_a_round(&w->scheduler);
    if (!start_sensing(w, call, object, def, &queued, &answer)) {
        world_count_refused_wait(w);
        return answer.state;
    }
    if (queued)
        wait_for_answers(&w->scheduler);
    const proxy *solid;
    const body_state *s = fit_body(w, call, object, def, &solid);
    if (s && queued)
        answer = report(w, s, queued);
    bool kept = s && keep_wish(w, s, def, answer.squeezed_ticks);
    if (s && !kept)
        world_out_of_memory(w, call);
    if (!queued && world_in_script(w))
        count_empty_wait(&w->scheduler);
    return kept ? answer.state : (weft_character_state){0};
}
