/* What assimp's materials mean for colour. */
#ifndef FWI_MODEL_MATERIALS_H
#define FWI_MODEL_MATERIALS_H

#include "io/file.h"
#include "io/model_soup.h"

typedef struct fwi_material {
    bool known;
    float colour[3]; /* linear */
    uint32_t skin;
    uint32_t uv_set;
    float uv_matrix[2][3]; /* from assimp's coordinates, whose v points up, to ours */
    bool two_sided;
} fwi_material;

static inline bool fwi_model_is_obj(const fwi_soup *soup)
{
    return fwi_span_is(fwi_path_extension(soup->path), "obj");
}

/* May add a skin to the soup, which has room for one a material. A bad image is only a warning. */
fw_result fwi_material_read(fwi_soup *soup, const struct aiScene *scene, uint32_t index,
                            fwi_material *out_material, fw_error *error);

#endif
