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

void fwi_record_box(const fw_world *world, fwi_record_key key, fw_vec3 *out_low, fw_vec3 *out_high)
{
    const double most = 2 * FW_MAX_COORDINATE;
    *out_low = (fw_vec3){-most, -FW_MAX_HEIGHT, -most};
    *out_high = (fw_vec3){most, FW_MAX_HEIGHT, most};
    if (key.level == FWI_TOP_LEVEL)
        return;
    const bool ground = key.kind == FWI_GROUND_RECORD;
    const double side =
        (key.kind == FWI_TREE_RECORD ? FWI_PLOT : FWI_CHUNK) * (double)(UINT64_C(1) << key.level);
    const double x = ground ? side * world->cell_x : side, z = ground ? side * world->cell_z : side;
    out_low->x = key.x * x;
    out_low->z = key.z * z;
    out_high->x = out_low->x + x;
    out_high->z = out_low->z + z;
    if (key.kind == FWI_BLOCK_RECORD) {
        out_low->y = key.y * side + fwi_blocks_base(world);
        out_high->y = out_low->y + side;
    }
}

fw_region fwi_record_region(const fw_world *world, fwi_record_key key)
{
    const double rim = key.kind == FWI_GROUND_RECORD ? fwi_max(world->cell_x, world->cell_z)
                       : key.kind == FWI_TREE_RECORD ? world->flora->reaches[0].radius
                                                     : 0;
    fw_vec3 low, high;
    fwi_record_box(world, key, &low, &high);
    return (fw_region){low.x - rim, low.z - rim, high.x + rim, high.z + rim};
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
    const fw_logger *logger = &edits->world->desc->logger;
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

static bool overlaps(fw_region region, const fwi_fault *fault)
{
    const fw_region r = fault->region;
    return region.x0 < r.x1 && region.x1 >= r.x0 && region.z0 < r.z1 && region.z1 >= r.z0;
}

bool fwi_edits_enters_damage(fwi_edits *edits, fw_region from, fw_region to)
{
    if (!atomic_load(&edits->fault_count))
        return false;
    bool enters = false;
    fwi_mutex_lock(&edits->mutex);
    for (uint32_t i = 0; i < atomic_load(&edits->fault_count) && !enters; i++) {
        const fwi_fault *fault = fault_at(edits, i);
        enters = fault->result == FW_ERROR_FORMAT && overlaps(to, fault) && !overlaps(from, fault);
    }
    fwi_mutex_unlock(&edits->mutex);
    return enters;
}

fw_result fwi_edits_fault(fwi_edits *edits, fw_region region, fw_error *error)
{
    if (!atomic_load(&edits->fault_count))
        return FW_OK;
    fw_result result = FW_OK;
    fwi_edits_enter(edits);
    for (uint32_t i = atomic_load(&edits->fault_count); i-- > 0;) {
        const fwi_fault *fault = fault_at(edits, i);
        if (!overlaps(region, fault))
            continue;
        result = FWI_FAIL(error, fault->result, "%s", fault->error.message);
        if (result != FW_ERROR_FORMAT)
            retry(edits, i);
    }
    fwi_edits_leave(edits);
    return result;
}
