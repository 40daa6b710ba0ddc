#include "io/folder.h"

#include "base/error.h"
#include "io/file.h"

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

typedef struct collector {
    const char *folder;
    bool (*wanted)(const char *name);
    const fw_allocator *allocator;
    fwi_listing *listing;
    bool started, out_of_memory;
} collector;

static bool collect(void *user, const char *name)
{
    collector *c = user;
    c->started = true;
    c->out_of_memory =
        name[0] != '.' && c->wanted(name) && !add(c->listing, c->folder, name, c->allocator);
    return !c->out_of_memory;
}

fw_result fwi_folder_list(const char *folder, bool (*wanted)(const char *name),
                          const fw_allocator *allocator, fwi_listing *out, fw_error *error)
{
    *out = (fwi_listing){0};
    collector c = {.folder = folder, .wanted = wanted, .allocator = allocator, .listing = out};
    const fwi_os_code code = fwi_os_list(folder, collect, &c);
    if (code)
        return fwi_path_failure(folder, c.started ? "read" : "open", code, error);
    if (out->count > 1)
        qsort(out->paths.data, out->count, sizeof(char *), compare_paths);
    return c.out_of_memory ? FWI_NO_MEMORY(error, folder) : FW_OK;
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
