#include "io/cache_folder.h"

#include "os/atomic_file.h"

#include <inttypes.h>

#define PREFIX "farwood-"
#define SUFFIX ".cache"

enum { KEY_DIGITS = 16, MOST_FILES = 32, MOST_BYTES = 512 << 20 };

bool fwi_cache_locate(const char *folder, uint64_t key, fwi_cache_path *out_path)
{
    const int length = snprintf(out_path->text, sizeof out_path->text,
                                "%s/" PREFIX "%016" PRIx64 SUFFIX, folder, key);
    return length > 0 && (size_t)length < sizeof out_path->text;
}

void fwi_cache_touch(const fwi_cache_path *path)
{
    (void)fwi_os_touch(path->text);
}

/* The host may keep other things in the folder. */
static bool is_ours(const char *name)
{
    const size_t start = strlen(PREFIX);
    return strncmp(name, PREFIX, start) == 0 &&
           strspn(name + start, "0123456789abcdef") == KEY_DIGITS &&
           strcmp(name + start + KEY_DIGITS, SUFFIX) == 0;
}

typedef struct folder_usage {
    const char *folder, *spared_name;
    uint64_t files, bytes;
    fwi_path oldest; /* empty if there is no file but the spared one */
    int64_t oldest_time;
} folder_usage;

static bool count_file(void *user, const char *name)
{
    folder_usage *usage = user;
    fwi_path path;
    fwi_os_info info;
    if (!is_ours(name) ||
        snprintf(path.text, sizeof path.text, "%s/%s", usage->folder, name) >= FWI_PATH_BYTES ||
        fwi_os_inspect_link(path.text, &info) != 0 || info.kind != FWI_OS_REGULAR_FILE)
        return true;
    usage->files++;
    usage->bytes += info.size;
    if (strcmp(name, usage->spared_name) != 0 &&
        (!*usage->oldest.text || info.modified < usage->oldest_time)) {
        usage->oldest = path;
        usage->oldest_time = info.modified;
    }
    return true;
}

/* False once the folder is within its bounds, or if nothing can be done. */
static bool evict_one(const char *folder, const char *spared_name)
{
    folder_usage usage = {.folder = folder, .spared_name = spared_name};
    (void)fwi_os_list(folder, count_file, &usage);
    return (usage.files > MOST_FILES || usage.bytes > MOST_BYTES) && *usage.oldest.text &&
           fwi_os_remove(usage.oldest.text) == 0;
}

void fwi_cache_write(const char *folder, uint64_t key, const void *bytes, size_t size)
{
    fwi_cache_path path;
    if (!fwi_cache_locate(folder, key, &path))
        return;
    (void)fwi_os_remove(path.text); /* the new file must not inherit its permissions */
    if (fwi_atomic_write(path.text, bytes, size, (fwi_atomic_options){.make_folders = true}) != 0)
        return;
    while (evict_one(folder, fwi_path_name(path.text)))
        continue;
}
