#include "gl/figures/figure_mesh.h"

#include "base/maths.h"
#include "base/memory.h"

static fw_vec3 widen(const float v[3])
{
    return (fw_vec3){v[0], v[1], v[2]};
}

static double length_of(fw_vec3 v)
{
    return sqrt(fwi_dot(v, v));
}

static void set_normal(fwi_gl_figure_vertex *vertex, fw_vec3 normal)
{
    normal = fwi_is_zero(normal) ? (fw_vec3){0, 1, 0} : fwi_unit(normal);
    vertex->normal[0] = (int8_t)lround(normal.x * 127);
    vertex->normal[1] = (int8_t)lround(normal.y * 127);
    vertex->normal[2] = (int8_t)lround(normal.z * 127);
}

static bool lacks_normal(const fw_model *model, uint32_t index)
{
    return fwi_is_zero(widen(model->vertices[index].normal));
}

/* A corner with no normal becomes a vertex of its own, with that of its triangle. */
static void add_triangle(fwi_gl_figure_mesh *mesh, const fw_model *model, const uint32_t *corners)
{
    for (int k = 0; k < 3; k++) {
        uint32_t index = corners[k];
        if (lacks_normal(model, index)) {
            const fw_vec3 a = widen(model->vertices[corners[0]].position),
                          b = widen(model->vertices[corners[1]].position),
                          c = widen(model->vertices[corners[2]].position);
            index = mesh->vertex_count++;
            mesh->vertices[index] = mesh->vertices[corners[k]];
            set_normal(&mesh->vertices[index], fwi_cross(fwi_along(b, a, -1), fwi_along(c, a, -1)));
        }
        mesh->indices[mesh->index_count++] = index;
    }
}

bool fwi_gl_figure_mesh_build(const fw_allocator *allocator, const fw_figure *figure,
                              fwi_gl_figure_mesh *out)
{
    const fw_model *model = &figure->model;
    uint64_t vertex_count = model->vertex_count, index_count = 0;
    for (int tier = 0; tier < FW_MODEL_TIERS; tier++) {
        index_count += model->index_counts[tier];
        for (uint32_t i = 0; i < model->index_counts[tier]; i++)
            vertex_count += lacks_normal(model, model->indices[tier][i]);
    }
    const uint64_t bytes = vertex_count * sizeof *out->vertices + index_count * sizeof(uint32_t);
    *out = (fwi_gl_figure_mesh){.vertex_count = model->vertex_count};
    out->vertices = bytes <= INT32_MAX ? fwi_alloc(allocator, (size_t)bytes) : NULL;
    if (!out->vertices)
        return false;
    out->indices = (uint32_t *)(out->vertices + vertex_count);

    for (uint32_t i = 0; i < model->vertex_count; i++) {
        const fw_model_vertex *from = &model->vertices[i];
        fwi_gl_figure_vertex *to = &out->vertices[i];
        *to = (fwi_gl_figure_vertex){.uv = {from->uv[0], from->uv[1]}};
        memcpy(to->position, from->position, sizeof to->position);
        memcpy(to->color, from->color, sizeof to->color);
        set_normal(to, widen(from->normal));
        if (figure->joint_count)
            to->skin = figure->vertex_joints[i];
    }
    for (int tier = 0; tier < FW_MODEL_TIERS; tier++) {
        const uint32_t count = model->index_counts[tier];
        out->tiers[tier] = count || tier == 0 ? (fwi_gl_index_range){out->index_count, count}
                                              : out->tiers[tier - 1];
        for (uint32_t i = 0; i < count; i += 3)
            add_triangle(out, model, model->indices[tier] + i);
    }
    return true;
}

static fw_vec3 transform_point(const fw_matrix *matrix, fw_vec3 point)
{
    const float(*rows)[4] = matrix->rows;
    return (fw_vec3){fwi_dot(widen(rows[0]), point) + rows[0][3],
                     fwi_dot(widen(rows[1]), point) + rows[1][3],
                     fwi_dot(widen(rows[2]), point) + rows[2][3]};
}

/* How far a joint's transform can take a point that lies within `reach` of the joint. */
static double reach_through(const fw_transform *transform, double reach)
{
    const float *scale = transform->scale;
    return length_of(widen(transform->translation)) +
           reach * fwi_maxf(fabsf(scale[0]), fwi_maxf(fabsf(scale[1]), fabsf(scale[2])));
}

/*
 * A blend's translation and scale are means of those of the frames, and its rotation keeps lengths.
 * So the farthest that any frame takes a joint's sphere is a bound for every blend too.
 * `reaches` starts with how far each joint's own vertices lie from it.
 */
static double reach_of_skeleton(const fw_figure *figure, double *reaches)
{
    double whole = 0;
    for (uint32_t joint = figure->joint_count; joint-- > 0;) {
        if (reaches[joint] == 0)
            continue; /* it moves no vertex */
        double most = reach_through(&figure->joints[joint].rest, reaches[joint]);
        for (uint32_t n = 0; n < figure->animation_count; n++) {
            const fw_animation *animation = &figure->animations[n];
            for (size_t frame = 0; frame < animation->frame_count; frame++)
                most = fwi_max(
                    most, reach_through(&animation->frames[frame * figure->joint_count + joint],
                                        reaches[joint]));
        }
        const int32_t parent = figure->joints[joint].parent;
        double *outer = parent < 0 ? &whole : &reaches[parent];
        *outer = fwi_max(*outer, most);
    }
    return whole;
}

/* Returns a vertex's place at rest, and widens the reaches of its joints to hold it. */
static fw_vec3 follow_joints(const fw_figure *figure, uint32_t index, const fw_matrix *rest,
                             double *reaches)
{
    const fw_vertex_joints *skin = &figure->vertex_joints[index];
    const fw_vec3 position = widen(figure->model.vertices[index].position);
    fw_vec3 sum = {0};
    for (int k = 0; k < 4; k++) {
        const uint8_t joint = skin->joints[k];
        if (skin->weights[k] == 0)
            continue;
        const fw_vec3 local = transform_point(&figure->joints[joint].unbind, position);
        reaches[joint] = fwi_max(reaches[joint], length_of(local) + 1e-9);
        sum = fwi_along(sum, transform_point(&rest[joint], local), skin->weights[k] / 255.0);
    }
    return sum;
}

fwi_gl_figure_bounds fwi_gl_figure_bounds_of(const fw_figure *figure)
{
    fw_matrix rest[FW_MAX_JOINTS];
    double reaches[FW_MAX_JOINTS] = {0}, reach = 0;
    fw_figure_pose(figure, &(fw_pose){0}, rest, NULL);
    fw_vec3 low = {INFINITY, INFINITY, INFINITY}, high = {-INFINITY, -INFINITY, -INFINITY};
    for (uint32_t i = 0; i < figure->model.vertex_count; i++) {
        const fw_vec3 at = figure->joint_count ? follow_joints(figure, i, rest, reaches)
                                               : widen(figure->model.vertices[i].position);
        reach = fwi_max(reach, length_of(at));
        low = (fw_vec3){fwi_min(low.x, at.x), fwi_min(low.y, at.y), fwi_min(low.z, at.z)};
        high = (fw_vec3){fwi_max(high.x, at.x), fwi_max(high.y, at.y), fwi_max(high.z, at.z)};
    }
    const fw_vec3 sides = fwi_along(high, low, -1), middle = fwi_along(low, sides, 0.5);
    const double size = fwi_max(sides.x, fwi_max(sides.y, sides.z));
    reach = fwi_max(reach, reach_of_skeleton(figure, reaches));
    return (fwi_gl_figure_bounds){.reach = (float)(reach * 1.001),
                                  .size = (float)(size > 0 ? size : reach),
                                  .middle = {(float)middle.x, (float)middle.y, (float)middle.z}};
}

uint32_t fwi_gl_figure_transform_count(const fw_figure *figure)
{
    uint32_t frames = 2;
    for (uint32_t n = 0; n < figure->animation_count; n++)
        frames += figure->animations[n].frame_count;
    return frames * figure->joint_count;
}

static fwi_gl_transform_texels texels_of(const fw_transform *transform, const fw_joint *joint)
{
    fwi_gl_transform_texels texels = {.rows[0][3] = (float)joint->parent};
    memcpy(texels.rows[0], transform->translation, sizeof transform->translation);
    memcpy(texels.rows[1], transform->rotation, sizeof transform->rotation);
    memcpy(texels.rows[2], transform->scale, sizeof transform->scale);
    return texels;
}

void fwi_gl_figure_write_transforms(const fw_figure *figure, fwi_gl_transform_texels *out)
{
    const uint32_t joints = figure->joint_count;
    for (uint32_t i = 0; i < joints; i++)
        *out++ = figure->joints[i].unbind;
    for (uint32_t i = 0; i < joints; i++)
        *out++ = texels_of(&figure->joints[i].rest, &figure->joints[i]);
    for (uint32_t n = 0; n < figure->animation_count; n++)
        for (uint32_t i = 0; i < figure->animations[n].frame_count * joints; i++)
            *out++ = texels_of(&figure->animations[n].frames[i], &figure->joints[i % joints]);
}
