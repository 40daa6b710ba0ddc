/* The records that the server has sent to one client. With each, the client holds its ancestors. */
#ifndef FWI_NET_SERVER_HELD_RECORDS_H
#define FWI_NET_SERVER_HELD_RECORDS_H

#include "world/edits/record_map.h"

typedef struct fwi_held_record {
    fwi_record_key key;
    uint32_t bytes;   /* that it takes on the client */
    uint8_t children; /* that the world has, whether or not the client holds them */
} fwi_held_record;

typedef struct fwi_held_records {
    const fw_allocator *allocator;
    fwi_record_map map;
    uint64_t bytes;
} fwi_held_records;

void fwi_held_init(fwi_held_records *held, const fw_allocator *allocator);
void fwi_held_destroy(fwi_held_records *held);

/* NULL if the client does not hold it. Valid until a record is added or removed. */
const fwi_held_record *fwi_held_find(const fwi_held_records *held, fwi_record_key key);

/* Adds a record, or brings it up to date. False when out of memory. */
bool fwi_held_put(fwi_held_records *held, const fwi_record *record);

/* Removes a record and its descendants. */
void fwi_held_remove(fwi_held_records *held, fwi_record_key key);

static inline size_t fwi_held_count(const fwi_held_records *held)
{
    return held->map.count;
}

#endif
