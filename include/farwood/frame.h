/* What a view hands to a renderer: meshes that came and went, then what to draw, in order.
 *
 * Everything here is plain data that the view owns. docs/embedding.md shows a renderer's loop. */
#ifndef FARWOOD_FRAME_H
#define FARWOOD_FRAME_H

#include <farwood/base.h>
#include <farwood/blocks.h>
#include <farwood/model.h>
#include <farwood/world.h>

/** docs/world-files.md gives the bounds of each, in pixels. */
typedef enum fw_quality {
    FW_QUALITY_AUTO = 0, /**< A view takes it as high. fw_gl_quality() suits the driver. */
    FW_QUALITY_LOW = 1,
    FW_QUALITY_MEDIUM = 2,
    FW_QUALITY_HIGH = 3
} fw_quality;

typedef struct fw_camera {
    fw_vec3 position;
    fw_vec3 forward;        /**< Of any length. Zero looks north. */
    fw_vec3 up;             /**< Need not be square to `forward`. Zero selects +Y. */
    double fov;             /**< Vertical. 0 selects 60. */
    uint32_t width, height; /**< Of the viewport, in pixels. Both 0 select 1280 by 720. */
    double near_plane;      /**< 0 selects 0.25. */
    double far_plane;       /**< 0 selects the view's distance. */
} fw_camera;

/** Sets `forward` and `up`. Yaw 0 looks north and 90 east; pitch -90 is down. Threads: any. */
FW_API void fw_camera_look(fw_camera *camera, double yaw, double pitch);

/** Column by column, as OpenGL takes them. */
typedef struct fw_matrices {
    float view[16]; /**< It only turns, so subtract the camera's position from a place first. */
    float projection[16];
} fw_matrices;

/**
 * For the camera of a frame. With these, your models share a depth buffer with Farwood's. Depth is
 * from -1 to 1, or if reversed from 1 to 0. Threads: any.
 */
FW_API fw_matrices fw_camera_matrices(const fw_camera *camera, bool reversed_depth);

/** Indexed triangles, anticlockwise from outside. Colours are sRGB. */
typedef struct fw_mesh fw_mesh;

/** A tree that is drawn as a picture. docs/forests.md says how. */
typedef struct fw_billboard {
    float position[3]; /**< Of its foot. */
    float size;        /**< Its height. */
    float yaw;
    float brightness;
    uint32_t impostor; /**< In fw_changes.impostors. */
} fw_billboard;

typedef enum fw_foliage {
    FW_FOLIAGE_NONE = 0,
    FW_FOLIAGE_LEAVES = 1,
    FW_FOLIAGE_NEEDLES = 2
} fw_foliage;

typedef struct fw_mesh_info {
    uint32_t id; /**< Small and dense, to index an array. Reused after the mesh is removed. */
    uint32_t vertex_count; /**< At most 65,536. */
    uint32_t index_count;
    /**
     * Ground may bring two square maps of this side, in rows of RGBA bytes, with far more detail
     * than its vertex colours and normals. 0 if there are none.
     */
    uint32_t map_size;
    const uint8_t *color_map;
    const uint8_t *normal_map; /**< World-space x, y, z from -1..1; alpha is the share of canopy. */
    /**
     * A mesh of blocks is quads, and quad `i` has the vertices from `4 * i` and the indices from
     * `6 * i`. Their colours are the blocks' own, shaded, and their UVs count blocks.
     */
    const fw_quad *quads;
    uint32_t quad_count;
    /** A mesh for a cell of the forest has these, at most 16,384, and no vertices. */
    const fw_billboard *billboards;
    uint32_t billboard_count;
    fw_image texture;   /**< Of a tree's model, as in fw_model. Most have none. */
    bool model;         /**< Of a tree or a prop, and not of ground. */
    fw_foliage foliage; /**< What the green triangles of a built-in plant stand for. */
} fw_mesh_info;

/** Where fw_mesh_read() writes. NULL arrays are skipped. */
typedef struct fw_mesh_arrays {
    float *positions; /**< 3 a vertex. */
    float *normals;   /**< 3 a vertex. */
    float *uvs;       /**< 2 a vertex, into the maps or the texture; v is 0 at their first row. */
    uint8_t *colors;  /**< RGBA. */
    float *morphs;    /**< 1 a vertex: add it, times fw_ground_draw.morph, to the position's y. */
    uint16_t *indices16;
    uint32_t *indices32;
    size_t stride; /**< Bytes between vertices, if the arrays are interleaved. 0 packs each. */
} fw_mesh_arrays;

/* Threads: any, for as long as the mesh is valid. */
FW_API const fw_mesh_info *fw_mesh_describe(const fw_mesh *mesh);
FW_API void fw_mesh_read(const fw_mesh *mesh, const fw_mesh_arrays *arrays);

/**
 * The outcome of one update. Apply every one, removals first.
 *
 * It is valid until the next update, and so are its meshes: the view keeps no copy of them.
 * A renderer that lost its meshes calls fw_view_resend_meshes().
 */
typedef struct fw_changes {
    const uint32_t *removed;
    uint32_t removed_count;
    const fw_mesh *const *added;
    uint32_t added_count;
    const fw_registry *registry; /**< In the first update of a world of blocks; else NULL. */
    /** In one update, once workers have baked them, and no later than any billboard; else NULL. */
    const fw_impostor *impostors;
    uint32_t impostor_count;
    /** In a view's first update, and after fw_view_resend_meshes(): drop every earlier mesh. */
    bool first;
} fw_changes;

/** One piece of ground. */
typedef struct fw_ground_draw {
    uint32_t mesh;
    uint32_t index_count; /**< How many to draw, from the first. Drawing all is merely slower. */
    float offset[3];      /**< Add it to each position to make that relative to the camera. */
    /**
     * Above 0 while this piece fades in from, or out to, the coarser piece `parent`. At 1 the two
     * look alike. A renderer that ignores it shows no cracks, but shows the change at once.
     */
    float morph;
    uint32_t parent;
    float parent_uv[2]; /**< The parent's maps show the same place at `parent_uv + uv / 2`. */
} fw_ground_draw;

/** A run of quads of one look. A position goes to `offset + scale * position`. */
typedef struct fw_block_draw {
    uint32_t mesh;
    uint32_t first_quad, quad_count;
    fw_block_look look;
    float offset[3]; /**< Relative to the camera. */
    float scale;     /**< Above 1, blocks are merged: draw them in their plain colours. */
} fw_block_draw;

/** Over this much of its LOD value, a tree fades from one way of drawing it to the next. */
#define FW_LOD_FADE 0.1f

/**
 * A tree that is drawn as a mesh. A vertex (x, y, z) goes to `offset + scale * v`, where `v` is
 * (x*cos - z*sin + y*y*sway[0], y, x*sin + z*cos + y*y*sway[1]).
 */
typedef struct fw_instance {
    uint64_t id;     /**< The tree's. */
    float offset[3]; /**< Relative to the camera. */
    float scale;
    float cos_yaw, sin_yaw;
    float brightness; /**< A factor on the vertex colours. */
    float sway[2];
    float lod; /**< 1 up to a near distance, and falling evenly to 0 where it is all billboard. */
    /**
     * Give each pixel a fixed number from 0 up to 1, and draw those from the first of these up to
     * the second. A renderer that cannot may draw all of those instances where that includes 0.5.
     */
    float shown[2];
    bool undergrowth;
} fw_instance;

/** Trees that share a mesh, nearest first. */
typedef struct fw_tree_batch {
    uint32_t mesh;
    uint32_t first_instance; /**< In fw_frame.instances. */
    uint32_t instance_count;
    bool fading; /**< If not, each is shown whole. */
} fw_tree_batch;

/** The billboards of one cell. Distances are from the camera to a foot. */
typedef struct fw_billboard_batch {
    uint32_t mesh;
    uint32_t count;
    float offset[3];         /**< Add it to each position to make that relative to the camera. */
    float lod_near, lod_far; /**< Where the LOD value is 1 and 0. Meshes show the other pixels. */
    float shrink_from, end;  /**< Between these they shrink away into the canopy. */
    float least_size; /**< And likewise from 4/3 of this down to it, as a share of the distance. */
    float sink;       /**< Lower them by this share of the distance, into coarse ground. */
} fw_billboard_batch;

/** A translucent plane. The ground under it already has the colour of the water's depth. */
typedef struct fw_sea {
    bool visible;    /**< Never in a world of blocks, whose water is blocks. */
    float y;         /**< Relative to the camera. */
    bool exists;     /**< The world has a sea level. */
    bool underwater; /**< The camera is, in the sea or in a block of any liquid. */
} fw_sea;

/** What one camera sees. Draw trees, ground, sky and sea, in that order, for the least overdraw. */
typedef struct fw_frame {
    /**
     * With defaults filled in, and `forward` and `up` orthonormal. Draw your own things with it:
     * while coarse ground would swallow the eye, as after a teleport, its position is raised.
     */
    fw_camera camera;
    double distance; /**< Nothing farther is drawn, so fog should end here. */
    const fw_tree_batch *batches;
    uint32_t batch_count;
    const fw_instance *instances;
    uint32_t instance_count;
    const fw_ground_draw *ground; /**< Front to back. */
    uint32_t ground_count;
    fw_sea sea;
    /** Opaque, cut-out and crosses; then, for after the sky, translucent from back to front. */
    const fw_block_draw *blocks;
    uint32_t block_count;
    double seconds;     /**< The sum of all updates' times, for animation. */
    fw_quality quality; /**< The view's; never FW_QUALITY_AUTO. */
    /** Front to back, for trees and then each undergrowth. */
    const fw_billboard_batch *billboards;
    uint32_t billboard_count;
    const fw_materials *materials; /**< The world's, with defaults filled in. */
    bool no_wind;                  /**< The view's. */
} fw_frame;

/** Steps through the trees that are drawn as meshes, each once. Start `*cursor` at 0. Threads: any.
 */
FW_API bool fw_frame_next_tree(const fw_frame *frame, uint32_t *cursor,
                               const fw_instance **out_tree);

#endif
