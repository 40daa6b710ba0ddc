#include "net/transport/enet_hosts.h"

enum { SOCKET_BUFFER_BYTES = 4 << 20 };

/*
 * A listener's answer to a datagram of a connection that it does not have, as after a restart. To
 * ENet it is a request to connect that is too short, so it is never answered itself.
 */
static const uint8_t reset_datagram[] = {0x0f, 0xff, 'R', 'S', 'T'};

static int reset_unknown_connection(ENetHost *host, ENetEvent *event)
{
    (void)event;
    if (host->receivedDataLength < sizeof reset_datagram)
        return 0;
    const uint32_t id = (uint32_t)(host->receivedData[0] << 8 | host->receivedData[1]) &
                        ENET_PROTOCOL_MAXIMUM_PEER_ID;
    const ENetPeer *peer = id < host->peerCount ? &host->peers[id] : NULL;
    const ENetAddress *from = &host->receivedAddress;
    if (id == ENET_PROTOCOL_MAXIMUM_PEER_ID ||
        (peer && peer->state != ENET_PEER_STATE_DISCONNECTED && peer->address.host == from->host &&
         peer->address.port == from->port))
        return 0;
    ENetBuffer buffer;
    buffer.data = (void *)reset_datagram;
    buffer.dataLength = sizeof reset_datagram;
    (void)enet_socket_send(host->socket, from, &buffer, 1);
    return 1;
}

static int handle_reset(ENetHost *host, ENetEvent *event)
{
    ENetPeer *server = host->peers;
    if (!event || server->state != ENET_PEER_STATE_CONNECTED ||
        host->receivedAddress.host != server->address.host ||
        host->receivedAddress.port != server->address.port ||
        host->receivedDataLength != sizeof reset_datagram ||
        memcmp(host->receivedData, reset_datagram, sizeof reset_datagram) != 0)
        return 0;
    enet_peer_reset(server);
    *event = (ENetEvent){.type = ENET_EVENT_TYPE_DISCONNECT, .peer = server};
    return 1;
}

static ENetHost *create_host(const ENetAddress *address, uint32_t peers)
{
    ENetHost *host = enet_host_create(address, peers, FWI_CHANNELS, 0, 0);
    if (!host)
        return NULL;
    host->maximumPacketSize = FW_MAX_MESSAGE;
    host->mtu = FWI_ENET_MTU;
    for (size_t i = 0; i < peers; i++)
        host->peers[i].mtu = FWI_ENET_MTU;
    enet_socket_set_option(host->socket, ENET_SOCKOPT_RCVBUF, SOCKET_BUFFER_BYTES);
    enet_socket_set_option(host->socket, ENET_SOCKOPT_SNDBUF, SOCKET_BUFFER_BYTES);
    return host;
}

bool fwi_is_loopback(const ENetAddress *address)
{
    return ENET_NET_TO_HOST_32(address->host) >> 24 == 127;
}

ENetHost *fwi_enet_listen(const ENetAddress *address, uint32_t peers)
{
    ENetHost *host = create_host(address, peers);
    if (host) {
        host->maximumWaitingData = 4 * FW_MAX_MESSAGE;
        host->intercept = reset_unknown_connection;
    }
    return host;
}

ENetHost *fwi_enet_connect(const ENetAddress *address)
{
    /* A client of a loopback server binds to the loopback too. */
    const ENetAddress own = {
        fwi_is_loopback(address) ? ENET_HOST_TO_NET_32(INADDR_LOOPBACK) : ENET_HOST_ANY, 0};
    ENetHost *host = create_host(&own, 1);
    if (!host || !enet_host_connect(host, address, FWI_CHANNELS, 0)) {
        enet_host_destroy(host);
        return NULL;
    }
    host->maximumWaitingData = FWI_MAX_QUEUED_BYTES;
    host->duplicatePeers = 0; /* refuses incoming connections */
    host->intercept = handle_reset;
    return host;
}
