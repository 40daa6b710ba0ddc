/* What is near a camera: streams it, picks its level of detail, and culls it into frames. */
#ifndef FARWOOD_VIEW_H
#define FARWOOD_VIEW_H

#include <farwood/frame.h>
#include <farwood/workers.h>
#include <farwood/world.h>

/** Use a view from one thread at a time. A world may have any number of views. */
typedef struct fw_view fw_view;

/**
 * Routes the view's zones to a profiler. Zeroed, they cost a test of one pointer.
 *
 * Zones nest, and their names are constants; those of jobs start with "build". Workers call it.
 */
typedef struct fw_profiler {
    uint64_t (*begin)(void *user, const char *zone); /**< Its result is handed to `end`. */
    void (*end)(void *user, const char *zone, uint64_t begun);
    void *user;
} fw_profiler;

typedef struct fw_view_desc {
    double distance; /**< Metres. 0 selects 32000. */
    fw_quality quality;
    uint32_t memory_mb;   /**< Detail drops to keep `resident_bytes` within it. 0 selects 1024. */
    double tree_distance; /**< Metres to where trees merge into the canopy. 0 suits the quality. */
    double tree_cell;     /**< Side of the forest's cells, in metres. 0 suits the trees' density. */
    bool no_wind;
    double detail_distance; /**< Metres within which no blocks are merged, whatever the quality. */
    fw_workers workers;
    bool no_ambient_occlusion; /**< Of blocks. More of their faces then merge. */
    fw_profiler profiler;
} fw_view_desc;

/**
 * Hashes all that a save would store of a world and a view, but no edits. Unlike a fingerprint it
 * covers colours and textures too, and may change between releases. `view` may be NULL.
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

/** With its distance, quality and budget filled in. It lives as long as the view. */
FW_API const fw_view_desc *fw_view_description(const fw_view *view);

/** Drops queued jobs and waits only for those that are running. Accepts NULL. */
FW_API void fw_view_destroy(fw_view *view);

/**
 * Streams the world around `focus`. Call it once a frame, `seconds` after the last call.
 * That time drives the fades between levels of detail; 0 finishes them at once.
 *
 * It never waits for a worker, and from the first call on some ground covers the whole range.
 * Trees follow once workers have made their models.
 * Edits that touch few chunks show at once. Workers build the others, which then show together.
 * `*out_changes` is set even on failure. After FW_ERROR_OUT_OF_MEMORY the view still works with
 * what it has, and the next update tries again.
 */
FW_API fw_result fw_view_update(fw_view *view, const fw_camera *focus, double seconds,
                                const fw_changes **out_changes, fw_error *error);

/**
 * An update that returns only when all around `focus` is at full detail, for loading screens and
 * still pictures. The calling thread joins in. The result does not depend on the workers.
 * It loads all it can, but fails if it meets a damaged record; an update only tells the logger.
 * It does not wait for a server's edits: update the client and the view until the view is complete.
 */
FW_API fw_result fw_view_load(fw_view *view, const fw_camera *focus, const fw_changes **out_changes,
                              fw_error *error);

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
     * Lists what the sea reflects, for the camera's image under it, which becomes the frame's
     * camera. The frame is empty if there is no sea, or the camera is not above it.
     */
    bool mirrored;
    /**
     * For a shadow map. Above 0, the camera looks along parallel rays, through a square with sides
     * this many metres from its position, from any distance behind that to as far ahead. Trees
     * that would be specks on such a map are left out.
     */
    double parallel;
    /** With `parallel`: leaves out detail that shows only from nearer than this many metres. */
    double coarsen;
    bool nothing; /**< Lists nothing, for a frame's camera, sea and time alone. */
    /**
     * A view holds two frames. This cull overwrites the secondary one, and leaves the frame of the
     * last ordinary cull as it is. Use it for shadow maps and reflections, as fw_gl_prepare() does.
     */
    bool secondary;
} fw_cull_desc;

/**
 * Lists what `camera` sees. Call it for any number of cameras near the focus between updates.
 *
 * `desc` may be NULL. The frame is valid until the next update, or the next cull with the same
 * `secondary`. On failure it is NULL.
 */
FW_API fw_result fw_view_cull(fw_view *view, const fw_camera *camera, const fw_cull_desc *desc,
                              const fw_frame **out_frame, fw_error *error);

typedef struct fw_tree_counts {
    uint64_t meshes, billboards; /**< Each tree counts as what it mostly is. */
    uint64_t canopy;             /**< An estimate, for the ground that is drawn. */
} fw_tree_counts;

/** For the last ordinary cull, without undergrowth. It is slow, and meant for debugging. */
FW_API fw_tree_counts fw_view_count_trees(const fw_view *view);

typedef enum fw_piece_state {
    FW_PIECE_MISSING = 0,
    FW_PIECE_QUEUED = 1,
    FW_PIECE_BUILDING = 2,
    FW_PIECE_READY = 3,   /**< Loaded ahead of need, or waiting for those beside it. */
    FW_PIECE_SHOWN = 4,   /**< A frame has it unless it is culled. */
    FW_PIECE_REPLACED = 5 /**< By finer ones. */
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
 * Visits the pieces as of the last update, each before its finer ones. It is for debugging: how the
 * world is cut up may change in any release.
 */
FW_API void fw_view_pieces(const fw_view *view, fw_piece_visitor visit, void *user);

typedef struct fw_view_stats {
    uint64_t resident_bytes; /**< The view's data, and a renderer's copy of its meshes. */
    uint32_t pieces;         /**< Ground tiles, forest cells and chunks that are loaded. */
    uint32_t jobs;           /**< Pieces that are wanted and not yet loaded. */
    bool complete;           /**< All that the focus calls for is loaded and has faded in. */
    double detail;           /**< 1, or less while the memory budget lowers it. */
} fw_view_stats;

/** As of the last update. */
FW_API fw_view_stats fw_view_statistics(const fw_view *view);

#endif
