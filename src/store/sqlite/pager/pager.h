/*
 * A save's file as the bytes of a database, with atomic and durable commits.
 *
 * A commit writes its pages to the log at the end of the file, waits once for the disk, and then
 * writes them in place. Those writes become durable with the next commit's wait, and until then the
 * log has them. So the file alone always holds every commit, and a log cannot be parted from it.
 *
 * FWI_OS_STALE means that the file was overwritten. One thread may commit while another reads.
 */
#ifndef FWI_PAGER_H
#define FWI_PAGER_H

#include "store/sqlite/pager/pages.h"
#include "store/sqlite/pager/save_file.h"

typedef struct fwi_pager fwi_pager;

/* Borrows `name` and `allocator`. Reads nothing yet. On failure `*out_pager` is NULL. */
fw_result fwi_pager_open(const char *name, fwi_access access, const fw_allocator *allocator,
                         fwi_pager **out_pager, fw_error *error);

/* Accepts NULL. */
void fwi_pager_close(fwi_pager *pager);

const fwi_save_file *fwi_pager_file(const fwi_pager *pager);

/* fwi_save_file_publish(), after the first commit of a new file. */
fw_result fwi_pager_publish(fwi_pager *pager, fw_error *error);

/* Finds the newest commit in the file. A writer does so once, before anything else. */
fwi_os_code fwi_pager_load(fwi_pager *pager);

/* The number that identifies the committed state. */
uint32_t fwi_pager_stamp(const fwi_pager *pager);

/* The database's bytes. `pending` includes the commit under way. */
uint64_t fwi_pager_size(const fwi_pager *pager, bool pending);

/* Whether the header and the trailer are from the same commit. In a torn copy they are not. */
bool fwi_pager_is_in_step(const fwi_pager *pager);

/* A trailer shows that the file has format 2, whatever its header says. */
bool fwi_pager_has_trailer(const fwi_pager *pager);

/* Reads of the committed state lie between these two. With FWI_READ, each sees the newest commit.
 */
fwi_os_code fwi_pager_begin_read(fwi_pager *pager);
void fwi_pager_end_read(fwi_pager *pager);

/* `pending` includes the commit under way. Bytes beyond the end read as zeros. */
fwi_os_code fwi_pager_read(const fwi_pager *pager, bool pending, void *out, size_t size,
                           uint64_t offset);

/* For salvage, which cannot trust the header's size. An unreadable page reads as zeros. */
uint64_t fwi_pager_raw_page_count(const fwi_pager *pager);
void fwi_pager_read_raw_page(const fwi_pager *pager, uint64_t number, uint8_t out[FWI_PAGE]);

/*
 * Lays the pages of a format 1 log over the file, and empties `pages`. A writer calls
 * fwi_pager_settle() next, and must keep that log until then.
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

/* Cuts the room for logs off the file. A writer calls this before it closes. */
void fwi_pager_drop_log(fwi_pager *pager);

#endif
