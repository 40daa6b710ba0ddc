/* What lies where: water, rivers, biomes and materials. Threads: any. */
#ifndef FARWOOD_GEOGRAPHY_H
#define FARWOOD_GEOGRAPHY_H

#include <farwood/world.h>

typedef enum fw_water_kind {
    FW_WATER_NONE = 0,
    FW_WATER_SEA = 1,
    FW_WATER_LAKE = 2,
    FW_WATER_RIVER = 3
} fw_water_kind;

/** The water over one place on the map. All is 0 where the kind is FW_WATER_NONE. */
typedef struct fw_water {
    fw_water_kind kind;
    double level; /**< The height of its surface. */
    double depth;
    fw_vec3 flow; /**< Metres a second. It is level, and zero except in a river. */
} fw_water;

/**
 * Finds the water at a place, with the edits. Among blocks that is the column's highest water,
 * unless it lies in a cave.
 */
FW_API fw_result fw_world_water(const fw_world *world, double x, double z, fw_water *out_water,
                                fw_error *error);

/**
 * Gives the levels of rivers and lakes over a grid of smooth ground, laid out as fw_world_ground()
 * does. A level is -INFINITY where the ground is dry, or is only under the sea.
 */
FW_API fw_result fw_world_water_levels(const fw_world *world, const fw_axis *x, const fw_axis *z,
                                       float *out_levels, fw_error *error);

/** A stretch of river, from a source or a confluence to the next confluence or the sea. */
typedef struct fw_river {
    uint64_t id;           /**< Never 0, and the same on every machine. */
    uint64_t into;         /**< The stretch that it flows into, or 0 at the sea. */
    double width;          /**< At its lower end. */
    double catchment;      /**< The area that drains through its lower end, in square metres. */
    const fw_vec3 *points; /**< The middle of the water's surface, downstream. */
    uint32_t point_count;  /**< At least 2. The last point is the first of `into`. */
} fw_river;

/** `river` and its points are valid during the call. Return false to stop. */
typedef bool (*fw_river_visitor)(void *user, const fw_river *river);

/** The longest side of a region whose rivers can be listed, in metres. */
#define FW_MAX_RIVER_REGION 1000000.0

/**
 * Visits, whole, each stretch of generated river that touches `region`. A stretch goes on through
 * the lakes on its way. Only generator 2 has rivers.
 */
FW_API fw_result fw_world_rivers(const fw_world *world, fw_region region, fw_river_visitor visit,
                                 void *user, fw_error *error);

/**
 * The name of the biome at a place, which lasts as long as the world. Edits do not change it.
 * Generator 1 has no table of biomes, and gives the built-in name that best describes its ground;
 * a host's own blocks are "none". NULL if the place is out of range, or the terrain failed.
 */
FW_API const char *fw_world_biome(const fw_world *world, double x, double z);

/** The longest side of a map or a grid under generator 2, in metres. Its continents are solved. */
#define FW_MAX_MAPPED_REGION 5000000.0

/** The longest side of a region that can be prepared, in metres. */
#define FW_MAX_PREPARED_REGION 100000.0

/**
 * Tells whether queries and edits in `region` would run without first solving a continent, which
 * takes a few tenths of a second. It never waits. Views, servers and clients see to this for
 * themselves. Ask before you query a far place from a thread that must not stall.
 *
 * Always true under generator 1. False for a region that fw_world_prepare() would refuse.
 */
FW_API bool fw_world_is_ready(const fw_world *world, fw_region region);

/**
 * Solves the continents that `region` needs, on the calling thread. The world keeps those that a
 * view, a server or a client is on, and some that were used lately. Any other may be dropped, and
 * is solved again by the next query.
 */
FW_API fw_result fw_world_prepare(const fw_world *world, fw_region region, fw_error *error);

/**
 * The name of the strongest material at a place, under any water or trees. It lasts as long as the
 * world. NULL among blocks, if the place is out of range, or if the query fails.
 */
FW_API const char *fw_world_material(const fw_world *world, double x, double z);

#endif
