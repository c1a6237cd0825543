/* What must hold of the two files in every release.
 *
 * What is loaded is compared exactly. What follows is compared only as far as arithmetic tells, and no hash is
 * pinned, since a later release may simulate and hash differently. */
#ifndef RELEASE_0_2_CHECKS_H
#define RELEASE_0_2_CHECKS_H

#include "types.h"

typedef enum opening { LOAD_SAVE, LOAD_SNAPSHOT, RESTORE_SNAPSHOT, OPENINGS } opening;

typedef struct file_contents {
    size_t size;
    unsigned char bytes[1 << 16];
} file_contents;

static void read_file(const char *path, file_contents *contents) {
    FILE *file = fopen(path, "rb");
    REQUIRE(file != NULL);
    contents->size = fread(contents->bytes, 1, sizeof contents->bytes, file);
    fclose(file);
}

static void require_no_error(const game *g) {
    if (g->errors)
        fprintf(stderr, "%s\n", g->last_error);
    REQUIRE(g->errors == 0);
}

/* The tour has created a field, and a load creates none. So the host provides one during the load. */
static void open_file(game *g, const char *path, opening how) {
    static file_contents file;
    read_file(path, &file);
    REQUIRE(file.size > 12 && memcmp(file.bytes + 8, "\2\0\0\0", 4) == 0);
    open_game(g);
    weft_field *spare = weft_field_create(g->w);
    weft_status status = how == RESTORE_SNAPSHOT
                             ? weft_restore(g->w, file.bytes, file.size, game_types, LENGTH(game_types))
                             : weft_load(g->w, path, game_types, LENGTH(game_types));
    require_no_error(g);
    REQUIRE(status == WEFT_OK && weft_get_stats(g->w).restarted == 0);
    weft_field_destroy(g->w, spare);
}

static bool is_near(cpFloat a, cpFloat b, cpFloat tolerance) {
    return fabs(a - b) <= tolerance;
}

static const progress *progress_of(weft_world *w, uint64_t id) {
    return weft_read(w, weft_find(w, id));
}

static cpVect position_of(weft_world *w, uint64_t id) {
    return weft_position(w, weft_find(w, id));
}

static cpVect velocity_of(weft_world *w, uint64_t id) {
    return weft_velocity(w, weft_find(w, id));
}

static void check_shape(weft_shape s, weft_shape given) {
    REQUIRE(s.kind == given.kind && cpveql(s.a, given.a) && cpveql(s.b, given.b) && s.radius == given.radius);
    REQUIRE(s.filter.group == given.filter.group && s.filter.categories == given.filter.categories);
    REQUIRE(s.filter.ignores == given.filter.ignores && s.sensor == given.sensor);
    REQUIRE(cpveql(s.one_way, given.one_way) && s.friction == given.friction);
    REQUIRE(s.elasticity == given.elasticity && s.density == given.density);
    REQUIRE(s.surface_speed == given.surface_speed && s.rolling_resistance == given.rolling_resistance);
    REQUIRE(s.strength == given.strength && s.material == given.material);
    REQUIRE(s.vertex_count == given.vertex_count);
    for (int i = 0; i < s.vertex_count; i++)
        REQUIRE(cpveql(s.vertices[i], given.vertices[i]));
}

static void check_bodies(weft_world *w) {
    for (int id = FLOOR; id < DOOMED; id++) {
        weft_body_def d, given = first_body(id);
        REQUIRE(weft_get_body(w, weft_find(w, (uint64_t)id), &d) == WEFT_OK);
        REQUIRE(d.kind == given.kind && d.on_bump == given.on_bump && d.mass == given.mass);
        REQUIRE(d.linear_damping == given.linear_damping && d.angular_damping == given.angular_damping);
        REQUIRE(d.fixed_rotation == given.fixed_rotation && d.weightless == given.weightless);
        REQUIRE(d.sleepless == given.sleepless && d.moment == given.moment);
        REQUIRE(d.kind != WEFT_RIGID || d.gravity_scale == given.gravity_scale);
        REQUIRE(cpveql(d.center_of_mass, given.center_of_mass) && d.shape_count == given.shape_count);
        check_shape(d.shape, given.shape);
        for (int i = 0; i < d.shape_count; i++)
            check_shape(d.shapes[i], given.shapes[i]);
    }
    REQUIRE(weft_mass(w, weft_find(w, STACK_BASE)) == 3);
    REQUIRE(cpveql(position_of(w, DRIFTER), cpv(16, -20)));
    REQUIRE(weft_angle(w, weft_find(w, PADDLE)) == 0.5 && weft_spin(w, weft_find(w, PADDLE)) == 0.25);
}

static void check_joints(weft_world *w) {
    for (int i = 0; i < JOINT_KINDS; i++) {
        weft_joint_info j, given = joints[i];
        REQUIRE(weft_get_joint(w, weft_find(w, (uint64_t)(JOINT + i)), &j) == WEFT_OK);
        REQUIRE(j.kind == given.kind && !j.def.a && j.def.b == weft_find(w, (uint64_t)(JOINTED + i)));
        REQUIRE(j.def.max_force == given.def.max_force && j.def.collide == given.def.collide);
        REQUIRE(j.def.hertz == given.def.hertz && j.def.damping_ratio == given.def.damping_ratio);
        REQUIRE(j.min == given.min && j.max == given.max && j.limited == given.limited);
        REQUIRE(j.rest == given.rest && j.stiffness == given.stiffness && j.damping == given.damping);
        REQUIRE(j.phase == given.phase && j.step == given.step && j.ratio == given.ratio);
        REQUIRE(j.rate == given.rate && cpveql(j.axis, given.axis));
        REQUIRE(j.motor_rate == given.motor_rate && j.motor_force == given.motor_force);
        cpVect at = first_body(JOINTED + i).position;
        if (j.kind <= WEFT_SPRING_JOINT)
            REQUIRE(cpveql(j.point_a, j.kind == WEFT_PIVOT_JOINT ? at : cpv(at.x, at.y + 2)));
        if (j.kind == WEFT_GROOVE_JOINT)
            REQUIRE(cpveql(j.groove_end, cpv(at.x, at.y - 1)));
    }
}

static void check_witness(weft_world *w) {
    readings r;
    take_readings(w, &r);
    witness saved = *(const witness *)weft_read(w, weft_find(w, WITNESS));
    REQUIRE(weft_array_size(saved.readings) == r.count * sizeof(double));
    for (size_t i = 0; i < r.count; i++)
        REQUIRE(r.values[i] == ((const double *)weft_array_read(saved.readings))[i]);
    REQUIRE(weft_random(w) == saved.next_random);
    REQUIRE(weft_id(w, weft_spawn(w, NULL, NULL)) == saved.next_id);
}

/* How many BUMPs of the last step have broken this pane. */
static int breaks_of(weft_world *w, uint64_t pane, cpFloat strength) {
    size_t count;
    const weft_event *contacts = weft_contacts(w, &count);
    int found = 0;
    for (size_t i = 0; i < count; i++)
        found += contacts[i].kind == WEFT_BUMP && contacts[i].object == weft_find(w, pane) &&
                 contacts[i].other_id == pane + 1 && contacts[i].broke && contacts[i].impulse >= strength;
    return found;
}

static void check_sleep(weft_world *w, bool resting) {
    const uint64_t sleepers[] = {STACK_BASE, STACK_TOP, ON_PAD, UNDER_PAD, ON_LEDGE};
    for (size_t i = 0; i < LENGTH(sleepers); i++)
        REQUIRE(weft_resting(w, weft_find(w, sleepers[i])) == resting);
    REQUIRE(!weft_resting(w, weft_find(w, ROUSED)) && !weft_resting(w, weft_find(w, PARCEL)));
}

static weft_hit ray_down(weft_world *w, cpFloat x, cpFloat y, weft_scope scope) {
    return weft_raycast(w, (weft_ray){{x, y + 2}, {x, y - 2}, .scope = scope});
}

static void check_past(weft_world *w) {
    for (int ago = 0; ago <= HISTORY; ago++) {
        weft_scope then = {.ticks_ago = ago};
        weft_hit drifter = weft_raycast(w, (weft_ray){{0, -20}, {32, -20}, .scope = then});
        REQUIRE(drifter.id == DRIFTER && is_near(drifter.point.x, 15.5 - 8 * DT * ago, 1e-9));
        /* The paddle's upper side is 0.5 from its axis. */
        cpFloat angle = 0.25 * DT * (SAVED_TICK - ago);
        REQUIRE(is_near(ray_down(w, 100, 60, then).point.y, 60 + 0.5 / cos(angle), 1e-9));
        if (ago == 2)
            continue; /* The host made its changes between the steps, at this tick. */
        weft_hit doomed = ray_down(w, 0, -50, then), post = ray_down(w, 20, -50, then);
        REQUIRE(ray_down(w, 10, -50, then).hit == (ago < 2));
        REQUIRE(doomed.hit == (ago > 2) && post.hit == (ago > 2));
        if (ago < 2)
            continue;
        REQUIRE(doomed.id == DOOMED && !weft_alive(w, doomed.object) && is_near(doomed.point.y, -49.25, 1e-9));
        REQUIRE(post.id == WEFT_HOST_ID + 1 && !post.shape && is_near(post.point.y, -49, 1e-9));
        weft_hit spinner = ray_down(w, 30, -50, (weft_scope){.sensors = true, .ticks_ago = ago});
        REQUIRE(spinner.id == SPINNER && is_near(spinner.point.y, -50 + 0.5 / cos(angle), 1e-9));
        REQUIRE(!ray_down(w, 30, -50, then).hit);
        const weft_filter blind[] = {{.group = 3}, {.ignores = 4}, {.categories = 16}};
        for (size_t i = 0; i < LENGTH(blind); i++)
            REQUIRE(!ray_down(w, 0, -50, (weft_scope){.filter = blind[i], .ticks_ago = ago}).hit);
    }
}

static void check_snapshot_parts(const game *g) {
    weft_world *w = g->w;
    REQUIRE(weft_field_count(w, g->field) == 2 && weft_field_get(w, g->field, weft_find(w, ROPE)) == 5);
    REQUIRE(weft_field_get(w, g->field, weft_find(w, FALLER)) == 0xfedcba9876543210U);
    size_t count;
    const weft_effect *e = weft_effects(w, &count);
    REQUIRE(count == 1 && e->tick == SAVED_TICK - 1 && e->source_id == TICKER && e->sequence == 0);
    REQUIRE(e->message.code == 1 && e->message.value == SAVED_TICK - 1);
    REQUIRE(cpveql(e->message.vector, cpv(2, 3)) && e->message.object == weft_find(w, TICKER));
    REQUIRE(is_near(weft_blended_pose(w, weft_find(w, PADDLE), 0).angle, 0.5 - 0.25 * DT, 1e-12));
    check_past(w);
}

/* The host's last calls act in this step. */
static void check_first_step(weft_world *w, opening how, cpFloat gravity) {
    cpFloat fall = velocity_of(w, FALLER).y;
    REQUIRE(weft_step(w) == WEFT_OK);
    REQUIRE(is_near(velocity_of(w, FALLER).x, 4.0 / 2 * DT, 1e-4));
    REQUIRE(is_near(velocity_of(w, FALLER).y, fall - 0.5 * gravity * DT, 1e-4));
    REQUIRE(is_near(weft_spin(w, weft_find(w, FALLER)), 6.0 / 3 * DT, 1e-4));
    REQUIRE(is_near(velocity_of(w, ROUSED).y, 4 - gravity * DT, 0.01));
    REQUIRE(cpvnear(velocity_of(w, FLYER), cpv(2, 3), 1e-4));
    REQUIRE(progress_of(w, PORTER)->kept == RAFT);
    check_sleep(w, how == LOAD_SAVE);

    size_t count;
    const weft_effect *e = weft_effects(w, &count);
    REQUIRE(count == (how == RESTORE_SNAPSHOT ? 3U : 1U));
    if (how != RESTORE_SNAPSHOT)
        return;
    REQUIRE(e[0].source_id == 0 && e[0].message.code == 8 && e[0].message.object == weft_find(w, FALLER));
    REQUIRE(e[1].source_id == 0 && e[1].message.code == 9 && e[1].sequence == 1);
}

/* One second after the save. */
static void check_motion(weft_world *w) {
    REQUIRE(is_near(velocity_of(w, PARCEL).x, 1, 0.01));
    REQUIRE(is_near(weft_angle(w, weft_find(w, PADDLE)), 0.75, 1e-12));
    /* The swept ball stays on the paddle's upper side, or ahead of it. */
    cpVect swept = cpvsub(position_of(w, SWEPT), cpv(100, 60));
    REQUIRE(swept.y * cos(0.75) - swept.x * sin(0.75) > 0.95);
    REQUIRE(is_near(velocity_of(w, PORTER).x, 0.5, 0.05) && is_near(velocity_of(w, CRATE).x, 0.5, 0.05));
    REQUIRE(is_near(position_of(w, STACK_TOP).y, 1.5, 0.05));
    REQUIRE(is_near(position_of(w, UNDER_PAD).y, 7, 0.05));

    weft_object *hinged = weft_find(w, JOINTED + WEFT_PIVOT_JOINT - 1);
    weft_object *welded = weft_find(w, JOINTED + WEFT_WELD_JOINT - 1);
    REQUIRE(is_near(weft_angle(w, hinged), 0.75, 0.05) && is_near(weft_angle(w, welded), 0.25, 0.01));
    int piston = JOINTED + WEFT_PRISMATIC_JOINT - 1;
    REQUIRE(cpvnear(position_of(w, (uint64_t)piston), cpvadd(first_body(piston).position, cpv(1.5, 0)), 0.05));
    REQUIRE(is_near(weft_spin(w, weft_find(w, JOINTED + WEFT_WHEEL_JOINT - 1)), 3, 0.01));
}

static bool ended(weft_world *w, uint64_t id, weft_tick woke, weft_event_kind heard, uint64_t kept) {
    const progress *a = progress_of(w, id);
    return a && a->woke == woke && a->heard == (int)heard && a->kept == kept;
}

/* Each wait has ended when it should, and each script has its locals. */
static void check_scripts(weft_world *w) {
    uint64_t tour_sum = ((const witness *)weft_read(w, weft_find(w, WITNESS)))->tour_sum;
    REQUIRE(ended(w, TOURIST, 140, WEFT_NO_EVENT, tour_sum));
    REQUIRE(ended(w, WALKER, 161, WEFT_ARRIVED, 30) && ended(w, LIFT, 161, WEFT_ARRIVED, 40));
    REQUIRE(ended(w, SLEEPER, 150, WEFT_NO_EVENT, 1234));
    REQUIRE(ended(w, LISTENER, 145, WEFT_TIMER, 1234));
    REQUIRE(ended(w, VETERAN, 155, WEFT_NO_EVENT, true));
    for (uint64_t id = RUNAWAY; id < WITNESS; id++)
        REQUIRE(ended(w, id, SAVED_TICK, WEFT_NO_EVENT, 1020));
    REQUIRE(progress_of(w, TICKER)->count == (uint64_t)weft_now(w));

    weft_tick now = weft_now(w);
    REQUIRE(progress_of(w, MOURNER)->woke == 0);
    weft_destroy(w, weft_find(w, DRIFTER));
    REQUIRE(weft_step(w) == WEFT_OK && ended(w, MOURNER, now, WEFT_GONE, 77));
}

static void check_file(const char *path, opening how) {
    game g;
    open_file(&g, path, how);
    weft_world *w = g.w;
    cpFloat gravity = how == LOAD_SAVE ? 8 : 9;
    REQUIRE(weft_now(w) == SAVED_TICK && cpveql(weft_gravity(w), cpv(0, -gravity)));
    /* Two have been destroyed, and one spawned. */
    REQUIRE(weft_get_stats(w).objects == ROPE - 1 && !weft_find(w, DOOMED));
    check_bodies(w);
    check_joints(w);
    check_sleep(w, how == LOAD_SAVE);
    REQUIRE(breaks_of(w, LAST_PANE, 1.5) == 1);
    if (how == RESTORE_SNAPSHOT)
        check_snapshot_parts(&g);
    else
        REQUIRE(weft_field_count(w, g.field) == 0);
    check_witness(w);

    /* The bullets keep their speed, and do not break their panes again. */
    cpVect bullet = velocity_of(w, BULLET), last_bullet = velocity_of(w, LAST_BULLET);
    check_first_step(w, how, gravity);
    while (weft_now(w) < SAVED_TICK + 64) {
        REQUIRE(breaks_of(w, PANE, 0) == 0 && breaks_of(w, LAST_PANE, 0) == 0);
        REQUIRE(weft_step(w) == WEFT_OK);
    }
    REQUIRE(bullet.x > 1 && cpvnear(velocity_of(w, BULLET), bullet, 1e-4));
    REQUIRE(last_bullet.x > 7 && cpvnear(velocity_of(w, LAST_BULLET), last_bullet, 1e-4));
    check_motion(w);
    check_scripts(w);
    require_no_error(&g);
    close_game(&g);
}

#endif
