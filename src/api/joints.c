/* The calls of weft/joints.h. */
#include "journal/journaled.h"
#include "platform/float_mode.h"
#include "platform/maths.h"
#include "rigid/edits.h"
#include "rigid/joint.h"
#include "schema/values.h"
#include "world/body_edits.h"

/* One end of a joint, as it is now. Zero is the ground. */
typedef struct end {
    uint64_t id;
    weft_object *object;
    weft_pose pose;
    bool is_rigid, turns;
} end;

static end end_at(const weft_world *w, uint64_t id) {
    const layer_state *s = world_state(w);
    const body_state *b = store_state(&s->bodies, id);
    if (!b)
        return (end){0};
    return (end){id, b->body->object, state_pose_at_tick(b, state_now(s), w->def.dt), b->is_rigid,
                 b->is_rigid && !b->body->settings.fixed_rotation};
}

static cpVect in_world(end e, cpVect local) {
    return cpvadd(e.pose.position, cpvrotate(local, maths_direction(e.pose.angle)));
}

static cpVect as_anchor(end e, cpVect point) {
    return cpvunrotate(cpvsub(point, e.pose.position), maths_direction(e.pose.angle));
}

static bool find_end(const weft_world *w, const char *call, weft_object *object, const char *name, end *out) {
    const version *v = object ? world_object(w, call, object, name) : NULL;
    if (object && (!v || !world_body(w, call, object)))
        return false;
    *out = end_at(w, v ? v->id : 0);
    return true;
}

static weft_status check_ends(const rigid_joint *j, end a, end b) {
    if (!a.is_rigid && !b.is_rigid)
        return error_set(WEFT_ERR_ARGUMENT, "neither a nor b is a rigid body, so nothing could move");
    if (a.id == b.id)
        return error_set(WEFT_ERR_ARGUMENT, "a and b are the same object");
    if (joint_is_angular(j) && !a.turns && !b.turns)
        return error_set(WEFT_ERR_ARGUMENT,
                         "neither a nor b can turn; one must be rigid, without fixed_rotation");
    return WEFT_OK;
}

/* Any vector but zero is a direction. The vector is scaled first, so that its square neither overflows nor
 * vanishes. */
static cpVect as_axis(end e, cpVect direction) {
    cpFloat size = cpfmax(fabs(direction.x), fabs(direction.y));
    if (size == 0)
        return cpvzero;
    return cpvunrotate(cpvnormalize(cpv(direction.x / size, direction.y / size)),
                       maths_direction(e.pose.angle));
}

/* Fills in what a joint takes from where its bodies are. A pivot's point comes in anchor_a, and both that and
 * an axis come in the world's coordinates. */
static weft_status fit_to_ends(rigid_joint *j, end a, end b) {
    j->a = a.id;
    j->b = b.id;
    if (j->kind == WEFT_PIVOT_JOINT) {
        if (check_vector("pivot", j->anchor_a))
            return WEFT_ERR_ARGUMENT;
        j->anchor_b = as_anchor(b, j->anchor_a);
        j->anchor_a = as_anchor(a, j->anchor_a);
        j->made_angle = j->hertz > 0 ? b.pose.angle - a.pose.angle : 0;
    } else if (j->kind == WEFT_PIN_JOINT) {
        j->rest = cpvdist(in_world(a, j->anchor_a), in_world(b, j->anchor_b));
    } else if (joint_is_among(j, JOINTS_WITH_AXES | JOINT_KIND(WEFT_WELD_JOINT))) {
        if (check_vector("axis", j->axis))
            return WEFT_ERR_ARGUMENT;
        *(b.id ? &j->anchor_a : &j->anchor_b) = b.id ? as_anchor(a, b.pose.position) : a.pose.position;
        j->axis = as_axis(a, j->axis);
        j->made_angle = j->kind != WEFT_WHEEL_JOINT ? b.pose.angle - a.pose.angle : 0;
    }
    return joint_validate(j);
}

static weft_object *make_joint(weft_world *w, const char *call, weft_joint_def def, rigid_joint j) {
    end a, b;
    if (!world_usable(w, call) || !find_end(w, call, def.a, "a", &a) || !find_end(w, call, def.b, "b", &b))
        return NULL;
    j.collide = def.collide;
    j.hertz = def.hertz;
    j.damping_ratio = def.damping_ratio;
    j.max_force = def.max_force != 0 ? def.max_force : INFINITY;
    if (check_ends(&j, a, b) || fit_to_ends(&j, a, b)) {
        world_refuse(w, call);
        return NULL;
    }
    layer_state *s = world_state(w);
    rigid_state with = rigid_state_retain(&s->rigid);
    cpFloat click = j.kind == WEFT_RATCHET_JOINT ? b.pose.angle - a.pose.angle : 0;
    weft_object *joint = rigid_add_joint(&w->heap, &with, &s->bodies, s->next_id, &j, click)
                             ? world_spawn(w, NULL, NULL)
                             : NULL;
    rigid_state_release(&w->heap, joint ? &s->rigid : &with);
    if (joint)
        s->rigid = with;
    else
        world_out_of_memory(w, call);
    return joint;
}

weft_object *weft_pin_joint(weft_world *w, weft_joint_def joint, cpVect anchor_a, cpVect anchor_b) {
    JOURNAL(joint, weft_pin_joint, w, joint, anchor_a, anchor_b);
    DEFAULT_FLOAT_MODE;
    return make_joint(w, __func__, joint,
                      (rigid_joint){WEFT_PIN_JOINT, .anchor_a = anchor_a, .anchor_b = anchor_b});
}

weft_object *weft_slide_joint(weft_world *w, weft_joint_def joint, cpVect anchor_a, cpVect anchor_b,
                              cpFloat min, cpFloat max) {
    JOURNAL(joint, weft_slide_joint, w, joint, anchor_a, anchor_b, min, max);
    DEFAULT_FLOAT_MODE;
    return make_joint(
        w, __func__, joint,
        (rigid_joint){WEFT_SLIDE_JOINT, .anchor_a = anchor_a, .anchor_b = anchor_b, .min = min, .max = max});
}

weft_object *weft_pivot_joint(weft_world *w, weft_joint_def joint, cpVect pivot) {
    JOURNAL(joint, weft_pivot_joint, w, joint, pivot);
    DEFAULT_FLOAT_MODE;
    return make_joint(w, __func__, joint, (rigid_joint){WEFT_PIVOT_JOINT, .anchor_a = pivot});
}

weft_object *weft_groove_joint(weft_world *w, weft_joint_def joint, cpVect groove_start, cpVect groove_end,
                               cpVect anchor_b) {
    JOURNAL(joint, weft_groove_joint, w, joint, groove_start, groove_end, anchor_b);
    DEFAULT_FLOAT_MODE;
    return make_joint(w, __func__, joint,
                      (rigid_joint){WEFT_GROOVE_JOINT, .anchor_a = groove_start, .anchor_b = anchor_b,
                                    .groove_end = groove_end});
}

weft_object *weft_spring_joint(weft_world *w, weft_joint_def joint, cpVect anchor_a, cpVect anchor_b,
                               cpFloat rest_length, cpFloat stiffness, cpFloat damping) {
    JOURNAL(joint, weft_spring_joint, w, joint, anchor_a, anchor_b, rest_length, stiffness, damping);
    DEFAULT_FLOAT_MODE;
    return make_joint(w, __func__, joint,
                      (rigid_joint){WEFT_SPRING_JOINT, .anchor_a = anchor_a, .anchor_b = anchor_b,
                                    .rest = rest_length, .stiffness = stiffness, .damping = damping});
}

weft_object *weft_rotary_spring_joint(weft_world *w, weft_joint_def joint, cpFloat rest_angle,
                                      cpFloat stiffness, cpFloat damping) {
    JOURNAL(joint, weft_rotary_spring_joint, w, joint, rest_angle, stiffness, damping);
    DEFAULT_FLOAT_MODE;
    return make_joint(w, __func__, joint,
                      (rigid_joint){WEFT_ROTARY_SPRING_JOINT, .rest = rest_angle, .stiffness = stiffness,
                                    .damping = damping});
}

weft_object *weft_rotary_limit_joint(weft_world *w, weft_joint_def joint, cpFloat min, cpFloat max) {
    JOURNAL(joint, weft_rotary_limit_joint, w, joint, min, max);
    DEFAULT_FLOAT_MODE;
    return make_joint(w, __func__, joint, (rigid_joint){WEFT_ROTARY_LIMIT_JOINT, .min = min, .max = max});
}

weft_object *weft_ratchet_joint(weft_world *w, weft_joint_def joint, cpFloat phase, cpFloat step) {
    JOURNAL(joint, weft_ratchet_joint, w, joint, phase, step);
    DEFAULT_FLOAT_MODE;
    return make_joint(w, __func__, joint, (rigid_joint){WEFT_RATCHET_JOINT, .phase = phase, .step = step});
}

weft_object *weft_gear_joint(weft_world *w, weft_joint_def joint, cpFloat phase, cpFloat ratio) {
    JOURNAL(joint, weft_gear_joint, w, joint, phase, ratio);
    DEFAULT_FLOAT_MODE;
    return make_joint(w, __func__, joint, (rigid_joint){WEFT_GEAR_JOINT, .phase = phase, .ratio = ratio});
}

weft_object *weft_motor_joint(weft_world *w, weft_joint_def joint, cpFloat rate) {
    JOURNAL(joint, weft_motor_joint, w, joint, rate);
    DEFAULT_FLOAT_MODE;
    return make_joint(w, __func__, joint, (rigid_joint){WEFT_MOTOR_JOINT, .rate = rate});
}

weft_object *weft_weld_joint(weft_world *w, weft_joint_def joint) {
    JOURNAL(joint, weft_weld_joint, w, joint);
    DEFAULT_FLOAT_MODE;
    return make_joint(w, __func__, joint, (rigid_joint){WEFT_WELD_JOINT});
}

weft_object *weft_prismatic_joint(weft_world *w, weft_joint_def joint, cpVect axis, cpFloat min,
                                  cpFloat max) {
    JOURNAL(joint, weft_prismatic_joint, w, joint, axis, min, max);
    DEFAULT_FLOAT_MODE;
    return make_joint(w, __func__, joint,
                      (rigid_joint){WEFT_PRISMATIC_JOINT, .axis = axis, .min = min, .max = max});
}

weft_object *weft_wheel_joint(weft_world *w, weft_joint_def joint, cpVect axis, cpFloat travel) {
    JOURNAL(joint, weft_wheel_joint, w, joint, axis, travel);
    DEFAULT_FLOAT_MODE;
    return make_joint(w, __func__, joint,
                      (rigid_joint){WEFT_WHEEL_JOINT, .axis = axis, .min = -travel, .max = travel});
}

/* What a call needs a joint to be. */
typedef struct wanted {
    unsigned kinds;
    const char *name;
} wanted;

static const wanted any_joint = {~0U, "a joint"};

typedef struct found_joint {
    uint64_t id;
    rigid_joint record;
} found_joint;

static bool find_joint(const weft_world *w, const char *call, weft_object *joint, wanted what,
                       found_joint *out) {
    const version *v = world_object(w, call, joint, "joint");
    if (!v)
        return false;
    const rigid_joint *j = rigid_joint_find(&world_state(w)->rigid, v->id);
    if (!j || !joint_is_among(j, what.kinds)) {
        world_fail(w, call, WEFT_ERR_STATE, "%s %llu is not %s", j ? "joint" : type_name(v->type),
                   (unsigned long long)v->id, what.name);
        return false;
    }
    *out = (found_joint){v->id, *j};
    return true;
}

weft_status weft_get_joint(weft_world *w, weft_object *joint, weft_joint_info *info) {
    JOURNAL_WITH(status, journal_joint_info(w, info), weft_get_joint, w, joint, info);
    DEFAULT_FLOAT_MODE;
    found_joint found;
    if (!find_joint(w, __func__, joint, any_joint, &found))
        return weft_last_status();
    if (!info)
        return world_fail(w, __func__, WEFT_ERR_ARGUMENT, "info is NULL");
    const rigid_joint *j = &found.record;
    end a = end_at(w, j->a), b = end_at(w, j->b);
    *info = (weft_joint_info){
        .kind = (weft_joint_kind)j->kind,
        .def = {a.object, b.object, j->max_force, j->collide, j->hertz, j->damping_ratio},
        .point_a = in_world(a, j->anchor_a),
        .point_b = in_world(b, j->anchor_b),
        .groove_end = j->kind == WEFT_GROOVE_JOINT ? in_world(a, j->groove_end) : cpvzero,
        .min = j->min,
        .max = j->max,
        .rest = j->rest,
        .stiffness = j->stiffness,
        .damping = j->damping,
        .phase = j->phase,
        .step = j->step,
        .ratio = j->ratio,
        .rate = j->rate,
        .axis =
            joint_is_among(j, JOINTS_WITH_AXES) ? cpvrotate(j->axis, maths_direction(a.pose.angle)) : cpvzero,
        .motor_rate = j->motor_rate,
        .motor_force = j->motor_force,
        .limited = j->kind == WEFT_PIVOT_JOINT ? j->limited
                                               : joint_is_among(j, JOINTS_WITH_LIMITS | JOINTS_WITH_AXES),
    };
    return WEFT_OK;
}

weft_object *weft_next_joint(weft_world *w, weft_object *previous) {
    JOURNAL(object, weft_next_joint, w, previous);
    uint64_t id;
    if (!world_id_after(w, __func__, previous, &id) || !table_seek(&world_state(w)->rigid.joints, &id))
        return NULL;
    return version_find(&world_state(w)->objects.versions, id)->reference;
}

cpFloat weft_joint_force(weft_world *w, weft_object *joint) {
    JOURNAL(size, weft_joint_force, w, joint);
    DEFAULT_FLOAT_MODE;
    found_joint found;
    if (!find_joint(w, __func__, joint, any_joint, &found))
        return 0;
    return joint_force(&found.record, joint_state_of(&world_state(w)->rigid, found.id),
                       w->def.units_per_meter);
}

/* Setting the values that a joint has already does nothing, so a script may set them in every tick and still
 * let the bodies sleep. */
static weft_status change(weft_world *w, const char *call, const found_joint *edited) {
    rigid_state *s = &world_state(w)->rigid;
    if (joint_validate(&edited->record))
        return world_refuse(w, call);
    if (!schema_difference(rigid_joint_schema(), &edited->record, rigid_joint_find(s, edited->id)))
        return WEFT_OK;
    return rigid_change_joint(&w->heap, s, world_bodies(w), edited->id, &edited->record)
               ? WEFT_OK
               : world_out_of_memory(w, call);
}

weft_status weft_set_motor_rate(weft_world *w, weft_object *joint, cpFloat rate) {
    JOURNAL(status, weft_set_motor_rate, w, joint, rate);
    DEFAULT_FLOAT_MODE;
    found_joint found;
    if (!find_joint(w, __func__, joint, (wanted){JOINT_KIND(WEFT_MOTOR_JOINT), "a motor"}, &found))
        return weft_last_status();
    found.record.rate = rate;
    return change(w, __func__, &found);
}

weft_status weft_set_joint_motor(weft_world *w, weft_object *joint, cpFloat rate, cpFloat max_force) {
    JOURNAL(status, weft_set_joint_motor, w, joint, rate, max_force);
    DEFAULT_FLOAT_MODE;
    const wanted driven = {JOINTS_WITH_MOTORS, "a pivot, a prismatic joint or a wheel"};
    found_joint found;
    if (!find_joint(w, __func__, joint, driven, &found))
        return weft_last_status();
    found.record.motor_rate = rate;
    found.record.motor_force = max_force;
    return change(w, __func__, &found);
}

weft_status weft_set_joint_limits(weft_world *w, weft_object *joint, cpFloat min, cpFloat max) {
    JOURNAL(status, weft_set_joint_limits, w, joint, min, max);
    DEFAULT_FLOAT_MODE;
    const wanted limited = {JOINTS_WITH_LIMITS,
                            "a slide joint, a rotary limit, a prismatic joint or a pivot"};
    found_joint found;
    if (!find_joint(w, __func__, joint, limited, &found))
        return weft_last_status();
    found.record.min = min;
    found.record.max = max;
    found.record.limited = found.record.kind == WEFT_PIVOT_JOINT && (min != -INFINITY || max != INFINITY);
    return change(w, __func__, &found);
}

weft_status weft_set_joint_max_force(weft_world *w, weft_object *joint, cpFloat max_force) {
    JOURNAL(status, weft_set_joint_max_force, w, joint, max_force);
    DEFAULT_FLOAT_MODE;
    found_joint found;
    if (!find_joint(w, __func__, joint, any_joint, &found))
        return weft_last_status();
    found.record.max_force = max_force;
    return change(w, __func__, &found);
}

weft_status weft_set_joint_target(weft_world *w, weft_object *joint, cpVect point) {
    JOURNAL(status, weft_set_joint_target, w, joint, point);
    DEFAULT_FLOAT_MODE;
    const wanted anchored = {JOINTS_WITH_TARGETS, "a pin, slide, pivot or spring joint"};
    found_joint found;
    if (!find_joint(w, __func__, joint, anchored, &found))
        return weft_last_status();
    if (found.record.a && found.record.b)
        return world_fail(w, __func__, WEFT_ERR_STATE, "neither end of joint %llu is the ground",
                          (unsigned long long)found.id);
    if (check_vector("point", point))
        return world_refuse(w, __func__);
    *(found.record.a ? &found.record.anchor_b : &found.record.anchor_a) = point;
    return change(w, __func__, &found);
}
