/* What the layers share in a cull. */
#ifndef FWI_CULLER_H
#define FWI_CULLER_H

#include "base/memory.h"
#include "view/cull/boxes.h"
#include "view/cull/frame_arrays.h"
#include "view/cull/horizon.h"
#include "view/stream/layer.h"

typedef struct fwi_culler {
    fw_allocator allocator;
    bool simd;
    fwi_horizon horizon; /* built by the ground's layer, and used by the layers after it */
} fwi_culler;

/* The camera and the options of one cull. */
typedef struct fwi_sight {
    const fw_camera *camera;
    fw_vec3 eye;
    fwi_volume volume; /* relative to the eye */
    fwi_box near;      /* a box around the eye and the near plane */
    double focal_length;
    bool occludes;
    bool skips_caves;  /* that the rays cannot enter, even if it does not occlude */
    bool mirrored;     /* for a reflection: the sea's surface replaces the near plane */
    float parallel;    /* as in fw_cull_desc */
    float least_error; /* a piece with a smaller error is drawn in place of its children */
} fwi_sight;

static inline bool fwi_sight_stops_at(const fwi_sight *sight, const fwi_node *node)
{
    return node->split == 0 || node->piece.error < sight->least_error;
}

static inline size_t fwi_culler_bytes(const fwi_culler *culler)
{
    return culler->horizon.sectors.size;
}

static inline void fwi_culler_destroy(fwi_culler *culler)
{
    fwi_free(culler->allocator, culler->horizon.sectors.data);
}

#endif
