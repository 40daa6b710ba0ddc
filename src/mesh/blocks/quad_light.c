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

/* Leaves and water beside a face are left out, since their own loss would only stripe it. */
static inline bool is_alike(const fwi_chunk_light *c, uint16_t front, uint16_t block)
{
    return block == front || (c->looks[block] != FW_LOOK_OPAQUE &&
                              c->types[block].absorption <= c->types[front].absorption);
}

static inline bool passes(const fwi_chunk_light *c, spot from, int axis, int32_t cells)
{
    const int side = 2 * axis + (cells > 0);
    return !c->volume->has_walls ||
           !((c->types[*from.block].covers >> side |
              c->types[*step(from, axis, cells).block].covers >> (side ^ 1)) &
             1);
}

static inline uint16_t corner_light(const fwi_chunk_light *c, spot front, int axis_u, int axis_v,
                                    unsigned corner)
{
    static const uint16_t shares[] = {0, 256, 128, 85, 64};
    const int32_t du = outwards(corner), dv = outwards(corner >> 1);
    const spot u = step(front, axis_u, du), v = step(front, axis_v, dv), far = step(u, axis_v, dv);
    const bool has_u = is_alike(c, *front.block, *u.block) && passes(c, front, axis_u, du);
    const bool has_v = is_alike(c, *front.block, *v.block) && passes(c, front, axis_v, dv);
    const bool has_far =
        is_alike(c, *front.block, *far.block) &&
        ((has_u && passes(c, u, axis_v, dv)) || (has_v && passes(c, v, axis_u, du)));
    const uint64_t sum = widen(*front.light) + (has_u ? widen(*u.light) : 0) +
                         (has_v ? widen(*v.light) : 0) + (has_far ? widen(*far.light) : 0);
    return narrow(sum * shares[1 + has_u + has_v + has_far]);
}

/* The four corners of one face, from the lowest bit. */
static uint64_t face_light(const fwi_chunk_light *c, spot front, unsigned face)
{
    const int axis_u = fwi_face_u(face), axis_v = fwi_face_v(face);
    const uint16_t own = *front.light;

    /* Beside a bright cell, only a wall or a block that the mean leaves out can be wholly dark. */
    const bool may_skip_dark = own == FWI_DAYLIGHT && c->volume->cells.level == 0;
    bool is_even = true;
    for (int32_t v = -1; v <= 1; v++) {
        for (int32_t u = -1; u <= 1; u++) {
            const uint16_t light = *step(step(front, axis_u, u), axis_v, v).light;
            is_even &= light == own || (may_skip_dark && light == 0);
        }
    }
    if (is_even)
        return own * EACH_LANE;
    uint64_t corners = 0;
    for (unsigned corner = 0; corner < 4; corner++)
        corners |= (uint64_t)corner_light(c, front, axis_u, axis_v, corner) << 16 * corner;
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

static fwi_quad *cut_quad(const fwi_chunk_light *c, fwi_quad whole, fwi_quad *out)
{
    const fw_quad quad = fwi_quad_unpack(whole);
    const int axis_u = fwi_face_u(quad.face), axis_v = fwi_face_v(quad.face);
    uint16_t even;
    if (whole.shape >> 15 == 0 || is_even(c, &quad, &even)) {
        *out = whole;
        return out + 1;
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
                *out++ = take_part(&grid, whole, u, v);
    return out;
}

/* The quads move to the end of their array first. The parts cannot catch up with them there. */
void fwi_quads_cut_by_light(const fwi_chunk_light *light, fwi_quad *quads, fwi_quad_groups *groups)
{
    const fwi_quad *wholes =
        memmove(&quads[FWI_MOST_QUADS - groups->count], quads, groups->count * sizeof *quads);
    fwi_quad *out = quads;
    uint32_t next = 0;
    for (unsigned face = 0; face < FWI_SIDES; face++) {
        for (unsigned look = 0; look < FWI_CUBE_LOOKS; look++) {
            for (; next < groups->ends[face][look]; next++)
                out = cut_quad(light, wholes[next], out);
            groups->ends[face][look] = (uint32_t)(out - quads);
        }
    }
    memmove(out, &wholes[next], (groups->count - next) * sizeof *quads);
    groups->count += (uint32_t)(out - quads) - next;
}

void fwi_quad_light(const fwi_chunk_light *light, const fw_quad *quad, uint16_t out[4])
{
    uint16_t even = light->volume->is_dark ? 0 : FWI_DAYLIGHT;
    uint64_t corners;
    if (!fwi_chunk_light_varies(light))
        corners = even * EACH_LANE;
    else if (quad->face >= FWI_SIDES)
        corners = face_light(
            light, spot_at(light, quad->position[0], quad->position[1], quad->position[2]),
            FW_FACE_TOP);
    else /* all faces of a side that has been cut are alike */
        corners = face_light(light, front_of(light, quad), quad->face);
    if (quad->face >= FWI_SIDES) { /* it stands on two opposite corners of its cell */
        const unsigned first = quad->face == FW_FACE_CROSS_A ? 0 : 2;
        corners = (corners >> 16 * first & UINT16_MAX) | (corners >> 16 * (3 - first) & UINT16_MAX)
                                                             << 16;
        corners |= corners << 32;
    }
    for (unsigned corner = 0; corner < 4; corner++)
        out[corner] = (uint16_t)(corners >> 16 * corner);
}

uint16_t fwi_point_light(const fwi_chunk_light *light, const uint16_t cell[3],
                         const float within[3], unsigned face)
{
    if (!fwi_chunk_light_varies(light))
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
