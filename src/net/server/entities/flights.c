/*
 * The set of bodies deals with the world and with other bodies. Each straight leg of a flight is
 * then swept against the players and the other entities, and the first that it meets ends the step.
 */
#include "net/server/entities/flights.h"

#include "net/server/entities/targets.h"

#define BODY_SKIN 1e-3

typedef struct flying {
    fwi_entity_table *table;
    const fwi_sessions *sessions;
    fwi_event_queue *events;
    double seconds;
} flying;

void fwi_flight_clear_shooter(fwi_entity_table *table, fwi_entity *entity)
{
    const fwi_entity *shooter = fwi_entity_find(table, entity->shooter.entity);
    if (!shooter || !(shooter->solid || shooter->motion == FW_ENTITY_BODY) ||
        fwi_is_zero(entity->state.velocity))
        return;
    const fwi_hit_shape shape = fwi_entity_shape(shooter);
    const fw_ray ray = {entity->state.position, fwi_unit(entity->state.velocity),
                        .radius = entity->body.radius};
    fw_entity moved = fwi_entity_show(entity);
    moved.position = fwi_along(ray.origin, ray.direction, fwi_shape_exit(&shape, &ray));
    if (fwi_shape_sweep(&shape, &ray, &(fw_hit){0}) && fwi_in_range(moved.position))
        (void)fwi_entity_change(table, entity, &moved, NULL);
}

static void report(const flying *f, const fwi_entity *entity, const fw_hit *hit, double speed)
{
    const fw_event event = {
        .kind = FW_EVENT_CONTACT, .entity = fwi_entity_show(entity), .hit = *hit, .speed = speed};
    (void)fwi_events_add(f->events, &event);
}

/* A body that lies on something presses on it in every tick, which is no news. */
static bool is_blow(const flying *f, const fwi_entity *entity, double speed)
{
    return speed > 2 * fabs(entity->body.gravity) * f->seconds + 1e-6;
}

static bool was_lately(const flying *f, uint64_t tick)
{
    return tick != 0 && (double)(f->table->tick - tick) <= f->seconds * FW_TICK_RATE + 2.5;
}

static void touch_target(const flying *f, fwi_entity *entity, const fw_hit *hit, double speed)
{
    if (hit->entity && hit->entity == entity->shooter.entity)
        return;
    const fw_shooter *last = &entity->touched_target;
    if (last->player != hit->player || last->entity != hit->entity ||
        !was_lately(f, entity->touched_target_tick) || is_blow(f, entity, speed))
        report(f, entity, hit, speed);
    entity->touched_target = (fw_shooter){.player = hit->player, .entity = hit->entity};
    entity->touched_target_tick = f->table->tick;
}

static void touch_world(const flying *f, fwi_entity *entity, const fw_hit *hit, double speed)
{
    if (hit->entity && hit->entity == entity->shooter.entity)
        return;
    if (!was_lately(f, entity->touched_world_tick) || is_blow(f, entity, speed))
        report(f, entity, hit, speed);
    entity->touched_world_tick = f->table->tick;
}

/* Takes the body to `to`, or to the first target on the way. False if it has stopped at one. */
static bool fly_leg(const flying *f, fwi_entity *entity, fw_vec3 to, double until)
{
    const fw_vec3 from = entity->state.position, way = fwi_along(to, from, -1);
    const double length = sqrt(fwi_dot(way, way)), seconds = until - entity->flown_seconds;
    if (length > 0 && seconds > 1e-9)
        entity->state.velocity = fwi_along((fw_vec3){0}, way, 1 / seconds);
    entity->flown_seconds = until;
    entity->state.position = to;

    const fwi_targets targets = {f->table, f->sessions, entity->shooter, .for_body = true};
    const fw_ray ray = {from, length > 0 ? fwi_unit(way) : (fw_vec3){0, -1, 0}, length,
                        .radius = entity->body.radius};
    fw_hit hit;
    if (!fwi_targets_sweep(&targets, &ray, &hit))
        return true;
    const double speed = length > 0 ? fwi_max(-fwi_dot(entity->state.velocity, hit.normal), 0) : 0;
    const bool stops = hit.distance > 0;
    /* One that starts inside a target, as when it is walked over, flies on. */
    if (stops)
        entity->state.position = fwi_along(from, ray.direction, hit.distance);
    hit.distance = 0;
    if (!stops && was_lately(f, entity->touched_target_tick) &&
        entity->touched_target.player == hit.player && entity->touched_target.entity == hit.entity)
        entity->touched_target_tick = f->table->tick;
    else
        touch_target(f, entity, &hit, speed);
    if (!stops)
        return true;
    const double back = is_blow(f, entity, speed) ? speed * entity->body.bounce : 0;
    const fw_vec3 sliding = fwi_along(entity->state.velocity, hit.normal, speed);
    const double pace = sqrt(fwi_dot(sliding, sliding));
    const double lost = entity->body.friction * (speed + back);
    entity->state.velocity = fwi_along(fwi_along((fw_vec3){0}, hit.normal, back), sliding,
                                       pace > lost ? 1 - lost / pace : 0);
    entity->state.position = fwi_along(entity->state.position, hit.normal, BODY_SKIN);
    (void)fw_bodies_remove(f->table->bodies, entity->body_id);
    entity->body_id = 0; /* it joins the set again in the next tick, as it now is */
    return false;
}

/* Follows one of the bodies of a contact up to it. The normal of `hit` points at that body. */
static void follow_to_contact(const flying *f, fw_entity_id id, const fw_contact *contact,
                              const fw_hit *hit)
{
    fwi_entity *entity = fwi_entity_find(f->table, id);
    const fw_vec3 centre = fwi_along(hit->position, hit->normal, entity->body.radius + BODY_SKIN);
    if (!entity->body_id ||
        !fly_leg(f, entity, contact->seconds > 0 ? centre : entity->state.position,
                 contact->seconds))
        return;
    if (contact->other)
        touch_target(f, entity, hit, contact->speed);
    else
        touch_world(f, entity, hit, contact->speed);
}

static void follow_contact(const flying *f, const fw_contact *contact)
{
    fw_hit hit = {.kind = contact->kind,
                  .position = contact->position,
                  .normal = contact->normal,
                  .tree = contact->tree,
                  .place = contact->place,
                  .block = contact->block,
                  .fixture = contact->fixture,
                  .prop = contact->prop};
    const fwi_entity *solid = contact->prop ? fwi_entity_of_prop(f->table, contact->prop) : NULL;
    if (solid || contact->other)
        fwi_hit_name_entity(&hit, solid ? solid->id : contact->other_user);
    follow_to_contact(f, contact->user, contact, &hit);
    if (!contact->other)
        return;
    hit.normal = fwi_along((fw_vec3){0}, hit.normal, -1);
    hit.entity = contact->user;
    follow_to_contact(f, contact->other_user, contact, &hit);
}

static fwi_entity *body_in(const fwi_entity_table *table, uint32_t slot)
{
    return fwi_slot_at(table, slot)->motion == FW_ENTITY_BODY ? fwi_awake_in(table, slot) : NULL;
}

static void prepare_flight(fwi_entity_table *table, fwi_entity *entity)
{
    entity->flown_seconds = 0;
    if (!fwi_is_prepared(table->preparer, entity->state.position)) {
        (void)fw_bodies_remove(table->bodies, entity->body_id);
        entity->body_id = 0;
        return;
    }
    if (entity->body_id)
        return;
    entity->body.position = entity->state.position;
    entity->body.velocity = entity->state.velocity;
    entity->body.user = entity->id;
    (void)fw_bodies_add(table->bodies, &entity->body, &entity->body_id, NULL);
}

void fwi_flights_step(fwi_entity_table *table, const fwi_sessions *sessions,
                      fwi_event_queue *events, double seconds)
{
    bool any = false;
    for (uint32_t slot = 0; table->bodies && slot < table->slot_end; slot++) {
        if (body_in(table, slot)) {
            prepare_flight(table, body_in(table, slot));
            any = true;
        }
    }
    const fw_contact *contacts;
    size_t count;
    if (!any || fw_bodies_step(table->bodies, seconds, &contacts, &count, NULL) != FW_OK)
        return;
    const flying f = {table, sessions, events, seconds};
    for (size_t i = 0; i < count; i++)
        follow_contact(&f, &contacts[i]);
    for (uint32_t slot = 0; slot < table->slot_end; slot++) {
        fwi_entity *entity = body_in(table, slot);
        fw_body body;
        if (entity && fw_bodies_get(table->bodies, entity->body_id, &body) &&
            fly_leg(&f, entity, body.position, seconds))
            entity->state.velocity = body.velocity;
    }
}
