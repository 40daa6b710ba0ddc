/* Files (library farwood_io): world files, presets, heightmaps and images.
 *
 * Paths are UTF-8. Threads: any, but a world that names a model loads as model_files.h says. */
#ifndef FARWOOD_IO_H
#define FARWOOD_IO_H

#include <farwood/view.h>
#include <farwood/world.h>

/** Bytes in a world file. */
#define FW_MAX_WORLD_FILE_BYTES 16777216

typedef struct fw_load_desc {
    const char *const *overrides; /**< Each is "section.key=value", and beats the file. */
    uint32_t override_count;
    fw_allocator allocator; /**< Also goes into the world's description. */
    fw_logger logger;       /**< Told of what is missing, and of what is assumed. Goes there too. */
    const char *cache_folder; /**< Keeps atlases between runs; made when needed. NULL for none. */
} fw_load_desc;

/** Descriptions to create a world and a view from. Change them freely first. */
typedef struct fw_world_file {
    fw_world_desc world;
    fw_view_desc view;
} fw_world_file;

/**
 * Loads a preset by name, a world file (.ini) or a heightmap. `desc` may be NULL.
 *
 * Release the result with fw_world_file_destroy(), which may come before the world's end. It owns
 * all that it points to: heightmap, blocks, species, models and trees. On failure `*out_file` is
 * NULL.
 */
FW_API fw_result fw_world_file_load(const char *source, const fw_load_desc *desc,
                                    fw_world_file **out_file, fw_error *error);

/** Accepts NULL. */
FW_API void fw_world_file_destroy(fw_world_file *file);

/** Applies `desc`'s overrides to the view of a world that is fixed, such as a save's. */
FW_API fw_result fw_view_desc_override(fw_view_desc *view, const fw_load_desc *desc,
                                       fw_error *error);

/** The name of preset number `index`, or NULL past the last. */
FW_API const char *fw_preset_name(uint32_t index);

typedef struct fw_heightmap_file {
    fw_heightmap map;              /**< In metres, with voids filled. */
    const char *format;            /**< "png", "raw", "hgt", "geotiff" or "gdal". */
    double stored_min, stored_max; /**< In the file's own units, without voids. */
    double min_height, max_height; /**< In metres. */
    uint64_t voids;                /**< Samples that the file had no value for. */
    bool assumed_cell_size;        /**< Neither the file nor an override gave one. */
    bool assumed_height_range;
    const char *encoding; /**< Of a PNG: "grey", "terrarium" or "terrain_rgb". Else NULL. */
    fw_georeference georeference;
} fw_heightmap_file;

/**
 * Loads a heightmap, or a folder of tiles. `desc` may be NULL; of its overrides only the heightmap
 * keys have an effect.
 *
 * Release the result with fw_heightmap_file_destroy(). On failure `*out_file` is NULL.
 */
FW_API fw_result fw_heightmap_file_load(const char *path, const fw_load_desc *desc,
                                        fw_heightmap_file **out_file, fw_error *error);

/** Accepts NULL. */
FW_API void fw_heightmap_file_destroy(fw_heightmap_file *file);

/**
 * Loads a PNG of any type, or a JPEG. `desc` may be NULL; only its allocator has an effect.
 *
 * Release the result with fw_image_destroy(). On failure `*out_image` is NULL.
 */
FW_API fw_result fw_image_load(const char *path, const fw_load_desc *desc, fw_image **out_image,
                               fw_error *error);

/** Only for what fw_image_load() gave. Accepts NULL. */
FW_API void fw_image_destroy(fw_image *image);

/** Writes a PNG, whatever the extension: whole, or not at all. */
FW_API fw_result fw_image_save(const char *path, const fw_image *image, fw_error *error);

#endif
