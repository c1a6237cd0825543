/* Joining the arena late, being refused, and desyncs: a server and its clients in one process, on loopback.
 */
#include "arena/bot.h"
#include "arena/net.h"
#include "arena/server.h"
#include "suite.h"

#include <string.h>

enum { MOST_PLAYERS = ARENA_SEATS + 1, PATIENCE_TICKS = 200 };

typedef struct player {
    weft_world *world;
    client *client;
    bot bot;
} player;

static weft_world *server_world;
static server *sv;
static player players[MOST_PLAYERS];
static int player_count, errors;
static FILE *reports;

static void count_error(void *user, weft_status status, const char *message) {
    (void)user, (void)status, (void)message;
    errors++;
}

static weft_world_def usual_def(void) {
    return game_world_def((weft_world_def){.workers = WEFT_NO_WORKERS, .on_error = count_error});
}

static void play(int ticks) {
    for (int i = 0; i < ticks; i++) {
        for (player *p = players; p < players + player_count; p++)
            client_tick(p->client, bot_play(&p->bot, p->client));
        ck_assert_int_eq(server_tick(sv), WEFT_OK);
        for (player *p = players; p < players + player_count; p++)
            client_listen(p->client);
    }
}

/* Plays until the new client is in, or has been refused. */
static client *join(weft_world_def def) {
    player *p = &players[player_count++];
    *p = (player){.world = weft_world_create(&def), .bot.random.state = (uint64_t)player_count};
    p->client = client_open(p->world, sv->host->address, (weather){0});
    ck_assert_ptr_nonnull(p->client);
    p->client->reports = reports;
    for (int i = 0; i < PATIENCE_TICKS && !p->client->welcomed && !p->client->problem; i++)
        play(1);
    return p->client;
}

static void leave(void) {
    player *p = &players[--player_count];
    client_close(p->client);
    weft_world_destroy(p->world);
}

static void start(void) {
    ck_assert_int_eq(enet_initialize(), 0);
    errors = 0;
    reports = tmpfile();
    ck_assert_ptr_nonnull(reports);
    weft_world_def def = usual_def();
    server_world = weft_world_create(&def);
    sv = server_open(server_world, net_loopback(0));
    ck_assert_ptr_nonnull(sv);
    join(def);
    play(2 * ARENA_MAX_LAG);
}

static void finish(void) {
    while (player_count)
        leave();
    server_close(sv, 0);
    weft_world_destroy(server_world);
    (void)fclose(reports);
    enet_deinitialize();
}

static void expect_in_step(const client *c, int desyncs) {
    ck_assert_pstr_eq(c->problem, NULL);
    ck_assert_int_eq(c->desyncs, desyncs);
    ck_assert_uint_eq(weft_hash(c->world), weft_hash(server_world));
    ck_assert_uint_eq(weft_get_stats(c->world).restarted, 0);
    ck_assert_int_eq(errors, 0);
}

static void expect_text(const char *text, const char *part) {
    ck_assert_msg(text && strstr(text, part), "\"%s\" lacks \"%s\"", text ? text : "", part);
}

static const char *reported(void) {
    static char text[8192];
    ck_assert_int_eq(fseek(reports, 0, SEEK_SET), 0);
    text[fread(text, 1, sizeof text - 1, reports)] = '\0';
    ck_assert_int_eq(fseek(reports, 0, SEEK_END), 0);
    return text;
}

static bool a_drone_is(weft_world *w, drone_mode mode) {
    for (weft_object *o = NULL; (o = weft_next(w, &drone_type, o));)
        if (((const drone *)weft_read(w, o))->mode == mode)
            return true;
    return false;
}

/* A client checks the hash of every frame, so no desyncs means that every tick agreed. */
START_TEST(joiners_keep_in_step_whatever_the_drones_were_doing) {
    unsigned modes_met = 0;
    for (int i = 0; i < 60; i++) {
        const client *c = join(usual_def());
        for (drone_mode mode = DRONE_PATROLLING; mode <= DRONE_FLEEING; mode++)
            modes_met |= (unsigned)a_drone_is(c->world, mode) << mode;
        play(i % 20 ? 17 : 300);
        expect_in_step(c, 0);
        if (i >= 2)
            leave();
    }
    ck_assert_uint_eq(modes_met, 15);
    expect_in_step(players[0].client, 0);
}
END_TEST

START_TEST(a_joiner_has_the_past_from_before_it_joined) {
    client *c = join(usual_def());
    play(2);
    expect_in_step(c, 0);
    ck_assert_int_lt(weft_now(c->world) - c->joined, ARENA_MAX_LAG / 2);
    weft_scope then = {.ticks_ago = ARENA_MAX_LAG};
    weft_layer *base = weft_enter(server_world, weft_past(server_world, ARENA_MAX_LAG));
    for (weft_object *o = NULL; (o = weft_next(server_world, &drone_type, o));) {
        weft_hit hit = weft_nearest(c->world, weft_position(server_world, o), 0, then);
        ck_assert(hit.hit && hit.distance <= 1e-9 - DRONE_RADIUS);
    }
    weft_enter(server_world, base);
}
END_TEST

START_TEST(a_joiner_whose_world_is_defined_otherwise_is_told_what_differs) {
    weft_world_def defs[] = {usual_def(), usual_def(), usual_def()};
    defs[0].history = 0;
    defs[1].gravity.y = -10;
    defs[2].iterations = 3;
    const client *c = join(defs[_i]);
    ck_assert(!c->welcomed);
    expect_text(c->problem, (const char *[]){"history", "gravity", "iterations"}[_i]);
}
END_TEST

START_TEST(a_ninth_player_is_told_that_there_is_no_seat) {
    while (player_count < ARENA_SEATS)
        ck_assert(join(usual_def())->welcomed);
    ck_assert_pstr_eq(join(usual_def())->problem, "the server has no free seat");
}
END_TEST

START_TEST(the_busiest_game_fits_in_a_packet) {
    size_t largest = 0;
    for (int tick = 0; tick < 600; tick++) {
        frame f = {.hash = 0};
        for (int seat = 0; seat < ARENA_SEATS; seat++)
            f.seats[seat] =
                (seat_turn){.taken = true, .stick = {(int8_t)((tick + seat) % 3 - 1), tick % 2 ? 1 : -1}};
        ck_assert_int_eq(game_step(server_world, &f), WEFT_OK);
        size_t size = tick % 5 ? 0 : weft_snapshot(server_world, weft_base(server_world), NULL, 0);
        largest = size > largest ? size : largest;
    }
    ck_assert_int_eq(errors, 0);
    ck_assert_uint_lt(largest, MAX_PACKET / 2);
}
END_TEST

static void sleep_for_ever(weft_world *w, weft_object *self, void *data) {
    (void)self, (void)data;
    weft_sleep(w, WEFT_FOREVER);
}

START_TEST(a_joiner_is_told_if_the_servers_world_cannot_be_sent) {
    static const weft_type not_resumable = {.name = "sleeper", .script = sleep_for_ever};
    leave();
    weft_spawn(server_world, &not_resumable, NULL);
    play(1);
    ck_assert_pstr_eq(join(usual_def())->problem, "the server cannot send a snapshot of its world");
    ck_assert_int_eq(errors, 1);
}
END_TEST

/* The server goes on for a while before it hears the request: the second time, for longer than its history.
 */
START_TEST(a_desync_is_named_and_mended) {
    client *c = players[0].client;
    weft_object *own = game_fighter(c->world, c->seat);
    uint32_t hits = ((const fighter *)weft_read(c->world, own))->hits;
    char expected[256];
    (void)snprintf(expected, sizeof expected,
                   "Seat 0 has a desync at tick %u. Its value comes first, then the server's:\n"
                   "    fighter %u: hits is %u, and %u\n"
                   "Seat 0 goes on from the server's state.\n",
                   sv->now + 1, (unsigned)weft_id(c->world, own), hits + 100, hits);
    ck_assert(client_tamper(c));
    for (int i = 0; i < (_i ? 4 * ARENA_MAX_LAG : 1); i++)
        ck_assert_int_eq(server_tick(sv), WEFT_OK);
    play(300);
    ck_assert_str_eq(reported(), expected);
    expect_in_step(c, 1);
}
END_TEST

START_TEST(a_drone_that_was_sent_off_its_course_is_named_and_mended) {
    client *c = players[0].client;
    weft_send(c->world, weft_next(c->world, &drone_type, NULL), (weft_message){0});
    play(300);
    expect_text(reported(), "    drone 11: ");
    expect_in_step(c, 1);
}
END_TEST

START_TEST(a_client_that_keeps_desyncing_leaves_and_the_others_play_on) {
    client *c = join(usual_def());
    for (int i = 0; i < MAX_DESYNCS; i++) {
        play(20);
        ck_assert_pstr_eq(c->problem, NULL);
        ck_assert(client_tamper(c));
    }
    play(20);
    expect_text(c->problem, "keeps parting from the server's");
    leave();
    play(20);
    ck_assert_ptr_null(game_fighter(server_world, 1));
    expect_in_step(players[0].client, 0);
}
END_TEST

START_TEST(a_desync_in_the_last_tick_is_no_good_ending) {
    client *c = players[0].client;
    ck_assert(client_tamper(c));
    ck_assert_int_eq(server_tick(sv), WEFT_OK);
    sv->ending = true;
    for (int i = 0; i < PATIENCE_TICKS && !c->problem; i++) {
        client_listen(c);
        server_listen(sv);
    }
    ck_assert(!c->ended);
    expect_text(c->problem, "the game ended before it could be compared");
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("arena joiners");
    TCase *tests = tcase_create("joiners");
    tcase_set_timeout(tests, 120);
    tcase_add_checked_fixture(tests, start, finish);
    tcase_add_test(tests, joiners_keep_in_step_whatever_the_drones_were_doing);
    tcase_add_test(tests, a_joiner_has_the_past_from_before_it_joined);
    tcase_add_loop_test(tests, a_joiner_whose_world_is_defined_otherwise_is_told_what_differs, 0, 3);
    tcase_add_test(tests, the_busiest_game_fits_in_a_packet);
    tcase_add_test(tests, a_ninth_player_is_told_that_there_is_no_seat);
    tcase_add_test(tests, a_joiner_is_told_if_the_servers_world_cannot_be_sent);
    tcase_add_loop_test(tests, a_desync_is_named_and_mended, 0, 2);
    tcase_add_test(tests, a_drone_that_was_sent_off_its_course_is_named_and_mended);
    tcase_add_test(tests, a_client_that_keeps_desyncing_leaves_and_the_others_play_on);
    tcase_add_test(tests, a_desync_in_the_last_tick_is_no_good_ending);
    suite_add_tcase(suite, tests);
    return suite;
}
