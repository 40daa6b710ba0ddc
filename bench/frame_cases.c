#include "frame_cases.h"

#include "flight.h"

#include "assets/blocks/builtin_blocks.h"

#include <farwood/edit.h>
#include <farwood/gl.h>

#include <math.h>
#include <string.h>

enum { TUNNEL_DEPTH = 24, TUNNEL_RADIUS = 2, EDIT_AHEAD = 8, EDIT_SPREAD = 8 }; /* metres */

/* The last two leave the most behind in the view, which would count against a later case. */
const frame_case frame_cases[] = {
    {"flight", .speed = 10, .clearance = 2},
    {"still", .clearance = 2},
    {"turning", .speed = 10, .clearance = 2, .turning = 90},
    {"sun", .speed = 10, .clearance = 2, .sun_speed = 0.02}, /* a day in 20 minutes */
    {"edits", .speed = 10, .clearance = 2, .edits = true},
    {"underground", .speed = 10, .in_tunnel = true},
    {"figures", .speed = 10, .clearance = 2, .figures = true},
    {"fast", .speed = 100, .clearance = 30},
    {"double_size", .speed = 10, .clearance = 2, .double_size = true},
    {0}};

const frame_case *frame_case_named(const char *name)
{
    for (const frame_case *c = frame_cases; c->name; c++)
        if (strcmp(c->name, name) == 0)
            return c;
    return NULL;
}

static bool has_blocks(const fw_world *world)
{
    return fw_world_description(world)->ground == FW_GROUND_BLOCKS;
}

bool frame_case_suits(const frame_case *c, const fw_world *world)
{
    return !c->in_tunnel || has_blocks(world);
}

static double metres_flown(const frame_case *c, int64_t frame)
{
    return c->speed * CASE_SECONDS * (double)frame;
}

/* The place on the ground that is `along` the case's path, and `right` of it. */
static fw_vec3 ground_at(const frame_course *course, double along, double right)
{
    const double yaw = course->spawn.yaw * M_PI / 180, east = sin(yaw), north = cos(yaw);
    along += course->start;
    const double x = course->spawn.position.x + along * east + right * north;
    const double z = course->spawn.position.z - along * north + right * east;
    return (fw_vec3){x, fw_world_height(course->world, x, z), z};
}

static fw_block_place block_at(fw_vec3 at, int32_t offset)
{
    return (fw_block_place){(int32_t)floor(at.x) + offset, (int32_t)floor(at.y) + offset,
                            (int32_t)floor(at.z) + offset};
}

bool frame_case_begin(const frame_case *c, frame_course *course, fw_error *error)
{
    if (c->double_size)
        course->start = 0; /* so that it differs from the first case in nothing else */
    if (!c->in_tunnel)
        return true;
    const int32_t length = (int32_t)metres_flown(c, course->length) + EDIT_AHEAD;
    course->tunnel_y = INFINITY;
    for (int32_t along = 0; along <= length; along++)
        course->tunnel_y = fmin(course->tunnel_y, ground_at(course, along, 0).y - TUNNEL_DEPTH);

    for (int32_t along = 0; along <= length; along++) {
        fw_vec3 at = ground_at(course, along, 0);
        at.y = course->tunnel_y;
        const fw_block_box box = {block_at(at, -TUNNEL_RADIUS), block_at(at, TUNNEL_RADIUS)};
        const fw_edit dig = {FW_EDIT_FILL, .fill = {box, FW_AIR}, .joined = along > 0};
        if (fw_world_edit(course->world, &dig, 1, error) != FW_OK)
            return false;
    }
    return true;
}

bool frame_case_end(const frame_case *c, const frame_course *course, fw_error *error)
{
    return !(c->in_tunnel || c->edits) || fw_world_undo(course->world, error) == FW_OK;
}

void frame_case_move_on(const frame_case *c, frame_course *course)
{
    course->start += metres_flown(c, course->length);
}

fw_camera frame_case_camera(const frame_case *c, const frame_course *course, int64_t frame)
{
    const uint32_t scale = c->double_size ? 2 : 1;
    fw_camera camera = {.position = ground_at(course, metres_flown(c, frame), 0),
                        .width = scale * course->width,
                        .height = scale * course->height};
    const double surface = fmax(camera.position.y, water_over(course->world, camera.position));
    camera.position.y =
        c->in_tunnel ? course->tunnel_y : fmax(course->spawn.position.y, surface + c->clearance);
    fw_camera_look(&camera, course->spawn.yaw + c->turning * CASE_SECONDS * (double)frame,
                   course->spawn.pitch);
    return camera;
}

fw_vec3 frame_case_sun(const frame_case *c, int64_t frame)
{
    enum { FIRST_HOUR = 14, LATITUDE = 45 };
    const double hour = fmod(FIRST_HOUR + c->sun_speed * CASE_SECONDS * (double)frame, 24);
    return c->sun_speed > 0 ? fw_sun_at(hour, LATITUDE) : (fw_vec3){0};
}

/* Each edit adds to the top of the ground, so each one changes what is drawn. */
bool frame_case_edit(const frame_case *c, const frame_course *course, int64_t frame,
                     fw_error *error)
{
    if (!c->edits)
        return true;
    const fw_vec3 at = ground_at(course, metres_flown(c, frame) + EDIT_AHEAD,
                                 (double)(frame % EDIT_SPREAD) - EDIT_SPREAD / 2.0);
    fw_edit edit = has_blocks(course->world)
                       ? (fw_edit){FW_EDIT_SET, .set = {block_at(at, 0), FWI_STONE}}
                       : (fw_edit){FW_EDIT_RAISE, .raise = {at.x, at.z, 4, 0.05}};
    edit.joined = frame > 0;
    return fw_world_edit(course->world, &edit, 1, error) == FW_OK;
}
