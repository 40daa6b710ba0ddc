#include "io/heightmap/gdal_open.h"

#include "base/memory.h"
#include "io/heightmap/raster.h"

/* The likeliest heightmap among the rasters that one file holds. */
typedef struct choice {
    fwi_gdal_name best;
    int best_rank, ties, count;
    char list[160];
} choice;

static bool is_plain_zip(const char *path)
{
    /* The SRTM driver opens its archives itself. */
    return fwi_span_is(fwi_path_extension(path), "zip") &&
           !fwi_span_has(fwi_span_of(fwi_path_name(path)), ".hgt.");
}

static fwi_gdal_name name_of(const char *path)
{
    const char *unpacker = fwi_span_is(fwi_path_extension(path), "gz") ? "/vsigzip/" : "";
    if (is_plain_zip(path))
        unpacker = "/vsizip/";
    return fwi_gdal_name_of(unpacker, path);
}

static bool is_recognised(const char *name)
{
    return fwi_gdal.GDALIdentifyDriverEx(name, GDAL_OF_RASTER, fwi_gdal_drivers(), NULL) != NULL;
}

bool fwi_gdal_recognises(const char *path)
{
    return is_recognised(name_of(path).text);
}

static GDALDatasetH open_name(const char *name)
{
    return fwi_gdal.GDALOpenEx(name, GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR, fwi_gdal_drivers(),
                               NULL, NULL);
}

/* 2 for a usual name of heights, 1 for a name that contains one, and else 0. */
static int rank_height_name(fwi_span label)
{
    static const char *const words[] = {"z", "h", "dem", "dtm", "dsm", "alt"};
    static const char *const parts[] = {"elevation", "elev", "height",     "altitude", "topography",
                                        "topo",      "orog", "bathymetry", "terrain"};
    int rank = 0;
    for (size_t i = 0; i < FWI_COUNT(words); i++)
        if (fwi_span_is(label, words[i]))
            return 2;
    for (size_t i = 0; i < FWI_COUNT(parts); i++) {
        if (fwi_span_is(label, parts[i]))
            return 2;
        rank |= fwi_span_has(label, parts[i]);
    }
    return rank;
}

/* A name such as NETCDF:"a.nc":/group/elevation is known by its last part. */
static void consider(choice *c, const char *name)
{
    const char *label = fwi_path_name(name), *colon = strrchr(label, ':');
    label = colon ? colon + 1 : label;
    const fwi_span whole = fwi_span_of(label);
    const int rank = rank_height_name(fwi_span_before(whole, fwi_span_find(whole, ".0123456789")));
    if (c->count == 0 || rank > c->best_rank) {
        (void)snprintf(c->best.text, sizeof c->best.text, "%s", name);
        c->best_rank = rank;
        c->ties = 0;
    } else if (rank == c->best_rank) {
        c->ties++;
    }
    const size_t used = strlen(c->list);
    (void)snprintf(c->list + used, sizeof c->list - used, "%s%s", c->count++ ? ", " : "", label);
}

static GDALDatasetH open_choice(const choice *c, fwi_gdal_scope *scope)
{
    if (c->count > 0 && c->ties == 0)
        return open_name(c->best.text);
    scope->is_intact = true;
    if (c->count == 0)
        (void)snprintf(scope->problem, sizeof scope->problem, "holds no raster");
    else
        (void)snprintf(scope->problem, sizeof scope->problem,
                       "holds %d rasters; extract the heights, as gdal_translate does, from one "
                       "of: %s",
                       c->count, c->list);
    return NULL;
}

/* Every file of an Arc/Info grid opens the same raster, so only its header is counted. */
static bool may_be_raster(const char *name)
{
    return fwi_span_is(fwi_path_extension(name), "adf") ? fwi_span_is(fwi_span_of(name), "hdr.adf")
                                                        : fwi_raster_may_be_named(name);
}

static GDALDatasetH open_archive(const char *archive, fwi_gdal_scope *scope)
{
    char **members = fwi_gdal.VSIReadDirRecursive(archive);
    if (!members)
        return open_name(archive); /* so that GDAL reports the damage */
    choice c = {0};
    for (char **member = members; *member; member++) {
        fwi_gdal_name name;
        if (snprintf(name.text, sizeof name.text, "%s/%s", archive, *member) <
                (int)sizeof name.text &&
            may_be_raster(fwi_path_name(*member)) && is_recognised(name.text))
            consider(&c, name.text);
    }
    fwi_gdal.CSLDestroy(members);
    *scope->problem = '\0';
    return open_choice(&c, scope);
}

static GDALDatasetH open_subdataset(GDALDatasetH container, fwi_gdal_scope *scope)
{
    choice c = {0};
    for (char **item = fwi_gdal.GDALGetMetadata(container, "SUBDATASETS"); item && *item; item++) {
        const char *value = strstr(*item, "_NAME=");
        if (value && value < strchr(*item, '='))
            consider(&c, value + strlen("_NAME="));
    }
    fwi_gdal.GDALClose(container);
    return open_choice(&c, scope);
}

/*
 * The sandbox is what keeps a VRT off the network. This check only refuses the plainest case early,
 * with a clear cause, and before libnetcdf can print complaints of its own.
 */
static bool has_remote_source(GDALDatasetH dataset)
{
    if (!fwi_gdal_has_driver(dataset, "VRT") || fwi_gdal.GDALGetRasterCount(dataset) < 1)
        return false;
    GDALRasterBandH band = fwi_gdal.GDALGetRasterBand(dataset, 1);
    for (char **item = fwi_gdal.GDALGetMetadata(band, "vrt_sources"); item && *item; item++)
        if (strstr(*item, "http://") || strstr(*item, "https://"))
            return true;
    return false;
}

GDALDatasetH fwi_gdal_open(const char *path, fwi_gdal_scope *scope)
{
    const char *format = fwi_raster_format(path);
    if (!format || strcmp(format, "gdal") == 0) /* the commonest kinds need not start HDF5 */
        fwi_gdal_silence_hdf5();
    const fwi_gdal_name name = name_of(path);
    GDALDatasetH dataset =
        is_plain_zip(path) ? open_archive(name.text, scope) : open_name(name.text);
    if (dataset && has_remote_source(dataset)) {
        fwi_gdal.GDALClose(dataset);
        scope->is_intact = true;
        (void)snprintf(scope->problem, sizeof scope->problem,
                       "names a web address, and Farwood opens local files only");
        return NULL;
    }
    if (dataset && fwi_gdal.GDALGetRasterCount(dataset) < 1)
        dataset = open_subdataset(dataset, scope);
    if (!dataset || fwi_gdal.GDALGetRasterCount(dataset) > 0)
        return dataset;
    fwi_gdal.GDALClose(dataset);
    return open_choice(&(choice){0}, scope);
}
