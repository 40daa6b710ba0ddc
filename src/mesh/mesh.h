/* A mesh on its way to a renderer: one block of memory, freed once it has been handed over. */
#ifndef FWI_MESH_H
#define FWI_MESH_H

#include <farwood/frame.h>

typedef struct fwi_vertex {
    float position[3];
    float morph;
    uint8_t normal[4]; /* -1..1 as 0..255, like the normal map */
    uint8_t color[4];
} fwi_vertex;

struct fw_mesh {
    fw_mesh_info info;
    fwi_vertex *vertices;
    uint16_t *indices;
    uint8_t *maps;          /* colours, then normals */
    uint8_t *material_maps; /* the map of materials, then the under map */
    float size_x, size_z;   /* of the ground that the maps cover */
    size_t bytes;           /* that a renderer needs for it */

    float (*uvs)[2]; /* if it has a texture */

    fw_water_vertex *waters; /* if it is water */

    /* A mesh of blocks, or a cell of the forest, has these in place of vertices and indices. */
    fw_billboard *billboards;
    fw_quad *quads;
    uint16_t (*lights)[4]; /* may be NULL */
    const fw_registry *registry;

    fw_mesh *next; /* of the same piece, if one mesh cannot hold it */
};

fw_mesh *fwi_mesh_of_quads(const fw_allocator *allocator, uint32_t count,
                           const fw_registry *registry, bool with_lights);

/* Hands `lights` to the renderer. Until this is called, the quads' dimness stands for them. */
void fwi_mesh_show_lights(fw_mesh *mesh);

/* Like fwi_mesh_create(), with room for `waters`. */
fw_mesh *fwi_mesh_of_water(const fw_allocator *allocator, uint32_t vertices, uint32_t indices);

enum { FWI_MESH_BILLBOARDS = 16384, FWI_BILLBOARD_BYTES = 16 /* in a renderer */ };

fw_mesh *fwi_mesh_of_billboards(const fw_allocator *allocator, uint32_t count);

/* Frees a mesh and those that follow it through `next`. Accepts NULL. */
void fwi_mesh_destroy(const fw_allocator *allocator, fw_mesh *mesh);

/* Makes room for that many vertices and indices, and starts the mesh's counts at 0.
 * `texture` may be NULL, and is not copied. */
fw_mesh *fwi_mesh_create(const fw_allocator *allocator, uint32_t vertices, uint32_t indices,
                         uint32_t map_size, const fw_image *texture);

/* The same for ground, with that many bytes at `material_maps`. */
fw_mesh *fwi_mesh_of_ground(const fw_allocator *allocator, uint32_t vertices, uint32_t indices,
                            uint32_t map_size, size_t material_bytes);

static inline uint16_t fwi_mesh_add_vertex(fw_mesh *mesh, fwi_vertex vertex)
{
    mesh->vertices[mesh->info.vertex_count] = vertex;
    return (uint16_t)mesh->info.vertex_count++;
}

static inline void fwi_mesh_add_triangle(fw_mesh *mesh, uint16_t a, uint16_t b, uint16_t c)
{
    uint16_t *to = &mesh->indices[mesh->info.index_count];
    to[0] = a;
    to[1] = b;
    to[2] = c;
    mesh->info.index_count += 3;
}

/* `normal` may have any length but 0. */
void fwi_pack_normal(fw_vec3 normal, uint8_t out[4]);

#endif
