/* Wavefront OBJ files. They are read here because tinyobjloader would need its input rewritten: it
 * always takes three numbers after a map's -s or -o, so "map_Kd -s 4 4 t.png" loses its image. */
#ifndef FWI_OBJ_FILE_H
#define FWI_OBJ_FILE_H

#include "io/model/builder.h"

/* Adds the file's triangles to a builder in which only `path` and `load` are set. */
fw_result fwi_obj_read(fwi_model_builder *builder, fw_error *error);

#endif
