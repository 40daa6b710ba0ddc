#include "common/settings.h"

#include "common/errors.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { NUMBERS_BYTES = 512 };

static bool load_world(const settings *s, const char *source, loaded_world *out, fw_error *error)
{
    if (fw_world_file_load(source, &s->load, &out->file, error) != FW_OK)
        return false;
    out->file->world.no_simd = s->no_simd;
    out->view = out->file->view;
    out->view.workers = s->workers;
    fw_error cause;
    return fw_world_create(&out->file->world, &out->world, &cause) == FW_OK ||
           close_world(out, REFUSE(error, "%s: %s", source, cause.message));
}

void drop_world_file(loaded_world *w)
{
    fw_world_file_destroy(w->file);
    w->file = NULL;
}

bool make_world_from(const settings *s, const char *source, fw_world **world, fw_view_desc *view,
                     fw_error *error)
{
    loaded_world w = {0};
    const bool ok = load_world(s, source, &w, error);
    drop_world_file(&w);
    *world = w.world;
    *view = w.view;
    return ok;
}

bool is_save(const char *source)
{
    static const char magic[] = "SQLite format 3";
    enum { APPLICATION_ID_AT = 68 };
    const char *dot = strrchr(source, '.');
    if (!dot || strcasecmp(dot, ".farwood") == 0)
        return dot != NULL;
    struct stat status;
    FILE *file = stat(source, &status) == 0 && S_ISREG(status.st_mode) ? fopen(source, "rb") : NULL;
    char start[APPLICATION_ID_AT + 4];
    const bool found =
        file && fread(start, sizeof start, 1, file) == 1 && memcmp(start, magic, sizeof magic) == 0;
    if (file)
        (void)fclose(file);

    /* Rasters such as GeoPackage, MBTiles and Rasterlite are SQLite files too. */
    return found && memcmp(start + APPLICATION_ID_AT, "FWsv", 4) == 0;
}

/* Keeps the first warning of damage. The world never calls it from two threads at once. */
static void keep_first(void *user, const char *message)
{
    loaded_world *w = user;
    if (atomic_load(&w->damaged))
        return;
    explain(&w->damage, "%s", message);
    atomic_store(&w->damaged, true);
}

bool open_save(const settings *s, const char *path, save_use use, loaded_world *out,
               fw_error *error)
{
    *out = (loaded_world){0};
    const fw_save_desc desc = {.read_only = use == TO_READ,
                               .no_threads = s->workers.no_threads,
                               .logger = {keep_first, out},
                               .no_simd = s->no_simd};
    if (fw_save_open(path, &desc, &out->save, error) != FW_OK)
        return false;
    out->world = fw_save_world(out->save);
    out->view = *fw_save_view_description(out->save);
    out->view.workers = s->workers;
    return fw_view_desc_override(&out->view, &s->load, error) == FW_OK || close_world(out, false);
}

bool open_world(const settings *s, const char *source, save_use use, loaded_world *out,
                fw_error *error)
{
    *out = (loaded_world){0};
    if (is_save(source))
        return open_save(s, source, use, out, error);
    const bool ok = load_world(s, source, out, error);
    if (use == TO_READ)
        drop_world_file(out);
    return ok;
}

bool resume_save(loaded_world *w, const char *path, fw_error *error)
{
    fw_world_desc world = w->file->world;
    world.logger = (fw_logger){keep_first, w};
    const fw_save_desc desc = {.no_threads = w->view.workers.no_threads,
                               .world = &world,
                               .replace = true,
                               .view = &w->view};
    if (fw_save_open(path, &desc, &w->save, error) != FW_OK)
        return false;
    fw_world_destroy(w->world);
    w->world = fw_save_world(w->save);
    return true;
}

bool create_save(const settings *s, const char *path, const char *source, uint64_t *out_fingerprint,
                 fw_error *error)
{
    loaded_world w;
    if (is_save(source) && s->load.override_count > 0)
        return REFUSE(error, "%s: a save is copied as it is, so --set does not apply", source);
    if (!open_world(s, source, TO_READ, &w, error))
        return false;
    const fw_save_desc desc = {.no_threads = true, .view = &w.view};
    const fw_result result = w.save ? fw_save_copy(w.save, path, error)
                                    : fw_save_create(path, w.world, &desc, &w.save, error);
    *out_fingerprint = fw_world_fingerprint(w.world);
    return close_world(&w, result == FW_OK);
}

bool keep_numbers(fw_save *save, const char *key, const double *numbers, size_t count,
                  fw_error *error)
{
    char text[NUMBERS_BYTES] = "";
    size_t length = 0;
    for (size_t i = 0; i < count && length < sizeof text - 32; i++)
        length += (size_t)snprintf(text + length, sizeof text - length, i ? " %.17g" : "%.17g",
                                   numbers[i]);
    return fw_save_put(save, key, text, length, error) == FW_OK;
}

bool recall_numbers(fw_save *save, const char *key, double *out, size_t count)
{
    char text[NUMBERS_BYTES] = "", *rest = text;
    bool ok = fw_save_get(save, key, text, sizeof text - 1, &(size_t){0}, NULL) == FW_OK;
    for (size_t i = 0; ok && i < count; i++) {
        const char *start = rest;
        out[i] = strtod(start, &rest);
        ok = rest != start && fabs(out[i]) <= FW_MAX_COORDINATE;
    }
    return ok;
}

bool close_world(loaded_world *w, bool ok)
{
    if (w->save)
        fw_save_close(w->save);
    else
        fw_world_destroy(w->world);
    drop_world_file(w);
    if (ok && atomic_load(&w->damaged))
        (void)fprintf(stderr, "farwood: note: %s\n", w->damage.message);
    *w = (loaded_world){0};
    return ok;
}
