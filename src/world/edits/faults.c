/* Records that could not be loaded, so that no query passes off generated terrain as theirs. */
#include "world/edits/state.h"

#include "base/error.h"
#include "base/maths.h"
#include "world/world.h"

/* Every query looks through them all, so further ones share a box. */
enum { MOST_FAULTS = 4096 };

/* It stays where it is until the next is added. */
static fwi_fault *fault_at(fwi_edits *edits, uint32_t number)
{
    return number < FWI_FIRST_FAULTS
               ? &edits->faults[number]
               : (fwi_fault *)edits->more_faults.data + (number - FWI_FIRST_FAULTS);
}

static bool make_room(fwi_edits *edits, uint32_t count)
{
    return count <= FWI_FIRST_FAULTS ||
           (count <= MOST_FAULTS && fwi_reserve(edits->allocator, &edits->more_faults,
                                                (count - FWI_FIRST_FAULTS) * sizeof(fwi_fault)));
}

fw_region fwi_record_region(const fw_world *world, fwi_record_key key)
{
    const double most = 2 * FW_MAX_COORDINATE, scale = (double)(UINT64_C(1) << key.level);
    if (key.level == FWI_TOP_LEVEL)
        return (fw_region){-most, -most, most, most};
    double x = FWI_CHUNK, z = FWI_CHUNK, rim = 0;
    if (key.kind == FWI_GROUND_RECORD) {
        x *= world->cell_x;
        z *= world->cell_z;
        rim = fwi_max(world->cell_x, world->cell_z);
    } else if (key.kind == FWI_TREE_RECORD) {
        x = z = FWI_PLOT;
        rim = world->flora.reaches[0].radius;
    }
    return (fw_region){key.x * x * scale - rim, key.z * z * scale - rim,
                       (key.x + 1.0) * x * scale + rim, (key.z + 1.0) * z * scale + rim};
}

void fwi_faults_add(fwi_edits *edits, fwi_record_key key, fw_result result, const fw_error *cause)
{
    static const char *const names[] = {"blocks", "ground", "trees"};
    const uint32_t count = atomic_load(&edits->fault_count);
    fwi_fault fault = {key, fwi_record_region(edits->world, key), result, {""}};
    for (uint32_t i = 0; i < count; i++)
        if (fwi_keys_are_equal(fault_at(edits, i)->key, key) &&
            fault_at(edits, i)->result == result)
            return;

    /* Below a damaged coarse record the edits themselves can still be found. */
    const bool cosmetic = key.level > 0 && result == FW_ERROR_FORMAT;
    const fw_region r = fault.region;
    fwi_explain(&fault.error, "%s: %s of the edited %s from %.0f,%.0f to %.0f,%.0f %s: %s",
                edits->table.source->name, cosmetic ? "a distant view" : "the record",
                names[key.kind], r.x0, r.z0, r.x1, r.z1,
                result == FW_ERROR_FORMAT ? "is damaged" : "cannot be loaded", cause->message);
    const fw_logger *logger = &edits->world->desc.logger;
    if (logger->warn)
        logger->warn(logger->user, fault.error.message);
    if (cosmetic)
        return;
    if (make_room(edits, count + 1)) {
        *fault_at(edits, count) = fault;
        atomic_store(&edits->fault_count, count + 1);
        return;
    }
    fwi_fault *last = fault_at(edits, count - 1);
    const fw_region a = last->region;
    last->region = (fw_region){fwi_min(a.x0, r.x0), fwi_min(a.z0, r.z0), fwi_max(a.x1, r.x1),
                               fwi_max(a.z1, r.z1)};
    last->result = FW_ERROR_FORMAT;
    fwi_explain(&last->error, "%s: many records around here are damaged or cannot be loaded",
                edits->table.source->name);
}

/* What failed for lack of memory, or a disk's hiccup, may load now. */
static void retry(fwi_edits *edits, uint32_t number)
{
    const fw_result result =
        fwi_table_find(edits, fault_at(edits, number)->key, &(fwi_slot *){NULL}, NULL);
    fwi_fault *fault = fault_at(edits, number);
    if (result != FW_OK || fault->result == FW_ERROR_FORMAT)
        return;
    const fw_region r = fault->region;
    const int64_t tall = 4 * (int64_t)FW_MAX_HEIGHT;
    fwi_journal_add(&edits->journal,
                    &(fwi_change){{{fwi_floor(r.x0), -tall, fwi_floor(r.z0)},
                                   {fwi_floor(r.x1) + 1, tall, fwi_floor(r.z1) + 1},
                                   0},
                                  FWI_BLOCK_LEVELS});
    atomic_fetch_add(&edits->tree_revision, 1);
    *fault = *fault_at(edits, atomic_fetch_sub(&edits->fault_count, 1) - 1);
}

fw_result fwi_edits_fault(fwi_edits *edits, fw_region region, fw_error *error)
{
    if (!atomic_load(&edits->fault_count))
        return FW_OK;
    fw_result result = FW_OK;
    fwi_edits_enter(edits);
    for (uint32_t i = atomic_load(&edits->fault_count); i-- > 0;) {
        const fwi_fault *fault = fault_at(edits, i);
        const fw_region r = fault->region;
        if (region.x0 >= r.x1 || region.x1 < r.x0 || region.z0 >= r.z1 || region.z1 < r.z0)
            continue;
        result = FWI_FAIL(error, fault->result, "%s", fault->error.message);
        if (result != FW_ERROR_FORMAT)
            retry(edits, i);
    }
    fwi_edits_leave(edits);
    return result;
}
