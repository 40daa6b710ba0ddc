/* What the generators' paints share: colours, relief, woods and the sea. For kernels only. */
#ifndef FWI_PAINT_H
#define FWI_PAINT_H

#include <farwood/world.h>

#include "gen/noise/lattice.h"
#include "gen/patch.h"

typedef struct color {
    vf r, g, b; /* sRGB, 0..255 */
} color;

LANE_INLINE color rgb(float r, float g, float b)
{
    return (color){splat(r), splat(g), splat(b)};
}

LANE_INLINE color paint(const uint8_t from[4])
{
    return rgb(from[0], from[1], from[2]);
}

LANE_INLINE color mix(color a, color b, vf t)
{
    return (color){lerp(a.r, b.r, t), lerp(a.g, b.g, t), lerp(a.b, b.b, t)};
}

LANE_INLINE color shade(color a, vf by)
{
    return (color){a.r * by, a.g * by, a.b * by};
}

LANE_INLINE vu byte(vf a)
{
    return to_int(vmin(vmax(a, splat(0)), splat(255)) + 0.5f);
}

/* Every supported processor is little-endian. */
LANE_INLINE vu pack(vf r, vf g, vf b)
{
    return byte(r) | byte(g) << 8 | byte(b) << 16 | 0xff000000u;
}

/* What is constant over a patch. */
typedef struct palette {
    color floor, cool_rock, warm_rock, sand, snow, shallows, deeps;
    float per_x, per_z; /* from a difference across two samples to a gradient */
    float canopy;       /* 0 where single trees are drawn on a forest floor, 1 where crowns merge */
    float grain;        /* less where a sample averages many trees */
} palette;

LANE_INLINE palette make_palette(const fw_world_desc *desc, const fw_axis *x, const fw_axis *z)
{
    const double step = fwi_max(x->step, z->step);
    const fw_materials *m = &desc->materials;
    const color rock = paint(m->rock);
    return (palette){.floor = paint(m->forest_floor),
                     .cool_rock = {rock.r * 0.89f, rock.g * 0.91f, rock.b * 0.96f},
                     .warm_rock = {rock.r * 1.11f, rock.g * 1.09f, rock.b * 1.04f},
                     .sand = paint(m->sand),
                     .snow = paint(m->snow),
                     .shallows = paint(m->shallows),
                     .deeps = paint(m->deeps),
                     .per_x = (float)(0.5 / x->step),
                     .per_z = (float)(0.5 / z->step),
                     .canopy =
                         desc->terrain.shading == FW_SHADING_FLAT && step < desc->terrain.cell_size
                             ? 0
                             : (float)fwi_ease(step / (0.35 * desc->trees.height)),
                     .grain = (float)fwi_clamp(1.2 * desc->trees.spacing / step, 0.2, 1)};
}

typedef struct paint_sample {
    vf height, gradient, dx, dz;
    vf hollow;        /* positive in a gully, negative on a spur; about -1..1 */
    vf tint, patches; /* noise */
    vf speckle;       /* -1..1 */
    vf cover, crowns; /* the share that trees hide: on average, and of this sample */
    color leaves;
    vu dice;
} paint_sample;

/* Call it before read_sample(). */
static inline void make_keys(const fw_axis *x, const fw_axis *z, uint32_t *keys)
{
    for (uint32_t j = 0; j < FWI_PATCH_PITCH; j++, keys += FWI_PATCH_PITCH) {
        const uint32_t row = (uint32_t)(z->first + j) * STRIDE_Z, first = (uint32_t)x->first;
        for (uint32_t i = 0; i < FWI_PATCH_PITCH; i++)
            keys[i] = row ^ ((first + i) * STRIDE_X);
    }
}

LANE_INLINE paint_sample read_sample(const palette *p, const fwi_patch *patch, size_t n)
{
    const float *at = &patch->heights[n];
    const vf height = load(at), west = load(at - 1), east = load(at + 1);
    const vf north = load(at - FWI_PATCH_PITCH), south = load(at + FWI_PATCH_PITCH);
    const vf bend =
        (west - height + east - height) * p->per_x + (north - height + south - height) * p->per_z;
    const vu dice = hash_point(load_u(&patch->keys[n]));
    paint_sample s = {.height = height,
                      .gradient = load(&patch->gradients[n]),
                      .dx = (east - west) * p->per_x,
                      .dz = (south - north) * p->per_z,
                      .hollow = bend / (vabs(bend) + 0.2f),
                      .tint = load(&patch->tints[n]),
                      .patches = load(&patch->patches[n]),
                      .speckle = component(dice, 0),
                      .cover = load(&patch->cover[n]),
                      .leaves = {load(&patch->crowns[0][n]), load(&patch->crowns[1][n]),
                                 load(&patch->crowns[2][n])},
                      .dice = dice};

    /* Where a sample is about one tree, it is a crown or a gap; the mean stays the same. */
    s.crowns = saturate(s.cover + s.speckle * (2.0f * p->grain) * vmin(s.cover, 1.0f - s.cover));
    return s;
}

LANE_INLINE color paint_woods(const palette *p, const paint_sample *s, color ground)
{
    const color floor = mix(ground, shade(p->floor, 1.0f + s->speckle * 0.1f), s->cover * 0.7f);
    const color canopy =
        mix(ground, shade(s->leaves, 0.82f - s->speckle * (0.2f * p->grain)), s->crowns);
    return mix(floor, canopy, splat(p->canopy));
}

/* Water takes the red first, and then hides the bed. `murk` is 0 on land, and nears 1 with depth.
 */
LANE_INLINE color paint_sea(const palette *p, color land, vf murk)
{
    return mix(mix(land, p->shallows, saturate(murk * 1.35f)), p->deeps, murk * murk * murk * murk);
}

LANE_INLINE void write_sample(const palette *p, const paint_sample *s, color c, vf murk,
                              fwi_patch *patch, size_t n)
{
    store_u(&patch->colors[n], pack(c.r, c.g, c.b));
    const vf bumps =
        s->crowns * (p->canopy * p->grain * 0.3f); /* crowns catch the light unevenly */
    const vf nx = s->dx * (murk - 1.0f) + component(s->dice, 1) * bumps;
    const vf nz = s->dz * (murk - 1.0f) + component(s->dice, 2) * bumps;
    const vf scale = 127.5f / vsqrt(nx * nx + nz * nz + 1.0f);
    const vu normal = pack(nx * scale + 127.5f, scale + 127.5f, nz * scale + 127.5f);
    store_u(&patch->normals[n], (normal & 0xffffffu) | byte(s->crowns * (255 * p->canopy)) << 24);
}

#endif
