/* A first geography: one river down one valley, through one lake, to a sea in the east. */
#include "gen/v2/land/geography.h"

#include "base/memory.h"

struct fwi_geography {
    const fw_world_desc *desc;
};

fwi_geography *fwi_geography_create(const fw_world_desc *desc, bool simd)
{
    (void)simd;
    fwi_geography *g = fwi_alloc(&desc->allocator, sizeof *g);
    if (g)
        g->desc = desc;
    return g;
}

void fwi_geography_destroy(fwi_geography *g)
{
    if (g)
        fwi_free(g->desc->allocator, g);
}

static fw_vec3 river_at(double x)
{
    const double level = 30 - 0.01 * fwi_min(x + 500, 0) - 0.01 * fwi_max(x, 0) -
                         12 * fwi_clamp((x - 400) / 3, 0, 1);
    return (fw_vec3){x, fwi_clamp(level, 0, 3000), 40 * fwi_sin(x)};
}

static void one(const fwi_geography *g, double x, double z, size_t n, const fwi_land *out)
{
    const fw_vec3 r = river_at(x);
    const fw_noise noise = {.seed = g->desc->seed, .frequency = 1 / 3000.0, .octaves = 6};
    const double river = fabs(z - r.z) - 6, lake = sqrt((x + 250) * (x + 250) + z * z) - 180;
    const double d = fwi_min(river, lake);
    const double hills = (0.3 + fabs((double)fw_noise2(&noise, x, z))) * 1500;
    const double h =
        r.y + fwi_clamp(d * 0.4, -3, 1) + fwi_ease(d / 2500) * hills - fwi_max(x - 1900, 0) * 0.2;
    const float values[] = {(float)fwi_max(h, FWI_DEEPEST_SEA),
                            d < 2 && r.y > 0 ? (float)r.y : -INFINITY,
                            lake > 0 ? 1.0f : 0,
                            lake > 0 ? (float)(0.7 * fwi_cos(x)) : 0,
                            fwi_minf((float)river, FWI_FAR_FROM_BANKS),
                            river < 80 ? 12.0f : 0,
                            (float)(14 + 16 * fwi_sin(z / 80) - h * 0.0065),
                            (float)(1300 + 1200 * fwi_sin(x / 60)),
                            0};
    float *const arrays[] = {out->heights, out->water,       out->flow_x, out->flow_z, out->banks,
                             out->widths,  out->temperature, out->rain,   out->mesas};
    for (size_t i = 0; i < FWI_COUNT(arrays); i++)
        if (arrays[i])
            arrays[i][n] = values[i];
}

bool fwi_geography_land(fwi_geography *g, const fw_axis *x, const fw_axis *z, const fwi_land *out)
{
    for (uint32_t n = 0; n < x->count * z->count; n++)
        one(g, fwi_axis_at(x, n % x->count), fwi_axis_at(z, n / x->count), n, out);
    return true;
}

bool fwi_geography_land_at(fwi_geography *g, const fwi_points *points, const fwi_land *out)
{
    for (uint32_t n = 0; n < points->x.count; n++)
        one(g, points->x.at[n], points->z.at[n], n, out);
    return true;
}

bool fwi_geography_river_pieces(fwi_geography *g, fw_region region, float min_width,
                                fwi_river_piece_visitor visit, void *user)
{
    (void)g;
    for (int64_t i = fwi_floor(region.x0 / 16); min_width <= 12 && i <= fwi_floor(region.x1 / 16);
         i++)
        visit(user,
              &(fwi_river_piece){river_at((double)i * 16), river_at((double)i * 16 + 16), 12, 1});
    return true;
}

bool fwi_geography_rivers(fwi_geography *g, fw_region region, fw_river_visitor visit, void *user)
{
    (void)g, (void)region;
    visit(user, &(fw_river){1, 0, 12, 1e7, (fw_vec3[]){river_at(0), river_at(1900)}, 2});
    return true;
}

bool fwi_geography_is_ready(fwi_geography *g, fw_region region)
{
    (void)g, (void)region;
    return true;
}

bool fwi_geography_prepare(fwi_geography *g, fw_region region)
{
    (void)g, (void)region;
    return true;
}
