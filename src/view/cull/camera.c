#include "view/cull/camera.h"

#include "base/error.h"
#include "base/maths.h"

void fw_camera_look(fw_camera *camera, double yaw, double pitch)
{
    const double east = fwi_sin(yaw), north = fwi_cos(yaw);
    const double rise = fwi_sin(pitch), level = fwi_cos(pitch);
    camera->forward = (fw_vec3){east * level, rise, -north * level};
    camera->up = (fw_vec3){-east * rise, level, north * rise};
}

static fw_result check(const fw_camera *c, fw_error *error)
{
    if (!fwi_is_finite(c->position) || !fwi_is_finite(c->forward) || !fwi_is_finite(c->up))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "the camera's position and directions must be finite");
    if (!fwi_in_range(c->position))
        return FWI_FAIL(error, FW_ERROR_LIMIT, "the camera must be within %g m of the origin",
                        FW_MAX_COORDINATE);
    if (!(c->fov >= 0.1 && c->fov <= 170))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "the field of view is %g degrees, but must be from 0.1 to 170", c->fov);
    if (!c->width || !c->height || c->width > FW_MAX_IMAGE_SIDE || c->height > FW_MAX_IMAGE_SIDE)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "the viewport is %u by %u, but must be from 1 to %d pixels a side",
                        c->width, c->height, FW_MAX_IMAGE_SIDE);
    if (!(c->near_plane >= 1e-6 && c->far_plane > c->near_plane && c->far_plane <= 1e12))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "the camera's planes are at %g and %g m, but must be positive, finite "
                        "and in order",
                        c->near_plane, c->far_plane);
    return FW_OK;
}

fw_result fwi_camera_resolve(const fw_camera *camera, double distance, fw_camera *out,
                             fw_error *error)
{
    fw_camera c = *camera;
    c.forward = fwi_is_zero(c.forward) ? (fw_vec3){0, 0, -1} : c.forward;
    c.up = fwi_is_zero(c.up) ? (fw_vec3){0, 1, 0} : c.up;
    c.fov = c.fov == 0 ? 60 : c.fov;
    c.near_plane = c.near_plane == 0 ? 0.25 : c.near_plane;
    c.far_plane = c.far_plane == 0 ? distance : c.far_plane;
    if (!c.width && !c.height) {
        c.width = 1280;
        c.height = 720;
    }
    const fw_result result = check(&c, error);
    if (result != FW_OK)
        return result;

    /* Looking along `up` leaves the roll open; north then goes to the top, as on a map. */
    c.forward = fwi_unit(c.forward);
    const fw_vec3 ups[] = {fwi_unit(c.up), {0, 0, -1}, {0, 1, 0}};
    fw_vec3 right = {0};
    for (int i = 0; i < 3 && fwi_dot(right, right) < 1e-12; i++)
        right = fwi_cross(c.forward, ups[i]);
    c.up = fwi_cross(fwi_unit(right), c.forward);
    *out = c;
    return FW_OK;
}

double fwi_camera_focal_length(const fw_camera *camera)
{
    return camera->height / 2.0 * fwi_cos(camera->fov / 2) / fwi_sin(camera->fov / 2);
}

fw_matrices fw_camera_matrices(const fw_camera *camera, bool reversed_depth)
{
    const fw_vec3 back = fwi_along((fw_vec3){0}, camera->forward, -1);
    const fw_vec3 rows[3] = {fwi_cross(camera->up, back), camera->up, back};
    fw_matrices m = {.view[15] = 1, .projection[11] = -1};
    for (int i = 0; i < 3; i++) {
        m.view[i] = (float)rows[i].x;
        m.view[4 + i] = (float)rows[i].y;
        m.view[8 + i] = (float)rows[i].z;
    }
    const double lens = 2 * fwi_camera_focal_length(camera);
    const double near = camera->near_plane, far = camera->far_plane;
    m.projection[0] = (float)(lens / camera->width);
    m.projection[5] = (float)(lens / camera->height);
    m.projection[10] = (float)((reversed_depth ? near : -far - near) / (far - near));
    m.projection[14] = (float)((reversed_depth ? 1 : -2) * far * near / (far - near));
    return m;
}

bool fw_camera_project(const fw_camera *camera, fw_vec3 place, double *out_x, double *out_y)
{
    fw_camera c;
    *out_x = *out_y = 0;
    if (fwi_camera_resolve(camera, FW_MAX_COORDINATE, &c, NULL) != FW_OK)
        return false;
    const fw_vec3 away = fwi_along(place, c.position, -1);
    const double depth = fwi_dot(away, c.forward);
    if (!(depth >= c.near_plane))
        return false;
    const double scale = fwi_camera_focal_length(&c) / depth;
    *out_x = c.width / 2.0 + scale * fwi_dot(away, fwi_cross(c.forward, c.up));
    *out_y = c.height / 2.0 - scale * fwi_dot(away, c.up);
    return true;
}

fwi_box fwi_camera_near_box(const fw_camera *camera)
{
    const double pixel = camera->near_plane / fwi_camera_focal_length(camera);
    const fw_vec3 f = camera->forward, u = camera->up, r = fwi_cross(f, u);
    const double axes[3][3] = {{f.x, u.x, r.x}, {f.y, u.y, r.y}, {f.z, u.z, r.z}};
    fwi_box box;
    for (int k = 0; k < 3; k++) {
        const double middle = axes[k][0] * camera->near_plane;
        const double half =
            (fabs(axes[k][1]) * camera->height + fabs(axes[k][2]) * camera->width) * pixel / 2;
        box.low[k] = (float)fwi_min(middle - half, 0) - 0.01f;
        box.high[k] = (float)fwi_max(middle + half, 0) + 0.01f;
    }
    return box;
}

static void set_plane(float plane[4], fw_vec3 normal, double offset)
{
    plane[0] = (float)normal.x;
    plane[1] = (float)normal.y;
    plane[2] = (float)normal.z;
    plane[3] = (float)offset;
}

/*
 * Sets two opposite side planes, which each spread by `slope` along `across` for each metre
 * forward.
 */
static void set_sides(fwi_frustum *to, int first, fw_vec3 forward, fw_vec3 across, double slope)
{
    const double scale = 1 / sqrt(1 + slope * slope);
    const fw_vec3 ahead = fwi_along((fw_vec3){0}, forward, slope * scale);
    set_plane(to->planes[first], fwi_along(ahead, across, scale), 0);
    set_plane(to->planes[first + 1], fwi_along(ahead, across, -scale), 0);
}

fwi_frustum fwi_camera_frustum(const fw_camera *camera)
{
    /* A pixel wider on every side than the picture, which outweighs all rounding. */
    const double pixel = 1 / fwi_camera_focal_length(camera);
    const fw_vec3 zero = {0}, forward = camera->forward, right = fwi_cross(forward, camera->up);

    fwi_frustum frustum;
    set_sides(&frustum, 0, forward, right, (camera->width / 2.0 + 1) * pixel);
    set_sides(&frustum, 2, forward, camera->up, (camera->height / 2.0 + 1) * pixel);
    set_plane(frustum.planes[4], forward, 0);
    /* In a standard depth buffer, rounding blurs the far plane by some per cent. */
    set_plane(frustum.planes[5], fwi_along(zero, forward, -1), camera->far_plane * 1.25);
    return frustum;
}

fwi_frustum fwi_camera_prism(const fw_camera *camera, double half_side, const double strip[2])
{
    const fw_vec3 zero = {0}, right = fwi_cross(camera->forward, camera->up);
    const fw_vec3 back = fwi_along(zero, camera->forward, -1);
    const fw_vec3 normals[FWI_PLANES] = {
        right, fwi_along(zero, right, -1), camera->up, fwi_along(zero, camera->up, -1), back, back};
    const bool is_whole = strip[0] == 0 && strip[1] == 0;
    const double reaches[FWI_PLANES] = {
        is_whole ? 1 : -strip[0], is_whole ? 1 : strip[1], 1, 1, 1, 1};

    /* The margin allows for a map that is moved by a texel or two, to keep its edges still. */
    fwi_frustum frustum;
    for (int p = 0; p < FWI_PLANES; p++)
        set_plane(frustum.planes[p], normals[p], (reaches[p] + 0.01) * half_side);
    return frustum;
}

void fwi_camera_reflect(fw_camera *camera, double height)
{
    camera->position.y = 2 * height - camera->position.y;
    camera->forward.y = -camera->forward.y;
    camera->up.y = -camera->up.y;
}
