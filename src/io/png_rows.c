#include "io/png_rows.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"

#include <zlib.h>

enum {
    SIGNATURE_BYTES = 8,
    CHUNK_HEAD = 8, /* length and type */
    CHUNK_TAIL = 4, /* checksum */
    HEADER_BYTES = SIGNATURE_BYTES + CHUNK_HEAD + 13 + CHUNK_TAIL,
    INPUT_BYTES = 16384,
    BEST_DEFLATE_RATIO = 1032,
    PASSES = 7,
    MARGIN = 8 /* zeros before a row, which filters read as the pixel to its left */
};

enum { GREY = 0, RGB = 2, PALETTE = 3, GREY_ALPHA = 4, RGB_ALPHA = 6 };
enum { FILTER_NONE, FILTER_LEFT, FILTER_ABOVE, FILTER_MEAN, FILTER_PAETH };

/* The pixels that a pass has. */
typedef struct lattice {
    uint8_t left, top, step_x, step_z;
} lattice;

/* Passes lie one after another, but a row needs several. So each has its own place in the file. */
typedef struct pass {
    lattice at;
    uint32_t columns;
    size_t row_bytes;
    uint8_t *memory, *row, *above;
    z_stream stream;
    uint64_t offset;
    uint32_t left_in_chunk;
    uint8_t input[INPUT_BYTES];
} pass;

struct fwi_png_rows {
    const fwi_file *file;
    fw_allocator allocator;
    fwi_png_header header;
    uint32_t channels, next_row;
    uint8_t palette[256][3], opacities[256];
    bool has_palette, has_key;
    uint16_t key[3]; /* the colour that is transparent */
    uint32_t pass_count;
    pass passes[];
};

static uint32_t big_endian_at(const uint8_t *b, size_t size)
{
    uint32_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | b[i];
    return value;
}

static fw_result damaged(const fwi_file *file, const char *how, fw_error *error)
{
    return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: the PNG is damaged: %s", file->path, how);
}

/* 0 if there is no such type of PNG. */
static uint32_t channels_of(const fwi_png_header *header)
{
    const bool narrow = header->depth == 1 || header->depth == 2 || header->depth == 4;
    if (!narrow && header->depth != 8 && header->depth != 16)
        return 0;
    switch (header->colour_type) {
    case GREY:
        return 1;
    case PALETTE:
        return header->depth != 16;
    case GREY_ALPHA:
        return 2;
    case RGB:
        return 3;
    default:
        return header->colour_type == RGB_ALPHA ? 4 : 0;
    }
}

fw_result fwi_png_header_read(const fwi_file *file, fwi_png_header *out, fw_error *error)
{
    uint8_t bytes[HEADER_BYTES];
    const fw_result result = fwi_file_read_at(file, 0, bytes, sizeof bytes, error);
    if (result != FW_OK)
        return result;
    if (memcmp(bytes, "\x89PNG\r\n\x1a\n\0\0\0\rIHDR", 16) != 0)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: is not a PNG", file->path);
    *out = (fwi_png_header){.width = big_endian_at(bytes + 16, 4),
                            .height = big_endian_at(bytes + 20, 4),
                            .depth = bytes[24],
                            .colour_type = bytes[25],
                            .interlaced = bytes[28]};
    if (channels_of(out) == 0 || bytes[26] || bytes[27] || bytes[28] > 1)
        return damaged(file, "its header names no known type", error);
    return FW_OK;
}

/* `data` has the chunk's first INPUT_BYTES at most. */
static void note_chunk(fwi_png_rows *png, const uint8_t *type, const uint8_t *data, uint32_t length)
{
    if (memcmp(type, "PLTE", 4) == 0 && length <= sizeof png->palette) {
        memcpy(png->palette, data, length);
        png->has_palette = true;
    }
    if (memcmp(type, "tRNS", 4) != 0)
        return;
    if (png->header.colour_type == PALETTE) {
        memcpy(png->opacities, data, fwi_minu(length, sizeof png->opacities));
    } else if (png->channels % 2 && length == 2 * png->channels) {
        png->has_key = true;
        for (size_t c = 0; c < 3; c++)
            png->key[c] = (uint16_t)(big_endian_at(data + 2 * (c % png->channels), 2) &
                                     ((1u << png->header.depth) - 1));
    }
}

/* Reads on from the chunk's head. */
static fw_result check_chunk(fwi_png_rows *png, const uint8_t head[CHUNK_HEAD], fw_error *error)
{
    uint8_t *data = png->passes[0].input, tail[CHUNK_TAIL];
    const uint32_t length = big_endian_at(head, 4);
    uLong checksum = crc32(0, head + 4, 4);
    fw_result result = FW_OK;
    for (uint32_t left = length, size; left > 0 && result == FW_OK; left -= size) {
        size = fwi_minu(left, INPUT_BYTES);
        result = fwi_file_read(png->file, data, size, error);
        checksum = crc32(checksum, data, size);
    }
    if (result == FW_OK)
        result = fwi_file_read(png->file, tail, sizeof tail, error);
    if (result != FW_OK)
        return result;
    if (checksum != big_endian_at(tail, sizeof tail))
        return damaged(png->file, "a checksum is wrong", error);
    note_chunk(png, head + 4, data, length);
    return FW_OK;
}

static fw_result check_chunks(fwi_png_rows *png, fw_error *error)
{
    uint8_t head[CHUNK_HEAD];
    fw_result result = fwi_file_read_at(png->file, SIGNATURE_BYTES, head, sizeof head, error);
    while (result == FW_OK) {
        result = check_chunk(png, head, error);
        if (result != FW_OK || memcmp(head + 4, "IEND", 4) == 0)
            break;
        result = fwi_file_read(png->file, head, sizeof head, error);
    }
    if (result == FW_OK && png->header.colour_type == PALETTE && !png->has_palette)
        return damaged(png->file, "its palette is missing", error);
    return result;
}

/* Gives the stream the next bytes of IDAT chunks. */
static fw_result refill(const fwi_file *file, pass *p, fw_error *error)
{
    while (p->left_in_chunk == 0) {
        uint8_t head[CHUNK_HEAD];
        const fw_result result =
            fwi_file_read_at(file, p->offset + CHUNK_TAIL, head, sizeof head, error);
        if (result != FW_OK)
            return result;
        if (memcmp(head + 4, "IEND", 4) == 0)
            return damaged(file, "its pixels end early", error);
        p->offset += CHUNK_TAIL + CHUNK_HEAD;
        if (memcmp(head + 4, "IDAT", 4) == 0)
            p->left_in_chunk = big_endian_at(head, 4);
        else
            p->offset += big_endian_at(head, 4);
    }
    const uint32_t size = fwi_minu(p->left_in_chunk, INPUT_BYTES);
    p->stream.next_in = p->input;
    p->stream.avail_in = size;
    p->left_in_chunk -= size;
    p->offset += size;
    return fwi_file_read_at(file, p->offset - size, p->input, size, error);
}

static fw_result unpack(const fwi_file *file, pass *p, uint8_t *out, size_t size, fw_error *error)
{
    p->stream.next_out = out;
    p->stream.avail_out = (uInt)size;
    for (;;) {
        const int code = inflate(&p->stream, Z_NO_FLUSH);
        if (code == Z_MEM_ERROR)
            return FWI_NO_MEMORY(error, file->path);
        if (p->stream.avail_out == 0)
            return FW_OK;
        if (code != Z_OK && code != Z_BUF_ERROR)
            return damaged(file, "it cannot be unpacked", error);
        const fw_result result = refill(file, p, error);
        if (result != FW_OK)
            return result;
    }
}

static void *allocate_for_zlib(void *allocator, uInt count, uInt size)
{
    return fwi_alloc(allocator, (size_t)count * size);
}

static void release_for_zlib(void *allocator, void *block)
{
    fwi_free(*(const fw_allocator *)allocator, block);
}

static uint32_t count_from(uint32_t first, uint32_t step, uint32_t end)
{
    return (end + step - 1 - first) / step;
}

/* `start` is where the pass lies in the unpacked bytes. */
static fw_result open_pass(fwi_png_rows *png, pass *p, uint64_t start, fw_error *error)
{
    const size_t size = MARGIN + p->row_bytes;
    p->offset = HEADER_BYTES - CHUNK_TAIL;
    p->stream = (z_stream){
        .zalloc = allocate_for_zlib, .zfree = release_for_zlib, .opaque = &png->allocator};
    p->memory = fwi_alloc_zeroed(&png->allocator, 2 * size);
    if (!p->memory || inflateInit(&p->stream) != Z_OK)
        return FWI_NO_MEMORY(error, png->file->path);
    p->row = p->memory + MARGIN;
    p->above = p->row + size;

    fw_result result = FW_OK;
    for (size_t skipped; start > 0 && result == FW_OK; start -= skipped) {
        skipped = start < 2 * size ? (size_t)start : 2 * size;
        result = unpack(png->file, p, p->memory, skipped, error);
    }
    memset(p->memory, 0, 2 * size);
    return result;
}

static fw_result open_passes(fwi_png_rows *png, fw_error *error)
{
    static const lattice adam7[PASSES] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                          {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    const fwi_png_header *header = &png->header;
    fw_result result = FW_OK;
    uint64_t start = 0;
    for (uint32_t i = 0; i < png->pass_count && result == FW_OK; i++) {
        pass *p = &png->passes[i];
        p->at = header->interlaced ? adam7[i] : (lattice){0, 0, 1, 1};
        p->columns = count_from(p->at.left, p->at.step_x, header->width);
        p->row_bytes = ((size_t)p->columns * png->channels * header->depth + 7) / 8;
        if (p->columns == 0)
            continue;
        result = open_pass(png, p, start, error);
        start += (uint64_t)count_from(p->at.top, p->at.step_z, header->height) * (1 + p->row_bytes);
    }
    return result;
}

fw_result fwi_png_rows_open(const fwi_file *file, const fwi_png_header *header,
                            const fw_allocator *allocator, fwi_png_rows **out, fw_error *error)
{
    const uint32_t pass_count = header->interlaced ? PASSES : 1;
    fwi_png_rows *png = *out = fwi_alloc_zeroed(allocator, sizeof *png + pass_count * sizeof(pass));
    if (!png)
        return FWI_NO_MEMORY(error, file->path);
    png->file = file;
    png->allocator = *allocator;
    png->header = *header;
    png->channels = channels_of(header);
    png->pass_count = pass_count;
    memset(png->opacities, UINT8_MAX, sizeof png->opacities);

    const fw_result result = check_chunks(png, error);
    if (result != FW_OK)
        return result;
    const uint64_t bits = (uint64_t)header->width * header->height * png->channels * header->depth;
    if (bits / 8 / BEST_DEFLATE_RATIO > file->size)
        return damaged(file, "it is too short for the size that it declares", error);
    return open_passes(png, error);
}

static int paeth(int left, int above, int corner)
{
    const int to_left = abs(above - corner), to_above = abs(left - corner);
    const int to_corner = abs(left + above - 2 * corner);
    const int other = to_above <= to_corner ? above : corner;
    return to_left <= to_above && to_left <= to_corner ? left : other;
}

/* `pixel` is in bytes, and at least 1. */
static void unfilter(const pass *p, uint8_t filter, size_t pixel)
{
    uint8_t *row = p->row;
    const uint8_t *left = row - pixel, *above = p->above, *corner = above - pixel;
    const size_t size = p->row_bytes;
    for (size_t i = 0; filter == FILTER_LEFT && i < size; i++)
        row[i] = (uint8_t)(row[i] + left[i]);
    for (size_t i = 0; filter == FILTER_ABOVE && i < size; i++)
        row[i] = (uint8_t)(row[i] + above[i]);
    for (size_t i = 0; filter == FILTER_MEAN && i < size; i++)
        row[i] = (uint8_t)(row[i] + (left[i] + above[i]) / 2);
    for (size_t i = 0; filter == FILTER_PAETH && i < size; i++)
        row[i] = (uint8_t)(row[i] + paeth(left[i], above[i], corner[i]));
}

static uint16_t value_at(const uint8_t *row, size_t index, uint32_t depth)
{
    if (depth == 16)
        return (uint16_t)big_endian_at(row + 2 * index, 2);
    const size_t bit = index * depth;
    return (uint16_t)((uint32_t)row[bit / 8] >> (8 - depth - bit % 8) & ((1u << depth) - 1));
}

static void spread(const fwi_png_rows *png, const pass *p, fwi_png_pixel *out)
{
    const uint32_t depth = png->header.depth, channels = png->channels;
    const uint32_t scale = depth < 8 ? UINT8_MAX / ((1u << depth) - 1) : 1;
    const bool indexed = png->header.colour_type == PALETTE;
    for (size_t i = 0; i < p->columns; i++) {
        const size_t at = i * channels;
        const uint16_t first = value_at(p->row, at, depth);
        const uint16_t rgb[3] = {first, channels < 3 ? first : value_at(p->row, at + 1, depth),
                                 channels < 3 ? first : value_at(p->row, at + 2, depth)};
        uint16_t *pixel = out[p->at.left + i * p->at.step_x];
        for (size_t c = 0; c < 3; c++)
            pixel[c] = (uint16_t)(indexed ? png->palette[first][c] : rgb[c] * scale);
        if (indexed)
            pixel[3] = png->opacities[first];
        else if (channels % 2 == 0)
            pixel[3] = value_at(p->row, at + channels - 1, depth);
        else
            pixel[3] = png->has_key && memcmp(rgb, png->key, sizeof rgb) == 0 ? 0 : UINT16_MAX;
    }
}

fw_result fwi_png_rows_next(fwi_png_rows *png, fwi_png_pixel *out, fw_error *error)
{
    const uint32_t z = png->next_row++;
    for (pass *p = png->passes; p < png->passes + png->pass_count; p++) {
        if (p->columns == 0 || z % p->at.step_z != p->at.top)
            continue;
        uint8_t *row = p->above;
        p->above = p->row;
        p->row = row;
        const fw_result result = unpack(png->file, p, row - 1, 1 + p->row_bytes, error);
        if (result != FW_OK)
            return result;
        const uint8_t filter = row[-1];
        row[-1] = 0;
        if (filter > FILTER_PAETH)
            return damaged(png->file, "a row names no known filter", error);
        unfilter(p, filter, (png->channels * png->header.depth + 7) / 8);
        spread(png, p, out);
    }
    return FW_OK;
}

void fwi_png_rows_close(fwi_png_rows *png)
{
    if (!png)
        return;
    for (pass *p = png->passes; p < png->passes + png->pass_count; p++) {
        inflateEnd(&p->stream); /* harmless if it never began */
        fwi_free(png->allocator, p->memory);
    }
    fwi_free(png->allocator, png);
}
