#include "relay.h"

#include "net.h"
#include "scenes/bench_random.h"

#include <stdlib.h>

enum { IN_FLIGHT = 1024 };

typedef struct datagram {
    uint32_t due;
    size_t size;
    unsigned char bytes[ENET_PROTOCOL_MAXIMUM_MTU];
} datagram;

/* One direction: what this lane's socket receives goes out through the other lane's socket. */
typedef struct lane {
    ENetSocket socket;
    ENetAddress peer; /* Who is at this socket's far end. */
    size_t received, sent;
    datagram ring[IN_FLIGHT];
} lane;

struct relay {
    weather conditions;
    bench_random random;
    lane from_client, from_server;
};

static bool open_socket(lane *l, const ENetAddress *address) {
    l->socket = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    return l->socket != ENET_SOCKET_NULL &&
           enet_socket_set_option(l->socket, ENET_SOCKOPT_NONBLOCK, 1) == 0 &&
           enet_socket_bind(l->socket, address) == 0;
}

relay *relay_open(ENetAddress server, weather conditions, ENetAddress *entrance) {
    relay *r = calloc(1, sizeof *r);
    if (!r)
        return NULL;
    r->conditions = conditions;
    r->random.state = conditions.seed;
    r->from_server.peer = server;
    r->from_server.socket = ENET_SOCKET_NULL;
    ENetAddress local = net_loopback(0);
    if (open_socket(&r->from_client, &local) &&
        open_socket(&r->from_server, server.host == local.host ? &local : NULL) &&
        enet_socket_get_address(r->from_client.socket, entrance) == 0)
        return r;
    relay_close(r);
    return NULL;
}

/* Each socket keeps to its first sender, as a router's would. */
static void receive(relay *r, lane *l) {
    while (l->received - l->sent < IN_FLIGHT) {
        datagram *d = &l->ring[l->received % IN_FLIGHT];
        ENetAddress sender;
        int size = enet_socket_receive(l->socket, &sender,
                                       &(ENetBuffer){.data = d->bytes, .dataLength = sizeof d->bytes}, 1);
        if (size <= 0)
            return;
        if (!l->peer.port)
            l->peer = sender;
        d->size = (size_t)size;
        d->due = enet_time_get() + (uint32_t)r->conditions.lag / 2;
        l->received += sender.host == l->peer.host && sender.port == l->peer.port &&
                       bench_random_below(&r->random, 100) >= (size_t)r->conditions.loss;
    }
}

static void forward(lane *from, const lane *to) {
    for (; from->sent < from->received; from->sent++) {
        datagram *d = &from->ring[from->sent % IN_FLIGHT];
        if ((int32_t)(d->due - enet_time_get()) > 0)
            return;
        enet_socket_send(to->socket, &to->peer, &(ENetBuffer){.data = d->bytes, .dataLength = d->size}, 1);
    }
}

void relay_pump(relay *r) {
    if (!r)
        return;
    receive(r, &r->from_client);
    receive(r, &r->from_server);
    forward(&r->from_client, &r->from_server);
    forward(&r->from_server, &r->from_client);
}

void relay_close(relay *r) {
    if (!r)
        return;
    enet_socket_destroy(r->from_client.socket);
    enet_socket_destroy(r->from_server.socket);
    free(r);
}
