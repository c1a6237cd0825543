#include "joint_drawing.h"

#define SPRING_PITCH 0.15
#define DOT 0.11

static void draw_spring(canvas *c, cpVect from, cpVect to, cpFloat rest_length) {
    cpVect across = cpvmult(cpvperp(cpvnormalize(cpvsub(to, from))), 0.16);
    cpVect last = from;
    int bends = (int)cpfclamp(rest_length / SPRING_PITCH, 4, 64);
    for (int i = 1; i <= bends; i++) {
        cpVect next = cpvlerp(from, to, (cpFloat)i / bends);
        if (i > 1 && i < bends - 1)
            next = cpvadd(next, cpvmult(across, i % 2 ? 1 : -1));
        canvas_line(c, last, next, 1.4, COLOR_TEXT);
        last = next;
    }
}

/* A slack rope hangs in a curve. */
static void draw_rope(canvas *c, cpVect from, cpVect to, cpFloat length) {
    cpFloat slack = cpfsqrt(cpfmax(length * length - cpvdistsq(from, to), 0));
    cpVect last = from;
    for (int i = 1; i <= 12; i++) {
        cpFloat share = i / 12.0;
        cpVect next = cpvadd(cpvlerp(from, to, share), cpv(0, -1.7 * slack * share * (1 - share)));
        canvas_line(c, last, next, 1.4, COLOR_MUTED);
        last = next;
    }
}

static cpVect along_axis(const weft_joint_info *joint, cpFloat distance) {
    return cpvadd(joint->point_a, cpvmult(joint->axis, distance));
}

/* With a stop at each limit. */
static void draw_rail(canvas *c, const weft_joint_info *joint) {
    cpVect ends[] = {along_axis(joint, joint->min), along_axis(joint, joint->max)};
    cpVect across = cpvmult(cpvperp(joint->axis), 0.25);
    canvas_line(c, ends[0], ends[1], 2, COLOR_STEEL);
    for (int i = 0; i < 2; i++)
        canvas_line(c, cpvsub(ends[i], across), cpvadd(ends[i], across), 2, COLOR_STEEL);
}

static void draw_strut(canvas *c, const weft_joint_info *joint) {
    cpFloat length = joint->max + 0.65;
    draw_spring(c, along_axis(joint, length), joint->point_b, length);
    canvas_disc(c, along_axis(joint, length), DOT, COLOR_TEXT);
}

/* The sector that the x axis of `b` may turn in. `turn` is the angle of `a`. */
static void draw_sector(canvas *c, const weft_joint_info *joint, cpFloat turn) {
    enum { CHORDS = 12 };
    cpVect last = joint->point_a;
    for (int i = 0; i <= CHORDS; i++) {
        cpFloat angle = turn + cpflerp(joint->min, joint->max, (cpFloat)i / CHORDS);
        cpVect next = cpvadd(joint->point_a, cpvmult(cpvforangle(angle), 2));
        canvas_line(c, last, next, 1.4, COLOR_STEEL);
        last = next;
    }
    canvas_line(c, last, joint->point_a, 1.4, COLOR_STEEL);
}

static void draw_joint(canvas *c, const weft_joint_info *joint, cpFloat turn) {
    switch (joint->kind) {
    case WEFT_PIN_JOINT:
        canvas_line(c, joint->point_a, joint->point_b, 2, COLOR_MUTED);
        break;
    case WEFT_SLIDE_JOINT:
        draw_rope(c, joint->point_a, joint->point_b, joint->max);
        break;
    case WEFT_PIVOT_JOINT:
        if (joint->limited)
            draw_sector(c, joint, turn);
        break;
    case WEFT_GROOVE_JOINT:
        canvas_line(c, joint->point_a, joint->groove_end, 2, COLOR_STEEL);
        break;
    case WEFT_SPRING_JOINT:
        draw_spring(c, joint->point_a, joint->point_b, joint->rest);
        break;
    case WEFT_WELD_JOINT:
        canvas_box(c, cpBBNewForCircle(joint->point_b, 1.3 * DOT), COLOR_TEXT);
        return;
    case WEFT_PRISMATIC_JOINT:
        draw_rail(c, joint);
        break;
    case WEFT_WHEEL_JOINT:
        draw_strut(c, joint);
        break;
    default:
        return;
    }
    if (cpveql(joint->axis, cpvzero))
        canvas_disc(c, joint->point_a, DOT, COLOR_TEXT);
    canvas_disc(c, joint->point_b, DOT, COLOR_TEXT);
    if (joint->motor_force > 0)
        canvas_ring(c, joint->point_b, 2.6 * DOT, 1.4, COLOR_AMBER);
}

/* Takes a point of a body from where it is now to where it is drawn. */
static cpTransform as_drawn(const stage *s, weft_object *object) {
    if (!object)
        return cpTransformIdentity;
    weft_pose drawn = weft_blended_pose(s->world, object, s->blend);
    cpTransform now = cpTransformRigid(weft_position(s->world, object), weft_angle(s->world, object));
    return cpTransformMult(cpTransformRigid(drawn.position, drawn.angle), cpTransformRigidInverse(now));
}

void draw_joints(const stage *s, canvas *c) {
    for (weft_object *o = NULL; (o = weft_next_joint(s->world, o));) {
        weft_joint_info joint;
        if (weft_get_joint(s->world, o, &joint) != WEFT_OK)
            continue;
        cpTransform a = as_drawn(s, joint.def.a);
        joint.point_a = cpTransformPoint(a, joint.point_a);
        joint.groove_end = cpTransformPoint(a, joint.groove_end);
        joint.axis = cpTransformVect(a, joint.axis);
        joint.point_b = cpTransformPoint(as_drawn(s, joint.def.b), joint.point_b);
        draw_joint(c, &joint, joint.def.a ? weft_blended_pose(s->world, joint.def.a, s->blend).angle : 0);
    }
}
