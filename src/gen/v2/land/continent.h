/* A solved plate: a coarse grid of nodes, and the channels of its rivers. It never changes. */
#ifndef FWI_CONTINENT_H
#define FWI_CONTINENT_H

#include <farwood/world.h>

#include "gen/noise/layers.h"
#include "gen/v2/land/plates.h"

/* The noise under the nodes' scale. Frequencies are in cells for each FWI_DETAIL_WAVELENGTH. */
enum {
    FWI_DETAIL_BEND,   /* pushes the grid of nodes about, so that valleys do not follow it */
    FWI_DETAIL_WIGGLE, /* does the same to channels, to round their corners */
    FWI_DETAIL_KNOLLS,
    FWI_DETAIL_GRAIN,
    FWI_DETAIL_GULLIES,
    FWI_DETAIL_NODES = FWI_DETAIL_GULLIES + 5, /* no noise, but the grid of nodes itself */
    FWI_DETAIL_LAYERS
};

#define FWI_DETAIL_WAVELENGTH 7000.0f

/* The metres by which noise of 1 pushes a place. Neither push is steep enough to fold the land. */
#define FWI_BEND 520.0f
#define FWI_WIGGLE 17.0f

/* What all of a world's continents share. */
typedef struct fwi_globe {
    uint64_t seed;
    bool simd;
    fw_allocator allocator;
    double equator; /* its z */
    fwi_noise_layer layers[FWI_DETAIL_LAYERS];
} fwi_globe;

void fwi_globe_init(fwi_globe *globe, const fw_world_desc *desc, bool simd);

/* A node's traits are shares from 0 to FWI_WHOLE_TRAIT, which start at these bits of one word. */
enum {
    FWI_TRAIT_ROUGH = 0,
    FWI_TRAIT_MESAS = 6,
    FWI_TRAIT_CLIFFS = 12,
    FWI_TRAIT_UPLAND = 18, /* 0 on a river */
    FWI_TRAIT_LAKE = 24,   /* no share, but the number of the lake that it is in or beside, or 0 */
    FWI_WHOLE_TRAIT = 63
};
enum { FWI_MOST_LAKES = 255 };

/* A node's climate has the temperature at sea level in its low half, and the rain in its high. */
#define FWI_COLDEST (-64.0f)
#define FWI_STEPS_PER_DEGREE 256.0f

enum { FWI_SPAN_PIECES = 8 };

/*
 * A length of channel, as straight pieces that fill one vector. Places are in metres from the first
 * node, before the wiggle. From the water's edge, the ground rises by `freeboard` to a plain, and
 * then by `side` for each metre.
 */
typedef struct fwi_channel_span {
    float x[FWI_SPAN_PIECES + 1], z[FWI_SPAN_PIECES + 1], level[FWI_SPAN_PIECES + 1];
    float sunk[FWI_SPAN_PIECES]; /* 0, or FWI_NO_BANKS for a piece in a lake or the sea */
    float half_width, depth, freeboard, plain, side;
    float influence; /* it shapes no ground farther than this from the water's edge */
} fwi_channel_span;

/* Noise widens a channel by at most this share, and roughens each bank by at most these metres. */
#define FWI_MOST_SWELL 0.2f
#define FWI_MOST_NOTCH 1.2f

#define FWI_NO_BANKS 10000.0f

/* Around all the ground that a span shapes. */
typedef struct fwi_span_box {
    float x0, z0, x1, z1;
} fwi_span_box;

/* `nearby` has this many spare entries at its end, so that a list can be copied in one piece. */
enum { FWI_NEARBY_SLACK = 8 };

#define FWI_NO_REACH UINT32_MAX

/* The river from one node to the next. Each comes before the one that it flows into. */
typedef struct fwi_river_reach {
    uint32_t node, next;
    uint32_t main_source; /* the greatest reach that flows into it */
    uint32_t first_span;
    uint8_t span_count, source_count;
    bool in_sea;     /* it only keeps a way open from a mouth to deep water */
    float catchment; /* square kilometres */
} fwi_river_reach;

/* No continent has more nodes along a side: it is the greatest radius twice, and the margins. */
enum { FWI_MOST_SIDE = 2 * ((int)FWI_PLATE_CELL / (int)FWI_NODE_STEP + 16) };

typedef struct fwi_continent {
    fwi_plate plate;
    size_t bytes;

    uint32_t side;      /* nodes */
    double west, north; /* the place of the first node */
    float *heights;
    uint32_t *traits, *climates;
    float lake_levels[FWI_MOST_LAKES + 1];

    uint32_t reach_count, span_count;
    fwi_river_reach *reaches;
    fwi_channel_span *spans;
    fwi_span_box *boxes;

    /* The spans that shape the square south-east of node n: from `firsts[n]` to `firsts[n + 1]`. */
    uint32_t *firsts, *nearby;
} fwi_continent;

/* Returns NULL when out of memory. */
fwi_continent *fwi_continent_solve(const fwi_globe *globe, const fwi_plate *plate);

/* Accepts NULL. */
void fwi_continent_destroy(const fwi_globe *globe, fwi_continent *continent);

/* The column or row of the square that holds a place, which is in metres from the first node. */
static inline uint32_t fwi_continent_square(const fwi_continent *continent, float metres)
{
    const float square = metres * (1 / FWI_NODE_STEP), last = (float)(continent->side - 1);
    return (uint32_t)(square > 0 ? (square < last ? square : last) : 0);
}

#endif
