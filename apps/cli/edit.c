/* `edit`: applies the lines of standard input to a save. */
#include "cli/edit_line.h"
#include "commands.h"
#include "common/rescue.h"
#include "common/terminal.h"

#include <farwood/model_files.h>
#include <farwood/sim.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A line has room for a road's most points, with every digit of each. */
enum { LINE_BYTES = 4 << 20, LINES_PER_REPORT = 1 << 18 };

typedef struct editor {
    const arguments *args;
    loaded_world w;
    fw_sim *sim;
    cJSON *planted; /* NULL unless it is to be printed */
    uint64_t lines, edits, commits;
    bool pending;
    bool unreadable;    /* an edit could not read the save */
    fw_vox_file *stamp; /* the last file read, since the next stamp often uses it too */
    char *stamp_path;
} editor;

static bool commit(editor *e, fw_error *error)
{
    if (fw_save_commit(e->w.save, &e->commits, error) != FW_OK ||
        fw_save_wait(e->w.save, error) != FW_OK) {
        rescue_world(&e->w, e->args->words[0], error);
        return false;
    }
    e->pending = false;
    show_progress("", 1);
    return e->args->values[OPTION_JSON] ||
           (printf("committed %llu\n", (unsigned long long)e->commits) > 0 &&
            fflush(stdout) == 0) ||
           REFUSE(error, "cannot write to standard output: %s", strerror(errno));
}

static bool load_stamp(editor *e, const char *path, fw_error *error)
{
    if (e->stamp && strcmp(path, e->stamp_path) == 0)
        return true;
    fw_vox_file_destroy(e->stamp);
    e->stamp = NULL;
    free(e->stamp_path);
    e->stamp_path = strdup(path);
    if (!e->stamp_path)
        return REFUSE(error, "there is not enough memory");
    return fw_vox_file_load(path, &e->args->settings.load, &e->stamp, error) == FW_OK;
}

static bool went_well(editor *e, fw_result result)
{
    e->unreadable = result == FW_ERROR_FILE;
    return result == FW_OK;
}

static bool step(editor *e, uint32_t count, fw_error *error)
{
    for (uint32_t n = 0; n < count && !fw_sim_statistics(e->sim).at_rest; n++)
        if (!went_well(e, fw_sim_step(e->sim, error)))
            return false;
    return true;
}

/* A longer line of paint is cut into lines that share their ends, and is still one step to undo. */
static fw_result paint_in_parts(fw_world *world, const fw_paint_edit *paint, fw_error *error)
{
    enum { SEGMENTS = FW_MAX_LINE_POINTS - 1 };
    const uint32_t count = (paint->point_count - 2) / SEGMENTS + 1;
    fw_edit *parts = calloc(count, sizeof *parts);
    if (!parts) {
        explain(error, "there is not enough memory for its points");
        return FW_ERROR_OUT_OF_MEMORY;
    }
    for (uint32_t i = 0, first = 0; i < count; i++, first += SEGMENTS) {
        parts[i] = (fw_edit){FW_EDIT_PAINT, .paint = *paint};
        parts[i].paint.points += first;
        parts[i].paint.point_count = i + 1 < count ? SEGMENTS + 1 : paint->point_count - first;
    }
    const fw_result result = fw_world_edit(world, parts, count, error);
    free(parts);
    return result;
}

static bool apply(editor *e, const edit_line *line, fw_error *error)
{
    if (line->kind == LINE_BLANK)
        return true;
    e->pending = true;
    if (line->kind == LINE_STEP)
        return step(e, line->steps, error);
    if (line->kind != LINE_EDIT)
        return went_well(
            e, (line->kind == LINE_UNDO ? fw_world_undo : fw_world_redo)(e->w.world, error));
    fw_edit edit = line->edit;
    if (line->file) {
        if (!load_stamp(e, line->file, error))
            return false;
        edit.stamp.voxels = &e->stamp->voxels;
    }
    uint64_t id = 0;
    if (edit.kind == FW_EDIT_PLANT)
        edit.plant.out_id = &id;
    const bool is_long = edit.kind == FW_EDIT_PAINT && edit.paint.point_count > FW_MAX_LINE_POINTS;
    if (!went_well(e, is_long ? paint_in_parts(e->w.world, &edit.paint, error)
                              : fw_world_edit(e->w.world, &edit, 1, error)))
        return false;
    if (id && e->planted)
        report_id(e->planted, NULL, id);
    e->edits++;
    return true;
}

static bool read_line(char text[LINE_BYTES], bool *out_last, fw_error *error)
{
    size_t length = 0;
    int c;
    while ((c = getchar_unlocked()) != EOF && c != '\n') {
        if (c == '\0')
            return REFUSE(error, "it is not UTF-8 text; save it as that, and not as UTF-16");
        if (length + 1 == LINE_BYTES)
            return REFUSE(error, "it is longer than %d bytes", LINE_BYTES - 1);
        text[length++] = (char)c;
    }
    text[length] = '\0';
    *out_last = c == EOF;
    return !ferror(stdin) || REFUSE(error, "cannot read it: %s", strerror(errno));
}

static bool run(editor *e, char text[LINE_BYTES], fw_error *error)
{
    for (bool last = false; !last;) {
        edit_line line = {0};
        fw_error cause;
        if (++e->lines % LINES_PER_REPORT == 0 && isatty(STDERR_FILENO))
            (void)fprintf(stderr, "\redit: line %llu", (unsigned long long)e->lines);
        const bool is_done = read_line(text, &last, &cause) &&
                             edit_line_parse(text + (strncmp(text, "\xef\xbb\xbf", 3) ? 0 : 3),
                                             e->w.world, &line, &cause) &&
                             (line.kind == LINE_COMMIT || apply(e, &line, &cause));
        edit_line_release(&line);
        if (!is_done) {
            show_progress("", 1);
            explain(error, "%s: line %llu of the input: %s; nothing since %s was saved",
                    e->args->words[0], (unsigned long long)e->lines, cause.message,
                    e->commits ? "the last commit" : "its start");
            if (e->unreadable)
                rescue_world(&e->w, e->args->words[0], error);
            return false;
        }
        if (line.kind == LINE_COMMIT && !commit(e, error))
            return false;
    }
    return !e->pending || commit(e, error);
}

status command_edit(const arguments *args, cJSON *report, fw_error *error)
{
    if (args->word_count == 0)
        return MISUSED(error, "edit needs a save; farwood new makes one");
    if (!is_save(args->words[0]))
        return FAILED(error, "%s: is not a save; farwood new makes one", args->words[0]);
    editor e = {.args = args};
    if (!open_save(&args->settings, args->words[0], TO_WRITE, &e.w, error))
        return STATUS_FAILED;
    if (args->values[OPTION_JSON])
        e.planted = cJSON_AddArrayToObject(report, "planted");
    /* An input with no step builds just what it says, and nothing of that moves later. */
    const fw_sim_desc sim = {.save_after_first_step = true};
    char *text = malloc(LINE_BYTES);
    const bool ok = (text || REFUSE(error, "there is not enough memory")) &&
                    fw_sim_create(e.w.world, &sim, &e.sim, error) == FW_OK && run(&e, text, error);
    free(text);
    free(e.stamp_path);
    if (e.planted) {
        cJSON_AddNumberToObject(report, "edits", (double)e.edits);
        cJSON_AddNumberToObject(report, "commits", (double)e.commits);
        cJSON_AddNumberToObject(report, "moved_blocks", (double)fw_sim_statistics(e.sim).changes);
    }
    fw_sim_destroy(e.sim);
    fw_vox_file_destroy(e.stamp);
    return close_world(&e.w, ok) ? STATUS_DONE : STATUS_FAILED;
}
