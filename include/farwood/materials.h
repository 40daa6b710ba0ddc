/*
 * The materials of smooth ground, as a world has them. land.h describes them, and edit.h paints
 * them. Threads: any.
 */
#ifndef FARWOOD_MATERIALS_H
#define FARWOOD_MATERIALS_H

#include <farwood/world.h>

/** The built-in materials, the description's, and those that only a save's paint has. */
#define FW_MAX_WORLD_MATERIALS 64
/** Pixels along a side of what fw_world_material_texture() gives. */
#define FW_MAX_MATERIAL_SIDE 1024

/** A material with its defaults filled in. */
typedef struct fw_material {
    const char *name;
    uint8_t color[4]; /**< sRGB. It is the mean of its texture, as that is drawn. */
    bool bare;
    bool regular;
    /** The power of two that shows its texture in full, or the limit. 0 if it has no texture. */
    uint32_t texture_side;
    double texture_width, texture_height; /**< Metres that the texture spans. */
} fw_material;

/** Returns the table, which lives as long as the world. A material's number is its index. */
FW_API const fw_material *fw_world_materials(const fw_world *world, uint32_t *out_count);

/**
 * Writes a material's texture into `side * side * 4` bytes, for a renderer to repeat. RGB is its
 * colour. Alpha is its relief: where two materials meet, the higher one shows.
 */
FW_API fw_result fw_world_material_texture(const fw_world *world, uint32_t material, uint32_t side,
                                           uint8_t *out_rgba, fw_error *error);

#endif
