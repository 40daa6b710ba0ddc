/* Smooth ground, its water and what grows on it, as a .glb. */
#include "scene.h"

#include "common/terminal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_SIDE = 2049, MOST_PLANTS = 200000 };

void add_named_mesh(glb_scene *s, const char *name, const glb_shape *shape)
{
    const int mesh = glb_add_mesh(&s->file, name);
    glb_add_shape(&s->file, shape);
    glb_place(&s->file, mesh, name, (fw_vec3){0}, 0, 1);
    s->triangles += shape->index_count / 3;
}

/* The ground's slope along one axis, at sample `i`. */
static float slope_at(const float *height, size_t pitch, const fw_axis *axis, uint32_t i)
{
    const size_t back = i > 0, on = i + 1 < axis->count;
    return (height[on * pitch] - *(height - back * pitch)) /
           (float)((double)(back + on) * axis->step);
}

static void make_vertices(const glb_scene *s, const height_grid *grid, const uint8_t *paint,
                          fw_model_vertex *out)
{
    const bool flat = fw_world_description(s->job->world)->terrain.shading == FW_SHADING_FLAT;
    const float *height = grid->heights;
    for (uint32_t j = 0; j < grid->z.count; j++) {
        for (uint32_t i = 0; i < grid->x.count; i++, out++, height++, paint += 4) {
            *out = (fw_model_vertex){.position = {(float)(fw_axis_at(&grid->x, i) - s->origin.x),
                                                  *height,
                                                  (float)(fw_axis_at(&grid->z, j) - s->origin.z)}};
            memcpy(out->color, paint, sizeof out->color);
            if (flat)
                continue;
            out->normal[0] = -slope_at(height, 1, &grid->x, i);
            out->normal[1] = 1;
            out->normal[2] = -slope_at(height, grid->x.count, &grid->z, j);
        }
    }
}

/* Diagonals alternate as the world's own do, so on its lattice the two are the same surface. */
static void make_indices(const height_grid *grid, uint32_t *out)
{
    const long long first =
        llround(grid->x.origin / grid->x.step) + llround(grid->z.origin / grid->z.step);
    for (uint32_t j = 0; j + 1 < grid->z.count; j++) {
        for (uint32_t i = 0; i + 1 < grid->x.count; i++, out += 6) {
            const uint32_t nw = j * grid->x.count + i, ne = nw + 1, sw = nw + grid->x.count,
                           se = sw + 1;
            const uint32_t ways[2][6] = {{nw, sw, se, nw, se, ne}, {nw, sw, ne, ne, sw, se}};
            memcpy(out, ways[(first + i + j) & 1], sizeof *ways);
        }
    }
}

static bool add_ground(glb_scene *s, const height_grid *grid)
{
    const size_t count = (size_t)grid->x.count * grid->z.count;
    const size_t index_count = (size_t)6 * (grid->x.count - 1) * (grid->z.count - 1);
    fw_model_vertex *vertices = malloc(count * sizeof *vertices);
    uint32_t *indices = malloc(index_count * sizeof *indices);
    uint8_t *paint = malloc(4 * count);
    fw_error *error = s->job->error;
    const bool ok =
        ((vertices && indices && paint) || REFUSE(error, "out of memory for the ground")) &&
        fw_world_ground(s->job->world, &grid->x, &grid->z, NULL, paint, error) == FW_OK;
    if (ok) {
        make_vertices(s, grid, paint, vertices);
        make_indices(grid, indices);
        add_named_mesh(s, "ground",
                       &(glb_shape){vertices, indices, count, .index_count = index_count});
    }
    free(vertices);
    free(indices);
    free(paint);
    return ok;
}

static void add_sea(glb_scene *s, double height)
{
    const fw_region r = s->job->region;
    const uint8_t *color = fw_world_description(s->job->world)->materials.shallows;
    fw_model_vertex corners[4];
    for (int n = 0; n < 4; n++)
        corners[n] = (fw_model_vertex){{(float)((n & 1 ? r.x1 : r.x0) - s->origin.x), (float)height,
                                        (float)((n & 2 ? r.z1 : r.z0) - s->origin.z)},
                                       .normal = {0, 1, 0},
                                       .color = {color[0], color[1], color[2], 110}};
    add_named_mesh(
        s, "sea", &(glb_shape){corners, (uint32_t[]){0, 2, 3, 0, 3, 1}, 4, 6, .translucent = true});
}

typedef struct planter {
    glb_scene *scene;
    const fw_model *models[FW_MAX_SPECIES];
    int meshes[FW_MAX_SPECIES];
    uint32_t model_count, count;
} planter;

static bool add_plant(void *user, const fw_tree *tree)
{
    planter *p = user;
    glb_scene *s = p->scene;
    const fw_model *model = fw_world_model(s->job->world, tree->look);
    uint32_t n = 0;
    while (n < p->model_count && p->models[n] != model)
        n++;
    if (n == p->model_count) {
        p->models[p->model_count++] = model;
        p->meshes[n] = glb_add_mesh(&s->file, tree->look);
        glb_add_shape(&s->file,
                      &(glb_shape){model->vertices, model->indices[0], model->vertex_count,
                                   model->index_counts[0], model->texture,
                                   .cut_out = model->texture.rgba != NULL});
    }
    const fw_vec3 at = {tree->position.x - s->origin.x, tree->position.y,
                        tree->position.z - s->origin.z};
    glb_place(&s->file, p->meshes[n], tree->species, at, tree->yaw, tree->height);
    s->triangles += model->index_counts[0] / 3;
    return ++p->count <= MOST_PLANTS && !stop_was_asked();
}

static bool add_trees(glb_scene *s)
{
    const export_job *job = s->job;
    planter p = {.scene = s};
    const bool ok = fw_world_trees(job->world, job->region, add_plant, &p, job->error) == FW_OK;
    s->trees = p.count;
    return ok && (p.count <= MOST_PLANTS ||
                  REFUSE(job->error, "the region holds over %d trees, the limit for a .glb",
                         MOST_PLANTS));
}

static bool add_smooth(glb_scene *s)
{
    const fw_level sea = fw_world_description(s->job->world)->sea_level;
    height_grid grid;
    const bool ok = sample_heights(s->job, LONGEST_SIDE, &grid) && add_ground(s, &grid) &&
                    add_inland_water(s, &grid);
    if (ok && sea.enabled && grid.lowest < sea.height)
        add_sea(s, sea.height);
    free(grid.heights);
    return ok && add_trees(s);
}

bool export_scene(export_job *job)
{
    const fw_region r = job->region;
    glb_scene s = {job, .origin = {round((r.x0 + r.x1) / 2), 0, round((r.z0 + r.z1) / 2)}};
    glb_open(&s.file);
    const bool blocks = fw_world_description(job->world)->ground == FW_GROUND_BLOCKS;
    const bool ok =
        (blocks ? add_blocks(&s) : add_smooth(&s)) && glb_write(&s.file, &job->file, job->error);
    glb_close(&s.file);
    report_vector(job->report, "origin", s.origin);
    cJSON_AddNumberToObject(job->report, "triangles", (double)s.triangles);
    cJSON_AddNumberToObject(job->report, "trees", (double)s.trees);
    return ok;
}
