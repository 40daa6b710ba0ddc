#include "gis/gdal_tiff.h"

#include "base/memory.h"

enum {
    TAG_COMPRESSION = 259,
    TAG_TILE_WIDTH = 322,
    TAG_GEO_KEYS = 34735,
    KEY_LINEAR_UNIT = 3076,
    TALLEST_SHORT_STRIP = 256,
    MAX_BANDS = 16
};

static void *tiff_of(GDALDatasetH dataset)
{
    return fwi_libtiff.TIFFGetField && fwi_gdal_has_driver(dataset, "GTiff")
               ? fwi_gdal.GDALGetInternalHandle(dataset, "TIFF_HANDLE")
               : NULL;
}

double fwi_gdal_tiff_linear_unit(GDALDatasetH dataset)
{
    static const struct {
        uint16_t epsg_code;
        double metres;
    } units[] = {{9002, 0.3048}, {9003, 1200.0 / 3937.0}, {9036, 1000}};
    void *tiff = tiff_of(dataset);
    uint16_t count;
    const uint16_t *keys;
    if (!tiff || !fwi_libtiff.TIFFGetField(tiff, TAG_GEO_KEYS, &count, &keys))
        return 0;

    /* After a header of four come entries of id, tag that holds the value, count, and value. */
    for (size_t at = 4; at + 4 <= count; at += 4)
        for (size_t i = 0; i < FWI_COUNT(units); i++)
            if (keys[at] == KEY_LINEAR_UNIT && keys[at + 3] == units[i].epsg_code)
                return units[i].metres;
    return 0;
}

/* These are LZW, both codes of Deflate, PackBits, LZMA and Zstandard. */
static bool unpacks_by_rows(uint16_t compression)
{
    static const uint16_t codes[] = {5, 8, 32946, 32773, 34925, 50000};
    for (size_t i = 0; i < FWI_COUNT(codes); i++)
        if (compression == codes[i])
            return true;
    return false;
}

static bool has_every_strip(GDALRasterBandH band, int count)
{
    for (int i = 0; i < count; i++) {
        char key[32];
        (void)snprintf(key, sizeof key, "BLOCK_OFFSET_0_%d", i);
        if (!fwi_gdal.GDALGetMetadataItem(band, key, "TIFF"))
            return false;
    }
    return true;
}

bool fwi_gdal_tiff_can_stream(GDALDatasetH dataset)
{
    void *tiff = tiff_of(dataset);
    GDALRasterBandH band = fwi_gdal.GDALGetRasterBand(dataset, 1);
    int across, down;
    fwi_gdal.GDALGetBlockSize(band, &across, &down);
    const int bytes = fwi_gdal.GDALGetDataTypeSizeBytes(fwi_gdal.GDALGetRasterDataType(band));
    const int bands = fwi_gdal.GDALGetRasterCount(dataset);
    if (!tiff || down <= TALLEST_SHORT_STRIP ||
        fwi_libtiff.TIFFGetField(tiff, TAG_TILE_WIDTH, &(uint32_t){0}))
        return false;

    /* GDAL converts samples of odd sizes, and some kinds of 8-bit colour. */
    if (bytes > (int)sizeof(double) || (bytes == 1 && bands > 1) || bands > MAX_BANDS ||
        fwi_gdal.GDALGetMetadataItem(band, "NBITS", "IMAGE_STRUCTURE"))
        return false;
    const uint64_t stored = fwi_libtiff.TIFFScanlineSize64(tiff);
    const uint64_t of_one_band = (uint64_t)across * (uint64_t)bytes;
    uint16_t compression;
    return (stored == of_one_band || stored == of_one_band * (uint64_t)bands) &&
           fwi_libtiff.TIFFGetField(tiff, TAG_COMPRESSION, &compression) &&
           unpacks_by_rows(compression) &&
           has_every_strip(band, (fwi_gdal.GDALGetRasterYSize(dataset) - 1) / down + 1);
}

bool fwi_gdal_tiff_read_row(GDALDatasetH dataset, uint32_t row, double *out)
{
    const GDALDataType type =
        fwi_gdal.GDALGetRasterDataType(fwi_gdal.GDALGetRasterBand(dataset, 1));
    const int width = fwi_gdal.GDALGetRasterXSize(dataset);
    void *tiff = tiff_of(dataset), *stored = out + width;
    if (fwi_libtiff.TIFFReadScanline(tiff, stored, row, 0) != 1)
        return false;
    const int stride = (int)fwi_libtiff.TIFFScanlineSize64(tiff) / width;
    fwi_gdal.GDALCopyWords(stored, type, stride, out, GDT_Float64, sizeof *out, width);
    return true;
}
