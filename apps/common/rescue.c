#include "common/rescue.h"

#include "common/errors.h"
#include "common/files.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { PATH_BYTES = 4096 };

/* A world whose first save could not be made gets one here. */
static bool write_copy(loaded_world *w, const char *path, bool *out_whole, fw_error *error)
{
    if (w->save)
        return fw_save_rescue(w->save, path, out_whole, error) == FW_OK;
    const fw_save_desc desc = {.no_threads = true, .view = &w->view};
    if (fw_save_create(path, w->world, &desc, &w->save, error) != FW_OK)
        return false;
    if (fw_save_commit(w->save, NULL, error) == FW_OK && fw_save_wait(w->save, error) == FW_OK)
        return true;
    (void)remove(path);
    return false;
}

void rescue_world(loaded_world *w, const char *path, fw_error *error)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    char data[PATH_BYTES - 200], beside[PATH_BYTES - 200], when[32] = "";
    const bool has_data = user_folder("XDG_DATA_HOME", ".local/share", data, sizeof data);
    (void)snprintf(beside, sizeof beside, "%.*s", slash ? (int)(slash - path) : 1,
                   slash ? path : ".");
    struct tm now;
    if (localtime_r(&(time_t){time(NULL)}, &now))
        (void)strftime(when, sizeof when, "%Y%m%d-%H%M%S", &now);

    /*
     * Permanent folders come first. The temporary ones are still worth trying: they are often on
     * another disk.
     */
    const char *const folders[] = {has_data ? data : NULL, beside, "/var/tmp",
                                   getenv("TMPDIR"),       "/tmp", "/dev/shm"};
    const size_t stem = strcspn(name, ".");
    const fw_error cause = *error;
    fw_error failure = {""};
    for (size_t i = 0; i < COUNT(folders); i++) {
        char copy[PATH_BYTES];
        if (!folders[i] || !*folders[i])
            continue;
        (void)snprintf(copy, sizeof copy, "%.3900s/%.*s-rescued-%s-%ld.farwood", folders[i],
                       stem < 60 ? (int)stem : 60, name, when, (long)getpid());
        if (folders[i] == data)
            make_folders_for(copy);
        bool whole = true;
        if (write_copy(w, copy, &whole, &failure)) {
            explain(error, "%.400s; %s is rescued in %s", cause.message,
                    whole ? "the world with all its edits"
                          : "edits that were not in memory may be older or missing; the rest",
                    copy);
            return;
        }
    }
    explain(error, "%.400s; no rescue copy could be written either: %s", cause.message,
            failure.message);
}
