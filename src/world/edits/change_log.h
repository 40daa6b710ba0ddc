/*
 * Which chunks changed, for the views and caches that follow a world.
 *
 * A change lies within one record. When the log is full, the changes of one record merge. If that
 * is not enough, the oldest merge with their neighbours. So a follower that is far behind redoes
 * somewhat more than it must, but only near what did change.
 */
#ifndef FWI_CHANGE_LOG_H
#define FWI_CHANGE_LOG_H

#include "base/thread.h"
#include "world/edits/edits.h"
#include "world/edits/record.h"

typedef struct fwi_change_log {
    const fw_allocator *allocator;
    fwi_mutex mutex;

    /* The writer changes these under the mutex. */
    fwi_buffer entries;
    size_t shown_count;
    uint64_t lost; /* a follower that has not seen this revision must redo everything */

    size_t count; /* the writer's own, as are the next two */
    uint64_t draft_revision, draft_lost;

    _Atomic uint64_t revision; /* the number of changes that were published */
    atomic_bool is_followed;   /* the log keeps no entries until it has a follower */
} fwi_change_log;

bool fwi_change_log_init(fwi_change_log *log, const fw_allocator *allocator);
void fwi_change_log_destroy(fwi_change_log *log);

/* For the writer. NULL stands for a change to anything. Followers hear of it once it is published.
 */
void fwi_change_log_add(fwi_change_log *log, fwi_record_key key, const fwi_change *change);

/* Counts a change that no follower needs to hear of. */
static inline void fwi_change_log_add_unseen(fwi_change_log *log)
{
    log->draft_revision++;
}

void fwi_change_log_publish(fwi_change_log *log);

/* As fwi_edits_since(). */
void fwi_change_log_follow(fwi_change_log *log, uint64_t *revision, fwi_change_visitor visit,
                           void *user);

#endif
