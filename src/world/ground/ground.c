#include "world/ground/ground.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/maths.h"
#include "world/blocks/blocks.h"

/* Lowers what lies near the rim to the lowest ground there is. */
static void sink_rim(const fw_world *world, const fw_axis *x, const fw_axis *z, float *out)
{
    const double radius = world->desc->size / 2, bed = world->source.min_height;
    for (uint32_t j = 0; j < z->count; j++) {
        const double v = fwi_axis_at(z, j) / radius;
        for (uint32_t i = 0; i < x->count; i++, out++) {
            const double u = fwi_axis_at(x, i) / radius;
            const double sunk = fwi_ease((sqrt(u * u + v * v) - 0.15) / 0.85);
            *out = (float)(*out + (bed - *out) * sunk);
        }
    }
}

/* Gathers the rise of each band of height into its middle, where a noise calls for it. */
static void cut_cliffs(const fw_world *world, const fw_axis *x, const fw_axis *z, float *out)
{
    enum { WIDE = 72, LONG = 24 };
    const fw_terrain_desc *terrain = &world->desc->terrain;
    const fw_noise noise = {.seed = fwi_hash(world->desc->seed, FWI_SALT_CLIFFS),
                            .frequency = 5 / terrain->wavelength,
                            .octaves = 3,
                            .no_simd = !world->simd};
    const double band = fwi_max(terrain->cliffs, 0.01), per_band = 1 / band;
    for (uint32_t top = 0; top < z->count; top += LONG) {
        for (uint32_t left = 0; left < x->count; left += WIDE) {
            const fw_axis u = {x->origin, x->step, x->first + left,
                               fwi_minu(x->count - left, WIDE)};
            const fw_axis v = {z->origin, z->step, z->first + top, fwi_minu(z->count - top, LONG)};
            float wanted[WIDE * LONG];
            fw_noise_grid2(&noise, &u, &v, wanted);
            for (uint32_t j = 0, n = 0; j < v.count; j++) {
                float *row = &out[(size_t)(top + j) * x->count + left];
                for (uint32_t i = 0; i < u.count; i++, n++) {
                    const double bands = (row[i] - terrain->base) * per_band;
                    const double strength =
                        fwi_ease(wanted[n] * 5.0 + 0.3) * fwi_ease(bands * 2 - 0.3);
                    const double phase = bands + wanted[n] * 1.5,
                                 t = phase - (double)fwi_floor(phase);
                    row[i] = (float)(row[i] + (fwi_ease(t * 5 - 2) - t) * strength * 0.7 * band);
                }
            }
        }
    }
}

static void scale_heights(const fw_terrain_desc *terrain, size_t count, float *out)
{
    const float amplitude = (float)terrain->amplitude, base = (float)terrain->base;
    for (size_t i = 0; i < count; i++)
        out[i] = out[i] * amplitude + base;
}

static void fractal_heights(void *user, const fw_axis *x, const fw_axis *z, float *out)
{
    const fw_world *world = user;
    fwi_diamond_square_grid(&world->diamond_square, x, z, out);
    scale_heights(&world->desc->terrain, (size_t)x->count * z->count, out);
}

static void hill_heights(void *user, const fw_axis *x, const fw_axis *z, float *out)
{
    const fw_world *world = user;
    const fw_terrain_desc *terrain = &world->desc->terrain;
    const fw_noise noise = {.seed = fwi_hash(world->desc->seed, FWI_SALT_GROUND),
                            .kind = terrain->noise,
                            .frequency = 1 / terrain->wavelength,
                            .octaves = terrain->octaves,
                            .gain = terrain->gain,
                            .ridges = terrain->ridges,
                            .no_simd = !world->simd};
    fw_noise_grid2(&noise, x, z, out);
    scale_heights(terrain, (size_t)x->count * z->count, out);
}

static void mountain_heights(void *user, const fw_axis *x, const fw_axis *z, float *out)
{
    const fw_world *world = user;
    FWI_PICK_KERNEL(world->simd, fwi_mountains_grid)(&world->mountains, x, z, out);
}

static void measured_heights(void *user, const fw_axis *x, const fw_axis *z, float *out)
{
    fwi_heightmap_grid(user, x, z, out);
}

static void use_shape(fw_world *world)
{
    static const struct shape {
        void (*heights)(void *user, const fw_axis *x, const fw_axis *z, float *out);
        double wavelength, amplitude;
        double lowest, highest; /* in amplitudes */
    } shapes[] = {{mountain_heights, 7000, 3000, FWI_MOUNTAINS_LOWEST, FWI_MOUNTAINS_HIGHEST},
                  {hill_heights, 800, 80, -1, 1},
                  {fractal_heights, 2048, 1000, -1, 1}};
    fw_terrain_desc *terrain = &world->desc->terrain;
    const struct shape *shape = &shapes[terrain->shape];
    if (terrain->wavelength == 0)
        terrain->wavelength = shape->wavelength;
    if (terrain->amplitude == 0)
        terrain->amplitude = shape->amplitude;
    const uint64_t seed = fwi_hash(world->desc->seed, FWI_SALT_GROUND);
    fwi_mountains_init(&world->mountains, seed, terrain->wavelength, terrain->amplitude,
                       terrain->base);
    fwi_diamond_square_init(&world->diamond_square, seed,
                            fwi_is_blocks(world) ? 1 : terrain->cell_size, terrain->wavelength,
                            terrain->gain);
    world->source = (fw_height_source){shape->heights, world,
                                       terrain->base + terrain->amplitude * shape->lowest,
                                       terrain->base + terrain->amplitude * shape->highest};
}

static fw_result use_callback(fw_world *world, fw_error *error)
{
    fw_height_source *source = &world->desc->source;
    if (source->min_height == 0 && source->max_height == 0) {
        source->min_height = -16384;
        source->max_height = 16384;
    }
    if (!(-FW_MAX_HEIGHT <= source->min_height && source->min_height <= source->max_height &&
          source->max_height <= FW_MAX_HEIGHT))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "the height source's range is %g to %g, but must ascend within %.0f m of 0",
                        source->min_height, source->max_height, FW_MAX_HEIGHT);
    world->source = *source;
    return FW_OK;
}

/* At least once, which puts a corner on each sample whether the middle is a sample or not. */
static double subdivide(double cell)
{
    do
        cell /= 2;
    while (cell > 8);
    return cell;
}

static fw_result use_heightmap(fw_world *world, fw_error *error)
{
    fwi_heightmap *map = &world->heightmap;
    const fw_result result =
        fwi_heightmap_init(map, &world->desc->heightmap, &world->desc->allocator, error);
    if (result != FW_OK)
        return result;
    world->desc->heightmap.heights = NULL;
    world->desc->heightmap.packed = map->heights;
    world->source = (fw_height_source){measured_heights, map, map->lowest, map->highest};
    world->cell_x = subdivide(map->cell_x);
    world->cell_z = subdivide(map->cell_z);

    const double x = fwi_min((map->width - 1) * map->cell_x / 2, FW_MAX_COORDINATE);
    const double z = fwi_min((map->height - 1) * map->cell_z / 2, FW_MAX_COORDINATE);
    world->bounded = true;
    world->bounds = (fw_region){-x, -z, x, z};
    return FW_OK;
}

fw_result fwi_ground_init(fw_world *world, fw_error *error)
{
    const fw_world_desc *desc = world->desc;
    if (fwi_heightmap_is_given(&desc->heightmap) && desc->source.heights)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "a world takes a heightmap or a height source, not both");
    if (fwi_heightmap_is_given(&desc->heightmap))
        return use_heightmap(world, error);
    if (desc->terrain.island && desc->size == 0)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "terrain.island needs a world.size");

    const double half = desc->size > 0 ? desc->size / 2 : FW_MAX_COORDINATE;
    world->bounded = desc->size > 0;
    world->bounds = (fw_region){-half, -half, half, half};
    world->cell_x = world->cell_z = desc->terrain.cell_size;
    if (desc->source.heights)
        return use_callback(world, error);
    use_shape(world);
    return FW_OK;
}

void fwi_ground_generate(const fw_world *world, const fw_axis *x, const fw_axis *z, float *out)
{
    world->source.heights(world->source.user, x, z, out);
    if (world->desc->terrain.cliffs > 0 && world->source.user == world)
        cut_cliffs(world, x, z, out);
    const float low = (float)world->source.min_height, high = (float)world->source.max_height;
    for (size_t i = 0; i < (size_t)x->count * z->count; i++)
        out[i] = fwi_minf(fwi_maxf(out[i], low), high);
    if (world->desc->terrain.island && !world->heightmap.heights)
        sink_rim(world, x, z, out);
}

void fwi_ground_grid(const fw_world *world, const fw_axis *x, const fw_axis *z, float *out)
{
    fwi_ground_generate(world, x, z, out);
    fwi_relief_apply(world, x, z, out);
}

static fwi_surface surface_at(const fw_world *world, double x, double z, bool edited)
{
    const fw_axis across = {.step = world->cell_x, .first = fwi_floor(x / world->cell_x), 2};
    const fw_axis down = {.step = world->cell_z, .first = fwi_floor(z / world->cell_z), 2};
    float corners[4];
    (edited ? fwi_ground_grid : fwi_ground_generate)(world, &across, &down, corners);

    const double u = x / world->cell_x - (double)across.first;
    const double v = z / world->cell_z - (double)down.first;
    const bool even = fwi_cell_is_even(across.first, down.first);
    const fwi_facet facet = fwi_cell_facet(corners, 2, even, fwi_diagonal_side(even, u, v));
    return (fwi_surface){facet.height + facet.du * u + facet.dv * v, facet.du / world->cell_x,
                         facet.dv / world->cell_z};
}

fwi_surface fwi_ground_at(const fw_world *world, double x, double z)
{
    return surface_at(world, x, z, true);
}

fwi_surface fwi_ground_generated_at(const fw_world *world, double x, double z)
{
    return surface_at(world, x, z, false);
}

double fw_world_height(const fw_world *world, double x, double z)
{
    if (!fwi_in_range((fw_vec3){x, 0, z}))
        return NAN;
    const double height =
        fwi_is_blocks(world) ? fwi_blocks_height(world, x, z) : fwi_ground_at(world, x, z).height;
    return fwi_edits_fault(world->edits, (fw_region){x, z, x, z}, NULL) ? (double)NAN : height;
}
