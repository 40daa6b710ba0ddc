/*
 * The bytes of a save's redo log, which lies in the file itself, behind the database.
 *
 * The log of a commit is its pages. The file's last page, the trailer, has an entry for each of the
 * last two commits, which says where that log is.
 */
#ifndef FWI_REDO_LOG_H
#define FWI_REDO_LOG_H

#include "os/file.h"
#include "store/sqlite/pager/pages.h"

/* A state of the database is known by its stamp, which is SQLite's change counter. */
typedef struct fwi_log_entry {
    bool valid;
    uint32_t from_stamp, to_stamp;
    uint64_t database_bytes; /* after the commit */
    uint64_t first_page;     /* of the commit's log */
    uint32_t page_count;     /* of changed pages; 0 if they are all durable in place */
    uint64_t checksum;       /* of the commit's log */
} fwi_log_entry;

typedef struct fwi_trailer {
    fwi_log_entry entries[2];
} fwi_trailer;

/* The length of a log of that many changed pages. */
static inline uint64_t fwi_log_pages(uint32_t page_count)
{
    return fwi_pages_for(page_count * sizeof(uint32_t)) + page_count;
}

/* A file with no trailer gives two entries that are not valid. */
fwi_os_code fwi_trailer_read(fwi_os_file handle, uint64_t file_bytes, fwi_trailer *out);
fwi_os_code fwi_trailer_write(fwi_os_file handle, uint64_t page, const fwi_trailer *trailer);
bool fwi_trailers_are_equal(const fwi_trailer *a, const fwi_trailer *b);

/* Writes the pages from `entry->first_page` on, and sets the entry's count and checksum. */
fwi_os_code fwi_log_write(fwi_os_file handle, const fwi_pages *pages, fwi_log_entry *entry);

/* Adds the entry's pages to `pages`. A log that is not whole adds none, and is no failure. */
fwi_os_code fwi_log_read(fwi_os_file handle, const fwi_log_entry *entry, fwi_pages *pages,
                         bool *out_whole);

#endif
