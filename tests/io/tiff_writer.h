/* GeoTIFFs that the tests make. */
#ifndef TIFF_WRITER_H
#define TIFF_WRITER_H

#include "fixture.h"

#include <tiffio.h>

enum { WIDTH = 19, HEIGHT = 18 };

typedef struct tiff_image {
    const char *mode;
    uint16_t format, bits, compression;
    uint32_t width, height;
    bool tiled;
    uint32_t strip; /* rows */
    uint16_t orientation;
    bool sparse; /* the first tile is left out */

    /* Without `ground`, sample number i holds i, but for the first. */
    double (*ground)(uint32_t x, uint32_t z);
    uint32_t left, top; /* where in `ground` it starts */
    double first;

    const char *nodata, *metadata;
    double scale[3], easting, northing; /* of the first sample */
    const double *matrix;
    uint16_t keys[3][2];
} tiff_image;

/* WIDTH by HEIGHT floats, in cells of 30 by 20 m. */
extern const tiff_image utm;

void write_tiff_as(const char *path, const tiff_image *image);

#endif
