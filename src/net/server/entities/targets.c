#include "net/server/entities/targets.h"

#define LARGEST_MOVER 40.0 /* no part of a mover is farther from its feet */
#define STEP_MARGIN 2.0    /* for movers that have stepped since their squares were last set */

typedef struct sweeping {
    const fwi_targets *targets;
    fw_ray ray; /* ends at the nearest hit so far */
    fw_hit hit;
} sweeping;

static void try_entity(void *user, fwi_entity *entity)
{
    sweeping *s = user;
    const fwi_targets *targets = s->targets;
    fwi_hit_shape shape;
    if (!(targets->for_body && (entity->motion == FW_ENTITY_BODY || entity->solid)) &&
        entity->id != targets->shooter.entity &&
        fwi_rewind_entity(&targets->moment, entity, &shape))
        fwi_try_target(&shape, 0, entity->id, &s->ray, &s->hit);
}

static void try_player(sweeping *s, const fwi_session *session)
{
    const fwi_targets *targets = s->targets;
    fw_mover mover;
    fw_mover_desc gait;
    if (session->player.id == targets->shooter.player ||
        !fwi_rewind_player(&targets->moment, session, &mover) ||
        !fwi_ray_passes_near(&s->ray, mover.position, LARGEST_MOVER) ||
        fw_mover_resolve(targets->table->world, &session->gait, &gait, NULL) != FW_OK)
        return;
    const fwi_hit_shape shape = fwi_mover_shape(&gait, &mover);
    fwi_try_target(&shape, session->player.id, 0, &s->ray, &s->hit);
}

bool fwi_targets_sweep(const fwi_targets *targets, const fw_ray *ray, fw_hit *out_hit)
{
    const fwi_entity_table *table = targets->table;
    sweeping s = {targets, .ray = *ray};
    FWI_EACH_PLAYER (targets->sessions, session)
        try_player(&s, session);
    const double since = targets->moment.after ? targets->moment.farthest + table->longest_move : 0;
    const fw_vec3 end = fwi_along(ray->origin, ray->direction, s.ray.max_distance);
    const double margin = ray->radius + table->widest + since + STEP_MARGIN;
    fwi_entities_visit(table, fwi_squares_around(ray->origin, end, margin), try_entity, &s);
    if (s.hit.kind != FW_HIT_NONE)
        *out_hit = s.hit;
    return s.hit.kind != FW_HIT_NONE;
}

fwi_entity *fwi_entity_of_prop(const fwi_entity_table *table, fw_prop_id prop)
{
    fw_prop found;
    fwi_entity *entity = fw_props_get(fw_world_props(table->world), prop, &found)
                             ? fwi_entity_find(table, found.user)
                             : NULL;
    return entity && entity->prop == prop ? entity : NULL;
}

/* A ray passes the shooter's box, and a box that was elsewhere at the moment. */
static bool ray_passes_prop(const void *user, fw_prop_id prop)
{
    const fwi_targets *targets = user;
    const fwi_entity *entity = fwi_entity_of_prop(targets->table, prop);
    if (!entity || entity->id == targets->shooter.entity)
        return entity != NULL;
    fwi_hit_shape then;
    return entity->slot != FWI_NO_SLOT &&
           (!fwi_rewind_entity(&targets->moment, entity, &then) ||
            fwi_distance(then.position, entity->state.position) > 0 ||
            fabs(remainder(then.yaw - entity->yaw, 360)) > 1e-3);
}

fw_result fwi_targets_cast(const fwi_targets *targets, const fw_ray *ray, fw_hit *out_hit,
                           fw_error *error)
{
    const fw_result result =
        fwi_ray_through_props(targets->table->world, ray, ray_passes_prop, targets, out_hit, error);
    if (result != FW_OK)
        return result;
    const fwi_entity *solid = fwi_entity_of_prop(targets->table, out_hit->prop);
    if (solid)
        fwi_hit_name_entity(out_hit, solid->id);
    const fw_ray rest = fwi_ray_up_to(ray, out_hit);
    (void)fwi_targets_sweep(targets, &rest, out_hit);
    return FW_OK;
}
