/* What a generator with a geography knows of the land, besides its height. */
#ifndef FWI_LAND_H
#define FWI_LAND_H

#include <farwood/geography.h>

/* `banks` is never more than this, in metres. */
#define FWI_FAR_FROM_BANKS 80.0f

/* `water` is known at least this far beyond a river's edge, in metres. */
#define FWI_WATER_MARGIN 2.0f

/*
 * Arrays with one value for each place. All but `heights` may be NULL, and those cost nothing. A
 * place has the same values whatever the step of the grid, and whether it is part of one or not.
 *
 * Inland water lies wherever `water` is above `heights`. The sea is not in `water`: it is all that
 * lies below the world's sea level. Where `water` ends, the ground is at least as high as it.
 */
typedef struct fwi_land {
    float *heights;
    float *water;           /* the level of a river or a lake; -INFINITY if there is none near */
    float *flow_x, *flow_z; /* metres a second; both 0 in a lake, and never in a river */
    float *banks;           /* metres to the nearest river's edge; negative in the river */
    float *widths;          /* of that river; 0 if `banks` is FWI_FAR_FROM_BANKS */
    float *temperature;     /* the year's mean at that height, in degrees Celsius: -20 to 30 */
    float *rain;            /* millimetres a year: 50 to 3,500 */
    float *mesas;           /* from 0 to 1: how much the ground is cut into benches and cliffs */
} fwi_land;

/* The arrays of a fwi_land, in its order. */
enum { FWI_LAND_FIELDS = 9 };

static inline void fwi_land_fields(const fwi_land *land, float *out[FWI_LAND_FIELDS])
{
    float *const fields[] = {land->heights,     land->water, land->flow_x,
                             land->flow_z,      land->banks, land->widths,
                             land->temperature, land->rain,  land->mesas};
    for (int i = 0; i < FWI_LAND_FIELDS; i++)
        out[i] = fields[i];
}

static inline fwi_land fwi_land_of_fields(float *const fields[FWI_LAND_FIELDS])
{
    return (fwi_land){fields[0], fields[1], fields[2], fields[3], fields[4],
                      fields[5], fields[6], fields[7], fields[8]};
}

/* The first three paints of a cover are red, green and blue. The others are shares, from 0 to 1. */
enum { FWI_COVER_DRY_GRASS = 3, FWI_COVER_SAND, FWI_COVER_SNOW, FWI_COVER_PAINTS };

/* What covers each place of a fwi_land. The first four are required. */
typedef struct fwi_cover {
    uint8_t *biomes;                 /* indices into the generator's biomes */
    float *woods;                    /* from 0 in open land to 1 in the thick of a wood */
    float *broad, *fine;             /* the noise that bends the borders, mostly within -0.4..0.4 */
    float *paints[FWI_COVER_PAINTS]; /* of the open ground, blended over the borders; or NULL */
} fwi_cover;

/* Keeps the continents of a region from being dropped. It starts zeroed, and must not move. */
typedef struct fwi_land_hold {
    struct fwi_land_hold *next, **link; /* `link` is NULL while it holds nothing */
    fw_region region;
} fwi_land_hold;

/* A straight piece of river, from `from` down to `to`. Heights are those of the water. */
typedef struct fwi_river_piece {
    fw_vec3 from, to;
    float width, speed;
} fwi_river_piece;

typedef void (*fwi_river_piece_visitor)(void *user, const fwi_river_piece *piece);

#endif
