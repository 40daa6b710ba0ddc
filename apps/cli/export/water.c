/* The surface of rivers and lakes, for a .glb of smooth ground. */
#include "scene.h"

#include "common/terminal.h"

#include <farwood/geography.h>

#include <math.h>
#include <stdlib.h>

typedef struct water_sheet {
    const glb_scene *scene;
    const height_grid *grid;
    float *levels;
    uint32_t *numbers; /* of each sample's vertex, plus 1 */
    fw_model_vertex *vertices;
    uint32_t *indices;
    size_t vertex_count, index_count;
} water_sheet;

static bool is_cell_wet(const water_sheet *w, size_t north_west)
{
    const float *level = &w->levels[north_west], *south = level + w->grid->x.count;
    return isfinite(level[0]) || isfinite(level[1]) || isfinite(south[0]) || isfinite(south[1]);
}

/* At a dry sample the water goes on into the bank, and ends no higher than the ground. */
static float level_at(const water_sheet *w, uint32_t i, uint32_t j)
{
    const height_grid *grid = w->grid;
    const size_t own = (size_t)j * grid->x.count + i;
    if (isfinite(w->levels[own]))
        return w->levels[own];
    float highest = -INFINITY;
    for (uint32_t v = j - (j > 0); v <= j + 1 && v < grid->z.count; v++)
        for (uint32_t u = i - (i > 0); u <= i + 1 && u < grid->x.count; u++)
            highest = fmaxf(highest, w->levels[(size_t)v * grid->x.count + u]);
    const fw_level sea = fw_world_description(w->scene->job->world)->sea_level;
    return fminf(highest, fmaxf(grid->heights[own], sea.enabled ? (float)sea.height : -INFINITY));
}

static void add_corner(water_sheet *w, uint32_t i, uint32_t j)
{
    const glb_scene *s = w->scene;
    const uint8_t *color = fw_world_description(s->job->world)->materials.shallows;
    uint32_t *number = &w->numbers[(size_t)j * w->grid->x.count + i];
    if (!*number) {
        w->vertices[w->vertex_count] =
            (fw_model_vertex){{(float)(fw_axis_at(&w->grid->x, i) - s->origin.x), level_at(w, i, j),
                               (float)(fw_axis_at(&w->grid->z, j) - s->origin.z)},
                              .normal = {0, 1, 0},
                              .color = {color[0], color[1], color[2], 110}};
        *number = (uint32_t)++w->vertex_count;
    }
    w->indices[w->index_count++] = *number - 1;
}

/* With no `indices` yet, it only counts the cells. */
static size_t add_cells(water_sheet *w)
{
    static const uint32_t corners[6] = {0, 2, 3, 0, 3, 1};
    size_t cells = 0;
    for (uint32_t j = 0; j + 1 < w->grid->z.count; j++) {
        for (uint32_t i = 0; i + 1 < w->grid->x.count; i++) {
            if (!is_cell_wet(w, (size_t)j * w->grid->x.count + i))
                continue;
            cells++;
            for (int k = 0; w->indices && k < 6; k++)
                add_corner(w, i + (corners[k] & 1), j + (corners[k] >> 1));
        }
    }
    return cells;
}

bool add_inland_water(glb_scene *s, const height_grid *grid)
{
    fw_error *error = s->job->error;
    const size_t count = (size_t)grid->x.count * grid->z.count;
    water_sheet w = {s, grid, .levels = malloc(count * sizeof *w.levels)};
    bool ok = (w.levels || REFUSE(error, "out of memory for the water")) &&
              fw_world_water_levels(s->job->world, &grid->x, &grid->z, w.levels, error) == FW_OK;
    const size_t cells = ok ? add_cells(&w) : 0;
    if (cells > 0) {
        w.numbers = calloc(count, sizeof *w.numbers);
        w.vertices = malloc((4 * cells < count ? 4 * cells : count) * sizeof *w.vertices);
        w.indices = malloc(6 * cells * sizeof *w.indices);
        ok = (w.numbers && w.vertices && w.indices) || REFUSE(error, "out of memory for the water");
    }
    if (ok && cells > 0) {
        add_cells(&w);
        add_named_mesh(s, "water",
                       &(glb_shape){w.vertices, w.indices, w.vertex_count, w.index_count,
                                    .translucent = true});
    }
    free(w.levels);
    free(w.numbers);
    free(w.vertices);
    free(w.indices);
    return ok;
}
