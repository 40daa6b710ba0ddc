/* How much of the ground crowns hide from afar, and in what colour. */
#include "world/flora/canopy.h"

#include "base/lanes.h"
#include "base/maths.h"

static void find_gradients(const fw_axis *x, const fw_axis *z, fwi_patch *patch)
{
    const float per_x = (float)(0.5 / x->step), per_z = (float)(0.5 / z->step);
    FWI_EACH_VECTOR_OF_PATCH(n)
    {
        const float *at = &patch->heights[n];
        const vf dx = (load(at + 1) - load(at - 1)) * per_x;
        const vf dz = (load(at + FWI_PATCH_PITCH) - load(at - FWI_PATCH_PITCH)) * per_z;
        store(&patch->gradients[n], vsqrt(dx * dx + dz * dz));
    }
}

/* A bit for each biome of the patch. Ground without a geography suits every species. */
static uint64_t biomes_of_patch(const fwi_patch *patch)
{
    uint64_t present = patch->has_land ? 0 : 1 << FWI_BIOME_NONE;
    for (size_t n = 0; patch->has_land && n < FWI_PATCH_PITCH * FWI_PATCH_PITCH; n++)
        present |= UINT64_C(1) << patch->biomes[n];
    return present;
}

/* Adds to the sums of weight, and of area and colour by that weight. */
static void add_species(const fwi_flora *flora, const fwi_species *s, fwi_patch *patch)
{
    const fwi_model *model = flora->models[s->model];
    const double height = s->height * (s->desc->min_scale + s->desc->max_scale) / 2;
    const float area = fwi_hidden_area(model) * (float)(height * height);
    const float steepest = fwi_minf(s->max_gradient, 100);
    float *const fitness = patch->listed; /* which is not in use yet */
    for (size_t n = 0; patch->has_land && n < FWI_PATCH_PITCH * FWI_PATCH_PITCH; n++)
        fitness[n] = s->fitness[patch->biomes[n]];
    FWI_EACH_VECTOR_OF_PATCH(n)
    {
        const vf y = load(&patch->heights[n]), gradient = load(&patch->gradients[n]);
        const vf altitude = (y - flora->belt.from) * flora->belt.scale;
        const vf vigour = vmax(saturate(FWI_VIGOUR(s, load(&patch->noise[n]), altitude)),
                               splat(FWI_LEAST_VIGOUR));
        const vf suits = saturate(y - s->lowest) * saturate(s->highest - y) *
                         saturate((gradient - s->min_gradient) * 20.0f + 1.0f) *
                         saturate((steepest - gradient) * 20.0f);
        vf weight = vigour * suits * (float)s->desc->density;
        if (patch->has_land)
            weight *= load(&fitness[n]);
        store(&patch->weights[n], load(&patch->weights[n]) + weight);
        store(&patch->cover[n], load(&patch->cover[n]) + weight * area);
        for (int k = 0; k < 3; k++)
            store(&patch->crowns[k][n],
                  load(&patch->crowns[k][n]) + weight * (area * model->color[k]));
    }
}

/* The mean of the listed trees: area for a height of 1, and then colour times that. */
static void mix_listed(const fwi_flora *flora, float out[4])
{
    for (uint32_t i = 0; flora->listed.count && i < flora->species_count; i++) {
        const fwi_model *model = flora->models[flora->species[i].model];
        const float area =
            fwi_hidden_area(model) * (float)flora->listed.counts[i] / (float)flora->listed.count;
        out[0] += area;
        for (int k = 0; k < 3; k++)
            out[1 + k] += area * model->color[k];
    }
}

static double mean_listed_height(const fwi_flora *flora)
{
    double sum = 0;
    for (uint32_t i = 0; i < flora->species_count; i++)
        sum += flora->species[i].height * flora->listed.counts[i];
    return flora->listed.count ? sum / flora->listed.count : 1;
}

bool FWI_KERNEL(fwi_canopy_of_patch)(const fw_world *world, const fw_axis *x, const fw_axis *z,
                                     fwi_patch *patch)
{
    const fwi_flora *flora = world->flora;
    const fw_trees_desc *trees = &world->desc->trees;
    find_gradients(x, z, patch);
    memset(patch->weights, 0, sizeof patch->weights);
    memset(patch->cover, 0, sizeof patch->cover);
    memset(patch->crowns, 0, sizeof patch->crowns);
    const uint64_t present = biomes_of_patch(patch);
    for (uint32_t i = 0; trees->density > 0 && i < flora->species_count; i++) {
        if (flora->species[i].stand || flora->species[i].desc->unscattered ||
            !(flora->species[i].biomes & present))
            continue;
        fw_noise_grid2(&flora->species[i].clumps, x, z, patch->noise);
        add_species(flora, &flora->species[i], patch);
    }
    const float *woods = patch->has_land ? patch->woods : patch->noise;
    if (!patch->has_land)
        world->generator->ops->woods(world->generator, x, z, patch->noise);
    if (!fwi_canopy_room(world, x, z, patch->room))
        return false;
    fwi_canopy_listed(world, x, z, patch->listed);

    const float per_height = (float)(1 / (trees->height * trees->height));
    float listed[4] = {0};
    mix_listed(flora, listed);
    /* Trees that stand apart leave the ground as it is, until a sample is as wide as they are tall.
     */
    const vf merged =
        splat((float)fwi_ease(fwi_max(x->step, z->step) / mean_listed_height(flora) - 1));
    const fwi_tree_belt belt = flora->belt;
    const float steepest = (float)fwi_min(flora->max_gradient, 100);
    const vf least = splat((float)(trees->min_chance * trees->density)),
             most = splat((float)(trees->max_chance * trees->density));
    const float squares = (float)(1 / (trees->spacing * trees->spacing));
    FWI_EACH_VECTOR_OF_PATCH(n)
    {
        const vf y = load(&patch->heights[n]), others = load(&patch->listed[n]);
        vf chance = lerp(least, most, saturate(load(&woods[n]))) * load(&patch->room[n]) *
                    saturate((belt.highest - y) * (1 / belt.thinning));
        if (patch->has_land)
            chance *= saturate((y - load(&patch->water[n])) * 4.0f);
        const vf stems = saturate(chance) * ramp(-0.5f, 0.5f, y - belt.lowest) *
                         ramp(1.1f * steepest, 0.9f * steepest, load(&patch->gradients[n])) *
                         squares / (load(&patch->weights[n]) + 1e-6f);
        const vf wood =
            others * lerp(ramp(FWI_LONE_TREES, FWI_CLOSED_WOOD, others), splat(1), merged);
        const vf depth = stems * load(&patch->cover[n]) + wood * listed[0];
        for (int k = 0; k < 3; k++)
            store(&patch->crowns[k][n],
                  (stems * load(&patch->crowns[k][n]) + wood * listed[1 + k]) / (depth + 1e-9f));

        store(&patch->weights[n], stems * load(&patch->weights[n]) + others * per_height);

        /* Crowns overlap by chance, so this is close to 1 - exp(-depth). */
        store(&patch->cover[n], 1.0f - 1.0f / (1.0f + depth * (1.0f + 0.6f * depth)));
    }
    float sum = 0;
    for (uint32_t j = 2; j < FWI_PATCH_STEPS; j += 4)
        for (uint32_t i = 2; i < FWI_PATCH_STEPS; i += 4)
            sum += patch->weights[fwi_patch_index(i, j)];
    patch->stems = sum * 16 / (FWI_PATCH_STEPS * FWI_PATCH_STEPS);
    return true;
}
