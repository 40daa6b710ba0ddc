/* Cell sizes go into a world's fingerprint, so these use series and not libm, whose bits vary. */
#include "gis/earth.h"

#include <math.h>

#define EQUATOR_RADIUS 6378137.0
#define ECCENTRICITY_SQUARED 6.69437999014e-3
#define RADIANS_PER_DEGREE 0.017453292519943295

/* Taylor's series: cosh(x) when given x * x, and cos(x) when given -x * x. Good for |x| < 5. */
static double even_series(double square)
{
    double sum = 1;
    for (int n = 36; n > 0; n -= 2)
        sum = 1 + sum * square / (n * (n - 1));
    return sum;
}

/* The radii of the parallel and of the meridian's curvature, at the latitude with this cosine. */
static fwi_ground_scale per_radian(double cosine)
{
    const double w = 1 - ECCENTRICITY_SQUARED * (1 - cosine * cosine);
    const double normal = EQUATOR_RADIUS / sqrt(w);
    return (fwi_ground_scale){normal * cosine, normal * (1 - ECCENTRICITY_SQUARED) / w};
}

fwi_ground_scale fwi_earth_degree(double latitude)
{
    const double angle = latitude * RADIANS_PER_DEGREE;
    const fwi_ground_scale radii = per_radian(even_series(-angle * angle));
    return (fwi_ground_scale){radii.east * RADIANS_PER_DEGREE, radii.north * RADIANS_PER_DEGREE};
}

/* With y in radii, cos(latitude) = 1 / cosh(y), which is also d(latitude) / dy. */
fwi_ground_scale fwi_earth_web_mercator(double northing)
{
    const double y = northing / EQUATOR_RADIUS;
    const double cosine = 1 / even_series(y * y);
    const fwi_ground_scale radii = per_radian(cosine);
    return (fwi_ground_scale){radii.east / EQUATOR_RADIUS, radii.north * cosine / EQUATOR_RADIUS};
}
