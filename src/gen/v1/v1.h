/*
 * Generator 1, whose output never changes. Its heights come from a built-in shape, a heightmap or
 * the host, and its paint, columns and blocks follow from those heights.
 */
#ifndef FWI_V1_H
#define FWI_V1_H

#include "base/cpu.h"
#include "gen/generator.h"
#include "gen/heightmap/heightmap.h"
#include "gen/rock_noises.h"
#include "gen/v1/diamond_square.h"
#include "gen/v1/mountains.h"

/* fwi_generator_create(), after fwi_host_check(). */
fw_result fwi_v1_create(fw_world_desc *desc, bool simd, fwi_generator **out_generator,
                        fw_error *error);

/* The rest is for the files of this folder. */

typedef struct fwi_v1 {
    fwi_generator generator;
    const fw_world_desc *desc;
    bool simd;

    /* Fills a grid from the source of heights, before they are clamped. */
    bool (*sample)(const struct fwi_v1 *v1, const fw_axis *x, const fw_axis *z, float *out);
    fwi_mountains mountains;
    fwi_diamond_square diamond_square;
    fwi_heightmap heightmap;

    fw_noise woods;
    fw_noise patches, heat, rock[FWI_ROCK_NOISES];
} fwi_v1;

static inline const fwi_v1 *fwi_v1_of(const fwi_generator *generator)
{
    return (const fwi_v1 *)generator;
}

/* In heights.c. The first picks the source of heights, and sets the generator's range. */
fw_result fwi_v1_init_heights(fwi_v1 *v1, fw_world_desc *desc, fw_error *error);
bool fwi_v1_heights(const fwi_generator *generator, const fw_axis *x, const fw_axis *z, float *out);
bool fwi_v1_small_grids(const fwi_generator *generator, fwi_small_grid *grids, uint32_t count);

/* In columns.c. */
void fwi_v1_init_columns(fwi_v1 *v1);
bool fwi_v1_columns(const fwi_generator *generator, const fwi_cells *cells, fwi_column *out);
bool fwi_v1_footings(const fwi_generator *generator, const fwi_column_place *places, uint32_t count,
                     fwi_column *out);

/* `wanted` is the noise that calls for cliffs. */
FWI_DECLARE_KERNEL(void, fwi_v1_steepen,
                   (const fw_terrain_desc *terrain, const float *restrict wanted, size_t count,
                    float *restrict heights));

FWI_DECLARE_KERNEL(void, fwi_v1_fill,
                   (const fwi_v1 *v1, const fwi_column *columns, const fwi_cells *cells,
                    uint16_t *out));

FWI_DECLARE_KERNEL(void, fwi_v1_paint,
                   (const fwi_v1 *v1, const fw_axis *x, const fw_axis *z, struct fwi_patch *patch));

#endif
