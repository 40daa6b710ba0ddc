/* A roster reads its storage for each question, so that it holds no copy that could go stale. */
#include "net/server/roster.h"

#include "base/error.h"
#include "net/server/memory_storage.h"
#include "net/wire/text.h"

#define OWNER_PREFIX "farwood.owner."
#define BAN_PREFIX "farwood.ban."

struct fw_roster {
    fw_storage storage;
    fwi_memory_storage memory; /* used if the host gives no storage */
    uint64_t revision;
};

typedef struct storage_key {
    char text[FWI_STORAGE_KEY_BYTES];
} storage_key;

static fw_result locate_owner(const char *name, storage_key *out, fw_error *error)
{
    if (!name || !fwi_player_name_is_valid(name))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "no player can have the name \"%.80s\"",
                        name ? name : "");
    (void)snprintf(out->text, sizeof out->text, OWNER_PREFIX "%s", name);
    return FW_OK;
}

static bool is_key(const char *text)
{
    return text && strspn(text, "0123456789abcdef") == FW_KEY_DIGITS && !text[FW_KEY_DIGITS];
}

static fw_result locate_ban(const char *key, storage_key *out, fw_error *error)
{
    if (!is_key(key))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "a key is %d of the characters 0-9 and a-f, not \"%.80s\"", FW_KEY_DIGITS,
                        key ? key : "");
    (void)snprintf(out->text, sizeof out->text, BAN_PREFIX "%s", key);
    return FW_OK;
}

fw_result fw_roster_create(const fw_roster_desc *desc, fw_roster **out_roster, fw_error *error)
{
    const fw_roster_desc own = desc ? *desc : (fw_roster_desc){0};
    const fw_storage *storage = &own.storage;
    *out_roster = NULL;
    if (!fwi_allocator_is_valid(&own.allocator))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "an allocator needs both its functions");
    if (!storage->get != !storage->put || !storage->get != !storage->keys)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "a storage needs get, put and keys");
    fw_roster *roster = *out_roster = fwi_alloc_zeroed(&own.allocator, sizeof *roster);
    if (!roster)
        return FWI_NO_MEMORY(error, "the roster");
    roster->memory.allocator = own.allocator;
    roster->storage = storage->get ? *storage : fwi_memory_storage_functions(&roster->memory);
    return FW_OK;
}

void fw_roster_destroy(fw_roster *roster)
{
    if (!roster)
        return;
    fwi_memory_storage_destroy(&roster->memory);
    fwi_free(roster->memory.allocator, roster);
}

fw_result fw_roster_owner(const fw_roster *roster, const char *name,
                          char out_key[FW_KEY_DIGITS + 1], fw_error *error)
{
    if (!roster)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the roster is NULL");
    storage_key where;
    fw_result result = locate_owner(name, &where, error);
    memset(out_key, 0, FW_KEY_DIGITS + 1);
    if (result == FW_OK)
        result = roster->storage.get(roster->storage.user, where.text, out_key, FW_KEY_DIGITS,
                                     &(size_t){0}, error);
    if (result == FW_ERROR_NOT_FOUND)
        return FWI_FAIL(error, result, "nobody owns the name \"%s\"", name);
    if (result == FW_OK && !is_key(out_key))
        return FWI_FAIL(error, FW_ERROR_FORMAT, "the key that owns the name \"%s\" is damaged",
                        name);
    return result;
}

fw_result fwi_roster_reserve(fw_roster *roster, const char *name, const char *key, fw_error *error)
{
    storage_key where;
    const fw_result result = locate_owner(name, &where, error);
    return result == FW_OK
               ? roster->storage.put(roster->storage.user, where.text, key, FW_KEY_DIGITS, error)
               : result;
}

/* A name whose owner cannot be read can be freed too, since that is how an operator repairs it. */
fw_result fw_roster_free_name(fw_roster *roster, const char *name, fw_error *error)
{
    if (!roster)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the roster is NULL");
    char key[FW_KEY_DIGITS + 1];
    storage_key where;
    const fw_result result = locate_owner(name, &where, error);
    if (result != FW_OK)
        return result;
    fw_error cause;
    if (fw_roster_owner(roster, name, key, &cause) == FW_ERROR_NOT_FOUND)
        return FWI_FAIL(error, FW_ERROR_NOT_FOUND, "%s", cause.message);
    roster->revision++;
    return roster->storage.put(roster->storage.user, where.text, NULL, 0, error);
}

fw_result fwi_roster_is_banned(const fw_roster *roster, const char *key, bool *out_banned,
                               fw_error *error)
{
    storage_key where;
    fw_error cause;
    fw_result result = locate_ban(key, &where, &cause);
    if (result == FW_OK)
        result =
            roster->storage.get(roster->storage.user, where.text, NULL, 0, &(size_t){0}, &cause);
    *out_banned = result == FW_OK;
    return result == FW_OK || result == FW_ERROR_NOT_FOUND
               ? FW_OK
               : FWI_FAIL(error, result, "%s", cause.message);
}

fw_result fw_roster_ban(fw_roster *roster, const char *key, fw_error *error)
{
    if (!roster)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the roster is NULL");
    storage_key where;
    const fw_result result = locate_ban(key, &where, error);
    if (result != FW_OK)
        return result;
    roster->revision++;
    return roster->storage.put(roster->storage.user, where.text, "1", 1, error);
}

fw_result fw_roster_unban(fw_roster *roster, const char *key, fw_error *error)
{
    if (!roster)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the roster is NULL");
    storage_key where;
    const fw_result result = locate_ban(key, &where, error);
    if (result != FW_OK)
        return result;
    bool banned;
    if (fwi_roster_is_banned(roster, key, &banned, NULL) == FW_OK && !banned)
        return FWI_FAIL(error, FW_ERROR_NOT_FOUND, "the key %s is not banned", key);
    return roster->storage.put(roster->storage.user, where.text, NULL, 0, error);
}

uint64_t fwi_roster_revision(const fw_roster *roster)
{
    return roster->revision;
}

typedef struct listing {
    size_t prefix_length;
    fw_roster_visitor visit;
    void *user;
} listing;

static bool visit_without_prefix(void *user, const char *key)
{
    const listing *list = user;
    return list->visit(list->user, key + list->prefix_length);
}

static fw_result list_under(const fw_roster *roster, const char *prefix, fw_roster_visitor visit,
                            void *user, fw_error *error)
{
    if (!roster)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the roster is NULL");
    return roster->storage.keys(roster->storage.user, prefix, visit_without_prefix,
                                &(listing){strlen(prefix), visit, user}, error);
}

fw_result fw_roster_names(const fw_roster *roster, fw_roster_visitor visit, void *user,
                          fw_error *error)
{
    return list_under(roster, OWNER_PREFIX, visit, user, error);
}

fw_result fw_roster_bans(const fw_roster *roster, fw_roster_visitor visit, void *user,
                         fw_error *error)
{
    return list_under(roster, BAN_PREFIX, visit, user, error);
}
