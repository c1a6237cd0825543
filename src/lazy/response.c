#include "lazy/response.h"

/* The sine of the narrowest wedge that squeezes a body out; a narrower one crushes it. */
#define NARROWEST_WEDGE (1.0 / 16)

/* A push that begins at a turning shape is made anew in each tick, so it takes more blocks than others. */
enum { MOST_SWEPT_BLOCKS = 64 };
/* A body knows of two surfaces at most, and a heap may lie against more. Velocities that just keep clear of
 * each two in turn can go round for ever. Reflections cannot, if any velocity clears them all.
 * So from this many blocks, a swept body rebounds for the rest of the tick. */
enum { BLOCKS_BEFORE_REBOUNDING = 6 };
/* More than pi over the narrowest wedge. */
enum { MOST_REBOUNDS = 52 };

static bool does(const response_body *x, contact_response response) {
    return x->proxy->response == response;
}

static bool sweeps(const response_body *x) {
    return proxy_spins(x->proxy) || x->carry.swept;
}

static bool yields(const response_body *x, const response_body *other) {
    bool swept = !does(x, RESPONSE_BOUNCE) && (sweeps(x) || sweeps(other));
    return proxy_is_lazy(x->proxy) && !does(x, RESPONSE_PUSH) &&
           x->blocks <= (swept ? MOST_SWEPT_BLOCKS : WEFT_MAX_BLOCKS);
}

static bool drives(const response_body *x, cpVect toward) {
    return x->carry.pusher && cpvdot(x->carry.normal, toward) > LEAST_DRIVE &&
           cpvdot(x->velocity, toward) > VELOCITY_ROUNDING * cpvlength(x->velocity);
}

static void jam(response_body *x) {
    x->velocity = cpvzero;
    x->carry = (carry){0};
    x->blocks = WEFT_MAX_BLOCKS + 1;
}

static cpVect along_surface(cpVect velocity, cpVect normal) {
    cpVect tangent = cpvperp(normal);
    cpFloat speed = cpvdot(velocity, tangent);
    return cpfabs(speed) > VELOCITY_ROUNDING * cpvlength(velocity) ? cpvmult(tangent, speed) : cpvzero;
}

/* A body that is pushed from behind and has met a second surface must keep clear of both. */
static void keep_clear_of_pusher(response_body *x, carry pushed, cpVect normal, cpFloat surface_speed) {
    cpFloat lack = pushed.speed - cpvdot(x->velocity, pushed.normal), sine = cpvcross(pushed.normal, normal);
    if (lack <= VELOCITY_ROUNDING * pushed.speed)
        return;
    bool parallel = cpfabs(sine) < NARROWEST_WEDGE;
    if (parallel && cpvdot(pushed.normal, normal) < 0) {
        jam(x);
        return;
    }
    pushed.own = x->carry.pusher ? x->carry.own : x->velocity;
    x->carry = pushed;
    if (parallel) {
        x->velocity = cpvadd(x->velocity, cpvmult(pushed.normal, lack));
        return;
    }
    x->velocity = cpvmult(
        cpvsub(cpvmult(cpvperp(pushed.normal), surface_speed), cpvmult(cpvperp(normal), pushed.speed)),
        1 / sine);
}

/* Reflects a velocity off two moving surfaces until it keeps ahead of both. False if they crush it. */
static bool rebound(cpVect *velocity, const carry *first, const carry *second) {
    bool opposed = cpvdot(first->normal, second->normal) < 0 &&
                   cpfabs(cpvcross(first->normal, second->normal)) < NARROWEST_WEDGE;
    for (int i = 0; i < (opposed ? 2 : MOST_REBOUNDS); i++) {
        const carry *surface = i % 2 ? second : first;
        cpFloat lack = surface->speed - cpvdot(*velocity, surface->normal);
        if (i > 0 && lack <= VELOCITY_ROUNDING * cpvlength(*velocity))
            return true;
        *velocity = cpvadd(*velocity, cpvmult(surface->normal, 2 * cpfmax(lack, 0)));
    }
    return false;
}

static carry carry_by(const response_body *other, const response_body *x, cpVect normal, cpFloat speed,
                      cpVect own) {
    return (carry){.pusher = other->proxy->id,
                   .shape_index = x->proxy->shape_index,
                   .pusher_shape_index = other->proxy->shape_index,
                   .normal = normal,
                   .speed = speed,
                   .own = own,
                   .swept = sweeps(other)};
}

/* A pushed body's own velocity does not push other bodies. */
static void stop_sliding_into(response_body *x, cpVect toward) {
    if (!x->carry.pusher || cpvdot(x->carry.own, toward) <= 0)
        return;
    x->carry.own = cpvzero;
    x->velocity = cpvmult(x->carry.normal, x->carry.speed);
}

/* x meets a surface of other's that goes on at surface_speed along normal, which points to x. */
static void give_way(response_body *x, const response_body *other, cpVect normal, cpFloat surface_speed) {
    if (does(x, RESPONSE_BOUNCE)) {
        x->velocity = cpvadd(x->velocity, cpvmult(normal, 2 * (surface_speed - cpvdot(x->velocity, normal))));
        return;
    }
    bool is_free = does(other, RESPONSE_SOLVED) && !drives(other, normal);
    /* The solver moves a rigid body out of the way of what is left. */
    if (does(other, RESPONSE_SOLVED) && drives(x, cpvneg(normal)) && cpvdot(x->carry.own, normal) < 0) {
        stop_sliding_into(x, cpvneg(normal));
        return;
    }
    carry pushed = x->carry;
    if (pushed.swept && x->blocks >= BLOCKS_BEFORE_REBOUNDING && !does(other, RESPONSE_SOLVED)) {
        if (!rebound(&x->velocity, &(carry){.normal = normal, .speed = surface_speed}, &pushed))
            jam(x);
        return;
    }
    cpVect own =
        does(x, RESPONSE_STOP) ? cpvzero : along_surface(pushed.pusher ? pushed.own : x->velocity, normal);
    if (surface_speed < 0 ? does(x, RESPONSE_STOP) : is_free)
        surface_speed = 0;
    x->velocity = cpvadd(own, cpvmult(normal, surface_speed));
    x->carry = (carry){0};
    if (surface_speed > 0)
        x->carry = carry_by(other, x, normal, surface_speed, own);
    if (pushed.pusher)
        keep_clear_of_pusher(x, pushed, normal, surface_speed);
}

static void bounce_by_mass(response_body *a, response_body *b, cpVect normal) {
    cpFloat change = -2 * cpvdot(cpvsub(a->velocity, b->velocity), normal) / (a->mass + b->mass);
    a->velocity = cpvadd(a->velocity, cpvmult(normal, change * b->mass));
    b->velocity = cpvsub(b->velocity, cpvmult(normal, change * a->mass));
}

/* Neither pushes: a STOP or SLIDE body gives up only its own part of the approach. */
static void yield_to_equal(response_body *x, const response_body *other, cpVect normal) {
    cpFloat other_speed = cpvdot(other->velocity, normal);
    cpFloat left = does(other, RESPONSE_STOP) ? 0 : cpfmin(other_speed, 0);
    if (does(x, RESPONSE_BOUNCE))
        give_way(x, other, normal, other_speed);
    else if (does(x, RESPONSE_STOP) || cpvdot(x->velocity, normal) < left)
        give_way(x, other, normal, left);
}

/* Changes a velocity that keeps ahead of one push so that it keeps ahead of another too. */
static bool outrun_both(cpVect *velocity, const carry *kept, const carry *other) {
    cpFloat along = cpvdot(*velocity, other->normal), sine = cpvcross(kept->normal, other->normal);
    cpFloat lack = other->speed - along;
    if (lack <= VELOCITY_ROUNDING * other->speed)
        return true;
    if (cpvdot(kept->normal, other->normal) >= 0)
        *velocity = cpvadd(*velocity, cpvmult(other->normal, lack));
    else if (cpfabs(sine) >= NARROWEST_WEDGE)
        *velocity = cpvadd(*velocity, cpvmult(cpvperp(kept->normal), lack / sine));
    else
        return false;
    return true;
}

static bool leads(const response_body *x, const response_body *other) {
    if (!x->carry.pusher || !other->carry.pusher)
        return !other->carry.pusher;
    return x->blocks != other->blocks ? x->blocks > other->blocks
                                      : cpvlengthsq(x->velocity) >= cpvlengthsq(other->velocity);
}

/* A turning face gives each body of a heap another velocity, so they would bump each other until one had used
 * up its blocks, and was run over. Two that meet take one velocity instead, which keeps both ahead of their
 * pushers. A body that had no pusher must then keep ahead of the face that began the push.
 *
 * The one with more blocks leads, and the other takes its count. So what the heap has last met holds for all
 * of it. */
static bool move_as_one(response_body *a, response_body *b, cpVect normal) {
    if (!(a->carry.swept || b->carry.swept) || does(a, RESPONSE_BOUNCE) || does(b, RESPONSE_BOUNCE))
        return false;
    stop_sliding_into(a, cpvneg(normal));
    stop_sliding_into(b, normal);
    bool a_leads = leads(a, b);
    response_body *leader = a_leads ? a : b, *x = a_leads ? b : a;
    cpVect velocity = leader->velocity, toward = a_leads ? cpvneg(normal) : normal;
    if (!x->carry.pusher) {
        if (cpvdot(velocity, toward) <= 0)
            return false;
        x->carry = carry_by(leader, x, leader->carry.normal, leader->carry.speed,
                            does(x, RESPONSE_STOP) ? cpvzero : along_surface(x->velocity, toward));
    } else if (leader->blocks >= BLOCKS_BEFORE_REBOUNDING
                   ? !rebound(&velocity, &x->carry, &leader->carry)
                   : !outrun_both(&velocity, &leader->carry, &x->carry)) {
        return false;
    }
    x->blocks = x->blocks > leader->blocks ? x->blocks : leader->blocks;
    a->velocity = b->velocity = velocity;
    return true;
}

/* Where both could give way. */
static void meet_as_equals(response_body *a, response_body *b, cpVect normal) {
    const response_body a_before = *a, b_before = *b;
    if (does(a, RESPONSE_BOUNCE) && does(b, RESPONSE_BOUNCE)) {
        bounce_by_mass(a, b, normal);
    } else {
        yield_to_equal(a, &b_before, normal);
        yield_to_equal(b, &a_before, cpvneg(normal));
    }
}

static bool was_changed(const response_body *x, const response_body *before) {
    return !cpveql(x->velocity, before->velocity) || x->blocks != before->blocks;
}

static void count_block(response_body *x, unsigned before) {
    if (x->blocks >= (x->carry.swept ? MOST_SWEPT_BLOCKS : WEFT_MAX_BLOCKS) ||
        !(cpvlength(x->velocity) <= 2 * WEFT_MAX_COORDINATE))
        jam(x);
    x->blocks = x->blocks > before ? x->blocks : before + 1;
    if (x->blocks > WEFT_MAX_BLOCKS)
        x->carry.own = cpvzero;
}

bool respond(response_body *a, response_body *b, cpVect normal) {
    const response_body a_before = *a, b_before = *b;
    bool a_gives = yields(a, b), b_gives = yields(b, a);
    if (!a_gives && !b_gives)
        return false;
    bool joined = a_gives && b_gives && move_as_one(a, b, normal);
    if (!joined && a_gives && b_gives && drives(a, cpvneg(normal)) != drives(b, normal)) {
        a_gives = drives(b, normal);
        b_gives = !a_gives;
    }
    if (!b_gives) {
        give_way(a, b, normal, cpvdot(b->velocity, normal));
    } else if (!a_gives) {
        give_way(b, a, cpvneg(normal), cpvdot(a->velocity, cpvneg(normal)));
    } else if (!joined) {
        meet_as_equals(a, b, normal);
    }
    bool a_changed = was_changed(a, &a_before), b_changed = was_changed(b, &b_before);
    if (a_changed || (a_gives && !b_changed))
        count_block(a, a_before.blocks);
    if (b_changed || (b_gives && !a_changed))
        count_block(b, b_before.blocks);
    return true;
}
