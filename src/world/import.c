#include "world/import.h"

#include "chipmunk/space_reader.h"
#include "rigid/edits.h"
#include "rigid/joint.h"
#include "world/body_edits.h"
#include "world/rigid_bodies.h"

static bool import_force(weft_world *w, space_reader *r, const cpBody *from, uint64_t id) {
    applied_force pending = {cpBodyGetForce(from), cpBodyGetTorque(from)};
    if (check_vector("its force", pending.force) || check_number("its torque", pending.torque)) {
        space_reader_lose(r, "%s", weft_last_error());
        return true;
    }
    return (cpveql(pending.force, cpvzero) && pending.torque == 0) ||
           world_add_force(w, store_state(world_bodies(w), id), pending);
}

/* This and import_constraint return false when memory runs out. */
static bool import_body(weft_world *w, space_reader *r, found_body *found) {
    weft_body_def def = space_reader_read_body(r, found->body);
    if (def.kind == WEFT_LAZY && lazy_spin_check(def.spin, def.on_bump, w->def.dt, WEFT_ERR_ARGUMENT)) {
        space_reader_lose(r, "its spin is not copied: %s", weft_last_error());
        def.spin = 0;
    }
    if (body_def_check(&def) ||
        (def.kind == WEFT_RIGID && rigid_motion_check(w, def.velocity, def.spin, def.fixed_rotation))) {
        space_reader_lose(r, "it is left out: %s", weft_last_error());
        return true;
    }
    uint64_t id = world_state(w)->next_id;
    found->object = world_spawn(w, NULL, NULL);
    return found->object && world_give_body(w, version_find(&world_state(w)->objects.versions, id), &def) &&
           (def.kind != WEFT_RIGID || import_force(w, r, found->body, id));
}

/* Games write "no limit" as any huge number. */
static cpFloat as_limit(cpFloat value) {
    return fabs(value) > WEFT_MAX_COORDINATE ? value * INFINITY : value;
}

/* The members that depend on the constraint's kind. The kind is 0 for a constraint of the game's own. */
static rigid_joint joint_from(const cpConstraint *c) {
    if (cpConstraintIsPinJoint(c))
        return (rigid_joint){WEFT_PIN_JOINT, .anchor_a = cpPinJointGetAnchorA(c),
                             .anchor_b = cpPinJointGetAnchorB(c), .rest = cpPinJointGetDist(c)};
    if (cpConstraintIsSlideJoint(c))
        return (rigid_joint){WEFT_SLIDE_JOINT, .anchor_a = cpSlideJointGetAnchorA(c),
                             .anchor_b = cpSlideJointGetAnchorB(c), .min = cpfmax(0, cpSlideJointGetMin(c)),
                             .max = as_limit(cpSlideJointGetMax(c))};
    if (cpConstraintIsPivotJoint(c))
        return (rigid_joint){WEFT_PIVOT_JOINT, .anchor_a = cpPivotJointGetAnchorA(c),
                             .anchor_b = cpPivotJointGetAnchorB(c)};
    if (cpConstraintIsGrooveJoint(c))
        return (rigid_joint){WEFT_GROOVE_JOINT, .anchor_a = cpGrooveJointGetGrooveA(c),
                             .anchor_b = cpGrooveJointGetAnchorB(c),
                             .groove_end = cpGrooveJointGetGrooveB(c)};
    if (cpConstraintIsDampedSpring(c))
        return (rigid_joint){WEFT_SPRING_JOINT,
                             .anchor_a = cpDampedSpringGetAnchorA(c),
                             .anchor_b = cpDampedSpringGetAnchorB(c),
                             .rest = cpDampedSpringGetRestLength(c),
                             .stiffness = cpDampedSpringGetStiffness(c),
                             .damping = cpDampedSpringGetDamping(c)};
    if (cpConstraintIsDampedRotarySpring(c))
        return (rigid_joint){WEFT_ROTARY_SPRING_JOINT, .rest = cpDampedRotarySpringGetRestAngle(c),
                             .stiffness = cpDampedRotarySpringGetStiffness(c),
                             .damping = cpDampedRotarySpringGetDamping(c)};
    if (cpConstraintIsRotaryLimitJoint(c))
        return (rigid_joint){WEFT_ROTARY_LIMIT_JOINT, .min = as_limit(cpRotaryLimitJointGetMin(c)),
                             .max = as_limit(cpRotaryLimitJointGetMax(c))};
    if (cpConstraintIsRatchetJoint(c))
        return (rigid_joint){WEFT_RATCHET_JOINT, .phase = cpRatchetJointGetPhase(c),
                             .step = cpRatchetJointGetRatchet(c)};
    /* Without a bias, a gear of ratio 1 only makes two spins equal. */
    if (cpConstraintIsGearJoint(c) && cpConstraintGetMaxBias(c) == 0 && cpGearJointGetRatio(c) == 1)
        return (rigid_joint){WEFT_MOTOR_JOINT};
    if (cpConstraintIsGearJoint(c))
        return (rigid_joint){WEFT_GEAR_JOINT, .phase = cpGearJointGetPhase(c),
                             .ratio = cpGearJointGetRatio(c)};
    if (cpConstraintIsSimpleMotor(c))
        return (rigid_joint){WEFT_MOTOR_JOINT, .rate = cpSimpleMotorGetRate(c)};
    return (rigid_joint){0};
}

static weft_status attach(const space_reader *r, const cpConstraint *c, rigid_joint *j) {
    cpBody *a = cpConstraintGetBodyA(c), *b = cpConstraintGetBodyB(c);
    const found_body *end_a = space_reader_find(r, a), *end_b = space_reader_find(r, b);
    if ((end_a && !end_a->object) || (end_b && !end_b->object))
        return error_set(WEFT_ERR_ARGUMENT, "so is one of its bodies");
    if (a == b)
        return error_set(WEFT_ERR_ARGUMENT, "it joins a body to itself");
    if (cpBodyGetType(a) != CP_BODY_TYPE_DYNAMIC && cpBodyGetType(b) != CP_BODY_TYPE_DYNAMIC)
        return error_set(WEFT_ERR_ARGUMENT, "neither of its bodies is dynamic");
    j->a = end_a ? handle_slot_of(end_a->object)->id : 0;
    j->b = end_b ? handle_slot_of(end_b->object)->id : 0;
    if (!joint_is_angular(j)) {
        j->anchor_a = cpvsub(j->anchor_a, imported_origin(a));
        j->anchor_b = cpvsub(j->anchor_b, imported_origin(b));
    }
    if (j->kind == WEFT_GROOVE_JOINT)
        j->groove_end = cpvsub(j->groove_end, imported_origin(a));
    return WEFT_OK;
}

static weft_status check_kind(const cpConstraint *c, const rigid_joint *j) {
    const unsigned unbiased =
        JOINT_KIND(WEFT_SPRING_JOINT) | JOINT_KIND(WEFT_ROTARY_SPRING_JOINT) | JOINT_KIND(WEFT_MOTOR_JOINT);
    if (!j->kind)
        return error_set(WEFT_ERR_ARGUMENT, "it is none of Chipmunk's ten kinds");
    /* A copy would drag its bodies to where its anchors meet, which may be anywhere. */
    if (cpConstraintGetMaxBias(c) == 0 && !joint_is_among(j, unbiased))
        return error_set(WEFT_ERR_ARGUMENT, "with a max bias of 0 it only resists motion, and holds no pose; "
                                            "use damping, or a force from a script");
    return WEFT_OK;
}

static bool import_constraint(weft_world *w, space_reader *r, found_constraint *found) {
    static const char *const names[] = {"constraint",   "pin joint", "slide joint",   "pivot joint",
                                        "groove joint", "spring",    "rotary spring", "rotary limit",
                                        "ratchet",      "gear",      "motor"};
    const cpConstraint *c = found->constraint;
    rigid_joint j = joint_from(c);
    j.collide = cpConstraintGetCollideBodies(c) != 0;
    j.max_force = as_limit(cpConstraintGetMaxForce(c));
    cpFloat click = j.kind == WEFT_RATCHET_JOINT ? cpRatchetJointGetAngle(c) : 0;
    space_reader_begin_constraint(r, c, names[j.kind]);
    if (check_kind(c, &j) || attach(r, c, &j) || joint_validate(&j) || check_number("its angle", click)) {
        space_reader_lose(r, "it is left out: %s", weft_last_error());
        return true;
    }
    layer_state *s = world_state(w);
    if (rigid_add_joint(&w->heap, &s->rigid, &s->bodies, s->next_id, &j, click))
        found->object = world_spawn(w, NULL, NULL);
    return found->object != NULL;
}

static bool import_all(weft_world *w, space_reader *r) {
    for (size_t i = 0; i < r->bodies.count; i++)
        if (r->out_of_memory || !import_body(w, r, &r->bodies.items[i]))
            return false;
    for (size_t i = 0; i < r->constraints.count; i++)
        if (r->out_of_memory || !import_constraint(w, r, &r->constraints.items[i]))
            return false;
    return !r->out_of_memory;
}

static void announce(weft_world *w, const space_reader *r, import_listener *made, void *user) {
    w->phase = PHASE_CALLBACK;
    for (size_t i = 0; i < r->bodies.count; i++)
        if (r->bodies.items[i].object)
            made(user, r->bodies.items[i].body, NULL, r->bodies.items[i].object);
    for (size_t i = 0; i < r->constraints.count; i++)
        if (r->constraints.items[i].object)
            made(user, NULL, r->constraints.items[i].constraint, r->constraints.items[i].object);
    w->phase = PHASE_HOST;
}

weft_status world_import_space(weft_world *w, const char *call, cpSpace *space, import_listener *made,
                               void *user) {
    space_reader r = space_reader_open(&w->heap, space, w->def.units_per_meter);
    layer_state *state = world_state(w), before = layer_state_retain(state);
    bool done = import_all(w, &r);
    layer_state_release(&w->heap, done ? &before : state);
    if (!done)
        *state = before;
    for (size_t i = 0; done && i < r.losses.count; i++)
        world_fail(w, call, WEFT_ERR_ARGUMENT, "%s", r.losses.items[i].text);
    if (done && made)
        announce(w, &r, made, user);
    space_reader_close(&r);
    return done ? WEFT_OK : world_out_of_memory(w, call);
}
