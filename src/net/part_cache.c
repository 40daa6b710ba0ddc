/* Keeps the large parts of servers' worlds between visits. Any failure only costs a download. */
#include "net/client.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SMALLEST_KEPT = 4096, PATH_BYTES = 4096 };

bool fwi_part_matches(const fwi_part *part, const void *bytes)
{
    uint8_t hash[FWI_KEY_BYTES];
    crypto_generichash(hash, sizeof hash, bytes, part->size, NULL, 0);
    return memcmp(hash, part->hash, sizeof hash) == 0;
}

static bool path_of(const fw_client_desc *desc, const fwi_part *part, const char *suffix, char *out)
{
    char hex[2 * FWI_KEY_BYTES + 1];
    sodium_bin2hex(hex, sizeof hex, part->hash, sizeof part->hash);
    return desc->cache_folder && *desc->cache_folder && part->size >= SMALLEST_KEPT &&
           snprintf(out, PATH_BYTES, "%s/%s%s", desc->cache_folder, hex, suffix) < PATH_BYTES;
}

bool fwi_part_recall(const fw_client_desc *desc, fwi_part *part)
{
    char path[PATH_BYTES];
    struct stat status;
    if (!path_of(desc, part, "", path) || stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        (uint64_t)status.st_size != part->size)
        return false;
    FILE *file = fopen(path, "rb");
    void *bytes = file ? fwi_alloc(&desc->allocator, part->size) : NULL;
    if (bytes && fread(bytes, part->size, 1, file) == 1 && fwi_part_matches(part, bytes))
        part->bytes = bytes;
    else
        fwi_free(desc->allocator, bytes);
    if (file)
        (void)fclose(file);
    return part->bytes != NULL;
}

static void make_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(path, 0777);
        *slash = '/';
    }
}

void fwi_part_keep(const fw_client_desc *desc, const fwi_part *part)
{
    char path[PATH_BYTES], draft[PATH_BYTES], suffix[16];
    (void)snprintf(suffix, sizeof suffix, ".%08x", randombytes_random());
    if (!path_of(desc, part, "", path) || !path_of(desc, part, suffix, draft))
        return;
    make_folders(draft);
    FILE *file = fopen(draft, "wbx");
    const bool written = file && fwrite(part->bytes, part->size, 1, file) == 1;
    if (file && fclose(file) == 0 && written && rename(draft, path) == 0)
        return;
    fw_error line;
    fwi_explain(&line, "%s: cannot keep the server's files: %s", desc->cache_folder,
                strerror(errno));
    if (desc->logger.warn)
        desc->logger.warn(desc->logger.user, line.message);
    if (file)
        (void)unlink(draft);
}
