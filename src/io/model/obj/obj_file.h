/* Wavefront OBJ files. They are read here because tinyobjloader would need its input rewritten: it
 * always takes three numbers after a map's -s or -o, so "map_Kd -s 4 4 t.png" loses its image. */
#ifndef FWI_OBJ_FILE_H
#define FWI_OBJ_FILE_H

#include "io/model/model_soup.h"

/* Fills a soup that has only its path and its `load`. */
fw_result fwi_obj_read(fwi_soup *soup, fw_error *error);

#endif
