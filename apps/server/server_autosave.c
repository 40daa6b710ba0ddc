#include "server/server_autosave.h"

#include "common/clock.h"
#include "server/log.h"

#define COMMIT_MS 200
#define RETRY_MS 2000
#define IDLE_COMMIT_MS 4900 /* only a commit notices that the save was deleted or replaced */

bool commit_and_wait(fw_save *save, fw_error *error)
{
    return fw_save_commit(save, NULL, error) == FW_OK && fw_save_wait(save, error) == FW_OK;
}

static void set_failing(server_autosave *a, bool failing, const fw_error *error)
{
    if (failing != a->failing)
        log_line(failing ? "NOT SAVED, and trying again: %s" : "saved again%s",
                 failing ? error->message : "");
    a->failing = failing;
    fw_server_set_save_failing(a->server, failing);
}

bool server_autosave_now(server_autosave *autosave, fw_error *error)
{
    const bool saved = commit_and_wait(autosave->save, error);
    set_failing(autosave, !saved, error);
    return saved;
}

/* Acknowledges a commit that has become durable. Returns whether the save has changed since. */
static bool poll_commit(server_autosave *a)
{
    fw_save_status status;
    fw_error error;
    const bool failed = fw_save_poll(a->save, &status, &error) != FW_OK;
    if (a->commit && (failed || status.durable >= a->commit))
        set_failing(a, failed, &error);
    if (a->commit && status.durable >= a->commit) {
        fw_server_saved(a->server, a->mark);
        a->commit = 0;
    }
    return status.changed;
}

static void start_commit(server_autosave *a, double now)
{
    const uint64_t mark = fw_server_mark(a->server);
    fw_error error;
    if (fw_save_commit(a->save, &a->commit, &error) == FW_OK)
        a->mark = mark;
    else
        set_failing(a, true, &error);
    a->committed_at = now;
}

void server_autosave_update(server_autosave *autosave)
{
    const double now = clock_ms();
    const bool changed =
        poll_commit(autosave) || autosave->mark != fw_server_mark(autosave->server);
    const bool idle = !autosave->commit, wanted = autosave->failing || (idle && changed);
    if (idle && !wanted) /* edits that were refused need no commit */
        fw_server_saved(autosave->server, autosave->mark);
    const double pause = autosave->failing ? RETRY_MS : wanted ? COMMIT_MS : IDLE_COMMIT_MS;
    if ((wanted || idle) && now - autosave->committed_at > pause)
        start_commit(autosave, now);
}
