#include "io/cache_folder.h"

#include "io/file.h"
#include "io/output.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREFIX "farwood-"
#define SUFFIX ".cache"

enum { KEY_DIGITS = 16, MAX_FILES = 32, MAX_BYTES = 512 << 20 };

bool fwi_cache_locate(const char *folder, uint64_t key, fwi_cache_path *out_path)
{
    const int length = snprintf(out_path->text, sizeof out_path->text,
                                "%s/" PREFIX "%016" PRIx64 SUFFIX, folder, key);
    return length > 0 && (size_t)length < sizeof out_path->text;
}

void fwi_cache_touch(const fwi_cache_path *path)
{
    (void)utimensat(AT_FDCWD, path->text, NULL, 0);
}

/* The host may keep other things in the folder. */
static bool is_ours(const char *name)
{
    const size_t start = strlen(PREFIX);
    return strncmp(name, PREFIX, start) == 0 &&
           strspn(name + start, "0123456789abcdef") == KEY_DIGITS &&
           strcmp(name + start + KEY_DIGITS, SUFFIX) == 0;
}

/* False once the folder is within its bounds, or if nothing can be done. */
static bool evict_one(DIR *folder, const char *spared)
{
    char oldest[sizeof PREFIX SUFFIX + KEY_DIGITS] = "";
    time_t oldest_time = 0;
    uint64_t files = 0, bytes = 0;
    rewinddir(folder);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        struct stat status;
        if (!is_ours(entry->d_name) ||
            fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
            !S_ISREG(status.st_mode))
            continue;
        files++;
        bytes += (uint64_t)status.st_size;
        if (strcmp(entry->d_name, spared) != 0 && (!*oldest || status.st_mtime < oldest_time)) {
            memcpy(oldest, entry->d_name, sizeof oldest);
            oldest_time = status.st_mtime;
        }
    }
    return (files > MAX_FILES || bytes > MAX_BYTES) && *oldest &&
           unlinkat(dirfd(folder), oldest, 0) == 0;
}

static void make_parents(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(path, 0700);
        *slash = '/';
    }
}

void fwi_cache_write(const char *folder, uint64_t key, const void *bytes, size_t size)
{
    fwi_cache_path path;
    if (!fwi_cache_locate(folder, key, &path))
        return;
    make_parents(path.text);
    /* What is there is of no use, and a link would be written through. */
    (void)unlink(path.text);
    if (fwi_output_write(path.text, bytes, size, NULL) != FW_OK)
        return;

    DIR *listing = opendir(folder);
    if (!listing)
        return;
    while (evict_one(listing, fwi_path_name(path.text)))
        continue;
    (void)closedir(listing);
}
