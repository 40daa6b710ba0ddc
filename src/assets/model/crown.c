#include "assets/model/crown.h"

#include "assets/model/copy.h"

/* Rings of a ball, from the bottom up. */
typedef struct globe {
    uint32_t ring_count;
    uint32_t sides[5];
    double latitudes[5];
    double rough;
} globe;

static const globe globes[FW_MODEL_TIERS] = {
    {5, {1, 5, 7, 5, 1}, {-90, -42, 2, 46, 90}, 0.13},
    {4, {1, 4, 4, 1}, {-90, -26, 30, 90}, 0.05},
    {5, {1, 5, 6, 4, 1}, {-90, -44, -4, 42, 90}, 0.08},
};

/* Where `p` lies once the mass is squeezed into the unit ball. */
static fw_vec3 within(const fwi_mass *m, fw_vec3 p)
{
    p = fwi_along(p, m->centre, -1);
    return (fw_vec3){p.x / m->radius, p.y / m->half_height, p.z / m->radius};
}

static fw_vec3 on_mass(const fwi_mass *m, fw_vec3 direction, double reach)
{
    const fw_vec3 step = {direction.x * m->radius, direction.y * m->half_height,
                          direction.z * m->radius};
    return fwi_along(m->centre, step, reach);
}

/* The reach from the crown's centre at which `direction` leaves the last mass. */
static double skin_reach(const fwi_crown *crown, fw_vec3 direction)
{
    double reach = 0;
    for (uint32_t n = 0; n < crown->mass_count; n++) {
        const fwi_mass *m = &crown->masses[n];
        const fw_vec3 from = within(m, crown->whole.centre);
        const fw_vec3 step = fwi_along(within(m, on_mass(&crown->whole, direction, 1)), from, -1);
        const double a = fwi_dot(step, step), b = fwi_dot(from, step);
        const double discriminant = b * b - a * (fwi_dot(from, from) - 1);
        if (discriminant > 0)
            reach = fwi_max(reach, (sqrt(discriminant) - b) / a);
    }
    return reach;
}

/* Light and normal follow the mass in part and the whole crown in part, so both shapes read. */
static void add_leaves(fwi_sketch *s, const fwi_crown *crown, fw_vec3 at, fw_vec3 out, double light)
{
    const fw_vec3 place = within(&crown->whole, at);
    const double depth = fwi_min(sqrt(fwi_dot(place, place)), 1);
    light *= crown->light[s->tier] * (0.5 + 0.5 * depth) * (1 + 0.13 * place.y + 0.24 * out.y);
    fw_vec3 normal = fwi_along(out, place, 0.9);
    normal.y += 0.45;
    fwi_sketch_vertex(s, at, normal, fwi_lit(crown->paint, light));
}

static void add_ball(fwi_sketch *s, const fwi_crown *crown, const fwi_mass *mass, uint64_t seed)
{
    const globe *g = &globes[s->tier];
    const bool skin = mass == &crown->whole;
    const double tone = skin ? 1 : 1 + 0.09 * fwi_jitter(seed, 0);
    double start = 360.0 * fwi_die(seed, 1);
    fwi_ring ring = {0, 0};
    for (uint32_t n = 0; n < g->ring_count; n++) {
        const uint32_t sides = g->sides[n];
        start += 180.0 / sides;
        for (uint32_t k = 0; k < sides; k++) {
            const uint64_t dice = fwi_hash_cell(seed, n, k);
            const double rough = sides > 1 ? g->rough : 0;
            const double latitude = g->latitudes[n] + 70 * rough * fwi_jitter(dice, 1);
            const fw_vec3 out =
                fwi_around(start + 360.0 * k / sides, fwi_cos(latitude), fwi_sin(latitude));
            /* The skin sinks only halfway into a gap, or one vertex would dent a whole side. */
            const double bump =
                skin ? (skin_reach(crown, out) - 1) / 2 : rough * fwi_jitter(dice, 0);
            const double reach = (1 + bump) * (sides > 1 ? crown->swell[s->tier]
                                               : n == 0  ? 0.8
                                                         : 1);
            const double dapple = 1 + 0.9 * bump + 0.07 * fwi_jitter(dice, 2);
            add_leaves(s, crown, on_mass(mass, out, reach), out, tone * dapple);
        }
        ring = fwi_sketch_ring(s, ring, sides);
    }
}

static bool is_buried(const fwi_sketch *s, const fwi_crown *crown, const fwi_mass *own,
                      const uint32_t corners[3])
{
    for (const fwi_mass *m = crown->masses; m < crown->masses + crown->mass_count; m++) {
        bool inside = m != own;
        for (int k = 0; inside && k < 3; k++) {
            const fw_vec3 p = within(m, fwi_widen(s->vertices[corners[k]].position));
            inside = fwi_dot(p, p) < 0.7; /* a mass's flat faces lie inside its ball */
        }
        if (inside)
            return true;
    }
    return false;
}

void fwi_sketch_crown(fwi_sketch *s, const fwi_crown *crown)
{
    if (s->tier == FW_MODEL_TIERS - 1) {
        add_ball(s, crown, &crown->whole, fwi_mix(crown->seed));
        return;
    }
    for (uint32_t n = 0; n < crown->mass_count; n++) {
        const uint32_t first = s->index_count;
        add_ball(s, crown, &crown->masses[n], fwi_hash(crown->seed, n));
        const uint32_t end = s->index_count;
        s->index_count = first;
        for (const uint32_t *t = s->indices + first; t < s->indices + end; t += 3)
            if (!is_buried(s, crown, &crown->masses[n], t))
                fwi_sketch_triangle(s, t[0], t[1], t[2]);
    }
}
