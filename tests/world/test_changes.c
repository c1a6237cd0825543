#include "suite.h"
#include "support/actors.h"
#include "support/refusals.h"
#include "support/rollbacks.h"
#include "support/saves.h"

#include <stdlib.h>
#include <string.h>

/* The plain model: all that the public calls tell of an object, copied. */
typedef struct copy {
    weft_object *object;
    uint64_t data, body; /* Digests. The second leaves out the pose, and is 0 without a body. */
    weft_body_def def;
} copy;

static void absorb_array(caller *sum, const weft_array *array) {
    absorb(sum, weft_array_size(array));
    for (size_t i = 0; i < weft_array_size(array); i++)
        absorb(sum, ((const unsigned char *)weft_array_read(array))[i]);
}

static void absorb_shape(caller *sum, const weft_shape *s) {
    const cpFloat numbers[] = {s->kind,          s->a.x,
                               s->a.y,           s->b.x,
                               s->b.y,           s->radius,
                               s->sensor,        s->one_way.x,
                               s->one_way.y,     s->friction,
                               s->elasticity,    s->density,
                               s->surface_speed, s->rolling_resistance,
                               s->strength,      s->material};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        absorb_number(sum, numbers[i]);
    absorb(sum, s->filter.group);
    absorb(sum, s->filter.categories);
    absorb(sum, s->filter.ignores);
    for (int i = 0; i < s->vertex_count; i++)
        absorb_vect(sum, s->vertices[i]);
}

static uint64_t digest_of_body(const weft_body_def *d) {
    caller sum = {0};
    const cpFloat numbers[] = {d->kind,           d->velocity.x,       d->velocity.y,      d->spin,
                               d->mass,           d->linear_damping,   d->angular_damping, d->on_bump,
                               d->fixed_rotation, d->weightless,       d->sleepless,       d->gravity_scale,
                               d->moment,         d->center_of_mass.x, d->center_of_mass.y};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        absorb_number(&sum, numbers[i] + 0.0);
    absorb_shape(&sum, &d->shape);
    for (size_t i = 0; i < (size_t)d->shape_count; i++)
        absorb_shape(&sum, &d->shapes[i]);
    return sum.digest | 1;
}

static copy copy_of(caller *c, uint64_t id) {
    weft_world *w = c->world;
    copy made = {weft_find(w, id)};
    if (made.object && gremlin_type_of(c, made.object)) {
        const gremlin *g = weft_read(w, made.object);
        caller sum = {0};
        absorb(&sum, g->digest);
        absorb(&sum, (uintptr_t)g->link);
        absorb_array(&sum, g->bytes);
        absorb_array(&sum, g->friends);
        made.data = sum.digest;
    }
    if (made.object && weft_has_body(w, made.object)) {
        assert_ok(weft_get_body(w, made.object, &made.def));
        made.body = digest_of_body(&made.def);
    }
    return made;
}

/* A plan is not public. So a body that moves must be listed if it is not where its velocity leads, and one
 * that stands must be listed exactly if it differs. */
static void check_body(copy was, copy is, cpFloat seconds, bool listed) {
    bool stands = cpveql(was.def.velocity, cpvzero) && was.def.spin == 0;
    cpVect expected = cpvadd(was.def.position, cpvmult(was.def.velocity, seconds));
    if (was.body != is.body)
        assert_that(listed);
    else if (stands && was.def.kind != WEFT_RIGID)
        assert_that(listed == (!cpveql(was.def.position, is.def.position) || was.def.angle != is.def.angle));
    else if (!listed)
        assert_that(cpvnear(expected, is.def.position, 1e-6 * (1 + cpvlength(expected))) &&
                    fabs(sin((was.def.angle + was.def.spin * seconds - is.def.angle) / 2)) < 1e-6);
}

static uint64_t last_id(weft_world *w) {
    uint64_t last = 0;
    for (weft_object *object = NULL; (object = weft_next(w, NULL, object));)
        last = weft_id(w, object);
    return last;
}

/* Returns the bits that it met. */
static unsigned check_against_the_model(caller *c, weft_layer *since) {
    weft_world *w = c->world;
    size_t count = weft_changes(w, since, NULL, 0), met = 0;
    weft_change *changes = calloc(count + 1, sizeof *changes);
    assert_that(weft_changes(w, since, changes, count) == count);
    weft_layer *current = weft_enter(w, since);
    uint64_t last = last_id(w);
    weft_tick then = weft_now(w);
    weft_enter(w, current);
    last = last > last_id(w) ? last : last_id(w);
    unsigned all = 0;
    for (uint64_t id = 1; id <= last; id++) {
        weft_enter(w, since);
        copy was = copy_of(c, id);
        weft_enter(w, current);
        copy is = copy_of(c, id);
        weft_change change = changes[met].id == id ? changes[met++] : (weft_change){0};
        assert_that(!change.id || (change.what && change.object == is.object));
        all |= change.what;
        if (was.object != is.object) {
            assert_that(change.what ==
                        ((was.object ? WEFT_DESTROYED : 0U) | (is.object ? WEFT_SPAWNED : 0U)));
            continue;
        }
        assert_that((change.what & ~(unsigned)WEFT_BODY_CHANGED) ==
                    (was.data != is.data ? WEFT_DATA_CHANGED : 0U));
        check_body(was, is, (cpFloat)(weft_now(w) - then) * weft_dt(w), change.what & WEFT_BODY_CHANGED);
    }
    assert_that(met == count);
    free(changes);
    return all;
}

START_TEST(changes_agree_with_a_model_that_copies_everything) {
    unsigned met = 0;
    for (uint64_t seed = 1; seed <= 24; seed++) {
        rollback_game g = rollback_game_open(seed);
        for (int move = 0; move < 400; move++) {
            rollback_game_move(&g);
            if (move % 2)
                met |= check_against_the_model(&g.caller, g.layers[any_below(&g.caller, ROLLBACK_LAYERS)]);
        }
        rollback_game_close(&g);
    }
    ck_assert_uint_eq(met, WEFT_SPAWNED | WEFT_DESTROYED | WEFT_DATA_CHANGED | WEFT_BODY_CHANGED);
}
END_TEST

/* The changes are these, each as "id:what". */
static void assert_changes(weft_world *w, weft_layer *since, const char *expected) {
    weft_change changes[8];
    size_t count = weft_changes(w, since, changes, COUNT_OF(changes));
    for (size_t i = 0; i < count; i++)
        note(w, "%d:%u", (int)changes[i].id, changes[i].what);
    assert_notes(w, expected);
}

SCRIPT(fidget) {
    for (;;) {
        assert_ok(weft_string_set(w, self, &me->text, "the same"));
        weft_yield(w);
    }
}

START_TEST(data_has_changed_only_if_it_differs) {
    static const weft_type undeclared = {.name = "undeclared", .size = 3};
    weft_world *w = fixture_open((weft_world_def){0});
    weft_object *object = spawn_actor(w, &fidget, (actor){0}), *plain = weft_spawn(w, &undeclared, NULL);
    fixture_step(w, 1);
    weft_layer *since = weft_fork(w);
    fixture_step(w, 3);
    weft_write(w, plain);
    assert_changes(w, since, "");
    ((char *)weft_array_write(w, object, &write_actor(w, object)->text, 8))[7] = 'E';
    ((char *)weft_write(w, plain))[2] = 1;
    assert_changes(w, since, "1:4 2:4");
    fixture_close(w);
}
END_TEST

START_TEST(a_body_that_keeps_to_its_plan_has_not_changed) {
    weft_world *w = fixture_open((weft_world_def){.gravity = {0, -10}});
    weft_shape box = weft_box(1, 1);
    weft_object *flier = fixture_body(w, (weft_body_def){WEFT_LAZY, {0, 10}, {1, 0}, .shape = box});
    weft_object *fan = fixture_body(
        w, (weft_body_def){WEFT_LAZY, {0, 20}, {1, 0}, .spin = 1, .on_bump = WEFT_PUSH, .shape = box});
    weft_object *ground = fixture_body(w, (weft_body_def){WEFT_STATIC, {0, -1}, .shape = box});
    weft_object *crate = fixture_body(w, (weft_body_def){WEFT_RIGID, .shape = box});
    assert_that(weft_add_shape(w, ground, weft_circle(0.1)) == 1);
    fixture_step(w, 120);
    weft_layer *since = weft_fork(w);
    fixture_step(w, 300);
    assert_ok(weft_set_shape(w, ground, 1, weft_circle(0.1)));
    assert_changes(w, since, "");
    assert_ok(weft_set_velocity(w, flier, cpv(2, 0)));
    assert_ok(weft_set_spin(w, fan, 2));
    assert_ok(weft_set_shape(w, ground, 1, weft_circle(0.2)));
    assert_ok(weft_set_velocity(w, crate, cpv(0, 1)));
    assert_changes(w, since, "1:8 2:8 3:8 4:8");
    fixture_close(w);
}
END_TEST

START_TEST(an_id_that_names_another_object_is_destroyed_and_spawned) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_spawn(w, NULL, NULL);
    weft_layer *replay = weft_fork(w);
    weft_spawn(w, NULL, NULL);
    weft_layer *guess = weft_enter(w, replay);
    assert_changes(w, guess, "2:2");
    weft_spawn(w, NULL, NULL);
    assert_changes(w, guess, "2:3");
    copy_by_saving(w, w, NULL, 0);
    assert_changes(w, guess, "1:3 2:3");
    fixture_close(w);
}
END_TEST

START_TEST(only_as_many_changes_are_stored_as_fit) {
    weft_world *w = fixture_open((weft_world_def){0});
    weft_layer *since = weft_fork(w);
    for (int i = 0; i < 3; i++)
        weft_spawn(w, NULL, NULL);
    weft_change changes[3] = {[2].id = 99};
    ck_assert_uint_eq(weft_changes(w, since, changes, 2), 3);
    assert_that(changes[0].id == 1 && changes[1].id == 2 && changes[2].id == 99);
    ck_assert_uint_eq(weft_changes(w, weft_base(w), changes, 3), 0);
    refuses(ARGUMENT, "changes is NULL", weft_changes, w, since, NULL, 1);
    fixture_close(w);
}
END_TEST

Suite *test_suite(void) {
    return SUITE_OF("changes", changes_agree_with_a_model_that_copies_everything,
                    data_has_changed_only_if_it_differs, a_body_that_keeps_to_its_plan_has_not_changed,
                    an_id_that_names_another_object_is_destroyed_and_spawned,
                    only_as_many_changes_are_stored_as_fit);
}
