/* A cell's trees in a structure of arrays, to be turned into instances a vector at a time. */
#ifndef FWI_NEAR_TREES_H
#define FWI_NEAR_TREES_H

#include <farwood/frame.h>

#include "view/cull/horizon.h"

/* Trees that lie close together share a box, so that most of a cell is passed over at once. */
enum { FWI_CLUMP = 8 };

/* A pace times a count of ticks is an angle in units of 2^-32 turns, so overflow causes no jump. */
#define FWI_TICKS_PER_SECOND 1024.0
#define FWI_PACE_OF_A_TURN (0x1p32 / FWI_TICKS_PER_SECOND) /* the pace of one turn a second */

#define FWI_GUST_PER_METRE 720.0f /* 65536ths of a turn */

/* An unused entry has size 0. */
typedef struct fwi_clump {
    float x[FWI_CLUMP], y[FWI_CLUMP], z[FWI_CLUMP]; /* x and z from the cell's corner */
    float size[FWI_CLUMP], reach[FWI_CLUMP];
    uint32_t id[2][FWI_CLUMP]; /* the id's two words, in memory order */
    uint32_t yaw[FWI_CLUMP];   /* cosine, then sine: 16 bits each, times INT16_MAX, plus 2^15 */
    uint32_t pace[FWI_CLUMP];  /* the speed of its swaying; 0 if it is rigid */
    uint32_t
        traits[FWI_CLUMP]; /* brightness times 128 (8 bits), model (7), light (1), phase (16) */
    /* How far each tree must rise to stand on the drawn ground; FLT_MAX where none is drawn. */
    float shift[FWI_CLUMP];
} fwi_clump;

/* The piece of a node at level 0. Nodes at higher levels are empty, and only lead to the cells. */
typedef struct fwi_tree_cell {
    fwi_box bounds;
    fwi_boxes boxes;   /* one for each clump */
    uint32_t *settled; /* by clump: the revision of the tile tree that its shifts suit, or 0 */
    float *lifts;      /* by tree, as in fwi_tree; NULL if all are 0, as they are in most cells */
    uint32_t count;
    float tallest;
    fwi_clump clumps[];
} fwi_tree_cell;

/*
 * A model this light skips its last tier, which would look cruder than its billboard and save
 * little.
 */
enum { FWI_LIGHT_MODEL = 128 /* triangles in its second tier */, FWI_LIGHT_TRAIT = 1 << 15 };

/* Instances are sorted by model, tier, whether they are fading, and band of distance. */
enum { FWI_BANDS = 8, FWI_KEYS_PER_MODEL = FW_MODEL_TIERS * 2 * FWI_BANDS };

/* A tree that fades between two tiers is picked twice. The second pick has this bit in its key. */
enum { FWI_SECOND_PICK = 1 << 16 };

typedef union fwi_found {
    fw_instance instance;
    uint32_t words[16];
} fwi_found;

typedef struct fwi_picks {
    fwi_found *found;        /* FWI_CLUMP entries for each clump that was examined */
    uint32_t *places, *keys; /* for each tree that shows: its index in `found`, and its sort key */
    uint32_t found_count, count;
} fwi_picks;

typedef struct fwi_near_job {
    const fwi_clump *clumps;
    const fwi_volume *volume; /* relative to the cell; only its four side planes count */
    const fw_billboard_batch *bounds;
    float sway;           /* as a share of a tree's height */
    uint32_t ticks, gust; /* `gust` is the gust's angle at the cell's corner */
    bool undergrowth;
    float max_shift;            /* beyond it, the ground is still too coarse to stand a tree on */
    const fwi_horizon *horizon; /* finished, or NULL */
} fwi_near_job;

/*
 * Adds the trees of the listed clumps. Each clump needs room for FWI_CLUMP entries in `found`, and
 * for twice as many picks.
 */
FWI_DECLARE_KERNEL(void, fwi_near_trees_pick,
                   (const fwi_near_job *job, const uint32_t *list, uint32_t count, fwi_picks *to));

/* Copies each pick to instances[next[key]], and increments next[key]. */
FWI_DECLARE_KERNEL(void, fwi_near_trees_scatter,
                   (const fwi_picks *picks, uint32_t *next, fw_instance *instances));

#endif
