#include "net/server/autosave.h"

#include "base/error.h"

#define COMMIT_SECONDS 0.2
#define RETRY_SECONDS 2
#define IDLE_COMMIT_SECONDS 4.9 /* only a commit notices that the save was deleted or replaced */
#define MAX_SETTLING_SECONDS 30 /* a host that stops polling must not stop the saving for good */

static void set_failing(fwi_autosave *autosave, bool is_failing, const fw_error *cause)
{
    if (is_failing == autosave->is_failing)
        return;
    autosave->is_failing = is_failing;
    fw_error line;
    fwi_explain(&line, "%s%s", is_failing ? "NOT SAVED, and trying again: " : "saved again",
                is_failing ? cause->message : "");
    fwi_warn(autosave->logger, &line);
}

/* Notes a commit that has become durable. Returns whether the save has changed since it began. */
static bool poll_commit(fwi_autosave *autosave)
{
    fw_save_status status = {0};
    fw_error cause;
    const bool failed = autosave->storage->poll(autosave->storage->user, &status, &cause) != FW_OK;
    const bool is_durable = autosave->commit && status.durable >= autosave->commit;
    if (autosave->commit && (failed || is_durable))
        set_failing(autosave, failed, &cause);
    if (is_durable) {
        autosave->durable_mark = autosave->mark;
        autosave->commit = 0;
    }
    return status.changed;
}

static fw_result start_commit(fwi_autosave *autosave, fwi_save_needs needs, fw_error *error)
{
    uint64_t number = 0;
    autosave->committed_at = needs.now;
    fw_result result = autosave->prepare(autosave->user, error);
    if (result == FW_OK)
        result = autosave->storage->commit(autosave->storage->user, &number, error);
    if (result == FW_OK) {
        autosave->commit = number;
        autosave->mark = needs.mark;
    }
    return result;
}

void fwi_autosave_update(fwi_autosave *autosave, fwi_save_needs needs)
{
    const bool changed = poll_commit(autosave) || needs.has_changes || autosave->mark != needs.mark;
    if (autosave->commit && !autosave->is_failing)
        return;
    const double pause = needs.is_unsettled     ? MAX_SETTLING_SECONDS
                         : autosave->is_failing ? RETRY_SECONDS
                         : changed              ? COMMIT_SECONDS
                                                : IDLE_COMMIT_SECONDS;
    fw_error cause;
    if (needs.now - autosave->committed_at > pause &&
        start_commit(autosave, needs, &cause) != FW_OK)
        set_failing(autosave, true, &cause);
}

fw_result fwi_autosave_now(fwi_autosave *autosave, fwi_save_needs needs, fw_error *error)
{
    fw_error cause;
    fw_result result = start_commit(autosave, needs, &cause);
    if (result == FW_OK)
        result = autosave->storage->wait(autosave->storage->user, &cause);
    set_failing(autosave, result != FW_OK, &cause);
    if (result != FW_OK)
        return FWI_FAIL(error, result, "%s", cause.message);
    autosave->durable_mark = autosave->mark;
    autosave->commit = 0;
    return FW_OK;
}
