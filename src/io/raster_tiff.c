/* The samples of a TIFF's first image. geotiff.c reads what they mean. */
#include "io/raster.h"

#include "base/memory.h"
#include "io/geotiff.h"
#include "io/load.h"

#include <math.h>

/* Writers round FLT_MAX, the usual nodata, in many ways. No height comes near any of them. */
#define HUGE_SAMPLE 1e38

/* A tile may be larger than its image, but only a damaged one by this many bytes. */
#define MAX_TILE_EXCESS (UINT64_C(1) << 28)

typedef struct tiff_reader {
    const fwi_raster_source *source;
    TIFF *tiff;
    char complaint[256]; /* libtiff's first */
    bool lost_tag;

    uint16_t format, bits, bands;
    size_t stride; /* bytes from one sample of the first band to the next */
    bool tiled;
    uint32_t block_width, block_height; /* of a tile or a strip */
    uint32_t blocks_across, block_count;
    double nodata;
} tiff_reader;

#if TIFFLIB_VERSION >= 20221213 /* 4.5 */

FWI_PRINTF(4, 0)
static int note_error(TIFF *tiff, void *user, const char *module, const char *format,
                      va_list arguments)
{
    (void)tiff;
    (void)module;
    tiff_reader *reader = user;
    if (!reader->complaint[0])
        (void)vsnprintf(reader->complaint, sizeof reader->complaint, format, arguments);
    return 1;
}

/* libtiff only warns of a tag that is cut off, but without it the scale would be wrong. */
FWI_PRINTF(4, 0)
static int note_warning(TIFF *tiff, void *user, const char *module, const char *format,
                        va_list arguments)
{
    if (!strstr(format, "IO error"))
        return 1;
    ((tiff_reader *)user)->lost_tag = true;
    return note_error(tiff, user, module, format, arguments);
}

static TIFF *open_tiff(tiff_reader *reader, const char *mode)
{
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return NULL;
    TIFFOpenOptionsSetErrorHandlerExtR(options, note_error, reader);
    TIFFOpenOptionsSetWarningHandlerExtR(options, note_warning, reader);
    TIFF *tiff = TIFFOpenExt(reader->source->file.path, mode, options);
    TIFFOpenOptionsFree(options);
    return tiff;
}

#else

/* These versions have only global handlers, which are the host's to set. */
static TIFF *open_tiff(tiff_reader *reader, const char *mode)
{
    return TIFFOpen(reader->source->file.path, mode);
}

#endif

static fw_result damaged(const tiff_reader *reader, fw_error *error)
{
    return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: the TIFF is truncated or damaged%s%s",
                    reader->source->file.path, reader->complaint[0] ? ": " : "", reader->complaint);
}

static bool is_readable_sample(uint16_t format, uint16_t bits)
{
    if (format == SAMPLEFORMAT_IEEEFP)
        return bits == 32 || bits == 64;
    return (format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_INT) &&
           (bits == 8 || bits == 16 || bits == 32 || bits == 64);
}

static fw_result read_sample_type(tiff_reader *reader, fw_error *error)
{
    TIFF *tiff = reader->tiff;
    const char *path = reader->source->file.path;
    uint16_t planes = PLANARCONFIG_CONTIG, compression = COMPRESSION_NONE, photometric = 0;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &reader->format);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &reader->bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &reader->bands);
    TIFFGetField(tiff, TIFFTAG_PLANARCONFIG, &planes);
    TIFFGetField(tiff, TIFFTAG_COMPRESSION, &compression);
    TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &photometric);

    if (!is_readable_sample(reader->format, reader->bits))
        return FWI_FAIL(error, FW_ERROR_FORMAT,
                        "%s: has %u-bit samples of a type that is not read; save it with integers "
                        "of 8, 16, 32 or 64 bits, or floats of 32 or 64",
                        path, reader->bits);
    if (photometric == PHOTOMETRIC_YCBCR)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: is a YCbCr photograph, not a heightmap", path);
    if (!TIFFIsCODECConfigured(compression))
        return FWI_FAIL(error, FW_ERROR_FORMAT,
                        "%s: uses compression scheme %u, which this libtiff lacks", path,
                        compression);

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

/* Checks all that it can before the raster is allocated. */
static fw_result read_layout(tiff_reader *reader, fwi_raster *raster, fw_error *error)
{
    TIFF *tiff = reader->tiff;
    uint32_t width = 0, height = 0;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    const fw_result result = fwi_raster_set_size(reader->source, raster, width, height, error);
    if (result != FW_OK)
        return result;

    uint32_t across = width, down = 0;
    reader->tiled = TIFFIsTiled(tiff);
    if (reader->tiled) {
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &across);
        TIFFGetField(tiff, TIFFTAG_TILELENGTH, &down);
    } else {
        TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &down);
        down = down < height ? down : height;
    }
    if (across == 0 || down == 0 || across > FW_MAX_HEIGHTMAP_SIDE || down > FW_MAX_HEIGHTMAP_SIDE)
        return damaged(reader, error);
    reader->block_width = across;
    reader->block_height = down;
    reader->blocks_across = (width + across - 1) / across;
    reader->block_count = reader->blocks_across * ((height + down - 1) / down);
    const uint64_t image_bytes = (uint64_t)width * height * reader->stride;
    if (block_bytes(reader, down) > image_bytes + MAX_TILE_EXCESS)
        return damaged(reader, error);

    const uint64_t size = reader->source->file.size;
    for (uint32_t block = 0; block < reader->block_count; block++) {
        int failed = 0;
        const uint64_t offset = TIFFGetStrileOffsetWithErr(tiff, block, &failed);
        if (failed || offset > size || TIFFGetStrileByteCount(tiff, block) > size - offset)
            return damaged(reader, error);
    }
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

static uint32_t least(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static bool read_block(const tiff_reader *reader, uint32_t block, uint8_t *buffer,
                       const fwi_raster *raster)
{
    TIFF *tiff = reader->tiff;
    const uint32_t left = block % reader->blocks_across * reader->block_width;
    const uint32_t top = block / reader->blocks_across * reader->block_height;
    const uint32_t columns = least(reader->block_width, raster->width - left);
    const uint32_t rows = least(reader->block_height, raster->height - top);

    /* A sparse file leaves out the blocks that are all nodata. */
    const bool absent =
        TIFFGetStrileOffset(tiff, block) == 0 && TIFFGetStrileByteCount(tiff, block) == 0;
    if (!absent) {
        const tmsize_t size =
            (tmsize_t)block_bytes(reader, reader->tiled ? reader->block_height : rows);
        if ((reader->tiled ? TIFFReadEncodedTile(tiff, block, buffer, size)
                           : TIFFReadEncodedStrip(tiff, block, buffer, size)) != size)
            return false;
    }
    for (uint32_t z = 0; z < rows; z++) {
        const uint8_t *in = buffer + block_bytes(reader, z);
        float *out = raster->samples + (size_t)(top + z) * raster->width + left;
        for (uint32_t x = 0; x < columns; x++) {
            const double value = absent ? NAN : decode_sample(reader, in + x * reader->stride);
            out[x] = fabs(value) < HUGE_SAMPLE && value != reader->nodata ? (float)value : NAN;
        }
    }
    return true;
}

static fw_result read_blocks(const tiff_reader *reader, const fwi_raster *raster, fw_error *error)
{
    const fw_allocator *allocator = &reader->source->desc->allocator;
    const uint64_t size = block_bytes(reader, reader->block_height);
    uint8_t *buffer = size <= PTRDIFF_MAX ? fwi_alloc(allocator, (size_t)size) : NULL;
    if (!buffer)
        return FWI_NO_MEMORY(error, reader->source->file.path);
    uint32_t block = 0;
    while (block < reader->block_count && read_block(reader, block, buffer, raster))
        block++;
    fwi_free(*allocator, buffer);
    return block == reader->block_count ? FW_OK : damaged(reader, error);
}

static fw_result read_image(tiff_reader *reader, fwi_raster *raster, fw_error *error)
{
    const fwi_raster_source *source = reader->source;
    fw_result result = reader->lost_tag ? damaged(reader, error) : read_sample_type(reader, error);
    if (result == FW_OK)
        result = read_layout(reader, raster, error);
    if (result == FW_OK)
        result = fwi_raster_allocate(source, raster, error);
    if (result == FW_OK)
        result = read_blocks(reader, raster, error);
    if (result != FW_OK)
        return result;

    if (reader->format == SAMPLEFORMAT_UINT && reader->bits <= 16)
        raster->top_level = (1 << reader->bits) - 1;
    if (reader->bands > 1)
        FWI_WARN(source->desc, "%s: has %u bands, and the first is taken as height",
                 source->file.path, reader->bands);
    return fwi_geotiff_place(reader->tiff, source, raster, error);
}

fw_result fwi_raster_read_tiff(const fwi_raster_source *source, fwi_raster *raster, fw_error *error)
{
    char order[2];
    fw_result result = fwi_file_read(&source->file, order, sizeof order, error);
    if (result != FW_OK)
        return result;
    if (order[0] != order[1] || (order[0] != 'I' && order[0] != 'M'))
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: is not a TIFF", source->file.path);

    /* Not mapped ("m"): a mapped file that shrinks would kill the process. */
    tiff_reader reader = {.source = source};
    reader.tiff = open_tiff(&reader, "rm");
    if (!reader.tiff)
        return damaged(&reader, error);
    result = read_image(&reader, raster, error);
    TIFFClose(reader.tiff);
    return result;
}
