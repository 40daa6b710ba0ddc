/* The corners of smooth ground that a flood has reached, sampled a record's worth at a time. */
#ifndef FWI_FLOOD_MAP_H
#define FWI_FLOOD_MAP_H

#include "world/edits/patch.h"

enum { FWI_FLOOD_CORNERS = FWI_CHUNK * FWI_CHUNK };

/* Levels are -INFINITY where there is none. They may lie under the ground. */
typedef struct fwi_flood_chunk {
    bool marked[FWI_FLOOD_CORNERS];
    float heights[FWI_FLOOD_CORNERS];
    /* A map that is `without_water` has no room for the rest. */
    float lakes[FWI_FLOOD_CORNERS]; /* the levels that edits have put there */
    float generated_heights[FWI_FLOOD_CORNERS], generated_levels[FWI_FLOOD_CORNERS];
} fwi_flood_chunk;

typedef struct fwi_corner {
    int64_t x, z;
} fwi_corner;

/* Starts zeroed but for the first three. */
typedef struct fwi_flood_map {
    fwi_editor *editor;
    fw_error *error;
    bool without_water;
    fw_result result; /* of the first failure, after which the map gives nothing */
    fwi_record_map chunks;
    fwi_corner latest_place;
    fwi_flood_chunk *latest;
    fwi_buffer list; /* of fwi_corner, for the caller's queue or stack */
    size_t list_count;
} fwi_flood_map;

/* Corners that touch diagonally are neighbours too, since they share a cell. */
enum { FWI_NEIGHBOUR_CORNERS = 8 };

static inline fwi_corner fwi_corner_beside(fwi_corner c, int n)
{
    n += n >= FWI_NEIGHBOUR_CORNERS / 2;
    return (fwi_corner){c.x + n % 3 - 1, c.z + n / 3 - 1};
}

static inline uint32_t fwi_corner_index(fwi_corner c)
{
    return fwi_place(c.x, 0, c.z);
}

fwi_flood_chunk *fwi_flood_fetch(fwi_flood_map *map, fwi_corner place);

/* The chunk that holds a corner, which stays where it is. NULL after a failure. */
static inline fwi_flood_chunk *fwi_flood_chunk_of(fwi_flood_map *map, fwi_corner c)
{
    const fwi_corner place = {c.x >> FWI_CHUNK_SHIFT, c.z >> FWI_CHUNK_SHIFT};
    return map->latest && map->latest_place.x == place.x && map->latest_place.z == place.z
               ? map->latest
               : fwi_flood_fetch(map, place);
}

/* Adds to the map's list. Lack of memory becomes the map's failure. */
void fwi_flood_push(fwi_flood_map *map, fwi_corner c);

/* Gives the value that a marked corner gets in its record, or -INFINITY to leave it unedited. */
typedef float (*fwi_flood_value)(const void *user, const fwi_flood_chunk *chunk, uint32_t index);

/* Writes the marked corners into the records of that kind, with their coarser levels. */
fw_result fwi_flood_write(fwi_flood_map *map, fwi_record_kind kind, fwi_flood_value value,
                          const void *user);

void fwi_flood_destroy(fwi_flood_map *map);

#endif
