/* The files in a folder. */
#ifndef FWI_FOLDER_H
#define FWI_FOLDER_H

#include "base/memory.h"

typedef struct fwi_listing {
    fwi_buffer paths; /* of char *, sorted by their bytes */
    size_t count;
} fwi_listing;

/*
 * Lists the files whose names are `wanted`, but no folders and no names that start with a dot.
 * Free the listing even after a failure.
 */
fw_result fwi_folder_list(const char *folder, bool (*wanted)(const char *name),
                          const fw_allocator *allocator, fwi_listing *out, fw_error *error);

/* Drops the paths that are not `wanted`. */
void fwi_listing_filter(fwi_listing *listing, bool (*wanted)(const char *path),
                        const fw_allocator *allocator);
void fwi_listing_free(const fwi_listing *listing, const fw_allocator *allocator);

static inline const char *fwi_listing_path(const fwi_listing *listing, size_t index)
{
    return ((char *const *)listing->paths.data)[index];
}

#endif
