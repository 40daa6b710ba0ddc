/* The bytes are specified by "The Write-Ahead Log" in SQLite's "Database File Format". */
#include "store/sqlite/pager/format1_log.h"

enum { HEADER_BYTES = 32, FRAME_HEADER_BYTES = 24, FRAME_BYTES = FRAME_HEADER_BYTES + FWI_PAGE };

#define MAGIC 0x377f0682 /* plus 1 if its checksums read big-endian words */
#define CLAIMED_TIME 0

typedef struct log_reader {
    fwi_os_file handle;
    uint8_t header[HEADER_BYTES], frame[FRAME_BYTES];
    uint32_t sums[2];
    bool met_own_page; /* the file has one of the log's pages, as after a checkpoint */
} log_reader;

bool fwi_format1_log_exists(const fwi_save_file *file)
{
    fwi_os_info info;
    return fwi_os_inspect(fwi_path_with_suffix(&file->path, "-wal").text, &info) == 0 &&
           info.size > HEADER_BYTES;
}

static void add_to_sums(log_reader *r, const uint8_t *bytes, size_t size)
{
    const bool big_endian = r->header[3] & 1;
    for (size_t at = 0; at < size; at += 4) {
        const uint8_t *b = bytes + at, reversed[4] = {b[3], b[2], b[1], b[0]};
        const size_t which = at / 4 % 2;
        r->sums[which] += (uint32_t)fwi_get_big(big_endian ? b : reversed, 4) + r->sums[!which];
    }
}

static bool sums_are(const log_reader *r, const uint8_t *stored)
{
    return fwi_get_big(stored, 4) == r->sums[0] && fwi_get_big(stored + 4, 4) == r->sums[1];
}

static fwi_os_code read_frame(log_reader *r, uint64_t index)
{
    return fwi_os_read_at(r->handle, r->frame, FRAME_BYTES, HEADER_BYTES + index * FRAME_BYTES);
}

/* Finds the last frame that ends a commit, and that has only sound frames before it. */
static fwi_os_code find_end(log_reader *r, uint64_t *out_frames, uint64_t *out_page_count)
{
    fwi_os_code code = fwi_os_read_at(r->handle, r->header, HEADER_BYTES, 0);
    add_to_sums(r, r->header, 24);
    bool sound = fwi_get_big(r->header, 4) / 2 == MAGIC / 2 &&
                 fwi_get_big(r->header + 8, 4) == FWI_PAGE && sums_are(r, r->header + 24);
    for (uint64_t index = 0; !code && sound; index++) {
        code = read_frame(r, index);
        add_to_sums(r, r->frame, 8);
        add_to_sums(r, r->frame + FRAME_HEADER_BYTES, FWI_PAGE);
        sound = fwi_get_big(r->frame, 4) > 0 && memcmp(r->frame + 8, r->header + 16, 8) == 0 &&
                sums_are(r, r->frame + 16);
        if (sound && fwi_get_big(r->frame + 4, 4) > 0) {
            *out_frames = index + 1;
            *out_page_count = fwi_get_big(r->frame + 4, 4);
        }
    }
    return code;
}

static fwi_os_code read_pages(log_reader *r, fwi_os_file file, uint64_t frames, uint64_t page_count,
                              fwi_pages *pages)
{
    fwi_os_code code = 0;
    for (uint64_t index = 0; !code && index < frames; index++) {
        code = read_frame(r, index);
        const uint64_t number = fwi_get_big(r->frame, 4) - 1;
        uint8_t placed[FWI_PAGE];
        r->met_own_page |= !code && !fwi_os_read_at(file, placed, FWI_PAGE, number * FWI_PAGE) &&
                           memcmp(placed, r->frame + FRAME_HEADER_BYTES, FWI_PAGE) == 0;
        if (!code && number < page_count &&
            !fwi_pages_put(pages, (uint32_t)number, r->frame + FRAME_HEADER_BYTES))
            code = FWI_OS_NO_MEMORY;
    }
    return code;
}

static double seconds_between(fwi_os_time from, fwi_os_time to)
{
    return (double)(to.seconds - from.seconds) + ((double)to.nanoseconds - from.nanoseconds) * 1e-9;
}

/*
 * Release 1 changes the file only to put the log's pages in it. So any other change after the log's
 * last was made by the user, who either handled both files at once or restored a backup.
 */
static fwi_log_owner origin_by_times(fwi_os_file save_handle, fwi_os_file log_handle)
{
    const double moment = 2; /* in seconds */
    fwi_os_history file, log;
    if (fwi_os_history_of(save_handle, &file) != 0 || fwi_os_history_of(log_handle, &log) != 0 ||
        log.modified.seconds == CLAIMED_TIME)
        return FWI_LOG_OF_THIS_FILE;
    if (seconds_between(log.changed, file.modified) > moment &&
        seconds_between(log.changed, file.changed) > moment)
        return FWI_LOG_OF_ANOTHER;
    const double later = seconds_between(log.changed, file.changed);
    const bool log_was_handled = seconds_between(log.modified, log.changed) != 0 ||
                                 seconds_between(log.created, file.created) >= 0;
    return later <= (log_was_handled ? moment : 0) || file.name_count > 1 ? FWI_LOG_OF_THIS_FILE
                                                                          : FWI_LOG_IN_DOUBT;
}

fwi_os_code fwi_format1_log_apply(fwi_pager *pager, const fw_allocator *allocator,
                                  fwi_log_owner *out_owner)
{
    const fwi_path path = fwi_path_with_suffix(&fwi_pager_file(pager)->path, "-wal");
    log_reader r = {0};
    fwi_os_code code = fwi_os_open(path.text, FWI_OS_READ, &r.handle);
    if (code)
        return code;
    fwi_pages pages = {.allocator = allocator};
    uint64_t frames = 0, page_count = 0;
    uint8_t header[FWI_HEADER_BYTES];
    code = find_end(&r, &frames, &page_count);
    *out_owner = FWI_LOG_OF_ANOTHER;
    if (!code && page_count <= fwi_pages_for(fwi_pager_size(pager, false)) + frames) {
        code = read_pages(&r, fwi_pager_file(pager)->handle, frames, page_count, &pages);
        *out_owner = r.met_own_page || frames == 0
                         ? FWI_LOG_OF_THIS_FILE
                         : origin_by_times(fwi_pager_file(pager)->handle, r.handle);
    }
    (void)fwi_os_close(r.handle);
    if (!code)
        code = fwi_pager_read(pager, false, header, sizeof header, 0);

    /* Format 1 never changes this number, and a copy made by release 1 has a different one. */
    const uint8_t *first = fwi_pages_find(&pages, 0);
    if (!code && first &&
        memcmp(first + FWI_HEADER_SCHEMA_COOKIE, header + FWI_HEADER_SCHEMA_COOKIE, 4) != 0)
        *out_owner = FWI_LOG_OF_ANOTHER;
    if (!code && *out_owner != FWI_LOG_OF_ANOTHER && frames > 0)
        code = fwi_pager_overlay(pager, &pages, page_count * FWI_PAGE);
    fwi_pages_destroy(&pages);
    return code;
}

void fwi_format1_log_claim(const fwi_save_file *file)
{
    fwi_os_file log;
    if (fwi_os_open(fwi_path_with_suffix(&file->path, "-wal").text, FWI_OS_READ, &log) != 0)
        return;
    (void)fwi_os_set_modified(log, CLAIMED_TIME);
    (void)fwi_os_close(log);
}

void fwi_format1_log_remove(const fwi_save_file *file, bool keep)
{
    const fwi_path log = fwi_path_with_suffix(&file->path, "-wal");
    if (keep && fwi_format1_log_exists(file))
        (void)fwi_os_rename(log.text, fwi_path_with_suffix(&file->path, "-wal.old").text);
    else
        (void)fwi_os_remove(log.text);
    (void)fwi_os_remove(fwi_path_with_suffix(&file->path, "-shm").text);
    (void)fwi_os_remove(fwi_path_with_suffix(&file->path, "-lock").text);
}
