#include "io/folder.h"

#include "base/error.h"
#include "io/file.h"

#include <dirent.h>
#include <errno.h>

static bool add(fwi_listing *listing, const char *folder, const char *name,
                const fw_allocator *allocator)
{
    if (!fwi_reserve(allocator, &listing->paths, (listing->count + 1) * sizeof(char *)))
        return false;
    const size_t length = strlen(folder), size = length + strlen(name) + 2;
    char *path = fwi_alloc(allocator, size);
    if (!path)
        return false;
    (void)snprintf(path, size, "%s%s%s", folder, folder[length - 1] == '/' ? "" : "/", name);
    if (fwi_path_is_folder(path))
        fwi_free(*allocator, path);
    else
        ((char **)listing->paths.data)[listing->count++] = path;
    return true;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

fw_result fwi_folder_list(const char *folder, bool (*wanted)(const char *name),
                          const fw_allocator *allocator, fwi_listing *out, fw_error *error)
{
    *out = (fwi_listing){0};
    DIR *stream = opendir(folder);
    if (!stream)
        return fwi_path_failure(folder, "open", errno, error);
    fw_result result = FW_OK;
    while (result == FW_OK) {
        errno = 0;
        const struct dirent *entry = readdir(stream);
        if (!entry && errno)
            result = fwi_path_failure(folder, "read", errno, error);
        if (!entry)
            break;
        const char *name = entry->d_name;
        if (name[0] != '.' && wanted(name) && !add(out, folder, name, allocator))
            result = FWI_NO_MEMORY(error, folder);
    }
    closedir(stream);
    if (out->count > 1)
        qsort(out->paths.data, out->count, sizeof(char *), compare_paths);
    return result;
}

void fwi_listing_filter(fwi_listing *listing, bool (*wanted)(const char *path),
                        const fw_allocator *allocator)
{
    char **paths = (char **)listing->paths.data;
    size_t kept = 0;
    for (size_t i = 0; i < listing->count; i++) {
        if (wanted(paths[i]))
            paths[kept++] = paths[i];
        else
            fwi_free(*allocator, paths[i]);
    }
    listing->count = kept;
}

void fwi_listing_free(const fwi_listing *listing, const fw_allocator *allocator)
{
    for (size_t i = 0; i < listing->count; i++)
        fwi_free(*allocator, ((char **)listing->paths.data)[i]);
    fwi_free(*allocator, listing->paths.data);
}
