/* Fills the entries of the collision cache. All geometry that motion knows comes through here. */
#include "motion/collider.h"
#include "motion/currents.h"

#include "base/error.h"
#include "motion/prop_solids.h"
#include "world/blocks/blocks.h"
#include "world/blocks/shapes/block_shapes.h"
#include "world/edits/snapshot.h"
#include "world/flora/species_solids.h"
#include "world/ground/ground.h"
#include "world/ground/water.h"
#include "world/props/props.h"

enum { BLOCKS_WORK = 40, OTHER_ENTRY_WORK = 10 }; /* about the microseconds for one entry */

static fwi_cache_entry *allocate(fw_collider *c, size_t contents)
{
    fwi_cache_entry *entry = fwi_alloc_zeroed(&c->allocator, sizeof *entry + contents);
    if (entry)
        entry->bytes = sizeof *entry + contents;
    else
        fwi_collider_lacks_memory(c);
    return entry;
}

/* Frees an entry that the host's terrain callback failed to fill, which may be NULL. */
static fwi_cache_entry *fail(fw_collider *c, fwi_cache_entry *entry)
{
    fwi_free(c->allocator, entry);
    c->result = FWI_GENERATOR_FAILED(c->world, c->error);
    return NULL;
}

static fwi_cache_entry *sample_ground(fw_collider *c, fwi_entry_key key)
{
    const fw_axis x = {0, c->cell_x, key.x * FWI_ENTRY_SIDE, FWI_ENTRY_PITCH};
    const fw_axis z = {0, c->cell_z, key.z * FWI_ENTRY_SIDE, FWI_ENTRY_PITCH};
    float heights[FWI_ENTRY_CORNERS];
    fwi_cached_water water;
    const fwi_water_grid grid = {heights, water.levels, water.flow_x, water.flow_z};
    if (!(c->has_inland_water ? fwi_water_sample(c->world, &x, &z, &grid)
                              : fwi_ground_grid(c->world, &x, &z, heights)))
        return fail(c, NULL);
    bool has_water = false;
    for (size_t n = 0; c->has_inland_water && n < FWI_ENTRY_CORNERS; n++)
        has_water |= water.levels[n] > -INFINITY;

    fwi_cache_entry *entry =
        allocate(c, sizeof(fwi_cached_ground) + (has_water ? sizeof water : 0));
    if (!entry)
        return NULL;
    fwi_cached_ground *ground = (fwi_cached_ground *)(entry + 1);
    memcpy(ground->heights, heights, sizeof heights);
    ground->has_water = has_water;
    if (has_water)
        memcpy(ground + 1, &water, sizeof water);
    float lowest = INFINITY, highest = -INFINITY;
    for (size_t n = 0; n < FWI_COUNT(ground->heights); n++) {
        lowest = fwi_minf(lowest, ground->heights[n]);
        highest = fwi_maxf(highest, ground->heights[n]);
    }
    ground->lowest = lowest;
    ground->highest = highest;
    return entry;
}

typedef struct gathering {
    fw_collider *collider;
    size_t count;
    fwi_bounds square; /* for shapes */
} gathering;

static bool keep_trunk(void *user, const fwi_tree *found)
{
    gathering *g = user;
    fw_collider *c = g->collider;
    const fw_tree *tree = &found->tree;
    if (tree->trunk_radius == 0 || fwi_species_is_prop(&c->world->flora->species[found->species]))
        return true;
    if (!fwi_reserve(&c->allocator, &c->sampled, (g->count + 1) * sizeof(fwi_trunk))) {
        fwi_collider_lacks_memory(c);
        return false;
    }
    ((fwi_trunk *)c->sampled.data)[g->count++] =
        (fwi_trunk){{tree->id, tree->position, tree->trunk_radius, tree->height * FWI_TRUNK_HEIGHT},
                    found->lift > 0};
    return true;
}

static fwi_cache_entry *sample_trunks(fw_collider *c, fw_region region)
{
    const fwi_flora *flora = c->world->flora;
    gathering g = {.collider = c};
    for (uint32_t stand = 0; stand < flora->stand_count; stand++) {
        const fwi_species *species = &flora->species[flora->stands[stand].species];
        if (stand && (species->desc->passable || fwi_species_is_prop(species)))
            continue;
        const fwi_visit outcome = fwi_trees_visit(c->world, stand, region, keep_trunk, &g);
        if (outcome != FWI_VISIT_COMPLETE)
            return outcome == FWI_VISIT_FAILED ? fail(c, NULL) : NULL;
    }
    fwi_cache_entry *entry = allocate(c, sizeof(fwi_cached_trunks) + g.count * sizeof(fwi_trunk));
    if (entry && g.count) {
        fwi_cached_trunks *trunks = (fwi_cached_trunks *)(entry + 1);
        trunks->count = g.count;
        memcpy(trunks->trunks, c->sampled.data, g.count * sizeof(fwi_trunk));
    }
    return entry;
}

/* The mesh is held at once, since another thread may remove its prop. */
static bool keep_shape(void *user, const fwi_prop_shape *shape)
{
    gathering *g = user;
    fw_collider *c = g->collider;
    if (!fwi_reserve(&c->allocator, &c->sampled, (g->count + 1) * sizeof *shape)) {
        fwi_collider_lacks_memory(c);
        return false;
    }
    ((fwi_prop_shape *)c->sampled.data)[g->count++] = *shape;
    fwi_prop_mesh_hold(shape->mesh);
    return true;
}

static bool keep_solid_tree(void *user, const fwi_tree *found)
{
    const gathering *g = user;
    const fw_world *world = g->collider->world;
    if (!fwi_species_is_prop(&world->flora->species[found->species]))
        return true;
    const fwi_prop_shape shape = fwi_tree_shape(world, found);
    return !fwi_bounds_touch(&shape.bounds, &g->square) || keep_shape(user, &shape);
}

static void gather_solid_trees(gathering *g, fw_region region)
{
    fw_collider *c = g->collider;
    const fwi_flora *flora = c->world->flora;
    const double reach = c->solid_tree_reach;
    region =
        (fw_region){region.x0 - reach, region.z0 - reach, region.x1 + reach, region.z1 + reach};
    for (uint32_t stand = 0; stand < flora->stand_count && c->result == FW_OK; stand++)
        if ((!stand || fwi_species_is_prop(&flora->species[flora->stands[stand].species])) &&
            fwi_trees_visit(c->world, stand, region, keep_solid_tree, g) == FWI_VISIT_FAILED)
            (void)fail(c, NULL);
}

static int by_shape(const void *a, const void *b)
{
    return fwi_prop_shape_compare(a, b);
}

static void release_meshes(const fwi_prop_shape *shapes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        fw_prop_mesh_release(shapes[i].mesh);
}

static fwi_cache_entry *sample_shapes(fw_collider *c, fwi_entry_kind kind, fw_region region)
{
    gathering g = {c, 0, {{region.x0, -INFINITY, region.z0}, {region.x1, INFINITY, region.z1}}};
    if (kind == FWI_ENTRY_PROPS)
        (void)fwi_props_visit(c->world->props, &g.square, keep_shape, &g);
    else
        gather_solid_trees(&g, region);
    const size_t bytes = g.count * sizeof(fwi_prop_shape);
    fwi_cache_entry *entry =
        c->result == FW_OK ? allocate(c, sizeof(fwi_cached_props) + bytes) : NULL;
    if (!entry) {
        release_meshes(c->sampled.data, g.count);
    } else if (g.count) {
        fwi_cached_props *props = (fwi_cached_props *)(entry + 1);
        props->count = g.count;
        qsort(memcpy(props->shapes, c->sampled.data, bytes), g.count, sizeof *props->shapes,
              by_shape);
    }
    return entry;
}

static bool has_shapes(fwi_entry_kind kind)
{
    return kind == FWI_ENTRY_PROPS || kind == FWI_ENTRY_SOLID_TREES;
}

void fwi_entry_free(fw_collider *c, fwi_cache_entry *entry)
{
    if (entry && has_shapes(entry->key.kind)) {
        const fwi_cached_props *props = (const fwi_cached_props *)(entry + 1);
        release_meshes(props->shapes, props->count);
    }
    fwi_free(c->allocator, entry);
}

/* A sample has one layer more than an entry, below it. */
enum { SAMPLED_LAYERS = FWI_ENTRY_SIDE + 1, ENTRY_COLUMNS = FWI_ENTRY_SIDE * FWI_ENTRY_SIDE };

static bool needs_look_up(const fw_block_type *type)
{
    return type->climbable || (type->solid && type->full_sides != 63) ||
           (type->solid && !fwi_is_whole_cube(type)) ||
           (type->fluid != FW_AIR &&
            (!type->liquid || type->fluid_falling || fwi_fluid_height(type) < 1));
}

/* The three bits of a block are each 17 apart, so that one shift puts them all in their layer. */
static uint64_t spread_bits(const fw_registry *registry, const fw_block_type *type)
{
    const bool shaped = needs_look_up(type) || fwi_is_fiery(registry, type);
    const bool tall = type->solid && type->variants->barriers->high[1] > 1;
    return (uint64_t)fwi_is_whole_cube(type) | (uint64_t)(type->fluid != FW_AIR) << SAMPLED_LAYERS |
           (uint64_t)(shaped ? 1 + 2 * tall : 0) << 2 * SAMPLED_LAYERS;
}

static void classify_blocks(const fw_registry *registry, const uint16_t *block,
                            fwi_cached_blocks *out)
{
    uint16_t known = FW_AIR; /* most blocks are the same as the one before */
    uint64_t bits = 0;
    for (int k = 0; k < FWI_ENTRY_SIDE; k++) {
        uint64_t row[FWI_ENTRY_SIDE] = {0};
        for (int j = 0; j < SAMPLED_LAYERS; j++) {
            for (int i = 0; i < FWI_ENTRY_SIDE; i++, block++) {
                if (*block != known)
                    bits = spread_bits(registry, &registry->types[known = *block]);
                row[i] |= bits << j;
            }
        }
        for (int i = 0; i < FWI_ENTRY_SIDE; i++) {
            const fwi_block_bits column = {(uint16_t)(row[i] >> 1),
                                           (uint16_t)(row[i] >> (SAMPLED_LAYERS + 1)),
                                           (uint16_t)(row[i] >> (2 * SAMPLED_LAYERS + 1))};
            out->columns[k * FWI_ENTRY_SIDE + i] = column;
            out->any_solid |= column.solid != 0;
            out->any_shaped |= column.shaped != 0;
        }
    }
}

static fwi_cache_entry *sample_blocks(fw_collider *c, fwi_entry_key key)
{
    const int64_t x = key.x * FWI_ENTRY_SIDE, y = (int64_t)key.y * FWI_ENTRY_SIDE,
                  z = key.z * FWI_ENTRY_SIDE;
    if (fabs((double)(y + c->base)) > FW_MAX_HEIGHT + FWI_ENTRY_SIDE)
        return allocate(c, sizeof(fwi_cached_blocks));
    uint16_t blocks[ENTRY_COLUMNS * SAMPLED_LAYERS];
    const fwi_cells cells = {
        {x, y - 1, z}, {x + FWI_ENTRY_SIDE, y + FWI_ENTRY_SIDE, z + FWI_ENTRY_SIDE}, 0};
    if (!fwi_blocks_sample(c->world, &cells, !c->no_trees, blocks))
        return fail(c, NULL);
    fwi_cached_blocks bits = {0};
    classify_blocks(c->registry, blocks, &bits);

    const size_t id_count = bits.any_shaped ? ENTRY_COLUMNS * FWI_ENTRY_SIDE : 0;
    bool is_wet = false, has_river = false;
    for (size_t n = 0; n < ENTRY_COLUMNS; n++)
        is_wet |= bits.columns[n].liquid != 0;
    fwi_river_column rivers[ENTRY_COLUMNS];
    if (is_wet && !fwi_river_columns_sample(c->world, &cells, rivers, &has_river))
        return fail(c, NULL);
    const size_t bytes = sizeof bits + id_count * sizeof *blocks;
    bits.rivers_at = has_river ? (uint32_t)bytes : 0;
    fwi_cache_entry *entry = allocate(c, bytes + (has_river ? sizeof rivers : 0));
    if (!entry)
        return NULL;
    fwi_cached_blocks *out = (fwi_cached_blocks *)(entry + 1);
    *out = bits;
    if (has_river)
        memcpy((char *)out + bytes, rivers, sizeof rivers);
    uint16_t *ids = (uint16_t *)(out + 1);
    for (int64_t n = 0; n < (int64_t)id_count; n++)
        ids[n] = blocks[fwi_cells_index(&cells, x + n / FWI_ENTRY_SIDE % FWI_ENTRY_SIDE,
                                        y + n % FWI_ENTRY_SIDE, z + n / ENTRY_COLUMNS)];
    return entry;
}

static fw_region region_of(const fw_collider *c, fwi_entry_key key)
{
    const bool ground = key.kind == FWI_ENTRY_GROUND;
    const double side = key.kind == FWI_ENTRY_TRUNKS ? c->trunk_side : FWI_ENTRY_SIDE;
    const double x = ground ? side * c->cell_x : side;
    const double z = ground ? side * c->cell_z : side;
    return (fw_region){(double)key.x * x, (double)key.z * z, (double)(key.x + 1) * x,
                       (double)(key.z + 1) * z};
}

static fwi_cache_entry *sample(fw_collider *c, fwi_entry_key key)
{
    const fw_region region = region_of(c, key);
    fwi_cache_entry *entry = key.kind == FWI_ENTRY_GROUND   ? sample_ground(c, key)
                             : key.kind == FWI_ENTRY_TRUNKS ? sample_trunks(c, region)
                             : has_shapes(key.kind)         ? sample_shapes(c, key.kind, region)
                                                            : sample_blocks(c, key);
    if (!entry)
        return NULL;
    entry->key = key;
    if (key.kind == FWI_ENTRY_PROPS)
        return entry;

    /* Only the ground reads what lies on its far edges. */
    const double edge = key.kind == FWI_ENTRY_GROUND ? 0 : 1e-3;
    fw_error cause;
    const fw_result result = fwi_edits_fault(
        c->world->edits, (fw_region){region.x0, region.z0, region.x1 - edge, region.z1 - edge},
        &cause);
    entry->damaged = result == FW_ERROR_FORMAT;
    if (result == FW_OK || (entry->damaged && c->stops_at_damage))
        return entry;
    c->result = FWI_FAIL(c->error, result, "%s", cause.message);
    fwi_entry_free(c, entry);
    return NULL;
}

fwi_cache_entry *fwi_entry_sample(fw_collider *c, fwi_entry_key key)
{
    const fw_world *world = c->world;
    fwi_snapshot snapshot;
    c->world = fwi_snapshot_take(world, &snapshot);
    fwi_cache_entry *entry = sample(c, key);
    c->world = world;
    fwi_snapshot_release(&snapshot);
    c->sampling_work += key.kind == FWI_ENTRY_BLOCKS ? BLOCKS_WORK : OTHER_ENTRY_WORK;
    return entry;
}
