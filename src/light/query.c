/* The public calls that read light. */
#include "light/solver.h"

#include "base/maths.h"
#include "world/blocks/blocks.h"
#include "world/edits/snapshot.h"

#include <farwood/edit.h>

/* Single blocks are answered from a cached cube of this side. */
enum { BRICK_SHIFT = 3, BRICK = 1 << BRICK_SHIFT };

typedef struct brick {
    fwi_derived header;
    uint16_t levels[BRICK * BRICK][BRICK];
} brick;

/* Fails if a record that the light depends on is damaged. */
static fw_result solve(fwi_light_solver *solver, const fw_world *snapshot, const fwi_cells *target,
                       fw_error *error)
{
    const fw_result result =
        solver ? fwi_light_solve(solver, snapshot, target) : FW_ERROR_OUT_OF_MEMORY;
    if (result != FW_OK)
        return result == FW_ERROR_TERRAIN ? FWI_GENERATOR_FAILED(snapshot, error)
                                          : FWI_NO_MEMORY(error, "the light");
    const fwi_cells *read = &solver->region.cells;
    return fwi_edits_fault(snapshot->edits,
                           (fw_region){(double)read->low[0], (double)read->low[2],
                                       (double)read->high[0] - 1, (double)read->high[2] - 1},
                           error);
}

static const brick *make_brick(const fw_world *world, fwi_derived_key key)
{
    fwi_cells target = {.low = {key.x, key.y, key.z}};
    for (int k = 0; k < 3; k++) {
        target.low[k] *= BRICK;
        target.high[k] = target.low[k] + BRICK;
    }
    fwi_snapshot snapshot;
    fwi_light_solver *solver = fwi_light_solver_borrow(world);
    brick *made = solve(solver, fwi_snapshot_take(world, &snapshot), &target, NULL) == FW_OK
                      ? fwi_derived_create(world->derived, key, sizeof *made)
                      : NULL;
    fwi_snapshot_release(&snapshot);
    for (size_t row = 0; made && row < FWI_COUNT(made->levels); row++)
        memcpy(made->levels[row], solver->volume.levels[row / BRICK * FWI_PADDED + row % BRICK],
               sizeof made->levels[row]);
    fwi_light_solver_return(world, solver);
    if (made)
        fwi_derived_share(world->derived, &made->header);
    return made;
}

static fw_result light_smooth_ground(const fw_world *world, fw_block_box box, fw_light *out,
                                     fw_error *error)
{
    fwi_cells cells;
    const fw_result result = fwi_box_cells(world, box, &cells, error);
    if (result != FW_OK)
        return result;
    for (int64_t z = cells.low[2]; z < cells.high[2]; z++) {
        for (int64_t x = cells.low[0]; x < cells.high[0]; x++) {
            const double ground =
                fw_world_height(world, fwi_min((double)x + 0.5, FW_MAX_COORDINATE),
                                fwi_min((double)z + 0.5, FW_MAX_COORDINATE));
            if (isnan(ground)) {
                const fw_result fault = fwi_edits_fault(
                    world->edits, (fw_region){(double)x, (double)z, (double)x + 1, (double)z + 1},
                    error);
                return fault != FW_OK ? fault : FWI_GENERATOR_FAILED(world, error);
            }
            for (int64_t y = cells.low[1]; y < cells.high[1]; y++)
                out[fwi_cells_index(&cells, x, y, z)] =
                    (fw_light){.sky = (double)y + 1 > ground ? FW_MAX_LIGHT : 0};
        }
    }
    return FW_OK;
}

fw_light fw_world_light(const fw_world *world, fw_block_place place)
{
    fw_light light = {0};
    fwi_cells cell;
    if (!world || fwi_box_cells(world, (fw_block_box){place, place}, &cell, NULL) != FW_OK)
        return light;
    if (!fwi_is_blocks(world)) {
        light_smooth_ground(world, (fw_block_box){place, place}, &light, NULL);
        return light;
    }

    /* The revision is read first, so a brick is never older than its stamp. */
    const fwi_cells at = fwi_cells_coarser(cell, BRICK_SHIFT);
    const fwi_derived_key key = {(int32_t)at.low[0], (int32_t)at.low[1], (int32_t)at.low[2],
                                 FWI_DERIVED_LIGHT,
                                 .stamp = fw_world_edit_statistics(world).revision};
    const brick *found = fwi_derived_find(world->derived, key);
    found = found ? found : make_brick(world, key);
    if (found)
        light =
            fwi_light_unpack(found->levels[(cell.low[2] & (BRICK - 1)) * BRICK +
                                           (cell.low[1] & (BRICK - 1))][cell.low[0] & (BRICK - 1)]);
    fwi_derived_release(world->derived, found);
    return light;
}

static fw_result light_blocks(fwi_light_solver *solver, const fw_world *snapshot,
                              const fwi_cells *all, fw_light *out, fw_error *error)
{
    const fwi_cells chunks = fwi_cells_coarser(*all, FWI_CHUNK_SHIFT);
    FWI_EACH_CELL(chunks)
    {
        const fwi_cells part = fwi_cells_common(fwi_chunk_cells(x, y, z, 0, 0), all);
        const fw_result result = solve(solver, snapshot, &part, error);
        if (result != FW_OK)
            return result;
        for (int64_t k = 0; k < fwi_cells_size(&part, 2); k++) {
            for (int64_t j = 0; j < fwi_cells_size(&part, 1); j++) {
                const uint16_t *levels = solver->volume.levels[k * FWI_PADDED + j];
                fw_light *row =
                    &out[fwi_cells_index(all, part.low[0], part.low[1] + j, part.low[2] + k)];
                for (size_t i = 0; i < fwi_cells_size(&part, 0); i++)
                    row[i] = fwi_light_unpack(levels[i]);
            }
        }
    }
    return FW_OK;
}

fw_result fw_world_lights(const fw_world *world, fw_block_box box, fw_light *out_lights,
                          fw_error *error)
{
    if (!world)
        return FWI_NO_WORLD(error);
    fwi_cells all;
    fw_result result = fwi_box_cells(world, box, &all, error);
    if (result != FW_OK)
        return result;
    fwi_snapshot storage;
    const fw_world *snapshot = fwi_snapshot_take(world, &storage);
    if (fwi_is_blocks(world)) {
        fwi_light_solver *solver = fwi_light_solver_borrow(world);
        result = light_blocks(solver, snapshot, &all, out_lights, error);
        fwi_light_solver_return(world, solver);
    } else {
        result = light_smooth_ground(snapshot, box, out_lights, error);
    }
    fwi_snapshot_release(&storage);
    return result;
}
