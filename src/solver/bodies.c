/* The stages that touch each body once. A row is one vector, so they need no kernel for each width. */
#include "solver/work.h"

/* A body's moment is at least that of a ring of this radius, in metres, so that its spin stays in range. */
#define LEAST_RADIUS 1e-9F

static f32x4 pick(i32x4 truths, f32x4 yes, f32x4 no) {
    return (f32x4)f32x4_pick(truths, (i32x4)yes, (i32x4)no);
}

/* A value as small as rounding error becomes 0. A value that has diverged, NaN included, becomes the
 * limit. */
static f32x4 tidied(f32x4 velocity) {
    f32x4 size = f32x4_abs(velocity), most = f32x4_of(SOLVER_MAX_SPEED);
    return pick(size < most, pick(size < LEAST_SPEED, f32x4_of(0), velocity), most);
}

/* 1 - exp(-x). The series is exact for the x of any useful damping, and the result stays below 1. */
static float decay_share(cpFloat x) {
    cpFloat growth = x * (1 + x * (1.0 / 2 + x * (1.0 / 6 + x * (1.0 / 24 + x * (1.0 / 120 + x / 720)))));
    return x > 1e-12 ? (float)(growth / (1 + growth)) : 0;
}

static f32x4 accelerated(const solver_work *work, uint32_t row, f32x4 velocity) {
    f32x4 mass = work->masses[row];
    return velocity - velocity * __builtin_shufflevector(mass, mass, 2, 2, 3, 3) + work->kicks[row];
}

static uint8_t flags_of(const solver_body *b) {
    uint8_t turns = b->inverse_moment > 0 || b->spin != 0 ? BODY_TURNS : 0;
    if (b->inverse_mass > 0)
        return turns | BODY_MOVES;
    return turns || b->velocity.x != 0 || b->velocity.y != 0 ? turns | BODY_IS_DRIVEN : 0;
}

void bodies_load(void *context, uint32_t first, uint32_t end) {
    solver_work *work = context;
    float h = work->h;
    for (uint32_t row = first; row < end; row++) {
        const solver_body *b = &work->tick.bodies[row];
        float most = b->inverse_mass * (1 / (LEAST_RADIUS * LEAST_RADIUS));
        f32x4 mass = {b->inverse_mass, b->inverse_moment < most ? b->inverse_moment : most, 0, 0};
        if (b->linear_damping > 0 || b->angular_damping > 0) {
            mass[2] = decay_share((cpFloat)b->linear_damping * h);
            mass[3] = decay_share((cpFloat)b->angular_damping * h);
        }
        work->masses[row] = mass;
        work->kicks[row] = (f32x4){b->acceleration.x, b->acceleration.y, b->angular_acceleration, 0} * h;
        f32x4 velocity = tidied(accelerated(work, row, (f32x4){b->velocity.x, b->velocity.y, b->spin, 0}));
        work->velocities[row] = work->free_velocities[row] = velocity;
        work->travels[row] = f32x4_of(0);
        work->body_flags[row] = flags_of(b);
    }
    for (uint32_t row = first; work->tick.joint_count && row < end; row++)
        work->rotations[row] = f32x4_of(0);
}

void bodies_clear(solver_work *work, uint32_t first, uint32_t end) {
    f32x4 *arrays[] = {work->velocities, work->free_velocities, work->travels,
                       work->rotations,  work->kicks,           work->masses};
    for (size_t i = 0; i < sizeof arrays / sizeof arrays[0]; i++)
        memset(arrays[i] + first, 0, (end - first) * sizeof(f32x4));
}

void bodies_accelerate(void *context, uint32_t first, uint32_t end) {
    const solver_work *work = context;
    f32x4 *velocities = work->velocities, *free_velocities = work->free_velocities;
    for (uint32_t row = first; row < end; row++) {
        f32x4 warm_start = velocities[row] - free_velocities[row];
        f32x4 velocity = accelerated(work, row, velocities[row]);
        free_velocities[row] = velocity;
        velocities[row] = velocity + warm_start;
    }
}

void bodies_accelerate_afresh(void *context, uint32_t first, uint32_t end) {
    const solver_work *work = context;
    for (uint32_t row = first; row < end; row++)
        work->velocities[row] = work->free_velocities[row] =
            tidied(accelerated(work, row, work->velocities[row]));
}

void bodies_move(void *context, uint32_t first, uint32_t end) {
    solver_work *work = context;
    f32x4 *velocities = work->velocities, *travels = work->travels;
    float h = work->h;
    for (uint32_t row = first; row < end; row++) {
        f32x4 velocity = tidied(velocities[row]);
        velocities[row] = velocity;
        travels[row] += velocity * h;
    }
    if (work->tick.joint_count)
        work->kernel->rotate(work, first, end);
}

void bodies_store(void *context, uint32_t first, uint32_t end) {
    const solver_work *work = context;
    _Static_assert(sizeof(solver_motion) == 2 * sizeof(f32x4), "a motion is two rows");
    for (uint32_t row = first; row < end; row++) {
        f32x4 rows[] = {tidied(work->velocities[row]), work->travels[row]};
        memcpy(&work->tick.motions[row], rows, sizeof rows);
        work->tick.motions[row].constrained =
            work->colors_taken[row] | (work->body_flags[row] & BODY_OVERFLOWS);
    }
}
