#include "mesh/blocks/quad_light.h"

#define EACH_LANE UINT64_C(0x0001000100010001)

/* One cell, in both the blocks and the volume. */
typedef struct spot {
    const uint16_t *block, *light;
} spot;

static const int32_t block_strides[3] = {1, FWI_PADDED, FWI_PADDED_ROWS};
static const int32_t light_strides[3] = {1, FWI_VOLUME_STRIDE, FWI_VOLUME_STRIDE *FWI_PADDED};

static inline spot step(spot from, int axis, int32_t cells)
{
    return (spot){from.block + cells * block_strides[axis],
                  from.light + cells * light_strides[axis]};
}

static inline spot spot_at(const fwi_chunk_light *c, int32_t x, int32_t y, int32_t z)
{
    const int32_t row = (z + 1) * FWI_PADDED + y + 1;
    return (spot){&c->blocks[row * FWI_PADDED + x + 1], (const uint16_t *)c->volume->levels +
                                                            (row - c->bottom) * FWI_VOLUME_STRIDE +
                                                            x + 1};
}

static bool varies(const fwi_chunk_light *light)
{
    return !light->volume->is_dark && !light->volume->is_daylit;
}

static inline int32_t outwards(unsigned face)
{
    return face & 1 ? 1 : -1;
}

/* Gives each channel 16 bits, so that all four can be added at once. */
static inline uint64_t widen(uint16_t light)
{
    const uint64_t bits = light;
    return (bits | bits << 12 | bits << 24 | bits << 36) & FW_MAX_LIGHT * EACH_LANE;
}

/* `sum` counts 256ths. */
static inline uint16_t narrow(uint64_t sum)
{
    const uint64_t lanes = (sum + 128 * EACH_LANE) >> 8 & FW_MAX_LIGHT * EACH_LANE;
    return (uint16_t)(lanes | lanes >> 12 | lanes >> 24 | lanes >> 36);
}

static bool is_walled(const fwi_chunk_light *c, spot from, int axis, int32_t cells)
{
    const int side = 2 * axis + (cells > 0);
    return (c->types[*from.block].covers >> side |
            c->types[*step(from, axis, cells).block].covers >> (side ^ 1)) &
           1;
}

/* For one corner, the steps that shapes allow: along u, along v, then v after u, and u after v. */
static unsigned find_passages(const fwi_chunk_light *c, spot front, unsigned face, unsigned corner)
{
    const int axis_u = fwi_face_u(face), axis_v = fwi_face_v(face);
    const int32_t du = outwards(corner), dv = outwards(corner >> 1);
    return (is_walled(c, front, axis_u, du) ? 0u : 1) | (is_walled(c, front, axis_v, dv) ? 0u : 2) |
           (is_walled(c, step(front, axis_u, du), axis_v, dv) ? 0u : 4) |
           (is_walled(c, step(front, axis_v, dv), axis_u, du) ? 0u : 8);
}

/*
 * The four corners of one face, from the lowest bit. Leaves and water beside it are left out, since
 * their own loss would only stripe it. In a wood no branch on the cells could be predicted.
 */
static uint64_t face_light(const fwi_chunk_light *c, spot front, unsigned face)
{
    static const uint16_t shares[] = {256, 128, 85, 64};
    const int axis_u = fwi_face_u(face), axis_v = fwi_face_v(face);
    const uint8_t absorption = c->types[*front.block].absorption;
    uint64_t lights[3][3];
    unsigned counts[3][3];
    for (int32_t v = 0; v < 3; v++) {
        for (int32_t u = 0; u < 3; u++) {
            const spot cell = step(step(front, axis_u, u - 1), axis_v, v - 1);
            lights[v][u] = widen(*cell.light);
            counts[v][u] = (unsigned)(c->looks[*cell.block] != FW_LOOK_OPAQUE) &
                           (unsigned)(c->types[*cell.block].absorption <= absorption);
        }
    }
    uint64_t corners = 0;
    for (unsigned corner = 0; corner < 4; corner++) {
        const unsigned u = 2 * (corner & 1), v = corner & 2;
        const unsigned open = c->volume->has_walls ? find_passages(c, front, face, corner) : 15;
        const unsigned has_u = counts[1][u] & open, has_v = counts[v][1] & open >> 1;
        const unsigned has_far = counts[v][u] & ((has_u & open >> 2) | (has_v & open >> 3));
        const uint64_t sum =
            lights[1][1] + has_u * lights[1][u] + has_v * lights[v][1] + has_far * lights[v][u];
        corners |= (uint64_t)narrow(sum * shares[has_u + has_v + has_far]) << 16 * corner;
    }
    return corners;
}

/* Most sides lie wholly in daylight or in the dark, which a few rows of bits can tell. */
static bool is_even(const fwi_chunk_light *c, const fw_quad *quad, uint16_t *out_light)
{
    int32_t low[3], high[3], rim[3];
    for (int k = 0; k < 3; k++) {
        rim[k] = k != quad->face / 2;
        low[k] =
            quad->position[k] + 1 + (rim[k] ? 0 : outwards(quad->face)) - (k == 1 ? c->bottom : 0);
        high[k] = low[k] + quad->size[k];
    }
    const fwi_light_volume *volume = c->volume;
    const uint64_t front = ((UINT64_C(1) << quad->size[0]) - 1) << low[0];
    const uint64_t around = rim[0] ? front << 1 | front >> 1 | front : front;
    uint64_t lit = 0, shaded = 0;
    for (int32_t z = low[2] - rim[2]; z < high[2] + rim[2]; z++) {
        for (int32_t y = low[1] - rim[1]; y < high[1] + rim[1]; y++) {
            const int32_t row = z * FWI_PADDED + y;
            const bool is_in_front = z >= low[2] && z < high[2] && y >= low[1] && y < high[1];
            lit |= volume->lit[row] & around;
            shaded |=
                (volume->shaded[row] & around) | (is_in_front ? front & ~volume->daylit[row] : 0);
        }
    }
    *out_light = lit ? FWI_DAYLIGHT : 0;
    return !lit || !shaded;
}

static spot front_of(const fwi_chunk_light *c, const fw_quad *quad)
{
    return step(spot_at(c, quad->position[0], quad->position[1], quad->position[2]), quad->face / 2,
                outwards(quad->face));
}

static bool is_level_along_u(uint64_t corners)
{
    return ((corners ^ corners >> 16) & UINT64_C(0x0000ffff0000ffff)) == 0;
}

static bool is_level_along_v(uint64_t corners)
{
    return (uint32_t)corners == corners >> 32;
}

typedef struct face_grid {
    uint64_t lights[FWI_CHUNK][FWI_CHUNK]; /* by v and u */
    uint32_t taken[FWI_CHUNK];
    uint32_t width, height;
} face_grid;

static bool is_free_run(const face_grid *grid, uint32_t u, uint32_t v, uint32_t length,
                        uint64_t light)
{
    for (uint32_t i = u; i < u + length; i++)
        if (grid->lights[v][i] != light || grid->taken[v] >> i & 1)
            return false;
    return true;
}

/* Takes the largest part that starts at u, v. Faces merge along an axis where light is level. */
static fwi_quad take_part(face_grid *grid, fwi_quad whole, uint32_t u, uint32_t v)
{
    const uint64_t light = grid->lights[v][u];
    uint32_t width = 1, height = 1;
    while (u + width < grid->width && is_level_along_u(light) &&
           is_free_run(grid, u + width, v, 1, light))
        width++;
    while (v + height < grid->height && is_level_along_v(light) &&
           is_free_run(grid, u, v + height, width, light))
        height++;
    for (uint32_t i = v; i < v + height; i++)
        grid->taken[i] |= (uint32_t)(((UINT64_C(1) << width) - 1) << u);
    return fwi_quad_part(whole, u, v, width, height);
}

/* Quads with their lights, as they are being written. */
typedef struct lit_quads {
    fwi_quad *quads;
    uint64_t *lights;
    uint32_t count;
} lit_quads;

static void add_quad(lit_quads *out, fwi_quad quad, uint64_t light)
{
    out->quads[out->count] = quad;
    out->lights[out->count++] = light;
}

static void cut_quad(const fwi_chunk_light *c, fwi_quad whole, lit_quads *out)
{
    const fw_quad quad = fwi_quad_unpack(whole);
    const int axis_u = fwi_face_u(quad.face), axis_v = fwi_face_v(quad.face);
    uint16_t even;
    if (is_even(c, &quad, &even)) {
        add_quad(out, whole, even * EACH_LANE);
        return;
    }
    face_grid grid;
    grid.width = quad.size[axis_u];
    grid.height = quad.size[axis_v];
    const spot first = front_of(c, &quad);
    for (uint32_t v = 0; v < grid.height; v++) {
        grid.taken[v] = 0;
        for (uint32_t u = 0; u < grid.width; u++)
            grid.lights[v][u] =
                face_light(c, step(step(first, axis_u, (int32_t)u), axis_v, (int32_t)v), quad.face);
    }
    for (uint32_t v = 0; v < grid.height; v++)
        for (uint32_t u = 0; u < grid.width; u++)
            if (!(grid.taken[v] >> u & 1))
                add_quad(out, take_part(&grid, whole, u, v), grid.lights[v][u]);
}

/* A cross stands on two opposite corners of its cell. */
static uint64_t cross_light(const fwi_chunk_light *c, fwi_quad cross)
{
    const fw_quad quad = fwi_quad_unpack(cross);
    const uint64_t floor = face_light(
        c, spot_at(c, quad.position[0], quad.position[1], quad.position[2]), FW_FACE_TOP);
    const unsigned first = quad.face == FW_FACE_CROSS_A ? 0 : 2;
    const uint64_t foot =
        (floor >> 16 * first & UINT16_MAX) | (floor >> 16 * (3 - first) & UINT16_MAX) << 16;
    return foot | foot << 32;
}

/* The quads move to the end of their array first. The parts cannot catch up with them there. */
void fwi_quads_light(const fwi_chunk_light *light, fwi_quad *quads, fwi_quad_groups *groups,
                     uint64_t *out_lights)
{
    if (!varies(light)) {
        for (uint32_t i = 0; i < groups->count; i++)
            out_lights[i] = light->volume->is_dark ? 0 : FWI_DAYLIGHT * EACH_LANE;
        return;
    }
    const fwi_quad *wholes =
        memmove(&quads[FWI_MOST_QUADS - groups->count], quads, groups->count * sizeof *quads);
    lit_quads out = {quads, out_lights, 0};
    uint32_t next = 0;
    for (unsigned face = 0; face < FWI_SIDES; face++) {
        for (unsigned look = 0; look < FWI_CUBE_LOOKS; look++) {
            for (; next < groups->ends[face][look]; next++)
                cut_quad(light, wholes[next], &out);
            groups->ends[face][look] = out.count;
        }
    }
    for (; next < groups->count; next++)
        add_quad(&out, wholes[next], cross_light(light, wholes[next]));
    groups->count = out.count;
}

uint16_t fwi_point_light(const fwi_chunk_light *light, const uint16_t cell[3],
                         const float within[3], unsigned face)
{
    if (!varies(light))
        return light->volume->is_dark ? 0 : FWI_DAYLIGHT;

    /* A face that is flush with its side, or that light cannot enter, takes the next cell's. */
    const int axis = (int)face / 2;
    const spot own = spot_at(light, cell[0], cell[1], cell[2]),
               next = step(own, axis, outwards(face));
    const bool is_flush = (face & 1 ? 1 - within[axis] : within[axis]) < 1.0f / 64;
    const bool takes_next =
        light->looks[*next.block] != FW_LOOK_OPAQUE &&
        (is_flush || light->types[*own.block].absorption > light->types[*next.block].absorption);
    const uint64_t corners = face_light(light, takes_next ? next : own, face);
    const uint32_t u = (uint32_t)fwi_clamp(within[fwi_face_u(face)] * 16 + 0.5f, 0, 16);
    const uint32_t v = (uint32_t)fwi_clamp(within[fwi_face_v(face)] * 16 + 0.5f, 0, 16);
    uint64_t sum = 0;
    for (unsigned corner = 0; corner < 4; corner++)
        sum += widen((uint16_t)(corners >> 16 * corner)) * (corner & 1 ? u : 16 - u) *
               (corner & 2 ? v : 16 - v);
    return narrow(sum);
}
