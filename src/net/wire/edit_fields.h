/* A client's edits as bytes. */
#ifndef FWI_NET_WIRE_EDIT_FIELDS_H
#define FWI_NET_WIRE_EDIT_FIELDS_H

#include "net/wire/fields.h"

enum { FWI_MATERIAL_NAME_BYTES = 64 }; /* with its final zero */

/* An edit with its own copy of all that it points to, but for a species' name. It must not move. */
typedef struct fwi_kept_edit {
    fw_edit edit;
    union {
        uint8_t bytes[FW_MAX_CLIENT_DATA];
        fw_map_point points[FW_MAX_CLIENT_POINTS];
    };
    char material[FWI_MATERIAL_NAME_BYTES];
} fwi_kept_edit;

/* A stamp or an array of blocks cannot be written. */
void fwi_edit_write(const fw_edit *edit, fwi_writer *out);

/* The name of a planting's species belongs to `world`. */
void fwi_edit_read(const fw_world *world, fwi_reader *in, fwi_kept_edit *out);

/*
 * Bounds how far a lake, or the banks of a road or a ramp, may spread. That keeps a server's tick
 * short, and a client does the same so that it predicts what the server will do.
 */
void fwi_edit_confine(const fw_world *world, fw_edit *edit);

static inline bool fwi_edit_can_be_grouped(const fw_edit *edit)
{
    return edit->kind == FW_EDIT_SET || edit->kind == FW_EDIT_FILL || edit->kind == FW_EDIT_DATA;
}

/* What paint and a road have in common. */
typedef struct fwi_edit_line {
    const char *material;
    const fw_map_point *points;
    uint32_t count;
    double width;
} fwi_edit_line;

/* Other kinds of edit have an empty line, and setting it does nothing. */
fwi_edit_line fwi_edit_line_of(const fw_edit *edit);
void fwi_edit_set_line(fw_edit *edit, fwi_edit_line line);

#endif
