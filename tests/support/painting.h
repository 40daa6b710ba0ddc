/* Short ways to paint smooth ground, and to ask what lies on it. */
#ifndef PAINTING_H
#define PAINTING_H

#include <farwood/farwood.h>

static inline fw_result paint_line(fw_world *world, const char *material, double width, double x0,
                                   double z0, double x1, double z1)
{
    const fw_map_point points[] = {{x0, z0}, {x1, z1}};
    return fw_world_edit(world, &(fw_edit){FW_EDIT_PAINT, .paint = {material, points, 2, width, 0}},
                         1, NULL);
}

static inline fw_result paint_disc(fw_world *world, const char *material, double width, double x,
                                   double z, double strength)
{
    const fw_paint_edit paint = {material, &(fw_map_point){x, z}, 1, width, strength};
    return fw_world_edit(world, &(fw_edit){FW_EDIT_PAINT, .paint = paint}, 1, NULL);
}

/* Nearly level grass, without trees or a sea. */
static inline fw_world_desc lawn(void)
{
    return (fw_world_desc){.terrain = {.shape = FW_SHAPE_HILLS, .amplitude = 1}};
}

#endif
