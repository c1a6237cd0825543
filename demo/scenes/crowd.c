#include "list.h"
#include "props.h"
#include "scenes/bench_crowd.h"
#include "sparks.h"

#include <stdlib.h>

#define MAX_MOVERS 1000000
#define MAX_SCATTERED 512
#define SCATTER_SPEED 12.0

/* A mover's straight line, which changes only at a contact. So drawing is as lazy as the world: the scene
 * keeps a copy of each line, and asks the world for none between contacts. */
typedef struct course {
    cpVect start; /* The position at tick 0, had the mover always gone this way. */
    cpVect velocity;
} course;

struct scene_state {
    course *courses; /* By id minus the first mover's id. */
    size_t count;
    uint64_t first_id;
    sparks flashes;
    cpFloat reach; /* How far a click scatters the movers. */
    size_t contacts;
    uint64_t all_contacts;
};

static const weft_type mover_type = {.name = "mover"};
static int mover_count = 100000;
static bool dense;

static void copy_course(stage *s, weft_object *object) {
    weft_world *w = s->world;
    uint64_t index = weft_id(w, object) - s->state->first_id;
    if (index >= s->state->count)
        return;
    cpVect velocity = weft_velocity(w, object);
    cpVect travelled = cpvmult(velocity, (cpFloat)weft_now(w) * weft_dt(w));
    s->state->courses[index] = (course){cpvsub(weft_position(w, object), travelled), velocity};
}

static void survey_crowd(stage *s) {
    scene_state *state = s->state;
    weft_world *w = s->world;
    free(state->courses);
    state->courses = calloc(weft_get_stats(w).objects, sizeof *state->courses);
    state->count = 0;
    state->first_id = weft_id(w, weft_next(w, &mover_type, NULL));
    if (!state->courses) {
        stage_fail(s, "out of memory");
        return;
    }
    for (weft_object *o = NULL; (o = weft_next(w, &mover_type, o));) {
        state->count++;
        copy_course(s, o);
    }
}

static bool open_crowd(stage *s) {
    if (!stage_create_world(s))
        return false;
    cpFloat spacing = dense ? BENCH_DENSE : BENCH_SPARSE;
    bench_crowd crowd = bench_crowd_make((size_t)mover_count, spacing, s->def.seed);
    bool built = crowd.movers ? bench_crowd_add_to_world(&crowd, s->world, &mover_type, NULL) == WEFT_OK
                              : stage_fail(s, "out of memory");
    s->view = crowd.walls.bounds;
    s->state->reach = 8 * spacing;
    s->level = 2 * (uint64_t)mover_count + dense;
    bench_crowd_free(&crowd);
    survey_crowd(s);
    return built && !s->failed;
}

static void close_crowd(stage *s) {
    free(s->state->courses);
}

static void scatter(stage *s, const controls *user) {
    if (!user->clicked)
        return;
    weft_world *w = s->world;
    weft_hit hits[MAX_SCATTERED];
    size_t count =
        weft_overlap(w, weft_circle(s->state->reach), user->pointer, 0, (weft_scope){0}, hits, MAX_SCATTERED);
    for (size_t i = 0; i < SDL_min(count, MAX_SCATTERED); i++) {
        if (weft_type_of(w, hits[i].object) != &mover_type)
            continue;
        cpVect at = weft_position(w, hits[i].object);
        weft_set_velocity(w, hits[i].object, cpvmult(cpvnormalize(cpvsub(at, user->pointer)), SCATTER_SPEED));
        copy_course(s, hits[i].object);
        sparks_add(&s->state->flashes, s, (spark){.at = at, .size = 7, .light = COLOR_CORAL, .life = 30});
    }
}

static void follow_contacts(stage *s) {
    scene_state *state = s->state;
    const weft_event *contacts = weft_contacts(s->world, &state->contacts);
    state->all_contacts += state->contacts;
    for (size_t i = 0; i < state->contacts; i++) {
        copy_course(s, contacts[i].object);
        copy_course(s, contacts[i].other);
        sparks_add(
            &state->flashes, s,
            (spark){.at = contacts[i].point, .size = 11, .light = COLOR_AMBER, .life = dense ? 2 : 24});
    }
}

static void draw_crowd(stage *s, canvas *c) {
    weft_world *w = s->world;
    cpFloat point = canvas_point(c);
    cpFloat radius = cpfmax(BENCH_CROWD_RADIUS, cpfclamp(1.2 / cpfsqrt(point), 0.7, 1.6) * point);
    bool close_up = point < 0.6;
    color paint = color_fade(COLOR_BLUE, close_up ? 0.9 : 0.5);
    draw_floor(c, s->view, 10);
    cpBB seen = canvas_visible(c);
    seen = cpBBNew(seen.l - 2, seen.b - 2, seen.r + 2, seen.t + 2);
    cpFloat time = (cpFloat)weft_now(w) * weft_dt(w);
    for (const course *line = s->state->courses; line < s->state->courses + s->state->count; line++) {
        cpVect at = cpvadd(line->start, cpvmult(line->velocity, time));
        if (!cpBBContainsVect(seen, at))
            continue;
        if (close_up)
            canvas_streak(c, cpvsub(at, cpvmult(line->velocity, dense ? 0.3 : 1.5)), at, radius / point,
                          color_fade(paint, 0), color_fade(paint, 0.5));
        canvas_disc(c, at, radius, paint);
    }
    sparks_draw(&s->state->flashes, s, c);
}

static void report_crowd(stage *s, readout *out) {
    readout_count(out, "contacts this tick", s->state->contacts);
    readout_count(out, "predictions this tick", weft_get_stats(s->world).predictions);
    readout_count(out, "contacts in all", s->state->all_contacts);
}

const scene crowd_scene = {
    .name = "crowd",
    .summary =
        "Every dot moves, and nobody updates it. A tick pays for the contacts, which light up, and for a "
        "few predictions. Zoom in.",
    .keys = (const key_help[]){{"click", "scatter the movers there"}, {0}},
    .options = (const option[]){{"movers", "N", "How many (100000)", .number = &mover_count, 1, MAX_MOVERS},
                                {"dense", NULL, "Pack them 1.5 m apart, not 10", .flag = &dense},
                                {0}},
    .state_size = sizeof(scene_state),
    .types = (const weft_type *const[]){&mover_type, NULL},
    .open = open_crowd,
    .close = close_crowd,
    .loaded = survey_crowd,
    .input = scatter,
    .observe = follow_contacts,
    .draw = draw_crowd,
    .report = report_crowd,
};
