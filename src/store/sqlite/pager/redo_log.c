/* docs/formats/save.md specifies these bytes. */
#include "store/sqlite/pager/redo_log.h"

#include "os/file.h"
#include "store/sqlite/pager/checksum.h"

/* Each entry has a sector of its own. */
enum { ENTRY_BYTES = FWI_PAGE / 2, CHECKED_BYTES = 44 };
enum { NUMBERS_PER_PAGE = FWI_PAGE / sizeof(uint32_t), PAGES_PER_WRITE = 16 };

static const uint8_t magic[8] = {'F', 'a', 'r', 'w', 'o', 'o', 'd', '2'};

static fwi_log_entry decode_entry(const uint8_t *bytes, uint64_t page)
{
    const fwi_log_entry entry = {true,
                                 (uint32_t)fwi_get_big(bytes + 8, 4),
                                 (uint32_t)fwi_get_big(bytes + 12, 4),
                                 fwi_get_big(bytes + 16, 8),
                                 fwi_get_big(bytes + 24, 8),
                                 (uint32_t)fwi_get_big(bytes + 32, 4),
                                 fwi_get_big(bytes + 36, 8)};
    const bool sound =
        memcmp(bytes, magic, sizeof magic) == 0 &&
        fwi_get_big(bytes + CHECKED_BYTES, 8) == fwi_checksum(page, bytes, CHECKED_BYTES) &&
        entry.database_bytes <= page * FWI_PAGE && entry.first_page <= page &&
        fwi_log_pages(entry.page_count) <= page - entry.first_page;
    return sound ? entry : (fwi_log_entry){0};
}

static void encode_entry(const fwi_log_entry *entry, uint64_t page, uint8_t *bytes)
{
    memcpy(bytes, magic, sizeof magic);
    fwi_put_big(bytes + 8, entry->from_stamp, 4);
    fwi_put_big(bytes + 12, entry->to_stamp, 4);
    fwi_put_big(bytes + 16, entry->database_bytes, 8);
    fwi_put_big(bytes + 24, entry->first_page, 8);
    fwi_put_big(bytes + 32, entry->page_count, 4);
    fwi_put_big(bytes + 36, entry->checksum, 8);
    fwi_put_big(bytes + CHECKED_BYTES, fwi_checksum(page, bytes, CHECKED_BYTES), 8);
}

fwi_os_code fwi_trailer_read(fwi_os_file handle, uint64_t file_bytes, fwi_trailer *out)
{
    *out = (fwi_trailer){0};
    if (file_bytes < 2 * FWI_PAGE)
        return 0;
    const uint64_t page = file_bytes / FWI_PAGE - 1;
    uint8_t bytes[FWI_PAGE];
    const fwi_os_code code = fwi_os_read_at(handle, bytes, sizeof bytes, page * FWI_PAGE);
    for (size_t i = 0; !code && i < FWI_COUNT(out->entries); i++)
        out->entries[i] = decode_entry(bytes + i * ENTRY_BYTES, page);
    return code;
}

fwi_os_code fwi_trailer_write(fwi_os_file handle, uint64_t page, const fwi_trailer *trailer)
{
    uint8_t bytes[FWI_PAGE] = {0};
    for (size_t i = 0; i < FWI_COUNT(trailer->entries); i++)
        if (trailer->entries[i].valid)
            encode_entry(&trailer->entries[i], page, bytes + i * ENTRY_BYTES);
    return fwi_os_write_at(handle, bytes, sizeof bytes, page * FWI_PAGE);
}

bool fwi_trailers_are_equal(const fwi_trailer *a, const fwi_trailer *b)
{
    bool equal = true;
    for (size_t i = 0; i < FWI_COUNT(a->entries); i++) {
        const fwi_log_entry *x = &a->entries[i], *y = &b->entries[i];
        equal &= x->valid == y->valid && x->to_stamp == y->to_stamp && x->checksum == y->checksum;
    }
    return equal;
}

/* A log starts with the numbers of its pages. */
static void make_log_page(const fwi_pages *pages, uint64_t index, uint8_t *out)
{
    const uint64_t list_pages = fwi_log_pages(pages->count) - pages->count;
    if (index >= list_pages) {
        memcpy(out, fwi_pages_find(pages, fwi_pages_number(pages, (uint32_t)(index - list_pages))),
               FWI_PAGE);
        return;
    }
    memset(out, 0, FWI_PAGE);
    const uint32_t first = (uint32_t)index * NUMBERS_PER_PAGE;
    for (uint32_t i = 0; i < NUMBERS_PER_PAGE && first + i < pages->count; i++)
        fwi_put_big(out + 4 * i, fwi_pages_number(pages, first + i), 4);
}

fwi_os_code fwi_log_write(fwi_os_file handle, const fwi_pages *pages, fwi_log_entry *entry)
{
    uint8_t *run = fwi_alloc(pages->allocator, PAGES_PER_WRITE * FWI_PAGE);
    const uint64_t total = fwi_log_pages(pages->count);
    entry->page_count = pages->count;
    entry->checksum = 0;
    fwi_os_code code = run ? 0 : FWI_OS_NO_MEMORY;
    for (uint64_t first = 0; !code && first < total; first += PAGES_PER_WRITE) {
        size_t count = 0;
        for (; count < PAGES_PER_WRITE && first + count < total; count++) {
            make_log_page(pages, first + count, run + count * FWI_PAGE);
            entry->checksum = fwi_page_checksum(entry->checksum, run + count * FWI_PAGE);
        }
        code =
            fwi_os_write_at(handle, run, count * FWI_PAGE, (entry->first_page + first) * FWI_PAGE);
    }
    fwi_free(*pages->allocator, run);
    return code;
}

fwi_os_code fwi_log_read(fwi_os_file handle, const fwi_log_entry *entry, fwi_pages *pages,
                         bool *out_whole)
{
    const uint64_t total = fwi_log_pages(entry->page_count);
    uint8_t *log = fwi_alloc(pages->allocator, total * FWI_PAGE);
    if (!log)
        return FWI_OS_NO_MEMORY;
    fwi_os_code code = fwi_os_read_at(handle, log, total * FWI_PAGE, entry->first_page * FWI_PAGE);
    uint64_t checksum = 0;
    for (uint64_t i = 0; !code && i < total; i++)
        checksum = fwi_page_checksum(checksum, log + i * FWI_PAGE);
    bool whole = checksum == entry->checksum;
    for (uint32_t i = 0; !code && i < entry->page_count; i++)
        whole &= fwi_get_big(log + 4 * (size_t)i, 4) < fwi_pages_for(entry->database_bytes);
    *out_whole = whole;

    const uint8_t *changed = log + (total - entry->page_count) * FWI_PAGE;
    for (size_t i = 0; !code && whole && i < entry->page_count; i++)
        if (!fwi_pages_put(pages, (uint32_t)fwi_get_big(log + 4 * i, 4), changed + i * FWI_PAGE))
            code = FWI_OS_NO_MEMORY;
    fwi_free(*pages->allocator, log);
    return code;
}
