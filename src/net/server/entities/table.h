/* All the entities that are in memory: by id, by square, and in a slot while they are awake. */
#ifndef FWI_NET_SERVER_ENTITIES_TABLE_H
#define FWI_NET_SERVER_ENTITIES_TABLE_H

#include "net/server/entities/entity.h"
#include "net/server/entities/squares.h"
#include "world/ground/preparer.h"

/*
 * An entity that is awake or has just gone, as of the last tick. Each client's stream reads these
 * many times over, so they are small and lie side by side.
 */
typedef struct fwi_entity_slot {
    fwi_entity *entity; /* NULL if the slot is free, and then `id` is 0 */
    fw_entity_id id;
    fw_vec3 position;
    uint32_t look;       /* as fwi_look_pack() gives it */
    uint32_t moved_tick; /* the low bits of the last tick in which those two changed */
    uint32_t data_revision;
    uint32_t mark; /* for the stream that is being written */
    uint16_t data_size;
    uint8_t motion; /* an fw_entity_motion */
    bool solid, gone;
    bool turned; /* the host has changed its yaw or pitch since, however slightly */
} fwi_entity_slot;

typedef struct fwi_entity_table {
    const fw_world *world;
    const fw_allocator *allocator;
    fwi_preparer *preparer; /* an entity stays still where the land is not ready */
    fw_collider *collider;  /* these two are made for the first entity that moves by itself */
    fw_bodies *bodies;

    fwi_pointer_map by_id; /* without those that are gone */
    fwi_squares squares;
    fwi_buffer slots;
    uint32_t slot_end;   /* above every slot that is in use */
    uint32_t first_free; /* no slot below it is free */
    uint32_t awake;

    uint64_t tick;
    uint64_t newcomer_tick; /* the latest of any square */
    fw_entity_id next_id;
    double widest;       /* the greatest reach of any entity's shape */
    double longest_move; /* on the map, by the host since the last tick */

    bool has_storage;
    fwi_square roamers;   /* stands for the saved entities that never sleep, and has no members */
    fwi_square *unstored; /* the list of the squares that have a `store_tick` */
    uint64_t store_tick;  /* the earliest of those, or 0 */
} fwi_entity_table;

void fwi_entity_table_init(fwi_entity_table *table, const fw_world *world, bool has_storage);

/* No entity may have a route. */
void fwi_entity_table_destroy(fwi_entity_table *table);

/* The pointer is valid until an entity is added or wakes. */
static inline fwi_entity_slot *fwi_slot_at(const fwi_entity_table *table, uint32_t slot)
{
    return (fwi_entity_slot *)table->slots.data + slot;
}

/* The entity that is awake in a slot, or NULL. */
static inline fwi_entity *fwi_awake_in(const fwi_entity_table *table, uint32_t slot)
{
    const fwi_entity_slot *at = fwi_slot_at(table, slot);
    return at->gone ? NULL : at->entity;
}

static inline fwi_entity *fwi_entity_find(const fwi_entity_table *table, fw_entity_id id)
{
    return fwi_pointer_map_find(&table->by_id, id);
}

/* Takes over an entity that has an id, even when it fails. One that never sleeps is awake. */
fw_result fwi_entity_insert(fwi_entity_table *table, fwi_entity *entity, bool awake,
                            fw_error *error);

/*
 * It must have no route. An entity that is awake is only marked as gone, and keeps its slot until
 * fwi_entity_discard(). So loops over the slots and the squares are not disturbed.
 */
void fwi_entity_remove(fwi_entity_table *table, fwi_entity *entity);
void fwi_entity_discard(fwi_entity_table *table, fwi_entity *entity);

/* When out of memory it sleeps on, and the result is false. */
bool fwi_entity_wake(fwi_entity_table *table, fwi_entity *entity);

/* It must have no route. */
void fwi_entity_sleep(fwi_entity_table *table, fwi_entity *entity);

/* Does the work of fw_server_set_entity(), for values that have been checked. */
fw_result fwi_entity_change(fwi_entity_table *table, fwi_entity *entity, const fw_entity *given,
                            fw_error *error);

/*
 * These have a saved entity stored: by the next commit, or within some seconds. The second is for
 * what changes all the time, such as where a mover has walked to.
 */
void fwi_entity_store_next(fwi_entity_table *table, const fwi_entity *entity);
void fwi_entity_store_later(fwi_entity_table *table, const fwi_entity *entity);
void fwi_square_store_next(fwi_entity_table *table, fwi_square *square);

/* Brings a slot, and the square of its entity, up to date at the end of a tick. */
void fwi_entity_publish(fwi_entity_table *table, fwi_entity_slot *slot);

/* It must not add, move or wake any entity. */
typedef void (*fwi_slot_visitor)(void *user, fwi_entity *entity);

/* Visits every entity that is awake in those squares, and perhaps some others. */
void fwi_entities_visit(const fwi_entity_table *table, fwi_square_range range,
                        fwi_slot_visitor visit, void *user);

#endif
