/* Predicts a busy body's first bump from its list. */
#include "lazy/busy.h"
#include "lazy/neighbours.h"
#include "lazy/pairs.h"

/* A busy body at m->now. */
typedef struct circle_motion {
    f64x2 centre, velocity;
    cpFloat radius;
    cpFloat rounding; /* Of the distance to any neighbour. */
} circle_motion;

static inline f64x2 centre_now(const lazy_motion *m, const trajectory *t) {
    return f64x2_load(&t->origin) +
           f64x2_load(&t->velocity) * seconds_between(t->start, m->now, m->scale->dt);
}

/* A rough test that affects no result. A bump needs all three: the circles close, they come within the
 * tolerance in time, and their path would sink deeper than the tolerance. It has no branch, since no
 * processor could guess one. */
static inline bool may_bump(const lazy_motion *m, const circle_motion *own, const listed_circle *other,
                            cpFloat seconds) {
    f64x2 offset = own->centre - centre_now(m, other->trajectory);
    f64x2 velocity = own->velocity - f64x2_load(&other->trajectory->velocity);
    f64x2 squares = f64x2_sums(offset * offset, velocity * velocity);
    f64x2 rates = f64x2_sums(offset * velocity, f64x2_abs(velocity));
    cpFloat lateral = f64x2_crosses(velocity, offset, offset)[0];
    f64x2 origin = f64x2_abs(f64x2_load(&other->trajectory->origin));
    cpFloat rounding = own->rounding + 64 * DBL_EPSILON * (origin[0] + origin[1] + other->radius);
    cpFloat radii = own->radius + other->radius + rounding;
    cpFloat touching = radii + 2 * m->scale->tolerance, sunk = radii - m->scale->tolerance;
    return (rates[0] <= rounding * rates[1]) & (squares[0] + 2 * rates[0] * seconds <= touching * touching) &
           (lateral * lateral < sunk * sunk * squares[1]);
}

static void consider_circle(const lazy_motion *m, busy_body *b, const listed_circle *listed,
                            first_bump *first) {
    busy_body *other = &m->busy.bodies.items[listed->place];
    const busy_body *low = b->id < other->id ? b : other, *high = low == b ? other : b;
    prediction p;
    contact_geometry where;
    if (!pair_predict_circles(m, low, high, &p, &where) || p.when.tick > m->now.tick ||
        (first->found && prediction_compare(&p, &first->prediction) >= 0) ||
        (m->state->persistent_pairs.count && persistent_pairs_find(&m->state->persistent_pairs, &p.pair)))
        return;
    first->found = true;
    first->prediction = p;
    b->partner = other;
    b->partners_stamp = other->state->stamp;
    b->where = where;
}

bool busy_predict(lazy_motion *m, busy_body *b, bool bumps_only) {
    const busy_set *set = &m->busy;
    const trajectory *t = &b->state->trajectory;
    const listed_circle *list = set->circles.items + b->first_circle;
    circle_motion own = {centre_now(m, t), f64x2_load(&t->velocity), b->radius,
                         64 * DBL_EPSILON *
                             (manhattan_length(t->origin) + manhattan_length(b->home) + b->reach)};
    uint8_t close[UINT8_MAX + 1];
    size_t count = 0;
    for (size_t i = 0; i < b->circle_count; i++) {
        close[count] = (uint8_t)i;
        count += may_bump(m, &own, &list[i], m->scale->dt - m->now.offset) ? 1 : 0;
    }
    m->predictions++;
    b->turn++;
    b->partner = NULL;
    first_bump first;
    first.found = false;
    if (b->outsider_count &&
        !predict_within_tick(m, b, (proxy_span){set->outsiders.items + b->first_outsider, b->outsider_count},
                             bumps_only, &first))
        return false;
    for (size_t i = 0; i < count; i++)
        consider_circle(m, b, &list[close[i]], &first);
    if (!first.found)
        return true;
    first.prediction.busy = (uint32_t)(b - set->bodies.items) + 1;
    first.prediction.stamp = b->turn;
    return event_queue_add(m->heap, &m->state->event_queue, &m->due, m->now.tick, &first.prediction);
}
