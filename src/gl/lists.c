#include "gl/lists.h"

#include "gl/foliage.h"

#include "base/maths.h"

/* As in grass.vert.glsl: metres, and how many patches lie along a side of its range. */
enum { PATCH = 8, FULL_GRASS = 5, GRASS_REACH = 46, PATCHES = 2 * (GRASS_REACH / PATCH + 1) + 1 };

static void add_command(fwi_gl_lists *to, fwi_gl_mesh mesh, uint32_t index_count,
                        uint32_t first_instance, uint32_t instance_count)
{
    index_count = fwi_minu(index_count, mesh.indices.count);
    if (index_count)
        to->commands[to->command_count++] = (fwi_gl_command){
            index_count, instance_count, mesh.indices.first, mesh.vertices.first, first_instance};
    to->triangles += (uint64_t)index_count / 3 * instance_count;
    to->newest = fwi_maxu(to->newest, mesh.serial);
}

static void list_ground(fw_gl *gl, const fw_frame *frame, fwi_pass pass, fwi_gl_lists *to)
{
    const float side = (float)gl->atlas.map_size;
    const float per_x = 1 / fwi_maxf((float)gl->atlas.width, 1);
    const float per_y = 1 / fwi_maxf((float)gl->atlas.height, 1);
    for (const fw_ground_draw *draw = frame->ground; draw < frame->ground + frame->ground_count;
         draw++) {
        const fwi_gl_mesh mesh = fwi_gl_find_mesh(gl, draw->mesh);
        const fwi_gl_mesh parent = fwi_gl_find_mesh(gl, draw->parent);
        const bool fading = draw->morph > 0 && parent.mapped;
        if (pass != (!mesh.mapped ? FWI_PASS_SOLID : fading ? FWI_PASS_FADING : FWI_PASS_GROUND))
            continue;
        fwi_gl_instance *next = &to->instances[to->instance_count];
        *next = (fwi_gl_instance){
            {draw->offset[0], draw->offset[1], draw->offset[2]}, draw->morph, {1, 0, 1, 1}, {0}};
        if (mesh.mapped) {
            next->extra[0] = (float)mesh.slot.x * per_x;
            next->extra[1] = (float)mesh.slot.y * per_y;
            next->extra[2] = ((float)parent.slot.x + draw->parent_uv[0] * side) * per_x;
            next->extra[3] = ((float)parent.slot.y + draw->parent_uv[1] * side) * per_y;
        }
        add_command(to, mesh, draw->index_count, to->instance_count++, 1);
    }
}

static void list_trees(fw_gl *gl, const fw_frame *frame, fwi_pass pass, fwi_gl_lists *to)
{
    for (uint32_t i = 0; i < frame->batch_count; i++) {
        const fw_tree_batch *batch = &frame->batches[i];
        const fwi_gl_mesh mesh = fwi_gl_find_mesh(gl, batch->mesh);
        to->textures[to->command_count] = mesh.texture;
        if (pass == (mesh.texture    ? FWI_PASS_TEXTURED_TREES
                     : batch->fading ? FWI_PASS_FADING_TREES
                                     : FWI_PASS_SOLID))
            add_command(to, mesh, UINT32_MAX, batch->first_instance, batch->instance_count);
    }
}

static void list_sprays(fw_gl *gl, const fw_frame *frame, float leafage, fwi_gl_lists *to)
{
    for (const fw_tree_batch *b = frame->batches; b < frame->batches + frame->batch_count; b++) {
        fwi_gl_mesh mesh = fwi_gl_find_mesh(gl, b->mesh);
        mesh.vertices = mesh.spray_vertices;
        mesh.indices = mesh.spray_indices;
        for (uint32_t n = 0; mesh.indices.count && n < b->instance_count; n++) {
            const fw_instance *tree = &frame->instances[b->first_instance + n];
            const float *at = tree->offset;
            const float distance = sqrtf(at[0] * at[0] + at[1] * at[1] + at[2] * at[2]);
            const float share = fwi_minf(tree->scale / distance * leafage - 0.1f, 1);
            if (share > 0)
                add_command(to, mesh, 6 * (uint32_t)(share * FWI_SPRAYS), b->first_instance + n, 1);
        }
    }
}

static bool is_outside(const float sides[4][4], float x, float z)
{
    const float half = PATCH / 2.0f + 1; /* blades lean */
    for (int p = 0; p < 4; p++)
        if (sides[p][0] * x + sides[p][2] * z + sides[p][3] + fabsf(sides[p][1]) * GRASS_REACH +
                (fabsf(sides[p][0]) + fabsf(sides[p][2])) * half <
            0)
            return true;
    return false;
}

static void list_grass(const fw_frame *frame, const float sides[4][4], fwi_gl_lists *to)
{
    const fw_vec3 eye = frame->camera.position;
    for (int n = 0; n < PATCHES * PATCHES; n++) {
        const int64_t i = fwi_floor(eye.x / PATCH) + n % PATCHES - PATCHES / 2,
                      j = fwi_floor(eye.z / PATCH) + n / PATCHES - PATCHES / 2;
        const float x = (float)((double)i * PATCH - eye.x), z = (float)((double)j * PATCH - eye.z);
        const double gap = hypot(fwi_outside(0, x, x + PATCH), fwi_outside(0, z, z + PATCH));
        if (gap > GRASS_REACH || is_outside(sides, x + PATCH / 2.0f, z + PATCH / 2.0f))
            continue;
        const double thinning = FULL_GRASS / fwi_max(gap, FULL_GRASS);
        const uint32_t count = (uint32_t)(FWI_GL_MESH_QUADS * thinning * thinning);
        to->instances[to->instance_count] =
            (fwi_gl_instance){.offset = {x, 0, z}, .morph = (float)((i & 63) << 6 | (j & 63))};
        to->commands[to->command_count++] =
            (fwi_gl_command){6 * count, 1, 0, 0, to->instance_count++};
        to->triangles += 2 * count;
    }
}

static void list_billboards(fw_gl *gl, const fw_frame *frame, fwi_gl_lists *to)
{
    for (uint32_t i = 0; i < frame->billboard_count; i++) {
        const fw_billboard_batch *b = &frame->billboards[i];
        const fwi_gl_mesh mesh = fwi_gl_find_mesh(gl, b->mesh);
        const fwi_range kept = mesh.billboards;
        const uint32_t count = fwi_minu(b->count, kept.count);
        if (!count)
            continue;
        to->instances[to->instance_count] =
            (fwi_gl_instance){{b->offset[0], b->offset[1], b->offset[2]},
                              b->sink,
                              {b->lod_near, b->lod_far, b->shrink_from, b->end},
                              {b->least_size}};
        to->commands[to->command_count++] =
            (fwi_gl_command){6 * count, 1, 0, 4 * kept.first, to->instance_count++};
        to->triangles += 2 * count;
        to->newest = fwi_maxu(to->newest, mesh.serial);
    }
}

static fwi_pass pass_of(const fw_block_draw *draw)
{
    if (draw->look == FW_LOOK_OPAQUE)
        return draw->scale > 1 ? FWI_PASS_FAR_BLOCKS : FWI_PASS_NEAR_BLOCKS;
    return draw->look == FW_LOOK_TRANSLUCENT ? FWI_PASS_TRANSLUCENT : FWI_PASS_CUT_OUT;
}

static void list_blocks(fw_gl *gl, const fw_frame *frame, fwi_pass pass, fwi_gl_lists *to)
{
    for (uint32_t i = 0; i < frame->block_count; i++) {
        const fw_block_draw *draw = &frame->blocks[i];
        if (pass_of(draw) != pass)
            continue;
        const fwi_gl_mesh mesh = fwi_gl_find_mesh(gl, draw->mesh);
        const fwi_range quads = mesh.quads;
        if ((uint64_t)draw->first_quad + draw->quad_count > quads.count)
            continue;
        to->instances[to->instance_count] = (fwi_gl_instance){
            {draw->offset[0], draw->offset[1], draw->offset[2]}, draw->scale, {mesh.sloped}, {0}};
        to->commands[to->command_count++] = (fwi_gl_command){
            6 * draw->quad_count, 1, 0, 4 * (quads.first + draw->first_quad), to->instance_count++};
        to->triangles += 2 * draw->quad_count;
        to->newest = fwi_maxu(to->newest, mesh.serial);
    }
}

bool fwi_gl_lists_make(fw_gl *gl, const fw_frame *frame, const fwi_gl_extras *extras,
                       fwi_gl_lists *to)
{
    const size_t ground = (size_t)frame->ground_count + frame->block_count +
                          frame->billboard_count + PATCHES * PATCHES;
    const size_t commands = ground + frame->batch_count + frame->instance_count;
    if (!fwi_reserve(&gl->allocator, &gl->instances,
                     (frame->instance_count + ground) * sizeof(fwi_gl_instance)) ||
        !fwi_reserve(&gl->allocator, &gl->commands, commands * sizeof(fwi_gl_command)) ||
        !fwi_reserve(&gl->allocator, &gl->textures, commands * sizeof(GLuint)))
        return false;
    *to = (fwi_gl_lists){gl->instances.data, gl->commands.data, gl->textures.data,
                         .instance_count = frame->instance_count};

    for (uint32_t i = 0; i < frame->instance_count; i++) {
        const fw_instance *tree = &frame->instances[i];
        to->instances[i] =
            (fwi_gl_instance){{tree->offset[0], tree->offset[1], tree->offset[2]},
                              0,
                              {tree->cos_yaw, tree->sin_yaw, tree->scale, tree->brightness},
                              {tree->sway[0], tree->sway[1], tree->shown[0], tree->shown[1]}};
    }
    for (fwi_pass pass = 0; pass < FWI_PASS_COUNT; pass++) {
        if (pass <= FWI_PASS_TEXTURED_TREES)
            list_trees(gl, frame, pass, to);
        if (pass == FWI_PASS_BILLBOARDS)
            list_billboards(gl, frame, to);
        else if (pass == FWI_PASS_SPRAYS && extras->leafage > 0)
            list_sprays(gl, frame, extras->leafage, to);
        else if (pass == FWI_PASS_GRASS && extras->grass)
            list_grass(frame, extras->sides, to);
        else if (pass == FWI_PASS_SOLID || pass == FWI_PASS_GROUND || pass == FWI_PASS_FADING)
            list_ground(gl, frame, pass, to);
        else if (fwi_pass_draws_blocks(pass))
            list_blocks(gl, frame, pass, to);
        to->ends[pass] = to->command_count;
    }
    return true;
}
