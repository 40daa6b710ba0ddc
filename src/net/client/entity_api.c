/* The public functions of a client's entities. */
#include "base/error.h"
#include "net/client/client.h"

const fw_entity *fw_client_entities(const fw_client *client, size_t *out_count)
{
    *out_count = client ? client->game.entities.drawn_count : 0;
    return client ? client->game.entities.drawn.data : NULL;
}

/* A solid entity's prop is where the server has it now, which may not be where it is drawn. */
static bool is_drawn_elsewhere(const void *user, fw_prop_id prop)
{
    return fwi_remote_entities_prop_has_moved(user, prop);
}

fw_result fw_client_ray(const fw_client *client, const fw_ray *ray, fw_hit *out_hit,
                        fw_error *error)
{
    *out_hit = (fw_hit){0};
    if (!client || !ray)
        return FWI_NULL_HANDLE(error, client ? "the ray" : "the client");
    const fw_world *world = fw_client_world(client);
    if (!world)
        return FWI_FAIL(error, FW_ERROR_NETWORK, "the client has no world yet");
    const fwi_game_state *game = &client->game;
    const fwi_remote_entities *entities = &game->entities;
    fw_mover_desc gait;
    fw_result result = fw_mover_resolve(world, &game->prediction.mover, &gait, error);
    if (result == FW_OK)
        result = fwi_ray_through_props(world, ray, is_drawn_elsewhere, entities, out_hit, error);
    if (result != FW_OK)
        return result;
    const fw_entity_id solid = fwi_remote_entity_of_prop(entities, out_hit->prop);
    if (solid)
        fwi_hit_name_entity(out_hit, solid);

    fw_ray rest = fwi_ray_up_to(ray, out_hit);
    for (size_t i = 1; i < game->drawn_count; i++) {
        const fwi_hit_shape shape = fwi_mover_shape(&gait, &game->drawn[i].mover);
        fwi_try_target(&shape, game->drawn[i].id, 0, &rest, out_hit);
    }
    const fw_entity *drawn = entities->drawn.data;
    const fwi_hit_shape *shapes = entities->shapes.data;
    for (size_t i = 0; i < entities->drawn_count; i++)
        fwi_try_target(&shapes[i], 0, drawn[i].id, &rest, out_hit);
    return FW_OK;
}
