#include "server.h"

#include "net.h"

#include <stdlib.h>

/* With more inputs than this waiting, two are used in a tick, so that a burst adds no lasting delay. */
enum { INPUT_BACKLOG = 3, TICK_MILLISECONDS = 16 };

server *server_open(weft_world *world, ENetAddress address) {
    server *s = calloc(1, sizeof *s);
    if (!s)
        return NULL;
    s->world = world;
    s->host = net_open(&address, ARENA_SEATS + 1);
    if (s->host && game_build(world))
        return s;
    server_close(s, 0);
    return NULL;
}

static void unseat(guest *g) {
    g->peer->data = NULL;
    *g = (guest){.leaving = true};
}

static void turn_away(ENetPeer *peer, farewell why) {
    if (peer->data)
        unseat(peer->data);
    enet_peer_disconnect(peer, why);
}

/* If the world refuses the snapshot, its `on_error` gets the cause. */
static bool send_snapshot(server *s, ENetPeer *peer, int seat, weft_layer *layer) {
    size_t size = weft_snapshot(s->world, layer, NULL, 0);
    unsigned char *bytes = size ? malloc(size + 1) : NULL;
    if (!bytes)
        return false;
    bytes[0] = (unsigned char)seat;
    bool sent = weft_snapshot(s->world, layer, bytes + 1, size) == size && net_deliver(peer, bytes, size + 1);
    free(bytes);
    return sent;
}

static void welcome(server *s, ENetPeer *peer) {
    int seat = 0;
    while (seat < ARENA_SEATS && (s->guests[seat].peer || s->guests[seat].leaving))
        seat++;
    peer->data = NULL;
    if (s->ending || seat == ARENA_SEATS) {
        turn_away(peer, s->ending ? FAREWELL_OVER : FAREWELL_FULL);
        return;
    }
    if (!send_snapshot(s, peer, seat, weft_base(s->world))) {
        turn_away(peer, FAREWELL_NO_SNAPSHOT);
        return;
    }
    net_configure(peer);
    s->guests[seat] = (guest){.peer = peer, .joined = s->now, .frame_wanted = s->now};
    peer->data = &s->guests[seat];
    s->joins++;
}

/* A snapshot is costly, so a guest gets only a few. */
static void hear_request(server *s, guest *g, const ENetPacket *packet) {
    uint32_t tick = 0;
    if (!wire_request(&(wire){.in = packet->data, .size = packet->dataLength}, &tick) || tick <= g->joined ||
        tick > s->now || g->desyncs == MAX_DESYNCS) {
        s->bad_packets++;
        return;
    }
    g->desyncs++;
    s->desyncs++;
    if (s->ending)
        turn_away(g->peer, FAREWELL_OVER);
    else if (s->now - tick >= FRAMES_KEPT)
        turn_away(g->peer, FAREWELL_TOO_SLOW);
    else if (!send_snapshot(s, g->peer, (int)(g - s->guests), s->states[tick % FRAMES_KEPT]))
        turn_away(g->peer, FAREWELL_NO_SNAPSHOT);
}

static void hear_inputs(server *s, guest *g, const ENetPacket *packet) {
    inputs_packet heard;
    if (!wire_inputs(&(wire){.in = packet->data, .size = packet->dataLength}, &heard) ||
        heard.frame_wanted > s->now || heard.frame_wanted < g->joined || heard.first > g->inputs_heard) {
        s->bad_packets++;
        return;
    }
    if (heard.frame_wanted > g->frame_wanted)
        g->frame_wanted = heard.frame_wanted;
    while (g->inputs_heard - heard.first < heard.count && g->inputs_heard - g->inputs_used < MAX_INPUTS) {
        g->inputs[g->inputs_heard % MAX_INPUTS] = heard.inputs[g->inputs_heard - heard.first];
        g->inputs_heard++;
    }
}

/* Handles a bounded number of events, so that a flood cannot hold up the tick. */
static void serve(server *s, uint32_t milliseconds) {
    ENetEvent event;
    for (int heard = 0;
         heard < NET_MAX_EVENTS && enet_host_service(s->host, &event, heard ? 0 : milliseconds) > 0;
         heard++) {
        if (event.type == ENET_EVENT_TYPE_CONNECT)
            welcome(s, event.peer);
        else if (event.type == ENET_EVENT_TYPE_DISCONNECT && event.peer->data)
            unseat(event.peer->data);
        else if (event.type == ENET_EVENT_TYPE_RECEIVE && event.peer->data &&
                 event.channelID == CHANNEL_SNAPSHOTS)
            hear_request(s, event.peer->data, event.packet);
        else if (event.type == ENET_EVENT_TYPE_RECEIVE && event.peer->data)
            hear_inputs(s, event.peer->data, event.packet);
        enet_packet_destroy(event.packet);
    }
}

void server_listen(server *s) {
    serve(s, 0);
}

/* A claim of more lag than the server allows, or to have seen the future, is judged at the nearest limit. */
static void judge(server *s, int seat, const input *in, seat_turn *turn) {
    guest *g = &s->guests[seat];
    weft_object *shooter = game_fighter(s->world, seat);
    if (!shooter || s->now < g->reloaded)
        return;
    g->reloaded = s->now + RELOAD_TICKS / 2;
    int64_t claimed = (int64_t)s->now - in->seen_tick;
    int ticks_late = claimed < 0 ? 0 : claimed > ARENA_MAX_LAG ? ARENA_MAX_LAG : (int)claimed;
    s->clamped_claims += ticks_late != claimed;
    turn->fired = true;
    turn->shot = game_judge(s->world, shooter, in, ticks_late);
    s->shots[in->compensate].fired++;
    s->shots[in->compensate].hit += turn->shot.hit && !turn->shot.stray;
}

/* A player whose input is late keeps the last stick. */
static seat_turn take_inputs(server *s, int seat) {
    guest *g = &s->guests[seat];
    seat_turn turn = {.taken = g->peer != NULL};
    g->leaving = false;
    uint32_t waiting = g->inputs_heard - g->inputs_used;
    for (uint32_t used = 0; used < waiting && used < (waiting > INPUT_BACKLOG ? 2U : 1U); used++) {
        const input *in = &g->inputs[g->inputs_used++ % MAX_INPUTS];
        g->stick = in->stick;
        if (in->fire)
            judge(s, seat, in, &turn);
    }
    turn.stick = g->stick;
    turn.inputs_used = g->inputs_used;
    return turn;
}

static void tell(server *s, const guest *g) {
    frames_packet *packet = &s->outgoing;
    uint32_t unheard = s->now - g->frame_wanted;
    if (unheard > FRAMES_KEPT) {
        turn_away(g->peer, FAREWELL_TOO_SLOW);
        return;
    }
    packet->first = g->frame_wanted;
    packet->count = (uint8_t)(unheard < MAX_FRAMES ? unheard : MAX_FRAMES);
    packet->ends = s->ending && packet->count == unheard;
    for (uint32_t i = 0; i < packet->count; i++)
        packet->frames[i] = s->frames[(packet->first + i) % FRAMES_KEPT];
    unsigned char bytes[MAX_PACKET];
    wire out = {.out = bytes, .size = sizeof bytes};
    if (wire_frames(&out, packet))
        net_stream(g->peer, bytes, out.used);
}

/* Returns how many guests there are. */
static int tell_everyone(server *s) {
    int told = 0;
    for (const guest *g = s->guests; g < s->guests + ARENA_SEATS; g++) {
        told += g->peer != NULL;
        if (g->peer)
            tell(s, g);
    }
    enet_host_flush(s->host);
    return told;
}

weft_status server_tick(server *s) {
    server_listen(s);
    frame *f = &s->frames[s->now % FRAMES_KEPT];
    for (int seat = 0; seat < ARENA_SEATS; seat++)
        f->seats[seat] = take_inputs(s, seat);
    weft_status status = game_step(s->world, f);
    if (status)
        return status;
    f->hash = weft_hash(s->world);
    weft_layer **state = &s->states[++s->now % FRAMES_KEPT];
    if (*state)
        weft_drop(s->world, *state);
    *state = weft_fork(s->world);
    if (!*state)
        return weft_last_status();
    tell_everyone(s);
    return WEFT_OK;
}

void server_close(server *s, uint32_t patience) {
    if (!s)
        return;
    s->ending = true;
    if (s->host) {
        for (uint32_t start = enet_time_get(); enet_time_get() - start < patience && tell_everyone(s);)
            serve(s, TICK_MILLISECONDS);
        enet_host_destroy(s->host);
    }
    free(s);
}
