#include "cube_map.h"

#include "common/clock.h"
#include "timings.h"

typedef struct builder {
    cube_map *map;
    const cubes_reach *reach;
    column column;
    cube_mesh mesh;
    uint32_t most_quads;
    bool failed, late;
    fw_error *error;
} builder;

static GLuint make_vertex_array(const cube_map *map, GLuint corners)
{
    GLuint array;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, map->indices);
    glBindBuffer(GL_ARRAY_BUFFER, corners);
    glVertexAttribIPointer(0, 2, GL_UNSIGNED_INT, 0, NULL);
    glEnableVertexAttribArray(0);
    return array;
}

static GLuint make_buffer(const void *data, size_t bytes)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)bytes, data, GL_STATIC_DRAW);
    return buffer;
}

static void upload(const cube_map *map, cube_part *part, const void *data, size_t bytes)
{
    part->buffer = make_buffer(data, bytes);
    if (map->kind == CUBES_STATIC) {
        part->arrays[0] = make_vertex_array(map, part->buffer);
        return;
    }
    for (int look = 0; look < LOOKS; look++) { /* GL 3.3 has no base instance */
        if (part->starts[look] == part->starts[look + 1])
            continue;
        part->arrays[look] = make_vertex_array(map, map->unit_cube);
        glBindBuffer(GL_ARRAY_BUFFER, part->buffer);
        glVertexAttribIPointer(1, 4, GL_UNSIGNED_INT, 0,
                               buffer_offset(part->starts[look] * sizeof(cube)));
        glVertexAttribDivisor(1, 1);
        glEnableVertexAttribArray(1);
    }
}

static void add_part(builder *b, cube_node *leaf)
{
    cube_map *map = b->map;
    const cube_mesh *mesh = &b->mesh;
    cube_part part = {.origin = b->column.origin};
    for (int look = 0; look < LOOKS; look++)
        part.starts[look + 1] = part.starts[look] + mesh->counts[look];
    const uint32_t count = part.starts[LOOKS];
    if (count == 0)
        return;
    const int32_t origin[3] = {part.origin.x, part.origin.y, part.origin.z};
    for (int k = 0; k < 3; k++) {
        part.box[0][k] = (float)(origin[k] + mesh->low[k]);
        part.box[1][k] = (float)(origin[k] + mesh->high[k]);
    }

    const size_t size = map->kind == CUBES_STATIC ? 4 * sizeof(cube_corner) : sizeof(cube);
    void *data = must_allocate(count * size);
    for (int look = 0; look < LOOKS; look++)
        if (mesh->counts[look])
            memcpy((char *)data + part.starts[look] * size, mesh->lists[look].data,
                   mesh->counts[look] * size);
    if (map->kind == CUBES_NAIVE) {
        part.cubes = data;
    } else {
        upload(map, &part, data, count * size);
        free(data);
    }
    if (map->kind == CUBES_STATIC && count > b->most_quads)
        b->most_quads = count;
    map->bytes += count * size;
    *(cube_part *)must_grow(&map->parts, map->part_count++ * sizeof part, sizeof part) = part;
    leaf->part_count++;
    glm_aabb_merge(leaf->box, part.box, leaf->box);
}

static void build_leaf(builder *b, cube_node *leaf, int32_t x, int32_t z)
{
    b->failed = !column_read(&b->column, b->map->plot.world, x, z, b->error);
    const bool whole = b->map->kind == CUBES_STATIC;
    for (int32_t top = b->column.height, bottom; !b->failed && top > 0; top = bottom) {
        bottom = whole ? 0 : (top - 1) / LEAF * LEAF;
        column_mesh(&b->column, bottom, top, whole, &b->mesh);
        add_part(b, leaf);
    }
}

static double distance_to_path(const cubes_reach *r, double x, double z)
{
    const double dx = r->to.x - r->from.x, dz = r->to.z - r->from.z;
    const double along =
        ((x - r->from.x) * dx + (z - r->from.z) * dz) / fmax(dx * dx + dz * dz, 1e-9);
    const double share = fmin(fmax(along, 0), 1);
    return hypot(r->from.x + share * dx - x, r->from.z + share * dz - z);
}

/* Returns `node`, or a new one if that is NULL and within reach. */
static cube_node *build_node(builder *b, cube_node *node, int32_t x, int32_t z, int32_t side)
{
    const int32_t half = side / 2;
    if (b->failed || b->late ||
        distance_to_path(b->reach, x + half, z + half) > b->reach->distance + half * M_SQRT2)
        return node;
    if (!node) {
        node = must_allocate(sizeof *node);
        *node = (cube_node){.middle_x = (float)(x + half),
                            .middle_z = (float)(z + half),
                            .first_part = b->map->part_count};
        glm_aabb_invalidate(node->box);
        if (side == LEAF) {
            build_leaf(b, node, x, z);
            b->late = clock_ms() > b->reach->deadline;
        }
    }
    for (int32_t i = 0; side > LEAF && i < 4; i++) {
        cube_node **child = &node->children[i];
        *child = build_node(b, *child, x + (i & 1) * half, z + (i >> 1) * half, half);
        if (*child)
            glm_aabb_merge(node->box, (*child)->box, node->box);
    }
    return node;
}

/* One pattern serves every buffer. */
static void fill_indices(cube_map *map, uint32_t quads)
{
    static const uint32_t triangles[6] = {0, 1, 2, 0, 2, 3};
    const size_t bytes = quads * sizeof triangles;
    uint32_t *indices = must_allocate(bytes);
    for (uint32_t i = 0; i < 6 * quads; i++)
        indices[i] = i / 6 * 4 + triangles[i % 6];
    glBindVertexArray(map->unit_array);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)bytes, indices, GL_STATIC_DRAW);
    map->bytes += bytes - map->indexed_quads * sizeof triangles;
    map->indexed_quads = quads;
    free(indices);
}

void cube_map_open(cube_map *map, cubes_kind kind, const cubes_plot *plot)
{
    *map = (cube_map){.kind = kind, .plot = *plot};
    cube_corner corners[8 * 4];
    unit_cube(corners);
    glGenBuffers(1, &map->indices);
    map->unit_cube = make_buffer(corners, sizeof corners);
    map->unit_array = make_vertex_array(map, map->unit_cube);
    fill_indices(map, COUNT(corners) / 4);
}

bool cube_map_build(cube_map *map, const cubes_reach *reach, bool *out_done, fw_error *error)
{
    builder b = {map, reach, .error = error};
    int32_t side = LEAF;
    while (side < map->plot.side + LEAF)
        side *= 2;
    map->root = build_node(&b, map->root, (int32_t)floor(map->plot.west / LEAF) * LEAF,
                           (int32_t)floor(map->plot.north / LEAF) * LEAF, side);
    if (b.most_quads > map->indexed_quads)
        fill_indices(map, b.most_quads);
    *out_done = !b.late;
    free(b.column.blocks.data);
    for (int look = 0; look < LOOKS; look++)
        free(b.mesh.lists[look].data);
    return !b.failed;
}

static void free_node(cube_node *node)
{
    for (int i = 0; node && i < 4; i++)
        free_node(node->children[i]);
    free(node);
}

void cube_map_destroy(cube_map *map)
{
    for (uint32_t i = 0; i < map->part_count; i++) {
        const cube_part *part = (cube_part *)map->parts.data + i;
        glDeleteVertexArrays(LOOKS, part->arrays);
        glDeleteBuffers(1, &part->buffer);
        free(part->cubes);
    }
    glDeleteVertexArrays(1, &map->unit_array);
    glDeleteBuffers(1, &map->unit_cube);
    glDeleteBuffers(1, &map->indices);
    free_node(map->root);
    free(map->parts.data);
}

static const cube_part **cull_node(const cube_map *map, cube_node *node, lens *l,
                                   const cube_part **next)
{
    if (!node || lens_culls(l, node->box))
        return next;
    for (uint32_t i = 0; i < node->part_count; i++) {
        cube_part *part = (cube_part *)map->parts.data + node->first_part + i;
        if (!lens_culls(l, part->box))
            *next++ = part;
    }
    const int nearest = (l->eye[0] > node->middle_x) | (l->eye[2] > node->middle_z) << 1;
    for (int i = 0; i < 4; i++)
        next = cull_node(map, node->children[i ^ nearest], l, next);
    return next;
}

uint32_t cube_map_cull(const cube_map *map, lens *l, const cube_part **out_visible)
{
    return (uint32_t)(cull_node(map, map->root, l, out_visible) - out_visible);
}
