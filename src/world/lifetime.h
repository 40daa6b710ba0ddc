/*
 * Keeps a world in memory for as long as anything points to it, so that destroying things in the
 * wrong order is reported and does not crash.
 *
 * A world is held by the host, or by a save or a client that owns it. Views, colliders, feeds and
 * servers are its users. When the holder lets go, the world is closed. It is freed once it is
 * closed and has no users. Threads: any.
 */
#ifndef FWI_LIFETIME_H
#define FWI_LIFETIME_H

#include <farwood/world.h>

#include "base/export.h"

typedef struct fwi_lifetime fwi_lifetime;

/* `free_world` is called for `world` at the end. NULL when out of memory. */
fwi_lifetime *fwi_lifetime_create(fw_world *world, void (*free_world)(fw_world *world));

/* The world may point into its owner, so the owner's memory is freed after the world's. */
typedef struct fwi_world_owner {
    const char *closing_function; /* the public one, for messages */
    void (*free_owner)(void *user);
    void *user;
} fwi_world_owner;

/* From now on fw_world_destroy() only warns. */
FWI_EXPORT void fwi_world_set_owner(fw_world *world, fwi_world_owner owner);

FWI_EXPORT bool fwi_world_has_owner(const fw_world *world);

/* The owner's fw_world_destroy(). It frees the owner too, now or when the last user has left. */
FWI_EXPORT void fwi_world_close(fw_world *world);

/* Fails if the world is NULL or closed. */
FWI_EXPORT fw_result fwi_world_check_open(const fw_world *world, fw_error *error);

/* Removing the last user may free the world, so it is the last thing that a user does. */
FWI_EXPORT void fwi_world_add_user(const fw_world *world);
FWI_EXPORT void fwi_world_remove_user(const fw_world *world);

#endif
