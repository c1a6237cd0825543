/* The arena's client. Its base layer is the server's world, a little late, and is where it sees the others.
 * The client sees its own fighter in a fork of the base, stepped ahead with its own inputs and a guess at
 * everyone else's. When a frame proves a guess wrong, the client rolls back: it drops the fork, and makes it
 * again from the base.
 *
 * If the base's hash ever differs from a frame's, the client stops there and asks for the server's state of
 * that tick. The client then reports how the two differ, takes the server's state, and goes on with the
 * frames since. */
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
    cpVect target_at; /* The target's position when the shot arrived. */
} heard_shot;

/* The last few shots, for drawing. */
typedef struct shot_log {
    heard_shot ring[SHOTS_KEPT];
    size_t count;
} shot_log;

typedef struct client {
    weft_world *world; /* The caller owns the world, which is made from game_world_def(). */
    ENetHost *host;
    ENetPeer *peer;
    relay *relay;
    const char *problem; /* Once set, the client does nothing more. */
    char cause[512];     /* The text of a problem that has details. */
    FILE *reports;       /* Where the client describes a desync. stdout at first. */
    bool welcomed, ended;
    int seat;
    weft_tick joined;
    uint32_t desync_tick; /* Not 0 while the client waits for the server's state of that tick. */
    int desyncs;

    frame last;               /* The last confirmed frame. Its sticks are the guess for the other players. */
    input inputs[MAX_INPUTS]; /* A ring, by number. */
    uint32_t inputs_made;
    weft_layer *predicted; /* The base, then a tick for each input that the server has not used. */
    uint64_t rollbacks;
    shot_log shots;
    frames_packet incoming;
} client;

/* NULL if there is no memory or no socket. */
client *client_open(weft_world *world, ENetAddress server, weather conditions);
/* Applies the frames that have arrived. */
void client_listen(client *c);
/* Predicts a tick with this input, and sends it. seen_tick is filled in. */
void client_tick(client *c, input in);
/* Where the player's own fighter is predicted to be. False if the player has no fighter yet. */
bool client_own_position(client *c, cpVect *out);
/* Changes the base without telling the server, to show a desync. False if there is no fighter to change
 * yet. */
bool client_tamper(client *c);
/* Does not touch the world. */
void client_close(client *c);

/* Notes a frame's shots; call this before stepping with that frame. */
void shot_log_add(shot_log *log, weft_world *w, const frame *f);

#endif
