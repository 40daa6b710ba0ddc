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

#include <assert.h>

enum {
    SLAB_VECTORS = (FWI_PADDED + LANES - 1) / LANES,
    SLAB_LINES = 5 /* of the lattice along y, so the rows must span less than three cells */
};

typedef struct slab_noise {
    octave octave;
    uint32_t vectors, lines;
    vu x_keys[SLAB_VECTORS];
    vf x_fractions[SLAB_VECTORS];

    uint32_t lowest_cell;
    struct {
        uint32_t line; /* the one below it */
        float fraction, fade;
    } rows[FWI_PADDED];

    bool crossed; /* `crossings` are those of `z_cell` */
    uint32_t z_cell;
    crossing crossings[SLAB_LINES][SLAB_VECTORS][2]; /* north and south */
    ray rays[SLAB_LINES][SLAB_VECTORS];
} slab_noise;

/* `y` ascends. Neither axis has more than FWI_PADDED places. */
static inline void slab_noise_begin(slab_noise *n, const fw_noise *noise, const fw_axis *x,
                                    const fw_axis *y)
{
    octave octaves[FW_MAX_OCTAVES];
    (void)list_octaves(noise, octaves);
    n->octave = octaves[0];
    assert(n->octave.alone && n->octave.perlin);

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
        n->lines = n->rows[j].line + 2;
    }
    assert(n->lines <= SLAB_LINES);
    n->crossed = false;
}

static inline void slab_noise_cross(slab_noise *n, uint32_t z_cell)
{
    for (uint32_t line = 0; line < n->lines; line++) {
        for (uint32_t side = 0; side < 2; side++) {
            const uint32_t key = n->octave.seed ^ ((n->lowest_cell + line) * STRIDE_Y) ^
                                 ((z_cell + side) * STRIDE_Z);
            for (uint32_t v = 0; v < n->vectors; v++)
                n->crossings[line][v][side] =
                    cross(n->x_keys[v], n->x_fractions[v], splat_u(key), true);
        }
    }
    n->crossed = true;
    n->z_cell = z_cell;
}

/* Prepares the lowest `row_count` rows, at least one, of slab `k` along `z`. */
static inline void slab_noise_move(slab_noise *n, const fw_axis *z, uint32_t k, uint32_t row_count)
{
    const split at = split_axis(&n->octave, z, k, 2);
    if (!n->crossed || n->z_cell != at.cell)
        slab_noise_cross(n, at.cell);
    const vf fade = splat(FADE(at.fraction));
    const uint32_t lines = n->rows[row_count - 1].line + 2;
    for (uint32_t line = 0; line < lines; line++)
        for (uint32_t v = 0; v < n->vectors; v++)
            n->rays[line][v] =
                ray_3d(n->crossings[line][v][0], n->crossings[line][v][1], at.fraction, fade);
}

LANE_INLINE vf slab_noise_at(const slab_noise *n, size_t row, size_t vector)
{
    const size_t line = n->rows[row].line;
    return between_rays(n->rays[line][vector], n->rays[line + 1][vector],
                        splat(n->rows[row].fraction), splat(n->rows[row].fade));
}

#endif
