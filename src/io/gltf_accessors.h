/* The numbers of a glTF file's accessors, whichever way they are stored. */
#ifndef FWI_GLTF_ACCESSORS_H
#define FWI_GLTF_ACCESSORS_H

#include "io/gltf_file.h"

/* Indices are floats too: every one within the limit on elements is exact. */
typedef struct fwi_gltf_array {
    const float *values; /* last as long as the file is open */
    uint32_t count;      /* of elements */
    uint32_t width;      /* numbers in an element */
} fwi_gltf_array;

/* Its elements must have at least `least_width` numbers. A NULL reference gives an empty array. */
bool fwi_gltf_read_accessor(fwi_gltf *gltf, const cJSON *reference, uint32_t least_width,
                            fwi_gltf_array *out_array);

/* Comes before the accessors of a primitive are read, since Draco may hold their numbers. */
bool fwi_gltf_decompress_primitive(fwi_gltf *gltf, const cJSON *primitive);

/* NULL if the array is too short. */
static inline const float *fwi_gltf_element(const fwi_gltf_array *array, uint32_t index)
{
    return index < array->count ? array->values + (size_t)index * array->width : NULL;
}

#define FWI_GLTF_DRACO "KHR_draco_mesh_compression"

#endif
