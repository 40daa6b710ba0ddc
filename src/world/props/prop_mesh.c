#include "world/props/prop_mesh.h"

/* Triangles are this much larger to a line, so that rounding lets none through a seam. */
#define SEAM 1e-9

/* A line that starts this near to the back of a triangle is on its surface, and may leave it. */
#define LEAVING 1e-6

static fw_vec3 widened(const float p[3])
{
    return (fw_vec3){p[0], p[1], p[2]};
}

/* Visits the triangles of each leaf that `wants` accepts, along with all the leaf's ancestors. */
static inline bool walk_mesh(const fw_prop_mesh *mesh,
                             bool (*wants)(const void *subject, const fwi_bounds *box),
                             const void *subject, fwi_triangle_visitor visit, void *user)
{
    for (uint32_t at = 0; at < mesh->node_count;) {
        const fwi_mesh_node *node = &mesh->nodes[at];
        const bool wanted = wants(subject, &(fwi_bounds){widened(node->low), widened(node->high)});
        for (uint32_t n = 0; wanted && n < node->count; n++) {
            const fwi_mesh_triangle *t = &mesh->triangles[node->link + n];
            if (!visit(user, (fw_vec3[]){widened(t->corners[0]), widened(t->corners[1]),
                                         widened(t->corners[2])}))
                return false;
        }
        at = wanted || node->count ? at + 1 : node->link;
    }
    return true;
}

static bool touches_box(const void *box, const fwi_bounds *node)
{
    return fwi_bounds_touch(box, node);
}

typedef struct box_filter {
    const fwi_bounds *box;
    fwi_triangle_visitor visit;
    void *user;
} box_filter;

static bool pass_touching(void *user, const fw_vec3 corners[3])
{
    const box_filter *f = user;
    const fwi_bounds bounds = fwi_bounds_with(
        fwi_bounds_with((fwi_bounds){corners[0], corners[0]}, corners[1]), corners[2]);
    return !fwi_bounds_touch(&bounds, f->box) || f->visit(f->user, corners);
}

bool fwi_prop_mesh_visit(const fw_prop_mesh *mesh, const fwi_bounds *box,
                         fwi_triangle_visitor visit, void *user)
{
    return walk_mesh(mesh, touches_box, box, pass_touching, &(box_filter){box, visit, user});
}

bool fwi_line_meets_bounds(const fwi_line *line, const fwi_bounds *box)
{
    const fw_vec3 from = line->origin, d = line->direction;
    double t0 = 0, t1 = line->length;
    fwi_clip(from.x, d.x, box->low.x, box->high.x, &t0, &t1);
    fwi_clip(from.y, d.y, box->low.y, box->high.y, &t0, &t1);
    fwi_clip(from.z, d.z, box->low.z, box->high.z, &t0, &t1);
    return t0 <= t1 + SEAM * (1 + fabs(t1));
}

static bool is_on_line(const void *line, const fwi_bounds *node)
{
    return fwi_line_meets_bounds(line, node);
}

typedef struct cutting {
    fwi_line *line;
    fw_vec3 normal; /* zero until it meets a triangle */
} cutting;

/* After Möller and Trumbore, 1997. */
static bool cut_at_triangle(void *user, const fw_vec3 corners[3])
{
    cutting *c = user;
    const fw_vec3 u = fwi_along(corners[1], corners[0], -1),
                  v = fwi_along(corners[2], corners[0], -1), normal = fwi_cross(u, v);
    const double facing = -fwi_dot(normal, c->line->direction);
    if (facing == 0 || (facing < 0 && c->line->fronts_only))
        return true;
    const fw_vec3 from = fwi_along(c->line->origin, corners[0], -1);
    const fw_vec3 turn = fwi_cross(from, c->line->direction);
    const double t = fwi_dot(from, normal) / facing;
    const double along_u = fwi_dot(v, turn) / facing, along_v = -fwi_dot(u, turn) / facing;
    if (t >= (facing > 0 ? 0 : LEAVING) && t <= c->line->length && along_u >= -SEAM &&
        along_v >= -SEAM && along_u + along_v <= 1 + SEAM) {
        c->line->length = t;
        c->normal = fwi_along((fw_vec3){0}, normal, facing > 0 ? 1 : -1);
    }
    return true;
}

bool fwi_prop_mesh_cut(const fw_prop_mesh *mesh, fwi_line *line, fw_vec3 *out_normal)
{
    cutting c = {.line = line};
    (void)walk_mesh(mesh, is_on_line, line, cut_at_triangle, &c);
    if (fwi_is_zero(c.normal))
        return false;
    *out_normal = fwi_unit(c.normal);
    return true;
}

typedef struct winding {
    fw_vec3 point;
    int count; /* of the surfaces above it that face up, less those that face down */
} winding;

/*
 * The side of an edge that the point is on, seen from above. The two triangles of an edge always
 * get opposite answers, also for a point right under it.
 */
static int side_of_edge(fw_vec3 a, fw_vec3 b, fw_vec3 p)
{
    const double area = (a.z - p.z) * (b.x - p.x) - (a.x - p.x) * (b.z - p.z);
    const double side = area != 0 ? area : a.z != b.z ? b.z - a.z : a.x - b.x;
    return (side > 0) - (side < 0);
}

static bool count_surface(void *user, const fw_vec3 c[3])
{
    winding *w = user;
    const int side = side_of_edge(c[0], c[1], w->point);
    if (side != side_of_edge(c[1], c[2], w->point) || side != side_of_edge(c[2], c[0], w->point))
        return true;
    const fw_vec3 normal = fwi_cross(fwi_along(c[1], c[0], -1), fwi_along(c[2], c[0], -1));
    if (side * fwi_dot(normal, fwi_along(c[0], w->point, -1)) > 0)
        w->count += side;
    return true;
}

bool fwi_prop_mesh_contains(const fw_prop_mesh *mesh, fw_vec3 point)
{
    if (!mesh->closed || !fwi_bounds_touch(&mesh->bounds, &(fwi_bounds){point, point}))
        return false;
    winding w = {point, 0};
    const fwi_bounds above = {point, {point.x, INFINITY, point.z}};
    (void)walk_mesh(mesh, touches_box, &above, count_surface, &w);
    return w.count > 0;
}
