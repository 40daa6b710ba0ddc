/* Repairs a file that is not open. */
#include "base/error.h"
#include "store/contents.h"
#include "store/recovery.h"
#include "store/store.h"

/* The stored description is the truth for as long as it can be read. */
static fw_result ensure_description(fwi_recovery *r, const fw_repair_desc *desc, fw_error *error)
{
    fwi_database *rows = &r->rows;
    fw_world *stored;
    fw_result result = fwi_contents_read_without_host(rows, false, &stored, error);
    fw_world_destroy(stored);
    if (result != FW_ERROR_FORMAT)
        return result;
    if (!desc->world)
        return FWI_FAIL(error, FW_ERROR_FORMAT,
                        "%s: its description is lost; name the world that it was made from, or a "
                        "backup of it, as farwood repair --from WORLD does",
                        rows->name);
    r->incomplete &= r->torn; /* the lost description explains that */
    result = fwi_contents_compare(rows, desc->world, FWI_SAME_TERRAIN, error);
    return result == FW_OK || result == FW_ERROR_FORMAT
               ? fwi_contents_write(rows, desc->world, desc->view, error)
               : result;
}

static fw_result gather(fwi_recovery *r, const char *path, const fw_repair_desc *desc,
                        fw_save_report *report, fw_error *error)
{
    fwi_store store = {0};
    fw_error cause;
    fw_result opening =
        fwi_store_open(&store, path, FWI_READ, &desc->allocator, &desc->logger, &cause);
    if (opening == FW_ERROR_MISMATCH && store.pager.in_step &&
        fwi_pager_has_trailer(&store.pager)) {
        opening = FW_ERROR_FORMAT; /* the header's version is damaged */
        store.reader.format = FW_SAVE_FORMAT;
    }
    fw_result result = opening == FW_OK || opening == FW_ERROR_FORMAT
                           ? fwi_recovery_gather(r, &store.reader, error)
                           : FWI_FAIL(error, opening, "%s", cause.message);
    if (result == FW_OK && opening != FW_OK && r->rows.digest_change == 0) /* it has no row */
        result = FWI_FAIL(error, opening, "%s", cause.message);
    r->torn = store.may_be_torn;
    report->format = store.reader.format;
    fwi_store_close(&store);
    return result;
}

fw_result fw_save_repair(const char *path, const char *new_path, const fw_repair_desc *desc,
                         fw_save_report *out_report, fw_error *error)
{
    const fw_repair_desc own = desc ? *desc : (fw_repair_desc){0};
    *out_report = (fw_save_report){0};
    if (!fwi_allocator_is_valid(&own.allocator))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "an allocator needs both its functions");
    fwi_recovery recovery;
    fw_result result = fwi_recovery_open(&recovery, path ? path : "", &own.allocator, error);
    if (result == FW_OK)
        result = gather(&recovery, path, &own, out_report, error);
    if (result == FW_OK)
        result = ensure_description(&recovery, &own, error);
    if (result == FW_OK)
        result = fwi_recovery_write(&recovery, new_path, &own, out_report, error);
    fwi_recovery_close(&recovery);
    return result;
}
