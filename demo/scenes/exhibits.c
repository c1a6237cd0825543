#include "exhibits.h"

#include "props.h"

#define COLUMNS 5
#define ROWS 3
#define KICK_TICKS 200
#define REVERSE_TICKS 130
/* The parts of the exhibits pass through everything, but the mouse finds them. */
#define PART_FILTER ((weft_filter){.categories = 2, .ignores = 1 | 2})

typedef struct kicker {
    weft_object *part;
    cpVect impulse, lever; /* From the part's position to where it is struck. */
    bool started; /* The first kick comes at a random time, so that the exhibits do not all jump at once. */
} kicker;

static void kicker_script(weft_world *w, weft_object *self, void *data) {
    (void)self;
    kicker *k = data;
    if (!k->started)
        weft_sleep(w, (weft_tick)(1 + weft_random(w) % KICK_TICKS));
    k->started = true;
    if (weft_alive(w, k->part))
        weft_apply_impulse(w, k->part, k->impulse, cpvadd(weft_position(w, k->part), k->lever));
    weft_sleep(w, KICK_TICKS);
    weft_repeat(w);
}

static const weft_member kicker_members[] = {
    WEFT_MEMBER(kicker, part, WEFT_MEMBER_REF), WEFT_MEMBER(kicker, impulse, WEFT_MEMBER_VECT),
    WEFT_MEMBER(kicker, lever, WEFT_MEMBER_VECT), WEFT_MEMBER(kicker, started, WEFT_MEMBER_UINT)};
const weft_type kicker_type = {
    .name = "kicker", WITH_SCRIPT(kicker_script), WITH_MEMBERS(kicker, kicker_members)};

static void keep_kicking(stage *s, weft_object *part, cpVect impulse, cpVect lever) {
    weft_spawn(s->world, &kicker_type, &(kicker){part, impulse, lever, false});
}

/* Reverses a joint's motor, again and again. */
typedef struct reverser {
    weft_object *joint;
} reverser;

static void reverser_script(weft_world *w, weft_object *self, void *data) {
    (void)self;
    const reverser *r = data;
    weft_sleep(w, REVERSE_TICKS);
    weft_joint_info joint;
    if (weft_get_joint(w, r->joint, &joint) == WEFT_OK)
        weft_set_joint_motor(w, r->joint, -joint.motor_rate, joint.motor_force);
    weft_repeat(w);
}

static const weft_member reverser_members[] = {WEFT_MEMBER(reverser, joint, WEFT_MEMBER_REF)};
const weft_type reverser_type = {
    .name = "reverser", WITH_SCRIPT(reverser_script), WITH_MEMBERS(reverser, reverser_members)};

static void drive_to_and_fro(stage *s, weft_object *joint, cpFloat rate) {
    weft_set_joint_motor(s->world, joint, rate, 200);
    weft_spawn(s->world, &reverser_type, &(reverser){joint});
}

static cpVect beside(cpVect origin, cpFloat x, cpFloat y) {
    return cpv(origin.x + x, origin.y + y);
}

static weft_object *add_part(stage *s, color paint, cpVect at, weft_shape shape) {
    shape.filter = PART_FILTER;
    return spawn_prop(s, paint,
                      (weft_body_def){.kind = WEFT_RIGID,
                                      .position = at,
                                      .shape = shape,
                                      .linear_damping = 0.4,
                                      .angular_damping = 0.4});
}

/* A bar from `hinge` to `hinge` + `reach`, hinged there to `holder`, or to the ground. */
static weft_object *add_arm(stage *s, color paint, weft_object *holder, cpVect hinge, cpVect reach) {
    cpVect half = cpvmult(reach, 0.5);
    weft_object *arm = add_part(s, paint, cpvadd(hinge, half), weft_segment(cpvneg(half), half, 0.25));
    weft_pivot_joint(s->world, (weft_joint_def){holder, arm}, hinge);
    return arm;
}

static weft_object *add_wheel(stage *s, color paint, cpVect axle, cpFloat radius) {
    weft_object *wheel = add_part(s, paint, axle, weft_circle(radius));
    weft_pivot_joint(s->world, (weft_joint_def){.b = wheel}, axle);
    return wheel;
}

static void build_pin(stage *s, cpVect center, color paint) {
    weft_object *upper = add_part(s, paint, beside(center, 2, 1.2), weft_circle(0.45));
    weft_object *lower = add_part(s, paint, beside(center, 3, -0.4), weft_circle(0.45));
    weft_pin_joint(s->world, (weft_joint_def){.b = upper}, beside(center, 0, 2), cpvzero);
    weft_pin_joint(s->world, (weft_joint_def){upper, lower}, cpvzero, cpvzero);
    keep_kicking(s, lower, cpv(5, 0), cpvzero);
}

static void build_slide(stage *s, cpVect center, color paint) {
    weft_object *crate = add_part(s, paint, beside(center, -2, 0.5), weft_box(1.2, 1.2));
    weft_slide_joint(s->world, (weft_joint_def){.b = crate}, beside(center, 0, 2), cpv(0, 0.6), 0, 3.2);
    keep_kicking(s, crate, cpv(1.5, 6), cpvzero);
}

static void build_pivot(stage *s, cpVect center, color paint) {
    weft_object *link = NULL;
    for (int i = 0; i < 4; i++)
        link = add_arm(s, paint, link, beside(center, i * 1.05, 2), cpv(1.05, 0));
    keep_kicking(s, link, cpv(-6, 0), cpvzero);
}

static void build_groove(stage *s, cpVect center, color paint) {
    weft_object *bead = add_part(s, paint, center, weft_circle(0.7));
    weft_groove_joint(s->world, (weft_joint_def){.b = bead}, beside(center, -3, -1.2), beside(center, 3, 1.2),
                      cpvzero);
    keep_kicking(s, bead, cpv(8, 0), cpvzero);
}

static void build_spring(stage *s, cpVect center, color paint) {
    weft_object *weight = add_part(s, paint, beside(center, 0, 0.3), weft_box(1.6, 1));
    weft_spring_joint(s->world, (weft_joint_def){.b = weight}, beside(center, 0, 2.4), cpv(0, 0.5), 2, 16,
                      0.1);
    keep_kicking(s, weight, cpv(0, -3), cpvzero);
}

static void build_rotary_spring(stage *s, cpVect center, color paint) {
    weft_object *mast = add_arm(s, paint, NULL, beside(center, 0, -1.8), cpv(0, 3.6));
    weft_rotary_spring_joint(s->world, (weft_joint_def){.b = mast}, 0, 70, 0.5);
    keep_kicking(s, mast, cpv(4, 0), cpv(0, 1));
}

static void build_rotary_limit(stage *s, cpVect center, color paint) {
    weft_object *barrier = add_arm(s, paint, NULL, beside(center, -2, -0.5), cpv(4, 0));
    weft_rotary_limit_joint(s->world, (weft_joint_def){.b = barrier}, -0.3, 0.6);
    keep_kicking(s, barrier, cpv(0, 5), cpv(1.5, 0));
}

static void build_ratchet(stage *s, cpVect center, color paint) {
    weft_object *handle = add_arm(s, paint, NULL, center, cpv(2.2, 0));
    weft_ratchet_joint(s->world, (weft_joint_def){.b = handle}, 0, CP_PI / 6);
    keep_kicking(s, handle, cpv(0, 1.5), cpv(4, 0));
}

static void build_gear(stage *s, cpVect center, color paint) {
    weft_object *small = add_wheel(s, paint, beside(center, -1.8, 0), 0.9);
    weft_object *large = add_wheel(s, paint, beside(center, 0.9, 0), 1.8);
    weft_gear_joint(s->world, (weft_joint_def){small, large}, 0, -2);
    keep_kicking(s, small, cpv(0, 4), cpv(0.9, 0));
}

static void build_motor(stage *s, cpVect center, color paint) {
    weft_object *crank = add_wheel(s, paint, beside(center, 0, 1), 1.4);
    weft_motor_joint(s->world, (weft_joint_def){.b = crank, .max_force = 100}, 2);
    add_arm(s, paint, crank, beside(center, 1, 1), cpv(0, -2.2));
}

/* A springboard. Each link has its origin at the end that is welded. */
static void build_weld(stage *s, cpVect center, color paint) {
    weft_object *link = NULL;
    for (int i = 0; i < 4; i++) {
        weft_joint_def weld = {.a = link, .hertz = 16, .damping_ratio = 0.3};
        weld.b = link =
            add_part(s, paint, beside(center, 1.5 * i - 3, 0.3), weft_segment(cpvzero, cpv(1.5, 0), 0.25));
        weft_weld_joint(s->world, weld);
    }
    keep_kicking(s, link, cpv(0, 7), cpvzero);
}

static void build_prismatic(stage *s, cpVect center, color paint) {
    weft_object *cabin = add_part(s, paint, beside(center, 0, -0.4), weft_box(1.6, 1));
    drive_to_and_fro(s, weft_prismatic_joint(s->world, (weft_joint_def){.b = cabin}, cpv(2, 1), -2.6, 2.6),
                     3);
}

static void build_wheel(stage *s, cpVect center, color paint) {
    weft_object *wheel = add_part(s, paint, beside(center, 0, -0.6), weft_circle(1.1));
    weft_joint_def strut = {.b = wheel, .hertz = 1, .damping_ratio = 0.05};
    weft_set_joint_motor(s->world, weft_wheel_joint(s->world, strut, cpv(0, 1), 1.2), -3, 20);
    keep_kicking(s, wheel, cpv(0, 6), cpvzero);
}

static void build_wiper(stage *s, cpVect center, color paint) {
    cpVect hinge = beside(center, -1.8, -0.4);
    weft_object *blade = add_part(s, paint, hinge, weft_segment(cpvzero, cpv(3.4, 0), 0.25));
    weft_object *pivot = weft_pivot_joint(s->world, (weft_joint_def){.b = blade}, hinge);
    weft_set_joint_limits(s->world, pivot, -0.6, 0.7);
    drive_to_and_fro(s, pivot, 0.9);
}

static void build_piston(stage *s, cpVect center, color paint) {
    cpVect axle = beside(center, -2.7, -0.4), wrist = beside(axle, 5, 0);
    weft_object *crank = add_part(s, paint, axle, weft_circle(1.4));
    weft_set_joint_motor(s->world, weft_pivot_joint(s->world, (weft_joint_def){.b = crank}, axle), 3, 200);
    weft_object *piston = add_part(s, paint, wrist, weft_box(1.4, 1.3));
    weft_prismatic_joint(s->world, (weft_joint_def){.b = piston}, cpv(1, 0), -3, 1);
    weft_object *rod = add_arm(s, paint, crank, beside(axle, 1, 0), cpv(4, 0));
    weft_pivot_joint(s->world, (weft_joint_def){rod, piston}, wrist);
}

static const struct {
    const char *name;
    void (*build)(stage *s, cpVect center, color paint);
} exhibits[COLUMNS * ROWS] = {{"weld, with hertz", build_weld},
                              {"prismatic, motor, limits", build_prismatic},
                              {"wheel, with hertz", build_wheel},
                              {"pivot, motor, limits", build_wiper},
                              {"a piston", build_piston},
                              {"pin", build_pin},
                              {"slide", build_slide},
                              {"pivot", build_pivot},
                              {"groove", build_groove},
                              {"spring", build_spring},
                              {"rotary spring", build_rotary_spring},
                              {"rotary limit", build_rotary_limit},
                              {"ratchet", build_ratchet},
                              {"gear", build_gear},
                              {"motor", build_motor}};

static cpBB cell_of(cpBB area, int index) {
    cpVect size = cpv((area.r - area.l) / COLUMNS, (area.t - area.b) / ROWS);
    int row = index / COLUMNS;
    cpVect center = cpv(area.l + (index % COLUMNS + 0.5) * size.x, area.t - (row + 0.5) * size.y);
    return cpBBNewForExtents(center, size.x / 2 - 0.12, size.y / 2 - 0.12);
}

void exhibits_build(stage *s, cpBB area) {
    const color paints[ROWS] = {COLOR_BLUE, COLOR_TEAL, COLOR_VIOLET};
    for (int i = 0; i < COLUMNS * ROWS && !s->failed; i++)
        exhibits[i].build(s, cpBBCenter(cell_of(area, i)), paints[i / COLUMNS]);
}

/* A save of release 0.1 lacks the top row. */
void exhibits_draw_case(const stage *s, canvas *c, cpBB area) {
    for (int i = weft_next(s->world, &reverser_type, NULL) ? 0 : COLUMNS; i < COLUMNS * ROWS; i++) {
        cpBB cell = cell_of(area, i);
        canvas_box(c, cell, COLOR_PANEL);
        canvas_text(c, cpv(cell.l + 8 * canvas_point(c), cell.t - 13 * canvas_point(c)),
                    (text_style){.ink = COLOR_MUTED}, exhibits[i].name);
    }
}
