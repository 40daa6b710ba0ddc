#include "world/blocks/blocks.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/maths.h"
#include "base/memory.h"
#include "world/blocks/decoration.h"
#include "world/blocks/footprint_cache.h"
#include "world/blocks/shapes/block_shapes.h"
#include "world/derived.h"

static fw_result parse_block(const fw_registry *registry, const char *name, uint16_t *out_id,
                             fw_error *error)
{
    return fwi_registry_parse(fwi_registry_of(registry), name, out_id, error);
}

static uint16_t match_color(const fw_registry *registry, const uint8_t color[3])
{
    return fwi_registry_match(fwi_registry_of(registry), color);
}

static fw_result give_generator_blocks(fw_world *world, fw_error *error)
{
    fwi_generator *generator = world->generator;
    fwi_block_context context = {&world->registry->shown, parse_block, match_color, 0};
    for (uint32_t stand = 0; stand < world->flora->stand_count; stand++)
        context.tree_reach = fwi_max(context.tree_reach, fwi_block_tree_reach(world, stand));
    return generator->ops->find_blocks ? generator->ops->find_blocks(generator, &context, error)
                                       : FW_OK;
}

fw_result fwi_blocks_init(fw_world *world, fw_error *error)
{
    fw_result result = fwi_decoration_init(world, error);
    if (result != FW_OK)
        return result;
    if (!fwi_is_blocks(world)) {
        fw_blocks_desc *unused = &world->desc->blocks;
        unused->types = NULL;
        unused->type_count = 0;
        unused->atlas = NULL;
        return FW_OK;
    }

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
    result = fwi_registry_init(world->registry, world->desc, error);
    if (result == FW_OK)
        result = give_generator_blocks(world, error);
    if (result != FW_OK)
        return result;
    for (uint32_t i = 0; i < flora->species_count; i++)
        fwi_block_tree_find_blocks(&world->flora->species[i], world->registry);
    world->footprints = fwi_footprint_cache_create(world);
    world->derived = fwi_derived_cache_create(&world->desc->allocator);
    return world->footprints && world->derived ? FW_OK : FWI_NO_MEMORY(error, "the world");
}

void fwi_blocks_empty_caches(const fw_world *world)
{
    fwi_footprint_cache_empty(world->footprints);
    fwi_derived_cache_empty(world->derived);
}

/* About the lowest top block within each coarse cell. NULL if there are no such columns. */
static const int32_t *find_ground(const fw_world *world, const fwi_footprint *footprint,
                                  const fwi_cells *cells, int32_t out[FWI_PADDED_ROWS])
{
    if (cells->level == 0 || !footprint || !footprint->has_columns)
        return NULL;
    const size_t count = (size_t)fwi_cells_size(cells, 0) * fwi_cells_size(cells, 2);
    for (size_t n = 0; n < count; n++) {
        const fwi_column *column = &footprint->columns[n];
        const double fall = fwi_min(0.7 * column->gradient, 2) * (1 << cells->level);
        out[n] = (int32_t)fwi_floor(column->metres - fall - 1) - fwi_blocks_base(world);
    }
    return out;
}

bool fwi_blocks_fill(const fw_world *world, const fwi_footprint *footprint, const fwi_cells *cells,
                     uint16_t *out)
{
    if (!fwi_footprint_fill(world, footprint, cells, out))
        return false;
    int32_t ground[FWI_PADDED_ROWS];
    if (cells->level == 0 || fwi_edits_touch(world->edits, cells))
        fwi_edits_apply(world->edits, cells, find_ground(world, footprint, cells, ground), out);
    return true;
}

void fwi_blocks_glows(const fw_world *world, const fwi_footprint *footprint, const fwi_cells *cells,
                      uint16_t *out)
{
    int32_t ground[FWI_PADDED_ROWS];
    memset(out, 0, fwi_cells_count(cells) * sizeof *out);
    fwi_edits_glows(world->edits, cells, find_ground(world, footprint, cells, ground), out);
}

static void list_waters(const fwi_column *columns, size_t count, fwi_column_water *out)
{
    for (size_t n = 0; n < count; n++)
        out[n] = (fwi_column_water){(int32_t)fwi_floor(columns[n].height - columns[n].overhang),
                                    (int32_t)fwi_max(columns[n].water, INT32_MIN)};
}

/* `out_waters` may be NULL. */
static bool sample(const fw_world *world, const fwi_cells *cells, fwi_growth growth,
                   bool with_edits, uint16_t *out, fwi_column_water *out_waters)
{
    bool (*fill)(const fw_world *, const fwi_footprint *, const fwi_cells *, uint16_t *) =
        with_edits ? fwi_blocks_fill : fwi_footprint_fill;
    int64_t low, high;
    fwi_blocks_span(world, cells->level, &low, &high);
    if (cells->low[1] >= high && !out_waters)
        return fill(world, NULL, cells, out);

    fwi_query_footprint query;
    const uint32_t rows = fwi_query_footprint_begin(world, cells, &query);
    const size_t width = fwi_cells_size(cells, 0);
    bool is_done = true;
    for (int64_t z = cells->low[2]; is_done && z < cells->high[2]; z += rows) {
        const fwi_cells strip = fwi_cells_strip(*cells, z, rows);
        is_done = fwi_footprint_sample(world, &strip, growth, &query.footprint) &&
                  fill(world, &query.footprint, &strip,
                       &out[fwi_cells_index(cells, strip.low[0], strip.low[1], z)]);
        if (is_done && out_waters)
            list_waters(query.footprint.columns, width * fwi_cells_size(&strip, 2),
                        &out_waters[width * (size_t)(z - cells->low[2])]);
    }
    fwi_query_footprint_end(world, &query);
    return is_done;
}

bool fwi_blocks_sample(const fw_world *world, const fwi_cells *cells, bool with_trees,
                       uint16_t *out)
{
    return sample(world, cells, with_trees ? FWI_ALL_TREES : FWI_NO_TREES, true, out, NULL);
}

bool fwi_blocks_sample_waters(const fw_world *world, const fwi_cells *cells, uint16_t *out,
                              fwi_column_water *out_waters)
{
    return sample(world, cells, FWI_ALL_TREES, false, out, out_waters);
}

bool fwi_blocks_sample_unedited(const fw_world *world, const fwi_cells *cells, uint16_t *out)
{
    return sample(world, cells, FWI_ALL_TREES, false, out, NULL);
}

const fw_block_geometry *fwi_blocks_geometry(const fw_world *world, uint16_t block, int64_t x,
                                             int64_t y, int64_t z, bool with_trees)
{
    const fw_registry *registry = &world->registry->shown;
    if (registry->types[block].variant_count == 1)
        return registry->types[block].variants;
    uint16_t layer[9] = {0};
    if (!fwi_blocks_sample(world, &(fwi_cells){{x - 1, y, z - 1}, {x + 2, y + 1, z + 2}, 0},
                           with_trees, layer))
        return NULL;
    return fw_block_variant(registry, block, (uint16_t[]){layer[3], layer[5], layer[1], layer[7]});
}

bool fwi_blocks_may_be(const fw_world *world, int64_t x, int64_t y, int64_t z, uint16_t block)
{
    const fwi_block_origin origin = fwi_registry_origin(world->registry, block);
    if (origin == FWI_ORIGIN_BUILT && fwi_blocks_have_columns(world) &&
        !world->generator->places_any_block)
        return false;

    /* Finding the trees costs as much as all the rest, and they are never air or ground. */
    uint16_t generated;
    return sample(world, &(fwi_cells){{x, y, z}, {x + 1, y + 1, z + 1}, 0},
                  origin == FWI_ORIGIN_TERRAIN ? FWI_NO_TREES : FWI_ALL_TREES, false, &generated,
                  NULL) &&
           generated == block;
}

/* How high a block is over a place: 0 where it is not solid, and NaN if the generator failed. */
static double height_in_cell(const fw_world *world, uint16_t block, double x, int64_t y, double z,
                             bool joined)
{
    const fw_block_type *type = &world->registry->shown.types[block];
    if (!type->solid || type->shape == FW_BLOCK_CUBE)
        return type->solid;
    const fw_block_geometry *geometry =
        joined ? fwi_blocks_geometry(world, block, fwi_floor(x), y, fwi_floor(z), false)
               : type->variants;
    double height = geometry ? 0 : NAN;
    for (uint32_t n = 0; geometry && n < geometry->box_count; n++)
        if (fwi_box_is_over(&geometry->boxes[n], x - floor(x), z - floor(z)))
            height = fwi_max(height, geometry->boxes[n].high[1]);
    return height;
}

/* Without edits it makes no joins either, since the neighbours would be read with theirs. */
static double top_of_column(const fw_world *world, double east, double south, fwi_edits *edits)
{
    const int64_t x = fwi_floor(east), z = fwi_floor(south);
    int64_t bottom, ceiling;
    fwi_blocks_span(world, 0, &bottom, &ceiling);
    fwi_cells cells = {{x, 0, z}, {x + 1, 1, z + 1}, 0};
    fwi_column column;
    fwi_footprint footprint;
    footprint.columns = &column;
    if (!fwi_footprint_sample(world, &cells, FWI_NO_TREES, &footprint))
        return NAN;
    ceiling = footprint.bounds.ceiling;
    for (int64_t y = INT32_MAX;; y = cells.low[1] - 1) {
        if (y >= ceiling || y < bottom) {
            const int64_t edited = edits ? fwi_edits_below(edits, x, y, z, 0) : INT64_MIN;
            y = y >= ceiling && edited < ceiling ? ceiling - 1 : edited;
        }
        if (y == INT64_MIN)
            return (double)(bottom + fwi_blocks_base(world));
        uint16_t blocks[FWI_CHUNK] = {0};
        cells.high[1] = y + 1;
        cells.low[1] = y + 1 - FWI_CHUNK;
        if (!fwi_footprint_fill(world, &footprint, &cells, blocks))
            return NAN;
        if (edits)
            fwi_edits_apply(edits, &cells, NULL, blocks);
        for (int i = FWI_CHUNK; i-- > 0;) {
            const double height =
                height_in_cell(world, blocks[i], east, cells.low[1] + i, south, edits != NULL);
            if (height != 0)
                return (double)(cells.low[1] + i + fwi_blocks_base(world)) + height;
        }
    }
}

double fwi_blocks_height(const fw_world *world, double x, double z)
{
    return top_of_column(world, x, z, world->edits);
}

/* The ids of built-in states move whenever a built-in block is added. */
static uint32_t lasting_number(const fwi_registry *registry, uint16_t block)
{
    const fw_block_type *type = &registry->shown.types[block];
    return type->base == block || type->base >= FW_FIRST_OWN_BLOCK
               ? block
               : (uint32_t)(block - type->first_state + 1) << 16 | type->base;
}

bool fwi_blocks_hash(const fw_world *world, uint64_t *in_out_hash)
{
    uint64_t hash = *in_out_hash;
    const fw_level lines[] = {world->desc->terrain.rock_line, world->desc->terrain.snow_line};
    for (size_t i = 0; i < FWI_COUNT(lines); i++)
        hash = lines[i].enabled ? fwi_hash_double(fwi_hash(hash, i), lines[i].height) : hash;
    hash = fwi_decoration_hash(world->desc, hash);
    hash = fwi_registry_hash(world->registry, &world->desc->blocks, hash);

    /* From the treetops down into the caves, at ever wider steps out to the world's edge. */
    enum { SIDE = 16, LAYERS = 4 };
    const int64_t reach = (int64_t)fwi_fingerprint_reach(world);
    for (int64_t at = -3; at > -reach && at < reach; at *= -5) {
        const double top = top_of_column(world, (double)at, (double)-at, NULL);
        if (isnan(top))
            return false;
        int64_t y = (int64_t)top - fwi_blocks_base(world) + SIDE;
        for (int layer = 0; layer < LAYERS; layer++, y -= FWI_CHUNK) {
            uint16_t blocks[SIDE * FWI_CHUNK * SIDE] = {0};
            if (!sample(world, &(fwi_cells){{at, y - FWI_CHUNK, -at}, {at + SIDE, y, SIDE - at}, 0},
                        FWI_SCATTERED_TREES, false, blocks, NULL))
                return false;
            for (size_t n = 0; n < FWI_COUNT(blocks); n++)
                hash = fwi_hash(hash, lasting_number(world->registry, blocks[n]));
        }
    }
    *in_out_hash = hash;
    return true;
}
