/* Model files (library farwood_io): glb, glTF and OBJ as models or figures, and .vox as voxels.
 *
 * Paths are UTF-8. `desc` may be NULL; only its allocator and logger have an effect. */
#ifndef FARWOOD_MODEL_FILES_H
#define FARWOOD_MODEL_FILES_H

#include <farwood/figure.h>
#include <farwood/io.h>

/** The most bytes that a model or a .vox file may have. */
#define FW_MAX_MODEL_FILE_BYTES 1073741824
/** The most visible voxels in a .vox scene, before overlaps are merged. */
#define FW_MAX_VOX_VOXELS 16777216
/** The most cells along each axis of a .vox scene. */
#define FW_MAX_VOX_SIDE 32767

/** A loaded model. It owns the vertices, indices and texture that `model` points to. */
typedef struct fw_model_file {
    fw_model model;           /**< In the file's own position and units. */
    uint64_t triangles;       /**< Counted for each instance, without added back faces. */
    fw_vec3 box_min, box_max; /**< The bounding box of those triangles. */
} fw_model_file;

/**
 * Loads a .glb, .gltf or .obj file, and makes its simpler tiers. The logger is told of missing
 * images and material files. Reading glTF and simplifying take scratch memory from the C++
 * heap, not from the allocator.
 *
 * Release the result with fw_model_file_destroy(). On failure `*out_file` is NULL.
 *
 * Threads: any.
 */
FW_API fw_result fw_model_file_load(const char *path, const fw_load_desc *desc,
                                    fw_model_file **out_file, fw_error *error);

/** Accepts NULL. */
FW_API void fw_model_file_destroy(fw_model_file *file);

/** A loaded figure. It owns all that `figure` points to. */
typedef struct fw_figure_file {
    fw_figure figure;         /**< In the file's own position and units. */
    fw_vec3 box_min, box_max; /**< The bounding box of its model, which no animation has moved. */
} fw_figure_file;

/**
 * Like fw_model_file_load(), and keeps the joints and the animations of a glTF file.
 *
 * Release the result with fw_figure_file_destroy(). On failure `*out_file` is NULL.
 */
FW_API fw_result fw_figure_file_load(const char *path, const fw_load_desc *desc,
                                     fw_figure_file **out_file, fw_error *error);

/**
 * The same for a glTF file that is in memory. `name` ends in .glb or .gltf, and any other files
 * are looked for beside it. With NULL `bytes` it reads the file of that name.
 */
FW_API fw_result fw_figure_file_read(const char *name, const void *bytes, size_t size,
                                     const fw_load_desc *desc, fw_figure_file **out_file,
                                     fw_error *error);

/** Accepts NULL. */
FW_API void fw_figure_file_destroy(fw_figure_file *file);

/** A loaded MagicaVoxel scene. It owns what `voxels` points to. */
typedef struct fw_vox_file {
    fw_voxels voxels; /**< Rotated to +Y up: the file's x, y and z become +X, -Z and +Y. */
    uint32_t size[3]; /**< The extent of the occupied cells, in the file's own axes. */
} fw_vox_file;

/**
 * Loads the visible voxels of a MagicaVoxel scene. Threads: any.
 *
 * Release the result with fw_vox_file_destroy(). On failure `*out_file` is NULL.
 */
FW_API fw_result fw_vox_file_load(const char *path, const fw_load_desc *desc,
                                  fw_vox_file **out_file, fw_error *error);

/** Accepts NULL. */
FW_API void fw_vox_file_destroy(fw_vox_file *file);

#endif
