/* What erosion starts from: a plate's coast, and how fast each part of it rises. */
#include "gen/v2/land/solve.h"

#include "base/hash.h"
#include "base/maths.h"
#include "base/memory.h"
#include "gen/v2/land/geography.h"

/* Kilometres from a plate's edge: the sea is at its deepest, and land may begin. */
#define ABYSS 2.5f
#define MARGIN 9.0f

static float eased(float from, float to, float a)
{
    const float t = fwi_minf(fwi_maxf((a - from) / (to - from), 0), 1);
    return t * t * (3 - 2 * t);
}

/* Writes each node's distance from the plate's edge, in kilometres. */
static void measure_edges(const fwi_solve *s, float *out)
{
    const fwi_plate *plate = &s->continent->plate;
    const float step = FWI_NODE_STEP / 1000, middle = (float)s->side / 2;
    const float radius = (float)(plate->radius / 1000);
    for (uint32_t j = 0; j < s->side; j++) {
        for (uint32_t i = 0; i < s->side; i++) {
            const float x = ((float)i - middle) * step, z = ((float)j - middle) * step;
            out[j * s->side + i] = radius - sqrtf(x * x + z * z);
        }
    }
    fwi_plates near;
    const double r = plate->radius;
    fwi_plates_near(s->globe->seed,
                    (fw_region){plate->x - r, plate->z - r, plate->x + r, plate->z + r}, &near);
    for (const fwi_plate *other = near.list; other < near.list + near.count; other++) {
        const float dx = (float)((other->x - plate->x) / 1000);
        const float dz = (float)((other->z - plate->z) / 1000), apart = sqrtf(dx * dx + dz * dz);
        if (other->seed == plate->seed || apart > 2 * radius + MARGIN)
            continue;
        const float along_x = dx * step / apart, along_z = dz * step / apart;
        for (uint32_t j = 0; j < s->side; j++) {
            float *row = &out[j * s->side];
            const float start = apart / 2 - ((float)j - middle) * along_z;
            for (uint32_t i = 0; i < s->side; i++)
                row[i] = fwi_minf(row[i], start - ((float)i - middle) * along_x);
        }
    }
}

/* Reads a field between its nodes, at a place that the twist has pushed aside. */
static float read_twisted(const fwi_solve *s, const float *field, uint32_t i, uint32_t j,
                          float strength)
{
    const uint32_t n = j * s->side + i;
    const float last = (float)s->side - 1.5f;
    const float x = fwi_minf(fwi_maxf((float)i + s->scratch[1][n] * strength, 0), last);
    const float z = fwi_minf(fwi_maxf((float)j + s->scratch[2][n] * strength, 0), last);
    const int32_t west = (int32_t)x, north = (int32_t)z;
    const float u = x - (float)west, v = z - (float)north;
    const float *at = &field[(uint32_t)north * s->side + (uint32_t)west];
    const float top = at[0] + (at[1] - at[0]) * u;
    return top + (at[s->side] + (at[s->side + 1] - at[s->side]) * u - top) * v;
}

/* Like `a` where that is large, and never below 0. */
static float soft_positive(float a)
{
    return 0.5f * (a + sqrtf(a * a + 0.06f));
}

/*
 * Leaves in `sea_bed` a field that is positive on land, and in `sinking` each node's distance from
 * a range's line. The coast keeps a distance from the plate's edge that varies as widely as the
 * plate is large, so that the edge does not show. Ranges run out to sea as capes and islands.
 */
static void draw_coast(fwi_solve *s)
{
    const fwi_plate *plate = &s->continent->plate;
    const uint64_t dice = fwi_hash(plate->seed, FWI_PLATE_FORM);
    const bool is_broken = !plate->is_home && fwi_die(dice, 0) < 0.22f; /* into islands */
    const float middle = (float)s->side / 2, angle = 360 * fwi_die(dice, 1);
    const float across[2] = {(float)fwi_cos(angle), (float)fwi_sin(angle)};
    float *lobes = s->scratch[0], *bays = s->catchments, *lines = s->discharges;
    measure_edges(s, s->inland);
    float inmost = 1;
    for (size_t n = 0; n < s->count; n++)
        inmost = fwi_maxf(inmost, s->inland[n]);
    fwi_solve_noise(s, FWI_PLATE_LOBES, 1050 * inmost, 4, 0.5, lobes);
    fwi_solve_noise(s, FWI_PLATE_COAST, 34000, 6, 0.62, bays);
    fwi_solve_noise(s, FWI_PLATE_RANGES, 105000, 2, 0.3, lines);
    const float narrowing = 0.5f * fwi_die(dice, 2) * FWI_NODE_STEP / 1000;
    const float per_shelf = 1 / fwi_minf(inmost * 0.85f, 85);
    for (uint32_t j = 0, n = 0; j < s->side; j++) {
        for (uint32_t i = 0; i < s->side; i++, n++) {
            const float edge = s->inland[n], x = (float)i - middle, z = (float)j - middle;
            s->inland[n] = eased(ABYSS, MARGIN, edge);
            s->sea_bed[n] = -1;
            if (edge <= ABYSS)
                continue;
            const float off_axis = fabsf(x * across[0] + z * across[1]) * narrowing / inmost;
            const float heart = plate->is_home ? eased(150 * 150, 0, x * x + z * z) : 0;
            const float lobe =
                (3 * read_twisted(s, lobes, i, j, 70) + off_axis) * (1 - 0.7f * heart);
            float land = (edge - inmost * soft_positive(lobe)) * per_shelf - 0.3f;
            land = fwi_minf(land, is_broken ? 0.2f * land - 0.17f : 0.1f + 0.35f * land);
            s->sinking[n] = fabsf(read_twisted(s, lines, i, j, 45));
            land += 0.95f * read_twisted(s, bays, i, j, 25) +
                    0.24f * eased(0.1f, 0, s->sinking[n]) * eased(MARGIN, 3 * MARGIN, edge);
            if (plate->is_home)
                land += fwi_maxf(0.2f - land, 0) * eased(75 * 75, 0, x * x + z * z);
            s->sea_bed[n] = -1 + (land + 1) * s->inland[n];
        }
    }
}

/* Hollows that the ocean cannot reach are land, since every river must end in the ocean. */
static void flood_ocean(fwi_solve *s)
{
    const fwi_neighbours around = fwi_neighbours_of(s->side);
    uint32_t *stack = s->order, count = 0;
    for (uint32_t n = 0; n < s->count; n++)
        s->kinds[n] = s->inland[n] > 0 ? FWI_DRY_LAND : FWI_OPEN_SEA;
    for (uint32_t n = s->side + 1; n < s->count - s->side - 1; n++) {
        if (s->kinds[n] != FWI_DRY_LAND || s->sea_bed[n] >= 0 ||
            (s->inland[n - 1] > 0 && s->inland[n - s->side] > 0))
            continue;
        s->kinds[n] = FWI_OPEN_SEA;
        for (stack[count++] = n; count > 0;) {
            const uint32_t at = stack[--count];
            for (int k = 0; k < 4; k++) {
                const uint32_t next = at + around.steps[k];
                if (s->kinds[next] == FWI_DRY_LAND && s->sea_bed[next] < 0) {
                    s->kinds[next] = FWI_OPEN_SEA;
                    stack[count++] = next;
                }
            }
        }
    }
    for (uint32_t n = 0; n < s->count; n++)
        for (int k = 0; k < 8 && s->kinds[n] == FWI_DRY_LAND; k++)
            if (s->kinds[n + around.steps[k]] == FWI_OPEN_SEA)
                s->kinds[n + around.steps[k]] = FWI_SHALLOWS;
}

/* Ranges follow the zero line of one noise, as high as a second allows, with hills around them. */
static void raise_ranges(fwi_solve *s)
{
    const fwi_plate *plate = &s->continent->plate;
    float *uplift = s->catchments, *hills = s->discharges;
    fwi_solve_noise(s, FWI_PLATE_UPLIFT, 60000, 2, 0.4, uplift);
    fwi_solve_noise(s, FWI_PLATE_HILLS, 17000, 4, 0.55, hills);
    fwi_solve_noise(s, FWI_PLATE_PLATEAUS, 52000, 5, 0.45, s->plateaus);
    const uint64_t dice = fwi_hash(plate->seed, FWI_PLATE_PLATEAUS);
    const float table = 470 + 380 * fwi_die(dice, 0), lift = plate->is_home ? 0.06f : 0;
    for (uint32_t j = 0, n = 0; j < s->side; j++) {
        for (uint32_t i = 0; i < s->side; i++, n++) {
            const float hard = s->plateaus[n], land = s->sea_bed[n];
            s->steepness[n] = s->plateaus[n] = 0;
            if (land < -0.2f && s->kinds[n] == FWI_OPEN_SEA)
                continue;
            const float off = s->sinking[n] + hills[n] * 0.12f;
            const float active = eased(-0.2f, 0.12f, uplift[n] + lift);
            const float core = eased(0.11f, 0.01f, off), flank = eased(0.21f, 0.05f, off);
            const float range = active * (0.35f * core + 0.055f * flank) *
                                fwi_minf(fwi_maxf(1 + 1.9f * hills[n], 0.3f), 1.6f);
            const float plain = 0.01f + 0.075f * eased(-0.04f, 0.34f, hills[n]);
            s->steepness[n] = plain + range * eased(-0.14f, 0.1f, land);
            const float held = eased(0.1f, 0.125f, hard) * eased(0, 0.09f, land);
            s->plateaus[n] = held * (table + 900 * (hard - 0.1f));
        }
    }
}

/* Some shores have sunk into fjords and estuaries, and others have risen into cliffs. */
static void shape_shores(fwi_solve *s)
{
    float *shores = s->scratch[0];
    fwi_solve_noise(s, FWI_PLATE_SHORES, 24000, 3, 0.5, shores);
    for (uint32_t n = 0; n < s->count; n++) {
        const float deep = eased(0, -0.3f, s->sea_bed[n]), shelf = eased(0, -0.04f, s->sea_bed[n]);
        const float mesas = eased(0, 200, s->plateaus[n]) * eased(0.2f, 0.1f, s->steepness[n]);
        s->sea_bed[n] = -5 - 11 * shelf + (FWI_DEEPEST_SEA + 16) * deep;
        s->sinking[n] = eased(-0.04f, 0.14f, shores[n]) * fwi_minf(4 + 1900 * s->steepness[n], 420);
        s->continent->traits[n] =
            fwi_trait(mesas, FWI_TRAIT_MESAS) |
            fwi_trait(eased(-0.05f, -0.22f, shores[n]) * s->inland[n], FWI_TRAIT_CLIFFS);
    }
}

void fwi_solve_tectonics(fwi_solve *s)
{
    /* Noise on a square lattice would show its axes, so coasts and ranges are read twisted. */
    fwi_solve_noise(s, FWI_PLATE_TWIST, 42000, 3, 0.45, s->scratch[1]);
    fwi_solve_noise(s, FWI_PLATE_TWIST + 1, 42000, 3, 0.45, s->scratch[2]);
    draw_coast(s);
    flood_ocean(s);
    raise_ranges(s);
    shape_shores(s);
}
