/*
 * A world is a pure function of its description, plus the edits of edit.h. Its queries need no
 * camera.
 *
 * docs/reference/world-files.md gives the range of each field, under the key of the same name.
 */
#ifndef FARWOOD_WORLD_H
#define FARWOOD_WORLD_H

#include <farwood/base.h>
#include <farwood/blocks.h>
#include <farwood/land.h>
#include <farwood/noise.h>
#include <farwood/trees.h>

/** Samples along one side of a heightmap. */
#define FW_MAX_HEIGHTMAP_SIDE 32768
/** No ground is farther than this above or below 0, in metres. */
#define FW_MAX_HEIGHT 1048576.0
/** Blocks that one call may read or edit. */
#define FW_MAX_BOX_BLOCKS 1073741824

/**
 * Worlds share no state. Queries and edits may run on any number of threads at once. They, and the
 * jobs of a view, need up to 128 kB of stack.
 *
 * A query fails if it meets a damaged record of a save, if the host's terrain callback fails, if
 * there is no memory for a continent, or if the world is NULL. A query that returns no fw_result
 * then gives NaN, FW_NO_BLOCK, 0 or NULL.
 */
typedef struct fw_world fw_world;

typedef enum fw_ground { FW_GROUND_SMOOTH = 0, FW_GROUND_BLOCKS = 1 } fw_ground;

typedef enum fw_terrain_shape {
    FW_SHAPE_MOUNTAINS = 0, /**< Ranges, valleys, lake basins and coasts. */
    FW_SHAPE_HILLS = 1,     /**< Plain octaves of noise. */
    /** A classic fractal. Of the fields for hills, it uses only `gain`. */
    FW_SHAPE_DIAMOND_SQUARE = 2
} fw_terrain_shape;

typedef enum fw_shading {
    FW_SHADING_SMOOTH = 0,
    FW_SHADING_FLAT = 1 /**< One colour and one normal for each triangle. */
} fw_shading;

typedef struct fw_terrain_desc {
    fw_terrain_shape shape;
    double cell_size; /**< Side of the finest cells. 0 selects 2. A heightmap brings its own. */
    /** Width of the largest landforms. 0 selects 7000, 800 or 2048, by shape. */
    double wavelength;
    double amplitude; /**< Height of the largest forms. 0 selects 3000, 80 or 1000. */
    double base;      /**< Added to every generated height. */
    double cliffs;    /**< Breaks some generated slopes into steps of this height. */
    bool island;      /**< Sinks the ground towards the rim of a world that has a size. */

    fw_noise_kind noise; /**< This and the next three fields are for hills only: see fw_noise. */
    uint32_t octaves;    /**< 0 selects 6. */
    double gain;         /**< 0 selects 0.5. */
    bool ridges;

    fw_shading shading;
    fw_level rock_line; /**< The ground is bare rock above this height. */
    fw_level snow_line;
} fw_terrain_desc;

/** The paints of smooth ground, in sRGB. An alpha of 0 selects the built-in one. */
typedef struct fw_materials {
    uint8_t grass[4], dry_grass[4], forest_floor[4], rock[4], sand[4], snow[4];
    /** Colours of water. `deeps` also fills the view under water. */
    uint8_t shallows[4], deeps[4];
} fw_materials;

/** Heights packed without loss, in less memory than floats take. They never change. */
typedef struct fw_packed_heights fw_packed_heights;

/** Measured heights, centred on the origin. The ground passes through every sample. */
typedef struct fw_heightmap {
    const float *heights;   /**< Metres, row by row from the north-west; or NULL. */
    uint32_t width, height; /**< Samples from west to east and north to south; at least 2. */
    double cell_x, cell_z;  /**< Metres between samples. */
    /**
     * Used if `heights` is NULL, as it is in a heightmap from a loader or from
     * fw_world_description(). A world with the same allocator shares these heights instead of
     * copying them, and keeps them alive.
     */
    const fw_packed_heights *packed;
} fw_heightmap;

/**
 * Copies the `width` heights of a row, whether packed or not. Returns false if there is no such
 * row. Threads: any.
 */
FW_API bool fw_heightmap_row(const fw_heightmap *map, uint32_t row, float *out);

/** The host's own terrain. */
typedef struct fw_height_source {
    /**
     * Fills `out[j * x->count + i]` with the height at coordinate `i` of `x` and `j` of `z`.
     *
     * A place must always get the same height, whatever the step. Any thread that uses the world
     * or a view of it calls this, several at once, also for places beyond the world's bounds.
     */
    void (*heights)(void *user, const fw_axis *x, const fw_axis *z, float *out);
    void *user;
    /** Heights are clamped to this range, and a tight one speeds up rays. Both 0 select ±16384. */
    double min_height, max_height;
    /**
     * Give this in place of `heights` if it can fail, as a read from a disk or a network can. After
     * it returns false, `out` is ignored and nothing is cached. The call that needed the heights
     * fails with FW_ERROR_TERRAIN, and a view asks again at its next update.
     */
    bool (*try_heights)(void *user, const fw_axis *x, const fw_axis *z, float *out);
    /**
     * Optional. Return true only if the region has no land: all of it lies at `min_height`. Its
     * heights are then not asked for. False is always safe. Threads: as for `heights`.
     */
    bool (*is_empty)(void *user, fw_region region);
} fw_height_source;

/** Bytes in the text of a coordinate system, with its zero. */
#define FW_MAX_SYSTEM_TEXT 2048

/**
 * Where on Earth a world lies. It changes no query and no fingerprint.
 *
 * The world's place (x, z) has the map coordinates `origin + x * east + z * south`. Each pair is an
 * easting and a northing, or a longitude and a latitude.
 */
typedef struct fw_georeference {
    bool placed;     /**< If false, the other fields are zero. */
    bool in_degrees; /**< Map coordinates are longitude and latitude. */
    double origin[2], east[2], south[2];
    /** The coordinate system: "EPSG:32632", a PROJ string or WKT. Empty if the map names none. */
    char system[FW_MAX_SYSTEM_TEXT];
    bool located;               /**< `latitude` and `longitude` are known. */
    double latitude, longitude; /**< Of the origin, in degrees on WGS 84. */
} fw_georeference;

typedef struct fw_world_desc {
    uint64_t seed;      /**< 0 is a seed like the others. */
    uint32_t generator; /**< A version's output never changes. 0 selects 1. */
    fw_ground ground;
    double size; /**< Side of the bounds, a square around the origin. 0 is endless. */
    fw_level sea_level;
    fw_terrain_desc terrain;
    fw_heightmap heightmap;  /**< If given, replaces the generated shape and sets the bounds. */
    fw_height_source source; /**< If given, replaces the generated shape. */
    fw_trees_desc trees;
    fw_blocks_desc blocks;  /**< For FW_GROUND_BLOCKS. */
    fw_allocator allocator; /**< Serves the world and its views. */
    fw_logger logger;       /**< Hears of missing textures, and on any thread of damaged records. */
    bool no_simd;           /**< Uses the portable kernels. The results are the same. */
    /** Memory for undo; the oldest steps are dropped beyond it. 0 selects 32. */
    uint32_t undo_mb;
    /** Memory for edits; saved ones are unloaded beyond it. 0 selects 256. */
    uint32_t edit_mb;
    fw_materials materials;
    fw_georeference georeference;
    fw_land_desc land;
} fw_world_desc;

/**
 * Creates a world, which the caller releases with fw_world_destroy().
 *
 * `desc` is copied, with its arrays, names and atlas; NULL selects every default. On failure
 * `*out_world` is NULL. Threads: any.
 */
FW_API fw_result fw_world_create(const fw_world_desc *desc, fw_world **out_world, fw_error *error);

/**
 * Destroy its views, colliders and server first. Otherwise the logger is told, fw_view_update()
 * fails, and the world's memory is freed with the last of them. For a world that a save or a client
 * owns, this only tells the logger. Accepts NULL.
 */
FW_API void fw_world_destroy(fw_world *world);

/** Returns the description with its defaults filled in. It lives as long as the world. */
FW_API const fw_world_desc *fw_world_description(const fw_world *world);

/**
 * Hashes the description, the heightmap and samples of the generated terrain, but not colours or
 * edits. Returns 0 if the host's terrain callback fails, or a continent finds no memory.
 */
FW_API uint64_t fw_world_fingerprint(const fw_world *world);

/**
 * Like fw_world_fingerprint(), for the shape of the ground alone. Worlds that differ only in trees,
 * plants, block types or looks share this hash, so the edits of one suit the other.
 */
FW_API uint64_t fw_world_terrain_fingerprint(const fw_world *world);

/**
 * Returns false for an endless world. Scattered trees end at the bounds, but the ground goes on.
 */
FW_API bool fw_world_bounds(const fw_world *world, fw_region *out_bounds);

typedef struct fw_spawn {
    fw_vec3 position; /**< Where the eye is: clear of the ground and the trees. */
    double yaw;       /**< 0 looks north, 90 east. */
    double pitch;     /**< Negative looks down. */
} fw_spawn;

/**
 * Searches for a place in the air with a good view, which takes some milliseconds. fw_mover_place()
 * finds ground to stand on under it. Under generator 2 the seed picks the kind of scene, and the
 * first continent is solved if need be. The position is NaN if the host's terrain callback fails,
 * or if generator 2 finds no memory.
 */
FW_API fw_spawn fw_world_spawn(const fw_world *world);

/**
 * Returns the height of the ground at a place, in metres. NaN if a coordinate is NaN or out of
 * range.
 *
 * On smooth ground this is the height of the finest mesh. Among blocks it is the top of the highest
 * solid block that is not part of a generated tree, or the bottom of the world if the column has no
 * such block. A slab or another shape counts with the boxes that it has at that very place.
 */
FW_API double fw_world_height(const fw_world *world, double x, double z);

/**
 * Samples the ground on a grid, row by row from the north-west. Either array may be NULL.
 *
 * Among blocks, and at the corners of smooth ground's cells, the heights equal those of
 * fw_world_height(). Between corners they follow the curved terrain, which the cells' triangles
 * only approximate. `out_rgba` gets the unlit paint of smooth ground, 4 bytes a place, with the
 * colour of the woods where places are far apart. Steps are at least 0.001.
 */
FW_API fw_result fw_world_ground(const fw_world *world, const fw_axis *x, const fw_axis *z,
                                 float *out_heights, uint8_t *out_rgba, fw_error *error);

/**
 * Returns the table of block types, which lives as long as the world. It is empty if the ground is
 * smooth.
 */
FW_API const fw_registry *fw_world_registry(const fw_world *world);

/**
 * Looks up a block by name, with or without a state: `planks_stairs[facing=east,half=top]`. Keys
 * that are left out take their defaults. Returns false, and gives air, if there is no such block.
 */
FW_API bool fw_world_find_block(const fw_world *world, const char *name, uint16_t *out_id);

/** Like fw_world_find_block(), but fails with FW_ERROR_NOT_FOUND and says what is unknown. */
FW_API fw_result fw_world_parse_block(const fw_world *world, const char *name, uint16_t *out_id,
                                      fw_error *error);

/**
 * Returns one block: air beyond the limits, and air if the ground is smooth. For many blocks,
 * fw_world_blocks() is far faster.
 */
FW_API uint16_t fw_world_block(const fw_world *world, fw_block_place place);

/** Reads a box of blocks into the caller's array, in the layout of fw_volume. */
FW_API fw_result fw_world_blocks(const fw_world *world, fw_block_box box, uint16_t *out_blocks,
                                 fw_error *error);

typedef struct fw_tree {
    uint64_t id; /**< Never 0, unique among standing trees, and the same on every machine. */
    const char *species; /**< The name of its species or alias. Lives as long as the world. */
    fw_vec3 position;    /**< The foot of the trunk: on block ground, or 15 cm below smooth. */
    double yaw;
    double scale;
    double height;
    double trunk_radius; /**< 0 if it is passable. */
    bool fixture; /**< Undergrowth or a site's prop, which cannot be felled or found by its id. */
    /** The species that it is drawn as. Differs from `species` only for an alias. */
    const char *look;
} fw_tree;

/**
 * `tree` is valid during the call. Return false to stop. The visits show no edit made meanwhile.
 */
typedef bool (*fw_tree_visitor)(void *user, const fw_tree *tree);

/** Visits each tree whose trunk is in `region`, in a repeatable order. */
FW_API fw_result fw_world_trees(const fw_world *world, fw_region region, fw_tree_visitor visit,
                                void *user, fw_error *error);

/** Like fw_world_trees(), for undergrowth: the species that have a spacing of their own. */
FW_API fw_result fw_world_undergrowth(const fw_world *world, fw_region region,
                                      fw_tree_visitor visit, void *user, fw_error *error);

/** Finds a tree by its id. Fails with FW_ERROR_NOT_FOUND if no such tree is standing. */
FW_API fw_result fw_world_tree(const fw_world *world, uint64_t id, fw_tree *out_tree,
                               fw_error *error);

/**
 * Returns the model of a species or an alias, which is 1 tall, stands on the origin, and lives as
 * long as the world. NULL among blocks, and for a name that the world lacks.
 */
FW_API const fw_model *fw_world_model(const fw_world *world, const char *species);

typedef struct fw_site {
    uint64_t id;      /**< A hash of its kind and square, to keep your own data under. */
    const char *kind; /**< Lives as long as the world. */
    fw_vec3 position; /**< Its middle, on the ground; or that of a structure's lowest face. */
    double radius;
    double yaw; /**< How far a structure's model is turned: 0, 90, 180 or 270. */
} fw_site;

/** `site` is valid during the call. Return false to stop. */
typedef bool (*fw_site_visitor)(void *user, const fw_site *site);

/** Visits each site and structure whose middle is in `region`. fw_world_trees() lists props. */
FW_API fw_result fw_world_sites(const fw_world *world, fw_region region, fw_site_visitor visit,
                                void *user, fw_error *error);

/** The largest radius of a swept sphere or a body, in metres. */
#define FW_MAX_RADIUS 16.0

typedef struct fw_ray {
    fw_vec3 origin;
    fw_vec3 direction; /**< Of any length but 0. */
    /**
     * The length, up to FW_MAX_DISTANCE. A longer ray takes more time. With 0 the ray may start at
     * any height, and ends once it has gone FW_MAX_DISTANCE across the map at heights where the
     * world has anything.
     */
    double max_distance;
    bool no_trees; /**< Passes through generated trees. */
    /**
     * 0 casts a thin ray. A radius from 0.001 to FW_MAX_RADIUS sweeps a sphere, which allocates
     * memory during the call. The hit's `distance` is then how far the centre went, and its
     * `position` is the point that was touched. A sphere that starts overlapping something hits at
     * once, unless it is moving out.
     */
    double radius;
    /** A thin ray also hits visible passable blocks that are no liquid: plants and torches. */
    bool hits_passable;
    /** A thin ray also hits liquids, at their level, unless it starts in one. */
    bool hits_liquids;
    /** Passes through trunks, but not through trees that are solid as blocks, boxes or meshes. */
    bool no_trunks;
} fw_ray;

typedef enum fw_hit_kind {
    FW_HIT_NONE = 0,
    FW_HIT_GROUND = 1,
    FW_HIT_TREE = 2,
    FW_HIT_BLOCK = 3,
    FW_HIT_PROP = 4,   /**< One that the host has added. */
    FW_HIT_PLAYER = 5, /**< Only a server's or a client's ray hits these two. */
    FW_HIT_ENTITY = 6,
    FW_HIT_WATER = 7 /**< The surface of the sea, a river or a lake, over smooth ground. */
} fw_hit_kind;

typedef struct fw_hit {
    fw_hit_kind kind; /**< With FW_HIT_NONE the rest is zero. */
    fw_vec3 position;
    fw_vec3 normal; /**< Of length 1, pointing out of what was hit. */
    double distance;
    uint64_t tree;        /**< The id of the tree, if one was hit. */
    fw_block_place place; /**< The block that was hit. Add the normal to build on it. */
    uint16_t block;
    bool fixture;    /**< The tree is undergrowth or a prop, as in fw_tree. */
    uint32_t player; /**< These three are the ids of what was hit, or 0. */
    uint64_t entity, prop;
} fw_hit;

/**
 * Finds where a ray first crosses smooth ground, from either side, or enters a trunk, a solid
 * block or a prop. From inside a solid block or a box it hits at once.
 */
FW_API fw_result fw_world_ray(const fw_world *world, const fw_ray *ray, fw_hit *out_hit,
                              fw_error *error);

/** Paints a shaded map, north up, into `width * height * 4` bytes of RGBA. */
FW_API fw_result fw_world_map(const fw_world *world, fw_region region, uint32_t width,
                              uint32_t height, uint8_t *out_rgba, fw_error *error);

#endif
