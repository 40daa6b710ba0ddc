/* Opens ENet hosts with a small MTU, which reset a connection that one end has forgotten. */
#ifndef FWI_ENET_HOSTS_H
#define FWI_ENET_HOSTS_H

#include "net/wire/protocol.h"

#include <enet/enet.h>

enum { FWI_RELIABLE_CHANNEL, FWI_DATAGRAM_CHANNEL, FWI_CHANNELS };
enum {
    FWI_MAX_QUEUED_BYTES = 2 * FWI_MAX_WINDOW, /* for one peer */
    /* ENet does not count the headers of UDP and IP. This leaves room for those of IPv6 too. */
    FWI_ENET_MTU = 1280 - 48
};

bool fwi_is_loopback(const ENetAddress *address);

/* Both give NULL on failure, with `errno` set. The second starts to connect its one peer. */
ENetHost *fwi_enet_listen(const ENetAddress *address, uint32_t peers);
ENetHost *fwi_enet_connect(const ENetAddress *address);

#endif
