/* The server's entities: their modules, and what the server calls of them. */
#ifndef FWI_NET_SERVER_ENTITIES_ENTITIES_H
#define FWI_NET_SERVER_ENTITIES_ENTITIES_H

#include "net/server/entities/movers.h"
#include "net/server/entities/rewind.h"
#include "net/server/entities/storage.h"
#include "net/wire/event_queue.h"

typedef struct fwi_entities {
    fw_entities_desc desc; /* with its defaults */
    fwi_event_queue *events;
    fwi_entity_table table;
    fwi_entity_storage storage;
    fwi_searches searches;
    fwi_entity_movers movers;
    fwi_past past;
    fwi_entity_sender sender;
    fwi_buffer visited; /* a stack of the ids that visits have yet to show */
    size_t visited_count;
} fwi_entities;

/*
 * `entities` must be zeroed, and `desc` and `events` must outlive it. `storage` may be NULL.
 * Destroy it even after a failure, or if it was never started.
 */
fw_result fwi_entities_start(fwi_entities *entities, const fw_world *world, fwi_preparer *preparer,
                             const fw_server_desc *desc, const fw_storage *storage,
                             fwi_event_queue *events, fw_error *error);
void fwi_entities_destroy(fwi_entities *entities);

/* Call it after the players have moved, and before their updates are sent. */
void fwi_entities_tick(fwi_entities *entities, const fwi_sessions *sessions, uint64_t tick);

void fwi_entities_remove(fwi_entities *entities, fwi_entity *entity);

/* Wakes an entity that sleeps, if a player is near it. */
void fwi_entities_wake_if_watched(fwi_entities *entities, fwi_entity *entity);

#endif
