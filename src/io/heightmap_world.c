/* The defaults that a world takes from its heightmap. */
#include "io/heightmap.h"

#include "world/packed_heights.h"

#include <math.h>

enum { BATCH = 1024 };

static bool has_sea(const fw_heightmap_file *file)
{
    if (file->assumed_height_range || file->min_height > 0)
        return false;
    const size_t count = (size_t)file->map.width * file->map.height;
    size_t low = 0;
    for (size_t first = 0; first < count && low <= count / 100; first += BATCH) {
        float heights[BATCH];
        const size_t size = count - first < BATCH ? count - first : BATCH;
        fwi_packed_read(file->map.packed, first, size, heights);
        for (size_t i = 0; i < size; i++)
            low += heights[i] <= 0;
    }
    return low > count / 100;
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
    /* Surveys give the sea as exactly 0, so water at 0 would fight with the ground. */
    world->sea_level = level_if(has_sea(file), 0.5);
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
