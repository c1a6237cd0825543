/* Rays in static levels. Weft and Chipmunk are given the very same cpSpace. */
#include "casting.h"
#include "setup.h"

#include "scenes/map.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct ray_case {
    phrase label;
    const bench_level *level;
    double goal;
    bool filters;
    bool worker; /* Whether to race one worker against none too. */
} ray_case;

typedef struct ray_sets {
    weft_ray *of_kind[BENCH_RAY_KIND_COUNT];
} ray_sets;

/* Leaves the geometric mean of the four kinds in `all`. */
static void race_kinds(const settings *chosen, stopwatch watch, lineup *all, const ray_sets *rays,
                       phrase label) {
    double seconds[MAX_ENGINES][BENCH_RAY_KIND_COUNT] = {0};
    for (size_t kind = 0; kind < BENCH_RAY_KIND_COUNT; kind++) {
        race_rays(chosen, watch, all, rays->of_kind[kind]);
        for (size_t i = 0; i < all->count; i++)
            seconds[i][kind] = all->seconds[i];
    }
    for (size_t i = 0; i < all->count; i++) {
        const double *own = seconds[i];
        all->seconds[i] = pow(own[BENCH_FEET] * own[BENCH_SIGHT] * own[BENCH_FAR] * own[BENCH_FAN], 0.25);
        if (watch == THREAD_TIME)
            report_note("%s, %-8s ns: feet %4.0f, sight %4.0f, far %4.0f, fan %4.0f", label.text,
                        all->scenes[i]->engine->name, own[BENCH_FEET] * 1e9, own[BENCH_SIGHT] * 1e9,
                        own[BENCH_FAR] * 1e9, own[BENCH_FAN] * 1e9);
    }
}

static scene *mirror(cpSpace *space, int workers) {
    return scene_of_world(make_world((weft_world_def){.space = space, .workers = workers}), 1);
}

static void measure_case(const settings *chosen, ray_case what) {
    cpSpace *space = make_space(what.level);
    ray_sets rays;
    for (size_t kind = 0; kind < BENCH_RAY_KIND_COUNT; kind++) {
        rays.of_kind[kind] = make_rays(RAY_POOL, (bench_ray_kind)kind, what.level, space);
        for (size_t i = 0; what.filters && i < RAY_POOL; i++)
            rays.of_kind[kind][i].scope.filter.ignores = 3U
                                                         << (i / BENCH_FAN_RAYS % (BENCH_CATEGORY_COUNT - 1));
    }

    lineup all = {0};
    lineup_add(&all, mirror(space, 0));
    lineup_add(&all, scene_of_space(space));
    for (const engine *const *peer = peer_engines(chosen) + 1; *peer; peer++)
        if ((*peer)->open_level)
            lineup_add(&all, (*peer)->open_level(what.level));
    race_kinds(chosen, THREAD_TIME, &all, &rays, what.label);
    lineup_report(&all, say("Rays in %s", what.label.text), what.goal);
    lineup_close(&all);

    if (what.worker) {
        lineup_add(&all, mirror(space, 1));
        lineup_add(&all, mirror(space, 0));
        race_kinds(chosen, WALL_TIME, &all, &rays, what.label);
        report_speed(say("Rays in %s, one worker", what.label.text), all.seconds[0], "no worker",
                     all.seconds[1], 1.8);
        lineup_close(&all);
    }
    for (size_t kind = 0; kind < BENCH_RAY_KIND_COUNT; kind++)
        free(rays.of_kind[kind]);
    bench_space_free(space);
}

static double goal_for(size_t shape_count) {
    return shape_count < 100000 ? 8 : 12;
}

static void measure_sizes(const settings *chosen, const char *name, bench_level_kind kind, ray_case what) {
    for (size_t count = 10000; count <= 100000; count *= 10) {
        bench_level level = make_level(kind, count);
        what.label = say("%s(%s)%s", name, say_count(count).text, what.filters ? ", filtered" : "");
        what.level = &level;
        what.goal = goal_for(count);
        measure_case(chosen, what);
        bench_level_free(&level);
    }
}

void measure_rays(const settings *chosen) {
    measure_sizes(chosen, "LEVEL", BENCH_UNIFORM, (ray_case){.worker = true});
}

void measure_clustered(const settings *chosen) {
    measure_sizes(chosen, "TOWNS", BENCH_CLUSTERED, (ray_case){0});
}

void measure_maze(const settings *chosen) {
    measure_sizes(chosen, "MAZE", BENCH_MAZE, (ray_case){0});
}

void measure_filters(const settings *chosen) {
    measure_sizes(chosen, "LEVEL", BENCH_UNIFORM, (ray_case){.filters = true});
}

/* A unit box for each wall tile. */
static bench_level read_level(const char *path) {
    const size_t most_walls = 2000000;
    grid_map map;
    map_error error;
    if (!map_read(&map, path, &error))
        give_up("%s%s: %s", path, error.line ? say(", line %d", error.line).text : "", error.cause);
    size_t walls = 0;
    for (size_t i = 0; i < (size_t)map.width * (size_t)map.height; i++)
        walls += map.walls[i];
    if (walls == 0 || walls > most_walls)
        give_up("%s has %zu wall tiles; it must have from 1 to %zu", path, walls, most_walls);
    bench_level level = {BENCH_MAZE, allocate(walls, sizeof(bench_shape)), 0,
                         cpBBNew(0, 0, map.width, map.height)};
    for (int row = 0; row < map.height; row++)
        for (int column = 0; column < map.width; column++)
            if (map_is_wall(&map, column, row))
                level.shapes[level.count++] =
                    bench_box(cpBBNew(column, map.height - row - 1, column + 1, map.height - row));
    map_free(&map);
    return level;
}

void measure_maps(const settings *chosen) {
    if (!chosen->maps)
        report_note("No --map was given.");
    for (const char *const *path = chosen->maps; path && *path; path++) {
        bench_level level = read_level(*path);
        const char *slash = strrchr(*path, '/');
        phrase label = say("%.40s, %s tiles", slash ? slash + 1 : *path, say_count(level.count).text);
        for (char *letter = label.text; *letter; letter++)
            if (*letter == '|' || iscntrl((unsigned char)*letter)) /* These would break the table. */
                *letter = '?';
        measure_case(chosen, (ray_case){label, &level, goal_for(level.count)});
        bench_level_free(&level);
    }
}
