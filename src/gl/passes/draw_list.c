#include "gl/passes/draw_list.h"

#include "base/maths.h"
#include "gl/device/meshes/leaf_cards.h"
#include "gl/device/quad_buffer.h"

/* Grass is drawn in square patches. The first three are metres, and must match grass.vert.glsl. */
enum {
    PATCH = 8,
    FULL_GRASS = 5,                             /* beyond this distance the blades thin out */
    GRASS_REACH = 46,                           /* beyond this there are none */
    BLADES = 16384,                             /* in a patch, before they thin out */
    PATCHES = 2 * (GRASS_REACH / PATCH + 1) + 1 /* along each side of the area around the eye */
};

static void add_command(fwi_gl_draw_list *to, fwi_gl_mesh mesh, uint32_t index_count,
                        uint32_t first_instance, uint32_t instance_count)
{
    index_count = fwi_minu(index_count, mesh.indices.count);
    if (index_count)
        to->commands[to->command_count++] = (fwi_gl_command){
            index_count, instance_count, mesh.indices.first, mesh.vertices.first, first_instance};
    to->triangles += (uint64_t)index_count / 3 * instance_count;
    to->newest_serial = fwi_maxu(to->newest_serial, mesh.serial);
}

/*
 * Adds a draw of quads, split if it is too long. Each part has its own copy of `instance`, whose
 * last two numbers name its first quad in halves, since a float cannot hold every index.
 */
static inline void add_quads(fwi_gl_draw_list *to, uint32_t *next_command, fwi_gl_instance instance,
                             fwi_gl_range quads, bool is_stored)
{
    to->triangles += 2 * (uint64_t)quads.count * is_stored;
    while (quads.count) {
        const uint32_t count = fwi_minu(quads.count, FWI_GL_MAX_QUADS_PER_DRAW);
        instance.more_params[2] = (float)(quads.first & 0xffff);
        instance.more_params[3] = (float)(quads.first >> 16);
        to->instances[to->instance_count] = instance;
        to->commands[(*next_command)++] =
            (fwi_gl_command){6 * count * is_stored, 1, 0, 0, to->instance_count++};
        quads = (fwi_gl_range){quads.first + count, quads.count - count};
    }
}

static void prefetch_mesh(const fwi_gl_mesh_lookup *meshes, uint32_t id)
{
    if (id >= meshes->mesh_count)
        return;
    FWI_PREFETCH_LINE(&meshes->meshes[id].vertices);
    FWI_PREFETCH_LINE(&meshes->meshes[id].has_maps);
}

/* Either all of a view's ground has maps, or none of it has. */
static void add_ground(const fwi_gl_mesh_lookup *meshes, const fw_frame *frame,
                       fwi_gl_shader shader, fwi_gl_draw_list *to)
{
    enum { AHEAD = 24 };
    const bool shows_materials = meshes->has_materials && frame->world;
    if ((shader == FWI_GL_SHADER_SOLID) != fwi_gl_atlas_is_empty(meshes->atlas) ||
        (shader == FWI_GL_SHADER_MATERIAL_GROUND && !shows_materials))
        return;
    const float side = (float)meshes->atlas->map_size;
    const float per_x = 1 / fwi_maxf((float)meshes->atlas->width, 1);
    const float per_y = 1 / fwi_maxf((float)meshes->atlas->height, 1);
    for (uint32_t i = 0; i < frame->ground_count; i++) {
        const fw_ground_draw *draw = &frame->ground[i];
        if (shader != FWI_GL_SHADER_FADING_GROUND && i + AHEAD < frame->ground_count)
            prefetch_mesh(meshes, draw[AHEAD].mesh);
        const bool fading = draw->morph > 0 && fwi_gl_find_mesh(meshes, draw->parent).has_maps;
        if (draw->mesh >= meshes->mesh_count)
            continue;
        const fwi_gl_mesh *mesh = &meshes->meshes[draw->mesh];
        const bool has_materials = shows_materials && mesh->materials.detail;
        if (has_materials != (shader == FWI_GL_SHADER_MATERIAL_GROUND) ||
            (!has_materials && fading != (shader == FWI_GL_SHADER_FADING_GROUND)))
            continue;
        fwi_gl_instance *next = &to->instances[to->instance_count];
        *next = (fwi_gl_instance){
            {draw->offset[0], draw->offset[1], draw->offset[2]}, draw->morph, {1, 0, 1, 1}, {0}};
        if (mesh->has_maps) {
            const fwi_gl_atlas_slot parent =
                fading ? meshes->meshes[draw->parent].slot : mesh->slot;
            next->params[0] = (float)mesh->slot.x * per_x;
            next->params[1] = (float)mesh->slot.y * per_y;
            next->params[2] = ((float)parent.x + draw->parent_uv[0] * side) * per_x;
            next->params[3] = ((float)parent.y + draw->parent_uv[1] * side) * per_y;
            memcpy(next->more_params, &mesh->units, sizeof mesh->units);
        }
        if (has_materials) {
            next->morph = fading ? draw->morph : 0;
            next->more_params[3] = fwi_gl_material_entry_code(
                mesh->materials, fading && !meshes->meshes[draw->parent].materials.detail);
        }
        add_command(to, *mesh, draw->index_count, to->instance_count++, 1);
    }
}

static void add_water(const fwi_gl_mesh_lookup *meshes, const fw_frame *frame, fwi_gl_draw_list *to)
{
    const uint8_t *color = frame->materials ? frame->materials->shallows : (const uint8_t[3]){0};
    for (uint32_t i = 0; i < frame->water_count; i++) {
        const fw_ground_draw *d = &frame->water[i];
        to->instances[to->instance_count] = (fwi_gl_instance){
            {d->offset[0], d->offset[1], d->offset[2]},
            d->morph,
            .params = {(float)color[0] / 255, (float)color[1] / 255, (float)color[2] / 255}};
        add_command(to, fwi_gl_find_mesh(meshes, d->mesh), d->index_count, to->instance_count++, 1);
    }
}

static void add_trees(const fwi_gl_mesh_lookup *meshes, const fw_frame *frame, fwi_gl_shader shader,
                      fwi_gl_draw_list *to)
{
    for (uint32_t i = 0; i < frame->batch_count; i++) {
        const fw_tree_batch *batch = &frame->batches[i];
        const fwi_gl_mesh mesh = fwi_gl_find_mesh(meshes, batch->mesh);
        to->textures[to->command_count] = mesh.texture;
        if (shader == (mesh.texture    ? FWI_GL_SHADER_TEXTURED_TREES
                       : batch->fading ? FWI_GL_SHADER_FADING_TREES
                                       : FWI_GL_SHADER_SOLID))
            add_command(to, mesh, UINT32_MAX, batch->first_instance, batch->instance_count);
    }
}

static void add_leaf_cards(const fwi_gl_mesh_lookup *meshes, const fw_frame *frame, float density,
                           fwi_gl_draw_list *to)
{
    for (const fw_tree_batch *b = frame->batches; b < frame->batches + frame->batch_count; b++) {
        fwi_gl_mesh mesh = fwi_gl_find_mesh(meshes, b->mesh);
        mesh.vertices = mesh.card_vertices;
        mesh.indices = mesh.card_indices;
        for (uint32_t n = 0; mesh.indices.count && n < b->instance_count; n++) {
            const fw_instance *tree = &frame->instances[b->first_instance + n];
            const float *at = tree->offset;
            const float distance = sqrtf(at[0] * at[0] + at[1] * at[1] + at[2] * at[2]);
            const float share = fwi_minf(tree->scale / distance * density - 0.1f, 1);
            if (share > 0)
                add_command(to, mesh, 6 * (uint32_t)(share * FWI_GL_LEAF_CARDS),
                            b->first_instance + n, 1);
        }
    }
}

static bool is_patch_culled(const float sides[4][4], float x, float z)
{
    const float half = PATCH / 2.0f + 1; /* blades lean out of their patch */
    for (int p = 0; p < 4; p++)
        if (sides[p][0] * x + sides[p][2] * z + sides[p][3] + fabsf(sides[p][1]) * GRASS_REACH +
                (fabsf(sides[p][0]) + fabsf(sides[p][2])) * half <
            0)
            return true;
    return false;
}

static void add_grass(const fw_frame *frame, const float sides[4][4], fwi_gl_draw_list *to)
{
    const fw_vec3 eye = frame->camera.position;
    for (int n = 0; n < PATCHES * PATCHES; n++) {
        const int64_t i = fwi_floor(eye.x / PATCH) + n % PATCHES - PATCHES / 2,
                      j = fwi_floor(eye.z / PATCH) + n / PATCHES - PATCHES / 2;
        const float x = (float)((double)i * PATCH - eye.x), z = (float)((double)j * PATCH - eye.z);
        const double gap = hypot(fwi_outside(0, x, x + PATCH), fwi_outside(0, z, z + PATCH));
        if (gap > GRASS_REACH || is_patch_culled(sides, x + PATCH / 2.0f, z + PATCH / 2.0f))
            continue;
        const double thinning = FULL_GRASS / fwi_max(gap, FULL_GRASS);
        const uint32_t count =
            fwi_minu((uint32_t)(BLADES * thinning * thinning), FWI_GL_MAX_QUADS_PER_DRAW);
        to->instances[to->instance_count] =
            (fwi_gl_instance){.offset = {x, 0, z}, .morph = (float)((i & 63) << 6 | (j & 63))};
        to->commands[to->command_count++] =
            (fwi_gl_command){6 * count, 1, 0, 0, to->instance_count++};
        to->triangles += 2 * count;
    }
}

static void add_billboards(const fwi_gl_mesh_lookup *meshes, const fw_frame *frame,
                           fwi_gl_draw_list *to)
{
    for (uint32_t i = 0; i < frame->billboard_count; i++) {
        const fw_billboard_batch *b = &frame->billboards[i];
        const fwi_gl_mesh mesh = fwi_gl_find_mesh(meshes, b->mesh);
        const fwi_gl_range stored = mesh.billboards;
        const uint32_t count = fwi_minu(b->count, stored.count);
        if (!count)
            continue;
        const fwi_gl_instance instance = {{b->offset[0], b->offset[1], b->offset[2]},
                                          b->sink,
                                          {b->lod_near, b->lod_far, b->shrink_from, b->end},
                                          {b->least_size}};
        add_quads(to, &to->command_count, instance, (fwi_gl_range){stored.first, count}, true);
        to->newest_serial = fwi_maxu(to->newest_serial, mesh.serial);
    }
}

static fwi_gl_shader shader_of(const fw_block_draw *draw)
{
    if (draw->look == FW_LOOK_TRANSLUCENT)
        return FWI_GL_SHADER_TRANSLUCENT_BLOCKS;
    if (draw->shapes)
        return FWI_GL_SHADER_SHAPES;
    /* A draw that a host made itself may have no range. */
    const bool fading = draw->shown[0] > 0 || (draw->shown[1] > 0 && draw->shown[1] < 1);
    if (draw->look != FW_LOOK_OPAQUE)
        return fading ? FWI_GL_SHADER_FADING_CUT_OUT_BLOCKS : FWI_GL_SHADER_CUT_OUT_BLOCKS;
    if (draw->scale > 1)
        return fading ? FWI_GL_SHADER_FADING_FAR_BLOCKS : FWI_GL_SHADER_FAR_BLOCKS;
    return fading ? FWI_GL_SHADER_FADING_NEAR_BLOCKS : FWI_GL_SHADER_NEAR_BLOCKS;
}

/* Adds to `counts`, by shader, how many commands the draws take. */
static void count_blocks(const fw_block_draw *draws, uint32_t count, uint32_t *counts)
{
    for (uint32_t i = 0; i < count; i++)
        counts[shader_of(&draws[i])] +=
            (draws[i].quad_count + FWI_GL_MAX_QUADS_PER_DRAW - 1) / FWI_GL_MAX_QUADS_PER_DRAW;
}

/*
 * A frame has thousands of these, so they are read once, and each goes straight to its shader's
 * place in `next`. A draw of a mesh that is missing leaves its commands empty.
 */
static void add_blocks(const fwi_gl_mesh_lookup *meshes, const fw_block_draw *draws, uint32_t count,
                       uint32_t *next, fwi_gl_draw_list *to)
{
    enum { AHEAD = 32 };
    for (uint32_t i = 0; i < count; i++) {
        if (i + AHEAD < count && draws[i + AHEAD].mesh < meshes->mesh_count)
            FWI_PREFETCH_LINE(&meshes->block_meshes[draws[i + AHEAD].mesh]);
        const fw_block_draw *draw = &draws[i];
        const fwi_gl_block_mesh mesh = draw->mesh < meshes->mesh_count
                                           ? meshes->block_meshes[draw->mesh]
                                           : (fwi_gl_block_mesh){0};
        const fwi_gl_instance instance = {
            {draw->offset[0], draw->offset[1], draw->offset[2]},
            draw->scale,
            {draw->shown[0], draw->shown[1], draw->look == FW_LOOK_OPAQUE ? 0 : 0.5f},
            {mesh.far_shading, mesh.has_lights ? (float)mesh.quad_count : 0}};
        add_quads(to, &next[shader_of(draw)], instance,
                  (fwi_gl_range){mesh.first_quad + draw->first_quad, draw->quad_count},
                  (uint64_t)draw->first_quad + draw->quad_count <= mesh.quad_count);
        to->newest_serial = fwi_maxu(to->newest_serial, mesh.serial);
    }
}

/* Empties the list, and reserves the most that the frame could need. */
static bool reset(fwi_gl_draw_list *list, const fw_allocator *allocator, const fw_frame *frame,
                  const uint32_t *block_commands)
{
    size_t single_draws = (size_t)frame->ground_count + frame->water_count + PATCHES * PATCHES;
    for (int shader = 0; shader < FWI_GL_SHADER_COUNT; shader++)
        single_draws += block_commands[shader];
    for (uint32_t i = 0; i < frame->billboard_count; i++)
        single_draws += 1 + frame->billboards[i].count / FWI_GL_MAX_QUADS_PER_DRAW;
    const size_t commands = single_draws + frame->batch_count + frame->instance_count;
    if (!fwi_reserve(allocator, &list->instance_memory,
                     (frame->instance_count + single_draws) * sizeof(fwi_gl_instance)) ||
        !fwi_reserve(allocator, &list->command_memory, commands * sizeof(fwi_gl_command)) ||
        !fwi_reserve(allocator, &list->texture_memory, commands * sizeof(GLuint)))
        return false;
    list->instances = list->instance_memory.data;
    list->commands = list->command_memory.data;
    list->textures = list->texture_memory.data;
    list->instance_count = list->command_count = list->newest_serial = 0;
    list->triangles = 0;
    return true;
}

/* These come first, so that a tree has the same index here as in the frame. */
static void add_tree_instances(const fw_frame *frame, fwi_gl_draw_list *to)
{
    to->instance_count = to->tree_count = frame->instance_count;
    for (uint32_t i = 0; i < frame->instance_count; i++) {
        const fw_instance *tree = &frame->instances[i];
        to->instances[i] =
            (fwi_gl_instance){{tree->offset[0], tree->offset[1], tree->offset[2]},
                              0,
                              {tree->cos_yaw, tree->sin_yaw, tree->scale, tree->brightness},
                              {tree->sway[0], tree->sway[1], tree->shown[0], tree->shown[1]}};
    }
}

bool fwi_gl_draw_list_build(fwi_gl_draw_list *list, const fw_allocator *allocator,
                            const fwi_gl_mesh_lookup *meshes, const fw_frame *frame,
                            const fwi_gl_foliage *foliage)
{
    uint32_t block_commands[FWI_GL_SHADER_COUNT] = {0}, block_starts[FWI_GL_SHADER_COUNT];
    count_blocks(frame->blocks, frame->block_count, block_commands);
    count_blocks(frame->fading_blocks, frame->fading_block_count, block_commands);
    if (!reset(list, allocator, frame, block_commands))
        return false;
    add_tree_instances(frame, list);
    for (fwi_gl_shader shader = 0; shader < FWI_GL_SHADER_COUNT; shader++) {
        if (shader <= FWI_GL_SHADER_TEXTURED_TREES)
            add_trees(meshes, frame, shader, list);
        if (shader == FWI_GL_SHADER_BILLBOARDS)
            add_billboards(meshes, frame, list);
        else if (shader == FWI_GL_SHADER_LEAF_CARDS && foliage->leaf_card_density > 0)
            add_leaf_cards(meshes, frame, foliage->leaf_card_density, list);
        else if (shader == FWI_GL_SHADER_GRASS && foliage->grass)
            add_grass(frame, foliage->side_planes, list);
        else if (shader == FWI_GL_SHADER_INLAND_WATER)
            add_water(meshes, frame, list);
        else if (shader == FWI_GL_SHADER_SOLID ||
                 (shader >= FWI_GL_SHADER_MATERIAL_GROUND && shader <= FWI_GL_SHADER_FADING_GROUND))
            add_ground(meshes, frame, shader, list);
        block_starts[shader] = list->command_count;
        list->ends[shader] = list->command_count += block_commands[shader];
    }
    add_blocks(meshes, frame->blocks, frame->block_count, block_starts, list);
    add_blocks(meshes, frame->fading_blocks, frame->fading_block_count, block_starts, list);
    return true;
}

static uint64_t hash_words(uint64_t hash, const void *items, size_t size)
{
    for (size_t i = 0; i < size; i += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)items + i, sizeof word);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
        hash ^= hash >> 29;
    }
    return hash;
}

uint64_t fwi_gl_draw_list_hash(const fwi_gl_draw_list *list, bool with_sway)
{
    const size_t instance_bytes =
        with_sway ? sizeof(fwi_gl_instance) : offsetof(fwi_gl_instance, more_params);
    uint64_t hash = hash_words(list->newest_serial, list->commands,
                               list->command_count * sizeof *list->commands);
    for (uint32_t i = 0; i < list->instance_count; i++)
        hash = hash_words(hash, &list->instances[i],
                          i < list->tree_count ? instance_bytes : sizeof(fwi_gl_instance));
    return hash;
}

void fwi_gl_draw_list_destroy(fwi_gl_draw_list *list, const fw_allocator *allocator)
{
    fwi_free(*allocator, list->instance_memory.data);
    fwi_free(*allocator, list->command_memory.data);
    fwi_free(*allocator, list->texture_memory.data);
}
