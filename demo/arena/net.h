/* How the arena uses ENet, at both ends. */
#ifndef ARENA_NET_H
#define ARENA_NET_H

#include "protocol.h"

#include <enet/enet.h>

enum { NET_MAX_EVENTS = 1024, NET_TIMEOUT_MILLISECONDS = 8000 };

/* Why a connection ended. ENet itself gives 0. */
typedef enum farewell {
    FAREWELL_LOST,
    FAREWELL_FULL,
    FAREWELL_TOO_SLOW,
    FAREWELL_OVER,
    FAREWELL_NO_SNAPSHOT
} farewell;

/* With `address` NULL, the host is a client's. */
ENetHost *net_open(const ENetAddress *address, size_t peers);
void net_configure(ENetPeer *peer);
/* Sends unreliably. */
void net_stream(ENetPeer *peer, const unsigned char *bytes, size_t size);
/* Sends reliably, on the snapshots' channel. False on failure, as for a size over MAX_PACKET. */
bool net_deliver(ENetPeer *peer, const unsigned char *bytes, size_t size);

/* Reads HOST, HOST:PORT or :PORT; the defaults are loopback and ARENA_PORT. Returns NULL, or what is wrong.
 */
const char *net_parse_address(const char *text, ENetAddress *out);
ENetAddress net_loopback(uint16_t port);

#endif
