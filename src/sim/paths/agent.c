#include "sim/paths/agent.h"

#include "base/error.h"
#include "base/keys.h"

enum { DEFAULT_PATH_WORK = 4000000, DEFAULT_PATH_MB = 128, MOST_PATH_MB = 4096 };

/* A jump must clear a ledge by this much, to have the time to get onto it. */
#define JUMP_CLEARANCE 0.05
#define JUMP_COST 1.0

#define PATH_KEY(field) .name = "a path's " #field, .offset = offsetof(fw_path_desc, field)

static const fwi_key path_keys[] = {{PATH_KEY(tolerance), .min = 0, .max = 64},
                                    {PATH_KEY(max_drop), .min = 0, .max = 32, .fallback = 3}};

static fw_result resolve_path_desc(fw_path_desc *desc, fw_error *error)
{
    desc->max_work = desc->max_work ? desc->max_work : DEFAULT_PATH_WORK;
    desc->memory_mb = desc->memory_mb ? desc->memory_mb : DEFAULT_PATH_MB;
    if (desc->memory_mb > MOST_PATH_MB)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "a path's memory_mb is %u; the limit is %d",
                        desc->memory_mb, MOST_PATH_MB);
    fw_result result = fwi_keys_resolve(path_keys, FWI_COUNT(path_keys), desc, error);
    if (result == FW_OK)
        result = fwi_check_motion("the start", desc->start, (fw_vec3){0}, error);
    return result == FW_OK ? fwi_check_motion("the goal", desc->goal, (fw_vec3){0}, error) : result;
}

fw_result fwi_agent_prepare(fw_collider *c, fw_path_desc *desc, fwi_agent *out, fw_error *error)
{
    *out = (fwi_agent){.fireproof = desc->fireproof};
    fw_result result = resolve_path_desc(desc, error);
    if (result == FW_OK)
        result = fwi_walker_prepare(c, &desc->mover, &(fw_mover){0}, &out->walker, error);
    if (result != FW_OK)
        return result;
    const fw_mover_desc *rules = &out->walker.rules;
    out->walker.steepest = fwi_gait_steepest(rules); /* for props that may come later, too */
    out->climb = fwi_max(rules->step_height, fwi_min(rules->jump_height - JUMP_CLEARANCE, 32));
    out->drop = fwi_max(rules->step_height, desc->max_drop);

    /* A box that is an even number of blocks wide fits best on their corners. */
    out->width = (int32_t)ceil(2 * rules->radius - FWI_SKIN / 10);
    out->offset = c->has_blocks && out->width % 2 == 0 ? 0 : 0.5;
    return FW_OK;
}

fwi_agent fwi_agent_reversed(const fwi_agent *agent)
{
    fwi_agent reversed = *agent;
    reversed.climb = agent->drop;
    reversed.drop = agent->climb;
    reversed.backwards = !agent->backwards;
    reversed.work = 0;
    return reversed;
}

double fwi_agent_cost(const fwi_agent *agent, fw_vec3 from, const fwi_path_edge *edge)
{
    const fw_mover_desc *rules = &agent->walker.rules;
    const double length = fwi_distance(from, edge->to);
    switch (edge->move) {
    case FW_MOVE_JUMP:
        return length + JUMP_COST;
    case FW_MOVE_SWIM:
        return length * fwi_clamp(rules->speed / rules->swim_speed, 1, 16);
    case FW_MOVE_CLIMB:
        return length * fwi_clamp(rules->speed / rules->climb_speed, 1, 16);
    default:
        return length;
    }
}
