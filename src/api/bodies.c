/* The calls of weft/bodies.h. */
#include "journal/journaled.h"
#include "platform/float_mode.h"
#include "world/body_edits.h"
#include "world/rigid_bodies.h"

static weft_status unless_out_of_memory(const weft_world *w, const char *call, bool done) {
    return done ? WEFT_OK : world_out_of_memory(w, call);
}

static weft_pose pose_now(const weft_world *w, const body_state *s) {
    return trajectory_pose(&s->trajectory, store_now(world_bodies(w)), w->def.dt);
}

weft_status weft_set_body(weft_world *w, weft_object *object, const weft_body_def *def) {
    JOURNAL(status, weft_set_body, w, object, def);
    DEFAULT_FLOAT_MODE;
    const version *v = world_object(w, __func__, object, "object");
    if (!v)
        return weft_last_status();
    if (!def)
        return unless_out_of_memory(w, __func__, world_remove_body(w, v->id));
    if (rigid_joint_find(&world_state(w)->rigid, v->id))
        return world_fail(w, __func__, WEFT_ERR_STATE, "the object is a joint, which can have no body");
    if (body_def_check(def) ||
        (def->kind == WEFT_RIGID && rigid_motion_check(w, def->velocity, def->spin, def->fixed_rotation)) ||
        (def->kind == WEFT_LAZY && lazy_spin_check(def->spin, def->on_bump, w->def.dt, WEFT_ERR_ARGUMENT)))
        return world_refuse(w, __func__);
    return unless_out_of_memory(w, __func__, world_give_body(w, v, def));
}

weft_status weft_get_body(weft_world *w, weft_object *object, weft_body_def *def) {
    JOURNAL_WITH(status, journal_body_def(w, def), weft_get_body, w, object, def);
    DEFAULT_FLOAT_MODE;
    const body_state *s = world_body(w, __func__, object);
    if (!s)
        return weft_last_status();
    if (!def)
        return world_fail(w, __func__, WEFT_ERR_ARGUMENT, "def is NULL");
    const body *b = s->body;
    const weft_shape *shapes = b->shape_count ? body_list_shapes(&w->heap, b) : NULL;
    if (b->shape_count && !shapes)
        return world_out_of_memory(w, __func__);
    weft_pose pose = pose_now(w, s);
    *def = (weft_body_def){.kind = b->kind,
                           .position = pose.position,
                           .velocity = state_velocity(s),
                           .angle = pose.angle,
                           .spin = state_spin(s)};
    body_settings_describe(&b->settings, def);
    if (def->mass == 0 && !b->dense_shapes)
        def->mass = b->mass;
    if (b->shape_count == 1) {
        def->shape = shapes[0];
    } else {
        def->shapes = shapes;
        def->shape_count = (int)b->shape_count;
    }
    return WEFT_OK;
}

bool weft_has_body(weft_world *w, weft_object *object) {
    JOURNAL(flag, weft_has_body, w, object);
    return w && !w->current->broken && world_find_body(w, object);
}

weft_status weft_edit_body(weft_world *w, weft_object *object, const weft_body_def *def) {
    JOURNAL_AS(status, weft_edit_body, (w, object, def), (object, (settings_only){def}), (void)0);
    DEFAULT_FLOAT_MODE;
    const body_state *s = world_body(w, __func__, object);
    if (!s)
        return weft_last_status();
    if (!def)
        return world_fail(w, __func__, WEFT_ERR_ARGUMENT, "def is NULL");
    if (body_settings_check(def) ||
        (s->turns && lazy_spin_check(s->turning.spin, def->on_bump, w->def.dt, WEFT_ERR_STATE)))
        return world_refuse(w, __func__);
    body_settings settings = body_settings_from(def, s->body->kind);
    /* weft_get_body gives the default as a number. */
    if (s->body->settings.mass == 0 && !s->body->dense_shapes && settings.mass == s->body->mass)
        settings.mass = 0;
    if (body_settings_equal(&settings, &s->body->settings))
        return WEFT_OK;
    return world_replace_body(w, __func__, s,
                              body_with_settings(&w->bodies.maker, s->body, &s->trajectory, settings));
}

/* shape is NULL to leave a gap. */
static weft_status put_shape(weft_world *w, const char *call, const body_state *s, uint32_t index,
                             const weft_shape *shape) {
    if (shape && shape_check(shape)) {
        error_prefix("shape.");
        return world_refuse(w, call);
    }
    return world_replace_body(w, call, s,
                              body_with_shape(&w->bodies.maker, s->body, &s->trajectory, index, shape));
}

int weft_add_shape(weft_world *w, weft_object *object, weft_shape shape) {
    JOURNAL(shape_index, weft_add_shape, w, object, shape);
    DEFAULT_FLOAT_MODE;
    const body_state *s = world_body(w, __func__, object);
    if (!s)
        return -1;
    uint32_t index = body_lowest_free_index(s->body);
    bool fixed = s->body->kind == WEFT_STATIC;
    if (index >= (fixed ? INT32_MAX : WEFT_MAX_MOVING_SHAPES)) {
        world_fail(w, __func__, WEFT_ERR_LIMIT, "the body has %u shapes, which is the limit for one that %s",
                   index, fixed ? "is static" : "moves");
        return -1;
    }
    return put_shape(w, __func__, s, index, &shape) ? -1 : (int)index;
}

/* The body of an object that has a shape at this index. */
static const body_state *body_with_index(const weft_world *w, const char *call, const weft_object *object,
                                         int index) {
    const body_state *s = world_body(w, call, object);
    if (!s || (index >= 0 && body_proxy(s->body, (uint32_t)index)))
        return s;
    world_fail(w, call, WEFT_ERR_ARGUMENT, "index is %d, but the body has no shape there", index);
    return NULL;
}

weft_status weft_remove_shape(weft_world *w, weft_object *object, int index) {
    JOURNAL(status, weft_remove_shape, w, object, index);
    DEFAULT_FLOAT_MODE;
    const body_state *s = body_with_index(w, __func__, object, index);
    return s ? put_shape(w, __func__, s, (uint32_t)index, NULL) : weft_last_status();
}

weft_status weft_set_shape(weft_world *w, weft_object *object, int index, weft_shape shape) {
    JOURNAL(status, weft_set_shape, w, object, index, shape);
    DEFAULT_FLOAT_MODE;
    const body_state *s = body_with_index(w, __func__, object, index);
    return s ? put_shape(w, __func__, s, (uint32_t)index, &shape) : weft_last_status();
}

weft_status weft_get_shape(weft_world *w, weft_object *object, int index, weft_shape *shape) {
    JOURNAL_WITH(status, journal_shape(w, shape), weft_get_shape, w, object, index, shape);
    const body_state *s = body_with_index(w, __func__, object, index);
    if (!s)
        return weft_last_status();
    if (!shape)
        return world_fail(w, __func__, WEFT_ERR_ARGUMENT, "shape is NULL");
    *shape = *body_shape(s->body, (uint32_t)index);
    return WEFT_OK;
}

cpVect weft_position(weft_world *w, weft_object *object) {
    JOURNAL(vector, weft_position, w, object);
    DEFAULT_FLOAT_MODE;
    const body_state *s = world_body(w, __func__, object);
    return s ? trajectory_position(&s->trajectory, store_now(world_bodies(w)), w->def.dt) : cpvzero;
}

cpVect weft_velocity(weft_world *w, weft_object *object) {
    JOURNAL(vector, weft_velocity, w, object);
    const body_state *s = world_body(w, __func__, object);
    return s ? state_velocity(s) : cpvzero;
}

cpFloat weft_angle(weft_world *w, weft_object *object) {
    JOURNAL(number, weft_angle, w, object);
    const body_state *s = world_body(w, __func__, object);
    return s ? s->trajectory.angle : 0;
}

cpFloat weft_spin(weft_world *w, weft_object *object) {
    JOURNAL(number, weft_spin, w, object);
    const body_state *s = world_body(w, __func__, object);
    return s ? state_spin(s) : 0;
}

static cpVect center_now(const weft_world *w, const body_state *s) {
    return s->is_rigid ? world_rigid_center(w, s) : pose_now(w, s).position;
}

cpVect weft_velocity_at(weft_world *w, weft_object *object, cpVect point) {
    JOURNAL(vector, weft_velocity_at, w, object, point);
    DEFAULT_FLOAT_MODE;
    const body_state *s = world_body(w, __func__, object);
    if (s && check_vector("point", point)) {
        world_refuse(w, __func__);
        return cpvzero;
    }
    if (!s || state_spin(s) == 0)
        return s ? state_velocity(s) : cpvzero;
    return cpvadd(state_velocity(s), cpvmult(cpvperp(cpvsub(point, center_now(w, s))), state_spin(s)));
}

cpVect weft_center_of_mass(weft_world *w, weft_object *object) {
    JOURNAL(vector, weft_center_of_mass, w, object);
    DEFAULT_FLOAT_MODE;
    const body_state *s = world_body(w, __func__, object);
    return s ? center_now(w, s) : cpvzero;
}

cpFloat weft_mass(weft_world *w, weft_object *object) {
    JOURNAL(size, weft_mass, w, object);
    DEFAULT_FLOAT_MODE;
    const body_state *s = world_body(w, __func__, object);
    return !s                             ? 0
           : s->body->kind == WEFT_STATIC ? body_find_mass(s->body, w->def.units_per_meter)
                                          : s->body->mass;
}

cpFloat weft_moment(weft_world *w, weft_object *object) {
    JOURNAL(size, weft_moment, w, object);
    const body_state *s = world_body(w, __func__, object);
    return !s ? 0 : s->is_rigid ? body_inertia_of(s->body)->moment : (cpFloat)INFINITY;
}

cpBB weft_bounds(weft_world *w, weft_object *object) {
    JOURNAL(bounds, weft_bounds, w, object);
    DEFAULT_FLOAT_MODE;
    const body_state *s = world_body(w, __func__, object);
    return s ? state_bounds(s, store_now(world_bodies(w)), w->def.dt) : cpBBNew(0, 0, 0, 0);
}

bool weft_resting(weft_world *w, weft_object *object) {
    JOURNAL(flag, weft_resting, w, object);
    const rigid_motion *m = rigid_motion_of(world_body(w, __func__, object));
    return m && rigid_body_rests(&world_state(w)->rigid, m);
}

weft_pose weft_blended_pose(weft_world *w, weft_object *object, cpFloat blend) {
    JOURNAL(pose, weft_blended_pose, w, object, blend);
    DEFAULT_FLOAT_MODE;
    const body_state *s = world_body(w, __func__, object);
    if (s && !(blend >= 0 && blend <= 1)) {
        world_fail(w, __func__, WEFT_ERR_ARGUMENT, "blend is %.17g; it must be from 0 to 1", blend);
        s = NULL;
    }
    if (!s)
        return (weft_pose){cpvzero, 0};
    weft_tick now = state_now(world_state(w));
    weft_pose from = state_pose_at_tick(s, now - 1, w->def.dt), to = state_pose_at_tick(s, now, w->def.dt);
    return (weft_pose){cpvlerp(from.position, to.position, blend),
                       from.angle == to.angle ? to.angle : cpflerp(from.angle, to.angle, blend)};
}

/* missing names the other array, if that is NULL. These two refuse through error_set. */
static weft_status check_arrays(weft_object *const *objects, const char *missing, size_t count) {
    if (count && (!objects || missing))
        return error_set(WEFT_ERR_ARGUMENT, "%s is NULL, but count is %zu", objects ? missing : "objects",
                         count);
    return WEFT_OK;
}

/* Fills w->found_bodies, with NULL for the dead. */
static weft_status find_bodies(weft_world *w, weft_object *const *objects, size_t count) {
    if (!list_reserve(&w->heap, &w->found_bodies, count))
        return error_no_memory();
    for (size_t i = 0; i < count; i++) {
        w->found_bodies.items[i] = world_find_body(w, objects[i]);
        if (!w->found_bodies.items[i] && world_check_is_dead(w, objects, i))
            return weft_last_status();
    }
    return WEFT_OK;
}

weft_status weft_get_poses(weft_world *w, weft_object *const *objects, weft_pose *poses, size_t count) {
    JOURNAL_AS(status, weft_get_poses, (w, objects, poses, count), (((object_list){objects, count}), poses),
               journal_poses(w, poses, count));
    DEFAULT_FLOAT_MODE;
    if (!world_usable(w, __func__))
        return weft_last_status();
    if (check_arrays(objects, poses ? NULL : "poses", count) || find_bodies(w, objects, count))
        return world_refuse(w, __func__);
    for (size_t i = 0; poses && i < count; i++) {
        const body_state *s = w->found_bodies.items[i];
        poses[i] = s ? pose_now(w, s) : (weft_pose){cpvzero, 0};
    }
    return WEFT_OK;
}

weft_status weft_set_velocities(weft_world *w, weft_object *const *objects, const cpVect *velocities,
                                size_t count) {
    JOURNAL_AS(status, weft_set_velocities, (w, objects, velocities, count),
               (((object_list){objects, count}), ((vector_list){velocities, count})), (void)0);
    DEFAULT_FLOAT_MODE;
    if (!world_usable(w, __func__))
        return weft_last_status();
    if (check_arrays(objects, velocities ? NULL : "velocities", count) ||
        world_set_velocities(w, objects, velocities, count))
        return world_refuse(w, __func__);
    return WEFT_OK;
}

weft_status weft_teleport(weft_world *w, weft_object *object, cpVect position, cpFloat angle) {
    JOURNAL(status, weft_teleport, w, object, position, angle);
    DEFAULT_FLOAT_MODE;
    const body_state *s = world_body(w, __func__, object);
    if (!s)
        return weft_last_status();
    if (check_vector("position", position) || check_number("angle", angle))
        return world_refuse(w, __func__);
    return unless_out_of_memory(w, __func__, world_teleport(w, s, (weft_pose){position, angle}));
}

weft_status weft_set_velocity(weft_world *w, weft_object *object, cpVect velocity) {
    JOURNAL(status, weft_set_velocity, w, object, velocity);
    DEFAULT_FLOAT_MODE;
    const body_state *s = world_body(w, __func__, object);
    if (!s)
        return weft_last_status();
    if (world_velocity_check(w, s, velocity))
        return world_refuse(w, __func__);
    return unless_out_of_memory(w, __func__, world_set_velocity(w, s, velocity));
}

weft_status weft_move_to(weft_world *w, weft_object *object, cpVect target, cpFloat speed) {
    JOURNAL(status, weft_move_to, w, object, target, speed);
    DEFAULT_FLOAT_MODE;
    return world_move_to(w, __func__, object, target, speed);
}

static bool touch_before(const void *x, const void *y) {
    return pair_compare(&((const contact_event *)x)->pair, &((const contact_event *)y)->pair) < 0;
}

size_t weft_touching(weft_world *w, weft_object *object, weft_event *contacts, size_t capacity) {
    JOURNAL_WITH(count, journal_touches(w, contacts, answer, capacity), weft_touching, w, object, contacts,
                 capacity);
    DEFAULT_FLOAT_MODE;
    if (!world_body(w, __func__, object))
        return 0;
    if (!contacts && capacity) {
        world_fail(w, __func__, WEFT_ERR_ARGUMENT, "contacts is NULL, but capacity is %zu", capacity);
        return 0;
    }
    if (!world_update_for_query(w, __func__, NULL))
        return 0;
    const layer_state *state = world_state(w);
    const body_state *s = world_find_body(w, object); /* The update may have moved the body's state. */
    if (!lazy_touching(&w->lazy, &state->bodies, s) ||
        !rigid_touching(&w->rigid, &state->rigid, &state->lazy, &state->bodies, s)) {
        world_out_of_memory(w, __func__);
        return 0;
    }
    list_sort(&w->lazy.touches, touch_before);
    size_t count = w->lazy.touches.count;
    for (size_t i = 0; i < count && i < capacity; i++)
        contacts[i] = contact_as_event(&w->lazy.touches.items[i], false, &w->host);
    return count;
}
