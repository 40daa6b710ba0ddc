/* The triangles of a glTF mesh's primitive, morphed, skinned and placed. */
#ifndef FWI_GLTF_PRIMITIVES_H
#define FWI_GLTF_PRIMITIVES_H

#include "io/gltf_file.h"
#include "io/model_soup.h"

/* An affine map. Its last column is the translation. */
typedef struct fwi_gltf_matrix {
    double rows[3][4];
} fwi_gltf_matrix;

/* How a node shows its mesh. */
typedef struct fwi_gltf_instance {
    const fwi_gltf_object *mesh;
    fwi_gltf_matrix matrix;
    const cJSON *morph_weights;    /* may be NULL */
    const fwi_gltf_matrix *joints; /* from the mesh to the scene; NULL without a skin */
    uint32_t joint_count;
} fwi_gltf_instance;

/* Points and lines have none. */
bool fwi_gltf_count_triangles(fwi_gltf *gltf, const cJSON *primitive, uint32_t *out_count);

/* Adds the counted triangles, but for those that name a vertex that the primitive lacks. */
bool fwi_gltf_add_triangles(fwi_gltf *gltf, const cJSON *primitive,
                            const fwi_gltf_instance *instance, fwi_soup *soup);

#endif
