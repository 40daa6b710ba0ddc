/* What grows on a world, and where. world.h has the queries, and docs/forests.md the ranges. */
#ifndef FARWOOD_TREES_H
#define FARWOOD_TREES_H

#include <farwood/model.h>

#define FW_MAX_SPECIES 64
/** Of those, the ones with a spacing of their own. */
#define FW_MAX_UNDERGROWTH 6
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

typedef struct fw_species_desc {
    const char *name;        /**< At most 63 bytes of a-z, 0-9, `_`, `-`, `:` and non-ASCII. */
    const char *shape;       /**< A built-in one. NULL selects `name`, or else an oak. */
    const fw_model *model;   /**< Replaces the shape on smooth ground. It is stood on its base. */
    const fw_voxels *voxels; /**< Replaces it among blocks, at a block a voxel. */
    double height;           /**< At scale 1. 0 selects the trees', or suits a small shape. */
    double min_scale, max_scale; /**< 0 selects the trees'. */
    double trunk_radius;         /**< At scale 1. 0 suits the shape. */
    bool passable;               /**< It has no trunk for anything to hit. */
    bool rigid;                  /**< It does not sway. */
    bool unscattered; /**< It stands only where it is listed, planted or a site's prop. */

    /** 0 competes for the trees' squares. Undergrowth has squares of this side to itself. */
    double spacing;
    double density; /**< Its weight among trees, or undergrowth's chance. 0 selects 1. */

    double clumping; /**< From 0, evenly mixed, to 1, in stands of its own. */
    double altitude; /**< From -1, most common low down, to 1, most common near the tree line. */
    fw_level lowest, highest;
    double min_slope, max_slope; /**< A `max_slope` of 0 selects 90. */
} fw_species_desc;

/** Clearings with props in a ring, such as camps. At most one lies in each square of a grid. */
typedef struct fw_site_desc {
    const char *name;
    double spacing;      /**< 0 selects 1000. */
    double chance;       /**< 0 selects 0.5. */
    double radius;       /**< 0 selects 20. */
    double max_slope;    /**< At its middle. 0 selects 12. */
    const char *center;  /**< The species that stands in the middle, or NULL. */
    const char *ring;    /**< The one that stands around it, facing in, or NULL. */
    uint32_t ring_count; /**< 0 selects 5. */
} fw_site_desc;

/** A world keeps its place to 2 cm, its yaw to 1.5 degrees and its scale to 0.5%. */
typedef struct fw_listed_tree {
    double x, z;
    fw_level y;       /**< Of its foot, within 60 m of the ground. Absent, it stands on that. */
    uint32_t species; /**< Its number among the world's. */
    double yaw;
    double scale;   /**< From 0.1 to 10. 0 selects 1. */
    uint32_t alias; /**< Its number among the list's, from 1, in place of `species`; or 0. */
} fw_listed_tree;

/** A species with only a name of its own, so that an inventory's thousands share a few looks. */
typedef struct fw_species_alias {
    const char *name; /**< Any line of UTF-8. */
    uint32_t species; /**< The number of the world's species that it looks and behaves like. */
} fw_species_alias;

/** A function and not an array, so that millions of trees need never be in memory unpacked. */
typedef struct fw_tree_list {
    /**
     * Gives tree number `index`, or false, which fails with FW_ERROR_FILE. It is called only while
     * a world is created, in order, in more than one pass.
     */
    bool (*read)(void *user, uint64_t index, fw_listed_tree *out);
    void *user;
    uint64_t count;
    const fw_species_alias *aliases;
    uint32_t alias_count;
} fw_tree_list;

/** At most one tree stands in each square of a grid, and each square rolls its own dice. */
typedef struct fw_trees_desc {
    double density;    /**< A factor on the chance of all that is scattered. 0 gives none. */
    double spacing;    /**< Side of a square. 0 selects 8. */
    double margin;     /**< The share of a square's side that trunks avoid at each edge. */
    double min_chance; /**< Of a tree in a square, on open ground. */
    double max_chance; /**< And in the thick of a wood. 0 selects 0.95. */
    double patch_size; /**< Wavelength of the noise that lays out the woods. 0 selects 600. */
    uint32_t octaves;  /**< Of that noise. 0 selects 3. */
    fw_level lowest, highest; /**< Limits on the ground's height. No tree stands in the sea. */
    double thinning;          /**< Woods thin out over this many metres below `highest`. */
    double max_slope;         /**< 0 selects 90. */
    double clearing;          /**< Radius of a treeless circle around the origin. */
    double height;            /**< Of a tree at scale 1. 0 selects 14. */
    double min_scale;         /**< 0 selects 0.8. */
    double max_scale;         /**< 0 selects 1.4. */

    const fw_species_desc *species; /**< With none: pine, oak and birch, and cactus among blocks. */
    uint32_t species_count;
    const fw_model *model;   /**< For each species of tree that has no model of its own. */
    const fw_voxels *voxels; /**< Likewise. */
    /** Lies over the world's bounds, north up. Its green, from 0 to 255, scales the chance. */
    fw_image mask;
    const fw_site_desc *sites;
    uint32_t site_count;
    fw_tree_list list; /**< They stand beside those that are scattered. */
} fw_trees_desc;

/** The name of built-in shape number `index`, or NULL past the last. Threads: any. */
FW_API const char *fw_tree_shape_name(uint32_t index);

#endif
