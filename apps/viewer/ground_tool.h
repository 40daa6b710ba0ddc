/* On smooth ground, turns presses into edits of whatever is under the crosshair. */
#ifndef VIEWER_GROUND_TOOL_H
#define VIEWER_GROUND_TOOL_H

#include "viewer/input.h"

#include <farwood/edit.h>

/* In the order of the hotbar. */
typedef enum tool_kind {
    TOOL_RAISE,
    TOOL_FLATTEN,
    TOOL_SMOOTH,
    TOOL_RAMP,
    TOOL_ROAD,
    TOOL_PAINT,
    TOOL_ERASER,
    TOOL_LAKE,
    TOOL_TREE,
    TOOL_KINDS
} tool_kind;

/* Tools that work alike share a size. */
typedef enum tool_size {
    SIZE_OF_BRUSH,
    SIZE_OF_WAY,
    SIZE_OF_PAINT,
    SIZE_OF_LAKE,
    TOOL_SIZES
} tool_size;

typedef struct tool_info {
    const char *name;
    const char *adds, *takes; /* what each button does; the second may be NULL */
    tool_size size;           /* TOOL_SIZES for none */
} tool_info;

typedef struct tool_size_info {
    const char *name;
    double least, most; /* metres */
} tool_size_info;

extern const tool_info tool_infos[TOOL_KINDS];
extern const tool_size_info tool_size_infos[TOOL_SIZES];

enum { MOST_COURSE_POINTS = 256 };

typedef struct ground_tool {
    const fw_world *world;
    bool is_online; /* then a road is built one leg at a time, since each must be within reach */
    bool was_used;  /* until then it shows no outline */
    tool_kind kind;
    double sizes[TOOL_SIZES];
    double max_grade;
    uint32_t paint, paving, species; /* numbers of two materials and a species */

    fw_vec3 course[MOST_COURSE_POINTS]; /* the points so far of a road or a ramp */
    uint32_t course_count;

    bool is_in_stroke; /* the button that is held has made an edit */
    fw_vec3 stroke_start, stroke_end;
    fw_map_point line[MOST_COURSE_POINTS]; /* of the last edit */
} ground_tool;

ground_tool ground_tool_open(const fw_world *world, bool is_online);
void ground_tool_choose(ground_tool *tool, tool_kind kind);

/* `aim` starts at the eye. False if it meets nothing that the tool works on. */
bool ground_tool_aim(const ground_tool *tool, const fw_ray *aim, fw_hit *out);

/* True if the press asks for an edit, which is valid until the next press. */
bool ground_tool_press(ground_tool *tool, press pressed, const fw_ray *aim, fw_edit *out);

/* Call it if that edit was made. A course whose edit failed stays, so that it can be mended. */
void ground_tool_made(ground_tool *tool, const fw_edit *edit);

/* Drops the course. False if there was none. */
bool ground_tool_cancel(ground_tool *tool);

/* Writes the name of the tool in hand, with its material and its size. */
void ground_tool_describe(const ground_tool *tool, char *out, size_t capacity);

#endif
