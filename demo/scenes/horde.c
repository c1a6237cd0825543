#include "list.h"
#include "profile_bar.h"
#include "scenes/gauged_scenes.h"

enum { MAX_CHASERS = 50000, TICKS_A_TARGET = 300 };

struct scene_state {
    blueprint plan;
    simulation *run;
    profile_bar stages;
    bool has_target; /* Without a target, the chasers head for the middles of the maze's four quarters. */
    cpVect target;
};

static int chaser_count = 5000;
static bool lazy;

static const gauged_scene *chosen_horde(void) {
    return lazy ? &lazy_horde_scene : &rigid_horde_scene;
}

static bool open_horde(stage *s) {
    scene_state *state = s->state;
    state->plan = scene_blueprint(chosen_horde(), (size_t)chaser_count);
    s->def = simulation_world_def(&state->plan, s->def);
    s->def.profile = true;
    if (!stage_create_world(s))
        return false;
    state->run = simulation_in_weft(&state->plan, s->world);
    if (!state->run)
        return stage_fail(s, "out of memory");
    state->run->engine->read_poses(state->run);
    cpBB maze = weft_bounds(s->world, weft_next(s->world, NULL, NULL));
    s->view = cpBBNew(maze.l, maze.b - 0.08 * maze.t, maze.r, maze.t); /* With room for the bar. */
    return true;
}

static void close_horde(stage *s) {
    simulation_close(s->state->run);
    blueprint_free(&s->state->plan);
}

static void lure(stage *s, cpVect target) {
    if (!horde_set_target(&s->state->plan, target))
        return;
    s->state->has_target = true;
    s->state->target = target;
}

static void lure_by_click(stage *s, const controls *user) {
    if (user->clicked)
        lure(s, user->pointer);
}

static void lure_to_corners(stage *s) {
    weft_tick now = weft_now(s->world);
    if (now == 0 || now % TICKS_A_TARGET)
        return;
    cpFloat along = now / TICKS_A_TARGET % 2 ? s->view.l + 4.5 : s->view.r - 4.5;
    lure(s, cpv(along, along));
}

static void step_horde(stage *s) {
    if (!simulation_tick(s->state->run))
        stage_fail(s, "%s", weft_last_error());
}

static void follow_horde(stage *s) {
    profile_bar_add(&s->state->stages, s);
}

/* The run's poses are from before the last step, so they tell how far that step took each chaser. */
static void draw_horde(stage *s, canvas *c) {
    const scene_state *state = s->state;
    const blueprint *plan = &state->plan;
    simulation *run = state->run;
    canvas_box(c, cpBBNew(s->view.l, 0, s->view.r, s->view.t), COLOR_FLOOR);
    for (const blueprint_shape *wall = plan->shapes; wall < plan->shapes + plan->bodies[0].shape_count;
         wall++)
        canvas_box(c, cpBBNew(wall->a.x, wall->a.y, wall->b.x, wall->b.y), COLOR_WALL);
    weft_object *chaser = weft_next(s->world, NULL, NULL);
    for (size_t i = plan->first_steered; (chaser = weft_next(s->world, NULL, chaser)); i++) {
        cpFloat went = cpvdist(weft_position(s->world, chaser), run->poses[i].position);
        cpFloat free_way = cpvlength(run->velocities[i]) * BLUEPRINT_DT;
        canvas_disc(c, weft_blended_pose(s->world, chaser, s->blend).position,
                    cpfmax(plan->shapes[plan->bodies[i].first_shape].radius, canvas_point(c)),
                    color_mix(COLOR_CORAL, COLOR_BLUE, free_way > 0 ? went / free_way : 1));
    }
    if (state->has_target)
        canvas_ring(c, state->target, cpfmax(1, 8 * canvas_point(c)), 2, COLOR_AMBER);
    profile_bar_draw(&state->stages, c);
}

static void report_horde(stage *s, readout *out) {
    simulation *run = s->state->run;
    readout_count(out, "chasers", (uint64_t)chaser_count);
    readout_add(out, "bodies", "%s", lazy ? "lazy, sliding" : "rigid");
    readout_add(out, "deepest in a wall", "%.0f mm",
                1000 * chosen_horde()->gauges[HORDE_DEPTH_IN_WALL].read(run));
}

const scene horde_scene = {
    .name = "horde",
    .summary = "Every circle is steered in every tick, down a flow field through a maze. Those that are held "
               "up turn red.",
    .keys = (const key_help[]){{"click", "lure them there"}, {0}},
    .options =
        (const option[]){{"chasers", "N", "How many (5000)", .number = &chaser_count, 1, MAX_CHASERS},
                         {"lazy", NULL, "Make them lazy bodies that slide, not rigid ones", .flag = &lazy},
                         {0}},
    .state_size = sizeof(scene_state),
    .open = open_horde,
    .close = close_horde,
    .input = lure_by_click,
    .autoplay = lure_to_corners,
    .step = step_horde,
    .observe = follow_horde,
    .draw = draw_horde,
    .report = report_horde,
};
