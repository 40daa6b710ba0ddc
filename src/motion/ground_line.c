#include "motion/ground_line.h"

#include "world/ground/ground.h"

fwi_ground_line fwi_ground_line_start(fw_collider *c, fw_vec3 from, fw_vec3 by)
{
    const double cell_x = c->cell_x, cell_z = c->cell_z;
    const int64_t x = fwi_floor(from.x / cell_x), z = fwi_floor(from.z / cell_z);
    return (fwi_ground_line){.collider = c,
                             .x = x,
                             .z = z,
                             .u = from.x / cell_x - (double)x,
                             .v = from.z / cell_z - (double)z,
                             .du = by.x / cell_x,
                             .dv = by.z / cell_z};
}

static double leaves_at(double within, double rate)
{
    return rate == 0 ? (double)INFINITY : ((rate > 0 ? 1 : 0) - within) / rate;
}

static void enter_next(int64_t *cell, double *within, double rate)
{
    *cell += rate > 0 ? 1 : -1;
    *within -= rate > 0 ? 1 : -1;
}

/* Where the line runs through a corner, the segment has no length. */
static fwi_segment take_segment(fwi_ground_line *t)
{
    const double cell_x = t->collider->cell_x, cell_z = t->collider->cell_z;
    const double next_u = leaves_at(t->u, t->du), next_v = leaves_at(t->v, t->dv);
    const double start = t->time, leaves = fwi_clamp(fwi_min(next_u, next_v), start, 1);
    const double u = t->u + t->du * start, v = t->v + t->dv * start;
    const bool even = fwi_cell_is_even(t->x, t->z);
    const double before = t->past_diagonal ? 0 : fwi_diagonal_side(even, u, v);
    const double after = fwi_diagonal_side(even, t->u + t->du * leaves, t->v + t->dv * leaves);
    const bool crosses = before * after < 0;

    const fwi_facet facet =
        fwi_cell_facet(fwi_cell_corner(t->collider, t->x, t->z), FWI_ENTRY_PITCH, even,
                       crosses ? before : before + after);
    const fwi_segment segment = {start,
                                 crosses ? start + (leaves - start) * before / (before - after)
                                         : leaves,
                                 facet.height + facet.du * u + facet.dv * v,
                                 facet.du * t->du + facet.dv * t->dv,
                                 {facet.du / cell_x, 0, facet.dv / cell_z},
                                 t->edge};
    t->time = segment.end;
    t->past_diagonal = crosses;
    if (crosses) {
        t->edge = (fw_vec3){cell_z, 0, even ? -cell_x : cell_x};
    } else if (next_u < next_v) {
        t->edge = (fw_vec3){1, 0, 0};
        enter_next(&t->x, &t->u, t->du);
    } else {
        t->edge = (fw_vec3){0, 0, 1};
        enter_next(&t->z, &t->v, t->dv);
    }
    return segment;
}

bool fwi_ground_line_next(fwi_ground_line *line, fwi_segment *out)
{
    while (line->time < 1) {
        *out = take_segment(line);
        if (out->end > out->start)
            return true;
    }
    return false;
}
