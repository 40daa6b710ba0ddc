/* Far woods among blocks: the rules of scatter, as a raised layer of leaves. */
#include "assets/blocks/builtin_blocks.h"
#include "base/far_shading.h"
#include "base/hash.h"
#include "base/maths.h"
#include "world/flora/canopy.h"
#include "world/flora/trees.h"

_Static_assert((int)FWI_OAK_LEAVES == FWI_FIRST_MIXED_LEAVES &&
                   FWI_PINE_LEAVES < FWI_FIRST_MIXED + 16,
               "a far quad has four bits for any fertile ground or built-in leaves");

static float saturate(float a)
{
    return fwi_minf(fwi_maxf(a, 0), 1);
}

/* A column on which trees can grow. */
typedef struct fertile_column {
    uint16_t index;
    uint8_t i, j;
} fertile_column;

static uint32_t list_fertile(const fwi_flora *flora, const fw_axis *x, const fw_axis *z,
                             const fwi_column *columns, fertile_column *out)
{
    uint32_t count = 0;
    for (uint32_t j = 0, n = 0; j < z->count; j++) {
        for (uint32_t i = 0; i < x->count; i++, n++) {
            out[count] = (fertile_column){(uint16_t)n, (uint8_t)i, (uint8_t)j};
            count +=
                (uint32_t)((columns[n].fertility != 0) & (columns[n].metres >= flora->belt.lowest) &
                           (columns[n].gradient <= flora->max_gradient));
        }
    }
    return count;
}

/* The strongest species of each column, or FW_MAX_SPECIES. With `doubt` a weaker one may win. */
static void choose_species(const fw_world *world, const fw_axis *x, const fw_axis *z,
                           const fwi_column *columns, float doubt, uint8_t *out)
{
    const fwi_flora *flora = world->flora;
    fertile_column fertile[FWI_PADDED_ROWS];
    const uint32_t count = list_fertile(flora, x, z, columns, fertile);
    float best[FWI_PADDED_ROWS] = {0}, clumps[FWI_PADDED_ROWS];
    uint64_t present = 0;
    for (uint32_t n = 0; n < count; n++)
        present |= UINT64_C(1) << columns[fertile[n].index].biome;
    memset(out, FW_MAX_SPECIES, (size_t)x->count * z->count);
    for (uint32_t number = 0; count && number < flora->species_count; number++) {
        const fwi_species *s = &flora->species[number];
        if (s->stand || s->desc->unscattered || !(s->biomes & present))
            continue;
        const float *fitness = s->fitness;
        uint64_t seeds[FWI_PADDED]; /* the first half of fwi_hash_cell() */
        for (uint32_t i = 0; i < x->count; i++)
            seeds[i] = fwi_hash(s->clumps.seed, (uint64_t)(x->first + i));
        fw_noise_grid2(&s->clumps, x, z, clumps);

        for (const fertile_column *at = fertile; at < fertile + count; at++) {
            const uint32_t n = at->index;
            const fwi_column *column = &columns[n];
            if (fitness[column->biome] == 0 ||
                !fwi_species_suits(s, column->metres, column->gradient))
                continue;
            const uint64_t dice = fwi_hash(seeds[at->i], (uint64_t)(z->first + at->j));
            const float altitude = (column->metres - flora->belt.from) * flora->belt.scale;
            const float weight =
                fwi_maxf(saturate(FWI_VIGOUR(s, clumps[n], altitude)), FWI_LEAST_VIGOUR) *
                (float)s->desc->density * fitness[column->biome] *
                (1 - 0.7f * doubt * fwi_die(dice, 0));
            out[n] = weight > best[n] ? (uint8_t)number : out[n];
            best[n] = fwi_maxf(best[n], weight);
        }
    }
}

/* A far quad can be mixed only with the oldest blocks, so a newer one lends its nearest kin. */
static uint16_t mixable_kin(uint16_t block)
{
    static const uint8_t kin[FWI_BUILTIN_COUNT] = {[FWI_MUD] = FWI_DIRT,
                                                   [FWI_RED_SAND] = FWI_SAND,
                                                   [FWI_PODZOL] = FWI_GRASS,
                                                   [FWI_MOSS] = FWI_GRASS,
                                                   [FWI_TUNDRA_GRASS] = FWI_DRY_GRASS,
                                                   [FWI_LUSH_GRASS] = FWI_GRASS,
                                                   [FWI_SPRUCE_LEAVES] = FWI_PINE_LEAVES,
                                                   [FWI_ACACIA_LEAVES] = FWI_BIRCH_LEAVES,
                                                   [FWI_JUNGLE_LEAVES] = FWI_OAK_LEAVES,
                                                   [FWI_PALM_LEAVES] = FWI_OAK_LEAVES,
                                                   [FWI_WILLOW_LEAVES] = FWI_BIRCH_LEAVES};
    return block < FWI_BUILTIN_COUNT && kin[block] ? kin[block] : block;
}

static uint32_t commonest_listed(const fwi_flora *flora)
{
    uint32_t most = 0;
    for (uint32_t i = 1; i < flora->species_count; i++)
        most = flora->listed.counts[i] > flora->listed.counts[most] ? i : most;
    return most;
}

static double usual_height(const fwi_species *species)
{
    return species->height *
           (species->desc->voxels ? 1 : (species->desc->min_scale + species->desc->max_scale) / 2);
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
    if (!world->generator->biomes)
        world->generator->ops->woods(world->generator, &x, &z, woods);
    for (uint32_t n = 0; world->generator->biomes && n < x.count * z.count; n++)
        woods[n] = (float)columns[n].woods * (1 / 255.0f);
    if (!fwi_canopy_room(world, &x, &z, room))
        return false;
    fwi_canopy_listed(world, &x, &z, listed);
    fwi_canopy_edit edits[FWI_PADDED_ROWS];
    fwi_canopy_edit_columns(world, &x, &z, edits);
    const uint32_t fallback = commonest_listed(flora);

    for (uint32_t n = 0; n < x.count * z.count; n++) {
        fwi_column *column = &columns[n];
        const bool grows = chosen[n] < FW_MAX_SPECIES;
        if (!grows && listed[n] == 0 && edits[n].planted == 0)
            continue;
        const fwi_species *species = &flora->species[grows ? chosen[n] : fallback];
        double tall = usual_height(species);
        const double chance =
            (trees->min_chance + (trees->max_chance - trees->min_chance) * saturate(woods[n])) *
            saturate((flora->belt.highest - column->metres) / flora->belt.thinning) *
            trees->density * column->fertility * room[n];
        const double standing =
            (1 - edits[n].cleared) *
            (listed[n] +
             (grows ? fwi_min(chance, 1) * tall * tall / (trees->spacing * trees->spacing) : 0));
        const double cover = 0.62 * (standing + edits[n].planted);
        if (edits[n].planted > standing) {
            species = &flora->species[edits[n].species];
            tall = usual_height(species);
        }
        if (cover < 0.01 || !species->far_block)
            continue;
        const uint64_t dice =
            fwi_hash_cell(flora->stands[0].seed, x.first + n % x.count, z.first + n / x.count);
        const bool raised = cover >= 0.4f + (fwi_die(dice, 0) - 0.5f) * 0.78f * doubt;

        /* As far as chance decides, the raised cells hold all the trees. */
        column->crowns = fwi_crowns_code((float)cover * (1 - doubt) +
                                         (raised ? doubt * fwi_maxf((float)cover, 0.6f) : 0));
        column->mixed_with = mixable_kin(raised ? column->surface : species->far_block);
        if (raised) {
            column->surface = column->soil = species->far_block;
            column->height += (float)(tall * 0.7 / x.step);
        }
    }
    return true;
}
