#include "world/blocks/blocks.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/maths.h"
#include "base/memory.h"
#include "world/blocks/builtin_blocks.h"

static fw_result check_source(fw_world_desc *desc, fw_error *error)
{
    fw_block_source *source = &desc->blocks.source;
    if (fwi_heightmap_is_given(&desc->heightmap) || desc->source.heights)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "a world takes its own blocks or heights, not both");
    if (source->min_height == 0 && source->max_height == 0) {
        source->min_height = -1024;
        source->max_height = 1024;
    }
    if (!(-FW_MAX_HEIGHT <= source->min_height && source->min_height < source->max_height &&
          source->max_height <= FW_MAX_HEIGHT))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "the block source's range is %g to %g, but must ascend within %.0f m of 0",
                        source->min_height, source->max_height, FW_MAX_HEIGHT);
    desc->trees.density = 0;
    return FW_OK;
}

fw_result fwi_blocks_init(fw_world *world, fw_error *error)
{
    fw_world_desc *desc = world->desc;
    if (!fwi_is_blocks(world)) {
        desc->blocks.types = NULL;
        desc->blocks.type_count = 0;
        desc->blocks.atlas = NULL;
        return fwi_has_block_source(world)
                   ? FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                              "a block source needs world.ground to be blocks")
                   : FW_OK;
    }
    world->blocks->base =
        desc->sea_level.enabled ? (int32_t)fwi_floor(desc->sea_level.height + 0.5) : 0;
    fwi_sites_init(world);
    return fwi_has_block_source(world) ? check_source(desc, error) : FW_OK;
}

fw_result fwi_blocks_stock(fw_world *world, fw_error *error)
{
    /* Closer than this, hundreds of crowns would be grown into each block. */
    const fwi_flora *flora = world->flora;
    for (uint32_t i = 0; world->desc->trees.density > 0 && i < flora->species_count; i++) {
        const fwi_species *s = &flora->species[i];
        const double least = s->height * (s->desc->voxels ? 1 : s->desc->max_scale) / 8;
        if (!s->desc->unscattered && flora->stands[s->stand].spacing < least)
            return FWI_FAIL(
                error, FW_ERROR_LIMIT,
                "%s is %g, but among blocks it must be at least %g: an eighth of the tallest %s",
                s->stand ? "a species' spacing" : "trees.spacing", flora->stands[s->stand].spacing,
                least, s->desc->name);
    }
    const fw_result result = fwi_registry_init(&world->blocks->registry, world->desc, error);
    if (result != FW_OK)
        return result;
    for (uint32_t i = 0; i < flora->species_count; i++)
        fwi_block_tree_stock(&world->flora->species[i], &world->blocks->registry);
    return FW_OK;
}

void fwi_blocks_span(const fw_world *world, uint32_t level, int64_t *out_low, int64_t *out_high)
{
    const fw_world_desc *desc = world->desc;
    double low = desc->blocks.source.min_height, high = desc->blocks.source.max_height;
    if (!fwi_has_block_source(world)) {
        low = -FW_MAX_HEIGHT;
        high = fwi_max(world->source.max_height, world->blocks->base) + fwi_tallest_growth(world);
    }
    *out_low = (fwi_floor(low) - world->blocks->base) >> level;
    *out_high =
        ((-fwi_floor(-fwi_min(high, FW_MAX_HEIGHT)) - world->blocks->base - 1) >> level) + 1;
}

static void ask_host(const fw_world *world, const fwi_cells *cells, uint16_t *out)
{
    const fw_block_source *source = &world->desc->blocks.source;
    const fw_axis x = fwi_cells_axis(world, cells, 0), y = fwi_cells_axis(world, cells, 1),
                  z = fwi_cells_axis(world, cells, 2);
    const size_t count = fwi_cells_count(cells);
    memset(out, 0, count * sizeof *out);
    source->blocks(source->user, &x, &y, &z, out);
    for (size_t n = 0; n < count; n++)
        if (!fwi_registry_has(&world->blocks->registry, out[n]))
            out[n] = FW_AIR;
}

void fwi_blocks_generate(const fw_world *world, const fwi_columns *columns, const fwi_cells *cells,
                         uint16_t *out)
{
    int64_t low, high;
    fwi_blocks_span(world, cells->level, &low, &high);
    if (cells->low[1] < high && cells->high[1] > low) {
        if (fwi_has_block_source(world)) {
            ask_host(world, cells, out);
        } else {
            FWI_PICK_KERNEL(world->simd, fwi_sites_fill)(world, columns->sites, cells, out);
            fwi_columns_grow_trees(world, columns, cells, out);
        }
    }
    for (int64_t y = cells->low[1]; y < cells->high[1]; y++)
        for (int64_t z = cells->low[2]; (y < low || y >= high) && z < cells->high[2]; z++)
            memset(&out[fwi_cells_index(cells, cells->low[0], y, z)], 0,
                   fwi_cells_size(cells, 0) * sizeof *out);
}

void fwi_blocks_edit(const fw_world *world, const fwi_columns *columns, const fwi_cells *cells,
                     uint16_t *blocks)
{
    int32_t ground[FWI_PADDED_ROWS];
    const bool coarse = cells->level > 0 && columns && !fwi_has_block_source(world);
    const size_t count = coarse ? (size_t)fwi_cells_size(cells, 0) * fwi_cells_size(cells, 2) : 0;
    for (size_t n = 0; n < count; n++) { /* about the lowest top block within the cell */
        const fwi_site *site = &columns->sites[n];
        const double fall = fwi_min(0.7 * site->gradient, 2) * (1 << cells->level);
        ground[n] = (int32_t)fwi_floor(site->metres - fall - 1) - world->blocks->base;
    }
    fwi_edits_apply(world->edits, cells, coarse ? ground : NULL, blocks);
}

static void sample(const fw_world *world, const fwi_cells *cells, fwi_growth growth,
                   bool with_edits, uint16_t *out)
{
    int64_t low, high;
    fwi_columns columns;
    fwi_blocks_span(world, cells->level, &low, &high);
    const bool generated = !fwi_has_block_source(world) && cells->low[1] < high;
    if (generated)
        fwi_columns_sample(world, cells, growth, &columns);
    fwi_blocks_generate(world, generated ? &columns : NULL, cells, out);
    if (with_edits)
        fwi_blocks_edit(world, generated ? &columns : NULL, cells, out);
}

void fwi_blocks_sample(const fw_world *world, const fwi_cells *cells, bool with_trees,
                       uint16_t *out)
{
    sample(world, cells, with_trees ? FWI_ALL_TREES : FWI_NO_TREES, true, out);
}

void fwi_blocks_sample_unedited(const fw_world *world, const fwi_cells *cells, uint16_t *out)
{
    sample(world, cells, FWI_ALL_TREES, false, out);
}

bool fwi_blocks_may_be(const fw_world *world, int64_t x, int64_t y, int64_t z, uint16_t block)
{
    const fwi_registry *registry = &world->blocks->registry;
    const bool only_built = (block >= FWI_PLANKS && block < FW_FIRST_OWN_BLOCK) ||
                            (block >= FW_FIRST_OWN_BLOCK && !fwi_is_color(registry, block));
    if (only_built && !fwi_has_block_source(world))
        return false;

    /* Finding the trees costs as much as all the rest, and they are never air or ground. */
    uint16_t generated;
    sample(world, &(fwi_cells){{x, y, z}, {x + 1, y + 1, z + 1}, 0},
           block <= FWI_WATER ? FWI_NO_TREES : FWI_ALL_TREES, false, &generated);
    return generated == block;
}

static double top_of_column(const fw_world *world, int64_t x, int64_t z, fwi_edits *edits)
{
    int64_t bottom, ceiling;
    fwi_blocks_span(world, 0, &bottom, &ceiling);
    fwi_cells cells = {{x, 0, z}, {x + 1, 1, z + 1}, 0};
    fwi_columns columns;
    if (!fwi_has_block_source(world)) {
        fwi_columns_sample(world, &cells, FWI_NO_TREES, &columns);
        ceiling = columns.ceiling;
    }
    for (int64_t y = INT32_MAX;; y = cells.low[1] - 1) {
        if (y >= ceiling || y < bottom) {
            const int64_t edited = edits ? fwi_edits_below(edits, x, y, z, 0) : INT64_MIN;
            y = y >= ceiling && edited < ceiling ? ceiling - 1 : edited;
        }
        if (y == INT64_MIN)
            return (double)(bottom + world->blocks->base);
        uint16_t blocks[FWI_CHUNK] = {0};
        cells.high[1] = y + 1;
        cells.low[1] = y + 1 - FWI_CHUNK;
        fwi_blocks_generate(world, &columns, &cells, blocks);
        if (edits)
            fwi_edits_apply(edits, &cells, NULL, blocks);
        for (int i = FWI_CHUNK; i > 0; i--)
            if (world->blocks->registry.shown.types[blocks[i - 1]].solid)
                return (double)(cells.low[1] + i + world->blocks->base);
    }
}

double fwi_blocks_height(const fw_world *world, double x, double z)
{
    return top_of_column(world, fwi_floor(x), fwi_floor(z), world->edits);
}

uint64_t fwi_blocks_fingerprint(const fw_world *world, uint64_t hash)
{
    const fw_level lines[] = {world->desc->terrain.rock_line, world->desc->terrain.snow_line};
    for (size_t i = 0; i < FWI_COUNT(lines); i++)
        hash = lines[i].enabled ? fwi_hash_double(fwi_hash(hash, i), lines[i].height) : hash;
    hash = fwi_registry_hash(&world->blocks->registry, hash);

    /* From the treetops down into the caves, at ever wider steps out to the world's edge. */
    enum { SIDE = 16, LAYERS = 4 };
    for (int64_t at = -3; at > -1000000000 && at < 1000000000; at *= -5) {
        int64_t y = (int64_t)top_of_column(world, at, -at, NULL) - world->blocks->base + SIDE;
        for (int layer = 0; layer < LAYERS; layer++, y -= FWI_CHUNK) {
            uint16_t blocks[SIDE * FWI_CHUNK * SIDE] = {0};
            sample(world, &(fwi_cells){{at, y - FWI_CHUNK, -at}, {at + SIDE, y, SIDE - at}, 0},
                   FWI_SCATTERED_TREES, false, blocks);
            for (size_t n = 0; n < FWI_COUNT(blocks); n++)
                hash = fwi_hash(hash, blocks[n]);
        }
    }
    return hash;
}
