#include "world/ground/ground.h"

#include "base/maths.h"
#include "base/memory.h"
#include "world/blocks/blocks.h"
#include "world/edits/snapshot.h"
#include "world/flora/canopy.h"
#include "world/ground/water_paint.h"
#include "world/materials/material_table.h"
#include "world/materials/surface.h"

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

/* Moves a grid into the corner of a patch's array, and repeats its last column and row beyond. */
static void spread_over_patch(float *field, uint32_t width, uint32_t height)
{
    for (uint32_t j = FWI_PATCH_PITCH; j-- > 0;)
        for (uint32_t i = FWI_PATCH_PITCH; i-- > 0;)
            field[j * FWI_PATCH_PITCH + i] =
                field[fwi_minu(j, height - 1) * width + fwi_minu(i, width - 1)];
}

/* Land is sampled only on the `needed` axes, since a place beyond them may cost a whole solve. */
static bool generate_patch(const fw_world *world, const fw_axis *x, const fw_axis *z,
                           const fw_axis needed[2], fwi_patch *patch)
{
    const fwi_generator *generator = world->generator;
    patch->has_land = generator->ops->land != NULL;
    if (!patch->has_land)
        return fwi_ground_generate(world, x, z, patch->heights);
    const fwi_land land = {patch->heights,     patch->water, patch->flow_x,
                           patch->flow_z,      patch->banks, patch->widths,
                           patch->temperature, patch->rain,  patch->mesas};
    if (!generator->ops->land(generator, &needed[0], &needed[1], &land))
        return false;
    float *fields[FWI_LAND_FIELDS];
    fwi_land_fields(&land, fields);
    for (int k = 0; k < FWI_LAND_FIELDS; k++)
        if (needed[0].count < x->count || needed[1].count < z->count)
            spread_over_patch(fields[k], needed[0].count, needed[1].count);
    fwi_cover cover = {patch->biomes, patch->woods, patch->patches, patch->tints, {NULL}};
    for (int k = 0; k < FWI_COVER_PAINTS; k++) {
        cover.paints[k] = patch->soils[k];
        memset(&patch->soils[k][FWI_PATCH_PITCH * FWI_PATCH_PITCH], 0,
               (FWI_PATCH_ROOM - FWI_PATCH_PITCH * FWI_PATCH_PITCH) * sizeof(float));
    }
    generator->ops->cover(generator, x, z, &land, &cover);
    return true;
}

static fw_axis whole_patch_axis(fw_axis axis)
{
    return (fw_axis){axis.origin, axis.step, axis.first - 1, FWI_PATCH_PITCH};
}

bool fwi_ground_natural_patch(const fw_world *world, fw_axis across, fw_axis down,
                              bool wants_naturals, fwi_patch *patch)
{
    const fw_axis whole[] = {whole_patch_axis(across), whole_patch_axis(down)};
    const fw_axis needed[] = {fwi_patch_needed_axis(across), fwi_patch_needed_axis(down)};
    const fw_axis *x = &whole[0], *z = &whole[1];
    patch->wants_naturals = wants_naturals;

    /* The last vector of a kernel reads past the samples. */
    float *const fields[] = {patch->heights,     patch->tints,  patch->patches, patch->noise,
                             patch->room,        patch->listed, patch->water,   patch->flow_x,
                             patch->flow_z,      patch->banks,  patch->widths,  patch->rain,
                             patch->temperature, patch->mesas,  patch->woods};
    const size_t used = FWI_PATCH_PITCH * FWI_PATCH_PITCH;
    for (size_t i = 0; i < FWI_COUNT(fields); i++)
        memset(&fields[i][used], 0, (FWI_PATCH_ROOM - used) * sizeof(float));
    memset(&patch->keys[used], 0, (FWI_PATCH_ROOM - used) * sizeof(uint32_t));

    if (!generate_patch(world, x, z, needed, patch) ||
        !fwi_relief_apply(world, x, z, patch->heights) ||
        !FWI_PICK_KERNEL(world->simd, fwi_canopy_of_patch)(world, x, z, patch))
        return false;
    fwi_canopy_edit_patch(world, x, z, patch);
    fwi_patch_find_water(world, x, z, patch);
    world->generator->ops->paint(world->generator, x, z, patch);
    return true;
}

bool fwi_ground_patch(const fw_world *world, fw_axis x, fw_axis z, fwi_patch *patch)
{
    if (!fwi_ground_natural_patch(world, x, z, world->materials->dresses_naturals, patch))
        return false;
    const fw_axis whole[] = {whole_patch_axis(x), whole_patch_axis(z)};
    fwi_materials_lay(world, &whole[0], &whole[1], patch);
    return fwi_patch_paint_water(world, x, z, patch);
}

/* Where a place lies on the lattice. */
typedef struct cell_place {
    int64_t x, z;
    double u, v, side;
    bool even;
} cell_place;

static cell_place find_cell(const fw_world *world, double x, double z)
{
    cell_place p = {.x = fwi_floor(x / world->cell_x), .z = fwi_floor(z / world->cell_z)};
    p.u = x / world->cell_x - (double)p.x;
    p.v = z / world->cell_z - (double)p.z;
    p.even = fwi_cell_is_even(p.x, p.z);
    p.side = fwi_diagonal_side(p.even, p.u, p.v);
    return p;
}

/* The cell's corners. Its triangle under the place leaves one of them out. */
static fwi_small_grid corners_of(const fw_world *world, const cell_place *p)
{
    enum { NORTH_WEST = 1, NORTH_EAST = 2, SOUTH_WEST = 4, SOUTH_EAST = 8 };
    return (fwi_small_grid){.x = {0, world->cell_x, p->x, 2},
                            .z = {0, world->cell_z, p->z, 2},
                            .unused = p->even ? (p->side > 0 ? SOUTH_WEST : NORTH_EAST)
                                              : (p->side > 0 ? NORTH_WEST : SOUTH_EAST)};
}

static fwi_surface surface_from(const fw_world *world, const cell_place *p, const float *corners)
{
    const fwi_facet facet = fwi_cell_facet(corners, 2, p->even, p->side);
    return (fwi_surface){facet.height + facet.du * p->u + facet.dv * p->v, facet.du / world->cell_x,
                         facet.dv / world->cell_z};
}

static fwi_surface surface_at(const fw_world *world, double x, double z, bool edited)
{
    const cell_place p = find_cell(world, x, z);
    fwi_small_grid corners = corners_of(world, &p);
    if (!(edited ? fwi_ground_grid : fwi_ground_generate)(world, &corners.x, &corners.z,
                                                          corners.heights))
        return (fwi_surface){NAN, 0, 0};
    return surface_from(world, &p, corners.heights);
}

/* Does the generator's `small_grids`, and raises `water` to the highest at each cell's corners. */
static bool corners_with_water(const fwi_generator *generator, fwi_small_grid *cells,
                               uint32_t count, float *water)
{
    enum { CORNERS = 3 };
    for (uint32_t done = 0; done < count;) {
        fwi_points points;
        float heights[FWI_MOST_POINTS], levels[FWI_MOST_POINTS], *targets[FWI_MOST_POINTS];
        const uint32_t taken = fwi_small_grids_gather(&cells[done], count - done, &points, targets);
        if (!generator->ops->land_at(generator, &points,
                                     &(fwi_land){.heights = heights, .water = levels}))
            return false;
        for (uint32_t i = 0; i < points.x.count; i++) {
            *targets[i] = heights[i];
            water[done + i / CORNERS] = fwi_maxf(water[done + i / CORNERS], levels[i]);
        }
        done += taken;
    }
    return true;
}

bool fwi_ground_generated_under(const fw_world *world, const fw_vec3 *places, uint32_t count,
                                fwi_surface *out, float *out_water)
{
    const fwi_generator *generator = world->generator;
    cell_place cells[FWI_MOST_FOOTINGS];
    fwi_small_grid corners[FWI_MOST_FOOTINGS];
    for (uint32_t i = 0; i < count; i++) {
        cells[i] = find_cell(world, places[i].x, places[i].z);
        corners[i] = corners_of(world, &cells[i]);
        out_water[i] = -INFINITY;
    }
    if (!(generator->ops->land_at ? corners_with_water(generator, corners, count, out_water)
                                  : generator->ops->small_grids(generator, corners, count)))
        return false;
    for (uint32_t i = 0; i < count; i++)
        out[i] = surface_from(world, &cells[i], corners[i].heights);
    return true;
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
