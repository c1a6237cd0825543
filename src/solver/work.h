/* What the stages of one solve share.
 *
 * A body is a row of four floats in each of several arrays: x, y, the angle, and one that is not used.
 * Constraints are sorted into groups, by colour and then by class. No two of a colour move the same body, so
 * a colour can be solved in lanes and on many threads, in any order, to the same bits. */
#ifndef WEFT_SOLVER_WORK_H
#define WEFT_SOLVER_WORK_H

#include "platform/f32x4.h"
#include "solver/solver.h"

#include <string.h>

/* Which kernel a constraint needs. Each class of contact keeps more than the one before it. */
typedef enum constraint_class {
    CLASS_PLAIN_HINGE,
    CLASS_HINGE,         /* A point in common, and a spring, motor or limit on the angle. */
    CLASS_LINE,          /* Grooves, prismatic joints and wheels. */
    CLASS_DISTANCE,      /* Pins, slides and springs. */
    CLASS_ANGLE,         /* Joints that act on angles alone. */
    CLASS_FIXED_CONTACT, /* One point, between bodies that do not turn. */
    CLASS_POINT_CONTACT,
    CLASS_EDGE_CONTACT,
    CLASS_RICH_POINT_CONTACT, /* With elasticity, rolling resistance, surface speed or strength. */
    CLASS_RICH_EDGE_CONTACT,
    CLASS_COUNT,
    CLASS_NONE = CLASS_COUNT, /* The constraint has nothing to do. */
} constraint_class;

/* Colours run in order. Constraints with an immovable end come last, so that they take priority. Each half
 * starts with an overflow colour, whose constraints may share bodies and are solved one at a time. */
enum {
    FREE_COLORS = 24,
    ANCHORED_COLORS = 8,
    FREE_OVERFLOW = 0,
    ANCHORED_OVERFLOW = FREE_COLORS + 1,
    COLOR_COUNT = FREE_COLORS + ANCHORED_COLORS + 2,
    MAX_GROUPS = COLOR_COUNT * CLASS_COUNT,
    MAX_LANES = 8,
};

/* What a constraint needs beyond its class. Kernels skip any feature that no constraint in the tick needs. */
enum {
    NEEDS_SPRING = 1,
    NEEDS_MOTOR = 2,
    NEEDS_CAP = 4, /* The joint has a `max_force` or a `max_torque`. */
    NEEDS_BOUNCE = 8,
    NEEDS_HEAVIER_MOMENT = 16,
    NEEDS_MOVING_COPY = 32,
    NEEDS_CLEARING = 64, /* The joint can move neither body. */
};

enum {
    BODY_MOVES = 1, /* Constraints can move the body. */
    BODY_TURNS = 2,
    BODY_IS_DRIVEN = 4, /* The body is immovable, and has a velocity or a spin. */
    BODY_OVERFLOWS = 8, /* The body has a constraint in the free overflow colour. */
};

/* A constraint as the graph sees it. Joints come first, and then contacts. */
typedef struct graph_edge {
    uint32_t a, b; /* Rows. */
    uint8_t class_, needs;
    bool a_moves, b_moves;
} graph_edge;

typedef enum solver_pass {
    PASS_PREPARE, /* Fills the lanes, and warm-starts. */
    PASS_WARM_START,
    PASS_FIND_BOUNCES,
    PASS_SOLVE,      /* With the bias that removes errors of position. */
    PASS_RELAX,      /* After the bodies have moved: takes that bias out of their velocities again. */
    PASS_LAST_RELAX, /* Also stores the impulses. */
    PASS_COUNT,
} solver_pass;

/* A spring and damper, as factors: impulse = mass_scale * (impulse - mass * (speed + rate * error)). */
typedef struct softness {
    float rate, mass_scale;
} softness;

typedef struct solver_work solver_work;
typedef struct constraint_group constraint_group;

/* The code for one width. A bundle is that many constraints of one group. */
typedef struct solver_kernel {
    uint32_t width;
    struct class_kernel {
        /* Over the group's bundles from `first` up to `end`. */
        void (*run)(const solver_work *work, const constraint_group *group, solver_pass pass, uint32_t first,
                    uint32_t end);
        size_t bundle_size;
    } classes[CLASS_COUNT];
    /* Works out `rotations` from `travels`. `end` is rounded up to a multiple of the width. */
    void (*rotate)(const solver_work *work, uint32_t first, uint32_t end);
} solver_kernel;

struct constraint_group {
    const solver_kernel *kernel;
    unsigned char *bundles;
    const uint32_t *edges; /* The group's constraints, in order. */
    uint32_t count;
    uint32_t first_bundle, end_bundle; /* Numbered through all groups. */
    /* Kernels write to both ends of every lane. So that threads never write to one row, a lane that is not in
     * use names `spare_row`, and each immovable end has a copy of its body, from `first_copy` on. */
    uint32_t spare_row, first_copy;
    constraint_class class_;
    uint32_t color;
};

static inline bool group_is_anchored(const constraint_group *group) {
    return group->color >= ANCHORED_OVERFLOW;
}

typedef struct color_range {
    uint32_t first_bundle, end_bundle;
    bool overflow;
} color_range;

/* Which constraints each body has. The lists are made only in a tick with a bounce. */
typedef struct bounce_work {
    uint8_t *waiting; /* By edge: whether the edge is in the queue. PASS_FIND_BOUNCES sets these. */
    uint8_t *tries;   /* By edge: the number of bounces in this substep. */
    uint32_t *queue;
    uint32_t *starts,
        *neighbors;  /* A row's edges are neighbors[starts[row]] up to neighbors[starts[row + 1]]. */
    float *impulses; /* By edge: the impulse of the bounces over the tick. */
    bool linked;
} bounce_work;

struct solver_work {
    solver_tick tick;
    const solver_kernel *kernel;
    float h, inverse_h;    /* The length of a substep, and its inverse. */
    float substeps, share; /* How many substeps a tick has, and the inverse of that. */
    float bounce_speed;
    float yield_rate;  /* How fast a joint closes its excess, or the error left by giving way. */
    float excess_kept; /* The share of an excess that this rate leaves after a tick. */
    softness free_contact, anchored_contact, joint;
    unsigned needs;

    /* The rows are, in order: the bodies, the ground, the copies of immovable ends, and the spare rows. */
    uint32_t ground_row, moving_rows, row_count;
    f32x4 *velocities;
    /* The velocity that this substep would give without constraints. What the constraints have added to that
     * is the next substep's warm start, which thus takes no pass over the constraints. */
    f32x4 *free_velocities;
    f32x4 *travels;   /* Since the tick's start. */
    f32x4 *rotations; /* Only with joints: the travel, cos(turn) - 1 and sin(turn). */
    f32x4 *kicks;     /* What acceleration adds in a substep. */
    f32x4 *masses;    /* Inverse mass and moment, and the shares of velocity and spin that damping takes. */
    uint8_t *body_flags;
    uint32_t *colors_taken;
    uint32_t *spring_counts;

    uint32_t edge_count;
    graph_edge *edges;
    uint16_t *edge_groups; /* By edge: color * CLASS_COUNT + class, or MAX_GROUPS for none. */
    uint32_t *sorted_edges;
    uint32_t group_count, color_count;
    color_range colors[COLOR_COUNT];

    bounce_work bounces;
    bool shifted; /* A bounce has moved a body since the contacts were measured. */

    constraint_group groups[MAX_GROUPS];
};

/* A number below these is rounding error, which would decay into slow denormals. */
#define LEAST_SPEED 1e-13F
#define LEAST_IMPULSE 1e-27F
/* An elastic point that carries a load bounces only if its approach exceeds this many substeps of that load.
 */
#define BOUNCE_LOADS 2.0F

static inline solver_contact *contact_of_edge(const solver_work *work, uint32_t edge) {
    return (solver_contact *)((char *)work->tick.contacts +
                              (edge - work->tick.joint_count) * work->tick.contact_stride);
}

extern const solver_kernel solver_kernel_scalar, solver_kernel_f32x4, solver_kernel_avx2;

/* bodies.c. These are loops over rows, whose context is the work. */
parallel_body bodies_load, bodies_accelerate, bodies_accelerate_afresh, bodies_move, bodies_store;
void bodies_clear(solver_work *work, uint32_t first, uint32_t end);

/* graph.c */
parallel_body graph_classify; /* Over edges. */
/* Colours the edges and lays out the groups. Returns how many bytes their bundles need. */
size_t graph_color(solver_work *work);
/* Gives the groups their bundles and their edges. */
void graph_place(solver_work *work, unsigned char *bundles);

/* bounce.c */
void bounces_resolve(solver_work *work);
/* Adds the bounces to the impulses and forces that have been stored. */
void bounces_report(solver_work *work);

#endif
