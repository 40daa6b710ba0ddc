#include "io/png_file.h"

#include "base/error.h"
#include "io/png_codec.h"

#include <zlib.h>

enum {
    SIGNATURE_BYTES = 8,
    CHUNK_OVERHEAD = 12, /* length, type and checksum */
    HEADER_BYTES = SIGNATURE_BYTES + CHUNK_OVERHEAD + 13,
    MAX_BYTES = 1 << 30, /* of the file, and of its pixels: stb counts in ints */
    BEST_DEFLATE_RATIO = 1032
};

static uint32_t big_endian_at(const uint8_t *b)
{
    return (uint32_t)b[0] << 24 | (uint32_t)b[1] << 16 | (uint32_t)b[2] << 8 | b[3];
}

static fw_result damaged(const fwi_contents *file, const char *how, fw_error *error)
{
    return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: the PNG is %s", file->path, how);
}

static fw_result too_large(const char *path, fw_error *error)
{
    return FWI_FAIL(error, FW_ERROR_LIMIT,
                    "%s: exceeds the limit of 1 GiB for a picture, packed or unpacked", path);
}

fw_result fwi_picture_read(const fwi_file *file, const fw_allocator *allocator,
                           fwi_contents *out_contents, fw_error *error)
{
    if (file->size > MAX_BYTES)
        return too_large(file->path, error);
    return fwi_file_read_all(file, allocator, out_contents, error);
}

fw_result fwi_png_open(const fwi_contents *file, fwi_png *out_png, fw_error *error)
{
    const uint8_t *header = file->bytes;
    if (file->size < HEADER_BYTES)
        return damaged(file, "truncated", error);
    if (memcmp(header, "\x89PNG\r\n\x1a\n\0\0\0\rIHDR", 16) != 0)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: is not a PNG", file->path);
    *out_png = (fwi_png){.file = file,
                         .width = big_endian_at(header + 16),
                         .height = big_endian_at(header + 20),
                         .depth = header[24]};
    return FW_OK;
}

/* stb skips checksums, and would turn a flipped bit into wrong pixels. */
fw_result fwi_png_check(const fwi_png *png, fw_error *error)
{
    const fwi_contents *file = png->file;
    for (uint64_t at = SIGNATURE_BYTES; at + CHUNK_OVERHEAD <= file->size;) {
        const uint32_t length = big_endian_at(file->bytes + at);
        const uint8_t *type = file->bytes + at + 4;
        at += CHUNK_OVERHEAD + (uint64_t)length;
        if (at > file->size)
            break;
        if (crc32(0, type, 4 + length) != big_endian_at(type + 4 + length))
            return damaged(file, "damaged: a checksum is wrong", error);

        if (memcmp(type, "IEND", 4) == 0)
            return FW_OK;
    }
    return damaged(file, "truncated", error);
}

fw_result fwi_png_unpack(const fwi_png *png, void **out_pixels, fw_error *error)
{
    const fwi_contents *file = png->file;
    const uint64_t count = (uint64_t)png->width * png->height;
    if (count * 4 * (png->depth == 16 ? 2 : 1) > MAX_BYTES)
        return too_large(file->path, error);
    if (count * png->depth / 8 > (uint64_t)file->size * BEST_DEFLATE_RATIO)
        return damaged(file, "damaged: it is too short for the size that it declares", error);

    const fw_result result = fwi_picture_decode(file->bytes, (int)file->size, out_pixels);
    if (result == FW_ERROR_OUT_OF_MEMORY)
        return FWI_NO_MEMORY(error, file->path);
    return result == FW_OK ? FW_OK : damaged(file, "damaged: it cannot be unpacked", error);
}
