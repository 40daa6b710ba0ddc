/* Each kind of edit, made within a transaction. The caller then carries the patches up. */
#ifndef FWI_EDIT_KINDS_H
#define FWI_EDIT_KINDS_H

#include "world/edits/patch.h"

/* In block_edits.c. The first is fwi_blocks_cells(), with the limit on the cost of a fill. */
fw_result fwi_edit_check_box(const fw_world *world, fw_block_box box, fwi_cells *out,
                             fw_error *error);
fw_result fwi_edit_fill(fwi_editor *editor, const fw_fill_edit *fill, fw_error *error);
fw_result fwi_edit_stamp(fwi_editor *editor, const fw_stamp_edit *stamp, fw_error *error);
fw_result fwi_edit_write_blocks(fwi_editor *editor, const fw_write_edit *write, fw_error *error);

/* In ground_edits.c. */
fw_result fwi_edit_raise(fwi_editor *editor, const fw_raise_edit *raise, fw_error *error);
fw_result fwi_edit_flatten(fwi_editor *editor, const fw_flatten_edit *flatten, fw_error *error);

/* In paint_edits.c. The second first carries up what has been patched so far. */
fw_result fwi_edit_check_paint(const fw_world *world, const fw_paint_edit *paint, fw_error *error);
fw_result fwi_edit_paint(fwi_editor *editor, const fw_paint_edit *paint, fw_error *error);

/* In lake_edits.c. */
fw_result fwi_edit_lake(fwi_editor *editor, const fw_lake_edit *lake, fw_error *error);

/* In banks.c. Follows any edit, once its patches are carried up. */
fw_result fwi_edit_settle_banks(fwi_editor *editor, fw_error *error);

/* In smooth_edit.c. */
fw_result fwi_edit_smooth(fwi_editor *editor, const fw_smooth_edit *smooth, fw_error *error);

/* In roads/road_edits.c. */
fw_result fwi_edit_road(fwi_editor *editor, const fw_road_edit *road, fw_error *error);
fw_result fwi_edit_ramp(fwi_editor *editor, const fw_ramp_edit *ramp, fw_error *error);

/* In tree_edits.c. */
fw_result fwi_edit_fell(fwi_editor *editor, uint64_t id, fw_error *error);
fw_result fwi_edit_plant(fwi_editor *editor, const fw_plant_edit *plant, fw_error *error);

/* Makes sure that the plot has the entry, or that it lacks it. */
fw_result fwi_edit_plot(fwi_editor *editor, fwi_record_key plot, const uint64_t *entry,
                        bool is_wanted, fw_error *error);

#endif
