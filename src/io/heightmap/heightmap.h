/* Heightmap files of every format, as ground in metres. */
#ifndef FWI_IO_HEIGHTMAP_H
#define FWI_IO_HEIGHTMAP_H

#include "io/heightmap/raster.h"

/* False for a world file, a save, and a missing file whose extension does not tell. */
bool fwi_is_heightmap_path(const char *path);

fw_result fwi_heightmap_load(const char *path, const fwi_heightmap_settings *settings,
                             const fw_load_desc *desc, fw_heightmap_file **out_file,
                             fw_error *error);

/* Puts the heightmap in the world, and fits the sea, the woods, the rock and the snow to it. */
void fwi_heightmap_fit_world(const fw_heightmap_file *file, fwi_settings *settings);

#endif
