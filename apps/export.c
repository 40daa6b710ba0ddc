/* Writes the trees of a region as a tree list. */
#include "commands.h"

#include <string.h>

typedef struct writer {
    draft file;
    fw_region region;
    uint64_t count;
} writer;

/* A spreadsheet takes "-a" for a formula, "007" and "1e5" for numbers, and "mar-1" for a date. */
static bool stays_text(const char *name)
{
    /* Truth values in several languages, and what stands for no number or no value. */
    static const char *const words[] = {"true", "false",     "wahr",  "falsch", "vrai",
                                        "faux", "verdadero", "falso", "vero",   "na",
                                        "nan",  "null",      "none",  "inf",    "infinity"};
    for (size_t i = 0; i < COUNT(words); i++)
        if (strcmp(name, words[i]) == 0)
            return false;
    return name[0] >= 'a' && name[0] <= 'z' && !strpbrk(name, "0123456789");
}

/* Four decimals are finer than a list keeps, and unlike three they never look like thousands. */
static bool write_tree(void *user, const fw_tree *tree)
{
    writer *w = user;
    const fw_vec3 at = tree->position;
    if (++w->count % 65536 == 0) /* they come roughly from north to south */
        show_progress("export", (at.z - w->region.z0) / (w->region.z1 - w->region.z0));
    w->file.failed =
        fprintf(w->file.file, "%.4f,%.4f,%.4f,%s%s,%.4f,%.4f\n", at.x, at.y, at.z,
                stays_text(tree->species) ? "" : "'", tree->species, tree->yaw, tree->scale) < 0;
    return !w->file.failed && w->count <= FW_MAX_LISTED_TREES && !stop_was_asked();
}

static bool write_trees(const fw_world *world, const char *path, writer *w, fw_error *error)
{
    catch_stop_signals(); /* so that no draft is left behind */
    if (!draft_open(&w->file, path, error))
        return false;
    (void)fputs("x,y,z,species,yaw,scale\n", w->file.file);
    const bool whole = fw_world_trees(world, w->region, write_tree, w, error) == FW_OK &&
                       (!stop_was_asked() || REFUSE(error, "%s: stopped, and not written", path)) &&
                       (w->count <= FW_MAX_LISTED_TREES ||
                        REFUSE(error, "the region holds over %d trees, the limit for a tree list",
                               FW_MAX_LISTED_TREES));
    if (!whole)
        draft_discard(&w->file);
    const bool written = whole && draft_finish(&w->file, error);
    show_progress("export", 1);
    return written;
}

status command_export(const arguments *args, cJSON *report, fw_error *error)
{
    const char *path = args->values[OPTION_OUTPUT];
    if (!path || !args->values[OPTION_REGION])
        return MISUSED(error, "export needs --region X0,Z0,X1,Z1 and -o FILE.csv");
    if (!has_extension(path, ".csv"))
        return MISUSED(error, "%s: export writes only trees, to a file that ends in .csv", path);
    writer w = {0};
    const status result = option_region(args, &w.region, error);
    if (result)
        return result;

    loaded source;
    if (!open_world(&args->settings, world_name(args), TO_READ, &source, error))
        return STATUS_FAILED;
    const bool ok = close_world(&source, write_trees(source.world, path, &w, error));
    cJSON_AddStringToObject(report, "file", path);
    cJSON_AddNumberToObject(report, "count", (double)w.count);
    return ok ? STATUS_DONE : STATUS_FAILED;
}
