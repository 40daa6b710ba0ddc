/* fw_save_check() and fw_save_repair(), which work on a file and need no open save. */
#include "base/error.h"
#include "store/sqlite/check.h"
#include "store/sqlite/database_file.h"
#include "store/sqlite/recovery.h"

fw_result fw_save_check(const char *path, const fw_save_desc *desc, fw_save_report *out_report,
                        fw_error *error)
{
    const fw_save_desc own = desc ? *desc : (fw_save_desc){0};
    const fw_allocator *allocator = own.world ? &own.world->allocator : &own.allocator;
    fwi_database_file file = {0};
    fw_error cause;
    fw_result result =
        fwi_database_file_open(&file, path, FWI_READ, allocator, &(fw_logger){0}, &cause);
    *out_report = (fw_save_report){.format = file.reader.sql.format};
    if (result == FW_OK) {
        result = fwi_check_save(&file.reader, &own, out_report, error);
    } else if (result == FW_ERROR_FORMAT) { /* damage is a finding, and not a failure */
        out_report->problems++;
        fwi_warn(&own.logger, &cause);
        result = FW_OK;
    } else {
        fwi_explain(error, "%s", cause.message);
    }
    fwi_database_file_close(&file);
    return result;
}

static fw_result gather(fwi_recovery *r, const char *path, const fw_repair_desc *desc,
                        fw_save_report *report, fw_error *error)
{
    fwi_database_file file = {0};
    fw_error cause;
    fw_result opening =
        fwi_database_file_open(&file, path, FWI_READ, &desc->allocator, &desc->logger, &cause);
    if (opening == FW_ERROR_MISMATCH && fwi_pager_is_in_step(file.pager) &&
        fwi_pager_has_trailer(file.pager)) {
        opening = FW_ERROR_FORMAT; /* the header's version is damaged */
        fwi_sql_assume_format(&file.reader.sql, FW_SAVE_FORMAT);
    }
    fw_result result = opening == FW_OK || opening == FW_ERROR_FORMAT
                           ? fwi_recovery_gather(r, &file.reader, file.may_be_torn, error)
                           : FWI_FAIL(error, opening, "%s", cause.message);
    if (result == FW_OK && opening != FW_OK && !r->found_rows)
        result = FWI_FAIL(error, opening, "%s", cause.message);
    report->format = file.reader.sql.format;
    fwi_database_file_close(&file);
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
        result = fwi_recovery_ensure_description(&recovery, &own, error);
    if (result == FW_OK)
        result = fwi_recovery_write(&recovery, new_path, &own, out_report, error);
    fwi_recovery_close(&recovery);
    return result;
}
