/* One line of what `edit` reads. */
#ifndef EDIT_LINE_H
#define EDIT_LINE_H

#include <farwood/edit.h>

typedef enum line_kind {
    LINE_BLANK,
    LINE_EDIT,
    LINE_UNDO,
    LINE_REDO,
    LINE_STEP,
    LINE_COMMIT
} line_kind;

typedef struct edit_line {
    line_kind kind;
    fw_edit edit;
    const char *file; /* of a stamp, whose voxels are left to the caller */
    uint32_t steps;
    fw_map_point *points; /* of paint or a road */
} edit_line;

/* Cuts `text` into words in place. The result points into `text`. Release it even on failure. */
bool edit_line_parse(char *text, const fw_world *world, edit_line *out, fw_error *error);
void edit_line_release(edit_line *line);

#endif
