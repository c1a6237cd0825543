/* Imported scenes against their own cpSpaceStep. Chipmunk takes short steps here, so that its own error is
 * small beside the tolerance. */
#include "suite.h"
#include "support/actors.h"
#include "support/saves.h"
#include "support/scaffold.h"

enum { TICKS = 90, SHORT_STEPS = 40 };

#define V(x, y) scaffold_vect(s, x, y)

static cpFloat torque(const scaffold *s, cpFloat newton_metres) {
    return newton_metres * s->meter * s->meter;
}

/* It is turned, and its centre of gravity is off its origin, so that a slip between frames shows. */
static cpBody *bob(scaffold *s, cpFloat x, cpFloat y, cpFloat spin) {
    cpBody *body = scaffold_crate(s, 2, x, y);
    cpBodySetMoment(body, torque(s, 1.5));
    cpBodySetCenterOfGravity(body, V(0.2, -0.1));
    cpBodySetAngle(body, 0.3);
    cpBodySetPosition(body, V(x, y));
    cpBodySetAngularVelocity(body, spin);
    return body;
}

static cpBody *wheel(scaffold *s, cpFloat x, cpFloat spin) {
    cpBody *body = bob(s, x, 0, spin);
    scaffold_join(s, cpPivotJointNew(s->ground, body, cpBodyLocalToWorld(body, V(0.2, -0.1))));
    return body;
}

static void pin(scaffold *s) {
    scaffold_join(s, cpPinJointNew(s->ground, bob(s, 2, -3, 0), V(0, 1), V(0.1, 0.4)));
}

static void slide(scaffold *s) {
    scaffold_join(s,
                  cpSlideJointNew(bob(s, 1, -1.5, 0), s->ground, V(0, 0.3), V(0, 1), s->meter, 3 * s->meter));
}

static void pivot(scaffold *s) {
    cpBody *upper = bob(s, 0.5, -2, 0), *lower = bob(s, 1, -5, 0);
    scaffold_join(s, cpPivotJointNew(s->ground, upper, V(0, 0)));
    scaffold_join(s, cpPivotJointNew(upper, lower, V(1, -3)));
}

static void groove(scaffold *s) {
    cpBody *rail = scaffold_add(s, cpBodyNewStatic(), 1, 1), *bead = bob(s, 1, 1, 0);
    cpBodySetAngle(rail, -0.3);
    scaffold_join(s, cpGrooveJointNew(rail, bead, V(-1, 0), V(2, 0), cpvzero));
}

static void spring(scaffold *s) {
    scaffold_join(s,
                  cpDampedSpringNew(s->ground, bob(s, 1, -2, 0), V(0, 1), V(0.1, 0.2), 2 * s->meter, 20, 1));
}

static void rotary_spring(scaffold *s) {
    scaffold_join(s,
                  cpDampedRotarySpringNew(wheel(s, 0, 0), wheel(s, 3, 1), 0.8, torque(s, 6), torque(s, 0.4)));
}

static void rotary_limit(scaffold *s) {
    scaffold_join(s, cpRotaryLimitJointNew(wheel(s, 0, 0), wheel(s, 3, 1), -0.2, 0.6));
}

/* The spring turns it back against the last click. */
static void ratchet(scaffold *s) {
    cpBody *handle = wheel(s, 0, 3);
    scaffold_join(s, cpRatchetJointNew(s->ground, handle, 0.1, 0.5));
    scaffold_join(s, cpDampedRotarySpringNew(s->ground, handle, 0, torque(s, 8), 0));
}

static void gear(scaffold *s) {
    scaffold_join(s, cpGearJointNew(wheel(s, 0, 2), wheel(s, 3, 0), -0.9, -2));
}

static void motor(scaffold *s) {
    cpConstraintSetMaxForce(scaffold_join(s, cpSimpleMotorNew(wheel(s, 0, 0), wheel(s, 3, 0), 2)),
                            torque(s, 2));
}

static void brake(scaffold *s) {
    cpConstraint *friction = scaffold_join(s, cpGearJointNew(s->ground, wheel(s, 0, 2), 0, 1));
    cpConstraintSetMaxBias(friction, 0);
    cpConstraintSetMaxForce(friction, torque(s, 3));
}

static void weak_joints(scaffold *s) {
    cpConstraintSetMaxForce(scaffold_join(s, cpPinJointNew(s->ground, bob(s, 0, -2, 0), V(0, 1), cpvzero)),
                            17 * s->meter);
    cpConstraintSetMaxForce(scaffold_join(s, cpSimpleMotorNew(s->ground, wheel(s, 5, 1), 9)), 0);
}

static void damping(scaffold *s) {
    cpSpaceSetDamping(s->space, 0.3);
    cpBodySetVelocity(bob(s, 0, 0, 3), V(4, 5));
    cpBodySetVelocity(scaffold_add(s, cpBodyNewKinematic(), 9, 0), V(1, 0));
}

static void infinite_moments(scaffold *s) {
    for (int spin = 0; spin < 2; spin++) {
        cpBody *body = bob(s, 5 * spin, 0, spin);
        cpBodySetMoment(body, INFINITY);
        scaffold_join(s, cpPinJointNew(s->ground, body, V(5 * spin + 1, 3), V(0.5, 0.5)));
    }
}

static void late_center(scaffold *s) {
    cpBody *body = scaffold_crate(s, 1, 0, 0);
    cpBodySetCenterOfGravity(body, V(1, 0));
    cpBodySetAngularVelocity(body, 1);
}

static void friction(scaffold *s) {
    cpShapeSetFriction(scaffold_floor(s), 0.4);
    cpBodySetVelocity(scaffold_crate(s, 3, 0, 0.5), V(5, 0));
}

static void bounce(scaffold *s) {
    scaffold_floor(s);
    cpBody *ball = scaffold_add(s, cpBodyNew(0, 0), 0, 4);
    cpShape *skin = scaffold_shape(s, cpCircleShapeNew(ball, s->meter / 2, V(1, 0)));
    cpShapeSetDensity(skin, 2 / torque(s, 1));
    cpShapeSetElasticity(skin, 0.5);
}

static void conveyors(scaffold *s) {
    cpShapeSetSurfaceVelocity(scaffold_floor(s), V(2, 0));
    scaffold_crate(s, 1, 0, 0.5);
    cpShape *belt = scaffold_shape(s, cpSegmentShapeNew(s->ground, V(9, 5), V(-9, 5), 0.1 * s->meter));
    cpShapeSetFriction(belt, 1);
    cpShapeSetSurfaceVelocity(belt, V(-1, 0.5));
    cpBodySetMoment(scaffold_crate(s, 1, 0, 5.6), INFINITY);
    cpShapeSetSurfaceVelocity(s->shapes[s->shape_count - 1], V(-3, 0));
}

/* Each crate falls through the floor, for another reason. */
static void filters(scaffold *s) {
    cpShapeSetFilter(scaffold_floor(s), cpShapeFilterNew(7, 2, ~4U));
    const cpShapeFilter each[] = {{7, 1, ~0U}, {0, 4, ~0U}, {0, 1, ~2U}, {0, 0, ~0U},
                                  {0, 1, ~0U}, {0, 1, ~0U}, {8, 1, 2},   {0, 1, 2}};
    for (int i = 0; i < 8; i++) {
        scaffold_crate(s, 1, 3 * i, 0.5);
        cpShapeSetFilter(s->shapes[1 + i], each[i]);
    }
    cpShapeSetSensor(s->shapes[5], true);
    /* But the last two stay. */
    for (int i = 5; i <= 6; i++)
        cpConstraintSetCollideBodies(
            scaffold_join(s, cpSlideJointNew(s->ground, s->bodies[i], cpvzero, cpvzero, 0, 1e30)), i == 6);
}

static void lift(scaffold *s) {
    cpBody *platform = scaffold_add(s, cpBodyNewKinematic(), 0, 0);
    cpShapeSetFriction(scaffold_shape(s, cpBoxShapeNew(platform, 6 * s->meter, s->meter, 0)), 0.5);
    cpBodySetVelocity(platform, V(1, 1));
    cpBodySetVelocity(scaffold_crate(s, 1, 0, 1), V(0, 1));
}

static void carousel(scaffold *s) {
    cpBody *hub = scaffold_add(s, cpBodyNewKinematic(), 0, 0);
    cpBodySetCenterOfGravity(hub, V(1, 0));
    cpBodySetPosition(hub, cpvzero);
    cpBodySetAngularVelocity(hub, 0.2);
    cpShapeSetFriction(scaffold_shape(s, cpBoxShapeNew(hub, 8 * s->meter, s->meter, 0)), 1);
    scaffold_crate(s, 1, -1, 1);
    scaffold_join(s, cpPinJointNew(hub, bob(s, 3, -3, 0), V(3, 0), cpvzero));
}

/* In metres, and in radians. Weft's substeps of 1/240 s alone put a free fall ahead by g t / 480, which is 3
 * cm here. So a scene in which something keeps gaining speed gets the greater tolerance. */
#define NEAR 0.02
#define FAR 0.05

static const struct {
    const char *name;
    void (*build)(scaffold *s);
    cpFloat tolerance;
} scenes[] = {
    {"pin", pin, NEAR},
    {"slide", slide, NEAR},
    {"pivot", pivot, NEAR},
    {"groove", groove, NEAR},
    {"spring", spring, NEAR},
    {"rotary_spring", rotary_spring, NEAR},
    {"rotary_limit", rotary_limit, NEAR},
    {"ratchet", ratchet, NEAR},
    {"gear", gear, NEAR},
    {"motor", motor, NEAR},
    {"brake", brake, NEAR},
    {"weak_joints", weak_joints, NEAR},
    {"infinite_moments", infinite_moments, NEAR},
    {"friction", friction, NEAR},
    {"lift", lift, NEAR},
    {"carousel", carousel, NEAR},
    {"damping", damping, FAR},
    {"late_center", late_center, FAR},
    {"bounce", bounce, FAR},
    {"conveyors", conveyors, FAR},
    {"filters", filters, FAR},
};

static cpFloat difference(weft_world *w, const scaffold *s) {
    cpFloat most = 0;
    for (int i = 0; i < s->body_count; i++) {
        cpBody *body = s->bodies[i];
        weft_object *copy = cpBodyGetUserData(body);
        cpVect center = cpBodyLocalToWorld(body, cpBodyGetCenterOfGravity(body));
        most = cpfmax(most, cpvdist(weft_center_of_mass(w, copy), center) / s->meter);
        most = cpfmax(most, fabs(weft_angle(w, copy) - cpBodyGetAngle(body)));
    }
    return most;
}

static void follow(size_t scene, cpFloat meter) {
    static scaffold s;
    scaffold_open(&s, meter);
    scenes[scene].build(&s);
    weft_world_def def = scaffold_world_def(&s);
    def.history = TICKS;
    weft_world *w = fixture_open(def), *loaded = fixture_open(def);
    assert_ok(scaffold_import(&s, w));
    cpFloat worst = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        if (tick == TICKS / 3)
            copy_by_saving(w, loaded, NULL, 0);
        if (tick == TICKS / 2) {
            assert_ok(weft_promote(w, weft_past(w, 20)));
            fixture_step(w, 20);
        }
        fixture_step(w, 1);
        for (int i = 0; i < SHORT_STEPS; i++)
            cpSpaceStep(s.space, weft_dt(w) / (cpFloat)SHORT_STEPS);
        worst = cpfmax(worst, difference(w, &s));
    }
    ck_assert_msg(worst <= scenes[scene].tolerance, "%s strays by %g, at %g units a metre",
                  scenes[scene].name, worst, meter);
    fixture_step(loaded, TICKS - TICKS / 3);
    assert_that(weft_hash(loaded) == weft_hash(w));
    fixture_close(w);
    fixture_close(loaded);
    scaffold_close(&s);
}

START_TEST(an_imported_scene_follows_its_space) {
    follow((size_t)_i, 1);
    follow((size_t)_i, 64);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("scenes");
    tcase_set_timeout(tests, 120);
    tcase_add_loop_test(tests, an_imported_scene_follows_its_space, 0, COUNT_OF(scenes));
    Suite *suite = suite_create("import motion");
    suite_add_tcase(suite, tests);
    return suite;
}
