#include "store/sqlite/packing.h"

#include "base/error.h"
#include "store/sqlite/pager/checksum.h"

enum { PLAIN, PACKED };
enum { SHORTEST_PACKED = 128, LEVEL = 3 };

/* The checksum covers the key too, which exposes a row that turns up in the wrong place. */
static int64_t checksum_of(const fwi_row *row, const uint8_t *data, size_t size)
{
    uint64_t hash = fwi_hash_text(0, row->text ? row->text : "");
    for (int i = 0; i < fwi_row_numbers(row->table); i++)
        hash = fwi_hash(hash, (uint64_t)row->numbers[i]);
    return (int64_t)(fwi_checksum(hash, data, size) >> 1);
}

bool fwi_row_is_sound(const fwi_row *row, const fwi_stored_row *stored)
{
    return stored->size > 0 && checksum_of(row, stored->data, stored->size) == stored->checksum;
}

static fw_result unpack(fwi_packer *packer, const fwi_stored_row *stored, size_t most,
                        fwi_reader *out, fw_error *error)
{
    const uint8_t *data = stored->data + 1;
    const size_t length = stored->size - 1;
    const bool packed = stored->data[0] == PACKED;
    const unsigned long long size = packed ? ZSTD_getFrameContentSize(data, length) : length;
    if (stored->data[0] > PACKED || size > most)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "its packing is unknown, or it is too long");
    if (packed && !packer->decompressor)
        packer->decompressor = ZSTD_createDCtx();
    if (packed && (!packer->decompressor ||
                   !fwi_reserve(packer->allocator, &packer->bytes, 1 + (size_t)size)))
        return FWI_NO_MEMORY(error, "a record");
    if (packed && ZSTD_decompressDCtx(packer->decompressor, packer->bytes.data, (size_t)size, data,
                                      length) != size)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "it cannot be unpacked");
    *out = (fwi_reader){packed ? packer->bytes.data : data, (size_t)size, false};
    return FW_OK;
}

fw_result fwi_packer_unpack(fwi_packer *packer, const fwi_row *row, const fwi_stored_row *stored,
                            size_t most, fwi_reader *out, fw_error *error)
{
    *out = (fwi_reader){0};
    if (!stored)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "its part of the file is damaged");
    return fwi_row_is_sound(row, stored)
               ? unpack(packer, stored, most, out, error)
               : FWI_FAIL(error, FW_ERROR_FORMAT, "its checksum is wrong");
}

/* Packs into the buffer. Returns the size, or 0 when out of memory. */
static size_t pack(fwi_packer *packer, const void *bytes, size_t size)
{
    if (!fwi_reserve(packer->allocator, &packer->bytes, 1 + size))
        return 0;
    uint8_t *data = packer->bytes.data;
    if (size >= SHORTEST_PACKED && !packer->compressor)
        packer->compressor = ZSTD_createCCtx();
    if (size >= SHORTEST_PACKED && packer->compressor) {
        const size_t packed =
            ZSTD_compressCCtx(packer->compressor, data + 1, size - 1, bytes, size, LEVEL);
        data[0] = PACKED;
        if (!ZSTD_isError(packed))
            return 1 + packed;
    }
    data[0] = PLAIN;
    memcpy(data + 1, bytes, size);
    return 1 + size;
}

bool fwi_packer_pack(fwi_packer *packer, const fwi_row *row, const void *bytes, size_t size,
                     fwi_stored_row *out)
{
    const size_t packed = pack(packer, bytes, size);
    if (!packed)
        return false;
    *out =
        (fwi_stored_row){checksum_of(row, packer->bytes.data, packed), packer->bytes.data, packed};
    return true;
}

void fwi_packer_destroy(fwi_packer *packer)
{
    ZSTD_freeCCtx(packer->compressor);
    ZSTD_freeDCtx(packer->decompressor);
    fwi_free(*packer->allocator, packer->bytes.data);
}
