/* Opens a model and its companion files. */
#ifndef FWI_MODEL_SOURCE_H
#define FWI_MODEL_SOURCE_H

#include <farwood/model_files.h>

#include "io/file.h"

struct aiScene;

typedef struct fwi_model_path {
    char text[4096];
} fwi_model_path;

/* Reads a whole file within FW_MAX_MODEL_FILE_BYTES. The caller frees the bytes. */
fw_result fwi_model_read(const char *path, const fw_allocator *allocator,
                         fwi_contents *out_contents, fw_error *error);

/* Turns %20 and the like into bytes, and backslashes into slashes, unless the file exists. */
void fwi_model_unescape(char *path);

/* Gives a scene of triangles, lines and points, for aiReleaseImport(), and its last MTL file. */
fw_result fwi_model_import(const char *path, const fw_load_desc *load,
                           const struct aiScene **out_scene, fwi_model_path *out_library,
                           fw_error *error);

#endif
