/* Generator 1's heights: a source, and then cliffs, the range and an island's rim. */
#include "gen/v1/v1.h"

#include "base/hash.h"
#include "base/maths.h"
#include "gen/host/host.h"
#include "gen/noise/noise.h"
#include "gen/salts.h"

/* Lowers what lies near the rim to the lowest ground there is. */
static void sink_rim(const fwi_v1 *v1, const fw_axis *x, const fw_axis *z, float *out)
{
    const double radius = v1->desc->size / 2, bed = v1->generator.min_height;
    for (uint32_t j = 0; j < z->count; j++) {
        const double v = fwi_axis_at(z, j) / radius;
        for (uint32_t i = 0; i < x->count; i++, out++) {
            const double u = fwi_axis_at(x, i) / radius;
            const double sunk = fwi_ease((sqrt(u * u + v * v) - 0.15) / 0.85);
            *out = (float)(*out + (bed - *out) * sunk);
        }
    }
}

static fw_noise cliff_noise(const fwi_v1 *v1)
{
    return (fw_noise){.seed = fwi_hash(v1->desc->seed, FWI_SALT_CLIFFS),
                      .frequency = 5 / v1->desc->terrain.wavelength,
                      .octaves = 3,
                      .no_simd = !v1->simd};
}

static void cut_cliffs(const fwi_v1 *v1, const fw_axis *x, const fw_axis *z, float *out)
{
    enum { WIDE = 72, LONG = 36 };
    const fw_noise noise = cliff_noise(v1);
    for (uint32_t top = 0; top < z->count; top += LONG) {
        for (uint32_t left = 0; left < x->count; left += WIDE) {
            const fw_axis u = {x->origin, x->step, x->first + left,
                               fwi_minu(x->count - left, WIDE)};
            const fw_axis v = {z->origin, z->step, z->first + top, fwi_minu(z->count - top, LONG)};
            float wanted[WIDE * LONG];
            fw_noise_grid2(&noise, &u, &v, wanted);
            for (size_t j = 0; j < v.count; j++)
                FWI_PICK_KERNEL(v1->simd, fwi_v1_steepen)
            (&v1->desc->terrain, &wanted[j * u.count], u.count, &out[(top + j) * x->count + left]);
        }
    }
}

static void scale_heights(const fw_terrain_desc *terrain, size_t count, float *out)
{
    const float amplitude = (float)terrain->amplitude, base = (float)terrain->base;
    for (size_t i = 0; i < count; i++)
        out[i] = out[i] * amplitude + base;
}

static bool fractal_heights(const fwi_v1 *v1, const fw_axis *x, const fw_axis *z, float *out)
{
    fwi_diamond_square_grid(&v1->diamond_square, x, z, out);
    scale_heights(&v1->desc->terrain, (size_t)x->count * z->count, out);
    return true;
}

static bool hill_heights(const fwi_v1 *v1, const fw_axis *x, const fw_axis *z, float *out)
{
    const fw_terrain_desc *terrain = &v1->desc->terrain;
    const fw_noise noise = {.seed = fwi_hash(v1->desc->seed, FWI_SALT_GROUND),
                            .kind = terrain->noise,
                            .frequency = 1 / terrain->wavelength,
                            .octaves = terrain->octaves,
                            .gain = terrain->gain,
                            .ridges = terrain->ridges,
                            .no_simd = !v1->simd};
    fw_noise_grid2(&noise, x, z, out);
    scale_heights(terrain, (size_t)x->count * z->count, out);
    return true;
}

static bool mountain_heights(const fwi_v1 *v1, const fw_axis *x, const fw_axis *z, float *out)
{
    FWI_PICK_KERNEL(v1->simd, fwi_mountains_grid)(&v1->mountains, x, z, out);
    return true;
}

static bool measured_heights(const fwi_v1 *v1, const fw_axis *x, const fw_axis *z, float *out)
{
    fwi_heightmap_grid(&v1->heightmap, x, z, out);
    return true;
}

static bool host_heights(const fwi_v1 *v1, const fw_axis *x, const fw_axis *z, float *out)
{
    return fwi_host_heights(&v1->desc->source, x, z, out);
}

static void use_shape(fwi_v1 *v1, fw_world_desc *desc)
{
    static const struct shape {
        bool (*sample)(const fwi_v1 *v1, const fw_axis *x, const fw_axis *z, float *out);
        double wavelength, amplitude;
        double lowest, highest; /* in amplitudes */
    } shapes[] = {{mountain_heights, 7000, 3000, FWI_MOUNTAINS_LOWEST, FWI_MOUNTAINS_HIGHEST},
                  {hill_heights, 800, 80, -1, 1},
                  {fractal_heights, 2048, 1000, -1, 1}};
    fw_terrain_desc *terrain = &desc->terrain;
    const struct shape *shape = &shapes[terrain->shape];
    if (terrain->wavelength == 0)
        terrain->wavelength = shape->wavelength;
    if (terrain->amplitude == 0)
        terrain->amplitude = shape->amplitude;
    const uint64_t seed = fwi_hash(desc->seed, FWI_SALT_GROUND);
    fwi_mountains_init(&v1->mountains, seed, terrain->wavelength, terrain->amplitude,
                       terrain->base);
    fwi_diamond_square_init(&v1->diamond_square, seed,
                            desc->ground == FW_GROUND_BLOCKS ? 1 : terrain->cell_size,
                            terrain->wavelength, terrain->gain);
    v1->sample = shape->sample;
    v1->generator.min_height = terrain->base + terrain->amplitude * shape->lowest;
    v1->generator.max_height = terrain->base + terrain->amplitude * shape->highest;
}

static fw_result use_heightmap(fwi_v1 *v1, fw_world_desc *desc, fw_error *error)
{
    fwi_heightmap *map = &v1->heightmap;
    const fw_result result = fwi_heightmap_init(map, &desc->heightmap, &desc->allocator, error);
    if (result != FW_OK)
        return result;
    desc->heightmap.heights = NULL;
    desc->heightmap.packed = map->heights;
    v1->sample = measured_heights;
    v1->generator.min_height = map->lowest;
    v1->generator.max_height = map->highest;
    return FW_OK;
}

fw_result fwi_v1_init_heights(fwi_v1 *v1, fw_world_desc *desc, fw_error *error)
{
    if (fwi_heightmap_is_given(&desc->heightmap))
        return use_heightmap(v1, desc, error);
    if (desc->terrain.island && desc->size == 0)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "terrain.island needs a world.size");
    if (fwi_height_source_is_given(&desc->source)) {
        v1->sample = host_heights;
        v1->generator.min_height = desc->source.min_height;
        v1->generator.max_height = desc->source.max_height;
    } else {
        use_shape(v1, desc);
    }
    return FW_OK;
}

static void clamp_heights(const fwi_generator *generator, size_t count, float *heights)
{
    const float low = (float)generator->min_height, high = (float)generator->max_height;
    for (size_t i = 0; i < count; i++)
        heights[i] = fwi_minf(fwi_maxf(heights[i], low), high);
}

bool fwi_v1_heights(const fwi_generator *generator, const fw_axis *x, const fw_axis *z, float *out)
{
    const fwi_v1 *v1 = fwi_v1_of(generator);
    const fw_terrain_desc *terrain = &v1->desc->terrain;
    const bool measured = v1->sample == measured_heights;
    if (!v1->sample(v1, x, z, out))
        return false;
    if (terrain->cliffs > 0 && !measured && v1->sample != host_heights)
        cut_cliffs(v1, x, z, out);
    clamp_heights(generator, (size_t)x->count * z->count, out);
    if (terrain->island && !measured)
        sink_rim(v1, x, z, out);
    return true;
}

/* Samples as many of the grids as fit into one set of points, and returns how many that is. */
static uint32_t sample_together(const fwi_v1 *v1, fwi_small_grid *grids, uint32_t count)
{
    fwi_points points;
    float *targets[FWI_MOST_POINTS];
    const uint32_t taken = fwi_small_grids_gather(grids, count, &points, targets);
    const uint32_t n = points.x.count;

    float heights[FWI_MOST_POINTS];
    FWI_PICK_KERNEL(v1->simd, fwi_mountains_points)(&v1->mountains, &points, heights);
    if (v1->desc->terrain.cliffs > 0) {
        const fw_noise noise = cliff_noise(v1);
        float wanted[FWI_MOST_POINTS];
        FWI_PICK_KERNEL(v1->simd, fwi_perlin_points)(&noise, &points, wanted);
        FWI_PICK_KERNEL(v1->simd, fwi_v1_steepen)(&v1->desc->terrain, wanted, n, heights);
    }
    clamp_heights(&v1->generator, n, heights);
    for (uint32_t i = 0; i < n; i++)
        *targets[i] = heights[i];
    for (uint32_t i = 0; v1->desc->terrain.island && i < taken; i++)
        sink_rim(v1, &grids[i].x, &grids[i].z, grids[i].heights);
    return taken;
}

/* Only mountains cost enough to be worth packing. A host's callback must get whole grids. */
bool fwi_v1_small_grids(const fwi_generator *generator, fwi_small_grid *grids, uint32_t count)
{
    const fwi_v1 *v1 = fwi_v1_of(generator);
    for (uint32_t done = 0; done < count;) {
        fwi_small_grid *next = &grids[done];
        if (v1->sample == mountain_heights)
            done += sample_together(v1, next, count - done);
        else if (fwi_v1_heights(generator, &next->x, &next->z, next->heights))
            done++;
        else
            return false;
    }
    return true;
}
