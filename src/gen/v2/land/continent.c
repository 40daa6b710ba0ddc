#include "gen/v2/land/continent.h"

#include <farwood/noise.h>

#include "base/hash.h"
#include "base/maths.h"
#include "base/memory.h"
#include "gen/salts.h"
#include "gen/v2/land/climate.h"
#include "gen/v2/land/solve.h"

void fwi_globe_init(fwi_globe *globe, const fw_world_desc *desc, bool simd)
{
    static const double frequencies[FWI_DETAIL_NODES] = {
        4.4, 105,  15, 590, /* bend, wiggle, knolls and grain */
        7.3, 15.6, 34, 75,  168};
    const uint64_t seed = fwi_hash(desc->seed, FWI_SALT_CONTINENT);
    *globe = (fwi_globe){.seed = seed,
                         .simd = simd,
                         .allocator = desc->allocator,
                         .equator = fwi_climate_equator(seed)};
    fwi_noise_layers_init(globe->layers, frequencies, FWI_DETAIL_NODES,
                          fwi_hash(desc->seed, FWI_SALT_GROUND), FWI_DETAIL_WAVELENGTH);
    globe->layers[FWI_DETAIL_NODES].cos = 1 / FWI_NODE_STEP;
}

void fwi_solve_noise(const fwi_solve *solve, unsigned salt, double wavelength, uint32_t octaves,
                     double gain, float *out)
{
    const fw_noise noise = {.seed = fwi_hash(solve->continent->plate.seed, salt),
                            .frequency = 1 / wavelength,
                            .octaves = octaves,
                            .gain = gain,
                            .no_simd = !solve->globe->simd};
    const fw_axis axis = {.step = FWI_NODE_STEP, .count = solve->side};
    fw_noise_grid2(&noise, &axis, &axis, out);
}

void *fwi_solve_keep(fwi_solve *solve, size_t bytes)
{
    solve->continent->bytes += bytes;
    return fwi_alloc(&solve->globe->allocator, bytes);
}

/* Returns one block that holds all the working arrays. */
static void *provide_arrays(fwi_solve *s)
{
    float **const fields[] = {&s->inland,     &s->sea_bed,    &s->steepness,  &s->plateaus,
                              &s->sinking,    &s->catchments, &s->discharges, &s->scratch[0],
                              &s->scratch[1], &s->scratch[2]};
    float *block = fwi_alloc(&s->globe->allocator, s->count * ((FWI_COUNT(fields) + 2) * 4 + 1));
    if (!block)
        return NULL;
    for (size_t i = 0; i < FWI_COUNT(fields); i++)
        *fields[i] = block + i * s->count;
    s->receivers = (uint32_t *)(block + FWI_COUNT(fields) * s->count);
    s->order = s->receivers + s->count;
    s->kinds = (uint8_t *)(s->order + s->count);
    return block;
}

static bool run_stages(fwi_solve *s)
{
    fwi_continent *c = s->continent;
    c->heights = fwi_solve_keep(s, s->count * sizeof *c->heights);
    c->traits = fwi_solve_keep(s, s->count * sizeof *c->traits);
    c->climates = fwi_solve_keep(s, s->count * sizeof *c->climates);
    if (!c->heights || !c->traits || !c->climates)
        return false;
    fwi_solve_tectonics(s);
    if (!fwi_solve_erosion(s))
        return false;
    fwi_solve_climate(s);
    fwi_solve_basins(s);
    return fwi_solve_channels(s) && fwi_solve_levels(s);
}

fwi_continent *fwi_continent_solve(const fwi_globe *globe, const fwi_plate *plate)
{
    fwi_continent *c = fwi_alloc_zeroed(&globe->allocator, sizeof *c);
    if (!c)
        return NULL;
    /* The margin keeps a bent place's neighbours in the grid, and the erosion halves it thrice. */
    const uint32_t half = ((uint32_t)(plate->radius / FWI_NODE_STEP) + 4 + 7) / 8 * 8;
    c->plate = *plate;
    c->bytes = sizeof *c;
    c->side = 2 * half;
    c->west = plate->x - half * (double)FWI_NODE_STEP;
    c->north = plate->z - half * (double)FWI_NODE_STEP;

    fwi_solve solve = {
        .globe = globe, .continent = c, .side = c->side, .count = (size_t)c->side * c->side};
    void *arrays = provide_arrays(&solve);
    const bool solved = arrays && run_stages(&solve);
    fwi_free(globe->allocator, arrays);
    if (solved)
        return c;
    fwi_continent_destroy(globe, c);
    return NULL;
}

void fwi_continent_destroy(const fwi_globe *globe, fwi_continent *c)
{
    if (!c)
        return;
    void *const blocks[] = {c->heights, c->traits, c->climates, c->reaches, c->spans,
                            c->boxes,   c->firsts, c->nearby,   c};
    for (size_t i = 0; i < FWI_COUNT(blocks); i++)
        fwi_free(globe->allocator, blocks[i]);
}
