/* Generator 2's table of biomes, and the choice among them. */
#ifndef FWI_BIOMES_H
#define FWI_BIOMES_H

#include <farwood/world.h>

#include "base/cpu.h"
#include "gen/land.h"
#include "gen/noise/points.h"

/* Times the root of the rain, it gives a wetness in which 1 counts as much as a degree. */
#define FWI_WETNESS 0.7f

/* A row as the choice reads it. An absent limit is one that no place reaches. */
typedef struct fwi_biome_rule {
    float temperature, wetness;
    float minds_temperature, minds_wetness; /* 1, or 0 if any will do */
    float bonus;                            /* the square of its advantage */
    float lowest, highest, river, mesas;
    float per_low, per_high, per_river, per_mesas; /* the cost of each unit beyond a limit */
    bool has_limits;
    float woods, lone_trees; /* the first is a bias on the noise of woods */
    float paints[FWI_COVER_PAINTS];
} fwi_biome_rule;

typedef struct fwi_biomes {
    /* The built-in rows with the description's over them. Colour, blocks and cover are all set. */
    fw_biome_desc rows[FW_MAX_BIOMES];
    fwi_biome_rule rules[FW_MAX_BIOMES];
    uint32_t count;
    fw_noise broad, fine, woods;
    bool simd;
} fwi_biomes;

/* The rows go on pointing at the texts of `desc`. There is nothing to destroy. */
fw_result fwi_biomes_init(fwi_biomes *biomes, const fw_world_desc *desc, bool simd,
                          fw_error *error);

/* Returns `count` if there is none of that name. */
uint32_t fwi_biomes_find(const fwi_biomes *biomes, const char *name);

/*
 * `land` must have heights, banks, widths, temperature, rain and mesas. No array needs slack. Both
 * calls give a place the same cover, whatever the step. The arrays of the second hold
 * FWI_MOST_POINTS values.
 */
void fwi_biomes_cover(const fwi_biomes *biomes, const fw_axis *x, const fw_axis *z,
                      const fwi_land *land, const fwi_cover *out);
void fwi_biomes_cover_at(const fwi_biomes *biomes, const fwi_points *points, const fwi_land *land,
                         const fwi_cover *out);

/* `out` comes with its two noises, and with the noise of woods in `woods`. */
FWI_DECLARE_KERNEL(void, fwi_biomes_choose,
                   (const fwi_biomes *biomes, size_t count, const fwi_land *land,
                    const fwi_cover *out));

/* In biome_table.c. Returns how many rows it wrote. */
uint32_t fwi_builtin_biomes(const fw_materials *paints, fw_biome_desc out[FW_MAX_BIOMES]);

#endif
