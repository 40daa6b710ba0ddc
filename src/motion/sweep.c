/*
 * Along a line, the distance to a convex solid is a convex function. So Newton's method, started
 * from outside, never steps past the first touch, and a shape needs only its nearest point.
 */
#include "motion/sweep.h"

#include "base/error.h"
#include "motion/prop_solids.h"
#include "motion/solids.h"
#include "world/blocks/blocks.h"
#include "world/flora/trees.h"

/* A sphere may sink in this far, so that one gliding over a floor does not catch on its seams. */
#define SLOP 1e-6
#define TOUCHING 1e-8

enum { MOST_ITERATIONS = 48, MOST_CELLS_IN_RADIUS = 512, STRETCH = 4, MOST_RISE = 64 };

/* From a solid to a point. The distance is negative inside. */
typedef struct offset {
    double distance;
    fw_vec3 normal;
} offset;

static fw_vec3 minus(fw_vec3 a, fw_vec3 b)
{
    return (fw_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static offset offset_of(fw_vec3 away)
{
    const double distance = sqrt(fwi_dot(away, away));
    if (distance < 1e-12)
        return (offset){0, {0, 1, 0}};
    const double scale = 1 / distance;
    return (offset){distance, {away.x * scale, away.y * scale, away.z * scale}};
}

static offset from_triangle(const fw_vec3 corners[3], fw_vec3 origin, fw_vec3 point)
{
    fw_vec3 nearest = {0};
    double least = INFINITY;
    for (int n = 0; n < 3; n++) {
        const fw_vec3 edge = minus(corners[(n + 1) % 3], corners[n]);
        const fw_vec3 from = fwi_along(point, minus(corners[n], origin), -1);
        const fw_vec3 other = minus(corners[(n + 2) % 3], corners[n]);
        const double length = fwi_dot(edge, edge), along = fwi_dot(from, edge);
        if (fwi_dot(from, other) * length >= along * fwi_dot(other, edge))
            continue; /* it is on the inner side of this edge */
        const fw_vec3 away = fwi_along(from, edge, -fwi_clamp(along / length, 0, 1));
        if (fwi_dot(away, away) < least) {
            least = fwi_dot(away, away);
            nearest = away;
        }
    }
    if (least < (double)INFINITY)
        return offset_of(nearest);
    const fw_vec3 up =
        offset_of(fwi_cross(minus(corners[1], corners[0]), minus(corners[2], corners[0]))).normal;
    const double above = fwi_dot(fwi_along(point, minus(corners[0], origin), -1), up);
    return above >= 0 ? (offset){above, up} : (offset){-above, {-up.x, -up.y, -up.z}};
}

static offset from_block(fw_block_place place, const fw_shape_box *box, fw_vec3 origin,
                         fw_vec3 point)
{
    const fw_vec3 at = minus(point, minus((fw_vec3){place.x, place.y, place.z}, origin));
    const fw_vec3 away = {at.x - fwi_clamp(at.x, box->low[0], box->high[0]),
                          at.y - fwi_clamp(at.y, box->low[1], box->high[1]),
                          at.z - fwi_clamp(at.z, box->low[2], box->high[2])};
    return fwi_is_zero(away) ? (offset){at.y - box->high[1], {0, 1, 0}} : offset_of(away);
}

static offset from_trunk(const fw_trunk *trunk, fw_vec3 origin, fw_vec3 point)
{
    const fw_vec3 at = minus(point, minus(trunk->foot, origin));
    const double out = sqrt(at.x * at.x + at.z * at.z), beside = out - trunk->radius;
    const fw_vec3 side = out > 0 ? (fw_vec3){at.x / out, 0, at.z / out} : (fw_vec3){1, 0, 0};
    const double over = at.y - fwi_clamp(at.y, 0, trunk->height);
    if (over != 0)
        return offset_of(fwi_along((fw_vec3){0, over, 0}, side, fwi_max(beside, 0)));
    return beside > at.y - trunk->height ? (offset){beside, side}
                                         : (offset){at.y - trunk->height, {0, 1, 0}};
}

static offset from_prop_box(const fwi_prop_shape *prop, fw_vec3 origin, fw_vec3 point)
{
    offset near;
    near.distance =
        fwi_prop_box_distance(prop, minus(point, minus(prop->position, origin)), &near.normal);
    return near;
}

/* `point` counts from `origin`, which keeps its precision far out in the world. */
static offset from_solid(const fwi_solid *solid, fw_vec3 origin, fw_vec3 point)
{
    if (solid->kind == FW_HIT_BLOCK)
        return from_block(solid->place, solid->box, origin, point);
    if (solid->kind == FW_HIT_TREE)
        return from_trunk(&solid->trunk->shape, origin, point);
    if (solid->kind == FW_HIT_PROP && !solid->triangle)
        return from_prop_box(solid->prop, origin, point);
    return from_triangle(solid->kind == FW_HIT_PROP ? solid->triangle : solid->corners, origin,
                         point);
}

typedef struct sweeping {
    const fw_ray *ray;
    double start;   /* nothing is touched before this distance */
    double limit;   /* the distance of the nearest hit so far, or the ray's end */
    double nearest; /* from the centre to that hit: of several at once, the deepest counts */
    fw_hit hit;
} sweeping;

static bool meet(void *user, const fwi_solid *solid)
{
    sweeping *s = user;
    const fw_ray *ray = s->ray;
    double t = s->start;
    fw_vec3 centre;
    offset near;
    for (int n = 0;; n++) {
        centre = fwi_along((fw_vec3){0}, ray->direction, t);
        near = from_solid(solid, ray->origin, centre);
        const double gap = near.distance - (ray->radius - SLOP);
        const double closing = -fwi_dot(near.normal, ray->direction);
        if (near.distance < 0)
            break;
        if (closing < 1e-9)
            return true;
        if (gap < TOUCHING || n == MOST_ITERATIONS)
            break;
        t += gap / closing;
        if (t > s->limit)
            return true;
    }
    if (s->hit.kind && t == s->limit && near.distance >= s->nearest)
        return true;
    s->limit = t;
    s->nearest = near.distance;
    const fw_vec3 touched = fwi_along(centre, near.normal, -fwi_max(near.distance, 0));
    s->hit = (fw_hit){solid->kind, fwi_along(ray->origin, touched, 1), near.normal, .distance = t};
    if (solid->kind == FW_HIT_TREE)
        s->hit.tree = solid->trunk->shape.tree;
    s->hit.fixture = fwi_id_is_fixture(s->hit.tree);
    if (solid->kind == FW_HIT_BLOCK)
        s->hit.place = solid->place;
    if (solid->kind == FW_HIT_PROP)
        fwi_prop_shape_name(solid->prop, &s->hit);
    return true;
}

static void visit_around(fw_collider *c, fw_vec3 a, fw_vec3 b, double radius,
                         fwi_solid_visitor visit, void *user)
{
    fwi_solids_visit(c,
                     (fw_vec3){fwi_min(a.x, b.x) - radius, fwi_min(a.y, b.y) - radius,
                               fwi_min(a.z, b.z) - radius},
                     (fw_vec3){fwi_max(a.x, b.x) + radius, fwi_max(a.y, b.y) + radius,
                               fwi_max(a.z, b.z) + radius},
                     visit, user);
}

static double finest_cell(const fw_collider *c)
{
    return fwi_min(c->cell_x, c->cell_z);
}

fw_hit fwi_sweep(fw_collider *c, const fw_ray *ray)
{
    /* Over smooth ground only the way across the map adds cells to look at. */
    const fw_vec3 d = ray->direction;
    const double pace = fwi_max(fwi_max(fabs(d.x), fabs(d.z)), c->has_blocks ? fabs(d.y) : 1e-9);
    const double stretch = fwi_max(STRETCH * fwi_min(finest_cell(c), 4), ray->radius) / pace;
    sweeping s = {.ray = ray, .limit = ray->max_distance};
    while (s.start < s.limit && c->result == FW_OK) {
        const double end = fwi_min(s.start + stretch, s.limit);
        visit_around(c, fwi_along(ray->origin, d, s.start), fwi_along(ray->origin, d, end),
                     ray->radius, meet, &s);
        s.start = end;
    }
    return s.hit;
}

fw_result fwi_check_radius(const fw_collider *c, const char *what, double radius, fw_error *error)
{
    const double most = fwi_min(FW_MAX_RADIUS, MOST_CELLS_IN_RADIUS * finest_cell(c));
    if (!(radius >= 0.001 && radius <= most))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "%s's radius is %g, but must be from 0.001 to %g", what, radius, most);
    return FW_OK;
}

fw_result fwi_sweep_once(const fw_world *world, const fw_ray *ray, fw_hit *out_hit, fw_error *error)
{
    if (ray->hits_passable || ray->hits_liquids)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "only a ray with a radius of 0 can hit passable blocks and liquids");
    fw_collider *c = NULL;
    fw_result result = fw_collider_create(world, &(fw_collider_desc){.memory_mb = 1}, &c, error);
    if (result == FW_OK)
        result = fwi_check_radius(c, "a ray", ray->radius, error);
    if (result != FW_OK) {
        fw_collider_destroy(c);
        return result;
    }
    c->no_trees = ray->no_trees;
    c->no_trunks = ray->no_trees || ray->no_trunks;
    fwi_collider_begin(c, error);
    fw_ray whole = *ray;
    whole.direction = fwi_unit(ray->direction);
    fw_hit hit = fwi_sweep(c, &whole);
    result = c->result;
    fw_collider_destroy(c);
    if (result == FW_OK && hit.kind == FW_HIT_BLOCK) {
        const int64_t x = hit.place.x, y = hit.place.y - fwi_blocks_base(world), z = hit.place.z;
        if (!fwi_blocks_sample(world, &(fwi_cells){{x, y, z}, {x + 1, y + 1, z + 1}, 0},
                               !ray->no_trees, &hit.block))
            result = FWI_GENERATOR_FAILED(world, error);
    }
    *out_hit = result == FW_OK ? hit : (fw_hit){0};
    return result;
}

typedef struct probing {
    fw_vec3 centre;
    offset nearest;
} probing;

static bool probe(void *user, const fwi_solid *solid)
{
    probing *p = user;
    const offset near = from_solid(solid, p->centre, (fw_vec3){0});
    if (near.distance < p->nearest.distance)
        p->nearest = near;
    return true;
}

/* A buried centre goes straight up, since the nearest face may be another buried one. */
static double unbury(fw_collider *c, fw_vec3 centre, double radius)
{
    if (!c->has_blocks) {
        const double ground = fwi_collider_ground(c, centre.x, centre.z).height;
        return centre.y <= ground ? ground + radius : centre.y;
    }
    const int64_t x = fwi_floor(centre.x), first = fwi_floor(centre.y), z = fwi_floor(centre.z);
    int64_t y = first;
    while (y < first + MOST_RISE && fwi_matter_at(c, x, y, z) & FWI_MATTER_SOLID)
        y++;
    return y == first ? centre.y : (double)y + fwi_min(radius, 0.5);
}

static bool rise_out_of_mesh(void *user, const fwi_prop_shape *shape)
{
    fw_vec3 *centre = user;
    if (!shape->mesh)
        return true;
    for (int n = 0; n < MOST_RISE && fwi_prop_shape_contains(shape, *centre); n++) {
        fwi_line up = {*centre, {0, 1, 0}, .length = shape->bounds.high.y - centre->y + 1};
        fw_hit surface;
        centre->y += (fwi_prop_shape_cut(shape, &up, &surface) ? up.length : 0) + 100 * SLOP;
    }
    return true;
}

fw_vec3 fwi_sphere_escape(fw_collider *c, fw_vec3 centre, double radius, double clearance)
{
    /* A corner has three sides to be pushed from. A gap that is too narrow has no way out. */
    for (int push = 0; push < 4; push++) {
        centre.y = unbury(c, centre, radius + clearance);
        if (c->has_props)
            (void)fwi_shapes_visit(c, &(fwi_bounds){centre, centre}, rise_out_of_mesh, &centre);
        probing p = {centre, {.distance = radius - 4 * SLOP}};
        visit_around(c, centre, centre, radius, probe, &p);
        if (fwi_is_zero(p.nearest.normal))
            break;
        centre = fwi_along(centre, p.nearest.normal, radius + clearance - p.nearest.distance);
    }
    return centre;
}
