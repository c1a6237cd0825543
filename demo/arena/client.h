/* The arena's client. Its base layer is the server's world, a little late, and is where it sees the others.
 * It sees itself in a fork of that, stepped ahead with its own inputs and a guess at everyone else's. When a
 * frame proves a guess wrong, it rolls back: it drops the fork, and makes it again from the base.
 *
 * If the base's hash ever differs from a frame's, it stops there and asks for the server's state of that
 * tick. It reports how the two differ, takes the server's, and goes on with the frames since. */
#ifndef ARENA_CLIENT_H
#define ARENA_CLIENT_H

#include "game.h"
#include "relay.h"

#include <stdio.h>

enum { SHOTS_KEPT = 32 };

typedef struct heard_shot {
    weft_tick tick;
    int seat;
    verdict verdict;
    cpVect target_at; /* When the shot arrived. */
} heard_shot;

/* The last few, for drawing. */
typedef struct shot_log {
    heard_shot ring[SHOTS_KEPT];
    size_t count;
} shot_log;

typedef struct client {
    weft_world *world; /* Not its own. It is made from game_world_def(). */
    ENetHost *host;
    ENetPeer *peer;
    relay *relay;
    const char *problem; /* Once set, the client does nothing more. */
    char cause[512];     /* The text of a problem that has details. */
    FILE *reports;       /* Where it describes a desync. It starts as stdout. */
    bool welcomed, ended;
    int seat;
    weft_tick joined;
    uint32_t desync_tick; /* Not 0 while it waits for the server's state of that tick. */
    int desyncs;

    frame last;               /* Confirmed. Its sticks are the guess for the others. */
    input inputs[MAX_INPUTS]; /* A ring, by number. */
    uint32_t inputs_made;
    weft_layer *predicted; /* The base, then a tick for each input that the server has not used. */
    uint64_t rollbacks;
    shot_log shots;
    frames_packet incoming;
} client;

/* NULL if it has no memory or no socket. */
client *client_open(weft_world *world, ENetAddress server, weather conditions);
/* Applies the frames that have arrived. */
void client_listen(client *c);
/* Predicts a tick with this input, and sends it. seen_tick is filled in. */
void client_tick(client *c, input in);
/* Where the player's own fighter is predicted to be. False if it has none yet. */
bool client_own_position(client *c, cpVect *out);
/* Changes the base behind the server's back, to show a desync. False if there is no fighter to change yet. */
bool client_tamper(client *c);
/* It does not use the world. */
void client_close(client *c);

/* Notes a frame's shots; call it before stepping with that frame. */
void shot_log_add(shot_log *log, weft_world *w, const frame *f);

#endif
