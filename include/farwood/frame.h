/* What a view hands to a renderer: meshes that came and went, then what to draw, in order.
 *
 * Everything here is plain data that the view owns.
 * docs/guide/your-own-renderer.md shows a renderer's loop. */
#ifndef FARWOOD_FRAME_H
#define FARWOOD_FRAME_H

#include <farwood/base.h>
#include <farwood/blocks.h>
#include <farwood/light.h>
#include <farwood/model.h>
#include <farwood/world.h>

/** How much detail a view draws. docs/reference/rendering.md gives each quality's limits. */
typedef enum fw_quality {
    /** A view treats this as high. fw_gl_quality() picks one to suit the driver. */
    FW_QUALITY_AUTO = 0,
    FW_QUALITY_LOW = 1,
    FW_QUALITY_MEDIUM = 2,
    FW_QUALITY_HIGH = 3
} fw_quality;

typedef struct fw_camera {
    fw_vec3 position;
    fw_vec3 forward;        /**< May have any length. A zero vector looks north. */
    fw_vec3 up;             /**< Need not be perpendicular to `forward`. Zero selects +Y. */
    double fov;             /**< Vertical field of view, in degrees. 0 selects 60. */
    uint32_t width, height; /**< Of the viewport, in pixels. Both 0 select 1280 by 720. */
    double near_plane;      /**< Metres. 0 selects 0.25. */
    double far_plane;       /**< Metres. 0 selects the view's distance. */
} fw_camera;

/** Sets `forward` and `up`. Yaw 0 looks north and 90 east; pitch -90 is down. Threads: any. */
FW_API void fw_camera_look(fw_camera *camera, double yaw, double pitch);

/** Matrices in column-major order, as OpenGL takes them. */
typedef struct fw_matrices {
    float view[16]; /**< A rotation only: subtract the camera's position from a point first. */
    float projection[16];
} fw_matrices;

/**
 * Returns the matrices for a frame's camera. Draw your own models with them to share a depth buffer
 * with Farwood. Depth runs from -1 (near) to 1, or if reversed from 1 to 0. Threads: any.
 */
FW_API fw_matrices fw_camera_matrices(const fw_camera *camera, bool reversed_depth);

/**
 * Gives where a place shows, in pixels from the viewport's top left, as for a name over a player.
 * False, with both 0, if it is behind the near plane or a view would refuse the camera. The result
 * may lie outside the viewport. Threads: any.
 */
FW_API bool fw_camera_project(const fw_camera *camera, fw_vec3 place, double *out_x, double *out_y);

/** Indexed triangles, which are anticlockwise when seen from outside. Colours are sRGB. */
typedef struct fw_mesh fw_mesh;

/** A tree that is drawn as a picture. docs/guide/your-own-renderer.md says how. */
typedef struct fw_billboard {
    float position[3]; /**< The foot of the tree. */
    float size;        /**< The tree's height, in metres. */
    float yaw;
    float brightness;
    uint32_t impostor; /**< An index into fw_changes.impostors. */
} fw_billboard;

typedef enum fw_foliage {
    FW_FOLIAGE_NONE = 0,
    FW_FOLIAGE_LEAVES = 1,
    FW_FOLIAGE_NEEDLES = 2
} fw_foliage;

/** Added to a number in a map of materials if the generator, and no rule or paint, laid it. */
#define FW_MATERIAL_IS_GENERATED 128

typedef struct fw_mesh_info {
    uint32_t id; /**< Small and dense, to index an array. Reused after the mesh is removed. */
    uint32_t vertex_count; /**< At most 65,536. */
    uint32_t index_count;
    /**
     * Texels along a side of the two square maps below, or 0 if the mesh has none. Ground may have
     * them, and they hold far more detail than its vertices. They are rows of RGBA bytes.
     */
    uint32_t map_size;
    const uint8_t *color_map;
    /** RGB is the world-space normal, from -1 to 1. Alpha is the share of canopy. */
    const uint8_t *normal_map;
    /**
     * Set for a mesh of blocks. Quad `i` has the vertices from `4 * i`, and the indices from
     * `6 * i`. Vertex colours are the blocks' own with shading, and UVs are measured in blocks.
     */
    const fw_quad *quads;
    uint32_t quad_count;
    /** Set for a forest cell's mesh, which has up to 16,384 billboards and no vertices. */
    const fw_billboard *billboards;
    uint32_t billboard_count;
    fw_image texture; /**< A model's texture, as in fw_model. Most meshes have none. */
    bool model;       /**< The mesh is the model of a tree or a prop. */
    /** The kind of foliage that a built-in plant's green triangles represent. */
    fw_foliage foliage;
    /** The model is a built-in plant or rock, to whose plain colours a renderer may add a grain. */
    bool grained;
    /**
     * The light at the corners of `quads`: `lights[4 * i + corner.number]` has 4 bits each of sky,
     * red, green and blue, from the lowest bit. NULL if there is only sky light, and each corner's
     * `dimness` gives that. fw_mesh_arrays.lights unpacks either.
     */
    const uint16_t *lights;
    /** The mesh is a surface of rivers and lakes, whose vertex colours are translucent. */
    bool water;
    /**
     * Texels along a side of `material_map`, or 0. Only near ground with paint, rules or textures
     * has one. A renderer may ignore this and the rest, since `color_map` has the materials'
     * colours.
     */
    uint32_t material_size;
    /**
     * Each texel is a material's number and its weight, and then a weaker one's. What the weights
     * leave of 255 is `under_map`'s. As in the other maps, the outer texels lie on the mesh's
     * edges.
     */
    const uint8_t *material_map;
    /** `color_map` without paint and rules. Alpha falls to 0 where crowns or water hide those. */
    const uint8_t *under_map;
    uint64_t materials; /**< A bit for each material in the map. */
} fw_mesh_info;

/** What a vertex of water has besides its place. */
typedef struct fw_water_vertex {
    float flow[2]; /**< Metres a second, along x and z. */
    float depth;   /**< Negative under a bank. The shore is where it passes through 0. */
    float width;   /**< Of the river, in metres. 0 in a lake. */
    float foam;    /**< From 0 on calm water to 1 on a fall. */
} fw_water_vertex;

/** Where fw_mesh_read() writes. NULL arrays are skipped. */
typedef struct fw_mesh_arrays {
    float *positions; /**< 3 per vertex. */
    float *normals;   /**< 3 per vertex. */
    float *uvs;       /**< 2 per vertex, into the maps or the texture; v is 0 at their first row. */
    uint8_t *colors;  /**< 4 per vertex: RGBA. */
    float *morphs;    /**< 1 per vertex. Multiply it by fw_ground_draw.morph, and add it to y. */
    uint16_t *indices16;
    uint32_t *indices32;
    /** Bytes between vertices, if the arrays are interleaved. 0 if each is packed. */
    size_t stride;
    fw_light *lights;        /**< 1 per vertex. `colors` already has it, as it looks by day. */
    fw_water_vertex *waters; /**< 1 per vertex, and only written for a mesh of water. */
} fw_mesh_arrays;

/*
 * These two read a mesh of fw_changes, from any thread, until the view's next update. The view owns
 * the description. The caller's arrays need room for the counts that it gives.
 */
FW_API const fw_mesh_info *fw_mesh_describe(const fw_mesh *mesh);
FW_API void fw_mesh_read(const fw_mesh *mesh, const fw_mesh_arrays *arrays);

/**
 * The meshes that one update added and removed. A renderer must apply the changes of every update,
 * and the removals before the additions.
 *
 * The changes and their meshes are valid until the next update, and the view keeps no copy. A
 * renderer that has lost its meshes calls fw_view_resend_meshes().
 */
typedef struct fw_changes {
    const uint32_t *removed;
    uint32_t removed_count;
    const fw_mesh *const *added;
    uint32_t added_count;
    const fw_registry *registry; /**< In the first update of a world of blocks; else NULL. */
    /**
     * The billboards' pictures. They are NULL except in the one update in which workers finish
     * baking them, which comes no later than the first billboard.
     */
    const fw_impostor *impostors;
    uint32_t impostor_count;
    /** In a view's first update, and after fw_view_resend_meshes(): drop every earlier mesh. */
    bool first;
} fw_changes;

/** One piece of ground. */
typedef struct fw_ground_draw {
    uint32_t mesh;
    /** How many indices to draw, from the first. Drawing all is only slower. */
    uint32_t index_count;
    float offset[3]; /**< Add it to each position to get one relative to the camera. */
    /**
     * Above 0 while this piece fades in from, or out to, the coarser mesh `parent`. At 1 the two
     * look alike. A renderer may ignore it: there are no cracks, but detail then changes abruptly.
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
    float scale;     /**< Above 1, a quad shows merged blocks: draw it in its plain colour. */
    /**
     * The range for a dithered fade, as in fw_instance. It is from 0 to 1 unless the chunk is
     * fading in from a coarser one, or out to it. A renderer may ignore both this and
     * fw_frame.fading_blocks. Detail then changes abruptly.
     */
    float shown[2];
    /**
     * The quads are of shapes and flowing liquids, and none is the face of a cube. This is never
     * set for a translucent run, which may have both kinds.
     */
    bool shapes;
} fw_block_draw;

/** The span of fw_instance.lod over which a tree fades from one mesh or billboard to the next. */
#define FW_LOD_FADE 0.1f

/**
 * A tree that is drawn as a mesh. A vertex (x, y, z) goes to `offset + scale * v`, where `v` is
 * (x*cos - z*sin + y*y*sway[0], y, x*sin + z*cos + y*y*sway[1]).
 */
typedef struct fw_instance {
    uint64_t id;     /**< The tree's id, as in fw_tree. */
    float offset[3]; /**< Relative to the camera. */
    float scale;
    float cos_yaw, sin_yaw;
    float brightness; /**< A factor on the vertex colours. */
    float sway[2];
    float lod; /**< 1 for near trees, and falls evenly to 0 where only the billboard shows. */
    /**
     * The range for a dithered fade. Give each pixel a fixed threshold from 0 up to 1, and draw the
     * pixel if shown[0] <= threshold < shown[1]. A renderer that cannot dither may use 0.5
     * everywhere.
     */
    float shown[2];
    bool undergrowth;
} fw_instance;

/** Trees that share a mesh, nearest first. */
typedef struct fw_tree_batch {
    uint32_t mesh;
    uint32_t first_instance; /**< An index into fw_frame.instances. */
    uint32_t instance_count;
    bool fading; /**< If false, every instance is shown whole and needs no dithering. */
} fw_tree_batch;

/** The billboards of one forest cell. Distances are in metres, from the camera to a tree's foot. */
typedef struct fw_billboard_batch {
    uint32_t mesh;
    uint32_t count;
    float offset[3]; /**< Add it to each position to get one relative to the camera. */
    /**
     * The distances at which fw_instance.lod is 1 and 0. A billboard fills the pixels that its
     * tree's fading mesh leaves out.
     */
    float lod_near, lod_far;
    float shrink_from, end; /**< Between these distances, billboards shrink away into the canopy. */
    /**
     * A billboard vanishes once its size divided by its distance is below this. It starts to shrink
     * at 4/3 of this value.
     */
    float least_size;
    /** Lower each billboard by this share of its distance, so that it meets coarse ground. */
    float sink;
} fw_billboard_batch;

/** The sea, as a translucent plane. The ground under it is already tinted by the water's depth. */
typedef struct fw_sea {
    bool visible; /**< Draw the plane. Always false in a world of blocks, whose water is blocks. */
    float y;      /**< Relative to the camera. */
    bool exists;  /**< The world has a sea level. */
    bool underwater; /**< The camera is in the sea, or under the surface of any liquid. */
    /** In a world of blocks, the liquid that the camera is in. Otherwise NULL. */
    const fw_block_type *liquid;
} fw_sea;

/** The river or lake that the camera is in, or else the one that fills most of its picture. */
typedef struct fw_inland_plane {
    bool exists; /**< A mirrored cull then reflects in this plane, and not in the sea. */
    float y;     /**< Relative to the camera. */
} fw_inland_plane;

/**
 * What one camera sees. Draw trees, ground, sky, water and sea, in that order, for the least
 * overdraw.
 */
typedef struct fw_frame {
    /**
     * The camera, with defaults filled in and with `forward` and `up` orthonormal. Draw your own
     * things with this one: the view raises it while it would be inside coarse ground, as after a
     * teleport.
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
    /**
     * Opaque, cut-out and cross-shaped blocks come first. Translucent ones follow, from back to
     * front; draw those after the sky.
     */
    const fw_block_draw *blocks;
    uint32_t block_count;
    double seconds;     /**< The sum of all updates' times, for animation. */
    fw_quality quality; /**< The view's quality; never FW_QUALITY_AUTO. */
    /** The trees and then each species of undergrowth, each from front to back. */
    const fw_billboard_batch *billboards;
    uint32_t billboard_count;
    const fw_materials *materials; /**< The world's materials, with defaults filled in. */
    bool no_wind;                  /**< As in fw_view_desc. */
    /** The coarser chunks that fill the pixels which fading `blocks` leave. None is translucent. */
    const fw_block_draw *fading_blocks;
    uint32_t fading_block_count;
    const fw_world *world; /**< The view's world, whose light falls on the host's own models. */
    /**
     * The surfaces of rivers and lakes on smooth ground, from front to back. Blend them, and write
     * their depth. A renderer may ignore them, since the ground under them has the water's colour.
     */
    const fw_ground_draw *water;
    uint32_t water_count;
    fw_inland_plane inland;
} fw_frame;

/**
 * Steps through the trees that are drawn as meshes, and gives each once. Start `*cursor` at 0.
 * Returns false after the last tree. `*out_tree` points into the frame. Threads: any.
 */
FW_API bool fw_frame_next_tree(const fw_frame *frame, uint32_t *cursor,
                               const fw_instance **out_tree);

#endif
