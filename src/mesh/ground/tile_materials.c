/* A tile's map of materials, from which a renderer draws textures and sharp borders. */
#include "mesh/ground/tile.h"

#include "base/maths.h"
#include "base/memory.h"
#include "world/materials/material_table.h"
#include "world/materials/surface.h"

enum { MOST_MATERIAL_DETAIL = 4 };

static fwi_blend blend_of_textured_naturals(const fwi_material_table *materials, uint32_t shares)
{
    fwi_mixture mixture;
    mixture.count = 0;
    for (uint32_t natural = 0; natural < FWI_NATURALS; natural++)
        if (materials->shown[natural].texture_side)
            fwi_mixture_add(&mixture, natural | FW_MATERIAL_IS_GENERATED,
                            fwi_share_of(shares, natural));
    return fwi_mixture_blend(&mixture);
}

/* Beyond the tiles on which a texture spans two samples, its mean colour does as well. */
static uint64_t materials_worth_a_map(const fwi_material_table *materials,
                                      const fwi_tile_work *work)
{
    const float step = fwi_minf(work->step_x, work->step_z);
    uint64_t worthy = 0;
    for (uint32_t id = 0; id < materials->count; id++) {
        const fw_material *m = &materials->shown[id];
        if (work->key.level == 0 || step <= 1 ||
            2 * step <= fwi_max(m->texture_width, m->texture_height))
            worthy |= UINT64_C(1) << id;
    }
    return worthy;
}

/* The finest tiles of coarse ground have samples that are farther apart than texels of paint. */
static uint32_t material_detail(const fw_world *world, const fwi_tile_work *work, fw_region region)
{
    const double step = fwi_maxf(work->step_x, work->step_z);
    uint32_t detail = 1;
    while (work->key.level == 0 && detail < MOST_MATERIAL_DETAIL &&
           fwi_paint_level(step / detail) > 0)
        detail *= 2;
    return detail > 1 && fwi_paint_varies(world, region, fwi_paint_level(step / detail)) ? detail
                                                                                         : 1;
}

static fwi_blend blend_between_samples(const uint32_t *blends, uint32_t i, uint32_t j,
                                       uint32_t detail)
{
    const uint32_t *corner = &blends[fwi_patch_index(i / detail, j / detail)];
    const size_t east = i % detail > 0, south = j % detail > 0 ? FWI_PATCH_PITCH : 0;
    return fwi_blend_between(
        (fwi_blend[]){corner[0], corner[east], corner[south], corner[south + east]},
        (float)(i % detail) / (float)detail, (float)(j % detail) / (float)detail);
}

/* Returns a bit for each material that it used. */
static uint64_t fill_material_map(const fw_world *world, const fwi_tile_work *work,
                                  fw_region region, uint32_t size, fwi_blend *out)
{
    const uint32_t detail = (size - 1) / FWI_PATCH_STEPS;
    const double step_x = (region.x1 - region.x0) / (size - 1);
    const double step_z = (region.z1 - region.z0) / (size - 1);
    const uint32_t level = fwi_paint_level(fwi_max(step_x, step_z));
    const bool is_painted = fwi_paint_touches(world, region, level);
    fwi_paint_reader paint = fwi_paint_begin(world, level);
    uint64_t used = 0;
    for (uint32_t j = 0; j < size; j++) {
        for (uint32_t i = 0; i < size; i++, out++) {
            const fwi_blend painted =
                is_painted ? fwi_paint_at(&paint, region.x0 + i * step_x, region.z0 + j * step_z)
                           : 0;
            *out = fwi_blend_over(painted, blend_between_samples(work->patch.ruled, i, j, detail));
            for (int layer = 0; layer < 2 && fwi_blend_weight(*out, layer); layer++)
                used |= UINT64_C(1) << (fwi_blend_material(*out, layer) % FW_MATERIAL_IS_GENERATED);
        }
    }
    fwi_paint_end(&paint);
    return used;
}

bool fwi_tile_find_materials(const fw_world *world, fwi_tile_work *work)
{
    const fwi_material_table *materials = world->materials;
    fwi_patch *patch = &work->patch;
    work->blends = NULL;
    work->material_size = 0;
    const uint64_t worthy =
        patch->has_materials && !work->flat ? materials_worth_a_map(materials, work) : 0;
    if (!worthy)
        return true;
    for (uint32_t j = 0; patch->wants_naturals && j < FWI_PATCH_SIDE; j++)
        for (size_t n = fwi_patch_index(0, j); n < fwi_patch_index(FWI_PATCH_SIDE, j); n++)
            patch->ruled[n] = fwi_blend_over(
                patch->ruled[n], blend_of_textured_naturals(materials, patch->naturals[n]));

    const double wide = fwi_tile_step(world->cell_x, work->key.level) * FWI_PATCH_STEPS;
    const double deep = fwi_tile_step(world->cell_z, work->key.level) * FWI_PATCH_STEPS;
    const fw_region region = {(double)work->key.x * wide, (double)work->key.z * deep,
                              (double)(work->key.x + 1) * wide, (double)(work->key.z + 1) * deep};
    const uint32_t size = material_detail(world, work, region) * FWI_PATCH_STEPS + 1;
    work->blends = fwi_alloc(&world->desc->allocator, (size_t)size * size * sizeof *work->blends);
    if (!work->blends)
        return false;
    work->materials = fill_material_map(world, work, region, size, work->blends);
    work->material_size = work->materials & worthy ? size : 0;
    return true;
}

/* What has been painted over the materials since, such as water, goes over what is under them too.
 */
static void copy_under_texel(const fwi_tile_work *work, size_t n, uint8_t *out)
{
    enum { HIDING_CHANGE = 48 };
    const uint8_t *final = (const uint8_t *)&work->patch.colors[n];
    const uint8_t *laid = (const uint8_t *)&work->patch.laid[n];
    const uint8_t *under = (const uint8_t *)&work->patch.underneath[n];
    double change = 0;
    for (int k = 0; k < 3; k++) {
        out[k] = (uint8_t)fwi_clamp(under[k] + final[k] - laid[k], 0, 255);
        change = fwi_max(change, abs(final[k] - laid[k]));
    }
    /* One can stand on the finest tiles, under whatever crowns their colours have. */
    const double crowns = work->key.level > 0 ? (work->patch.normals[n] >> 24) / 255.0 : 0;
    out[3] = (uint8_t)(under[3] * (1 - crowns) * fwi_max(1 - change / HIDING_CHANGE, 0));
}

void fwi_tile_copy_materials(const fwi_tile_work *work, fw_mesh *mesh)
{
    const size_t count = (size_t)work->material_size * work->material_size;
    uint8_t *under = mesh->material_maps + 4 * count;
    memcpy(mesh->material_maps, work->blends, 4 * count); /* all processors are little-endian */
    for (uint32_t j = 0; j < FWI_PATCH_SIDE; j++)
        for (uint32_t i = 0; i < FWI_PATCH_SIDE; i++)
            copy_under_texel(work, fwi_patch_index(i, j), &under[4 * fwi_tile_index(i, j)]);
    mesh->info.material_size = work->material_size;
    mesh->info.material_map = mesh->material_maps;
    mesh->info.under_map = under;
    mesh->info.materials = work->materials;
    mesh->bytes += fwi_tile_material_bytes(work);
}
