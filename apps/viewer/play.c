#include "viewer/play.h"

#include "common/clock.h"
#include "viewer/flight.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define NOTICE_MS 5000

static void start_on_foot(play *p, fw_vec3 feet)
{
    walker_place(&p->walker, feet);
    p->body = p->walker.now;
    p->camera_rig = (camera_rig){.eye = {feet.x, feet.y + EYE_HEIGHT, feet.z},
                                 .eye_height = EYE_HEIGHT,
                                 .facing = p->controls.pose.yaw};
    p->was_walking = p->controls.walking = true;
}

static void take_tools(play *p)
{
    p->ground_tool = ground_tool_open(p->world, play_is_online(p));
    p->block_tool = (block_tool){p->world, hotbar_open(p->world, p->preferences)};
    repeater_stop(&p->repeater);
}

static bool open_connection(play *p, const arguments *args, fw_error *error)
{
    p->autosave.disabled = true;
    if (!connection_open(&p->connection, args, &p->view, error))
        return false;
    p->world = fw_client_world(p->connection.remote.client);
    take_tools(p);
    const fw_player *self = connection_self(&p->connection);
    pose *start = &p->controls.pose;
    start->yaw = start->aimed ? start->yaw : self->yaw;
    start->pitch = start->aimed ? start->pitch : self->pitch;
    start_on_foot(p, self->mover.position);
    return true;
}

static void take_world(play *p, const char *source)
{
    fw_error news;
    p->from_save = p->own->save != NULL;
    if (autosave_open(&p->autosave, p->own, source, &news))
        play_tell(p, &news);
    p->world = p->own->world;
    if (!p->no_flow && fw_sim_create(p->own->world, NULL, &p->sim, &news) != FW_OK)
        play_tell(p, &news);
}

static void settle(play *p, bool on_foot)
{
    p->view = p->own->view;
    take_tools(p);

    controls *c = &p->controls;
    bookmark mark;
    const bool resumed = autosave_bookmark(&p->autosave, &mark) && !c->pose.placed;
    if (resumed) {
        c->pose.camera.position = mark.position;
        c->pose.placed = true;
        c->pose.yaw = c->pose.aimed ? c->pose.yaw : mark.yaw;
        c->pose.pitch = c->pose.aimed ? c->pose.pitch : mark.pitch;
        c->following = mark.following;
    }
    const bool at_spawn = !c->pose.placed;
    pose_settle(&c->pose, p->world, &p->view);
    const fw_vec3 eye = c->pose.camera.position;
    if (resumed && mark.walking)
        start_on_foot(p, mark.position);
    else if (on_foot)
        start_on_foot(
            p,
            (fw_vec3){eye.x, at_spawn ? surface_height(p->world, eye.x, eye.z) : eye.y - EYE_HEIGHT,
                      eye.z});
}

bool play_open(play *p, const arguments *args, fw_error *error)
{
    if (args->values[OPTION_CONNECT])
        return open_connection(p, args, error);
    p->autosave.disabled = args->values[OPTION_NO_SAVE];
    p->autosave.fresh = args->values[OPTION_FRESH];
    p->no_flow = args->values[OPTION_NO_FLOW];
    p->own = calloc(1, sizeof *p->own);
    if (!p->own)
        return REFUSE(error, "out of memory for the world");
    if (!open_world(&args->settings, world_name(args), p->autosave.disabled ? TO_READ : TO_WRITE,
                    p->own, error))
        return false;
    take_world(p, world_name(args));
    settle(p, args->values[OPTION_WALK]);
    return true;
}

void play_change(play *p, loaded_world *next, const char *source, bool in_place)
{
    controls *c = &p->controls;
    fw_vec3 *eye = &c->pose.camera.position;
    if (c->walking)
        *eye = p->camera_rig.eye; /* the body's eye, and not the follow camera's */
    const bool on_foot = in_place && c->walking;
    const double before = surface_height(p->world, eye->x, eye->z);
    if (p->edits > 0 && *p->autosave.path && !p->autosave.disabled) {
        fw_error news;
        explain(&news, "Your edits are kept in %.900s", p->autosave.path);
        play_tell(p, &news);
    }
    play_close(p, true);
    p->own = next;
    take_world(p, source);
    const double after = surface_height(p->world, eye->x, eye->z);
    p->walker = (walker){0};
    p->edits = 0;
    p->was_walking = c->walking = false;
    if (after != before) /* only if the ground moved, since the player may be in a cave */
        eye->y = after + (on_foot ? EYE_HEIGHT : fmax(eye->y - before, EYE_HEIGHT));
    c->pose.placed = c->pose.aimed = in_place;
    c->pose.above_ground = false;
    settle(p, on_foot);
}

static bookmark mark_of(const play *p)
{
    const controls *c = &p->controls;
    return (bookmark){p->was_walking ? p->body.position : c->pose.camera.position, c->pose.yaw,
                      c->pose.pitch, p->was_walking, c->following};
}

bool play_finish(play *p, fw_error *error)
{
    const bookmark mark = mark_of(p);
    return !p->world || autosave_finish(&p->autosave, &mark, error);
}

void play_close(play *p, bool ok)
{
    fw_sim_destroy(p->sim);
    p->sim = NULL;
    walker_close(&p->walker);
    connection_close(&p->connection);
    if (p->own)
        close_world(p->own, ok);
    free(p->own);
}

void play_tell(play *p, const fw_error *news)
{
    p->notice = *news;
    p->notice_at = clock_ms();
}

static void heed(play *p, bool ok, const fw_error *error)
{
    if (!ok)
        play_tell(p, error);
}

const fw_mover_desc *play_gait(const play *p)
{
    static const fw_mover_desc own = PLAYER_BODY;
    return play_is_online(p) ? fw_client_gait(p->connection.remote.client) : &own;
}

static void walk(play *p, intent wanted, double seconds)
{
    controls *c = &p->controls;
    fw_error error;
    if (play_is_online(p)) {
        const fw_client_input sent = {walking_input(c, wanted, p->body.stance), c->pose.yaw,
                                      c->pose.pitch};
        c->jumped = false;
        heed(p, connection_step(&p->connection, &sent, seconds, &error), &error);
        p->body = connection_self(&p->connection)->mover;
        p->body.velocity = p->connection.lost ? (fw_vec3){0} : p->body.velocity;
    } else {
        heed(p, walker_step(&p->walker, p->world, c, wanted, seconds, &p->body, &error), &error);
    }
    camera_rig_follow(&p->camera_rig, c, p->world, play_gait(p), &p->body, seconds);
    p->speed = hypot(p->body.velocity.x, p->body.velocity.z);
}

static void let_flow(play *p, double seconds)
{
    fw_error error;
    heed(p,
         fw_sim_focus(p->sim, &p->controls.pose.camera.position, 1, &error) == FW_OK &&
             fw_sim_update(p->sim, seconds, &error) == FW_OK,
         &error);
}

void play_step(play *p, intent wanted, double seconds)
{
    controls *c = &p->controls;
    controls_turn(c, wanted);
    const fw_vec3 eye = c->pose.camera.position;
    if (!c->walking && play_is_online(p)) {
        heed(p, false, &(fw_error){"There is no flying on a server."});
        c->walking = true;
    }
    if (c->walking && !p->was_walking)
        start_on_foot(p, (fw_vec3){eye.x, eye.y - EYE_HEIGHT, eye.z});
    p->was_walking = c->walking;
    if (c->walking)
        walk(p, wanted, seconds);
    else
        p->speed = flight_step(c, wanted, p->world, seconds);
    c->pose.camera.near_plane = c->walking ? 0.1 : 0; /* a head comes closer to walls */
    if (p->sim && land_is_ready(p->world, c->pose.camera.position))
        let_flow(p, seconds);
    const bookmark mark = mark_of(p);
    autosave_update(&p->autosave, &mark);
}

size_t play_avatars(play *p, avatar *out, size_t capacity)
{
    size_t count = play_is_online(p) ? connection_avatars(&p->connection, out, capacity) : 0;
    if (!p->was_walking || count == capacity)
        return count;
    const camera_rig *rig = &p->camera_rig;
    out[count] = (avatar){.mover = p->body,
                          .yaw = rig->facing,
                          .pose = &p->body_pose,
                          .seed = play_is_online(p) ? connection_self(&p->connection)->id : 0,
                          .only_shadow = rig->boom < SHORTEST_BOOM};
    out[count].mover.position.y = rig->eye.y - rig->eye_height; /* eased over steps */
    return count + 1;
}

fw_gl_moving_light play_carried_light(const play *p)
{
    fw_gl_moving_light carried = {.position = p->was_walking ? p->camera_rig.eye
                                                             : p->controls.pose.camera.position};
    const hotbar *h = &p->block_tool.hotbar;
    for (int k = 0; play_has_blocks(p) && k < 3; k++)
        carried.light[k] = h->registry->types[hotbar_block(h)].light[k];
    return carried;
}

void play_describe(const play *p, char *out, size_t capacity)
{
    const autosave *k = &p->autosave;
    fw_error warning;
    if (!connection_is_healthy(&p->connection, &warning))
        (void)snprintf(out, capacity, "%s", warning.message);
    else if (k->failing)
        (void)snprintf(out, capacity, "NOT SAVED: %s", k->error.message);
    else if (p->notice_at > 0 && clock_ms() - p->notice_at < NOTICE_MS)
        (void)snprintf(out, capacity, "%s", p->notice.message);
    else if (p->own && atomic_load(&p->own->damaged))
        (void)snprintf(out, capacity, "%s", p->own->damage.message);
    else if (play_is_online(p))
        connection_describe(&p->connection, out, capacity);
    else if (p->edits > 0 && (k->disabled || *k->path))
        (void)snprintf(out, capacity, k->disabled ? "Edits are not saved." : "Saving to %s",
                       k->path);
    else
        *out = '\0';
}
