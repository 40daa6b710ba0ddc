#include "net/part_cache.h"

#include "base/error.h"
#include "net/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define LIST_SUFFIX ".list"

enum {
    SMALLEST_KEPT = 4096,
    HASH_DIGITS = 2 * FWI_KEY_BYTES,
    LONGEST_SUFFIX = sizeof LIST_SUFFIX ".XXXXXX" /* that of a list's draft */
};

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
    return snprintf(out, FWI_NET_PATH_BYTES, "%s/%s%s", desc->cache_folder, digits, suffix) <
           FWI_NET_PATH_BYTES;
}

static int compare_hashes(const void *a, const void *b)
{
    return memcmp(a, b, FWI_KEY_BYTES);
}

/* `hashes` ascend. */
static bool is_listed(const fwi_writer *hashes, const uint8_t *hash)
{
    return bsearch(hash, hashes->buffer.data, hashes->size / FWI_KEY_BYTES, FWI_KEY_BYTES,
                   compare_hashes) != NULL;
}

/* Deletes the parts that only the old list has, and writes the new list in its place. */
static void replace_list(const fw_client_desc *desc, const uint8_t *list_id,
                         const fwi_writer *hashes)
{
    char list_path[FWI_NET_PATH_BYTES], path[FWI_NET_PATH_BYTES];
    if (!locate(desc, list_id, LIST_SUFFIX, list_path))
        return;
    FILE *old = fopen(list_path, "rb");
    for (uint8_t hash[FWI_KEY_BYTES]; old && fread(hash, sizeof hash, 1, old) == 1;)
        if (!is_listed(hashes, hash) && locate(desc, hash, "", path))
            (void)unlink(path);
    if (old)
        (void)fclose(old);
    (void)fwi_write_private_file(list_path, hashes->buffer.data, hashes->size, FWI_WRITE_CACHED);
}

typedef struct cached_file {
    time_t used_at;
    uint64_t bytes;
    char name[HASH_DIGITS + LONGEST_SUFFIX];
} cached_file;

static int compare_newest_first(const void *a, const void *b)
{
    const time_t x = ((const cached_file *)a)->used_at, y = ((const cached_file *)b)->used_at;
    return (x < y) - (x > y);
}

/* The host may keep other things in the folder. Drafts that a crash has left are ours. */
static bool read_hash(const char *name, uint8_t *out_hash)
{
    return strspn(name, "0123456789abcdef") == HASH_DIGITS &&
           (!name[HASH_DIGITS] || name[HASH_DIGITS] == '.') &&
           strlen(name) < HASH_DIGITS + LONGEST_SUFFIX &&
           sodium_hex2bin(out_hash, FWI_KEY_BYTES, name, HASH_DIGITS, NULL, NULL, NULL) == 0;
}

/* Leaves at most `room` bytes of files beside the listed parts: those that were used last. */
static void evict(const fw_client_desc *desc, const fwi_writer *hashes, uint64_t room)
{
    DIR *folder = opendir(desc->cache_folder);
    if (!folder)
        return;
    fwi_writer others = {.allocator = &desc->allocator};
    for (const struct dirent *entry; (entry = readdir(folder));) {
        uint8_t hash[FWI_KEY_BYTES];
        struct stat status;
        if (!read_hash(entry->d_name, hash) ||
            (!entry->d_name[HASH_DIGITS] && is_listed(hashes, hash)) ||
            fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
            !S_ISREG(status.st_mode))
            continue;
        const uint64_t size = (uint64_t)status.st_size;
        cached_file file = {status.st_mtime, size > SMALLEST_KEPT ? size : SMALLEST_KEPT, ""};
        memcpy(file.name, entry->d_name, strlen(entry->d_name));
        fwi_put_bytes(&others, &file, sizeof file);
    }
    cached_file *files = others.buffer.data;
    const size_t count = others.size / sizeof *files;
    if (count > 0)
        qsort(files, count, sizeof *files, compare_newest_first);
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total += files[i].bytes;
        if (total > room)
            (void)unlinkat(dirfd(folder), files[i].name, 0);
    }
    fwi_free(desc->allocator, files);
    (void)closedir(folder);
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
        if (strcmp(part->name, "world") != 0) { /* whose size changes with any setting */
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

bool fwi_part_recall(const fw_client_desc *desc, fwi_part *part)
{
    char path[FWI_NET_PATH_BYTES];
    struct stat status;
    if (!part->cacheable || !locate(desc, part->hash, "", path) || stat(path, &status) != 0 ||
        !S_ISREG(status.st_mode) || (uint64_t)status.st_size != part->size)
        return false;
    FILE *file = fopen(path, "rb");
    void *bytes = file ? fwi_alloc(&desc->allocator, part->size) : NULL;
    if (bytes && fread(bytes, part->size, 1, file) == 1 && fwi_part_matches(part, bytes)) {
        part->bytes = bytes;
        (void)utimensat(AT_FDCWD, path, NULL, 0); /* eviction goes by this time */
    } else {
        fwi_free(desc->allocator, bytes);
    }
    if (file)
        (void)fclose(file);
    return part->bytes != NULL;
}

void fwi_part_keep(const fw_client_desc *desc, const fwi_part *part)
{
    char path[FWI_NET_PATH_BYTES];
    if (!part->cacheable || !locate(desc, part->hash, "", path) ||
        fwi_write_private_file(path, part->bytes, part->size, FWI_WRITE_CACHED))
        return;
    fw_error line;
    fwi_explain(&line, "%s: cannot keep the server's files: %s", desc->cache_folder,
                strerror(errno));
    if (desc->logger.warn)
        desc->logger.warn(desc->logger.user, line.message);
}
