#include "net/client/pending_edits.h"

#include "base/error.h"

void fwi_pending_add(fwi_pending_edits *pending, const fw_world *world, const fw_edit *edit,
                     fwi_writer *message)
{
    /* The copy is read back from the message, so that it has none of the caller's pointers. */
    const size_t start = message->size;
    fwi_edit_write(edit, message);
    fwi_reader in = {message->buffer.data, message->size, message->failed};
    (void)fwi_get_bytes(&in, start);
    fwi_edit_read(world, &in, &pending->ring[++pending->edits % FW_MAX_PENDING_EDITS]);
}

void fwi_pending_answer(fwi_pending_edits *pending, const char *refusal)
{
    pending->answered++;
    pending->refused = pending->refused << 1 | (refusal != NULL);
    if (refusal) {
        pending->refusals++;
        pending->refusal = refusal;
    }
}

static uint64_t count_accepted(const fwi_pending_edits *pending)
{
    return pending->answered - pending->refusals;
}

void fwi_pending_read_saved(fwi_pending_edits *pending, fwi_reader *in)
{
    const uint64_t edits = fwi_get_count(in, pending->answered - pending->earlier_edits);
    const uint64_t accepted =
        fwi_get_count(in, count_accepted(pending) - pending->earlier_accepted);
    if (in->failed || pending->earlier_edits + edits < pending->saved)
        return;
    pending->saved = pending->earlier_edits + edits;
    pending->settled = pending->earlier_accepted + accepted;
}

void fwi_pending_note_interruption(fwi_pending_edits *pending)
{
    pending->server_may_have_stopped = true;
}

/* A server that has kept running still has the edits that it accepted, saved or not. */
static void report_lost(fwi_pending_edits *pending, bool server_stopped)
{
    const uint64_t unsaved = server_stopped ? count_accepted(pending) - pending->settled : 0;
    const uint64_t count = fwi_pending_count(pending) + unsaved;
    pending->settled += unsaved;
    pending->lost += count;
    if (count == 0)
        return;
    fw_error line;
    fwi_explain(&line, "%llu %s may be lost: the connection ended before the server had saved %s",
                (unsigned long long)count, count == 1 ? "edit" : "edits",
                count == 1 ? "it" : "them");
    fwi_warn(pending->logger, &line);
}

/*
 * Lost edits are not sent again. The server may have made one without answering, or saved one
 * without saying so, and to raise the ground or plant a tree twice would be wrong too.
 */
void fwi_pending_enter(fwi_pending_edits *pending, uint64_t server_run)
{
    report_lost(pending, server_run != pending->server_run);
    while (fwi_pending_count(pending) > 0)
        fwi_pending_answer(pending, FWI_EDIT_LOST);
    pending->server_run = server_run;
    pending->server_may_have_stopped = false;
    pending->earlier_edits = pending->edits;
    pending->earlier_accepted = count_accepted(pending);
}

void fwi_pending_abandon(fwi_pending_edits *pending)
{
    report_lost(pending, pending->server_may_have_stopped);
}
