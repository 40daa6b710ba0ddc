/* The built-in biomes. docs/reference/biomes.md shows the same table. */
#include "gen/v2/biomes.h"

#include "base/memory.h"

#define BIOME_CLIMATE(degrees, millimetres)                                                        \
    .temperature = {true, degrees}, .rain = {true, millimetres}
#define BIOME_TREES(share, lone) .woods = {true, share}, .lone_trees = {true, lone}
#define BIOME_PLANTS(cover, list) .plant_cover = {true, cover}, .plants = (list)
#define BIOME_PAINT(paint) .color = {(paint)[0], (paint)[1], (paint)[2], 255}

uint32_t fwi_builtin_biomes(const fw_materials *paints, fw_biome_desc out[FW_MAX_BIOMES])
{
    const fw_biome_desc rows[] = {
        {"ice", .temperature = {true, -6}, BIOME_PAINT(paints->rock), .surface = "snow",
         .soil = "ice", .species = "rock 0.1"},
        {"tundra", BIOME_CLIMATE(-0.5, 400), .color = {134, 134, 88, 255},
         .surface = "tundra_grass", BIOME_TREES(0, 0.004),
         .species = "spruce, dead_tree 0.5, bush 0.15, rock, grass 0.5",
         BIOME_PLANTS(0.3, "heather 3, dry_tall_grass")},
        {"alpine_meadow", BIOME_CLIMATE(0.5, 1100), .advantage = {true, 2}, .lowest = {true, 700},
         .color = {108, 132, 70, 255}, BIOME_TREES(0.03, 0.012),
         .species = "spruce, pine 0.5, bush 0.25, rock, grass",
         BIOME_PLANTS(1.4, "tall_grass 5, buttercup 2, cornflower 2, heather")},
        {"taiga", BIOME_CLIMATE(5, 950), .color = {88, 120, 66, 255}, .surface = "podzol",
         BIOME_TREES(0.82, 0.05),
         .species = "spruce 5, pine 3, birch 0.7, dead_tree 0.1, bush 0.4, fern 0.3, rock 0.8, "
                    "grass 0.5",
         BIOME_PLANTS(0.6, "fern 3, tall_grass, heather")},
        {"forest", BIOME_CLIMATE(13, 1200), BIOME_PAINT(paints->grass), BIOME_TREES(0.68, 0.02),
         .species = "oak 5, birch 1.6, pine 1.2, bush, fern 0.35, rock 0.5, grass",
         BIOME_PLANTS(1, "tall_grass 12, fern 2, poppy, buttercup")},
        {"rainforest", BIOME_CLIMATE(11, 2400), .color = {66, 120, 58, 255}, .surface = "moss",
         BIOME_TREES(0.92, 0.1), .species = "spruce 4, oak 2, pine, bush, fern, rock 0.5, grass",
         BIOME_PLANTS(1.5, "fern 3, tall_grass")},
        {"grassland", BIOME_CLIMATE(14, 700), BIOME_PAINT(paints->dry_grass),
         BIOME_TREES(0.1, 0.006), .species = "oak 4, poplar, birch, bush 0.3, rock 0.15, grass",
         BIOME_PLANTS(1.8, "tall_grass 14, poppy, buttercup, cornflower")},
        {"steppe", BIOME_CLIMATE(9, 360), .color = {150, 147, 90, 255}, .surface = "dry_grass",
         BIOME_TREES(0, 0.002), .species = "pine, dead_tree 0.4, sagebrush 0.5, rock 0.3, grass",
         BIOME_PLANTS(0.7, "dry_tall_grass 5, shrub")},
        {"scrub", BIOME_CLIMATE(19, 520), .color = {152, 146, 88, 255}, .surface = "dry_grass",
         BIOME_TREES(0.03, 0.02),
         .species = "oak 2, poplar, acacia 0.6, bush 0.7, sagebrush, rock 0.7, grass 0.5",
         BIOME_PLANTS(0.6, "shrub 2, dry_tall_grass 2, heather")},
        {"savanna", BIOME_CLIMATE(24, 850), .color = {166, 156, 82, 255}, .surface = "dry_grass",
         BIOME_TREES(0.02, 0.03),
         .species = "acacia 12, dead_tree 0.4, bush 0.25, sagebrush 0.15, rock 0.2, grass",
         BIOME_PLANTS(1.2, "dry_tall_grass 8, shrub")},
        {"desert", BIOME_CLIMATE(21, 260), .color = {222, 192, 138, 255}, .surface = "sand",
         .soil = "sandstone", BIOME_TREES(0, 0.012),
         .species = "cactus 8, dead_tree 0.4, sagebrush 0.12, rock 0.25",
         BIOME_PLANTS(0.06, "shrub")},
        {"badlands", BIOME_CLIMATE(18, 220), .advantage = {true, 5}, .mesas = {true, 0.4},
         .color = {182, 130, 92, 255}, .surface = "red_sand", .soil = "red_claystone",
         BIOME_TREES(0, 0.01), .species = "cactus 3, dead_tree, sagebrush 0.5, rock 0.6",
         BIOME_PLANTS(0.12, "shrub")},
        {"jungle", BIOME_CLIMATE(23, 1900), .color = {62, 122, 44, 255}, .surface = "lush_grass",
         BIOME_TREES(0.97, 0.3), .species = "kapok 3, palm 3, oak 0.6, bush, fern, rock 0.2, grass",
         BIOME_PLANTS(2, "fern 8, tall_grass 5, poppy 0.3")},
        {"wetland", BIOME_CLIMATE(14, 1500), .advantage = {true, 7}, .highest = {true, 9},
         .color = {92, 118, 60, 255}, .surface = "lush_grass", .soil = "mud",
         BIOME_TREES(0.15, 0.04), .species = "willow 4, birch, dead_tree, reeds, bush 0.4, grass",
         BIOME_PLANTS(2.2, "reeds 2, tall_grass")},
        {"riverside", BIOME_CLIMATE(13, 800), .advantage = {true, 11}, .river = {true, 26},
         .color = {88, 138, 56, 255}, BIOME_TREES(0.3, 0.16),
         .species = "willow 3, poplar 2, birch, reeds 0.5, bush, rock 0.5, grass",
         BIOME_PLANTS(1.8, "tall_grass 8, reeds, buttercup")},
        {"oasis", BIOME_CLIMATE(25, 350), .advantage = {true, 11}, .river = {true, 44},
         .color = {108, 142, 58, 255}, BIOME_TREES(0.35, 0.22),
         .species = "palm 6, acacia, reeds 0.5, bush 0.7, grass",
         BIOME_PLANTS(1.3, "tall_grass 3, reeds")},
        {"beach", .temperature = {true, 13}, .advantage = {true, 17}, .highest = {true, 2},
         BIOME_PAINT(paints->sand), .surface = "sand", .soil = "sand", .species = "rock 0.15"},
        {"palm_beach", .temperature = {true, 27}, .advantage = {true, 17}, .highest = {true, 3},
         .color = {232, 218, 174, 255}, .surface = "sand", .soil = "sand", BIOME_TREES(0.1, 0.07),
         .species = "palm"},
        {"ocean", .advantage = {true, 40}, .highest = {true, 0}, BIOME_PAINT(paints->sand),
         .surface = "sand", .soil = "sand"},
    };
    memcpy(out, rows, sizeof rows);
    return FWI_COUNT(rows);
}
