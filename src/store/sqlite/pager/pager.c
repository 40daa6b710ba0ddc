/*
 * While a writer has the file, it holds the database, free pages, two logs and the trailer, in that
 * order. A new log never overlaps the previous log, which is needed until the disk has the new one.
 */
#include "store/sqlite/pager/pager.h"

#include "base/error.h"
#include "base/thread.h"
#include "os/process.h"
#include "store/sqlite/pager/locks.h"
#include "store/sqlite/pager/redo_log.h"

enum {
    MOST_HELD_PAGES = 4096, /* a larger commit spills its new pages to the file */
    LEAST_FREE_PAGES = 16,
    MOST_GROWTH_PAGES = 256,
    LARGEST_USUAL_LOG = 512, /* in pages; the room for a larger log is given back */
    MOST_TAIL_PAGES = 3 * LARGEST_USUAL_LOG + LEAST_FREE_PAGES + MOST_GROWTH_PAGES + 1
};

struct fwi_pager {
    fwi_save_file file;
    const fw_allocator *allocator;

    /* A writer's reads hold the mutex, and a commit holds it while it changes these four. */
    fwi_mutex mutex;
    uint32_t stamp;
    uint64_t size;
    fwi_pages logged; /* committed pages, whose places in the file may hold older versions */
    bool overwritten;

    /* The file as it was last read or written. */
    uint32_t placed_stamp; /* the stamp in the file's own page 0 */
    uint64_t file_bytes;
    fwi_trailer trailer;
    int newest;    /* the index of the trailer's newer entry */
    bool in_step;  /* the header and the trailer are from the same commit */
    bool placed;   /* all logged pages were written to their places */
    bool settled;  /* the logged pages are durable in their places */
    bool has_room; /* the room for logs is allocated, and the file's end is known */

    /* The commit under way. */
    fwi_pages pending;
    uint64_t pending_size;
    bool changed;
    bool spilled; /* pages beyond the committed size go straight to their places */
    bool stamped; /* an earlier commit of this writer chose the current stamp */
};

fw_result fwi_pager_open(const char *name, fwi_access access, const fw_allocator *allocator,
                         fwi_pager **out_pager, fw_error *error)
{
    *out_pager = NULL;
    fwi_pager *pager = fwi_alloc_zeroed(allocator, sizeof *pager);
    if (!pager || !fwi_mutex_init(&pager->mutex)) {
        fwi_free(*allocator, pager);
        return FWI_NO_MEMORY(error, "the save");
    }
    pager->allocator = pager->logged.allocator = pager->pending.allocator = allocator;
    const fw_result result = fwi_save_file_open(&pager->file, name, access, error);
    if (result == FW_OK)
        *out_pager = pager;
    else
        fwi_pager_close(pager);
    return result;
}

void fwi_pager_close(fwi_pager *pager)
{
    if (!pager)
        return;
    fwi_save_file_close(&pager->file);
    fwi_pages_destroy(&pager->logged);
    fwi_pages_destroy(&pager->pending);
    fwi_mutex_destroy(&pager->mutex);
    fwi_free(*pager->allocator, pager);
}

const fwi_save_file *fwi_pager_file(const fwi_pager *pager)
{
    return &pager->file;
}

fw_result fwi_pager_publish(fwi_pager *pager, fw_error *error)
{
    return fwi_save_file_publish(&pager->file, error);
}

uint32_t fwi_pager_stamp(const fwi_pager *pager)
{
    return pager->stamp;
}

uint64_t fwi_pager_size(const fwi_pager *pager, bool pending)
{
    return pending ? pager->pending_size : pager->size;
}

bool fwi_pager_is_in_step(const fwi_pager *pager)
{
    return pager->in_step;
}

bool fwi_pager_has_trailer(const fwi_pager *pager)
{
    return pager->trailer.entries[pager->newest].valid;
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
    /* SQLite's own tools write no trailer, and put their version in this field. */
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

/* The bytes must lie within one page. */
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

uint64_t fwi_pager_raw_page_count(const fwi_pager *pager)
{
    return fwi_pages_for(pager->in_step ? pager->size : pager->file_bytes);
}

void fwi_pager_read_raw_page(const fwi_pager *pager, uint64_t number, uint8_t out[FWI_PAGE])
{
    const uint8_t *logged = fwi_pages_find(&pager->logged, number);
    if (logged)
        memcpy(out, logged, FWI_PAGE);
    else if (fwi_os_read_at(pager->file.handle, out, FWI_PAGE, number * FWI_PAGE) != 0)
        memset(out, 0, FWI_PAGE);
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

/* Detects a file that was copied over this one, which further writes would damage. */
static fwi_os_code check_file_is(fwi_pager *pager, uint64_t expected_bytes)
{
    uint64_t file_bytes;
    fwi_os_code code = fwi_pager_begin_read(pager);
    if (code)
        return code;
    code = fwi_os_size(pager->file.handle, &file_bytes);
    pager->overwritten = !code && file_bytes != expected_bytes;
    code = pager->overwritten ? FWI_OS_STALE : code;
    fwi_pager_end_read(pager);
    return code;
}

static fwi_os_code check_not_overwritten(fwi_pager *pager)
{
    return check_file_is(pager, pager->file_bytes);
}

static fwi_os_code write_page(const fwi_pager *pager, uint64_t number, const uint8_t *page)
{
    return fwi_os_write_at(pager->file.handle, page, FWI_PAGE, number * FWI_PAGE);
}

/* A commit that spills may last for seconds, so it looks at the file before each page. */
static fwi_os_code write_new_page(fwi_pager *pager, uint64_t number, const uint8_t *page)
{
    fwi_os_code code = pager->file.access == FWI_CREATE ? 0 : check_not_overwritten(pager);
    if (code)
        return code;
    code = write_page(pager, number, page);
    (void)fwi_os_size(pager->file.handle, &pager->file_bytes);
    return code;
}

/* Waiting for the disk takes long enough for someone to start a copy over the file. */
static fwi_os_code sync_file(fwi_pager *pager)
{
    uint64_t file_bytes;
    fwi_os_code code = fwi_os_size(pager->file.handle, &file_bytes);
    code = code ? code : fwi_os_sync(pager->file.handle);
    return code ? code : check_file_is(pager, file_bytes);
}

/* Page 0 goes last, so a copy that starts with the new header has all of the commit. */
static fwi_os_code place_logged(fwi_pager *pager)
{
    /* A writer that was killed may not have waited for its log. */
    fwi_os_code code = pager->placed || pager->stamped ? 0 : sync_file(pager);
    fwi_mutex_lock(&pager->mutex);
    fwi_pages_sort(&pager->logged);
    for (uint32_t i = pager->logged.count; !pager->placed && !code && i-- > 0;) {
        const uint32_t number = fwi_pages_number(&pager->logged, i);
        code = write_page(pager, number, fwi_pages_find(&pager->logged, number));
    }
    pager->placed = !code;
    pager->placed_stamp = code ? pager->placed_stamp : pager->stamp;
    fwi_mutex_unlock(&pager->mutex);
    return code;
}

/* After a failure the system may forget what it could not write, so that is written again. */
static fwi_os_code wait_for_disk(fwi_pager *pager)
{
    const fwi_os_code code = sync_file(pager);
    pager->placed &= !code || pager->settled;
    pager->settled |= pager->placed;
    return code;
}

fwi_os_code fwi_pager_settle(fwi_pager *pager)
{
    fwi_os_code code = place_logged(pager);
    if (!code && !pager->settled)
        code = wait_for_disk(pager);
    (void)fwi_os_size(pager->file.handle, &pager->file_bytes); /* an overlay may add pages */
    return code;
}

/* Cuts off the logs and the trailer, which leaves only the database in the file. */
static fwi_os_code cut_tail(fwi_pager *pager)
{
    pager->has_room = false;
    fwi_os_code code = check_not_overwritten(pager);
    code = code ? code : fwi_pager_settle(pager);
    if (code)
        return code;
    pager->trailer = (fwi_trailer){0};
    code = fwi_os_set_size(pager->file.handle, pager->size);
    pager->file_bytes = code ? pager->file_bytes : pager->size;
    return code;
}

/* Ends the file with a trailer that has no log, and only repeats the stamp. */
static fwi_os_code write_closing_trailer(fwi_pager *pager)
{
    const uint64_t page = fwi_pages_for(pager->size);
    pager->has_room = false;
    pager->trailer = (fwi_trailer){{{true, pager->stamp, pager->stamp, pager->size, page, 0, 0}}};
    pager->newest = 0;
    fwi_os_code code = fwi_trailer_write(pager->file.handle, page, &pager->trailer);
    if (!code)
        code = fwi_os_set_size(pager->file.handle, (page + 1) * FWI_PAGE);
    (void)fwi_os_size(pager->file.handle, &pager->file_bytes);
    pager->in_step = !code;
    return code;
}

/* Writes the pages beyond the committed size in place. No reader sees them, so they need no log. */
static fwi_os_code spill(fwi_pager *pager)
{
    fwi_pages *pending = &pager->pending;
    const uint64_t first = fwi_pages_for(pager->size);
    fwi_os_code code = pager->spilled ? 0 : cut_tail(pager);
    pager->spilled = true;
    fwi_pages_sort(pending);
    for (uint32_t i = 0; !code && i < pending->count; i++) {
        const uint32_t number = fwi_pages_number(pending, i);
        if (number >= first)
            code = write_new_page(pager, number, fwi_pages_find(pending, number));
    }
    if (!code)
        fwi_pages_cut(pending, first);
    return code;
}

fwi_os_code fwi_pager_begin_write(fwi_pager *pager)
{
    fwi_os_code code = fwi_lock_turn(pager->file.handle, true);
    if (code)
        return code;
    code = check_not_overwritten(pager);
    if (code)
        fwi_unlock_turn(pager->file.handle);
    pager->pending_size = pager->size;
    pager->changed = false;
    pager->spilled = pager->file.access == FWI_CREATE;
    return code;
}

static fwi_os_code put_page(fwi_pager *pager, uint64_t number, const uint8_t *page)
{
    if (pager->spilled && number >= fwi_pages_for(pager->size))
        return write_new_page(pager, number, page);
    if (!fwi_pages_put(&pager->pending, (uint32_t)number, page))
        return FWI_OS_NO_MEMORY;
    return !pager->spilled && pager->pending.count > MOST_HELD_PAGES ? spill(pager) : 0;
}

fwi_os_code fwi_pager_write(fwi_pager *pager, const void *bytes, size_t size, uint64_t offset)
{
    fwi_os_code code = 0;
    pager->changed = true;
    for (size_t done = 0, part; !code && done < size; done += part) {
        const uint64_t number = (offset + done) / FWI_PAGE, within = (offset + done) % FWI_PAGE;
        uint8_t page[FWI_PAGE];
        part = FWI_PAGE - within < size - done ? FWI_PAGE - within : size - done;
        if (part < FWI_PAGE)
            code = fwi_pager_read(pager, true, page, FWI_PAGE, number * FWI_PAGE);
        memcpy(page + within, (const uint8_t *)bytes + done, part);
        code = code ? code : put_page(pager, number, page);
        if (offset + done + part > pager->pending_size)
            pager->pending_size = offset + done + part;
    }
    return code;
}

void fwi_pager_truncate(fwi_pager *pager, uint64_t size)
{
    pager->changed = true;
    pager->pending_size = size;
    fwi_pages_cut(&pager->pending, fwi_pages_for(size));
}

/*
 * Each writer's stamps start at random. So no other save, and no other history of this one after a
 * backup was restored, has the same. SQLite's own random numbers would repeat in a forked process.
 */
static fwi_os_code stamp_header(fwi_pager *pager, uint32_t *out_stamp)
{
    *out_stamp = pager->stamp + 1;
    fwi_os_code code = pager->stamped ? 0 : fwi_os_random(out_stamp, sizeof *out_stamp);
    uint8_t header[FWI_HEADER_BYTES] = {0};
    code = code ? code : fwi_pager_read(pager, true, header, sizeof header, 0);
    fwi_put_big(header + FWI_HEADER_CHANGE_COUNTER, *out_stamp, 4);
    fwi_put_big(header + FWI_HEADER_VALID_FOR, *out_stamp, 4);
    fwi_put_big(header + FWI_HEADER_LAST_WRITER, FWI_APPLICATION_ID, 4);
    return code ? code : fwi_pager_write(pager, header, sizeof header, 0);
}

/* The first page beyond both the committed database and the new one. */
static uint64_t database_end(const fwi_pager *pager)
{
    return fwi_pages_for(pager->size > pager->pending_size ? pager->size : pager->pending_size);
}

/* The log's first page: against the trailer, or else below the previous log. 0 if it cannot fit. */
static uint64_t find_room(const fwi_pager *pager)
{
    if (!pager->has_room)
        return 0;
    const fwi_log_entry *last = &pager->trailer.entries[pager->newest];
    const uint64_t needed = fwi_log_pages(pager->pending.count);
    uint64_t end = pager->file_bytes / FWI_PAGE - 1;
    if (last->first_page + fwi_log_pages(last->page_count) + needed > end)
        end = last->first_page;
    return end >= database_end(pager) + needed ? end - needed : 0;
}

/* Zeros are written, and not left as a hole, so that no write in place finds the disk full. */
static fwi_os_code write_zeros(const fwi_pager *pager, uint64_t first, uint64_t end)
{
    static const uint8_t zeros[LEAST_FREE_PAGES * FWI_PAGE];
    fwi_os_code code = 0;
    for (uint64_t at = first; !code && at < end; at += LEAST_FREE_PAGES) {
        const uint64_t count = end - at < LEAST_FREE_PAGES ? end - at : LEAST_FREE_PAGES;
        code = fwi_os_write_at(pager->file.handle, zeros, count * FWI_PAGE, at * FWI_PAGE);
    }
    return code;
}

/* Lays out the room for logs again, with enough for later commits if the disk has the space. */
static fwi_os_code make_room(fwi_pager *pager, uint64_t *out_first_page)
{
    fwi_os_code code = spill(pager);
    if (!code && pager->pending_size > pager->size)
        code = wait_for_disk(pager); /* the log's checksum does not cover the spilled pages */
    if (code)
        return code;
    const uint64_t first = database_end(pager), needed = fwi_log_pages(pager->pending.count);
    const uint64_t growth = first / 32 < MOST_GROWTH_PAGES ? first / 32 : MOST_GROWTH_PAGES;
    *out_first_page = first + 2 * needed + LEAST_FREE_PAGES + growth;
    if (needed > LARGEST_USUAL_LOG || write_zeros(pager, first, *out_first_page + needed + 1)) {
        *out_first_page = first;
        code = fwi_os_set_size(pager->file.handle, first * FWI_PAGE);
    }
    pager->file_bytes = (*out_first_page + needed + 1) * FWI_PAGE;
    pager->has_room = true;
    return code;
}

static fwi_os_code write_log(fwi_pager *pager, uint32_t stamp)
{
    fwi_log_entry entry = {true, pager->stamp, stamp, pager->pending_size, 0, 0, 0};
    fwi_os_code code = check_not_overwritten(pager);
    code = code ? code : place_logged(pager);
    entry.first_page = find_room(pager);
    if (!code && !entry.first_page)
        code = make_room(pager, &entry.first_page);
    if (!code)
        code = fwi_log_write(pager->file.handle, &pager->pending, &entry);
    if (code)
        return code;

    const uint64_t last_page = pager->file_bytes / FWI_PAGE - 1;
    fwi_log_entry *slot = &pager->trailer.entries[!pager->newest];
    *slot = entry;
    code = fwi_trailer_write(pager->file.handle, last_page, &pager->trailer);
    code = code ? code : wait_for_disk(pager);
    if (code == FWI_OS_STALE)
        return code;
    if (code) {
        *slot = (fwi_log_entry){0};
        pager->stamped = false; /* if the entry stays, a reader may take its stamp */
        (void)fwi_trailer_write(pager->file.handle, last_page, &pager->trailer);
        return code;
    }
    pager->newest = !pager->newest;
    return 0;
}

static void adopt_pending(fwi_pager *pager, uint32_t stamp)
{
    fwi_mutex_lock(&pager->mutex);
    const fwi_pages older = pager->logged;
    pager->logged = pager->pending;
    pager->pending = older;
    pager->stamp = stamp;
    pager->size = pager->pending_size;
    fwi_mutex_unlock(&pager->mutex);
    fwi_pages_cut(&pager->pending, 0);
    pager->stamped = true;
    pager->placed = pager->settled = pager->changed = pager->spilled = false;
}

static void shrink(fwi_pager *pager)
{
    if (fwi_pager_settle(pager) != 0)
        return;
    (void)write_closing_trailer(pager);
    fwi_mutex_lock(&pager->mutex);
    fwi_pages_cut(&pager->logged, 0);
    fwi_mutex_unlock(&pager->mutex);
}

fwi_os_code fwi_pager_commit(fwi_pager *pager)
{
    if (!pager->changed)
        return 0;
    uint32_t stamp;
    fwi_os_code code = stamp_header(pager, &stamp);
    if (!code && pager->file.access != FWI_CREATE)
        code = write_log(pager, stamp);
    if (code)
        return code;
    const uint64_t old_pages = fwi_pages_for(pager->size),
                   pages = fwi_pages_for(pager->pending_size);
    adopt_pending(pager, stamp);
    if (pager->file.access == FWI_CREATE) {
        code = write_closing_trailer(pager);
        return code ? code : fwi_pager_settle(pager);
    }

    /* The commit is durable, so whatever fails from here on is only tried again later. */
    (void)place_logged(pager);
    if (pager->logged.count > LARGEST_USUAL_LOG || pages + LEAST_FREE_PAGES < old_pages ||
        pager->file_bytes / FWI_PAGE > pages + MOST_TAIL_PAGES)
        shrink(pager);
    return 0;
}

void fwi_pager_end_write(fwi_pager *pager)
{
    fwi_pages_cut(&pager->pending, 0);
    fwi_mutex_lock(&pager->mutex);
    const bool overwritten = pager->overwritten;
    fwi_mutex_unlock(&pager->mutex);
    if (pager->spilled && pager->file.access != FWI_CREATE && !overwritten)
        shrink(pager); /* a commit that failed gives its room back */
    fwi_unlock_turn(pager->file.handle);
}

void fwi_pager_drop_log(fwi_pager *pager)
{
    const bool has_none = pager->in_step && !pager->has_room && pager->logged.count == 0;
    if (has_none || fwi_pager_begin_write(pager) != 0)
        return;
    shrink(pager);
    fwi_pager_end_write(pager);
}
