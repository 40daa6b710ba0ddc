/* The transport over ENet. */
#include <farwood/net.h>

#include "base/error.h"
#include "base/memory.h"
#include "net/transport/congestion.h"
#include "net/transport/enet_hosts.h"

#include <ctype.h>
#include <errno.h>

enum {
    RECEIVED_AT_ONCE = 256, /* the most datagrams that one call of ENet reads */
    PACKET_OVERHEAD = 256,
    HEADER_BYTES = 28,   /* of IP and UDP */
    TIMEOUT_MS = 120000, /* server and client apply their own, shorter timeouts */
    DISCONNECT_MS = 2000,
    MAX_FAILURES = 256 /* in a row, so that a broken socket stalls nobody */
};

typedef struct peer_state {
    size_t queued;
    fwi_congestion congestion;
    bool dropped;
} peer_state;

struct fw_enet {
    fw_allocator allocator;
    ENetHost *host;
    ENetPacket *last_packet; /* freed at the next call to receive */
    fw_enet_stats stats;
    ENetAddress address;
    char name[272]; /* the host as it was given, and the port */
    bool started, listens;
    bool refused; /* the server's machine says that nothing listens on the port */
    peer_state peer_states[];
};

static fw_result parse_address(const char *text, bool listen, ENetAddress *out, fw_error *error)
{
    char host[256];
    const char *colon = strchr(text, ':');
    const size_t length = colon ? (size_t)(colon - text) : strlen(text);
    char *end = NULL;
    const long port = colon ? strtol(colon + 1, &end, 10) : FW_DEFAULT_PORT;
    if (length >= sizeof host || port < !listen || port > 65535 ||
        (colon && (*end || end == colon + 1)))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "%.100s: an address is HOST:PORT, with an IPv4 host and a port up to 65535",
                        text);
    (void)snprintf(host, sizeof host, "%.*s", (int)length, text);
    out->port = (enet_uint16)port;
    if (enet_address_set_host(out, length ? host : "127.0.0.1") != 0)
        return FWI_FAIL(error, FW_ERROR_NETWORK, "%s: no such host", host);
    return FW_OK;
}

/* Normalises the address, so that letter case and an omitted port do not change a key's pin. */
static void name_address(fw_enet *enet, const char *text)
{
    const uint32_t ip = ENET_NET_TO_HOST_32(enet->address.host);
    (void)snprintf(enet->stats.address, sizeof enet->stats.address, "%u.%u.%u.%u:%u", ip >> 24,
                   ip >> 16 & 255, ip >> 8 & 255, ip & 255, enet->address.port);
    const int length = (int)strcspn(text, ":");
    (void)snprintf(enet->name, sizeof enet->name, "%.*s%s:%u", length, text,
                   length ? "" : "127.0.0.1", enet->address.port);
    for (char *c = enet->name; *c; c++)
        *c = (char)tolower((unsigned char)*c);
}

static fw_result open_host(fw_enet *enet, const fw_enet_desc *desc, uint32_t peers, fw_error *error)
{
    const char *text = desc->address ? desc->address : "";
    const fw_result result = parse_address(text, desc->listen, &enet->address, error);
    if (result != FW_OK)
        return result;
    if (desc->listen && !fwi_is_loopback(&enet->address) && !desc->beyond_loopback)
        return FWI_FAIL(error, FW_ERROR_REFUSED, "%s: other machines could reach it", text);
    enet->listens = desc->listen;
    enet->host =
        desc->listen ? fwi_enet_listen(&enet->address, peers) : fwi_enet_connect(&enet->address);
    if (!enet->host)
        return FWI_FAIL(error, FW_ERROR_NETWORK, "%s: cannot %s: %s", *text ? text : "127.0.0.1",
                        desc->listen ? "listen" : "open a socket", strerror(errno));
    if (desc->listen)
        enet->address.port = enet->host->address.port;
    name_address(enet, text);
    return FW_OK;
}

fw_result fw_enet_create(const fw_enet_desc *desc, fw_enet **out_enet, fw_error *error)
{
    const fw_enet_desc own = desc ? *desc : (fw_enet_desc){0};
    const uint32_t peers = !own.listen ? 1 : own.max_peers ? own.max_peers : 320;
    *out_enet = NULL;
    if (peers > FW_MAX_PEERS)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "max_peers is %u; the limit is %d", peers,
                        FW_MAX_PEERS);
    if (!fwi_allocator_is_valid(&own.allocator))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "an allocator needs both its functions");
    fw_enet *enet = fwi_alloc_zeroed(&own.allocator, sizeof *enet + peers * sizeof(peer_state));
    if (!enet)
        return FWI_NO_MEMORY(error, "the transport");
    enet->allocator = own.allocator;
    enet->started = enet_initialize() == 0;
    fw_result result = FW_ERROR_NETWORK;
    if (enet->started)
        result = open_host(enet, &own, peers, error);
    else
        fwi_explain(error, "ENet cannot start");
    if (result == FW_OK)
        *out_enet = enet;
    else
        fw_enet_destroy(enet);
    return result;
}

static void close_host(fw_enet *enet)
{
    /* Disconnecting a dropped peer now would make ENet discard that peer's last message. */
    for (size_t i = 0; enet->host && i < enet->host->peerCount; i++)
        if (!enet->peer_states[i].dropped)
            enet_peer_disconnect_now(&enet->host->peers[i], 0);
    enet_packet_destroy(enet->last_packet);
    enet->last_packet = NULL;
    enet_host_destroy(enet->host);
}

void fw_enet_destroy(fw_enet *enet)
{
    if (!enet)
        return;
    close_host(enet);
    if (enet->started)
        enet_deinitialize();
    fwi_free(enet->allocator, enet);
}

/* It opens a new socket, so that no packet for the old connection can end the new one. */
static bool reconnect(void *user)
{
    fw_enet *enet = user;
    ENetHost *host = fwi_enet_connect(&enet->address);
    if (!host)
        return false;
    close_host(enet);
    enet->host = host;
    enet->peer_states[0] = (peer_state){0};
    enet->refused = false;
    return true;
}

/* ENet stops servicing at a datagram that is too long or cannot be sent, so this calls again. */
static bool next_event(fw_enet *enet, ENetEvent *out)
{
    ENetHost *host = enet->host;
    for (int tries = 0; tries < MAX_FAILURES; tries++) {
        const uint32_t received = host->totalReceivedPackets;
        errno = 0;
        const int result = enet_host_service(host, out, 0);
        enet->refused |= result < 0 && errno == ECONNREFUSED;
        if (result > 0)
            return true;
        if (result == 0 && host->totalReceivedPackets - received < RECEIVED_AT_ONCE)
            break;
    }
    if (enet->listens || !enet->refused || host->peers->state != ENET_PEER_STATE_CONNECTED)
        return false;
    enet_peer_reset(host->peers);
    *out = (ENetEvent){.type = ENET_EVENT_TYPE_DISCONNECT, .peer = host->peers};
    return true;
}

static void configure_peer(fw_enet *enet, ENetPeer *peer)
{
    peer_state *s = &enet->peer_states[peer - enet->host->peers];
    s->dropped = false;
    s->congestion = (fwi_congestion){0};
    if (peer->mtu > FWI_ENET_MTU) /* before 1.3.18 a listener takes whatever it is offered */
        peer->mtu = FWI_ENET_MTU;
    enet_peer_timeout(peer, 0, TIMEOUT_MS, TIMEOUT_MS);
    /* By default ENet drops datagrams whenever the round trip varies. */
    enet_peer_throttle_configure(peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                 ENET_PEER_PACKET_THROTTLE_SCALE, 0);
#ifdef __linux__
    /* Only a connected socket learns that a port has closed. Other systems would fail its sends. */
    if (!enet->listens)
        (void)enet_socket_connect(enet->host->socket, &enet->address);
#endif
}

static bool receive_event(void *user, fw_peer_event *out)
{
    fw_enet *enet = user;
    for (ENetEvent event;;) {
        enet_packet_destroy(enet->last_packet);
        enet->last_packet = NULL;
        if (!next_event(enet, &event))
            return false;
        const uint32_t peer = (uint32_t)(event.peer - enet->host->peers);
        enet->last_packet = event.packet;
        if (event.type == ENET_EVENT_TYPE_CONNECT) {
            configure_peer(enet, event.peer);
            *out = (fw_peer_event){.kind = FW_PEER_CONNECTED, .peer = peer};
        } else if (event.packet) {
            *out = (fw_peer_event){FW_PEER_MESSAGE, peer, event.packet->data,
                                   event.packet->dataLength};
        } else {
            *out = (fw_peer_event){.kind = FW_PEER_DISCONNECTED, .peer = peer};
        }
        if (!enet->peer_states[peer].dropped)
            return true;
    }
}

static void on_packet_freed(ENetPacket *packet)
{
    peer_state *s = packet->userData;
    s->queued -= packet->dataLength + PACKET_OVERHEAD;
    s->congestion.delivered += packet->dataLength;
}

static bool send_message(void *user, uint32_t peer, const void *bytes, size_t size, bool reliable)
{
    fw_enet *enet = user;
    if (peer >= enet->host->peerCount || enet->peer_states[peer].queued > FWI_MAX_QUEUED_BYTES)
        return false;
    ENetPacket *packet = enet_packet_create(bytes, size, reliable ? ENET_PACKET_FLAG_RELIABLE : 0);
    if (!packet)
        return false;
    packet->userData = &enet->peer_states[peer];
    packet->freeCallback = on_packet_freed;
    enet->peer_states[peer].queued += size + PACKET_OVERHEAD;
    if (enet_peer_send(&enet->host->peers[peer],
                       reliable ? FWI_RELIABLE_CHANNEL : FWI_DATAGRAM_CHANNEL, packet) == 0)
        return true;
    if (packet->referenceCount == 0)
        enet_packet_destroy(packet);
    return enet->host->peers[peer].state !=
           ENET_PEER_STATE_CONNECTED; /* a disconnect event follows */
}

static void drop_peer(void *user, uint32_t peer)
{
    fw_enet *enet = user;
    if (peer >= enet->host->peerCount)
        return;
    enet->peer_states[peer].dropped = true;
    enet_peer_timeout(&enet->host->peers[peer], 1, DISCONNECT_MS, DISCONNECT_MS);
    /* Before 1.3.14, ENet would free the datagrams that wait, and then send them. */
    enet_host_flush(enet->host);
    enet_peer_disconnect_later(&enet->host->peers[peer], 0);
}

static void flush_host(void *user)
{
    fw_enet *enet = user;
    ENetHost *host = enet->host;
    for (size_t i = 0; i < host->peerCount; i++)
        if (enet->peer_states[i].queued > 0)
            fwi_congestion_adjust(&enet->peer_states[i].congestion, &host->peers[i],
                                  enet->peer_states[i].queued);
    errno = 0;
    enet_host_flush(host);
    enet->refused |= errno == ECONNREFUSED;
    enet->stats.bytes_sent += host->totalSentData + (uint64_t)host->totalSentPackets * HEADER_BYTES;
    enet->stats.bytes_received +=
        host->totalReceivedData + (uint64_t)host->totalReceivedPackets * HEADER_BYTES;
    host->totalSentData = host->totalSentPackets = 0;
    host->totalReceivedData = host->totalReceivedPackets = 0;
}

fw_transport fw_enet_transport(fw_enet *enet)
{
    if (!enet)
        return (fw_transport){0};
    return (fw_transport){.receive = receive_event,
                          .send = send_message,
                          .drop = drop_peer,
                          .flush = flush_host,
                          .user = enet,
                          .reconnect = enet->listens ? NULL : reconnect,
                          .address = enet->name};
}

fw_enet_stats fw_enet_statistics(const fw_enet *enet)
{
    return enet ? enet->stats : (fw_enet_stats){0};
}
