/* Opening the file, finding its newest commit, and reading. pager_commit.c writes. */
#include "store/pager.h"

#include "base/error.h"
#include "store/locks.h"

fw_result fwi_pager_open(fwi_pager *pager, const char *name, fwi_access access,
                         const fw_allocator *allocator, fw_error *error)
{
    *pager = (fwi_pager){.logged.allocator = allocator, .pending.allocator = allocator};
    pager->open = fwi_mutex_init(&pager->mutex);
    return pager->open ? fwi_save_file_open(&pager->file, name, access, error)
                       : FWI_NO_MEMORY(error, "the save");
}

void fwi_pager_close(fwi_pager *pager)
{
    if (!pager->open)
        return;
    fwi_save_file_close(&pager->file);
    fwi_pages_destroy(&pager->logged);
    fwi_pages_destroy(&pager->pending);
    fwi_mutex_destroy(&pager->mutex);
    pager->open = false;
}

static uint32_t stamp_in(const uint8_t *header)
{
    return (uint32_t)fwi_get_big(header + FWI_HEADER_CHANGE_COUNTER, 4);
}

/* What the file holds at its two ends. */
typedef struct ends {
    uint8_t header[FWI_HEADER_BYTES];
    uint64_t file_bytes;
    fwi_trailer trailer;
} ends;

static fwi_os_code read_ends(fwi_os_file handle, ends *out)
{
    fwi_os_code code = fwi_os_size(handle, &out->file_bytes);
    if (!code)
        code = fwi_os_read_at(handle, out->header, sizeof out->header, 0);
    return code ? code : fwi_trailer_read(handle, out->file_bytes, &out->trailer);
}

static uint64_t size_in(const uint8_t *header)
{
    const uint64_t page_size = fwi_get_big(header + FWI_HEADER_PAGE_SIZE, 2);
    return (page_size == 1 ? 65536 : page_size) * fwi_get_big(header + FWI_HEADER_PAGE_COUNT, 4);
}

/*
 * Replays each commit that leads to the state in page 0, or from it. After a power cut any of its
 * pages may be in place or not, and writing one twice does no harm. A log that is not whole was
 * either never acknowledged, or is no longer needed.
 */
static fwi_os_code replay(fwi_pager *pager)
{
    const fwi_log_entry *entries = pager->trailer.entries;
    pager->newest =
        entries[1].valid && (!entries[0].valid || entries[1].from_stamp == entries[0].to_stamp);
    for (int age = 1; age >= 0; age--) {
        const fwi_log_entry *entry = &entries[pager->newest ^ age];
        if (!entry->valid || (pager->stamp != entry->from_stamp && pager->stamp != entry->to_stamp))
            continue;
        bool whole = false;
        const fwi_os_code code = fwi_log_read(pager->file.handle, entry, &pager->logged, &whole);
        if (code)
            return code;
        if (whole || pager->stamp == entry->to_stamp) {
            pager->stamp = entry->to_stamp;
            pager->size = entry->database_bytes;
        }
    }
    fwi_pages_cut(&pager->logged, fwi_pages_for(pager->size));
    return 0;
}

static fwi_os_code adopt(fwi_pager *pager, const ends *found)
{
    /* Another program that writes the database knows no trailer, and signs the header. */
    const bool ours = fwi_get_big(found->header + FWI_HEADER_LAST_WRITER, 4) == FWI_APPLICATION_ID;
    const uint64_t stated = size_in(found->header);
    fwi_pages_cut(&pager->logged, 0);
    pager->stamp = pager->placed_stamp = stamp_in(found->header);
    pager->size = stated > 0 && stated < found->file_bytes ? stated : found->file_bytes;
    pager->file_bytes = found->file_bytes;
    pager->trailer = found->trailer;
    const fwi_os_code code = replay(pager);
    if (code)
        pager->file_bytes = UINT64_MAX; /* so that the next read tries again */

    const fwi_log_entry *newest = &pager->trailer.entries[pager->newest];
    pager->in_step =
        pager->stamp == pager->placed_stamp &&
        (!ours || (newest->valid && newest->to_stamp == pager->stamp && stated == pager->size));
    pager->placed = pager->logged.count == 0;
    pager->settled = false; /* whoever wrote the file may not have waited for the disk */
    return code;
}

fwi_os_code fwi_pager_load(fwi_pager *pager)
{
    ends found;
    const fwi_os_code code = read_ends(pager->file.handle, &found);
    return code ? code : adopt(pager, &found);
}

/* A writer that is killed while it writes in place leaves the header as it was. */
static fwi_os_code follow_writer(fwi_pager *pager)
{
    ends found;
    const fwi_os_code code = read_ends(pager->file.handle, &found);
    if (code ||
        (found.file_bytes == pager->file_bytes && stamp_in(found.header) == pager->placed_stamp &&
         fwi_trailers_are_equal(&found.trailer, &pager->trailer)))
        return code;
    return adopt(pager, &found);
}

fwi_os_code fwi_pager_begin_read(fwi_pager *pager)
{
    const fwi_os_file handle = pager->file.handle;
    fwi_os_code code;
    if (pager->file.access == FWI_READ) {
        code = fwi_lock_turn(handle, false);
        code = code ? code : follow_writer(pager);
    } else {
        uint8_t header[FWI_HEADER_BYTES];
        fwi_mutex_lock(&pager->mutex);
        code = fwi_os_read_at(handle, header, sizeof header, 0);
        pager->overwritten |=
            !code && stamp_in(header) != pager->placed_stamp && stamp_in(header) != pager->stamp;
        code = pager->overwritten ? FWI_OS_STALE : code;
    }
    if (code)
        fwi_pager_end_read(pager);
    return code;
}

void fwi_pager_end_read(fwi_pager *pager)
{
    if (pager->file.access == FWI_READ)
        fwi_unlock_turn(pager->file.handle);
    else
        fwi_mutex_unlock(&pager->mutex);
}

/* `size` bytes of one page. */
static fwi_os_code read_within(const fwi_pager *pager, bool pending, uint8_t *out, size_t size,
                               uint64_t offset)
{
    const uint64_t number = offset / FWI_PAGE;
    const uint8_t *page = pending ? fwi_pages_find(&pager->pending, number) : NULL;
    page = page ? page : fwi_pages_find(&pager->logged, number);
    if (page)
        memcpy(out, page + offset % FWI_PAGE, size);
    else if (offset >= (pending ? pager->pending_size : pager->size))
        memset(out, 0, size);
    else
        return fwi_os_read_at(pager->file.handle, out, size, offset);
    return 0;
}

fwi_os_code fwi_pager_read(const fwi_pager *pager, bool pending, void *out, size_t size,
                           uint64_t offset)
{
    uint8_t *bytes = out;
    fwi_os_code code = 0;
    for (size_t done = 0, part; !code && done < size; done += part) {
        part = FWI_PAGE - (offset + done) % FWI_PAGE;
        part = part < size - done ? part : size - done;
        code = read_within(pager, pending, bytes + done, part, offset + done);
    }

    /* Format 1 asks for SQLite's own log here, and SQLite must not look for it. */
    if (offset == 0 && size >= FWI_HEADER_BYTES)
        memset(bytes + FWI_HEADER_JOURNAL_MODES, 1, 2);
    return code;
}

fwi_os_code fwi_pager_overlay(fwi_pager *pager, fwi_pages *pages, uint64_t size)
{
    fwi_pages_destroy(&pager->logged);
    pager->logged = *pages;
    *pages = (fwi_pages){.allocator = pages->allocator};
    pager->size = size;
    pager->placed = pager->settled = false;
    uint8_t header[FWI_HEADER_BYTES];
    const fwi_os_code code = fwi_pager_read(pager, false, header, sizeof header, 0);
    pager->stamp = stamp_in(header);
    return code;
}
