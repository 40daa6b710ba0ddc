/* A cache of atlases on disk. It only saves time, so any problem counts as a miss, not an error. */
#ifndef FWI_ATLAS_CACHE_H
#define FWI_ATLAS_CACHE_H

#include "assets/texture/atlas.h"

typedef struct fwi_cache_entry {
    const char *folder;
    uint64_t key;
    uint8_t *notes; /* the caller's bytes, stored with the atlas */
    uint32_t note_bytes;
} fwi_cache_entry;

/* Returns NULL for a miss. A hit fills in the notes. Release the atlas with one fwi_free(). */
fw_atlas *fwi_atlas_cache_fetch(const fwi_cache_entry *entry, const fw_allocator *allocator);

void fwi_atlas_cache_store(const fwi_cache_entry *entry, const fw_atlas *atlas,
                           const fw_allocator *allocator);

#endif
