/* Each reach follows the rule by which select.c splits a node, and must change if that rule does.
 */
#include "view/stream/area.h"

#include "gen/generator.h"

#define DEGREES_PER_RADIAN 57.29577951308232
#define WIDEST_HALF_ANGLE 80 /* degrees; a wider wedge is taken as the whole circle */

/* In metres, as in fwi_area. */
typedef struct reaches {
    double around[FWI_BLOCK_LEVELS], ahead[FWI_BLOCK_LEVELS], trees;
} reaches;

/* Finds the wedge of the map that holds the frustum. False if none does, as when looking down. */
static bool find_wedge(const fw_camera *camera, fwi_area *out)
{
    const fw_vec3 forward = fwi_unit(camera->forward);
    const fw_vec3 right = fwi_unit(fwi_cross(forward, camera->up)), up = fwi_cross(right, forward);
    const double tall = 0.5 * camera->height / fwi_camera_focal_length(camera);
    const double wide = tall * camera->width / camera->height;
    const double yaw = atan2(forward.x, -forward.z) * DEGREES_PER_RADIAN;
    double widest = 0;
    for (int n = 0; n < 4; n++) {
        const fw_vec3 corner =
            fwi_along(fwi_along(forward, right, n & 1 ? wide : -wide), up, n & 2 ? tall : -tall);
        const double apart = atan2(corner.x, -corner.z) * DEGREES_PER_RADIAN - yaw;
        widest = fwi_max(widest, fabs(remainder(apart, 360)));
    }
    if (widest > WIDEST_HALF_ANGLE)
        return false;
    out->heading = (uint8_t)(fwi_floor(yaw * 256 / 360 + 0.5) & 255);
    /* Allows for rounding the heading and the angle. */
    out->half_angle = (uint8_t)(fwi_floor(widest * 256 / 360) + 2);
    return true;
}

static uint8_t pack_reach(double metres)
{
    return metres > 0 ? fwi_reach_pack(metres + FWI_FOCUS_STEP) : 0; /* the focus is rounded too */
}

static fwi_area pack(const reaches *r, const fwi_focus *focus, const fw_camera *camera)
{
    const fw_vec3 at = focus->position;
    fwi_area area = {.focus = {(int32_t)fwi_floor(at.x / FWI_FOCUS_STEP + 0.5),
                               (int32_t)fwi_floor(at.y / FWI_FOCUS_STEP + 0.5),
                               (int32_t)fwi_floor(at.z / FWI_FOCUS_STEP + 0.5)},
                     .trees = pack_reach(r->trees)};
    const bool in_wedge = focus->focal_length > focus->unzoomed_length && find_wedge(camera, &area);
    for (size_t level = 0; level < FWI_BLOCK_LEVELS; level++) {
        const double farthest = fwi_max(r->around[level], r->ahead[level]);
        area.around[level] = pack_reach(in_wedge ? r->around[level] : farthest);
        area.ahead[level] = in_wedge ? pack_reach(farthest) : 0;
    }
    return area;
}

/*
 * A chunk is loaded with all its siblings. It reads a layer of cells beyond its own, and the blocks
 * whose light reaches those.
 */
static double chunk_reach(const fwi_chunks *chunks, uint32_t level, double focal_length,
                          double detail)
{
    const fwi_layer *layer = &chunks->layer;
    const double parent_cell = fwi_level_scale(level + 1);
    const double needed =
        detail * fwi_max(parent_cell / chunks->widest_cell * focal_length, layer->finest_range);
    const double split = level < layer->root_level ? fwi_min(needed, layer->range) : layer->range;
    return split * FWI_PREFETCH + sqrt(3) * ((FWI_CHUNK + 1) * parent_cell + FWI_LIGHT_REACH);
}

/* A chunk's error follows from its level, so the area is known before any chunk is built. */
fwi_area fwi_area_of_blocks(const fwi_chunks *chunks, const fwi_streamer *streamer,
                            const fwi_focus *focus, const fw_camera *camera)
{
    const double detail = streamer->budget.detail;
    reaches r = {0};
    for (uint32_t level = 0; level < FWI_BLOCK_LEVELS; level++) {
        r.around[level] = chunk_reach(chunks, level, focus->unzoomed_length, detail);
        r.ahead[level] = chunk_reach(chunks, level, focus->focal_length, detail);
    }
    const fwi_reach *crown = &chunks->world->flora->reaches[0];
    r.trees = r.ahead[FWI_CANOPY_LEVEL - 1] + crown->radius + crown->height;
    return pack(&r, focus, camera);
}

/* A tile samples the ground's lattice two levels below its own. */
static void reach_below(const fwi_node *node, fw_vec3 from, double unzoomed_pixels, reaches *out)
{
    if (!node->children || node->state != FWI_READY)
        return;
    const fw_region r = fwi_node_region(node->layer, node->key);
    const double distance = hypot(fwi_outside(from.x, r.x0, r.x1), fwi_outside(from.z, r.z0, r.z1));
    const uint32_t level = fwi_minu(fwi_maxu(node->key.level, 3) - 3, FWI_BLOCK_LEVELS - 1);
    double *reach = distance < node->piece.error * unzoomed_pixels * FWI_KEEP ? &out->around[level]
                                                                              : &out->ahead[level];
    *reach = fwi_max(*reach, distance + hypot(r.x1 - r.x0, r.z1 - r.z0) * FWI_PREFETCH);
    for (int i = 0; i < 4; i++)
        reach_below(&node->children[i], from, unzoomed_pixels, out);
}

/*
 * A tile's error depends on its shape, so the area follows the tiles that are loaded. Edits that
 * arrive may call for finer tiles, and the area then grows.
 */
fwi_area fwi_area_of_ground(const fwi_terrain *terrain, const fwi_forest *forest,
                            const fw_view_desc *desc, const fwi_streamer *streamer,
                            const fwi_focus *focus, const fw_camera *camera)
{
    const fwi_layer *layer = &terrain->layer;
    reaches r = {.trees = fwi_forest_reach(forest, terrain->world, desc, focus->unzoomed_length)};
    for (uint32_t n = 0; n < fwi_layer_slots(layer); n++)
        if (layer->roots[n])
            reach_below(layer->roots[n], focus->position,
                        focus->unzoomed_length * streamer->budget.detail, &r);

    const double root_side =
        hypot(layer->size_x, layer->size_z) * fwi_level_scale(layer->root_level);
    const uint32_t coarsest = fwi_minu(fwi_maxu(layer->root_level, 2) - 2, FWI_BLOCK_LEVELS - 1);
    r.around[coarsest] = (layer->range + root_side) * FWI_PREFETCH;
    if (forest->stand_layer_count >
        0) /* trees stand on the finest ground, however far away they are */
        r.around[0] = fwi_max(r.around[0], r.trees + hypot(layer->size_x, layer->size_z));
    return pack(&r, focus, camera);
}
