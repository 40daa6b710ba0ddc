/* Keeps the share of a cut-out texture that is solid the same at each mip level. */
#ifndef FWI_COVERAGE_H
#define FWI_COVERAGE_H

#include "base/maths.h"

/* The share of the RGBA pixels that pass the alpha test. */
static inline double fwi_coverage(const uint8_t *rgba, size_t count)
{
    size_t passing = 0;
    for (size_t i = 0; i < count; i++)
        passing += rgba[i * 4 + 3] >= 128;
    return (double)passing / (double)count;
}

/* Texels with more alpha than `alpha` are solid, and so are `ties` of the texels that equal it. */
typedef struct fwi_cutoff {
    uint32_t alpha, ties;
} fwi_cutoff;

/*
 * Picks the most opaque `share` of `count` texels, from the histogram of their alphas.
 *
 * Scaling alpha cannot do this: a fine pattern averages to one value, which passes the alpha test
 * everywhere or nowhere. Values just either side of the test would not survive bilinear filtering.
 */
static inline fwi_cutoff fwi_cutoff_for(const uint32_t histogram[256], uint32_t count, double share)
{
    /* In the last mip level, a crown of thin leaves looks better solid than missing. */
    fwi_cutoff cut = {255, count == 1 ? share >= 0.25 : (uint32_t)fwi_floor(share * count + 0.5)};
    for (; cut.alpha && histogram[cut.alpha] < cut.ties; cut.alpha--)
        cut.ties -= histogram[cut.alpha];
    return cut;
}

/* Makes `share` of the `count` texels solid, and the rest clear. Ties are spread evenly. */
static inline void fwi_keep_coverage(uint8_t *rgba, uint32_t count, double share)
{
    uint32_t histogram[256] = {0};
    for (size_t i = 0; i < count; i++)
        histogram[rgba[i * 4 + 3]]++;
    const fwi_cutoff cut = fwi_cutoff_for(histogram, count, share);
    uint64_t owed = 0;
    for (size_t i = 0; i < count; i++) {
        uint8_t *alpha = &rgba[i * 4 + 3];
        owed += *alpha == cut.alpha ? cut.ties : 0;
        const bool wins_tie = *alpha == cut.alpha && owed >= histogram[cut.alpha];
        owed -= wins_tie ? histogram[cut.alpha] : 0;
        *alpha = *alpha > cut.alpha || wins_tie ? 255 : 0;
    }
}

/* The next mip level, with colours weighted by alpha. `out` may be `rgba`. */
static inline void fwi_halve_image(const uint8_t *rgba, uint32_t width, uint32_t height,
                                   uint8_t *out)
{
    for (uint32_t y = 0; y < fwi_maxu(height / 2, 1); y++) {
        for (uint32_t x = 0; x < fwi_maxu(width / 2, 1); x++, out += 4) {
            uint32_t sums[4] = {0};
            for (uint32_t n = 0; n < 4; n++) {
                const size_t row = fwi_minu(2 * y + n / 2, height - 1);
                const uint8_t *from = rgba + 4 * (row * width + fwi_minu(2 * x + n % 2, width - 1));
                for (int k = 0; k < 4; k++)
                    sums[k] += (from[3] + 1u) * (k < 3 ? from[k] : 1u);
            }
            for (int k = 0; k < 3; k++)
                out[k] = (uint8_t)((sums[k] + sums[3] / 2) / sums[3]);
            out[3] = (uint8_t)((sums[3] - 2) / 4);
        }
    }
}

#endif
