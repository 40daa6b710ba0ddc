#include "viewer/keeper.h"

#include <farwood/edit.h>

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define BOOKMARK_KEY "farwood.viewer"
#define AUTOSAVE_MS 2000

bool keeper_open(keeper *k, loaded *w, const char *source, bool disabled, bookmark *out)
{
    const char *slash = strrchr(source, '/');
    *k = (keeper){w, .disabled = disabled, .checked_at = clock_ms()};
    (void)snprintf(k->source, sizeof k->source, "%s", slash ? slash + 1 : source);
    double n[7];
    if (w->save)
        (void)snprintf(k->path, sizeof k->path, "%s", source);
    if (!w->save || !recall_numbers(w->save, BOOKMARK_KEY, n, COUNT(n)) || fabs(n[4]) > 90)
        return false;
    *out = (bookmark){{n[0], n[1], n[2]}, n[3], n[4], n[5] != 0, n[6] != 0};
    return true;
}

/* Such as ~/.local/share/farwood/island-3.farwood, with a number that is still free. */
static bool choose_path(keeper *k, fw_error *error)
{
    char folder[sizeof k->path - 100];
    if (!user_folder("XDG_DATA_HOME", ".local/share", folder, sizeof folder))
        return REFUSE(error, "there is no home folder to keep the edits in");
    const char *name = k->source;
    const int length = (int)fmin((double)strcspn(name, "."), 60);
    unsigned number = 0;
    do
        (void)snprintf(k->path, sizeof k->path, "%s/%.*s-%u.farwood", folder, length, name,
                       ++number);
    while (access(k->path, F_OK) == 0);
    make_folders_for(k->path);
    return true;
}

static bool make_own_save(keeper *k, fw_error *error)
{
    loaded *w = k->w;
    const fw_save_desc desc = {.no_threads = w->view.workers.no_threads, .view = &w->view};
    if (!choose_path(k, error) ||
        fw_save_create(k->path, w->world, &desc, &w->save, error) != FW_OK) {
        k->path[0] = '\0';
        return false;
    }
    (void)fprintf(stderr, "farwood: note: your edits are kept in %s\n", k->path);
    return true;
}

static bool start_commit(keeper *k, const bookmark *mark, fw_error *error)
{
    const double n[] = {mark->position.x, mark->position.y, mark->position.z, mark->yaw,
                        mark->pitch,      mark->walking,    mark->following};
    return (k->w->save || make_own_save(k, error)) &&
           keep_numbers(k->w->save, BOOKMARK_KEY, n, COUNT(n), error) &&
           fw_save_commit(k->w->save, NULL, error) == FW_OK;
}

static bool is_edited(const keeper *k)
{
    return fw_world_edit_statistics(k->w->world).revision > 0;
}

void keeper_tend(keeper *k, const bookmark *mark)
{
    if (k->disabled || clock_ms() - k->checked_at < AUTOSAVE_MS)
        return;
    k->checked_at = clock_ms();
    fw_save_status saving = {.changed = !k->w->save && is_edited(k)};
    k->failing = k->w->save && fw_save_poll(k->w->save, &saving, &k->error) != FW_OK;
    if (k->failing || saving.changed)
        k->failing |= !start_commit(k, mark, &k->error);
}

bool keeper_finish(keeper *k, const bookmark *mark, fw_error *error)
{
    if (k->disabled || !(k->w->save || is_edited(k)))
        return true;
    k->failing = !start_commit(k, mark, error) || fw_save_wait(k->w->save, error) != FW_OK;
    if (k->failing)
        k->error = *error;
    return !k->failing;
}
