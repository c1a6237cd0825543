/* The arena as a scene: which of server, player and bots this process runs, and how it looks. */
#include "arena/bot.h"
#include "arena/net.h"
#include "arena/server.h"
#include "list.h"
#include "props.h"

#include <limits.h>
#include <stdio.h>

enum {
    MAX_BOTS = ARENA_SEATS - 1,
    NOT_GIVEN = -1,
    DEFAULT_BOTS = 3,
    /* With everyone in one process, there would be nothing to see without added lag. */
    DEFAULT_LOCAL_LAG = 200,
    SHOT_LIFE = 75,
    PATIENCE_MILLISECONDS = 5000,
};

static struct {
    bool serve, uncompensated;
    const char *listen, *join;
    int lag, loss, bots, desync;
} asked = {.desync = NOT_GIVEN, .lag = NOT_GIVEN, .bots = NOT_GIVEN};

typedef struct bot_player {
    weft_world *world;
    client *client;
    bot bot;
    bool gone; /* The bot's problem has been reported. */
} bot_player;

struct scene_state {
    bool enet_started;
    server *server;
    weft_world *server_world; /* NULL if the server uses the stage's world. */
    shot_log judged;          /* The shots to draw when there is no player. */
    client *player;
    bot autopilot;
    input next;
    cpVect pointer;
    int ticks_to_reload;
    bool compensate, tampered;
    int desyncs_told;
    weather conditions;
    bot_player bots[MAX_BOTS];
    int bot_count;
};

static const color seat_colors[ARENA_SEATS] = {COLOR_AMBER, COLOR_BLUE, COLOR_GREEN, COLOR_VIOLET,
                                               COLOR_CORAL, COLOR_TEXT, COLOR_MUTED, 0xF29BD0FFU};

static weft_world *side_world(const stage *s) {
    weft_world_def def = s->def;
    def.workers = WEFT_NO_WORKERS;
    return weft_world_create(&def);
}

static bool read_address(stage *s, const char *name, const char *text, ENetAddress *out) {
    const char *problem = net_parse_address(text, out);
    return !problem || stage_fail(s, "--%s %s: %s", name, text, problem);
}

static bool start_server(stage *s, ENetAddress *address) {
    scene_state *state = s->state;
    *address = net_loopback(asked.serve ? ARENA_PORT : 0);
    if (asked.listen && !read_address(s, "listen", asked.listen, address))
        return false;
    state->server_world = asked.serve ? NULL : side_world(s);
    char host[64];
    enet_address_get_host_ip(address, host, sizeof host);
    state->server = server_open(asked.serve ? s->world : state->server_world, *address);
    if (!state->server)
        return stage_fail(s, "cannot listen on %s:%u; is another server there?", host, address->port);
    address->port = state->server->host->address.port;
    if (asked.serve || asked.listen)
        stage_notice(s, "Listening on %s:%u", host, address->port);
    if (address->host == ENET_HOST_ANY)
        *address = net_loopback(address->port);
    return true;
}

static client *connect_client(stage *s, weft_world *world, ENetAddress address) {
    s->state->conditions.seed++;
    client *c = world ? client_open(world, address, s->state->conditions) : NULL;
    if (!c)
        stage_fail(s, "cannot open a socket for a client");
    return c;
}

static bool check_options(stage *s) {
    if (asked.join && (asked.serve || asked.listen))
        return stage_fail(s, "--join is for a client, and --%s for a server; choose one",
                          asked.serve ? "serve" : "listen");
    if (asked.serve && asked.bots <= 0 && (asked.lag > 0 || asked.loss))
        return stage_fail(s, "--lag and --loss act on clients; give them with --join");
    if (asked.serve && asked.desync != NOT_GIVEN)
        return stage_fail(s, "--desync acts on the player; give it with --join");
    return true;
}

static bool open_arena(stage *s) {
    scene_state *state = s->state;
    bool local = !asked.serve && !asked.join;
    s->view = cpBBNewForExtents(cpvzero, ARENA_HALF_WIDTH + 1, ARENA_HALF_HEIGHT + 1);
    s->real_time = true;
    s->def = game_world_def(s->def);
    state->compensate = !asked.uncompensated;
    state->conditions = (weather){asked.lag != NOT_GIVEN ? asked.lag
                                  : local                ? DEFAULT_LOCAL_LAG
                                                         : 0,
                                  asked.loss, s->def.seed};
    state->autopilot.random.state = s->def.seed;
    state->enet_started = enet_initialize() == 0;
    ENetAddress address;
    if (!check_options(s) || !state->enet_started || !stage_create_world(s) ||
        !(asked.join ? read_address(s, "join", asked.join, &address) : start_server(s, &address)))
        return false;
    if (!asked.serve)
        state->player = connect_client(s, s->world, address);
    while (!s->failed && state->bot_count < (asked.bots != NOT_GIVEN ? asked.bots
                                             : local                 ? DEFAULT_BOTS
                                                                     : 0)) {
        bot_player *b = &state->bots[state->bot_count++];
        b->world = side_world(s);
        b->client = connect_client(s, b->world, address);
        b->bot.random.state = state->conditions.seed;
    }
    return !s->failed;
}

static void close_arena(stage *s) {
    scene_state *state = s->state;
    client_close(state->player);
    for (int i = 0; i < state->bot_count; i++) {
        client_close(state->bots[i].client);
        weft_world_destroy(state->bots[i].world);
    }
    /* This process's own clients have just left, and are not waited for. */
    bool guests =
        state->server && state->server->joins > (uint64_t)state->bot_count + (state->player != NULL);
    server_close(state->server, guests ? PATIENCE_MILLISECONDS : 0);
    weft_world_destroy(state->server_world);
    if (state->enet_started)
        enet_deinitialize();
}

/* Also while paused, so that nobody times out. */
static void listen_all(scene_state *state) {
    if (state->server)
        server_listen(state->server);
    if (state->player)
        client_listen(state->player);
    for (int i = 0; i < state->bot_count; i++)
        client_listen(state->bots[i].client);
}

static void arena_input(stage *s, const controls *user) {
    scene_state *state = s->state;
    listen_all(state);
    cpVect way = key_direction(user);
    state->pointer = user->pointer;
    state->next.stick = (stick){(int8_t)way.x, (int8_t)way.y};
    state->next.fire |= (user->clicked || user->dragging) && state->ticks_to_reload <= 0;
    state->next.aim = spot_of(user->pointer);
    if (key_pressed(user, SDLK_c)) {
        state->compensate = !state->compensate;
        stage_notice(s, "Lag compensation is %s", state->compensate ? "on" : "off");
    }
    if (key_pressed(user, SDLK_x) && state->player)
        client_tamper(state->player);
}

static void arena_autoplay(stage *s) {
    listen_all(s->state);
    if (s->state->player)
        s->state->next = bot_play(&s->state->autopilot, s->state->player);
}

static void follow_desyncs(stage *s) {
    scene_state *state = s->state;
    if (asked.desync != NOT_GIVEN && !state->tampered && weft_now(s->world) >= asked.desync)
        state->tampered = client_tamper(state->player);
    if (state->desyncs_told < state->player->desyncs)
        stage_notice(s, "The hashes differ; the report goes to stdout");
    state->desyncs_told = state->player->desyncs;
}

/* Inputs go out before anything more is heard, so a shot's tick is the one that it was aimed in. */
static void step_arena(stage *s) {
    scene_state *state = s->state;
    if (state->player) {
        state->next.compensate = state->compensate;
        client_tick(state->player, state->next);
        state->ticks_to_reload = state->next.fire ? RELOAD_TICKS : state->ticks_to_reload - 1;
        state->next.fire = false;
        follow_desyncs(s);
        s->finished = state->player->ended;
        if (state->player->problem)
            stage_fail(s, "%s", state->player->problem);
    }
    for (bot_player *b = state->bots; b < state->bots + state->bot_count; b++) {
        input in = bot_play(&b->bot, b->client);
        in.compensate = state->compensate;
        client_tick(b->client, in);
        if (b->client->problem && !b->gone)
            stage_notice(s, "A bot has stopped: %s", b->client->problem);
        b->gone = b->client->problem != NULL;
    }
    if (state->server && server_tick(state->server) != WEFT_OK)
        stage_fail(s, "%s", weft_last_error());
    else if (state->server && !state->player)
        shot_log_add(&state->judged, s->world,
                     &state->server->frames[(state->server->now - 1) % FRAMES_KEPT]);
}

static void draw_shot(const stage *s, canvas *c, const heard_shot *shot, bool labelled) {
    const verdict *v = &shot->verdict;
    cpFloat fresh = 1 - (cpFloat)(weft_now(s->world) - shot->tick) / (cpFloat)SHOT_LIFE;
    if (fresh <= 0)
        return;
    color paint = color_fade(seat_colors[shot->seat], labelled ? cpfmin(1, 2 * fresh) : fresh * fresh * 0.7);
    cpVect seen = point_of(v->seen_at);
    canvas_streak(c, point_of(v->from), point_of(v->to), labelled ? 2.2 : 1.4, color_fade(paint, 0.15),
                  paint);
    if (v->hit)
        canvas_glow(c, point_of(v->to), 1.6, color_fade(paint, 0.6));
    if (!v->target || !labelled)
        return;
    color ink = color_fade(COLOR_TEXT, cpfmin(1, 2 * fresh));
    canvas_line(c, seen, shot->target_at, 1, color_fade(ink, 0.4));
    canvas_ring(c, seen, DRONE_RADIUS, 1.8, paint);
    canvas_ring(c, shot->target_at, DRONE_RADIUS, 1.2, color_fade(ink, 0.7));
    cpVect lift = cpv(0, seen.y >= shot->target_at.y ? 1.05 : -1.05);
    char text[48];
    (void)snprintf(text, sizeof text, "seen here: %s", v->hit ? "hit" : "miss");
    canvas_text(c, cpvadd(seen, lift), (text_style){paint, FONT_SMALL, ALIGN_CENTER}, text);
    (void)snprintf(text, sizeof text, "%d ms later", v->ticks_late * 1000 / 60);
    canvas_text(c, cpvsub(shot->target_at, lift), (text_style){ink, FONT_SMALL, ALIGN_CENTER}, text);
}

/* Only the player's latest shot has rings, or they would cover each other. */
static void draw_shots(const stage *s, canvas *c) {
    const client *player = s->state->player;
    const shot_log *log = player ? &player->shots : &s->state->judged;
    bool labelled = false;
    for (size_t age = 1; age <= log->count && age <= SHOTS_KEPT; age++) {
        const heard_shot *shot = &log->ring[(log->count - age) % SHOTS_KEPT];
        bool latest = !labelled && (!player || shot->seat == player->seat);
        draw_shot(s, c, shot, latest);
        labelled |= latest;
    }
}

static void draw_fighter(canvas *c, cpVect at, const fighter *f) {
    char hits[16];
    (void)snprintf(hits, sizeof hits, "%u", f->hits);
    color paint = seat_colors[(unsigned)f->seat % ARENA_SEATS];
    canvas_glow(c, at, 3 * FIGHTER_RADIUS, color_fade(paint, 0.25));
    canvas_disc(c, at, FIGHTER_RADIUS, paint);
    canvas_text(c, at, (text_style){COLOR_NIGHT, FONT_SMALL, ALIGN_CENTER}, hits);
}

static void draw_drone(canvas *c, cpVect at, const drone *d) {
    color paint = d->mode == DRONE_LOOKING   ? COLOR_AMBER
                  : d->mode == DRONE_FLEEING ? COLOR_CORAL
                  : d->mode == DRONE_WAITING ? COLOR_STEEL
                                             : COLOR_TEAL;
    if (d->mode == DRONE_LOOKING)
        canvas_streak(c, at, cpvadd(at, cpvmult(cpvforangle(d->heading), DRONE_SIGHT)),
                      2 * DRONE_RADIUS / canvas_point(c), color_fade(paint, 0.3), color_fade(paint, 0));
    canvas_disc(c, at, DRONE_RADIUS, paint);
    canvas_disc(c, at, DRONE_RADIUS * 0.55, COLOR_PANEL);
}

static void draw_arena(stage *s, canvas *c) {
    weft_world *w = s->world;
    client *player = s->state->player;
    draw_floor(c, cpBBNewForExtents(cpvzero, ARENA_HALF_WIDTH, ARENA_HALF_HEIGHT), 2);
    if (player && !player->welcomed)
        canvas_text(c, cpvzero, (text_style){COLOR_MUTED, FONT_TITLE, ALIGN_CENTER}, "Connecting…");
    for (weft_object *o = NULL; (o = weft_next(w, NULL, o));)
        if (!weft_type_of(w, o))
            draw_body(s, c, o, COLOR_WALL);
    draw_shots(s, c);
    for (weft_object *o = NULL; (o = weft_next(w, &drone_type, o));)
        draw_drone(c, weft_position(w, o), weft_read(w, o));
    for (weft_object *o = NULL; (o = weft_next(w, &fighter_type, o));) {
        fighter f = *(const fighter *)weft_read(w, o);
        cpVect at = weft_position(w, o), confirmed = at;
        if (player && f.seat == player->seat && client_own_position(player, &at)) {
            canvas_ring(c, confirmed, FIGHTER_RADIUS, 1, color_fade(seat_colors[player->seat], 0.35));
            canvas_text(c, cpvadd(at, cpv(0, 1.1)), (text_style){COLOR_TEXT, FONT_BOLD, ALIGN_CENTER}, "you");
        }
        draw_fighter(c, at, &f);
    }
    if (player && !s->headless)
        canvas_ring(c, s->state->pointer, 7 * canvas_point(c), 1.2, COLOR_TEXT);
}

static void report_arena(stage *s, readout *out) {
    const scene_state *state = s->state;
    if (state->player) {
        readout_add(out, "compensation", "%s", state->compensate ? "on" : "off");
        readout_add(out, "added lag, loss", "%d ms, %d%%", state->conditions.lag, state->conditions.loss);
        readout_count(out, "joined at tick", (uint64_t)state->player->joined);
        readout_count(out, "rollbacks", state->player->rollbacks);
        readout_count(out, "desyncs", (uint64_t)state->player->desyncs);
    }
    const server *sv = state->server;
    if (!sv)
        return;
    readout_add(out, "hits, compensated", "%llu of %llu", (unsigned long long)sv->shots[true].hit,
                (unsigned long long)sv->shots[true].fired);
    readout_add(out, "hits, not", "%llu of %llu", (unsigned long long)sv->shots[false].hit,
                (unsigned long long)sv->shots[false].fired);
    if (!state->player) {
        readout_count(out, "joins", sv->joins);
        readout_count(out, "desyncs", sv->desyncs);
        readout_count(out, "bad packets", sv->bad_packets);
        readout_count(out, "lag claims clamped", sv->clamped_claims);
    }
}

const scene arena_scene = {
    .name = "arena",
    .summary = "A networked game. The server judges each shot in the world that the shooter saw. You are "
               "predicted in a fork, which rolls back when the server disagrees.",
    .keys = (const key_help[]){{"arrows, WASD", "move"},
                               {"click, or hold", "fire"},
                               {"C", "compensation on, off"},
                               {"X", "desync on purpose"},
                               {0}},
    .options =
        (const option[]){{.name = "serve", .help = "Run only the server", .flag = &asked.serve},
                         {"listen", "HOST:PORT", "Where the server listens (127.0.0.1:7460 with --serve)",
                          .text = &asked.listen},
                         {"join", "HOST:PORT", "Run only a player, of the server there", .text = &asked.join},
                         {"lag", "MS", "Add to each client's round trip (200, or 0 with --serve or --join)",
                          .number = &asked.lag, .most = 2000},
                         {"loss", "PERCENT", "Lose this share of each client's datagrams, each way",
                          .number = &asked.loss, .most = 50},
                         {"bots", "N", "Clients that play by themselves (3, or 0 with --serve or --join)",
                          .number = &asked.bots, .most = MAX_BOTS},
                         {"desync", "TICK", "Change the player's world at this tick, to show a desync",
                          .number = &asked.desync, .most = INT_MAX},
                         {.name = "no-compensation",
                          .help = "Start with lag compensation off",
                          .flag = &asked.uncompensated},
                         {0}},
    .state_size = sizeof(scene_state),
    .open = open_arena,
    .close = close_arena,
    .input = arena_input,
    .autoplay = arena_autoplay,
    .step = step_arena,
    .draw = draw_arena,
    .report = report_arena,
};
