#include "holes.h"

#include "base/maths.h"
#include "mesh/blocks/quads.h"
#include "view/cull/camera.h"

#include <string.h>

#define WIDEST_CELL 8 /* pixels, at the lowest quality */
#define MARGIN_CELLS 3
#define STEP 1.15 /* a factor on the distance along a ray */

static void find_levels(const fw_frame *frame, float nearest[HOLE_LEVELS])
{
    for (int level = 0; level < HOLE_LEVELS; level++)
        nearest[level] = INFINITY;
    for (const fw_block_draw *d = frame->blocks; d < frame->blocks + frame->block_count; d++) {
        double gap[3];
        for (int k = 0; k < 3; k++)
            gap[k] = fwi_outside(0, d->offset[k], d->offset[k] + FWI_CHUNK * d->scale);
        float *to = &nearest[ilogbf(d->scale)];
        *to = fminf(*to, (float)hypot(hypot(gap[0], gap[1]), gap[2]));
    }
}

/*
 * Adds the lowest sky pixel of an upright band. No other sky pixel there has a ray that goes
 * deeper.
 */
static void add_lowest_sky(const uint8_t *rgba, uint32_t column, suspects *out)
{
    for (uint32_t y = FRAME_HEIGHT; y-- > 0;) {
        for (uint32_t x = column * HOLE_GRID; x < (column + 1) * HOLE_GRID; x++) {
            if (memcmp(&rgba[(y * FRAME_WIDTH + x) * 4], "\xff\x00\xff", 3) == 0) {
                out->list[out->count++] = (suspect){(uint16_t)x, (uint16_t)y, INFINITY};
                return;
            }
        }
    }
}

static void add_row_of_ground(const pipeline *s, uint32_t y, suspects *out)
{
    const double near = out->camera.near_plane, far = out->camera.far_plane;
    float row[FRAME_WIDTH];
    glReadPixels(0, FRAME_HEIGHT - 1 - (GLint)y, FRAME_WIDTH, 1, GL_DEPTH_COMPONENT, GL_FLOAT, row);
    for (uint32_t x = HOLE_GRID / 2; x < FRAME_WIDTH; x += HOLE_GRID) {
        const double reversed = s->draw.reversed_depth ? row[x] : 1.0 - row[x];
        const double depth = near * far / (near + reversed * (far - near));
        if (reversed > 0)
            out->list[out->count++] = (suspect){(uint16_t)x, (uint16_t)y, (float)depth};
    }
}

void find_suspects(const pipeline *s, const uint8_t *rgba, suspects *out)
{
    *out = (suspects){.camera = s->frame->camera, .distance = s->frame->distance};
    find_levels(s->frame, out->nearest);
    for (uint32_t column = 0; column < HOLE_COLUMNS; column++)
        add_lowest_sky(rgba, column, out);
    /* GL cannot read multisampled depth. */
    for (uint32_t row = 0; !s->canvas.multisampled && row < HOLE_ROWS; row++)
        add_row_of_ground(s, (row + 1) * HOLE_GRID, out);
}

/* While a view loads, its cells are far wider than its quality allows, and so is their error. */
static double cell_at(const suspects *s, double distance)
{
    double cell = fmax(1, WIDEST_CELL * distance / fwi_camera_focal_length(&s->camera));
    for (int level = 0; level < HOLE_LEVELS; level++)
        if (s->nearest[level] <= distance)
            cell = fmax(cell, 1 << level);
    return cell;
}

/*
 * Whether a point is well inside rock, and not in a cave. It looks sideways too, since a coarse
 * cliff may stand a cell away from the true one.
 */
static bool is_buried(const fw_world *world, fw_vec3 p, double cell)
{
    static const double around[5][2] = {{0, 0}, {-1, -1}, {-1, 1}, {1, -1}, {1, 1}};
    for (int n = 0; n < 5; n++)
        if (!(fw_world_height(world, p.x + around[n][0] * cell, p.z + around[n][1] * cell) >
              p.y + MARGIN_CELLS * cell))
            return false;
    const fw_block_place place = {(int32_t)floor(p.x), (int32_t)floor(p.y), (int32_t)floor(p.z)};
    return fw_world_registry(world)->types[fw_world_block(world, place)].solid;
}

static bool is_hole(const suspects *s, suspect pixel, const fw_world *world)
{
    const fw_camera *c = &s->camera;
    const double focal_length = fwi_camera_focal_length(c);
    const double x = (pixel.x + 0.5 - c->width / 2.0) / focal_length;
    const double y = (c->height / 2.0 - pixel.y - 0.5) / focal_length;
    const fw_vec3 ray = fwi_along(fwi_along(c->forward, fwi_cross(c->forward, c->up), x), c->up, y);
    const double length = sqrt(fwi_dot(ray, ray));

    /* Walks back from the ray's end: all the way for sky, and two steps for something drawn. */
    double t = fmin(0.98 * pixel.depth * length, 0.9 * s->distance);
    const double last = isinf(pixel.depth) ? 8 : 0.8 * t;
    while (t > last) {
        if (is_buried(world, fwi_along(c->position, ray, t / length), cell_at(s, t)))
            return true;
        t /= STEP;
    }
    return false;
}

bool shows_hole(const suspects *s, const fw_world *world)
{
    for (uint32_t n = 0; n < s->count; n++)
        if (is_hole(s, s->list[n], world))
            return true;
    return false;
}
