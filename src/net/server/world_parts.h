/* The world's description as messages, encoded once for all the clients that download it. */
#ifndef FWI_NET_SERVER_WORLD_PARTS_H
#define FWI_NET_SERVER_WORLD_PARTS_H

#include <farwood/server.h>

#include "net/server/peer.h"

typedef struct fwi_world_parts {
    ZSTD_CCtx *compressor;
    fwi_writer welcome; /* the message that lists the parts */
    fwi_writer encoded; /* the message of each part, ready for a link */
    fwi_writer ends;    /* for each part a size_t: where it ends in `encoded` */
    uint32_t count;
} fwi_world_parts;

/* The parts that one client has asked for. Start from {0}. */
typedef struct fwi_part_request {
    uint8_t wanted[FWI_MAX_PARTS / 8];
    uint32_t next;
} fwi_part_request;

void fwi_world_parts_init(fwi_world_parts *parts, const fw_allocator *allocator);
void fwi_world_parts_destroy(fwi_world_parts *parts);

fw_result fwi_world_parts_encode(fwi_world_parts *parts, const fw_world *world,
                                 const fw_server_desc *desc, fw_error *error);

void fwi_world_parts_send_welcome(fwi_world_parts *parts, fwi_peer *peer);
void fwi_world_parts_read_request(const fwi_world_parts *parts, fwi_part_request *request,
                                  fwi_reader *in);

/* Queues the next of the requested parts, until the peer's window is full. */
void fwi_world_parts_send(const fwi_world_parts *parts, fwi_part_request *request, fwi_peer *peer);

#endif
