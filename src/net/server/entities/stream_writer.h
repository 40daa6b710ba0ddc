/* Writes what one client is told of entities in one tick, and counts the bytes. */
#ifndef FWI_NET_SERVER_ENTITIES_STREAM_WRITER_H
#define FWI_NET_SERVER_ENTITIES_STREAM_WRITER_H

#include "net/server/entities/table.h"
#include "net/server/update_queue.h"

/* Start from the first four fields, with `changes` empty. */
typedef struct fwi_entity_writer {
    uint64_t tick;
    fw_vec3 anchor;
    fwi_link *link;
    fwi_writer *changes;

    fw_entity_id last_changed, last_posed;
    size_t sent_bytes; /* of datagrams, with their headers */
    size_t datagram_size;
    uint8_t datagram[FW_MAX_DATAGRAM];
} fwi_entity_writer;

/* Adds a pose to a datagram. Call it in order of id. */
void fwi_entity_write_pose(fwi_entity_writer *writer, const fwi_entity_slot *slot);

/* Adds a reliable change of the FWI_CHANGE_ `parts`. If it only leaves, `entity` may be NULL. */
void fwi_entity_write_change(fwi_entity_writer *writer, fw_entity_id id, const fwi_entity *entity,
                             unsigned parts);

/* Sends the last datagram, and queues the changes. Returns all the bytes that were used. */
size_t fwi_entity_writer_finish(fwi_entity_writer *writer, fwi_update_queue *updates);

#endif
