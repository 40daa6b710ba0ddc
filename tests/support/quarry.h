/* For tests of blocks: short ways to edit them, and a host's renderer that only keeps their quads.
 */
#ifndef QUARRY_H
#define QUARRY_H

#include <farwood/farwood.h>

/* One edit each. */
fw_result set_block(fw_world *world, fw_block_place place, uint16_t block);
fw_result fill_blocks(fw_world *world, fw_block_box box, uint16_t block, fw_error *error);
fw_result raise_ground(fw_world *world, double x, double z, double radius, double metres);
fw_result flatten_ground(fw_world *world, double x, double z, double radius, double height);
fw_result fell(fw_world *world, uint64_t id);
fw_result plant(fw_world *world, fw_plant_edit tree, uint64_t *out_id);

/* All the rest fail the test if a call fails, or if an id is used against the rules. */

uint16_t block_named(const fw_world *world, const char *name);
fw_block_box box_from(int x0, int y0, int z0, int x1, int y1, int z1);
void fill_with(fw_world *world, fw_block_box box, const char *name);

/* The caller frees it. */
uint16_t *read_blocks(const fw_world *world, fw_block_box box);
size_t place_in(fw_block_box box, int x, int y, int z);

#define EACH_BLOCK(box)                                                                            \
    for (int z = (box).low.z; z <= (box).high.z; z++)                                              \
        for (int y = (box).low.y; y <= (box).high.y; y++)                                          \
            for (int x = (box).low.x; x <= (box).high.x; x++)

typedef struct quarry {
    fw_view *view;
    struct kept_quads *meshes;
    const fw_frame *frame; /* with all that is in range */
    uint32_t added;        /* by the last update */
} quarry;

quarry quarry_open(const fw_world *world, fw_view_desc desc);
void quarry_close(quarry *q);
void quarry_apply(quarry *q, const fw_changes *changes);
void quarry_update(quarry *q, const fw_camera *camera);
void quarry_load(quarry *q, const fw_camera *camera);

/* `corner` is the quad's `position` in the world. */
typedef void (*quad_visitor)(void *user, const fw_quad *quad, fw_vec3 corner, float scale);
void quarry_visit(const quarry *q, quad_visitor visit, void *user);

/* `lights` are in the order of fw_quad_corners(). */
typedef void (*lit_quad_visitor)(void *user, const fw_quad *quad, const fw_light lights[4],
                                 fw_vec3 corner, float scale);
void quarry_visit_lit(const quarry *q, lit_quad_visitor visit, void *user);

/* Of the frame's quads and their light, in any order. */
uint64_t quarry_hash(const quarry *q);

#endif
