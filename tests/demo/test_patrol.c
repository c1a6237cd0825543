#include "scenes/fortress.h"
#include "scenes/patrol.h"
#include "suite.h"
#include "support/fixture.h"

#include <stdlib.h>
#include <string.h>

/* Open at its edges, with corridors one tile wide and a dead end. */
static const char cramped[] = "type octile\nheight 5\nwidth 9\nmap\n"
                              "....@....\n"
                              ".@@.@.@@.\n"
                              ".@..@..@.\n"
                              ".@@@@@.@.\n"
                              ".......@.\n";

static grid_map make_map(int which) {
    grid_map map;
    ck_assert(which ? fortress_make(&map, 7) : map_parse(&map, cramped, strlen(cramped), &(map_error){0}));
    return map;
}

static bool in_wall(const grid_map *map, cpVect at) {
    return map_is_wall(map, (int)floor(at.x), map->height - 1 - (int)floor(at.y));
}

START_TEST(the_space_is_solid_exactly_where_the_map_is) {
    grid_map map = make_map(_i);
    patrol_level level;
    ck_assert_ptr_null(patrol_level_make(&level, &map));
    for (int x = -1; x <= map.width; x++)
        for (int y = -1; y <= map.height; y++) {
            cpVect at = cpv(x + 0.5, y + 0.5);
            bool solid = cpSpacePointQueryNearest(level.space, at, 0, CP_SHAPE_FILTER_ALL, NULL) != NULL;
            assert_that(solid == in_wall(&map, at));
        }
    patrol_level_free(&level);
    map_free(&map);
}
END_TEST

START_TEST(guards_keep_walking_and_touch_nothing) {
    grid_map map = make_map(_i);
    patrol_level level;
    ck_assert_ptr_null(patrol_level_make(&level, &map));
    weft_world *w = fixture_open((weft_world_def){.space = level.space});
    ck_assert(patrol_scatter(w, &level, &guard_type, 100));
    ck_assert(patrol_scatter(w, &level, &intruder_type, 2));
    for (int tick = 0; tick < 3000; tick++) {
        fixture_step(w, 1);
        size_t contacts = 0;
        weft_contacts(w, &contacts);
        assert_that(contacts == 0);
    }
    uint32_t sightings = 0;
    for (weft_object *o = NULL; (o = weft_next(w, &guard_type, o));) {
        const guard *g = weft_read(w, o);
        assert_that(g->walks >= 3);
        assert_that(!in_wall(&map, weft_position(w, o)));
        sightings += g->sightings;
    }
    ck_assert_uint_gt(sightings, 0);
    fixture_close(w);
    patrol_level_free(&level);
    map_free(&map);
}
END_TEST

START_TEST(a_map_of_too_many_walls_is_refused) {
    grid_map map;
    ck_assert(map_create(&map, 1000, 1000));
    for (int row = 0; row < map.height; row++)
        for (int column = 0; column < map.width; column++)
            map_set_wall(&map, column, row, (row + column) % 2);
    patrol_level level;
    ck_assert_str_eq(patrol_level_make(&level, &map), "the map needs more than 250000 boxes for its walls");
    patrol_level_free(&level);
    map_free(&map);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("patrol");
    TCase *guards = tcase_create("guards");
    tcase_set_timeout(guards, 120);
    tcase_add_loop_test(guards, the_space_is_solid_exactly_where_the_map_is, 0, 2);
    tcase_add_loop_test(guards, guards_keep_walking_and_touch_nothing, 0, 2);
    tcase_add_test(guards, a_map_of_too_many_walls_is_refused);
    suite_add_tcase(suite, guards);
    return suite;
}
