/* A chain of each kind of joint, with springs, motors, limits and a target that moves. */
#include "scene.h"

enum { LINKS = 5 };

static weft_object *join(weft_world *w, weft_joint_kind kind, weft_joint_def def, cpVect top, int link) {
    const cpVect anchor_a = def.a ? cpv(0.1, -0.2) : top, anchor_b = {0, 0.15};
    weft_joint_def sprung = def;
    sprung.hertz = link % 2 ? 3 : 0;
    sprung.damping_ratio = link % 2 ? 0.4 : 0;
    if (kind >= WEFT_ROTARY_SPRING_JOINT && kind <= WEFT_MOTOR_JOINT)
        weft_pivot_joint(w, def, top);
    switch (kind) {
    case WEFT_PIN_JOINT:
        return weft_pin_joint(w, sprung, anchor_a, anchor_b);
    case WEFT_SLIDE_JOINT:
        return weft_slide_joint(w, def, anchor_a, anchor_b, 0.4, 1.1);
    case WEFT_PIVOT_JOINT:
        return weft_pivot_joint(w, sprung, top);
    case WEFT_GROOVE_JOINT:
        return weft_groove_joint(w, def, anchor_a, cpvadd(anchor_a, cpv(0.7, -1.1)), anchor_b);
    case WEFT_SPRING_JOINT:
        return weft_spring_joint(w, def, anchor_a, anchor_b, 0.8, 130, 1.7);
    case WEFT_ROTARY_SPRING_JOINT:
        return weft_rotary_spring_joint(w, def, 0.3, 25, 0.6);
    case WEFT_ROTARY_LIMIT_JOINT:
        return weft_rotary_limit_joint(w, def, -0.2, 0.1);
    case WEFT_RATCHET_JOINT:
        return weft_ratchet_joint(w, def, 0.05, 0.13);
    case WEFT_GEAR_JOINT:
        return weft_gear_joint(w, def, 0.1, -1.7);
    case WEFT_MOTOR_JOINT:
        def.max_force = 12;
        return weft_motor_joint(w, def, 1.3);
    case WEFT_WELD_JOINT:
        return weft_weld_joint(w, sprung);
    case WEFT_PRISMATIC_JOINT:
        return weft_prismatic_joint(w, sprung, cpv(1, 0.4), -0.3, 0.5);
    case WEFT_WHEEL_JOINT:
        return weft_wheel_joint(w, sprung, cpv(0.2, 1), 0.3);
    }
    return NULL;
}

static void build(weft_world *w) {
    for (weft_joint_kind kind = WEFT_PIN_JOINT; kind <= WEFT_WHEEL_JOINT; kind++) {
        weft_object *above = NULL;
        for (int link = 0; link < LINKS; link++) {
            cpVect top = cpv(4 * (int)kind + 0.4 * link, -1.2 * link);
            weft_body_def def = {WEFT_RIGID, cpvadd(top, cpv(0.2, -0.6)), .shape = assorted_shape(link)};
            def.velocity = random_point(w, 4);
            def.spin = def.velocity.y;
            def.mass = 1 + 0.7 * link;
            weft_object *body = add_body(w, def);
            join(w, kind, (weft_joint_def){above, body}, top, link);
            above = body;
        }
    }
}

static void drive(weft_world *w, weft_object *joint, const weft_joint_info *info, cpFloat wave) {
    if (info->kind == WEFT_MOTOR_JOINT) {
        weft_set_motor_rate(w, joint, 3 * wave);
        weft_set_joint_max_force(w, joint, 20 + 10 * wave);
    } else if (info->kind == WEFT_PIVOT_JOINT && !info->def.a) {
        weft_set_joint_target(w, joint, cpvadd(info->point_a, cpv(0.2 * wave, 0.1)));
    } else if (info->kind == WEFT_PIVOT_JOINT && info->def.hertz > 0) {
        weft_set_joint_limits(w, joint, -0.3, 0.4);
        weft_set_joint_motor(w, joint, wave, 6);
    } else if (info->kind == WEFT_PRISMATIC_JOINT || info->kind == WEFT_WHEEL_JOINT) {
        weft_set_joint_motor(w, joint, 2 * wave, 9);
    }
}

static void play(weft_world *w, uint64_t *digest) {
    weft_tick now = weft_now(w);
    for (weft_object *joint = weft_next_joint(w, NULL); joint; joint = weft_next_joint(w, joint)) {
        weft_joint_info info;
        weft_get_joint(w, joint, &info);
        mix_vector(digest, info.point_b);
        mix_number(digest, weft_joint_force(w, joint));
        if (now % 15 == 14)
            drive(w, joint, &info, weft_sin((cpFloat)now));
    }
    if (now == 70)
        weft_destroy(w, weft_next_joint(w, NULL));
}

const scene joint_scene = {"joints", 90, NULL, build, play};
