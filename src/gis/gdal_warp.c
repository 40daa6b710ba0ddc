#include "gis/gdal_warp.h"

#include "base/memory.h"

#include <math.h>

/* In cells. An outline inset this far still includes the outermost samples, despite rounding. */
#define ALMOST_HALF 0.499

enum { MAX_ARGUMENTS = 32, MAX_NUMBERS = 6, NUMBER_BYTES = 32, OUTLINE_STEPS = 16 };

/* A command line of gdalwarp's. */
typedef struct arguments {
    const char *words[MAX_ARGUMENTS];
    char numbers[MAX_NUMBERS][NUMBER_BYTES];
    size_t word_count, number_count;
} arguments;

static void add(arguments *a, const char *word)
{
    a->words[a->word_count++] = word;
}

static void add_numbers(arguments *a, const char *option, const double *values, size_t count)
{
    add(a, option);
    for (size_t i = 0; i < count; i++) {
        char *text = a->numbers[a->number_count++];
        fwi_gdal.CPLsnprintf(text, NUMBER_BYTES, "%.17g", values[i]);
        add(a, text);
    }
}

static GDALDatasetH run(const arguments *a, GDALDatasetH source)
{
    GDALWarpAppOptions *options = fwi_gdal.GDALWarpAppOptionsNew((char **)a->words, NULL);
    GDALDatasetH warped = options ? fwi_gdal.GDALWarp("", NULL, 1, &source, options, NULL) : NULL;
    fwi_gdal.GDALWarpAppOptionsFree(options);
    return warped;
}

/*
 * Bounds the cells of `grid` whose centres lie within the source's outline, as west, south, east
 * and north.
 */
static bool find_bounds(GDALDatasetH source, GDALDatasetH grid, const double t[6], double inset,
                        double out[4])
{
    void *transformer = fwi_gdal.GDALCreateGenImgProjTransformer2(source, grid, NULL);
    if (!transformer)
        return false;
    const double width = fwi_gdal.GDALGetRasterXSize(source) - 2 * inset,
                 height = fwi_gdal.GDALGetRasterYSize(source) - 2 * inset;
    out[0] = out[1] = INFINITY;
    out[2] = out[3] = -INFINITY;
    for (int down = 0; down <= OUTLINE_STEPS; down++) {
        for (int across = 0; across <= OUTLINE_STEPS; across++) {
            double x = inset + width * across / OUTLINE_STEPS,
                   y = inset + height * down / OUTLINE_STEPS;
            int placed = 0;
            fwi_gdal.GDALGenImgProjTransform(transformer, 0, 1, &x, &y, &(double){0}, &placed);
            const double point[] = {t[0] + round(x) * t[1], t[3] + round(y) * t[5]};
            for (int axis = 0; placed && axis < 2; axis++) {
                out[axis] = fmin(out[axis], point[axis]);
                out[axis + 2] = fmax(out[axis + 2], point[axis]);
            }
        }
    }
    fwi_gdal.GDALDestroyGenImgProjTransformer(transformer);
    return out[0] < out[2];
}

GDALDatasetH fwi_gdal_warp(GDALDatasetH source, GDALDatasetH grid, bool to_samples)
{
    /* The scales are fixed at 1: the result is never coarser, and GDAL's guess would blur it. */
    static const char *const common[] = {
        "-of",       "VRT",  "-r",   "bilinear", "-ot",      "Float32", "-dstnodata", "nan",
        "-novshift", "-ovr", "NONE", "-wo",      "XSCALE=1", "-wo",     "YSCALE=1"};
    arguments a = {0};
    for (size_t i = 0; i < FWI_COUNT(common); i++)
        add(&a, common[i]);
    double t[6];
    fwi_gdal.GDALGetGeoTransform(grid ? grid : source, t);
    if (!grid) {
        const double cell = fmin(sqrt(t[1] * t[1] + t[4] * t[4]), sqrt(t[2] * t[2] + t[5] * t[5]));
        add_numbers(&a, "-tr", (const double[]){cell, cell}, 2);
        return run(&a, source);
    }
    const char *system = fwi_gdal.GDALGetProjectionRef(grid);
    if (*system) {
        add(&a, "-t_srs");
        add(&a, system);
    }
    add_numbers(&a, "-tr", (const double[]){fabs(t[1]), fabs(t[5])}, 2);
    double bounds[4];
    if (!find_bounds(source, grid, t, to_samples ? ALMOST_HALF : 0, bounds))
        return NULL;
    add_numbers(&a, "-te", bounds, 4);
    return run(&a, source);
}
