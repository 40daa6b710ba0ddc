/* Records that could not be loaded, so that no query passes off generated terrain as theirs. */
#ifndef FWI_FAULTS_H
#define FWI_FAULTS_H

#include "base/thread.h"
#include "world/edits/record.h"

typedef struct fwi_fault {
    fwi_record_key key;
    fw_region region;
    fw_result result; /* FW_ERROR_FORMAT for damage, which no second try can mend */
    fw_error error;
} fwi_fault;

enum { FWI_FIRST_FAULTS = 16 };

/* Any thread may make any call. */
typedef struct fwi_faults {
    const fw_world *world;
    fwi_mutex mutex;
    fwi_fault first[FWI_FIRST_FAULTS]; /* these need no memory, whose lack is a fault too */
    fwi_buffer more;
    atomic_uint count;
    atomic_bool has_unlisted; /* a read failed for a passing reason, and is not on the list */
} fwi_faults;

bool fwi_faults_init(fwi_faults *faults, const fw_world *world);
void fwi_faults_destroy(fwi_faults *faults);

/* Tells the logger of a fault that is new. */
void fwi_faults_add(fwi_faults *faults, const char *save_name, fwi_record_key key, fw_result result,
                    const fw_error *cause);

/* Copies the last fault before number `*cursor` that overlaps the region. Start from UINT32_MAX. */
bool fwi_faults_previous(fwi_faults *faults, fw_region region, uint32_t *cursor, fwi_fault *out);

/* For a record that has now been loaded. */
void fwi_faults_clear(fwi_faults *faults, fwi_record_key key);

/* Whether `to` overlaps a damaged record that `from` does not. */
bool fwi_faults_lie_ahead(fwi_faults *faults, fw_region from, fw_region to);

/* Fails, with the words for an edit of a damaged record. */
fw_result fwi_faults_refuse_edit(const fwi_faults *faults, const char *save_name,
                                 fwi_record_key key, fw_error *error);

#endif
