/*
 * A district is a split node that is small on screen. Its chunks and their runs are kept in one
 * list, which is made again only when something in it changes, or the eye passes one of its planes.
 * So a frame reads a few hundred short lists, and not thousands of chunks that lie all over memory.
 */
#ifndef FWI_DISTRICTS_H
#define FWI_DISTRICTS_H

#include "view/layers/blocks/quad_runs.h"

/* A list knows the eye's place to within its finest chunks only if it is no deeper than this. */
enum { FWI_DEEPEST_DISTRICT = 3 };

/* One chunk of a district. Places are in metres from the district's lowest corner. */
typedef struct fwi_part {
    fwi_box box;
    float corner[3], scale;
    uint32_t first_run, run_count;
    const fwi_node *unlisted; /* set in place of runs, if they may differ in each frame */
} fwi_part;

/* Holds the lists for one camera. When it is full, it starts again. Starts zeroed. */
typedef struct fwi_district_cache {
    fwi_buffer parts;
    uint32_t part_count, most_parts;
    fwi_quad_runs runs;
    uint32_t generation;
} fwi_district_cache;

/* Call it before each cull. False when out of memory. */
bool fwi_district_cache_reserve(fwi_district_cache *cache, const fw_allocator *allocator,
                                const fwi_layer *layer);

/*
 * Brings a district's list up to date, from front to back. Unless `occludes`, it has the chunks
 * that sight from the sky does not reach too. False when out of memory.
 */
bool fwi_district_list_update(fwi_district_list *list, fwi_district_cache *cache,
                              const fwi_mesh_table *mesh_table, const fwi_node *district,
                              const int64_t eye[3], bool occludes);

size_t fwi_district_cache_bytes(const fwi_district_cache *cache);
void fwi_district_cache_destroy(fwi_district_cache *cache, const fw_allocator *allocator);

#endif
