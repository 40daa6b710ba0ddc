/* Writes the trees of a region as a tree list. */
#include "common/files.h"
#include "common/terminal.h"
#include "export.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

typedef struct writer {
    atomic_file *file;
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
        if (strcasecmp(name, words[i]) == 0)
            return false;
    const unsigned char first = (unsigned char)name[0];
    const bool starts_a_formula = first == 0xef; /* as the full-width forms of "=" and "+" do */
    return (isalpha(first) || (first > 0x7f && !starts_a_formula)) &&
           (strchr(name, '\'') || !strpbrk(name, "0123456789"));
}

static void write_species(const char *name, FILE *file)
{
    const char *quote = strpbrk(name, "\",;") ? "\"" : "";
    (void)fprintf(file, "%s%s", quote, stays_text(name) ? "" : "'");
    for (const char *c = name; *c; c++) {
        if (*c == '"')
            (void)putc('"', file);
        (void)putc(*c, file);
    }
    (void)fputs(quote, file);
}

/* Four decimals are finer than a list keeps, and unlike three they never look like thousands. */
static bool write_tree(void *user, const fw_tree *tree)
{
    writer *w = user;
    const fw_vec3 at = tree->position;
    if (++w->count % 65536 == 0) /* they come roughly from north to south */
        show_progress("export", (at.z - w->region.z0) / (w->region.z1 - w->region.z0));
    FILE *file = w->file->file;
    (void)fprintf(file, "%.4f,%.4f,%.4f,", at.x, at.y, at.z);
    write_species(tree->species, file);
    (void)fprintf(file, ",%.4f,%.4f\n", tree->yaw, tree->scale);
    w->file->failed = ferror(file) != 0;
    return !w->file->failed && w->count <= FW_MAX_LISTED_TREES && !stop_was_asked();
}

bool export_trees(export_job *job)
{
    writer w = {&job->file, job->region, 0};
    (void)fputs("x,y,z,species,yaw,scale\n", job->file.file);
    const bool ok = fw_world_trees(job->world, job->region, write_tree, &w, job->error) == FW_OK &&
                    (w.count <= FW_MAX_LISTED_TREES ||
                     REFUSE(job->error, "the region holds over %d trees, the limit for a tree list",
                            FW_MAX_LISTED_TREES));
    cJSON_AddNumberToObject(job->report, "count", (double)w.count);
    return ok;
}
