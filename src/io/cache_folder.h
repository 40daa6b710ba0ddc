/* A folder of files named by a hash, which forgets those that were used longest ago. */
#ifndef FWI_CACHE_FOLDER_H
#define FWI_CACHE_FOLDER_H

#include <farwood/base.h>

typedef struct fwi_cache_path {
    char text[4096];
} fwi_cache_path;

/* False if the path would be too long. */
bool fwi_cache_locate(const char *folder, uint64_t key, fwi_cache_path *out_path);

/* Marks a file as just used. */
void fwi_cache_touch(const fwi_cache_path *path);

/* Makes the folder if need be. Writes the file whole, or silently not at all. */
void fwi_cache_write(const char *folder, uint64_t key, const void *bytes, size_t size);

#endif
