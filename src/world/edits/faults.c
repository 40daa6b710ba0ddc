#include "world/edits/faults.h"

#include "base/error.h"
#include "base/maths.h"
#include "world/world.h"

/* Every query looks through them all, so further ones share a box. */
enum { MOST_FAULTS = 4096 };

/* It stays where it is until the next is added. */
static fwi_fault *fault_at(fwi_faults *faults, uint32_t number)
{
    return number < FWI_FIRST_FAULTS ? &faults->first[number]
                                     : (fwi_fault *)faults->more.data + (number - FWI_FIRST_FAULTS);
}

static bool make_room(fwi_faults *faults, uint32_t count)
{
    return count <= FWI_FIRST_FAULTS ||
           (count <= MOST_FAULTS && fwi_reserve(&faults->world->desc->allocator, &faults->more,
                                                (count - FWI_FIRST_FAULTS) * sizeof(fwi_fault)));
}

/* The part of the map that a record's edits can affect. */
static fw_region region_of(const fw_world *world, fwi_record_key key)
{
    const double rim = fwi_kind_is_on_lattice(key.kind) ? fwi_max(world->cell_x, world->cell_z)
                       : key.kind == FWI_TREE_RECORD    ? world->flora->reaches[0].radius
                                                        : 0;
    fw_vec3 low, high;
    fwi_record_box(world, key, &low, &high);
    return (fw_region){low.x - rim, low.z - rim, high.x + rim, high.z + rim};
}

bool fwi_faults_init(fwi_faults *faults, const fw_world *world)
{
    faults->world = world;
    return fwi_mutex_init(&faults->mutex);
}

void fwi_faults_destroy(fwi_faults *faults)
{
    fwi_mutex_destroy(&faults->mutex);
    fwi_free(faults->world->desc->allocator, faults->more.data);
}

/* False if it is known already. */
static bool keep(fwi_faults *faults, const fwi_fault *fault, const char *save_name)
{
    const uint32_t count = atomic_load(&faults->count);
    for (uint32_t i = 0; i < count; i++)
        if (fwi_keys_are_equal(fault_at(faults, i)->key, fault->key) &&
            fault_at(faults, i)->result == fault->result)
            return false;
    if (make_room(faults, count + 1)) {
        *fault_at(faults, count) = *fault;
        atomic_store(&faults->count, count + 1);
        return true;
    }
    if (isnan(fault->region.x0))
        return true;
    if (fault->result != FW_ERROR_FORMAT) {
        atomic_store(&faults->has_unlisted, true);
        return true;
    }
    fwi_fault *last = fault_at(faults, count - 1);
    const fw_region a = last->region, b = fault->region;
    last->region =
        (fw_region){fmin(a.x0, b.x0), fmin(a.z0, b.z0), fmax(a.x1, b.x1), fmax(a.z1, b.z1)};
    last->result = FW_ERROR_FORMAT;
    fwi_explain(&last->error, "%s: many records around here are damaged or cannot be loaded",
                save_name);
    return true;
}

void fwi_faults_add(fwi_faults *faults, const char *save_name, fwi_record_key key, fw_result result,
                    const fw_error *cause)
{
    const fw_region r = region_of(faults->world, key);

    /* Below a damaged coarse record the edits themselves can still be found, so no query fails. */
    const bool cosmetic =
        (key.level > 0 || key.kind == FWI_CANOPY_RECORD) && result == FW_ERROR_FORMAT;
    /* Only a query of data depends on a record of data, and that query fails by itself. */
    const bool is_harmless = cosmetic || fwi_kind_is_data(key.kind) ||
                             (fwi_kind_is_sim(key.kind) && result == FW_ERROR_FORMAT);
    fwi_fault fault = {key, is_harmless ? (fw_region){NAN, NAN, NAN, NAN} : r, result, {""}};
    const char *coarse =
        fwi_kind_is_data(key.kind) || fwi_kind_is_sim(key.kind) ? "an index" : "a distant view";
    fwi_explain(&fault.error, "%s: %s of the edited %s from %.0f,%.0f to %.0f,%.0f %s: %s",
                save_name, cosmetic ? coarse : "the record", fwi_kind_name(key.kind), r.x0, r.z0,
                r.x1, r.z1, result == FW_ERROR_FORMAT ? "is damaged" : "cannot be loaded",
                cause->message);
    fwi_mutex_lock(&faults->mutex);
    const bool is_new = keep(faults, &fault, save_name);
    fwi_mutex_unlock(&faults->mutex);
    const fw_logger *logger = &faults->world->desc->logger;
    if (is_new && logger->warn)
        logger->warn(logger->user, fault.error.message);
}

static bool overlaps(fw_region region, const fwi_fault *fault)
{
    const fw_region r = fault->region;
    return region.x0 < r.x1 && region.x1 >= r.x0 && region.z0 < r.z1 && region.z1 >= r.z0;
}

bool fwi_faults_previous(fwi_faults *faults, fw_region region, uint32_t *cursor, fwi_fault *out)
{
    bool found = false;
    fwi_mutex_lock(&faults->mutex);
    for (*cursor = fwi_minu(*cursor, atomic_load(&faults->count)); !found && *cursor > 0;)
        found = overlaps(region, fault_at(faults, --*cursor));
    if (found)
        *out = *fault_at(faults, *cursor);
    fwi_mutex_unlock(&faults->mutex);
    return found;
}

void fwi_faults_clear(fwi_faults *faults, fwi_record_key key)
{
    fwi_mutex_lock(&faults->mutex);
    for (uint32_t i = atomic_load(&faults->count); i-- > 0;) {
        fwi_fault *fault = fault_at(faults, i);
        if (fwi_keys_are_equal(fault->key, key) && fault->result != FW_ERROR_FORMAT)
            *fault = *fault_at(faults, atomic_fetch_sub(&faults->count, 1) - 1);
    }
    fwi_mutex_unlock(&faults->mutex);
}

bool fwi_faults_lie_ahead(fwi_faults *faults, fw_region from, fw_region to)
{
    if (!atomic_load(&faults->count))
        return false;
    bool found = false;
    fwi_mutex_lock(&faults->mutex);
    for (uint32_t i = 0; i < atomic_load(&faults->count) && !found; i++) {
        const fwi_fault *fault = fault_at(faults, i);
        found = fault->result == FW_ERROR_FORMAT && overlaps(to, fault) && !overlaps(from, fault);
    }
    fwi_mutex_unlock(&faults->mutex);
    return found;
}

fw_result fwi_faults_refuse_edit(const fwi_faults *faults, const char *save_name,
                                 fwi_record_key key, fw_error *error)
{
    const fw_region r = region_of(faults->world, key);
    return FWI_FAIL(error, FW_ERROR_FORMAT,
                    "%s: the record from %.0f,%.0f to %.0f,%.0f is damaged, and stays as it is",
                    save_name, r.x0, r.z0, r.x1, r.z1);
}
