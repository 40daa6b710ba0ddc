#include "support/worlds.h"

fw_world_desc wooded_mountains(void)
{
    return (fw_world_desc){.seed = 7,
                           .sea_level = {true, 0},
                           .terrain = {.rock_line = {true, 1100}, .snow_line = {true, 1400}},
                           .trees = {.density = 1,
                                     .min_chance = 0.2,
                                     .highest = {true, 1500},
                                     .thinning = 200,
                                     .max_slope = 45}};
}

fw_world_desc faceted_island(void)
{
    return (fw_world_desc){.seed = 3,
                           .size = 512,
                           .sea_level = {true, 0},
                           .terrain = {.shape = FW_SHAPE_HILLS,
                                       .noise = FW_NOISE_VALUE,
                                       .island = true,
                                       .wavelength = 90,
                                       .amplitude = 20,
                                       .base = 10,
                                       .octaves = 4,
                                       .shading = FW_SHADING_FLAT},
                           .trees = {.density = 1, .spacing = 4, .patch_size = 60, .height = 5}};
}

fw_world_desc surveyed_land(void)
{
    enum { WIDTH = 40, HEIGHT = 31 };
    static float heights[WIDTH * HEIGHT];
    for (uint32_t n = 0; n < WIDTH * HEIGHT; n++)
        heights[n] = (float)(n * n * 2654435761u >> 26) + (float)(n % WIDTH) * 7.25f + 100;
    return (fw_world_desc){.heightmap = {heights, WIDTH, HEIGHT, 66.3, 92.6, NULL},
                           .trees.density = 1};
}

static void cliff_heights(void *user, const fw_axis *x, const fw_axis *z, float *out)
{
    (void)user;
    const fw_noise edge = {.frequency = 0.004, .octaves = 3};
    for (uint32_t j = 0; j < z->count; j++) {
        const double at = 300 * (double)fw_noise2(&edge, 0, fw_axis_at(z, j));
        for (uint32_t i = 0; i < x->count; i++)
            *out++ = fw_axis_at(x, i) > at ? 1000 : 0;
    }
}

fw_world_desc great_cliff(void)
{
    return (fw_world_desc){.source = {.heights = cliff_heights, .max_height = 1000}};
}

fw_world_desc rugged_blocks(void)
{
    return (fw_world_desc){
        .seed = 7,
        .ground = FW_GROUND_BLOCKS,
        .sea_level = {true, 5},
        .terrain = {.wavelength = 600,
                    .amplitude = 330,
                    .cliffs = 30,
                    .rock_line = {true, 130},
                    .snow_line = {true, 150}},
        .trees = {.density = 1, .spacing = 7.5, .margin = 0.1, .patch_size = 150, .height = 9},
        .blocks = {.caves = 1.2, .overhangs = 9, .biome_size = 400, .plants = 0.15}};
}

static void level_ground(void *user, const fw_axis *x, const fw_axis *z, float *out)
{
    (void)user;
    for (size_t n = 0; n < (size_t)x->count * z->count; n++)
        out[n] = 0;
}

fw_world_desc flat_blocks(void)
{
    return (fw_world_desc){.ground = FW_GROUND_BLOCKS,
                           .source = {level_ground, NULL, .min_height = -1, .max_height = 1}};
}

fw_camera camera_at(double x, double y, double z, double yaw, double pitch)
{
    fw_camera camera = {.position = {x, y, z}, .width = 320, .height = 180};
    fw_camera_look(&camera, yaw, pitch);
    return camera;
}
