#include "cube_meshes.h"

#include "baseline_gl.h"

#include "common/errors.h"

enum { PADDED = LEAF + 2, HEADROOM = 48, TALLEST = (1 << 14) - 1, ALL_FACES = 63 };

bool column_read(column *c, const fw_world *world, int32_t x, int32_t z, fw_error *error)
{
    const fw_level sea = fw_world_description(world)->sea_level;
    double lowest = INFINITY, highest = sea.enabled ? sea.height : -INFINITY;
    for (int32_t j = 0; j <= LEAF; j += 4) {
        for (int32_t i = 0; i <= LEAF; i += 4) {
            const double y = fw_world_height(world, x + i, z + j);
            lowest = fmin(lowest, y);
            highest = fmax(highest, y);
        }
    }
    c->registry = fw_world_registry(world);
    c->origin = (fw_block_place){x, (int32_t)lowest - FLOOR_DEPTH, z};
    c->height = (int32_t)highest + HEADROOM - c->origin.y;
    if (c->height > TALLEST)
        return REFUSE(error, "the baselines for cubes take columns of at most %d blocks", TALLEST);
    const fw_block_box box = {{x - 1, c->origin.y - 1, z - 1},
                              {x + LEAF, c->origin.y + c->height, z + LEAF}};
    const size_t bytes = (size_t)(c->height + 2) * PADDED * PADDED * sizeof(uint16_t);
    return fw_world_blocks(world, box, must_grow(&c->blocks, 0, bytes), error) == FW_OK;
}

static uint16_t block_at(const column *c, const int32_t at[3])
{
    const uint16_t *blocks = c->blocks.data;
    return blocks[((at[2] + 1) * (c->height + 2) + at[1] + 1) * PADDED + at[0] + 1];
}

/* Everything under the column's floor counts as opaque. */
static bool is_opaque(const column *c, const int32_t at[3])
{
    const uint16_t block = block_at(c, at);
    return at[1] < 0 || (block != FW_AIR && c->registry->types[block].look == FW_LOOK_OPAQUE);
}

/*
 * A bit for each fw_face. As in Farwood, an opaque block hides any face, and any other block hides
 * the faces of its own kind.
 */
static uint32_t exposed_faces(const column *c, const int32_t at[3])
{
    uint32_t faces = 0;
    for (uint32_t face = 0; face < 6; face++) {
        int32_t next[3] = {at[0], at[1], at[2]};
        next[face / 2] += face & 1 ? 1 : -1;
        faces |= (uint32_t)(!is_opaque(c, next) && block_at(c, next) != block_at(c, at)) << face;
    }
    return faces;
}

/* From 0 to 3, by the four blocks that touch a corner in front of its face. */
static uint32_t occlusion_at(const column *c, const int32_t at[3], uint32_t face,
                             const fw_corner *corner)
{
    const uint32_t u = (face / 2 + 1) % 3, v = (face / 2 + 2) % 3;
    uint32_t shut[4] = {0};
    for (int n = 0; n < 4; n++) {
        int32_t next[3] = {at[0], at[1], at[2]};
        next[face / 2] += face & 1 ? 1 : -1;
        next[u] += (n & 1) * (corner->position[u] > 0 ? 1 : -1);
        next[v] += (n >> 1) * (corner->position[v] > 0 ? 1 : -1);
        shut[n] = c->registry->types[block_at(c, next)].look <= FW_LOOK_CUT_OUT;
    }
    return (shut[1] && shut[2]) || (shut[0] && shut[3]) ? 3 : shut[0] + shut[1] + shut[2] + shut[3];
}

static uint32_t pack_place(const int32_t at[3])
{
    return (uint32_t)at[0] | (uint32_t)at[2] << 6 | (uint32_t)(at[1] & TALLEST) << 12;
}

static uint32_t layer_of(const fw_block_type *type, uint32_t face)
{
    const fw_tile *tile = type->tiles[type->look == FW_LOOK_CROSS ? 0 : face];
    return tile ? tile->first_cell : 0;
}

static void unit_corners(uint32_t face, fw_corner out[4])
{
    fw_quad_corners(&(fw_quad){.size = {1, 1, 1}, .face = (uint8_t)face}, out);
}

static uint32_t pack_corner(const fw_corner *corner, uint32_t face)
{
    const float *p = corner->position;
    return pack_place((int32_t[]){(int32_t)p[0], (int32_t)p[1], (int32_t)p[2]}) | face << 26 |
           (uint32_t)corner->uv[0] << 29 | (uint32_t)corner->uv[1] << 30;
}

void unit_cube(cube_corner out[8 * 4])
{
    for (uint32_t face = 0; face <= FW_FACE_CROSS_B; face++) {
        fw_corner corners[4];
        unit_corners(face, corners);
        for (int k = 0; k < 4; k++)
            *out++ = (cube_corner){pack_corner(&corners[k], face), 0};
    }
}

static void *add(cube_mesh *mesh, fw_block_look look, size_t size)
{
    return must_grow(&mesh->lists[look], mesh->counts[look]++ * size, size);
}

static void add_face(const column *c, const int32_t at[3], uint32_t face, cube_mesh *mesh)
{
    const fw_block_type *type = &c->registry->types[block_at(c, at)];
    const bool shaded = face < FW_FACE_CROSS_A && type->look != FW_LOOK_TRANSLUCENT;
    fw_corner corners[4];
    uint32_t shut[4];
    unit_corners(face, corners);
    for (int k = 0; k < 4; k++)
        shut[k] = shaded ? occlusion_at(c, at, face, &corners[k]) : 0;

    /* The quad's diagonal is chosen to avoid its dark corners. */
    const int turn = shut[0] + shut[2] > shut[1] + shut[3];
    cube_corner *quad = add(mesh, type->look, 4 * sizeof *quad);
    for (int k = 0; k < 4; k++)
        quad[(k + turn) % 4] = (cube_corner){pack_place(at) + pack_corner(&corners[k], face),
                                             layer_of(type, face) | shut[k] << 16};
}

static void add_block(const column *c, const int32_t at[3], bool as_faces, cube_mesh *mesh)
{
    const uint16_t block = block_at(c, at);
    const fw_block_type *type = &c->registry->types[block];
    if (block == FW_AIR || type->look == FW_LOOK_INVISIBLE)
        return;
    const bool cross = type->look == FW_LOOK_CROSS;
    const uint32_t faces = cross ? 3u << FW_FACE_CROSS_A : exposed_faces(c, at);
    if (!faces)
        return;
    for (int k = 0; k < 3; k++) {
        mesh->low[k] = at[k] < mesh->low[k] ? at[k] : mesh->low[k];
        mesh->high[k] = at[k] >= mesh->high[k] ? at[k] + 1 : mesh->high[k];
    }
    if (as_faces) {
        for (uint32_t face = 0; face <= FW_FACE_CROSS_B; face++)
            if (faces >> face & 1)
                add_face(c, at, face, mesh);
        return;
    }
    cube *added = add(mesh, type->look, sizeof *added);
    added->place = pack_place(at) | (cross ? ALL_FACES : faces) << 26;
    for (uint32_t k = 0; k < 3; k++)
        added->layers[k] = layer_of(type, 2 * k) | layer_of(type, 2 * k + 1) << 16;
}

void column_mesh(const column *c, int32_t from_y, int32_t to_y, bool as_faces, cube_mesh *out)
{
    memset(out->counts, 0, sizeof out->counts);
    for (int k = 0; k < 3; k++) {
        out->low[k] = INT32_MAX;
        out->high[k] = 0;
    }
    /* Downwards, which from the air is roughly front to back. */
    for (int32_t y = to_y - 1; y >= from_y; y--)
        for (int32_t z = 0; z < LEAF; z++)
            for (int32_t x = 0; x < LEAF; x++)
                add_block(c, (int32_t[]){x, y, z}, as_faces, out);
}
