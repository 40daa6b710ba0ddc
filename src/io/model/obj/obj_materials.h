/* The materials of an OBJ file, which are in the MTL files that it names. */
#ifndef FWI_OBJ_MATERIALS_H
#define FWI_OBJ_MATERIALS_H

#include "io/model/builder.h"
#include "io/text/span.h"

/* A statement such as map_Kd, with the options that matter to a base colour. */
typedef struct fwi_mtl_map {
    fwi_span file; /* empty if there is no such map */
    float offset[3], scale[3];
    float base, gain;
    bool clamp;
    int channel; /* r, g, b, m or l; 0 if the file does not say */
} fwi_mtl_map;

typedef struct fwi_mtl_material {
    fwi_span name;
    const char *library; /* the path of its MTL file */
    float colour[3];     /* linear */
    fwi_mtl_map colour_map, alpha_map;
    bool used;
    uint32_t texture; /* in the builder, once it is used */
} fwi_mtl_material;

/* Both maps become one texture, which is placed as this map says. */
static inline const fwi_mtl_map *fwi_mtl_leading_map(const fwi_mtl_material *material)
{
    return material->colour_map.file.length ? &material->colour_map : &material->alpha_map;
}

/* Starts zeroed, but for the builder. */
typedef struct fwi_mtl_set {
    fwi_model_builder *builder;
    fwi_buffer libraries, materials;
    uint32_t library_count, material_count;
} fwi_mtl_set;

/* Reads the files of a mtllib statement. A bad file gives a warning. False if memory ran out. */
bool fwi_mtl_add_libraries(fwi_mtl_set *set, fwi_span names);

/* Copies a material, or a grey one if there is none of that name. Its first use may add a texture
 * to the builder, which has room for one a material. False when memory runs out. */
bool fwi_mtl_use(fwi_mtl_set *set, fwi_span name, fwi_mtl_material *out_material);

void fwi_mtl_release(fwi_mtl_set *set);

#endif
