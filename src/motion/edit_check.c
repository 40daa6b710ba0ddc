#include "motion/edit_check.h"

#include "base/error.h"
#include "motion/block_escape.h"
#include "world/blocks/blocks.h"
#include "world/flora/trees.h"

/* A world as it would be after an edit. */
typedef struct preview {
    fw_collider *collider;
    fwi_cells cells;  /* all that the mover's way out depends on, with heights in metres */
    uint16_t *edited; /* for each of them the new block, or FW_NO_BLOCK */
} preview;

static fwi_cells cells_of_box(fw_block_box box)
{
    const fw_block_place low = box.low, high = box.high;
    return (fwi_cells){
        {low.x, low.y, low.z}, {high.x + INT64_C(1), high.y + INT64_C(1), high.z + INT64_C(1)}, 0};
}

static void preview_array(const fw_write_edit *write, const fwi_cells *box, uint16_t *blocks)
{
    const fwi_cells all = cells_of_box(write->box), common = fwi_cells_common(all, box);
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
    const double height = floor(fwi_blocks_height(world, x, z));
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
    const size_t count = fwi_cells_count(cells);
    memset(blocks, 0, count * sizeof *blocks); /* a tree grows only into air */
    fwi_block_tree_grow(species, &shape, cells, blocks);
    for (size_t n = 0; n < count; n++)
        blocks[n] = blocks[n] == FW_AIR ? FW_NO_BLOCK : blocks[n];
    return true;
}

static fw_block_box box_of(const fw_edit *e)
{
    return e->kind == FW_EDIT_SET ? (fw_block_box){e->set.place, e->set.place} : e->fill.box;
}

static void preview_fill(const fw_edit *e, const fwi_cells *box, uint16_t *blocks)
{
    const fwi_cells common = fwi_cells_common(cells_of_box(box_of(e)), box);
    FWI_EACH_CELL(common)
    {
        blocks[fwi_cells_index(box, x, y, z)] =
            e->kind == FW_EDIT_SET ? e->set.block : e->fill.block;
    }
}

/* A step aside is at most a block long, and there the box may meet a fence that joins others. */
static void make_preview(const fwi_walker *w, const fw_edit *edits, uint32_t count, preview *p)
{
    fw_collider *c = p->collider;
    p->cells = fwi_walker_cells(w, w->position);
    for (int k = 0; k < 3; k++) {
        p->cells.low[k] -= 2;
        p->cells.high[k] += 2;
    }
    const size_t bytes = fwi_cells_count(&p->cells) * sizeof *p->edited;
    if (!fwi_reserve(&c->allocator, &c->nearby, bytes)) {
        fwi_collider_lacks_memory(c);
        return;
    }
    p->edited = memset(c->nearby.data, 0xff, bytes);
    fwi_cells from_base = p->cells;
    from_base.low[1] -= c->base;
    from_base.high[1] -= c->base;
    for (const fw_edit *edit = edits; edit < edits + count; edit++) {
        if (edit->kind == FW_EDIT_STAMP)
            preview_stamp(c->world, &edit->stamp, &from_base, p->edited);
        else if (edit->kind == FW_EDIT_WRITE)
            preview_array(&edit->write, &p->cells, p->edited);
        else if (edit->kind == FW_EDIT_SET || edit->kind == FW_EDIT_FILL)
            preview_fill(edit, &p->cells, p->edited);
        else if (edit->kind == FW_EDIT_PLANT &&
                 !preview_plant(c->world, &edit->plant, &from_base, p->edited))
            c->result = FWI_GENERATOR_FAILED(c->world, c->error);
    }
}

/* An id that the world lacks counts as air here, and fails when the edit is made. */
static uint16_t read_preview(void *user, int64_t x, int64_t y, int64_t z)
{
    const preview *p = user;
    const fwi_cells cell =
        fwi_cells_common((fwi_cells){{x, y, z}, {x + 1, y + 1, z + 1}, 0}, &p->cells);
    const uint16_t block = p->edited && !fwi_cells_are_empty(&cell)
                               ? p->edited[fwi_cells_index(&p->cells, x, y, z)]
                               : FW_NO_BLOCK;
    if (block == FW_NO_BLOCK)
        return fwi_cached_block(p->collider, x, y, z);
    return fwi_registry_has(p->collider->world->registry, block) ? block : FW_AIR;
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
    return collider ? fwi_mover_check_edits(collider, desc, mover, edit, edit != NULL, error)
                    : FWI_NULL_HANDLE(error, "the collider");
}

fw_result fwi_mover_check_edits(fw_collider *collider, const fw_mover_desc *desc,
                                const fw_mover *mover, const fw_edit *edits, uint32_t count,
                                fw_error *error)
{
    const fw_world *world = collider->world;
    if (!fwi_is_blocks(world) || fabs(mover->position.y) > FW_MAX_HEIGHT)
        return FW_OK;
    bool is_near = count == 0;
    for (uint32_t i = 0; i < count && !is_near; i++)
        is_near = !is_far(world, desc, mover->position, &edits[i]);
    if (!is_near)
        return FW_OK;
    fwi_walker w;
    const fw_result result = fwi_walker_prepare(collider, desc, mover, &w, error);
    if (result != FW_OK)
        return result;
    preview after = {.collider = collider};
    if (count > 0)
        make_preview(&w, edits, count, &after);
    const fwi_block_reader before = fwi_collider_reader(collider);
    const bool buries =
        fwi_walker_is_buried(w, &(fwi_block_reader){collider->registry, read_preview, &after}) &&
        !(count > 0 && fwi_walker_is_buried(w, &before));
    if (collider->result != FW_OK || !buries)
        return collider->result;
    return FWI_FAIL(error, FW_ERROR_REFUSED, "the edit would bury a player");
}
