/*
 * Areas of interest: the edits that each view of a client's world needs.
 *
 * A view publishes its area at each update. The client collects the areas and sends them to the
 * server, and marks them as served once all their edits have come. Threads: any.
 */
#ifndef FWI_AREAS_H
#define FWI_AREAS_H

#include <farwood/world.h>

#include "base/cells.h"
#include "base/thread.h"

#include <math.h>

enum { FWI_FOCUS_STEP = 16 /* metres */, FWI_REACH_STEPS_PER_DOUBLING = 8 };

/* A block's light depends on the blocks this many metres around it, and on all above those. */
enum { FWI_LIGHT_REACH = FW_MAX_LIGHT };

/* An area is coarse, so that it seldom changes. Each reach is as fwi_reach_pack() gives it. */
typedef struct fwi_area {
    int32_t focus[3]; /* in steps of FWI_FOCUS_STEP */
    /*
     * By level: the records of blocks or ground within this reach are needed in every direction. So
     * are the records of blocks at any height above those of level 0.
     */
    uint8_t around[FWI_BLOCK_LEVELS];
    /* A view that zooms in needs them farther out, within a wedge of the map. */
    uint8_t ahead[FWI_BLOCK_LEVELS];
    uint8_t heading, half_angle; /* of that wedge, in 256ths of a turn; a heading is a yaw */
    uint8_t trees;
} fwi_area;

/* A reach as a byte, rounded up. 0 is none. */
uint8_t fwi_reach_pack(double metres);

static inline double fwi_reach_metres(uint8_t reach)
{
    return reach ? exp2((double)reach / FWI_REACH_STEPS_PER_DOUBLING) : 0;
}

/* A view owns this. Start from {0}. */
typedef struct fwi_area_entry {
    struct fwi_area_entry *next;
    fwi_area area;
    bool listed;
} fwi_area_entry;

/* A client owns this. */
typedef struct fwi_areas {
    fwi_mutex mutex;
    fwi_area_entry *first;
    uint64_t revision; /* from 1; it grows with each change */
    uint64_t served;   /* the last revision whose edits have all come */
} fwi_areas;

/* Call it before the world has views. False on failure. The areas must outlive the views. */
FWI_EXPORT bool fwi_areas_attach(fwi_areas *areas, fw_world *world);
FWI_EXPORT void fwi_areas_destroy(fwi_areas *areas);

/* Returns whether that changed anything. */
bool fwi_areas_publish(fwi_areas *areas, fwi_area_entry *entry, const fwi_area *area);
void fwi_areas_withdraw(fwi_areas *areas, fwi_area_entry *entry);

/* Copies up to `capacity` areas, the last widened to cover any more. Returns their revision. */
FWI_EXPORT uint64_t fwi_areas_collect(fwi_areas *areas, fwi_area *out, uint32_t capacity,
                                      uint32_t *out_count);

/* UINT64_MAX says that no more edits will ever come. */
FWI_EXPORT void fwi_areas_set_served(fwi_areas *areas, uint64_t revision);
bool fwi_areas_are_served(fwi_areas *areas);

#endif
