#include "support/quarry.h"

#include "base/hash.h"
#include "base/light_levels.h"
#include "support/test.h"

enum { MOST_IDS = 32768 };

typedef struct kept_quads {
    fw_quad *quads;        /* NULL while the id is free */
    fw_light (*lights)[4]; /* by quad, in the order of fw_quad_corners() */
    uint32_t count;
} kept_quads;

fw_result set_block(fw_world *world, fw_block_place place, uint16_t block)
{
    return fw_world_edit(world, &(fw_edit){FW_EDIT_SET, .set = {place, block}}, 1, NULL);
}

fw_result fill_blocks(fw_world *world, fw_block_box box, uint16_t block, fw_error *error)
{
    return fw_world_edit(world, &(fw_edit){FW_EDIT_FILL, .fill = {box, block}}, 1, error);
}

fw_result raise_ground(fw_world *world, double x, double z, double radius, double metres)
{
    return fw_world_edit(world, &(fw_edit){FW_EDIT_RAISE, .raise = {x, z, radius, metres}}, 1,
                         NULL);
}

fw_result flatten_ground(fw_world *world, double x, double z, double radius, double height)
{
    return fw_world_edit(world, &(fw_edit){FW_EDIT_FLATTEN, .flatten = {x, z, radius, height}}, 1,
                         NULL);
}

fw_result fell(fw_world *world, uint64_t id)
{
    return fw_world_edit(world, &(fw_edit){FW_EDIT_FELL, .fell.id = id}, 1, NULL);
}

fw_result plant(fw_world *world, fw_plant_edit tree, uint64_t *out_id)
{
    tree.out_id = out_id;
    return fw_world_edit(world, &(fw_edit){FW_EDIT_PLANT, .plant = tree}, 1, NULL);
}

uint16_t block_named(const fw_world *world, const char *name)
{
    uint16_t id;
    if (!fw_world_find_block(world, name, &id))
        FAIL("there is no block named %s", name);
    return id;
}

fw_block_box box_from(int x0, int y0, int z0, int x1, int y1, int z1)
{
    return (fw_block_box){{x0, y0, z0}, {x1, y1, z1}};
}

void fill_with(fw_world *world, fw_block_box box, const char *name)
{
    assert_ok(fill_blocks(world, box, block_named(world, name), NULL));
}

size_t place_in(fw_block_box box, int x, int y, int z)
{
    const int64_t row = (int64_t)(z - box.low.z) * (box.high.y - box.low.y + 1) + (y - box.low.y);
    return (size_t)(row * (box.high.x - box.low.x + 1) + (x - box.low.x));
}

uint16_t *read_blocks(const fw_world *world, fw_block_box box)
{
    uint16_t *blocks =
        calloc(place_in(box, box.high.x, box.high.y, box.high.z) + 1, sizeof *blocks);
    assert_ok(fw_world_blocks(world, box, blocks, NULL));
    return blocks;
}

quarry quarry_open(const fw_world *world, fw_view_desc desc)
{
    quarry q = {.meshes = calloc(MOST_IDS, sizeof *q.meshes)};
    desc.quality = desc.quality ? desc.quality : FW_QUALITY_LOW;
    assert_ok(fw_view_create(world, &desc, &q.view, NULL));
    return q;
}

void quarry_close(quarry *q)
{
    fw_view_destroy(q->view);
    for (uint32_t id = 0; id < MOST_IDS; id++) {
        free(q->meshes[id].quads);
        free(q->meshes[id].lights);
    }
    free(q->meshes);
}

void quarry_apply(quarry *q, const fw_changes *changes)
{
    for (uint32_t i = 0; i < changes->removed_count; i++) {
        kept_quads *kept = &q->meshes[changes->removed[i]];
        assert_non_null(kept->quads);
        free(kept->quads);
        free(kept->lights);
        *kept = (kept_quads){0};
    }
    for (uint32_t i = 0; i < changes->added_count; i++) {
        const fw_mesh_info *info = fw_mesh_describe(changes->added[i]);
        assert_true(info->id < MOST_IDS && !q->meshes[info->id].quads);
        assert_true(info->quad_count > 0 && info->vertex_count <= 65536);
        const size_t bytes = info->quad_count * sizeof(fw_quad);
        q->meshes[info->id] =
            (kept_quads){memcpy(malloc(bytes + 1), info->quads, bytes),
                         malloc(info->quad_count * sizeof(fw_light[4]) + 1), info->quad_count};
        fw_mesh_read(changes->added[i], &(fw_mesh_arrays){.lights = *q->meshes[info->id].lights});
    }
    q->added = changes->added_count;
}

static void finish(quarry *q, const fw_camera *camera, const fw_changes *changes)
{
    quarry_apply(q, changes);
    assert_ok(fw_view_cull(q->view, camera, &(fw_cull_desc){.no_culling = true}, &q->frame, NULL));
}

void quarry_update(quarry *q, const fw_camera *camera)
{
    const fw_changes *changes;
    assert_ok(fw_view_update(q->view, camera, 1.0 / 30, &changes, NULL));
    finish(q, camera, changes);
}

void quarry_load(quarry *q, const fw_camera *camera)
{
    const fw_changes *changes;
    assert_ok(fw_view_load(q->view, camera, &changes, NULL));
    finish(q, camera, changes);
}

void quarry_visit_lit(const quarry *q, lit_quad_visitor visit, void *user)
{
    const fw_vec3 eye = q->frame->camera.position;
    for (uint32_t n = 0; n < q->frame->block_count; n++) {
        const fw_block_draw *draw = &q->frame->blocks[n];
        const kept_quads *kept = &q->meshes[draw->mesh];
        assert_true(draw->quad_count > 0 && draw->first_quad + draw->quad_count <= kept->count);
        for (uint32_t i = 0; i < draw->quad_count; i++) {
            const fw_quad *quad = &kept->quads[draw->first_quad + i];
            const double scale = draw->scale;
            visit(user, quad, kept->lights[draw->first_quad + i],
                  (fw_vec3){round(eye.x + draw->offset[0]) + quad->position[0] * scale,
                            round(eye.y + draw->offset[1]) + quad->position[1] * scale,
                            round(eye.z + draw->offset[2]) + quad->position[2] * scale},
                  draw->scale);
        }
    }
}

typedef struct unlit_visit {
    quad_visitor visit;
    void *user;
} unlit_visit;

static void leave_out_light(void *user, const fw_quad *quad, const fw_light lights[4],
                            fw_vec3 corner, float scale)
{
    (void)lights;
    const unlit_visit *unlit = user;
    unlit->visit(unlit->user, quad, corner, scale);
}

void quarry_visit(const quarry *q, quad_visitor visit, void *user)
{
    quarry_visit_lit(q, leave_out_light, &(unlit_visit){visit, user});
}

static void hash_quad(void *user, const fw_quad *quad, const fw_light lights[4], fw_vec3 corner,
                      float scale)
{
    const double values[] = {corner.x,      corner.y,        corner.z,      scale,
                             quad->size[0], quad->size[1],   quad->size[2], quad->block,
                             quad->face,    quad->occlusion, quad->slope,   quad->dimness};
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT(values); i++)
        hash = fwi_hash_double(hash, values[i]);
    for (size_t i = 0; i < 4; i++)
        hash = fwi_hash(hash, lights[i].sky | fwi_light_of_color(lights[i].color));
    *(uint64_t *)user += hash;
}

uint64_t quarry_hash(const quarry *q)
{
    uint64_t sum = 0;
    quarry_visit_lit(q, hash_quad, &sum);
    return sum;
}
