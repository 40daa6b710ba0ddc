/* Fills cells from their columns, one slab of z at a time. The compiler vectorises the rows. */
#include "gen/v1/v1.h"

#include "assets/blocks/builtin_blocks.h"
#include "gen/noise/slab_noise.h"

#include <assert.h>

/* A padded row, in whole vectors. */
enum { WIDE = 40 };

/* One row of columns, in cells above the slab's lowest. */
typedef struct slab {
    LANE_ALIGNED float height[WIDE], jut[WIDE], roof[WIDE]; /* these three are above cell 0 */
    int32_t surface[WIDE], soil[WIDE], soil_depth[WIDE], plant[WIDE];
    int32_t floor, ceiling, highest_roof;
    bool juts;
    uint32_t width;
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

enum { TUNNEL_A, TUNNEL_B, CAVERNS, WALLS, CAVE_NOISES };
_Static_assert(FWI_NOISE_TUNNEL_A + WALLS == FWI_NOISE_WALLS, "the generator's order is the same");

/* Caves and ledges take up to 24 lines at level 0, and so do ledges alone at level 2, their last.
 */
enum { LEDGE_OCTAVES = 2, MOST_LINES = 24 };

/* Most chunks have no ledge or no cave, so a noise begins when a slab first needs it. */
typedef struct rock_noises {
    bool has_ledges, has_caves;
    slab_noise ledges[LEDGE_OCTAVES], caves[CAVE_NOISES];
    uint32_t line_count;
    slab_line lines[MOST_LINES];
} rock_noises;

/* Heights count `stretch` times, which flattens the forms. `out` has room for each octave. */
static void begin_noise(const slab *s, const fw_noise *noise, double stretch, rock_noises *rock,
                        slab_noise *out)
{
    const fw_axis y = {s->y.origin * stretch, s->y.step * stretch, s->y.first, s->y.count};
    octave octaves[FW_MAX_OCTAVES];
    const uint32_t count = list_octaves(noise, octaves);
    for (uint32_t i = 0; i < count; i++) {
        slab_noise_begin(&out[i], &octaves[i], &s->x, &y, &rock->lines[rock->line_count]);
        rock->line_count += out[i].line_count;
    }
    assert(rock->line_count <= MOST_LINES);
}

static void move_ledges(const fwi_v1 *v1, const slab *s, int32_t floor, int32_t ceiling,
                        rock_noises *rock)
{
    assert(v1->noises[FWI_NOISE_LEDGES].octaves == LEDGE_OCTAVES);
    if (!rock->has_ledges)
        begin_noise(s, &v1->noises[FWI_NOISE_LEDGES], 3, rock, rock->ledges);
    rock->has_ledges = true;
    for (int i = 0; i < LEDGE_OCTAVES; i++)
        slab_noise_move(&rock->ledges[i], &s->z, floor, ceiling);
}

static void move_caves(const fwi_v1 *v1, const slab *s, int32_t roof, rock_noises *rock)
{
    static const double stretches[CAVE_NOISES] = {1.5, 1.5, 2, 1};
    for (int i = 0; i < CAVE_NOISES; i++) {
        if (!rock->has_caves)
            begin_noise(s, &v1->noises[FWI_NOISE_TUNNEL_A + i], stretches[i], rock,
                        &rock->caves[i]);
        slab_noise_move(&rock->caves[i], &s->z, 0, roof);
    }
    rock->has_caves = true;
}

/* The height of the ground as row `y` sees it. `ledges` may be NULL. */
LANE_INLINE void find_tops(const slab *s, const slab_noise *ledges, size_t y,
                           int32_t *restrict tops)
{
    for (size_t i = 0, v = 0; i < s->width && v < SLAB_VECTORS; i += LANES, v++) {
        vf top = load(&s->height[i]);
        if (ledges) {
            const vf ledge = slab_noise_at(&ledges[0], y, v) * ledges[0].octave.weight +
                             slab_noise_at(&ledges[1], y, v) * ledges[1].octave.weight;
            top += load(&s->jut[i]) * vmin(vmax(ledge * 4.0f, splat(-1)), splat(1));
        }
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

/* All ones where more than `cells` whole cells lie from the row's bottom up to the roof. */
LANE_INLINE vu deeper_than(vf roof, float bottom, float cells)
{
    return ~lanes_greater(splat(bottom + cells + 1), roof);
}

/* Tunnels run where two noises are both near 0, and caverns open where a third is high. */
static void carve_row(const slab *restrict s, const slab_noise *restrict caves, float size,
                      int32_t y, uint32_t *restrict row)
{
    const float bottom = (float)(s->lowest + y);
    for (size_t i = 0, v = 0; i < s->width && v < SLAB_VECTORS; i += LANES, v++) {
        const vf a = slab_noise_at(&caves[TUNNEL_A], (size_t)y, v);
        const vf b = slab_noise_at(&caves[TUNNEL_B], (size_t)y, v);
        const vf caverns = slab_noise_at(&caves[CAVERNS], (size_t)y, v);
        const vf walls = slab_noise_at(&caves[WALLS], (size_t)y, v);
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
LANE_INLINE void fill_slab(const fwi_v1 *v1, const slab *s, uint32_t width, rock_noises *rock,
                           uint16_t *restrict out)
{
    const int32_t rows = (int32_t)s->y.count;
    const int32_t floor = (int32_t)fwi_clamp(s->floor, 0, rows);
    const int32_t ceiling = (int32_t)fwi_clamp(s->ceiling, 0, rows);
    const int32_t roof = (int32_t)fwi_clamp(s->highest_roof, 0, rows);

    if (s->juts && floor < ceiling)
        move_ledges(v1, s, floor, ceiling, rock);
    if (roof > 0)
        move_caves(v1, s, roof, rock);

    LANE_ALIGNED int32_t tops[WIDE] = {0};
    find_tops(s, NULL, 0, tops);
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
                find_tops(s, rock->ledges, (size_t)y, tops);
            fill_row(s, tops, y, row);
        }
        if (y < roof)
            carve_row(s, rock->caves, (float)v1->desc->blocks.caves, y, row);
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
    s.sea = within_slab(&s, v1->desc->sea_level.enabled ? 0 : -INFINITY);
    rock_noises rock;
    rock.has_ledges = rock.has_caves = false;
    rock.line_count = 0;
    for (uint32_t k = 0; k < fwi_cells_size(cells, 2); k++, s.z.first++) {
        uint16_t *to = &out[(size_t)k * s.y.count * s.width];
        read_columns(&s, &columns[k * s.width]);
        if (s.width == FWI_PADDED)
            fill_slab(v1, &s, FWI_PADDED, &rock, to);
        else
            fill_slab(v1, &s, s.width, &rock, to);
    }
}
