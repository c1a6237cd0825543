#include "list.h"
#include "profile_bar.h"
#include "props.h"
#include "scenes/bench_random.h"
#include "scenes/wander.h"
#include "sparks.h"

#include <stdlib.h>

/* A frame draws no more shapes than this, at any zoom. A view that holds more shows a sample. */
enum { MAX_WANDERERS = 1000000, MAX_DRAWN = 24000 };

struct scene_state {
    weft_object **wanderers; /* In the order of the grid that they start on. */
    int side;                /* The side of that grid. */
    profile_bar stages;
    sparks flashes;
    uint64_t all_contacts;
    weft_hit seen[MAX_DRAWN];
};

static int wanderer_count = MAX_WANDERERS;

static bool open_million(stage *s) {
    scene_state *state = s->state;
    s->def.profile = true;
    if (!stage_create_world(s))
        return false;
    state->wanderers = calloc((size_t)wanderer_count, sizeof(weft_object *));
    if (!state->wanderers)
        return stage_fail(s, "out of memory");
    if (!wander_add_to_world(s->world, (size_t)wanderer_count))
        return false;
    weft_object *last = NULL;
    for (int i = 0; i < wanderer_count; i++)
        last = state->wanderers[i] = weft_next(s->world, &wanderer_type, last);
    state->side = (int)ceil(sqrt(wanderer_count));
    cpFloat end = WANDER_SPACING * (state->side + 1);
    s->view = cpBBNew(-2 * WANDER_SPACING, -2 * WANDER_SPACING, end, end);
    return true;
}

static void close_million(stage *s) {
    free(s->state->wanderers);
}

static void follow_million(stage *s) {
    scene_state *state = s->state;
    profile_bar_add(&state->stages, s);
    size_t count;
    const weft_event *contacts = weft_contacts(s->world, &count);
    state->all_contacts += count;
    for (size_t i = 0; i < count; i++)
        sparks_add(&state->flashes, s,
                   (spark){.at = contacts[i].point, .size = 5, .light = COLOR_AMBER, .life = 4});
}

static void draw_wanderer(stage *s, canvas *c, weft_object *wanderer, bool close_up) {
    cpVect at = weft_position(s->world, wanderer), velocity = weft_velocity(s->world, wanderer);
    cpFloat point = canvas_point(c), radius = cpfmax(WANDER_RADIUS, point);
    color paint = cpveql(velocity, cpvzero) ? COLOR_STEEL : color_fade(COLOR_BLUE, close_up ? 1 : 0.7);
    if (close_up && point < 0.2)
        canvas_streak(c, cpvsub(at, velocity), at, radius / point, color_fade(paint, 0),
                      color_fade(paint, 0.5));
    canvas_disc(c, at, radius, paint);
}

static void draw_all_in(stage *s, canvas *c, cpBB view) {
    weft_hit *seen = s->state->seen;
    size_t count = weft_overlap(s->world, weft_box(view.r - view.l, view.t - view.b), cpBBCenter(view), 0,
                                (weft_scope){0}, seen, MAX_DRAWN);
    for (size_t i = 0; i < SDL_min(count, MAX_DRAWN); i++) {
        if (weft_type_of(s->world, seen[i].object) == &wanderer_type)
            draw_wanderer(s, c, seen[i].object, true);
        else
            draw_body(s, c, seen[i].object, COLOR_WALL);
    }
}

static int grid_line(const scene_state *state, cpFloat coordinate) {
    return (int)cpfclamp(coordinate / WANDER_SPACING, 0, state->side);
}

/* Draws one wanderer from each square of the starting grid that is `stride` wide. The choice is scrambled, or
 * the sample would look like a grid itself. */
static void draw_sample_of(stage *s, canvas *c, cpBB view, int stride) {
    const scene_state *state = s->state;
    for (int y = grid_line(state, view.b) / stride * stride; y <= grid_line(state, view.t); y += stride) {
        for (int x = grid_line(state, view.l) / stride * stride; x <= grid_line(state, view.r); x += stride) {
            bench_random luck = {(uint64_t)(y * state->side + x)};
            int column = x + (int)bench_random_below(&luck, (size_t)stride);
            int row = y + (int)bench_random_below(&luck, (size_t)stride);
            if (column < state->side && row * state->side + column < wanderer_count)
                draw_wanderer(s, c, state->wanderers[row * state->side + column], false);
        }
    }
}

static void draw_million(stage *s, canvas *c) {
    scene_state *state = s->state;
    draw_floor(c, s->view, 10);
    cpBB view = canvas_visible(c);
    cpFloat expected = (cpFloat)(grid_line(state, view.r) - grid_line(state, view.l)) *
                       (grid_line(state, view.t) - grid_line(state, view.b));
    /* The rest of the room is for boxes, and for a place that is more crowded than most. */
    cpFloat excess = expected / (0.8 * MAX_DRAWN);
    if (excess > 1)
        draw_sample_of(s, c, view, (int)ceil(sqrt(excess)));
    else
        draw_all_in(s, c, view);
    sparks_draw(&state->flashes, s, c);
    profile_bar_draw(&state->stages, c);
}

static void report_million(stage *s, readout *out) {
    weft_stats stats = weft_get_stats(s->world);
    readout_count(out, "scripts", (uint64_t)wanderer_count);
    readout_count(out, "resumed this tick", stats.resumed);
    readout_count(out, "predictions this tick", stats.predictions);
    readout_count(out, "contacts in all", s->state->all_contacts);
}

const scene million_scene = {
    .name = "million",
    .summary = "A million scripts each look, walk and rest. A tick pays for the few that wake. From afar you "
               "see a sample; zoom in to see them all.",
    .options =
        (const option[]){
            {"wanderers", "N", "How many (1000000)", .number = &wanderer_count, 1, MAX_WANDERERS}, {0}},
    .state_size = sizeof(scene_state),
    .open = open_million,
    .close = close_million,
    .observe = follow_million,
    .draw = draw_million,
    .report = report_million,
};
