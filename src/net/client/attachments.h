/* The host's own bytes for each player, or each entity, that a client shows. */
#ifndef FWI_NET_CLIENT_ATTACHMENTS_H
#define FWI_NET_CLIENT_ATTACHMENTS_H

#include <farwood/client.h>

#include "base/memory.h"

/* Start from zero. */
typedef struct fwi_attachments {
    fwi_buffer by_id; /* in order */
    size_t count;
} fwi_attachments;

/* Finds or makes the attachment of an id, and keeps it through one sweep. NULL when out of memory.
 */
void *fwi_attachments_keep(fwi_attachments *attachments, const fw_client_desc *desc, uint64_t id);

/* Frees those that were not kept since the last sweep. */
void fwi_attachments_sweep(fwi_attachments *attachments, const fw_client_desc *desc);

void fwi_attachments_destroy(fwi_attachments *attachments, const fw_client_desc *desc);

#endif
