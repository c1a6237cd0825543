/* A bad network, between one client and its server. It delays and loses whole datagrams, so ENet's handshake
 * and its resending meet the same trouble as the game's own packets. */
#ifndef ARENA_RELAY_H
#define ARENA_RELAY_H

#include <enet/enet.h>
#include <stdint.h>

typedef struct weather {
    int lag;  /* Milliseconds, there and back. */
    int loss; /* Percent, each way. */
    uint64_t seed;
} weather;

typedef struct relay relay;

/* entrance gets the loopback address to connect to in place of server. NULL on failure. */
relay *relay_open(ENetAddress server, weather conditions, ENetAddress *entrance);
/* These two accept NULL. */
void relay_pump(relay *r);
void relay_close(relay *r);

#endif
