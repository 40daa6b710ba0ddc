#include "tiff_writer.h"

enum { TILE = 16 };

const tiff_image utm = {.mode = "w",
                        .format = SAMPLEFORMAT_IEEEFP,
                        .bits = 32,
                        .compression = COMPRESSION_NONE,
                        .width = WIDTH,
                        .height = HEIGHT,
                        .strip = 5,
                        .scale = {30, 20},
                        .northing = 5e6,
                        .keys = {{1024, 1}, {3072, 32619}}};

static void write_tags(TIFF *tiff, const tiff_image *image)
{
    static const TIFFFieldInfo fields[] = {
        {33550, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "PixelScale"},
        {33922, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "TiePoints"},
        {34264, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "Transformation"},
        {34735, -1, -1, TIFF_SHORT, FIELD_CUSTOM, 1, 1, "Keys"},
        {42112, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "Metadata"},
        {42113, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "NoData"},
    };
    TIFFMergeFieldInfo(tiff, fields, COUNT(fields));
    if (image->scale[0] != 0) {
        TIFFSetField(tiff, 33550, 3, image->scale);
        TIFFSetField(tiff, 33922, 6,
                     (const double[6]){[3] = image->easting, [4] = image->northing});
    }
    if (image->matrix)
        TIFFSetField(tiff, 34264, 16, image->matrix);
    if (image->metadata)
        TIFFSetField(tiff, 42112, image->metadata);
    if (image->nodata)
        TIFFSetField(tiff, 42113, image->nodata);

    uint16_t keys[4][4] = {{1, 1, 0, 0}};
    for (size_t i = 0; i < COUNT(image->keys) && image->keys[i][0]; i++)
        memcpy(keys[++keys[0][3]], (uint16_t[]){image->keys[i][0], 0, 1, image->keys[i][1]}, 8);
    TIFFSetField(tiff, 34735, 4 + 4 * keys[0][3], keys);
}

static void put_sample(const tiff_image *image, void *block, size_t at, double value)
{
    if (image->format == SAMPLEFORMAT_IEEEFP && image->bits == 32)
        ((float *)block)[at] = (float)value;
    else if (image->format == SAMPLEFORMAT_IEEEFP)
        ((double *)block)[at] = value;
    else if (image->bits == 16)
        ((uint16_t *)block)[at] = (uint16_t)(int64_t)value;
    else
        ((uint32_t *)block)[at] = (uint32_t)(int64_t)value;
}

static double sample_at(const tiff_image *image, uint32_t x, uint32_t z)
{
    if (image->ground)
        return image->ground(image->left + x, image->top + z);
    return x || z ? z * image->width + x : image->first;
}

static void write_blocks(TIFF *tiff, const tiff_image *image)
{
    const uint32_t across = image->tiled ? TILE : image->width,
                   down = image->tiled ? TILE : image->strip;
    void *block = test_malloc(sizeof(double) * across * down);
    uint32_t number = 0;
    for (uint32_t top = 0; top < image->height; top += down) {
        const uint32_t rows =
            image->tiled || top + down <= image->height ? down : image->height - top;
        const tmsize_t size = rows * across * image->bits / 8;
        for (uint32_t left = 0; left < image->width; left += across) {
            for (uint32_t i = 0; i < rows * across; i++)
                put_sample(image, block, i, sample_at(image, left + i % across, top + i / across));
            if (number > 0 || !image->sparse)
                assert_int_equal(size, image->tiled
                                           ? TIFFWriteEncodedTile(tiff, number, block, size)
                                           : TIFFWriteEncodedStrip(tiff, number, block, size));
            number++;
        }
    }
    test_free(block);
}

void write_tiff_as(const char *path, const tiff_image *image)
{
    TIFF *tiff = TIFFOpen(path, image->mode);
    assert_non_null(tiff);
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, image->width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, image->height);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, image->format);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, image->bits);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, image->compression);
    if (image->orientation)
        TIFFSetField(tiff, TIFFTAG_ORIENTATION, image->orientation);
    if (image->tiled) {
        TIFFSetField(tiff, TIFFTAG_TILEWIDTH, TILE);
        TIFFSetField(tiff, TIFFTAG_TILELENGTH, TILE);
    } else {
        TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, image->strip);
    }
    write_tags(tiff, image);
    write_blocks(tiff, image);
    TIFFClose(tiff);
}
