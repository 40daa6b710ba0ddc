/* Steps the world's liquids and falling blocks, with a focus on each player. */
#ifndef FWI_NET_SERVER_MOVING_BLOCKS_H
#define FWI_NET_SERVER_MOVING_BLOCKS_H

#include "net/server/sessions.h"
#include "world/ground/preparer.h"

typedef struct fwi_moving_blocks {
    fw_sim *sim; /* NULL if the server leaves blocks as they are */
    const fw_allocator *allocator;
    const fw_logger *logger;
    fw_vec3 *places; /* room for every player */
    uint64_t ticks;
    bool is_failing;
} fwi_moving_blocks;

/* `moving` must be zeroed, and `desc` must outlive it. Destroy it even after a failure. */
fw_result fwi_moving_blocks_start(fwi_moving_blocks *moving, fw_world *world,
                                  const fw_server_desc *desc, fw_error *error);
void fwi_moving_blocks_destroy(fwi_moving_blocks *moving);

/* The logger hears of the first failure in a row of them. */
void fwi_moving_blocks_tick(fwi_moving_blocks *moving, const fwi_sessions *sessions,
                            fwi_preparer *preparer);

#endif
