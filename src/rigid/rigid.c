/* The rigid part of a tick. move_awake_bodies lists the stages in order. */
#include "rigid/breaking.h"

/* Lengths are in metres. */

/* Shapes begin to touch at this many tolerances, since a lazy body stops up to two tolerances short of a bare
 * segment, */
#define TOUCH_TOLERANCES 4.0
/* and go on touching until they are this far apart. */
#define SLOP 0.005
/* Shapes this close have a contact even if they are not closing. */
#define SPECULATIVE_DISTANCE 0.02
/* A path that cuts a static or lazy shape by less is no impact. Tiles this far out of line make one surface.
 */
#define GRAZE 0.001
/* For manifold_find. */
#define FEATURE_BIAS 0.0001
/* Thinner shapes keep their middles this far apart, since a contact sinks a little. */
#define LEAST_THICKNESS 0.002
/* Two shapes keep their manifold until they have moved this far relative to each other. */
#define RECYCLE_DISTANCE 0.02
/* The most by which a slow shape's box in the tree is larger than necessary. */
#define FAT_MARGIN 0.05
#define REST_SPEED 0.03
#define REST_SECONDS 0.5

void rigid_open(rigid *r, lazy_motion *lazy, profiler *p, const weft_world_def *def, simd_level simd) {
    cpFloat units = def->units_per_meter;
    int substeps = solver_substeps(def->iterations, def->dt);
    *r = (rigid){.heap = lazy->heap, .lazy = lazy, .profiler = p};
    r->rules = (rigid_rules){
        .dt = def->dt,
        .units_per_meter = units,
        .meter = 1 / units,
        .gravity = def->gravity,
        .iterations = def->iterations,
        .substeps = substeps,
        .fall = def->dt * def->dt * (substeps + 1) / (2 * substeps),
        .touch = TOUCH_TOLERANCES * lazy->scale->tolerance,
        .slop = SLOP * units,
        .speculative = SPECULATIVE_DISTANCE * units,
        .graze = GRAZE * units,
        .bias = FEATURE_BIAS * units,
        .least_thickness = LEAST_THICKNESS * units,
        .recycle = RECYCLE_DISTANCE * units,
        .fat_margin = FAT_MARGIN * units,
        .rest_speed = REST_SPEED * units,
        .max_speed = WEFT_MAX_RIGID_SPEED * units,
        .rest_ticks = (uint16_t)cpfclamp(round(REST_SECONDS / def->dt), 2, UINT16_MAX),
        .simd = simd,
        .history = def->history > 0,
    };
}

static void free_awake_set(heap *h, awake_set *s) {
    list_free(h, &s->ids);
    list_free(h, &s->bodies);
    list_free(h, &s->shapes);
    list_free(h, &s->old_shapes);
    list_free(h, &s->briefs);
    list_free(h, &s->vertices);
    list_free(h, &s->with_own_contacts);
}

static void free_awake_joints(heap *h, awake_joints *j) {
    list_free(h, &j->ids);
    list_free(h, &j->joints);
    list_free(h, &j->anchors);
    list_free(h, &j->parted);
    list_free(h, &j->driven);
    key_map_free(h, &j->places);
}

static void free_pair_cache(heap *h, pair_cache *p) {
    list_free(h, &p->fat);
    list_free(h, &p->old_fat);
    list_free(h, &p->moved);
    list_free(h, &p->old_moved);
    list_free(h, &p->new_places);
    list_free(h, &p->pairs);
    list_free(h, &p->found);
    list_free(h, &p->merged);
    list_free(h, &p->index);
    list_free(h, &p->outsiders);
    list_free(h, &p->found_outsiders);
}

void rigid_close(rigid *r) {
    heap *h = r->heap;
    free_awake_set(h, &r->awake);
    free_awake_joints(h, &r->joints);
    free_pair_cache(h, &r->pairs);
    solver_free(&r->solver, h);
    list_free(h, &r->diverged);
    list_free(h, &r->rows);
    list_free(h, &r->poses);
    list_free(h, &r->motions);
    list_free(h, &r->marks);
    list_free(h, &r->notes);
    list_free(h, &r->bumps);
    list_free(h, &r->brittle);
    list_free(h, &r->links);
    key_map_free(h, &r->link_places);
    list_free(h, &r->told);
    list_free(h, &r->places);
    list_free(h, &r->queue);
    list_free(h, &r->roots);
    list_free(h, &r->ids);
    list_free(h, &r->guarded);
    list_free(h, &r->neighbours);
    list_free(h, &r->entries);
    radix_scratch_free(h, &r->sorting);
}

static bool find_candidates(rigid *r) {
    return gather_bodies(r) && gather_joints(r) && find_pairs(r);
}

/* After lazy bodies have been redirected. The awake set stays as it is, unless an island has woken. */
static bool renew_candidates(rigid *r) {
    return r->state->stamps.bodies ? gather_joints(r) && find_pairs(r) : find_candidates(r);
}

static bool move_awake_bodies(rigid *r, bool pushes_passed) {
    /* Find what each awake shape may touch. If that wakes an island, search again. */
    profiler_enter(r->profiler, STAGE_BROAD_PHASE);
    bool woke = false;
    if (!find_candidates(r) || !wake_touched(r, &woke) || (woke && !find_candidates(r)))
        return false;

    /* Set moving the lazy bodies that take a push from a rigid body, or pass a push on to one. */
    bool pushed = false;
    if (!pushes_passed && (!pass_pushes(r, &pushed) || (pushed && !renew_candidates(r))))
        return false;

    /* Make the manifolds. */
    profiler_enter(r->profiler, STAGE_NARROW_PHASE);
    r->any_brittle = false;
    if (!find_contacts(r))
        return false;

    /* Solve the contacts and joints, and break the pairs whose impulse has reached their strength. */
    profiler_enter(r->profiler, STAGE_SOLVER);
    if (!solve_motion(r) || !break_contacts(r))
        return false;

    /* Stop what would still pass through a shape, and note the contacts that began. */
    profiler_enter(r->profiler, STAGE_NARROW_PHASE);
    if (!clear_turning_faces(r) || !stop_tunnelling(r) || !undo_unreached_breaks(r) || !find_bumps(r))
        return false;

    /* Give each body its straight line. */
    profiler_enter(r->profiler, STAGE_BROAD_PHASE);
    return publish_motion(r) && (!r->rules.history || contact_array_trim(r->heap, &r->state->contacts));
}

/* After memory has run out, the caches may be half made. */
static void forget_caches(rigid *r) {
    r->stamps = (rigid_stamps){0};
    r->awake.shapes.count = r->pairs.pairs.count = 0;
}

bool rigid_solve(rigid *r, rigid_state *s, body_store *store, pool *workers) {
    r->state = s;
    r->store = store;
    r->now = store_now(store);
    r->gravity = rigid_gravity(r, s);
    r->diverged.count = r->bumps.count = 0;
    r->solved = false;
    if (!wake_disturbed(r))
        return false;
    /* A push may reach a sleeper through a lazy body. */
    bool pushes_passed = false;
    if (!s->awake.count && s->islands.count && !pass_pushes(r, &pushes_passed))
        return false;
    if (s->awake.count) {
        parallel_team team;
        parallel_open(r->team = &team, workers);
        r->solved = move_awake_bodies(r, pushes_passed);
        parallel_close(&team);
        r->team = NULL;
        if (!r->solved) {
            forget_caches(r);
            return false;
        }
    } else {
        contact_array_release(r->heap, &s->contacts);
    }
    /* Taken now, so that the next step sees what lazy motion changes in this one. */
    if (rigid_state_has_bodies(s))
        body_tables_assign(r->heap, &s->seen, &store->current);
    return true;
}

bool rigid_follow_lazy(rigid *r) {
    if (!rigid_state_has_bodies(r->state))
        return true;
    if ((!r->solved || stop_at_lazy_bodies(r)) && take_lazy_impulses(r) && tell_of_bumps(r))
        return true;
    forget_caches(r);
    return false;
}
