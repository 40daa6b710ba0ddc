#include "viewer/play.h"

#include "common/clock.h"
#include "viewer/flight.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define WALKING_REACH 8
#define FLYING_REACH 96 /* among blocks; brushes reach ten times as far */
#define NOTICE_MS 5000
#define REPEAT_MS 66 /* a held key stays under a server's usual 20 edits a second */

static void start_on_foot(play *p, fw_vec3 feet)
{
    walker_place(&p->walker, feet);
    p->body = p->walker.now;
    p->camera_rig =
        (camera_rig){.eye = {feet.x, feet.y + EYE_HEIGHT, feet.z}, .facing = p->controls.pose.yaw};
    p->was_walking = p->controls.walking = true;
}

static bool is_online(const play *p)
{
    return p->connection.remote.client != NULL;
}

static bool open_connection(play *p, const arguments *args, fw_error *error)
{
    p->autosave.disabled = true;
    if (!connection_open(&p->connection, args, &p->view, error))
        return false;
    p->world = fw_client_world(p->connection.remote.client);
    p->edit_tool = edit_tool_open(p->world);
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
}

static void settle(play *p, bool on_foot)
{
    p->view = p->own->view;
    p->edit_tool = edit_tool_open(p->world);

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

static bool edit_own_world(play *p, const fw_edit *edit, fw_error *error)
{
    if (p->was_walking && walker_is_buried(&p->walker, edit))
        return REFUSE(error, "That would bury you.");
    return fw_world_edit(p->own->world, edit, 1, error) == FW_OK;
}

static bool retrace(play *p, bool back, fw_error *error)
{
    const bool was_free = p->was_walking && !walker_is_buried(&p->walker, NULL);
    if ((back ? fw_world_undo : fw_world_redo)(p->own->world, error) != FW_OK)
        return false;
    if (!was_free || !walker_is_buried(&p->walker, NULL))
        return true;
    return (back ? fw_world_redo : fw_world_undo)(p->own->world, error) == FW_OK &&
           REFUSE(error, "That would bury you.");
}

void play_press(play *p, press pressed)
{
    const fw_camera *camera = &p->controls.pose.camera;
    const bool blocks = fw_world_description(p->world)->ground == FW_GROUND_BLOCKS;
    const fw_ray aim = {p->was_walking ? p->camera_rig.eye : camera->position, camera->forward,
                        .max_distance =
                            p->was_walking ? WALKING_REACH : FLYING_REACH * (blocks ? 1 : 10)};
    const bool retraces = pressed.action == ACTION_UNDO || pressed.action == ACTION_REDO;
    fw_edit edit;
    fw_error error;
    if (pressed.repeated && is_online(p) && clock_ms() - p->edited_at < REPEAT_MS)
        return;
    if (edit_tool_press(&p->edit_tool, pressed, &aim, &edit)) {
        const bool done =
            is_online(p) ? fw_client_edit(p->connection.remote.client, &edit, NULL, &error) == FW_OK
                         : edit_own_world(p, &edit, &error);
        p->edits += done;
        p->edited_at = clock_ms();
        heed(p, done, &error);
    } else if (retraces && is_online(p)) {
        heed(p, false, &(fw_error){"There is no undo on a server."});
    } else if (retraces) {
        const bool back = pressed.action == ACTION_UNDO && !pressed.shifted;
        heed(p, retrace(p, back, &error), &error);
    }
    controls_press(&p->controls, pressed);
}

static void walk(play *p, intent wanted, double seconds)
{
    controls *c = &p->controls;
    fw_error error;
    if (is_online(p)) {
        const fw_client_input sent = {walking_input(c, wanted, p->body.stance), c->pose.yaw,
                                      c->pose.pitch};
        c->jumped = false;
        heed(p, connection_step(&p->connection, &sent, seconds, &error), &error);
        p->body = connection_self(&p->connection)->mover;
        p->body.velocity = p->connection.lost ? (fw_vec3){0} : p->body.velocity;
    } else {
        heed(p, walker_step(&p->walker, p->world, c, wanted, seconds, &p->body, &error), &error);
    }
    camera_rig_follow(&p->camera_rig, c, p->world, &p->body, seconds);
    p->speed = hypot(p->body.velocity.x, p->body.velocity.z);
}

void play_step(play *p, intent wanted, double seconds)
{
    controls *c = &p->controls;
    controls_turn(c, wanted);
    const fw_vec3 eye = c->pose.camera.position;
    if (!c->walking && is_online(p)) {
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
    const bookmark mark = mark_of(p);
    autosave_update(&p->autosave, &mark);
}

size_t play_avatars(const play *p, avatar *out, size_t capacity)
{
    size_t count = is_online(p) ? connection_avatars(&p->connection, out, capacity) : 0;
    const fw_vec3 eye = p->camera_rig.eye;
    if (p->was_walking && p->camera_rig.boom >= SHORTEST_BOOM && count < capacity)
        out[count++] = (avatar){{eye.x, eye.y - EYE_HEIGHT, eye.z},
                                p->camera_rig.facing,
                                0,
                                p->camera_rig.stride,
                                p->speed,
                                is_online(p) ? connection_self(&p->connection)->id : 0,
                                NULL};
    return count;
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
    else if (is_online(p))
        connection_describe(&p->connection, out, capacity);
    else if (p->edits > 0 && (k->disabled || *k->path))
        (void)snprintf(out, capacity, k->disabled ? "Edits are not saved." : "Saving to %s",
                       k->path);
    else
        *out = '\0';
}
