#include "geometry/trajectory.h"

#include "platform/maths.h"

#define MAX_TICKS_AHEAD 1e15
/* The part of a tick by which rounding may carry a whole number of ticks over. */
#define TICK_ROUNDING 1e-10

const trajectory trajectory_at_rest = {.duration = INFINITY, .rotation = {1, 0}};

instant instant_beyond(weft_tick tick, cpFloat offset, cpFloat dt) {
    cpFloat ticks = cpffloor(offset / dt);
    if (!(ticks < MAX_TICKS_AHEAD))
        return (instant){WEFT_FOREVER, 0};
    return (instant){tick + (weft_tick)ticks, cpfclamp(offset - ticks * dt, 0, dt)};
}

cpVect trajectory_rotation(cpFloat angle) {
    return angle == 0 ? cpv(1, 0) : maths_direction(angle);
}

trajectory trajectory_standing(weft_pose pose, instant now) {
    return (trajectory){.origin = pose.position,
                        .start = now,
                        .duration = INFINITY,
                        .rotation = trajectory_rotation(pose.angle),
                        .angle = pose.angle};
}

void trajectory_aim(trajectory *t, cpVect target, cpFloat speed) {
    cpVect way = cpvsub(target, t->origin);
    cpFloat distance = cpvlength(way);
    t->velocity = distance > 0 ? cpvmult(cpv(way.x / distance, way.y / distance), speed) : cpvzero;
    t->duration = distance / speed;
    t->target = target;
    /* At a tiny speed the duration overflows, and the body never arrives. */
    t->end = isfinite(t->duration) ? TRAJECTORY_ARRIVES : TRAJECTORY_ENDLESS;
}

instant trajectory_end_time(const trajectory *t, cpFloat dt) {
    instant when = instant_after(t->start, t->duration, dt);
    bool ends_a_tick =
        when.tick > t->start.tick && when.tick != WEFT_FOREVER && when.offset <= TICK_ROUNDING * dt;
    return ends_a_tick ? (instant){when.tick - 1, dt} : when;
}
