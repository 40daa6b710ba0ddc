/* What reading and editing the records of trees share. */
#ifndef FWI_PLOTS_H
#define FWI_PLOTS_H

#include "world/edits/runs.h"
#include "world/flora/trees.h"

/* A planted tree's id has 24 bits for each coordinate of its plot, and then its number there. */
enum { FWI_PLANTED_BITS = 14, FWI_MOST_PLANTED = 1 << FWI_PLANTED_BITS, FWI_PLOT_BIAS = 1 << 23 };

static inline fwi_record_key fwi_plot_at(double x, double z)
{
    return fwi_key_at(FWI_TREE_RECORD, fwi_floor(x / FWI_PLOT), 0, fwi_floor(z / FWI_PLOT), 0);
}

static inline uint64_t fwi_planted_id(fwi_record_key plot, uint64_t number)
{
    const uint64_t x = (uint64_t)plot.x + FWI_PLOT_BIAS, z = (uint64_t)plot.z + FWI_PLOT_BIAS;
    return FWI_ID_PLANTED | (x << 24 | z) << FWI_PLANTED_BITS | number % FWI_MOST_PLANTED;
}

static inline bool fwi_is_planted(uint64_t id)
{
    return (id & FWI_ID_KIND) == FWI_ID_PLANTED;
}

/* Whether a planted tree that was read could be in that plot, whatever its species. */
static inline bool fwi_planting_fits(const fwi_planting *p, fwi_record_key plot)
{
    return fwi_in_range((fw_vec3){p->x, 0, p->z}) && p->yaw >= 0 && p->yaw <= 360 &&
           p->scale >= 0.1 && fabs((double)p->foot) <= 2 * FW_MAX_HEIGHT &&
           fwi_keys_are_equal(fwi_plot_at(p->x, p->z), plot) &&
           fwi_planted_id(plot, p->id) == p->id;
}

/* The cells that planting or felling a tree may change, as in fwi_change. */
fwi_cells fwi_tree_cells(const fw_world *world, const fwi_tree *found);

/* The same for any tree of a plot. */
fwi_cells fwi_plot_cells(const fw_world *world, fwi_record_key plot);

/* The word at which the id is, or would go. */
static inline uint32_t fwi_plot_seek(const fwi_words *words, uint64_t id)
{
    uint32_t from = 0, end = fwi_words_count(words) / FWI_PLANTING_WORDS;
    while (from < end) {
        const uint32_t middle = (from + end) / 2;
        if (words->at[middle * FWI_PLANTING_WORDS] < id)
            from = middle + 1;
        else
            end = middle;
    }
    return from * FWI_PLANTING_WORDS;
}

static inline bool fwi_plot_has(const fwi_words *words, uint64_t id)
{
    const uint32_t at = fwi_plot_seek(words, id);
    return words && at < words->count && words->at[at] == id;
}

#endif
