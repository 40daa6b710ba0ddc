/* Finds the blocks that carry data. A data record at level 0 is one block, and its key is that
 * cell. */
#ifndef FWI_BLOCK_DATA_H
#define FWI_BLOCK_DATA_H

#include "world/edits/snapshot.h"

static inline bool fwi_summary_has_data(const fwi_summary *summary)
{
    return summary->has_top[FWI_PUBLIC_DATA_RECORD] || summary->has_top[FWI_PRIVATE_DATA_RECORD];
}

/* The same place among the records of another kind. */
static inline fwi_record_key fwi_key_of_kind(fwi_record_key key, fwi_record_kind kind)
{
    key.kind = (uint8_t)kind;
    return key;
}

/*
 * Visits each of the cells that may carry data of either kind, once, without loading that data. It
 * stops at the first result that is not FW_OK, and returns that. `edits` is not the live one.
 */
typedef fw_result (*fwi_data_cell_visitor)(void *user, fwi_record_key cell, fw_error *error);
fw_result fwi_data_visit_cells(fwi_edits *edits, const fwi_cells *cells,
                               fwi_data_cell_visitor visit, void *user, fw_error *error);

/*
 * Reads the record, of either kind, that holds a cell's data. The caller releases its words, which
 * are NULL if there is no data. Fails with FW_ERROR_FORMAT if the record is damaged.
 */
fw_result fwi_data_read(fwi_edits *edits, fwi_record_key cell, fwi_record *out, fw_error *error);

#endif
