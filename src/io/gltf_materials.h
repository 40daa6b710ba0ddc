/* What a glTF material means for colour. */
#ifndef FWI_GLTF_MATERIALS_H
#define FWI_GLTF_MATERIALS_H

#include "io/gltf_file.h"
#include "io/model_soup.h"

typedef struct fwi_gltf_material {
    double colour[4]; /* linear, with alpha */
    bool two_sided;
    const fwi_gltf_object *image; /* NULL if it has no texture */
    uint32_t texture;             /* in the soup */
    uint32_t uv_set;
    double uv_matrix[2][3];
} fwi_gltf_material;

/* A NULL reference gives the default material. A material's first use may add a texture to the
 * soup, which has room for one a material. */
bool fwi_gltf_read_material(fwi_gltf *gltf, const cJSON *reference, fwi_soup *soup,
                            fwi_gltf_material *out_material);

#endif
