/* Finds out, without making edits, whether they would bury a mover among blocks. */
#ifndef FWI_MOTION_EDIT_CHECK_H
#define FWI_MOTION_EDIT_CHECK_H

#include <farwood/edit.h>
#include <farwood/mover.h>

#include "base/export.h"

/* As fw_mover_check_edit(), for the edits together. A planting must be the only one. */
FWI_EXPORT fw_result fwi_mover_check_edits(fw_collider *collider, const fw_mover_desc *desc,
                                           const fw_mover *mover, const fw_edit *edits,
                                           uint32_t count, fw_error *error);

#endif
