/* Runs the entities for a tick, and decides which of them wake, sleep and expire. */
#include "net/server/entities/entities.h"

#include "base/error.h"
#include "net/server/entities/flights.h"

enum {
    LONGEST_STEP_TICKS = 8, /* a server that is later than this lets its entities fall behind */
    WATCH_TICKS = 15,       /* between two looks at the squares around a player */
    WATCHED_TICKS = 5 * FW_TICK_RATE,
    LEAST_AWAKE_TICKS = FW_TICK_RATE,
    LOADS_PER_TICK = 256,
    PREFETCHED_SLOTS = 8
};

static fw_result resolve_entities_desc(fw_entities_desc *desc, fw_error *error)
{
    desc->range = desc->range == 0 ? 128 : desc->range;
    desc->bytes_per_second = desc->bytes_per_second ? desc->bytes_per_second : 18000;
    desc->path_work = desc->path_work ? desc->path_work : 2000;
    if (!(desc->range >= 1 && desc->range <= 1024))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "entities.range is %g, but must be from 1 to 1024", desc->range);
    if (desc->bytes_per_second < 1000 || desc->bytes_per_second > 1000000)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "entities.bytes_per_second is %u, but must be from 1000 to 1000000",
                        desc->bytes_per_second);
    return FW_OK;
}

static void report_entity(const fwi_entities *entities, fw_event_kind kind,
                          const fwi_entity *entity)
{
    (void)fwi_events_add(entities->events,
                         &(fw_event){.kind = kind, .entity = fwi_entity_show(entity)});
}

fw_result fwi_entities_start(fwi_entities *entities, const fw_world *world, fwi_preparer *preparer,
                             const fw_server_desc *desc, const fw_storage *storage,
                             fwi_event_queue *events, fw_error *error)
{
    fwi_entity_table *table = &entities->table;
    fwi_entity_table_init(table, world, storage != NULL);
    table->preparer = entities->searches.preparer = preparer;
    entities->desc = desc->entities;
    entities->events = events;
    entities->storage =
        (fwi_entity_storage){storage, &desc->logger, .bytes.allocator = table->allocator};
    entities->sender = (fwi_entity_sender){&entities->desc, .changes.allocator = table->allocator};
    fw_result result = resolve_entities_desc(&entities->desc, error);
    if (result == FW_OK)
        result = fwi_entity_storage_start(&entities->storage, table, error);
    for (uint32_t slot = 0; slot < table->slot_end; slot++)
        report_entity(entities, FW_EVENT_ENTITY_WOKE, fwi_awake_in(table, slot));
    return result;
}

void fwi_entities_destroy(fwi_entities *entities)
{
    fwi_entity_table *table = &entities->table;
    if (!table->world)
        return;
    for (uint32_t slot = 0; slot < table->slot_end; slot++)
        if (fwi_awake_in(table, slot))
            fwi_journey_drop_route(&entities->searches, table, fwi_awake_in(table, slot));
    fwi_entity_sender_destroy(&entities->sender);
    fwi_past_destroy(&entities->past, table->allocator);
    fwi_writer_release(&entities->storage.bytes);
    fwi_free(*table->allocator, entities->movers.pushers.data);
    fwi_free(*table->allocator, entities->visited.data);
    fwi_entity_table_destroy(table);
}

void fwi_entities_remove(fwi_entities *entities, fwi_entity *entity)
{
    fwi_journey_drop_route(&entities->searches, &entities->table, entity);
    fwi_entity_remove(&entities->table, entity);
}

void fwi_entities_wake_if_watched(fwi_entities *entities, fwi_entity *entity)
{
    if (entity->slot == FWI_NO_SLOT && entity->square->watched_until > entities->table.tick &&
        fwi_entity_wake(&entities->table, entity))
        report_entity(entities, FW_EVENT_ENTITY_WOKE, entity);
}

static void watch_square(fwi_entities *entities, fwi_square *square, uint64_t tick)
{
    square->watched_until = tick + WATCHED_TICKS;
    fw_error cause;
    const bool failed =
        fwi_square_load(&entities->storage, &entities->table, square, &cause) != FW_OK;
    if (failed && !square->unreadable) {
        fw_error line;
        fwi_explain(&line, "saved entities cannot be loaded yet: %s", cause.message);
        fwi_warn(entities->storage.logger, &line);
    }
    square->unreadable = failed;
    for (uint32_t n = 0; !failed && square->sleepers > 0 && n < square->count; n++)
        fwi_entities_wake_if_watched(entities, square->members[n].entity);
}

/* False if some squares are left for the next tick, because `*loads` has run out. */
static bool watch_around(fwi_entities *entities, fw_vec3 place, uint64_t tick, uint32_t *loads)
{
    const double radius = fwi_leaving_distance(entities->desc.range) + FWI_SQUARE_METRES / 4.0;
    const fwi_square_range range = fwi_squares_around(place, place, radius);
    bool whole = true;
    for (int32_t z = range.z0; z <= range.z1; z++) {
        for (int32_t x = range.x0; x <= range.x1; x++) {
            fwi_square *square = fwi_square_is_near(x, z, place, radius)
                                     ? fwi_squares_make(&entities->table.squares, x, z)
                                     : NULL;
            const bool needs_load = square && !square->loaded && entities->storage.storage;
            if (needs_load && *loads == 0) {
                whole = false;
            } else if (square) {
                *loads -= needs_load;
                watch_square(entities, square, tick);
            }
        }
    }
    return whole;
}

static void watch_around_players(fwi_entities *entities, const fwi_sessions *sessions,
                                 uint64_t tick)
{
    uint32_t loads = LOADS_PER_TICK;
    FWI_EACH_PLAYER (sessions, session) {
        fwi_entity_watch *watch = &session->entity_watch;
        const fw_vec3 place = session->player.mover.position;
        if (tick < watch->due_tick && fwi_distance(place, watch->place) < FWI_SQUARE_METRES / 4.0)
            continue;
        /* Players are due on different ticks, which spreads the work. */
        if (watch_around(entities, place, tick, &loads))
            *watch = (fwi_entity_watch){place, tick + WATCH_TICKS -
                                                   (tick + session->player.id) % WATCH_TICKS};
    }
}

/* A missile that slept in the air would strike whoever came by, long after. */
static bool may_sleep(const fwi_entity *entity, uint64_t tick)
{
    const bool is_missile =
        entity->motion == FW_ENTITY_BODY && entity->lifetime > 0 && !entity->saved;
    return entity->square->watched_until <= tick && !entity->never_sleeps && !is_missile &&
           tick > entity->placed_tick + LEAST_AWAKE_TICKS;
}

static void end_tick_of(fwi_entities *entities, fwi_entity *entity, double seconds)
{
    fwi_entity_table *table = &entities->table;
    if (entity->lifetime > 0) {
        entity->lifetime -= seconds;
        fwi_entity_store_later(table, entity);
        if (entity->lifetime <= 1e-9) {
            report_entity(entities, FW_EVENT_ENTITY_EXPIRED, entity);
            fwi_entities_remove(entities, entity);
            return;
        }
    }
    if (may_sleep(entity, table->tick)) {
        fwi_journey_drop_route(&entities->searches, table, entity);
        fwi_entity_sleep(table, entity);
        report_entity(entities, FW_EVENT_ENTITY_SLEPT, entity);
    }
}

static void end_tick(fwi_entities *entities, const fwi_sessions *sessions, double seconds)
{
    fwi_entity_table *table = &entities->table;
    fwi_past_tick *frame = fwi_past_begin(&entities->past, table, sessions);
    for (uint32_t index = 0; index < table->slot_end; index++) {
        fwi_entity_slot *slot = fwi_slot_at(table, index);
        if (index + PREFETCHED_SLOTS < table->slot_end)
            fwi_entity_prefetch(slot[PREFETCHED_SLOTS].entity, offsetof(fwi_entity, input));
        fwi_entity *entity = slot->entity;
        if (entity && entity->gone) {
            if (table->tick >
                entity->placed_tick + FWI_TICKS_PER_STATE) /* each client had a turn */
                fwi_entity_discard(table, entity);
        } else if (entity) {
            fwi_past_add(frame, slot);
            fwi_entity_publish(table, slot);
            end_tick_of(entities, entity, seconds);
        }
    }
    table->longest_move = 0;
}

void fwi_entities_tick(fwi_entities *entities, const fwi_sessions *sessions, uint64_t tick)
{
    fwi_entity_table *table = &entities->table;
    const double ticks = (double)(tick - table->tick);
    const double seconds = fwi_min(ticks, LONGEST_STEP_TICKS) * FWI_STEP_SECONDS;
    /* What wakes is there from the last tick on, like what the host has added since. */
    watch_around_players(entities, sessions, tick);
    table->tick = tick;
    fwi_searches_run(&entities->searches, tick, entities->desc.path_work);
    fwi_entity_movers_step(&entities->movers, table, &entities->searches, sessions, seconds);
    fwi_flights_step(table, sessions, entities->events, seconds);
    end_tick(entities, sessions, ticks * FWI_STEP_SECONDS);
    fwi_squares_prune(&table->squares, tick);
    FWI_EACH_PLAYER (sessions, session) {
        if (tick >= session->updates.due_tick)
            fwi_entity_stream_send(&session->entity_stream, &entities->sender, table,
                                   session->player.mover.position, &session->peer,
                                   &session->updates);
    }
}
