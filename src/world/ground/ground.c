#include "world/ground/ground.h"

#include "base/maths.h"
#include "base/memory.h"
#include "world/blocks/blocks.h"
#include "world/edits/snapshot.h"
#include "world/flora/canopy.h"

/* Halves at least once, which puts a corner on each sample whether the middle is one or not. */
static double subdivide(double cell)
{
    do
        cell /= 2;
    while (cell > 8);
    return cell;
}

void fwi_ground_init(fw_world *world)
{
    const fw_world_desc *desc = world->desc;
    const fw_heightmap *map = &desc->heightmap;
    double x = desc->size > 0 ? desc->size / 2 : FW_MAX_COORDINATE, z = x;
    world->cell_x = world->cell_z = desc->terrain.cell_size;
    if (map->packed) {
        world->cell_x = subdivide(map->cell_x);
        world->cell_z = subdivide(map->cell_z);
        x = fwi_min((map->width - 1) * map->cell_x / 2, FW_MAX_COORDINATE);
        z = fwi_min((map->height - 1) * map->cell_z / 2, FW_MAX_COORDINATE);
    }
    world->bounded = map->packed || desc->size > 0;
    world->bounds = (fw_region){-x, -z, x, z};
}

bool fwi_ground_generate(const fw_world *world, const fw_axis *x, const fw_axis *z, float *out)
{
    return world->generator->ops->heights(world->generator, x, z, out);
}

bool fwi_ground_grid(const fw_world *world, const fw_axis *x, const fw_axis *z, float *out)
{
    return fwi_ground_generate(world, x, z, out) && fwi_relief_apply(world, x, z, out);
}

bool fwi_ground_patch(const fw_world *world, fw_axis x, fw_axis z, fwi_patch *patch)
{
    x.first--;
    z.first--;
    x.count = z.count = FWI_PATCH_PITCH;

    /* The last vector of a kernel reads past the samples. */
    float *const fields[] = {patch->heights, patch->tints, patch->patches,
                             patch->noise,   patch->room,  patch->listed};
    const size_t used = FWI_PATCH_PITCH * FWI_PATCH_PITCH;
    for (size_t i = 0; i < FWI_COUNT(fields); i++)
        memset(&fields[i][used], 0, (FWI_PATCH_ROOM - used) * sizeof(float));
    memset(&patch->keys[used], 0, (FWI_PATCH_ROOM - used) * sizeof(uint32_t));

    if (!fwi_ground_grid(world, &x, &z, patch->heights) ||
        !FWI_PICK_KERNEL(world->simd, fwi_canopy_of_patch)(world, &x, &z, patch))
        return false;
    world->generator->ops->paint(world->generator, &x, &z, patch);
    return true;
}

static fwi_surface surface_at(const fw_world *world, double x, double z, bool edited)
{
    const fw_axis across = {.step = world->cell_x, .first = fwi_floor(x / world->cell_x), 2};
    const fw_axis down = {.step = world->cell_z, .first = fwi_floor(z / world->cell_z), 2};
    float corners[4];
    if (!(edited ? fwi_ground_grid : fwi_ground_generate)(world, &across, &down, corners))
        return (fwi_surface){NAN, 0, 0};

    const double u = x / world->cell_x - (double)across.first;
    const double v = z / world->cell_z - (double)down.first;
    const bool even = fwi_cell_is_even(across.first, down.first);
    const fwi_facet facet = fwi_cell_facet(corners, 2, even, fwi_diagonal_side(even, u, v));
    return (fwi_surface){facet.height + facet.du * u + facet.dv * v, facet.du / world->cell_x,
                         facet.dv / world->cell_z};
}

fwi_surface fwi_ground_at(const fw_world *world, double x, double z)
{
    return surface_at(world, x, z, true);
}

fwi_surface fwi_ground_generated_at(const fw_world *world, double x, double z)
{
    return surface_at(world, x, z, false);
}

bool fwi_ground_is_damaged(const fw_world *world, double x, double z)
{
    return fwi_edits_fault(world->edits, (fw_region){x, z, x, z}, NULL) != FW_OK;
}

double fw_world_height(const fw_world *world, double x, double z)
{
    if (!world || !fwi_in_range((fw_vec3){x, 0, z}))
        return NAN;
    fwi_snapshot snapshot;
    const fw_world *now = fwi_snapshot_take(world, &snapshot);
    const double height =
        fwi_is_blocks(now) ? fwi_blocks_height(now, x, z) : fwi_ground_at(now, x, z).height;
    const bool is_damaged = fwi_ground_is_damaged(now, x, z);
    fwi_snapshot_release(&snapshot);
    return is_damaged ? (double)NAN : height;
}
