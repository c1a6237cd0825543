/* Contacts in lanes.
 *
 * A contact keeps its normal and lever arms for the whole tick, and its separation is linear in the bodies'
 * travel. Both points lie on one tangent, so one friction constraint serves them. Friction is solved in the
 * relaxing pass only, where the normal impulse no longer has the push out of overlap in it. */
#ifndef WEFT_SOLVER_CONTACT_KERNEL_H
#define WEFT_SOLVER_CONTACT_KERNEL_H

#include "solver/lane_bodies.h"

#include <math.h>

#define MAX_PUSH_SPEED 3.0F /* The most speed at which an overlap is pushed out, in metres a second. */
/* Two points that act nearly as one are solved less eagerly, since rounding would decide between them. */
#define LEAST_INDEPENDENCE 0.01F

/* The most that rounding may leave of a closed gap: this many metres, plus as much for each metre of the gap
 * at the tick's start. */
#define CLOSED_GAP 1e-5F

/* A lever is the cross product of an arm and the direction of the impulse. */
typedef struct point_lanes {
    lanes mass, impulse, separation, first_separation;
    lanes lever_a, lever_b;
} point_lanes;

/* Memory is what limits a large scene, so a bundle ends after the last member that its class uses. */
typedef struct contact_lanes {
    lane_ends ends;
    lane_vector normal;
    lanes friction, tangent_impulse, total_impulse;
    point_lanes first;
    lanes inverse_moment_a, inverse_moment_b, tangent_lever_a, tangent_lever_b, tangent_mass;
    point_lanes second;
    lanes coupling; /* The speed that an impulse of 1 at one point gives the other. */
    lanes elasticity, rolling_resistance, surface_speed, rolling_impulse;
    lanes strength; /* INFINITY for no limit. Set only if the tick has `any_strength`. */
} contact_lanes;

/* Always passed as a constant, so that each class gets code of its own. */
typedef struct contact_form {
    bool turns, two_points, rich;
} contact_form;

#define CONTACT_SIZE(turns, two_points, rich)             \
    ((rich)         ? sizeof(contact_lanes)               \
     : (two_points) ? offsetof(contact_lanes, elasticity) \
     : (turns)      ? offsetof(contact_lanes, second)     \
                    : offsetof(contact_lanes, first.lever_a))

LANES_INLINE lane_vector tangent_of(const contact_lanes *c) {
    return (lane_vector){c->normal.y, -c->normal.x};
}

/* What the bodies' turning adds to a point's speed or travel along the normal. */
LANES_INLINE lanes with_turning(lanes linear, const point_lanes *p, const lane_pair *v, contact_form form) {
    return form.turns ? linear + (p->lever_b * v->b.z - p->lever_a * v->a.z) : linear;
}

LANES_INLINE void turn_apart(lane_pair *v, const contact_lanes *c, lanes on_a, lanes on_b) {
    v->a.z -= c->inverse_moment_a * on_a;
    v->b.z += c->inverse_moment_b * on_b;
}

LANES_INLINE lanes mass_along(const contact_lanes *c, lanes lever_a, lanes lever_b) {
    return lane_mass(c->ends.inverse_mass_a + c->ends.inverse_mass_b +
                     (c->inverse_moment_a * lever_a * lever_a + c->inverse_moment_b * lever_b * lever_b));
}

LANES_INLINE void prepare_point(const contact_lanes *c, point_lanes *p, lane_rows arms) {
    p->lever_a = lane_cross((lane_vector){arms.x, arms.y}, c->normal);
    p->lever_b = lane_cross((lane_vector){arms.z, arms.w}, c->normal);
    p->mass = mass_along(c, p->lever_a, p->lever_b);
}

LANES_INLINE void find_records(const solver_work *work, const constraint_group *group, uint32_t bundle,
                               size_t *records) {
    EACH_LANE (lane)
        records[lane] = (edge_in(group, bundle, lane) - work->tick.joint_count) * work->tick.contact_stride;
}

#define CONTACT_MEMBER(work, member) ((char *)(work)->tick.contacts + offsetof(solver_contact, member))

LANES_INLINE void prepare_contacts(const solver_work *work, const constraint_group *group, uint32_t bundle,
                                   contact_lanes *c, contact_form form) {
    size_t records[LANE_COUNT];
    find_records(work, group, bundle, records);
    prefetch_records(group, bundle, CONTACT_MEMBER(work, friction), work->tick.joint_count,
                     work->tick.contact_stride, 2);
    lane_vector moments = prepare_ends(work, group, bundle, &c->ends);
    lane_rows place = lanes_gather(CONTACT_MEMBER(work, normal), records);
    lane_rows impulses = lanes_gather(CONTACT_MEMBER(work, normal_impulse), records);
    lane_rows surface = lanes_gather(CONTACT_MEMBER(work, friction), records);
    float share = work->share;
    c->normal = (lane_vector){place.x, place.y};
    c->friction = surface.x;
    c->tangent_impulse = impulses.z * share;
    c->total_impulse = lanes_of(0);
    c->first.impulse = impulses.x * share;
    c->first.separation = c->first.first_separation = place.z;
    if (!form.turns) {
        c->first.mass = lane_mass(c->ends.inverse_mass_a + c->ends.inverse_mass_b);
        return;
    }
    c->inverse_moment_a = moments.x;
    c->inverse_moment_b = moments.y;
    lane_rows arms = lanes_gather(CONTACT_MEMBER(work, arms[0]), records);
    prepare_point(c, &c->first, arms);
    c->tangent_lever_a = lane_cross((lane_vector){arms.x, arms.y}, tangent_of(c));
    c->tangent_lever_b = lane_cross((lane_vector){arms.z, arms.w}, tangent_of(c));
    if (form.two_points) {
        arms = lanes_gather(CONTACT_MEMBER(work, arms[1]), records);
        prepare_point(c, &c->second, arms);
        c->coupling = c->ends.inverse_mass_a + c->ends.inverse_mass_b +
                      (c->inverse_moment_a * c->first.lever_a * c->second.lever_a +
                       c->inverse_moment_b * c->first.lever_b * c->second.lever_b);
        c->second.impulse = impulses.y * share;
        c->second.separation = c->second.first_separation = place.w;
        lane_mask nearer = place.w < place.z;
        c->tangent_lever_a =
            lanes_pick(nearer, lane_cross((lane_vector){arms.x, arms.y}, tangent_of(c)), c->tangent_lever_a);
        c->tangent_lever_b =
            lanes_pick(nearer, lane_cross((lane_vector){arms.z, arms.w}, tangent_of(c)), c->tangent_lever_b);
    }
    c->tangent_mass = mass_along(c, c->tangent_lever_a, c->tangent_lever_b);
    if (form.rich) {
        c->elasticity = surface.y;
        c->rolling_resistance = surface.z;
        c->surface_speed = surface.w;
        c->rolling_impulse = lanes_gather(CONTACT_MEMBER(work, surface_speed), records).y * share;
        if (work->tick.any_strength) {
            lanes strength = lanes_gather(CONTACT_MEMBER(work, arms[1].a.y), records).w;
            c->strength = lanes_pick(strength > 0, strength, lanes_of(INFINITY));
        }
    }
}

LANES_INLINE lanes normal_load(const contact_lanes *c, contact_form form) {
    return form.two_points ? c->first.impulse + c->second.impulse : c->first.impulse;
}

LANES_INLINE void push_along(lane_pair *v, const contact_lanes *c, lanes normal, lanes tangent) {
    push_apart(v, &c->ends, lane_add(lane_scale(c->normal, normal), lane_scale(tangent_of(c), tangent)));
}

LANES_INLINE void warm_start_contacts(const solver_work *work, const contact_lanes *c, contact_form form) {
    lane_pair v = gather_ends(work->velocities, &c->ends);
    push_along(&v, c, normal_load(c, form), c->tangent_impulse);
    if (form.turns) {
        turn_apart(&v, c, c->first.lever_a * c->first.impulse + c->tangent_lever_a * c->tangent_impulse,
                   c->first.lever_b * c->first.impulse + c->tangent_lever_b * c->tangent_impulse);
    }
    if (form.two_points)
        turn_apart(&v, c, c->second.lever_a * c->second.impulse, c->second.lever_b * c->second.impulse);
    if (form.rich)
        turn_apart(&v, c, c->rolling_impulse, c->rolling_impulse);
    scatter_ends(work->velocities, &c->ends, v);
}

LANES_INLINE void measure_contacts(const solver_work *work, contact_lanes *c, contact_form form) {
    lane_pair travels = gather_ends(work->travels, &c->ends);
    lanes apart = lane_dot(c->normal, pair_difference(&travels));
    c->first.separation = c->first.first_separation + with_turning(apart, &c->first, &travels, form);
    if (form.two_points)
        c->second.separation = c->second.first_separation + with_turning(apart, &c->second, &travels, form);
}

/* What a pass needs from the solver_work. These are read once, because the compiler must assume that any
 * store to a row changes the solver_work. */
typedef struct contact_rules {
    f32x4 *velocities;
    float inverse_h, bounce_speed;
    softness soft;
    bool any_strength;
} contact_rules;

/* How a point would change its impulse. */
typedef struct point_step {
    lanes alone; /* The change if the other point's impulse stayed, and an impulse could pull. */
    lanes mass;  /* The change is this much less for each unit of speed that the other point adds. */
    lanes least, most;
} point_step;

/* A point that is apart may close its gap in this substep, and no more. */
LANES_INLINE point_step step_of(const contact_rules *rules, const contact_lanes *c, const point_lanes *p,
                                lanes speed, bool relax, contact_form form) {
    lanes zero = lanes_of(0), before = p->impulse;
    point_step step = {.least = -before, .most = lanes_of(INFINITY)};
    if (relax) {
        step.mass = p->mass;
        step.alone = -p->mass * (speed + lanes_max(p->separation, zero) * rules->inverse_h);
        if (form.rich) {
            lane_mask fast = p->mass * (speed + rules->bounce_speed) + BOUNCE_LOADS * before < 0;
            step.most = lanes_pick(fast & (c->elasticity > 0), zero, step.most);
            /* A strength limits the whole of an impact, so no part of the impact may fall in the tick
             * before. */
            if (rules->any_strength) {
                lane_mask apart = p->separation > CLOSED_GAP * (1 + p->first_separation);
                step.most = lanes_pick(apart & (c->strength < INFINITY), zero, step.most);
            }
        }
        return step;
    }
    lane_mask apart = p->separation > 0;
    lanes push = lanes_max(p->separation * rules->soft.rate, lanes_of(-MAX_PUSH_SPEED));
    lanes bias = lanes_pick(apart, p->separation * rules->inverse_h, push);
    lanes scale = lanes_pick(apart, lanes_of(1), lanes_of(rules->soft.mass_scale));
    step.mass = scale * p->mass;
    step.alone = (scale * before - before) - step.mass * (speed + bias);
    return step;
}

LANES_INLINE lanes within_bounds(const point_step *step, lanes change, bool capped) {
    change = lanes_max(change, step->least);
    return capped ? lanes_min(change, step->most) : change;
}

/* Returns the added normal impulse, which has turned the bodies but not yet moved them.
 *
 * Two points are solved as a block, or a box that lands flat would be spun by whichever came first. If the
 * first starts from its value in the unbounded solution, solving each point once gives the bounded
 * solution. */
LANES_INLINE lanes solve_normal(const contact_rules *rules, contact_lanes *c, lane_pair *v, bool relax,
                                contact_form form) {
    bool capped = relax && form.rich;
    point_lanes *p = &c->first, *q = &c->second;
    lanes speed = lane_dot(c->normal, pair_difference(v));
    point_step one = step_of(rules, c, p, with_turning(speed, p, v, form), relax, form);
    if (!form.two_points) {
        lanes added = within_bounds(&one, one.alone, capped);
        p->impulse += added;
        if (form.turns)
            turn_apart(v, c, p->lever_a * added, p->lever_b * added);
        return added;
    }
    point_step two = step_of(rules, c, q, with_turning(speed, q, v, form), relax, form);
    lanes on_one = one.mass * c->coupling, on_two = two.mass * c->coupling;
    lanes gain = 1 / lanes_max(1 - on_one * on_two, lanes_of(LEAST_INDEPENDENCE));
    lanes first = within_bounds(&one, (one.alone - on_one * two.alone) * gain, capped);
    lanes second = within_bounds(&two, two.alone - on_two * first, capped);
    first = within_bounds(&one, one.alone - on_one * second, capped);
    p->impulse += first;
    q->impulse += second;
    turn_apart(v, c, p->lever_a * first + q->lever_a * second, p->lever_b * first + q->lever_b * second);
    return first + second;
}

/* As solve_normal, and then takes back any impulse beyond what is left of the contact's strength in this
 * tick. */
LANES_INLINE lanes solve_within_strength(const contact_rules *rules, contact_lanes *c, lane_pair *v,
                                         bool relax, contact_form form) {
    lanes added = solve_normal(rules, c, v, relax, form);
    if (!form.rich || !rules->any_strength)
        return added;
    lanes load = normal_load(c, form), left = lanes_max(c->strength - c->total_impulse, lanes_of(0));
    lanes kept = lanes_pick(load > left, left / lanes_max(load, lanes_of(LEAST_IMPULSE)), lanes_of(1));
    for (int i = 0; i <= form.two_points; i++) {
        point_lanes *p = i ? &c->second : &c->first;
        lanes change = p->impulse * kept - p->impulse;
        p->impulse *= kept;
        turn_apart(v, c, p->lever_a * change, p->lever_b * change);
        added += change;
    }
    return added;
}

LANES_INLINE void solve_contacts(const contact_rules *rules, contact_lanes *c, contact_form form) {
    lane_pair v = gather_ends(rules->velocities, &c->ends);
    push_apart(&v, &c->ends, lane_scale(c->normal, solve_within_strength(rules, c, &v, false, form)));
    scatter_ends(rules->velocities, &c->ends, v);
}

LANES_INLINE void resist_rolling(contact_lanes *c, lane_pair *v, lanes load) {
    lanes most = c->rolling_resistance * load, before = c->rolling_impulse;
    lanes mass = lane_mass(c->inverse_moment_a + c->inverse_moment_b);
    c->rolling_impulse = lanes_clamp(before - mass * (v->b.z - v->a.z), -most, most);
    turn_apart(v, c, c->rolling_impulse - before, c->rolling_impulse - before);
}

LANES_INLINE void relax_contacts(const contact_rules *rules, contact_lanes *c, contact_form form) {
    lane_pair v = gather_ends(rules->velocities, &c->ends);
    lanes normal = solve_within_strength(rules, c, &v, true, form), load = normal_load(c, form);
    c->total_impulse += load;
    if (form.rich)
        resist_rolling(c, &v, load);
    lanes slip = lane_dot(tangent_of(c), pair_difference(&v));
    if (form.turns)
        slip += c->tangent_lever_b * v.b.z - c->tangent_lever_a * v.a.z;
    if (form.rich)
        slip -= c->surface_speed;
    lanes most = c->friction * load, before = c->tangent_impulse;
    c->tangent_impulse =
        lanes_clamp(before - (form.turns ? c->tangent_mass : c->first.mass) * slip, -most, most);
    lanes tangent = c->tangent_impulse - before;
    if (form.turns)
        turn_apart(&v, c, c->tangent_lever_a * tangent, c->tangent_lever_b * tangent);
    push_along(&v, c, normal, tangent);
    scatter_ends(rules->velocities, &c->ends, v);
}

LANES_INLINE void store_contacts(const solver_work *work, const constraint_group *group, uint32_t bundle,
                                 const contact_lanes *c, contact_form form) {
    float substeps = work->substeps;
    lane_rows impulses = {lane_kept(c->first.impulse * substeps),
                          form.two_points ? lane_kept(c->second.impulse * substeps) : lanes_of(0),
                          lane_kept(c->tangent_impulse * substeps), lane_kept(c->total_impulse)};
    lane_rows place = {c->normal.x, c->normal.y, c->first.separation,
                       form.two_points ? c->second.separation : lanes_of(0)};
    uint32_t used = lanes_in_use(group, bundle);
    if (used == LANE_COUNT) {
        size_t records[LANE_COUNT];
        find_records(work, group, bundle, records);
        prefetch_records(group, bundle, CONTACT_MEMBER(work, normal_impulse), work->tick.joint_count,
                         work->tick.contact_stride, 1);
        lanes_scatter(CONTACT_MEMBER(work, normal), records, place);
        lanes_scatter(CONTACT_MEMBER(work, normal_impulse), records, impulses);
    }
    for (uint32_t lane = 0; (form.rich || used < LANE_COUNT) && lane < used; lane++) {
        solver_contact *record = contact_of_edge(work, edge_in(group, bundle, lane));
        record->separation[0] = lanes_get(place.z, lane);
        record->separation[1] = lanes_get(place.w, lane);
        record->normal_impulse[0] = lanes_get(impulses.x, lane);
        record->normal_impulse[1] = lanes_get(impulses.y, lane);
        record->tangent_impulse = lanes_get(impulses.z, lane);
        record->total_impulse = lanes_get(impulses.w, lane);
        if (form.rich)
            record->rolling_impulse = lanes_get(lane_kept(c->rolling_impulse * substeps), lane);
    }
}

LANES_INLINE lane_mask will_close(const solver_work *work, const point_lanes *p, lanes speed) {
    return (p->separation + speed * work->h < 0) & (speed < -work->bounce_speed / 2);
}

/* Marks the contacts that may bounce in this substep. bounce.c decides which do. */
LANES_INLINE void find_bounces(const solver_work *work, const constraint_group *group, uint32_t bundle,
                               const contact_lanes *c, contact_form form) {
    lane_pair v = gather_ends(work->velocities, &c->ends);
    lanes speed = lane_dot(c->normal, pair_difference(&v));
    lane_mask closing = will_close(work, &c->first, with_turning(speed, &c->first, &v, form));
    if (form.two_points)
        closing |= will_close(work, &c->second, with_turning(speed, &c->second, &v, form));
    closing &= c->elasticity > 0;
    for (uint32_t lane = 0; lanes_any(closing) && lane < lanes_in_use(group, bundle); lane++)
        if (lanes_holds(closing, lane))
            work->bounces.waiting[edge_in(group, bundle, lane)] = true;
}

LANES_INLINE void run_contacts(const solver_work *work, const constraint_group *group, solver_pass pass,
                               uint32_t first, uint32_t end, contact_form form) {
    const contact_rules rules = {work->velocities, work->inverse_h, work->bounce_speed,
                                 group_is_anchored(group) ? work->anchored_contact : work->free_contact,
                                 work->tick.any_strength};
    const size_t size = CONTACT_SIZE(form.turns, form.two_points, form.rich);
    unsigned char *bundles = group->bundles;
#define BUNDLE ((contact_lanes *)(bundles + bundle * size))
    switch (pass) {
    case PASS_PREPARE:
        EACH_BUNDLE (bundle, first, end)
            prepare_contacts(work, group, bundle, BUNDLE, form);
        /* Falls through. */
    case PASS_WARM_START:
        EACH_BUNDLE (bundle, first, end)
            warm_start_contacts(work, BUNDLE, form);
        break;
    case PASS_FIND_BOUNCES:
        if (form.rich) {
            EACH_BUNDLE (bundle, first, end)
                find_bounces(work, group, bundle, BUNDLE, form);
        }
        break;
    case PASS_SOLVE:
        if (work->shifted) {
            EACH_BUNDLE (bundle, first, end)
                measure_contacts(work, BUNDLE, form);
        }
        EACH_BUNDLE (bundle, first, end)
            solve_contacts(&rules, BUNDLE, form);
        break;
    default:
        EACH_BUNDLE (bundle, first, end) {
            measure_contacts(work, BUNDLE, form);
            relax_contacts(&rules, BUNDLE, form);
        }
        if (pass == PASS_LAST_RELAX) {
            EACH_BUNDLE (bundle, first, end)
                store_contacts(work, group, bundle, BUNDLE, form);
        }
    }
#undef BUNDLE
}

#endif
