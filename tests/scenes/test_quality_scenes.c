/* The benchmark's hard scenes, at their full sizes and Weft's default settings. */
#include "scenes/gauged_scenes.h"
#include "suite.h"
#include "support/fixture.h"

typedef struct ending {
    readings errors;
    bool is_asleep;
} ending;

static ending run_to_end(const gauged_scene *scene) {
    blueprint plan = scene_blueprint(scene, scene->full_size);
    weft_world *w = fixture_open(simulation_world_def(&plan, (weft_world_def){0}));
    simulation *run = simulation_in_weft(&plan, w);
    ck_assert_ptr_nonnull(run);
    ending end = {0};
    while (run->now < plan.ticks) {
        assert_that(simulation_tick(run));
        gauges_read(scene->gauges, run, &end.errors);
    }
    end.is_asleep = simulation_is_asleep(run);
    simulation_close(run);
    fixture_close(w);
    blueprint_free(&plan);
    return end;
}

START_TEST(an_error_is_near_that_of_box2d_and_the_scene_sleeps_where_that_does) {
    const quality_scene *recorded = &quality_scenes[_i];
    const gauged_scene *scene = &recorded->scene;
    ending end = run_to_end(scene);
    ck_assert_msg(end.errors.values[0] <= QUALITY_GOAL * recorded->box2d_error,
                  "%s: the %s is %g m, and Box2D's is %g m", scene->title, scene->gauges[0].name,
                  end.errors.values[0], recorded->box2d_error);
    ck_assert_msg(end.is_asleep || !recorded->box2d_sleeps, "%s ends awake", scene->title);
}
END_TEST

static const gauged_scene *const scenes_with_a_task[] = {&dominoes_scene, &churn_scene, &car_scene};

START_TEST(dominoes_fall_and_a_drum_keeps_its_load_and_a_car_drives) {
    const gauged_scene *scene = scenes_with_a_task[_i];
    ending end = run_to_end(scene);
    for (size_t i = 0; i < MAX_GAUGES && scene->gauges[i].name; i++)
        ck_assert_msg(end.errors.values[i] <= scene->gauges[i].limit, "%s: the %s is %g m", scene->title,
                      scene->gauges[i].name, end.errors.values[i]);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("quality scenes");
    tcase_add_loop_test(tests, an_error_is_near_that_of_box2d_and_the_scene_sleeps_where_that_does, 0,
                        QUALITY_SCENE_COUNT);
    tcase_add_loop_test(tests, dominoes_fall_and_a_drum_keeps_its_load_and_a_car_drives, 0,
                        COUNT_OF(scenes_with_a_task));
    Suite *suite = suite_create("quality scenes");
    suite_add_tcase(suite, tests);
    return suite;
}
