/* A client's area of interest: the records around its player, and in the areas of its views. */
#ifndef FWI_SERVER_INTEREST_H
#define FWI_SERVER_INTEREST_H

#include "net/wire/protocol.h"
#include "world/areas.h"
#include "world/edits/replication.h"

/* An area, in metres. Each level reaches at least as far as the level below it. */
typedef struct fwi_view_interest {
    fw_vec3 focus;
    double around[FWI_BLOCK_LEVELS], ahead[FWI_BLOCK_LEVELS], trees;
    double east, north;  /* the direction of the wedge */
    double sine, cosine; /* of half its angle */
} fwi_view_interest;

typedef struct fwi_interest {
    fwi_record_grid grids[FWI_RECORD_KINDS];
    uint8_t shown_levels[FWI_RECORD_KINDS]
                        [FWI_BLOCK_LEVELS]; /* see fwi_replication_shown_level() */
    int32_t radius;                         /* around the player, in records, at every level */
    fw_vec3 player;
    fwi_record_key centres[FWI_RECORD_KINDS]; /* that hold the player; data follows blocks */
    uint32_t view_count;
    fwi_view_interest views[FWI_MAX_AREAS];
} fwi_interest;

void fwi_interest_init(fwi_interest *interest, const fw_world *world, int32_t radius);

/* Returns whether the player has moved into another record. */
bool fwi_interest_follow(fwi_interest *interest, const fw_world *world, fw_vec3 player);

void fwi_interest_set_areas(fwi_interest *interest, const fwi_area *areas, uint32_t count);

/* A record that is held is kept a little farther out than it is sent, so that it is not resent
 * often. */
typedef enum fwi_hysteresis { FWI_TO_SEND, FWI_TO_KEEP } fwi_hysteresis;

/* If a record is of interest, so is its parent. */
bool fwi_interest_of_player(const fwi_interest *interest, fwi_record_key key,
                            fwi_hysteresis hysteresis);
bool fwi_interest_of_views(const fwi_interest *interest, fwi_record_key key,
                           fwi_hysteresis hysteresis);

/*
 * Metres from a record to the player or to the focus of a view, whichever is nearest. For blocks it
 * counts from the record or any place below it, which they may shade.
 */
double fwi_interest_distance(const fwi_interest *interest, fwi_record_key key);

#endif
