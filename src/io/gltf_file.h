/* An open glTF 2 file: its JSON, which cJSON parses, and its objects by number. */
#ifndef FWI_GLTF_FILE_H
#define FWI_GLTF_FILE_H

#include "base/memory.h"
#include "io/file.h"
#include "io/load.h"

#include <cJSON.h>

typedef enum fwi_gltf_kind {
    FWI_GLTF_ACCESSOR,
    FWI_GLTF_BUFFER,
    FWI_GLTF_BUFFER_VIEW,
    FWI_GLTF_IMAGE,
    FWI_GLTF_MATERIAL,
    FWI_GLTF_MESH,
    FWI_GLTF_NODE,
    FWI_GLTF_SAMPLER,
    FWI_GLTF_SCENE,
    FWI_GLTF_SKIN,
    FWI_GLTF_TEXTURE,
    FWI_GLTF_KINDS
} fwi_gltf_kind;

/* An element of one of the file's top-level arrays. */
typedef struct fwi_gltf_object {
    const cJSON *json;
    uint32_t index;
    void *decoded; /* what was made of it at its first use; freed with the file */
    size_t decoded_size;
} fwi_gltf_object;

typedef struct fwi_gltf_bytes {
    const uint8_t *data;
    size_t size;
} fwi_gltf_bytes;

/* A function that takes this and returns false or NULL has set `result` and the error. */
typedef struct fwi_gltf {
    const char *path;
    const fw_load_desc *load;
    fw_error *error;
    fw_result result;

    fwi_contents file;
    fwi_gltf_bytes binary_chunk; /* of a .glb */
    cJSON *json;
    fwi_gltf_object *objects[FWI_GLTF_KINDS];
    uint32_t counts[FWI_GLTF_KINDS];
} fwi_gltf;

/* Yields false. The format is a literal with at least one argument, and the path goes before it. */
#define FWI_GLTF_FAIL(gltf, code, format, ...)                                                     \
    ((gltf)->result = FWI_FAIL((gltf)->error, code, "%s: " format, (gltf)->path, __VA_ARGS__),     \
     false)

/* `gltf` starts zeroed but for its first three fields, and is closed even after a failure. */
bool fwi_gltf_open(fwi_gltf *gltf);
void fwi_gltf_close(fwi_gltf *gltf);

/* The object whose number the JSON value `reference` is. */
fwi_gltf_object *fwi_gltf_find(fwi_gltf *gltf, fwi_gltf_kind kind, const cJSON *reference);

/* Zeroed memory, which the caller frees. */
void *fwi_gltf_allocate(fwi_gltf *gltf, size_t size);

/* These take NULL, or JSON of another type, as if the member were absent. */

static inline const cJSON *fwi_json_member(const cJSON *object, const char *name)
{
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

static inline const cJSON *fwi_json_extension(const cJSON *object, const char *name)
{
    return fwi_json_member(fwi_json_member(object, "extensions"), name);
}

/* Empty if it is absent. */
const char *fwi_json_string(const cJSON *object, const char *name);

double fwi_json_number(const cJSON *object, const char *name, double absent);

/* Overwrites as many of `count` values as the array has. */
void fwi_json_numbers(const cJSON *object, const char *name, double *values, int count);

/* A count, offset or code: 0 if it is absent, and UINT32_MAX if it is out of range. */
uint32_t fwi_json_size(const cJSON *object, const char *name);

#endif
