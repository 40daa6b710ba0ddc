/* The streamer owns the nodes of every layer, and has workers build their pieces. */
#ifndef FWI_STREAMER_H
#define FWI_STREAMER_H

#include <farwood/view.h>

#include "base/slabs.h"
#include "view/stream/budget.h"
#include "view/stream/layer.h"
#include "view/stream/mesh_table.h"
#include "view/stream/vicinity.h"
#include "world/edits/edits.h"

enum { FWI_MAX_LAYERS = 3 + FW_MAX_UNDERGROWTH }; /* ground, models, trees and undergrowth */

/*
 * Factors on the distance at which a piece is drawn: it is loaded within the first, and kept within
 * the second.
 */
#define FWI_PREFETCH 1.1
#define FWI_KEEP 1.25
/* Metres. A far piece arrives as quickly as a near one, so its margins need be no wider. */
#define FWI_MARGIN_REACH 500
/* Prefetching looks ahead of a moving focus by at most this share of a layer's range. */
#define FWI_MAX_LEAD 0.25
/* The urgency of a root that needs a continent solved, without which nothing shows there. */
#define FWI_CONTINENT_URGENCY 5e6f
/* The highest urgency. An edit must show, even if that exceeds the memory budget for a while. */
#define FWI_REPLACEMENT_URGENCY 1e7f

typedef struct fwi_focus {
    fw_vec3 position;
    fw_vec3 lead; /* how far the focus is expected to move before a job is done */
    double focal_length, unzoomed_length;
    fwi_frustum frustum;
    double seconds;
    bool moved;
    /* No fades, prefetching or hysteresis, so what is drawn depends on the focus alone. */
    bool exact;
} fwi_focus;

typedef struct fwi_request {
    fwi_node *node;
    float urgency;
} fwi_request;

/* What one pass over the layers found. */
typedef struct fwi_selection {
    fwi_request best[FWI_QUEUE_SIZE]; /* a heap, with the least urgent on top */
    uint32_t best_count;
    uint32_t missing;
    double demand; /* bytes that everything wanted would take */
    bool complete;
    bool out_of_memory;
    bool terrain_failed; /* the host's callback did, and the piece will be asked for again */
} fwi_selection;

typedef struct fwi_streamer {
    fw_allocator allocator;
    fw_profiler profiler;
    fwi_jobs *jobs;
    double inline_ms; /* above 0, updates run the jobs themselves */
    fwi_layer *layers[FWI_MAX_LAYERS];
    uint32_t layer_count;
    /*
     * Slabs keep nodes close together, since every update walks them all, mostly from a cold cache.
     */
    fwi_slabs roots, siblings[2];
    fwi_mesh_table mesh_table;
    fwi_budget budget;
    size_t other_bytes; /* what the view holds beside the pieces */
    fwi_selection selection;
    fwi_vicinity vicinity; /* its job goes before all others, and is not in `building` */
    bool may_solve;        /* this update may solve a continent on the calling thread */

    fwi_job *building[FWI_QUEUE_SIZE]; /* in the order they were queued */
    uint32_t building_count;
    uint32_t published_nodes;          /* the jobs of nodes in the list that was published last */
    fwi_node *orphans[FWI_QUEUE_SIZE]; /* dropped, but a running job still uses them */
    uint32_t orphan_count;
    void *retired[FWI_QUEUE_SIZE]; /* data of dropped pieces that a running job still reads */
    uint32_t retired_count;
} fwi_streamer;

/* Zero the streamer first. Destroy it even if this fails. */
fw_result fwi_streamer_init(fwi_streamer *streamer, const fw_world *world, const fw_view_desc *desc,
                            fw_error *error);
bool fwi_streamer_add_layer(fwi_streamer *streamer, fwi_layer *layer);
void fwi_streamer_destroy(fwi_streamer *streamer);

/*
 * Waits for the running jobs, drops every piece without reporting its meshes as removed, and
 * removes all layers but the first. Call it at the start of an update.
 */
void fwi_streamer_restart(fwi_streamer *streamer);

/* With an exact focus it returns only when nothing is missing. False when out of memory. */
bool fwi_streamer_update(fwi_streamer *streamer, const fwi_focus *focus);

size_t fwi_streamer_bytes(const fwi_streamer *streamer);

static inline double fwi_streamer_range(const fwi_streamer *streamer, const fwi_layer *layer)
{
    return layer->optional ? layer->range * streamer->budget.detail : layer->range;
}

/* In select.c. Decides what a layer draws, loads and drops. */
void fwi_streamer_select(fwi_streamer *streamer, fwi_layer *layer, const fwi_focus *focus);

/* In refresh.c. Call the first before a layer's selection, and the second after it. */
void fwi_streamer_refresh(fwi_streamer *streamer, fwi_layer *layer, bool may_wait);
void fwi_streamer_request_replacements(fwi_streamer *streamer, fwi_layer *layer);

/* Also there. Calls `mark` for each node of a quadtree within `rim` of its size of a new edit. */
typedef void (*fwi_node_marker)(fwi_layer *layer, fwi_node *node, const fwi_change *change);
void fwi_layer_follow(fwi_layer *layer, fwi_edits *edits, uint64_t *revision, double rim,
                      fwi_node_marker mark);

/* Makes a root if `parent` is NULL, and else all of its children. NULL when out of memory. */
fwi_node *fwi_streamer_new_nodes(fwi_streamer *streamer, fwi_layer *layer, fwi_node_key key,
                                 fwi_node *parent);
/* Whether building the node would solve a continent, or wait for one. */
bool fwi_streamer_lacks_land(const fwi_streamer *streamer, const fwi_node *node);

/*
 * Builds a root or a replacement on this thread. It may put another node in the slot, or NULL when
 * out of memory.
 */
void fwi_streamer_build_now(fwi_streamer *streamer, fwi_layer *layer, fwi_node **slot);
void fwi_streamer_request(fwi_streamer *streamer, fwi_node *node, float urgency);

/* Does nothing while a job is running below the node, since that job reads its parent. */
void fwi_streamer_drop_children(fwi_streamer *streamer, fwi_layer *layer, fwi_node *node);
void fwi_streamer_drop_root(fwi_streamer *streamer, fwi_layer *layer, fwi_node **slot);

#endif
