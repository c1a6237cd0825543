/* Rigid bodies: their part of a tick, as a pure function of a layer's state.
 *
 * A tick is lazy_open_tick, rigid_solve, lazy_advance, rigid_follow_lazy, lazy_close_tick and rigid_sleep.
 * The solve comes before lazy motion, and gives each awake body a straight line for the tick. Lazy motion
 * takes that for a trajectory like any other, so sensors detect the body, and lazy bodies meet it, at the
 * right moment.
 *
 * Bodies are taken in id order, and contacts in the order of their keys. The trees and the list of pairs only
 * spare looking at what cannot touch. So no result depends on them, or on the workers. */
#ifndef WEFT_RIGID_RIGID_H
#define WEFT_RIGID_RIGID_H

#include "base/key_map.h"
#include "base/profiler.h"
#include "base/radix_sort.h"
#include "broadphase/tree_refit.h"
#include "rigid/state.h"

#include <stdatomic.h>
#include <weft/world.h>

/* A world's constants, in its units. rigid.c says what each length is for. */
typedef struct rigid_rules {
    cpFloat dt, units_per_meter;
    cpFloat meter; /* Metres for each unit. */
    cpVect gravity;
    int iterations, substeps;
    cpFloat fall; /* How far an acceleration of 1 moves a body in a tick. */
    cpFloat touch, slop, speculative, graze, bias, least_thickness, recycle, fat_margin;
    cpFloat rest_speed, max_speed;
    uint16_t rest_ticks;
    simd_level simd;
    bool history; /* Many ticks' contacts are kept. */
} rigid_rules;

/* The awake bodies and their shapes, by place. The set lasts while the layer's stamp of bodies is the
 * same. */
typedef struct awake_set {
    key_list ids;
    LIST(struct awake_body) bodies;
    LIST(struct awake_shape) shapes, old_shapes;
    LIST(struct shape_brief) briefs;
    LIST(cpVect) vertices;      /* The shapes' vertices and normals, turned as they are in the world. */
    key_list with_own_contacts; /* The bodies that have an entry in contacts_by_owner. */
    cpFloat least_reach;
    bool has_compounds;
} awake_set;

/* The joints of the awake bodies. They last while the stamp of joints is the same too. */
typedef struct awake_joints {
    key_list ids;
    LIST(solver_joint) joints;
    key_list anchors;      /* The ids of the ends that are not awake. Each has a row in the solver. */
    key_list parted;       /* For each body in turn, the ids that a joint keeps it from colliding with. */
    LIST(uint32_t) driven; /* The places of bodies whose motors run. */
    key_map places;        /* From a body's id to its place, plus 1. */
} awake_joints;

/* Which shapes may touch. Every two awake shapes whose fat boxes meet are a pair, whatever layer comes next.
 */
typedef struct pair_cache {
    LIST(f32x4) fat, old_fat;    /* By place. */
    LIST(bool) moved, old_moved; /* The shape has a new fat box, and its pairs are yet to be found. */
    LIST(uint32_t) new_places;   /* By old place. */
    key_list pairs;              /* Each a place_pair, in order. */
    key_list found, merged; /* After find_pairs, `found` has each outsider's awake shape in its upper half. */
    tree_index index;
    /* How many nodes a search visited when the tree was at its best, and how many extra visits all searches
     * have made since. */
    double best_visits, excess_visits;

    LIST(struct outsider) outsiders, found_outsiders;
} pair_cache;

/* A world's part. The lists' items are in work.h. */
typedef struct rigid {
    heap *heap;
    lazy_motion *lazy;
    profiler *profiler;
    rigid_rules rules;
    key_list diverged; /* The ids of the joints and bodies that diverged in the last tick. */

    /* The tick in progress. */
    rigid_state *state;
    body_store *store;
    instant now;
    cpVect gravity;
    parallel_team *team;
    atomic_bool any_brittle; /* A contact has a strength. */
    bool solved;             /* The tick had awake bodies, and their solve is done. */

    /* Caches, and the state that they were made for. */
    rigid_stamps stamps;
    uint64_t next_stamp;
    awake_set awake;
    awake_joints joints;
    pair_cache pairs;

    /* Scratch. */
    solver solver;
    LIST(solver_body) rows;
    LIST(solver_pose) poses;
    LIST(solver_motion) motions;
    uint32_t contact_count; /* Records of the state's array, unused ones included. */
    LIST(uint8_t) marks;    /* By contact, its contact_mark bits. */
    LIST(struct contact_note) notes;
    LIST(struct rigid_bump) bumps;
    LIST(struct brittle_contact) brittle;
    LIST(struct push_link) links;
    key_map link_places; /* From a body's id to its index in `links`, plus 1. */
    LIST(pair) told;
    LIST(uint32_t) places, queue, roots;
    key_list ids, guarded;
    proxy_list neighbours;
    tree_entry_list entries;
    radix_scratch sorting;
} rigid;

/* def has its defaults filled in. */
void rigid_open(rigid *r, lazy_motion *lazy, profiler *p, const weft_world_def *def, simd_level simd);
void rigid_close(rigid *r);

static inline cpVect rigid_gravity(const rigid *r, const rigid_state *s) {
    return s->gravity.set ? s->gravity.value : r->rules.gravity;
}

/* These return false when memory runs out. */

/* Wakes what has been disturbed, and takes the awake bodies through the tick. workers may be NULL. */
bool rigid_solve(rigid *r, rigid_state *s, body_store *store, pool *workers);
/* Answers what lazy bodies did in the tick, and adds the rigid bodies' events to theirs. */
bool rigid_follow_lazy(rigid *r);
/* Puts the islands that have come to rest to sleep. The trees are current before and after. */
bool rigid_sleep(rigid *r);

/* After lazy_touching: corrects lazy motion's touches by the contacts. */
bool rigid_touching(rigid *r, const rigid_state *s, const lazy_state *pairs, const body_store *store,
                    const body_state *b);

#endif
