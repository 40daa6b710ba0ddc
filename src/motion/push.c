/*
 * Parts characters that overlap. All overlaps are measured before anyone moves, and then each mover
 * takes one level stride, which walls stop as they stop any other.
 */
#include "base/error.h"
#include "motion/mover.h"

enum { MOST_PUSHERS = 1 << 24 };

/*
 * A mover looks at no more than this many others in each cell. That is twice what a cell holds side
 * by side, and keeps the time linear when thousands are at one place.
 */
enum { MOST_NEIGHBOURS = 48 };

#define CELL_IN_RADII 8.0
#define HIGHEST_PUSHED_STEP 0.25 /* nobody is pushed up onto a block or a slab */

typedef struct member {
    fw_vec3 position;
    double radius, height;
    double give;   /* one over its mass */
    double dx, dz; /* the sum of its pushes */
    uint32_t pushes;
} member;

/* A mover in one of the cells that it reaches into. Links count from 1. */
typedef struct listing {
    uint32_t member, next;
    uint64_t cell;
} listing;

typedef struct crowd {
    member *members;
    uint32_t count;
    double per_cell;
    uint32_t *heads;
    listing *listings;
    uint32_t listed;
    int shift;
} crowd;

typedef struct cell_range {
    int64_t x0, z0, x1, z1; /* inclusive */
} cell_range;

static inline cell_range cells_under(const crowd *c, const member *m)
{
    return (cell_range){fwi_floor((m->position.x - m->radius) * c->per_cell),
                        fwi_floor((m->position.z - m->radius) * c->per_cell),
                        fwi_floor((m->position.x + m->radius) * c->per_cell),
                        fwi_floor((m->position.z + m->radius) * c->per_cell)};
}

/* Only what this file reads is checked for all. A mover that is pushed is checked in full. */
static fw_result enrol(const fw_pusher *from, size_t index, member *out, fw_error *error)
{
    if (!from->mover)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "pusher %u has no mover",
                        (unsigned)index);
    const double mass = from->mass == 0 ? 1 : from->mass;
    if (!(mass >= 1e-9))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "pusher %u has a mass of %g, but that must be at least 1e-9",
                        (unsigned)index, mass);
    const fw_mover_desc *desc = from->desc;
    *out = (member){from->mover->position,
                    desc && desc->radius != 0 ? desc->radius : FWI_DEFAULT_MOVER_RADIUS,
                    fw_mover_height(desc, from->mover), .give = 1 / mass};
    if (desc && !(out->radius >= 0.01 && out->radius <= 8 && out->height > 0)) {
        fw_mover_desc faulty = *desc;
        return fwi_gait_resolve(&faulty, 1, error);
    }
    return fwi_in_range(out->position)
               ? FW_OK
               : fwi_check_motion("a mover", out->position, (fw_vec3){0}, error);
}

/* Cells suit the usual mover, but are never so small that the widest covers more than 9 by 9. */
static bool make_grid(fw_collider *collider, crowd *c)
{
    double sum = 0, widest = 0;
    for (const member *m = c->members; m < c->members + c->count; m++) {
        sum += m->radius;
        widest = fwi_max(widest, m->radius);
    }
    c->per_cell = 1 / fwi_max(CELL_IN_RADII * sum / c->count, widest / 4);
    size_t most = 0;
    for (const member *m = c->members; m < c->members + c->count; m++) {
        const cell_range r = cells_under(c, m);
        most += (size_t)((r.x1 - r.x0 + 1) * (r.z1 - r.z0 + 1));
    }
    int bits = 4;
    while ((size_t)1 << bits < 2 * most)
        bits++;
    const size_t head_bytes = sizeof *c->heads << bits;
    if (!fwi_reserve(&collider->allocator, &collider->crowd_grid,
                     head_bytes + most * sizeof(listing)))
        return false;
    c->heads = memset(collider->crowd_grid.data, 0, head_bytes);
    c->listings = (listing *)(c->heads + ((size_t)1 << bits));
    c->shift = 64 - bits;
    return true;
}

/* Two movers may share several cells, so only the one at `x`, `z` that is first for both counts. */
static void part(const crowd *c, uint32_t first, uint32_t second, int64_t x, int64_t z)
{
    member *a = &c->members[first], *b = &c->members[second];
    double dx = a->position.x - b->position.x, dz = a->position.z - b->position.z;
    const double reach = a->radius + b->radius - FWI_SKIN / 10, square = dx * dx + dz * dz;
    if (square >= reach * reach || a->position.y >= b->position.y + b->height ||
        b->position.y >= a->position.y + a->height || a->give + b->give == 0)
        return;
    const cell_range ra = cells_under(c, a), rb = cells_under(c, b);
    if (x != (ra.x0 > rb.x0 ? ra.x0 : rb.x0) || z != (ra.z0 > rb.z0 ? ra.z0 : rb.z0))
        return;
    const double distance = sqrt(square), spread = 137.5 * first + 61.8 * second; /* degrees */
    dx = distance > 1e-9 ? dx / distance : fwi_cos(spread); /* movers at one place fan out */
    dz = distance > 1e-9 ? dz / distance : fwi_sin(spread);
    if (fabs(dx * dz) < 1e-6) { /* or a row along a wall would jam, and never buckle */
        const double along_x = dx, skew = (first + second) % 2 ? 0.05 : -0.05;
        dx -= skew * dz;
        dz += skew * along_x;
    }
    const double overlap = (a->radius + b->radius - distance) / (a->give + b->give);
    a->dx += dx * overlap * a->give;
    a->dz += dz * overlap * a->give;
    b->dx -= dx * overlap * b->give;
    b->dz -= dz * overlap * b->give;
    a->pushes++;
    b->pushes++;
}

static void meet_in_cell(crowd *c, uint32_t i, int64_t x, int64_t z)
{
    const uint64_t cell = (uint64_t)x * 0x9e3779b97f4a7c15u + (uint64_t)z * 0xd1342543de82ef95u;
    uint32_t *head = &c->heads[cell >> c->shift];
    uint32_t link = *head;
    for (int n = 0; link && n < MOST_NEIGHBOURS; n++, link = c->listings[link - 1].next)
        if (c->listings[link - 1].cell == cell)
            part(c, i, c->listings[link - 1].member, x, z);
    c->listings[c->listed] = (listing){i, *head, cell};
    *head = ++c->listed;
}

/* Moves `m->position`. The sum of many pushes is damped, or a packed crowd would shake. */
static fw_result give_way(fw_collider *collider, const fw_pusher *pusher, member *m,
                          fw_error *error)
{
    fwi_walker w;
    const fw_result result = fwi_walker_prepare(collider, pusher->desc, pusher->mover, &w, error);
    if (result != FW_OK)
        return result;
    collider->stops_at_damage = true;
    w.rules.step_height = fwi_min(w.rules.step_height, HIGHEST_PUSHED_STEP);
    const double length = sqrt(m->dx * m->dx + m->dz * m->dz);
    const double most = fwi_min(2 * m->radius, FWI_LONGEST_STRIDE);
    const double share = fwi_min(m->pushes > 2 ? 2.0 / m->pushes : 1, most / length);
    collider->met_shapes = true; /* no escape has looked at the cells that it is in */
    fwi_walker_sense(&w);
    fwi_walker_stride(&w, (fw_vec3){m->dx * share, 0, m->dz * share});
    fwi_collider_stop_at_damage(collider, m->radius, m->position, &w.position, &w.velocity);
    m->position = fwi_within(w.position, FW_MAX_COORDINATE);
    return collider->result;
}

fw_result fw_movers_push(fw_collider *collider, const fw_pusher *pushers, size_t count,
                         fw_error *error)
{
    if (!collider)
        return FWI_NULL_HANDLE(error, "the collider");
    if (count > MOST_PUSHERS)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "there are %.0f pushers; the limit is %d",
                        (double)count, MOST_PUSHERS);
    if (count == 0)
        return FW_OK;
    if (!fwi_reserve(&collider->allocator, &collider->crowd, count * sizeof(member)))
        return FWI_NO_MEMORY(error, "the pushers");
    crowd c = {collider->crowd.data, .count = (uint32_t)count};
    fw_result result = FW_OK;
    for (size_t i = 0; i < count && result == FW_OK; i++)
        result = enrol(&pushers[i], i, &c.members[i], error);
    if (result != FW_OK)
        return result;
    if (!make_grid(collider, &c))
        return FWI_NO_MEMORY(error, "the pushers");

    for (uint32_t i = 0; i < c.count; i++) {
        const cell_range r = cells_under(&c, &c.members[i]);
        for (int64_t z = r.z0; z <= r.z1; z++)
            for (int64_t x = r.x0; x <= r.x1; x++)
                meet_in_cell(&c, i, x, z);
    }
    for (size_t i = 0; i < count && result == FW_OK; i++)
        if (c.members[i].dx != 0 || c.members[i].dz != 0)
            result = give_way(collider, &pushers[i], &c.members[i], error);
    for (size_t i = 0; i < count && result == FW_OK; i++)
        if (c.members[i].pushes)
            pushers[i].mover->position = c.members[i].position;
    return result;
}
