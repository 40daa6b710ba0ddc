/* Fills cells from their columns, one slab of z at a time. The compiler vectorises the rows. */
#include "gen/v1/v1.h"

#include "assets/blocks/builtin_blocks.h"
#include "base/lanes.h"
#include "base/maths.h"

/* Rows of noise have this pitch when that makes them whole vectors. */
enum { WIDE = 40 };

/* One row of columns, in cells above the slab's lowest. */
typedef struct slab {
    float height[WIDE], jut[WIDE];
    int32_t roof[WIDE];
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
        s->roof[i] = within_slab(s, column->cave_roof);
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

/* Rows `first` up to `end`. Heights count `stretch` times, which flattens the forms. */
static void sample(const slab *s, const fw_noise *noise, double stretch, int32_t first, int32_t end,
                   float *out)
{
    const fw_axis y = {s->y.origin * stretch, s->y.step * stretch, s->y.first + first,
                       (uint32_t)(end - first)};
    fw_noise_grid3(noise, &s->x, &y, &s->z, out + (size_t)first * s->pitch);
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
                     uint16_t *restrict row)
{
    const int32_t empty = y < s->sea ? FWI_WATER : FW_AIR;
    for (uint32_t i = 0; i < WIDE; i++) {
        const int32_t depth = tops[i] - y;
        const int32_t surface = s->surface[i], soil = s->soil[i], plant = s->plant[i];
        int32_t block = depth > s->soil_depth[i] ? FWI_STONE : soil;
        block = depth == 1 ? surface : block;
        block = depth <= 0 ? empty : block;
        block = depth == 0 ? empty + plant : block; /* no plant grows in the sea */
        row[i] = (uint16_t)block;
    }
}

typedef struct cave_noise {
    float a[FWI_PADDED * WIDE], b[FWI_PADDED * WIDE];
    float caverns[FWI_PADDED * WIDE], walls[FWI_PADDED * WIDE];
} cave_noise;

/* Tunnels run where two noises are both near 0, and caverns open where a third is high. */
static void carve_row(const slab *restrict s, const cave_noise *restrict noise, float size,
                      int32_t y, uint16_t *restrict row)
{
    const size_t first = (size_t)y * s->pitch;
    for (uint32_t i = 0; i < s->pitch; i++) {
        const float walls = noise->walls[first + i], caverns = noise->caverns[first + i];
        const float a = noise->a[first + i], b = noise->b[first + i];
        const float radius = (0.036f + 0.022f * walls + 0.03f * caverns) * size;
        const int32_t depth = s->roof[i] - y;
        const int32_t tunnel = a * a + b * b < radius * radius;
        const int32_t cavern = (caverns + 0.07f * walls > 0.39f - 0.08f * size) & (depth > 12);
        int32_t block = row[i];
        block =
            ((depth > 6) & (a + 0.25f * walls > 0.02f) & (block == FWI_STONE)) ? FWI_SLATE : block;
        block = ((depth > 0) & (tunnel | cavern)) ? FW_AIR : block;
        row[i] = (uint16_t)block;
    }
}

static void fill_slab(const fwi_v1 *v1, const slab *s, uint16_t *out)
{
    const fw_noise *noises = v1->noises;
    const int32_t rows = (int32_t)s->y.count;
    const int32_t floor = (int32_t)fwi_clamp(s->floor, 0, rows);
    const int32_t ceiling = (int32_t)fwi_clamp(s->ceiling, 0, rows);
    const int32_t roof = (int32_t)fwi_clamp(s->highest_roof, 0, rows);

    float ledges[FWI_PADDED * WIDE];
    cave_noise caves;
    if (s->juts && floor < ceiling)
        sample(s, &noises[FWI_NOISE_LEDGES], 3, floor, ceiling, ledges);
    if (roof > 0) {
        sample(s, &noises[FWI_NOISE_TUNNEL_A], 1.5, 0, roof, caves.a);
        sample(s, &noises[FWI_NOISE_TUNNEL_B], 1.5, 0, roof, caves.b);
        sample(s, &noises[FWI_NOISE_CAVERNS], 2, 0, roof, caves.caverns);
        sample(s, &noises[FWI_NOISE_WALLS], 1, 0, roof, caves.walls);
    }

    int32_t tops[WIDE] = {0};
    find_tops(s, NULL, tops);
    for (int32_t y = 0; y < rows; y++, out += s->width) {
        uint16_t row[WIDE];
        if (y >= floor && y < ceiling) {
            if (s->juts)
                find_tops(s, &ledges[(size_t)y * s->pitch], tops);
            fill_row(s, tops, y, row);
        } else {
            const uint16_t block = y < floor ? FWI_STONE : y < s->sea ? FWI_WATER : FW_AIR;
            for (uint32_t i = 0; i < WIDE; i++)
                row[i] = block;
        }
        if (y < roof)
            carve_row(s, &caves, (float)v1->desc->blocks.caves, y, row);
        if (s->width == FWI_PADDED)
            memcpy(out, row, FWI_PADDED * sizeof *row);
        else
            memcpy(out, row, s->width * sizeof *row);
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
    for (uint32_t k = 0; k < fwi_cells_size(cells, 2); k++, s.z.first++) {
        read_columns(&s, &columns[k * s.width]);
        fill_slab(v1, &s, &out[(size_t)k * s.y.count * s.width]);
    }
}
