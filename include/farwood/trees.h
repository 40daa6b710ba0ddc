/* What grows on a world, and where. world.h has the queries.
 * docs/reference/world-files.md gives the range of each field. */
#ifndef FARWOOD_TREES_H
#define FARWOOD_TREES_H

#include <farwood/model.h>

#define FW_MAX_SPECIES 64
/** The most species that may have a spacing of their own. */
#define FW_MAX_UNDERGROWTH 10
#define FW_MAX_SITE_KINDS 8
#define FW_MAX_LISTED_TREES 200000000
#define FW_MAX_ALIASES 65535
/** Bytes in the name of an alias. */
#define FW_MAX_ALIAS_NAME 255

/** A height in metres that may be absent, as it is when zeroed. */
typedef struct fw_level {
    bool enabled;
    double height;
} fw_level;

/** What rays, movers and bodies meet of a species on smooth ground. */
typedef enum fw_collision {
    /** A mesh if it has a model that is no plant, such as a house or a rock. Otherwise a trunk. */
    FW_COLLISION_AUTO = 0,
    FW_COLLISION_TRUNK = 1,
    FW_COLLISION_BOX = 2, /**< Around its whole model, and turned with it. */
    FW_COLLISION_MESH = 3 /**< The triangles of its model's full tier. */
} fw_collision;

typedef struct fw_species_desc {
    const char *name; /**< At most 63 bytes of a-z, 0-9, `_`, `-`, `:` and non-ASCII. */
    /** A built-in shape. NULL selects the one called `name`, or else an oak. */
    const char *shape;
    const fw_model *model;   /**< Replaces the shape on smooth ground. */
    const fw_voxels *voxels; /**< Replaces the shape among blocks, with a block for each voxel. */
    /** At scale 1. 0 selects `trees.height`, or less for a small shape. */
    double height;
    double min_scale, max_scale; /**< 0 selects those of fw_trees_desc. */
    double trunk_radius;         /**< At scale 1. 0 suits the shape. */
    bool passable;               /**< Nothing hits it, whatever its `collision`. */
    bool rigid;                  /**< It does not sway. */
    bool unscattered; /**< It stands only where it is listed, planted or a site's prop. */

    /**
     * With 0 the species is a tree, and competes with other trees for their squares. Any other
     * value makes it undergrowth, with its own grid of squares of that side.
     */
    double spacing;
    /** A tree's weight among the trees, or undergrowth's chance in a square. 0 selects 1. */
    double density;

    double clumping; /**< From 0, evenly mixed, to 1, in stands of its own. */
    double altitude; /**< From -1, most common low down, to 1, most common near the tree line. */
    fw_level lowest, highest;
    double min_slope, max_slope; /**< A `max_slope` of 0 selects 90. */
    fw_collision collision;
} fw_species_desc;

/** Clearings with props in a ring, such as camps. At most one lies in each square of a grid. */
typedef struct fw_site_desc {
    const char *name;
    double spacing;      /**< 0 selects 1000. */
    double chance;       /**< 0 selects 0.5. */
    double radius;       /**< 0 selects 20. */
    double max_slope;    /**< The steepest ground at its middle, in degrees. 0 selects 12. */
    const char *center;  /**< The species that stands in the middle, or NULL. */
    const char *ring;    /**< The species that stands in a ring, facing in, or NULL. */
    uint32_t ring_count; /**< 0 selects 5. */
} fw_site_desc;

/**
 * One tree of a list. A world rounds its place to 2 cm, its yaw to 1.5 degrees and its scale to
 * 0.5%.
 */
typedef struct fw_listed_tree {
    double x, z;
    /** The height of its foot, within 60 m of the ground. If absent, it is on the ground. */
    fw_level y;
    uint32_t species; /**< An index into the world's species. */
    double yaw;
    double scale; /**< From 0.1 to 10. 0 selects 1. */
    /** An index into the list's aliases, from 1, which replaces `species`; or 0. */
    uint32_t alias;
} fw_listed_tree;

/**
 * Another name for a species, so that the thousands of names in an inventory can share a few
 * models.
 */
typedef struct fw_species_alias {
    const char *name; /**< Any line of UTF-8. */
    uint32_t species; /**< The number of the world's species that it looks and behaves like. */
} fw_species_alias;

/**
 * A list of trees. It is read through a function, so that millions need never be in memory
 * unpacked.
 */
typedef struct fw_tree_list {
    /**
     * Writes tree number `index`. Returning false makes fw_world_create() fail with FW_ERROR_FILE.
     * It is called only while a world is created, in order of index, in more than one pass.
     */
    bool (*read)(void *user, uint64_t index, fw_listed_tree *out);
    void *user;
    uint64_t count;
    const fw_species_alias *aliases;
    uint32_t alias_count;
} fw_tree_list;

/**
 * How trees are scattered. At most one stands in each square of a grid, by a chance that depends on
 * that square alone.
 */
typedef struct fw_trees_desc {
    double density;    /**< Scales the chance of all trees and undergrowth. 0 gives none. */
    double spacing;    /**< Side of a square. 0 selects 8. */
    double margin;     /**< The share of a square's side that trunks avoid at each edge. */
    double min_chance; /**< The chance of a tree in a square of open land. */
    double max_chance; /**< The chance in the thick of a wood. 0 selects 0.95. */
    double patch_size; /**< Wavelength of the noise that lays out the woods. 0 selects 600. */
    uint32_t octaves;  /**< Of that noise. 0 selects 3. */
    fw_level lowest, highest; /**< Limits on the ground's height. No tree stands in the sea. */
    double thinning;          /**< Woods thin out over this many metres below `highest`. */
    double max_slope;         /**< 0 selects 90. */
    double clearing;          /**< Radius of a treeless circle around the origin. */
    double height;            /**< Of a tree at scale 1. 0 selects 14. */
    double min_scale;         /**< 0 selects 0.8. */
    double max_scale;         /**< 0 selects 1.4. */

    /** With none: pine, oak and birch, and cactus among blocks; or all that generator 2 grows. */
    const fw_species_desc *species;
    uint32_t species_count;
    const fw_model *model;   /**< The default for species of tree that have none. */
    const fw_voxels *voxels; /**< The default among blocks. */
    /** An image over the world's bounds, north up. Its green, from 0 to 255, scales the chance. */
    fw_image mask;
    const fw_site_desc *sites;
    uint32_t site_count;
    fw_tree_list list; /**< Trees to add to the scattered ones. */
} fw_trees_desc;

/** The name of built-in shape number `index`, or NULL past the last. Threads: any. */
FW_API const char *fw_tree_shape_name(uint32_t index);

#endif
