#include "showcase.h"

#include "spaces.h"

#include <stdlib.h>
#include <string.h>

static const weft_member sampler_members[] = {
    WEFT_MEMBER(sampler, i8, WEFT_MEMBER_INT),
    WEFT_MEMBER(sampler, i16, WEFT_MEMBER_INT),
    WEFT_MEMBER(sampler, i32, WEFT_MEMBER_INT),
    WEFT_MEMBER(sampler, i64, WEFT_MEMBER_INT),
    WEFT_MEMBER(sampler, flag, WEFT_MEMBER_UINT),
    WEFT_MEMBER(sampler, u16, WEFT_MEMBER_UINT),
    WEFT_MEMBER(sampler, u32, WEFT_MEMBER_UINT),
    WEFT_MEMBER(sampler, u64, WEFT_MEMBER_UINT),
    WEFT_MEMBER(sampler, f32, WEFT_MEMBER_FLOAT),
    WEFT_FIXED_ARRAY(sampler, f64, WEFT_MEMBER_FLOAT),
    WEFT_MEMBER(sampler, vector, WEFT_MEMBER_VECT),
    WEFT_MEMBER(sampler, tag, WEFT_MEMBER_BYTES),
    WEFT_FIXED_ARRAY(sampler, friends, WEFT_MEMBER_REF),
    WEFT_FIXED_ARRAY(sampler, texts, WEFT_MEMBER_ARRAY),
    WEFT_FIXED_ARRAY(sampler, groups, WEFT_MEMBER_REF_ARRAY),
};

static const weft_member witness_members[] = {
    WEFT_FIXED_ARRAY(witness, counts, WEFT_MEMBER_INT), WEFT_MEMBER(witness, timer_tick, WEFT_MEMBER_INT),
    WEFT_MEMBER(witness, other_id, WEFT_MEMBER_UINT),   WEFT_MEMBER(witness, code, WEFT_MEMBER_INT),
    WEFT_MEMBER(witness, value, WEFT_MEMBER_FLOAT),     WEFT_MEMBER(witness, vector, WEFT_MEMBER_VECT),
    WEFT_MEMBER(witness, sender, WEFT_MEMBER_REF),      WEFT_MEMBER(witness, object, WEFT_MEMBER_REF),
};

static void record(weft_world *w, witness *me, weft_event why) {
    if (me->counts[why.kind] < INT32_MAX)
        me->counts[why.kind]++;
    if (why.kind == WEFT_TIMER)
        me->timer_tick = weft_now(w);
    if (why.other_id)
        me->other_id = why.other_id;
    if (why.kind == WEFT_MESSAGE) {
        me->code = why.message.code;
        me->value = why.message.value;
        me->vector = why.message.vector;
        me->sender = why.other;
        me->object = why.message.object;
    }
}

static weft_tick think(weft_world *w, weft_object *self, void *data, weft_event why) {
    witness *me = data;
    record(w, me, why);
    if (why.kind == WEFT_STARTED && me->object)
        weft_send(w, me->object, (weft_message){-7, 0.5, {3, -4}, self});
    return why.kind == WEFT_STARTED ? me->timer_tick : 0;
}

static void script(weft_world *w, weft_object *self, void *data) {
    (void)self;
    witness *me = data;
    if (weft_restarted(w))
        record(w, me, (weft_event){.kind = WEFT_NO_EVENT});
    else if (me->value > 0)
        weft_go_to(w, me->vector, me->value);
    else
        weft_sleep(w, me->timer_tick);
    for (;;)
        record(w, me, weft_wait(w, WEFT_FOREVER));
}

static const weft_type sampler_type = {"sampler", sizeof(sampler), NULL,
                                       NULL,      sampler_members, COUNT_OF(sampler_members)};
static const weft_type thinker = {"thinker", sizeof(witness), NULL,
                                  think,     witness_members, COUNT_OF(witness_members)};
static const weft_type scripted = {"script", sizeof(witness), script,
                                   NULL,     witness_members, COUNT_OF(witness_members)};

const weft_type *const showcase_types[] = {&sampler_type, &thinker, &scripted};

weft_world_def showcase_def(void) {
    cpSpace *space = cpSpaceNew();
    cpShapeSetFriction(space_add_wall(space, cpBBNew(-100, -101, 300, -100)), 1);
    cpShapeSetSensor(space_add_wall(space, cpBBNew(-2, 58, 2, 62)), true);
    return (weft_world_def){
        .space = space, .workers = WEFT_NO_WORKERS, .dt = 1.0 / 64, .gravity = {0, -10}, .seed = 1};
}

static weft_object *place(weft_world *w, const weft_type *type, weft_body_def def) {
    weft_object *object = weft_spawn(w, type, NULL);
    weft_set_body(w, object, &def);
    return object;
}

/* What the parts come back to. */
typedef struct setting {
    weft_world *world;
    weft_object *sleeper, *sender, *ghost, *poked, *thrown;
} setting;

static void add_members(setting *set) {
    weft_world *w = set->world;
    weft_object *full = weft_spawn(w, &sampler_type, NULL), *lost = weft_spawn(w, NULL, NULL);
    weft_object *blank = weft_spawn(w, &sampler_type, &(sampler){.friends = {full}});
    weft_destroy(w, lost);
    sampler *s = weft_write(w, full);
    *s = (sampler){INT8_MIN,
                   INT16_MAX,
                   -70000,
                   INT64_MIN,
                   true,
                   UINT16_MAX,
                   4000000000,
                   UINT64_MAX,
                   0.1F,
                   {0.1, -0.0, INFINITY},
                   {1.5, -2},
                   "a\0\xff",
                   {blank, full, lost}};
    weft_string_set(w, full, &s->texts[0], "caf\xc3\xa9");
    weft_string_set(w, full, &s->texts[1], "A long text, which a save holds once.");
    weft_array_copy(w, full, &s->texts[2], s->texts[1]);
    memcpy(weft_array_write(w, full, &s->groups[0], sizeof s->friends), s->friends, sizeof s->friends);
    weft_object **group = weft_array_write(w, full, &s->groups[1], 32 * sizeof *group);
    group[30] = lost;
    group[31] = blank;
    weft_array_copy(w, full, &s->groups[2], s->groups[1]);
}

static void add_mail(setting *set) {
    weft_world *w = set->world;
    set->sleeper = weft_spawn(w, &scripted, &(witness){.timer_tick = 1000});
    set->sender = weft_spawn(w, &thinker, &(witness){.object = set->sleeper});
    weft_watch(w, weft_spawn(w, &thinker, &(witness){.timer_tick = 50}), set->sleeper);
    weft_watch(w, set->sleeper, set->sender);
    weft_set_body(w, set->sleeper, &(weft_body_def){0});
    weft_move_to(w, set->sleeper, cpv(0, 9), 1);
}

/* The sleeper is left with one letter of each kind. */
static void end_mail(setting *set) {
    weft_move_to(set->world, set->sleeper, cpv(0, 1), 64);
    weft_destroy(set->world, set->sender);
}

static void add_plans(setting *set) {
    weft_world *w = set->world;
    static const cpVect triangle[] = {{0, 0}, {2, 0}, {0, 1}};
    const weft_shape shapes[] = {
        {WEFT_POLYGON, .vertices = triangle, .vertex_count = 3, .radius = 0.25, .friction = 0.5},
        {WEFT_SEGMENT, {-9, 0}, {-5, 0}, .one_way = {0, 1}, .elasticity = 0.75},
        {WEFT_CIRCLE, {5, 5}, .radius = 1, .filter = {77, 6, 0x80000000}, .sensor = true},
    };
    place(w, NULL, (weft_body_def){WEFT_STATIC, {-50, 0}, .angle = 0.5, .shapes = shapes, .shape_count = 3});
    place(w, NULL, (weft_body_def){WEFT_STATIC, {11, 10}, .shape = weft_box(2, 2)});
    place(w, &thinker,
          (weft_body_def){
              WEFT_LAZY, {7, 10}, {4, 0}, .shape = weft_circle(0.5), .on_bump = WEFT_BOUNCE, .mass = 3});
    weft_object *walker = weft_spawn(w, &scripted, &(witness){.vector = {2, 20}, .value = 2});
    weft_set_body(w, walker,
                  &(weft_body_def){.position = {0, 20}, .shape = weft_circle(0.5), .on_bump = WEFT_SLIDE});
}

static void add_links(setting *set) {
    weft_world *w = set->world;
    const weft_shape box = weft_box(1, 1);
    weft_object *lift = weft_spawn(w, &scripted, &(witness){.vector = {2, 30}, .value = 2});
    weft_set_body(w, lift, &(weft_body_def){.position = {0, 30}, .shape = box, .on_bump = WEFT_PUSH});
    place(w, &thinker, (weft_body_def){.position = {1.5, 30}, .shape = box});
    place(w, NULL, (weft_body_def){WEFT_LAZY, {0, 40}, {2, 0}, .shape = box, .on_bump = WEFT_PUSH});
    place(w, &thinker, (weft_body_def){WEFT_STATIC, {2, 40}, .shape = box});
    place(w, &thinker, (weft_body_def){WEFT_LAZY, {0, 60}, {2, 0}, .shape = box, .on_bump = WEFT_PASS});
}

static void add_ghost(setting *set) {
    weft_body_def def = {.position = {0, 70}, .shape = weft_box(1, 1)};
    place(set->world, &thinker, def);
    def.on_bump = WEFT_PASS;
    set->ghost = place(set->world, NULL, def);
}

/* Leaves a contact and a link with a body that has gone, and an object that is yet to start. */
static void end_links(setting *set) {
    weft_destroy(set->world, set->ghost);
    weft_spawn(set->world, &thinker, NULL);
}

static weft_object *add_crate(weft_world *w, cpVect position, cpVect velocity) {
    return place(w, NULL,
                 (weft_body_def){WEFT_RIGID, position, velocity,
                                 .shape = {WEFT_BOX, {-0.5, -0.5}, {0.5, 0.5}, .friction = 0.5}});
}

/* A stack and a crate that fall asleep, a crate that slides, and a club that drifts. */
static void add_piles(setting *set) {
    weft_world *w = set->world;
    add_crate(w, cpv(0, -99.5), cpvzero);
    add_crate(w, cpv(0, -98.5), cpvzero);
    set->poked = add_crate(w, cpv(10, -99.5), cpvzero);
    add_crate(w, cpv(20, -99.5), cpv(10, 0));
    const weft_shape club[] = {weft_segment(cpvzero, cpv(2, 0), 0.125), {WEFT_CIRCLE, {2, 0}, .radius = 0.5}};
    set->thrown = place(w, NULL,
                        (weft_body_def){WEFT_RIGID,
                                        {50, -50},
                                        {1, 0},
                                        .shapes = club,
                                        .shape_count = 2,
                                        .mass = 2,
                                        .spin = 1,
                                        .linear_damping = 0.25,
                                        .angular_damping = 0.5,
                                        .weightless = true});
}

/* It is left drifting out of the floor. */
static void add_sunk_crate(setting *set) {
    add_crate(set->world, cpv(-10, -99.75), cpv(1, 0));
}

static void end_piles(setting *set) {
    weft_apply_impulse(set->world, set->poked, cpv(0, 5), weft_position(set->world, set->poked));
    weft_apply_force(set->world, set->thrown, cpv(0, 128), cpv(60, -50));
}

static weft_joint_def wheel(weft_world *w, cpFloat x, cpFloat spin) {
    weft_body_def def = {
        WEFT_RIGID, {x, 0}, .shape = weft_circle(0.5), .spin = spin, .weightless = spin != 0};
    return (weft_joint_def){.b = place(w, NULL, def)};
}

/* One of each kind, in the order of weft_joint_kind, each after its wheel. */
static void add_joints(setting *set) {
    weft_world *w = set->world;
    weft_object *hook = place(w, NULL, (weft_body_def){WEFT_STATIC, {100, 2}});
    weft_pin_joint(w, (weft_joint_def){hook, wheel(w, 100, 0).b, .collide = true}, cpvzero, cpv(0, 0.25));
    weft_slide_joint(w, wheel(w, 110, 0), cpv(112, 0), cpvzero, 1, 2);
    weft_pivot_joint(w, wheel(w, 120, 0), cpv(121, 0));
    weft_groove_joint(w, wheel(w, 130, 0), cpv(126, 1), cpv(138, -2), cpvzero);
    weft_spring_joint(w, wheel(w, 140, 0), cpv(140, 2), cpvzero, 1.5, 20, 0.5);
    weft_rotary_spring_joint(w, wheel(w, 150, 1), 0.25, 3, 0.125);
    weft_rotary_limit_joint(w, wheel(w, 160, 1), -0.5, 1);
    weft_ratchet_joint(w, wheel(w, 170, 1), 0.125, 0.25);
    weft_joint_def motor = wheel(w, 190, 1);
    weft_gear_joint(w, (weft_joint_def){wheel(w, 180, 1).b, motor.b}, 0.5, 2);
    motor.max_force = 50;
    weft_motor_joint(w, motor, -3);
}

enum { AT_START, BEFORE_LAST_STEP, AT_END, MOMENTS };

static void (*const actions[SHOWCASE_PARTS][MOMENTS])(setting *) = {
    {add_members},
    {add_mail, end_mail},
    {add_plans},
    {add_links, add_ghost, end_links},
    {add_piles, add_sunk_crate, end_piles},
    {add_joints},
};

void showcase_build(weft_world *w, unsigned parts) {
    static const weft_tick ticks[MOMENTS] = {0, SHOWCASE_TICKS - 1, SHOWCASE_TICKS};
    setting set = {w};
    weft_random(w);
    for (int moment = 0; moment < MOMENTS; moment++) {
        while (weft_now(w) < ticks[moment] && weft_step(w) == WEFT_OK)
            continue;
        for (int part = 0; part < SHOWCASE_PARTS; part++)
            if (parts >> part & 1 && actions[part][moment])
                actions[part][moment](&set);
    }
}

save showcase_save(unsigned parts) {
    weft_world_def def = showcase_def();
    weft_world *w = weft_world_create(&def);
    showcase_build(w, parts);
    size_t size = weft_save_bytes(w, NULL, 0);
    save s = {size ? malloc(size) : NULL, size};
    weft_save_bytes(w, s.bytes, size);
    weft_world_destroy(w);
    space_free_all(def.space);
    return s;
}
