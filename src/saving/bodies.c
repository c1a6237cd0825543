/* Bodies and their plans. */
#include "lazy/predict.h"
#include "saving/records.h"

/* A body may fly on past WEFT_MAX_COORDINATE, and be thrown faster, so these leave it room. */
#define MAX_PLACE 1e24
#define MAX_SPEED (100 * WEFT_MAX_COORDINATE)
#define MAX_UNIT 1.001

/* A body's record starts with these bits, for the parts that are not at their defaults. */
enum {
    HAS_VELOCITY = 1,
    HAS_MOVE = 2,
    HAS_BLOCKS = 4,
    HAS_CARRY = 8,
    HAS_ANGLE = 16,
    HAS_MASS = 32,
    ALL_PARTS = 63
};

/* By its bits, since the hash tells -0 from 0. */
static bool is_set(cpVect v) {
    return bits_of(v.x) || bits_of(v.y);
}

static unsigned parts_of(const body *b) {
    const carry *c = &b->carry;
    return (is_set(b->plan.velocity) ? HAS_VELOCITY : 0U) |
           (plan_arrives(&b->plan) || is_set(b->plan.target) ? HAS_MOVE : 0U) |
           (b->blocks ? HAS_BLOCKS : 0U) | (c->pusher ? HAS_CARRY : 0U) |
           (bits_of(b->angle) ? HAS_ANGLE : 0U) | (b->mass != 1 ? HAS_MASS : 0U);
}

static void save_plan(saver *s, const plan *p, unsigned parts) {
    put_vector(&s->out, p->origin);
    put_unsigned(&s->out, (uint64_t)(state_now(s->state) - p->start.tick));
    put_number(&s->out, p->start.offset);
    if (parts & HAS_VELOCITY)
        put_vector(&s->out, p->velocity);
    if (parts & HAS_MOVE) {
        put_number(&s->out, p->duration);
        put_vector(&s->out, p->target);
    }
}

static bool lies_within(cpVect v, cpFloat most) {
    return fabs(v.x) <= most && fabs(v.y) <= most;
}

static plan load_plan(loader *l, uint64_t parts) {
    reader *in = &l->in;
    instant now = {state_now(&l->state), 0};
    cpFloat dt = l->world->def.dt;
    plan p = plan_from(get_vector(in, "a plan's origin", MAX_PLACE), cpvzero, now);
    p.start.tick -= (weft_tick)get_between(in, "a plan's age", 0, (uint64_t)now.tick);
    p.start.offset = get_number(in, "a plan's start within its tick", dt);
    reader_expect(in, p.start.offset >= 0 && !instant_before(now, p.start), "a plan starts outside the past");
    if (parts & HAS_VELOCITY)
        p.velocity = get_vector(in, "a plan's velocity", MAX_SPEED);
    if (parts & HAS_MOVE) {
        p.duration = get_number(in, "a move's duration", INFINITY);
        p.target = get_vector(in, "a move's target", WEFT_MAX_COORDINATE);
        reader_expect(in, p.duration >= 0 && arrival_instant(&p, dt).tick >= now.tick,
                      "a move ends in the past");
    }
    reader_expect(in, lies_within(plan_position(&p, now, dt), MAX_PLACE), "a plan has left all bounds");
    return p;
}

static void save_carry(saver *s, const carry *c) {
    save_id(s, c->pusher);
    put_unsigned(&s->out, (uint64_t)c->shape_index);
    put_unsigned(&s->out, (uint64_t)c->pusher_shape_index);
    put_vector(&s->out, c->normal);
    put_number(&s->out, c->speed);
    put_vector(&s->out, c->own);
}

static carry load_carry(loader *l, uint64_t rider) {
    carry c = {.pusher = load_id(l)};
    reader_expect(&l->in, c.pusher && c.pusher != rider, "a body is pushed by no other");
    c.shape_index = (int32_t)get_between(&l->in, "a pushed shape's index", 0, INT32_MAX);
    c.pusher_shape_index = (int32_t)get_between(&l->in, "a pushing shape's index", 0, INT32_MAX);
    c.normal = get_vector(&l->in, "a push's normal", MAX_UNIT);
    c.speed = get_number(&l->in, "a push's speed", MAX_SPEED);
    c.own = get_vector(&l->in, "a pushed body's own velocity", MAX_SPEED);
    return c;
}

void save_body(saver *s, const body *b) {
    unsigned parts = parts_of(b);
    put_unsigned(&s->out, parts);
    put_unsigned(&s->out, b->kind);
    put_unsigned(&s->out, b->response);
    save_plan(s, &b->plan, parts);
    if (parts & HAS_BLOCKS)
        put_unsigned(&s->out, b->blocks);
    if (parts & HAS_CARRY)
        save_carry(s, &b->carry);
    if (parts & HAS_ANGLE)
        put_number(&s->out, b->angle);
    if (parts & HAS_MASS)
        put_number(&s->out, b->mass);
    save_shapes(s, b);
    if (b->kind == WEFT_RIGID)
        save_rigid_body(s, b->id);
}

static void check_kind(reader *in, const body *b) {
    reader_expect(in, b->kind == WEFT_LAZY || (!plan_arrives(&b->plan) && !b->carry.pusher),
                  "a body that is not lazy makes a move, or is pushed");
    reader_expect(in, b->kind != WEFT_STATIC || cpveql(b->plan.velocity, cpvzero), "a static body moves");
    if (!in->status && body_def_check(&(weft_body_def){.mass = b->mass}))
        reader_adopt_error(in);
    reader_expect(in, b->mass > 0, "a body has no mass");
}

/* A step places the body by its centre of mass. */
static void check_centre(loader *l, uint64_t id) {
    const rigid_body *r = l->in.status ? NULL : rigid_body_find(&l->state.rigid, id);
    reader_expect(&l->in,
                  !r || (lies_within(r->centre, MAX_PLACE) && lies_within(r->local_centre, MAX_PLACE)),
                  "a centre of mass has left all bounds");
}

void load_body(loader *l, const version *v) {
    reader *in = &l->in;
    uint64_t parts = get_between(in, "the list of a body's parts", 0, ALL_PARTS);
    body draft = {.id = v->id, .object = v->reference};
    draft.kind = (uint8_t)get_between(in, "a body's kind", 0, WEFT_RIGID);
    draft.response = (uint8_t)get_between(in, "a body's on_bump", 0, WEFT_PUSH);
    draft.plan = load_plan(l, parts);
    if (parts & HAS_BLOCKS)
        draft.blocks = (uint8_t)get_between(in, "a body's count of blocks", 0, UINT8_MAX);
    if (parts & HAS_CARRY)
        draft.carry = load_carry(l, v->id);
    draft.angle = parts & HAS_ANGLE ? get_number(in, "a body's angle", MAX_PLACE) : 0;
    draft.mass = parts & HAS_MASS ? get_number(in, "a body's mass", INFINITY) : 1;
    draft.before = (weft_pose){draft.plan.origin, draft.angle};
    check_kind(in, &draft);
    load_shapes(l, &draft);
    body *b = in->status ? NULL : body_remake(&l->world->motion.maker, &draft, NULL);
    if (reader_got(in, b))
        table_put(l->heap, &l->state.motion.current.bodies, v->id, &b->count);
    blob_release(l->heap, &draft.shapes);
    if (draft.kind == WEFT_RIGID) {
        load_rigid_body(l, v->id);
        check_centre(l, v->id);
    }
}
