/* The colour of the ground, from its height, its slope and the woods on it. */
#include "gen/v1/v1.h"

#include "base/hash.h"
#include "gen/naturals.h"
#include "gen/noise/lattice.h"
#include "gen/patch.h"
#include "gen/salts.h"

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
typedef struct rules {
    color grass, dry_grass, heath, floor, cool_rock, warm_rock, sand, snow, shallows, deeps;
    float sea, rock_line, snow_line;
    float blur;   /* metres over which one belt of height gives way to the next */
    float beach;  /* its height above the sea */
    float canopy; /* 0 where single trees are drawn on a forest floor, 1 where crowns merge */
    float grain;  /* less where a sample averages many trees */
} rules;

static float level_or(fw_level level, double absent)
{
    return (float)(level.enabled ? level.height : absent);
}

LANE_INLINE rules make_rules(const fwi_v1 *v1, double step)
{
    const fw_world_desc *desc = v1->desc;
    const double relief = v1->generator.max_height - v1->generator.min_height;
    const fw_materials *m = &desc->materials;
    const color rock = paint(m->rock);
    return (rules){.grass = paint(m->grass),
                   .dry_grass = paint(m->dry_grass),
                   .heath = mix(paint(m->dry_grass), rock, splat(0.45f)),
                   .floor = paint(m->forest_floor),
                   .cool_rock = {rock.r * 0.89f, rock.g * 0.91f, rock.b * 0.96f},
                   .warm_rock = {rock.r * 1.11f, rock.g * 1.09f, rock.b * 1.04f},
                   .sand = paint(m->sand),
                   .snow = paint(m->snow),
                   .shallows = paint(m->shallows),
                   .deeps = paint(m->deeps),
                   .sea = level_or(desc->sea_level, -2 * FW_MAX_HEIGHT),
                   .rock_line = level_or(desc->terrain.rock_line, 2 * FW_MAX_HEIGHT),
                   .snow_line = level_or(desc->terrain.snow_line, 2 * FW_MAX_HEIGHT),
                   .blur = (float)fwi_clamp(relief / 24, 0.01, 160),
                   .beach = (float)fwi_clamp(relief / 3000, 1, 2),
                   .canopy =
                       desc->terrain.shading == FW_SHADING_FLAT && step < desc->terrain.cell_size
                           ? 0
                           : (float)fwi_ease(step / (0.35 * desc->trees.height)),
                   .grain = (float)fwi_clamp(1.2 * desc->trees.spacing / step, 0.2, 1)};
}

typedef struct sample {
    vf height, gradient;
    vf hollow;        /* positive in a gully, negative on a spur; about -1..1 */
    vf tint, patches; /* noise */
    vf speckle;       /* -1..1 */
    vf cover, crowns; /* the share that trees hide: on average, and of this sample */
    color leaves;
} sample;

LANE_INLINE color paint_woods(const rules *r, const sample *s, color ground)
{
    const color floor = mix(ground, shade(r->floor, 1.0f + s->speckle * 0.1f), s->cover * 0.7f);
    const color canopy =
        mix(ground, shade(s->leaves, 0.82f - s->speckle * (0.2f * r->grain)), s->crowns);
    return mix(floor, canopy, splat(r->canopy));
}

/* How much each material covers of those before it. */
typedef struct land_layers {
    vf dry_grass, heath, rock, sand, snow;
} land_layers;

LANE_INLINE land_layers find_layers(const rules *r, const sample *s)
{
    /* Belts reach lower in gullies and wander with the noise, or they would be contour lines. */
    const vf belt_height = s->height + (s->patches * 2.2f + s->hollow * 0.5f) * r->blur;
    const vf above_rock = (belt_height - r->rock_line) * (1 / r->blur);
    const vf above_snow = (belt_height - r->snow_line) * (1 / r->blur);

    const vf steep = s->gradient + s->patches * 0.3f + s->speckle * 0.03f;

    /* Snow slides off cliffs, less so the higher they are. */
    const vf holds = vmin(above_snow, splat(4)) * 0.2f + 0.95f + s->hollow * 0.25f - steep;
    return (land_layers){.dry_grass = ramp(-0.25f, 0.3f, s->patches),
                         .heath = ramp(-2.2f, -0.2f, above_rock) * 0.75f,
                         .rock = vmax(ramp(0.78f, 1.0f, steep), ramp(-0.6f, 0.6f, above_rock)),
                         .sand = ramp(1.25f * r->beach, 0.8f * r->beach, s->height - r->sea),
                         .snow = ramp(-0.2f, 0.2f, above_snow) * ramp(-0.1f, 0.1f, holds)};
}

LANE_INLINE vu share_out_layers(const land_layers *layers, const sample *s)
{
    fwi_shares shares = shares_of_grass();
    shares_mix(&shares, FWI_NATURAL_DRY_GRASS, lerp(layers->dry_grass, splat(1), layers->heath));
    shares_mix(&shares, FWI_NATURAL_ROCK, lerp(layers->heath * 0.45f, splat(1), layers->rock));
    shares_mix(&shares, FWI_NATURAL_SAND, layers->sand);
    shares_mix(&shares, FWI_NATURAL_FOREST_FLOOR, s->cover * 0.7f);
    shares_mix(&shares, FWI_NATURAL_SNOW, layers->snow);
    return shares_pack(&shares);
}

LANE_INLINE color paint_land(const rules *r, const sample *s, const land_layers *layers)
{
    color c = mix(r->grass, r->dry_grass, layers->dry_grass);
    c = mix(c, r->heath, layers->heath);
    c = shade(c, 1.0f + s->speckle * 0.045f);

    color rock = mix(r->cool_rock, r->warm_rock, ramp(-0.3f, 0.3f, s->tint));
    rock = shade(rock, 1.0f + s->speckle * 0.05f - s->hollow * 0.16f);
    c = mix(c, rock, layers->rock);

    const color sand = shade(r->sand, 1.0f + s->speckle * 0.025f);
    c = mix(c, sand, layers->sand);
    return mix(paint_woods(r, s, c), r->snow, layers->snow);
}

static void sample_noise(const fwi_v1 *v1, const fw_axis *x, const fw_axis *z, fwi_patch *patch)
{
    fw_noise patches = {.seed = fwi_hash(v1->desc->seed, FWI_SALT_PAINT),
                        .frequency = 2.3 / v1->desc->trees.patch_size,
                        .octaves = 4,
                        .gain = 0.65,
                        .no_simd = !v1->simd};
    fw_noise_grid2(&patches, x, z, patch->patches);
    patches.seed++;
    patches.octaves = 2;
    fw_noise_grid2(&patches, x, z, patch->tints);
}

static void make_keys(const fw_axis *x, const fw_axis *z, uint32_t *keys)
{
    for (uint32_t j = 0; j < FWI_PATCH_PITCH; j++, keys += FWI_PATCH_PITCH) {
        const uint32_t row = (uint32_t)(z->first + j) * STRIDE_Z, first = (uint32_t)x->first;
        for (uint32_t i = 0; i < FWI_PATCH_PITCH; i++)
            keys[i] = row ^ ((first + i) * STRIDE_X);
    }
}

void FWI_KERNEL(fwi_v1_paint)(const fwi_v1 *v1, const fw_axis *x, const fw_axis *z,
                              fwi_patch *patch)
{
    sample_noise(v1, x, z, patch);
    make_keys(x, z, patch->keys);

    const rules r = make_rules(v1, fwi_max(x->step, z->step));
    const float per_x = (float)(0.5 / x->step), per_z = (float)(0.5 / z->step);

    FWI_EACH_VECTOR_OF_PATCH(n)
    {
        const float *at = &patch->heights[n];
        const vf height = load(at), west = load(at - 1), east = load(at + 1);
        const vf north = load(at - FWI_PATCH_PITCH), south = load(at + FWI_PATCH_PITCH);
        const vf dx = (east - west) * per_x, dz = (south - north) * per_z;
        const vf bend =
            (west - height + east - height) * per_x + (north - height + south - height) * per_z;
        const vu dice = hash_point(load_u(&patch->keys[n]));
        sample s = {.height = height,
                    .gradient = load(&patch->gradients[n]),
                    .hollow = bend / (vabs(bend) + 0.2f),
                    .tint = load(&patch->tints[n]),
                    .patches = load(&patch->patches[n]),
                    .speckle = component(dice, 0),
                    .cover = load(&patch->cover[n]),
                    .leaves = {load(&patch->crowns[0][n]), load(&patch->crowns[1][n]),
                               load(&patch->crowns[2][n])}};

        /* Where a sample is about one tree, it is a crown or a gap; the mean stays the same. */
        s.crowns = saturate(s.cover + s.speckle * (2.0f * r.grain) * vmin(s.cover, 1.0f - s.cover));

        const land_layers layers = find_layers(&r, &s);
        if (patch->wants_naturals)
            store_u(&patch->naturals[n], share_out_layers(&layers, &s));

        /* Water takes the red first, and then hides the bed and its relief altogether. */
        const vf depth = vmax(r.sea - height, splat(0)) * (1 / r.beach);
        const vf murk = depth / (depth + 1.1f);
        color c = mix(paint_land(&r, &s, &layers), r.shallows, saturate(murk * 1.35f));
        c = mix(c, r.deeps, murk * murk * murk * murk);
        store_u(&patch->colors[n], pack(c.r, c.g, c.b));

        const vf bumps =
            s.crowns * (r.canopy * r.grain * 0.3f); /* crowns catch the light unevenly */
        const vf nx = dx * (murk - 1.0f) + component(dice, 1) * bumps;
        const vf nz = dz * (murk - 1.0f) + component(dice, 2) * bumps;
        const vf scale = 127.5f / vsqrt(nx * nx + nz * nz + 1.0f);
        const vu normal = pack(nx * scale + 127.5f, scale + 127.5f, nz * scale + 127.5f);
        store_u(&patch->normals[n], (normal & 0xffffffu) | byte(s.crowns * (255 * r.canopy)) << 24);
    }
}
