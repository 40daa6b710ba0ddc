/*
 * Inland water on smooth ground: rivers and lakes, generated or made by an edit.
 *
 * Water is known at the corners of the ground's lattice. A corner is wet if its level is above both
 * the ground and the sea. Within a cell the water takes its level from the wet corners, and ends
 * where the ground rises through it.
 */
#ifndef FWI_WATER_H
#define FWI_WATER_H

#include "world/world.h"

/* Arrays with one value for each place of a grid. */
typedef struct fwi_water_grid {
    float *heights;
    float *levels;          /* of inland water; -INFINITY where there is none */
    float *flow_x, *flow_z; /* may be NULL; they mean nothing where it is dry */
} fwi_water_grid;

/* -INFINITY if the world has no sea. */
static inline float fwi_sea_height(const fw_world *world)
{
    return world->desc->sea_level.enabled ? (float)world->desc->sea_level.height : -INFINITY;
}

static inline bool fwi_is_wet(float level, float ground, float sea)
{
    return level > ground && level > sea;
}

/* False if the world has neither a generator with rivers nor a lake from an edit. */
bool fwi_may_have_inland_water(const fw_world *world);

/* Samples the ground and its water, with the edits. False if the terrain failed. */
FWI_MUST_CHECK bool fwi_water_sample(const fw_world *world, const fw_axis *x, const fw_axis *z,
                                     const fwi_water_grid *out);

/* The surface over one place, which is wet only if the ground there is lower. */
typedef struct fwi_water_surface {
    double level; /* -INFINITY if there is none */
    double flow_x, flow_z;
} fwi_water_surface;

/* Each pointer is to a cell's north-west corner, in rows `pitch` apart. `u`, `v` are from 0 to 1.
 */
fwi_water_surface fwi_water_in_cell(const float *levels, const float *flow_x, const float *flow_z,
                                    size_t pitch, double u, double v);

/* fw_world_water() on smooth ground, without the check for damage. False if the terrain failed. */
FWI_MUST_CHECK bool fwi_water_at(const fw_world *world, double x, double z, fw_water *out);

#endif
