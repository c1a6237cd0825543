#include "bench_level.h"

#include "bench_random.h"

#include <stdlib.h>

enum { SHAPES_PER_TOWN = 400, MAZE_PITCH = 4 };

bench_shape bench_box(cpBB box) {
    return (bench_shape){.point_count = 4,
                         .category = 1,
                         .points = {{box.l, box.b}, {box.r, box.b}, {box.r, box.t}, {box.l, box.t}}};
}

static void place(bench_shape *shape, cpVect centre, cpVect rotation) {
    for (int i = 0; i < shape->point_count; i++)
        shape->points[i] = cpvadd(centre, cpvrotate(shape->points[i], rotation));
}

static bench_shape uniform_shape(size_t index, bench_random *random) {
    if (index % 4 == 0)
        return (bench_shape){.point_count = 1, .radius = bench_random_range(random, 0.5, 1.5)};
    if (index % 4 == 1) {
        cpFloat half_length = bench_random_range(random, 1, 3);
        return (bench_shape){.point_count = 2, .points = {{-half_length, 0}, {half_length, 0}}};
    }
    cpVect half = bench_random_point(random, cpBBNew(0.5, 0.5, 1.5, 1.5));
    return bench_box(cpBBNewForExtents(cpvzero, half.x, half.y));
}

static void scatter(bench_level *level, bench_random *random) {
    for (size_t i = 0; i < level->count; i++) {
        level->shapes[i] = uniform_shape(i, random);
        cpVect centre = bench_random_point(random, level->bounds);
        place(&level->shapes[i], centre, bench_random_direction(random));
    }
}

/* Corners in order on an ellipse are convex. Most polygons are small, and a few are ten times as wide. */
static bench_shape random_polygon(bench_random *random) {
    bench_shape shape = {.point_count = 3 + (int)bench_random_below(random, BENCH_MAX_POINTS - 2)};
    cpFloat width = 0.4 * pow(10, pow(bench_random_range(random, 0, 1), 3));
    cpFloat height = width * bench_random_range(random, 0.4, 1);
    for (int i = 0; i < shape.point_count; i++) {
        cpVect corner = cpvforangle((i + bench_random_range(random, 0, 0.6)) * 2 * CP_PI / shape.point_count);
        shape.points[i] = cpv(corner.x * width, corner.y * height);
    }
    return shape;
}

static void build_towns(bench_level *level, bench_random *random) {
    for (size_t built = 0; built < level->count;) {
        size_t size = 1 + bench_random_below(random, (size_t)2 * SHAPES_PER_TOWN);
        cpVect town = bench_random_point(random, level->bounds);
        cpFloat reach = 2 * sqrt((cpFloat)size);
        for (size_t i = 0; i < size && built < level->count; i++, built++) {
            level->shapes[built] = random_polygon(random);
            /* An even spread of distances makes a town densest at its centre. */
            cpFloat distance = bench_random_range(random, 0, reach);
            cpVect centre = cpvadd(town, cpvmult(bench_random_direction(random), distance));
            place(&level->shapes[built], centre, bench_random_direction(random));
        }
    }
}

static void add_tile(bench_level *level, size_t x, size_t y) {
    level->shapes[level->count++] =
        bench_box(cpBBNew((cpFloat)x, (cpFloat)y, (cpFloat)x + 1, (cpFloat)y + 1));
}

/* Every post has one wall, to its right or above it, which leaves no room closed. The border has both. */
static void build_maze(bench_level *level, size_t rooms, bench_random *random) {
    for (size_t row = 0; row <= rooms; row++) {
        for (size_t column = 0; column <= rooms; column++) {
            bool heads = bench_random_bits(random) & 1;
            bool across = column < rooms && (row == 0 || row == rooms || (column > 0 && heads));
            bool up = row < rooms && (column == 0 || column == rooms || (row > 0 && !heads));
            add_tile(level, column * MAZE_PITCH, row * MAZE_PITCH);
            for (size_t i = 1; across && i < MAZE_PITCH; i++)
                add_tile(level, column * MAZE_PITCH + i, row * MAZE_PITCH);
            for (size_t i = 1; up && i < MAZE_PITCH; i++)
                add_tile(level, column * MAZE_PITCH, row * MAZE_PITCH + i);
        }
    }
}

bench_level bench_level_make(bench_level_kind kind, size_t count, uint64_t seed) {
    bench_random random = {seed};
    size_t rooms = (size_t)cpfmax(2, round(sqrt((cpFloat)count / (cpFloat)MAZE_PITCH)) - 1);
    size_t capacity = kind == BENCH_MAZE ? (rooms + 1) * (rooms + 1) * MAZE_PITCH : count + 1;
    cpFloat side = kind == BENCH_MAZE ? (cpFloat)(rooms * MAZE_PITCH + 1) : 6 * sqrt((cpFloat)count);
    bench_level level = {.kind = kind, .bounds = cpBBNew(0, 0, side, side)};
    level.shapes = calloc(capacity, sizeof *level.shapes);
    if (!level.shapes)
        return level;
    if (kind == BENCH_MAZE) {
        build_maze(&level, rooms, &random);
    } else {
        level.count = count;
        (kind == BENCH_UNIFORM ? scatter : build_towns)(&level, &random);
    }
    for (size_t i = 0; i < level.count; i++)
        level.shapes[i].category = 1U << bench_random_below(&random, BENCH_CATEGORY_COUNT);
    return level;
}

void bench_level_free(bench_level *level) {
    free(level->shapes);
    *level = (bench_level){0};
}
