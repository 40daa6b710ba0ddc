#include "net/server/interest.h"

#include "base/maths.h"
#include "net/wire/record_keys.h"

enum {
    KEPT_RECORDS = 2, /* a held record is kept up to this many records beyond a limit */
    /* A visible piece loads with its siblings, which lie up to this many records to the side. */
    WEDGE_RECORDS = 7,
    DATA_CHUNKS = 4, /* the data of blocks is sent within this many chunks of the player's */
    LIGHT_RECORDS = (FWI_LIGHT_REACH + FWI_CHUNK - 1) / FWI_CHUNK
};

#define KEPT_SHARE 1.15 /* of a view's reach, which may change by one step between updates */

void fwi_interest_init(fwi_interest *interest, const fw_world *world, int32_t radius)
{
    *interest = (fwi_interest){.radius = radius};
    for (fwi_record_kind kind = 0; kind < FWI_RECORD_KINDS; kind++) {
        interest->grids[kind] = fwi_replication_grid(world, kind);
        for (uint32_t level = 0; level < FWI_BLOCK_LEVELS; level++)
            interest->shown_levels[kind][level] =
                (uint8_t)fwi_replication_shown_level(world, kind, level);
    }
}

bool fwi_interest_follow(fwi_interest *interest, const fw_world *world, fw_vec3 player)
{
    bool moved = false;
    interest->player = player;
    for (fwi_record_kind kind = 0; kind < FWI_RECORD_KINDS; kind++) {
        if (!fwi_kind_is_sent(world, kind) || fwi_kind_is_data(kind))
            continue;
        const fwi_record_key centre = fwi_replication_key_at(world, kind, player);
        moved |= !fwi_keys_are_equal(centre, interest->centres[kind]);
        interest->centres[kind] = centre;
    }
    return moved;
}

static fwi_view_interest unpack(const fwi_area *area)
{
    const double heading = area->heading * 360.0 / 256;
    const double half_angle = fwi_min(area->half_angle * 360.0 / 256, 90);
    const fw_vec3 steps = {area->focus[0], area->focus[1], area->focus[2]};
    fwi_view_interest view = {.focus = fwi_along((fw_vec3){0}, steps, FWI_FOCUS_STEP),
                              .trees = fwi_reach_metres(area->trees),
                              .east = fwi_sin(heading),
                              .north = fwi_cos(heading),
                              .sine = fwi_sin(half_angle),
                              .cosine = fwi_cos(half_angle)};
    double around = 0, ahead = 0;
    for (size_t level = 0; level < FWI_BLOCK_LEVELS; level++) {
        view.around[level] = around = fwi_max(around, fwi_reach_metres(area->around[level]));
        view.ahead[level] = ahead = fwi_max(ahead, fwi_reach_metres(area->ahead[level]));
    }
    return view;
}

void fwi_interest_set_areas(fwi_interest *interest, const fwi_area *areas, uint32_t count)
{
    interest->view_count = count;
    for (uint32_t i = 0; i < count; i++)
        interest->views[i] = unpack(&areas[i]);
}

/* The records of level 0 that lie up to `radius` from `centre` along each axis. */
static fwi_cells records_around(fwi_record_key centre, int64_t radius)
{
    return (fwi_cells){{centre.x - radius, centre.y - radius, centre.z - radius},
                       {centre.x + radius + 1, centre.y + radius + 1, centre.z + radius + 1},
                       0};
}

static bool is_data_near(const fwi_interest *interest, fwi_record_key key, int64_t kept)
{
    fwi_cells blocks = records_around(interest->centres[FWI_BLOCK_RECORD],
                                      fwi_minu((uint32_t)interest->radius, DATA_CHUNKS) + kept);
    for (int k = 0; k < 3; k++) {
        blocks.low[k] *= FWI_CHUNK;
        blocks.high[k] *= FWI_CHUNK;
    }
    return fwi_key_overlaps(key, &blocks);
}

bool fwi_interest_of_player(const fwi_interest *interest, fwi_record_key key,
                            fwi_hysteresis hysteresis)
{
    const int64_t kept = hysteresis == FWI_TO_KEEP ? KEPT_RECORDS : 0;
    if (fwi_kind_is_data(key.kind))
        return key.kind == FWI_PUBLIC_DATA_RECORD && is_data_near(interest, key, kept);
    const fwi_record_key centre = interest->centres[key.kind];
    /* A record of ground is often narrower than one of blocks. */
    int64_t radius = interest->radius * (fwi_kind_is_on_lattice(key.kind) ? 2 : 1) + kept;
    if (key.kind == FWI_BLOCK_RECORD) { /* light comes from the side, and from any height above */
        radius += LIGHT_RECORDS;
        fwi_cells column = records_around(centre, radius);
        column.high[1] = INT32_MAX;
        if (fwi_key_overlaps(key, &column))
            return true;
    }
    if (key.level >= fwi_content_levels(key)) /* such a record only lists its children */
        radius = (radius >> (key.level + 1 - fwi_content_levels(key))) + 1;
    return llabs(key.x - ((int64_t)centre.x >> key.level)) <= radius &&
           llabs(key.y - ((int64_t)centre.y >> key.level)) <= radius &&
           llabs(key.z - ((int64_t)centre.z >> key.level)) <= radius;
}

typedef struct box {
    fw_vec3 low, size;
} box;

static box box_of(const fwi_interest *interest, fwi_record_key key)
{
    const fwi_record_grid *grid = &interest->grids[key.kind];
    const fw_vec3 size = fwi_along((fw_vec3){0}, grid->size, (double)(UINT64_C(1) << key.level));
    const double shift = key.level == FWI_TOP_LEVEL ? -0.5 : 0; /* the top is around the origin */
    return (box){{(key.x + shift) * size.x, grid->base_y + (key.y + shift) * size.y,
                  (key.z + shift) * size.z},
                 size};
}

static double squared_distance(const box *b, fw_vec3 from)
{
    const fw_vec3 apart = {fwi_outside(from.x, b->low.x, b->low.x + b->size.x),
                           b->size.y > 0 ? fwi_outside(from.y, b->low.y, b->low.y + b->size.y) : 0,
                           fwi_outside(from.z, b->low.z, b->low.z + b->size.z)};
    return fwi_dot(apart, apart);
}

/* A record of blocks shades all that lies below it, so it is as near as the nearest of that. */
static double squared_distance_of_shade(const box *b, fw_vec3 from)
{
    from.y = fwi_max(from.y, b->low.y);
    return squared_distance(b, from);
}

static bool is_near_wedge(const fwi_view_interest *view, const box *b, fwi_hysteresis hysteresis)
{
    const double east = b->low.x + b->size.x / 2 - view->focus.x;
    const double north = view->focus.z - (b->low.z + b->size.z / 2);
    const double along = east * view->east + north * view->north;
    const double aside = fabs(east * view->north - north * view->east);
    const double records = WEDGE_RECORDS + (hysteresis == FWI_TO_KEEP ? KEPT_RECORDS : 0);
    const double rim = records * fwi_max(b->size.x, b->size.z) + FWI_FOCUS_STEP;
    return along >= -rim && aside * view->cosine - along * view->sine <= rim;
}

static bool is_within(double squared, double reach)
{
    return reach > 0 && squared <= reach * reach;
}

static bool is_in_area(const fwi_view_interest *view, const box *b, uint32_t level, double squared,
                       fwi_hysteresis hysteresis)
{
    const double share = hysteresis == FWI_TO_KEEP ? KEPT_SHARE : 1;
    return is_within(squared, view->around[level] * share) ||
           (is_within(squared, view->ahead[level] * share) && is_near_wedge(view, b, hysteresis));
}

bool fwi_interest_of_views(const fwi_interest *interest, fwi_record_key key,
                           fwi_hysteresis hysteresis)
{
    if (interest->view_count == 0 || fwi_kind_is_data(key.kind))
        return false;
    const box b = box_of(interest, key);
    const double share = hysteresis == FWI_TO_KEEP ? KEPT_SHARE : 1;
    const uint32_t level =
        interest->shown_levels[key.kind][fwi_minu(key.level, FWI_BLOCK_LEVELS - 1)];
    for (const fwi_view_interest *view = interest->views;
         view < interest->views + interest->view_count; view++) {
        const double squared = squared_distance(&b, view->focus);
        if (key.kind == FWI_TREE_RECORD ? is_within(squared, view->trees * share)
                                        : is_in_area(view, &b, level, squared, hysteresis))
            return true;
        if (key.kind == FWI_BLOCK_RECORD &&
            is_in_area(view, &b, 0, squared_distance_of_shade(&b, view->focus), hysteresis))
            return true;
    }
    return false;
}

double fwi_interest_distance(const fwi_interest *interest, fwi_record_key key)
{
    const box b = box_of(interest, key);
    double (*const measure)(const box *, fw_vec3) =
        key.kind == FWI_BLOCK_RECORD ? squared_distance_of_shade : squared_distance;
    double squared = measure(&b, interest->player);
    for (uint32_t i = 0; i < interest->view_count; i++)
        squared = fwi_min(squared, measure(&b, interest->views[i].focus));
    return sqrt(squared);
}
