/* Works out which edits a view needs, for a world that gets them from a server. */
#ifndef FWI_VIEW_AREA_H
#define FWI_VIEW_AREA_H

#include "view/layers/blocks/chunks.h"
#include "view/layers/forest.h"
#include "world/areas.h"

/* Call these after an update. `camera` is the focus, with its defaults filled in. */

fwi_area fwi_area_of_blocks(const fwi_chunks *chunks, const fwi_streamer *streamer,
                            const fwi_focus *focus, const fw_camera *camera);

fwi_area fwi_area_of_ground(const fwi_terrain *terrain, const fwi_forest *forest,
                            const fw_view_desc *desc, const fwi_streamer *streamer,
                            const fwi_focus *focus, const fw_camera *camera);

#endif
