#include "client.h"

#include "net.h"

#include <stdlib.h>

enum { GOODBYE_MILLISECONDS = 1500 };

client *client_open(weft_world *world, ENetAddress server, weather conditions) {
    client *c = calloc(1, sizeof *c);
    if (!c)
        return NULL;
    c->world = world;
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

static void confirm(client *c, const frame *truth) {
    if (c->predicted && !was_foreseen(c, truth)) {
        weft_drop(c->world, c->predicted);
        c->predicted = NULL;
        c->rollbacks++;
    }
    shot_log_add(&c->shots, c->world, truth);
    if (c->inputs_made - truth->seats[c->seat].inputs_used > MAX_INPUTS)
        c->problem = "the server has used inputs that were never sent";
    else if (game_step(c->world, truth) != WEFT_OK || weft_hash(c->world) != truth->hash)
        c->problem = "this world differs from the server's; both must run the same build";
    c->last = *truth;
}

static void hear_frames(client *c, const ENetPacket *packet) {
    frames_packet *heard = &c->incoming;
    if (!c->welcomed || !wire_frames(&(wire){.in = packet->data, .size = packet->dataLength}, heard))
        return;
    weft_tick end = (weft_tick)heard->first + heard->count;
    for (weft_tick now; !c->problem && (now = weft_now(c->world)) >= heard->first && now < end;)
        confirm(c, &heard->frames[now - heard->first]);
    c->ended |= heard->ends && weft_now(c->world) == end;
}

static void hear_welcome(client *c, const ENetPacket *packet) {
    if (c->welcomed || packet->dataLength < 1 || packet->data[0] >= ARENA_SEATS ||
        game_load(c->world, packet->data + 1, packet->dataLength - 1) != WEFT_OK) {
        c->problem = "the server sent a world that cannot be loaded";
        return;
    }
    c->welcomed = true;
    c->seat = packet->data[0];
    c->joined = weft_now(c->world);
}

static const char *reason_for(const client *c, farewell why) {
    return why == FAREWELL_FULL       ? "the server has no free seat"
           : why == FAREWELL_TOO_SLOW ? "the server dropped this client, which fell too far behind"
           : c->welcomed              ? "the server has gone"
                                      : "no server answers there";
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
        else if (event.type == ENET_EVENT_TYPE_RECEIVE && event.channelID == CHANNEL_WELCOME)
            hear_welcome(c, event.packet);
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

/* After a game's end it waits to be heard, since the server is waiting too. */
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
