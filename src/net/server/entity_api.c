/* The public functions of a server's entities. */
#include "net/server/entities/flights.h"
#include "net/server/entities/targets.h"
#include "net/server/server.h"

fw_result fw_server_add_entity(fw_server *server, const fw_entity_desc *desc, fw_entity_id *out_id,
                               fw_error *error)
{
    if (out_id)
        *out_id = 0;
    if (!server || !desc)
        return FWI_NULL_HANDLE(error, server ? "the entity's description" : "the server");
    fwi_entity_table *table = &server->entities.table;
    if (table->by_id.count >= FW_MAX_ENTITIES || table->next_id >= FWI_END_OF_ENTITY_IDS)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "a server holds at most %d entities",
                        FW_MAX_ENTITIES);
    fwi_entity *entity;
    fw_result result = fwi_entity_create(table->world, desc, &entity, error);
    if (result != FW_OK)
        return result;
    entity->id = table->next_id;
    result = fwi_entity_insert(table, entity, true, error);
    if (result != FW_OK)
        return result;
    fwi_flight_clear_shooter(table, entity);
    fwi_entity_store_next(table, entity);
    if (out_id)
        *out_id = entity->id;
    return FW_OK;
}

static fwi_entity *entity_on(const fw_server *server, fw_entity_id id)
{
    return server ? fwi_entity_find(&server->entities.table, id) : NULL;
}

static fw_result find_entity(const fw_server *server, fw_entity_id id, fwi_entity **out,
                             fw_error *error)
{
    if (!server)
        return FWI_NULL_HANDLE(error, "the server");
    *out = entity_on(server, id);
    return *out ? FW_OK
                : FWI_FAIL(error, FW_ERROR_NOT_FOUND, "no entity has the id %llu",
                           (unsigned long long)id);
}

static fw_result find_mover(const fw_server *server, fw_entity_id id, fwi_entity **out,
                            fw_error *error)
{
    const fw_result result = find_entity(server, id, out, error);
    if (result == FW_OK && (*out)->motion != FW_ENTITY_MOVER)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "entity %llu is not a mover",
                        (unsigned long long)id);
    return result;
}

bool fw_server_remove_entity(fw_server *server, fw_entity_id id)
{
    fwi_entity *entity = entity_on(server, id);
    if (entity)
        fwi_entities_remove(&server->entities, entity);
    return entity != NULL;
}

bool fw_server_entity(const fw_server *server, fw_entity_id id, fw_entity *out_entity)
{
    const fwi_entity *entity = entity_on(server, id);
    if (out_entity)
        *out_entity = entity ? fwi_entity_show(entity) : (fw_entity){0};
    return entity != NULL;
}

fw_result fw_server_set_entity(fw_server *server, const fw_entity *entity, fw_error *error)
{
    if (!entity)
        return FWI_NULL_HANDLE(error, "the entity");
    fwi_entity *own;
    fw_result result = find_entity(server, entity->id, &own, error);
    if (result == FW_OK)
        result = fwi_entity_check(entity, error);
    if (result == FW_OK)
        result = fwi_entity_change(&server->entities.table, own, entity, error);
    if (result == FW_OK)
        fwi_entities_wake_if_watched(&server->entities, own);
    return result;
}

fw_result fw_server_steer_entity(fw_server *server, fw_entity_id id, const fw_mover_input *input,
                                 fw_error *error)
{
    fwi_entity *entity;
    const fw_result result = find_mover(server, id, &entity, error);
    if (result != FW_OK)
        return result;
    if (input && !fwi_is_finite(input->move))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "a mover's input must be finite");
    fwi_journey_drop_route(&server->entities.searches, &server->entities.table, entity);
    entity->journey = FW_JOURNEY_NONE;
    fwi_entity_set_input(entity, input ? input : &(fw_mover_input){0});
    fwi_entity_store_later(&server->entities.table, entity);
    return FW_OK;
}

fw_result fw_server_send_entity(fw_server *server, fw_entity_id id, fw_vec3 goal, fw_error *error)
{
    fwi_entity *entity;
    const fw_result result = find_mover(server, id, &entity, error);
    if (result != FW_OK)
        return result;
    if (!fwi_in_range(goal))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "the goal is %g,%g,%g, but must be within %g m of the origin", goal.x,
                        goal.y, goal.z, FW_MAX_COORDINATE);
    fwi_journey_set_goal(entity, goal);
    fwi_entity_store_later(&server->entities.table, entity);
    return FW_OK;
}

typedef struct visit_range {
    fwi_entities *entities;
    fw_vec3 place;
    double radius;
    bool failed; /* there was no memory to list them */
} visit_range;

static bool is_in_range(const visit_range *range, const fwi_entity *entity)
{
    return entity && fwi_distance(entity->state.position, range->place) <= range->radius;
}

/* A visitor may add an entity, which then has a newer id and is passed by. */
static void visit_slots(const visit_range *range, fw_entity_visitor visit, void *user)
{
    const fwi_entity_table *table = &range->entities->table;
    const fw_entity_id first_new = table->next_id;
    for (uint32_t slot = 0; slot < table->slot_end; slot++) {
        const fwi_entity *entity = fwi_awake_in(table, slot);
        if (!is_in_range(range, entity) || entity->id >= first_new)
            continue;
        const fw_entity shown = fwi_entity_show(entity);
        if (!visit(user, &shown))
            return;
    }
}

void fw_server_entities(fw_server *server, fw_entity_visitor visit, void *user)
{
    if (server && visit)
        visit_slots(&(visit_range){&server->entities, .radius = INFINITY}, visit, user);
}

static void list_if_in_range(void *user, fwi_entity *entity)
{
    visit_range *range = user;
    fwi_entities *entities = range->entities;
    if (!is_in_range(range, entity))
        return;
    range->failed |= !fwi_reserve(entities->table.allocator, &entities->visited,
                                  (entities->visited_count + 1) * sizeof entity->id);
    if (!range->failed)
        ((fw_entity_id *)entities->visited.data)[entities->visited_count++] = entity->id;
}

/* The visitor may move entities between squares, so they are listed first. */
void fw_server_entities_near(fw_server *server, fw_vec3 place, double radius,
                             fw_entity_visitor visit, void *user)
{
    if (!server || !visit || !fwi_is_finite(place) || !(radius >= 0))
        return;
    fwi_entities *entities = &server->entities;
    visit_range range = {entities, place, radius, false};
    const size_t first = entities->visited_count;
    fwi_entities_visit(&entities->table, fwi_squares_around(place, place, radius), list_if_in_range,
                       &range);
    for (size_t i = first; i < entities->visited_count && !range.failed; i++) {
        fw_entity shown;
        if (fw_server_entity(server, ((fw_entity_id *)entities->visited.data)[i], &shown) &&
            !visit(user, &shown))
            break;
    }
    entities->visited_count = first;
    if (range.failed)
        visit_slots(&range, visit, user);
}

fw_result fw_server_ray(fw_server *server, const fw_ray *ray, const fw_shooter *shooter,
                        fw_hit *out_hit, fw_error *error)
{
    *out_hit = (fw_hit){0};
    if (!server || !ray)
        return FWI_NULL_HANDLE(error, server ? "the ray" : "the server");
    fwi_targets targets = {&server->entities.table, &server->sessions,
                           .shooter = shooter ? *shooter : (fw_shooter){0}};
    if (!(targets.shooter.seen_at >= 0))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "a shooter's seen_at is %g, but must come from an event or be 0",
                        targets.shooter.seen_at);
    targets.moment = fwi_rewind_to(&server->entities.past, targets.shooter.seen_at);
    return fwi_targets_cast(&targets, ray, out_hit, error);
}
