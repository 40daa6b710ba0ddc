#include "net/client/remote_entities.h"

#include "base/error.h"
#include "net/client/entity_track.h"

#include <float.h>

enum {
    LINGER_TICKS = 15, /* after these an entity that has left goes, even if nothing was drawn */
    MOST_ENTITIES = 8 * FWI_MAX_KNOWN_ENTITIES /* with those that have left */
};

typedef struct remote_entity {
    uint16_t kind;
    fw_entity_motion motion;
    fw_vec3 size; /* a mover's z is its height when it crouches */
    bool solid;
    fw_prop_id prop;
    void *data;
    size_t data_size;
    double first_tick, last_tick; /* it is drawn between them */
    fwi_entity_track track;
} remote_entity;

typedef struct listed_entity {
    fw_entity_id id;
    remote_entity *entity;
} listed_entity;

static void destroy_remote(const fwi_remote_entities *entities, remote_entity *entity)
{
    (void)fw_props_remove(entities->props, entity->prop);
    fwi_free(*entities->allocator, entity->data);
    fwi_free(*entities->allocator, entity);
}

static void drop_those_left_before(fwi_remote_entities *entities, double tick)
{
    listed_entity *list = entities->by_id.data;
    size_t kept = 0;
    for (size_t i = 0; i < entities->count; i++) {
        if (list[i].entity->last_tick < tick)
            destroy_remote(entities, list[i].entity);
        else
            list[kept++] = list[i];
    }
    entities->count = kept;
}

void fwi_remote_entities_clear(fwi_remote_entities *entities)
{
    drop_those_left_before(entities, INFINITY);
    entities->drawn_count = 0;
    entities->drawn_tick = 0;
}

void fwi_remote_entities_destroy(fwi_remote_entities *entities)
{
    fwi_remote_entities_clear(entities);
    fwi_free(*entities->allocator, entities->by_id.data);
    fwi_free(*entities->allocator, entities->drawn.data);
    fwi_free(*entities->allocator, entities->shapes.data);
}

/* Where the id is in the list, or would go. */
static size_t place_in_list(const fwi_remote_entities *entities, fw_entity_id id)
{
    const listed_entity *list = entities->by_id.data;
    size_t low = 0, high = entities->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (list[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* NULL if the client has no such entity, or it has left. */
static remote_entity *find_remote(const fwi_remote_entities *entities, fw_entity_id id)
{
    const listed_entity *list = entities->by_id.data;
    const size_t at = place_in_list(entities, id);
    return at < entities->count && list[at].id == id && list[at].entity->last_tick == DBL_MAX
               ? list[at].entity
               : NULL;
}

static remote_entity read_kind_and_shape(fwi_reader *in)
{
    remote_entity entity = {.kind = (uint16_t)fwi_get_count(in, UINT16_MAX), .last_tick = DBL_MAX};
    const uint64_t motion = fwi_get_count(in, FWI_SOLID_BOX);
    entity.solid = motion == FWI_SOLID_BOX;
    entity.motion = entity.solid ? FW_ENTITY_BY_HAND : (fw_entity_motion)motion;
    entity.track.is_body = entity.motion == FW_ENTITY_BODY;
    double sides[3] = {0};
    for (int k = 0; k < 3 && !entity.solid; k++)
        sides[k] = (double)fwi_get_count(in, (uint64_t)FW_MAX_ENTITY_SIZE * FWI_SIZE_UNITS) /
                   FWI_SIZE_UNITS;
    entity.size = entity.solid ? fwi_vec3_read(0, FW_MAX_ENTITY_SIZE, in)
                               : (fw_vec3){sides[0], sides[1], sides[2]};
    return entity;
}

/* It replaces one of the same id that has left. NULL when out of memory. */
static remote_entity *add_remote(fwi_remote_entities *entities, fw_entity_id id,
                                 const remote_entity *given)
{
    const fw_allocator *allocator = entities->allocator;
    const size_t room = entities->count + 1, at = place_in_list(entities, id);
    if (!fwi_reserve(allocator, &entities->by_id, room * sizeof(listed_entity)) ||
        !fwi_reserve(allocator, &entities->drawn, room * sizeof(fw_entity)) ||
        !fwi_reserve(allocator, &entities->shapes, room * sizeof(fwi_hit_shape)))
        return NULL;
    remote_entity *entity = fwi_alloc(allocator, sizeof *entity);
    if (!entity)
        return NULL;
    *entity = *given;
    listed_entity *list = entities->by_id.data;
    if (at < entities->count && list[at].id == id)
        destroy_remote(entities, list[at].entity);
    else
        memmove(list + at + 1, list + at, (entities->count++ - at) * sizeof *list);
    list[at] = (listed_entity){id, entity};
    return entity;
}

typedef struct change {
    uint64_t tick;
    fw_vec3 anchor;
    fw_entity_id id;
    unsigned parts;
} change;

/* Returns the tick of the pose. */
static uint64_t read_into_track(const fwi_remote_entities *entities, remote_entity *entity,
                                const change *c, bool resting, fwi_reader *in)
{
    const uint64_t age = fwi_get_count(in, c->tick < FWI_MAX_POSE_AGE ? c->tick : FWI_MAX_POSE_AGE);
    const fwi_entity_pose pose = fwi_entity_pose_read(c->parts & FWI_CHANGE_EXACT, c->anchor, in);
    if (entity->track.count == 0)
        entity->first_tick = (double)(c->tick - age);
    if (!in->failed) /* a new entity has not been drawn, so nothing holds its first poses back */
        fwi_track_add(&entity->track, c->tick - age, &pose, resting,
                      c->parts & FWI_CHANGE_ENTER ? -1 : entities->drawn_tick);
    return c->tick - age;
}

/* The box moves at once, since the player is predicted in the present. */
static fw_result place_prop(const fwi_remote_entities *entities, remote_entity *entity,
                            fw_entity_id id, fw_error *error)
{
    const fwi_entity_pose *pose = &entity->track.keys[entity->track.count - 1].pose;
    const fw_prop prop = {
        .position = pose->position, .yaw = pose->yaw, .size = entity->size, .user = id};
    /* The host may have removed it. */
    if (fw_props_set(entities->props, entity->prop, &prop, NULL) == FW_OK)
        return FW_OK;
    return fw_props_add(entities->props, &prop, &entity->prop, error);
}

static fw_result read_data(const fwi_remote_entities *entities, remote_entity *entity,
                           fwi_reader *in, fw_error *error)
{
    const size_t size = (size_t)fwi_get_count(in, FW_MAX_ENTITY_DATA);
    const uint8_t *bytes = fwi_get_bytes(in, size);
    if (in->failed)
        return FW_OK;
    void *copy = size ? fwi_alloc(entities->allocator, size) : NULL;
    if (size && !copy)
        return FWI_NO_MEMORY(error, "an entity's data");
    fwi_free(*entities->allocator, entity->data);
    entity->data = size ? memcpy(copy, bytes, size) : NULL;
    entity->data_size = size;
    return FW_OK;
}

static fw_result read_change(fwi_remote_entities *entities, const change *c, fwi_reader *in,
                             fw_error *error)
{
    remote_entity *entity = find_remote(entities, c->id);
    const bool enters = c->parts & FWI_CHANGE_ENTER;
    in->failed |= enters
                      ? entity || !(c->parts & FWI_CHANGE_POSE) || entities->count >= MOST_ENTITIES
                      : !entity;
    if (enters) {
        const remote_entity given = read_kind_and_shape(in);
        entity = in->failed ? NULL : add_remote(entities, c->id, &given);
    }
    if (in->failed || !entity)
        return in->failed ? FW_OK : FWI_NO_MEMORY(error, "an entity");
    uint64_t tick = c->tick;
    fw_result result = FW_OK;
    if (c->parts & FWI_CHANGE_ORIGIN)
        (void)read_into_track(entities, entity, c, false, in);
    if (c->parts & FWI_CHANGE_POSE) {
        tick = read_into_track(entities, entity, c, c->parts & FWI_CHANGE_REST, in);
        if (entity->solid && !in->failed)
            result = place_prop(entities, entity, c->id, error);
    }
    if (c->parts & FWI_CHANGE_DATA && result == FW_OK)
        result = read_data(entities, entity, in, error);
    if (c->parts & FWI_CHANGE_LEAVE) {
        (void)fw_props_remove(entities->props, entity->prop);
        entity->last_tick = (double)tick + 1.5; /* so that a frame shows its last pose */
    }
    return result;
}

fw_result fwi_remote_entities_read_item(fwi_remote_entities *entities, const fw_world *world,
                                        fwi_reader *in, fw_error *error)
{
    entities->props = fw_world_props(world);
    entities->drawn_count = 0;
    change c = {.tick = fwi_get_count(in, FWI_MAX_TICK)};
    c.anchor = fwi_anchor_read(in);
    drop_those_left_before(entities, (double)c.tick - LINGER_TICKS);
    fw_result result = FW_OK;
    while (result == FW_OK && (c.parts = (unsigned)fwi_get_count(in, FWI_ALL_CHANGES)) != 0) {
        c.id += (uint64_t)fwi_get_signed(in, INT64_MAX);
        in->failed |= c.id == 0;
        result = read_change(entities, &c, in, error);
    }
    return result;
}

void fwi_remote_entities_read_poses(fwi_remote_entities *entities, fwi_reader *in)
{
    const uint64_t tick = fwi_get_count(in, FWI_MAX_TICK);
    const fw_vec3 anchor = fwi_anchor_read(in);
    for (fw_entity_id id = 0; in->left > 0 && !in->failed;) {
        id += fwi_get_count(in, UINT64_MAX);
        const fwi_entity_pose pose = fwi_entity_pose_read(false, anchor, in);
        remote_entity *entity = find_remote(entities, id); /* the stream may be ahead or behind */
        if (entity && !in->failed)
            fwi_track_add(&entity->track, tick, &pose, false, entities->drawn_tick);
    }
}

static void draw(fwi_remote_entities *entities, fw_entity_id id, const remote_entity *entity)
{
    fw_vec3 velocity, size = entity->size;
    const fwi_entity_pose pose = fwi_track_at(&entity->track, entities->drawn_tick, &velocity);
    if (entity->motion == FW_ENTITY_MOVER)
        size = (fw_vec3){size.x, pose.crouching ? size.z : size.y, size.x};
    ((fwi_hit_shape *)entities->shapes.data)[entities->drawn_count] =
        (fwi_hit_shape){entity->motion, size, pose.position, pose.yaw};
    ((fw_entity *)entities->drawn.data)[entities->drawn_count++] =
        (fw_entity){.id = id,
                    .kind = entity->kind,
                    .position = pose.position,
                    .velocity = velocity,
                    .yaw = pose.yaw,
                    .pitch = pose.pitch,
                    .stance = pose.stance,
                    .data = entity->data,
                    .size = entity->data_size,
                    .crouching = pose.crouching};
}

void fwi_remote_entities_interpolate(fwi_remote_entities *entities, double tick,
                                     uint64_t latest_tick)
{
    /* While the server is silent the entities stop, and they never go back. */
    entities->drawn_tick =
        fwi_max(entities->drawn_tick, fwi_min(tick, (double)latest_tick + FWI_TICKS_PER_STATE));
    drop_those_left_before(entities, entities->drawn_tick);
    entities->drawn_count = 0;
    const listed_entity *list = entities->by_id.data;
    for (size_t i = 0; i < entities->count; i++)
        if (list[i].entity->first_tick <= entities->drawn_tick)
            draw(entities, list[i].id, list[i].entity);
}

fw_entity_id fwi_remote_entity_of_prop(const fwi_remote_entities *entities, fw_prop_id prop)
{
    fw_prop found;
    const remote_entity *entity =
        fw_props_get(entities->props, prop, &found) ? find_remote(entities, found.user) : NULL;
    return entity && entity->prop == prop ? found.user : 0;
}

bool fwi_remote_entities_prop_has_moved(const fwi_remote_entities *entities, fw_prop_id prop)
{
    const remote_entity *entity = find_remote(entities, fwi_remote_entity_of_prop(entities, prop));
    return entity && entity->track.keys[entity->track.count - 1].tick > entities->drawn_tick;
}
