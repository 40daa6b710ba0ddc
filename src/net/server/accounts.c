#include "net/server/accounts.h"

#include "net/wire/value_table.h"

enum { ACCOUNT_KEY_BYTES = 32 + FW_MAX_PLAYER_NAME, AUDIENCES = FW_FOR_ALL + 1 };

struct fwi_account {
    fwi_account *next;
    uint32_t holders;
    bool is_unstored;
    /* For each audience: the revision at which it last saw any slot, and each slot, change. */
    uint64_t latest[AUDIENCES];
    char storage_key[ACCOUNT_KEY_BYTES];
    uint64_t revisions[AUDIENCES][FW_MAX_VALUES];
    fwi_value_table table;
};

static void free_account(const fwi_accounts *accounts, fwi_account *account)
{
    fwi_value_table_destroy(&account->table, accounts->allocator);
    fwi_free(*accounts->allocator, account);
}

void fwi_accounts_destroy(fwi_accounts *accounts)
{
    for (fwi_account *account = accounts->first, *next; account; account = next) {
        next = account->next;
        free_account(accounts, account);
    }
    fwi_free(*accounts->allocator, accounts->holders.data);
}

/* `widest` is the widest audience that could read the slot before, or can now. */
static void note_change(fwi_accounts *accounts, fwi_account *account, uint32_t slot,
                        fw_audience widest)
{
    accounts->revision++;
    for (uint32_t audience = 0; audience <= (uint32_t)widest; audience++)
        account->latest[audience] = account->revisions[audience][slot] = accounts->revision;
    if (widest == FW_FOR_ALL)
        accounts->public_revision = accounts->revision;
}

static fw_result decode_account(const fwi_accounts *accounts, fwi_account *account, fwi_reader in,
                                fw_error *error)
{
    for (uint32_t i = 0; i < FW_MAX_VALUES && in.left > 0 && !in.failed; i++)
        if (!fwi_value_read(&account->table.slots[i], accounts->allocator, &in))
            return FWI_NO_MEMORY(error, "a player's values");
    if (!fwi_is_read_whole(&in) ||
        fwi_value_table_total(&account->table, FW_FOR_SERVER) > FW_MAX_VALUE_TOTAL ||
        fwi_value_table_total(&account->table, FW_FOR_ALL) > FW_MAX_PUBLIC_VALUE_TOTAL)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "the values under %s are damaged",
                        account->storage_key);
    return FW_OK;
}

static fw_result load_account(const fwi_accounts *accounts, fwi_account *account, fw_error *error)
{
    const fw_storage *storage = accounts->storage;
    size_t size = 0;
    fw_result result = storage->get(storage->user, account->storage_key, NULL, 0, &size, error);
    if (result != FW_OK)
        return result == FW_ERROR_NOT_FOUND ? FW_OK : result;
    uint8_t *bytes = fwi_alloc(accounts->allocator, size);
    if (!bytes)
        return FWI_NO_MEMORY(error, "a player's values");
    result = storage->get(storage->user, account->storage_key, bytes, size, &size, error);
    if (result == FW_OK)
        result = decode_account(accounts, account, (fwi_reader){bytes, size, false}, error);
    fwi_free(*accounts->allocator, bytes);
    return result;
}

static fw_result provide_account(fwi_accounts *accounts, const fw_player *player,
                                 fwi_account **out_account, fw_error *error)
{
    char key[ACCOUNT_KEY_BYTES];
    (void)snprintf(key, sizeof key, "farwood.values.%s.%s", *player->key ? "player" : "guest",
                   player->name);
    fwi_account *account = accounts->first;
    while (account && strcmp(account->storage_key, key) != 0)
        account = account->next;
    if (!account) {
        account = fwi_alloc_zeroed(accounts->allocator, sizeof *account);
        if (!account)
            return FWI_NO_MEMORY(error, "a player's values");
        memcpy(account->storage_key, key, strlen(key));
        const fw_result result = accounts->storage ? load_account(accounts, account, error) : FW_OK;
        if (result != FW_OK) {
            free_account(accounts, account);
            return result;
        }
        account->next = accounts->first;
        accounts->first = account;
    }
    *out_account = account;
    return FW_OK;
}

fw_result fwi_accounts_open(fwi_accounts *accounts, const fw_player *player, uint32_t peer,
                            fwi_account **out_account, fw_error *error)
{
    if (!fwi_reserve(accounts->allocator, &accounts->holders,
                     (accounts->holder_count + 1) * sizeof(fwi_account_holder)))
        return FWI_NO_MEMORY(error, "a player's values");
    const fw_result result = provide_account(accounts, player, out_account, error);
    if (result != FW_OK)
        return result;
    fwi_account *account = *out_account;
    fwi_account_holder *holders = accounts->holders.data;
    holders[accounts->holder_count++] = (fwi_account_holder){player->id, peer, account, UINT64_MAX};
    account->holders++;

    /* No client has these values under the new id. */
    for (uint32_t i = 0; i < FW_MAX_VALUES; i++)
        if (account->table.slots[i].size > 0)
            note_change(accounts, account, i, account->table.slots[i].audience);
    return FW_OK;
}

static int compare_holder(const void *id, const void *holder)
{
    const uint32_t a = *(const uint32_t *)id, b = ((const fwi_account_holder *)holder)->id;
    return (a > b) - (a < b);
}

static fwi_account_holder *find_holder(const fwi_accounts *accounts, uint32_t id)
{
    return accounts->holder_count == 0
               ? NULL
               : bsearch(&id, accounts->holders.data, accounts->holder_count,
                         sizeof(fwi_account_holder), compare_holder);
}

const fwi_account_holder *fwi_accounts_find(const fwi_accounts *accounts, uint32_t id)
{
    return find_holder(accounts, id);
}

void fwi_accounts_close(fwi_accounts *accounts, uint32_t id, uint64_t last_event)
{
    fwi_account_holder *holder = find_holder(accounts, id);
    if (holder)
        holder->last_event = last_event;
    accounts->needs_trim = true;
}

static bool is_needed(const fwi_accounts *accounts, const fwi_account *account)
{
    return account->holders > 0 ||
           (accounts->storage ? account->is_unstored
                              : fwi_value_table_total(&account->table, FW_FOR_SERVER) > 0);
}

void fwi_accounts_trim(fwi_accounts *accounts, uint64_t handled_events)
{
    if (!accounts->needs_trim)
        return;
    accounts->needs_trim = false;
    fwi_account_holder *holders = accounts->holders.data;
    size_t kept = 0;
    for (size_t i = 0; i < accounts->holder_count; i++) {
        if (holders[i].last_event <= handled_events) {
            holders[i].account->holders--;
        } else {
            accounts->needs_trim |= holders[i].last_event != UINT64_MAX;
            holders[kept++] = holders[i];
        }
    }
    if (kept == accounts->holder_count && !accounts->storage)
        return;
    accounts->holder_count = kept;
    for (fwi_account **link = &accounts->first; *link;) {
        fwi_account *account = *link;
        if (is_needed(accounts, account)) {
            link = &account->next;
        } else {
            *link = account->next;
            free_account(accounts, account);
        }
    }
}

static fw_result check_value(const char *key, const void *bytes, size_t size, fw_audience audience,
                             fw_error *error)
{
    if (!key || !*key)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "a value needs a key");
    if (strlen(key) > FW_MAX_VALUE_KEY)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "the key \"%.80s\" has %zu bytes; the limit is %d",
                        key, strlen(key), FW_MAX_VALUE_KEY);
    if (size > FW_MAX_VALUE)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "the value \"%s\" has %zu bytes; the limit is %d",
                        key, size, FW_MAX_VALUE);
    if (size > 0 && !bytes)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "the value \"%s\" has a size, but no bytes", key);
    if ((unsigned)audience > FW_FOR_ALL)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "the value \"%s\" has the unknown audience %d", key, (int)audience);
    return FW_OK;
}

/* Whether the table has room for a value in the place of `old`. */
static fw_result check_totals(const fwi_value_table *table, const fwi_player_value *old,
                              size_t size, fw_audience audience, fw_error *error)
{
    const size_t total = fwi_value_table_total(table, FW_FOR_SERVER) - old->size + size;
    const size_t public_total = fwi_value_table_total(table, FW_FOR_ALL) -
                                (old->audience == FW_FOR_ALL ? old->size : 0) +
                                (audience == FW_FOR_ALL ? size : 0);
    if (total > FW_MAX_VALUE_TOTAL)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "the player's values would have %zu bytes; the limit is %d", total,
                        FW_MAX_VALUE_TOTAL);
    if (public_total > FW_MAX_PUBLIC_VALUE_TOTAL)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "the player's values for all would have %zu bytes; the limit is %d",
                        public_total, FW_MAX_PUBLIC_VALUE_TOTAL);
    return FW_OK;
}

/* The slot that has the key, or else a free one, or else FW_MAX_VALUES. */
static uint32_t choose_slot(const fwi_value_table *table, const char *key)
{
    uint32_t slot = fwi_value_table_find(table, key);
    if (slot == FW_MAX_VALUES)
        for (slot = 0; slot < FW_MAX_VALUES && table->slots[slot].size > 0;)
            slot++;
    return slot;
}

fw_result fwi_accounts_set(fwi_accounts *accounts, uint32_t id, const char *key, const void *bytes,
                           size_t size, fw_audience audience, fw_error *error)
{
    fw_result result = check_value(key, bytes, size, audience, error);
    if (result != FW_OK)
        return result;
    const fwi_account_holder *holder = find_holder(accounts, id);
    if (!holder)
        return FWI_FAIL(error, FW_ERROR_NOT_FOUND, "no player has the id %u", id);
    fwi_account *account = holder->account;
    const uint32_t slot = choose_slot(&account->table, key);
    if (slot == FW_MAX_VALUES)
        return size == 0 ? FW_OK
                         : FWI_FAIL(error, FW_ERROR_LIMIT, "the player has %d values already",
                                    FW_MAX_VALUES);
    fwi_player_value *value = &account->table.slots[slot];
    audience = size > 0 ? audience : FW_FOR_SERVER;
    if (value->size == size && value->audience == audience &&
        (size == 0 || memcmp(value->bytes, bytes, size) == 0))
        return FW_OK;
    result = check_totals(&account->table, value, size, audience, error);
    if (result != FW_OK)
        return result;
    if (!fwi_value_assign(value, accounts->allocator, key, bytes, size))
        return FWI_NO_MEMORY(error, "the value");
    note_change(accounts, account, slot, audience > value->audience ? audience : value->audience);
    value->audience = audience;
    account->is_unstored = accounts->has_unstored = true;
    return FW_OK;
}

size_t fwi_accounts_get(const fwi_accounts *accounts, uint32_t id, const char *key, void *out_bytes,
                        size_t capacity)
{
    const fwi_account_holder *holder = find_holder(accounts, id);
    return fwi_value_table_get(holder ? &holder->account->table : NULL, key, out_bytes, capacity);
}

static fw_result store_account(const fw_storage *storage, const fwi_account *account,
                               fwi_writer *out, fw_error *error)
{
    for (uint32_t i = 0; i < FW_MAX_VALUES; i++)
        if (account->table.slots[i].size > 0)
            fwi_value_write(&account->table.slots[i], out);
    if (out->failed)
        return FWI_NO_MEMORY(error, "a player's values");
    return storage->put(storage->user, account->storage_key, out->size ? out->buffer.data : NULL,
                        out->size, error);
}

fw_result fwi_accounts_store(fwi_accounts *accounts, fw_error *error)
{
    fwi_writer out = {.allocator = accounts->allocator};
    fw_result result = FW_OK;
    for (fwi_account *account = accounts->first; account && result == FW_OK;
         account = account->next) {
        if (!account->is_unstored)
            continue;
        result = store_account(accounts->storage, account, fwi_packet_begin(&out), error);
        account->is_unstored = result != FW_OK;
        accounts->needs_trim |= account->holders == 0;
    }
    fwi_writer_release(&out);
    accounts->has_unstored = result != FW_OK;
    return result;
}

void fwi_account_send(const fwi_account *account, uint32_t id, fw_audience audience, uint64_t since,
                      fwi_update_queue *updates)
{
    if (account->latest[audience] <= since)
        return;
    for (uint32_t i = 0; i < FW_MAX_VALUES; i++) {
        if (account->revisions[audience][i] <= since)
            continue;
        const fwi_player_value *value = &account->table.slots[i];
        fwi_writer *out = fwi_update_add(updates, FWI_ITEM_VALUE);
        fwi_put_count(out, id);
        fwi_put_count(out, i);
        fwi_value_write(value->audience >= audience ? value : NULL, out);
    }
}
