/* Plays the game up to SAVED_TICK, and writes the two files. No test runs this code: it shows what the files
 * hold. The snapshot differs from the save in one call, a change of gravity that has not taken effect. */
#ifndef RELEASE_0_2_WRITING_H
#define RELEASE_0_2_WRITING_H

#include "types.h"

static const weft_type first_veteran_type = SCRIPT_TYPE(veteran, 0);

static void populate(weft_world *w) {
    const weft_type *const types[JOINT] = {
        [PORTER] = &porter_type,       [WALKER] = &walker_type,       [LIFT] = &walker_type,
        [TOURIST] = &tourist_type,     [SLEEPER] = &sleeper_type,     [TICKER] = &ticker_type,
        [LISTENER] = &listener_type,   [MOURNER] = &mourner_type,     [VETERAN] = &first_veteran_type,
        [RUNAWAY] = &runaway_type,     [RUNAWAY + 1] = &runaway_type, [RUNAWAY + 2] = &runaway_type,
        [WITNESS] = &witness_type};
    weft_set_gravity(w, cpv(0, -8));
    for (int id = FLOOR; id < JOINT; id++) {
        weft_object *object =
            weft_spawn(w, types[id], types[id] == &runaway_type ? &(progress){.given = id - RUNAWAY} : NULL);
        if (id <= SPINNER) {
            weft_body_def def = first_body(id);
            REQUIRE(weft_set_body(w, object, &def) == WEFT_OK);
        }
    }
    for (int i = 0; i < JOINT_KINDS; i++)
        REQUIRE(join(w, &joints[i], weft_find(w, (uint64_t)(JOINTED + i)), first_body(JOINTED + i).position));
    weft_joint_def rope = {.a = weft_find(w, PAD), .b = weft_find(w, UNDER_PAD)};
    REQUIRE(weft_id(w, weft_pin_joint(w, rope, cpvzero, cpvzero)) == ROPE);
}

static void play_until(weft_world *w, weft_tick tick) {
    while (weft_now(w) < tick)
        REQUIRE(weft_step(w) == WEFT_OK);
}

static void play(game *g) {
    static unsigned char bytes[1 << 16];
    weft_world *w = g->w;
    g->difficulty = 1234;
    cpShape *post = add_host_box(g, cpBBNew(19, -51, 21, -49));
    populate(w);
    play_until(w, 4);
    size_t size = weft_save_bytes(w, bytes, sizeof bytes);
    REQUIRE(weft_load_bytes(w, bytes, size, game_types, LENGTH(game_types)) == WEFT_OK);
    REQUIRE(weft_get_stats(w).restarted == 1 && g->errors == 0);
    ((progress *)weft_write(w, weft_find(w, LISTENER)))->given = 12;
    weft_send(w, weft_find(w, MOURNER), (weft_message){77});

    play_until(w, SAVED_TICK - 2);
    weft_destroy(w, weft_find(w, DOOMED));
    weft_destroy(w, weft_find(w, SPINNER));
    cpSpaceRemoveShape(g->space, post);
    weft_sync_shape(w, post);
    cpShapeFree(post);
    weft_body_def newcomer = fixed_at(10, -50, slab(1, 1));
    weft_set_body(w, weft_spawn(w, NULL, NULL), &newcomer);

    play_until(w, SAVED_TICK);
    ((progress *)weft_write(w, weft_find(w, LISTENER)))->given = 34;
    weft_object *faller = weft_find(w, FALLER);
    weft_apply_force(w, faller, cpv(4, 0), weft_center_of_mass(w, faller));
    weft_apply_torque(w, faller, 6);
    REQUIRE(weft_resting(w, weft_find(w, ROUSED)));
    weft_set_velocity(w, weft_find(w, ROUSED), cpv(0, 4));
    weft_move_character(
        w, weft_find(w, FLYER),
        (weft_character_def){
            .velocity = {2, 3}, .up = {1, 0}, .step_height = 0.25, .max_slope = 0.5, .push_force = 7, .drop = true});
    weft_field_set(w, g->field, faller, 0xfedcba9876543210U);
    weft_field_set(w, g->field, weft_find(w, ROPE), 5);
    weft_emit(w, (weft_message){8, 0.25, {4, 5}, faller});
    weft_emit(w, (weft_message){9});
}

static void fill_witness(weft_world *w) {
    weft_layer *fork = weft_fork(w), *base = weft_enter(w, fork);
    uint64_t next_random = weft_random(w);
    uint64_t next_id = weft_id(w, weft_spawn(w, NULL, NULL));
    weft_enter(w, base);
    weft_drop(w, fork);

    readings r;
    take_readings(w, &r);
    weft_object *object = weft_find(w, WITNESS);
    witness *own = weft_write(w, object);
    *own = (witness){((const progress *)weft_read(w, weft_find(w, TOURIST)))->count, next_random, next_id};
    size_t size = r.count * sizeof(double);
    memcpy(weft_array_write(w, object, &own->readings, size), r.values, size);
}

static void write_files(const char *save_path, const char *snapshot_path) {
    static unsigned char bytes[1 << 16];
    game g;
    open_game(&g);
    play(&g);
    fill_witness(g.w);
    REQUIRE(weft_save(g.w, save_path) == WEFT_OK);

    weft_set_gravity(g.w, cpv(0, -9));
    size_t size = weft_snapshot(g.w, weft_base(g.w), bytes, sizeof bytes);
    FILE *file = fopen(snapshot_path, "wb");
    REQUIRE(size && size <= sizeof bytes && file);
    REQUIRE(fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    close_game(&g);
}

#endif
