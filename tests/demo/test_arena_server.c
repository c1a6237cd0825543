/* The arena's server and clients in one process, on loopback, tick by tick; one client breaks the rules. */
#include "arena/bot.h"
#include "arena/net.h"
#include "arena/server.h"
#include "suite.h"
#include "support/dice.h"

static weft_world *server_world, *client_world;
static server *sv;
static client *honest;
static bot pilot;
static ENetHost *rogue_host;
static ENetPeer *rogue;

static void play(int ticks) {
    for (int i = 0; i < ticks; i++) {
        ENetEvent event;
        while (rogue_host && enet_host_service(rogue_host, &event, 0) > 0)
            enet_packet_destroy(event.packet);
        client_tick(honest, bot_play(&pilot, honest));
        ck_assert_int_eq(server_tick(sv), WEFT_OK);
        client_listen(honest);
    }
}

static void start(void) {
    ck_assert_int_eq(enet_initialize(), 0);
    weft_world_def def = game_world_def((weft_world_def){.workers = WEFT_NO_WORKERS});
    server_world = weft_world_create(&def);
    client_world = weft_world_create(&def);
    sv = server_open(server_world, net_loopback(0));
    ck_assert_ptr_nonnull(sv);
    honest = client_open(client_world, sv->host->address, (weather){0});
    play(2 * ARENA_MAX_LAG);
    ENetAddress local = net_loopback(0);
    rogue_host = enet_host_create(&local, 1, CHANNEL_COUNT, 0, 0);
    rogue = enet_host_connect(rogue_host, &sv->host->address, CHANNEL_COUNT, 0);
    play(10);
    ck_assert_uint_eq(sv->joins, 2);
}

/* Whatever the rogue did, the honest client still has the server's world. */
static void finish(void) {
    play(10);
    ck_assert_pstr_eq(honest->problem, NULL);
    ck_assert_int_eq(honest->desyncs, 0);
    ck_assert_uint_eq(weft_hash(client_world), weft_hash(server_world));
    if (rogue_host)
        enet_host_destroy(rogue_host);
    rogue_host = NULL;
    client_close(honest);
    server_close(sv, 0);
    weft_world_destroy(client_world);
    weft_world_destroy(server_world);
    enet_deinitialize();
}

static size_t encode(inputs_packet packet, unsigned char *bytes) {
    wire out = {.size = sizeof packet};
    out.out = bytes;
    ck_assert(wire_inputs(&out, &packet));
    return out.used;
}

static void send_inputs(inputs_packet packet) {
    unsigned char bytes[sizeof packet];
    net_stream(rogue, bytes, encode(packet, bytes));
    play(1);
}

static inputs_packet one_shot(uint32_t number, uint32_t seen_tick) {
    return (inputs_packet){
        sv->now, number, 1, {{.fire = true, .compensate = true, {INT32_MAX, INT32_MIN}, seen_tick}}};
}

START_TEST(cut_and_overlong_packets_are_counted_and_ignored) {
    unsigned char bytes[sizeof(inputs_packet)] = {0};
    size_t whole = encode(one_shot(0, sv->now), bytes);
    for (size_t size = 0; size <= whole + 3; size++) {
        if (size != whole)
            net_stream(rogue, bytes, size);
        play(1);
    }
    ck_assert_uint_eq(sv->bad_packets, whole + 3);
    ck_assert_uint_eq(sv->guests[1].inputs_heard, 0);
}
END_TEST

START_TEST(damaged_packets_do_no_harm) {
    dice d = {7};
    for (uint32_t round = 0; round < 400; round++) {
        unsigned char bytes[sizeof(inputs_packet)];
        size_t size = encode(one_shot(sv->guests[1].inputs_heard, sv->now), bytes);
        bytes[dice_bits(&d) % size] = (unsigned char)dice_bits(&d);
        net_stream(rogue, bytes, size);
        play(1);
    }
    ck_assert_uint_gt(sv->bad_packets, 50);
    ck_assert_uint_gt(sv->guests[1].inputs_heard, 50);
}
END_TEST

START_TEST(asking_for_frames_that_do_not_exist_is_refused) {
    send_inputs((inputs_packet){.frame_wanted = UINT32_MAX});
    send_inputs((inputs_packet){.frame_wanted = 0});
    send_inputs((inputs_packet){.frame_wanted = sv->now, .first = UINT32_MAX, .count = 2});
    ck_assert_uint_eq(sv->bad_packets, 3);
}
END_TEST

static void ask_for_state(uint32_t tick, size_t size) {
    unsigned char bytes[2 * sizeof tick] = {0};
    ck_assert(wire_request(&(wire){.out = bytes, .size = sizeof bytes}, &tick));
    ck_assert(net_deliver(rogue, bytes, size));
    play(3);
}

START_TEST(asking_for_states_that_do_not_exist_or_for_too_many_is_refused) {
    ask_for_state(UINT32_MAX, 4);
    ask_for_state(0, 4);
    ask_for_state(sv->now, 3);
    ask_for_state(sv->now, 5);
    ck_assert_uint_eq(sv->bad_packets, 4);
    ck_assert_uint_eq(sv->desyncs, 0);
    for (int i = 0; i < MAX_DESYNCS + 2; i++)
        ask_for_state(sv->now, 4);
    ck_assert_uint_eq(sv->bad_packets, 6);
    ck_assert_uint_eq(sv->desyncs, MAX_DESYNCS);
}
END_TEST

START_TEST(a_claim_of_too_much_lag_or_of_the_future_is_clamped) {
    const struct {
        uint32_t seen_tick;
        int ticks_late;
    } claims[] = {{0, ARENA_MAX_LAG}, {UINT32_MAX, 0}};
    for (uint32_t i = 0; i < 2; i++) {
        send_inputs(one_shot(i, claims[i].seen_tick));
        const seat_turn *turn = &sv->frames[(sv->now - 1) % FRAMES_KEPT].seats[1];
        ck_assert(turn->fired);
        ck_assert_int_eq(turn->shot.ticks_late, claims[i].ticks_late);
        play(RELOAD_TICKS);
    }
    ck_assert_uint_eq(sv->clamped_claims, 2);
}
END_TEST

START_TEST(a_flood_of_shots_fires_no_faster_than_the_gun) {
    enum { TICKS = 90 };
    for (int tick = 0; tick < TICKS; tick++) {
        inputs_packet flood = one_shot(sv->guests[1].inputs_heard, sv->now);
        while (flood.count < MAX_INPUTS)
            flood.inputs[flood.count++] = flood.inputs[0];
        send_inputs(flood);
    }
    ck_assert_uint_eq(sv->shots[true].fired, TICKS / (RELOAD_TICKS / 2));
}
END_TEST

START_TEST(a_client_that_vanishes_loses_its_seat) {
    ck_assert_ptr_nonnull(game_fighter(server_world, 1));
    enet_host_destroy(rogue_host);
    rogue_host = NULL;
    play(FRAMES_KEPT + 2);
    ck_assert_ptr_null(game_fighter(server_world, 1));
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("arena server");
    TCase *tests = tcase_create("a rogue client");
    tcase_add_checked_fixture(tests, start, finish);
    tcase_add_test(tests, cut_and_overlong_packets_are_counted_and_ignored);
    tcase_add_test(tests, damaged_packets_do_no_harm);
    tcase_add_test(tests, asking_for_frames_that_do_not_exist_is_refused);
    tcase_add_test(tests, asking_for_states_that_do_not_exist_or_for_too_many_is_refused);
    tcase_add_test(tests, a_claim_of_too_much_lag_or_of_the_future_is_clamped);
    tcase_add_test(tests, a_flood_of_shots_fires_no_faster_than_the_gun);
    tcase_add_test(tests, a_client_that_vanishes_loses_its_seat);
    suite_add_tcase(suite, tests);
    return suite;
}
