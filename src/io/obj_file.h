/* Wavefront OBJ files. */
#ifndef FWI_OBJ_FILE_H
#define FWI_OBJ_FILE_H

#include "io/model_soup.h"

/* Fills a soup that has only its path and its `load`. */
fw_result fwi_obj_read(fwi_soup *soup, fw_error *error);

#endif
