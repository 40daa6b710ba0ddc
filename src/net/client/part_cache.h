/*
 * Keeps the large parts of servers' worlds between visits. Any failure only costs a download.
 *
 * A file is named only by its hash, so a server cannot choose a path.
 */
#ifndef FWI_PART_CACHE_H
#define FWI_PART_CACHE_H

#include <farwood/client.h>

#include "codec/description.h"
#include "net/wire/protocol.h"

typedef struct fwi_part {
    char name[FWI_MAX_PART_NAME + 1];
    uint8_t hash[FWI_KEY_BYTES];
    size_t size;
    void *bytes;    /* NULL until it is downloaded or loaded */
    bool cacheable; /* the cache has room for it */
} fwi_part;

/* Whether `bytes` have the part's hash. */
bool fwi_part_matches(const fwi_part *part, const void *bytes);

/*
 * Chooses the parts of a world that the cache will hold, and makes room for them. `server` is any
 * text that tells servers apart.
 */
void fwi_part_cache_prepare(const fw_client_desc *desc, const char *server, fwi_part *parts,
                            uint32_t count);

/* Sets the part's bytes, from the client's allocator. False if the cache lacks it. */
bool fwi_part_cache_load(const fw_client_desc *desc, fwi_part *part);
void fwi_part_cache_store(const fw_client_desc *desc, const fwi_part *part);

#endif
