/*
 * The last texel of a block's slot has 24 bits for the slot of its first face, and 8 for the speed
 * at which it seems to flow, in eighths of a metre a second.
 *
 * A face has four texels for each corner, in the order of fwi_corner_number(). The first three hold
 * numbers of 16 bits: x and y; z and the direction in which the corner moves to close cracks; u and
 * v. The last has the normal.
 */
#include "gl/device/meshes/shape_table.h"

#include "base/maths.h"
#include "base/memory.h"
#include "base/shaped_quads.h"

typedef struct fwi_gl_shape_user {
    const fw_block_geometry *variants;
    uint32_t block;
} shape_user;

static uint32_t count_faces(const fw_block_type *type)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < type->variant_count; i++)
        count += type->variants[i].face_count;
    return count;
}

static int by_geometry(const void *left, const void *right)
{
    const uintptr_t a = (uintptr_t)((const shape_user *)left)->variants,
                    b = (uintptr_t)((const shape_user *)right)->variants;
    return (a > b) - (a < b);
}

static bool is_first_user(const fwi_gl_shape_table *table, uint32_t i)
{
    return i == 0 || table->users[i].variants != table->users[i - 1].variants;
}

bool fwi_gl_shape_table_plan(fwi_gl_shape_table *table, const fw_registry *registry,
                             const fw_allocator *allocator)
{
    *table = (fwi_gl_shape_table){fwi_alloc(allocator, registry->type_count * sizeof(shape_user)),
                                  .slot_count = registry->type_count};
    if (!table->users)
        return false;
    for (uint32_t block = 0; block < registry->type_count; block++)
        if (count_faces(&registry->types[block]))
            table->users[table->user_count++] =
                (shape_user){registry->types[block].variants, block};
    qsort(table->users, table->user_count, sizeof(shape_user), by_geometry);
    for (uint32_t i = 0; i < table->user_count; i++)
        if (is_first_user(table, i))
            table->slot_count += count_faces(&registry->types[table->users[i].block]);
    return true;
}

/* 32,768 is 1, so that sixteenths are exact. */
static void put_fraction(uint8_t out[2], float value)
{
    const uint32_t fixed = (uint32_t)(fwi_minf(fwi_maxf(value, 0), 1) * 32768 + 0.5f);
    out[0] = (uint8_t)fixed;
    out[1] = (uint8_t)(fixed >> 8);
}

/* Two bits for each axis, which are 1 more than the sign of the way out from the face's middle. */
static uint8_t outward_code(const fw_shape_face *face, unsigned corner)
{
    const float *n = face->normal;
    const bool is_upright = fabsf(n[0]) == 1 || fabsf(n[1]) == 1 || fabsf(n[2]) == 1;
    const bool is_triangle = face->corners[2][0] == face->corners[3][0] &&
                             face->corners[2][1] == face->corners[3][1] &&
                             face->corners[2][2] == face->corners[3][2];
    unsigned code = 0;
    for (unsigned k = 0; k < 3; k++) {
        const float out = is_upright && !is_triangle
                              ? face->corners[corner][k] - face->corners[(corner + 2) % 4][k]
                              : 0;
        code |= (unsigned)(1 + (out > 0) - (out < 0)) << 2 * k;
    }
    return (uint8_t)code;
}

static void write_face(const fw_shape_face *face, fwi_gl_slot slot)
{
    for (unsigned i = 0; i < 4; i++) {
        uint8_t(*texels)[4] = &slot[(size_t)4 * fwi_corner_number(face->texture, i)];
        for (size_t k = 0; k < 3; k++) {
            put_fraction(&texels[k / 2][k % 2 * 2], face->corners[i][k]);
            texels[3][k] = (uint8_t)(face->normal[k] * 127 + 128.5f);
        }
        texels[1][2] = outward_code(face, i);
        put_fraction(&texels[2][0], face->uv[i][0]);
        put_fraction(&texels[2][2], face->uv[i][1]);
    }
}

void fwi_gl_shape_table_write(const fwi_gl_shape_table *table, const fw_registry *registry,
                              fwi_gl_slot *slots)
{
    enum { LAST = FWI_GL_SLOT_TEXELS - 1 };
    for (uint32_t block = 0; block < registry->type_count; block++) {
        const uint32_t delay = fwi_maxu(registry->types[block].flow_delay, 1);
        slots[block][LAST][3] = (uint8_t)fwi_maxu(16 / delay, 1);
    }
    for (uint32_t i = 0, first = 0, next = registry->type_count; i < table->user_count; i++) {
        const fw_block_type *type = &registry->types[table->users[i].block];
        first = is_first_user(table, i) ? next : first;
        for (uint32_t v = 0; is_first_user(table, i) && v < type->variant_count; v++)
            for (uint32_t f = 0; f < type->variants[v].face_count; f++)
                write_face(&type->variants[v].faces[f], slots[next++]);
        for (uint32_t k = 0; k < 3; k++)
            slots[table->users[i].block][LAST][k] = (uint8_t)(first >> 8 * k);
    }
}
