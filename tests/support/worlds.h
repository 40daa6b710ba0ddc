/* Descriptions that the tests share. They need no file, so they work with the core alone. */
#ifndef WORLDS_H
#define WORLDS_H

#include <farwood/farwood.h>

fw_world_desc wooded_mountains(void);
fw_world_desc faceted_island(void);

/* A rough heightmap of 40 by 31 samples, with cells that are neither square nor round numbers. */
fw_world_desc surveyed_land(void);

/* Level at 0 to the west and at 1,000 m to the east, with a ragged cliff between. */
fw_world_desc great_cliff(void);

/* Small and steep, so that coasts, woods, biomes, cliffs and caves all lie near the origin. */
fw_world_desc rugged_blocks(void);

/* Grass with its top at 0, and stone beneath. */
fw_world_desc flat_blocks(void);

/* These have every part that a description can. They are in rich_worlds.c. */
fw_world_desc rich_smooth(void);
fw_world_desc rich_blocks(void);
fw_world_desc rich_land(void);     /* generator 2, with rows in each table */
fw_world_desc shaped_blocks(void); /* the parts of block types that release 1 lacked */

fw_camera camera_at(double x, double y, double z, double yaw, double pitch);

#endif
