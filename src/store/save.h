/* A save's insides. */
#ifndef FWI_SAVE_H
#define FWI_SAVE_H

#include <farwood/save.h>

#include "base/thread.h"
#include "store/record_rows.h"
#include "store/store.h"

typedef struct fwi_commit {
    struct fwi_commit *next;
    fwi_batch batch;
} fwi_commit;

/* The host's values, oldest first, and hashed by key, newest first. */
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
    fwi_record_source source;
    bool read_only, has_thread;
    bool attached; /* it was opened or made to the end */

    fwi_store store;        /* its writer belongs to whoever has set `writing`, */
    fwi_mutex reading;      /* and its reader to whoever holds this */
    fwi_record_saver saver; /* goes with the writer */

    fwi_mutex mutex; /* for the rest; it comes before the world's lock, and that before `reading` */
    fwi_condition news;
    fwi_thread thread;
    fwi_commit *oldest, *newest; /* that are not durable */
    fwi_values values;           /* that are not durable */
    fwi_values known_values; /* durable ones that were read or written, should the file be lost */
    size_t known_bytes;
    uint64_t started, tried, durable;
    bool writing, closing;
    fw_result result; /* of the last try */
    fw_error error;
};

static inline const fw_logger *fwi_save_logger(const fw_save *save)
{
    return &fw_world_description(save->world)->logger;
}

/* In save.c. In a transaction: adds the rows that format 1 lacks. */
fw_result fwi_save_upgrade(fw_save *save, fwi_database *db, fw_error *error);

/* In commits.c. */

void *fwi_commits_serve(void *save);

/* Between these no commit is written, and the caller may use the saver. */
void fwi_commits_pause(fw_save *save);
void fwi_commits_resume(fw_save *save);

/* Waits for those that were started, and drops the rest. False if that lost any change. */
bool fwi_commits_end(fw_save *save);

/* In values.c. The first needs no lock, and the others do. */

fw_result fwi_values_write(fwi_database *db, const struct fwi_value *oldest, size_t count,
                           fw_error *error);
void fwi_values_destroy(const fw_save *save, fwi_values *values);

/* The oldest `count` are durable now. */
void fwi_values_committed(fw_save *save, size_t count);

/* Those that a later commit has replaced. Not while a write is under way. */
void fwi_values_drop_outdated(fw_save *save);

#endif
