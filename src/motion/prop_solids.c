#include "motion/prop_solids.h"

#include "motion/solids.h"

static int64_t square_of(double coordinate)
{
    return fwi_floor(coordinate) >> FWI_ENTRY_SHIFT;
}

static bool visit_squares(fw_collider *c, fwi_entry_kind kind, const fwi_bounds *box,
                          fwi_shape_visitor visit, void *user)
{
    const int64_t x0 = square_of(box->low.x), x1 = square_of(box->high.x);
    const int64_t z0 = square_of(box->low.z), z1 = square_of(box->high.z);
    for (int64_t z = z0; z <= z1; z++) {
        for (int64_t x = x0; x <= x1; x++) {
            const fwi_cached_props *entry = fwi_entry_at(c, (fwi_entry_key){x, z, 0, kind});
            if (c->result != FW_OK)
                return false;
            for (const fwi_prop_shape *s = entry->shapes; s < entry->shapes + entry->count; s++) {
                /* A shape in several squares counts in the first that the box covers. */
                if (fwi_bounds_touch(&s->bounds, box) &&
                    (x == x0 || square_of(s->bounds.low.x) == x) &&
                    (z == z0 || square_of(s->bounds.low.z) == z) && !visit(user, s))
                    return false;
            }
        }
    }
    return true;
}

bool fwi_shapes_visit(fw_collider *c, const fwi_bounds *box, fwi_shape_visitor visit, void *user)
{
    const fwi_bounds *all = &c->props_bounds;
    if (fwi_bounds_touch(all, box)) {
        const fwi_bounds common = {
            {fwi_max(box->low.x, all->low.x), box->low.y, fwi_max(box->low.z, all->low.z)},
            {fwi_min(box->high.x, all->high.x), box->high.y, fwi_min(box->high.z, all->high.z)}};
        if (!visit_squares(c, FWI_ENTRY_PROPS, &common, visit, user))
            return false;
    }
    return c->solid_tree_reach == 0 || c->no_trees ||
           !fwi_may_meet_trees(c, box->low, box->high, c->solid_tree_reach) ||
           visit_squares(c, FWI_ENTRY_SOLID_TREES, box, visit, user);
}

typedef struct triangle_search {
    const fwi_bounds *box;
    fwi_triangle_visitor visit;
    void *user;
} triangle_search;

static bool pass_triangles(void *user, const fwi_prop_shape *shape)
{
    const triangle_search *s = user;
    return fwi_prop_shape_visit(shape, s->box, s->visit, s->user);
}

void fwi_prop_triangles_visit(fw_collider *c, const fwi_bounds *box, fwi_triangle_visitor visit,
                              void *user)
{
    (void)fwi_shapes_visit(c, box, pass_triangles, &(triangle_search){box, visit, user});
}

static bool stop_at_shape(void *user, const fwi_prop_shape *shape)
{
    (void)user, (void)shape;
    return false;
}

bool fwi_any_prop(fw_collider *c, const fwi_bounds *box)
{
    return !fwi_shapes_visit(c, box, stop_at_shape, NULL) && c->result == FW_OK;
}

static bool lacks_point(void *point, const fwi_prop_shape *shape)
{
    return !fwi_prop_shape_contains(shape, *(const fw_vec3 *)point);
}

bool fwi_is_inside_prop(fw_collider *c, fw_vec3 point)
{
    return !fwi_shapes_visit(c, &(fwi_bounds){point, point}, lacks_point, &point) &&
           c->result == FW_OK;
}

typedef struct line_search {
    fwi_line line;
    fw_hit hit;
} line_search;

static bool cut_line(void *user, const fwi_prop_shape *shape)
{
    line_search *s = user;
    (void)fwi_prop_shape_cut(shape, &s->line, &s->hit);
    return true;
}

fw_hit fwi_first_prop_on(fw_collider *c, fwi_line line)
{
    const fwi_bounds box = fwi_bounds_with((fwi_bounds){line.origin, line.origin},
                                           fwi_along(line.origin, line.direction, line.length));
    line_search s = {.line = line};
    (void)fwi_shapes_visit(c, &box, cut_line, &s);
    return s.hit;
}
