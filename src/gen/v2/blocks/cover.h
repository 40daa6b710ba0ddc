/* What lies on a column's rock: its biome's soil and plants, or a bed and what lives on that. */
#ifndef FWI_V2_COVER_H
#define FWI_V2_COVER_H

#include "base/arena.h"
#include "gen/v2/biomes.h"
#include "gen/v2/blocks/strata.h"

typedef struct fwi_plant_choice {
    float below; /* it is chosen by a roll below this, and not below that of the one before */
    uint16_t block;
} fwi_plant_choice;

typedef struct fwi_biome_cover {
    uint16_t surface, soil;
    float plant_chance;
    uint32_t plant_count;
    const fwi_plant_choice *plants;
} fwi_biome_cover;

typedef struct fwi_covers {
    fwi_biome_cover biomes[FW_MAX_BIOMES];
    const fwi_palette *palette;
    const fwi_strata *strata;
    uint64_t seed;
    float abundance; /* of plants: 1 is usual */
    bool emits_light;
} fwi_covers;

/* `covers` comes with its palette and its strata. */
fw_result fwi_covers_init(fwi_covers *covers, const fwi_biomes *biomes, const fw_world_desc *desc,
                          const fwi_block_context *context, fwi_arena *arena, fw_error *error);

/* What decides a column's cover, besides the column itself. */
typedef struct fwi_cover_site {
    int64_t x, z;
    uint32_t level;
    float temperature, mesas, speed;
    float patches, drifts; /* noises; the second only at level 0 */
    bool is_wet, is_at_waterline;
} fwi_cover_site;

/* Sets the column's blocks and its fertility. Its shape, water, biome and strata are set. */
void fwi_cover_column(const fwi_covers *covers, const fwi_cover_site *site, fwi_column *column);

#endif
