/* Turns the host's own array of blocks into as few quads as it quickly can. It needs no world. */
#ifndef FARWOOD_MESHER_H
#define FARWOOD_MESHER_H

#include <farwood/base.h>

/** Blocks along one side of a volume. */
#define FW_MAX_VOLUME_SIDE 65535

/**
 * How a block is drawn. An opaque block hides every face that touches it, and the other looks hide
 * only faces of the same block. Opaque and cut-out blocks darken the corners next to them.
 */
typedef enum fw_block_look {
    FW_LOOK_OPAQUE = 0,
    FW_LOOK_CUT_OUT = 1,     /**< Leaves. */
    FW_LOOK_TRANSLUCENT = 2, /**< Water and glass. */
    FW_LOOK_CROSS = 3,       /**< Plants: two upright quads along the diagonals. */
    FW_LOOK_INVISIBLE = 4
} fw_block_look;

typedef enum fw_face {
    FW_FACE_WEST = 0,
    FW_FACE_EAST = 1,
    FW_FACE_BOTTOM = 2,
    FW_FACE_TOP = 3,
    FW_FACE_NORTH = 4,
    FW_FACE_SOUTH = 5,
    FW_FACE_CROSS_A = 6, /**< This and the next are to be drawn from both sides. */
    FW_FACE_CROSS_B = 7
} fw_face;

struct fw_registry;

typedef struct fw_volume {
    const uint16_t *blocks; /**< Block x, y, z is `blocks[(z * size_y + y) * size_x + x]`. */
    uint32_t size_x, size_y, size_z;
    /**
     * The outermost layer belongs to the neighbours: it hides and shades faces, but gets none.
     * Without one, the volume stands in air.
     */
    bool has_border;
    /** By block. Block 0 is always air, and blocks beyond the table are opaque. May be NULL. */
    const fw_block_look *looks;
    uint32_t look_count;
    bool no_ambient_occlusion; /**< Leaves every corner unshaded, which lets more faces merge. */
    /**
     * Optional: what fw_world_registry() gave, in place of `looks`. The blocks are then that
     * world's, with their shapes and the surfaces of their liquids.
     */
    const struct fw_registry *registry;
} fw_volume;

/**
 * A rectangle of equal faces, on a box of blocks that is one block thick. Or one face of a shape or
 * of a flowing liquid, whose box is its block's cell.
 */
typedef struct fw_quad {
    uint16_t position[3]; /**< Of the box's lowest block, in the volume. */
    uint16_t block;
    uint8_t size[3];
    uint8_t face; /**< An fw_face. For a shape, it only says which of its textures to use. */
    /* The rest is private, and may change. fw_quad_corners() unpacks it. */
    uint8_t occlusion;
    uint8_t slope;
    uint16_t dimness;
} fw_quad;

typedef struct fw_corner {
    float position[3]; /**< In blocks. */
    float normal[3];
    float uv[2];       /**< In blocks too, for a repeating texture. On a side, v runs down. */
    uint8_t occlusion; /**< From 0 in the open to 3 in a corner. */
    uint8_t dimness;   /**< From 0 in the brightest light to 7 in the dark. */
    /**
     * The quad is part of a distant hillside, whose steps are really much smaller. Drawn like any
     * other quad, it has their mean colour.
     */
    bool hillside;
    uint8_t
        number; /**< Which of its quad's four entries in fw_mesh_info.lights is this corner's. */
} fw_corner;

/**
 * Gives a quad's corners, anticlockwise from outside. Draw the triangles 0, 1, 2 and 0, 2, 3, since
 * that diagonal keeps the shading symmetric. Threads: any.
 *
 * It knows no shapes. The face of a shape gets its true shading, but lies on a side of its cell.
 */
FW_API void fw_quad_corners(const fw_quad *quad, fw_corner out_corners[4]);

/**
 * Like fw_quad_corners(), but the face of a shape gets its true corners too. A triangle repeats
 * one. `registry` is that of the quad's world or volume, or NULL if it has none. Threads: any.
 */
FW_API void fw_quad_shape_corners(const fw_quad *quad, const struct fw_registry *registry,
                                  fw_corner out_corners[4]);

/**
 * The mesher's working memory. Give each thread its own. Once it has grown, it allocates nothing.
 */
typedef struct fw_mesher fw_mesher;

typedef struct fw_mesher_desc {
    fw_allocator allocator;
    bool no_simd; /**< Uses the portable kernels. The quads are the same. */
} fw_mesher_desc;

/** `desc` may be NULL. On failure `*out_mesher` is NULL. Release it with fw_mesher_destroy(). */
FW_API fw_result fw_mesher_create(const fw_mesher_desc *desc, fw_mesher **out_mesher,
                                  fw_error *error);

/** Accepts NULL. */
FW_API void fw_mesher_destroy(fw_mesher *mesher);

/**
 * Meshes a volume. The quads belong to the mesher, and are valid until its next use. On failure
 * there are none.
 */
FW_API fw_result fw_mesher_run(fw_mesher *mesher, const fw_volume *volume,
                               const fw_quad **out_quads, size_t *out_count, fw_error *error);

#endif
