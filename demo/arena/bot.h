/* A player that sees what a human would. The bot wanders, and fires straight at where it sees a target. */
#ifndef ARENA_BOT_H
#define ARENA_BOT_H

#include "client.h"
#include "scenes/bench_random.h"

typedef struct bot {
    bench_random random;
    stick stick;
    int ticks_to_turn, ticks_to_reload;
} bot;

/* The bot's next input. `compensate` is left false. */
input bot_play(bot *b, client *c);

#endif
