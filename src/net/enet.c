/* The transport over ENet. */
#include <farwood/net.h>

#include "base/error.h"
#include "base/memory.h"

#include <enet/enet.h>

#include <errno.h>

enum { RELIABLE, UNRELIABLE, CHANNELS };
enum {
    MOST_QUEUED_BYTES = 1 << 20, /* for one peer; a server's own window is well below this */
    PACKET_OVERHEAD = 256,
    SOCKET_BUFFER_BYTES = 4 << 20,
    HEADER_BYTES = 28,   /* of IP and UDP */
    TIMEOUT_MS = 120000, /* its users have shorter ones of their own, where those suit */
    PARTING_MS = 2000,
    MOST_FAILURES = 256 /* in a row, so that a broken socket stalls nobody */
};

typedef struct seat {
    size_t queued;
    bool dropped;
} seat;

struct fw_enet {
    fw_allocator allocator;
    ENetHost *host;
    ENetPacket *held; /* the last that was received */
    fw_enet_stats stats;
    bool started;
    seat seats[];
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

static fw_result open_host(fw_enet *enet, const fw_enet_desc *desc, uint32_t peers, fw_error *error)
{
    const char *text = desc->address ? desc->address : "";
    ENetAddress address;
    const fw_result result = parse_address(text, desc->listen, &address, error);
    if (result != FW_OK)
        return result;
    const uint32_t ip = ENET_NET_TO_HOST_32(address.host);
    const bool loopback = ip >> 24 == 127;
    if (desc->listen && !loopback && !desc->beyond_loopback)
        return FWI_FAIL(error, FW_ERROR_REFUSED, "%s: other machines could reach it", text);

    /* A client of this machine's server is not open to others either. */
    const ENetAddress own = {loopback ? ENET_HOST_TO_NET_32(INADDR_LOOPBACK) : ENET_HOST_ANY, 0};
    enet->host = enet_host_create(desc->listen ? &address : &own, peers, CHANNELS, 0, 0);
    if (!enet->host)
        return FWI_FAIL(error, FW_ERROR_NETWORK, "%s: cannot %s: %s", *text ? text : "127.0.0.1",
                        desc->listen ? "listen" : "open a socket", strerror(errno));
    enet->host->maximumPacketSize = FW_MAX_MESSAGE;
    enet->host->maximumWaitingData = desc->listen ? 4 * FW_MAX_MESSAGE : MOST_QUEUED_BYTES;
    if (desc->listen) {
        enet_socket_set_option(enet->host->socket, ENET_SOCKOPT_RCVBUF, SOCKET_BUFFER_BYTES);
        address.port = enet->host->address.port;
    } else if (enet_host_connect(enet->host, &address, CHANNELS, 0)) {
        enet->host->duplicatePeers = 0; /* so nobody else can take the seat */
    } else {
        return FWI_NO_MEMORY(error, "the connection");
    }
    (void)snprintf(enet->stats.address, sizeof enet->stats.address, "%u.%u.%u.%u:%u", ip >> 24,
                   ip >> 16 & 255, ip >> 8 & 255, ip & 255, address.port);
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
    fw_enet *enet = fwi_alloc_zeroed(&own.allocator, sizeof *enet + peers * sizeof(seat));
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

void fw_enet_destroy(fw_enet *enet)
{
    if (!enet)
        return;
    /* Those that were dropped have had a last message, which a notice would make ENet discard. */
    for (size_t i = 0; enet->host && i < enet->host->peerCount; i++)
        if (!enet->seats[i].dropped)
            enet_peer_disconnect_now(&enet->host->peers[i], 0);
    enet_packet_destroy(enet->held);
    enet_host_destroy(enet->host);
    if (enet->started)
        enet_deinitialize();
    fwi_free(enet->allocator, enet);
}

/* ENet fails, and leaves the rest undone, at a datagram that is too long or cannot be sent. */
static bool next_event(ENetHost *host, ENetEvent *out)
{
    int result = -1;
    for (int tries = 0; result < 0 && tries < MOST_FAILURES; tries++)
        result = enet_host_service(host, out, 0);
    return result > 0;
}

static bool receive_event(void *user, fw_peer_event *out)
{
    fw_enet *enet = user;
    for (ENetEvent event;;) {
        enet_packet_destroy(enet->held);
        enet->held = NULL;
        if (!next_event(enet->host, &event))
            return false;
        const uint32_t peer = (uint32_t)(event.peer - enet->host->peers);
        enet->held = event.packet;
        if (event.type == ENET_EVENT_TYPE_CONNECT) {
            enet->seats[peer].dropped = false;
            enet_peer_timeout(event.peer, 0, TIMEOUT_MS, TIMEOUT_MS);
            /* By default ENet drops datagrams whenever the round trip wavers. */
            enet_peer_throttle_configure(event.peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                         ENET_PEER_PACKET_THROTTLE_SCALE, 0);
            *out = (fw_peer_event){.kind = FW_PEER_CONNECTED, .peer = peer};
        } else if (event.packet) {
            *out = (fw_peer_event){FW_PEER_MESSAGE, peer, event.packet->data,
                                   event.packet->dataLength};
        } else {
            *out = (fw_peer_event){.kind = FW_PEER_DISCONNECTED, .peer = peer};
        }
        if (!enet->seats[peer].dropped)
            return true;
    }
}

static void unqueue(ENetPacket *packet)
{
    ((seat *)packet->userData)->queued -= packet->dataLength + PACKET_OVERHEAD;
}

static bool send_message(void *user, uint32_t peer, const void *bytes, size_t size, bool reliable)
{
    fw_enet *enet = user;
    if (peer >= enet->host->peerCount || enet->seats[peer].queued > MOST_QUEUED_BYTES)
        return false;
    ENetPacket *packet = enet_packet_create(bytes, size, reliable ? ENET_PACKET_FLAG_RELIABLE : 0);
    if (!packet)
        return false;
    packet->userData = &enet->seats[peer];
    packet->freeCallback = unqueue;
    enet->seats[peer].queued += size + PACKET_OVERHEAD;
    if (enet_peer_send(&enet->host->peers[peer], reliable ? RELIABLE : UNRELIABLE, packet) == 0)
        return true;
    if (packet->referenceCount == 0)
        enet_packet_destroy(packet);
    return enet->host->peers[peer].state != ENET_PEER_STATE_CONNECTED; /* its event will tell */
}

static void drop_peer(void *user, uint32_t peer)
{
    fw_enet *enet = user;
    if (peer >= enet->host->peerCount)
        return;
    enet->seats[peer].dropped = true;
    enet_peer_timeout(&enet->host->peers[peer], 1, PARTING_MS, PARTING_MS);
    /* Before 1.3.14, ENet would free the datagrams that wait, and then send them. */
    enet_host_flush(enet->host);
    enet_peer_disconnect_later(&enet->host->peers[peer], 0);
}

static void flush_host(void *user)
{
    fw_enet *enet = user;
    ENetHost *host = enet->host;
    enet_host_flush(host);
    enet->stats.bytes_sent += host->totalSentData + (uint64_t)host->totalSentPackets * HEADER_BYTES;
    enet->stats.bytes_received +=
        host->totalReceivedData + (uint64_t)host->totalReceivedPackets * HEADER_BYTES;
    host->totalSentData = host->totalSentPackets = 0;
    host->totalReceivedData = host->totalReceivedPackets = 0;
}

fw_transport fw_enet_transport(fw_enet *enet)
{
    return (fw_transport){receive_event, send_message, drop_peer, flush_host, enet};
}

fw_enet_stats fw_enet_statistics(const fw_enet *enet)
{
    return enet->stats;
}
