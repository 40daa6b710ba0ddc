/* Files (library farwood_io): world files, presets, heightmaps and images.
 *
 * Paths are UTF-8. Any thread may call these functions, and several may load at once. A loader
 * calls the logger on the calling thread. While GDAL reads a raster, the allocator is called on
 * another thread, for which the caller waits. */
#ifndef FARWOOD_IO_H
#define FARWOOD_IO_H

#include <farwood/view.h>
#include <farwood/world.h>

/** The most bytes that a world file may have. */
#define FW_MAX_WORLD_FILE_BYTES 16777216

/** Options for a loader. Zero is the default for each, and nothing in it is kept but the hooks. */
typedef struct fw_load_desc {
    const char *const *overrides; /**< Each is "section.key=value", and wins over the file. */
    uint32_t override_count;
    fw_allocator allocator;   /**< Holds the result. Copied into the world's description. */
    fw_logger logger;         /**< Warned of what is missing or assumed. Copied likewise. */
    const char *cache_folder; /**< Caches atlases between runs, and is created. NULL for none. */
} fw_load_desc;

/** The descriptions from which to create a world and a view. You may change them first. */
typedef struct fw_world_file {
    fw_world_desc world;
    fw_view_desc view;
} fw_world_file;

/**
 * Loads a preset by name, a world file (.ini) or a heightmap. `desc` may be NULL.
 *
 * The result owns all that it points to: heightmap, blocks, species, models and trees. Release it
 * with fw_world_file_destroy(); a world that was created from it stays valid. On failure
 * `*out_file` is NULL.
 */
FW_API fw_result fw_world_file_load(const char *source, const fw_load_desc *desc,
                                    fw_world_file **out_file, fw_error *error);

/** Accepts NULL. */
FW_API void fw_world_file_destroy(fw_world_file *file);

/**
 * Applies `desc`'s overrides to a view's description, for a world that cannot change, such as a
 * save's. An override outside [view] is an error. On failure `*view` is unchanged.
 */
FW_API fw_result fw_view_desc_override(fw_view_desc *view, const fw_load_desc *desc,
                                       fw_error *error);

/** The name of preset number `index`, or NULL past the last. The string is never freed. */
FW_API const char *fw_preset_name(uint32_t index);

/** A loaded heightmap, and what was found or assumed in reading it. */
typedef struct fw_heightmap_file {
    fw_heightmap map;              /**< In metres, with voids filled. */
    const char *format;            /**< "png", "raw", "hgt", "geotiff" or "gdal". */
    double stored_min, stored_max; /**< In the file's own units, without voids. */
    double min_height, max_height; /**< In metres. */
    uint64_t voids;                /**< Samples that the file had no value for. */
    bool assumed_cell_size;        /**< Neither the file nor an override gave a cell size. */
    bool assumed_height_range;     /**< Neither gave the heights a scale. */
    const char *encoding;         /**< Of a PNG: "grey", "terrarium" or "terrain_rgb". Else NULL. */
    fw_georeference georeference; /**< Where on Earth the map lies, if the file says. */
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

/** Releases an image from fw_image_load(), and no other. Accepts NULL. */
FW_API void fw_image_destroy(fw_image *image);

/** Writes a PNG, whatever the extension. On failure, an existing file at `path` is unchanged. */
FW_API fw_result fw_image_save(const char *path, const fw_image *image, fw_error *error);

#endif
