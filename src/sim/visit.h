/* A visit applies the rules to the marked cells of one chunk, and lists what is to change. */
#ifndef FWI_VISIT_H
#define FWI_VISIT_H

#include "sim/marks.h"
#include "sim/rules.h"

/* The working memory of visits. Only `marks` needs to start zeroed. */
typedef struct fwi_visit_scratch {
    fwi_window window;
    fwi_marks marks;
    uint32_t flows[FWI_PENDING_ROWS], falls[FWI_PENDING_ROWS]; /* a bit for each marked cell */
    uint16_t cut[FWI_CHUNK_BLOCKS];                            /* the places that lose their link */
} fwi_visit_scratch;

typedef struct fwi_chunk_visit {
    fwi_editor *editor;
    const fwi_materials *materials;
    fwi_terrain_cache *cache;
    fwi_visit_scratch *scratch;
    fwi_moves *moves;
    uint64_t work; /* each visit adds to it */
} fwi_chunk_visit;

/*
 * `marked` is the chunk's pending record. The new marks get the age and the cause of `group`.
 * After any failure but FW_ERROR_OUT_OF_MEMORY, the list of moves is as it was.
 */
fw_result fwi_visit_chunk(fwi_chunk_visit *visit, const fwi_words *marked, fwi_move_group group,
                          fw_error *error);

#endif
