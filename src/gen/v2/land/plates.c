#include "gen/v2/land/plates.h"

#include "base/hash.h"
#include "base/maths.h"

/* The home plate has no neighbour within this, so that a first view needs no other. */
#define HOME_ROOM 245000.0

static double on_node(double metres)
{
    return (double)fwi_floor(metres / FWI_NODE_STEP) * FWI_NODE_STEP;
}

bool fwi_plate_of_cell(uint64_t seed, int64_t i, int64_t j, fwi_plate *out)
{
    const uint64_t dice = fwi_hash_cell(seed, i, j);
    if (i == 0 && j == 0) {
        *out = (fwi_plate){dice, 0, 0, 122000, true};
        return true;
    }
    /* Most cells are empty and a centre is anywhere in its cell, so the lattice does not show. */
    if (fwi_die(dice, 0) > 0.62f)
        return false;
    const double x = on_node(((double)i + fwi_die(dice, 1)) * FWI_PLATE_CELL);
    const double z = on_node(((double)j + fwi_die(dice, 2)) * FWI_PLATE_CELL);
    const double radius = fwi_min(0.16 + 1.4 * fwi_die(dice, 3), 0.98) * FWI_PLATE_CELL;
    *out = (fwi_plate){dice, x, z, radius, false};
    return x * x + z * z > HOME_ROOM * HOME_ROOM;
}

static int64_t cell_of(double metres)
{
    return fwi_floor(fwi_clamp(metres, -0x1p50, 0x1p50) / FWI_PLATE_CELL);
}

void fwi_plates_near(uint64_t seed, fw_region region, fwi_plates *out)
{
    out->count = 0;
    const int64_t i1 = cell_of(region.x1) + 1, j1 = cell_of(region.z1) + 1;
    for (int64_t j = cell_of(region.z0) - 1; j <= j1; j++)
        for (int64_t i = cell_of(region.x0) - 1; i <= i1 && out->count < FWI_MOST_PLATES; i++)
            out->count += fwi_plate_of_cell(seed, i, j, &out->list[out->count]);
}

static double square_to(const fwi_plate *plate, double x, double z)
{
    return (x - plate->x) * (x - plate->x) + (z - plate->z) * (z - plate->z);
}

const fwi_plate *fwi_plates_owner(const fwi_plates *plates, double x, double z)
{
    const fwi_plate *nearest = NULL;
    double least = INFINITY;
    for (const fwi_plate *plate = plates->list; plate < plates->list + plates->count; plate++) {
        const double square = square_to(plate, x, z);
        if (square < least) {
            least = square;
            nearest = plate;
        }
    }
    return nearest && least < nearest->radius * nearest->radius ? nearest : NULL;
}

bool fwi_plate_may_touch(const fwi_plates *plates, const fwi_plate *plate, fw_region region)
{
    if (square_to(plate, fwi_clamp(plate->x, region.x0, region.x1),
                  fwi_clamp(plate->z, region.z0, region.z1)) >= plate->radius * plate->radius)
        return false;
    for (const fwi_plate *other = plates->list; other < plates->list + plates->count; other++) {
        /* This corner is the one that most favours the plate over the other. */
        const double x = other->x > plate->x ? region.x0 : region.x1;
        const double z = other->z > plate->z ? region.z0 : region.z1;
        if (square_to(other, x, z) < square_to(plate, x, z))
            return false;
    }
    return true;
}
