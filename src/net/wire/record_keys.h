/* Record keys as bytes. Each is written relative to `*last`, which starts as zero. */
#ifndef FWI_NET_WIRE_RECORD_KEYS_H
#define FWI_NET_WIRE_RECORD_KEYS_H

#include "codec/bytes.h"
#include "world/edits/record.h"

/* A world has records of blocks and their data, or of ground. Private data stays on the server. */
static inline bool fwi_kind_is_sent(const fw_world *world, fwi_record_kind kind)
{
    const bool blocks = fw_world_description(world)->ground == FW_GROUND_BLOCKS;
    if (kind == FWI_BLOCK_RECORD || kind == FWI_PUBLIC_DATA_RECORD)
        return blocks;
    return kind == FWI_TREE_RECORD || kind == FWI_CANOPY_RECORD ||
           (fwi_kind_is_on_lattice(kind) && !blocks);
}

void fwi_key_write(fwi_record_key key, fwi_record_key *last, fwi_writer *out);

/* Fails the reader unless a server of `world` can send such a record. */
fwi_record_key fwi_key_read(const fw_world *world, fwi_record_key *last, fwi_reader *in);

#endif
