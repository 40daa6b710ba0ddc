/* Tells one client which of its edits are durable. Marks are those of fw_server_mark(). */
#ifndef FWI_NET_SERVER_SAVE_ACKS_H
#define FWI_NET_SERVER_SAVE_ACKS_H

#include "net/server/update_queue.h"

enum { FWI_MAX_AWAITED_MARKS = 16 };

/* Start from {0}. */
typedef struct fwi_save_acks {
    uint64_t edits, accepted; /* how many the server has answered, and accepted, so far */
    /* The counts that are acknowledged once `mark` is saved, oldest first. */
    struct fwi_awaited_mark {
        uint64_t mark, edits, accepted;
    } awaited[FWI_MAX_AWAITED_MARKS];
    uint32_t count;
} fwi_save_acks;

/* Counts an edit that was answered, and awaits `mark` for it. */
void fwi_save_acks_add_edit(fwi_save_acks *acks, bool accepted, uint64_t mark);

/* Has all the edits so far acknowledged once `mark` is saved. */
void fwi_save_acks_await(fwi_save_acks *acks, uint64_t mark);

/* Acknowledges the edits that awaited `mark` or an earlier one. */
void fwi_save_acks_send(fwi_save_acks *acks, uint64_t mark, fwi_update_queue *updates);

#endif
