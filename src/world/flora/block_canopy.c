/* Far woods among blocks: the rules of scatter, as a raised layer of leaves. */
#include "base/hash.h"
#include "base/maths.h"
#include "world/flora/canopy.h"
#include "world/flora/trees.h"

static float saturate(float a)
{
    return fwi_minf(fwi_maxf(a, 0), 1);
}

/* The strongest species of each column, or FW_MAX_SPECIES. With `doubt` a weaker one may win. */
static void choose_species(const fw_world *world, const fw_axis *x, const fw_axis *z,
                           const fwi_column *columns, float doubt, uint8_t *out)
{
    const fwi_flora *flora = world->flora;
    float best[FWI_PADDED_ROWS] = {0}, clumps[FWI_PADDED_ROWS];
    memset(out, FW_MAX_SPECIES, (size_t)x->count * z->count);
    for (const fwi_species *s = flora->species; s < flora->species + flora->species_count; s++) {
        if (s->stand || s->desc->unscattered)
            continue;
        fw_noise_grid2(&s->clumps, x, z, clumps);
        for (uint32_t n = 0; n < x->count * z->count; n++) {
            const fwi_column *column = &columns[n];
            if (column->fertility == 0 || !fwi_species_suits(s, column->metres, column->gradient))
                continue;
            const uint64_t dice =
                fwi_hash_cell(s->clumps.seed, x->first + n % x->count, z->first + n / x->count);
            const float altitude = (column->metres - flora->belt.from) * flora->belt.scale;
            const float weight =
                fwi_maxf(saturate(FWI_VIGOUR(s, clumps[n], altitude)), FWI_LEAST_VIGOUR) *
                (float)s->desc->density * fwi_species_fitness(s, (fwi_biome)column->biome) *
                (1 - 0.7f * doubt * fwi_die(dice, 0));
            out[n] = weight > best[n] ? (uint8_t)(s - flora->species) : out[n];
            best[n] = fwi_maxf(best[n], weight);
        }
    }
}

static uint32_t commonest_listed(const fwi_flora *flora)
{
    uint32_t most = 0;
    for (uint32_t i = 1; i < flora->species_count; i++)
        most = flora->listed.counts[i] > flora->listed.counts[most] ? i : most;
    return most;
}

bool fwi_canopy_raise(const fw_world *world, const fwi_cells *cells, fwi_column *columns)
{
    const fwi_flora *flora = world->flora;
    const fw_trees_desc *trees = &world->desc->trees;
    const fw_axis x = fwi_cells_axis(world->generator, cells, 0),
                  z = fwi_cells_axis(world->generator, cells, 2);

    /* Where a cell is about one tree, chance gives a wood its ragged edge. */
    const float doubt = (float)fwi_min(trees->spacing / x.step, 1);
    uint8_t chosen[FWI_PADDED_ROWS];
    float woods[FWI_PADDED_ROWS], room[FWI_PADDED_ROWS], listed[FWI_PADDED_ROWS];
    choose_species(world, &x, &z, columns, doubt, chosen);
    world->generator->ops->woods(world->generator, &x, &z, woods);
    if (!fwi_canopy_room(world, &x, &z, room))
        return false;
    fwi_canopy_listed(world, &x, &z, listed);
    const uint32_t fallback = commonest_listed(flora);

    for (uint32_t n = 0; n < x.count * z.count; n++) {
        fwi_column *column = &columns[n];
        const bool grows = chosen[n] < FW_MAX_SPECIES && column->metres >= flora->belt.lowest &&
                           column->gradient <= flora->max_gradient;
        const fwi_species *species = &flora->species[grows ? chosen[n] : fallback];
        const double tall =
            species->height *
            (species->desc->voxels ? 1 : (species->desc->min_scale + species->desc->max_scale) / 2);
        const double chance =
            (trees->min_chance + (trees->max_chance - trees->min_chance) * saturate(woods[n])) *
            saturate((flora->belt.highest - column->metres) / flora->belt.thinning) *
            trees->density * column->fertility * room[n];
        const double cover =
            0.62 *
            (listed[n] +
             (grows ? fwi_min(chance, 1) * tall * tall / (trees->spacing * trees->spacing) : 0));
        if (cover < 0.01 || !species->far_block)
            continue;
        const uint64_t dice =
            fwi_hash_cell(flora->stands[0].seed, x.first + n % x.count, z.first + n / x.count);
        if (cover >= 0.4f + (fwi_die(dice, 0) - 0.5f) * 0.78f * doubt) {
            column->surface = column->soil = species->far_block;
            column->height += (float)(tall * 0.7 / x.step);
        }
    }
    return true;
}
