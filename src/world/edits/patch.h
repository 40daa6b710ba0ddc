/* Writes runs into records, and carries them up to the coarser levels. */
#ifndef FWI_EDITS_PATCH_H
#define FWI_EDITS_PATCH_H

#include "world/edits/editor.h"

/* Lays the scratch's patch, which lies within `part`, over the record at level 0 that holds it. */
fw_result fwi_patch_apply(fwi_editor *editor, fwi_record_kind kind, const fwi_cells *part,
                          fw_error *error);

/* The same for runs that come from elsewhere. */
fw_result fwi_patch_apply_runs(fwi_editor *editor, fwi_record_key key, const uint64_t *runs,
                               uint32_t count, fw_error *error);

/* Lays the scratch's patch over a record of a kind that has no coarser levels. */
fw_result fwi_patch_overlay(fwi_editor *editor, fwi_record_key key, fw_error *error);

/* Brings the levels above all that was patched up to date. */
fw_result fwi_patch_carry_up(fwi_editor *editor, fw_error *error);

#endif
