/* The colour of the ground, from its height, its slope and the woods on it. */
#include "gen/v1/v1.h"

#include "base/hash.h"
#include "gen/paint.h"
#include "gen/salts.h"
#include "gen/shares.h"

/* What is constant over a patch. */
typedef struct rules {
    palette palette;
    color grass, dry_grass, heath;
    float sea, rock_line, snow_line;
    float blur;  /* metres over which one belt of height gives way to the next */
    float beach; /* its height above the sea */
} rules;

static float level_or(fw_level level, double absent)
{
    return (float)(level.enabled ? level.height : absent);
}

LANE_INLINE rules make_rules(const fwi_v1 *v1, const fw_axis *x, const fw_axis *z)
{
    const fw_world_desc *desc = v1->desc;
    const double relief = v1->generator.max_height - v1->generator.min_height;
    const fw_materials *m = &desc->materials;
    return (rules){.palette = make_palette(desc, x, z),
                   .grass = paint(m->grass),
                   .dry_grass = paint(m->dry_grass),
                   .heath = mix(paint(m->dry_grass), paint(m->rock), splat(0.45f)),
                   .sea = level_or(desc->sea_level, -2 * FW_MAX_HEIGHT),
                   .rock_line = level_or(desc->terrain.rock_line, 2 * FW_MAX_HEIGHT),
                   .snow_line = level_or(desc->terrain.snow_line, 2 * FW_MAX_HEIGHT),
                   .blur = (float)fwi_clamp(relief / 24, 0.01, 160),
                   .beach = (float)fwi_clamp(relief / 3000, 1, 2)};
}

/* How much each material covers of those before it. */
typedef struct land_layers {
    vf dry_grass, heath, rock, sand, snow;
} land_layers;

LANE_INLINE land_layers find_layers(const rules *r, const paint_sample *s)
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

LANE_INLINE vu share_out_layers(const land_layers *layers, const paint_sample *s)
{
    natural_shares shares = shares_of_grass();
    shares_mix(&shares, FWI_NATURAL_DRY_GRASS, lerp(layers->dry_grass, splat(1), layers->heath));
    shares_mix(&shares, FWI_NATURAL_ROCK, lerp(layers->heath * 0.45f, splat(1), layers->rock));
    shares_mix(&shares, FWI_NATURAL_SAND, layers->sand);
    shares_mix(&shares, FWI_NATURAL_FOREST_FLOOR, s->cover * 0.7f);
    shares_mix(&shares, FWI_NATURAL_SNOW, layers->snow);
    return shares_pack(&shares);
}

LANE_INLINE color paint_land(const rules *r, const paint_sample *s, const land_layers *layers)
{
    color c = mix(r->grass, r->dry_grass, layers->dry_grass);
    c = mix(c, r->heath, layers->heath);
    c = shade(c, 1.0f + s->speckle * 0.045f);

    color rock = mix(r->palette.cool_rock, r->palette.warm_rock, ramp(-0.3f, 0.3f, s->tint));
    rock = shade(rock, 1.0f + s->speckle * 0.05f - s->hollow * 0.16f);
    c = mix(c, rock, layers->rock);

    const color sand = shade(r->palette.sand, 1.0f + s->speckle * 0.025f);
    c = mix(c, sand, layers->sand);
    return mix(paint_woods(&r->palette, s, c), r->palette.snow, layers->snow);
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

void FWI_KERNEL(fwi_v1_paint)(const fwi_v1 *v1, const fw_axis *x, const fw_axis *z,
                              fwi_patch *patch)
{
    sample_noise(v1, x, z, patch);
    make_keys(x, z, patch->keys);

    const rules r = make_rules(v1, x, z);
    FWI_EACH_VECTOR_OF_PATCH(n)
    {
        const paint_sample s = read_sample(&r.palette, patch, n);
        const land_layers layers = find_layers(&r, &s);
        if (patch->wants_naturals)
            store_u(&patch->naturals[n], share_out_layers(&layers, &s));
        const vf depth = vmax(r.sea - s.height, splat(0)) * (1 / r.beach);
        const vf murk = depth / (depth + 1.1f);
        const color c = paint_sea(&r.palette, paint_land(&r, &s, &layers), murk);
        write_sample(&r.palette, &s, c, murk, patch, n);
    }
}
