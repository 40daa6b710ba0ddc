/* Fetches the parts of a server's world that the cache lacks, and creates the world from them. */
#ifndef FWI_NET_CLIENT_DOWNLOAD_H
#define FWI_NET_CLIENT_DOWNLOAD_H

#include "net/client/part_cache.h"

typedef struct fwi_download {
    const fw_client_desc *desc;
    fwi_part *parts;
    uint32_t count, missing;
    uint64_t wanted_bytes, fetched_bytes, cached_bytes;
    double progress; /* from 0 to 1 */
} fwi_download;

void fwi_download_init(fwi_download *download, const fw_client_desc *desc);

/* Frees the parts, and keeps the figures. */
void fwi_download_release(fwi_download *download);

/*
 * Reads the list of parts that ends a welcome, and appends a bit for each part to `request`. With
 * `has_world` it requests none. `server` is any text that tells servers apart in the cache.
 */
fw_result fwi_download_read_list(fwi_download *download, const char *server, bool has_world,
                                 fwi_reader *in, fwi_writer *request, fw_error *error);
fw_result fwi_download_read_part(fwi_download *download, fwi_reader *in, fw_error *error);

/*
 * Call it once no part is missing. The caller destroys `*out_world`, even after a failure. The
 * message may hold the server's text.
 */
fw_result fwi_download_create_world(fwi_download *download, fw_world **out_world,
                                    fw_view_desc *out_view, fw_error *error);

#endif
