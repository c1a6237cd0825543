#include "solver/joint_setup.h"

/* The distance of an absent limit: beyond any travel, and still finite when divided by a substep. */
#define FAR_AWAY 1e18
/* A pin or a rope shorter than this, in metres, has no usable direction, and is solved as a hinge. */
#define SHORTEST_PIN 1e-7
/* A spring is rigid long before its damping term is this many times its bodies' mass. */
#define MOST_SPRING_DRAG 1e6
/* A spring's (frequency * substep)^2 is at most this. From about 2 on, the warm starts along a chain of
 * springs overshoot, and the chain diverges at any damping. */
#define MOST_SPRING_STIFFNESS 1.5
/* A joint's load raises its bodies' moments (graph.c). If the moments followed each swing of a bent beam,
 * they would add energy. So for a joint that holds its angle they follow the peak load, which takes this long
 * to fade. */
#define PEAK_SECONDS 10.0

constraint_class joint_class(const solver_joint *j) {
    switch ((weft_joint_kind)j->kind) {
    case WEFT_PIN_JOINT:
        return j->rest < SHORTEST_PIN && j->hertz == 0 ? CLASS_HINGE : CLASS_DISTANCE;
    case WEFT_SLIDE_JOINT:
        return j->max < SHORTEST_PIN ? CLASS_HINGE : CLASS_DISTANCE;
    case WEFT_SPRING_JOINT:
        return CLASS_DISTANCE;
    case WEFT_PIVOT_JOINT:
    case WEFT_WELD_JOINT:
        return CLASS_HINGE;
    case WEFT_GROOVE_JOINT:
    case WEFT_PRISMATIC_JOINT:
    case WEFT_WHEEL_JOINT:
        return CLASS_LINE;
    default:
        return CLASS_ANGLE;
    }
}

unsigned joint_needs(const solver_joint *j) {
    return (j->hertz > 0 || j->stiffness > 0 || j->damping > 0 ? NEEDS_SPRING : 0U) |
           (j->motor_force > 0 || j->kind == WEFT_MOTOR_JOINT ? NEEDS_MOTOR : 0U) |
           (j->max_force < INFINITY || j->max_torque < INFINITY ? NEEDS_CAP : 0U);
}

typedef struct joint_end {
    const solver_pose *pose;
    cpVect arm;
    cpFloat inverse_mass, inverse_moment;
    uint32_t row;
} joint_end;

typedef struct setup {
    const solver_work *work;
    const solver_joint *joint;
    solver_joint_state *state;
    joint_numbers *out;
    joint_end a, b;
    cpVect offset;
    cpFloat angle; /* angle(b) - angle(a). */
} setup;

static const solver_pose ground_pose = {.rotation = {1, 0}};

static const solver_pose *pose_of(const solver_work *work, uint32_t body) {
    return body == SOLVER_GROUND ? &ground_pose : &work->tick.poses[body];
}

static cpFloat spin_of(const solver_work *work, uint32_t body) {
    return body == SOLVER_GROUND ? 0 : work->tick.bodies[body].spin;
}

static solver_vector narrowed(cpVect v) {
    return (solver_vector){(float)v.x, (float)v.y};
}

static float within_reach(cpFloat length) {
    return (float)cpfclamp(length, -FAR_AWAY, FAR_AWAY);
}

static float within_range(cpFloat value) {
    return (float)cpfclamp(value, -SOLVER_MAX_IMPULSE, SOLVER_MAX_IMPULSE);
}

static inline joint_end end_of(const solver_work *work, uint32_t body, cpVect anchor) {
    uint32_t row = body == SOLVER_GROUND ? work->ground_row : body;
    const solver_pose *pose = pose_of(work, body);
    return (joint_end){pose, cpvrotate(anchor, pose->rotation), work->masses[row][0], work->masses[row][1],
                       row};
}

static inline float slack_of(const setup *s, float cap, cpFloat inverse_mass) {
    softness soft = s->work->joint;
    return cap < INFINITY ? within_reach(cap * inverse_mass * (1 / soft.mass_scale - 1) / soft.rate)
                          : INFINITY;
}

/* How a unit impulse along a coordinate changes its speed, through each body. */
typedef struct response {
    cpFloat a, b;
} response;

static response linear_response(const setup *s, cpVect arm_a, cpVect direction) {
    cpFloat lever_a = cpvcross(arm_a, direction), lever_b = cpvcross(s->b.arm, direction);
    return (response){s->a.inverse_mass + s->a.inverse_moment * lever_a * lever_a,
                      s->b.inverse_mass + s->b.inverse_moment * lever_b * lever_b};
}

static inline void set_limits(const setup *s, cpFloat value, cpFloat min, cpFloat max, float max_force,
                              response r) {
    joint_numbers *out = s->out;
    out->limit_cap = max_force * s->work->h;
    out->limit_slack = slack_of(s, out->limit_cap, r.a + r.b);
    out->lower_gap = within_reach(value - min);
    out->upper_gap = within_reach(min == max ? INFINITY : max - value);
    out->limit_floor = min == max ? -out->limit_cap : 0;
    out->limit_impulse = s->state->limit_impulse * s->work->share;
}

/* The response of both bodies together as they are now, and the most that each can have within the tick. */
typedef struct spring_response {
    cpFloat now;
    response most;
} spring_response;

/* The force is -stiffness * (stretch + lead * h * speed) - damping * speed, with the speed at the substep's
 * end. A lead of 0 keeps a spring's energy, but diverges if the spring is stiff. A lead of 1 is stable at any
 * stiffness, but damps the spring. So the lead grows with a bound on the fastest vibration of the springs on
 * these two bodies. */
static void set_spring(const setup *s, cpFloat stretch, cpFloat stiffness, cpFloat damping,
                       spring_response r) {
    const solver_work *work = s->work;
    if (!(stiffness > 0 || damping > 0) || !(r.now > 0))
        return;
    cpFloat h = work->h,
            shared = r.most.a * work->spring_counts[s->a.row] + r.most.b * work->spring_counts[s->b.row];
    if (stiffness * (h * h * r.now) > MOST_SPRING_STIFFNESS)
        stiffness = MOST_SPRING_STIFFNESS / (h * h * r.now);
    cpFloat lead = cpfmin(h * h * stiffness * shared / 2, 1), drag = h * (damping + lead * h * stiffness);
    cpFloat scale = drag * r.now > MOST_SPRING_DRAG ? MOST_SPRING_DRAG / (drag * r.now) : 1;
    s->out->stretch = within_reach(stretch);
    s->out->stiffness = within_range(scale * h * stiffness);
    s->out->damping = within_range(scale * drag);
    s->out->spring_impulse = s->state->spring_impulse * work->share;
}

static void set_tuned_spring(const setup *s, cpFloat stretch, cpFloat inverse_mass, spring_response r) {
    cpFloat frequency = 2 * CP_PI * s->joint->hertz;
    if (frequency > 0 && inverse_mass > 0)
        set_spring(s, stretch, frequency * frequency / inverse_mass,
                   2 * frequency * s->joint->damping_ratio / inverse_mass, r);
}

static inline void set_motor(const setup *s, float speed, float max_force) {
    s->out->motor_speed = speed;
    s->out->motor_cap = max_force * s->work->h;
    s->out->motor_impulse = max_force > 0 ? s->state->motor_impulse * s->work->share : 0;
}

/* A load raises a body's moment (graph.c). That must not stiffen a joint, since a bent beam that stiffens
 * whenever it is loaded gains energy. This is the inverse moment without a load. */
static cpFloat unloaded_inverse_moment(const setup *s, const joint_end *e) {
    cpFloat own = e->inverse_moment > 0 ? s->work->tick.bodies[e->row].inverse_moment : 0;
    if (own == e->inverse_moment)
        return own;
    return cpfmax(e->inverse_moment, cpfmin(own, MOST_LEVERAGE * e->inverse_mass / cpvlengthsq(e->arm)));
}

static response unloaded_moments(const setup *s) {
    return (response){unloaded_inverse_moment(s, &s->a), unloaded_inverse_moment(s, &s->b)};
}

/* For a joint that holds an angle and a point. With raised moments, smaller errors give the same force as the
 * true errors give with the true moments. Returns how far each body would have to turn back to leave those
 * smaller errors. */
static response turns_to_ignore(const setup *s, cpVect arm_a, cpVect offset, cpFloat angle) {
    response own = unloaded_moments(s);
    if (own.a == s->a.inverse_moment && own.b == s->b.inverse_moment)
        return (response){0, 0};
    /* The torques on the bodies are those of the impulse that would mend both errors. */
    cpVect ua = cpvperp(arm_a), ub = cpvperp(s->b.arm), apart = cpvsub(ub, ua);
    cpFloat mass = s->a.inverse_mass + s->b.inverse_mass, free = own.a + own.b, series = own.a * own.b / free;
    cpVect mean = cpvmult(cpvadd(cpvmult(ua, own.a), cpvmult(ub, own.b)), 1 / free);
    cpVect left = cpvsub(offset, cpvmult(mean, angle));
    cpFloat along = cpvdot(apart, left) / (mass + series * cpvlengthsq(apart));
    cpFloat torque_a = (angle - own.b * along) / free, torque_b = (angle + own.a * along) / free;
    return (response){(own.a - s->a.inverse_moment) * torque_a, (own.b - s->b.inverse_moment) * torque_b};
}

static cpVect offset_less_turns(const setup *s, cpVect arm_a, response turns) {
    return cpvsub(s->offset, cpvperp(cpvadd(cpvmult(arm_a, turns.a), cpvmult(s->b.arm, turns.b))));
}

/* The inverse moment about the hinge, which is what a spring there has to swing. */
static cpFloat hinged_inverse_moment(const setup *s, response moments) {
    cpFloat mass = s->a.inverse_mass + s->b.inverse_mass, ia = moments.a, ib = moments.b;
    cpFloat skew = cpvcross(s->a.arm, s->b.arm);
    cpFloat swing = ia * cpvlengthsq(s->a.arm) + ib * cpvlengthsq(s->b.arm);
    return mass * (mass * (ia + ib) + ia * ib * cpvdistsq(s->a.arm, s->b.arm)) /
           (mass * (mass + swing) + ia * ib * skew * skew);
}

static void set_hinge(const setup *s) {
    const solver_joint *j = s->joint;
    response r = {s->a.inverse_moment, s->b.inverse_moment};
    s->out->cap = j->max_force * s->work->h;
    s->out->slack = slack_of(s, s->out->cap, s->a.inverse_mass + s->b.inverse_mass);
    if (j->kind == WEFT_PIVOT_JOINT) {
        set_limits(s, s->angle, j->min, j->max, j->max_torque, r);
    } else if (j->kind == WEFT_WELD_JOINT && j->hertz == 0) {
        response turns = turns_to_ignore(s, s->a.arm, s->offset, s->angle - j->rest);
        s->out->offset = narrowed(offset_less_turns(s, s->a.arm, turns));
        set_limits(s, s->angle - turns.a - turns.b, j->rest, j->rest, j->max_torque, r);
    }
    if (j->hertz > 0)
        set_tuned_spring(s, s->angle - j->rest, hinged_inverse_moment(s, unloaded_moments(s)),
                         (spring_response){hinged_inverse_moment(s, r), r});
    set_motor(s, j->motor_rate, j->motor_force);
}

static void set_line(const setup *s) {
    const solver_joint *j = s->joint;
    joint_numbers *out = s->out;
    cpVect axis = cpvrotate(j->axis, s->a.pose->rotation), arm_a = cpvadd(s->a.arm, s->offset);
    response along = linear_response(s, arm_a, axis), across = linear_response(s, arm_a, cpvperp(axis));
    cpFloat travel = cpvdot(axis, s->offset);
    cpVect held = cpvsub(s->offset, cpvmult(axis, cpfclamp(travel, j->min, j->max)));
    response turns = j->kind == WEFT_PRISMATIC_JOINT ? turns_to_ignore(s, arm_a, held, s->angle - j->rest)
                                                     : (response){0, 0};
    out->axis = narrowed(axis);
    cpVect offset = offset_less_turns(s, arm_a, turns);
    out->cross_error = (float)cpvcross(axis, offset);
    if (travel <= j->min || travel >= j->max)
        travel = cpvdot(axis, offset);
    out->cap = j->max_force * s->work->h;
    out->slack = slack_of(s, out->cap, across.a + across.b);
    /* The cap is on the limit's impulse and the impulse across the axis together, so that their sum keeps its
     * direction. */
    set_limits(s, travel, j->min, j->max, INFINITY, along);
    out->limit_slack = slack_of(s, out->cap, along.a + along.b);
    out->angle_slack = INFINITY;
    if (j->kind == WEFT_PRISMATIC_JOINT) {
        set_motor(s, j->motor_rate, j->motor_force);
        out->angle_held = 1;
        out->angle_error = within_reach(s->angle - turns.a - turns.b - j->rest);
        out->angle_cap = j->max_torque * s->work->h;
        out->angle_slack = slack_of(s, out->angle_cap, s->a.inverse_moment + s->b.inverse_moment);
    } else {
        out->angle_speed = j->motor_rate;
        out->angle_cap = j->motor_force * s->work->h;
    }
    set_tuned_spring(s, travel,
                     j->kind == WEFT_WHEEL_JOINT ? along.a + along.b : s->a.inverse_mass + s->b.inverse_mass,
                     (spring_response){along.a + along.b, along});
}

static void set_distance(const setup *s) {
    const solver_joint *j = s->joint;
    cpFloat length = cpvlength(s->offset);
    response r = linear_response(s, s->a.arm, length > 0 ? cpvmult(s->offset, 1 / length) : cpv(1, 0));
    /* The direction may turn within the tick, so a spring must be stable along any. */
    response worst = {s->a.inverse_mass + s->a.inverse_moment * cpvlengthsq(s->a.arm),
                      s->b.inverse_mass + s->b.inverse_moment * cpvlengthsq(s->b.arm)};
    s->out->axis.x = (float)length;
    if (j->kind == WEFT_SPRING_JOINT)
        set_spring(s, length - j->rest, j->stiffness, j->damping, (spring_response){r.a + r.b, worst});
    else if (j->kind == WEFT_SLIDE_JOINT)
        set_limits(s, length, j->min > 0 ? j->min : -INFINITY, j->max, j->max_force, r);
    else if (j->hertz > 0)
        set_tuned_spring(s, length - j->rest, r.a + r.b, (spring_response){r.a + r.b, worst});
    else
        set_limits(s, length, j->rest, j->rest, j->max_force, r);
}

/* Exact, as floor() is, without the call. From 2^52 on every double is whole. */
static cpFloat whole_part(cpFloat x) {
    if (!(cpfabs(x) < 0x1p52))
        return x;
    cpFloat whole = (cpFloat)(int64_t)x;
    return whole > x ? whole - 1 : whole;
}

/* Returns the tooth behind the angle. If that is the tooth before `click`, which only rounding can cause,
 * returns `click`. A ratchet that is made while it turns backward holds where it is, as Chipmunk's does. */
static cpFloat ratchet_click(cpFloat click, cpFloat angle, cpFloat spin, cpFloat phase, cpFloat step) {
    if ((angle == click ? spin : angle - click) * step < 0)
        return click;
    cpFloat tooth = whole_part((angle - phase) / step) * step + phase;
    return (click - tooth) / step > 1 - 1e-6 ? click : tooth;
}

static void set_angle(const setup *s) {
    const solver_joint *j = s->joint;
    response r = {s->a.inverse_moment, s->b.inverse_moment};
    s->out->axis.x = 1;
    if (j->kind == WEFT_ROTARY_SPRING_JOINT) {
        set_spring(s, s->angle + j->rest, j->stiffness, j->damping, (spring_response){r.a + r.b, r});
    } else if (j->kind == WEFT_ROTARY_LIMIT_JOINT) {
        set_limits(s, s->angle, j->min, j->max, j->max_torque, r);
    } else if (j->kind == WEFT_RATCHET_JOINT) {
        cpFloat spin = spin_of(s->work, j->b) - spin_of(s->work, j->a);
        cpFloat click = s->state->click = ratchet_click(s->state->click, s->angle, spin, j->rest, j->ratio);
        set_limits(s, s->angle, j->ratio > 0 ? click : -INFINITY, j->ratio > 0 ? INFINITY : click,
                   j->max_torque, r);
    } else if (j->kind == WEFT_GEAR_JOINT) {
        s->out->axis.x = (float)(1 / j->ratio);
        r.a /= j->ratio * j->ratio;
        set_limits(s, s->b.pose->angle - (s->a.pose->angle + j->rest) / j->ratio, 0, 0, j->max_torque, r);
    } else {
        set_motor(s, -j->motor_rate, j->max_torque);
    }
}

/* Returns the offset. The centres are subtracted first, so that the offset loses no precision far from the
 * origin. */
static inline cpVect set_anchors(joint_numbers *out, const solver_pose *a, const solver_pose *b, cpVect arm_a,
                                 cpVect arm_b) {
    cpVect offset = cpvadd(cpvsub(b->center, a->center), cpvsub(arm_b, arm_a));
    out->arm_a = narrowed(arm_a);
    out->arm_b = narrowed(arm_b);
    out->offset = narrowed(offset);
    return offset;
}

static void load_joint(const solver_work *work, constraint_class class_, uint32_t index, joint_numbers *out) {
    const solver_joint *j = &work->tick.joints[index];
    setup s = {work,
               j,
               &work->tick.joint_states[index],
               out,
               end_of(work, j->a, j->anchor_a),
               end_of(work, j->b, j->anchor_b)};
    *out = (joint_numbers){.lower_gap = (float)FAR_AWAY, .upper_gap = (float)FAR_AWAY};
    s.offset = set_anchors(out, s.a.pose, s.b.pose, s.a.arm, s.b.arm);
    s.angle = s.b.pose->angle - s.a.pose->angle;
    if (class_ == CLASS_HINGE || class_ == CLASS_LINE)
        out->impulse = (solver_vector){s.state->impulse.x * work->share, s.state->impulse.y * work->share};
    if (class_ == CLASS_DISTANCE)
        set_distance(&s);
    else if (class_ == CLASS_LINE)
        set_line(&s);
    else if (class_ == CLASS_ANGLE)
        set_angle(&s);
    else
        set_hinge(&s);
}

void joints_load(const solver_work *work, constraint_class class_, const uint32_t *joints, uint32_t count,
                 joint_numbers *out) {
    float share = work->share;
    for (uint32_t i = 0; i < count; i++) {
        if (class_ != CLASS_PLAIN_HINGE) {
            load_joint(work, class_, joints[i], &out[i]);
            continue;
        }
        const solver_joint *j = &work->tick.joints[joints[i]];
        const solver_pose *a = pose_of(work, j->a), *b = pose_of(work, j->b);
        solver_vector impulse = work->tick.joint_states[joints[i]].impulse;
        set_anchors(&out[i], a, b, cpvrotate(j->anchor_a, a->rotation), cpvrotate(j->anchor_b, b->rotation));
        out[i].impulse = (solver_vector){impulse.x * share, impulse.y * share};
    }
}

static float kept(float impulse) {
    return fabsf(impulse) > LEAST_IMPULSE && fabsf(impulse) < SOLVER_MAX_IMPULSE ? impulse : 0;
}

static bool holds_angle(const solver_joint *j) {
    return j->kind == WEFT_WELD_JOINT || j->kind == WEFT_PRISMATIC_JOINT;
}

void joints_store(const solver_work *work, constraint_class class_, const uint32_t *joints, uint32_t count,
                  const joint_numbers *in) {
    float substeps = work->substeps;
    cpFloat per_second = 1 / work->tick.dt, peak_kept = PEAK_SECONDS / (PEAK_SECONDS + work->tick.dt);
    for (uint32_t i = 0; i < count; i++, in++) {
        solver_joint_state *state = &work->tick.joint_states[joints[i]];
        bool plain = class_ == CLASS_PLAIN_HINGE;
        state->impulse = (solver_vector){kept(in->impulse.x * substeps), kept(in->impulse.y * substeps)};
        state->limit_impulse = plain ? 0 : kept(in->limit_impulse * substeps);
        state->spring_impulse = plain ? 0 : kept(in->spring_impulse * substeps);
        state->motor_impulse = plain ? 0 : kept(in->motor_impulse * substeps);
        state->force = kept((float)(cpvlength(cpv(in->total.x, in->total.y)) * per_second));
        if (!plain && holds_angle(&work->tick.joints[joints[i]]))
            state->peak_force = kept((float)cpfmax(state->force, state->peak_force * peak_kept));
    }
}
