/* Finds out, without making an edit, whether it would bury a mover among blocks. */
#include "world/motion/mover.h"

#include "base/error.h"
#include "world/blocks.h"
#include "world/trees.h"

/* A world as it would be after an edit, or as it is if `edit` is NULL. */
typedef struct preview {
    const fw_world *world;
    const fw_edit *edit;
} preview;

/* In the cells of the world, whose heights count from its base. */
static fwi_cells cells_of_box(const fw_world *world, fw_block_place low, fw_block_place high)
{
    const int64_t base = world->blocks.base;
    return (fwi_cells){{low.x, low.y - base, low.z},
                       {(int64_t)high.x + 1, high.y - base + 1, (int64_t)high.z + 1},
                       0};
}

static void preview_fill(fwi_cells filled, uint16_t block, const fwi_cells *cells, uint16_t *blocks)
{
    filled = fwi_cells_common(filled, cells);
    FWI_EACH_CELL(filled)
    {
        blocks[fwi_cells_index(cells, x, y, z)] = block;
    }
}

static void preview_stamp(const fw_world *world, const fw_stamp_edit *stamp, const fwi_cells *cells,
                          uint16_t *blocks)
{
    const fw_voxels *model = stamp->voxels;
    const fwi_cells corner = cells_of_box(world, stamp->place, stamp->place);
    for (uint32_t i = 0; model && model->voxels && i < model->count; i++) {
        const fw_voxel voxel = model->voxels[i];
        const int64_t x = corner.low[0] + voxel.x, y = corner.low[1] + voxel.y,
                      z = corner.low[2] + voxel.z;
        const fwi_cells cell =
            fwi_cells_common((fwi_cells){{x, y, z}, {x + 1, y + 1, z + 1}, 0}, cells);
        if (!fwi_cells_are_empty(&cell))
            blocks[fwi_cells_index(cells, x, y, z)] =
                stamp->blocks
                    ? stamp->blocks[voxel.color]
                    : fwi_registry_match(&world->blocks.registry, model->palette[voxel.color]);
    }
}

/* A planting that is not valid changes nothing here, and fails when it is made. */
static void preview_plant(const fw_world *world, const fw_plant_edit *plant, const fwi_cells *cells,
                          uint16_t *blocks)
{
    const uint32_t number = plant->species ? fwi_flora_find(&world->flora, plant->species) : 0;
    if (number >= world->flora.species_count || fwi_has_block_source(world) ||
        !fwi_in_range((fw_vec3){plant->x, plant->yaw, plant->z}))
        return;
    const fwi_species *species = &world->flora.species[number];
    const double most = species->desc->max_scale;
    const double scale = plant->scale == 0 ? fwi_min(1, most) : plant->scale;
    if (!(scale >= 0.1 && scale <= most))
        return;
    const double x = floor(plant->x) + 0.5, z = floor(plant->z) + 0.5;
    const fwi_footing ground = fwi_footing_at(world, x, z);
    const fw_listed_tree planted = {plant->x,
                                    plant->z,
                                    {true, fwi_blocks_height(world, x, z) - ground.foot.y},
                                    number,
                                    plant->yaw - 360 * floor(plant->yaw / 360),
                                    scale};
    const fwi_tree tree = fwi_tree_make(world, FWI_ID_PLANTED, &planted, &ground);
    const fwi_block_tree shape = fwi_columns_tree(world, &tree);
    fwi_block_tree_grow(species, &shape, cells, blocks);
}

static bool is_solid(void *user, const fwi_cells *box)
{
    const preview *p = user;
    const fw_world *world = p->world;
    const fw_edit *e = p->edit;
    fwi_cells cells = *box;
    cells.low[1] -= world->blocks.base;
    cells.high[1] -= world->blocks.base;
    uint16_t blocks[FWI_PADDED_BLOCKS];
    fwi_blocks_sample(world, &cells, true, blocks);
    if (e && e->kind == FW_EDIT_SET)
        preview_fill(cells_of_box(world, e->set.place, e->set.place), e->set.block, &cells, blocks);
    else if (e && e->kind == FW_EDIT_FILL)
        preview_fill(cells_of_box(world, e->fill.box.low, e->fill.box.high), e->fill.block, &cells,
                     blocks);
    else if (e && e->kind == FW_EDIT_STAMP)
        preview_stamp(world, &e->stamp, &cells, blocks);
    else if (e && e->kind == FW_EDIT_PLANT)
        preview_plant(world, &e->plant, &cells, blocks);

    const fwi_registry *registry = &world->blocks.registry;
    for (size_t n = 0; n < fwi_cells_count(&cells); n++)
        if (fwi_registry_has(registry, blocks[n]) && registry->shown.types[blocks[n]].solid)
            return true;
    return false;
}

/* A server asks for every player at every edit, so most must be ruled out before any sampling. */
static bool is_far(const fw_world *world, const fw_mover_desc *desc, fw_vec3 at, const fw_edit *e)
{
    const double wide = fwi_max(desc ? desc->radius : 0, 1) + 2;
    const double tall = fwi_max(desc ? desc->height : 0, 2) + 2;
    if (e->kind == FW_EDIT_PLANT) {
        const fwi_reach *most = &world->flora.reaches[0];
        return fwi_max(fabs(at.x - e->plant.x), fabs(at.z - e->plant.z)) >
               wide + most->radius + most->height / 14 + 6;
    }
    if (e->kind != FW_EDIT_SET && e->kind != FW_EDIT_FILL)
        return e->kind != FW_EDIT_STAMP;
    const fw_block_box b =
        e->kind == FW_EDIT_SET ? (fw_block_box){e->set.place, e->set.place} : e->fill.box;
    return fwi_outside(at.x, b.low.x, b.high.x) > wide ||
           fwi_outside(at.z, b.low.z, b.high.z) > wide ||
           fwi_outside(at.y, b.low.y, b.high.y) > tall;
}

fw_result fw_mover_check_edit(fw_collider *collider, const fw_mover_desc *desc,
                              const fw_mover *mover, const fw_edit *edit, fw_error *error)
{
    const fw_world *world = collider->world;
    if (!fwi_is_blocks(world) || fabs(mover->position.y) > FW_MAX_HEIGHT ||
        (edit && is_far(world, desc, mover->position, edit)))
        return FW_OK;
    fwi_walker w;
    const fw_result result =
        fwi_walker_prepare(collider, desc, mover->position, mover->velocity, &w, error);
    if (result != FW_OK || !fwi_walker_is_buried(w, is_solid, &(preview){world, edit}) ||
        (edit && fwi_walker_is_buried(w, is_solid, &(preview){world, NULL})))
        return result;
    return FWI_FAIL(error, FW_ERROR_REFUSED, "the edit would bury a player");
}
