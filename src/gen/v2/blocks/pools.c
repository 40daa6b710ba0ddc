#include "gen/v2/blocks/pools.h"

#include "gen/v2/blocks/tables.h"

enum {
    POOL_CELL_SHIFT = 7,  /* each cell of the lattice is 128 m wide */
    POOL_LAYER_SHIFT = 5, /* and 32 m high */
    POOL_REACH = 30,      /* from its middle, with the rock around it */
    POOL_DEPTH = 5,
    POOL_HEADROOM = 10,
    POOL_LOBES = 3,
    HIGHEST_LAVA = -40
};

typedef struct cave_pool {
    fwi_cells box;
    int64_t x, level, z;
    struct {
        float x, z, radius;
    } lobes[POOL_LOBES];
    uint64_t dice;
    bool is_lava;
} cave_pool;

static bool roll_pool(const fwi_v2 *v2, int64_t i, int64_t j, int64_t k, cave_pool *out)
{
    const uint64_t seed = fwi_hash(fwi_hash(v2->desc->seed, FWI_SALT_ROCK), (uint64_t)j);
    const uint64_t dice = fwi_hash_cell(seed, i, k);
    if (fwi_die(dice, 0) > 0.4f || v2->desc->blocks.caves <= 0)
        return false;
    const float room = (1 << POOL_CELL_SHIFT) - 2 * POOL_REACH - 1;
    const float play = (1 << POOL_LAYER_SHIFT) - POOL_DEPTH - POOL_HEADROOM - 1;
    out->x = i * (1 << POOL_CELL_SHIFT) + POOL_REACH + (int64_t)(room * fwi_die(dice, 1));
    out->z = k * (1 << POOL_CELL_SHIFT) + POOL_REACH + (int64_t)(room * fwi_die(dice, 2));
    out->level = j * (1 << POOL_LAYER_SHIFT) + POOL_DEPTH + 1 + (int64_t)(play * fwi_die(dice, 3));
    out->box =
        (fwi_cells){{out->x - POOL_REACH, out->level - POOL_DEPTH - 1, out->z - POOL_REACH},
                    {out->x + POOL_REACH + 1, out->level + POOL_HEADROOM, out->z + POOL_REACH + 1},
                    0};
    out->dice = fwi_mix(dice);
    out->is_lava = out->level < HIGHEST_LAVA && fwi_die(out->dice, 0) < 0.7f;
    for (unsigned n = 0; n < POOL_LOBES; n++) {
        const uint64_t lobe = fwi_hash(dice, n);
        out->lobes[n].radius = 7 + 11 * fwi_die(lobe, 0);
        const float span = n ? 1.1f * out->lobes[0].radius : 0; /* at most 19.8 */
        out->lobes[n].x = (fwi_die(lobe, 1) - 0.5f) * span;
        out->lobes[n].z = (fwi_die(lobe, 2) - 0.5f) * span;
    }
    return true;
}

static fwi_cells pool_lattice_over(const fwi_cells *cells)
{
    fwi_cells lattice = fwi_cells_coarser(*cells, POOL_CELL_SHIFT);
    const fwi_cells layers = fwi_cells_coarser(*cells, POOL_LAYER_SHIFT);
    lattice.low[1] = layers.low[1];
    lattice.high[1] = layers.high[1];
    return lattice;
}

/* From 0 at the chamber's wall to 1 in the middle of a lobe. Negative beyond the rock around it. */
static float pool_fullness(const cave_pool *pool, int64_t x, int64_t z)
{
    float most = -1;
    for (unsigned n = 0; n < POOL_LOBES; n++) {
        const float dx = (float)(x - pool->x) - pool->lobes[n].x;
        const float dz = (float)(z - pool->z) - pool->lobes[n].z;
        const float squared = dx * dx + dz * dz, radius = pool->lobes[n].radius;
        if (squared < (radius + 1.5f) * (radius + 1.5f))
            most = fwi_maxf(most, fwi_maxf(1 - squared / (radius * radius), 0));
    }
    return most;
}

/* `at` is the lowest cell of `part` in the column. The outer part of the floor is a dry shore. */
static void fill_pool_column(const fwi_v2_blocks *tables, const cave_pool *pool,
                             const fwi_column *column, const fwi_cells *part, size_t stride,
                             uint16_t *at)
{
    const float fullness = pool_fullness(pool, part->low[0], part->low[2]);
    if (fullness < 0)
        return;
    const uint64_t dice = fwi_hash_cell(pool->dice, part->low[0], part->low[2]);
    const float stalactite = fwi_die(dice, 0) < 0.05f ? 1 + 3 * fwi_die(dice, 1) : 0;
    const int64_t bed = pool->level - (int64_t)fwi_maxf((fullness - 0.2f) * 1.25f * POOL_DEPTH, 0);
    const int64_t vault =
        pool->level + (int64_t)fwi_maxf(sqrtf(fullness) * (POOL_HEADROOM - 1) - stalactite, 0);
    const int64_t top = fwi_floor(column->height);
    const int64_t roof = column->crust < UINT8_MAX ? top - column->crust : INT64_MIN;
    const uint16_t *ids = tables->palette.ids;
    for (int64_t y = part->low[1]; y < part->high[1] && y < top; y++, at += stride) {
        if (y >= bed && y < vault && y < roof)
            *at = y >= pool->level ? FW_AIR : ids[pool->is_lava ? FWI_LAVA : FWI_WATER];
        else if (y == bed - 1 && y < roof)
            *at = ids[pool->is_lava ? FWI_BASALT : FWI_CLAY];
        else if (y < pool->level && *at == FW_AIR)
            *at = fwi_rock_at(&tables->strata, column, y, 0);
    }
}

static void fill_pool(const fwi_v2_blocks *tables, const cave_pool *pool, const fwi_column *columns,
                      const fwi_cells *cells, uint16_t *blocks)
{
    const fwi_cells part = fwi_cells_common(pool->box, cells);
    const uint32_t width = fwi_cells_size(cells, 0);
    for (int64_t z = part.low[2]; !fwi_cells_are_empty(&part) && z < part.high[2]; z++) {
        for (int64_t x = part.low[0]; x < part.high[0]; x++)
            fill_pool_column(tables, pool, fwi_column_at(columns, cells, x, z),
                             &(fwi_cells){{x, part.low[1], z}, {x + 1, part.high[1], z + 1}, 0},
                             width, &blocks[fwi_cells_index(cells, x, part.low[1], z)]);
    }
}

void fwi_pools_fill(const fwi_v2 *v2, const fwi_column *columns, const fwi_cells *cells,
                    uint16_t *blocks)
{
    const fwi_cells lattice = pool_lattice_over(cells);
    FWI_EACH_CELL(lattice)
    {
        cave_pool pool;
        if (roll_pool(v2, x, y, z, &pool))
            fill_pool(v2->blocks, &pool, columns, cells, blocks);
    }
}

bool fwi_pools_touch(const fwi_v2 *v2, const fwi_cells *cells, bool only_lava)
{
    const fwi_cells lattice = pool_lattice_over(cells);
    FWI_EACH_CELL(lattice)
    {
        cave_pool pool;
        if (!roll_pool(v2, x, y, z, &pool) || (only_lava && !pool.is_lava))
            continue;
        const fwi_cells part = fwi_cells_common(pool.box, cells);
        if (!fwi_cells_are_empty(&part))
            return true;
    }
    return false;
}
