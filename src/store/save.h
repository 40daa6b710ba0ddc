/* A save's insides. */
#ifndef FWI_SAVE_H
#define FWI_SAVE_H

#include <farwood/save.h>

#include "base/thread.h"
#include "codec/records.h"
#include "store/database.h"
#include "store/files.h"

typedef struct fwi_commit {
    struct fwi_commit *next;
    fwi_batch batch;
} fwi_commit;

/* The host's values that are not yet durable, oldest first, and hashed by key, newest first. */
typedef struct fwi_values {
    struct fwi_value *oldest, *newest;
    struct fwi_value **chains;
    size_t chain_count, count;
    size_t taken; /* by commits, from the oldest on */
} fwi_values;

struct fw_save {
    fw_allocator allocator;
    fw_world *world;
    fw_view_desc view;
    fwi_path name, path; /* as it was given, and absolute */
    fwi_record_source source;
    fwi_lock lock;
    bool read_only, has_thread;

    fwi_mutex reading;
    fwi_database reader;

    /* These belong to whoever has set `writing`. */
    fwi_database writer;
    fwi_writer bytes;
    fwi_record_scratch scratch;

    fwi_mutex mutex; /* for the rest; it comes before the world's lock, and that before `reading` */
    fwi_condition news;
    fwi_thread thread;
    fwi_commit *oldest, *newest; /* that are not durable */
    fwi_values values;
    uint64_t started, tried, durable;
    bool writing, closing;
    fw_result result; /* of the last try */
    fw_error error;
};

#define FWI_SUMMARY_PART "summary"
#define FWI_IDENTITY_PART "identity"

/* In save.c. Makes one that has no file open yet. Close it even on failure. */
fw_result fwi_save_make(const char *name, const fw_save_desc *desc, fw_save **out, fw_error *error);

/* In contents.c: what a save holds beside edits and the host's data. */

fw_result fwi_contents_write(fwi_database *db, const fw_world *world, const fw_view_desc *view,
                             fw_error *error);
fw_result fwi_contents_write_summary(fwi_database *db, const fwi_summary *summary, fw_error *error);

/* Sets the save's world and view. */
fw_result fwi_contents_read(fw_save *save, const fw_save_desc *desc, const fw_world_desc *host,
                            fw_error *error);

/* FW_ERROR_MISMATCH unless the save's world is the stored one, or with `any` has its lattice. */
fw_result fwi_contents_compare(fw_save *save, bool any, fw_error *error);

fw_result fwi_contents_read_summary(fw_save *save, fwi_summary *out, fw_error *error);

/* The read() of its fwi_record_source. */
fw_result fwi_save_read_record(void *save, fwi_record *record, bool *out_found, fw_error *error);

static inline fwi_row fwi_record_row(fwi_record_key key)
{
    return (fwi_row){NULL, {key.kind, key.level, key.x, key.z, key.y}, 5};
}

/* In commits.c. */

void *fwi_commits_serve(void *save);
void fwi_commits_end(fw_save *save);

/* In values.c. The first needs no lock, and the others do. */

fw_result fwi_values_write(fwi_database *db, const struct fwi_value *oldest, size_t count,
                           fw_error *error);
void fwi_values_drop(fw_save *save, size_t count);

/* Those that a later commit has replaced. Not while a write is under way. */
void fwi_values_drop_outdated(fw_save *save);

#endif
