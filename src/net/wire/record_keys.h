/* Record keys as bytes. Each is written relative to `*last`, which starts as zero. */
#ifndef FWI_NET_WIRE_RECORD_KEYS_H
#define FWI_NET_WIRE_RECORD_KEYS_H

#include "codec/bytes.h"
#include "world/edits/record.h"

/* A world has records of blocks or of ground, but never both. */
static inline bool fwi_world_has_kind(const fw_world *world, fwi_record_kind kind)
{
    const bool blocks = fw_world_description(world)->ground == FW_GROUND_BLOCKS;
    return kind != (blocks ? FWI_GROUND_RECORD : FWI_BLOCK_RECORD);
}

void fwi_key_write(fwi_record_key key, fwi_record_key *last, fwi_writer *out);

/* Fails the reader unless `world` can have such a record. */
fwi_record_key fwi_key_read(const fw_world *world, fwi_record_key *last, fwi_reader *in);

#endif
