/* The chunks of a MagicaVoxel file, as tables. */
#ifndef FWI_VOX_SCENE_H
#define FWI_VOX_SCENE_H

#include "base/memory.h"
#include "io/file.h"

/* Axis i of the result is `sign[i]` times axis `axis[i]` of the input, plus `offset[i]`. */
typedef struct fwi_vox_pose {
    int axis[3], sign[3];
    int64_t offset[3];
} fwi_vox_pose;

#define FWI_VOX_UNMOVED ((fwi_vox_pose){{0, 1, 2}, {1, 1, 1}, {0, 0, 0}})

typedef struct fwi_vox_model {
    uint32_t size[3];
    uint32_t count;
    const uint8_t *voxels; /* x, y, z and colour */
    uint8_t *unpacked;     /* the same, owned, if the chunk was compressed */
} fwi_vox_model;

/* A transform, a group or a shape. */
typedef struct fwi_vox_node {
    uint32_t id;
    bool is_shape, hidden;
    fwi_vox_pose pose;
    uint32_t layer;
    uint32_t child_count;
    const uint8_t *children; /* words: ids of nodes, or a shape's one model */
} fwi_vox_node;

/* Points into the file's bytes. */
typedef struct fwi_vox_scene {
    fwi_buffer models, nodes, hidden_layers;
    uint32_t model_count, node_count, hidden_layer_count;
    uint8_t palette[256][4];
} fwi_vox_scene;

static inline uint32_t fwi_vox_word(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

/* `scene` starts zeroed, and is released even after a failure. */
fw_result fwi_vox_scene_parse(const fwi_contents *file, const fw_allocator *allocator,
                              fwi_vox_scene *scene, fw_error *error);

void fwi_vox_scene_release(fwi_vox_scene *scene, const fw_allocator *allocator);

/* NULL if there is none. */
const fwi_vox_node *fwi_vox_find_node(const fwi_vox_scene *scene, uint32_t id);

/* By itself or by its layer. */
bool fwi_vox_is_hidden(const fwi_vox_scene *scene, const fwi_vox_node *node);

#endif
