#include "viewer/play_edits.h"

#include "viewer/flight.h"

#define WALKING_REACH 8
#define FLYING_REACH 96 /* among blocks; brushes reach ten times as far */

/* Seconds between the edits of a held button. */
#define BLOCK_INTERVAL 0.2
#define BRUSH_INTERVAL (1.0 / 30)
#define ONLINE_BRUSH_INTERVAL 0.066 /* under a server's usual 20 edits a second */

static block_aim aim_of(const play *p)
{
    const fw_camera *camera = &p->controls.pose.camera;
    if (p->was_walking) {
        const fw_vec3 feet = play_is_online(p) ? p->body.position : p->walker.now.position;
        return (block_aim){{p->camera_rig.eye, camera->forward, .max_distance = WALKING_REACH},
                           {feet.x - BODY_RADIUS, feet.y, feet.z - BODY_RADIUS},
                           {feet.x + BODY_RADIUS, feet.y + fw_mover_height(play_gait(p), &p->body),
                            feet.z + BODY_RADIUS}};
    }
    const fw_vec3 eye = camera->position;
    return (block_aim){
        {eye, camera->forward, .max_distance = FLYING_REACH * (play_has_blocks(p) ? 1 : 10)},
        {eye.x - EYE_RADIUS, eye.y - EYE_RADIUS, eye.z - EYE_RADIUS},
        {eye.x + EYE_RADIUS, eye.y + EYE_RADIUS, eye.z + EYE_RADIUS}};
}

static bool send_plan(play *p, const fw_build_plan *plan, fw_error *error)
{
    _Static_assert(FW_MAX_PLAN_EDITS <= FW_MAX_EDIT_GROUP, "a plan goes as one group");
    return fw_client_edit_group(p->connection.remote.client, plan->edits, plan->count, NULL,
                                error) == FW_OK;
}

static bool make_plan(play *p, const fw_build_plan *plan, fw_error *error)
{
    for (uint32_t n = 0; p->was_walking && n < plan->count; n++)
        if (walker_is_buried(&p->walker, &plan->edits[n]))
            return REFUSE(error, "That would bury you.");
    return fw_world_edit(p->own->world, plan->edits, plan->count, error) == FW_OK;
}

/* A held button often passes over places where nothing can go, so those get no message. */
static void use_tool(play *p, press pressed)
{
    const block_aim aim = aim_of(p);
    fw_build_plan plan;
    fw_error error;
    if (!land_is_ready(p->world, aim.ray.origin))
        return;
    if (!play_has_blocks(p)) {
        plan.count = ground_tool_press(&p->ground_tool, pressed, &aim.ray, plan.edits);
    } else if (!block_tool_press(&p->block_tool, pressed, &aim, &plan, &error)) {
        if (!pressed.repeated)
            play_tell(p, &error);
        return;
    } else if (!block_tool_repeats(&p->block_tool, &plan)) {
        repeater_stop(&p->repeater);
    }
    if (plan.count == 0)
        return;
    if (!(play_is_online(p) ? send_plan(p, &plan, &error) : make_plan(p, &plan, &error))) {
        play_tell(p, &error);
        return;
    }
    p->edits++;
    if (!play_has_blocks(p))
        ground_tool_made(&p->ground_tool, plan.edits);
}

static bool retrace(play *p, bool back, fw_error *error)
{
    if (play_is_online(p))
        return REFUSE(error, "There is no undo on a server.");
    const bool was_free = p->was_walking && !walker_is_buried(&p->walker, NULL);
    if ((back ? fw_world_undo : fw_world_redo)(p->own->world, error) != FW_OK)
        return false;
    if (!was_free || !walker_is_buried(&p->walker, NULL))
        return true;
    return (back ? fw_world_redo : fw_world_undo)(p->own->world, error) == FW_OK &&
           REFUSE(error, "That would bury you.");
}

void play_edits_press(play *p, press pressed)
{
    const bool edits = pressed.action == ACTION_TAKE || pressed.action == ACTION_ADD;
    fw_error error;
    if (edits && pressed.repeated) /* the keyboard's own pace is too fast for blocks */
        return;
    if (edits)
        repeater_start(&p->repeater, pressed);
    if (pressed.action != ACTION_UNDO && pressed.action != ACTION_REDO)
        use_tool(p, pressed);
    else if (!retrace(p, pressed.action == ACTION_UNDO && !pressed.shifted, &error))
        play_tell(p, &error);
}

void play_edits_repeat(play *p, const input *in, double seconds)
{
    const double brush = play_is_online(p) ? ONLINE_BRUSH_INTERVAL : BRUSH_INTERVAL;
    if (repeater_step(&p->repeater, in, seconds, play_has_blocks(p) ? BLOCK_INTERVAL : brush))
        use_tool(p, p->repeater.pressed);
}

void play_edits_outline(const play *p, outline *out)
{
    const block_aim aim = aim_of(p);
    out->count = 0;
    if (play_has_blocks(p) && land_is_ready(p->world, aim.ray.origin))
        block_tool_outline(&p->block_tool, &aim.ray, out);
}

bool play_edits_aim(const play *p, fw_vec3 *out)
{
    const block_aim aim = aim_of(p);
    fw_hit hit;
    if (!ground_tool_aim(&p->ground_tool, &aim.ray, &hit))
        return false;
    *out = hit.position;
    return true;
}
