#include "render/pose.h"

#include <farwood/geography.h>

#include <math.h>
#include <string.h>

static status parse_place(const char *text, pose *out, fw_error *error)
{
    /* A tilde at the start of Y is blanked out, and a bare one stands for ~0. */
    char plain[256];
    const size_t length = strlen(text);
    if (length >= sizeof plain)
        return MISUSED(error, "--at needs X,Y,Z");
    memcpy(plain, text, length + 1);
    char *y = strchr(plain, ',');
    if (y)
        y += 1 + strspn(y + 1, " ");
    out->above_ground = y && *y == '~';
    if (out->above_ground)
        *y = y[1] == ',' ? '0' : ' ';

    double at[3];
    const status result = parse_numbers(plain, "--at", "X,Y,Z", at, 3, error);
    if (result)
        return result;
    if (fmax(fmax(fabs(at[0]), fabs(at[1])), fabs(at[2])) > FW_MAX_COORDINATE)
        return FAILED(error, "--at is %s, but must be within %g m of the origin", text,
                      FW_MAX_COORDINATE);
    out->camera.position = (fw_vec3){at[0], at[1], at[2]};
    return STATUS_DONE;
}

status pose_parse(const arguments *args, pose *out, fw_error *error)
{
    const char *at = args->values[OPTION_AT], *look = args->values[OPTION_LOOK];
    const char *fov = args->values[OPTION_FOV], *hour = args->values[OPTION_HOUR];
    *out = (pose){.camera = {.fov = 60, .width = 1280, .height = 720},
                  .hour = 15.5,
                  .placed = at != NULL,
                  .aimed = look != NULL};
    double angles[2] = {0};
    status result = option_size(args, &out->camera.width, &out->camera.height, error);
    if (!result && at)
        result = parse_place(at, out, error);
    if (!result && look)
        result = parse_numbers(look, "--look", "YAW,PITCH", angles, 2, error);
    if (!result && fov)
        result = parse_numbers(fov, "--fov", "degrees", &out->camera.fov, 1, error);
    if (!result && hour)
        result = parse_numbers(hour, "--hour", "a time of day, such as 17.5", &out->hour, 1, error);
    if (result)
        return result;
    if (out->hour < 0 || out->hour > 24)
        return FAILED(error, "--hour is %s, but must be from 0 to 24", hour);
    if (fabs(angles[1]) > 90)
        return FAILED(error, "--look has a pitch of %g, but it must be from -90 to 90", angles[1]);
    if (out->camera.fov < 0.1 || out->camera.fov > 170)
        return FAILED(error, "--fov is %s, but must be from 0.1 to 170", fov);
    out->yaw = angles[0];
    out->pitch = angles[1];
    return STATUS_DONE;
}

fw_region land_around(fw_vec3 place)
{
    const double reach = 1000, most = FW_MAX_COORDINATE;
    return (fw_region){fmax(place.x - reach, -most), fmax(place.z - reach, -most),
                       fmin(place.x + reach, most), fmin(place.z + reach, most)};
}

bool land_is_ready(const fw_world *world, fw_vec3 place)
{
    return fw_world_is_ready(world, land_around(place));
}

/* Over a damaged record any height will do, since the view reports the damage. */
static double ground_height(const fw_world *world, double x, double z)
{
    const double height = fw_world_height(world, x, z);
    return isnan(height) ? 0 : height;
}

double surface_height(const fw_world *world, double x, double z)
{
    const fw_level sea = fw_world_description(world)->sea_level;
    fw_water water;
    double ground = ground_height(world, x, z);
    if (fw_world_water(world, x, z, &water, NULL) == FW_OK && water.kind > FW_WATER_SEA)
        ground = fmax(ground, water.level);
    return sea.enabled ? fmax(ground, sea.height) : ground;
}

void pose_settle(pose *p, const fw_world *world, const fw_view_desc *view)
{
    fw_vec3 *at = &p->camera.position;
    if (!p->placed) {
        const fw_spawn spawn = fw_world_spawn(world);
        *at = spawn.position;
        if (view->distance > 0) /* from the usual height, a short view would show only fog */
            at->y = fmin(at->y, surface_height(world, at->x, at->z) + view->distance / 5);
        p->yaw = p->aimed ? p->yaw : spawn.yaw;
        p->pitch = p->aimed ? p->pitch : spawn.pitch;
    } else if (p->above_ground) {
        at->y += ground_height(world, at->x, at->z);
    }
    fw_camera_look(&p->camera, p->yaw, p->pitch);
}
