/*
 * Keeps the collision cache: finds entries, and drops those that were edited or exceed the budget.
 */
#include "motion/collider.h"

#include "base/error.h"
#include "motion/mover.h"
#include "world/blocks/blocks.h"
#include "world/flora/species_solids.h"
#include "world/ground/water.h"
#include "world/lifetime.h"
#include "world/props/props.h"

enum { DEFAULT_MB = 16, MOST_MB = 65536, BUCKETS_PER_MB = 2048 };

/* Only the species that have a trunk count, so that a wide passable one slows nothing. */
static double thickest_trunk(const fwi_flora *flora)
{
    double reach = 0;
    for (uint32_t i = 0; i < flora->species_count; i++) {
        const fw_species_desc *species = flora->species[i].desc;
        const double scale = fwi_max(fwi_max(species->max_scale, flora->listed.largest[i]), 1);
        if (!species->passable && !fwi_species_is_prop(&flora->species[i]))
            reach = fwi_max(reach, species->trunk_radius * scale);
    }
    return reach;
}

fw_result fw_collider_create(const fw_world *world, const fw_collider_desc *desc,
                             fw_collider **out_collider, fw_error *error)
{
    *out_collider = NULL;
    const fw_result result = fwi_world_check_open(world, error);
    if (result != FW_OK)
        return result;
    const uint32_t megabytes = desc && desc->memory_mb ? desc->memory_mb : DEFAULT_MB;
    if (megabytes > MOST_MB)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "a collider's memory_mb is %u; the limit is %d",
                        megabytes, MOST_MB);
    size_t buckets = BUCKETS_PER_MB;
    while (buckets < (size_t)megabytes * BUCKETS_PER_MB)
        buckets *= 2;
    const size_t bytes = sizeof(fw_collider) + buckets * sizeof(fwi_cache_entry *);
    fw_collider *c = fwi_alloc_zeroed(&world->desc->allocator, bytes);
    if (!c)
        return FWI_NO_MEMORY(error, "the collider");
    const double reach = thickest_trunk(world->flora);
    const bool blocks = fwi_is_blocks(world);
    *c = (fw_collider){.world = world,
                       .allocator = world->desc->allocator,
                       .registry = &world->registry->shown,
                       .bounds = world->bounds,
                       .sea_level = world->desc->sea_level,
                       .has_blocks = blocks,
                       .has_inland_water = !blocks && fwi_may_have_inland_water(world),
                       .base = fwi_blocks_base(world),
                       .cell_x = blocks ? 1 : world->cell_x,
                       .cell_z = blocks ? 1 : world->cell_z,
                       .tree_top = fwi_flora_top(world->flora),
                       .mover_ops = blocks ? &fwi_block_mover : &fwi_smooth_mover,
                       .trunk_reach = reach,
                       .trunk_side = FWI_ENTRY_SIDE * (1 + floor(reach / 8)),
                       .has_props = world->flora->solid_reach > 0,
                       .solid_tree_reach = world->flora->solid_reach,
                       .props_bounds = fwi_no_bounds(),
                       .buckets = (fwi_cache_entry **)(c + 1),
                       .bucket_mask = buckets - 1,
                       .bytes = bytes,
                       .budget = (uint64_t)megabytes << 20,
                       .queue = {.older = &c->queue, .newer = &c->queue}};
    (void)fwi_gait_resolve(&c->default_gait, c->mover_ops->step_height, NULL);
    fwi_world_add_user(world);
    *out_collider = c;
    return FW_OK;
}

void fw_collider_destroy(fw_collider *collider)
{
    if (!collider)
        return;
    const fw_world *world = collider->world;
    const fw_allocator allocator = world->desc->allocator;
    for (fwi_cache_entry *entry = collider->queue.newer, *next; entry != &collider->queue;
         entry = next) {
        next = entry->newer;
        fwi_entry_free(collider, entry);
    }
    fwi_free(allocator, collider->sampled.data);
    fwi_free(allocator, collider->nearby.data);
    fwi_free(allocator, collider->crowd.data);
    fwi_free(allocator, collider->crowd_grid.data);
    fwi_free(allocator, collider);
    fwi_world_remove_user(world);
}

/* The link that points to the entry, or else the one that ends its bucket. */
static inline fwi_cache_entry **find(fw_collider *c, fwi_entry_key key)
{
    fwi_cache_entry **link = fwi_bucket_of(c, key);
    while (*link && !fwi_same_entry((*link)->key, key))
        link = &(*link)->next;
    return link;
}

static void enqueue(fw_collider *c, fwi_cache_entry *entry)
{
    entry->older = c->queue.older;
    entry->newer = &c->queue;
    entry->older->newer = c->queue.older = entry;
}

static void dequeue(const fwi_cache_entry *entry)
{
    entry->older->newer = entry->newer;
    entry->newer->older = entry->older;
}

static void drop(fw_collider *c, fwi_entry_key key)
{
    fwi_cache_entry **link = find(c, key), *entry = *link;
    if (!entry)
        return;
    *link = entry->next;
    dequeue(entry);
    c->latest[key.kind] = NULL;
    c->bytes -= entry->bytes;
    c->count--;
    fwi_entry_free(c, entry);
}

/* The oldest go first, but one that has been used gets a second chance. */
static void make_room(fw_collider *c, size_t bytes)
{
    while (c->count && c->bytes + bytes > c->budget) {
        fwi_cache_entry *oldest = c->queue.newer;
        if (oldest->used) {
            oldest->used = false;
            dequeue(oldest);
            enqueue(c, oldest);
        } else {
            drop(c, oldest->key);
        }
    }
}

const void *fwi_collider_fetch(fw_collider *c, int64_t x, int32_t y, int64_t z, fwi_entry_kind kind)
{
    const fwi_entry_key key = {x, z, y, kind};
    static const union {
        char bytes[sizeof(fwi_cached_ground) + sizeof(fwi_cached_blocks)];
        max_align_t aligned;
    } empty;
    fwi_cache_entry *entry = *find(c, key);
    if (entry && entry->damaged && !c->stops_at_damage) {
        drop(c, key);
        entry = NULL;
    }
    if (!entry) {
        entry = c->result == FW_OK ? fwi_entry_sample(c, key) : NULL;
        if (!entry)
            return &empty;
        make_room(c, entry->bytes);
        entry->next = NULL;
        *find(c, key) = entry;
        enqueue(c, entry);
        c->bytes += entry->bytes;
        c->count++;
    }
    entry->used = true;
    c->latest[key.kind] = entry->damaged ? NULL : entry;
    return entry + 1;
}

/* Looks up each key from `low` to `high`, or looks at each entry if they are fewer. */
static void drop_all(fw_collider *c, fwi_entry_key low, fwi_entry_key high)
{
    const double keys =
        (double)(high.x - low.x + 1) * (double)(high.z - low.z + 1) * ((double)high.y - low.y + 1);
    if (keys <= (double)c->count) {
        for (int64_t z = low.z; z <= high.z; z++)
            for (int64_t x = low.x; x <= high.x; x++)
                for (int32_t y = low.y; y <= high.y; y++)
                    drop(c, (fwi_entry_key){x, z, y, low.kind});
        return;
    }
    for (const fwi_cache_entry *entry = c->queue.newer; entry != &c->queue;) {
        const fwi_entry_key key = entry->key;
        entry = entry->newer;
        if (key.kind == low.kind && key.x >= low.x && key.x <= high.x && key.z >= low.z &&
            key.z <= high.z && key.y >= low.y && key.y <= high.y)
            drop(c, key);
    }
}

static fwi_entry_key key_at(fwi_entry_kind kind, fw_vec3 place, fw_vec3 side)
{
    place = fwi_within(place, 2 * FW_MAX_COORDINATE);
    return (fwi_entry_key){fwi_floor(place.x / side.x), fwi_floor(place.z / side.z),
                           kind == FWI_ENTRY_BLOCKS ? (int32_t)fwi_floor(place.y / side.y) : 0,
                           kind};
}

static void drop_shapes(fw_collider *c, fwi_entry_kind kind, fw_vec3 low, fw_vec3 high)
{
    const fw_vec3 side = {FWI_ENTRY_SIDE, 0, FWI_ENTRY_SIDE};
    drop_all(c, key_at(kind, low, side), key_at(kind, high, side));
}

static void forget_props(void *collider, fw_vec3 low, fw_vec3 high)
{
    drop_shapes(collider, FWI_ENTRY_PROPS, low, high);
}

static void follow_props(fw_collider *c)
{
    fw_props *props = c->world->props;
    if (c->count == 0)
        c->props_revision = fwi_props_revision(props);
    fw_props_changes(props, &c->props_revision, forget_props, c);
    c->props_bounds = fwi_props_bounds(props);
    c->has_props = c->solid_tree_reach > 0 || c->props_bounds.low.x <= c->props_bounds.high.x;
}

static void forget(void *user, const fwi_change *change)
{
    if (change->first_level > 0 || change->is_only_seen)
        return;
    const fwi_cells *cells = &change->cells;
    fw_collider *c = user;
    const fw_world *world = c->world;
    fw_vec3 low = {(double)cells->low[0], (double)cells->low[1], (double)cells->low[2]};
    fw_vec3 high = {(double)cells->high[0], (double)cells->high[1], (double)cells->high[2]};
    if (fwi_is_blocks(world)) {
        const fw_vec3 side = {FWI_ENTRY_SIDE, FWI_ENTRY_SIDE, FWI_ENTRY_SIDE};
        /* The layer above counts too, since its entry knows of the fences that reach into it. */
        drop_all(c, key_at(FWI_ENTRY_BLOCKS, low, side),
                 key_at(FWI_ENTRY_BLOCKS, fwi_along(high, (fw_vec3){1, 0, 1}, -1), side));
        return;
    }
    c->has_inland_water = c->has_inland_water || fwi_may_have_inland_water(world);

    /* A corner that moves tilts the cells around it, and the trees on them. */
    const fw_vec3 cell = {world->cell_x, 0, world->cell_z};
    low = fwi_along(low, cell, -1.5);
    high = fwi_along(high, cell, 1.5);
    const fw_vec3 ground = {FWI_ENTRY_SIDE * cell.x, 0, FWI_ENTRY_SIDE * cell.z};
    const fw_vec3 trunks = {c->trunk_side, 0, c->trunk_side};
    if (change->end_level > 0)
        drop_all(c, key_at(FWI_ENTRY_GROUND, low, ground), key_at(FWI_ENTRY_GROUND, high, ground));
    drop_all(c, key_at(FWI_ENTRY_TRUNKS, low, trunks), key_at(FWI_ENTRY_TRUNKS, high, trunks));
    const fw_vec3 reach = {c->solid_tree_reach, 0, c->solid_tree_reach};
    if (c->solid_tree_reach > 0)
        drop_shapes(c, FWI_ENTRY_SOLID_TREES, fwi_along(low, reach, -1), fwi_along(high, reach, 1));
}

void fwi_collider_begin(fw_collider *c, fw_error *error)
{
    c->result = FW_OK;
    c->error = error;
    c->stops_at_damage = c->met_shapes = false;
    fwi_edits_since(c->world->edits, &c->revision, forget, c);
    if (c->props_revision != fwi_props_revision(c->world->props))
        follow_props(c);
}

static bool enters_damage(const fw_collider *c, double radius, fw_vec3 from, double x, double z)
{
    return fwi_edits_enters_damage(
        c->world->edits,
        (fw_region){from.x - radius, from.z - radius, from.x + radius, from.z + radius},
        (fw_region){fwi_min(from.x, x) - radius, fwi_min(from.z, z) - radius,
                    fwi_max(from.x, x) + radius, fwi_max(from.z, z) + radius});
}

void fwi_collider_stop_at_damage(const fw_collider *c, double radius, fw_vec3 from,
                                 fw_vec3 *position, fw_vec3 *velocity)
{
    if (!enters_damage(c, radius, from, position->x, position->z))
        return;
    if (enters_damage(c, radius, from, position->x, from.z)) {
        position->x = from.x;
        velocity->x = 0;
    }
    if (enters_damage(c, radius, from, position->x, position->z)) {
        position->z = from.z;
        velocity->z = 0;
    }
}

void fwi_collider_lacks_memory(fw_collider *c)
{
    if (c->result == FW_OK)
        c->result = FWI_NO_MEMORY(c->error, "collisions");
}

fw_result fwi_check_seconds(double seconds, fw_error *error)
{
    if (!(seconds >= 0 && seconds <= 1))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "a step lasts %g seconds, but that must be from 0 to 1", seconds);
    return FW_OK;
}

fw_result fwi_check_motion(const char *what, fw_vec3 position, fw_vec3 velocity, fw_error *error)
{
    if (!fwi_in_range(position))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "%s's position is %g,%g,%g, but must be within %g m of the origin", what,
                        position.x, position.y, position.z, FW_MAX_COORDINATE);
    if (!(fabs(velocity.x) <= FW_MAX_SPEED && fabs(velocity.y) <= FW_MAX_SPEED &&
          fabs(velocity.z) <= FW_MAX_SPEED))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "%s's velocity is %g,%g,%g, but must be within %g m/s on each axis", what,
                        velocity.x, velocity.y, velocity.z, FW_MAX_SPEED);
    return FW_OK;
}
