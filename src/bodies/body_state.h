/* Where a body is and how it moves. The state is a plain record in a copy-on-write page, so a change of
 * motion is a write in place, which makes no body, no proxy and no leaf. */
#ifndef WEFT_BODIES_BODY_STATE_H
#define WEFT_BODIES_BODY_STATE_H

#include "bodies/body.h"
#include "memory/pages.h"

/* Room for a body that changes its trajectory often. The body's leaves in the tree hold its shapes for as
 * long as its position stays within a square, so until then a change of motion leaves the tree alone. */
typedef struct fat_box {
    cpVect centre;
    cpFloat half;  /* Half the square's side. 0: there is no fat box, and the leaves follow the trajectory. */
    cpFloat speed; /* The speed that the square was sized for. */
    weft_tick expiry; /* When the body's leaves expire. */
} fat_box;

/* How a rigid body moves. Its trajectory says only where the body is, and where it came from. */
typedef struct rigid_motion {
    cpVect velocity; /* The velocity of the centre of mass. */
    cpFloat spin;
    uint64_t island; /* 0 while awake. Asleep, the lowest id in the body's island. */
    /* The farthest that the body's last turn moved one of its points. INFINITY if the body's manifolds must
     * be found anew. */
    float swing;
    uint16_t idle_ticks;
    bool is_new; /* The body was set since the last step, so its id's contacts are void. */
} rigid_motion;

/* An impulse from a lazy body may leave a rigid body far too fast, until the next step limits the speed. */
#define RIGID_MOTION_MEMBERS(M)                \
    M(VECTOR, velocity, 2, RANGE_WITHIN(1e60)) \
    M(NUMBER, spin, 2, RANGE_WITHIN(1e60))     \
    M(ID, island, 2)                           \
    M(NUMBER, swing, 2, RANGE_OF(0, INFINITY)) \
    M(UNSIGNED, idle_ticks, 2, RANGE_ANY)      \
    M(BOOL, is_new, 2)
SCHEMA(rigid_motion, RIGID_MOTION_MEMBERS)

/* The first cache line holds all that a neighbour or a ray reads of a body that does not turn. */
typedef struct body_state {
    uint8_t blocks; /* How often the body was blocked in the tick when its trajectory started. */
    bool carried;   /* The body has an entry in the table of carries. */
    bool turns;     /* The body is lazy, and has a spin. */
    bool is_rigid;

    /* Caches. */
    /* No leaf that the body could meet overlaps its fat box, so the body needs no prediction. */
    bool alone;
    uint8_t streak;    /* How many of the body's trajectories in a row were short-lived. */
    uint8_t fat_ticks; /* About how long the body's next fat box should last. */

    trajectory trajectory;

    /* Caches. */
    const body *body; /* The table of bodies holds the count. NULL in a record that is absent. */
    uint64_t stamp;   /* Differs between any two trajectories. */
    weft_pose before; /* For drawing: the pose at the last tick boundary before the trajectory's start. */

    union {
        fat_box fat;        /* A cache. */
        rigid_motion rigid; /* With is_rigid. State, with its own schema. */
        spin_plan turning;  /* With `turns`. State, with its own schema. */
    };
} body_state;

#define BODY_STATE_MEMBERS(M)         \
    M(UNSIGNED, blocks, 1, RANGE_ANY) \
    M(BOOL, carried, 1)               \
    M(BOOL, turns, 2)                 \
    M(DERIVED, is_rigid)              \
    M(CACHE, alone)                   \
    M(CACHE, streak)                  \
    M(CACHE, fat_ticks)               \
    M(PART, trajectory)               \
    M(DERIVED, body)                  \
    M(CACHE, stamp)                   \
    M(CACHE, before)                  \
    M(CACHE, fat)
SCHEMA(body_state, BODY_STATE_MEMBERS)

_Static_assert(sizeof(body_state) % CACHE_LINE == 0, "a state is whole cache lines");

/* NULL if there is no such body. */
static inline const body_state *state_find(const table *states, uint64_t id) {
    const page *p = page_at(states, id / PAGE_RECORDS);
    const body_state *s = p ? page_record(p, id, sizeof *s) : NULL;
    return s && s->body ? s : NULL;
}

/* The body must exist. This reads nothing of the record. */
static inline const body_state *state_at(const table *states, uint64_t id) {
    return page_record((const page *)table_at(states, id / PAGE_RECORDS), id, sizeof(body_state));
}

/* One unit of work for the heap. Earlier pointers into that page may now be to another layer's copy. */
static inline body_state *state_edit(heap *h, table *states, uint64_t id) {
    return pages_edit(h, states, id, sizeof(body_state));
}

/* What places a proxy's vertices in the world. */
static inline const trajectory *proxy_trajectory(const table *states, const proxy *p) {
    return p->flags & PROXY_LOCAL ? &state_at(states, p->id)->trajectory : &trajectory_at_rest;
}

/* The same, where the body's state is at hand. `s` may be NULL for a shape of the host's. */
static inline const trajectory *proxy_trajectory_in(const body_state *s, const proxy *p) {
    return p->flags & PROXY_LOCAL ? &s->trajectory : &trajectory_at_rest;
}

static inline bool state_is_awake(const body_state *s) {
    return s->trajectory.end == TRAJECTORY_ONE_TICK;
}

/* The velocity that weft_velocity reports. */
static inline cpVect state_velocity(const body_state *s) {
    return s->is_rigid ? s->rigid.velocity : s->trajectory.velocity;
}

static inline cpFloat state_spin(const body_state *s) {
    return s->is_rigid ? s->rigid.spin : s->turns ? s->turning.spin : 0;
}

/* Where a rigid body's centre of mass is. */
static inline cpVect state_center(const body_state *s, instant at, cpFloat dt) {
    return cpvadd(trajectory_position(&s->trajectory, at, dt),
                  cpvrotate(body_inertia_of(s->body)->center, s->trajectory.rotation));
}

/* Of a rigid body: the torque about its centre of mass of a unit impulse at a point. */
static inline cpFloat state_lever(const body_state *s, cpVect point, cpVect normal, instant at, cpFloat dt) {
    return cpvcross(cpvsub(point, state_center(s, at, dt)), normal);
}

/* The spin of a proxy that turns within a tick, or 0. A rigid body's trajectory does not turn. */
static inline cpFloat proxy_spin(const table *states, const proxy *p) {
    return proxy_spins(p) ? state_at(states, p->id)->turning.spin : 0;
}

/* The velocity of a point of the world that moves with a proxy. For a rigid body, this is the velocity of its
 * trajectory. */
static inline cpVect proxy_velocity_at(const table *states, const proxy *p, cpVect point, instant at,
                                       cpFloat dt) {
    const trajectory *t = proxy_trajectory(states, p);
    if (!proxy_spins(p))
        return t->velocity;
    cpVect arm = cpvsub(point, trajectory_position(t, at, dt));
    return cpvadd(t->velocity, cpvmult(cpvperp(arm), proxy_spin(states, p)));
}

/* The body's pose at the start of `tick`, which is at most one tick before the trajectory's start. An awake
 * body's trajectory holds only its final angle, so the starting pose is kept in `before`. */
static inline weft_pose state_pose_at_tick(const body_state *s, weft_tick tick, cpFloat dt) {
    instant at = {tick, 0};
    const trajectory *t = &s->trajectory;
    if (instant_before(at, t->start) || (state_is_awake(s) && tick == t->start.tick))
        return s->before;
    return (weft_pose){trajectory_position(t, at, dt),
                       t->turns ? turning_angle(&s->turning, tick, dt) : t->angle};
}

#endif
