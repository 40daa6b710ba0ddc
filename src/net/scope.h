/* Which records a client needs: those around its player, and those in the areas of its views. */
#ifndef FWI_SCOPE_H
#define FWI_SCOPE_H

#include "codec/differences.h"
#include "net/messages.h"

/* An area, in metres. No level reaches less far than the one below it. */
typedef struct fwi_view_scope {
    fw_vec3 focus;
    double around[FWI_BLOCK_LEVELS], ahead[FWI_BLOCK_LEVELS], trees;
    double east, north;  /* the direction of the wedge */
    double sine, cosine; /* of half its angle */
} fwi_view_scope;

typedef struct fwi_scope {
    fwi_record_grid grids[FWI_RECORD_KINDS];
    int32_t radius; /* around the player, in records, at every level */
    fw_vec3 player;
    fwi_record_key centres[FWI_RECORD_KINDS]; /* the records that hold the player */
    uint32_t view_count;
    fwi_view_scope views[FWI_MOST_AREAS];
} fwi_scope;

void fwi_scope_init(fwi_scope *scope, const fw_world *world, int32_t radius);

/* Returns whether the player has come into other records. */
bool fwi_scope_follow(fwi_scope *scope, const fw_world *world, fw_vec3 player);

void fwi_scope_set_areas(fwi_scope *scope, const fwi_area *areas, uint32_t count);

/* A record that is held is kept a little farther out than it is sent, so that none flickers. */
typedef enum fwi_margin { FWI_TO_SEND, FWI_TO_KEEP } fwi_margin;

/* Whatever needs a record needs its parent too. */
bool fwi_player_needs(const fwi_scope *scope, fwi_record_key key, fwi_margin margin);
bool fwi_views_need(const fwi_scope *scope, fwi_record_key key, fwi_margin margin);

/* Metres from a record to the player or to the focus of a view, whichever is nearest. */
double fwi_scope_distance(const fwi_scope *scope, fwi_record_key key);

#endif
