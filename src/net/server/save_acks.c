#include "net/server/save_acks.h"

void fwi_save_acks_add_edit(fwi_save_acks *acks, bool accepted, uint64_t mark)
{
    acks->edits++;
    acks->accepted += accepted;
    fwi_save_acks_await(acks, mark);
}

void fwi_save_acks_await(fwi_save_acks *acks, uint64_t mark)
{
    /* When the list is full its last entry is replaced, which only delays an acknowledgement. */
    acks->count += acks->count < FWI_MAX_AWAITED_MARKS;
    acks->awaited[acks->count - 1] = (struct fwi_awaited_mark){mark, acks->edits, acks->accepted};
}

void fwi_save_acks_send(fwi_save_acks *acks, uint64_t mark, fwi_update_queue *updates)
{
    uint32_t saved = 0;
    while (saved < acks->count && acks->awaited[saved].mark <= mark)
        saved++;
    if (saved == 0)
        return;
    fwi_writer *out = fwi_update_add(updates, FWI_ITEM_SAVED);
    fwi_put_count(out, acks->awaited[saved - 1].edits);
    fwi_put_count(out, acks->awaited[saved - 1].accepted);
    acks->count -= saved;
    memmove(acks->awaited, acks->awaited + saved, acks->count * sizeof *acks->awaited);
}
