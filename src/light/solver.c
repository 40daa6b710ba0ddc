#include "light/solver.h"

#include "world/blocks/footprint.h"

void fwi_light_solver_init(fwi_light_solver *solver)
{
    solver->region.features = solver->flood.sources = (fwi_buffer){0};
}

void fwi_light_solver_trim(fwi_light_solver *solver, const fw_allocator *allocator)
{
    fwi_free(*allocator, solver->region.features.data);
    fwi_free(*allocator, solver->flood.sources.data);
    fwi_light_solver_init(solver);
}

fwi_light_solver *fwi_light_solver_borrow(const fw_world *world)
{
    fwi_light_solver *solver = fwi_derived_swap_spare(world->derived, NULL);
    solver = solver ? solver : fwi_alloc(&world->desc->allocator, sizeof *solver);
    if (solver)
        fwi_light_solver_init(solver);
    return solver;
}

void fwi_light_solver_return(const fw_world *world, fwi_light_solver *solver)
{
    if (!solver)
        return;
    fwi_light_solver_trim(solver, &world->desc->allocator);
    fwi_free(world->desc->allocator, fwi_derived_swap_spare(world->derived, solver));
}

fw_result fwi_light_solve(fwi_light_solver *solver, const fw_world *snapshot,
                          const fwi_cells *target)
{
    uint32_t needed = target->level > 0 ? UINT32_MAX : 0;
    do {
        const fw_result result =
            fwi_region_gather(&solver->region, snapshot, target, needed, &solver->optics);
        if (result != FW_OK)
            return result;
        if (!FWI_PICK_KERNEL(snapshot->simd, fwi_flood_run)(
                &solver->region, &snapshot->desc->allocator, &solver->flood, &solver->volume))
            return FW_ERROR_OUT_OF_MEMORY;
        needed |= solver->flood.entered;
    } while (solver->flood.entered);
    if (target->level > 0)
        fwi_coarse_light_finish(solver, fwi_blocks_have_columns(snapshot));
    return FW_OK;
}
