#include "net/server/entities/table.h"

#include "base/error.h"
#include "base/hash.h"

/* Enough for 10,000 movers that are all in different places. It fills only as they need it. */
enum { COLLIDER_MB = 64 };

enum { DRIFT_TICKS = 5 * FW_TICK_RATE };

void fwi_entity_table_init(fwi_entity_table *table, const fw_world *world, bool has_storage)
{
    const fw_allocator *allocator = &fw_world_description(world)->allocator;
    *table = (fwi_entity_table){.world = world,
                                .allocator = allocator,
                                .squares.allocator = allocator,
                                .next_id = 1,
                                .has_storage = has_storage};
}

static void destroy_entity(fwi_entity_table *table, fwi_entity *entity)
{
    (void)fw_props_remove(fw_world_props(table->world), entity->prop);
    fwi_entity_destroy(entity, table->allocator);
}

void fwi_entity_table_destroy(fwi_entity_table *table)
{
    const fwi_pointer_map *squares = &table->squares.by_place;
    for (size_t i = 0; i < squares->capacity; i++) {
        const fwi_square *square = squares->entries[i].value;
        for (uint32_t n = 0; square && n < square->count; n++)
            destroy_entity(table, square->members[n].entity);
    }
    fwi_squares_destroy(&table->squares);
    fwi_free(*table->allocator, table->by_id.entries);
    fwi_free(*table->allocator, table->slots.data);
    fw_bodies_destroy(table->bodies);
    fw_collider_destroy(table->collider);
}

static void store_square_within(fwi_entity_table *table, fwi_square *home, uint64_t ticks)
{
    const uint64_t due = table->tick + 1 + ticks;
    if (!home->store_tick) {
        home->next_unstored = table->unstored;
        table->unstored = home;
    }
    if (!home->store_tick || due < home->store_tick)
        home->store_tick = due;
    if (!table->store_tick || due < table->store_tick)
        table->store_tick = due;
}

void fwi_square_store_next(fwi_entity_table *table, fwi_square *square)
{
    store_square_within(table, square, 0);
}

static void store_within(fwi_entity_table *table, const fwi_entity *entity, uint64_t ticks)
{
    if (entity->saved && table->has_storage)
        store_square_within(table, entity->never_sleeps ? &table->roamers : entity->square, ticks);
}

void fwi_entity_store_next(fwi_entity_table *table, const fwi_entity *entity)
{
    store_within(table, entity, 0);
}

/* Squares take different times, so that no commit has them all. */
void fwi_entity_store_later(fwi_entity_table *table, const fwi_entity *entity)
{
    if (entity->saved)
        store_within(table, entity,
                     DRIFT_TICKS +
                         fwi_hash_cell(0, entity->square->x, entity->square->z) % DRIFT_TICKS);
}

/* The square at a place, with room for one more member. NULL when out of memory. */
static fwi_square *square_with_room(fwi_entity_table *table, fw_vec3 place)
{
    fwi_square *square =
        fwi_squares_make(&table->squares, fwi_square_number(place.x), fwi_square_number(place.z));
    return square && fwi_square_reserve(&table->squares, square) ? square : NULL;
}

static void join_square(fwi_entity *entity, fwi_square *square)
{
    entity->square = square;
    entity->member = square->count++;
    square->members[entity->member] = (fwi_square_member){entity, entity->slot};
    square->sleepers += entity->slot == FWI_NO_SLOT;
}

static void leave_square(const fwi_entity *entity)
{
    fwi_square *square = entity->square;
    square->sleepers -= entity->slot == FWI_NO_SLOT;
    square->members[entity->member] = square->members[--square->count];
    square->members[entity->member].entity->member = entity->member;
}

/* Both squares go into one commit, or a crash could lose the entity or double it. */
static void move_to_square(fwi_entity_table *table, fwi_entity *entity, fwi_square *square)
{
    if (square == entity->square)
        return;
    if (!entity->never_sleeps)
        fwi_entity_store_next(table, entity);
    if (entity->square->newcomer_tick > square->newcomer_tick) /* it may be that newcomer */
        square->newcomer_tick = entity->square->newcomer_tick;
    leave_square(entity);
    join_square(entity, square);
    if (!entity->never_sleeps)
        fwi_entity_store_next(table, entity);
}

static bool reserve_slot(fwi_entity_table *table)
{
    return fwi_reserve(table->allocator, &table->slots,
                       ((size_t)table->slot_end + 1) * sizeof(fwi_entity_slot));
}

bool fwi_entity_wake(fwi_entity_table *table, fwi_entity *entity)
{
    if (!reserve_slot(table))
        return false;
    while (fwi_slot_at(table, table->first_free)->entity)
        table->first_free++;
    entity->slot = entity->square->members[entity->member].slot = table->first_free++;
    entity->square->sleepers--;
    entity->origin = entity->state.position;
    entity->placed_tick = entity->origin_tick = table->tick;
    entity->square->newcomer_tick = table->newcomer_tick = table->tick;
    table->slot_end = fwi_maxu(table->slot_end, entity->slot + 1);
    table->awake++;
    const fwi_entity_pose pose = fwi_entity_pose_of(entity);
    *fwi_slot_at(table, entity->slot) =
        (fwi_entity_slot){.entity = entity,
                          .id = entity->id,
                          .position = pose.position,
                          .look = fwi_look_pack(&pose),
                          .moved_tick = (uint32_t)table->tick - FWI_TICKS_PER_STATE,
                          .motion = (uint8_t)entity->motion,
                          .solid = entity->solid};
    return true;
}

static void free_slot(fwi_entity_table *table, uint32_t slot)
{
    *fwi_slot_at(table, slot) = (fwi_entity_slot){0};
    table->first_free = fwi_minu(table->first_free, slot);
    while (table->slot_end > 0 && !fwi_slot_at(table, table->slot_end - 1)->entity)
        table->slot_end--;
}

static void take_from_bodies(fwi_entity_table *table, fwi_entity *entity)
{
    (void)fw_bodies_remove(table->bodies, entity->body_id);
    entity->body_id = 0;
}

void fwi_entity_sleep(fwi_entity_table *table, fwi_entity *entity)
{
    take_from_bodies(table, entity);
    free_slot(table, entity->slot);
    entity->slot = entity->square->members[entity->member].slot = FWI_NO_SLOT;
    entity->square->sleepers++;
    table->awake--;
}

/* Only a set of bodies can check one and fill in its defaults, so it visits the set. */
static fw_result resolve_body(fwi_entity_table *table, fwi_entity *entity, fw_error *error)
{
    fw_result result =
        table->bodies ? FW_OK : fw_bodies_create(table->collider, NULL, &table->bodies, error);
    fw_body *body = &entity->body;
    body->position = entity->state.position;
    body->velocity = entity->state.velocity;
    if (result == FW_OK)
        result = fw_bodies_add(table->bodies, body, &entity->body_id, error);
    if (result != FW_OK)
        return result;
    (void)fw_bodies_get(table->bodies, entity->body_id, body);
    take_from_bodies(table, entity);
    entity->size = (fw_vec3){2 * body->radius, 2 * body->radius, 2 * body->radius};
    return FW_OK;
}

static fw_prop prop_of(const fwi_entity *entity, fw_vec3 position, double yaw)
{
    return (fw_prop){.position = position, .yaw = yaw, .size = entity->size, .user = entity->id};
}

static fw_result prepare_motion(fwi_entity_table *table, fwi_entity *entity, fw_error *error)
{
    if (entity->motion == FW_ENTITY_BY_HAND) {
        const fw_prop prop = prop_of(entity, entity->state.position, entity->yaw);
        return entity->solid
                   ? fw_props_add(fw_world_props(table->world), &prop, &entity->prop, error)
                   : FW_OK;
    }
    const fw_collider_desc cache = {.memory_mb = COLLIDER_MB};
    const fw_result result =
        table->collider ? FW_OK : fw_collider_create(table->world, &cache, &table->collider, error);
    return result == FW_OK && entity->motion == FW_ENTITY_BODY ? resolve_body(table, entity, error)
                                                               : result;
}

fw_result fwi_entity_insert(fwi_entity_table *table, fwi_entity *entity, bool awake,
                            fw_error *error)
{
    fw_result result = prepare_motion(table, entity, error);
    fwi_square *square = result == FW_OK ? square_with_room(table, entity->state.position) : NULL;
    if (result == FW_OK &&
        !(square && reserve_slot(table) &&
          fwi_pointer_map_add(&table->by_id, table->allocator, entity->id, entity)))
        result = FWI_NO_MEMORY(error, "the entity");
    if (result != FW_OK) {
        destroy_entity(table, entity);
        return result;
    }
    entity->slot = FWI_NO_SLOT;
    join_square(entity, square);
    if (awake || entity->never_sleeps)
        (void)fwi_entity_wake(table, entity);
    table->widest = fwi_max(table->widest, fwi_shape_reach(entity->size));
    table->next_id = entity->id < table->next_id ? table->next_id : entity->id + 1;
    return FW_OK;
}

void fwi_entity_discard(fwi_entity_table *table, fwi_entity *entity)
{
    if (entity->slot != FWI_NO_SLOT)
        free_slot(table, entity->slot);
    leave_square(entity);
    destroy_entity(table, entity);
}

void fwi_entity_remove(fwi_entity_table *table, fwi_entity *entity)
{
    fwi_entity_store_next(table, entity);
    fwi_pointer_map_remove(&table->by_id, entity->id);
    if (entity->slot == FWI_NO_SLOT) {
        fwi_entity_discard(table, entity);
        return;
    }
    take_from_bodies(table, entity);
    (void)fw_props_remove(fw_world_props(table->world), entity->prop);
    entity->gone = fwi_slot_at(table, entity->slot)->gone = true;
    entity->placed_tick = table->tick;
    table->awake--;
}

static bool differ(fw_vec3 a, fw_vec3 b)
{
    return a.x != b.x || a.y != b.y || a.z != b.z;
}

fw_result fwi_entity_change(fwi_entity_table *table, fwi_entity *entity, const fw_entity *given,
                            fw_error *error)
{
    const fw_vec3 from = entity->state.position, to = given->position;
    const bool moved = differ(from, to);
    const bool turned = given->yaw != entity->yaw || given->pitch != entity->pitch;
    bool data_changed = false;
    fwi_square *square = moved ? square_with_room(table, to) : entity->square;
    fw_result result =
        square ? fwi_entity_set_data(entity, given, table->allocator, &data_changed, error)
               : FWI_NO_MEMORY(error, "the entity");
    if (result != FW_OK)
        return result;
    if (entity->solid && (moved || turned)) { /* it accepts whatever an entity may have */
        const fw_prop prop = prop_of(entity, to, given->yaw);
        result = fw_props_set(fw_world_props(table->world), entity->prop, &prop, error);
    }
    const bool thrown = moved || differ(entity->state.velocity, given->velocity);
    if (thrown)
        take_from_bodies(table, entity);
    if (thrown || turned || data_changed)
        fwi_entity_store_next(table, entity);
    entity->state.position = to;
    entity->state.velocity = given->velocity;
    entity->yaw = given->yaw;
    entity->pitch = given->pitch;
    move_to_square(table, entity, square);
    if (entity->slot != FWI_NO_SLOT) {
        fwi_entity_slot *slot = fwi_slot_at(table, entity->slot);
        if (moved)
            square->newcomer_tick = table->newcomer_tick = table->tick;
        slot->turned |= turned && slot->motion == FW_ENTITY_BY_HAND;
        table->longest_move = fwi_max(table->longest_move, fwi_distance(to, slot->position));
    }
    return result;
}

void fwi_entity_publish(fwi_entity_table *table, fwi_entity_slot *slot)
{
    fwi_entity *entity = slot->entity;
    const fwi_entity_pose pose = fwi_entity_pose_of(entity);
    const uint32_t look = fwi_look_pack(&pose);
    slot->data_revision = entity->data_revision;
    slot->data_size = (uint16_t)entity->data.size;

    /* A mover or a body that only trembles counts as resting. */
    const fw_vec3 way = fwi_along(pose.position, slot->position, -1);
    const double least = slot->motion == FW_ENTITY_BY_HAND ? 0 : 0.5 / FWI_ENTITY_UNITS;
    if (fwi_dot(way, way) > least * least || look != slot->look || slot->turned) {
        slot->position = pose.position;
        slot->look = look;
        slot->moved_tick = (uint32_t)table->tick;
        slot->turned = false;
        fwi_entity_store_later(table, entity);
    }
    if (entity->square->x == fwi_square_number(pose.position.x) &&
        entity->square->z == fwi_square_number(pose.position.z))
        return;
    fwi_square *square = square_with_room(table, pose.position);
    if (square) /* or else the next tick tries again */
        move_to_square(table, entity, square);
}

void fwi_entities_visit(const fwi_entity_table *table, fwi_square_range range,
                        fwi_slot_visitor visit, void *user)
{
    if (((double)range.x1 - range.x0 + 1) * ((double)range.z1 - range.z0 + 1) > table->slot_end) {
        for (uint32_t slot = 0; slot < table->slot_end; slot++)
            if (fwi_awake_in(table, slot))
                visit(user, fwi_awake_in(table, slot));
        return;
    }
    for (int32_t z = range.z0; z <= range.z1; z++) {
        for (int32_t x = range.x0; x <= range.x1; x++) {
            const fwi_square *square = fwi_squares_find(&table->squares, x, z);
            for (uint32_t n = 0; square && n < square->count; n++)
                if (square->members[n].slot != FWI_NO_SLOT && !square->members[n].entity->gone)
                    visit(user, square->members[n].entity);
        }
    }
}
