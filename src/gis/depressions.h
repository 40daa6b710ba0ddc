/* The Earth's dry land and inland seas that lie far below the ocean. */
#ifndef FWI_DEPRESSIONS_H
#define FWI_DEPRESSIONS_H

#include <farwood/world.h>

/* Whether the world's place (x, z) is in a depression. False if the world has no known location. */
bool fwi_is_in_depression(const fw_georeference *georeference, double x, double z);

#endif
