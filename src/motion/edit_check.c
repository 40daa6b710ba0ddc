/* Finds out, without making an edit, whether it would bury a mover among blocks. */
#include "motion/mover.h"

#include "base/error.h"
#include "world/blocks/blocks.h"
#include "world/flora/trees.h"

/* A world as it would be after an edit, or as it is if `edit` is NULL. */
typedef struct preview {
    fw_collider *collider;
    const fw_edit *edit;
} preview;

static void preview_array(const fw_write_edit *write, const fwi_cells *box, uint16_t *blocks)
{
    const fw_block_place low = write->box.low, high = write->box.high;
    const fwi_cells all = {
        {low.x, low.y, low.z}, {high.x + INT64_C(1), high.y + INT64_C(1), high.z + INT64_C(1)}, 0};
    const fwi_cells common = fwi_cells_common(all, box);
    FWI_EACH_CELL(common)
    {
        const uint16_t block =
            write->blocks ? write->blocks[fwi_cells_index(&all, x, y, z)] : FW_NO_BLOCK;
        if (block != FW_NO_BLOCK)
            blocks[fwi_cells_index(box, x, y, z)] = block;
    }
}

static void preview_stamp(const fw_world *world, const fw_stamp_edit *stamp, const fwi_cells *cells,
                          uint16_t *blocks)
{
    const fw_voxels *model = stamp->voxels;
    const fw_block_place corner = stamp->place;
    for (uint32_t i = 0; model && model->voxels && i < model->count; i++) {
        const fw_voxel voxel = model->voxels[i];
        const int64_t x = (int64_t)corner.x + voxel.x, z = (int64_t)corner.z + voxel.z;
        const int64_t y = (int64_t)corner.y + voxel.y - fwi_blocks_base(world);
        const fwi_cells cell =
            fwi_cells_common((fwi_cells){{x, y, z}, {x + 1, y + 1, z + 1}, 0}, cells);
        if (!fwi_cells_are_empty(&cell))
            blocks[fwi_cells_index(cells, x, y, z)] =
                stamp->blocks ? stamp->blocks[voxel.color]
                              : fwi_registry_match(world->registry, model->palette[voxel.color]);
    }
}

/*
 * A planting that is not valid changes nothing here, and fails when it is made. False if the host's
 * terrain callback failed.
 */
static bool preview_plant(const fw_world *world, const fw_plant_edit *plant, const fwi_cells *cells,
                          uint16_t *blocks)
{
    const uint32_t number = plant->species ? fwi_flora_find(world->flora, plant->species) : 0;
    if (number >= world->flora->species_count || !fwi_blocks_have_columns(world) ||
        !fwi_in_range((fw_vec3){plant->x, plant->yaw, plant->z}))
        return true;
    const fwi_species *species = &world->flora->species[number];
    const double most = species->desc->max_scale;
    const double scale = plant->scale == 0 ? fwi_min(1, most) : plant->scale;
    if (!(scale >= 0.1 && scale <= most))
        return true;
    const double x = floor(plant->x) + 0.5, z = floor(plant->z) + 0.5;
    const double height = fwi_blocks_height(world, x, z);
    fwi_footing ground;
    if (isnan(height) || !fwi_footing_at(world, x, z, &ground))
        return false;
    const fw_listed_tree planted = {plant->x,
                                    plant->z,
                                    {true, height - ground.foot.y},
                                    number,
                                    plant->yaw - 360 * floor(plant->yaw / 360),
                                    scale,
                                    0};
    const fwi_tree tree = fwi_tree_make(world, FWI_ID_PLANTED, &planted, &ground);
    const fwi_block_tree shape = fwi_block_tree_of(world, &tree);
    fwi_block_tree_grow(species, &shape, cells, blocks);
    return true;
}

static bool is_solid_block(const fw_world *world, uint16_t block)
{
    const fwi_registry *registry = world->registry;
    return fwi_registry_has(registry, block) && registry->shown.types[block].solid;
}

static fw_block_box box_of(const fw_edit *e)
{
    return e->kind == FW_EDIT_SET ? (fw_block_box){e->set.place, e->set.place} : e->fill.box;
}

/* Players mostly edit near themselves, where the collider knows what is solid already. */
static bool is_solid_after_fill(const preview *p, const fwi_cells *box)
{
    const fw_edit *e = p->edit;
    const fw_block_box b = e ? box_of(e) : (fw_block_box){{1, 1, 1}, {0, 0, 0}};
    const bool fills_solid =
        e &&
        is_solid_block(p->collider->world, e->kind == FW_EDIT_SET ? e->set.block : e->fill.block);
    FWI_EACH_CELL(*box)
    {
        const bool filled = x >= b.low.x && x <= b.high.x && y >= b.low.y && y <= b.high.y &&
                            z >= b.low.z && z <= b.high.z;
        if (filled ? fills_solid : fwi_matter_at(p->collider, x, y, z) == FWI_MATTER_SOLID)
            return true;
    }
    return false;
}

static bool is_solid(void *user, const fwi_cells *box)
{
    const preview *p = user;
    const fw_world *world = p->collider->world;
    if (!p->edit || p->edit->kind == FW_EDIT_SET || p->edit->kind == FW_EDIT_FILL)
        return is_solid_after_fill(p, box);
    fwi_cells cells = *box;
    cells.low[1] -= fwi_blocks_base(world);
    cells.high[1] -= fwi_blocks_base(world);
    uint16_t blocks[FWI_PADDED_BLOCKS];
    bool sampled = fwi_blocks_sample(world, &cells, true, blocks);
    if (sampled && p->edit->kind == FW_EDIT_STAMP)
        preview_stamp(world, &p->edit->stamp, &cells, blocks);
    else if (sampled && p->edit->kind == FW_EDIT_WRITE)
        preview_array(&p->edit->write, box, blocks);
    else if (sampled)
        sampled = preview_plant(world, &p->edit->plant, &cells, blocks);
    if (!sampled) {
        p->collider->result = FWI_TERRAIN_FAILED(p->collider->error);
        return false;
    }
    for (size_t n = 0; n < fwi_cells_count(&cells); n++)
        if (is_solid_block(world, blocks[n]))
            return true;
    return false;
}

/* A server asks for every player at every edit, so most must be ruled out before any sampling. */
static bool is_far(const fw_world *world, const fw_mover_desc *desc, fw_vec3 at, const fw_edit *e)
{
    const double wide = fwi_max(desc ? desc->radius : 0, 1) + 2;
    const double tall = fwi_max(desc ? desc->height : 0, 2) + 2;
    if (e->kind == FW_EDIT_PLANT) {
        const fwi_reach *most = &world->flora->reaches[0];
        return fwi_max(fabs(at.x - e->plant.x), fabs(at.z - e->plant.z)) >
               wide + most->radius + most->height / 14 + 6;
    }
    if (e->kind != FW_EDIT_SET && e->kind != FW_EDIT_FILL)
        return e->kind != FW_EDIT_STAMP && e->kind != FW_EDIT_WRITE;
    const fw_block_box b = box_of(e);
    return fwi_outside(at.x, b.low.x, b.high.x) > wide ||
           fwi_outside(at.z, b.low.z, b.high.z) > wide ||
           fwi_outside(at.y, b.low.y, b.high.y) > tall;
}

fw_result fw_mover_check_edit(fw_collider *collider, const fw_mover_desc *desc,
                              const fw_mover *mover, const fw_edit *edit, fw_error *error)
{
    if (!collider)
        return FWI_NULL_HANDLE(error, "the collider");
    const fw_world *world = collider->world;
    if (!fwi_is_blocks(world) || fabs(mover->position.y) > FW_MAX_HEIGHT ||
        (edit && is_far(world, desc, mover->position, edit)))
        return FW_OK;
    fwi_walker w;
    const fw_result result =
        fwi_walker_prepare(collider, desc, mover->position, mover->velocity, &w, error);
    if (result != FW_OK)
        return result;
    const bool buries = fwi_walker_is_buried(w, is_solid, &(preview){collider, edit}) &&
                        !(edit && fwi_walker_is_buried(w, is_solid, &(preview){collider, NULL}));
    if (collider->result != FW_OK || !buries)
        return collider->result;
    return FWI_FAIL(error, FW_ERROR_REFUSED, "the edit would bury a player");
}
