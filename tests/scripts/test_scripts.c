#include "suite.h"
#include "support/actors.h"

#include <inttypes.h>

static const weft_ray downward = {.from = {0, 1}, .to = {0, -1}};

SCRIPT(yielder) {
    for (int i = 0; i < 2; i++) {
        note(w, "%c%" PRId64, (char)me->number, weft_now(w));
        weft_yield(w);
    }
}

START_TEST(scripts_start_in_the_next_step_in_id_order_and_end_by_returning) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *filler = weft_spawn(w, &yielder, NULL);
    weft_object *first = spawn_actor(w, &yielder, (actor){.number = 'a'});
    assert_ok(weft_destroy(w, filler));
    spawn_actor(w, &yielder, (actor){.number = 'b'});
    assert_notes(w, "");
    fixture_step(w, 2);
    assert_notes(w, "a0 b0 a1 b1");
    ck_assert(weft_alive(w, first));
    fixture_step(w, 1);
    ck_assert_uint_eq(weft_get_stats(w).objects, 0);
    fixture_close(w);
}
END_TEST

SCRIPT(asker) {
    for (int64_t i = 0; i < me->number; i++) {
        note(w, "%" PRIu64 "?", weft_id(w, self));
        weft_raycast(w, downward);
    }
    note(w, "%" PRIu64 "!", weft_id(w, self));
}

SCRIPT(parent) {
    weft_spawn(w, &asker, NULL);
    note(w, "parent");
}

START_TEST(askers_and_the_newly_spawned_join_the_tail) {
    weft_world *w = fixture_open((weft_world_def){0});
    spawn_actor(w, &asker, (actor){.number = 2});
    weft_spawn(w, &parent, NULL);
    spawn_actor(w, &asker, (actor){.number = 1});
    fixture_step(w, 1);
    assert_notes(w, "1? parent 3? 1? 4! 3! 1!");
    fixture_close(w);
}
END_TEST

/* NOLINTNEXTLINE(misc-no-recursion): the depth of the stack is what is tested. */
static int64_t descend(weft_world *w, int64_t depth, const volatile int64_t *above) {
    volatile int64_t mine[8] = {depth, above[0]};
    if (depth % 50 == 0)
        weft_yield(w);
    int64_t below = depth > 0 ? descend(w, depth - 1, mine) : 0;
    if (depth % 70 == 0)
        weft_raycast_any(w, downward);
    assert_that(mine[0] == depth && mine[1] == above[0]);
    return below + depth;
}

SCRIPT(diver) {
    me->number = descend(w, me->number, &me->number);
    weft_sleep(w, WEFT_FOREVER);
}

START_TEST(a_script_waits_at_any_depth_and_forks_there) {
    weft_world *w = fixture_open((weft_world_def){0});
    for (int64_t id = 1; id <= 10; id++)
        spawn_actor(w, &diver, (actor){.number = id * 100});
    fixture_step(w, 9);
    weft_layer *layers[] = {weft_fork(w), weft_base(w)};
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        weft_enter(w, layers[i]);
        fixture_step(w, 20);
        for (int64_t id = 1; id <= 10; id++)
            ck_assert_int_eq(read_actor(w, weft_find(w, (uint64_t)id))->number, id * 50 * (id * 100 + 1));
    }
    fixture_close(w);
}
END_TEST

SCRIPT(spendthrift) {
    volatile unsigned char large[3 << 20];
    for (size_t at = 0; at < sizeof large; at += 1000)
        large[at] = (unsigned char)(at + (size_t)me->number);
    weft_yield(w);
    for (size_t at = 0; at < sizeof large; at += 1000)
        assert_that(large[at] == (unsigned char)(at + (size_t)me->number));
    note(w, "whole");
}

START_TEST(stack_size_gives_a_script_room) {
    weft_world *w = fixture_open((weft_world_def){.stack_size = 4 << 20});
    spawn_actor(w, &spendthrift, (actor){.number = 1});
    spawn_actor(w, &spendthrift, (actor){.number = 2});
    fixture_step(w, 2);
    assert_notes(w, "whole whole");
    fixture_close(w);
}
END_TEST

SCRIPT(counter) {
    for (;;) {
        assert_that(weft_read(w, self) == me && weft_write(w, self) == me && (uintptr_t)me % 16 == 0);
        me->number++;
        weft_raycast(w, downward);
        note(w, "%" PRId64, me->number);
        weft_yield(w);
    }
}

SCRIPT(meddler) {
    write_actor(w, me->other)->number *= 10;
}

START_TEST(others_read_and_write_a_waiting_scripts_data) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *object = weft_spawn(w, &counter, NULL);
    spawn_actor(w, &meddler, (actor){.other = object});
    fixture_step(w, 1);
    write_actor(w, object)->number += 5;
    fixture_step(w, 1);
    assert_notes(w, "10 16");
    ck_assert_int_eq(read_actor(w, object)->number, 16);
    fixture_close(w);
}
END_TEST

SCRIPT(killer) {
    note(w, "status%d", (int)weft_destroy(w, me->other ? me->other : self));
}

START_TEST(destroying_self_does_not_return) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *object = weft_spawn(w, &killer, NULL);
    weft_spawn(w, &asker, NULL);
    fixture_step(w, 1);
    assert_notes(w, "2!");
    ck_assert(!weft_alive(w, object));
    fixture_close(w);
}
END_TEST

START_TEST(a_script_destroyed_in_the_queue_is_skipped_and_its_heir_is_not_confused) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *asking = spawn_actor(w, &asker, (actor){.number = 1});
    spawn_actor(w, &killer, (actor){.other = asking});
    weft_object *second_killer = weft_spawn(w, &killer, NULL);
    weft_spawn(w, &parent, NULL);
    weft_object *unstarted = weft_spawn(w, &asker, NULL);
    write_actor(w, second_killer)->other = unstarted;
    fixture_step(w, 2);
    assert_notes(w, "1? status0 status0 parent 6!");
    fixture_close(w);
}
END_TEST

enum { FAN = 7 };

SCRIPT(fan) {
    weft_ray rays[FAN];
    weft_hit hits[FAN];
    for (int i = 0; i < FAN; i++)
        rays[i] = (weft_ray){.from = {i, (cpFloat)(me->number * FAN + i + 1)}, .to = {i, -1}};
    assert_ok(weft_raycast_many(w, rays, hits, FAN));
    for (int i = 0; i < FAN; i++) {
        assert_vect_near(hits[i].point, cpv(i, 0), 1e-9);
        assert_near(hits[i].distance, (cpFloat)(me->number * FAN + i + 1), 1e-9);
    }
}

static weft_object *add_floor(weft_world *w) {
    return fixture_body(w,
                        (weft_body_def){.kind = WEFT_STATIC, .position = {0, -1}, .shape = weft_box(100, 2)});
}

START_TEST(pointers_into_a_waiting_stack_get_their_own_answers) {
    weft_world *w = fixture_open((weft_world_def){.workers = 2});
    add_floor(w);
    for (int i = 0; i < 100; i++)
        spawn_actor(w, &fan, (actor){.number = i});
    fixture_step(w, 1);
    ck_assert_uint_eq(weft_get_stats(w).queries, 700);
    ck_assert_uint_eq(weft_get_stats(w).objects, 1);
    fixture_close(w);
}
END_TEST

SCRIPT(surveyor) {
    cpFloat height = (cpFloat)me->number;
    cpVect corners[] = {{-1, -height}, {1, -height}, {0, 1}};
    weft_shape wedge = weft_polygon(corners, 3, 0);
    weft_hit hits[2] = {0};
    weft_ray path = {.from = {0, 2 * height}, .to = {0, -1}};
    assert_near(weft_shapecast(w, wedge, 0, path).distance, height, 1e-6);
    assert_that(weft_raycast_all(w, path, hits, 2) == 1 && !hits[1].hit);
    assert_near(hits[0].distance, 2 * height, 1e-9);
    assert_that(weft_overlap(w, wedge, cpv(0, height / 2), 0, (weft_scope){0}, hits, 2) == 1);
    assert_near(hits[0].distance, height / 2, 1e-9);
    assert_near(weft_nearest(w, cpv(0, height), 100, (weft_scope){0}).distance, height, 1e-9);
}

START_TEST(every_query_takes_pointers_to_locals) {
    weft_world *w = fixture_open((weft_world_def){.workers = 2, .batch_size = 7});
    add_floor(w);
    for (int i = 1; i <= 50; i++)
        spawn_actor(w, &surveyor, (actor){.number = i});
    fixture_step(w, 1);
    ck_assert_uint_eq(weft_get_stats(w).queries, 200);
    fixture_close(w);
}
END_TEST

SCRIPT(shooter) {
    weft_hit hit = weft_raycast(w, downward);
    weft_status status = weft_destroy(w, hit.object);
    note(w, "hit%" PRIu64 ":%s", hit.id, status == WEFT_OK ? "OK" : status == WEFT_ERR_DEAD ? "DEAD" : "?");
}

START_TEST(a_target_destroyed_twice_is_gone_once) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *target = add_floor(w);
    weft_spawn(w, &shooter, NULL);
    weft_spawn(w, &shooter, NULL);
    assert_ok(weft_watch(w, weft_spawn(w, &listening_script, NULL), target));
    fixture_step(w, 3);
    assert_notes(w, "hit1:OK hit1:DEAD GONE1@0");
    fixture_close(w);
}
END_TEST

SCRIPT(remover) {
    assert_ok(weft_teleport(w, me->other, cpv(0, -50), 0));
    assert_vect_near(weft_position(w, me->other), cpv(0, -50), 0);
    fixture_body(w, (weft_body_def){.shape = weft_box(1, 1)});
    for (int i = 0; i < 2; i++) {
        note(w, "%" PRIu64, weft_raycast(w, downward).id);
        weft_yield(w);
    }
}

THINK(late_looker) {
    note(w, "think%" PRIu64, weft_raycast(w, downward).id);
    return WEFT_FOREVER;
}

START_TEST(queries_see_the_start_of_the_tick_and_getters_see_changes_at_once) {
    weft_world *w = fixture_open((weft_world_def){0});
    spawn_actor(w, &remover, (actor){.other = add_floor(w)});
    weft_spawn(w, &late_looker, NULL);
    fixture_step(w, 2);
    assert_notes(w, "think1 1 4");
    fixture_close(w);
}
END_TEST

SCRIPT(introvert) {
    assert_ok(weft_set_body(w, self, &(weft_body_def){.position = {0, 1}, .shape = weft_circle(0.5)}));
    weft_yield(w);
    note(w, "%" PRIu64, weft_raycast(w, downward).id);
}

START_TEST(a_scripts_query_passes_through_its_own_body) {
    weft_world *w = fixture_open((weft_world_def){0});
    add_floor(w);
    weft_spawn(w, &introvert, NULL);
    fixture_step(w, 1);
    ck_assert_uint_eq(weft_raycast(w, downward).id, 2);
    fixture_step(w, 1);
    assert_notes(w, "1");
    fixture_close(w);
}
END_TEST

typedef struct triangle_job {
    int64_t side, sum;
    char padding[3000];
} triangle_job;

static void sum_triangle(void *data) {
    triangle_job *job = data;
    for (int64_t i = 1; i <= job->side; i++)
        job->sum += i;
    job->padding[sizeof job->padding - 1] = 'x';
}

static int64_t triangle(weft_world *w, int64_t side) {
    triangle_job job = {.side = side};
    assert_ok(weft_run_job(w, sum_triangle, &job, sizeof job));
    assert_that(job.padding[sizeof job.padding - 1] == 'x');
    return job.sum;
}

static void double_number(void *data) {
    *(int64_t *)data *= 2;
}

SCRIPT(employer) {
    me->number = triangle(w, me->number);
    assert_ok(weft_run_job(w, double_number, &me->number, sizeof me->number));
    weft_sleep(w, WEFT_FOREVER);
}

THINK(thinking_employer) {
    me->number = 2 * triangle(w, me->number);
    return WEFT_FOREVER;
}

START_TEST(jobs_finish_within_the_tick_for_every_caller) {
    for (int workers = 0; workers <= 3; workers += 3) {
        weft_world *w = fixture_open((weft_world_def){.workers = workers});
        ck_assert_int_eq(triangle(w, 100), 5050);
        for (int id = 1; id <= 300; id++)
            spawn_actor(w, id % 5 ? &employer : &thinking_employer, (actor){.number = id});
        fixture_step(w, 1);
        for (int64_t id = 1; id <= 300; id++)
            assert_that(read_actor(w, weft_find(w, (uint64_t)id))->number == id * (id + 1));
        fixture_close(w);
    }
}
END_TEST

SCRIPT(nester) {
    weft_world *inner = fixture_open((weft_world_def){0});
    spawn_actor(inner, &yielder, (actor){.number = 'i'});
    for (int i = 0; i < 3; i++) {
        fixture_step(inner, 1);
        weft_yield(w);
    }
    note(w, "%s", fixture_of(inner)->notes);
    fixture_close(inner);
}

START_TEST(a_script_may_step_another_world) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_spawn(w, &nester, NULL);
    fixture_step(w, 4);
    assert_notes(w, "i0 i1");
    fixture_close(w);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("scripts", scripts_start_in_the_next_step_in_id_order_and_end_by_returning,
                    askers_and_the_newly_spawned_join_the_tail, a_script_waits_at_any_depth_and_forks_there,
                    stack_size_gives_a_script_room, others_read_and_write_a_waiting_scripts_data,
                    destroying_self_does_not_return,
                    a_script_destroyed_in_the_queue_is_skipped_and_its_heir_is_not_confused,
                    pointers_into_a_waiting_stack_get_their_own_answers, every_query_takes_pointers_to_locals,
                    a_target_destroyed_twice_is_gone_once,
                    queries_see_the_start_of_the_tick_and_getters_see_changes_at_once,
                    a_scripts_query_passes_through_its_own_body, jobs_finish_within_the_tick_for_every_caller,
                    a_script_may_step_another_world);
}
