/* The stages of a solve, in order. Each is a parallel loop, and ends before the next starts. */
#include "solver/work.h"

enum {
    /* Rounding error builds up in a warm start that is carried in the velocities, so the warm start is redone
     * this often. */
    SUBSTEPS_PER_WARM_START = 8,
    /* Each is about a microsecond of work. */
    BODY_GRAIN = 512,
    EDGE_GRAIN = 512,
    CONSTRAINT_GRAIN = 128,
    BUNDLES_AT_ONCE = 16,
    /* With fewer constraints, moving the bodies between cores costs more than a second core saves. */
    LEAST_SHARED_EDGES = 1024,
};

/* A spring's frequency, in radians for each substep, and its damping ratio. At the default of 240 substeps a
 * second these are 30 Hz for contacts, and 60 Hz for joints and for contacts with what is immovable. */
#define CONTACT_FREQUENCY (CP_PI / 4)
#define CONTACT_DAMPING_RATIO 10.0
#define JOINT_FREQUENCY (CP_PI / 2)
#define JOINT_DAMPING_RATIO 2.0
/* A spring sags by the square of the substep, and with stiffer springs a tall stack or a long chain would
 * thrash. So a long tick gets this many substeps for each second, whatever the iterations, up to a limit. */
#define LEAST_SUBSTEP_RATE 120.0
#define MOST_SUBSTEPS_FOR_LENGTH 32.0
/* A rate, per second. A joint that has given way, or that starts violated, closes a tenth of its error in a
 * sixtieth of a second, as Chipmunk's do. */
#define YIELD_RATE 6.32
#define LEAST_BOUNCE_SPEED 1e-4F

int solver_substeps(int iterations, cpFloat dt) {
    int asked = (2 * iterations + 4) / 5;
    int needed = (int)cpfmin(dt * LEAST_SUBSTEP_RATE + 0.5, MOST_SUBSTEPS_FOR_LENGTH);
    return asked > needed ? asked : needed;
}

static softness softness_of(cpFloat frequency, cpFloat damping_ratio, cpFloat h) {
    cpFloat drag = 2 * damping_ratio + frequency, compliance = 1 / (frequency * drag);
    return (softness){(float)(frequency / drag / h), (float)(1 / (1 + compliance))};
}

static const solver_kernel *kernel_for(simd_level level) {
#if SIMD_BUILDS_AVX2
    if (level == SIMD_AVX2)
        return &solver_kernel_avx2;
#endif
    return level == SIMD_SCALAR ? &solver_kernel_scalar : &solver_kernel_f32x4;
}

/* `groups` is not cleared: it is most of the struct's size, and graph_color sets the groups in use. */
static void open_work(solver_work *work, const solver_tick *tick) {
    int substeps = solver_substeps(tick->iterations, tick->dt);
    cpFloat h = tick->dt / substeps;
    memset(work, 0, offsetof(solver_work, groups));
    work->tick = *tick;
    work->kernel = kernel_for(tick->simd);
    work->h = (float)h;
    work->inverse_h = (float)(1 / h);
    work->substeps = (float)substeps;
    work->share = 1 / work->substeps;
    work->bounce_speed = tick->bounce_speed > LEAST_BOUNCE_SPEED ? tick->bounce_speed : LEAST_BOUNCE_SPEED;
    work->yield_rate = (float)(YIELD_RATE / (1 + YIELD_RATE * h));
    cpFloat kept = 1;
    for (int i = 0; tick->joint_count && i < substeps; i++)
        kept = kept > 1e-9 ? kept / (1 + YIELD_RATE * h) : 0;
    work->excess_kept = (float)kept;
    work->free_contact = softness_of(CONTACT_FREQUENCY, CONTACT_DAMPING_RATIO, h);
    work->anchored_contact = softness_of(2 * CONTACT_FREQUENCY, CONTACT_DAMPING_RATIO, h);
    work->joint = softness_of(JOINT_FREQUENCY, JOINT_DAMPING_RATIO, h);
    work->ground_row = tick->body_count;
    work->edge_count = tick->joint_count + tick->contact_count;
}

/* Cuts arrays from a block. With `memory` NULL, the cutter only adds up their sizes. */
typedef struct cutter {
    unsigned char *memory;
    size_t used;
} cutter;

static void *cut(cutter *c, size_t count, size_t item_size) {
    void *array = c->memory ? c->memory + c->used : NULL;
    c->used += (count * item_size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return array;
}

/* Any edge may need a copy of a body. Rows that are not used are never touched, so they cost no cache. */
static void cut_graph(solver_work *work, cutter *c) {
    size_t bodies = (size_t)work->ground_row + 1, edges = work->edge_count;
    size_t rows = bodies + edges + (edges < MAX_GROUPS ? edges : MAX_GROUPS) + MAX_LANES;
    work->velocities = cut(c, rows, sizeof(f32x4));
    work->free_velocities = cut(c, rows, sizeof(f32x4));
    work->travels = cut(c, rows, sizeof(f32x4));
    work->rotations = cut(c, rows, sizeof(f32x4));
    work->kicks = cut(c, rows, sizeof(f32x4));
    work->masses = cut(c, rows, sizeof(f32x4));
    work->body_flags = cut(c, bodies, sizeof *work->body_flags);
    work->colors_taken = cut(c, bodies, sizeof *work->colors_taken);
    work->spring_counts = cut(c, bodies, sizeof *work->spring_counts);
    work->edges = cut(c, edges, sizeof *work->edges);
    work->edge_groups = cut(c, edges, sizeof *work->edge_groups);
    work->sorted_edges = cut(c, edges, sizeof *work->sorted_edges);
}

static void cut_bounces(solver_work *work, cutter *c) {
    if (!(work->needs & NEEDS_BOUNCE))
        return;
    bounce_work *b = &work->bounces;
    size_t edges = work->edge_count;
    b->waiting = cut(c, edges, sizeof *b->waiting);
    b->tries = cut(c, edges, sizeof *b->tries);
    b->queue = cut(c, edges, sizeof *b->queue);
    b->starts = cut(c, (size_t)work->ground_row + 3, sizeof *b->starts);
    b->neighbors = cut(c, 2 * edges, sizeof *b->neighbors);
    b->impulses = cut(c, edges, sizeof *b->impulses);
}

static bool reserve(heap *h, struct solver_block *block, size_t size) {
    if (size <= block->size)
        return true;
    size = (size + size / 2 + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    void *memory = system_alloc(h, size, CACHE_LINE);
    if (!memory)
        return false;
    system_free(h, block->memory, block->size);
    *block = (struct solver_block){memory, size};
    return true;
}

void solver_free(solver *s, heap *h) {
    system_free(h, s->graph.memory, s->graph.size);
    system_free(h, s->lanes.memory, s->lanes.size);
    *s = (solver){0};
}

typedef struct pass_context {
    solver_work *work;
    solver_pass pass;
} pass_context;

typedef struct stages {
    solver_work *work;
    parallel_team *team; /* NULL when the logic thread works alone. */
    pass_context passes[PASS_COUNT];
} stages;

static void run_loop(const stages *s, parallel_loop loop) {
    if (s->team)
        parallel_run(s->team, loop);
    else if (loop.first < loop.end)
        loop.body(loop.context, loop.first, loop.end);
}

static void run_bodies(const stages *s, parallel_body *body, uint32_t end) {
    run_loop(s, (parallel_loop){body, s->work, 0, end, BODY_GRAIN});
}

static void run_bundles(void *context, uint32_t first, uint32_t end) {
    const pass_context *p = context;
    const constraint_group *group = p->work->groups;
    for (; first < end; group++) {
        if (group->end_bundle <= first)
            continue;
        uint32_t stop = end < group->end_bundle ? end : group->end_bundle;
        /* In small runs, a pass that goes over its bundles twice finds them in the nearest cache the second
         * time. */
        uint32_t most = p->pass == PASS_PREPARE || p->pass == PASS_LAST_RELAX ? BUNDLES_AT_ONCE : UINT32_MAX;
        while (first < stop) {
            uint32_t at = first - group->first_bundle, count = stop - first < most ? stop - first : most;
            group->kernel->classes[group->class_].run(p->work, group, p->pass, at, at + count);
            first += count;
        }
    }
}

static void run_pass(stages *s, solver_pass pass) {
    const solver_work *work = s->work;
    uint32_t grain = CONSTRAINT_GRAIN / work->kernel->width;
    if (!s->team && work->color_count) {
        run_bundles(&s->passes[pass], 0, work->colors[work->color_count - 1].end_bundle);
        return;
    }
    for (uint32_t i = 0; i < work->color_count; i++) {
        color_range color = work->colors[i];
        run_loop(s, (parallel_loop){run_bundles, &s->passes[pass], color.first_bundle, color.end_bundle,
                                    color.overflow ? UINT32_MAX : grain});
    }
}

static bool prepare(solver *scratch, heap *h, stages *s) {
    solver_work *work = s->work;
    cutter c = {0};
    cut_graph(work, &c);
    if (!reserve(h, &scratch->graph, c.used))
        return false;
    cut_graph(work, &(cutter){scratch->graph.memory, 0});
    run_bodies(s, bodies_load, work->ground_row);
    bodies_clear(work, work->ground_row, work->ground_row + 1);
    work->body_flags[work->ground_row] = 0;
    run_loop(s, (parallel_loop){graph_classify, work, 0, work->edge_count, EDGE_GRAIN});

    size_t bundle_bytes = graph_color(work);
    c = (cutter){NULL, bundle_bytes};
    cut_bounces(work, &c);
    if (!reserve(h, &scratch->lanes, c.used))
        return false;
    cut_bounces(work, &(cutter){scratch->lanes.memory, bundle_bytes});
    graph_place(work, scratch->lanes.memory);
    bodies_clear(work, work->ground_row + 1, work->row_count + MAX_LANES - 1);
    if (work->needs & NEEDS_BOUNCE)
        memset(work->bounces.waiting, 0, work->edge_count);
    run_pass(s, PASS_PREPARE);
    return true;
}

bool solver_solve(solver *scratch, heap *h, parallel_team *team, const solver_tick *tick) {
    solver_work work;
    open_work(&work, tick);
    stages s = {&work, team->size > 1 && work.edge_count >= LEAST_SHARED_EDGES ? team : NULL};
    for (solver_pass pass = 0; pass < PASS_COUNT; pass++)
        s.passes[pass] = (pass_context){&work, pass};
    if (!prepare(scratch, h, &s))
        return false;

    for (int substep = 0, last = solver_substeps(tick->iterations, tick->dt) - 1; substep <= last;
         substep++) {
        if (substep % SUBSTEPS_PER_WARM_START) {
            run_bodies(&s, bodies_accelerate, work.moving_rows);
        } else if (substep) {
            run_bodies(&s, bodies_accelerate_afresh, work.moving_rows);
            run_pass(&s, PASS_WARM_START);
        }
        if (work.needs & NEEDS_BOUNCE) {
            run_pass(&s, PASS_FIND_BOUNCES);
            bounces_resolve(&work);
        }
        run_pass(&s, PASS_SOLVE);
        run_bodies(&s, bodies_move, work.moving_rows);
        run_pass(&s, substep < last ? PASS_RELAX : PASS_LAST_RELAX);
    }

    run_bodies(&s, bodies_store, work.ground_row);
    for (uint32_t at = 0; work.needs & NEEDS_CLEARING && at < tick->joint_count; at++)
        if (work.edges[at].class_ == CLASS_NONE)
            tick->joint_states[at] = (solver_joint_state){.click = tick->joint_states[at].click};
    bounces_report(&work);
    return true;
}
