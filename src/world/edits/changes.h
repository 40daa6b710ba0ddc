/* Works out what a transaction changed, by comparing each record with its published state. */
#ifndef FWI_CHANGES_H
#define FWI_CHANGES_H

#include "world/edits/editor.h"

/* Tells the change log and the host's feeds. Call it before the table publishes the draft. */
void fwi_changes_announce(fwi_editor *editor, fw_change_cause cause, uint32_t tag);

#endif
