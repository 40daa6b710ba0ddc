/*
 * A generator is the pure function behind a world: what lies at each place before any edit.
 *
 * Generator 1 (gen/v1, over a built-in shape, a heightmap or the host's heights), generator 2
 * (gen/v2) and the host's own blocks (gen/host) stand behind this interface, and nothing outside
 * src/gen knows more of them.
 * The world adds what all generators share: the lattice of triangles, trees, and the edits.
 *
 * A generator's results never change, and any number of threads may call it at once. A call that
 * returns false has failed because a host's callback did, or for want of memory for a continent.
 * Its output is then not terrain, and must not be kept or shown. The same call may succeed later.
 * A public call reports it with FWI_GENERATOR_FAILED().
 */
#ifndef FWI_GENERATOR_H
#define FWI_GENERATOR_H

#include <farwood/world.h>

#include "base/cells.h"
#include "base/error.h"
#include "base/flow_code.h"
#include "gen/land.h"
#include "gen/noise/points.h"

/* Marks a function whose result says whether its output is terrain. */
#ifdef __GNUC__
#define FWI_MUST_CHECK __attribute__((warn_unused_result))
#else
#define FWI_MUST_CHECK
#endif

/* From this level on, a wood among blocks is a raised layer of leaves and not single trees. */
enum { FWI_CANOPY_LEVEL = 3 };

/* The climates of a generator that has no table of biomes. The first suits every species. */
typedef enum fwi_biome {
    FWI_BIOME_NONE,
    FWI_BIOME_TEMPERATE,
    FWI_BIOME_SAVANNA,
    FWI_BIOME_DESERT,
    FWI_BIOME_SNOW,
    FWI_BIOME_COUNT
} fwi_biome;

/* One column of cells at some level. Heights count cells from `base`, unless they say otherwise. */
typedef struct fwi_column {
    float height;           /* cell y is ground if y + 1 is at most this */
    float overhang;         /* how far 3D noise may move that height up or down */
    float water;            /* open cells below it hold water; -INFINITY if none do */
    float cave_roof;        /* caves lie below it; -INFINITY if there are none */
    float metres;           /* the height of the ground above 0, not rounded to cells */
    float gradient;         /* rise over run */
    float fertility;        /* a factor on the chance of a tree */
    uint16_t surface, soil; /* the top block, and those under it */
    uint16_t plant;         /* the block that stands on the surface, or air */
    uint8_t soil_depth;
    uint8_t plant_height; /* under generator 2; generator 1's plants are one block */
    uint8_t biome;        /* an index into the generator's biomes, or a fwi_biome if it has none */
    uint8_t woods;        /* if it has biomes: that of fwi_cover, from 0 to 255 */
    /* Set with the canopy. From afar the top cell shows both crowns and the ground between them. */
    uint16_t mixed_with; /* the ground under a cell of leaves, or the leaves on one of ground */
    uint8_t crowns;      /* a code from fwi_crowns_code(); 0 where no tree grows */

    /* Generator 1 leaves the rest at 0. */
    uint8_t headroom;  /* a structure reaches this many FWI_HEADROOM_UNIT cells above the ground */
    int16_t bedding;   /* metres by which the strata are shifted down */
    uint8_t bed_depth; /* cells of a mesa's beds over the strata */
    uint8_t crust;     /* cells over the highest pool in a cave; UINT8_MAX allows none */
    uint8_t spill;     /* how far the water falls from here to a neighbour's */
    uint8_t flow;      /* a river's, from fwi_flow_code() */
    int8_t water_offset; /* from `water` up to the true level, in FWI_WATER_OFFSET_UNIT parts */
} fwi_column;

enum { FWI_HEADROOM_UNIT = 2, FWI_WATER_OFFSET_UNIT = 128 };

/* How high a column's ledges, tall plants and structure may reach. */
static inline float fwi_column_top(const fwi_column *column)
{
    return column->height + column->overhang +
           (float)(FWI_HEADROOM_UNIT * column->headroom + column->plant_height);
}

/* The true level of a column's water, in metres above `base`. */
static inline float fwi_water_metres(const fwi_column *column, uint32_t level)
{
    return (column->water + (float)column->water_offset / FWI_WATER_OFFSET_UNIT) *
           (float)(1 << level);
}

/* The column at `x`, `z` among those under `cells`. */
static inline const fwi_column *fwi_column_at(const fwi_column *columns, const fwi_cells *cells,
                                              int64_t x, int64_t z)
{
    return &columns[(z - cells->low[2]) * fwi_cells_size(cells, 0) + x - cells->low[0]];
}

/* Bounds on a region of columns, in their cells. */
typedef struct fwi_column_bounds {
    int64_t floor;   /* all below it is bedrock or cave */
    int64_t ceiling; /* all from there up is air or water */
    float lowest_water, highest_water;
} fwi_column_bounds;

fwi_column_bounds fwi_columns_bounds(const fwi_column *columns, size_t count);

/* The most samples in a small grid, and the most footings in one call. */
enum { FWI_SMALL_GRID = 9, FWI_MOST_FOOTINGS = 72 };

/* The few heights around one place, such as a tree's. */
typedef struct fwi_small_grid {
    fw_axis x, z;
    uint32_t unused; /* a bit for each height that the caller will ignore */
    float heights[FWI_SMALL_GRID];
} fwi_small_grid;

/*
 * Lists the used places of as many grids as fit into one set of points, and returns how many grids
 * that is. `out_targets` gets where each point's height belongs.
 */
uint32_t fwi_small_grids_gather(fwi_small_grid *grids, uint32_t count, fwi_points *out_points,
                                float *out_targets[FWI_MOST_POINTS]);

typedef struct fwi_column_place {
    int64_t x, z;
} fwi_column_place;

/* What a generator needs to know of a world of blocks, which is made after it. */
typedef struct fwi_block_context {
    const fw_registry *registry;
    fw_result (*parse)(const fw_registry *registry, const char *name, uint16_t *out_id,
                       fw_error *error);
    uint16_t (*match)(const fw_registry *registry, const uint8_t color[3]); /* the plain block */
    double tree_reach; /* the farthest that a scattered tree's blocks lie from its trunk */
} fwi_block_context;

typedef struct fwi_generator fwi_generator;
struct fwi_patch;

/*
 * Grids run row by row from the north-west. `cells` is at most FWI_PADDED a side, and `columns` has
 * one entry for each x and z of it.
 */
typedef struct fwi_generator_ops {
    /* Heights in metres. They lie within the generator's range even after a failure. */
    bool (*heights)(const fwi_generator *generator, const fw_axis *x, const fw_axis *z, float *out);

    /* Does `heights` for each grid, which can be much faster than a call for each. */
    bool (*small_grids)(const fwi_generator *generator, fwi_small_grid *grids, uint32_t count);

    /* 0 or less for open land, and 1 or more for deep woods. NULL if `cover` tells that. */
    void (*woods)(const fwi_generator *generator, const fw_axis *x, const fw_axis *z, float *out);

    /* Sets a patch's colours and normals from its heights and canopy. The axes span its border. */
    void (*paint)(const fwi_generator *generator, const fw_axis *x, const fw_axis *z,
                  struct fwi_patch *patch);

    /* NULL for a generator whose blocks do not lie in columns. No trees grow on such blocks. */
    bool (*columns)(const fwi_generator *generator, const fwi_cells *cells, fwi_column *out);

    /* The columns of level 0 under trees. One is not fertile if a cave has taken its top block. */
    bool (*footings)(const fwi_generator *generator, const fwi_column_place *places, uint32_t count,
                     fwi_column *out);

    /* Ground, caves, water and small plants. `columns` is ignored if the generator has none. */
    bool (*blocks)(const fwi_generator *generator, const fwi_column *columns,
                   const fwi_cells *cells, uint16_t *out);

    /* Optional. True only if the cells hold nothing but air, at their level and all finer ones. */
    bool (*is_empty)(const fwi_generator *generator, const fwi_cells *cells);

    /* Optional. A world of blocks calls it once, before it asks for any column or block. */
    fw_result (*find_blocks)(fwi_generator *generator, const fwi_block_context *context,
                             fw_error *error);

    /* Optional. Whether blocks that `may_emit_light` does not cover may emit in these cells. */
    bool (*emits_light)(const fwi_generator *generator, const fwi_cells *cells);

    /* Optional. fw_world_sites() for its structures, in a region that has been checked. */
    fw_result (*sites)(const fwi_generator *generator, fw_region region, fw_site_visitor visit,
                       void *user, fw_error *error);

    /* From here to `hold`, all are NULL in a generator that has no geography. */

    /* `heights`, and what else `out` asks for. The second takes separate places. */
    bool (*land)(const fwi_generator *generator, const fw_axis *x, const fw_axis *z,
                 const fwi_land *out);
    bool (*land_at)(const fwi_generator *generator, const fwi_points *points, const fwi_land *out);

    /* The cover of a grid. `land` has its heights, banks, widths, temperature, rain and mesas. */
    void (*cover)(const fwi_generator *generator, const fw_axis *x, const fw_axis *z,
                  const fwi_land *land, const fwi_cover *out);

    /* Visits at least the pieces that touch the region, of the rivers that are that wide. */
    bool (*river_pieces)(const fwi_generator *generator, fw_region region, float min_width,
                         fwi_river_piece_visitor visit, void *user);

    /* fw_world_rivers(), for a region that has been checked. */
    bool (*rivers)(const fwi_generator *generator, fw_region region, fw_river_visitor visit,
                   void *user);

    /*
     * The first call that meets a continent solves it, which takes about 0.1 s, and other calls
     * that need it wait. `is_ready` never waits, and tells whether the region needs no such work.
     * `prepare` does that work. A continent that has not been used for long may be dropped again.
     */
    bool (*is_ready)(const fwi_generator *generator, fw_region region);
    bool (*prepare)(const fwi_generator *generator, fw_region region);

    /* Starts or moves a hold, or ends it if `region` is NULL. It solves nothing, and never waits.
     */
    void (*hold)(const fwi_generator *generator, fwi_land_hold *hold, const fw_region *region);

    /* Adds the data that shapes the terrain and is not a key of the description. */
    uint64_t (*hash)(const fwi_generator *generator, uint64_t hash);

    void (*destroy)(fwi_generator *generator);
} fwi_generator_ops;

/* Each generator's own struct starts with this. Heights are in metres. */
struct fwi_generator {
    const fwi_generator_ops *ops;
    double min_height, max_height; /* of `heights` */
    double min_block, max_block;   /* all blocks lie between them, but for overhangs */
    double overhang;               /* the farthest that rock juts above a column's height */
    int32_t base;                  /* the height at which cell 0 starts; 0 for smooth ground */
    double tallest_structure;      /* above the ground that it stands on */
    bool may_emit_light;           /* true if its blocks may do so anywhere */
    bool places_any_block;         /* and not only those that fwi_builtin_origin() allows */
    const fw_biome_desc *biomes;   /* with their defaults; NULL without a geography */
    uint32_t biome_count;
};

/*
 * Checks the terrain of `desc`, fills in its defaults, and points its heightmap at a packed copy.
 * The generator goes on reading `desc`, which must outlive it.
 */
fw_result fwi_generator_create(fw_world_desc *desc, bool simd, fwi_generator **out_generator,
                               fw_error *error);

/* Accepts NULL. */
void fwi_generator_destroy(fwi_generator *generator);

static inline bool fwi_generator_emits(const fwi_generator *generator, const fwi_cells *cells)
{
    return generator->ops->emits_light && generator->ops->emits_light(generator, cells);
}

static inline bool fwi_height_source_is_given(const fw_height_source *source)
{
    return source->heights || source->try_heights;
}

static inline bool fwi_block_source_is_given(const fw_block_source *source)
{
    return source->blocks || source->try_blocks;
}

/* The axis through the centres of the cells, in metres. */
static inline fw_axis fwi_cells_axis(const fwi_generator *generator, const fwi_cells *cells,
                                     int axis)
{
    const double step = (double)((int64_t)1 << cells->level);
    return (fw_axis){step / 2 + (axis == 1 ? generator->base : 0), step, cells->low[axis],
                     fwi_cells_size(cells, axis)};
}

#endif
