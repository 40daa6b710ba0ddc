/* The player's edits that await the server's answer, and the counts of all its edits. */
#ifndef FWI_NET_CLIENT_PENDING_EDITS_H
#define FWI_NET_CLIENT_PENDING_EDITS_H

#include <farwood/client.h>

#include "net/wire/edit_fields.h"

#define FWI_EDIT_LOST "the connection was lost"

/* Start from the logger alone. Edits are numbered from 1, across all connections. */
typedef struct fwi_pending_edits {
    const fw_logger *logger;
    fwi_kept_edit ring[FW_MAX_PENDING_EDITS];
    uint64_t edits, answered, saved, refusals, refused, lost; /* as in fw_client_stats */
    const char *refusal;

    uint64_t earlier_edits, earlier_accepted; /* on earlier connections */
    uint64_t settled;                         /* accepted edits that were saved or reported lost */
    uint64_t server_run;
    bool server_may_have_stopped; /* since the client last entered */
} fwi_pending_edits;

static inline size_t fwi_pending_count(const fwi_pending_edits *pending)
{
    return (size_t)(pending->edits - pending->answered);
}

/* The oldest has the index 0. */
static inline const fw_edit *fwi_pending_at(const fwi_pending_edits *pending, size_t index)
{
    return &pending->ring[(pending->answered + 1 + index) % FW_MAX_PENDING_EDITS].edit;
}

/* The server numbers the edits of each connection from 1. */
static inline uint64_t fwi_pending_sent_on_connection(const fwi_pending_edits *pending)
{
    return pending->edits - pending->earlier_edits;
}

/* Appends the edit to `message`, and keeps a copy. There must be room for one more. */
void fwi_pending_add(fwi_pending_edits *pending, const fw_world *world, const fw_edit *edit,
                     fwi_writer *message);

/* Answers the oldest edit. `refusal` is a constant string, or NULL if the edit was accepted. */
void fwi_pending_answer(fwi_pending_edits *pending, const char *refusal);

/* Reads FWI_ITEM_SAVED. */
void fwi_pending_read_saved(fwi_pending_edits *pending, fwi_reader *in);

/* Says that the connection broke, so the server may have stopped with edits unsaved. */
void fwi_pending_note_interruption(fwi_pending_edits *pending);

/* Both report the edits that may be lost: on entering a run of the server, and on leaving it. */
void fwi_pending_enter(fwi_pending_edits *pending, uint64_t server_run);
void fwi_pending_abandon(fwi_pending_edits *pending);

#endif
