#include "mesh/blocks/shading.h"

#include "base/far_shading.h"
#include "base/maths.h"

enum { CORNERS = FWI_CHUNK + 1 };

static void find_ground(fwi_chunk_shading *s)
{
    for (uint32_t z = 0; z < CORNERS; z++) {
        for (uint32_t x = 0; x < CORNERS; x++) {
            const uint32_t n = z * FWI_PADDED + x;
            float ground = INFINITY;
            for (uint32_t i = 0; i < 4; i++) {
                const fwi_column *column = &s->columns[n + (i & 1) + (i >> 1) * FWI_PADDED];
                ground = fwi_minf(ground, column->height - column->overhang);
            }
            s->ground[n] = (int32_t)(fwi_floor(ground) - s->bottom);
        }
    }
}

static void find_water(fwi_chunk_shading *s, int32_t base)
{
    const float step = (float)(1 << s->level), bottom = (float)s->bottom;
    for (uint32_t z = 0; z < CORNERS; z++) {
        for (uint32_t x = 0; x < CORNERS; x++) {
            const uint32_t n = z * FWI_PADDED + x;
            float water = bottom, metres = bottom * step, bed = 0;
            for (uint32_t i = 0; i < 4; i++) {
                const fwi_column *column = &s->columns[n + (i & 1) + (i >> 1) * FWI_PADDED];
                water = fwi_maxf(water, column->water);
                metres = fwi_maxf(metres, fwi_water_metres(column, s->level));
                bed += 0.25f * column->metres;
            }
            s->water[n] = (int32_t)(water - bottom);
            s->sea_dimness[n] = fwi_sea_dimness((float)base + metres - bed);
        }
    }
}

void fwi_shading_begin(fwi_chunk_shading *s, const fw_world *world, const fwi_footprint *footprint,
                       const fwi_cells *padded)
{
    s->columns = footprint && footprint->has_columns ? footprint->columns : NULL;
    s->registry = &world->registry->shown;
    s->near_looks = world->registry->looks[0];
    s->far_looks = world->registry->looks[1];
    s->level = padded->level;
    s->bottom = padded->low[1] + 1;
    s->is_wet = s->columns && (double)s->bottom < footprint->bounds.highest_water;
    s->needs_lights = false;
    if (s->columns && s->level < FWI_FIRST_FAR_LEVEL)
        find_ground(s);
    if (s->is_wet)
        find_water(s, fwi_blocks_base(world));
}

/* Where a corner lies on the map, and its height. */
typedef struct corner_place {
    int32_t column, y;
} corner_place;

/* The corner at u, v is `out[u + 2 * v]`. A cross counts as facing north. */
static inline void find_corners(const fw_quad *quad, corner_place out[4])
{
    const unsigned face = quad->face < FWI_SIDES ? quad->face : FW_FACE_NORTH;
    const int32_t x = quad->position[0] + (face == FW_FACE_EAST);
    const int32_t z = quad->position[2] + (face == FW_FACE_SOUTH);
    const int32_t along_u = face / 2 == 0 ? quad->size[2] * FWI_PADDED : quad->size[0];
    const int32_t along_v = face / 2 == 1 ? quad->size[2] * FWI_PADDED : 0;
    const int32_t up = face / 2 == 1 ? 0 : quad->size[1];
    const corner_place first = {z * FWI_PADDED + x, quad->position[1] + (face == FW_FACE_TOP)};
    out[0] = first;
    out[1] = (corner_place){first.column + along_u, first.y};
    out[2] = (corner_place){first.column + along_v, first.y + up};
    out[3] = (corner_place){first.column + along_u + along_v, first.y + up};
}

/*
 * No light lies in front of a cap. One shows through a crack at the surface, or closes a cave where
 * coarser chunks begin, so its depth decides.
 */
static uint16_t dimness_by_columns(const fwi_chunk_shading *s, const fw_quad *quad, bool is_cap)
{
    const bool by_depth = is_cap && s->columns && s->level < FWI_FIRST_FAR_LEVEL;
    if (!by_depth && !s->is_wet)
        return 0;
    corner_place corners[4];
    find_corners(quad, corners);
    unsigned dimness = 0;
    for (unsigned corner = 0; corner < 4; corner++) {
        const corner_place at = corners[corner];
        const int32_t under = by_depth ? (s->ground[at.column] - at.y) * (1 << s->level) / 3 : 0;
        const int32_t wet = s->is_wet && at.y < s->water[at.column] ? s->sea_dimness[at.column] : 0;
        dimness |= fwi_minu((uint32_t)(under > wet ? under : wet), FWI_DIMMEST) << 3 * corner;
    }
    return (uint16_t)dimness;
}

/* Sets the slope of a quad of generated ground or canopy. False for a tree, or something built. */
static bool find_hillside(const fwi_chunk_shading *s, fw_quad *quad, float *out_occlusion)
{
    const fwi_column *column =
        &s->columns[(quad->position[2] + quad->size[2] / 2 + 1) * FWI_PADDED + quad->position[0] +
                    quad->size[0] / 2 + 1];
    if ((float)(quad->position[1] + quad->size[1] + s->bottom) > column->height + column->overhang)
        return false;
    const float per_run = 0.5f / (float)(1 << s->level);
    const float x = (column[1].metres - column[-1].metres) * per_run,
                z = (column[FWI_PADDED].metres - column[-FWI_PADDED].metres) * per_run;
    quad->slope = (uint8_t)(fwi_slope_code(x) | fwi_slope_code(z) << 4);
    const unsigned mixed = column->mixed_with - (unsigned)FWI_FIRST_MIXED;
    if (column->crowns && mixed < 16 && quad->block == column->surface && !quad->dimness)
        quad->dimness = (uint16_t)(FWI_WOODED | mixed << 4 | column->crowns);
    *out_occlusion = fwi_step_occlusion(x, z, quad->face == FW_FACE_TOP);
    return true;
}

/* A wall along one of a quad's edges darkens a strip, one cell wide. Its middle is sampled. */
static float occlusion_by_walls(const fwi_chunk_shading *s, const fw_quad *quad)
{
    static const int32_t strides[3] = {1, FWI_PADDED, FWI_PADDED_ROWS};
    const uint16_t *middle = s->light.blocks + (quad->face & 1 ? 1 : -1) * strides[quad->face / 2];
    for (int k = 0; k < 3; k++)
        middle += (quad->position[k] + quad->size[k] / 2 + 1) * strides[k];
    float occlusion = 0;
    for (int i = 0; i < 2; i++) {
        const int axis = i ? fwi_face_v(quad->face) : fwi_face_u(quad->face);
        const int32_t size = quad->size[axis];
        const uint16_t *before = middle - (size / 2 + 1) * strides[axis];
        const int walls = (s->far_looks[*before] == FW_LOOK_OPAQUE) +
                          (s->far_looks[before[(size + 1) * strides[axis]]] == FW_LOOK_OPAQUE);
        occlusion += (float)walls / (float)size;
    }
    return fwi_minf(occlusion, 2);
}

static void shade_far(const fwi_chunk_shading *s, fw_quad *quad)
{
    float occlusion;
    if (!s->columns || !find_hillside(s, quad, &occlusion)) {
        quad->slope = FWI_NO_HILLSIDE;
        occlusion = s->near_looks[quad->block] == FW_LOOK_CUT_OUT ? FWI_CROWN_OCCLUSION
                                                                  : occlusion_by_walls(s, quad);
    }
    quad->occlusion = s->occlusion ? (uint8_t)(occlusion * FWI_OCCLUSION_UNIT) : 0;
}

static bool faces_fluid(const fwi_chunk_light *light, const fw_quad *quad)
{
    int32_t at[3] = {quad->position[0] + 1, quad->position[1] + 1, quad->position[2] + 1};
    if (quad->face < FWI_SIDES)
        at[quad->face / 2] += quad->face & 1 ? 1 : -1;
    return light->types[light->blocks[(at[2] * FWI_PADDED + at[1]) * FWI_PADDED + at[0]]].fluid !=
           FW_AIR;
}

/*
 * Eight metres of water take all the sky light, and a sea would have a black bed. So the picture
 * gives a generated bed the light of its depth, as it does at the coarse levels.
 */
static void add_sea(const fwi_chunk_shading *s, const fw_quad *quad, uint16_t lights[4])
{
    if (!s->is_wet || !faces_fluid(&s->light, quad))
        return;
    corner_place corners[4];
    find_corners(quad, corners);
    for (unsigned corner = 0; corner < 4; corner++) {
        const corner_place at = corners[corner];
        const uint16_t sea = fwi_light_of_dimness(fwi_corner_dimness(quad, corner));
        const uint16_t sky = lights[corner] & FW_MAX_LIGHT;
        if (at.y > s->water[at.column])
            continue;
        if (s->level > 0 ? sea < sky : at.y >= s->ground[at.column] - 1)
            lights[corner] = (uint16_t)(lights[corner] - sky + sea);
    }
}

/* A block that emits shows its texture at its own brightness, since that has the colour already. */
static void add_own_light(const fwi_chunk_shading *s, fw_quad *quad, uint16_t lights[4])
{
    const uint16_t emitted = fwi_light_of_color(s->light.types[quad->block].light);
    if (!emitted)
        return;
    const uint8_t level = (uint8_t)fwi_light_brightest(emitted);
    for (unsigned corner = 0; corner < 4; corner++)
        lights[corner] =
            fwi_light_max(lights[corner], fwi_light_of_color((uint8_t[]){level, level, level}));
    quad->occlusion = 0;
}

static bool is_daylit(const uint16_t lights[4])
{
    return lights[0] == FWI_DAYLIGHT && lights[1] == FWI_DAYLIGHT && lights[2] == FWI_DAYLIGHT &&
           lights[3] == FWI_DAYLIGHT;
}

static void set_dimness(fwi_chunk_shading *s, fw_quad *quad, const uint16_t lights[4])
{
    if (fwi_quad_is_wooded(quad)) {
        s->needs_lights |= !is_daylit(lights);
        return;
    }
    quad->dimness = 0;
    for (unsigned corner = 0; corner < 4; corner++) {
        const unsigned dimness = fwi_dimness_of_light(lights[corner]);
        s->needs_lights |= lights[corner] != fwi_light_of_dimness(dimness);
        quad->dimness |= (uint16_t)(dimness << 3 * corner);
    }
}

static uint8_t nearest_face(const float normal[3])
{
    unsigned axis = 1;
    for (unsigned k = 0; k < 3; k++)
        axis = fabsf(normal[k]) > fabsf(normal[axis]) ? k : axis;
    return (uint8_t)(2 * axis + (normal[axis] > 0));
}

/* Such a quad has no room for a dimness, so any shade on it needs the mesh's lights. */
static void light_shaped(fwi_chunk_shading *s, fw_quad *quad, uint16_t lights[4])
{
    fw_corner corners[4];
    fw_quad_shape_corners(quad, s->registry, corners);
    fw_quad side = {{quad->position[0], quad->position[1], quad->position[2]},
                    .size = {1, 1, 1},
                    .face = nearest_face(corners->normal)};
    for (const fw_corner *corner = corners; corner < corners + 4; corner++) {
        float within[3];
        for (int k = 0; k < 3; k++)
            within[k] = corner->position[k] - (float)quad->position[k];
        lights[corner->number] = fwi_point_light(&s->light, quad->position, within, side.face);
    }
    side.dimness = dimness_by_columns(s, &side, false);
    add_sea(s, &side, lights);
    add_own_light(s, quad, lights);
    s->needs_lights |= !is_daylit(lights);
}

/* A merged quad takes the flow or the level of the column in its middle. */
static void mark_inland_surface(const fwi_chunk_shading *s, fw_quad *quad)
{
    const fwi_column *column =
        &s->columns[(quad->position[2] + quad->size[2] / 2 + 1) * FWI_PADDED + quad->position[0] +
                    quad->size[0] / 2 + 1];
    if ((float)(quad->position[1] + quad->size[1] + s->bottom) != column->water ||
        quad->face == FW_FACE_BOTTOM)
        return;
    if (!column->flow && column->water_offset < 0) {
        quad->slope = FWI_LOWERED_SURFACE;
        quad->occlusion = (uint8_t)fwi_minu(
            (uint32_t)(-column->water_offset * 256 / FWI_WATER_OFFSET_UNIT), UINT8_MAX);
        quad->dimness = 0;
    } else if (column->flow && quad->face == FW_FACE_TOP && s->level <= FWI_FIRST_FAR_LEVEL &&
               !quad->dimness) {
        quad->slope = FWI_RIVER_SURFACE;
        quad->occlusion = column->flow;
    }
}

static void shade_cube_quad(fwi_chunk_shading *s, fwi_quad_role role, fw_quad *quad,
                            uint16_t lights[4])
{
    quad->dimness = dimness_by_columns(s, quad, role == FWI_CAP_QUAD);
    if (s->level >= FWI_FIRST_FAR_LEVEL && role != FWI_OTHER_QUAD)
        shade_far(s, quad);
    if (!lights)
        return;
    if (role == FWI_CAP_QUAD) {
        for (unsigned corner = 0; corner < 4; corner++)
            lights[corner] = fwi_light_of_dimness(fwi_corner_dimness(quad, corner));
        return;
    }
    add_sea(s, quad, lights);
    add_own_light(s, quad, lights);
    if (quad->dimness || !is_daylit(lights))
        set_dimness(s, quad, lights);
}

void fwi_shade_quad(fwi_chunk_shading *s, fwi_quad_role role, fw_quad *quad, uint16_t lights[4])
{
    if (fwi_quad_is_shaped(quad)) {
        if (lights)
            light_shaped(s, quad, lights);
        return;
    }
    shade_cube_quad(s, role, quad, lights);
    if (quad->block == FWI_WATER && s->is_wet)
        mark_inland_surface(s, quad);
}
