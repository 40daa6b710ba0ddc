/* Fills the entries of the collision cache. All geometry that motion knows comes through here. */
#include "motion/collider.h"

#include "base/error.h"
#include "world/blocks/blocks.h"
#include "world/edits/snapshot.h"
#include "world/flora/trees.h"
#include "world/ground/ground.h"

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
    c->result = FWI_TERRAIN_FAILED(c->error);
    return NULL;
}

static fwi_cache_entry *sample_ground(fw_collider *c, fwi_entry_key key)
{
    fwi_cache_entry *entry = allocate(c, sizeof(fwi_cached_ground));
    if (!entry)
        return NULL;
    fwi_cached_ground *ground = (fwi_cached_ground *)(entry + 1);
    const fw_axis x = {0, c->cell_x, key.x * FWI_ENTRY_SIDE, FWI_ENTRY_PITCH};
    const fw_axis z = {0, c->cell_z, key.z * FWI_ENTRY_SIDE, FWI_ENTRY_PITCH};
    if (!fwi_ground_grid(c->world, &x, &z, ground->heights))
        return fail(c, entry);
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
} gathering;

static bool keep_trunk(void *user, const fwi_tree *found)
{
    gathering *g = user;
    fw_collider *c = g->collider;
    const fw_tree *tree = &found->tree;
    if (tree->trunk_radius == 0)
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
    gathering g = {c, 0};
    for (uint32_t stand = 0; stand < flora->stand_count; stand++) {
        if (stand && flora->species[flora->stands[stand].species].desc->passable)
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

static fwi_cache_entry *sample_blocks(fw_collider *c, fwi_entry_key key)
{
    fwi_cache_entry *entry = allocate(c, sizeof(fwi_cached_blocks));
    const int64_t x = key.x * FWI_ENTRY_SIDE, y = (int64_t)key.y * FWI_ENTRY_SIDE,
                  z = key.z * FWI_ENTRY_SIDE;
    if (!entry || fabs((double)(y + c->base)) > FW_MAX_HEIGHT + FWI_ENTRY_SIDE)
        return entry;
    uint16_t blocks[FWI_ENTRY_SIDE * FWI_ENTRY_SIDE * FWI_ENTRY_SIDE];
    const fwi_cells cells = {
        {x, y, z}, {x + FWI_ENTRY_SIDE, y + FWI_ENTRY_SIDE, z + FWI_ENTRY_SIDE}, 0};
    if (!fwi_blocks_sample(c->world, &cells, !c->no_trees, blocks))
        return fail(c, entry);

    fwi_cached_blocks *out = (fwi_cached_blocks *)(entry + 1);
    const fw_block_type *types = c->world->registry->shown.types;
    const uint16_t *block = blocks;
    unsigned any = 0;
    for (int k = 0; k < FWI_ENTRY_SIDE; k++) {
        fwi_block_bits *row = &out->columns[k * FWI_ENTRY_SIDE];
        for (int j = 0; j < FWI_ENTRY_SIDE; j++) {
            for (int i = 0; i < FWI_ENTRY_SIDE; i++, block++) {
                const unsigned solid = types[*block].solid;
                row[i].solid |= (uint16_t)(solid << j);
                row[i].liquid |= (uint16_t)((unsigned)types[*block].liquid << j);
                any |= solid;
            }
        }
    }
    out->any_solid = any;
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
                                                            : sample_blocks(c, key);
    if (!entry)
        return NULL;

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
    fwi_free(c->allocator, entry);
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
    return entry;
}
