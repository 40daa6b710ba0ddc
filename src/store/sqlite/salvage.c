/*
 * The bytes are those of SQLite's "Database File Format". A row's checksum covers its key, so a row
 * can be verified wherever it is found. The number of its columns tells which table it is from.
 */
#include "store/sqlite/salvage.h"

#include <farwood/save.h>

#include "base/error.h"

enum { INDEX_INTERIOR = 2, TABLE_INTERIOR = 5, INDEX_LEAF = 10, TABLE_LEAF = 13 };
enum { MOST_COLUMNS = 7, LONGEST_VARINT = 9, FIRST_BLOB_TYPE = 12 };

typedef struct salvager {
    fwi_database *db;
    uint64_t page_count;
    uint8_t *is_free; /* for each page. A free page may still hold rows that were dropped. */
    fwi_buffer payload;
    fwi_row_visitor visit;
    void *user;
    fw_result result;
    fw_error *error;
} salvager;

static void fail(salvager *s, fwi_os_code code)
{
    if (code && s->result == FW_OK)
        s->result = fwi_system_failure(s->db->name, code, "read", s->error);
}

static void read_page(const salvager *s, uint64_t number, uint8_t *out)
{
    fwi_pager_read_raw_page(s->db->sql.pager, number, out);
}

static uint64_t get_varint(fwi_reader *in)
{
    uint64_t value = 0;
    for (int i = 1; i < LONGEST_VARINT; i++) {
        const uint64_t byte = fwi_get_fixed(in, 1);
        value = value << 7 | (byte & 127);
        if (byte < 128)
            return value;
    }
    return value << 8 | fwi_get_fixed(in, 1);
}

static uint64_t size_of_type(uint64_t type)
{
    static const uint8_t sizes[FIRST_BLOB_TYPE] = {0, 1, 2, 3, 4, 6, 8, 8};
    return type < FIRST_BLOB_TYPE ? sizes[type] : (type - FIRST_BLOB_TYPE) / 2;
}

typedef struct columns {
    uint64_t types[MOST_COLUMNS];
    size_t header_size;
    fwi_row_table table;
} columns;

/* False unless the header is that of a row of ours, with a payload of that size. */
static bool read_columns(fwi_reader in, uint64_t payload_size, columns *out)
{
    const size_t start = in.left;
    uint64_t total = out->header_size = (size_t)get_varint(&in);
    int count = 0;
    while (!in.failed && count < MOST_COLUMNS && start - in.left < out->header_size)
        total += size_of_type(out->types[count++] = get_varint(&in) % (UINT64_C(1) << 32));
    out->table = count == MOST_COLUMNS ? FWI_RECORDS : count == 4 ? FWI_PARTS : FWI_VALUES;
    const int texts = out->table != FWI_RECORDS;
    return !in.failed && start - in.left == out->header_size && total == payload_size &&
           count == texts + fwi_row_numbers(out->table) + 2 &&
           out->types[count - 1] > FIRST_BLOB_TYPE &&
           (!texts || size_of_type(out->types[0]) <= FW_MAX_SAVE_KEY);
}

static int64_t get_integer(fwi_reader *in, uint64_t type)
{
    const size_t size = (size_t)size_of_type(type);
    const uint8_t *bytes = fwi_get_bytes(in, size);
    if (!bytes || size == 0 || size > 8)
        return type == 9;
    const uint64_t sign = UINT64_C(1) << (8 * size - 1);
    return (int64_t)((fwi_get_big(bytes, size) ^ sign) - sign);
}

static void take_row(salvager *s, const columns *c, fwi_reader in)
{
    char text[FW_MAX_SAVE_KEY + 1] = "";
    fwi_row row = {c->table, text, {0}};
    const uint64_t *type = c->types;
    (void)fwi_get_bytes(&in, c->header_size);
    if (c->table != FWI_RECORDS) {
        const size_t length = (size_t)size_of_type(*type++);
        const uint8_t *bytes = fwi_get_bytes(&in, length);
        if (bytes)
            memcpy(text, bytes, length);
    }
    for (int i = 0; i < fwi_row_numbers(c->table); i++)
        row.numbers[i] = get_integer(&in, *type++);
    const int64_t checksum = get_integer(&in, *type);
    const fwi_stored_row stored = {checksum, in.bytes, in.left};
    if (!in.failed && s->result == FW_OK && fwi_row_is_sound(&row, &stored))
        s->result = s->visit(s->user, &row, &stored, s->error);
}

/* How much of a payload lies in its cell. The rest is in a chain of overflow pages. */
static uint64_t local_size(uint64_t size, bool in_table)
{
    const uint64_t most = in_table ? FWI_PAGE - 35 : (FWI_PAGE - 12) * 64 / 255 - 23;
    const uint64_t least = (FWI_PAGE - 12) * 32 / 255 - 23;
    if (size <= most)
        return size;
    const uint64_t filling = least + (size - least) % (FWI_PAGE - 4);
    return filling <= most ? filling : least;
}

/* `in` starts at the cell's size. */
static void take_cell(salvager *s, fwi_reader in, bool in_table)
{
    const uint64_t size = get_varint(&in), local = local_size(size, in_table);
    if (in_table)
        (void)get_varint(&in); /* the row's id */
    columns c;
    if (size > s->page_count * FWI_PAGE || !read_columns(in, size, &c))
        return;
    const uint8_t *start = fwi_get_bytes(&in, local + (local < size ? 4 : 0));
    if (!start)
        return;
    if (!fwi_reserve(s->db->allocator, &s->payload, (size_t)size)) {
        fail(s, FWI_OS_NO_MEMORY);
        return;
    }
    uint8_t *payload = memcpy(s->payload.data, start, (size_t)local), page[FWI_PAGE];
    uint64_t next = local < size ? fwi_get_big(start + local, 4) : 0;
    for (uint64_t done = local; done < size; done += FWI_PAGE - 4) {
        if (next == 0 || next > s->page_count)
            return;
        read_page(s, next - 1, page);
        memcpy(payload + done, page + 4, size - done < FWI_PAGE - 4 ? size - done : FWI_PAGE - 4);
        next = fwi_get_big(page, 4);
    }
    take_row(s, &c, (fwi_reader){payload, (size_t)size, false});
}

/* The cells that a page lists, or -1 if that list makes no sense. */
static int count_cells(const uint8_t *page, const uint8_t **out_pointers)
{
    const int type = page[0], header = type == INDEX_LEAF || type == TABLE_LEAF ? 8 : 12;
    const int count = (int)fwi_get_big(page + 3, 2), end = header + 2 * count;
    *out_pointers = page + header;
    bool sound =
        (header == 8 || type == INDEX_INTERIOR || type == TABLE_INTERIOR) && end < FWI_PAGE;
    for (int i = 0; sound && i < count; i++) {
        const int at = (int)fwi_get_big(*out_pointers + 2 * i, 2);
        sound = at >= end && at <= FWI_PAGE - 4;
    }
    return sound ? count : -1;
}

static void take_listed_cells(salvager *s, const uint8_t *page)
{
    const uint8_t *pointers;
    const int count = count_cells(page, &pointers);
    for (int i = 0; page[0] != TABLE_INTERIOR && i < count; i++) {
        const size_t at = fwi_get_big(pointers + 2 * i, 2) + (page[0] == INDEX_INTERIOR ? 4 : 0);
        take_cell(s, (fwi_reader){page + at, FWI_PAGE - at, false}, page[0] == TABLE_LEAF);
    }
}

/* Searches from the end, since what lies before a page's cells may be left over from earlier ones.
 */
static void take_unlisted_cells(salvager *s, const uint8_t *page)
{
    if (count_cells(page, &(const uint8_t *){NULL}) > 0)
        return;
    for (size_t at = FWI_PAGE; at-- > 0;)
        for (int in_table = 0; page[at] && in_table < 2; in_table++)
            take_cell(s, (fwi_reader){page + at, FWI_PAGE - at, false}, in_table);
}

static void mark_free_pages(const salvager *s)
{
    uint8_t page[FWI_PAGE];
    read_page(s, 0, page);
    if (fwi_get_big(page + FWI_HEADER_APPLICATION_ID, 4) != FWI_APPLICATION_ID)
        return;
    uint64_t trunk = fwi_get_big(page + FWI_HEADER_FREE_LIST, 4);
    for (; trunk > 0 && trunk <= s->page_count && !s->is_free[trunk - 1];
         trunk = fwi_get_big(page, 4)) {
        read_page(s, trunk - 1, page);
        const uint64_t count = fwi_get_big(page + 4, 4);
        if (count > FWI_PAGE / 4 - 2)
            return;
        s->is_free[trunk - 1] = true;
        for (uint64_t i = 0; i < count; i++) {
            const uint64_t leaf = fwi_get_big(page + 8 + 4 * i, 4);
            if (leaf > 0 && leaf <= s->page_count)
                s->is_free[leaf - 1] = true;
        }
    }
}

fw_result fwi_salvage(fwi_database *db, fwi_row_visitor visit, void *user, fw_error *error)
{
    salvager s = {.db = db, .visit = visit, .user = user, .error = error};
    fw_error cause;
    s.result = fwi_read_begin(&db->transactions, &cause);
    if (s.result != FW_OK)
        return FWI_FAIL(error, s.result, "%s: cannot read: %s", db->name, cause.message);
    s.page_count = fwi_pager_raw_page_count(db->sql.pager);
    s.is_free = fwi_alloc_zeroed(db->allocator, (size_t)s.page_count);
    if (s.is_free)
        mark_free_pages(&s);
    fail(&s, s.is_free ? 0 : FWI_OS_NO_MEMORY);
    for (int pass = 0; pass < 2; pass++) {
        for (uint64_t number = 1; s.is_free && s.result == FW_OK && number < s.page_count;
             number++) {
            uint8_t page[FWI_PAGE];
            read_page(&s, number, page);
            if (!s.is_free[number])
                (pass == 0 ? take_listed_cells : take_unlisted_cells)(&s, page);
        }
    }
    fwi_read_end(&db->transactions);
    fwi_free(*db->allocator, s.is_free);
    fwi_free(*db->allocator, s.payload.data);
    return s.result;
}
