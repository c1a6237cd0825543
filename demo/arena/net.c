#include "net.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_HOST_NAME = 255 };

ENetHost *net_open(const ENetAddress *address, size_t peers) {
    ENetHost *host = enet_host_create(address, peers, CHANNEL_COUNT, 0, 0);
    if (host) {
        /* ENet would otherwise set aside 32 MiB at a peer's request. */
        host->maximumPacketSize = MAX_PACKET;
        host->maximumWaitingData = (size_t)16 * MAX_PACKET;
    }
    return host;
}

/* The throttle would drop the stream's packets whenever the round trip varies. The handshake compares both
 * sides' throttles, so the throttle is turned off only after the handshake. */
void net_configure(ENetPeer *peer) {
    enet_peer_timeout(peer, 0, NET_TIMEOUT_MILLISECONDS / 2, NET_TIMEOUT_MILLISECONDS);
    if (peer->state == ENET_PEER_STATE_CONNECTED)
        peer->packetThrottleDeceleration = 0;
}

void net_stream(ENetPeer *peer, const unsigned char *bytes, size_t size) {
    ENetPacket *packet = enet_packet_create(bytes, size, ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT);
    if (packet && enet_peer_send(peer, CHANNEL_STREAM, packet) != 0)
        enet_packet_destroy(packet);
}

bool net_deliver(ENetPeer *peer, const unsigned char *bytes, size_t size) {
    ENetPacket *packet = enet_packet_create(bytes, size, ENET_PACKET_FLAG_RELIABLE);
    bool queued = packet && enet_peer_send(peer, CHANNEL_SNAPSHOTS, packet) == 0;
    if (!queued)
        enet_packet_destroy(packet);
    return queued;
}

ENetAddress net_loopback(uint16_t port) {
    return (ENetAddress){.host = ENET_HOST_TO_NET_32(0x7F000001), .port = port};
}

const char *net_parse_address(const char *text, ENetAddress *out) {
    size_t length = strcspn(text, ":");
    *out = net_loopback(ARENA_PORT);
    if (text[length]) {
        char *end;
        long port = strtol(text + length + 1, &end, 10);
        if (*end || end == text + length + 1 || port < 0 || port > UINT16_MAX)
            return "its port must be a number from 0 to 65535";
        out->port = (uint16_t)port;
    }
    if (length > MAX_HOST_NAME)
        return "its host's name is too long";
    char name[MAX_HOST_NAME + 1];
    (void)snprintf(name, sizeof name, "%.*s", (int)length, text);
    return length == 0 || enet_address_set_host(out, name) == 0 ? NULL : "no IPv4 host has that name";
}
