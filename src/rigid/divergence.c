/* Bodies that a huge force, motor or mass ratio has flung past WEFT_MAX_RIGID_SPEED.
 *
 * The rest of such a body's island is nearly as fast, and the island's impulses would fling the body again.
 * So the whole island stops. The joint that pulled hardest on a flung body is reported as the cause, if there
 * is such a joint. */
#include "rigid/work.h"

/* In r->places, by an island's root. Any other value is the index of the joint to blame. */
#define CALM UINT32_MAX
#define NO_CULPRIT (UINT32_MAX - 1)

static bool is_flung(const rigid *r, uint32_t row) {
    return row < r->awake.bodies.count && r->awake.bodies.items[row].flung;
}

static uint32_t *verdict_of_joint(const rigid *r, const solver_joint *j) {
    return &r->places.items[r->roots.items[j->a < r->awake.bodies.count ? j->a : j->b]];
}

static void find_culprits(rigid *r, const solver_joint_state *states) {
    for (size_t place = 0; place < r->awake.bodies.count; place++)
        r->places.items[place] = CALM;
    for (uint32_t place = 0; place < r->awake.bodies.count; place++)
        if (is_flung(r, place))
            r->places.items[r->roots.items[place]] = NO_CULPRIT;
    for (uint32_t i = 0; i < r->joints.joints.count; i++) {
        const solver_joint *j = &r->joints.joints.items[i];
        uint32_t *verdict = verdict_of_joint(r, j);
        if ((is_flung(r, j->a) || is_flung(r, j->b)) &&
            states[i].force > (*verdict == NO_CULPRIT ? 0 : states[*verdict].force))
            *verdict = i;
    }
}

static void stop_with_contacts(rigid *r, uint32_t place) {
    awake_body *b = &r->awake.bodies.items[place];
    stop_body(b);
    EACH_IN (b->shapes, shape)
        follow_path(r, shape);
    EACH_IN (r->state->contacts->owners[place].contacts, at) {
        contact *c = &r->state->contacts->items[at];
        solver_contact *m = &c->manifold;
        m->normal_impulse[0] = m->normal_impulse[1] = m->tangent_impulse = m->rolling_impulse = 0;
        m->total_impulse = c->slack = 0;
    }
}

bool stop_diverged(rigid *r) {
    if (!find_islands(r) || !list_reserve(r->heap, &r->places, r->awake.bodies.count))
        return false;
    solver_joint_state *states = blob_items(r->state->joint_states, solver_joint_state);
    find_culprits(r, states);
    for (uint32_t i = 0; i < r->joints.joints.count; i++) {
        uint32_t verdict = *verdict_of_joint(r, &r->joints.joints.items[i]);
        if (verdict != CALM)
            states[i] = (solver_joint_state){.click = states[i].click};
        if (verdict == i && !list_push(r->heap, &r->diverged, r->joints.ids.items[i]))
            return false;
    }
    for (uint32_t place = 0; place < r->awake.bodies.count; place++) {
        const awake_body *b = &r->awake.bodies.items[place];
        uint32_t verdict = r->places.items[r->roots.items[place]];
        if (verdict != CALM)
            stop_with_contacts(r, place);
        if ((b->diverged || (b->flung && verdict == NO_CULPRIT)) && !list_push(r->heap, &r->diverged, b->id))
            return false;
    }
    return true;
}
