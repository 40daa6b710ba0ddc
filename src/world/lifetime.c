#include "world/lifetime.h"

#include "base/error.h"
#include "base/memory.h"
#include "world/world.h"

#include <stdatomic.h>

struct fwi_lifetime {
    fw_world *world; /* the original handle, and not a snapshot's copy */
    void (*free_world)(fw_world *world);
    fwi_world_owner owner;  /* zero while the host holds the world */
    atomic_uint references; /* one for each user, and one until the world is closed */
    atomic_bool closed;
};

fwi_lifetime *fwi_lifetime_create(fw_world *world, void (*free_world)(fw_world *world))
{
    fwi_lifetime *lifetime = fwi_alloc_zeroed(&world->desc->allocator, sizeof *lifetime);
    if (!lifetime)
        return NULL;
    lifetime->world = world;
    lifetime->free_world = free_world;
    atomic_init(&lifetime->references, 1);
    atomic_init(&lifetime->closed, false);
    return lifetime;
}

static void release(fwi_lifetime *lifetime)
{
    if (atomic_fetch_sub(&lifetime->references, 1) != 1)
        return;
    const fw_allocator allocator = lifetime->world->desc->allocator;
    const fwi_world_owner owner = lifetime->owner;
    lifetime->free_world(lifetime->world);
    fwi_free(allocator, lifetime);
    if (owner.free_owner)
        owner.free_owner(owner.user);
}

static const char *closing_function(const fwi_lifetime *lifetime)
{
    return lifetime->owner.closing_function ? lifetime->owner.closing_function : "fw_world_destroy";
}

void fwi_world_set_owner(fw_world *world, fwi_world_owner owner)
{
    world->lifetime->owner = owner;
}

bool fwi_world_has_owner(const fw_world *world)
{
    return world->lifetime->owner.closing_function != NULL;
}

void fwi_world_close(fw_world *world)
{
    fwi_lifetime *lifetime = world->lifetime;
    const bool was_closed = atomic_exchange(&lifetime->closed, true);
    if (atomic_load(&lifetime->references) > 1 || was_closed) {
        fw_error warning;
        fwi_explain(
            &warning,
            "%s() was called while a view, a collider, a feed or a server still uses the world; "
            "destroy those first",
            closing_function(lifetime));
        fwi_warn(&world->desc->logger, &warning);
    }
    if (!was_closed)
        release(lifetime);
}

void fw_world_destroy(fw_world *world)
{
    if (!world)
        return;
    const char *owners_function = world->lifetime->owner.closing_function;
    if (!owners_function) {
        fwi_world_close(world);
        return;
    }
    fw_error warning;
    fwi_explain(&warning, "fw_world_destroy() was ignored, because %s() destroys this world",
                owners_function);
    fwi_warn(&world->desc->logger, &warning);
}

fw_result fwi_world_check_open(const fw_world *world, fw_error *error)
{
    if (!world)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the world is NULL");
    return atomic_load(&world->lifetime->closed)
               ? FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the world was destroyed by %s()",
                          closing_function(world->lifetime))
               : FW_OK;
}

void fwi_world_add_user(const fw_world *world)
{
    atomic_fetch_add(&world->lifetime->references, 1);
}

void fwi_world_remove_user(const fw_world *world)
{
    release(world->lifetime);
}
