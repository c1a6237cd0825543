#include "simulation.h"

#include <stdlib.h>

static bool exists(const simulation *run, size_t body) {
    return body == BLUEPRINT_GROUND || body < run->body_count;
}

static bool add_what_is_due(simulation *run) {
    const blueprint *plan = run->plan;
    while (run->body_count < plan->body_count && plan->bodies[run->body_count].born <= run->now) {
        if (!run->engine->add_body(run, run->body_count))
            return false;
        run->body_count++;
    }
    for (; run->joint_count < plan->joint_count; run->joint_count++) {
        const blueprint_joint *joint = &plan->joints[run->joint_count];
        if (!exists(run, joint->a) || !exists(run, joint->b))
            break;
        if (!run->engine->add_joint(run, joint))
            return false;
    }
    return true;
}

simulation *simulation_start(simulation *run) {
    run->poses = calloc(run->plan->body_count, sizeof *run->poses);
    run->velocities = calloc(run->plan->body_count, sizeof *run->velocities);
    if (!run->plan->failed && run->poses && run->velocities && add_what_is_due(run))
        return run;
    simulation_close(run);
    return NULL;
}

bool simulation_tick(simulation *run) {
    const blueprint *plan = run->plan;
    if (!add_what_is_due(run))
        return false;
    if (plan->steer) {
        if (plan->steers_by_poses)
            run->engine->read_poses(run);
        plan->steer(plan, run->now, run->poses, run->velocities);
        if (!run->engine->set_velocities(run))
            return false;
    }
    run->now++;
    return run->engine->step(run);
}

bool simulation_is_asleep(simulation *run) {
    for (size_t i = 0; i < run->body_count; i++)
        if (run->plan->bodies[i].kind != BLUEPRINT_STATIC && !run->engine->is_asleep(run, i))
            return false;
    return true;
}

void simulation_close(simulation *run) {
    if (!run)
        return;
    free(run->poses);
    free(run->velocities);
    run->engine->close(run);
}
