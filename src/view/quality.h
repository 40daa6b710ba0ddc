/* What each quality level allows. */
#ifndef FWI_QUALITY_H
#define FWI_QUALITY_H

#include <farwood/view.h>

typedef struct fwi_quality {
    float height_error; /* pixels */
    float texel;        /* pixels that one sample of the ground's maps may cover */
    float full_tree;    /* pixels of height from which a tree has all its triangles */
    float tree_reach;   /* the default tree distance, in tree heights */
    float widest_cell;  /* pixels that merged blocks may cover */
} fwi_quality;

static inline fwi_quality fwi_quality_bounds(fw_quality quality)
{
    switch (quality) {
    case FW_QUALITY_LOW:
        return (fwi_quality){3, 4, 64, 45, 8};
    case FW_QUALITY_MEDIUM:
        return (fwi_quality){2, 3.5f, 48, 80, 5};
    default:
        return (fwi_quality){1, 3, 32, 130, 3};
    }
}

#endif
