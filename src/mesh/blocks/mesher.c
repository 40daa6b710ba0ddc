/* The public mesher: cuts a volume into chunks, and unpacks their quads. */
#include <farwood/mesher.h>

#include "base/error.h"
#include "base/far_shading.h"
#include "base/maths.h"
#include "base/memory.h"
#include "mesh/blocks/shapes.h"
#include "world/blocks/registry.h"

struct fw_mesher {
    fw_allocator allocator;
    bool simd;
    fwi_buffer quads;
    size_t count;
    fwi_mesh_scratch scratch;
    fwi_shapes shapes;
    uint16_t chunk[FWI_PADDED_BLOCKS];
    fwi_quad packed[FWI_MOST_QUADS];
};

fw_result fw_mesher_create(const fw_mesher_desc *desc, fw_mesher **out_mesher, fw_error *error)
{
    *out_mesher = NULL;
    const fw_mesher_desc d = desc ? *desc : (fw_mesher_desc){0};
    if (!fwi_allocator_is_valid(&d.allocator))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "an allocator needs both its functions");
    fw_mesher *mesher = fwi_alloc(&d.allocator, sizeof *mesher);
    if (!mesher)
        return FWI_NO_MEMORY(error, "the mesher");
    memset(mesher, 0, offsetof(fw_mesher, packed)); /* most of that array is never touched */
    mesher->allocator = d.allocator;
    mesher->simd = !d.no_simd && fwi_cpu_has_simd();
    *out_mesher = mesher;
    return FW_OK;
}

void fw_mesher_destroy(fw_mesher *mesher)
{
    if (!mesher)
        return;
    fwi_free(mesher->allocator, mesher->quads.data);
    fwi_free(mesher->allocator, mesher->shapes.memory.data);
    fwi_free(mesher->allocator, mesher);
}

static fw_result check_ids(const fw_volume *volume, fw_error *error)
{
    const size_t count = (size_t)volume->size_x * volume->size_y * volume->size_z;
    uint16_t highest = FW_AIR;
    for (size_t n = 0; n < count; n++)
        highest = volume->blocks[n] > highest ? volume->blocks[n] : highest;
    if (highest >= volume->registry->type_count)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "the volume has block %u, but its registry has only %u ids", highest,
                        volume->registry->type_count);
    return FW_OK;
}

static fw_result check(const fw_volume *volume, fw_error *error)
{
    if (fwi_maxu(fwi_maxu(volume->size_x, volume->size_y), volume->size_z) > FW_MAX_VOLUME_SIDE)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "the volume is %u by %u by %u; the limit is %d a side", volume->size_x,
                        volume->size_y, volume->size_z, FW_MAX_VOLUME_SIDE);
    if (!volume->blocks || (volume->look_count && !volume->looks))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the volume's %s are NULL",
                        volume->blocks ? "looks" : "blocks");
    if (volume->registry)
        return check_ids(volume, error);
    for (uint32_t block = 1; block < volume->look_count; block++)
        if ((unsigned)volume->looks[block] > FW_LOOK_INVISIBLE)
            return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "block %u has the unknown look %d",
                            block, (int)volume->looks[block]);
    return FW_OK;
}

/* The chunk whose first block is at `corner`, with air for what lies outside the volume. */
static const uint16_t *gather(fw_mesher *mesher, const fw_volume *v, const uint32_t corner[3])
{
    if (v->has_border && v->size_x == FWI_PADDED && v->size_y == FWI_PADDED &&
        v->size_z == FWI_PADDED)
        return v->blocks;
    memset(mesher->chunk, 0, sizeof mesher->chunk);
    const uint32_t skip = corner[0] == 0, x = corner[0] + skip - 1;
    const uint32_t length = fwi_minu(FWI_PADDED - skip, v->size_x - x);
    for (uint32_t n = 0; n < FWI_PADDED_ROWS; n++) {
        /* One before the volume wraps round to far beyond it. */
        const uint32_t y = corner[1] + n % FWI_PADDED - 1, z = corner[2] + n / FWI_PADDED - 1;
        if (y < v->size_y && z < v->size_z)
            memcpy(&mesher->chunk[n * FWI_PADDED + skip],
                   &v->blocks[((size_t)z * v->size_y + y) * v->size_x + x],
                   length * sizeof *v->blocks);
    }
    return mesher->chunk;
}

/* A chunk may reach into the volume's border, so quads are cut off at `end`. */
static bool place(fw_quad quad, const uint32_t corner[3], const uint32_t end[3], fw_quad *out)
{
    *out = quad;
    for (int k = 0; k < 3; k++) {
        const uint32_t at = corner[k] + out->position[k];
        if (at >= end[k])
            return false;
        out->position[k] = (uint16_t)at;
        out->size[k] = (uint8_t)fwi_minu(out->size[k], end[k] - at);
    }
    return true;
}

static bool add_chunk(fw_mesher *mesher, const fw_volume *volume, const uint32_t corner[3],
                      const uint32_t end[3])
{
    fwi_mesh_job job = {gather(mesher, volume, corner), volume->looks, volume->look_count,
                        .occlusion = !volume->no_ambient_occlusion};
    fwi_shapes *shapes = &mesher->shapes;
    fwi_shapes_begin(shapes, volume->registry);
    if (volume->registry) {
        const fwi_registry *registry = fwi_registry_of(volume->registry);
        job.looks = registry->looks[0];
        job.look_count = registry->look_count;
        job.shapes = shapes;
    }
    fwi_quad_groups groups;
    FWI_PICK_KERNEL(mesher->simd, fwi_quads_build)(&job, &mesher->scratch, mesher->packed, &groups);
    if ((job.shapes && !fwi_shapes_mesh(&job, &mesher->allocator)) ||
        !fwi_reserve(&mesher->allocator, &mesher->quads,
                     (mesher->count + groups.count + shapes->count) * sizeof(fw_quad)))
        return false;
    fw_quad *quads = mesher->quads.data;
    for (uint32_t i = 0; i < groups.count; i++)
        mesher->count +=
            place(fwi_quad_unpack(mesher->packed[i]), corner, end, &quads[mesher->count]);
    for (uint32_t i = 0; i < shapes->count; i++)
        mesher->count += place(fwi_shaped_quad_unpack(fwi_shapes_quads(shapes)[i]), corner, end,
                               &quads[mesher->count]);
    return true;
}

fw_result fw_mesher_run(fw_mesher *mesher, const fw_volume *volume, const fw_quad **out_quads,
                        size_t *out_count, fw_error *error)
{
    *out_quads = NULL;
    *out_count = 0;
    if (!mesher)
        return FWI_NULL_HANDLE(error, "the mesher");
    mesher->count = 0;
    const fw_result result = check(volume, error);
    if (result != FW_OK)
        return result;

    const uint32_t border = volume->has_border;
    const uint32_t end[3] = {fwi_maxu(volume->size_x, border) - border,
                             fwi_maxu(volume->size_y, border) - border,
                             fwi_maxu(volume->size_z, border) - border};
    for (uint32_t z = border; z < end[2]; z += FWI_CHUNK)
        for (uint32_t y = border; y < end[1]; y += FWI_CHUNK)
            for (uint32_t x = border; x < end[0]; x += FWI_CHUNK)
                if (!add_chunk(mesher, volume, (uint32_t[]){x, y, z}, end))
                    return FWI_NO_MEMORY(error, "the volume's quads");
    *out_quads = mesher->quads.data;
    *out_count = mesher->count;
    return FW_OK;
}

static fw_corner corner_of(const fw_quad *quad, unsigned u, unsigned v)
{
    fw_corner corner = {{quad->position[0], quad->position[1], quad->position[2]},
                        .occlusion = (uint8_t)(fwi_corner_occlusion(quad, u + 2 * v) + 0.5f),
                        .dimness = fwi_corner_dimness(quad, u + 2 * v),
                        .number = (uint8_t)(u + 2 * v)};
    if (quad->face >= FWI_SIDES) {
        corner.position[0] += (float)u;
        corner.position[1] += (float)v;
        corner.position[2] += (float)(quad->face == FW_FACE_CROSS_A ? u : 1 - u);
        corner.uv[0] = (float)u;
        corner.uv[1] = (float)(1 - v);
        return corner;
    }
    const int axis_u = fwi_face_u(quad->face), axis_v = fwi_face_v(quad->face);
    corner.position[quad->face / 2] += (float)(quad->face & 1);
    corner.position[axis_u] += (float)(u * quad->size[axis_u]);
    corner.position[axis_v] += (float)(v * quad->size[axis_v]);

    /* Seen from outside, no texture is mirrored. */
    const bool leftwards = quad->face == FW_FACE_EAST || quad->face == FW_FACE_NORTH;
    corner.uv[0] = (float)((leftwards ? 1 - u : u) * quad->size[axis_u]);
    corner.uv[1] = (float)((quad->face == FW_FACE_TOP ? v : 1 - v) * quad->size[axis_v]);
    if (quad->slope == FWI_STILL_QUAD || quad->slope == FWI_FLOWING_QUAD)
        fwi_lower_liquid_corner(quad, &corner);
    if (quad->slope == FWI_LOWERED_SURFACE && (v || quad->face == FW_FACE_TOP))
        corner.position[1] -= (float)quad->occlusion / 256;
    return corner;
}

void fw_quad_corners(const fw_quad *quad, fw_corner out_corners[4])
{
    const bool clockwise = fwi_face_goes_up_first(quad->face);
    const fw_corner ring[4] = {corner_of(quad, 0, 0), corner_of(quad, !clockwise, clockwise),
                               corner_of(quad, 1, 1), corner_of(quad, clockwise, !clockwise)};

    /* A dark corner on the diagonal would bleed along it, across the whole quad. */
    const int turn = ring[0].occlusion + ring[2].occlusion > ring[1].occlusion + ring[3].occlusion;
    static const float normals[8][3] = {{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0},
                                        {0, 0, -1}, {0, 0, 1}, {0, 1, 0},  {0, 1, 0}};
    for (int k = 0; k < 4; k++) {
        out_corners[k] = ring[(k + turn) % 4];
        out_corners[k].hillside = (quad->slope & 15) != 0;
        memcpy(out_corners[k].normal, normals[quad->face & 7], sizeof *normals);
    }
}
