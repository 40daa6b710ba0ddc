#include "forest_grid.h"

#include "timings.h"

#include "base/maths.h"

#include <stdlib.h>
#include <string.h>

enum { CORNERS = 4 };

/* Relative to the eye, as the frustum is. */
typedef struct pass {
    float eye[3];
    fwi_frustum frustum;
    float corners[CORNERS][2]; /* x and z of the far plane's corners, in order around it */
    grid_sight sight;
} pass;

/* The row or column that holds a coordinate, or the nearest. */
static int line_at(const forest_grid *g, float at)
{
    const float line = (at + g->source->size / 2) / g->cell_size;
    return (int)fwi_minf(fwi_maxf(line, 0), (float)(g->side - 1));
}

static float line_start(const forest_grid *g, int line)
{
    return (float)line * g->cell_size - g->source->size / 2;
}

static grid_cell *cell_of(const forest_grid *g, const grid_tree *tree)
{
    return &g->cells[line_at(g, tree->z) * g->side + line_at(g, tree->x)];
}

static size_t cell_count(const forest_grid *g)
{
    return (size_t)g->side * (size_t)g->side;
}

void grid_build(forest_grid *g, const grid_source *source, float cell_size)
{
    *g = (forest_grid){source, must_allocate(source->count * sizeof(grid_tree)),
                       .side = (int)ceilf(source->size / cell_size), .cell_size = cell_size};
    g->cells = must_allocate(cell_count(g) * sizeof *g->cells);
    g->visible = must_allocate(cell_count(g) * sizeof *g->visible);
    const grid_tree *end = source->trees + source->count;
    for (const grid_tree *tree = source->trees; tree < end; tree++)
        cell_of(g, tree)->count++;
    uint32_t first = 0;
    for (size_t i = 0; i < cell_count(g); i++) {
        const uint32_t count = g->cells[i].count;
        g->cells[i] = (grid_cell){first, 0, INFINITY, -INFINITY};
        first += count;
    }
    for (const grid_tree *tree = source->trees; tree < end; tree++) {
        grid_cell *cell = cell_of(g, tree);
        const float reach = tree->height * source->reaches[tree->species];
        g->trees[cell->first + cell->count++] = *tree;
        cell->low = fwi_minf(cell->low, tree->y + tree->height / 2 - reach);
        cell->high = fwi_maxf(cell->high, tree->y + tree->height / 2 + reach);
        g->rim = fwi_maxf(g->rim, reach);
    }
}

void grid_free(forest_grid *g)
{
    free(g->trees);
    free(g->cells);
    free(g->visible);
    free(g->near);
    *g = (forest_grid){0};
}

size_t grid_bytes(const forest_grid *g)
{
    return g->source->count * sizeof *g->trees + g->near_capacity * sizeof *g->near +
           cell_count(g) * (sizeof *g->cells + sizeof *g->visible);
}

static void make_room(forest_grid *g, uint32_t more)
{
    if (g->near_count + more <= g->near_capacity)
        return;
    g->near_capacity = 2 * (g->near_count + more);
    near_tree *grown = must_allocate(g->near_capacity * sizeof *grown);
    if (g->near_count)
        memcpy(grown, g->near, g->near_count * sizeof *grown);
    free(g->near);
    g->near = grown;
}

static bool sees_sphere(const pass *p, float x, float y, float z, float radius)
{
    for (int n = 0; n < FWI_PLANES; n++) {
        const float *plane = p->frustum.planes[n];
        if (plane[0] * x + plane[1] * y + plane[2] * z + plane[3] < -radius)
            return false;
    }
    return true;
}

static bool sees_box(const pass *p, const float middle[3], const float half[3])
{
    for (int n = 0; n < FWI_PLANES; n++) {
        const float *plane = p->frustum.planes[n];
        float most = plane[3];
        for (int k = 0; k < 3; k++)
            most += plane[k] * middle[k] + fabsf(plane[k]) * half[k];
        if (most < 0)
            return false;
    }
    return true;
}

static void pick_near_trees(forest_grid *g, const pass *p, const grid_cell *cell)
{
    make_room(g, cell->count);
    const float near = p->sight.near, far = p->sight.far;
    const grid_tree *first = g->trees + cell->first, *end = first + cell->count;
    for (const grid_tree *tree = first; tree < end; tree++) {
        const float x = tree->x - p->eye[0], y = tree->y - p->eye[1], z = tree->z - p->eye[2];
        const float squared = x * x + y * y + z * z;
        if (squared < far * far && sees_sphere(p, x, y + tree->height / 2, z,
                                               tree->height * g->source->reaches[tree->species]))
            g->near[g->near_count++] =
                (near_tree){tree, fwi_minf(1 - (sqrtf(squared) - near) / (far - near), 1)};
    }
}

static void visit_cell(forest_grid *g, const pass *p, int column, int row)
{
    const int index = row * g->side + column;
    const grid_cell *cell = &g->cells[index];
    const float across = g->cell_size / 2;
    const float middle[3] = {line_start(g, column) + across - p->eye[0],
                             (cell->low + cell->high) / 2 - p->eye[1],
                             line_start(g, row) + across - p->eye[2]};
    const float half[3] = {across + g->rim, (cell->high - cell->low) / 2, across + g->rim};
    if (!cell->count || !sees_box(p, middle, half))
        return;
    g->visible[g->visible_count++] = (uint32_t)index;
    float nearest = 0;
    for (int k = 0; k < 3; k++) {
        const float gap = fwi_maxf(fabsf(middle[k]) - half[k], 0);
        nearest += gap * gap;
    }
    if (nearest < p->sight.far * p->sight.far)
        pick_near_trees(g, p, cell);
}

/* Widens `span` to the part of an edge that lies between two values of z. */
static void cover_edge(const float a[2], const float b[2], float z0, float z1, float span[2])
{
    if (fwi_maxf(a[1], b[1]) < z0 || fwi_minf(a[1], b[1]) > z1 || a[1] == b[1])
        return;
    const float slope = (b[0] - a[0]) / (b[1] - a[1]);
    for (int end = 0; end < 2; end++) {
        const float x = a[0] + slope * (fwi_minf(fwi_maxf(end ? b[1] : a[1], z0), z1) - a[1]);
        span[0] = fwi_minf(span[0], x);
        span[1] = fwi_maxf(span[1], x);
    }
}

/* Only the cells that are under the frustum's footprint, and within range. */
static void visit_row(forest_grid *g, const pass *p, int row, float pad)
{
    const float z0 = line_start(g, row) - p->eye[2] - pad, z1 = z0 + g->cell_size + 2 * pad;
    float span[2] = {INFINITY, -INFINITY};
    for (int n = 0; n < CORNERS; n++) {
        cover_edge((const float[2]){0, 0}, p->corners[n], z0, z1, span);
        cover_edge(p->corners[n], p->corners[(n + 1) % CORNERS], z0, z1, span);
    }
    const float gap = fwi_maxf(fwi_maxf(z0, -z1), 0);
    const float chord = sqrtf(fwi_maxf(p->sight.range * p->sight.range - gap * gap, 0));
    const float x0 = fwi_maxf(span[0], -chord) - pad, x1 = fwi_minf(span[1], chord) + pad;
    if (x0 > x1)
        return;
    const int last = line_at(g, p->eye[0] + x1);
    for (int column = line_at(g, p->eye[0] + x0); column <= last; column++)
        visit_cell(g, p, column, row);
}

static void find_corners(pass *p, const fw_camera *camera)
{
    const fw_vec3 ahead = camera->forward, up = camera->up;
    const double right[2] = {ahead.y * up.z - ahead.z * up.y, ahead.x * up.y - ahead.y * up.x};
    const double pixel = 0.5 / fwi_camera_focal_length(camera);
    for (int n = 0; n < CORNERS; n++) {
        const double u = (n == 1 || n == 2 ? pixel : -pixel) * camera->width;
        const double v = (n < 2 ? pixel : -pixel) * camera->height;
        p->corners[n][0] = p->sight.range * (float)(ahead.x + u * right[0] + v * up.x);
        p->corners[n][1] = p->sight.range * (float)(ahead.z + u * right[1] + v * up.z);
    }
}

void grid_update(forest_grid *g, const fw_camera *camera, const grid_sight *sight)
{
    const fw_vec3 eye = camera->position;
    pass p = {
        {(float)eye.x, (float)eye.y, (float)eye.z}, fwi_camera_frustum(camera), .sight = *sight};
    for (int n = 0; n < FWI_PLANES; n++)
        p.frustum.planes[n][3] += sight->margin;
    find_corners(&p, camera);
    float z0 = 0, z1 = 0;
    for (int n = 0; n < CORNERS; n++) {
        z0 = fwi_minf(z0, p.corners[n][1]);
        z1 = fwi_maxf(z1, p.corners[n][1]);
    }
    const float pad = g->rim + 2 * sight->margin;
    const int last = line_at(g, p.eye[2] + fwi_minf(z1, sight->range) + pad);
    g->visible_count = g->near_count = 0;
    for (int row = line_at(g, p.eye[2] + fwi_maxf(z0, -sight->range) - pad); row <= last; row++)
        visit_row(g, &p, row, pad);
}
