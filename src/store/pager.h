/*
 * A save's file as the bytes of a database, with atomic and durable commits.
 *
 * A commit writes its pages to the log at the end of the file, waits once for the disk, and then
 * writes them in place. Those writes become durable with the next commit's wait, and until then the
 * log has them. So the file alone always holds every commit, and no log can meet another file.
 * FWI_OS_STALE says that the file was overwritten.
 */
#ifndef FWI_PAGER_H
#define FWI_PAGER_H

#include "base/thread.h"
#include "store/files.h"
#include "store/log.h"

/* One thread may commit while another reads. It must stay where it is. */
typedef struct fwi_pager {
    fwi_save_file file;
    bool open;
    fwi_mutex mutex; /* a writer's reads hold it, and so does a commit while it changes these: */
    uint32_t stamp;
    uint64_t size;
    fwi_pages logged; /* over what is in their places, which may be older */
    bool overwritten;

    /* The file as it was last read or written. */
    uint32_t placed_stamp; /* in page 0's place */
    uint64_t file_bytes;
    fwi_trailer trailer;
    int newest;    /* of its entries */
    bool in_step;  /* its header and its trailer are of one commit, as in no torn copy */
    bool placed;   /* all logged pages were written in place */
    bool settled;  /* and are durable there */
    bool has_room; /* for logs: the file's end is known, and allocated */

    /* The commit under way. */
    fwi_pages pending;
    uint64_t pending_size;
    bool changed;
    bool spilled; /* its pages beyond the committed size go straight to their places */
    bool stamped; /* by an earlier commit of this writer */
} fwi_pager;

/* Close it even on failure. It reads nothing yet. */
fw_result fwi_pager_open(fwi_pager *pager, const char *name, fwi_access access,
                         const fw_allocator *allocator, fw_error *error);
void fwi_pager_close(fwi_pager *pager);

/* Finds the newest commit in the file. A writer does so once, before anything else. */
fwi_os_code fwi_pager_load(fwi_pager *pager);

/* Whether the file ends as only one of format 2 does, whatever its header says. */
static inline bool fwi_pager_has_trailer(const fwi_pager *pager)
{
    return pager->trailer.entries[pager->newest].valid;
}

/* Reads of the committed state lie between these two. A reader's gets the newest commit. */
fwi_os_code fwi_pager_begin_read(fwi_pager *pager);
void fwi_pager_end_read(fwi_pager *pager);

/* With `pending` it sees the commit under way. What lies beyond the end reads as zeros. */
fwi_os_code fwi_pager_read(const fwi_pager *pager, bool pending, void *out, size_t size,
                           uint64_t offset);

/*
 * Lays pages from another log over the file, and takes them from `pages`. A writer calls
 * fwi_pager_settle() next, and keeps that log until then.
 */
fwi_os_code fwi_pager_overlay(fwi_pager *pager, fwi_pages *pages, uint64_t size);

/* Makes all commits durable in their places, so that no log is needed. */
fwi_os_code fwi_pager_settle(fwi_pager *pager);

/* A commit. Readers in other processes wait from the first call to the last. */
fwi_os_code fwi_pager_begin_write(fwi_pager *pager);
fwi_os_code fwi_pager_write(fwi_pager *pager, const void *bytes, size_t size, uint64_t offset);
void fwi_pager_truncate(fwi_pager *pager, uint64_t size);
fwi_os_code fwi_pager_commit(fwi_pager *pager);
void fwi_pager_end_write(fwi_pager *pager); /* drops what was not committed */

/* Gives the log's room back, as before closing. */
void fwi_pager_drop_log(fwi_pager *pager);

#endif
