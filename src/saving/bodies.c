/* Bodies and their plans. */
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

static unsigned parts_of(const body_state *s) {
    const trajectory *t = &s->trajectory;
    return (is_set(t->velocity) ? HAS_VELOCITY : 0U) |
           (trajectory_arrives(t) || is_set(t->target) ? HAS_MOVE : 0U) | (s->blocks ? HAS_BLOCKS : 0U) |
           (s->carried ? HAS_CARRY : 0U) | (bits_of(t->angle) ? HAS_ANGLE : 0U) |
           (s->body->settings.mass != 1 ? HAS_MASS : 0U);
}

static void save_plan(saver *s, const trajectory *p, unsigned parts) {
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

static trajectory load_plan(loader *l, uint64_t parts) {
    reader *in = &l->in;
    instant now = {state_now(&l->state), 0};
    cpFloat dt = l->world->def.dt;
    trajectory p = trajectory_standing((weft_pose){get_vector(in, "a plan's origin", MAX_PLACE), 0}, now);
    p.start.tick -= (weft_tick)get_between(in, "a plan's age", 0, (uint64_t)now.tick);
    p.start.offset = get_number(in, "a plan's start within its tick", dt);
    reader_expect(in, p.start.offset >= 0 && !instant_before(now, p.start), "a plan starts outside the past");
    if (parts & HAS_VELOCITY)
        p.velocity = get_vector(in, "a plan's velocity", MAX_SPEED);
    if (parts & HAS_MOVE) {
        p.duration = get_number(in, "a move's duration", INFINITY);
        p.end = isfinite(p.duration) ? TRAJECTORY_ARRIVES : TRAJECTORY_ENDLESS;
        p.target = get_vector(in, "a move's target", WEFT_MAX_COORDINATE);
        reader_expect(in, p.duration >= 0 && trajectory_end_time(&p, dt).tick >= now.tick,
                      "a move ends in the past");
    }
    reader_expect(in, lies_within(trajectory_position(&p, now, dt), MAX_PLACE), "a plan has left all bounds");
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

void save_body(saver *s, const body_state *state) {
    const body *b = state->body;
    unsigned parts = parts_of(state);
    put_unsigned(&s->out, parts);
    put_unsigned(&s->out, b->kind);
    put_unsigned(&s->out, b->settings.on_bump);
    save_plan(s, &state->trajectory, parts);
    if (parts & HAS_BLOCKS)
        put_unsigned(&s->out, state->blocks);
    carry pushed = carry_of(&s->state->bodies.current, state);
    if (parts & HAS_CARRY)
        save_carry(s, &pushed);
    if (parts & HAS_ANGLE)
        put_number(&s->out, state->trajectory.angle);
    if (parts & HAS_MASS)
        put_number(&s->out, b->settings.mass);
    save_shapes(s, b);
    if (b->kind == WEFT_RIGID)
        save_rigid_body(s, b->id);
}

static void check_kind(reader *in, const weft_body_def *def, const trajectory *t, bool carried) {
    reader_expect(in, def->kind == WEFT_LAZY || (!trajectory_arrives(t) && !carried),
                  "a body that is not lazy makes a move, or is pushed");
    reader_expect(in, def->kind != WEFT_STATIC || !trajectory_moves(t), "a static body moves");
    if (!in->status && body_settings_check(def))
        reader_adopt_error(in);
    reader_expect(in, def->mass > 0, "a body has no mass");
}

/* A step places the body by its centre of mass. */
static void check_centre(loader *l, uint64_t id) {
    const rigid_body *r = l->in.status ? NULL : rigid_body_find(&l->state.rigid, id);
    reader_expect(&l->in,
                  !r || (lies_within(r->centre, MAX_PLACE) && lies_within(r->local_centre, MAX_PLACE)),
                  "a centre of mass has left all bounds");
}

static void load_rigid_part(loader *l, uint64_t id, weft_body_def *def, trajectory *t) {
    load_rigid_body(l, id);
    check_centre(l, id);
    if (l->in.status)
        return;
    const rigid_body *r = rigid_body_find(&l->state.rigid, id);
    def->linear_damping = r->linear_damping;
    def->angular_damping = r->angular_damping;
    def->fixed_rotation = r->inverse_moment == 0;
    def->weightless = r->weightless;
    trajectory_end_with_tick(t, l->world->def.dt);
}

void load_body(loader *l, const version *v) {
    reader *in = &l->in;
    uint64_t parts = get_between(in, "the list of a body's parts", 0, ALL_PARTS);
    weft_body_def def = {.kind = (weft_body_kind)get_between(in, "a body's kind", 0, WEFT_RIGID)};
    def.on_bump = (weft_response)get_between(in, "a body's on_bump", 0, WEFT_PUSH);
    trajectory t = load_plan(l, parts);
    uint64_t blocks = parts & HAS_BLOCKS ? get_between(in, "a body's count of blocks", 0, UINT8_MAX) : 0;
    carry pushed = parts & HAS_CARRY ? load_carry(l, v->id) : (carry){0};
    t.angle = parts & HAS_ANGLE ? get_number(in, "a body's angle", MAX_PLACE) : 0;
    t.rotation = trajectory_standing((weft_pose){t.origin, t.angle}, t.start).rotation;
    def.mass = parts & HAS_MASS ? get_number(in, "a body's mass", INFINITY) : 1;
    check_kind(in, &def, &t, parts & HAS_CARRY);
    blob *shapes = load_shapes(l, &def);
    if (def.kind == WEFT_RIGID)
        load_rigid_part(l, v->id, &def, &t);
    body_context *bodies = &l->world->bodies;
    body *b = in->status ? NULL : body_make(&bodies->maker, v->id, v->reference, &def, &t);
    blob_release(l->heap, &shapes);
    if (!reader_got(in, b))
        return;
    body_state *state = store_put(bodies, &l->state.bodies, b, &t);
    state->blocks = (uint8_t)blocks;
    if (parts & HAS_CARRY)
        reader_got(in, store_set_carry(bodies, &l->state.bodies, state, pushed));
}
