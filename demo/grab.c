#include "grab.h"

#include "props.h"

#define REACH 0.3
#define MOST_ACCELERATION 2500.0

typedef struct grab {
    weft_object *joint;
} grab;

static const weft_member grab_members[] = {WEFT_MEMBER(grab, joint, WEFT_MEMBER_REF)};
const weft_type grab_type = {.name = "grab", WITH_MEMBERS(grab, grab_members)};

static weft_object *grip_joint(weft_world *w) {
    weft_object *grip = weft_next(w, &grab_type, NULL);
    weft_object *joint = grip ? ((const grab *)weft_read(w, grip))->joint : NULL;
    return weft_alive(w, joint) ? joint : NULL;
}

static void let_go(weft_world *w) {
    weft_object *joint = grip_joint(w);
    weft_object *grip = weft_next(w, &grab_type, NULL);
    if (joint)
        weft_destroy(w, joint);
    if (grip)
        weft_destroy(w, grip);
}

static void take(weft_world *w, cpVect pointer) {
    weft_hit hit = weft_nearest(w, pointer, REACH, (weft_scope){0});
    weft_body_def body;
    if (!hit.object || weft_get_body(w, hit.object, &body) != WEFT_OK || body.kind != WEFT_RIGID)
        return;
    weft_joint_def hold = {.a = hit.object, .max_force = MOST_ACCELERATION * cpfmax(body.mass, 1)};
    weft_spawn(w, &grab_type, &(grab){weft_pivot_joint(w, hold, hit.distance < 0 ? pointer : hit.point)});
}

bool grab_follow(stage *s, const controls *user) {
    if (user->clicked || !user->dragging)
        let_go(s->world);
    if (user->clicked)
        take(s->world, user->pointer);
    weft_object *joint = grip_joint(s->world);
    if (joint)
        weft_set_joint_target(s->world, joint, user->pointer);
    return joint != NULL;
}

void grab_draw(const stage *s, canvas *c) {
    weft_object *joint = grip_joint(s->world);
    weft_joint_info grip;
    if (!joint || weft_get_joint(s->world, joint, &grip) != WEFT_OK)
        return;
    canvas_line(c, grip.point_a, grip.point_b, 1.5, COLOR_TEXT);
    canvas_ring(c, grip.point_b, 6 * canvas_point(c), 1.5, COLOR_TEXT);
}
