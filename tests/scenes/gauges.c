#include "gauges.h"

#include <stdlib.h>

static bool poses_are_finite(const simulation *run) {
    for (size_t i = 0; i < run->body_count; i++)
        if (!isfinite(run->poses[i].position.x + run->poses[i].position.y + run->poses[i].angle))
            return false;
    return true;
}

void gauges_read(const gauge gauges[MAX_GAUGES], simulation *run, readings *so_far) {
    const weft_tick end = run->plan->ticks;
    const weft_tick first_read[] = {
        [GAUGE_AT_END] = end, [GAUGE_AT_WORST] = 1, [GAUGE_AT_PEAK] = end - end / 4};
    bool has_poses = false, is_finite = true;
    for (size_t i = 0; i < MAX_GAUGES && gauges[i].name; i++) {
        if (run->now < first_read[gauges[i].when])
            continue;
        if (!has_poses) {
            run->engine->read_poses(run);
            is_finite = poses_are_finite(run);
            has_poses = true;
        }
        cpFloat value = is_finite ? gauges[i].read(run) : NAN;
        if (gauges[i].when != GAUGE_AT_PEAK) {
            if (isnan(value) || value > so_far->values[i])
                so_far->values[i] = value;
        } else if (run->now == first_read[GAUGE_AT_PEAK] || isnan(value) || value < so_far->least[i]) {
            so_far->least[i] = value;
            so_far->values[i] = fabs(value);
        }
    }
}

cpFloat gauge_drift(const simulation *run) {
    cpFloat drift = 0;
    for (size_t i = 0; i < run->body_count; i++)
        drift = fmax(drift, cpvdist(run->poses[i].position, run->plan->bodies[i].position));
    return drift;
}

static cpVect anchor_now(const simulation *run, const blueprint_joint *joint, size_t body) {
    weft_pose pose = body == BLUEPRINT_GROUND ? (weft_pose){0} : run->poses[body];
    return cpvadd(pose.position,
                  cpvrotate(blueprint_anchor(run->plan, joint, body), weft_direction(pose.angle)));
}

cpFloat gauge_joint_gap(const simulation *run) {
    cpFloat gap = 0;
    for (size_t i = 0; i < run->joint_count; i++) {
        const blueprint_joint *joint = &run->plan->joints[i];
        gap = fmax(gap, cpvdist(anchor_now(run, joint, joint->a), anchor_now(run, joint, joint->b)));
    }
    return gap;
}

static int by_x(const void *a, const void *b) {
    const cpVect *first = a, *second = b;
    return (first->x > second->x) - (first->x < second->x);
}

cpFloat gauge_crowding(const simulation *run, size_t first, cpFloat spacing) {
    size_t count = run->body_count - first;
    cpVect *points = calloc(count, sizeof *points);
    if (!points)
        return NAN;
    for (size_t i = 0; i < count; i++)
        points[i] = run->poses[first + i].position;
    qsort(points, count, sizeof *points, by_x);
    cpFloat closest = spacing;
    for (size_t i = 0; i < count; i++)
        for (size_t j = i + 1; j < count && points[j].x - points[i].x < closest; j++)
            if (cpvnear(points[i], points[j], closest))
                closest = cpvdist(points[i], points[j]);
    free(points);
    return spacing - closest;
}
