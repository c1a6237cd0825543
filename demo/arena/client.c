#include "client.h"

#include "desync.h"
#include "net.h"

#include <stdlib.h>

enum { GOODBYE_MILLISECONDS = 1500, TAMPERED_HITS = 100 };

client *client_open(weft_world *world, ENetAddress server, weather conditions) {
    client *c = calloc(1, sizeof *c);
    if (!c)
        return NULL;
    c->world = world;
    c->reports = stdout;
    ENetAddress local = net_loopback(0);
    bool relayed = conditions.lag || conditions.loss;
    c->relay = relayed ? relay_open(server, conditions, &server) : NULL;
    c->host = c->relay || !relayed ? net_open(server.host == local.host ? &local : NULL, 1) : NULL;
    c->peer = c->host ? enet_host_connect(c->host, &server, CHANNEL_COUNT, 0) : NULL;
    if (c->peer) {
        net_configure(c->peer);
        return c;
    }
    client_close(c);
    return NULL;
}

static uint32_t inputs_used(const client *c) {
    return c->last.seats[c->seat].inputs_used;
}

static frame guess(const client *c, uint32_t number) {
    frame f = c->last;
    for (int seat = 0; seat < ARENA_SEATS; seat++)
        f.seats[seat].fired = false;
    f.seats[c->seat] =
        (seat_turn){.taken = true, .stick = c->inputs[number % MAX_INPUTS].stick, .inputs_used = number + 1};
    return f;
}

static bool was_foreseen(const client *c, const frame *truth) {
    if (inputs_used(c) == c->inputs_made || truth->seats[c->seat].inputs_used != inputs_used(c) + 1)
        return false;
    frame guessed = guess(c, inputs_used(c));
    for (int seat = 0; seat < ARENA_SEATS; seat++) {
        const seat_turn *a = &guessed.seats[seat], *b = &truth->seats[seat];
        if (a->taken != b->taken || a->stick.x != b->stick.x || a->stick.y != b->stick.y ||
            (b->fired && b->shot.hit))
            return false;
    }
    return true;
}

static void predict(client *c, uint32_t first) {
    weft_layer *base = weft_enter(c->world, c->predicted);
    for (uint32_t number = first; base && number != c->inputs_made; number++) {
        frame f = guess(c, number);
        game_step(c->world, &f);
    }
    weft_enter(c->world, weft_base(c->world));
}

void shot_log_add(shot_log *log, weft_world *w, const frame *f) {
    for (int seat = 0; seat < ARENA_SEATS; seat++) {
        const verdict *shot = &f->seats[seat].shot;
        if (!f->seats[seat].fired)
            continue;
        weft_object *target = weft_find(w, shot->target);
        log->ring[log->count++ % SHOTS_KEPT] =
            (heard_shot){weft_now(w), seat, *shot,
                         game_is_target(w, target) ? weft_position(w, target) : point_of(shot->seen_at)};
    }
}

static void drop_prediction(client *c) {
    if (c->predicted)
        weft_drop(c->world, c->predicted);
    c->predicted = NULL;
}

static void ask_for_state(client *c, uint32_t tick) {
    unsigned char bytes[sizeof tick];
    wire out = {.out = bytes, .size = sizeof bytes};
    c->desync_tick = tick;
    c->desyncs++;
    if (!wire_request(&out, &tick) || !net_deliver(c->peer, bytes, out.used))
        c->problem = "this world differs from the server's, which cannot be asked for its own";
}

static void confirm(client *c, const frame *truth) {
    if (c->predicted && !was_foreseen(c, truth)) {
        drop_prediction(c);
        c->rollbacks++;
    }
    shot_log_add(&c->shots, c->world, truth);
    uint32_t next = (uint32_t)weft_now(c->world) + 1;
    if (c->inputs_made - truth->seats[c->seat].inputs_used > MAX_INPUTS)
        c->problem = "the server has used inputs that were never sent";
    else if (game_step(c->world, truth) != WEFT_OK || weft_hash(c->world) != truth->hash)
        ask_for_state(c, next);
    c->last = *truth;
}

static void hear_frames(client *c, const ENetPacket *packet) {
    frames_packet *heard = &c->incoming;
    if (!c->welcomed || !wire_frames(&(wire){.in = packet->data, .size = packet->dataLength}, heard))
        return;
    weft_tick end = (weft_tick)heard->first + heard->count;
    for (weft_tick now;
         !c->problem && !c->desync_tick && (now = weft_now(c->world)) >= heard->first && now < end;)
        confirm(c, &heard->frames[now - heard->first]);
    c->ended |= heard->ends && !c->desync_tick && weft_now(c->world) == end;
}

static void note_refusal(client *c) {
    (void)snprintf(c->cause, sizeof c->cause, "the server's world was refused: %s", weft_last_error());
    c->problem = c->cause;
}

static void join(client *c, int seat, const unsigned char *snapshot, size_t size) {
    if (game_restore(c->world, snapshot, size) != WEFT_OK) {
        note_refusal(c);
        return;
    }
    c->welcomed = true;
    c->seat = seat;
    c->joined = weft_now(c->world);
}

static void recover(client *c, const unsigned char *snapshot, size_t size) {
    drop_prediction(c);
    (void)fprintf(c->reports, "Seat %d has a desync at tick %u. Its value comes first, then the server's:\n",
                  c->seat, c->desync_tick);
    if (!desync_report(c->world, snapshot, size, c->reports) ||
        game_restore(c->world, snapshot, size) != WEFT_OK)
        note_refusal(c);
    else if (weft_now(c->world) != c->desync_tick || weft_hash(c->world) != c->last.hash)
        c->problem = "the server's state is not the one that its frame described";
    else if (c->desyncs == MAX_DESYNCS)
        c->problem = "this world keeps parting from the server's; both must run the same build";
    else
        (void)fprintf(c->reports, "Seat %d goes on from the server's state.\n", c->seat);
    c->desync_tick = 0;
}

static void hear_snapshot(client *c, const ENetPacket *packet) {
    if (packet->dataLength < 1 || packet->data[0] >= ARENA_SEATS)
        c->problem = "the server sent a world without a seat";
    else if (!c->welcomed)
        join(c, packet->data[0], packet->data + 1, packet->dataLength - 1);
    else if (c->desync_tick)
        recover(c, packet->data + 1, packet->dataLength - 1);
    else
        c->problem = "the server sent a world that was not asked for";
}

static const char *reason_for(const client *c, farewell why) {
    switch (why) {
    case FAREWELL_FULL:
        return "the server has no free seat";
    case FAREWELL_TOO_SLOW:
        return "the server dropped this client, which fell too far behind";
    case FAREWELL_OVER:
        return c->desync_tick
                   ? "this world differs from the server's, and the game ended before it could be compared"
                   : "the game is over";
    case FAREWELL_NO_SNAPSHOT:
        return "the server cannot send a snapshot of its world";
    default:
        return c->welcomed ? "the server has gone" : "no server answers there";
    }
}

void client_listen(client *c) {
    relay_pump(c->relay);
    ENetEvent event;
    for (int heard = 0;
         heard < NET_MAX_EVENTS && !c->problem && !c->ended && enet_host_service(c->host, &event, 0) > 0;
         heard++) {
        if (event.type == ENET_EVENT_TYPE_CONNECT)
            net_configure(c->peer);
        else if (event.type == ENET_EVENT_TYPE_DISCONNECT)
            c->problem = reason_for(c, (farewell)event.data);
        else if (event.type == ENET_EVENT_TYPE_RECEIVE && event.channelID == CHANNEL_SNAPSHOTS)
            hear_snapshot(c, event.packet);
        else if (event.type == ENET_EVENT_TYPE_RECEIVE)
            hear_frames(c, event.packet);
        enet_packet_destroy(event.packet);
    }
    if (c->welcomed && !c->problem && !c->predicted && (c->predicted = weft_fork(c->world)))
        predict(c, inputs_used(c));
}

static void send_inputs(client *c) {
    inputs_packet packet = {.frame_wanted = (uint32_t)weft_now(c->world),
                            .first = inputs_used(c),
                            .count = (uint8_t)(c->inputs_made - inputs_used(c))};
    for (uint32_t i = 0; i < packet.count; i++)
        packet.inputs[i] = c->inputs[(packet.first + i) % MAX_INPUTS];
    unsigned char bytes[sizeof packet];
    wire out = {.out = bytes, .size = sizeof bytes};
    if (wire_inputs(&out, &packet))
        net_stream(c->peer, bytes, out.used);
    enet_host_flush(c->host);
    relay_pump(c->relay);
}

void client_tick(client *c, input in) {
    if (!c->predicted || c->problem || c->ended)
        return;
    if (c->inputs_made - inputs_used(c) < MAX_INPUTS) {
        in.seen_tick = (uint32_t)weft_now(c->world);
        c->inputs[c->inputs_made++ % MAX_INPUTS] = in;
        predict(c, c->inputs_made - 1);
    }
    send_inputs(c);
}

bool client_own_position(client *c, cpVect *out) {
    if (!c->predicted)
        return false;
    weft_layer *base = weft_enter(c->world, c->predicted);
    weft_object *own = game_fighter(c->world, c->seat);
    if (own)
        *out = weft_position(c->world, own);
    weft_enter(c->world, base);
    return own != NULL;
}

bool client_tamper(client *c) {
    weft_object *own = c->welcomed && !c->desync_tick ? game_fighter(c->world, c->seat) : NULL;
    fighter *f = own ? weft_write(c->world, own) : NULL;
    if (f)
        f->hits += TAMPERED_HITS;
    return f != NULL;
}

/* After a game's end the client waits for its disconnection to be confirmed, since the server is waiting
 * too. */
static void say_goodbye(client *c) {
    enet_peer_disconnect(c->peer, FAREWELL_LOST);
    uint32_t start = enet_time_get();
    do {
        ENetEvent event;
        relay_pump(c->relay);
        if (enet_host_service(c->host, &event, c->ended) > 0)
            enet_packet_destroy(event.packet);
    } while (c->ended && c->peer->state != ENET_PEER_STATE_DISCONNECTED &&
             enet_time_get() - start < GOODBYE_MILLISECONDS);
}

void client_close(client *c) {
    if (!c)
        return;
    if (c->peer)
        say_goodbye(c);
    if (c->host)
        enet_host_destroy(c->host);
    relay_close(c->relay);
    free(c);
}
