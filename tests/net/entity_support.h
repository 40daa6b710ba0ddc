/* What the tests of entities share. */
#ifndef NET_ENTITY_SUPPORT_H
#define NET_ENTITY_SUPPORT_H

#include "net/fake_network.h"

#include "base/maths.h"

/* A meadow with no trees. */
static inline fw_world *open_field(fw_ground ground)
{
    fw_world_desc desc = meadow(ground);
    desc.trees = (fw_trees_desc){0};
    desc.terrain.amplitude = 1;
    return make_world(desc);
}

static inline fw_vec3 on_ground(const network *w, double x, double z)
{
    return (fw_vec3){x, fw_world_height(w->world, x, z), z};
}

static inline fw_entity_id add_entity(const network *w, fw_entity_desc desc)
{
    fw_entity_id id;
    fw_error error;
    if (fw_server_add_entity(w->server, &desc, &id, &error) != FW_OK)
        FAIL("%s", error.message);
    return id;
}

static inline fw_entity_id add_mover(const network *w, double x, double z)
{
    return add_entity(
        w, (fw_entity_desc){.entity.position = on_ground(w, x, z), .motion = FW_ENTITY_MOVER});
}

static inline void steer(const network *w, fw_entity_id id, double x, double z)
{
    assert_ok(fw_server_steer_entity(w->server, id, &(fw_mover_input){.move = {x, 0, z}}, NULL));
}

/* It must be there. */
static inline fw_entity on_server(const network *w, fw_entity_id id)
{
    fw_entity entity;
    assert_true(fw_server_entity(w->server, id, &entity));
    return entity;
}

/* NULL if the client does not draw it. */
static inline const fw_entity *on_client(const endpoint *s, fw_entity_id id)
{
    size_t count;
    const fw_entity *all = fw_client_entities(s->client, &count);
    for (size_t i = 0; i < count; i++)
        if (all[i].id == id)
            return &all[i];
    return NULL;
}

static inline size_t drawn_by(const endpoint *s)
{
    size_t count;
    (void)fw_client_entities(s->client, &count);
    return count;
}

static inline void put_entity(const network *w, fw_entity_id id, fw_vec3 position)
{
    fw_entity entity = on_server(w, id);
    entity.position = position;
    assert_ok(fw_server_set_entity(w->server, &entity, NULL));
}

static inline void put_player(const network *w, const endpoint *s, fw_vec3 position)
{
    assert_ok(fw_server_move(w->server, self_of(s)->id, &(fw_mover){.position = position}, NULL));
}

/* Takes all the server's events, and counts those of one kind. `out_last` may be NULL. */
static inline int count_events(const network *w, fw_event_kind kind, fw_event *out_last)
{
    int count = 0;
    for (fw_event event; fw_server_poll(w->server, &event);) {
        count += event.kind == kind;
        if (event.kind == kind && out_last)
            *out_last = event;
    }
    return count;
}

#endif
