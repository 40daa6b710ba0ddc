/* Rays against blocks: from one to the next, sampling a short box ahead at a time. */
#include "world/blocks/blocks.h"

#include "base/maths.h"
#include "world/blocks/shapes/block_shapes.h"

enum { STRETCH = 18 };

typedef struct march {
    double origin[3], direction[3]; /* in cells */
    int64_t cell[3];
    int axis; /* across which it entered the cell */
    double distance;
    bool submerged; /* it started in a liquid, and has not left it */
} march;

static double leaves_at(const march *m, int k)
{
    const double d = m->direction[k];
    return d == 0 ? (double)INFINITY : ((double)(m->cell[k] + (d > 0)) - m->origin[k]) / d;
}

static int exit_axis(const march *m)
{
    const int flat = leaves_at(m, 2) < leaves_at(m, 0) ? 2 : 0;
    return leaves_at(m, 1) <= leaves_at(m, flat) ? 1 : flat;
}

static fwi_cells box_ahead(const march *m)
{
    fwi_cells cells = {0};
    for (int k = 0; k < 3; k++) {
        const double d = m->direction[k];
        const int64_t reach = d == 0 ? 0 : (int64_t)(fabs(d) * (STRETCH - 2)) + 1;
        cells.low[k] = m->cell[k] - (d < 0 ? reach : 0);
        cells.high[k] = m->cell[k] + (d < 0 ? 0 : reach) + 1;
    }
    return cells;
}

static fw_hit make_hit(const fw_world *world, const fw_ray *ray, const march *m, uint16_t block)
{
    double normal[3] = {0};
    normal[m->axis] = m->direction[m->axis] > 0 ? -1 : 1;
    const fw_block_place place = {
        (int32_t)m->cell[0], (int32_t)(m->cell[1] + fwi_blocks_base(world)), (int32_t)m->cell[2]};
    const fw_vec3 at = fwi_along(ray->origin, ray->direction, m->distance);
    return (fw_hit){.kind = FW_HIT_BLOCK,
                    .position = {fwi_clamp(at.x, place.x, place.x + 1.0),
                                 fwi_clamp(at.y, place.y, place.y + 1.0),
                                 fwi_clamp(at.z, place.z, place.z + 1.0)},
                    .normal = {normal[0], normal[1], normal[2]},
                    .distance = m->distance,
                    .place = place,
                    .block = block};
}

/* Where a ray enters a box of its cell. */
typedef struct box_entry {
    double distance; /* infinite if it enters none */
    int axis;
} box_entry;

static void enter_box(const march *m, const fw_shape_box *box, box_entry *nearest)
{
    box_entry entry = {m->distance, m->axis};
    double leaves = INFINITY;
    for (int k = 0; k < 3; k++) {
        const double low = (double)m->cell[k] + box->low[k] - m->origin[k], d = m->direction[k];
        const double high = (double)m->cell[k] + box->high[k] - m->origin[k];
        if (d == 0 && (low > 0 || high < 0))
            return;
        if (d == 0)
            continue;
        const double enters = (d > 0 ? low : high) / d;
        entry = enters >= entry.distance ? (box_entry){enters, k} : entry;
        leaves = fwi_min(leaves, (d > 0 ? high : low) / d);
    }
    if (entry.distance <= leaves && leaves > 0 && entry.distance < nearest->distance)
        *nearest = entry;
}

static bool meet_liquid(const fw_world *world, march *m, const fw_block_type *type,
                        box_entry *nearest)
{
    fw_shape_box filled = {{0, 0, 0}, {1, (float)fwi_fluid_height(type), 1}};
    const int64_t x = m->cell[0], y = m->cell[1], z = m->cell[2];
    uint16_t above = FW_AIR;
    if (filled.high[1] < 1 &&
        !fwi_blocks_sample(world, &(fwi_cells){{x, y + 1, z}, {x + 1, y + 2, z + 1}, 0}, false,
                           &above))
        return false;
    if (world->registry->shown.types[above].fluid == type->fluid)
        filled.high[1] = 1;
    m->submerged |= m->distance == 0 && m->origin[1] < (double)y + filled.high[1];
    if (!m->submerged)
        enter_box(m, &filled, nearest);
    return true;
}

/* For all but a solid cube. False if the host's terrain callback failed. */
static bool meet_block(const fw_world *world, const fw_ray *ray, march *m, uint16_t block,
                       box_entry *nearest)
{
    const fw_block_type *type = &world->registry->shown.types[block];
    if (type->solid || (ray->hits_passable && !type->liquid && type->look != FW_LOOK_INVISIBLE)) {
        const fw_block_geometry *geometry =
            fwi_blocks_geometry(world, block, m->cell[0], m->cell[1], m->cell[2], !ray->no_trees);
        if (!geometry)
            return false;
        for (uint32_t n = 0; n < geometry->box_count; n++)
            enter_box(m, &geometry->boxes[n], nearest);
    }
    m->submerged &= type->fluid != FW_AIR;
    return !ray->hits_liquids || type->fluid == FW_AIR || meet_liquid(world, m, type, nearest);
}

void fwi_blocks_edited_span(const fw_world *world, int64_t *out_low, int64_t *out_high)
{
    fwi_cells span = {.high = {1, 1, 1}};
    const fwi_cells edited = fwi_edits_bounds(world->edits);
    fwi_blocks_span(world, 0, &span.low[1], &span.high[1]);
    span = fwi_cells_around(span, &edited);
    *out_low = span.low[1];
    *out_high = span.high[1];
}

/* Moves the start to where the ray enters the heights that hold blocks, and returns its end. */
static double clip(const fw_world *world, march *m, double length)
{
    int64_t bottom, top;
    fwi_blocks_edited_span(world, &bottom, &top);
    const double low = (double)bottom - 1, high = (double)top + 1;
    const double y = m->origin[1], rate = m->direction[1];
    if (rate == 0)
        return y < low || y > high ? -1 : length;
    m->distance = fwi_max(((rate > 0 ? low : high) - y) / rate, 0);
    return fwi_min(((rate > 0 ? high : low) - y) / rate, length);
}

bool fwi_blocks_ray(const fw_world *world, const fw_ray *ray, fw_hit *out_hit)
{
    *out_hit = (fw_hit){0};
    march m = {.origin = {ray->origin.x, ray->origin.y - fwi_blocks_base(world), ray->origin.z},
               .direction = {ray->direction.x, ray->direction.y, ray->direction.z}};
    const double end = clip(world, &m, ray->max_distance);
    if (m.distance > end)
        return true;
    for (int k = 0; k < 3; k++) {
        m.cell[k] = fwi_floor(m.origin[k] + m.direction[k] * m.distance);
        m.axis = fabs(m.direction[k]) > fabs(m.direction[m.axis]) ? k : m.axis;
    }

    uint16_t blocks[STRETCH * STRETCH * STRETCH];
    fwi_cells held = {0};
    while (m.distance <= end && fwi_in_range((fw_vec3){(double)m.cell[0], 0, (double)m.cell[2]})) {
        bool inside = true;
        for (int k = 0; k < 3; k++)
            inside &= m.cell[k] >= held.low[k] && m.cell[k] < held.high[k];
        if (!inside) {
            held = box_ahead(&m);
            if (!fwi_blocks_sample(world, &held, !ray->no_trees, blocks))
                return false;
        }
        const uint16_t block = blocks[fwi_cells_index(&held, m.cell[0], m.cell[1], m.cell[2])];
        const int axis = exit_axis(&m);
        const double leaves = leaves_at(&m, axis);

        /* A ray that starts on a face may leave it. */
        const fw_block_type *type = &world->registry->shown.types[block];
        box_entry entry = {INFINITY, 0};
        if (type->solid && type->shape == FW_BLOCK_CUBE)
            entry = (box_entry){m.distance, m.axis};
        else if (block == FW_AIR)
            m.submerged = false;
        else if (!meet_block(world, ray, &m, block, &entry))
            return false;
        if (entry.distance <= end && leaves > 0) {
            m.distance = entry.distance;
            m.axis = entry.axis;
            *out_hit = make_hit(world, ray, &m, block);
            return true;
        }
        m.cell[axis] += m.direction[axis] > 0 ? 1 : -1;
        m.axis = axis;
        m.distance = fwi_max(leaves, m.distance);
    }
    return true;
}
