/* Which key owns each name on a server, and which keys are banned (library farwood_net).
 *
 * Use a roster from one thread at a time, and only from its server's thread if it has a server. */
#ifndef FARWOOD_ROSTER_H
#define FARWOOD_ROSTER_H

#include <farwood/net.h>
#include <farwood/save.h>

/**
 * Where a roster or a server keeps things. Each function works as its namesake in save.h. A roster
 * needs only the first three.
 */
typedef struct fw_storage {
    fw_result (*get)(void *user, const char *key, void *out_bytes, size_t capacity,
                     size_t *out_size, fw_error *error);
    fw_result (*put)(void *user, const char *key, const void *bytes, size_t size, fw_error *error);
    fw_result (*keys)(void *user, const char *prefix, fw_key_visitor visit, void *visitor_user,
                      fw_error *error);
    void *user;
    fw_result (*commit)(void *user, uint64_t *out_number, fw_error *error);
    fw_result (*poll)(void *user, fw_save_status *out_status, fw_error *error);
    fw_result (*wait)(void *user, fw_error *error);
} fw_storage;

typedef struct fw_roster fw_roster;

typedef struct fw_roster_desc {
    fw_storage storage; /**< If this is zeroed, the roster is kept only in memory. */
    fw_allocator allocator;
} fw_roster_desc;

/** The caller destroys the roster. `desc` may be NULL. On failure `*out_roster` is NULL. */
FW_API fw_result fw_roster_create(const fw_roster_desc *desc, fw_roster **out_roster,
                                  fw_error *error);

/** Destroy its server first. Accepts NULL. */
FW_API void fw_roster_destroy(fw_roster *roster);

/** Gives the key that owns a name. FW_ERROR_NOT_FOUND if the name is free. */
FW_API fw_result fw_roster_owner(const fw_roster *roster, const char *name,
                                 char out_key[FW_KEY_DIGITS + 1], fw_error *error);

/**
 * Lets the next player who joins under a name have it. A server disconnects the former owner at its
 * next tick. FW_ERROR_NOT_FOUND if the name is free already.
 */
FW_API fw_result fw_roster_free_name(fw_roster *roster, const char *name, fw_error *error);

/** A server disconnects the key's players at its next tick. Their names stay reserved. */
FW_API fw_result fw_roster_ban(fw_roster *roster, const char *key, fw_error *error);

/** FW_ERROR_NOT_FOUND if the key is not banned. */
FW_API fw_result fw_roster_unban(fw_roster *roster, const char *key, fw_error *error);

/** `text` is valid during the call, which may read the roster. Return false to stop. */
typedef bool (*fw_roster_visitor)(void *user, const char *text);

/** These visit each reserved name, and each banned key, in no particular order. */
FW_API fw_result fw_roster_names(const fw_roster *roster, fw_roster_visitor visit, void *user,
                                 fw_error *error);
FW_API fw_result fw_roster_bans(const fw_roster *roster, fw_roster_visitor visit, void *user,
                                fw_error *error);

static inline fw_result fwi_storage_get(void *save, const char *key, void *out_bytes,
                                        size_t capacity, size_t *out_size, fw_error *error)
{
    return fw_save_get((fw_save *)save, key, out_bytes, capacity, out_size, error);
}

static inline fw_result fwi_storage_put(void *save, const char *key, const void *bytes, size_t size,
                                        fw_error *error)
{
    return fw_save_put((fw_save *)save, key, bytes, size, error);
}

static inline fw_result fwi_storage_keys(void *save, const char *prefix, fw_key_visitor visit,
                                         void *user, fw_error *error)
{
    return fw_save_keys((fw_save *)save, prefix, visit, user, error);
}

static inline fw_result fwi_storage_commit(void *save, uint64_t *out_number, fw_error *error)
{
    return fw_save_commit((fw_save *)save, out_number, error);
}

static inline fw_result fwi_storage_poll(void *save, fw_save_status *out_status, fw_error *error)
{
    return fw_save_poll((fw_save *)save, out_status, error);
}

static inline fw_result fwi_storage_wait(void *save, fw_error *error)
{
    return fw_save_wait((fw_save *)save, error);
}

/**
 * A save as the storage of a roster or a server. It is inline, so that only a program that calls it
 * has to link farwood_store.
 */
static inline fw_storage fw_save_storage(fw_save *save)
{
    const fw_storage storage = {fwi_storage_get,    fwi_storage_put,  fwi_storage_keys, save,
                                fwi_storage_commit, fwi_storage_poll, fwi_storage_wait};
    return storage;
}

#endif
