/* Simplifies with meshoptimizer, and stops before the shape or a colour is lost. */
#include "io/model/tiers.h"

#include <meshoptimizer.h>

enum { HUES = 27 };

#define MAX_ERROR 0.1f /* of the model's size */
#define SMOOTH_COSINE 0.95f

/* The shares of its area, of each notable hue's area, and of each side that a model must keep. */
#define MIN_AREA 0.8
#define MIN_HUE_AREA 0.6
#define MIN_SIDE 0.9

/* A hue is notable if it covers this share of the model. */
#define NOTABLE_HUE 0.01

typedef struct outline {
    double area, hues[HUES];
    float low[3], high[3];
} outline;

/*
 * Corners weld whatever their normals, since the simplifier cannot move a vertex on a crease. Where
 * the normals disagree the vertex gets none, and its triangles are shaded flat.
 */
static void weld(fwi_solid_part *solid)
{
    fw_model_vertex *v = solid->vertices;
    const struct meshopt_Stream streams[] = {
        {v->position, sizeof v->position, sizeof *v},
        {v->uv, sizeof v->uv, sizeof *v},
        {v->color, sizeof v->color, sizeof *v},
        {solid->joints, sizeof *solid->joints, sizeof *solid->joints}};
    meshopt_generateVertexRemapMulti(solid->indices, NULL, solid->index_count, solid->index_count,
                                     streams, FWI_COUNT(streams) - !solid->joints);
    for (size_t i = 0; i < solid->index_count; i++) {
        float *kept = v[solid->indices[i]].normal;
        const float *own = v[i].normal;
        if (solid->indices[i] == solid->vertex_count) {
            if (solid->joints)
                solid->joints[solid->vertex_count] = solid->joints[i];
            v[solid->vertex_count++] = v[i];
        } else if (kept[0] * own[0] + kept[1] * own[1] + kept[2] * own[2] < SMOOTH_COSINE) {
            kept[0] = kept[1] = kept[2] = 0;
        }
    }
}

bool fwi_solid_part_weld(const fwi_model_builder *builder, const fwi_leaves *leaves,
                         fwi_solid_part *solid)
{
    const size_t most = 3 * (size_t)builder->count;
    solid->vertices = fwi_alloc(&builder->load->allocator, most * sizeof *solid->vertices);
    solid->indices = fwi_alloc(&builder->load->allocator, 2 * most * sizeof *solid->indices);
    if (builder->has_joints)
        solid->joints = fwi_alloc(&builder->load->allocator, most * sizeof *solid->joints);
    if (!solid->vertices || !solid->indices || (builder->has_joints && !solid->joints))
        return false;
    solid->scratch = solid->indices + most;
    for (size_t i = 0; i < builder->count; i++) {
        const fwi_model_face *face = &builder->faces[i];
        if (leaves->leaf_of[face->piece] != UINT32_MAX)
            continue;
        if (solid->joints)
            memcpy(solid->joints + solid->index_count, fwi_face_joints(builder, i),
                   3 * sizeof *solid->joints);
        for (int k = 0; k < 3; k++) {
            fw_model_vertex *vertex = &solid->vertices[solid->index_count++];
            *vertex = fwi_face_corners(builder, i)[k];
            vertex->color[3] = face->two_sided ? 0 : 255;
        }
        solid->triangles += face->two_sided ? 2 : 1;
    }
    if (solid->index_count)
        weld(solid);
    return true;
}

static outline outline_of(const fwi_solid_part *solid, const uint32_t *indices, size_t count)
{
    outline o = {.low = {INFINITY, INFINITY, INFINITY}, .high = {-INFINITY, -INFINITY, -INFINITY}};
    const fw_model_vertex *v = solid->vertices;
    for (const uint32_t *t = indices; t < indices + count; t += 3) {
        const double area = fwi_triangle_area(v[t[0]].position, v[t[1]].position, v[t[2]].position);
        o.area += area;
        for (int k = 0; k < 3; k++) {
            const uint8_t *c = v[t[k]].color;
            o.hues[c[0] / 86 * 9 + c[1] / 86 * 3 + c[2] / 86] += area / 3;
            for (int i = 0; i < 3; i++) {
                o.low[i] = fminf(o.low[i], v[t[k]].position[i]);
                o.high[i] = fmaxf(o.high[i], v[t[k]].position[i]);
            }
        }
    }
    return o;
}

static bool resembles(const outline *simple, const outline *full)
{
    bool alike = simple->area >= MIN_AREA * full->area;
    for (int i = 0; i < HUES; i++)
        alike &= full->hues[i] < NOTABLE_HUE * full->area ||
                 simple->hues[i] >= MIN_HUE_AREA * full->hues[i];
    for (int i = 0; i < 3; i++)
        alike &= simple->high[i] - simple->low[i] >= MIN_SIDE * (full->high[i] - full->low[i]);
    return alike;
}

static bool is_two_sided(const fwi_solid_part *solid, const uint32_t *triangle)
{
    return solid->vertices[triangle[0]].color[3] == 0;
}

static double drawn(const fwi_solid_part *solid, size_t count)
{
    double triangles = 0;
    for (size_t i = 0; i < count; i += 3)
        triangles += is_two_sided(solid, solid->scratch + i) ? 2 : 1;
    return triangles;
}

/* Simplifies into `scratch`. The sloppy method crosses seams, and so always reaches its target. */
static size_t reduce(const fwi_solid_part *solid, double triangles, bool sloppy)
{
    const double share = fmin(triangles / solid->triangles, 1);
    const size_t target = (size_t)(share * (double)solid->index_count / 3) * 3;
    const float *positions = solid->vertices->position;
    if (sloppy)
        return meshopt_simplifySloppy(solid->scratch, solid->indices, solid->index_count, positions,
                                      solid->vertex_count, sizeof *solid->vertices, target, 1,
                                      NULL);
    return meshopt_simplify(solid->scratch, solid->indices, solid->index_count, positions,
                            solid->vertex_count, sizeof *solid->vertices, target, MAX_ERROR, 0,
                            NULL);
}

static size_t choose(const fwi_solid_part *solid, fwi_tier_budget budget)
{
    const outline full = outline_of(solid, solid->indices, solid->index_count);
    const double most = fmin(budget.most, solid->triangles);
    double target = fmin(budget.wanted, most);
    size_t count = reduce(solid, target, false);
    outline simple = outline_of(solid, solid->scratch, count);
    while (target < most && !resembles(&simple, &full)) {
        target = fmin(1.25 * target + 4, most);
        count = reduce(solid, target, false);
        simple = outline_of(solid, solid->scratch, count);
    }
    if (count > 0 && drawn(solid, count) <= 1.1 * budget.most)
        return count;
    return reduce(solid, budget.most, true);
}

bool fwi_solid_part_simplify(const fwi_model_builder *builder, const fwi_solid_part *solid,
                             fwi_tier_budget budget, fwi_corners *out)
{
    const size_t count = solid->index_count ? choose(solid, budget) : 0;
    const fw_model_vertex *v = solid->vertices;
    for (const uint32_t *t = solid->scratch; t < solid->scratch + count; t += 3) {
        fw_vertex_joints joints[3];
        for (int k = 0; k < 3 && solid->joints; k++)
            joints[k] = solid->joints[t[k]];
        if (!fwi_corners_add(builder, out, (fw_model_vertex[]){v[t[0]], v[t[1]], v[t[2]]},
                             solid->joints ? joints : NULL, is_two_sided(solid, t)))
            return false;
    }
    return true;
}
