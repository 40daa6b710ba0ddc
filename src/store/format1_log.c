/* Its bytes are those of "The Write-Ahead Log" in SQLite's "Database File Format". */
#include "store/format1_log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HEADER_BYTES = 32, FRAME_HEADER_BYTES = 24, FRAME_BYTES = FRAME_HEADER_BYTES + FWI_PAGE };

#define MAGIC 0x377f0682 /* plus 1 if its checksums read big-endian words */
#define CLAIMED_TIME 0

typedef struct log_reader {
    int descriptor;
    uint8_t header[HEADER_BYTES], frame[FRAME_BYTES];
    uint32_t sums[2];
    bool met_own_page; /* the file has one of the log's pages, as after a checkpoint */
} log_reader;

bool fwi_format1_log_exists(const fwi_save_file *file)
{
    struct stat status;
    return stat(fwi_path_with_suffix(&file->path, "-wal").text, &status) == 0 &&
           status.st_size > HEADER_BYTES;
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

static int read_frame(log_reader *r, uint64_t index)
{
    return fwi_read_at(r->descriptor, r->frame, FRAME_BYTES, HEADER_BYTES + index * FRAME_BYTES);
}

/* Finds the last frame that ends a commit, with all before it sound. */
static int find_end(log_reader *r, uint64_t *out_frames, uint64_t *out_page_count)
{
    int code = fwi_read_at(r->descriptor, r->header, HEADER_BYTES, 0);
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

static int read_pages(log_reader *r, int file, uint64_t frames, uint64_t page_count,
                      fwi_pages *pages)
{
    int code = 0;
    for (uint64_t index = 0; !code && index < frames; index++) {
        code = read_frame(r, index);
        const uint64_t number = fwi_get_big(r->frame, 4) - 1;
        uint8_t placed[FWI_PAGE];
        r->met_own_page |= !code && !fwi_read_at(file, placed, FWI_PAGE, number * FWI_PAGE) &&
                           memcmp(placed, r->frame + FRAME_HEADER_BYTES, FWI_PAGE) == 0;
        if (!code && number < page_count &&
            !fwi_pages_put(pages, (uint32_t)number, r->frame + FRAME_HEADER_BYTES))
            code = ENOMEM;
    }
    return code;
}

static double seconds_between(struct statx_timestamp from, struct statx_timestamp to)
{
    return (double)(to.tv_sec - from.tv_sec) + ((double)to.tv_nsec - from.tv_nsec) * 1e-9;
}

/*
 * Release 1 changes the file only to put the log's pages in it. So any other change after the log's
 * last was made by the user, who either handled both files at once or restored a backup.
 */
static fwi_log_owner owner_by_times(int file_descriptor, int log_descriptor)
{
    const double moment = 2; /* in seconds */
    const unsigned wanted = STATX_BASIC_STATS | STATX_BTIME;
    struct statx file, log;
    if (statx(file_descriptor, "", AT_EMPTY_PATH, wanted, &file) != 0 ||
        statx(log_descriptor, "", AT_EMPTY_PATH, wanted, &log) != 0 ||
        log.stx_mtime.tv_sec == CLAIMED_TIME)
        return FWI_LOG_OF_THIS_FILE;
    if (seconds_between(log.stx_ctime, file.stx_mtime) > moment &&
        seconds_between(log.stx_ctime, file.stx_ctime) > moment)
        return FWI_LOG_OF_ANOTHER;
    const double later = seconds_between(log.stx_ctime, file.stx_ctime);
    const bool log_was_handled = seconds_between(log.stx_mtime, log.stx_ctime) != 0 ||
                                 seconds_between(log.stx_btime, file.stx_btime) >= 0;
    return later <= (log_was_handled ? moment : 0) || file.stx_nlink > 1 ? FWI_LOG_OF_THIS_FILE
                                                                         : FWI_LOG_IN_DOUBT;
}

int fwi_format1_log_apply(fwi_pager *pager, fwi_log_owner *out_owner)
{
    const fwi_path path = fwi_path_with_suffix(&pager->file.path, "-wal");
    log_reader r = {.descriptor = open(path.text, O_RDONLY | O_CLOEXEC)};
    if (r.descriptor < 0)
        return errno;
    fwi_pages pages = {.allocator = pager->logged.allocator};
    uint64_t frames = 0, page_count = 0;
    uint8_t header[FWI_HEADER_BYTES];
    int code = find_end(&r, &frames, &page_count);
    *out_owner = FWI_LOG_OF_ANOTHER;
    if (!code && page_count <= fwi_pages_for(pager->size) + frames) {
        code = read_pages(&r, pager->file.descriptor, frames, page_count, &pages);
        *out_owner = r.met_own_page || frames == 0
                         ? FWI_LOG_OF_THIS_FILE
                         : owner_by_times(pager->file.descriptor, r.descriptor);
    }
    close(r.descriptor);
    if (!code)
        code = fwi_pager_read(pager, false, header, sizeof header, 0);

    /* Format 1 never changes this number, and the copies that release 1 makes have another. */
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
    const int log = open(fwi_path_with_suffix(&file->path, "-wal").text, O_RDONLY | O_CLOEXEC);
    if (log < 0)
        return;
    if (futimens(log, (const struct timespec[]){{0, UTIME_OMIT}, {CLAIMED_TIME, 0}}) == 0)
        (void)fsync(log);
    close(log);
}

void fwi_format1_log_remove(const fwi_save_file *file, bool keep)
{
    const fwi_path log = fwi_path_with_suffix(&file->path, "-wal");
    if (keep && fwi_format1_log_exists(file))
        (void)rename(log.text, fwi_path_with_suffix(&file->path, "-wal.old").text);
    else
        (void)unlink(log.text);
    (void)unlink(fwi_path_with_suffix(&file->path, "-shm").text);
    (void)unlink(fwi_path_with_suffix(&file->path, "-lock").text);
}
