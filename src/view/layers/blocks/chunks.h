/* The layer of blocks: an octree with a chunk in each node. */
#ifndef FWI_CHUNKS_H
#define FWI_CHUNKS_H

#include "view/cull/culler.h"
#include "view/layers/blocks/districts.h"
#include "view/stream/streamer.h"

enum { FWI_SPARE_MESHERS = 32 };

/* A cull sorts its draws into these, and then joins them in this order. */
typedef enum fwi_draw_group {
    FWI_OPAQUE_DRAWS,
    FWI_CUT_OUT_DRAWS,
    FWI_CROSS_DRAWS,
    FWI_TRANSLUCENT_DRAWS,
    FWI_FADING_DRAWS,
    FWI_DRAW_GROUPS
} fwi_draw_group;

typedef struct fwi_chunks {
    fwi_layer layer; /* first, so that a pointer to it can be cast to this struct */
    const fw_world *world;
    float widest_cell; /* pixels */
    bool ambient_occlusion;
    uint64_t revision; /* of the edits that the nodes know of */

    /* Revisions of the layer: that sightlines and summaries know of, and of their last restart. */
    uint32_t followed_revision, restarted_revision;
    bool has_only_loaded; /* no ordinary update has run since a load was complete */
    fwi_eye_search search;

    /* What culls keep, and their working memory. The opaque draws go straight into the frame. */
    fwi_district_cache districts[FWI_DISTRICT_CACHES];
    fwi_buffer candidates, draws[FWI_DRAW_GROUPS];
    fwi_quad_runs runs;

    /* A job takes a mesher out of its slot, and puts it back. */
    struct fwi_spare_meshers {
        _Atomic(fwi_block_mesher *) slots[FWI_SPARE_MESHERS];
    } * meshers, own_meshers;
} fwi_chunks;

void fwi_chunks_init(fwi_chunks *chunks, const fw_world *world, const fw_view_desc *desc);

/* What culls keep. The streamer counts the pieces. */
size_t fwi_chunks_bytes(const fwi_chunks *chunks);

/* Call it after the streamer is destroyed. Accepts zeroed chunks. */
void fwi_chunks_destroy(fwi_chunks *chunks, const fw_allocator *allocator);

/* The cell of level 0 that holds a point. */
static inline void fwi_chunks_cell(const fwi_layer *layer, fw_vec3 point, int64_t out[3])
{
    out[0] = fwi_floor(point.x);
    out[1] = fwi_floor(point.y - layer->base_y);
    out[2] = fwi_floor(point.z);
}

/* The eye's height, raised if the eye is above the true ground but inside a coarse cell. */
double fwi_chunks_clear_eye(const fwi_chunks *chunks, fw_vec3 eye);

/* In chunk_edits.c. These are the layer's `outdate` and `finish_replacement`. */
void fwi_chunks_follow_edits(fwi_layer *layer);
void fwi_chunks_finish_replacement(fwi_node *replacement);

/* The error of a chunk that may have detail anywhere. */
static inline float fwi_chunks_full_error(const fwi_chunks *chunks, uint32_t level)
{
    return (float)fwi_level_scale(level) / chunks->widest_cell;
}

/* In cull.c. */

/* Fills in the frame's blocks. False when out of memory. */
bool fwi_chunks_cull(fwi_chunks *chunks, const fwi_mesh_table *mesh_table, fwi_horizon *horizon,
                     const fwi_sight *sight, fwi_block_draws *draws, fw_frame *frame);

/* False only if no water at the sea's level is drawn within a mirrored sight. */
bool fwi_chunks_show_sea(const fwi_chunks *chunks, const fwi_sight *sight);

/* Whether a cull with parallel rays may list other quads than at that revision of the layer. */
bool fwi_chunks_have_changed(const fwi_chunks *chunks, const fwi_sight *sight, uint32_t revision);

#endif
