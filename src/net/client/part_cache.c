#include "net/client/part_cache.h"

#include "base/error.h"
#include "os/atomic_file.h"

#include <sodium.h>

#define LIST_SUFFIX ".list"

enum {
    SMALLEST_KEPT = 4096,
    HASH_DIGITS = 2 * FWI_KEY_BYTES,
    LONGEST_SUFFIX = sizeof LIST_SUFFIX + FWI_ATOMIC_SUFFIX_LENGTH /* a list's temporary file */
};

/* Parts are checked against their hashes when read, so writing need not wait for the disk. */
static const fwi_atomic_options cache_writing = {
    .privacy = FWI_OS_PRIVATE, .make_folders = true, .skip_sync = true};

bool fwi_part_matches(const fwi_part *part, const void *bytes)
{
    uint8_t hash[FWI_KEY_BYTES];
    crypto_generichash(hash, sizeof hash, bytes, part->size, NULL, 0);
    return memcmp(hash, part->hash, sizeof hash) == 0;
}

static bool locate(const fw_client_desc *desc, const uint8_t *hash, const char *suffix, char *out)
{
    char digits[HASH_DIGITS + 1];
    sodium_bin2hex(digits, sizeof digits, hash, FWI_KEY_BYTES);
    return snprintf(out, FWI_PATH_BYTES, "%s/%s%s", desc->cache_folder, digits, suffix) <
           FWI_PATH_BYTES;
}

static int compare_hashes(const void *a, const void *b)
{
    return memcmp(a, b, FWI_KEY_BYTES);
}

/* `hashes` are sorted. */
static bool is_listed(const fwi_writer *hashes, const uint8_t *hash)
{
    return bsearch(hash, hashes->buffer.data, hashes->size / FWI_KEY_BYTES, FWI_KEY_BYTES,
                   compare_hashes) != NULL;
}

/* Deletes the parts that only the old list has, and writes the new list in its place. */
static void replace_list(const fw_client_desc *desc, const uint8_t *list_id,
                         const fwi_writer *hashes)
{
    char list_path[FWI_PATH_BYTES], path[FWI_PATH_BYTES];
    if (!locate(desc, list_id, LIST_SUFFIX, list_path))
        return;
    FILE *old = fopen(list_path, "rb");
    for (uint8_t hash[FWI_KEY_BYTES]; old && fread(hash, sizeof hash, 1, old) == 1;)
        if (!is_listed(hashes, hash) && locate(desc, hash, "", path))
            (void)fwi_os_remove(path);
    if (old)
        (void)fclose(old);
    (void)fwi_atomic_write(list_path, hashes->buffer.data, hashes->size, cache_writing);
}

typedef struct cached_file {
    int64_t used_at;
    uint64_t bytes;
    char name[HASH_DIGITS + LONGEST_SUFFIX];
} cached_file;

static int compare_newest_first(const void *a, const void *b)
{
    const int64_t x = ((const cached_file *)a)->used_at, y = ((const cached_file *)b)->used_at;
    return (x < y) - (x > y);
}

/* The host may keep other things in the folder. Temporary files that a crash has left are ours. */
static bool read_hash(const char *name, uint8_t *out_hash)
{
    return strspn(name, "0123456789abcdef") == HASH_DIGITS &&
           (!name[HASH_DIGITS] || name[HASH_DIGITS] == '.') &&
           strlen(name) < HASH_DIGITS + LONGEST_SUFFIX &&
           sodium_hex2bin(out_hash, FWI_KEY_BYTES, name, HASH_DIGITS, NULL, NULL, NULL) == 0;
}

typedef struct eviction {
    const char *folder;
    const fwi_writer *hashes;
    fwi_writer others; /* of cached_file */
} eviction;

static bool path_in(const char *folder, const char *name, fwi_path *out)
{
    return snprintf(out->text, sizeof out->text, "%s/%s", folder, name) < FWI_PATH_BYTES;
}

static bool note_unlisted_file(void *user, const char *name)
{
    eviction *e = user;
    uint8_t hash[FWI_KEY_BYTES];
    fwi_path path;
    fwi_os_info info;
    if (!read_hash(name, hash) || (!name[HASH_DIGITS] && is_listed(e->hashes, hash)) ||
        !path_in(e->folder, name, &path) || fwi_os_inspect_link(path.text, &info) != 0 ||
        info.kind != FWI_OS_REGULAR_FILE)
        return true;
    cached_file file = {info.modified, info.size > SMALLEST_KEPT ? info.size : SMALLEST_KEPT, ""};
    memcpy(file.name, name, strlen(name));
    fwi_put_bytes(&e->others, &file, sizeof file);
    return true;
}

/* Leaves at most `room` bytes of files beside the listed parts: those that were used last. */
static void evict(const fw_client_desc *desc, const fwi_writer *hashes, uint64_t room)
{
    eviction e = {desc->cache_folder, hashes, {.allocator = &desc->allocator}};
    (void)fwi_os_list(e.folder, note_unlisted_file, &e);
    cached_file *files = e.others.buffer.data;
    const size_t count = e.others.size / sizeof *files;
    if (count > 0)
        qsort(files, count, sizeof *files, compare_newest_first);
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        fwi_path path;
        total += files[i].bytes;
        if (total > room && path_in(e.folder, files[i].name, &path))
            (void)fwi_os_remove(path.text);
    }
    fwi_free(desc->allocator, files);
}

/*
 * A world whose large parts have the names and sizes of an earlier world of the same server is a
 * new version of that world. So the list of its parts is filed under those, and replaces the old.
 */
void fwi_part_cache_prepare(const fw_client_desc *desc, const char *server, fwi_part *parts,
                            uint32_t count)
{
    if (!desc->cache_folder || !*desc->cache_folder)
        return;
    fwi_writer hashes = {.allocator = &desc->allocator}, layout = hashes;
    uint64_t room = desc->cache_mb * UINT64_C(1000000);
    fwi_put_text(&layout, server);
    for (fwi_part *part = parts; part < parts + count; part++) {
        const uint64_t cost = part->size + FWI_KEY_BYTES;
        part->cacheable = part->size >= SMALLEST_KEPT && cost <= room;
        if (!part->cacheable)
            continue;
        room -= cost;
        fwi_put_bytes(&hashes, part->hash, sizeof part->hash);
        if (strcmp(part->name, "world") != 0) { /* that part changes size with any setting */
            fwi_put_text(&layout, part->name);
            fwi_put_count(&layout, part->size);
        }
    }
    if (hashes.size > 0 && !hashes.failed && !layout.failed) {
        uint8_t list_id[FWI_KEY_BYTES];
        crypto_generichash(list_id, sizeof list_id, layout.buffer.data, layout.size, NULL, 0);
        qsort(hashes.buffer.data, hashes.size / FWI_KEY_BYTES, FWI_KEY_BYTES, compare_hashes);
        replace_list(desc, list_id, &hashes);
        evict(desc, &hashes, room);
    }
    fwi_free(desc->allocator, hashes.buffer.data);
    fwi_free(desc->allocator, layout.buffer.data);
}

bool fwi_part_cache_load(const fw_client_desc *desc, fwi_part *part)
{
    char path[FWI_PATH_BYTES];
    fwi_os_info info;
    if (!part->cacheable || !locate(desc, part->hash, "", path) ||
        fwi_os_inspect(path, &info) != 0 || info.kind != FWI_OS_REGULAR_FILE ||
        info.size != part->size)
        return false;
    FILE *file = fopen(path, "rb");
    void *bytes = file ? fwi_alloc(&desc->allocator, part->size) : NULL;
    if (bytes && fread(bytes, part->size, 1, file) == 1 && fwi_part_matches(part, bytes)) {
        part->bytes = bytes;
        (void)fwi_os_touch(path); /* eviction goes by this time */
    } else {
        fwi_free(desc->allocator, bytes);
    }
    if (file)
        (void)fclose(file);
    return part->bytes != NULL;
}

void fwi_part_cache_store(const fw_client_desc *desc, const fwi_part *part)
{
    char path[FWI_PATH_BYTES];
    if (!part->cacheable || !locate(desc, part->hash, "", path))
        return;
    const fwi_os_code code = fwi_atomic_write(path, part->bytes, part->size, cache_writing);
    if (!code)
        return;
    fw_error line;
    fwi_explain(&line, "%s: cannot keep the server's files: %s", desc->cache_folder,
                fwi_os_message(code));
    fwi_warn(&desc->logger, &line);
}
