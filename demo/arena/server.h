/* The arena's server, which trusts nothing from a client but its inputs, and waits for nobody. */
#ifndef ARENA_SERVER_H
#define ARENA_SERVER_H

#include "game.h"

#include <enet/enet.h>

/* A client that falls further behind than this is dropped. */
enum { FRAMES_KEPT = 600 };

typedef struct guest {
    ENetPeer *peer;  /* NULL: the seat is free. */
    bool leaving;    /* The guest's fighter is not removed yet, so the seat cannot be given away. */
    uint32_t joined; /* The tick of the guest's first snapshot. */
    uint32_t frame_wanted;
    uint32_t inputs_heard, inputs_used;
    input inputs[MAX_INPUTS]; /* A ring, by number. */
    stick stick;
    weft_tick reloaded;
    int desyncs;
} guest;

typedef struct shot_count {
    uint64_t fired, hit; /* A stray hit counts as a miss. */
} shot_count;

typedef struct server {
    weft_world *world; /* The caller owns the world, which is made from game_world_def(). */
    ENetHost *host;
    guest guests[ARENA_SEATS];
    frame frames[FRAMES_KEPT]; /* A ring, by tick. */
    weft_layer
        *states[FRAMES_KEPT]; /* A ring of forks, by tick: what a client that desyncs should have had. */
    uint32_t now;
    bool ending;
    shot_count shots[2]; /* Without compensation, and with. */
    uint64_t joins, desyncs, bad_packets, clamped_claims;
    frames_packet outgoing;
} server;

/* Builds the game in `world`. NULL if the server cannot listen at `address`. Port 0 is any that is free. */
server *server_open(weft_world *world, ENetAddress address);
/* Handles the packets that have arrived. */
void server_listen(server *s);
/* Makes a frame of the inputs heard so far, steps, and tells everyone. */
weft_status server_tick(server *s);
/* Gives the clients up to patience milliseconds to hear the last frame. Does not touch the world. */
void server_close(server *s, uint32_t patience);

#endif
