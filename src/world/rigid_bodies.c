#include "world/rigid_bodies.h"

#include "rigid/edits.h"

weft_status rigid_motion_check(const weft_world *w, cpVect velocity, cpFloat spin, bool fixed_rotation) {
    if (fixed_rotation && spin != 0)
        return error_set(WEFT_ERR_ARGUMENT, "spin is %g, but the body has fixed_rotation", spin);
    if (cpvlength(velocity) > w->rigid.rules.max_speed)
        return error_set(WEFT_ERR_LIMIT, "the speed would be %g; the limit for a rigid body is %g",
                         cpvlength(velocity), w->rigid.rules.max_speed);
    if (fabs(spin) > WEFT_MAX_RIGID_SPEED)
        return error_set(WEFT_ERR_LIMIT, "the spin would be %g; the limit is %g", spin, WEFT_MAX_RIGID_SPEED);
    return WEFT_OK;
}

/* jump is NULL unless it is teleported. */
static bool commit(weft_world *w, const body_state *s, rigid_body edited, const trajectory *jump) {
    rigid_state *rigid_bodies = &world_state(w)->rigid;
    body_store *store = world_bodies(w);
    uint64_t id = s->body->id;
    rigid_body *own = rigid_body_edit(&w->heap, rigid_bodies, id);
    if (!own || !heap_ready(&w->heap))
        return false;
    cpVect travel = rigid_body_travel(&edited);
    if (jump || !cpveql(travel, s->trajectory.velocity))
        rigid_set_travel(&w->bodies, store, id, jump ? jump : &s->trajectory, travel);
    if (jump)
        store_forget_last_pose(&w->bodies, store, id);
    *own = edited;
    own->idle_ticks = 0;
    rigid_rouse(&w->heap, rigid_bodies, id);
    return true;
}

weft_status world_change_rigid(weft_world *w, const body_state *s, rigid_body edited) {
    if (rigid_motion_check(w, edited.velocity, edited.spin, edited.inverse_moment == 0))
        return weft_last_status();
    return commit(w, s, edited, NULL) ? WEFT_OK : error_no_memory();
}

bool world_teleport_rigid(weft_world *w, const body_state *s, weft_pose pose) {
    trajectory jump = trajectory_standing(pose, store_now(world_bodies(w)));
    rigid_body edited = *world_rigid_body(w, s);
    edited.centre = cpvadd(pose.position, cpvrotate(edited.local_centre, jump.rotation));
    edited.bias_velocity = cpvzero;
    edited.bias_spin = 0;
    return commit(w, s, edited, &jump);
}

bool world_set_rigid_velocity(weft_world *w, const body_state *s, cpVect velocity) {
    rigid_body edited = *world_rigid_body(w, s);
    edited.velocity = velocity;
    return commit(w, s, edited, NULL);
}

weft_status world_reshape_rigid(weft_world *w, const body_state *s, const body *edited) {
    rigid_body r = *world_rigid_body(w, s);
    cpVect old_centre = r.local_centre;
    rigid_take_mass(&r, &w->bodies.scale, edited);
    cpVect moved = cpvrotate(cpvsub(r.local_centre, old_centre), s->trajectory.rotation);
    r.centre = cpvadd(r.centre, moved);
    r.velocity = cpvadd(r.velocity, cpvmult(cpvperp(moved), r.spin));
    r.torque -= cpvcross(moved, r.force);
    if (edited->settings.fixed_rotation)
        r.spin = r.bias_spin = 0;
    return world_change_rigid(w, s, r);
}
