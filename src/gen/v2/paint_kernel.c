/* The colour of generator 2's ground: the biomes' own, and rock, shores and snow over it. */
#include "gen/v2/v2.h"

#include "base/hash.h"
#include "gen/paint.h"
#include "gen/salts.h"
#include "gen/shares.h"

/* How much each surface covers of those before it. */
typedef struct surface_layers {
    vf earth, sand, shore, scree, rock, snow;
    vf dry;    /* about -1..1: how parched the grass is, beside its biome's usual */
    vf mottle; /* noise */
    vf arid;   /* 0 in a wet climate, and 1 in a desert */
    vf strata; /* how much the rock is in coloured beds */
} surface_layers;

typedef struct surface_rules {
    palette palette;
    float step;
    float steepen; /* wide steps flatten slopes, and would lose the cliffs that show from nearby */
    float mottle;  /* 0 where a sample is wider than the mottles */
    float shores;  /* 0 where a sample is much wider than a river's bank */
} surface_rules;

LANE_INLINE surface_layers find_surfaces(const surface_rules *r, const paint_sample *s,
                                         const fwi_patch *patch, size_t n)
{
    const vf warmth = load(&patch->temperature[n]), mesas = load(&patch->mesas[n]);
    const vf arid = ramp(650, 180, load(&patch->rain[n])), cold = ramp(3, -3, warmth);
    const vf mottle = r->mottle > 0 ? load(&patch->noise[n]) * r->mottle : splat(0);
    const vf steep =
        s->gradient * r->steepen + s->tint * 0.28f + mottle * 0.22f + s->speckle * 0.03f;

    /* Spurs are drier than hollows. Sand has no such colours, and varies less. */
    const vf grassy = 1.0f - load(&patch->soils[FWI_COVER_SAND][n]);
    const vf dry = (s->tint * 1.7f + s->patches * 0.6f + mottle * 0.9f - s->hollow * 0.55f) *
                   (0.25f + 0.75f * grassy);

    /* Soil is thin where little grows, on benches, and where waves reach. */
    const vf surf = ramp(9, 1, s->height + s->tint * 12.0f);
    const vf bareness = steep + 0.2f * vmax(arid, cold) + 0.2f * mesas + 0.36f * surf;

    /* A river's bed reaches up its banks in bars, which are as broad as the river is. */
    const vf bar = (0.9f + 0.07f * load(&patch->widths[n])) * vmax(1.0f + 5.0f * s->tint, splat(0));
    const vf above_water = s->height - load(&patch->water[n]) + s->speckle * 0.05f;
    const vf shore = vmax(ramp(1.2f, -0.2f, load(&patch->banks[n]) - bar),
                          ramp(0.5f, 0.15f, above_water - s->tint * 0.6f));

    /* Snow lies lower in gullies and on the side away from the sun, and slides off cliffs. */
    const vf snowy = load(&patch->soils[FWI_COVER_SNOW][n]);
    const vf lies =
        snowy + (s->hollow * 0.5f + s->dz * 0.25f + s->tint * 0.5f) * vmin(snowy * 6.0f, splat(1));
    const vf holds = 0.8f + saturate(warmth * -0.1f - 0.3f) * 0.6f + s->hollow * 0.3f - steep;
    return (surface_layers){.earth = ramp(0.35f, 0.7f, dry + mottle * 1.2f + s->gradient * 0.3f) *
                                     vmax(arid, cold) * grassy * 0.75f,
                            .dry = dry,
                            .mottle = mottle,
                            .sand = ramp(0.5f, 0.1f, s->height),
                            .shore = shore * r->shores,
                            .scree = ramp(0.6f, 0.85f, bareness + s->hollow * 0.2f) *
                                     vmax(arid, cold) * 0.8f,
                            .rock = ramp(0.84f, 1.02f, bareness - s->hollow * 0.1f),
                            .snow = ramp(0.32f, 0.48f, lies) * ramp(-0.1f, 0.1f, holds),
                            .arid = arid,
                            .strata = ramp(0.15f, 0.5f, mesas)};
}

/* From -1 to 1 and back, once in each unit. */
LANE_INLINE vf zigzag(vf t)
{
    return vabs(t - vfloor(t) - 0.5f) * 4.0f - 1.0f;
}

/* Beds lie nearly level. Each kind fades to its mean where one sample would span several. */
LANE_INLINE color paint_strata(const surface_rules *r, const paint_sample *s, vf arid)
{
    const vf level = s->height + s->patches * 22.0f + s->tint * 4.0f, span = s->gradient * r->step;
    const vf thick = (zigzag(level * (1 / 97.0f)) + 0.7f * zigzag(level * (1 / 37.0f))) *
                     saturate(1.3f - span * (1 / 45.0f));
    const vf thin = (zigzag(level * (1 / 13.7f)) + 0.7f * zigzag(level * (1 / 5.9f))) *
                    saturate(1.3f - span * (1 / 7.0f));
    const color dark = mix(rgb(124, 104, 86), rgb(158, 84, 58), arid);
    const color middle = mix(rgb(150, 134, 110), rgb(196, 126, 80), arid);
    const color pale = mix(rgb(176, 166, 146), rgb(216, 178, 136), arid);
    const vf bed = thick + 0.3f * thin;
    const color c = mix(mix(dark, middle, ramp(-0.6f, -0.1f, bed)), pale, ramp(0.45f, 0.9f, bed));
    return shade(c, 1.0f + thin * 0.05f);
}

LANE_INLINE color paint_rock(const surface_rules *r, const paint_sample *s,
                             const surface_layers *layers)
{
    const palette *p = &r->palette;
    color rock = mix(p->cool_rock, p->warm_rock, ramp(-0.3f, 0.3f, s->patches + 0.5f * s->tint));
    /* Lichen greys and darkens rock in the wet, and iron stains it in the dry. */
    rock = mix((color){rock.r * 0.89f, rock.g * 0.92f, rock.b * 0.92f},
               (color){rock.r * 1.22f, rock.g * 1.08f, rock.b * 0.92f}, layers->arid);
    if (lanes_not_zero(bits_of(layers->strata)))
        rock = mix(rock, paint_strata(r, s, layers->arid), layers->strata);
    return rock;
}

LANE_INLINE color paint_surfaces(const surface_rules *r, const paint_sample *s,
                                 const surface_layers *layers, const fwi_patch *patch, size_t n)
{
    const palette *p = &r->palette;
    const vf warmth = load(&patch->temperature[n]);
    const vf dry = layers->dry;
    color c = {load(&patch->soils[0][n]) * (1.0f + dry * 0.26f),
               load(&patch->soils[1][n]) * (1.0f + dry * 0.1f),
               load(&patch->soils[2][n]) * (1.0f + dry * 0.14f)};
    c = mix(c, mix(p->warm_rock, rgb(188, 162, 120), layers->arid), layers->earth);
    c = mix(c, p->sand, layers->sand);

    /* Cold coasts are shingle. Steep cold rivers carry gravel, and warm slow ones silt. */
    const color gravel = shade(p->warm_rock, 1.08f + s->speckle * 0.1f);
    c = mix(c, gravel, ramp(6, 0, warmth) * ramp(3.5f, 2, s->height));
    const color silt = mix(rgb(118, 102, 78), p->sand, layers->arid * 0.8f);
    c = mix(c, mix(gravel, silt, ramp(10, 22, warmth + s->tint * 20.0f)), layers->shore);
    c = shade(c, 1.0f + s->speckle * 0.04f);

    const color rock = paint_rock(r, s, layers);
    c = mix(c, shade(rock, 1.13f + s->speckle * 0.07f), layers->scree);
    c = mix(c,
            shade(rock, 1.0f + s->speckle * 0.05f - s->hollow * 0.24f + layers->mottle * 0.25f +
                            s->tint * 0.2f),
            layers->rock);
    return paint_woods(p, s, mix(c, p->snow, layers->snow));
}

/* Bare earth and a river's gravel count as sand, which is the nearest natural material. */
LANE_INLINE vu share_out_surfaces(const paint_sample *s, const surface_layers *layers,
                                  const fwi_patch *patch, size_t n)
{
    const vf sand = vmax(load(&patch->soils[FWI_COVER_SAND][n]),
                         vmax(vmax(layers->sand, layers->earth), layers->shore));
    natural_shares shares = shares_of_grass();
    shares_mix(&shares, FWI_NATURAL_DRY_GRASS,
               saturate(load(&patch->soils[FWI_COVER_DRY_GRASS][n]) + layers->dry * 0.6f));
    shares_mix(&shares, FWI_NATURAL_SAND, sand);
    shares_mix(&shares, FWI_NATURAL_ROCK, lerp(layers->scree, splat(1), layers->rock));
    shares_mix(&shares, FWI_NATURAL_SNOW, layers->snow);
    shares_mix(&shares, FWI_NATURAL_FOREST_FLOOR, s->cover * 0.7f * (1.0f - layers->snow));
    return shares_pack(&shares);
}

void FWI_KERNEL(fwi_v2_paint)(const fwi_v2 *v2, const fw_axis *x, const fw_axis *z,
                              fwi_patch *patch)
{
    const double step = fwi_max(x->step, z->step);
    const surface_rules r = {.palette = make_palette(v2->desc, x, z),
                             .step = (float)step,
                             .steepen = (float)(1 + 0.7 * step / (step + 250)),
                             .mottle = (float)fwi_clamp(1.5 - step / 16, 0, 1),
                             .shores = (float)fwi_min(12 / step, 1)};
    const fw_noise mottles = {.seed = fwi_hash(v2->desc->seed, FWI_SALT_PAINT),
                              .frequency = 1 / 23.0,
                              .octaves = 2,
                              .gain = 0.8,
                              .no_simd = !v2->simd};
    if (r.mottle > 0)
        fw_noise_grid2(&mottles, x, z, patch->noise);
    make_keys(x, z, patch->keys);
    FWI_EACH_VECTOR_OF_PATCH(n)
    {
        const paint_sample s = read_sample(&r.palette, patch, n);
        const surface_layers layers = find_surfaces(&r, &s, patch, n);
        color c = paint_surfaces(&r, &s, &layers, patch, n);
        if (patch->wants_naturals)
            store_u(&patch->naturals[n], share_out_surfaces(&s, &layers, patch, n));

        /* Warm seas are clearer. Beyond the shelf the water goes on darkening, as on a chart. */
        const vf depth = vmax(-s.height, splat(0));
        const vf murk = depth / (depth + 1.5f + 2.5f * ramp(12, 26, load(&patch->temperature[n])));
        c = shade(paint_sea(&r.palette, c, murk), 1.0f - depth * (0.2f / -FWI_DEEPEST_SEA));
        write_sample(&r.palette, &s, c, murk, patch, n);
    }
}
