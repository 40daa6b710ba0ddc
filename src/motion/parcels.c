/* Samples the world into parcels. All that motion knows of a world comes through here. */
#include "motion/collider.h"

#include "base/error.h"
#include "world/blocks/blocks.h"
#include "world/flora/trees.h"
#include "world/ground/ground.h"

static fwi_parcel *allocate(fw_collider *c, size_t contents)
{
    fwi_parcel *parcel = fwi_alloc_zeroed(&c->world->desc->allocator, sizeof *parcel + contents);
    if (parcel)
        parcel->bytes = sizeof *parcel + contents;
    else
        fwi_collider_lacks_memory(c);
    return parcel;
}

/* Frees a parcel that the host's terrain callback failed to fill, which may be NULL. */
static fwi_parcel *fail(fw_collider *c, fwi_parcel *parcel)
{
    fwi_free(c->world->desc->allocator, parcel);
    c->result = FWI_TERRAIN_FAILED(c->error);
    return NULL;
}

static fwi_parcel *sample_ground(fw_collider *c, fwi_parcel_key key)
{
    fwi_parcel *parcel = allocate(c, sizeof(fwi_ground_parcel));
    if (!parcel)
        return NULL;
    fwi_ground_parcel *ground = (fwi_ground_parcel *)(parcel + 1);
    const fw_axis x = {0, c->world->cell_x, key.x * FWI_PARCEL, FWI_PARCEL_PITCH};
    const fw_axis z = {0, c->world->cell_z, key.z * FWI_PARCEL, FWI_PARCEL_PITCH};
    if (!fwi_ground_grid(c->world, &x, &z, ground->heights))
        return fail(c, parcel);
    float lowest = INFINITY, highest = -INFINITY;
    for (size_t n = 0; n < FWI_COUNT(ground->heights); n++) {
        lowest = fwi_minf(lowest, ground->heights[n]);
        highest = fwi_maxf(highest, ground->heights[n]);
    }
    ground->lowest = lowest;
    ground->highest = highest;
    return parcel;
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
    if (!fwi_reserve(&c->world->desc->allocator, &c->sampled, (g->count + 1) * sizeof(fwi_trunk))) {
        fwi_collider_lacks_memory(c);
        return false;
    }
    ((fwi_trunk *)c->sampled.data)[g->count++] =
        (fwi_trunk){{tree->id, tree->position, tree->trunk_radius, tree->height * FWI_TRUNK_HEIGHT},
                    found->lift > 0};
    return true;
}

static fwi_parcel *sample_trunks(fw_collider *c, fw_region region)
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
    fwi_parcel *parcel = allocate(c, sizeof(fwi_trunk_parcel) + g.count * sizeof(fwi_trunk));
    if (parcel && g.count) {
        fwi_trunk_parcel *trunks = (fwi_trunk_parcel *)(parcel + 1);
        trunks->count = g.count;
        memcpy(trunks->trunks, c->sampled.data, g.count * sizeof(fwi_trunk));
    }
    return parcel;
}

static fwi_parcel *sample_blocks(fw_collider *c, fwi_parcel_key key)
{
    fwi_parcel *parcel = allocate(c, sizeof(fwi_block_parcel));
    const int64_t x = key.x * FWI_PARCEL, y = (int64_t)key.y * FWI_PARCEL, z = key.z * FWI_PARCEL;
    if (!parcel || fabs((double)(y + fwi_blocks_base(c->world))) > FW_MAX_HEIGHT + FWI_PARCEL)
        return parcel;
    uint16_t blocks[FWI_PARCEL * FWI_PARCEL * FWI_PARCEL];
    const fwi_cells cells = {{x, y, z}, {x + FWI_PARCEL, y + FWI_PARCEL, z + FWI_PARCEL}, 0};
    if (!fwi_blocks_sample(c->world, &cells, !c->no_trees, blocks))
        return fail(c, parcel);

    fwi_block_parcel *out = (fwi_block_parcel *)(parcel + 1);
    const fw_block_type *types = c->world->registry->shown.types;
    const uint16_t *block = blocks;
    unsigned any = 0;
    for (int k = 0; k < FWI_PARCEL; k++) {
        fwi_pillar *row = &out->pillars[k * FWI_PARCEL];
        for (int j = 0; j < FWI_PARCEL; j++) {
            for (int i = 0; i < FWI_PARCEL; i++, block++) {
                const unsigned solid = types[*block].solid;
                row[i].solid |= (uint16_t)(solid << j);
                row[i].water |= (uint16_t)((unsigned)types[*block].liquid << j);
                any |= solid;
            }
        }
    }
    out->any_solid = any;
    return parcel;
}

static fw_region region_of(const fw_collider *c, fwi_parcel_key key)
{
    const bool ground = key.kind == FWI_PARCEL_GROUND;
    const double side = key.kind == FWI_PARCEL_TRUNKS ? c->trunk_side : FWI_PARCEL;
    const double x = ground ? side * c->world->cell_x : side;
    const double z = ground ? side * c->world->cell_z : side;
    return (fw_region){(double)key.x * x, (double)key.z * z, (double)(key.x + 1) * x,
                       (double)(key.z + 1) * z};
}

fwi_parcel *fwi_parcel_sample(fw_collider *c, fwi_parcel_key key)
{
    const fw_region region = region_of(c, key);
    fwi_parcel *parcel = key.kind == FWI_PARCEL_GROUND   ? sample_ground(c, key)
                         : key.kind == FWI_PARCEL_TRUNKS ? sample_trunks(c, region)
                                                         : sample_blocks(c, key);
    if (!parcel)
        return NULL;

    /* Only the ground reads what lies on its far edges. */
    const double edge = key.kind == FWI_PARCEL_GROUND ? 0 : 1e-3;
    fw_error cause;
    const fw_result result = fwi_edits_fault(
        c->world->edits, (fw_region){region.x0, region.z0, region.x1 - edge, region.z1 - edge},
        &cause);
    parcel->damaged = result == FW_ERROR_FORMAT;
    if (result == FW_OK || (parcel->damaged && c->walled))
        return parcel;
    c->result = FWI_FAIL(c->error, result, "%s", cause.message);
    fwi_free(c->world->desc->allocator, parcel);
    return NULL;
}
