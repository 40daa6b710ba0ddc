#include "io/heightmap/georeference.h"

#include "gis/gdal_systems.h"
#include "io/heightmap/raster.h"
#include "io/text/number.h"

#include <math.h>

static void locate(fw_georeference *g)
{
    double place[2] = {g->origin[0], g->origin[1]};
    fwi_reprojection to_degrees;
    if (!*g->system || fwi_reprojection_open(g->system, FWI_WGS84, &to_degrees, NULL) != FW_OK)
        return;
    g->located = fwi_reproject(&to_degrees, place) && fabs(place[1]) <= 90;
    fwi_reprojection_close(&to_degrees);
    if (g->located) {
        g->longitude = remainder(place[0], 360);
        g->latitude = place[1];
    }
}

fw_georeference fwi_georeference_of_raster(const fwi_raster *raster, const fw_heightmap *map)
{
    const fwi_placement *p = &raster->place;
    if (p->coordinates == FWI_UNPLACED)
        return (fw_georeference){0};

    /* A mirrored or south-up grid was turned north up as it was read. */
    const double columns_east = (p->x_per_column < 0 ? -1 : 1) / map->cell_x;
    const double rows_south = (p->y_per_row > 0 ? -1 : 1) / map->cell_z;
    const double column = (map->width - p->points) / 2.0, row = (map->height - p->points) / 2.0;
    fw_georeference g = {.placed = true,
                         .in_degrees = p->coordinates == FWI_SRTM ||
                                       (p->coordinates == FWI_DEGREES && p->unit == 1),
                         .origin = {p->first_x + column * p->x_per_column + row * p->x_per_row,
                                    p->first_y + column * p->y_per_column + row * p->y_per_row},
                         .east = {p->x_per_column * columns_east, p->y_per_column * columns_east},
                         .south = {p->x_per_row * rows_south, p->y_per_row * rows_south}};
    const double area = g.east[0] * g.south[1] - g.east[1] * g.south[0];
    if (!isfinite(g.origin[0] + g.origin[1] + area) || area == 0)
        return (fw_georeference){0};
    (void)snprintf(g.system, sizeof g.system, "%s",
                   p->coordinates == FWI_SRTM ? FWI_WGS84 : raster->system.text);
    locate(&g);
    return g;
}

fw_georeference fwi_georeference_at(double latitude, double longitude)
{
    fw_georeference g = {.placed = true,
                         .east = {1, 0},
                         .south = {0, -1},
                         .located = true,
                         .latitude = latitude,
                         .longitude = longitude};
    (void)snprintf(g.system, sizeof g.system, "+proj=aeqd +lat_0=%s +lon_0=%s +datum=WGS84",
                   FWI_NUMBER(latitude), FWI_NUMBER(longitude));
    return g;
}

void fwi_georeference_to_world(const fw_georeference *g, const double map[2], double *out_x,
                               double *out_z)
{
    const double across = map[0] - g->origin[0], up = map[1] - g->origin[1];
    const double nearest = g->in_degrees ? remainder(across, 360) : across;
    const double area = g->east[0] * g->south[1] - g->east[1] * g->south[0];
    *out_x = (nearest * g->south[1] - up * g->south[0]) / area;
    *out_z = (up * g->east[0] - nearest * g->east[1]) / area;
}
