/* The course of a road or a ramp: a row of stations, each the middle of a level cross-section. */
#ifndef FWI_WAY_H
#define FWI_WAY_H

#include "base/maths.h"
#include "world/edits/editor.h"

typedef struct fwi_station {
    double x, z;
    double east, south; /* the direction of travel, of length 1 */
    double along;       /* metres from the first station */
    double height;
    double bank_slope; /* rise over run */
    bool is_ford;
    bool is_built; /* the ground there is an earlier road, or is as gentle and was edited */
} fwi_station;

#define FWI_FORD_DEPTH 0.3 /* metres; any mover wades it */

/* Searches skip whole stretches. Each holds this many pieces, from one station to the next. */
enum { FWI_STRETCH_PIECES = 32 };

/* Set the first two fields, and leave the rest zero. */
typedef struct fwi_way {
    const fw_world *world;
    double width;

    double half_bed;    /* the level bed is wider than the way by a cell on each side */
    double step;        /* the most metres between stations */
    fw_map_point *line; /* the centre line, with its corners rounded */
    uint32_t line_count;
    fwi_station *stations;
    uint32_t count;
    fw_region *stretches; /* the box around the stations of each */
    double joints[2];     /* metres at the start and the end that lie on an earlier road */
} fwi_way;

/* In centre_line.c. Lays stations along the points, without heights. Release it even on failure. */
fw_result fwi_way_lay_out(fwi_way *way, const fw_map_point *points, uint32_t count,
                          fw_error *error);
void fwi_way_release(fwi_way *way);

/* In road_profile.c. Sets the heights, the fords and the joints. */
fw_result fwi_way_grade(fwi_way *way, double max_grade, fw_error *error);

/* In earthworks.c. */
typedef struct fwi_earthworks {
    double bank_slope; /* on level land */
    double bank_reach; /* no bank goes farther from the bed */
    bool is_road;      /* it dams no water */
} fwi_earthworks;

fw_result fwi_way_build(fwi_editor *editor, fwi_way *way, const fwi_earthworks *works,
                        fw_error *error);

static inline double fwi_length(double x, double z)
{
    return sqrt(x * x + z * z);
}

static inline uint32_t fwi_way_stretch_count(const fwi_way *way)
{
    return (way->count - 2) / FWI_STRETCH_PIECES + 1;
}

/* The nearest point of a way to a place. */
typedef struct fwi_way_foot {
    double distance, height, along;
    bool is_ford;
} fwi_way_foot;

/* The piece runs from that station to the next. */
static inline fwi_way_foot fwi_foot_on_piece(const fwi_station *a, double x, double z)
{
    const fwi_station *b = a + 1;
    const double east = b->x - a->x, south = b->z - a->z;
    const double share =
        fwi_clamp(((x - a->x) * east + (z - a->z) * south) / (east * east + south * south), 0, 1);
    return (fwi_way_foot){fwi_length(x - a->x - east * share, z - a->z - south * share),
                          a->height + (b->height - a->height) * share,
                          a->along + (b->along - a->along) * share, a->is_ford || b->is_ford};
}

/* The shortest distance between two boxes. */
static inline double fwi_regions_apart(fw_region a, fw_region b)
{
    return fwi_length(fwi_max(fwi_max(a.x0 - b.x1, b.x0 - a.x1), 0),
                      fwi_max(fwi_max(a.z0 - b.z1, b.z0 - a.z1), 0));
}

#endif
