/* Fills cells from their columns, one slab of z at a time. The compiler vectorises the rows. */
#include "gen/v1/v1.h"

#include "assets/blocks/builtin_blocks.h"
#include "gen/noise/slab_noise.h"

/* Rows of noise have this pitch when that makes them whole vectors. */
enum { WIDE = 40 };

/* One row of columns, in cells above the slab's lowest. */
typedef struct slab {
    LANE_ALIGNED float height[WIDE], jut[WIDE], roof[WIDE]; /* these three are above cell 0 */
    int32_t surface[WIDE], soil[WIDE], soil_depth[WIDE], plant[WIDE];
    int32_t floor, ceiling, highest_roof;
    bool juts;
    uint32_t width, pitch;
    int32_t sea;
    fw_axis x, y, z;
    int64_t lowest;
} slab;

/* Far enough out of the slab that nothing changes beyond. */
static int32_t within_slab(const slab *s, float height)
{
    return (
        int32_t)(fwi_floor(fwi_clamp(height, (double)s->lowest - 999, (double)s->lowest + 999)) -
                 s->lowest);
}

static void read_columns(slab *s, const fwi_column *columns)
{
    float low = INFINITY, high = -INFINITY, roof = -INFINITY;
    s->juts = false;
    for (uint32_t i = 0; i < s->width; i++) {
        const fwi_column *column = &columns[i];
        s->height[i] = column->height;
        s->jut[i] = column->overhang;
        s->roof[i] = column->cave_roof;
        s->surface[i] = column->surface;
        s->soil[i] = column->soil;
        s->soil_depth[i] = column->soil_depth;
        s->plant[i] = column->plant;
        s->juts |= column->overhang > 0;
        low = fwi_minf(low, column->height - column->overhang - (float)column->soil_depth);
        high = fwi_maxf(high, column->height + column->overhang);
        roof = fwi_maxf(roof, column->cave_roof);
    }
    s->floor = within_slab(s, low) - 1;
    s->ceiling = within_slab(s, high) + 1;
    s->highest_roof = within_slab(s, roof);
}

/* Heights count `stretch` times, which flattens the forms of a noise. */
static fw_axis stretched(const fw_axis *y, double stretch, int32_t first, int32_t end)
{
    return (fw_axis){y->origin * stretch, y->step * stretch, y->first + first,
                     (uint32_t)(end - first)};
}

static void find_tops(const slab *s, const float *ledges, int32_t *tops)
{
    for (uint32_t i = 0; i < s->pitch; i += LANES) {
        vf top = load(&s->height[i]);
        if (ledges)
            top += load(&s->jut[i]) * vmin(vmax(load(&ledges[i]) * 4.0f, splat(-1)), splat(1));
        store_u((uint32_t *)&tops[i], to_int(vfloor(top)) - (uint32_t)s->lowest);
    }
}

static void fill_row(const slab *restrict s, const int32_t *restrict tops, int32_t y,
                     uint32_t *restrict row)
{
    const int32_t empty = y < s->sea ? FWI_WATER : FW_AIR;
    for (uint32_t i = 0; i < WIDE; i++) {
        const int32_t depth = tops[i] - y;
        const int32_t surface = s->surface[i], soil = s->soil[i], plant = s->plant[i];
        int32_t block = depth > s->soil_depth[i] ? FWI_STONE : soil;
        block = depth == 1 ? surface : block;
        block = depth <= 0 ? empty : block;
        block = depth == 0 ? empty + plant : block; /* no plant grows in the sea */
        row[i] = (uint32_t)block;
    }
}

enum { TUNNEL_A, TUNNEL_B, CAVERNS, WALLS, CAVE_NOISES };

_Static_assert(FWI_NOISE_TUNNEL_A + WALLS == FWI_NOISE_WALLS, "the generator's order is the same");

typedef struct caves {
    bool begun;
    float size;
    slab_noise noises[CAVE_NOISES];
} caves;

/* Prepares the rows below `roof`. Most chunks have none, and never begin the noises. */
static void move_caves(const fwi_v1 *v1, const slab *s, int32_t roof, caves *c)
{
    static const double stretches[CAVE_NOISES] = {1.5, 1.5, 2, 1};
    for (int i = 0; i < CAVE_NOISES; i++) {
        if (!c->begun) {
            const fw_axis y = stretched(&s->y, stretches[i], 0, (int32_t)s->y.count);
            slab_noise_begin(&c->noises[i], &v1->noises[FWI_NOISE_TUNNEL_A + i], &s->x, &y);
        }
        slab_noise_move(&c->noises[i], &s->z, 0, (uint32_t)roof);
    }
    c->begun = true;
}

/* All ones where more than `cells` whole cells lie from the row's bottom up to the roof. */
LANE_INLINE vu deeper_than(vf roof, float bottom, float cells)
{
    return ~lanes_greater(splat(bottom + cells + 1), roof);
}

/* Tunnels run where two noises are both near 0, and caverns open where a third is high. */
static void carve_row(const slab *restrict s, const caves *restrict c, int32_t y,
                      uint32_t *restrict row)
{
    const float bottom = (float)(s->lowest + y), size = c->size;
    for (size_t i = 0, v = 0; i < s->pitch; i += LANES, v++) {
        const vf a = slab_noise_at(&c->noises[TUNNEL_A], (size_t)y, v);
        const vf b = slab_noise_at(&c->noises[TUNNEL_B], (size_t)y, v);
        const vf caverns = slab_noise_at(&c->noises[CAVERNS], (size_t)y, v);
        const vf walls = slab_noise_at(&c->noises[WALLS], (size_t)y, v);
        const vf radius = (0.036f + 0.022f * walls + 0.03f * caverns) * size;
        const vf roof = load(&s->roof[i]);
        const vu tunnel =
            lanes_greater(radius * radius, a * a + b * b) & deeper_than(roof, bottom, 0);
        const vu cavern = lanes_greater(caverns + 0.07f * walls, splat(0.39f - 0.08f * size)) &
                          deeper_than(roof, bottom, 12);
        const vu block = load_u(&row[i]);
        const vu slate = lanes_greater(a + 0.25f * walls, splat(0.02f)) &
                         deeper_than(roof, bottom, 6) & lanes_equal(block, FWI_STONE);
        store_u(&row[i], choose_u(tunnel | cavern, splat_u(FW_AIR),
                                  choose_u(slate, splat_u(FWI_SLATE), block)));
    }
}

/* A `width` that is constant lets the compiler write a row in a few whole vectors. */
LANE_INLINE void fill_slab(const fwi_v1 *v1, const slab *s, uint32_t width, caves *c,
                           uint16_t *restrict out)
{
    const int32_t rows = (int32_t)s->y.count;
    const int32_t floor = (int32_t)fwi_clamp(s->floor, 0, rows);
    const int32_t ceiling = (int32_t)fwi_clamp(s->ceiling, 0, rows);
    const int32_t roof = (int32_t)fwi_clamp(s->highest_roof, 0, rows);

    LANE_ALIGNED float ledges[FWI_PADDED * WIDE];
    if (s->juts && floor < ceiling) {
        const fw_axis y = stretched(&s->y, 3, floor, ceiling);
        fw_noise_grid3(&v1->noises[FWI_NOISE_LEDGES], &s->x, &y, &s->z,
                       &ledges[(size_t)floor * s->pitch]);
    }
    if (roof > 0)
        move_caves(v1, s, roof, c);

    LANE_ALIGNED int32_t tops[WIDE] = {0};
    find_tops(s, NULL, tops);
    for (int32_t y = 0; y < rows; y++, out += width) {
        const bool plain = y < floor || y >= ceiling;
        const uint16_t block = y < floor ? FWI_STONE : y < s->sea ? FWI_WATER : FW_AIR;
        if (plain && y >= roof) {
            for (uint32_t i = 0; i < width; i++)
                out[i] = block;
            continue;
        }
        LANE_ALIGNED uint32_t row[WIDE];
        if (plain) {
            for (uint32_t i = 0; i < WIDE; i++)
                row[i] = block;
        } else {
            if (s->juts)
                find_tops(s, &ledges[(size_t)y * s->pitch], tops);
            fill_row(s, tops, y, row);
        }
        if (y < roof)
            carve_row(s, c, y, row);
        for (uint32_t i = 0; i < width; i++)
            out[i] = (uint16_t)row[i];
    }
}

void FWI_KERNEL(fwi_v1_fill)(const fwi_v1 *v1, const fwi_column *columns, const fwi_cells *cells,
                             uint16_t *out)
{
    slab s = {.width = fwi_cells_size(cells, 0),
              .x = fwi_cells_axis(&v1->generator, cells, 0),
              .y = fwi_cells_axis(&v1->generator, cells, 1),
              .z = fwi_cells_axis(&v1->generator, cells, 2),
              .lowest = cells->low[1]};
    s.x.count = s.pitch = whole_lanes(s.width);
    s.z.count = 1;
    s.sea = within_slab(&s, v1->desc->sea_level.enabled ? 0 : -INFINITY);
    caves c;
    c.begun = false;
    c.size = (float)v1->desc->blocks.caves;
    for (uint32_t k = 0; k < fwi_cells_size(cells, 2); k++, s.z.first++) {
        uint16_t *to = &out[(size_t)k * s.y.count * s.width];
        read_columns(&s, &columns[k * s.width]);
        if (s.width == FWI_PADDED)
            fill_slab(v1, &s, FWI_PADDED, &c, to);
        else
            fill_slab(v1, &s, s.width, &c, to);
    }
}
