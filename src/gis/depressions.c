/* These are listed because a basin's heights alone cannot be told from a survey of the sea bed. */
#include "gis/depressions.h"

#include "base/memory.h"
#include "gis/earth.h"

/* Boxes in degrees, which stop short of the ocean. */
static const struct {
    float west, east, south, north;
} depressions[] = {
    {44.0f, 56.5f, 36.4f, 50.5f},       /* the Caspian, with Karagiye */
    {56.5f, 59.0f, 40.5f, 42.6f},       /* Akchakaya and Sarygamysh */
    {88.0f, 90.5f, 42.3f, 43.1f},       /* Turpan */
    {35.15f, 35.75f, 30.5f, 33.0f},     /* the Dead Sea and the Jordan */
    {24.0f, 29.4f, 28.5f, 30.55f},      /* Qattara, Siwa and Jaghbub */
    {29.9f, 31.1f, 28.9f, 30.6f},       /* Faiyum and Wadi El Natrun */
    {19.3f, 20.2f, 29.4f, 30.1f},       /* Sabkhat Ghuzayyil */
    {5.7f, 8.3f, 33.3f, 34.7f},         /* Chott Melrhir and Chott el Gharsa */
    {-13.0f, -12.7f, 27.4f, 27.8f},     /* Sebkha Tah */
    {39.9f, 40.65f, 13.0f, 14.6f},      /* Danakil */
    {40.65f, 41.3f, 12.9f, 13.7f},      /* Lake Afrera */
    {42.25f, 42.49f, 11.56f, 11.8f},    /* Lake Assal */
    {-117.3f, -116.5f, 35.8f, 36.8f},   /* Death Valley */
    {-116.4f, -115.1f, 32.1f, 33.9f},   /* the Salton Trough */
    {-72.0f, -71.25f, 18.3f, 18.65f},   /* Lake Enriquillo */
    {-68.8f, -68.0f, -49.8f, -49.3f},   /* San Julian */
    {-64.1f, -63.7f, -42.72f, -42.55f}, /* the salt pans of Valdes */
    {-66.0f, -65.0f, -40.6f, -40.1f},   /* Gualicho */
    {136.3f, 138.3f, -29.7f, -27.6f},   /* Lake Eyre */
};

bool fwi_is_in_depression(const fw_georeference *georeference, double x, double z)
{
    if (!georeference->located)
        return false;
    const fwi_ground_scale degree = fwi_earth_degree(georeference->latitude);
    const double longitude = georeference->longitude + x / degree.east;
    const double latitude = georeference->latitude - z / degree.north;
    for (size_t i = 0; i < FWI_COUNT(depressions); i++)
        if (longitude >= depressions[i].west && longitude <= depressions[i].east &&
            latitude >= depressions[i].south && latitude <= depressions[i].north)
            return true;
    return false;
}
