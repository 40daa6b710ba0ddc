/* The records that the server has sent to one client. With each the client holds all above it. */
#ifndef FWI_HELD_RECORDS_H
#define FWI_HELD_RECORDS_H

#include "codec/differences.h"

typedef struct fwi_held_record {
    fwi_record_key key;
    uint32_t bytes;   /* that it takes on the client; 0 in a free slot */
    uint8_t children; /* that the world has, whether or not the client holds them */
} fwi_held_record;

/* A hash table. Start from the allocator alone. */
typedef struct fwi_held_records {
    const fw_allocator *allocator;
    fwi_held_record *slots;
    size_t capacity, count;
    uint64_t bytes;
} fwi_held_records;

void fwi_held_destroy(fwi_held_records *held);

/* NULL if it is not held. Valid until a record is added or removed. */
const fwi_held_record *fwi_held_find(const fwi_held_records *held, fwi_record_key key);

/* Adds a record, or brings it up to date. False when out of memory. */
bool fwi_held_put(fwi_held_records *held, const fwi_record *record);

/* Removes all below it too. */
void fwi_held_remove(fwi_held_records *held, fwi_record_key key);

#endif
