#include "mesh/mesh.h"

#include "base/far_shading.h"
#include "base/light_levels.h"
#include "base/maths.h"
#include "base/memory.h"
#include "mesh/blocks/quads.h"

/*
 * A load leaves thousands of holes in the heap where its meshes were. If they all differed in size,
 * each later malloc() would search through them, as would those that drivers make in every frame.
 */
static fw_mesh *allocate_mesh(const fw_allocator *allocator, size_t bytes)
{
    const size_t step = 4096;
    return fwi_alloc(allocator, (bytes + step - 1) / step * step);
}

static fw_mesh *create_mesh(const fw_allocator *allocator, uint32_t vertices, uint32_t indices,
                            uint32_t map_size, size_t material_bytes, const fw_image *texture)
{
    const size_t uv_bytes = texture && texture->rgba ? vertices * sizeof(float[2]) : 0;
    const size_t map_bytes = (size_t)map_size * map_size * 4;
    const size_t bytes = sizeof(fw_mesh) + vertices * sizeof(fwi_vertex) + uv_bytes +
                         2 * map_bytes + material_bytes + indices * sizeof(uint16_t);
    fw_mesh *mesh = allocate_mesh(allocator, bytes);
    if (!mesh)
        return NULL;
    *mesh = (fw_mesh){.vertices = (fwi_vertex *)(mesh + 1), .bytes = bytes};
    mesh->maps = (uint8_t *)(mesh->vertices + vertices) + uv_bytes;
    if (uv_bytes) {
        mesh->uvs = (float(*)[2])(mesh->vertices + vertices);
        mesh->info.texture = *texture;
        mesh->bytes += (size_t)texture->width * texture->height * 4;
    }
    mesh->material_maps = mesh->maps + 2 * map_bytes;
    mesh->indices = (uint16_t *)(void *)(mesh->material_maps + material_bytes);
    if (map_size)
        mesh->info = (fw_mesh_info){
            .map_size = map_size, .color_map = mesh->maps, .normal_map = mesh->maps + map_bytes};
    return mesh;
}

fw_mesh *fwi_mesh_create(const fw_allocator *allocator, uint32_t vertices, uint32_t indices,
                         uint32_t map_size, const fw_image *texture)
{
    return create_mesh(allocator, vertices, indices, map_size, 0, texture);
}

fw_mesh *fwi_mesh_of_ground(const fw_allocator *allocator, uint32_t vertices, uint32_t indices,
                            uint32_t map_size, size_t material_bytes)
{
    return create_mesh(allocator, vertices, indices, map_size, material_bytes, NULL);
}

fw_mesh *fwi_mesh_of_water(const fw_allocator *allocator, uint32_t vertices, uint32_t indices)
{
    const size_t bytes = vertices * sizeof(fwi_vertex) + indices * sizeof(uint16_t);
    fw_mesh *mesh =
        allocate_mesh(allocator, sizeof *mesh + bytes + vertices * sizeof(fw_water_vertex));
    if (!mesh)
        return NULL;
    *mesh = (fw_mesh){.info.water = true, .vertices = (fwi_vertex *)(mesh + 1), .bytes = bytes};
    mesh->waters = (fw_water_vertex *)(mesh->vertices + vertices);
    mesh->indices = (uint16_t *)(mesh->waters + vertices);
    return mesh;
}

fw_mesh *fwi_mesh_of_quads(const fw_allocator *allocator, uint32_t count,
                           const fw_registry *registry, bool with_lights)
{
    const size_t quad_bytes = sizeof(fw_quad) + (with_lights ? sizeof(uint16_t[4]) : 0);
    fw_mesh *mesh = fwi_alloc(allocator, sizeof *mesh + count * quad_bytes);
    if (!mesh)
        return NULL;
    fw_quad *quads = (fw_quad *)(mesh + 1);
    *mesh = (fw_mesh){
        .info = {.vertex_count = 4 * count, .index_count = 6 * count, .quads = quads, count},
        .bytes = count * sizeof(fwi_quad),
        .quads = quads,
        .lights = with_lights ? (uint16_t(*)[4])(quads + count) : NULL,
        .registry = registry};
    return mesh;
}

void fwi_mesh_show_lights(fw_mesh *mesh)
{
    mesh->info.lights = *mesh->lights;
    mesh->bytes += mesh->info.quad_count * sizeof *mesh->lights;
}

fw_mesh *fwi_mesh_of_billboards(const fw_allocator *allocator, uint32_t count)
{
    fw_mesh *mesh = allocate_mesh(allocator, sizeof *mesh + count * sizeof(fw_billboard));
    if (!mesh)
        return NULL;
    fw_billboard *billboards = (fw_billboard *)(mesh + 1);
    *mesh = (fw_mesh){.info = {.billboards = billboards, count}, .billboards = billboards};
    return mesh;
}

void fwi_mesh_destroy(const fw_allocator *allocator, fw_mesh *mesh)
{
    for (fw_mesh *next; mesh; mesh = next) {
        next = mesh->next;
        fwi_free(*allocator, mesh);
    }
}

void fwi_pack_normal(fw_vec3 normal, uint8_t out[4])
{
    normal = fwi_unit(normal);
    out[0] = (uint8_t)(normal.x * 127.5 + 128);
    out[1] = (uint8_t)(normal.y * 127.5 + 128);
    out[2] = (uint8_t)(normal.z * 127.5 + 128);
    out[3] = 255;
}

const fw_mesh_info *fw_mesh_describe(const fw_mesh *mesh)
{
    return mesh ? &mesh->info : NULL;
}

static inline void put(void *array, size_t stride, uint32_t i, const void *value, size_t size)
{
    memcpy((char *)array + i * (stride ? stride : size), value, size);
}

/* The first and last texels' centres lie on the tile's edges, so that neighbours agree there. */
static float map_coordinate(float at, float size, uint32_t map_size)
{
    if (!map_size)
        return 0;
    const float t = fwi_minf(fwi_maxf(at / size, 0), 1);
    return (t * (float)(map_size - 1) + 0.5f) / (float)map_size;
}

/* About as the block shader does it by day. The sum is of linear light, and colours are sRGB. */
static void shade(const uint8_t plain[4], float occlusion, fw_light light, uint8_t out[4])
{
    static const float darkest[3] = {0.004f, 0.006f, 0.012f};
    const float sky = fwi_sky_share((float)light.sky / FW_MAX_LIGHT);
    const float brightest = (float)fwi_light_brightest(fwi_light_of_color(light.color));
    for (int k = 0; k < 3; k++) {
        const float emitted =
            fwi_emitted_light((float)light.color[k] / FW_MAX_LIGHT, brightest / FW_MAX_LIGHT);
        const float sum = fwi_minf(darkest[k] + sky + emitted, 1);
        out[k] = (uint8_t)((float)plain[k] * (1 - 0.17f * occlusion) * sqrtf(sum));
    }
    out[3] = plain[3];
}

/* A far wood is a mix of its crowns and the ground between them. */
static void find_color(const fw_block_type *types, const fw_quad *quad, uint8_t out[4])
{
    const unsigned face = quad->face < FWI_SIDES ? quad->face : 0;
    memcpy(out, types[quad->block].colors[face], 4);
    if (!fwi_quad_is_wooded(quad))
        return;
    const unsigned mixed = (quad->dimness >> 4 & 15u) + FWI_FIRST_MIXED;
    const float crowns = fwi_crowns_share(quad->dimness & 15u);
    const float share = mixed >= FWI_FIRST_MIXED_LEAVES ? crowns : 1 - crowns;
    for (int k = 0; k < 3; k++)
        out[k] = (uint8_t)((float)out[k] * (1 - share) +
                           (float)types[mixed].colors[FW_FACE_TOP][k] * share + 0.5f);
}

static void read_quad(const fw_mesh *mesh, uint32_t n, const fw_mesh_arrays *to)
{
    const fw_quad *quad = &mesh->quads[n];
    uint8_t plain[4];
    find_color(mesh->registry->types, quad, plain);
    fw_corner corners[4];
    fw_quad_shape_corners(quad, mesh->registry, corners);
    for (uint32_t k = 0, i = 4 * n; k < 4; k++, i++) {
        uint8_t color[4];
        const float occlusion =
            fwi_quad_is_far(quad) ? fwi_corner_occlusion(quad, 0) : (float)corners[k].occlusion;
        const fw_light light =
            fwi_light_unpack(mesh->info.lights ? mesh->lights[n][corners[k].number]
                                               : fwi_light_of_dimness(corners[k].dimness));
        if (to->colors)
            shade(plain, occlusion, light, color);
        if (to->lights)
            put(to->lights, to->stride, i, &light, sizeof light);
        if (to->positions)
            put(to->positions, to->stride, i, corners[k].position, sizeof corners->position);
        if (to->normals)
            put(to->normals, to->stride, i, corners[k].normal, sizeof corners->normal);
        if (to->uvs)
            put(to->uvs, to->stride, i, corners[k].uv, sizeof corners->uv);
        if (to->colors)
            put(to->colors, to->stride, i, color, sizeof color);
        if (to->morphs)
            put(to->morphs, to->stride, i, &(float){0}, sizeof(float));
    }
    static const uint32_t triangles[6] = {0, 1, 2, 0, 2, 3};
    for (uint32_t k = 0; k < 6; k++) {
        if (to->indices16)
            to->indices16[6 * n + k] = (uint16_t)(4 * n + triangles[k]);
        if (to->indices32)
            to->indices32[6 * n + k] = 4 * n + triangles[k];
    }
}

/* Each array has its own loop, so that the copies compile to plain moves. */
static void read_vertices(const fw_mesh *mesh, const fw_mesh_arrays *arrays)
{
    const fw_mesh_arrays to = *arrays;
    const fwi_vertex *vertices = mesh->vertices;
    const uint32_t count = mesh->info.vertex_count;
    for (uint32_t i = 0; to.positions && i < count; i++)
        put(to.positions, to.stride, i, vertices[i].position, sizeof vertices->position);
    for (uint32_t i = 0; to.morphs && i < count; i++)
        put(to.morphs, to.stride, i, &vertices[i].morph, sizeof vertices->morph);
    for (uint32_t i = 0; to.colors && i < count; i++)
        put(to.colors, to.stride, i, vertices[i].color, sizeof vertices->color);
    for (uint32_t i = 0; to.lights && i < count; i++)
        put(to.lights, to.stride, i, &(fw_light){.sky = FW_MAX_LIGHT}, sizeof(fw_light));
    for (uint32_t i = 0; to.waters && mesh->waters && i < count; i++)
        put(to.waters, to.stride, i, &mesh->waters[i], sizeof *mesh->waters);
    for (uint32_t i = 0; to.normals && i < count; i++) {
        float normal[3];
        for (int k = 0; k < 3; k++)
            normal[k] = (float)vertices[i].normal[k] * (1 / 127.5f) - 1;
        put(to.normals, to.stride, i, normal, sizeof normal);
    }
    for (uint32_t i = 0; to.uvs && i < count; i++) {
        const float uv[2] = {
            map_coordinate(vertices[i].position[0], mesh->size_x, mesh->info.map_size),
            map_coordinate(vertices[i].position[2], mesh->size_z, mesh->info.map_size)};
        put(to.uvs, to.stride, i, mesh->uvs ? mesh->uvs[i] : uv, sizeof uv);
    }
}

void fw_mesh_read(const fw_mesh *mesh, const fw_mesh_arrays *arrays)
{
    if (!mesh)
        return;
    const fw_mesh_arrays to = *arrays;
    if (mesh->quads) {
        for (uint32_t n = 0; n < mesh->info.quad_count; n++)
            read_quad(mesh, n, &to);
        return;
    }
    read_vertices(mesh, &to);
    if (to.indices16 && mesh->indices)
        memcpy(to.indices16, mesh->indices, mesh->info.index_count * sizeof *mesh->indices);
    for (uint32_t i = 0; to.indices32 && mesh->indices && i < mesh->info.index_count; i++)
        to.indices32[i] = mesh->indices[i];
}
