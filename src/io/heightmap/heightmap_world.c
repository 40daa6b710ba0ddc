/* The defaults that a world takes from its heightmap. */
#include "io/heightmap/heightmap.h"

#include "gen/heightmap/packed_heights.h"
#include "gis/depressions.h"

#include <math.h>

enum { BATCH = 1024 };

/* The lowest polders lie about 7 m below the sea. */
#define MIN_SEA_DEPTH 12.0f

typedef struct lowland {
    size_t level, below; /* samples at exactly 0, and under it */
    bool level_at_edge, deep_at_edge;
} lowland;

static bool is_sea_bed(const fw_heightmap_file *file, uint32_t column, uint32_t row, float height)
{
    const fw_heightmap *map = &file->map;
    return height < -MIN_SEA_DEPTH &&
           !fwi_is_in_depression(&file->georeference,
                                 (column - (map->width - 1) / 2.0) * map->cell_x,
                                 (row - (map->height - 1) / 2.0) * map->cell_z);
}

static lowland count_lowland(const fw_heightmap_file *file)
{
    const fw_heightmap *map = &file->map;
    lowland found = {0};
    for (uint32_t z = 0; z < map->height; z++) {
        for (uint32_t first = 0; first < map->width; first += BATCH) {
            float heights[BATCH];
            const uint32_t count = map->width - first < BATCH ? map->width - first : BATCH;
            fwi_packed_read(map->packed, (size_t)z * map->width + first, count, heights);
            for (uint32_t i = 0; i < count; i++) {
                const bool at_edge =
                    z == 0 || z + 1 == map->height || first + i == 0 || first + i + 1 == map->width;
                found.level += heights[i] == 0;
                found.below += heights[i] < 0;
                found.level_at_edge |= at_edge && heights[i] == 0;
                found.deep_at_edge |= at_edge && is_sea_bed(file, first + i, z, heights[i]);
            }
        }
    }
    return found;
}

/* A survey shows a sea as a plain at exactly 0, or as a deep bed, and either reaches the edge. */
static bool has_sea(const fw_heightmap_file *file, const fwi_heightmap_settings *settings)
{
    if (file->assumed_height_range || file->min_height > 0)
        return false;
    const size_t least = (size_t)file->map.width * file->map.height / 100;
    const lowland low = count_lowland(file);
    const bool user_placed_zero = settings->low < settings->high;
    if (user_placed_zero || low.deep_at_edge)
        return low.level + low.below > least;
    return low.level_at_edge && low.level > least && low.level >= low.below;
}

static fw_level level_if(bool enabled, double height)
{
    return (fw_level){enabled, enabled ? height : 0};
}

void fwi_heightmap_fit_world(const fw_heightmap_file *file, fwi_settings *settings)
{
    fw_world_desc *world = &settings->file.world;
    const fw_heightmap *map = &file->map;
    const double side = fmax((map->width - 1) * map->cell_x, (map->height - 1) * map->cell_z);
    const double relief = file->max_height - file->min_height;
    const bool alpine = relief > 1000;
    const double tree_line = file->min_height + (relief > 3000 ? 0.42 : 0.72) * relief;
    const double snow_line = fmax(tree_line + 0.1 * relief, 2800);

    world->heightmap = *map;
    world->georeference = file->georeference;
    /* Surveys give the sea as exactly 0, so water at 0 would fight with the ground. */
    world->sea_level = level_if(has_sea(file, &settings->heightmap), 0.5);
    world->terrain.rock_line = level_if(alpine, tree_line + 0.08 * relief);
    world->terrain.snow_line = level_if(alpine && snow_line < file->max_height, snow_line);
    world->trees.lowest = (fw_level){0};
    world->trees.highest = level_if(alpine, tree_line);
    world->trees.thinning = 0.15 * relief;
    world->trees.min_chance = 0.45;
    world->trees.patch_size = fmax(1, fmin(900, side / 4));

    /* The preset's heights suit its own ground. */
    fwi_draft_list *species = &settings->tree_drafts->species;
    for (uint32_t i = 0; i < species->count; i++)
        species->drafts[i].species.lowest = species->drafts[i].species.highest = (fw_level){0};
}
