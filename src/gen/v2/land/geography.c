/* Sends each question to the continents that it is about. */
#include "gen/v2/land/geography.h"

#include "base/memory.h"
#include "gen/v2/land/climate.h"
#include "gen/v2/land/continent_cache.h"
#include "gen/v2/land/river_lists.h"
#include "gen/v2/land/sampling.h"

struct fwi_geography {
    fwi_globe globe;
    fwi_continent_cache cache;
};

fwi_geography *fwi_geography_create(const fw_world_desc *desc, bool simd)
{
    fwi_geography *g = fwi_alloc(&desc->allocator, sizeof *g);
    if (!g)
        return NULL;
    fwi_globe_init(&g->globe, desc, simd);
    if (fwi_continent_cache_init(&g->cache, &g->globe))
        return g;
    fwi_free(desc->allocator, g);
    return NULL;
}

void fwi_geography_destroy(fwi_geography *g)
{
    if (!g)
        return;
    fwi_continent_cache_destroy(&g->cache);
    fwi_free(g->globe.allocator, g);
}

static void put_ocean(const fwi_globe *globe, double z, float *const *fields, size_t first,
                      size_t count)
{
    const float values[FWI_LAND_FIELDS] = {
        FWI_DEEPEST_SEA, -INFINITY, 0, 0, FWI_FAR_FROM_BANKS, 0, fwi_ocean_temperature(globe, z),
        FWI_OCEAN_RAIN,  0};
    for (int k = 0; k < FWI_LAND_FIELDS; k++)
        for (size_t n = first; fields[k] && n < first + count; n++)
            fields[k][n] = values[k];
}

typedef enum ownership { ALL_OCEAN, ONE_PLATE, MIXED } ownership;

/* A plate is convex, so it owns a region if it owns the corners. */
static ownership who_owns(const fwi_globe *globe, fw_region r, fwi_plate *out)
{
    if (r.x1 - r.x0 > 2 * FWI_PLATE_CELL || r.z1 - r.z0 > 2 * FWI_PLATE_CELL)
        return MIXED;
    fwi_plates near;
    fwi_plates_near(globe->seed, r, &near);
    const fwi_plate *owner = fwi_plates_owner(&near, r.x0, r.z0);
    if (!owner) {
        for (uint32_t i = 0; i < near.count && (r.x0 < r.x1 || r.z0 < r.z1); i++)
            if (fwi_plate_may_touch(&near, &near.list[i], r))
                return MIXED;
        return ALL_OCEAN;
    }
    *out = *owner;
    return fwi_plates_owner(&near, r.x1, r.z0) == owner &&
                   fwi_plates_owner(&near, r.x0, r.z1) == owner &&
                   fwi_plates_owner(&near, r.x1, r.z1) == owner
               ? ONE_PLATE
               : MIXED;
}

/* `first` is the index of the grid's first place in each field. */
static bool sample_grid(fwi_geography *g, const fw_axis *x, const fw_axis *z, float *const *fields,
                        size_t first, size_t pitch)
{
    const double x0 = fwi_axis_at(x, 0), x1 = fwi_axis_at(x, x->count - 1);
    const double z0 = fwi_axis_at(z, 0), z1 = fwi_axis_at(z, z->count - 1);
    const fw_region region = {fwi_min(x0, x1), fwi_min(z0, z1), fwi_max(x0, x1), fwi_max(z0, z1)};
    fwi_plate plate;
    const ownership owners = who_owns(&g->globe, region, &plate);
    if (owners == MIXED && (x->count > 1 || z->count > 1)) {
        const bool across = x->count > z->count;
        fw_axis half = across ? *x : *z, rest = half;
        half.count /= 2;
        rest.first += half.count;
        rest.count -= half.count;
        return sample_grid(g, across ? &half : x, across ? z : &half, fields, first, pitch) &&
               sample_grid(g, across ? &rest : x, across ? z : &rest, fields,
                           first + half.count * (across ? 1 : pitch), pitch);
    }
    if (owners != ONE_PLATE) {
        for (uint32_t j = 0; j < z->count; j++)
            put_ocean(&g->globe, fwi_axis_at(z, j), fields, first + j * pitch, x->count);
        return true;
    }
    fwi_cached_continent *entry = fwi_continent_acquire(&g->cache, &plate);
    if (!entry)
        return false;
    float *part[FWI_LAND_FIELDS];
    for (int k = 0; k < FWI_LAND_FIELDS; k++)
        part[k] = fields[k] ? &fields[k][first] : NULL;
    const fwi_land out = fwi_land_of_fields(part);
    FWI_PICK_KERNEL(g->globe.simd, fwi_continent_grid)
    (&g->globe, entry->continent, x, z, &out, pitch);
    fwi_continent_release(&g->cache, entry);
    return true;
}

bool fwi_geography_land(fwi_geography *g, const fw_axis *x, const fw_axis *z, const fwi_land *out)
{
    float *fields[FWI_LAND_FIELDS];
    fwi_land_fields(out, fields);
    return x->count == 0 || z->count == 0 || sample_grid(g, x, z, fields, 0, x->count);
}

bool fwi_geography_land_at(fwi_geography *g, const fwi_points *points, const fwi_land *out)
{
    const uint32_t count = points->x.count;
    if (count == 0)
        return true;
    const double *x = points->x.at, *z = points->z.at;
    fw_region region = {x[0], z[0], x[0], z[0]};
    for (uint32_t n = 1; n < count; n++)
        region = (fw_region){fwi_min(region.x0, x[n]), fwi_min(region.z0, z[n]),
                             fwi_max(region.x1, x[n]), fwi_max(region.z1, z[n])};
    fwi_plate plate;
    if (who_owns(&g->globe, region, &plate) == ONE_PLATE) {
        fwi_cached_continent *entry = fwi_continent_acquire(&g->cache, &plate);
        if (!entry)
            return false;
        FWI_PICK_KERNEL(g->globe.simd, fwi_continent_points)
        (&g->globe, entry->continent, points, out);
        fwi_continent_release(&g->cache, entry);
        return true;
    }
    float *fields[FWI_LAND_FIELDS];
    fwi_land_fields(out, fields);
    for (uint32_t n = 0; n < count; n++)
        if (!sample_grid(g, &(fw_axis){x[n], 1, 0, 1}, &(fw_axis){z[n], 1, 0, 1}, fields, n, 1))
            return false;
    return true;
}

/* Returns false to stop. */
typedef bool (*plate_visitor)(fwi_geography *g, const fwi_plate *plate, void *context);

/* Visits each plate that may own part of the region. Returns false if a visit did. */
static bool each_plate(fwi_geography *g, fw_region region, plate_visitor visit, void *context)
{
    const int64_t i1 = fwi_floor(region.x1 / FWI_PLATE_CELL) + 1;
    const int64_t j1 = fwi_floor(region.z1 / FWI_PLATE_CELL) + 1;
    for (int64_t j = fwi_floor(region.z0 / FWI_PLATE_CELL) - 1; j <= j1; j++) {
        for (int64_t i = fwi_floor(region.x0 / FWI_PLATE_CELL) - 1; i <= i1; i++) {
            fwi_plate p;
            if (!fwi_plate_of_cell(g->globe.seed, i, j, &p))
                continue;
            const fw_region part = {
                fwi_max(region.x0, p.x - p.radius), fwi_max(region.z0, p.z - p.radius),
                fwi_min(region.x1, p.x + p.radius), fwi_min(region.z1, p.z + p.radius)};
            if (part.x0 > part.x1 || part.z0 > part.z1)
                continue;
            fwi_plates near;
            fwi_plates_near(g->globe.seed, part, &near);
            if (fwi_plate_may_touch(&near, &p, part) && !visit(g, &p, context))
                return false;
        }
    }
    return true;
}

typedef struct river_request {
    fw_region region;
    float min_width;
    fwi_river_piece_visitor visit_piece; /* this or the next */
    fw_river_visitor visit_river;
    void *user;
    bool stopped;
} river_request;

static bool list_on_plate(fwi_geography *g, const fwi_plate *plate, void *context)
{
    river_request *q = context;
    fwi_cached_continent *entry = fwi_continent_acquire(&g->cache, plate);
    if (!entry)
        return false;
    bool listed = true;
    if (q->visit_piece)
        fwi_list_river_pieces(&g->globe, entry->continent, q->region, q->min_width, q->visit_piece,
                              q->user);
    else
        listed = fwi_list_rivers(&g->globe, entry->continent, q->region, q->visit_river, q->user,
                                 &q->stopped);
    fwi_continent_release(&g->cache, entry);
    return listed && !q->stopped;
}

bool fwi_geography_river_pieces(fwi_geography *g, fw_region region, float min_width,
                                fwi_river_piece_visitor visit, void *user)
{
    river_request q = {
        .region = region, .min_width = min_width, .visit_piece = visit, .user = user};
    return each_plate(g, region, list_on_plate, &q);
}

bool fwi_geography_rivers(fwi_geography *g, fw_region region, fw_river_visitor visit, void *user)
{
    river_request q = {.region = region, .visit_river = visit, .user = user};
    return each_plate(g, region, list_on_plate, &q) || q.stopped;
}

static bool plate_is_solved(fwi_geography *g, const fwi_plate *plate, void *context)
{
    (void)context;
    return fwi_continent_is_solved(&g->cache, plate);
}

bool fwi_geography_is_ready(fwi_geography *g, fw_region region)
{
    return each_plate(g, region, plate_is_solved, NULL);
}

static bool solve_plate(fwi_geography *g, const fwi_plate *plate, void *context)
{
    (void)context;
    fwi_cached_continent *entry = fwi_continent_acquire(&g->cache, plate);
    if (entry)
        fwi_continent_release(&g->cache, entry);
    return entry != NULL;
}

bool fwi_geography_prepare(fwi_geography *g, fw_region region)
{
    return each_plate(g, region, solve_plate, NULL);
}

void fwi_geography_hold(fwi_geography *g, fwi_land_hold *hold, const fw_region *region)
{
    fwi_continent_hold(&g->cache, hold, region);
}
