/* What a snapshot has beyond a save, and what a restore refuses. */
#include "suite.h"
#include "support/peers.h"
#include "support/refusals.h"

#include <stdlib.h>

enum { HISTORY = 12, BODIES = 60, HOST_BODIES = 3, REACH = 12 };

static weft_shape any_shape(dice *d) {
    static const cpVect triangle[] = {{-1, 0}, {1, 0}, {0, 1}};
    int kind = dice_below(d, 4);
    weft_shape shape = kind == 0   ? weft_circle(0.6)
                       : kind == 1 ? weft_box(1.5, 0.5)
                       : kind == 2 ? weft_segment(cpv(-1, 0), cpv(1, 0.5), 0.1)
                                   : weft_polygon(triangle, 3, 0);
    shape.sensor = dice_one_in(d, 8);
    shape.one_way = dice_one_in(d, 8) ? cpv(0, 1) : cpvzero;
    shape.filter.categories = 1U << dice_below(d, 2);
    return shape;
}

static void give_any_body(weft_world *w, dice *d, weft_object *object) {
    weft_shape shapes[] = {any_shape(d), any_shape(d)};
    weft_body_def def = {(weft_body_kind)dice_below(d, 3), dice_point(d, REACH),
                         .angle = dice_between(d, -3, 3), .shapes = shapes,
                         .shape_count = 1 + dice_below(d, 2)};
    if (def.kind != WEFT_STATIC)
        def.velocity = dice_point(d, 20);
    def.on_bump = dice_one_in(d, 4) ? WEFT_PUSH : WEFT_BOUNCE;
    def.spin = def.kind != WEFT_STATIC && def.on_bump == WEFT_PUSH ? 2 : 0;
    assert_ok(weft_set_body(w, object, &def));
}

/* The same for every world at a tick. */
static void change_bodies(weft_world *w, uint64_t seed) {
    dice d = {seed * 1000 + (uint64_t)weft_now(w)};
    give_any_body(w, &d, weft_spawn(w, NULL, NULL));
    for (int i = 0; i < 4; i++) {
        weft_object *object = weft_find(w, 1 + (uint64_t)dice_below(&d, BODIES + (int)weft_now(w)));
        if (!weft_has_body(w, object))
            continue;
        if (i == 0)
            weft_destroy(w, object);
        else if (i == 1)
            weft_teleport(w, object, dice_point(&d, REACH), 1);
        else if (i == 2)
            weft_add_shape(w, object, any_shape(&d));
        else
            give_any_body(w, &d, object);
    }
}

typedef struct stage {
    cpSpace *space;
    cpBody *bodies[HOST_BODIES];
    cpShape *shapes[2 * HOST_BODIES];
    weft_world *w;
} stage;

static stage open_stage(void) {
    stage s = {cpSpaceNew()};
    for (int i = 0; i < HOST_BODIES; i++) {
        s.bodies[i] = cpSpaceAddBody(s.space, i ? cpBodyNewKinematic() : cpBodyNewStatic());
        cpBodySetPosition(s.bodies[i], cpv(4 * i - 4, 0));
        if (i)
            cpBodySetVelocity(s.bodies[i], cpv(3 * i, 5));
        s.shapes[2 * i] = cpSpaceAddShape(s.space, cpBoxShapeNew(s.bodies[i], 3, 1, 0));
        s.shapes[2 * i + 1] = cpSpaceAddShape(s.space, cpCircleShapeNew(s.bodies[i], 1.5, cpv(0, 2)));
    }
    s.w = fixture_open((weft_world_def){s.space, .history = HISTORY, .gravity = {0, -10}});
    return s;
}

static void step_space(stage *s, weft_tick tick) {
    if (tick == 15 || tick == 22)
        cpSpaceRemoveShape(s->space, s->shapes[tick == 15 ? 1 : 3]);
    cpSpaceStep(s->space, 1.0 / 60);
}

static void step_stage(stage *s, uint64_t seed) {
    step_space(s, weft_now(s->w));
    change_bodies(s->w, seed);
    fixture_step(s->w, 1);
}

static void close_stage(stage *s) {
    fixture_close(s->w);
    cpSpaceFree(s->space);
    for (int i = 0; i < 2 * HOST_BODIES; i++)
        cpShapeFree(s->shapes[i]);
    for (int i = 0; i < HOST_BODIES; i++)
        cpBodyFree(s->bodies[i]);
}

static bool hits_agree(weft_hit a, weft_hit b) {
    return a.id == b.id && a.shape_index == b.shape_index && a.alpha == b.alpha && a.distance == b.distance &&
           cpveql(a.point, b.point) && cpveql(a.normal, b.normal) && !a.shape == !b.shape &&
           !a.object == !b.object;
}

/* Returns how many rays hit. */
static int assert_same_past(const stage *a, const stage *b, dice *d) {
    int hits = 0;
    for (int i = 0; i < 40 * (HISTORY + 1); i++) {
        weft_ray ray = {dice_point(d, REACH),
                        dice_point(d, REACH),
                        dice_one_in(d, 4) ? 0.3 : 0,
                        {.filter.ignores = dice_one_in(d, 4),
                         .sensors = dice_one_in(d, 2),
                         .ticks_ago = i % (HISTORY + 1)}};
        weft_ray theirs = ray;
        int ignored = dice_below(d, HOST_BODIES);
        ray.scope.ignore_body = a->bodies[ignored];
        theirs.scope.ignore_body = b->bodies[ignored];
        weft_hit hit = weft_raycast(a->w, ray);
        hits += hit.hit;
        assert_that(hits_agree(hit, weft_raycast(b->w, theirs)));
        assert_that(hits_agree(weft_nearest(a->w, ray.to, 3, ray.scope),
                               weft_nearest(b->w, ray.to, 3, theirs.scope)));
        assert_that(weft_raycast_all(a->w, ray, NULL, 0) == weft_raycast_all(b->w, theirs, NULL, 0));
    }
    for (weft_object *object = NULL; (object = weft_next(a->w, NULL, object));) {
        weft_pose mine = weft_blended_pose(a->w, object, 0.25),
                  other = weft_blended_pose(b->w, weft_find(b->w, weft_id(a->w, object)), 0.25);
        assert_that(cpveql(mine.position, other.position) && mine.angle == other.angle);
    }
    return hits;
}

static stage join_stage(const stage *from) {
    stage s = open_stage();
    for (weft_tick tick = 0; tick < weft_now(from->w); tick++)
        step_space(&s, tick);
    save snapshot = snapshot_of(from->w);
    assert_ok(weft_restore(s.w, snapshot.bytes, snapshot.size, NULL, 0));
    free(snapshot.bytes);
    return s;
}

/* The second peer joins the first, whose past has itself come from a snapshot. */
START_TEST(a_peer_sees_the_same_past) {
    for (uint64_t seed = 0; seed < 8; seed++) {
        dice d = {seed};
        stage sender = open_stage();
        for (int i = 0; i < BODIES; i++)
            give_any_body(sender.w, &d, weft_spawn(sender.w, NULL, NULL));
        while (weft_now(sender.w) < (weft_tick)(seed * seed / 2))
            step_stage(&sender, seed);
        stage first = join_stage(&sender);
        assert_that(assert_same_past(&sender, &first, &d) > 100);
        for (int tick = 0; tick < 3; tick++) {
            step_stage(&sender, seed);
            step_stage(&first, seed);
        }
        stage second = join_stage(&first);
        for (int tick = 0; tick <= HISTORY; tick += 4) {
            assert_in_step(sender.w, second.w);
            assert_same_past(&sender, &second, &d);
            for (int i = 0; i < 4; i++) {
                step_stage(&sender, seed);
                step_stage(&second, seed);
            }
        }
        close_stage(&sender);
        close_stage(&first);
        close_stage(&second);
    }
}
END_TEST

START_TEST(the_past_costs_what_changed_in_it) {
    weft_world *w = fixture_open((weft_world_def){.history = 60});
    weft_object *level = fixture_body(w, (weft_body_def){WEFT_STATIC});
    for (int i = 0; i < 2000; i++) {
        weft_add_shape(w, level, weft_segment(cpv(i, 0), cpv(i + 1, 0), 0));
        fixture_body(w, (weft_body_def){.position = {i, 5}, .velocity = {0, 1}, .shape = weft_circle(0.1)});
    }
    for (int tick = 0; tick < 70; tick++) {
        weft_remove_shape(w, level, tick);
        fixture_step(w, 1);
    }
    assert_that(weft_snapshot(w, weft_base(w), NULL, 0) < weft_save_bytes(w, NULL, 0) + 60 * 60);
    fixture_close(w);
}
END_TEST

RESUMABLE(sniper) {
    for (int shot = 0; shot < 7; shot++, weft_yield(w))
        me->place = cpvadd(me->place, weft_raycast(w, (weft_ray){.to = {99, 0}, .scope.ticks_ago = 5}).point);
    weft_repeat(w);
}

START_TEST(a_past_layer_can_be_sent_and_the_peer_rolls_back_as_far_as_that) {
    weft_world_def def = {.history = 5};
    weft_world *sender = fixture_open(def), *w = fixture_open(def);
    spawn_actor(sender, &sniper, (actor){0});
    fixture_body(sender, (weft_body_def){.position = {5, 0}, .velocity = {30, 0}, .shape = weft_circle(1)});
    fixture_step(sender, 20);
    unsigned char bytes[4096];
    size_t size = weft_snapshot(sender, weft_past(sender, 5), bytes, sizeof bytes);
    assert_ok(weft_restore(w, bytes, size, TYPES(&sniper)));
    refuses(STATE, "ticks_ago is 1, which is before tick 15", weft_past, w, 1);
    fixture_step(w, 3);
    refuses(STATE, "ticks_ago is 4, which is before tick 15", weft_past, w, 4);
    assert_ok(weft_promote(w, weft_past(w, 3)));
    assert_that(weft_now(w) == 15);
    fixture_step(w, 5);
    assert_in_step(sender, w);
    assert_that(weft_past(w, 5));

    assert_ok(weft_load_bytes(w, bytes, size, TYPES(&sniper)));
    assert_that(weft_now(w) == 15 && weft_past(w, 5));
    fixture_close(sender);
    fixture_close(w);
}
END_TEST

START_TEST(a_rollback_undoes_the_edits_after_a_restore_at_any_tick) {
    for (int ticks = 0; ticks < 2; ticks++) {
        weft_world_def def = {.history = 5};
        weft_world *sender = fixture_open(def), *w = fixture_open(def);
        spawn_actor(sender, &sniper, (actor){0});
        fixture_step(sender, ticks);
        unsigned char bytes[4096];
        assert_ok(weft_restore(w, bytes, weft_snapshot(sender, weft_base(sender), bytes, sizeof bytes),
                               TYPES(&sniper)));
        weft_spawn(w, NULL, NULL);
        fixture_step(w, 1);
        assert_ok(weft_promote(w, weft_past(w, 1)));
        assert_that(weft_hash(w) == weft_hash(sender));
        fixture_step(sender, 6);
        fixture_step(w, 6);
        assert_in_step(sender, w);
        fixture_close(sender);
        fixture_close(w);
    }
}
END_TEST

START_TEST(fields_and_effects_come_with_a_snapshot) {
    weft_world *sender = fixture_open((weft_world_def){0}), *w = fixture_open((weft_world_def){0});
    weft_field_destroy(sender, weft_field_create(sender));
    weft_field *fields[] = {weft_field_create(sender), weft_field_create(sender)};
    weft_object *object = weft_spawn(sender, NULL, NULL);
    weft_field_set(sender, fields[1], object, 77);
    weft_emit(sender, (weft_message){1, .object = object});
    fixture_step(sender, 1);
    weft_emit(sender, (weft_message){2});
    save snapshot = snapshot_of(sender);

    fields[0] = weft_field_create(w);
    assert_restore_refused(w, snapshot, NULL, 0,
                           "values in its accelerated field 2 of 2, but this world has made 1");
    fields[1] = weft_field_create(w);
    assert_ok(weft_restore(w, snapshot.bytes, snapshot.size, NULL, 0));
    assert_that(weft_field_count(w, fields[0]) == 0 && weft_field_get(w, fields[1], weft_find(w, 1)) == 77);
    size_t count;
    const weft_effect *effects = weft_effects(w, &count);
    assert_that(count == 1 && effects->tick == 0 && effects->message.code == 1 &&
                effects->message.object == weft_find(w, 1));
    fixture_step(w, 1);
    effects = weft_effects(w, &count);
    assert_that(count == 1 && effects->tick == 1 && effects->message.code == 2);
    free(snapshot.bytes);
    fixture_close(sender);
    fixture_close(w);
}
END_TEST

START_TEST(another_setting_is_refused_by_name) {
    static const struct {
        weft_world_def def;
        const char *text;
    } others[] = {
        {{.gravity = {0, -10}}, "the snapshot's gravity is (0, 0), but this world's is (0, -10)"},
        {{.iterations = 20}, "the snapshot's iterations is 10, but this world's is 20"},
        {{.history = 3}, "the snapshot's history is 0, but this world's is 3"},
        {{.dt = 0.5}, "dt is"},
        {{.units_per_meter = 32}, "units_per_meter is 1, but this world's is 32"},
    };
    weft_world *sender = fixture_open((weft_world_def){0});
    save snapshot = snapshot_of(sender);
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        weft_world *w = fixture_open(others[i].def);
        weft_spawn(w, NULL, NULL);
        assert_restore_refused(w, snapshot, NULL, 0, others[i].text);
        fixture_close(w);
    }
    free(snapshot.bytes);
    fixture_close(sender);
}
END_TEST

START_TEST(another_type_is_refused_by_name) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_type fewer = inert, larger = inert, reordered = inert;
    const weft_member members[] = {actor_members[1], actor_members[0], actor_members[2], actor_members[3]};
    fewer.member_count--;
    larger.size += 8;
    reordered.members = members;
    weft_object *object = spawn_actor(w, &inert, (actor){0});
    save whole = snapshot_of(w);
    assert_restore_refused(w, whole, TYPES(&fewer),
                           "type inert has a member text, which this program's lacks");
    assert_restore_refused(w, whole, TYPES(&larger), "type inert has size 40, but this program's has 48");
    assert_restore_refused(w, whole, TYPES(&reordered), "member number of type inert has another place");
    weft_destroy(w, object);
    spawn_actor(w, &fewer, (actor){0});
    save part = snapshot_of(w);
    assert_restore_refused(w, part, TYPES(&inert), "type inert has 3 members, but this program's has 4");
    free(whole.bytes);
    free(part.bytes);
    fixture_close(w);
}
END_TEST

START_TEST(bad_arguments_are_refused) {
    weft_world *w = fixture_open((weft_world_def){0});
    save plain = save_of(w);
    assert_restore_refused(w, plain, NULL, 0, "this is a save, not a snapshot");
    refuses(ARGUMENT, "layer is NULL", weft_snapshot, w, NULL, NULL, 0);
    refuses(ARGUMENT, "bytes is NULL, but capacity is 9", weft_snapshot, w, weft_base(w), NULL, 9);
    refuses(ARGUMENT, "bytes is NULL, but size is 9", weft_restore, w, NULL, 9, NULL, 0);
    unsigned char few[4] = {7};
    assert_that(weft_snapshot(w, weft_base(w), few, sizeof few) > sizeof few && few[0] == 7);
    free(plain.bytes);
    fixture_close(w);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("snapshots", a_peer_sees_the_same_past, the_past_costs_what_changed_in_it,
                    a_past_layer_can_be_sent_and_the_peer_rolls_back_as_far_as_that,
                    a_rollback_undoes_the_edits_after_a_restore_at_any_tick,
                    fields_and_effects_come_with_a_snapshot, another_setting_is_refused_by_name,
                    another_type_is_refused_by_name, bad_arguments_are_refused);
}
