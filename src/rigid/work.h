/* The stages of the rigid tick, and what they hand on. A stage that returns bool returns false when memory
 * runs out.
 *
 * A *place* is an index into the awake bodies, or into their shapes. An *outsider* is a shape that is not
 * awake: static, lazy, asleep or the host's. */
#ifndef WEFT_RIGID_WORK_H
#define WEFT_RIGID_WORK_H

#include "geometry/impact.h"
#include "geometry/sweep.h"
#include "platform/f64x2.h"
#include "rigid/rigid.h"

#define NOT_AWAKE UINT32_MAX

typedef struct awake_body {
    /* These last as long as the awake set. */
    uint64_t id;
    const body *body;
    range shapes;
    range parted; /* In r->joints.parted. */
    cpVect local_center;
    cpFloat inverse_mass, inverse_moment, reach;
    cpFloat gravity_scale;
    bool damped, sleepless;

    /* The rest last for one tick. */
    body_state *record;         /* Unshared until lazy motion goes on, so a worker may write to the record. */
    const applied_force *force; /* Or NULL. */
    contact_span old_contacts;

    weft_pose start;
    cpVect center, velocity; /* The centre of mass and its velocity, at the start. */
    cpFloat spin;
    cpVect travel; /* The centre's displacement. Until the solve, that of the free path. */
    cpFloat turn;

    cpFloat rank;   /* In continuous.c, a body gives way to those that rank higher. */
    uint8_t visits; /* How often this pass of continuous.c has visited the body. */
    bool queued, cut_short;
    bool restless; /* Something outside its island moves the body. */
    bool diverged; /* The body was stopped, and is to be reported. */
    bool flung;    /* The solve has left the body too fast. */
    bool idle;     /* The body has been still for long enough to sleep. */
} awake_body;

typedef struct awake_shape {
    const proxy *proxy;
    faced_hull hull;    /* About the body's centre, at the start. */
    cpFloat arm;        /* From that centre to the shape's farthest vertex. */
    cpFloat half_width; /* From the shape's middle to its nearest side. */
    f32x4 path;         /* The shape's box over the tick. Until the solve, over the free path. */
    weft_filter filter; /* A sensor's filter meets nothing. */
    uint32_t first_vertex;
    /* The last shape that this shape had to give way to, or NOT_AWAKE. Kept because the tree may not have
     * that shape's new path yet. */
    uint32_t pusher;
    /* Lazy motion must look at the shape: it is a sensor, or may be near a sensor or a lazy body. */
    bool near_lazy;
    bool strayed; /* The shape has left the box of its free path. */
    bool suspect; /* The shape may have gone too deep into something. */
} awake_shape;

typedef enum brief_flag {
    BRIEF_NEW = 1,  /* The shape's body has just been set, so old contacts are void. */
    BRIEF_RICH = 2, /* The shape is elastic or one-way, or has PROXY_RICH_SURFACE. */
    BRIEF_DISC = 4, /* A circle about its body's centre, not rich, and too thick to need padding. */
} brief_flag;

/* All that most pairs need of a shape, in one cache line. */
typedef struct shape_brief {
    f32x4 box;     /* At the start, with room for the turn and for speculative contacts. */
    f32x4 travels; /* x and y of the free travel in this tick, and of the travel in the last. */
    uint64_t id;
    uint32_t body;
    uint16_t shape_index, flags;
    float friction;
    float last_swing, swing; /* The most that the turn moves a point: in the last tick, and in this. */
} shape_brief;

/* An awake shape, and an outsider that it may touch. */
typedef struct outsider {
    const proxy *proxy;
    uint32_t shape;
    uint32_t row; /* In the solver. SOLVER_GROUND unless the outsider moves. */
} outsider;

typedef enum contact_mark {
    MARK_APART = 1,   /* The shapes were not touching at the start. */
    MARK_WATCHED = 2, /* The contact is deep, or would be without the solver. */
    MARK_BROKE = 4,   /* The contact's impulse has reached its strength. */
} contact_mark;

/* More about a contact that has a mark. */
typedef struct contact_note {
    const proxy *other;
    uint32_t shape, other_shape; /* other_shape may be NOT_AWAKE. */
    float opening;               /* The separation of the nearest point at the start, in the world's units. */
    float safe_separation;       /* If the separation ends above this, the shapes have not gone too deep. */
    float meeting_time;          /* With an outsider: when the forecast says that the shapes meet. */
} contact_note;

/* A contact that has a strength, with the shape that would break (`pane`) and the shape that hits it
 * (`ram`). */
typedef struct brittle_contact {
    const proxy *pane, *ram;
    uint32_t place;
} brittle_contact;

typedef struct rigid_bump {
    contact_event event;
    bool with_lazy;
    bool touched_at_start;
} rigid_bump;

/* A PUSH that moves, or a body that its push reaches in this tick. */
typedef struct push_link {
    uint64_t id;
    cpVect velocity;     /* What the push alone gives the body, on average over the tick. */
    cpFloat turn;        /* Of a PUSH. */
    cpFloat first_speed; /* The speed that the PUSH gave to the first body of the chain. */
    uint8_t pushes;      /* How many pushes the body has taken. A PUSH takes none. */
    bool queued;
    bool swept;  /* The push began at a shape that turns. */
    bool needed; /* The body is lazy, and the push goes on from it to a rigid body. */

    /* The last push that the body took. For a lazy body, a rigid body's push comes before any other. */
    uint32_t from;
    const proxy *pusher, *shape;
    separation between;
} push_link;

/* wake.c */
/* Wakes the islands that calls have roused, and those whose surroundings are not as they left them. */
bool wake_disturbed(rigid *r);
/* Wakes the islands that an awake shape would have a contact with. Sets *any if there was one. */
bool wake_touched(rigid *r, bool *any);
/* Before a lazy body is redirected: appends to r->ids the sleepers that may rest on it or hang from it. */
bool suspect_dependents(rigid *r, const body *b);
/* Wakes the sleepers in r->ids that are disturbed, and the sleepers that a push reaches. */
bool wake_pushed(rigid *r);
/* What a sleeper keeps of a shape that it rests on, and of the ends of a joint. */
uint64_t support_of_contact(const rigid *r, const contact *c);
uint64_t support_of_joint(const rigid *r, const rigid_joint *j);

/* awake_set.c: fills the awake set, and predicts each body's free path. */
bool gather_bodies(rigid *r);
/* awake_joints.c: fills the awake joints, and gives their anchors rows in the solver. */
bool gather_joints(rigid *r);

/* pairs.c */
/* Carries the cache over to new places. The shapes' proxies still have their old ones. */
bool renumber_pairs(rigid *r);
/* Brings the awake tree, the pairs and the outsiders up to date with the free paths. */
bool find_pairs(rigid *r);
/* Makes a shape's box in the tree hold its path, once cover_paths is called. For any thread. */
void follow_path(rigid *r, uint32_t shape);
/* Refits the awake tree if a path has left its box. */
bool cover_paths(rigid *r);
/* Sets near_lazy on the shapes that have strayed, if a sensor or a lazy body is near. */
void look_round_strays(rigid *r);

/* pushes.c: passes pushes on between lazy and rigid bodies. If any body is awake, call find_pairs first. Sets
 * *any if a body was redirected or woken. */
bool pass_pushes(rigid *r, bool *any);

/* narrow.c: makes the state's contacts, and their marks. */
bool find_contacts(rigid *r);

/* motion.c */
/* Gives each body its velocity, and its path through the tick. */
bool solve_motion(rigid *r);
/* Writes the paths into the store as trajectories, and shows them to lazy motion. */
bool publish_motion(rigid *r);
/* The same for one body, whose path has changed since lazy motion went on. */
bool republish_motion(rigid *r, uint32_t place);

/* turning_faces.c: lengthens the paths that would end in a lazy body that turns. */
bool clear_turning_faces(rigid *r);

/* continuous.c: cuts short the paths that would pass through a shape. */
bool stop_tunnelling(rigid *r);
/* The same after lazy motion, for the lazy bodies that give way, whose paths are only then known. */
bool stop_at_lazy_bodies(rigid *r);

/* bumps.c */
/* Finds the contacts that began to touch. */
bool find_bumps(rigid *r);
/* Adds those bumps to lazy motion's events. */
bool tell_of_bumps(rigid *r);

/* lazy_impulses.c: gives rigid bodies the impulses of the lazy ones that bumped them in this tick. */
bool take_lazy_impulses(rigid *r);

/* A forest of places, in which each tree's root is its lowest place. */
static inline uint32_t root_of(uint32_t *roots, uint32_t place) {
    while (roots[place] != place)
        place = roots[place] = roots[roots[place]];
    return place;
}

static inline void unite(uint32_t *roots, uint32_t a, uint32_t b) {
    a = root_of(roots, a);
    b = root_of(roots, b);
    roots[a > b ? a : b] = a > b ? b : a;
}

/* islands.c: leaves in r->roots, for each body, the lowest place in its island. */
bool find_islands(rigid *r);
/* divergence.c: stops the islands of the bodies that the solve has flung. */
bool stop_diverged(rigid *r);

static inline const table *current_states(const rigid *r) {
    return &r->store->current.states;
}

static inline awake_body *body_of_shape(const rigid *r, uint32_t shape) {
    return &r->awake.bodies.items[r->awake.briefs.items[shape].body];
}

/* An awake body's place, or NOT_AWAKE for any other id. */
static inline uint32_t place_of(const rigid *r, uint64_t id) {
    const uint64_t *found = id_span_find((id_span){r->awake.ids.items, r->awake.ids.count}, id);
    return found ? (uint32_t)(found - r->awake.ids.items) : NOT_AWAKE;
}

/* Whether a joint keeps an awake body from colliding with another body. */
static inline bool is_parted(const rigid *r, const awake_body *b, uint64_t other) {
    enum { FEW = 8 };
    if (!b->parted.count)
        return false;
    const uint64_t *ids = r->joints.parted.items + b->parted.first;
    if (b->parted.count > FEW)
        return id_span_find((id_span){ids, b->parted.count}, other) != NULL;
    bool found = false;
    for (uint32_t i = 0; i < b->parted.count; i++)
        found |= ids[i] == other;
    return found;
}

typedef struct acceleration {
    cpVect linear;
    cpFloat angular;
} acceleration;

/* By gravity and by the calls' forces. */
static inline acceleration acceleration_of(const rigid *r, const awake_body *b) {
    cpVect falling = cpvmult(r->gravity, b->gravity_scale);
    if (!b->force)
        return (acceleration){falling, 0};
    return (acceleration){cpvadd(falling, cpvmult(b->force->force, b->inverse_mass)),
                          b->force->torque * b->inverse_moment};
}

static inline bool is_too_fast(const rigid_rules *rules, cpVect velocity, cpFloat spin) {
    return !(cpvlengthsq(velocity) <= rules->max_speed * rules->max_speed &&
             fabs(spin) <= WEFT_MAX_RIGID_SPEED);
}

static inline void stop_body(awake_body *b) {
    b->record->rigid.velocity = b->travel = cpvzero;
    b->record->rigid.spin = b->turn = 0;
}

/* Runs a loop over the items below `count`. Alone, the logic thread takes them as one piece. */
static inline void run_stage(rigid *r, parallel_body *stage, void *context, size_t count, uint32_t grain) {
    if (r->team && r->team->size > 1 && count > 2 * (size_t)grain)
        parallel_run(r->team, (parallel_loop){stage, context, 0, (uint32_t)count, grain});
    else if (count)
        stage(context, 0, (uint32_t)count);
}

/* Boxes are as the trees have them: left, bottom, -right and -top. */

/* The box made a little larger, to make up for rounding. */
static inline f32x4 box_padded(f32x4 box) {
    return box - f32x4_abs(box) * 0x1p-22F;
}

static inline bool boxes_meet(f32x4 a, f32x4 b) {
    return f32x4_all(a <= box_as_limits(b));
}

static inline bool box_holds(f32x4 outer, f32x4 inner) {
    return f32x4_all(outer <= inner);
}

/* The box swept over a travel, which is in lanes 0 and 1. */
static inline f32x4 box_swept(f32x4 box, f32x4 travel) {
    f32x4 both_ways = __builtin_shufflevector(travel, -travel, 0, 1, 4, 5);
    return box_padded(box + f32x4_min(both_ways, f32x4_of(0)));
}

/* A shape's box at its body's start, with room for its turn and for speculative contacts. */
static inline f32x4 shape_box(const rigid *r, const awake_body *b, const awake_shape *s) {
    f64x2 low = f64x2_load(s->hull.vertices), high = -low, center = f64x2_load(&b->center);
    for (uint32_t i = 1; i < s->hull.count; i++) {
        low = f64x2_min(low, f64x2_load(s->hull.vertices + i));
        high = f64x2_min(high, -f64x2_load(s->hull.vertices + i));
    }
    cpFloat room = s->hull.radius + r->rules.speculative / 2, swing = s->arm * cpfmin(fabs(b->turn), 2);
    f64x2 farthest = {-s->arm, -s->arm};
    low = -f64x2_min(swing - low, -farthest) + (center - room);
    high = -f64x2_min(swing - high, -farthest) - (center + room);
    return box_padded(__builtin_shufflevector(f64x2_to_f32x4(low), f64x2_to_f32x4(high), 0, 1, 4, 5));
}

#endif
