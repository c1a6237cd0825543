/* What the arena's server and clients say to each other.
 *
 * A frame is all that the host does to the world in one tick, so every peer that applies the same frames to
 * the same snapshot has the same world. Inputs and frames go unreliably, and each packet repeats all that the
 * other side has not confirmed, so a lost packet costs one tick and no round trip.
 *
 * Snapshots go reliably, on a channel of their own, each after a byte with the client's seat. A client gets
 * one when it joins, and one more after each desync, for which it sends the tick on that channel. */
#ifndef ARENA_PROTOCOL_H
#define ARENA_PROTOCOL_H

#include <weft/base.h>

enum {
    ARENA_PORT = 7460,
    ARENA_SEATS = 8,
    ARENA_MAX_LAG = 30, /* Ticks: 500 ms. */
    MAX_INPUTS = 128,   /* The most inputs in a packet, and the most that are not yet confirmed. */
    MAX_FRAMES = 192,   /* In a packet. */
    MAX_PACKET = 64 * 1024,
    MAX_DESYNCS = 3, /* A client gets the server's state this many times, and leaves after the last. */
};

typedef enum arena_channel { CHANNEL_STREAM, CHANNEL_SNAPSHOTS, CHANNEL_COUNT } arena_channel;

/* A point, in whole millimetres, so that every peer reads the same bits. */
typedef struct spot {
    int32_t x, y;
} spot;

typedef struct stick {
    int8_t x, y; /* From -1 to 1. */
} stick;

/* One player's input for one tick. */
typedef struct input {
    stick stick;
    bool fire, compensate;
    spot aim;
    uint32_t seen_tick; /* The tick that the player saw the others at. */
} input;

/* A shot, as the server judged it. */
typedef struct verdict {
    spot from, to;
    bool compensated;
    uint8_t ticks_late; /* From what the shooter saw to when the shot arrived. */
    bool hit;
    bool stray;      /* The shot hit something other than the target aimed at. This is not sent. */
    uint32_t target; /* The id of what was aimed at, or 0. */
    spot seen_at;    /* Where the shooter saw the target. */
} verdict;

typedef struct seat_turn {
    bool taken, fired;
    stick stick;
    uint32_t inputs_used; /* How many of this player's inputs are used, this tick's included. */
    verdict shot;
} seat_turn;

typedef struct frame {
    seat_turn seats[ARENA_SEATS];
    uint64_t hash; /* The hash of the server's world after this frame. */
} frame;

typedef struct inputs_packet {
    uint32_t frame_wanted;
    uint32_t first; /* The number of inputs[0]. */
    uint8_t count;
    input inputs[MAX_INPUTS];
} inputs_packet;

typedef struct frames_packet {
    uint32_t first; /* The tick of frames[0]. */
    bool ends;      /* The game is over after these. */
    uint8_t count;
    frame frames[MAX_FRAMES];
} frames_packet;

/* Bytes being written, or read. One function describes each packet for both. */
typedef struct wire {
    unsigned char *out; /* NULL when reading. */
    const unsigned char *in;
    size_t size, used;
    bool failed;
} wire;

/* False if the bytes are too few or too many, or hold what no peer would send. */
bool wire_inputs(wire *w, inputs_packet *packet);
bool wire_frames(wire *w, frames_packet *packet);
bool wire_request(wire *w, uint32_t *tick);

static inline spot spot_of(cpVect point) {
    return (spot){(int32_t)lround(cpfclamp(point.x, -1e5, 1e5) * 1000),
                  (int32_t)lround(cpfclamp(point.y, -1e5, 1e5) * 1000)};
}

static inline cpVect point_of(spot at) {
    return cpv(at.x / 1000.0, at.y / 1000.0);
}

#endif
