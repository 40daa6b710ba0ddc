#include "gis/placement.h"

#include "gis/earth.h"

#include <math.h>
#include <stddef.h>

static double centre_y(const fwi_placement *place, uint32_t width, uint32_t height)
{
    const double inset = place->points ? 1 : 0;
    return place->first_y + place->y_per_column * (width - inset) / 2 +
           place->y_per_row * (height - inset) / 2;
}

static const char *find_ground_scale(const fwi_placement *place, double y,
                                     fwi_ground_scale *out_scale)
{
    if (place->coordinates == FWI_DEGREES) {
        if (place->unit != 1)
            return "its angles are not in degrees";
        *out_scale = fwi_earth_degree(y);
        return fabs(y) <= 90 ? NULL : "its latitude is missing or impossible";
    }
    if (place->coordinates == FWI_WEB_MERCATOR) {
        *out_scale = fwi_earth_web_mercator(y);
        return fabs(y) <= FWI_MAX_NORTHING ? NULL : "its northing is missing or impossible";
    }
    *out_scale = (fwi_ground_scale){place->unit, place->unit};
    return place->unit > 0 ? NULL : "its unit of length is unknown";
}

static double ground_length(fwi_ground_scale scale, double x, double y)
{
    const double east = x * scale.east, north = y * scale.north;
    return sqrt(east * east + north * north);
}

const char *fwi_placement_cells(const fwi_placement *place, uint32_t width, uint32_t height,
                                double *out_x, double *out_z)
{
    fwi_ground_scale scale;
    if (place->coordinates == FWI_SRTM) {
        const double per_degree = round(1 / place->x_per_column);
        scale = fwi_earth_degree(place->first_y - (height - 1) / per_degree / 2);
        *out_x = scale.east / per_degree;
        *out_z = scale.north / per_degree;
        return NULL;
    }
    const char *problem = find_ground_scale(place, centre_y(place, width, height), &scale);
    if (problem)
        return problem;
    *out_x = ground_length(scale, place->x_per_column, place->y_per_column);
    *out_z = ground_length(scale, place->x_per_row, place->y_per_row);
    return NULL;
}

bool fwi_placement_is_rotated(const fwi_placement *place)
{
    return fabs(place->y_per_column) > 1e-3 * fabs(place->x_per_column);
}
