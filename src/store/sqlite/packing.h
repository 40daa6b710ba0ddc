/* Turns a row's bytes into what its table holds and back: zstd, and a checksum. */
#ifndef FWI_PACKING_H
#define FWI_PACKING_H

#include "store/sqlite/row.h"

#include <zstd.h>

/* Initialise it with only the allocator set. What it gives is valid until its next call. */
typedef struct fwi_packer {
    const fw_allocator *allocator;
    ZSTD_CCtx *compressor;
    ZSTD_DCtx *decompressor;
    fwi_buffer bytes;
} fwi_packer;

void fwi_packer_destroy(fwi_packer *packer);

/* False when out of memory. */
bool fwi_packer_pack(fwi_packer *packer, const fwi_row *row, const void *bytes, size_t size,
                     fwi_stored_row *out);

/* FW_ERROR_FORMAT if `stored` is NULL, is not sound, or unpacks to more than `most` bytes. */
fw_result fwi_packer_unpack(fwi_packer *packer, const fwi_row *row, const fwi_stored_row *stored,
                            size_t most, fwi_reader *out, fw_error *error);

/* Whether the checksum is right. */
bool fwi_row_is_sound(const fwi_row *row, const fwi_stored_row *stored);

#endif
