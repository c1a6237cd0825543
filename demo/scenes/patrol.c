#include "scenes/patrol.h"
#include "list.h"
#include "props.h"
#include "scenes/fortress.h"

#define MAX_GUARDS 1000000
#define USUAL_GUARDS 5000
#define TILES_A_GUARD 10
#define GUARDS_AN_INTRUDER 400
#define FORTRESS_SEED 7

struct scene_state {
    patrol_level level;
};

static const char *map_path;
static int guard_count = -1;

static bool load_map(stage *s, grid_map *map) {
    map_error error;
    if (!map_path)
        return fortress_make(map, FORTRESS_SEED) || stage_fail(s, "out of memory");
    if (map_read(map, map_path, &error))
        return true;
    return error.line ? stage_fail(s, "%s: line %d: %s", map_path, error.line, error.cause)
                      : stage_fail(s, "%s: %s", map_path, error.cause);
}

static bool open_patrol(stage *s) {
    patrol_level *level = &s->state->level;
    grid_map map;
    if (!load_map(s, &map))
        return false;
    const char *cause = patrol_level_make(level, &map);
    for (int i = 0; i < map.width * map.height; i++)
        s->level = s->level * 31 + map.walls[i] + (uint64_t)map.width;
    map_free(&map);
    if (cause)
        return stage_fail(s, "%s: %s", map_path ? map_path : "the level", cause);
    int guards =
        guard_count >= 0 ? guard_count : SDL_min((int)level->floor_count / TILES_A_GUARD + 1, USUAL_GUARDS);
    s->view = level->bounds;
    s->def.space = level->space;
    return stage_create_world(s) && patrol_scatter(s->world, level, &guard_type, guards) &&
           patrol_scatter(s->world, level, &intruder_type, 1 + guards / GUARDS_AN_INTRUDER);
}

static void close_patrol(stage *s) {
    patrol_level_free(&s->state->level);
}

static void let_in_intruder(stage *s, const controls *user) {
    const patrol_level *level = &s->state->level;
    if (!user->clicked || !cpBBContainsVect(level->bounds, user->pointer))
        return;
    cpVect tile = cpv(floor(user->pointer.x) + 0.5, floor(user->pointer.y) + 0.5);
    if (!cpSpacePointQueryNearest(level->space, tile, 0, CP_SHAPE_FILTER_ALL, NULL))
        patrol_spawn(s->world, &intruder_type, tile);
}

static void draw_cone(canvas *c, const guard *g, cpVect eye) {
    if (!cpBBIntersects(canvas_visible(c), cpBBNewForCircle(eye, PATROL_SIGHT)))
        return;
    bool close_up = canvas_point(c) < 0.1;
    cpVect corners[3] = {eye};
    color colors[3] = {color_fade(COLOR_AMBER, 0.3)};
    for (int i = 0; i < PATROL_CONE_RAYS; i++) {
        cpFloat left = 1 - g->reach[i] / PATROL_SIGHT;
        corners[2] = cpvadd(eye, cpvmult(patrol_ray_direction(g, i), g->reach[i]));
        colors[2] = color_fade(colors[0], left);
        if (i > 0)
            canvas_triangle(c, corners, colors);
        if (close_up)
            canvas_streak(c, eye, corners[2], 1, colors[0], color_fade(colors[0], 0.2 + left));
        if (close_up && left > 0)
            canvas_disc(c, corners[2], 2 * canvas_point(c), COLOR_AMBER);
        corners[1] = corners[2];
        colors[1] = colors[2];
    }
}

static void draw_wall(cpShape *shape, void *data) {
    canvas_box(data, cpShapeGetBB(shape), COLOR_WALL);
}

static void draw_patrol(stage *s, canvas *c) {
    static const color paints[] = {
        [GUARD_WALKING] = 0x4C7FC8FFU, [GUARD_LOOKING] = COLOR_AMBER, [GUARD_CHASING] = COLOR_CORAL};
    weft_world *w = s->world;
    cpFloat point = canvas_point(c);
    cpFloat radius = cpfmax(PATROL_RADIUS, 1.2 * point);
    draw_floor(c, s->state->level.bounds, 4);
    for (weft_object *o = NULL; (o = weft_next(w, &guard_type, o));) {
        const guard *g = weft_read(w, o);
        if (g->mode == GUARD_LOOKING)
            draw_cone(c, g, weft_position(w, o));
    }
    cpSpaceBBQuery(s->state->level.space, canvas_visible(c), CP_SHAPE_FILTER_ALL, draw_wall, c);
    for (weft_object *o = NULL; (o = weft_next(w, &guard_type, o));) {
        const guard *g = weft_read(w, o);
        cpVect at = weft_blended_pose(w, o, s->blend).position;
        canvas_disc(c, at, radius, paints[g->mode <= GUARD_CHASING ? g->mode : GUARD_WALKING]);
        if (radius > 4 * point)
            canvas_disc(c, cpvadd(at, cpvmult(cpvforangle(g->heading), radius / 2)), radius / 3.5,
                        COLOR_NIGHT);
    }
    for (weft_object *o = NULL; (o = weft_next(w, &intruder_type, o));) {
        cpVect at = weft_blended_pose(w, o, s->blend).position;
        canvas_glow(c, at, 8 * radius, color_fade(COLOR_GREEN, 0.7));
        canvas_disc(c, at, 1.3 * radius, color_mix(COLOR_GREEN, COLOR_TEXT, 0.4));
    }
}

static void report_patrol(stage *s, readout *out) {
    uint64_t guards = 0;
    uint64_t awake = 0;
    uint64_t sightings = 0;
    for (weft_object *o = NULL; (o = weft_next(s->world, &guard_type, o));) {
        const guard *g = weft_read(s->world, o);
        guards++;
        awake += g->mode == GUARD_LOOKING;
        sightings += g->sightings;
    }
    readout_count(out, "walls in the cpSpace", s->state->level.wall_count);
    readout_count(out, "guards", guards);
    readout_count(out, "asleep", guards - awake);
    readout_count(out, "sightings", sightings);
}

const scene patrol_scene = {
    .name = "patrol",
    .summary = "Each guard is one script. Amber ones look, and their rays go to the workers in batches. "
               "Blue ones walk asleep, at no cost. Red ones saw an intruder.",
    .keys = (const key_help[]){{"click", "let in an intruder"}, {0}},
    .options =
        (const option[]){{"map", "FILE", "A Moving AI grid map (a level of its own)", .text = &map_path},
                         {"guards", "N", "How many (one to 10 open tiles, up to 5000)",
                          .number = &guard_count, 0, MAX_GUARDS},
                         {0}},
    .state_size = sizeof(scene_state),
    .types = (const weft_type *const[]){&guard_type, &intruder_type, NULL},
    .open = open_patrol,
    .close = close_patrol,
    .input = let_in_intruder,
    .draw = draw_patrol,
    .report = report_patrol,
};
