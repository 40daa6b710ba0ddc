/* The samples of a TIFF's first image. geotiff.c reads what they mean. */
#include "io/raster.h"

#include "base/maths.h"
#include "base/memory.h"
#include "io/geotiff.h"
#include "io/load.h"
#include "io/tiff_file.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>

/* Writers round FLT_MAX, the usual nodata, in many ways. No height comes near any of them. */
#define HUGE_SAMPLE 1e38

/* Larger strips are unpacked a row at a time. */
enum { LARGE_STRIP_BYTES = 1 << 18 };

typedef struct tiff_reader {
    fwi_tiff_file file;
    uint16_t format, bits, bands, compression;
    size_t stride; /* bytes from one sample of the first band to the next */
    double nodata;

    bool tiled, by_rows;
    uint32_t block_width, block_height; /* of a tile or a strip */
    uint32_t blocks_across;
    uint8_t *buffer; /* a row of blocks, one after another; or, by rows, one row */
    uint32_t held;   /* which row of blocks */
} tiff_reader;

static bool is_readable_sample(uint16_t format, uint16_t bits)
{
    if (format == SAMPLEFORMAT_IEEEFP)
        return bits == 32 || bits == 64;
    return (format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_INT) &&
           (bits == 8 || bits == 16 || bits == 32 || bits == 64);
}

static fw_result read_sample_type(tiff_reader *reader, fw_error *error)
{
    TIFF *tiff = reader->file.tiff;
    const char *path = reader->file.file->path;
    uint16_t planes = PLANARCONFIG_CONTIG, photometric = 0;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &reader->format);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &reader->bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &reader->bands);
    TIFFGetField(tiff, TIFFTAG_PLANARCONFIG, &planes);
    reader->compression = COMPRESSION_NONE;
    TIFFGetField(tiff, TIFFTAG_COMPRESSION, &reader->compression);
    TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &photometric);

    if (!is_readable_sample(reader->format, reader->bits))
        return FWI_FAIL(error, FW_ERROR_FORMAT,
                        "%s: has %u-bit samples of a type that is not read; save it with integers "
                        "of 8, 16, 32 or 64 bits, or floats of 32 or 64",
                        path, reader->bits);
    if (photometric == PHOTOMETRIC_YCBCR)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: is a YCbCr photograph, not a heightmap", path);
    if (!TIFFIsCODECConfigured(reader->compression))
        return FWI_FAIL(error, FW_ERROR_FORMAT,
                        "%s: uses compression scheme %u, which this libtiff lacks", path,
                        reader->compression);

    reader->stride =
        (size_t)(reader->bits / 8) * (planes == PLANARCONFIG_CONTIG ? reader->bands : 1);
    reader->nodata = fwi_geotiff_nodata(tiff);
    if (reader->format == SAMPLEFORMAT_IEEEFP && reader->bits == 32 &&
        fabs(reader->nodata) < HUGE_SAMPLE)
        reader->nodata = (float)reader->nodata;
    return FW_OK;
}

static uint64_t block_bytes(const tiff_reader *reader, uint32_t rows)
{
    return (uint64_t)reader->block_width * rows * reader->stride;
}

static fw_result read_layout(fwi_raster *raster, fw_error *error)
{
    tiff_reader *reader = raster->reader;
    TIFF *tiff = reader->file.tiff;
    uint32_t width = 0, height = 0;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    const fw_result result = fwi_raster_set_size(raster, width, height, error);
    if (result != FW_OK)
        return result;

    uint32_t across = width, down = 0;
    reader->tiled = TIFFIsTiled(tiff);
    if (reader->tiled) {
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &across);
        TIFFGetField(tiff, TIFFTAG_TILELENGTH, &down);
    } else {
        TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &down);
        down = fwi_minu(down, height);
    }
    if (across == 0 || down == 0 || across > FW_MAX_HEIGHTMAP_SIDE || down > FW_MAX_HEIGHTMAP_SIDE)
        return fwi_tiff_failure(&reader->file, error);
    reader->block_width = across;
    reader->block_height = down;
    reader->blocks_across = (width + across - 1) / across;
    return FW_OK;
}

/* A sparse file leaves out the blocks that are all nodata. */
static bool is_absent(const tiff_reader *reader, uint32_t block)
{
    TIFF *tiff = reader->file.tiff;
    return TIFFGetStrileOffset(tiff, block) == 0 && TIFFGetStrileByteCount(tiff, block) == 0;
}

/* The most bytes that one packed byte can stand for. Other schemes have no useful bound. */
static double best_ratio(uint16_t compression)
{
    switch (compression) {
    case COMPRESSION_NONE:
        return 1;
    case COMPRESSION_PACKBITS:
        return 64;
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE:
        return 1032;
    case COMPRESSION_LZW:
        return 4096;
    default:
        return INFINITY;
    }
}

/* Tiles are padded, but the last strip is short. */
static uint32_t rows_of(const fwi_raster *raster, uint32_t block)
{
    const tiff_reader *reader = raster->reader;
    const uint32_t rows = reader->block_height;
    return reader->tiled ? rows : fwi_minu(rows, raster->height - block * rows);
}

/* Checks all that it can before anything is allocated. */
static fw_result check_blocks(fwi_raster *raster, fw_error *error)
{
    const tiff_reader *reader = raster->reader;
    const uint64_t size = raster->file.size;
    const uint32_t count = reader->blocks_across *
                           ((raster->height + reader->block_height - 1) / reader->block_height);
    raster->empty = true;
    for (uint32_t block = 0; block < count; block++) {
        int no_offset = 0, no_length = 0;
        const uint64_t offset = TIFFGetStrileOffsetWithErr(reader->file.tiff, block, &no_offset);
        const uint64_t length = TIFFGetStrileByteCountWithErr(reader->file.tiff, block, &no_length);
        if (no_offset || no_length || offset > size || length > size - offset)
            return fwi_tiff_failure(&reader->file, error);
        if (is_absent(reader, block))
            continue;
        if ((double)block_bytes(reader, rows_of(raster, block)) >
            (double)size * best_ratio(reader->compression))
            return FWI_FAIL(error, FW_ERROR_FORMAT,
                            "%s: the TIFF is truncated or damaged: it is too short for the size "
                            "that it declares",
                            raster->file.path);
        raster->empty = false;
        raster->block_bytes = length > raster->block_bytes ? length : raster->block_bytes;
    }
    return FW_OK;
}

static uint64_t buffer_bytes(const tiff_reader *reader)
{
    return reader->blocks_across * block_bytes(reader, reader->by_rows ? 1 : reader->block_height);
}

/* libtiff gives single rows only from strips, and only in the order that they are stored in. */
static fw_result plan_reading(fwi_raster *raster, fw_error *error)
{
    tiff_reader *reader = raster->reader;
    reader->by_rows = !reader->tiled && !(raster->place.y_per_row > 0) &&
                      block_bytes(reader, reader->block_height) > LARGE_STRIP_BYTES;
    reader->held = UINT32_MAX;
    raster->block_bytes += buffer_bytes(reader);
    if (buffer_bytes(reader) > FWI_MAX_TIFF_BLOCK_BYTES)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "%s: a strip or a row of its tiles has %" PRIu64 " bytes, over the limit "
                        "of 1 GiB; save it with smaller tiles",
                        raster->file.path, buffer_bytes(reader));
    return FW_OK;
}

static double decode_sample(const tiff_reader *reader, const void *at)
{
    const bool is_signed = reader->format == SAMPLEFORMAT_INT;
    if (reader->format == SAMPLEFORMAT_IEEEFP)
        return reader->bits == 32 ? *(const float *)at : *(const double *)at;
    switch (reader->bits) {
    case 8:
        return is_signed ? (double)*(const int8_t *)at : (double)*(const uint8_t *)at;
    case 16:
        return is_signed ? (double)*(const int16_t *)at : (double)*(const uint16_t *)at;
    case 32:
        return is_signed ? (double)*(const int32_t *)at : (double)*(const uint32_t *)at;
    default:
        return is_signed ? (double)*(const int64_t *)at : (double)*(const uint64_t *)at;
    }
}

/* Brings a row, counted as stored, into the buffer. */
static bool fetch(const fwi_raster *raster, uint32_t row)
{
    tiff_reader *reader = raster->reader;
    TIFF *tiff = reader->file.tiff;
    const uint32_t down = row / reader->block_height;
    errno = 0; /* it tells lack of memory from damage */
    if (reader->by_rows)
        return is_absent(reader, down) || TIFFReadScanline(tiff, reader->buffer, row, 0) == 1;
    for (uint32_t i = 0; reader->held != down && i < reader->blocks_across; i++) {
        const uint32_t block = down * reader->blocks_across + i;
        const tmsize_t size = (tmsize_t)block_bytes(reader, rows_of(raster, block));
        uint8_t *out = reader->buffer + i * block_bytes(reader, reader->block_height);
        if (!is_absent(reader, block) &&
            (reader->tiled ? TIFFReadEncodedTile(tiff, block, out, size)
                           : TIFFReadEncodedStrip(tiff, block, out, size)) != size)
            return false;
    }
    reader->held = down;
    return true;
}

static void reverse(float *samples, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        const float sample = samples[i];
        samples[i] = samples[count - 1 - i];
        samples[count - 1 - i] = sample;
    }
}

static fw_result read_row(fwi_raster *raster, uint32_t z, float *out, fw_error *error)
{
    tiff_reader *reader = raster->reader;
    if (!reader->buffer)
        reader->buffer = fwi_alloc(&raster->source.desc.allocator, (size_t)buffer_bytes(reader));
    if (!reader->buffer)
        return FWI_NO_MEMORY(error, raster->file.path);
    const uint32_t row = raster->place.y_per_row > 0 ? raster->height - 1 - z : z;
    if (!fetch(raster, row))
        return fwi_tiff_failure(&reader->file, error);

    for (uint32_t i = 0; i < reader->blocks_across; i++) {
        const uint32_t left = i * reader->block_width;
        const uint32_t columns = fwi_minu(reader->block_width, raster->width - left);
        const uint32_t above =
            reader->by_rows ? 0 : i * reader->block_height + row % reader->block_height;
        const uint8_t *in = reader->buffer + block_bytes(reader, above);
        const bool absent =
            is_absent(reader, row / reader->block_height * reader->blocks_across + i);
        for (uint32_t x = 0; x < columns; x++) {
            const double value = absent ? NAN : decode_sample(reader, in + x * reader->stride);
            out[left + x] =
                fabs(value) < HUGE_SAMPLE && value != reader->nodata ? (float)value : NAN;
        }
    }
    if (raster->place.x_per_column < 0)
        reverse(out, raster->width);
    return FW_OK;
}

static void release(fwi_raster *raster)
{
    const tiff_reader *reader = raster->reader;
    fwi_tiff_close(&reader->file);
    fwi_free(raster->source.desc.allocator, reader->buffer);
}

static void report(const fwi_raster *raster)
{
    const tiff_reader *reader = raster->reader;
    if (reader->bands > 1)
        FWI_WARN(&raster->source.desc, "%s: has %u bands, and the first is taken as height",
                 raster->file.path, reader->bands);
    uint16_t orientation = ORIENTATION_TOPLEFT;
    TIFFGetField(reader->file.tiff, TIFFTAG_ORIENTATION, &orientation);
    if (orientation != ORIENTATION_TOPLEFT)
        FWI_WARN(&raster->source.desc,
                 "%s: its Orientation tag is ignored, so the map may be turned or mirrored",
                 raster->file.path);
}

fw_result fwi_raster_open_tiff(fwi_raster *raster, fw_error *error)
{
    tiff_reader *reader = fwi_raster_add_reader(raster, sizeof *reader);
    if (!reader)
        return FWI_NO_MEMORY(error, raster->file.path);
    raster->read_row = read_row;
    raster->release = release;
    fw_result result = fwi_tiff_open(&raster->file, &reader->file, error);
    if (result == FW_OK)
        result = read_sample_type(reader, error);
    if (result == FW_OK)
        result = read_layout(raster, error);
    if (result == FW_OK)
        result = check_blocks(raster, error);
    if (result != FW_OK)
        return result;

    if (reader->format == SAMPLEFORMAT_UINT && reader->bits <= 16)
        raster->top_level = (1 << reader->bits) - 1;
    report(raster);
    fwi_geotiff_place(reader->file.tiff, raster);
    return plan_reading(raster, error);
}
