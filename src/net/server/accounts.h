/*
 * The players' values. An account holds those of one name, and guests have accounts of their own.
 * It is in memory while an id refers to it, or while the storage lacks some of it.
 */
#ifndef FWI_NET_SERVER_ACCOUNTS_H
#define FWI_NET_SERVER_ACCOUNTS_H

#include <farwood/events.h>
#include <farwood/roster.h>

#include "net/server/update_queue.h"

typedef struct fwi_account fwi_account;

/* A player's id, from its admission until the host has handled its last event. */
typedef struct fwi_account_holder {
    uint32_t id, peer;
    fwi_account *account;
    uint64_t last_event; /* UINT64_MAX while the player is there */
} fwi_account_holder;

/* Start from the allocator and the storage alone. */
typedef struct fwi_accounts {
    const fw_allocator *allocator;
    const fw_storage *storage; /* NULL if the server has none */
    fwi_account *first;
    fwi_buffer holders; /* in the order of their ids */
    size_t holder_count;
    uint64_t revision;        /* grows with each change to a value */
    uint64_t public_revision; /* of the last change that all clients must get */
    bool has_unstored, needs_trim;
} fwi_accounts;

void fwi_accounts_destroy(fwi_accounts *accounts);

/* Loads the account of a player whose id is the highest yet. The accounts own `*out_account`. */
fw_result fwi_accounts_open(fwi_accounts *accounts, const fw_player *player, uint32_t peer,
                            fwi_account **out_account, fw_error *error);

/* The id stays good until fwi_accounts_trim() is told that so many events have been handled. */
void fwi_accounts_close(fwi_accounts *accounts, uint32_t id, uint64_t last_event);
void fwi_accounts_trim(fwi_accounts *accounts, uint64_t handled_events);

/* NULL if the id is not good. */
const fwi_account_holder *fwi_accounts_find(const fwi_accounts *accounts, uint32_t id);

/* As fw_server_set_value() and fw_server_value(). */
fw_result fwi_accounts_set(fwi_accounts *accounts, uint32_t id, const char *key, const void *bytes,
                           size_t size, fw_audience audience, fw_error *error);
size_t fwi_accounts_get(const fwi_accounts *accounts, uint32_t id, const char *key, void *out_bytes,
                        size_t capacity);

/* Puts each account that has changed into the storage. */
fw_result fwi_accounts_store(fwi_accounts *accounts, fw_error *error);

/* Adds an item for each value that `audience` can read, and that changed after revision `since`. */
void fwi_account_send(const fwi_account *account, uint32_t id, fw_audience audience, uint64_t since,
                      fwi_update_queue *updates);

#endif
