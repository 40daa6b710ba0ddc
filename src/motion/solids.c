#include "motion/solids.h"

#include "motion/block_boxes.h"
#include "motion/prop_solids.h"

typedef struct search {
    fw_collider *collider;
    fw_vec3 low, high;
    fwi_solid_visitor visit;
    void *user;
} search;

fwi_surface fwi_collider_ground(fw_collider *c, double x, double z)
{
    const double cell_x = c->cell_x, cell_z = c->cell_z;
    const int64_t i = fwi_floor(x / cell_x), j = fwi_floor(z / cell_z);
    const double u = x / cell_x - (double)i, v = z / cell_z - (double)j;
    const bool even = fwi_cell_is_even(i, j);
    const fwi_facet facet = fwi_cell_facet(fwi_cell_corner(c, i, j), FWI_ENTRY_PITCH, even,
                                           fwi_diagonal_side(even, u, v));
    return (fwi_surface){facet.height + facet.du * u + facet.dv * v, facet.du / cell_x,
                         facet.dv / cell_z};
}

/* The part of `cells` in the entry with that number. */
static fwi_cells in_entry(const fwi_cells *cells, int64_t x, int64_t y, int64_t z)
{
    return fwi_cells_common(
        (fwi_cells){{x * FWI_ENTRY_SIDE, y * FWI_ENTRY_SIDE, z * FWI_ENTRY_SIDE},
                    {(x + 1) * FWI_ENTRY_SIDE, (y + 1) * FWI_ENTRY_SIDE, (z + 1) * FWI_ENTRY_SIDE},
                    0},
        cells);
}

static bool offer_triangle(const search *s, fw_vec3 a, fw_vec3 b, fw_vec3 c)
{
    return fwi_max(fwi_max(a.y, b.y), c.y) < s->low.y ||
           fwi_min(fwi_min(a.y, b.y), c.y) > s->high.y ||
           s->visit(s->user, &(fwi_solid){FW_HIT_GROUND, .corners = {a, b, c}});
}

static bool visit_cells(const search *s, fwi_cells cells)
{
    const double cell_x = s->collider->cell_x, cell_z = s->collider->cell_z;
    FWI_EACH_CELL(cells)
    {
        const float *h = fwi_cell_corner(s->collider, x, z);
        const double west = (double)x * cell_x, east = (double)(x + 1) * cell_x;
        const double north = (double)z * cell_z, south = (double)(z + 1) * cell_z;
        const fw_vec3 nw = {west, h[0], north}, sw = {west, h[FWI_ENTRY_PITCH], south};
        const fw_vec3 ne = {east, h[1], north}, se = {east, h[FWI_ENTRY_PITCH + 1], south};
        const bool even = fwi_cell_is_even(x, z);
        if (!offer_triangle(s, nw, even ? se : sw, ne) ||
            !offer_triangle(s, even ? nw : ne, sw, se))
            return false;
    }
    return true;
}

static fwi_cells ground_under(const search *s, double margin)
{
    const fw_collider *c = s->collider;
    return (fwi_cells){
        {fwi_floor((s->low.x - margin) / c->cell_x), 0, fwi_floor((s->low.z - margin) / c->cell_z)},
        {fwi_floor((s->high.x + margin) / c->cell_x) + 1, 1,
         fwi_floor((s->high.z + margin) / c->cell_z) + 1},
        0};
}

static bool visit_ground(const search *s)
{
    const fwi_cells cells = ground_under(s, 0);
    const fwi_cells entries = fwi_cells_coarser(cells, FWI_ENTRY_SHIFT);
    FWI_EACH_CELL(entries)
    {
        const fwi_cached_ground *ground =
            fwi_cached_ground_of(s->collider, x * FWI_ENTRY_SIDE, z * FWI_ENTRY_SIDE);
        if (s->collider->result != FW_OK ||
            (ground->highest >= s->low.y && ground->lowest <= s->high.y &&
             !visit_cells(s, in_entry(&cells, x, y, z))))
            return false;
    }
    return true;
}

/* Scattering trees costs far more than sampling the ground, so it is kept to where they can be. */
bool fwi_may_meet_trees(fw_collider *c, fw_vec3 low, fw_vec3 high, double reach)
{
    const search s = {c, low, .high = high};
    const fwi_cells entries = fwi_cells_coarser(ground_under(&s, reach), FWI_ENTRY_SHIFT);
    if (reach > FWI_ENTRY_SIDE * fwi_min(c->cell_x, c->cell_z))
        return true; /* the cells are so fine that looking would cost more */
    const double under = low.y - c->tree_top;
    FWI_EACH_CELL(entries)
    {
        if (fwi_cached_ground_of(c, x * FWI_ENTRY_SIDE, z * FWI_ENTRY_SIDE)->highest >= under)
            return true;
    }
    return false;
}

static void visit_trunks(const search *s)
{
    fw_collider *c = s->collider;
    const double reach = c->trunk_reach, side = c->trunk_side;
    const fwi_cells entries = {
        {fwi_floor((s->low.x - reach) / side), 0, fwi_floor((s->low.z - reach) / side)},
        {fwi_floor((s->high.x + reach) / side) + 1, 1, fwi_floor((s->high.z + reach) / side) + 1},
        0};
    FWI_EACH_CELL(entries)
    {
        const fwi_cached_trunks *entry =
            fwi_entry_at(c, (fwi_entry_key){x, z, 0, FWI_ENTRY_TRUNKS});
        if (c->result != FW_OK)
            return;
        for (const fwi_trunk *t = entry->trunks; t < entry->trunks + entry->count; t++) {
            const fw_vec3 foot = t->shape.foot;
            if (fwi_outside(foot.x, s->low.x, s->high.x) <= t->shape.radius &&
                fwi_outside(foot.z, s->low.z, s->high.z) <= t->shape.radius &&
                foot.y <= s->high.y && foot.y + t->shape.height >= s->low.y &&
                !s->visit(s->user, &(fwi_solid){FW_HIT_TREE, .trunk = t}))
                return;
        }
    }
}

static bool visit_shape(const search *s, fw_block_place place)
{
    const fwi_block_reader blocks = fwi_collider_reader(s->collider);
    const fw_block_geometry *geometry = fwi_partial_solid_at(&blocks, place.x, place.y, place.z);
    for (uint32_t n = 0; geometry && n < geometry->box_count; n++)
        if (!s->visit(s->user,
                      &(fwi_solid){FW_HIT_BLOCK, .place = place, .box = &geometry->boxes[n]}))
            return false;
    return true;
}

static bool visit_pillars(const search *s, fwi_cells cells)
{
    static const fw_shape_box cube = {{0, 0, 0}, {1, 1, 1}};
    const int64_t base = s->collider->base;
    for (int64_t z = cells.low[2]; z < cells.high[2]; z++) {
        for (int64_t x = cells.low[0]; x < cells.high[0]; x++) {
            const fwi_block_bits bits = fwi_block_bits_of(s->collider, x, cells.low[1], z);
            const unsigned any = bits.solid | bits.shaped;
            for (int64_t y = cells.low[1]; any && y < cells.high[1]; y++) {
                if (!(any >> fwi_in_entry(y) & 1))
                    continue;
                const fw_block_place place = {(int32_t)x, (int32_t)(y + base), (int32_t)z};
                if (bits.solid >> fwi_in_entry(y) & 1
                        ? !s->visit(s->user,
                                    &(fwi_solid){FW_HIT_BLOCK, .place = place, .box = &cube})
                        : !visit_shape(s, place))
                    return false;
            }
        }
    }
    return true;
}

static void visit_blocks(const search *s)
{
    /* A block that only touches the box counts, on the low sides as on the high. */
    const int64_t base = s->collider->base;
    const fwi_cells cells = {
        {-fwi_floor(-s->low.x) - 1, -fwi_floor(-s->low.y) - 1 - base, -fwi_floor(-s->low.z) - 1},
        {fwi_floor(s->high.x) + 1, fwi_floor(s->high.y) + 1 - base, fwi_floor(s->high.z) + 1},
        0};
    const fwi_cells entries = fwi_cells_coarser(cells, FWI_ENTRY_SHIFT);
    FWI_EACH_CELL(entries)
    {
        const fwi_cached_blocks *entry = fwi_cached_blocks_of(
            s->collider, x * FWI_ENTRY_SIDE, y * FWI_ENTRY_SIDE, z * FWI_ENTRY_SIDE);
        const bool any = entry->any_solid || entry->any_shaped;
        if (s->collider->result != FW_OK || (any && !visit_pillars(s, in_entry(&cells, x, y, z))))
            return;
    }
}

typedef struct mesh_search {
    const search *search;
    const fwi_prop_shape *shape;
} mesh_search;

static bool offer_mesh_triangle(void *user, const fw_vec3 c[3])
{
    const mesh_search *m = user;
    return m->search->visit(m->search->user,
                            &(fwi_solid){FW_HIT_PROP, .prop = m->shape, .triangle = c});
}

static bool offer_shape(void *user, const fwi_prop_shape *shape)
{
    const search *s = user;
    if (!shape->mesh)
        return s->visit(s->user, &(fwi_solid){FW_HIT_PROP, .prop = shape});
    return fwi_prop_shape_visit(shape, &(fwi_bounds){s->low, s->high}, offer_mesh_triangle,
                                &(mesh_search){s, shape});
}

void fwi_solids_visit(fw_collider *c, fw_vec3 low, fw_vec3 high, fwi_solid_visitor visit,
                      void *user)
{
    search s = {c, low, high, visit, user};
    if (c->has_props && !fwi_shapes_visit(c, &(fwi_bounds){low, high}, offer_shape, &s))
        return;
    if (c->has_blocks)
        visit_blocks(&s);
    else if (visit_ground(&s) && !c->no_trunks && fwi_may_meet_trees(c, low, high, c->trunk_reach))
        visit_trunks(&s);
}

void fwi_trunks_visit(fw_collider *c, fw_region region, fwi_solid_visitor visit, void *user)
{
    visit_trunks(&(search){
        c, {region.x0, -INFINITY, region.z0}, {region.x1, INFINITY, region.z1}, visit, user});
}
