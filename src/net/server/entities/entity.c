#include "net/server/entities/entity.h"

#include "base/error.h"

#define DEGREES_PER_RADIAN 57.29577951308232
#define LEAST_SOLID_SIZE 0.001

static fw_result check_bytes(const void *bytes, size_t size, const char *what, fw_error *error)
{
    if (size > FW_MAX_ENTITY_DATA)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "an entity's %s has %zu bytes; the limit is %d",
                        what, size, FW_MAX_ENTITY_DATA);
    if (size > 0 && !bytes)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "an entity's %s is NULL, but has a size",
                        what);
    return FW_OK;
}

fw_result fwi_entity_check(const fw_entity *given, fw_error *error)
{
    const fw_vec3 at = given->position, velocity = given->velocity;
    if (!fwi_in_range(at))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "an entity's position is %g,%g,%g, but must be within %g m of the origin",
                        at.x, at.y, at.z, FW_MAX_COORDINATE);
    if (!(fabs(velocity.x) <= FW_MAX_SPEED && fabs(velocity.y) <= FW_MAX_SPEED &&
          fabs(velocity.z) <= FW_MAX_SPEED))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "an entity's velocity is %g,%g,%g, but must be within %g m/s on each axis",
                        velocity.x, velocity.y, velocity.z, FW_MAX_SPEED);
    if (!(fabs(given->yaw) <= FW_MAX_COORDINATE && fabs(given->pitch) <= FW_MAX_COORDINATE))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "an entity's yaw and pitch are %g and %g, but must be within %g degrees",
                        given->yaw, given->pitch, FW_MAX_COORDINATE);
    const fw_result result = check_bytes(given->data, given->size, "data", error);
    return result == FW_OK
               ? check_bytes(given->private_data, given->private_size, "private data", error)
               : result;
}

static fw_result check_box(const fw_entity_desc *desc, fw_error *error)
{
    const fw_vec3 size = desc->size;
    const double least = desc->solid ? LEAST_SOLID_SIZE : 0;
    if (!(size.x >= least && size.y >= least && size.z >= least && size.x <= FW_MAX_ENTITY_SIZE &&
          size.y <= FW_MAX_ENTITY_SIZE && size.z <= FW_MAX_ENTITY_SIZE))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "%s entity's size is %g,%g,%g, but each side must be from %g to %g m",
                        desc->solid ? "a solid" : "an", size.x, size.y, size.z, least,
                        FW_MAX_ENTITY_SIZE);
    return FW_OK;
}

static bool has_gait(const fw_mover_desc *m)
{
    return m->radius != 0 || m->height != 0 || m->speed != 0 || m->swim_speed != 0 ||
           m->acceleration != 0 || m->air_acceleration != 0 || m->gravity != 0 ||
           m->jump_height != 0 || m->step_height != 0 || m->max_slope != 0 || m->wade_depth != 0 ||
           m->swims || m->climb_speed != 0 || m->sprint_speed != 0 || m->crouch_speed != 0 ||
           m->crouch_height != 0 || m->flies;
}

static bool is_set(fw_vec3 v)
{
    return v.x != 0 || v.y != 0 || v.z != 0;
}

static bool has_body(const fw_body *b)
{
    return is_set(b->position) || is_set(b->velocity) || b->radius != 0 || b->mass != 0 ||
           b->gravity != 0 || b->bounce != 0 || b->friction != 0 || b->group != 0 || b->user != 0 ||
           b->buoyancy != 0;
}

/* A part that belongs to another motion would have no effect, so it shows a mistake. */
static fw_result check_parts(const fw_entity_desc *desc, fw_error *error)
{
    const struct {
        bool is_given;
        fw_entity_motion motion;
        const char *name, *motion_name;
    } parts[] = {{has_gait(&desc->mover), FW_ENTITY_MOVER, "mover", "FW_ENTITY_MOVER"},
                 {has_body(&desc->body), FW_ENTITY_BODY, "body", "FW_ENTITY_BODY"},
                 {desc->shooter.player != 0 || desc->shooter.entity != 0, FW_ENTITY_BODY, "shooter",
                  "FW_ENTITY_BODY"}};
    for (size_t i = 0; i < FWI_COUNT(parts); i++)
        if (parts[i].is_given && desc->motion != parts[i].motion)
            return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                            "an entity's %s is filled in, but its motion is not %s", parts[i].name,
                            parts[i].motion_name);
    return FW_OK;
}

/* Fills in what belongs to the way that it moves. A body is checked when it is added. */
static fw_result take_motion(const fw_world *world, const fw_entity_desc *desc, fwi_entity *entity,
                             fw_error *error)
{
    if (desc->solid && desc->motion != FW_ENTITY_BY_HAND)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "only an entity that is moved by hand can be solid");
    switch (desc->motion) {
    case FW_ENTITY_BY_HAND:
        entity->size = desc->size;
        return check_box(desc, error);
    case FW_ENTITY_MOVER: {
        const fw_result result = fw_mover_resolve(world, &desc->mover, &entity->gait, error);
        entity->size = fwi_mover_shape(&entity->gait, &entity->state).size;
        return result;
    }
    case FW_ENTITY_BODY:
        entity->body = desc->body;
        entity->shooter = desc->shooter;
        return FW_OK;
    }
    return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "%d is no fw_entity_motion",
                    (int)desc->motion);
}

fw_result fwi_entity_create(const fw_world *world, const fw_entity_desc *desc, fwi_entity **out,
                            fw_error *error)
{
    const fw_entity *given = &desc->entity;
    fwi_entity made = {.state = {.position = given->position, .velocity = given->velocity},
                       .yaw = given->yaw,
                       .pitch = given->pitch,
                       .motion = desc->motion,
                       .saved = desc->saved,
                       .never_sleeps = desc->never_sleeps,
                       .solid = desc->solid,
                       .lifetime = desc->lifetime,
                       .kind = given->kind};
    if (!(desc->lifetime >= 0))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "an entity's lifetime is %g, but must be 0 or more", desc->lifetime);
    fw_result result = fwi_entity_check(given, error);
    if (result == FW_OK)
        result = check_parts(desc, error);
    if (result == FW_OK)
        result = take_motion(world, desc, &made, error);
    if (result != FW_OK)
        return result;
    const fw_allocator *allocator = &fw_world_description(world)->allocator;
    fwi_entity *entity = fwi_alloc(allocator, sizeof *entity);
    if (!entity)
        return FWI_NO_MEMORY(error, "the entity");
    *entity = made;
    result = fwi_entity_set_data(entity, given, allocator, &(bool){false}, error);
    if (result == FW_OK)
        *out = entity;
    else
        fwi_entity_destroy(entity, allocator);
    return result;
}

void fwi_entity_destroy(fwi_entity *entity, const fw_allocator *allocator)
{
    fwi_free(*allocator, entity->data.bytes);
    fwi_free(*allocator, entity->private_data.bytes);
    fwi_free(*allocator, entity);
}

/* Gives `old` itself if it has these bytes. When out of memory the copy has a size and no bytes. */
static fwi_entity_bytes copy_if_changed(fwi_entity_bytes old, const void *bytes, size_t size,
                                        const fw_allocator *allocator)
{
    if (size == 0)
        return (fwi_entity_bytes){0};
    if (size == old.size && memcmp(old.bytes, bytes, size) == 0)
        return old;
    void *copy = fwi_alloc(allocator, size);
    return (fwi_entity_bytes){copy ? memcpy(copy, bytes, size) : NULL, size};
}

fw_result fwi_entity_set_data(fwi_entity *entity, const fw_entity *given,
                              const fw_allocator *allocator, bool *out_changed, fw_error *error)
{
    fwi_entity_bytes *const kept[2] = {&entity->data, &entity->private_data};
    const fwi_entity_bytes fresh[2] = {
        copy_if_changed(entity->data, given->data, given->size, allocator),
        copy_if_changed(entity->private_data, given->private_data, given->private_size, allocator)};
    const bool copied = (fresh[0].bytes || !fresh[0].size) && (fresh[1].bytes || !fresh[1].size);
    *out_changed = fresh[0].bytes != kept[0]->bytes || fresh[1].bytes != kept[1]->bytes;
    entity->data_revision += copied && fresh[0].bytes != entity->data.bytes;
    for (int i = 0; i < 2; i++) {
        if (fresh[i].bytes != kept[i]->bytes)
            fwi_free(*allocator, copied ? kept[i]->bytes : fresh[i].bytes);
        if (copied)
            *kept[i] = fresh[i];
    }
    return copied ? FW_OK : FWI_NO_MEMORY(error, "the entity's data");
}

void fwi_entity_set_input(fwi_entity *entity, const fw_mover_input *input)
{
    const fw_vec3 move = input->move;
    if (move.x != entity->input.move.x || move.z != entity->input.move.z) {
        const double heading = atan2(move.x, -move.z) * DEGREES_PER_RADIAN;
        entity->heading = heading < 0 ? heading + 360 : heading;
    }
    entity->input = *input;
}

fw_entity fwi_entity_show(const fwi_entity *entity)
{
    return (fw_entity){.id = entity->id,
                       .kind = entity->kind,
                       .position = entity->state.position,
                       .velocity = entity->state.velocity,
                       .yaw = entity->yaw,
                       .pitch = entity->pitch,
                       .stance = entity->state.stance,
                       .data = entity->data.bytes,
                       .size = entity->data.size,
                       .private_data = entity->private_data.bytes,
                       .private_size = entity->private_data.size,
                       .crouching = entity->state.crouching,
                       .asleep = entity->slot == FWI_NO_SLOT,
                       .journey = entity->journey};
}

fwi_hit_shape fwi_entity_shape(const fwi_entity *entity)
{
    if (entity->state.crouching)
        return fwi_mover_shape(&entity->gait, &entity->state);
    return (fwi_hit_shape){entity->motion, entity->size, entity->state.position, entity->yaw};
}
