/* Meshes for tests of props. It needs only the core and libc. */
#ifndef HOUSE_H
#define HOUSE_H

#include <farwood/farwood.h>

typedef struct model_maker {
    fw_model model;
    fw_model_vertex vertices[1024];
    uint32_t indices[1536];
} model_maker;

/* The corners run anticlockwise, seen from the front. */
void make_quad(model_maker *m, fw_vec3 a, fw_vec3 b, fw_vec3 c, fw_vec3 d);

/* A closed box, whose top is at `west_top` on its low x side. With `high.y` that is a plain box. */
void make_wedge(model_maker *m, fw_vec3 low, fw_vec3 high, double west_top);
void make_box(model_maker *m, fw_vec3 low, fw_vec3 high);

/*
 * A room from -4 to 4 on the map, with a floor at 0.2 and a flat roof from 2.8 to 3. The door is in
 * the south wall, from -0.5 to 0.5, and ends at 2.2. Stairs along the north wall and a ramp along
 * the south wall, both from 4.2 to 5.4 off the middle, lead east and up to the height of the roof:
 * the stairs from x = -4, and the ramp from x = 1 to 7. The model is static.
 */
const fw_model *house_model(void);

#endif
