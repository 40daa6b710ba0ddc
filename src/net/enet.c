/* The transport over ENet. */
#include <farwood/net.h>

#include "base/error.h"
#include "base/memory.h"
#include "net/congestion.h"
#include "net/link.h"

#include <ctype.h>
#include <errno.h>

enum { RELIABLE, UNRELIABLE, CHANNELS };
enum {
    MOST_QUEUED_BYTES = 2 * FWI_LARGEST_WINDOW, /* for one peer */
    /* ENet does not count the headers of UDP and IP. This leaves room for those of IPv6 too. */
    LARGEST_DATAGRAM = 1280 - 48,
    RECEIVED_AT_ONCE = 256, /* datagrams, by one call of ENet */
    PACKET_OVERHEAD = 256,
    SOCKET_BUFFER_BYTES = 4 << 20,
    HEADER_BYTES = 28,   /* of IP and UDP */
    TIMEOUT_MS = 120000, /* its users have shorter ones of their own, where those suit */
    PARTING_MS = 2000,
    MOST_FAILURES = 256 /* in a row, so that a broken socket stalls nobody */
};

typedef struct seat {
    size_t queued;
    fwi_congestion congestion;
    bool dropped;
} seat;

/*
 * A listener's answer to a datagram of a connection that it does not have, as after a restart. To
 * ENet it is a request to connect that is too short, so it is never answered itself.
 */
static const uint8_t reset_datagram[] = {0x0f, 0xff, 'R', 'S', 'T'};

struct fw_enet {
    fw_allocator allocator;
    ENetHost *host;
    ENetPacket *held; /* the last that was received */
    fw_enet_stats stats;
    ENetAddress address;
    char name[272]; /* the host as it was given, and the port */
    bool started, listens;
    bool refused; /* the server's machine says that nothing listens on the port */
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

static int answer_strangers(ENetHost *host, ENetEvent *event)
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

static int heed_reset(ENetHost *host, ENetEvent *event)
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

/* NULL on failure, with `errno` set. */
static ENetHost *create_host(const ENetAddress *address, uint32_t peers)
{
    ENetHost *host = enet_host_create(address, peers, CHANNELS, 0, 0);
    if (!host)
        return NULL;
    host->maximumPacketSize = FW_MAX_MESSAGE;
    host->mtu = LARGEST_DATAGRAM;
    for (size_t i = 0; i < peers; i++)
        host->peers[i].mtu = LARGEST_DATAGRAM;
    enet_socket_set_option(host->socket, ENET_SOCKOPT_RCVBUF, SOCKET_BUFFER_BYTES);
    enet_socket_set_option(host->socket, ENET_SOCKOPT_SNDBUF, SOCKET_BUFFER_BYTES);
    return host;
}

static bool is_loopback(const ENetAddress *address)
{
    return ENET_NET_TO_HOST_32(address->host) >> 24 == 127;
}

static ENetHost *listen_on(const ENetAddress *address, uint32_t peers)
{
    ENetHost *host = create_host(address, peers);
    if (host) {
        host->maximumWaitingData = 4 * FW_MAX_MESSAGE;
        host->intercept = answer_strangers;
    }
    return host;
}

static ENetHost *dial(const ENetAddress *address)
{
    /* A client of this machine's server is not open to others either. */
    const ENetAddress own = {
        is_loopback(address) ? ENET_HOST_TO_NET_32(INADDR_LOOPBACK) : ENET_HOST_ANY, 0};
    ENetHost *host = create_host(&own, 1);
    if (!host || !enet_host_connect(host, address, CHANNELS, 0)) {
        enet_host_destroy(host);
        return NULL;
    }
    host->maximumWaitingData = MOST_QUEUED_BYTES;
    host->duplicatePeers = 0; /* so nobody else can take the seat */
    host->intercept = heed_reset;
    return host;
}

/* A host's name is the same in any case, and with the default port or without. */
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
    if (desc->listen && !is_loopback(&enet->address) && !desc->beyond_loopback)
        return FWI_FAIL(error, FW_ERROR_REFUSED, "%s: other machines could reach it", text);
    enet->listens = desc->listen;
    enet->host = desc->listen ? listen_on(&enet->address, peers) : dial(&enet->address);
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

static void close_host(fw_enet *enet)
{
    /* Those that were dropped have had a last message, which a notice would make ENet discard. */
    for (size_t i = 0; enet->host && i < enet->host->peerCount; i++)
        if (!enet->seats[i].dropped)
            enet_peer_disconnect_now(&enet->host->peers[i], 0);
    enet_packet_destroy(enet->held);
    enet->held = NULL;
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

/* With a new socket, so that nothing that was meant for the old connection can end the new one. */
static bool reconnect(void *user)
{
    fw_enet *enet = user;
    ENetHost *host = dial(&enet->address);
    if (!host)
        return false;
    close_host(enet);
    enet->host = host;
    enet->seats[0] = (seat){0};
    enet->refused = false;
    return true;
}

/* ENet fails, and leaves the rest undone, at a datagram that is too long or cannot be sent. */
static bool next_event(fw_enet *enet, ENetEvent *out)
{
    ENetHost *host = enet->host;
    for (int tries = 0; tries < MOST_FAILURES; tries++) {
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
    seat *s = &enet->seats[peer - enet->host->peers];
    s->dropped = false;
    s->congestion = (fwi_congestion){0};
    if (peer->mtu > LARGEST_DATAGRAM) /* before 1.3.18 a listener takes whatever it is offered */
        peer->mtu = LARGEST_DATAGRAM;
    enet_peer_timeout(peer, 0, TIMEOUT_MS, TIMEOUT_MS);
    /* By default ENet drops datagrams whenever the round trip wavers. */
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
        enet_packet_destroy(enet->held);
        enet->held = NULL;
        if (!next_event(enet, &event))
            return false;
        const uint32_t peer = (uint32_t)(event.peer - enet->host->peers);
        enet->held = event.packet;
        if (event.type == ENET_EVENT_TYPE_CONNECT) {
            configure_peer(enet, event.peer);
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
    seat *s = packet->userData;
    s->queued -= packet->dataLength + PACKET_OVERHEAD;
    s->congestion.delivered += packet->dataLength;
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
    for (size_t i = 0; i < host->peerCount; i++)
        if (enet->seats[i].queued > 0)
            fwi_congestion_adjust(&enet->seats[i].congestion, &host->peers[i],
                                  enet->seats[i].queued);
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
    return enet->stats;
}
