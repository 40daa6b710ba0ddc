/*
 * Commits. While a writer has it, the file is: the database, free pages, two logs, the trailer.
 *
 * A new log never overlaps the one before, which is needed until the disk has the new one.
 */
#include "store/pager.h"

#include "store/locks.h"

#include <sqlite3.h>

enum {
    MOST_HELD_PAGES = 4096, /* of a commit, beyond which its new pages are spilled */
    LEAST_FREE_PAGES = 16,
    MOST_GROWTH_PAGES = 256,
    LARGEST_USUAL_LOG = 512, /* in pages; the room of a larger one is not kept */
    MOST_TAIL_PAGES = 3 * LARGEST_USUAL_LOG + LEAST_FREE_PAGES + MOST_GROWTH_PAGES + 1
};

/* Writing on would damage whatever was copied over the file. */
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

/* The wait is long enough for a copy over the file to start. */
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

/* Leaves the database alone in the file. */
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

/* The committed database does not reach its new pages, so they need no log. */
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
 * backup was restored, has the same.
 */
static fwi_os_code stamp_header(fwi_pager *pager, uint32_t *out_stamp)
{
    *out_stamp = pager->stamp + 1;
    if (!pager->stamped)
        sqlite3_randomness(sizeof *out_stamp, out_stamp);
    uint8_t header[FWI_HEADER_BYTES];
    const fwi_os_code code = fwi_pager_read(pager, true, header, sizeof header, 0);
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

/* Where the log fits: against the trailer, or else below the last one. 0 if it does not. */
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

/* Makes the file's end anew, with room for the next commits too if the disk has it. */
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
