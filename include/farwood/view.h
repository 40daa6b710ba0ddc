/* A view streams the world around a camera, picks levels of detail, and culls it into frames. */
#ifndef FARWOOD_VIEW_H
#define FARWOOD_VIEW_H

#include <farwood/frame.h>
#include <farwood/workers.h>
#include <farwood/world.h>

/** Use a view from one thread at a time. A world may have any number of views. */
typedef struct fw_view fw_view;

/**
 * Hooks that report the view's timed zones to a profiler. Zeroed, they cost almost nothing.
 *
 * Zones nest. Their names are string constants, and the names of jobs start with "build". Worker
 * threads call the hooks too, so they must be thread-safe.
 */
typedef struct fw_profiler {
    uint64_t (*begin)(void *user, const char *zone); /**< Its result is handed to `end`. */
    void (*end)(void *user, const char *zone, uint64_t begun);
    void *user;
} fw_profiler;

typedef struct fw_view_desc {
    double distance; /**< Metres. 0 selects 32000. */
    fw_quality quality;
    uint32_t memory_mb;   /**< Detail drops to keep `resident_bytes` within this. 0 selects 1024. */
    double tree_distance; /**< Metres to where trees merge into the canopy. 0 suits the quality. */
    double tree_cell;     /**< Side of the forest's cells, in metres. 0 suits the trees' density. */
    bool no_wind;
    double detail_distance; /**< Metres within which no blocks are merged, whatever the quality. */
    fw_workers workers;
    /** Turns off the shading of blocks' corners, so that more faces merge. */
    bool no_ambient_occlusion;
    fw_profiler profiler;
} fw_view_desc;

/**
 * Hashes everything that a save would store of a world and a view, except the edits. Unlike a
 * fingerprint, the hash covers colours and textures too, and may change between releases. `view`
 * may be NULL.
 */
FW_API fw_result fw_description_hash(const fw_world *world, const fw_view_desc *view,
                                     uint64_t *out_hash, fw_error *error);

/**
 * Creates a view, which the caller releases with fw_view_destroy() before it destroys `world`.
 *
 * `desc` is copied; NULL selects every default. On failure `*out_view` is NULL. Threads: any.
 */
FW_API fw_result fw_view_create(const fw_world *world, const fw_view_desc *desc, fw_view **out_view,
                                fw_error *error);

/** Returns the view's descriptor, with defaults filled in. It is valid as long as the view is. */
FW_API const fw_view_desc *fw_view_description(const fw_view *view);

/** Drops the queued jobs, waits for the running ones, and frees the view. Accepts NULL. */
FW_API void fw_view_destroy(fw_view *view);

/**
 * Streams the world around `focus`. Call it once a frame, with the `seconds` since the last call.
 * That time drives the fades between levels of detail; 0 finishes them at once.
 *
 * It never waits for a worker. Coarse ground covers the whole range from the first call on, and
 * trees follow once workers have made their models. An edit that touches few chunks shows at once.
 * A larger one is rebuilt by the workers, and then shows all at once.
 *
 * Under generator 2, ground whose continent is not solved yet is left out until a worker has solved
 * it. Frames show sky and sea there, and the view is not complete. Only with `workers.no_threads`
 * does the update solve it, which takes a few tenths of a second: see fw_world_prepare().
 *
 * `*out_changes` is set even on failure. After FW_ERROR_OUT_OF_MEMORY the view still works with
 * what it has, and the next update tries again.
 */
FW_API fw_result fw_view_update(fw_view *view, const fw_camera *focus, double seconds,
                                const fw_changes **out_changes, fw_error *error);

/**
 * Like fw_view_update(), but returns only when everything around `focus` is at full detail. Use it
 * for loading screens and still pictures. The calling thread runs jobs too, and the result does not
 * depend on the workers.
 *
 * If it meets a damaged record, it loads the rest and then fails; an update only tells the logger.
 * It does not wait for a server's edits: for those, update the client and the view until the view
 * is complete.
 */
FW_API fw_result fw_view_load(fw_view *view, const fw_camera *focus, const fw_changes **out_changes,
                              fw_error *error);

/**
 * Sets a factor on the view's detail, from 0.05 to 1, for the next update or load and all later
 * ones. At 0.5 every limit of the quality, in pixels, is twice as loose. `detail_distance` and
 * `tree_distance` still hold. The factor starts at 1, and is no part of a save.
 *
 * Each new value makes the view choose all its pieces again, so change it seldom, as a governor
 * does. A value out of range is clamped, and one that is not a number is ignored. Accepts NULL.
 */
FW_API void fw_view_set_detail(fw_view *view, double detail);

/**
 * Makes the next update start over, for a renderer that has lost its meshes or never had them.
 *
 * That update is like a view's first: it sets fw_changes.first, removes nothing, and gives out
 * mesh ids afresh. The view keeps no copy of its meshes, so it builds them again, coarse ones
 * first; use fw_view_load() to get all of them at once. That one update waits for the jobs that
 * are running. The view's time and workers stay as they are. Accepts NULL.
 */
FW_API void fw_view_resend_meshes(fw_view *view);

typedef struct fw_cull_desc {
    bool no_culling;   /**< Keeps all that is loaded. The picture is the same. */
    bool no_occlusion; /**< Keeps what is in the frustum, but hidden. */
    /**
     * Lists the reflection in the sea. The frame's camera is then the given one, reflected in the
     * sea's surface. The frame is empty if there is no sea, or if the camera is not above it.
     */
    bool mirrored;
    /**
     * Above 0, culls for a shadow map, with parallel rays. This is half the side of the map's
     * square, in metres. The rays start any distance behind the camera, and end this far ahead of
     * it. Trees that would be mere specks on such a map are left out.
     */
    double parallel;
    /** With `parallel`: leaves out detail that shows only from nearer than this many metres. */
    double coarsen;
    bool nothing; /**< Lists no meshes, but fills in the frame's camera, sea and time. */
    /**
     * A view holds two frames. This cull overwrites the secondary one, and leaves the frame of the
     * last ordinary cull as it is. Use it for shadow maps and reflections, as fw_gl_prepare() does.
     */
    bool secondary;
    /** With `parallel`: the side of a texel in metres. Detail under half of that is left out. */
    double texel;
    /**
     * With `parallel`: lists only what touches an upright strip of the map, so that a large map can
     * be drawn over several frames. Its edges run from -1 at the left to 1. Both 0 select all.
     */
    double strip[2];
    /** With `mirrored`, among blocks: the frame is also empty if the picture holds no sea. */
    bool needs_sea;
} fw_cull_desc;

/**
 * Lists what `camera` sees. Call it for any number of cameras near the focus between updates.
 *
 * `desc` may be NULL. The frame is valid until the next update, or the next cull with the same
 * `secondary`. On failure it is NULL.
 */
FW_API fw_result fw_view_cull(fw_view *view, const fw_camera *camera, const fw_cull_desc *desc,
                              const fw_frame **out_frame, fw_error *error);

/**
 * Tells whether a shadow map needs another cull. `desc` has `parallel` set, and `camera` and `desc`
 * are those of the map's last cull.
 *
 * Returns false only if such a cull would list the same as at `*in_out_revision`. Either way it
 * sets that to now. Start from 0. It ignores the swaying of trees. On smooth ground any change to
 * what is drawn counts, wherever it is. Its cost follows what has changed, and not how much is
 * loaded.
 */
FW_API bool fw_view_casters_changed(const fw_view *view, const fw_camera *camera,
                                    const fw_cull_desc *desc, uint64_t *in_out_revision);

typedef struct fw_tree_counts {
    uint64_t meshes, billboards; /**< A fading tree counts as whichever shows more. */
    uint64_t canopy;             /**< An estimate of the trees that are merged into the ground. */
} fw_tree_counts;

/**
 * Counts the trees of the last ordinary cull, without undergrowth. It is slow, and meant for
 * debugging.
 */
FW_API fw_tree_counts fw_view_count_trees(const fw_view *view);

typedef enum fw_piece_state {
    FW_PIECE_MISSING = 0,
    FW_PIECE_QUEUED = 1,
    FW_PIECE_BUILDING = 2,
    FW_PIECE_READY = 3,   /**< Loaded ahead of need, or waiting for its siblings. */
    FW_PIECE_SHOWN = 4,   /**< Frames list it, unless it is culled. */
    FW_PIECE_REPLACED = 5 /**< Finer pieces are shown in its place. */
} fw_piece_state;

/** A tile of smooth ground, or a chunk of blocks. */
typedef struct fw_piece {
    fw_region region;
    uint32_t level; /**< 0 is the finest. */
    fw_piece_state state;
    bool has_mesh;
    uint32_t mesh;
} fw_piece;

/** `piece` is valid during the call. Return false to stop. */
typedef bool (*fw_piece_visitor)(void *user, const fw_piece *piece);

/**
 * Visits the pieces as of the last update, each before the finer ones inside it. This is for
 * debugging: how the world is cut into pieces may change in any release.
 */
FW_API void fw_view_pieces(const fw_view *view, fw_piece_visitor visit, void *user);

typedef struct fw_view_stats {
    uint64_t resident_bytes; /**< The view's data, and a renderer's copy of its meshes. */
    uint32_t pieces;         /**< Ground tiles, forest cells and chunks that are loaded. */
    uint32_t jobs;           /**< Pieces that are wanted and not yet loaded. */
    bool complete;           /**< Everything that the focus needs is loaded and has faded in. */
    double detail;           /**< 1, or less if the host or the memory budget lowers it. */
} fw_view_stats;

/** Returns the statistics as of the last update. */
FW_API fw_view_stats fw_view_statistics(const fw_view *view);

#endif
