/*
 * One octave of 3D Perlin noise over a chunk, read one slab of z after another. For kernels only.
 *
 * It gives the values of fw_noise_grid3(), but keeps what neighbouring slabs share, and leaves the
 * last interpolation to the loop that uses the values.
 */
#ifndef FWI_SLAB_NOISE_H
#define FWI_SLAB_NOISE_H

#include "base/cells.h"
#include "gen/noise/octave.h"

enum { SLAB_VECTORS = (FWI_PADDED + LANES - 1) / LANES };

/* What a slab holds for one height of the lattice. */
typedef struct slab_line {
    crossing crossings[SLAB_VECTORS][2]; /* north and south */
    ray rays[SLAB_VECTORS];
} slab_line;

typedef struct slab_noise {
    octave octave;
    uint32_t vectors;
    vu x_keys[SLAB_VECTORS];
    vf x_fractions[SLAB_VECTORS];

    slab_line *lines;
    uint32_t line_count, lowest_cell;
    struct {
        uint32_t line; /* the one below it */
        float fraction, fade;
    } rows[FWI_PADDED];

    bool crossed; /* the lines' crossings are those of `z_cell` */
    uint32_t z_cell;
} slab_noise;

/*
 * `y` ascends, and neither axis has more than FWI_PADDED places. The noise takes `line_count` of
 * `lines`: at most three more than the whole lattice cells that `y` spans.
 */
static inline void slab_noise_begin(slab_noise *n, const octave *o, const fw_axis *x,
                                    const fw_axis *y, slab_line *lines)
{
    n->octave = *o;
    n->lines = lines;
    n->vectors = whole_lanes(x->count) / LANES;
    for (uint32_t v = 0; v < n->vectors; v++) {
        uint32_t cells[LANES];
        float fractions[LANES];
        for (uint32_t lane = 0; lane < LANES; lane++) {
            const split at = split_axis(&n->octave, x, v * LANES + lane, 0);
            cells[lane] = at.cell;
            fractions[lane] = at.fraction;
        }
        n->x_keys[v] = load_u(cells) * STRIDE_X;
        n->x_fractions[v] = load(fractions);
    }

    n->lowest_cell = split_axis(&n->octave, y, 0, 1).cell;
    for (uint32_t j = 0; j < y->count; j++) {
        const split at = split_axis(&n->octave, y, j, 1);
        n->rows[j].line = at.cell - n->lowest_cell;
        n->rows[j].fraction = at.fraction;
        n->rows[j].fade = FADE(at.fraction);
        n->line_count = n->rows[j].line + 2;
    }
    n->crossed = false;
}

static inline void slab_noise_cross(slab_noise *n, uint32_t z_cell)
{
    for (uint32_t line = 0; line < n->line_count; line++) {
        for (uint32_t side = 0; side < 2; side++) {
            const uint32_t key = n->octave.seed ^ ((n->lowest_cell + line) * STRIDE_Y) ^
                                 ((z_cell + side) * STRIDE_Z);
            for (uint32_t v = 0; v < n->vectors; v++)
                n->lines[line].crossings[v][side] =
                    cross(n->x_keys[v], n->x_fractions[v], splat_u(key), true);
        }
    }
    n->crossed = true;
    n->z_cell = z_cell;
}

/* Prepares the rows from `first` up to `end`, at least one, of the slab at the start of `z`. */
static inline void slab_noise_move(slab_noise *n, const fw_axis *z, int32_t first, int32_t end)
{
    const split at = split_axis(&n->octave, z, 0, 2);
    if (!n->crossed || n->z_cell != at.cell)
        slab_noise_cross(n, at.cell);
    const vf fade = splat(FADE(at.fraction));
    const slab_line *last = &n->lines[n->rows[end - 1].line + 1];
    for (slab_line *line = &n->lines[n->rows[first].line]; line <= last; line++)
        for (uint32_t v = 0; v < n->vectors; v++)
            line->rays[v] = ray_3d(line->crossings[v][0], line->crossings[v][1], at.fraction, fade);
}

/* Without the octave's weight. */
LANE_INLINE vf slab_noise_at(const slab_noise *n, size_t row, size_t vector)
{
    const slab_line *below = &n->lines[n->rows[row].line];
    return between_rays(below[0].rays[vector], below[1].rays[vector], splat(n->rows[row].fraction),
                        splat(n->rows[row].fade));
}

#endif
