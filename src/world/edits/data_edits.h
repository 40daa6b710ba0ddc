/* Sets the data of blocks, and takes it from those that become another type. */
#ifndef FWI_DATA_EDITS_H
#define FWI_DATA_EDITS_H

#include "world/edits/block_data.h"
#include "world/edits/editor.h"

fw_result fwi_edit_data(fwi_editor *editor, const fw_block_data *data, fw_error *error);

/* Plays an entry of the kind FWI_UNDO_DATA. */
fw_result fwi_data_restore(fwi_editor *editor, const fwi_undo_entry *entry, const uint64_t *words,
                           fw_error *error);

/* Takes a record at level 0 from another save, whatever its block is here. It keeps no history. */
fw_result fwi_data_import(fwi_editor *editor, const fwi_record *record, fw_error *error);

/* The blocks with data in some cells, and the type of each, from before a change to those cells. */
typedef struct fwi_carriers {
    fwi_editor *editor;
    fwi_buffer list;
    size_t count;
    size_t log_size; /* of the history, before the change */
} fwi_carriers;

/*
 * Whatever may change blocks does so between these two calls, if the world has any data. The second
 * is due even if the first fails. It takes the result so far, and returns the final one.
 */
fw_result fwi_carriers_list(fwi_carriers *carriers, fwi_editor *editor, const fwi_cells *cells,
                            fw_error *error);
fw_result fwi_carriers_drop_changed(fwi_carriers *carriers, fw_result result, fw_error *error);

#endif
