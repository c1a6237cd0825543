/* The public calls on bodies. */
#include "platform/float_mode.h"
#include "rigid/edits.h"
#include "world/deaths.h"
#include "world/rigid_bodies.h"

static instant instant_now(const weft_world *w) {
    return (instant){state_now(world_state(w)), 0};
}

static const body *body_of(const weft_world *w, const version *v) {
    return body_find(&world_state(w)->motion.current.bodies, v->id);
}

const body *world_body(const weft_world *w, const char *call, const weft_object *object) {
    const version *v = world_object(w, call, object, "object");
    const body *b = v ? body_of(w, v) : NULL;
    if (v && !b)
        world_fail(w, call, WEFT_ERR_STATE, "%s %llu has no body", type_name(v->type),
                   (unsigned long long)v->id);
    return b;
}

/* Puts a body, or NULL, in place of an object's, and tells it of a move that this interrupts. It takes over
 * fresh, even when memory runs out; then it has changed nothing and returns false.
 *
 * A script in weft_go_to is interrupted by a new move even if the old one has just arrived, since that news
 * is withdrawn. */
static bool replace_body(weft_world *w, const version *v, body *fresh) {
    layer_state *state = world_state(w);
    const body *old = body_of(w, v);
    bool new_move = fresh && plan_arrives(&fresh->plan);
    bool interrupts = v != w->scheduler.running && v->activity != ACTIVITY_NONE &&
                      ((old && plan_arrives(&old->plan)) || (new_move && v->activity >= ACTIVITY_WALKING));
    bool writes = interrupts || (new_move && mailbox_move_news(v));
    version *own = writes ? scheduler_prepare_mail(&w->scheduler, &state->objects, v->id) : NULL;
    if ((writes && !own) || !heap_ready(&w->heap)) {
        if (fresh)
            body_release(&w->heap, fresh);
        return false;
    }
    table_put(&w->heap, &state->motion.current.bodies, v->id, fresh ? &fresh->count : NULL);
    if (own && new_move)
        mailbox_withdraw_move_news(own);
    if (interrupts)
        scheduler_deliver(&w->scheduler, &state->objects, own, world_mail(w, WEFT_INTERRUPTED));
    return true;
}

weft_status world_follow_draft(weft_world *w, const char *call, const body *old, const body *draft) {
    body *fresh = body_remake(&w->motion.maker, draft, old);
    if (fresh && replace_body(w, version_find(&world_state(w)->objects.versions, old->id), fresh))
        return WEFT_OK;
    return world_out_of_memory(w, call);
}

static bool remove_body(weft_world *w, uint64_t id) {
    layer_state *state = world_state(w);
    joint_removal joints;
    if (!joint_removal_prepare(w, id, &joints))
        return false;
    if (!replace_body(w, version_find(&state->objects.versions, id), NULL)) {
        joint_removal_abandon(w, &joints);
        return false;
    }
    joint_removal_commit(w, &joints);
    rigid_put_record(&w->heap, &state->rigid, id, NULL);
    return true;
}

static bool give_body(weft_world *w, const version *v, const weft_body_def *def) {
    uint64_t id = v->id;
    body *fresh = body_make(&w->motion.maker, id, v->reference, def, instant_now(w));
    blob *record = NULL;
    if (!fresh)
        return false;
    if (def->kind == WEFT_RIGID && !(record = rigid_record_make(&w->heap, &w->motion.scale, fresh, def))) {
        body_release(&w->heap, fresh);
        return false;
    }
    if (!replace_body(w, v, fresh)) {
        blob_release(&w->heap, &record);
        return false;
    }
    rigid_put_record(&w->heap, &world_state(w)->rigid, id, record);
    return true;
}

weft_status weft_set_body(weft_world *w, weft_object *object, const weft_body_def *def) {
    DEFAULT_FLOAT_MODE;
    const version *v = world_object(w, __func__, object, "object");
    if (!v)
        return weft_last_status();
    if (def && rigid_joint_find(&world_state(w)->rigid, v->id))
        return world_fail(w, __func__, WEFT_ERR_STATE, "the object is a joint, which can have no body");
    if (def &&
        (body_def_check(def) ||
         (def->kind == WEFT_RIGID && rigid_motion_check(w, def->velocity, def->spin, def->fixed_rotation))))
        return world_refuse(w, __func__);
    return (def ? give_body(w, v, def) : remove_body(w, v->id)) ? WEFT_OK : world_out_of_memory(w, __func__);
}

weft_status weft_get_body(weft_world *w, weft_object *object, weft_body_def *def) {
    DEFAULT_FLOAT_MODE;
    const body *b = world_body(w, __func__, object);
    if (!b)
        return weft_last_status();
    if (!def)
        return world_fail(w, __func__, WEFT_ERR_ARGUMENT, "def is NULL");
    *def = (weft_body_def){
        .kind = b->kind,
        .position = plan_position(&b->plan, instant_now(w), w->def.dt),
        .velocity = b->plan.velocity,
        .angle = b->angle,
        .on_bump = b->response,
        .mass = b->mass,
    };
    if (b->kind == WEFT_RIGID)
        world_describe_rigid(w, b, def);
    if (b->shape_count == 1) {
        def->shape = body_shapes(b)[0];
    } else {
        def->shapes = body_shapes(b);
        def->shape_count = (int)b->shape_count;
    }
    return WEFT_OK;
}

cpVect weft_position(weft_world *w, weft_object *object) {
    DEFAULT_FLOAT_MODE;
    const body *b = world_body(w, __func__, object);
    return b ? plan_position(&b->plan, instant_now(w), w->def.dt) : cpvzero;
}

cpVect weft_velocity(weft_world *w, weft_object *object) {
    const body *b = world_body(w, __func__, object);
    if (b && b->kind == WEFT_RIGID)
        return rigid_body_find(&world_state(w)->rigid, b->id)->velocity;
    return b ? b->plan.velocity : cpvzero;
}

cpFloat weft_angle(weft_world *w, weft_object *object) {
    const body *b = world_body(w, __func__, object);
    return b ? b->angle : 0;
}

weft_pose weft_blended_pose(weft_world *w, weft_object *object, cpFloat blend) {
    DEFAULT_FLOAT_MODE;
    const body *b = world_body(w, __func__, object);
    if (b && !(blend >= 0 && blend <= 1)) {
        world_fail(w, __func__, WEFT_ERR_ARGUMENT, "blend is %g; it must be from 0 to 1", blend);
        b = NULL;
    }
    if (!b)
        return (weft_pose){cpvzero, 0};
    weft_tick now = instant_now(w).tick;
    weft_pose from = body_pose_at_tick(b, now - 1, w->def.dt), to = body_pose_at_tick(b, now, w->def.dt);
    return (weft_pose){cpvlerp(from.position, to.position, blend),
                       from.angle == to.angle ? to.angle : cpflerp(from.angle, to.angle, blend)};
}

weft_status weft_teleport(weft_world *w, weft_object *object, cpVect position, cpFloat angle) {
    DEFAULT_FLOAT_MODE;
    const body *b = world_body(w, __func__, object);
    if (!b)
        return weft_last_status();
    if (check_vector("position", position) || check_number("angle", angle))
        return world_refuse(w, __func__);
    if (b->kind == WEFT_RIGID)
        return world_teleport_rigid(w, __func__, b, (weft_pose){position, angle});
    cpVect velocity = plan_arrives(&b->plan) ? cpvzero : b->carry.pusher ? b->carry.own : b->plan.velocity;
    body draft = body_draft(b, velocity, instant_now(w), w->def.dt);
    body_draft_jump(&draft, (weft_pose){position, angle});
    return world_follow_draft(w, __func__, b, &draft);
}

weft_status weft_set_velocity(weft_world *w, weft_object *object, cpVect velocity) {
    DEFAULT_FLOAT_MODE;
    const body *b = world_body(w, __func__, object);
    if (!b)
        return weft_last_status();
    if (check_vector("velocity", velocity))
        return world_refuse(w, __func__);
    if (b->kind == WEFT_RIGID)
        return world_set_rigid_velocity(w, __func__, b, velocity);
    if (cpveql(velocity, b->plan.velocity))
        return WEFT_OK;
    if (b->kind == WEFT_STATIC)
        return world_fail(w, __func__, WEFT_ERR_STATE,
                          "the body is static; teleport it, or make it WEFT_LAZY");
    body draft = body_draft(b, velocity, instant_now(w), w->def.dt);
    return world_follow_draft(w, __func__, b, &draft);
}

weft_status world_move_to(weft_world *w, const char *call, weft_object *object, cpVect target,
                          cpFloat speed) {
    const body *b = world_body(w, call, object);
    if (!b)
        return weft_last_status();
    if (check_vector("target", target) || check_number("speed", speed))
        return world_refuse(w, call);
    if (speed <= 0)
        return world_fail(w, call, WEFT_ERR_ARGUMENT, "speed is %g; it must be more than 0", speed);
    if (b->kind != WEFT_LAZY)
        return world_fail(w, call, WEFT_ERR_STATE, "the body is %s; only a lazy one can make a move",
                          b->kind == WEFT_STATIC ? "static" : "rigid");
    body draft = body_draft(b, cpvzero, instant_now(w), w->def.dt);
    cpVect way = cpvsub(target, draft.plan.origin);
    cpFloat distance = cpvlength(way);
    if (distance > 0)
        draft.plan.velocity = cpvmult(cpv(way.x / distance, way.y / distance), speed);
    draft.plan.duration = distance / speed;
    draft.plan.target = target;
    return world_follow_draft(w, call, b, &draft);
}

weft_status weft_move_to(weft_world *w, weft_object *object, cpVect target, cpFloat speed) {
    DEFAULT_FLOAT_MODE;
    return world_move_to(w, __func__, object, target, speed);
}

static bool touch_before(const void *x, const void *y) {
    return pair_compare(&((const contact_event *)x)->pair, &((const contact_event *)y)->pair) < 0;
}

size_t weft_touching(weft_world *w, weft_object *object, weft_event *contacts, size_t capacity) {
    DEFAULT_FLOAT_MODE;
    const body *b = world_body(w, __func__, object);
    if (b && !contacts && capacity) {
        world_fail(w, __func__, WEFT_ERR_ARGUMENT, "contacts is NULL, but capacity is %zu", capacity);
        return 0;
    }
    if (!b || !world_publish_for_query(w, __func__, NULL))
        return 0;
    const layer_state *s = world_state(w);
    if (!lazy_touching(&w->motion, &s->motion, b) || !rigid_touching(&w->rigid, &s->rigid, &s->motion, b)) {
        world_out_of_memory(w, __func__);
        return 0;
    }
    list_sort(&w->motion.touches, touch_before);
    size_t count = w->motion.touches.count;
    for (size_t i = 0; i < count && i < capacity; i++)
        contacts[i] = contact_as_event(&w->motion.touches.items[i], false, &w->host);
    return count;
}
