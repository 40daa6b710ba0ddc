/* The error bounds of each quality. */
#ifndef FWI_QUALITY_H
#define FWI_QUALITY_H

#include <farwood/view.h>

typedef struct fwi_quality {
    float height_error;      /* pixels */
    float texel;             /* pixels that one sample of the ground's maps may cover */
    float tallest_billboard; /* pixels */
    float tallest_merged;    /* pixels of height at which a tree has merged into the canopy */
    float most_trees;        /* the most trees that one stand may have in range */
    float widest_cell;       /* pixels that merged blocks may cover */
} fwi_quality;

static inline fwi_quality fwi_quality_bounds(fw_quality quality)
{
    switch (quality) {
    case FW_QUALITY_LOW:
        return (fwi_quality){3, 4, 64, 6, 2e5f, 8};
    case FW_QUALITY_MEDIUM:
        return (fwi_quality){2, 3.5f, 48, 3, 6e5f, 5};
    default:
        return (fwi_quality){1, 3, 32, 1.5f, 2.4e6f, 3};
    }
}

/*
 * The height in pixels at which a stand's plants vanish. Undergrowth has no canopy to merge into,
 * and may vanish at twice the size of a tree without being missed.
 */
static inline float fwi_smallest_tree(const fwi_quality *quality, uint32_t stand)
{
    return quality->tallest_merged * (stand ? 2.0f : 1.0f);
}

#endif
