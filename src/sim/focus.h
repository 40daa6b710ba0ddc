/* Which chunks may move: those whose marks are young, and those near a focus. */
#ifndef FWI_FOCUS_H
#define FWI_FOCUS_H

#include "sim/schedule.h"
#include "world/edits/editor.h"

/* Starts zeroed, except for `reach`. */
typedef struct fwi_foci {
    int32_t reach;    /* in chunks, along each axis */
    bool are_given;   /* until they are, every chunk may move */
    bool has_resumed; /* all the marks that the world had at the start have been looked through */
    bool has_moved;   /* a focus is in a chunk whose surroundings have not been looked through */
    fwi_buffer list;
    uint32_t count;
} fwi_foci;

/* The places are in range. False when out of memory. */
bool fwi_foci_set(fwi_foci *foci, const fw_world *world, const fw_vec3 *places, uint32_t count);

/* Gives the age of a pending record's marks, or FWI_UNEDITED if it has none or must not move. */
uint32_t fwi_foci_age_if_awake(const fwi_foci *foci, fwi_record_key chunk, const fwi_words *marked);

/* Schedules the chunks that may move now, and that no step or edit has scheduled. */
fw_result fwi_foci_wake(fwi_foci *foci, fwi_editor *editor, fwi_schedule *schedule,
                        fw_error *error);

#endif
