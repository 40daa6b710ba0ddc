#include "io/heightmap/png_sidecar.h"

#include "base/memory.h"
#include "io/heightmap/gdal_open.h"
#include "io/heightmap/gdal_place.h"
#include "io/load.h"

#include <math.h>

enum { PATH_BYTES = 4200 };

bool fwi_png_has_sidecar(const char *path)
{
    static const char *const endings[] = {"pgw", "pngw", "wld", "PGW", "PNGW", "WLD"};
    char name[PATH_BYTES];
    const int stem = (int)(strlen(path) - fwi_path_extension(path).length);
    for (size_t i = 0; i < FWI_COUNT(endings); i++) {
        (void)snprintf(name, sizeof name, "%.*s%s", stem, path, endings[i]);
        if (fwi_path_exists(name))
            return true;
    }
    (void)snprintf(name, sizeof name, "%s.aux.xml", path);
    return fwi_path_exists(name);
}

/*
 * Returns why the sidecar cannot be used, or NULL. That is no error, since a PNG loads without one.
 */
static const char *find_fault(const fwi_raster *raster)
{
    const fwi_placement *place = &raster->place;
    if (fwi_placement_is_rotated(place) || place->x_per_column <= 0 || place->y_per_row >= 0)
        return "it is not north up; gdalwarp can turn it";
    double x, z;
    const char *problem = fwi_placement_cells(place, raster->width, raster->height, &x, &z);
    if (!problem && !(fmin(x, z) >= FWI_MIN_CELL && fmax(x, z) <= FWI_MAX_CELL))
        return "its cells are outside the limits, or in degrees with no coordinate system";
    return problem;
}

void fwi_png_place(fwi_raster *raster)
{
    const fwi_raster_source *source = &raster->source;
    fw_error missing;
    if (fwi_gdal_load(source->path, &missing) != FW_OK) {
        FWI_WARN(&source->desc, "%s: its sidecar is ignored, since GDAL cannot be loaded",
                 source->path);
        return;
    }
    fwi_gdal_scope scope;
    fwi_gdal_enter(&scope);
    GDALDatasetH dataset = fwi_gdal_open(source->path, &scope);
    const char *fault = dataset ? NULL : scope.problem;
    if (dataset && fwi_gdal_place_only(dataset, raster))
        fault = find_fault(raster);
    if (fault) {
        raster->place = (fwi_placement){0};
        FWI_WARN(&source->desc, "%s: its sidecar is ignored: %s", source->path, fault);
    } else if (raster->place.coordinates != FWI_UNPLACED) {
        fwi_gdal_note_missing_system(dataset, raster);
    }
    if (dataset)
        fwi_gdal.GDALClose(dataset);
    fwi_gdal_leave(&scope);
}
