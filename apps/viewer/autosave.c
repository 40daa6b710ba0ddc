#include "viewer/autosave.h"

#include "common/clock.h"
#include "common/files.h"
#include "common/rescue.h"

#include <farwood/edit.h>

#include <ctype.h>
#include <dirent.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#define BOOKMARK_KEY "farwood.viewer"
#define SOURCE_KEY "farwood.source"
#define AUTOSAVE_MS 2000

/* Walks through the saves of one stem, such as ~/.local/share/farwood/island-3.farwood. */
typedef struct save_list {
    char start[4000]; /* what their paths start with, up to the number */
    const char *stem;
    DIR *folder;
    char path[4096];
    unsigned long number;
} save_list;

static bool list_open(save_list *list, const char *stem)
{
    char folder[sizeof list->start - 100];
    *list = (save_list){.stem = stem};
    if (!user_folder("XDG_DATA_HOME", ".local/share", folder, sizeof folder))
        return false;
    (void)snprintf(list->start, sizeof list->start, "%s/%s-", folder, stem);
    list->folder = opendir(folder);
    return true;
}

/* Moves to the next save. Call it until it returns false. */
static bool list_next(save_list *list)
{
    const size_t length = strlen(list->stem);
    for (const struct dirent *entry; list->folder && (entry = readdir(list->folder));) {
        const char *name = entry->d_name;
        char *end;
        if (strncmp(name, list->stem, length) != 0 || name[length] != '-' ||
            !isdigit((unsigned char)name[length + 1]))
            continue;
        list->number = strtoul(name + length + 1, &end, 10);
        (void)snprintf(list->path, sizeof list->path, "%s%lu.farwood", list->start, list->number);
        if (strcmp(end, ".farwood") == 0)
            return true;
    }
    if (list->folder)
        closedir(list->folder);
    return false;
}

static void tell(const fw_error *news)
{
    (void)fprintf(stderr, "farwood: note: %s\n", news->message);
}

static bool has_terrain(const char *path, const fw_save_identity *world)
{
    fw_save_identity stored;
    fw_error cause;
    if (fw_save_identify(path, &stored, &cause) == FW_OK)
        return stored.terrain_fingerprint == world->terrain_fingerprint ||
               stored.fingerprint == world->fingerprint;
    tell(&cause);
    return false;
}

/* A save that names no source, like those of release 1, matches every source. */
static bool has_source(const char *path, const char *source)
{
    const fw_save_desc desc = {.read_only = true, .no_threads = true};
    fw_save *save;
    fw_error cause;
    if (fw_save_open(path, &desc, &save, &cause) != FW_OK) {
        tell(&cause);
        return false;
    }
    char stored[PATH_MAX] = "";
    const fw_result result =
        fw_save_get(save, SOURCE_KEY, stored, sizeof stored - 1, &(size_t){0}, &cause);
    fw_save_close(save);
    if (result != FW_OK && result != FW_ERROR_NOT_FOUND)
        tell(&cause);
    return result == FW_OK ? strcmp(stored, source) == 0 : result == FW_ERROR_NOT_FOUND;
}

static bool keep_source(const autosave *a, fw_error *error)
{
    return !*a->source ||
           fw_save_put(a->w->save, SOURCE_KEY, a->source, strlen(a->source), error) == FW_OK;
}

/* Records the world's source. As in loading, a preset wins over a file of the same name. */
static void name_source(autosave *a, const char *source)
{
    const char *preset;
    for (uint32_t i = 0; (preset = fw_preset_name(i)) && strcasecmp(source, preset) != 0;)
        i++;
    if (preset || !realpath(source, a->source))
        (void)snprintf(a->source, sizeof a->source, "%s", preset ? preset : source);
}

/* Finds a save with this terrain and source. It prefers `earlier`, and then the newest. */
static bool find_save(autosave *a, const char *earlier)
{
    const fw_save_identity world = {fw_world_fingerprint(a->w->world),
                                    fw_world_terrain_fingerprint(a->w->world)};
    double latest = -INFINITY;
    unsigned long highest = 0;
    save_list list;
    (void)list_open(&list, a->stem);
    while (list_next(&list)) {
        struct stat file;
        const bool in_use = strcmp(list.path, earlier) == 0;
        if ((a->fresh && !in_use) || stat(list.path, &file) != 0)
            continue;
        const double written = in_use ? INFINITY : (double)file.st_mtime;
        if ((written > latest || (written == latest && list.number > highest)) &&
            has_terrain(list.path, &world) && has_source(list.path, a->source)) {
            latest = written;
            highest = list.number;
            memcpy(a->path, list.path, sizeof a->path);
        }
    }
    return *a->path;
}

/* A save that cannot be resumed is left alone, and the world gets a new one. */
static void resume(autosave *a, fw_error *out_news)
{
    fw_error cause;
    if (resume_save(a->w, a->path, &cause)) {
        explain(out_news, "Going on with the edits in %.900s (--fresh starts without)", a->path);
    } else {
        explain(out_news, "Starting afresh, since %.900s", cause.message);
        *a->path = '\0';
    }
    tell(out_news);
}

bool autosave_open(autosave *a, loaded_world *w, const char *source, fw_error *out_news)
{
    const autosave earlier = *a;
    const char *slash = strrchr(source, '/'), *name = slash ? slash + 1 : source;
    *a = (autosave){earlier.disabled, earlier.fresh, w, .checked_at = clock_ms()};
    (void)snprintf(a->stem, sizeof a->stem, "%.*s", (int)fmin((double)strcspn(name, "."), 60),
                   name);
    if (w->save)
        (void)snprintf(a->path, sizeof a->path, "%s", source);
    else
        name_source(a, source);
    const bool found = w->file && find_save(a, earlier.path);
    if (found)
        resume(a, out_news);
    drop_world_file(w);
    return found;
}

bool autosave_bookmark(const autosave *a, bookmark *out)
{
    double n[7];
    if (!a->w->save || !recall_numbers(a->w->save, BOOKMARK_KEY, n, COUNT(n)) || fabs(n[4]) > 90)
        return false;
    *out = (bookmark){{n[0], n[1], n[2]}, n[3], n[4], n[5] != 0, n[6] != 0};
    return true;
}

/*
 * Takes the next number after the highest, so that the newer of two saves from one second is
 * resumed.
 */
static bool choose_path(autosave *a, fw_error *error)
{
    save_list list;
    if (!list_open(&list, a->stem))
        return REFUSE(error, "there is no home folder to keep the edits in");
    unsigned long highest = 0;
    while (list_next(&list))
        highest = list.number > highest ? list.number : highest;
    (void)snprintf(a->path, sizeof a->path, "%s%lu.farwood", list.start, highest + 1);
    make_folders_for(a->path);
    return true;
}

static bool make_own_save(autosave *a, fw_error *error)
{
    loaded_world *w = a->w;
    const fw_save_desc desc = {.no_threads = w->view.workers.no_threads, .view = &w->view};
    if (!choose_path(a, error) ||
        fw_save_create(a->path, w->world, &desc, &w->save, error) != FW_OK) {
        a->path[0] = '\0';
        return false;
    }
    (void)fprintf(stderr, "farwood: note: your edits are kept in %s\n", a->path);
    return true;
}

static bool start_commit(autosave *a, const bookmark *mark, fw_error *error)
{
    const double n[] = {mark->position.x, mark->position.y, mark->position.z, mark->yaw,
                        mark->pitch,      mark->walking,    mark->following};
    return (a->w->save || make_own_save(a, error)) && keep_source(a, error) &&
           keep_numbers(a->w->save, BOOKMARK_KEY, n, COUNT(n), error) &&
           fw_save_commit(a->w->save, NULL, error) == FW_OK;
}

static bool is_edited(const autosave *a)
{
    return fw_world_edit_statistics(a->w->world).revision > 0;
}

void autosave_update(autosave *a, const bookmark *mark)
{
    if (a->disabled || clock_ms() - a->checked_at < AUTOSAVE_MS)
        return;
    a->checked_at = clock_ms();
    fw_save_status saving = {.changed = !a->w->save && is_edited(a)};
    a->failing = a->w->save && fw_save_poll(a->w->save, &saving, &a->error) != FW_OK;
    if (a->failing || saving.changed)
        a->failing |= !start_commit(a, mark, &a->error);
}

bool autosave_finish(autosave *a, const bookmark *mark, fw_error *error)
{
    if (a->disabled || !(a->w->save || is_edited(a)))
        return true;
    a->failing = !start_commit(a, mark, error) || fw_save_wait(a->w->save, error) != FW_OK;
    if (a->failing)
        a->error = *error;
    return !a->failing;
}

void autosave_rescue(const autosave *a, fw_error *error)
{
    rescue_world(a->w, *a->path ? a->path : a->stem, error);
}
