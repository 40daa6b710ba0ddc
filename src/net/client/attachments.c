#include "net/client/attachments.h"

typedef struct attachment {
    uint64_t id;
    void *bytes;
    bool is_kept;
} attachment;

void *fwi_attachments_keep(fwi_attachments *attachments, const fw_client_desc *desc, uint64_t id)
{
    const size_t count = attachments->count;
    if (!fwi_reserve(&desc->allocator, &attachments->by_id, (count + 1) * sizeof(attachment)))
        return NULL;
    attachment *all = attachments->by_id.data;
    size_t at = 0;
    for (size_t left = count; left > 0; left /= 2)
        at += all[at + left / 2].id < id ? left - left / 2 : 0;
    if (at == count || all[at].id != id) {
        void *bytes = fwi_alloc_zeroed(&desc->allocator, desc->attachment_size);
        if (!bytes)
            return NULL;
        memmove(all + at + 1, all + at, (count - at) * sizeof *all);
        all[at] = (attachment){.id = id, .bytes = bytes};
        attachments->count++;
    }
    all[at].is_kept = true;
    return all[at].bytes;
}

void fwi_attachments_sweep(fwi_attachments *attachments, const fw_client_desc *desc)
{
    attachment *all = attachments->by_id.data;
    size_t kept = 0;
    for (size_t i = 0; i < attachments->count; i++) {
        if (all[i].is_kept)
            all[kept++] = (attachment){.id = all[i].id, .bytes = all[i].bytes};
        else
            fwi_free(desc->allocator, all[i].bytes);
    }
    attachments->count = kept;
}

void fwi_attachments_destroy(fwi_attachments *attachments, const fw_client_desc *desc)
{
    for (size_t i = 0; i < attachments->count; i++)
        fwi_free(desc->allocator, ((attachment *)attachments->by_id.data)[i].bytes);
    fwi_free(desc->allocator, attachments->by_id.data);
}
