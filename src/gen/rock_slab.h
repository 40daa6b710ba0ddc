/*
 * The shape of rock in one slab of z: its ledges and its caves. For the kernels that fill cells
 * from their columns, under either generator.
 */
#ifndef FWI_ROCK_SLAB_H
#define FWI_ROCK_SLAB_H

#include "gen/noise/slab_noise.h"
#include "gen/rock_noises.h"

#include <assert.h>

/* A padded row, in whole vectors. */
enum { SLAB_WIDTH = 40 };

enum { SLAB_CAVE_NOISES = FWI_ROCK_NOISES - FWI_NOISE_TUNNEL_A };

/* Caves and ledges take up to 24 lines at level 0, and so do ledges alone at level 2, their last.
 */
enum { SLAB_LEDGE_OCTAVES = 2, SLAB_MOST_LINES = 24 };

/* One row of columns. Its whole numbers count cells from the slab's lowest. */
typedef struct rock_slab {
    /* These three count from cell 0. */
    LANE_ALIGNED float height[SLAB_WIDTH], jut[SLAB_WIDTH], roof[SLAB_WIDTH];
    int32_t surface[SLAB_WIDTH], soil[SLAB_WIDTH], soil_depth[SLAB_WIDTH];
    int32_t floor, ceiling; /* the rows between them hold the surface */
    int32_t highest_roof;
    bool juts;
    uint32_t width;
    fw_axis x, y, z;
    int64_t lowest;
} rock_slab;

/* Most chunks have no ledge or no cave, so a noise begins when a slab first needs it. */
typedef struct slab_noises {
    const fw_noise *described; /* FWI_ROCK_NOISES of them */
    bool has_ledges, has_caves;
    slab_noise ledges[SLAB_LEDGE_OCTAVES], caves[SLAB_CAVE_NOISES];
    uint32_t line_count;
    slab_line lines[SLAB_MOST_LINES];
} slab_noises;

static inline void slab_begin(rock_slab *s, slab_noises *noises, const fwi_generator *generator,
                              const fw_noise *described, const fwi_cells *cells)
{
    *s = (rock_slab){.width = fwi_cells_size(cells, 0),
                     .x = fwi_cells_axis(generator, cells, 0),
                     .y = fwi_cells_axis(generator, cells, 1),
                     .z = fwi_cells_axis(generator, cells, 2),
                     .lowest = cells->low[1]};
    noises->described = described;
    noises->has_ledges = noises->has_caves = false;
    noises->line_count = 0;
}

/* Far enough out of the slab that nothing changes beyond. */
static inline int32_t slab_row_of(const rock_slab *s, float height)
{
    const double lowest = (double)s->lowest;
    return (int32_t)(fwi_floor(fwi_clamp(height, lowest - 999, lowest + 999)) - s->lowest);
}

/* Heights count `stretch` times, which flattens the forms. `out` has room for each octave. */
static inline void slab_begin_noise(const rock_slab *s, const fw_noise *noise, double stretch,
                                    slab_noises *noises, slab_noise *out)
{
    const fw_axis y = {s->y.origin * stretch, s->y.step * stretch, s->y.first, s->y.count};
    octave octaves[FW_MAX_OCTAVES];
    const uint32_t count = list_octaves(noise, octaves);
    for (uint32_t i = 0; i < count; i++) {
        slab_noise_begin(&out[i], &octaves[i], &s->x, &y, &noises->lines[noises->line_count]);
        noises->line_count += out[i].line_count;
    }
    assert(noises->line_count <= SLAB_MOST_LINES);
}

static inline void slab_move_ledges(const rock_slab *s, slab_noises *noises)
{
    const fw_noise *ledges = &noises->described[FWI_NOISE_LEDGES];
    assert(ledges->octaves == SLAB_LEDGE_OCTAVES);
    if (!noises->has_ledges)
        slab_begin_noise(s, ledges, 3, noises, noises->ledges);
    noises->has_ledges = true;
    for (int i = 0; i < SLAB_LEDGE_OCTAVES; i++)
        slab_noise_move(&noises->ledges[i], &s->z, s->floor, s->ceiling);
}

static inline void slab_move_caves(const rock_slab *s, slab_noises *noises)
{
    static const double stretches[SLAB_CAVE_NOISES] = {1.5, 1.5, 2, 1};
    for (int i = 0; i < SLAB_CAVE_NOISES; i++) {
        if (!noises->has_caves)
            slab_begin_noise(s, &noises->described[FWI_NOISE_TUNNEL_A + i], stretches[i], noises,
                             &noises->caves[i]);
        slab_noise_move(&noises->caves[i], &s->z, 0, s->highest_roof);
    }
    noises->has_caves = true;
}

/* Takes the columns of the slab at the start of `s->z`, and prepares the noises that they need. */
static inline void slab_read(rock_slab *s, slab_noises *noises, const fwi_column *columns)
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
        s->juts |= column->overhang > 0;
        low = fwi_minf(low, column->height - column->overhang - (float)column->soil_depth);
        high = fwi_maxf(high, column->height + column->overhang);
        roof = fwi_maxf(roof, column->cave_roof);
    }
    s->floor = (int32_t)fwi_clamp(slab_row_of(s, low) - 1, 0, s->y.count);
    s->ceiling = (int32_t)fwi_clamp(slab_row_of(s, high) + 1, 0, s->y.count);
    s->highest_roof = (int32_t)fwi_clamp(slab_row_of(s, roof), 0, s->y.count);
    if (s->juts && s->floor < s->ceiling)
        slab_move_ledges(s, noises);
    if (s->highest_roof > 0)
        slab_move_caves(s, noises);
}

/* The height of the ground as row `y` sees it. `ledges` may be NULL. */
LANE_INLINE void slab_find_tops(const rock_slab *s, const slab_noise *ledges, size_t y,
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

/* All ones where more than `cells` whole cells lie from the bottom of row `y` up to the roof. */
LANE_INLINE vu slab_is_deeper(const rock_slab *s, int32_t y, size_t vector, float cells)
{
    return ~lanes_greater(splat((float)(s->lowest + y) + cells + 1),
                          load(&s->roof[vector * LANES]));
}

typedef struct slab_caves {
    vu hollow;
    vf tunnels, walls; /* two of the noises */
} slab_caves;

/* Tunnels run where two noises are both near 0, and caverns open where a third is high. */
LANE_INLINE slab_caves slab_caves_at(const rock_slab *restrict s, const slab_noise *restrict caves,
                                     float size, int32_t y, size_t vector)
{
    const vf a = slab_noise_at(&caves[0], (size_t)y, vector);
    const vf b = slab_noise_at(&caves[1], (size_t)y, vector);
    const vf caverns = slab_noise_at(&caves[2], (size_t)y, vector);
    const vf walls = slab_noise_at(&caves[3], (size_t)y, vector);
    const vf radius = (0.036f + 0.022f * walls + 0.03f * caverns) * size;
    const vu tunnel =
        lanes_greater(radius * radius, a * a + b * b) & slab_is_deeper(s, y, vector, 0);
    const vu cavern = lanes_greater(caverns + 0.07f * walls, splat(0.39f - 0.08f * size)) &
                      slab_is_deeper(s, y, vector, 12);
    return (slab_caves){tunnel | cavern, a, walls};
}

#endif
