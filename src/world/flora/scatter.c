/* The trees and undergrowth that the squares of a stand give. */
#include "world/flora/trees.h"

#include "base/hash.h"
#include "base/maths.h"
#include "world/blocks/blocks.h"
#include "world/ground/cover.h"

enum { BLOCK = 12 }; /* squares a side that share their grids of noise */
_Static_assert((BLOCK / 2 + 1) * (BLOCK / 2 + 1) <= FWI_COVER_PLACES,
               "one grid of cover spans a block");

typedef struct candidate {
    const fwi_footing *ground;
    uint64_t dice;
    float roll;    /* the random number over the chance so far; it grows if this stays below 1 */
    float weights; /* the total of the species that have competed for the square */
    uint16_t square, species;
} candidate;

typedef struct scatter {
    const fw_world *world;
    uint32_t stand;
    fw_region region;
    fw_axis x, z;
    candidate candidates[BLOCK * BLOCK];
    fw_vec3 places[BLOCK * BLOCK]; /* of the candidates, until keep_suited() */
    fwi_footing footings[BLOCK * BLOCK];
    uint8_t square_biomes[BLOCK * BLOCK]; /* FWI_BIOME_NONE if the generator has no table */
    uint64_t biomes;                      /* a bit for each that a candidate stands in */
    uint32_t count;
    bool failed; /* the generator failed */
} scatter;

/* `noise` is the generator's woods for trees, and the species' clumps for undergrowth. */
static double chance_of(const scatter *s, uint32_t square, float noise)
{
    const fw_trees_desc *trees = &s->world->desc->trees;
    const fwi_flora *flora = s->world->flora;
    if (!s->stand)
        return trees->min_chance + (trees->max_chance - trees->min_chance) * fwi_clamp(noise, 0, 1);
    const fwi_species *species = &flora->species[flora->stands[s->stand].species];
    const float fitness = species->fitness[s->square_biomes[square]];
    return fitness * species->desc->density *
           fwi_clamp(1 + species->clumping * (2 * noise - 0.16f), 0, 1);
}

static bool suits_ground(const scatter *s, const candidate *c)
{
    const fw_world *world = s->world;
    const fwi_flora *flora = world->flora;
    const fwi_footing *ground = c->ground;
    if (c->roll >= ground->fertility)
        return false;
    if (!s->stand)
        return ground->height >= flora->belt.lowest && ground->gradient <= flora->max_gradient &&
               ground->height + c->roll / ground->fertility * flora->belt.thinning <=
                   flora->belt.highest;
    const fwi_species *species = &flora->species[flora->stands[s->stand].species];
    const fw_level sea = world->desc->sea_level;
    const float altitude =
        (float)fwi_clamp((ground->height - flora->belt.from) * flora->belt.scale, 0, 1);
    return fwi_species_suits(species, ground->height, ground->gradient) &&
           !(sea.enabled && ground->height < sea.height) &&
           c->roll < 1 + (altitude - 0.5f) * species->climbing - 0.5f * fabsf(species->climbing);
}

/* The cheap tests come first: sampling the ground costs more than all the rest. */
static void try_square(scatter *s, uint32_t square, float noise)
{
    const fw_world *world = s->world;
    const fw_trees_desc *trees = &world->desc->trees;
    const int64_t i = s->x.first + square % s->x.count, j = s->z.first + square / s->x.count;
    const uint64_t dice = fwi_hash_cell(world->flora->stands[s->stand].seed, i, j);
    double roll = fwi_die(dice, 0) / (chance_of(s, square, noise) * trees->density);
    if (!(roll < 1))
        return;

    const double span = 1 - 2 * trees->margin;
    double x = ((double)i + trees->margin + span * fwi_die(dice, 1)) * s->x.step;
    double z = ((double)j + trees->margin + span * fwi_die(dice, 2)) * s->x.step;
    if (world->desc->ground == FW_GROUND_BLOCKS) {
        x = floor(x) + 0.5;
        z = floor(z) + 0.5;
    }
    if (!fwi_region_has(s->region, x, z) || !fwi_region_has(world->bounds, x, z))
        return;
    roll /= s->stand ? 1 : fwi_flora_mask(world, x, z);
    /* Grass grows in clearings too. */
    const bool low = s->stand && world->flora->reaches[s->stand].height < 1;
    if (!(roll < 1) || (!low && x * x + z * z < trees->clearing * trees->clearing))
        return;
    const fwi_visit sites = low ? FWI_VISIT_COMPLETE : fwi_sites_cover(world, x, z);
    s->failed = sites == FWI_VISIT_FAILED;
    if (sites != FWI_VISIT_COMPLETE)
        return;
    s->places[s->count] = (fw_vec3){x, 0, z};
    s->candidates[s->count] =
        (candidate){.ground = &s->footings[s->count],
                    .dice = dice,
                    .roll = (float)roll,
                    .weights = (float)(s->stand > 0),
                    .square = (uint16_t)square,
                    .species = (uint16_t)world->flora->stands[s->stand].species};
    s->count++;
}

/* Samples the ground under all candidates at once. False if the generator failed. */
static bool keep_suited(scatter *s)
{
    if (!fwi_footings_at(s->world, s->places, s->count, s->footings))
        return false;
    uint32_t kept = 0;
    const bool takes_cover = s->world->generator->biomes && !fwi_is_blocks(s->world);
    s->biomes = 0;
    for (uint32_t i = 0; i < s->count; i++) {
        if (!suits_ground(s, &s->candidates[i]))
            continue;
        if (takes_cover)
            s->footings[i].biome = s->square_biomes[s->candidates[i].square];
        s->biomes |= UINT64_C(1) << s->footings[i].biome;
        s->candidates[kept++] = s->candidates[i];
    }
    s->count = kept;
    return true;
}

/* Each species in turn takes a square over, with its share of the weight so far. */
static void compete(scatter *s, uint32_t number)
{
    const fwi_flora *flora = s->world->flora;
    const fwi_species *species = &flora->species[number];
    float clumps[BLOCK * BLOCK];
    if (species->stand || species->desc->unscattered || !(species->biomes & s->biomes))
        return;
    fw_noise_grid2(&species->clumps, &s->x, &s->z, clumps);
    for (candidate *c = s->candidates; c < s->candidates + s->count; c++) {
        if (species->fitness[c->ground->biome] == 0)
            continue;
        const float altitude = (c->ground->height - flora->belt.from) * flora->belt.scale;
        const float vigour = fwi_minf(
            fwi_maxf(FWI_VIGOUR(species, clumps[c->square], altitude), FWI_LEAST_VIGOUR), 1);
        const float weight =
            fwi_species_suits(species, c->ground->height, c->ground->gradient)
                ? vigour * (float)species->desc->density * species->fitness[c->ground->biome]
                : 0;
        c->weights += weight;
        if (fwi_die(fwi_hash(c->dice, species->clumps.seed), 0) * c->weights < weight)
            c->species = (uint16_t)number;
    }
}

static fwi_tree grow(const scatter *s, const candidate *c)
{
    const fw_species_desc *species = s->world->flora->species[c->species].desc;
    const int64_t i = s->x.first + c->square % s->x.count, j = s->z.first + c->square / s->x.count;
    const uint64_t more = fwi_mix(c->dice);

    /* A square of trees is at least a metre wide, so 31 bits hold each coordinate. */
    const uint64_t id = s->stand ? FWI_ID_FIXTURE | more >> 2
                                 : (uint64_t)(i + (1 << 30)) << 31 | (uint64_t)(j + (1 << 30));
    const fw_listed_tree tree = {
        .species = c->species,
        .yaw = 360 * (double)fwi_die(c->dice, 3),
        .scale = species->min_scale + (species->max_scale - species->min_scale) * fwi_die(more, 2)};
    return fwi_tree_make(s->world, id, &tree, c->ground);
}

/* The axis through the middles of the pairs of squares. */
static fw_axis axis_of_pairs(const fw_axis *squares)
{
    const int64_t first = squares->first >> 1, last = (squares->first + squares->count - 1) >> 1;
    return (fw_axis){squares->step, 2 * squares->step, first, (uint32_t)(last - first + 1)};
}

/* Four squares share a sample, or open country would cost more than its few trees are worth. */
static bool sample_biomes(scatter *s, float *out_woods)
{
    const fw_axis x = axis_of_pairs(&s->x), z = axis_of_pairs(&s->z);
    fwi_cover_grid cover;
    if (!fwi_cover_sample(s->world, &x, &z, &cover))
        return false;
    const uint32_t odd_x = (uint32_t)(s->x.first & 1), odd_z = (uint32_t)(s->z.first & 1);
    for (uint32_t n = 0, i = 0, j = 0; n < s->x.count * s->z.count; n++) {
        const uint32_t at = (j + odd_z) / 2 * x.count + (i + odd_x) / 2;
        s->square_biomes[n] = cover.biomes[at];
        out_woods[n] = cover.woods[at];
        i = i + 1 < s->x.count ? i + 1 : 0;
        j += i == 0;
    }
    return true;
}

/* Sets `out` to what chance_of() takes. False if the terrain failed. */
static bool sample_squares(scatter *s, float *out)
{
    const fwi_generator *generator = s->world->generator;
    const fwi_flora *flora = s->world->flora;
    if (generator->biomes && !sample_biomes(s, out))
        return false;
    if (s->stand)
        fw_noise_grid2(&flora->species[flora->stands[s->stand].species].clumps, &s->x, &s->z, out);
    else if (!generator->biomes)
        generator->ops->woods(generator, &s->x, &s->z, out);
    return true;
}

static fwi_visit scatter_block(scatter *s, fwi_tree_visitor visit, void *user)
{
    const fwi_flora *flora = s->world->flora;
    float noise[BLOCK * BLOCK] = {0};
    if (!sample_squares(s, noise))
        return FWI_VISIT_FAILED;
    s->count = 0;
    for (uint32_t n = 0; n < s->x.count * s->z.count && !s->failed; n++)
        try_square(s, n, noise[n]);
    if (s->failed || !keep_suited(s))
        return FWI_VISIT_FAILED;
    for (uint32_t i = 0; s->count && !s->stand && i < flora->species_count; i++)
        compete(s, i);
    for (const candidate *c = s->candidates; c < s->candidates + s->count; c++) {
        const fwi_tree tree = grow(s, c);
        if (c->weights > 0 && !visit(user, &tree))
            return FWI_VISIT_STOPPED;
    }
    return FWI_VISIT_COMPLETE;
}

fwi_visit fwi_trees_scatter(const fw_world *world, uint32_t stand, fw_region region,
                            fwi_tree_visitor visit, void *user)
{
    if (world->desc->trees.density == 0)
        return FWI_VISIT_COMPLETE;
    const fw_region bounds = world->bounds;
    const double spacing = world->flora->stands[stand].spacing;
    const double shift =
        world->desc->ground == FW_GROUND_BLOCKS ? 0.5 : 0; /* to a block's middle */
    const int64_t x0 = fwi_floor((fwi_max(region.x0, bounds.x0) - shift) / spacing);
    const int64_t z0 = fwi_floor((fwi_max(region.z0, bounds.z0) - shift) / spacing);
    const int64_t x1 = fwi_floor((fwi_min(region.x1, bounds.x1) + shift) / spacing) + 1;
    const int64_t z1 = fwi_floor((fwi_min(region.z1, bounds.z1) + shift) / spacing) + 1;

    scatter s;
    s.world = world;
    s.stand = stand;
    s.region = region;
    s.failed = false;
    memset(s.square_biomes, FWI_BIOME_NONE, sizeof s.square_biomes);
    for (int64_t z = z0; z < z1 && x0 < x1; z += BLOCK) {
        s.z = (fw_axis){0, spacing, z, (uint32_t)fwi_min(BLOCK, (double)(z1 - z))};
        for (int64_t x = x0; x < x1; x += BLOCK) {
            s.x = (fw_axis){0, spacing, x, (uint32_t)fwi_min(BLOCK, (double)(x1 - x))};
            const fwi_visit outcome = scatter_block(&s, visit, user);
            if (outcome != FWI_VISIT_COMPLETE)
                return outcome;
        }
    }
    return FWI_VISIT_COMPLETE;
}
