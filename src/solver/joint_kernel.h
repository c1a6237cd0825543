/* Joints in lanes. Unlike a contact's, their arms turn with the bodies in each substep. */
#ifndef WEFT_SOLVER_JOINT_KERNEL_H
#define WEFT_SOLVER_JOINT_KERNEL_H

#include "solver/joint_setup.h"
#include "solver/lane_bodies.h"

/* A smaller excess, in metres or radians, is left to the joint's spring. */
#define LEAST_EXCESS 0.0005F

typedef struct joint_lanes {
    lane_ends ends;
    lanes inverse_moment_a, inverse_moment_b;
    lane_vector excess; /* A length in x and an angle in y: see solver_joint_state. */
    JOINT_MEMBERS(lanes, lane_vector)
} joint_lanes;

/* A bundle ends after the last member that its class uses. */
#define JOINT_SIZE(class_)                                             \
    ((class_) == CLASS_PLAIN_HINGE ? offsetof(joint_lanes, given_push) \
     : (class_) == CLASS_LINE      ? sizeof(joint_lanes)               \
                                   : offsetof(joint_lanes, cross_error))

/* What a pass needs from the solver_work, read once. */
typedef struct joint_rules {
    f32x4 *velocities;
    const f32x4 *rotations, *travels;
    float inverse_h, yield_rate;
    softness soft; /* The relaxing pass has no rate, and a scale of 1. */
    unsigned needs;
    /* A joint of this bundle may have a cap or an excess. If none does, simpler code gives the same
     * result. */
    bool yields;
} joint_rules;

/* Where the anchors are now. */
typedef struct anchor_lanes {
    lane_vector arm_a, arm_b;
    lane_vector shift;  /* The change of the offset, since the tick's start. */
    lane_vector turn_a; /* cos(turn) - 1 and sin(turn). */
} anchor_lanes;

/* How far a turn moves the end of a vector. */
LANES_INLINE lane_vector swing_of(lane_vector v, lane_vector turn) {
    return (lane_vector){turn.x * v.x - turn.y * v.y, turn.y * v.x + turn.x * v.y};
}

LANES_INLINE anchor_lanes find_anchors(const joint_rules *rules, const joint_lanes *j) {
    lane_pair poses = gather_ends(rules->rotations, &j->ends);
    lane_vector turn_a = {poses.a.z, poses.a.w}, turn_b = {poses.b.z, poses.b.w};
    lane_vector swing_a = swing_of(j->arm_a, turn_a), swing_b = swing_of(j->arm_b, turn_b);
    return (anchor_lanes){lane_add(j->arm_a, swing_a), lane_add(j->arm_b, swing_b),
                          lane_add(pair_difference(&poses), lane_sub(swing_b, swing_a)), turn_a};
}

LANES_INLINE void twist_apart(lane_pair *v, const joint_lanes *j, lanes on_a, lanes on_b) {
    v->a.z -= j->inverse_moment_a * on_a;
    v->b.z += j->inverse_moment_b * on_b;
}

/* How much of an error a joint's spring holds: what is left after the excess, up to the slack. */
typedef struct leeway {
    lanes excess, slack;
} leeway;

LANES_INLINE lanes held_part(lanes size, leeway give) {
    return lanes_clamp(size - give.excess, lanes_of(0), give.slack);
}

/* The speed that corrects an error of this size, per unit of error. For the part that the spring holds, the
 * speed is a bias, which the relaxing pass takes back. For the rest, the speed is a real velocity, so that a
 * joint that gives way moves as a force would. */
LANES_INLINE lanes mending_rate(const joint_rules *rules, lanes size, leeway give) {
    lanes held = lanes_min(held_part(size, give) / size, lanes_of(1));
    return held * rules->soft.rate + (1 - held) * rules->yield_rate;
}

LANES_INLINE lanes mending_speed(const joint_rules *rules, lanes error, leeway give) {
    if (rules->yields)
        return error * mending_rate(rules, lanes_abs(error), give);
    return error * rules->soft.rate;
}

/* What to scale a vector by to bring it within a cap. */
LANES_INLINE lanes capping(lane_vector impulse, lanes cap) {
    return lanes_min(cap / lane_length(impulse), lanes_of(1));
}

/* The impulse of one limit, before clamping. A limit that is not reached lets this substep close the gap. */
LANES_INLINE lanes limit_impulse(const joint_rules *rules, leeway give, lane_mask open, lanes gap,
                                 lanes speed, lanes mass, lanes before) {
    lanes bias = lanes_pick(open, gap * rules->inverse_h, mending_speed(rules, gap, give));
    return lanes_pick(open, lanes_of(1), lanes_of(rules->soft.mass_scale)) * (before - mass * (speed + bias));
}

LANES_INLINE lanes coordinate_impulse(const joint_lanes *j) {
    return j->spring_impulse + j->motor_impulse + j->limit_impulse;
}

/* Solves the spring, the motor and then the limits, so that the limits take priority. Returns the impulse
 * that they add. */
LANES_INLINE lanes solve_coordinate(const joint_rules *rules, joint_lanes *j, lanes speed, lanes inverse_mass,
                                    lanes excess, bool relax) {
    lanes zero = lanes_of(0), added = zero, mass = lane_mass(inverse_mass);
    if (rules->needs & NEEDS_SPRING) {
        if (!relax)
            j->spring_pull = j->stiffness * (j->stretch + j->change);
        added = -(j->spring_pull + j->damping * speed + j->spring_impulse) / (1 + j->damping * inverse_mass);
        j->spring_impulse += added;
        speed += inverse_mass * added;
    }
    if (rules->needs & NEEDS_MOTOR) {
        lanes before = j->motor_impulse;
        j->motor_impulse = lanes_clamp(before - mass * (speed - j->motor_speed), -j->motor_cap, j->motor_cap);
        added += j->motor_impulse - before;
        speed += inverse_mass * (j->motor_impulse - before);
    }
    lanes before = j->limit_impulse, lower_gap = j->lower_gap + j->change,
          upper_gap = j->upper_gap - j->change;
    leeway give = {excess, j->limit_slack};
    lanes lower =
        limit_impulse(rules, give, (lower_gap > 0) & (j->limit_floor == 0), lower_gap, speed, mass, before);
    lanes upper = limit_impulse(rules, give, upper_gap > 0, upper_gap, -speed, mass, -before);
    lanes after = lanes_clamp(lower, j->limit_floor, j->limit_cap) - lanes_clamp(upper, zero, j->limit_cap);
    j->limit_impulse = lanes_pick(mass > 0, after, zero);
    return added + (j->limit_impulse - before);
}

/* turn(b) - factor * turn(a), since the tick's start. */
LANES_INLINE lanes turn_between(const joint_rules *rules, const joint_lanes *j, lanes factor) {
    lane_pair travels = gather_ends(rules->travels, &j->ends);
    return travels.b.z - factor * travels.a.z;
}

/* The inverse of the 2 x 2 matrix that gives the anchors' relative velocity for an impulse, times a scale. */
typedef struct point_mass {
    lanes xx, xy, yy;
} point_mass;

LANES_INLINE point_mass point_mass_of(const joint_lanes *j, const anchor_lanes *at, float scale) {
    lanes linear = j->ends.inverse_mass_a + j->ends.inverse_mass_b;
    lane_vector a = lane_scale(at->arm_a, j->inverse_moment_a),
                b = lane_scale(at->arm_b, j->inverse_moment_b);
    lanes xx = linear + (a.y * at->arm_a.y + b.y * at->arm_b.y),
          yy = linear + (a.x * at->arm_a.x + b.x * at->arm_b.x);
    lanes xy = a.x * at->arm_a.y + b.x * at->arm_b.y;
    lanes inverse = scale / lanes_max(xx * yy - xy * xy, lanes_of(1e-30F));
    return (point_mass){yy * inverse, xy * inverse, xx * inverse};
}

LANES_INLINE lane_vector point_impulse(point_mass m, lane_vector speed) {
    return (lane_vector){m.xx * speed.x + m.xy * speed.y, m.xy * speed.x + m.yy * speed.y};
}

/* Where the point's impulse is below its cap, the angle is solved as one block with the point's response. A
 * long limb then meets its limit, or follows its motor, in one pass. Returns the angle's added impulse, and
 * corrects the point's impulse. */
LANES_INLINE lanes solve_hinge_angle(const joint_rules *rules, joint_lanes *j, const anchor_lanes *at,
                                     point_mass m, lanes spin, lane_vector *impulse, bool relax) {
    lane_vector arms =
        lane_add(lane_scale(at->arm_a, j->inverse_moment_a), lane_scale(at->arm_b, j->inverse_moment_b));
    lane_vector coupling = {-arms.y, arms.x};
    if (rules->needs & NEEDS_CAP) {
        lanes holds = lanes_pick(lane_dot(*impulse, *impulse) < j->cap * j->cap, lanes_of(1), lanes_of(0));
        coupling = lane_scale(coupling, holds);
    }
    lane_vector answer = point_impulse(m, coupling);
    lanes free = j->inverse_moment_a + j->inverse_moment_b;
    lanes inverse_moment = lanes_max(free - lane_dot(coupling, answer), free * 1e-4F);
    spin += lane_dot(coupling, lane_sub(*impulse, j->impulse));
    lanes added = solve_coordinate(rules, j, spin, inverse_moment, j->excess.y, relax);
    *impulse = lane_sub(*impulse, lane_scale(answer, added));
    return added;
}

LANES_INLINE void solve_hinges(const joint_rules *rules, joint_lanes *j, bool relax, bool plain) {
    anchor_lanes at = find_anchors(rules, j);
    point_mass m = point_mass_of(j, &at, rules->soft.mass_scale);
    lane_pair v = gather_ends(rules->velocities, &j->ends);
    if (!relax) {
        twist_apart(&v, j, lane_cross(at.arm_a, j->impulse) - j->given_torque_a,
                    lane_cross(at.arm_b, j->impulse) - j->given_torque_b);
    } else if (!plain) {
        j->change = turn_between(rules, j, lanes_of(1));
    }
    lane_vector speed = {(v.b.x - v.b.z * at.arm_b.y) - (v.a.x - v.a.z * at.arm_a.y),
                         (v.b.y + v.b.z * at.arm_b.x) - (v.a.y + v.a.z * at.arm_a.x)};
    lane_vector error = lane_add(j->offset, at.shift);
    bool capped = !plain && rules->needs & NEEDS_CAP;
    leeway give = {j->excess.x, plain ? lanes_of(INFINITY) : j->slack};
    if (rules->yields)
        speed = lane_add(speed, lane_scale(error, mending_rate(rules, lane_length(error), give)));
    else if (!relax)
        speed = lane_add(speed, lane_scale(error, lanes_of(rules->soft.rate)));
    lane_vector impulse =
        lane_sub(lane_scale(j->impulse, lanes_of(rules->soft.mass_scale)), point_impulse(m, speed));
    if (!plain) {
        lanes twist = solve_hinge_angle(rules, j, &at, m, v.b.z - v.a.z, &impulse, relax);
        twist_apart(&v, j, twist, twist);
    }
    if (capped)
        impulse = lane_scale(impulse, capping(impulse, j->cap));
    lane_vector added = lane_sub(impulse, j->impulse);
    lanes torque_a = lane_cross(at.arm_a, added), torque_b = lane_cross(at.arm_b, added);
    push_apart(&v, &j->ends, added);
    twist_apart(&v, j, torque_a, torque_b);
    scatter_ends(rules->velocities, &j->ends, v);
    j->impulse = impulse;
    j->given_torque_a = relax ? j->given_torque_a + torque_a : lane_cross(at.arm_a, impulse);
    j->given_torque_b = relax ? j->given_torque_b + torque_b : lane_cross(at.arm_b, impulse);
    if (relax)
        j->total = lane_add(j->total, impulse);
}

LANES_INLINE void warm_start_hinges(const joint_rules *rules, joint_lanes *j, bool plain) {
    anchor_lanes at = find_anchors(rules, j);
    lane_pair v = gather_ends(rules->velocities, &j->ends);
    j->given_torque_a = lane_cross(at.arm_a, j->impulse);
    j->given_torque_b = lane_cross(at.arm_b, j->impulse);
    push_apart(&v, &j->ends, j->impulse);
    twist_apart(&v, j, j->given_torque_a, j->given_torque_b);
    if (!plain)
        twist_apart(&v, j, coordinate_impulse(j), coordinate_impulse(j));
    scatter_ends(rules->velocities, &j->ends, v);
}

/* One direction in which a joint acts, with the lever of each body. */
typedef struct direction_lanes {
    lane_vector along;
    lanes lever_a, lever_b;
} direction_lanes;

LANES_INLINE direction_lanes direction_of(lane_vector along, lane_vector arm_a, lane_vector arm_b) {
    return (direction_lanes){along, lane_cross(arm_a, along), lane_cross(arm_b, along)};
}

LANES_INLINE lanes speed_along(const direction_lanes *d, const lane_pair *v) {
    return lane_dot(d->along, pair_difference(v)) + (d->lever_b * v->b.z - d->lever_a * v->a.z);
}

LANES_INLINE lanes inverse_mass_along(const direction_lanes *d, const joint_lanes *j) {
    return j->ends.inverse_mass_a + j->ends.inverse_mass_b +
           (j->inverse_moment_a * d->lever_a * d->lever_a + j->inverse_moment_b * d->lever_b * d->lever_b);
}

/* Applies an impulse to the bodies, and adds it to the joint's `given_` totals. */
LANES_INLINE void give(lane_pair *v, joint_lanes *j, lane_vector push, lanes torque_a, lanes torque_b) {
    push_apart(v, &j->ends, push);
    twist_apart(v, j, torque_a, torque_b);
    j->given_push = lane_add(j->given_push, push);
    j->given_torque_a += torque_a;
    j->given_torque_b += torque_b;
}

LANES_INLINE void give_along(lane_pair *v, joint_lanes *j, const direction_lanes *d, lanes impulse) {
    give(v, j, lane_scale(d->along, impulse), d->lever_a * impulse, d->lever_b * impulse);
}

/* Applies what is still needed for the `given_` totals to reach this impulse. */
LANES_INLINE void give_up_to(lane_pair *v, joint_lanes *j, lane_vector push, lanes torque_a, lanes torque_b) {
    give(v, j, lane_sub(push, j->given_push), torque_a - j->given_torque_a, torque_b - j->given_torque_b);
}

LANES_INLINE void forget_given(joint_lanes *j) {
    j->given_push = (lane_vector){lanes_of(0), lanes_of(0)};
    j->given_torque_a = j->given_torque_b = lanes_of(0);
}

LANES_INLINE void solve_distances(const joint_rules *rules, joint_lanes *j, solver_pass pass) {
    anchor_lanes at = find_anchors(rules, j);
    lane_vector offset = lane_add(j->offset, at.shift);
    lanes length = lane_length(offset);
    lane_mask has_length = length > 1e-15F;
    lane_vector along = {lanes_pick(has_length, offset.x / length, lanes_of(1)),
                         lanes_pick(has_length, offset.y / length, lanes_of(0))};
    direction_lanes d = direction_of(along, at.arm_a, at.arm_b);
    /* The difference of the squares, over the sum: a long rope's two lengths would cancel. */
    j->change =
        lane_dot(at.shift, lane_add(offset, j->offset)) / lanes_max(length + j->axis.x, lanes_of(1e-15F));
    lane_pair v = gather_ends(rules->velocities, &j->ends);
    if (pass != PASS_RELAX) {
        lanes impulse = coordinate_impulse(j);
        give_up_to(&v, j, lane_scale(along, impulse), d.lever_a * impulse, d.lever_b * impulse);
    }
    if (pass != PASS_WARM_START)
        give_along(&v, j, &d,
                   solve_coordinate(rules, j, speed_along(&d, &v), inverse_mass_along(&d, j), j->excess.x,
                                    pass == PASS_RELAX));
    if (pass == PASS_RELAX)
        j->total.x += coordinate_impulse(j);
    scatter_ends(rules->velocities, &j->ends, v);
}

LANES_INLINE void solve_angles(const joint_rules *rules, joint_lanes *j, solver_pass pass) {
    lanes factor = j->axis.x, added = coordinate_impulse(j);
    if (pass == PASS_RELAX)
        j->change = turn_between(rules, j, factor);
    lane_pair v = gather_ends(rules->velocities, &j->ends);
    if (pass != PASS_WARM_START)
        added = solve_coordinate(rules, j, v.b.z - factor * v.a.z,
                                 j->inverse_moment_a * factor * factor + j->inverse_moment_b, j->excess.y,
                                 pass == PASS_RELAX);
    twist_apart(&v, j, factor * added, added);
    if (pass == PASS_RELAX)
        j->total.x += coordinate_impulse(j);
    scatter_ends(rules->velocities, &j->ends, v);
}

/* Solves the anchor's offset across the axis and the angle as one block, as for a hinge. */
LANES_INLINE void solve_across(const joint_rules *rules, joint_lanes *j, lane_pair *v,
                               const direction_lanes *across, lanes error) {
    lanes scale = lanes_of(rules->soft.mass_scale), one = lanes_of(1);
    lanes mass = scale * lane_mass(inverse_mass_along(across, j));
    lanes push = scale * j->impulse.x - mass * (speed_along(across, v) +
                                                mending_speed(rules, error, (leeway){j->excess.x, j->slack}));
    lanes coupling = j->inverse_moment_a * across->lever_a + j->inverse_moment_b * across->lever_b;
    coupling = lanes_pick(lanes_abs(push) < j->cap, coupling, lanes_of(0));

    lanes free = j->inverse_moment_a + j->inverse_moment_b;
    lanes moment = lane_mass(lanes_max(free - coupling * mass * coupling, free * 1e-4F));
    lanes angle_error = j->angle_held * (j->angle_error + turn_between(rules, j, one));
    lanes spin = v->b.z - v->a.z + coupling * (push - j->impulse.x) - j->angle_speed +
                 mending_speed(rules, angle_error, (leeway){j->excess.y, j->angle_slack});
    lanes twist = lanes_pick(j->angle_held > 0, scale, one) * (j->impulse.y - moment * spin);
    twist = lanes_clamp(twist, -j->angle_cap, j->angle_cap) - j->impulse.y;
    push = push - mass * coupling * twist - j->impulse.x;

    j->impulse = lane_add(j->impulse, (lane_vector){push, twist});
    give(v, j, lane_scale(across->along, push), across->lever_a * push + twist,
         across->lever_b * push + twist);
}

LANES_INLINE lanes error_across(const joint_lanes *j, const anchor_lanes *at) {
    return j->cross_error + (lane_cross(j->axis, at->shift) +
                             lane_cross(swing_of(j->axis, at->turn_a), lane_add(j->offset, at->shift)));
}

LANES_INLINE void solve_lines(const joint_rules *rules, joint_lanes *j, solver_pass pass) {
    anchor_lanes at = find_anchors(rules, j);
    lane_vector offset = lane_add(j->offset, at.shift), swing = swing_of(j->axis, at.turn_a);
    lane_vector axis = lane_add(j->axis, swing), arm_a = lane_add(at.arm_a, offset);
    direction_lanes along = direction_of(axis, arm_a, at.arm_b);
    direction_lanes across = direction_of((lane_vector){-axis.y, axis.x}, arm_a, at.arm_b);
    j->change = lane_dot(j->axis, at.shift) + lane_dot(swing, offset);
    lane_pair v = gather_ends(rules->velocities, &j->ends);
    if (pass != PASS_RELAX) {
        lane_vector push =
            lane_add(lane_scale(axis, coordinate_impulse(j)), lane_scale(across.along, j->impulse.x));
        give_up_to(&v, j, push, lane_cross(arm_a, push) + j->impulse.y,
                   lane_cross(at.arm_b, push) + j->impulse.y);
    }
    if (pass != PASS_WARM_START) {
        give_along(&v, j, &along,
                   solve_coordinate(rules, j, speed_along(&along, &v), inverse_mass_along(&along, j),
                                    j->excess.x, pass == PASS_RELAX));
        solve_across(rules, j, &v, &across, error_across(j, &at));
    }
    if (pass != PASS_WARM_START && rules->needs & NEEDS_CAP) {
        lanes cut = capping((lane_vector){j->impulse.x, j->limit_impulse}, j->cap) - 1;
        give_along(&v, j, &across, cut * j->impulse.x);
        give_along(&v, j, &along, cut * j->limit_impulse);
        j->impulse.x += cut * j->impulse.x;
        j->limit_impulse += cut * j->limit_impulse;
    }
    if (pass == PASS_RELAX)
        j->total = lane_add(j->total, (lane_vector){coordinate_impulse(j), j->impulse.x});
    scatter_ends(rules->velocities, &j->ends, v);
}

/* A joint's error, and the most of that error which the joint's spring can hold. Each is a length in x, and
 * an angle in y. */
typedef struct joint_error {
    lane_vector size, slack;
} joint_error;

LANES_INLINE joint_error error_of(const joint_lanes *j, const anchor_lanes *at, lanes turn,
                                  constraint_class class_) {
    const lanes zero = lanes_of(0);
    if (class_ == CLASS_PLAIN_HINGE)
        return (joint_error){{lane_length(lane_add(j->offset, at->shift)), zero}, {lanes_of(INFINITY), zero}};
    lanes below = -(j->lower_gap + j->change), above = j->change - j->upper_gap;
    lanes outside =
        lanes_pick(j->limit_floor < 0, lanes_abs(below), lanes_max(lanes_max(below, above), zero));
    if (class_ == CLASS_HINGE)
        return (joint_error){{lane_length(lane_add(j->offset, at->shift)), outside},
                             {j->slack, j->limit_slack}};
    if (class_ == CLASS_DISTANCE)
        return (joint_error){{outside, zero}, {j->limit_slack, zero}};
    if (class_ == CLASS_ANGLE)
        return (joint_error){{zero, outside}, {zero, j->limit_slack}};
    return (joint_error){{lanes_max(lanes_abs(error_across(j, at)), outside),
                          j->angle_held * lanes_abs(j->angle_error + turn)},
                         {j->slack, j->angle_slack}};
}

LANES_INLINE lanes excess_over(lanes size, lanes strain) {
    return lanes_pick(size - strain > LEAST_EXCESS, size - strain, lanes_of(0));
}

LANES_INLINE void find_excess(const solver_work *work, const constraint_group *group, uint32_t bundle,
                              joint_lanes *j, constraint_class class_) {
    size_t states[LANE_COUNT];
    EACH_LANE (lane)
        states[lane] = edge_in(group, bundle, lane) * sizeof(solver_joint_state);
    lane_rows strain = lanes_gather(&work->tick.joint_states->strain, states);
    lane_vector size = error_of(j, &(anchor_lanes){0}, lanes_of(0), class_).size;
    j->excess = (lane_vector){excess_over(size.x, strain.x), excess_over(size.y, strain.y)};
}

LANES_INLINE void store_strains(const solver_work *work, const constraint_group *group, uint32_t bundle,
                                const joint_lanes *j, constraint_class class_) {
    const joint_rules rules = {.rotations = work->rotations, .travels = work->travels};
    anchor_lanes at = find_anchors(&rules, j);
    joint_error error = error_of(j, &at, turn_between(&rules, j, lanes_of(1)), class_);
    lanes length =
        lane_kept(held_part(error.size.x, (leeway){j->excess.x * work->excess_kept, error.slack.x}));
    lanes angle =
        lane_kept(held_part(error.size.y, (leeway){j->excess.y * work->excess_kept, error.slack.y}));
    for (uint32_t lane = 0, used = lanes_in_use(group, bundle); lane < used; lane++)
        work->tick.joint_states[group->edges[bundle * LANE_COUNT + lane]].strain =
            (solver_vector){lanes_get(length, lane), lanes_get(angle, lane)};
}

/* Copies the members from `first` up to `end`, which are offsets in joint_numbers, between the two layouts.
 * The copy takes four members at a time, and the last four overlap those before them. */
LANES_INLINE void transpose_joints(joint_lanes *j, joint_numbers *numbers, size_t first, size_t end,
                                   bool to_lanes) {
    size_t offsets[LANE_COUNT];
    EACH_LANE (lane)
        offsets[lane] = lane * sizeof *numbers;
    for (size_t next = first; next < end; next += sizeof(f32x4)) {
        size_t at = next + sizeof(f32x4) <= end ? next : end - sizeof(f32x4);
        lanes *members = (lanes *)((char *)j + offsetof(joint_lanes, arm_a) + at * LANE_COUNT);
        if (to_lanes) {
            lane_rows rows = lanes_gather((char *)numbers + at, offsets);
            members[0] = rows.x;
            members[1] = rows.y;
            members[2] = rows.z;
            members[3] = rows.w;
        } else {
            lanes_scatter((char *)numbers + at, offsets,
                          (lane_rows){members[0], members[1], members[2], members[3]});
        }
    }
}

LANES_INLINE void prepare_joints(const solver_work *work, const constraint_group *group, uint32_t bundle,
                                 joint_lanes *j, constraint_class class_) {
    joint_numbers numbers[LANE_COUNT];
    uint32_t used = lanes_in_use(group, bundle);
    prefetch_records(group, bundle, work->tick.joints, 0, sizeof(solver_joint),
                     class_ == CLASS_PLAIN_HINGE ? 1 : 2);
    prefetch_records(group, bundle, work->tick.joint_states, 0, sizeof(solver_joint_state), 1);
    joints_load(work, class_, &group->edges[bundle * LANE_COUNT], used, numbers);
    for (uint32_t lane = used; lane < LANE_COUNT; lane++)
        numbers[lane] = (joint_numbers){0};
    lane_vector moments = prepare_ends(work, group, bundle, &j->ends);
    j->inverse_moment_a = moments.x;
    j->inverse_moment_b = moments.y;
    j->total = (lane_vector){lanes_of(0), lanes_of(0)};
    transpose_joints(j, numbers, 0, offsetof(joint_numbers, total), true);
    if (class_ != CLASS_PLAIN_HINGE)
        transpose_joints(j, numbers, offsetof(joint_numbers, cap),
                         (JOINT_SIZE(class_) - offsetof(joint_lanes, arm_a)) / LANE_COUNT, true);
    find_excess(work, group, bundle, j, class_);
}

LANES_INLINE void store_joints(const solver_work *work, const constraint_group *group, uint32_t bundle,
                               joint_lanes *j, constraint_class class_) {
    joint_numbers numbers[LANE_COUNT];
    transpose_joints(j, numbers, offsetof(joint_numbers, impulse), offsetof(joint_numbers, given_torque_a),
                     false);
    if (class_ != CLASS_PLAIN_HINGE)
        transpose_joints(j, numbers, offsetof(joint_numbers, limit_impulse),
                         offsetof(joint_numbers, cross_error), false);
    prefetch_records(group, bundle, work->tick.joint_states, 0, sizeof(solver_joint_state), 1);
    joints_store(work, class_, &group->edges[bundle * LANE_COUNT], lanes_in_use(group, bundle), numbers);
    store_strains(work, group, bundle, j, class_);
}

/* The pass is PASS_WARM_START, PASS_SOLVE or PASS_RELAX. */
LANES_INLINE void pass_joints(const solver_work *work, const constraint_group *group, solver_pass pass,
                              uint32_t first, uint32_t end, constraint_class class_) {
    joint_rules rules = {work->velocities, work->rotations,
                         work->travels,    work->inverse_h,
                         work->yield_rate, pass == PASS_RELAX ? (softness){0, 1} : work->joint,
                         work->needs};
    unsigned char *bundles = group->bundles;
    EACH_BUNDLE (bundle, first, end) {
        joint_lanes *j = (joint_lanes *)(bundles + bundle * JOINT_SIZE(class_));
        rules.yields = (class_ != CLASS_PLAIN_HINGE && rules.needs & NEEDS_CAP) ||
                       lanes_any((class_ == CLASS_PLAIN_HINGE ? j->excess.x : j->excess.x + j->excess.y) > 0);
        if (pass == PASS_WARM_START && (class_ == CLASS_LINE || class_ == CLASS_DISTANCE))
            forget_given(j);
        if (class_ == CLASS_LINE)
            solve_lines(&rules, j, pass);
        else if (class_ == CLASS_DISTANCE)
            solve_distances(&rules, j, pass);
        else if (class_ == CLASS_ANGLE)
            solve_angles(&rules, j, pass);
        else if (pass == PASS_WARM_START)
            warm_start_hinges(&rules, j, class_ == CLASS_PLAIN_HINGE);
        else
            solve_hinges(&rules, j, pass == PASS_RELAX, class_ == CLASS_PLAIN_HINGE);
    }
}

LANES_INLINE void run_joints(const solver_work *work, const constraint_group *group, solver_pass pass,
                             uint32_t first, uint32_t end, constraint_class class_) {
    if (pass == PASS_PREPARE) {
        EACH_BUNDLE (bundle, first, end)
            prepare_joints(work, group, bundle, (joint_lanes *)(group->bundles + bundle * JOINT_SIZE(class_)),
                           class_);
    }
    if (pass == PASS_PREPARE || pass == PASS_WARM_START)
        pass_joints(work, group, PASS_WARM_START, first, end, class_);
    else if (pass == PASS_SOLVE)
        pass_joints(work, group, PASS_SOLVE, first, end, class_);
    else if (pass != PASS_FIND_BOUNCES)
        pass_joints(work, group, PASS_RELAX, first, end, class_);
    if (pass == PASS_LAST_RELAX) {
        EACH_BUNDLE (bundle, first, end)
            store_joints(work, group, bundle, (joint_lanes *)(group->bundles + bundle * JOINT_SIZE(class_)),
                         class_);
    }
}

#endif
