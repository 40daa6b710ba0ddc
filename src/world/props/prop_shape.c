#include "world/props/prop_shape.h"

#include "base/memory.h"
#include "world/flora/trees.h"

/* A line that starts this near to the surface of a box may leave it. */
#define ON_SURFACE 1e-6

static fw_vec3 to_world(const fwi_prop_shape *s, fw_vec3 own)
{
    return fwi_along(s->position, fwi_prop_turn(s, own), s->scale);
}

static fw_vec3 to_own(const fwi_prop_shape *s, fw_vec3 point)
{
    return fwi_along((fw_vec3){0}, fwi_prop_turn_back(s, fwi_along(point, s->position, -1)),
                     1 / s->scale);
}

/* The three bits of `n` choose the high side along x, y and z. */
static fw_vec3 box_corner(const fwi_bounds *box, unsigned n)
{
    return (fw_vec3){n & 1 ? box->high.x : box->low.x, n & 2 ? box->high.y : box->low.y,
                     n & 4 ? box->high.z : box->low.z};
}

void fwi_prop_shape_place(fwi_prop_shape *shape, double yaw)
{
    shape->cos_yaw = fwi_cos(yaw);
    shape->sin_yaw = fwi_sin(yaw);
    if (yaw == 90 * floor(yaw / 90)) { /* so that the sides lie exactly along the axes */
        shape->cos_yaw = floor(shape->cos_yaw + 0.5);
        shape->sin_yaw = floor(shape->sin_yaw + 0.5);
    }
    shape->bounds = fwi_no_bounds();
    for (unsigned n = 0; n < 8; n++)
        shape->bounds = fwi_bounds_with(shape->bounds, to_world(shape, box_corner(&shape->box, n)));
}

int fwi_prop_shape_compare(const fwi_prop_shape *a, const fwi_prop_shape *b)
{
    const double numbers[][2] = {{a->position.x, b->position.x}, {a->position.z, b->position.z},
                                 {a->position.y, b->position.y}, {a->cos_yaw, b->cos_yaw},
                                 {a->sin_yaw, b->sin_yaw},       {a->scale, b->scale},
                                 {a->box.high.x, b->box.high.x}, {a->box.high.y, b->box.high.y},
                                 {a->box.high.z, b->box.high.z}};
    for (size_t i = 0; i < FWI_COUNT(numbers); i++)
        if (numbers[i][0] != numbers[i][1])
            return numbers[i][0] < numbers[i][1] ? -1 : 1;
    const uint64_t counts[][2] = {{a->mesh ? a->mesh->hash : 0, b->mesh ? b->mesh->hash : 0},
                                  {a->user, b->user},
                                  {a->id, b->id}};
    for (size_t i = 0; i < FWI_COUNT(counts); i++)
        if (counts[i][0] != counts[i][1])
            return counts[i][0] < counts[i][1] ? -1 : 1;
    return 0;
}

typedef struct placing {
    const fwi_prop_shape *shape;
    fwi_triangle_visitor visit;
    void *user;
} placing;

static bool pass_in_world(void *user, const fw_vec3 own[3])
{
    const placing *p = user;
    return p->visit(p->user, (fw_vec3[]){to_world(p->shape, own[0]), to_world(p->shape, own[1]),
                                         to_world(p->shape, own[2])});
}

static bool visit_sides(placing *p, const fwi_bounds *near)
{
    static const uint8_t sides[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                        {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    for (size_t side = 0; side < FWI_COUNT(sides); side++) {
        fw_vec3 c[4];
        for (int n = 0; n < 4; n++)
            c[n] = box_corner(&p->shape->box, sides[side][n]);
        if (fwi_bounds_touch(near, &(fwi_bounds){c[0], c[2]}) &&
            !(pass_in_world(p, c) && pass_in_world(p, (fw_vec3[]){c[0], c[2], c[3]})))
            return false;
    }
    return true;
}

bool fwi_prop_shape_visit(const fwi_prop_shape *shape, const fwi_bounds *box,
                          fwi_triangle_visitor visit, void *user)
{
    fwi_bounds near = fwi_no_bounds();
    static const unsigned around[] = {0, 1, 6, 7}; /* enough, since a turn keeps the heights */
    for (size_t n = 0; n < FWI_COUNT(around); n++)
        near = fwi_bounds_with(near, to_own(shape, box_corner(box, around[n])));
    placing p = {shape, visit, user};
    return shape->mesh ? fwi_prop_mesh_visit(shape->mesh, &near, pass_in_world, &p)
                       : visit_sides(&p, &near);
}

static bool cut_at_box(const fwi_bounds *box, fwi_line *line, fw_vec3 *out_normal)
{
    const fw_vec3 from = line->origin, d = line->direction;
    const double axes[3][4] = {{from.x, d.x, box->low.x, box->high.x},
                               {from.y, d.y, box->low.y, box->high.y},
                               {from.z, d.z, box->low.z, box->high.z}};
    double enter = -INFINITY, leave = INFINITY;
    fw_vec3 normal = {0};
    for (int k = 0; k < 3; k++) {
        const double before = enter, out = axes[k][1] > 0 ? -1 : 1;
        fwi_clip(axes[k][0], axes[k][1], axes[k][2], axes[k][3], &enter, &leave);
        if (enter > before)
            normal = (fw_vec3){k == 0 ? out : 0, k == 1 ? out : 0, k == 2 ? out : 0};
    }
    if (enter > leave || enter > line->length ||
        (enter < 0 && (leave < ON_SURFACE || line->fronts_only)))
        return false;
    line->length = fwi_max(enter, 0);
    *out_normal = normal;
    return true;
}

bool fwi_prop_shape_cut(const fwi_prop_shape *shape, fwi_line *line, fw_hit *hit)
{
    /* The direction is scaled along with the origin, so that lengths stay in metres. */
    fwi_line own = *line;
    own.origin = to_own(shape, line->origin);
    own.direction =
        fwi_along((fw_vec3){0}, fwi_prop_turn_back(shape, line->direction), 1 / shape->scale);
    fw_vec3 normal;
    if (!(shape->mesh ? fwi_prop_mesh_cut(shape->mesh, &own, &normal)
                      : cut_at_box(&shape->box, &own, &normal)))
        return false;
    line->length = own.length;
    *hit = (fw_hit){.position = fwi_along(line->origin, line->direction, own.length),
                    .normal = fwi_prop_turn(shape, normal),
                    .distance = own.length};
    fwi_prop_shape_name(shape, hit);
    return true;
}

bool fwi_prop_shape_contains(const fwi_prop_shape *shape, fw_vec3 point)
{
    const fw_vec3 own = to_own(shape, point);
    return shape->mesh ? fwi_prop_mesh_contains(shape->mesh, own)
                       : fwi_bounds_touch(&shape->box, &(fwi_bounds){own, own});
}

double fwi_prop_box_distance(const fwi_prop_shape *shape, fw_vec3 point, fw_vec3 *out_normal)
{
    const fw_vec3 at = fwi_prop_turn_back(shape, point);
    const fw_vec3 low = fwi_along((fw_vec3){0}, shape->box.low, shape->scale);
    const fw_vec3 high = fwi_along((fw_vec3){0}, shape->box.high, shape->scale);
    const fw_vec3 away = {at.x - fwi_clamp(at.x, low.x, high.x),
                          at.y - fwi_clamp(at.y, low.y, high.y),
                          at.z - fwi_clamp(at.z, low.z, high.z)};
    if (!fwi_is_zero(away)) {
        *out_normal = fwi_prop_turn(shape, fwi_unit(away));
        return sqrt(fwi_dot(away, away));
    }
    static const fw_vec3 normals[] = {{0, 1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}};
    const double distances[] = {at.y - high.y, at.x - high.x, low.x - at.x, at.z - high.z,
                                low.z - at.z};
    size_t nearest = 0;
    for (size_t i = 1; i < FWI_COUNT(distances); i++)
        nearest = distances[i] > distances[nearest] ? i : nearest;
    *out_normal = fwi_prop_turn(shape, normals[nearest]);
    return distances[nearest];
}

void fwi_prop_shape_name(const fwi_prop_shape *shape, fw_hit *hit)
{
    hit->kind = shape->kind;
    *(shape->kind == FW_HIT_TREE ? &hit->tree : &hit->prop) = shape->id;
    hit->fixture = fwi_id_is_fixture(hit->tree);
}
