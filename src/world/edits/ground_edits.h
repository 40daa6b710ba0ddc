/* What the edits that change the heights of smooth ground share. */
#ifndef FWI_GROUND_EDITS_H
#define FWI_GROUND_EDITS_H

#include "world/edits/editor.h"

#define FWI_MOST_EDITED_CORNERS 0x1p24 /* in one edit */

/* Fails unless the ground is smooth, and can be edited at that place and to that height. */
fw_result fwi_ground_check_place(const fw_world *world, fw_vec3 place, fw_error *error);

/* Fails unless the size is above 0 and at most that many cells. `name` is for the message. */
fw_result fwi_ground_check_size(const fw_world *world, const char *name, double size,
                                uint32_t most_cells, fw_error *error);

/* The corners of the cells that lie within `radius` of a place, along x and z. */
fwi_cells fwi_corners_around(const fw_world *world, double x, double z, double radius);

/* Gives the corners of `part`, which lies within one record, those heights. */
fw_result fwi_ground_write(fwi_editor *editor, const fwi_cells *part, const float *heights,
                           fw_error *error);

/*
 * In ground_overlay.c. Reads a window of a lattice, of which only `bounds` can be edited. False if
 * none of it is.
 */
bool fwi_lattice_read(fwi_edits *edits, fwi_record_kind kind, const fwi_cells *window,
                      const fwi_cells *bounds, uint32_t *out);

#endif
