/* The one culler: it lists a layer's drawn nodes that a camera may see, front to back. */
#ifndef FWI_CULLER_H
#define FWI_CULLER_H

#include "base/memory.h"
#include "view/boxes.h"
#include "view/layer.h"

typedef struct fwi_culler {
    fw_allocator allocator;
    bool simd;
    fwi_buffer nodes, boxes, survivors;
} fwi_culler;

/* What one cull looks with. */
typedef struct fwi_sight {
    fw_vec3 eye;
    fwi_volume volume; /* relative to the eye */
    double focal_length;
} fwi_sight;

typedef struct fwi_visible {
    const fwi_node *const *nodes; /* valid until the culler's next use */
    uint32_t count;
} fwi_visible;

/* Updates each node's bounds from what is drawn for it. Call it whenever the cut has changed. */
void fwi_layer_refit(const fwi_layer *layer);

/* `padding` widens every box upwards and downwards. False when out of memory. */
bool fwi_cull_layer(fwi_culler *culler, const fwi_layer *layer, const fwi_sight *sight,
                    double padding, fwi_visible *out);

size_t fwi_culler_bytes(const fwi_culler *culler);
void fwi_culler_destroy(fwi_culler *culler);

#endif
