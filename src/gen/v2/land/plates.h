/*
 * Where continents lie. A plate is the part of a disc that is nearer to its centre than to any
 * other plate's. Its edge is deep sea, so no river leaves it, and it can be solved alone.
 */
#ifndef FWI_PLATES_H
#define FWI_PLATES_H

#include <farwood/base.h>

/* The side of the lattice's cells, each of which has at most one centre. No radius is greater. */
#define FWI_PLATE_CELL 180224.0

/* The metres between a continent's nodes. Centres lie on multiples of it. */
#define FWI_NODE_STEP 512.0f

typedef struct fwi_plate {
    uint64_t seed; /* its own, so it also names the plate */
    double x, z, radius;
    bool is_home; /* it lies around the origin, which is always land */
} fwi_plate;

/* Room for the plates of a region that is at most 2 * FWI_PLATE_CELL across. */
enum { FWI_MOST_PLATES = 25 };

typedef struct fwi_plates {
    uint32_t count;
    fwi_plate list[FWI_MOST_PLATES];
} fwi_plates;

/* False if that cell of the lattice has no centre. */
bool fwi_plate_of_cell(uint64_t seed, int64_t i, int64_t j, fwi_plate *out);

/* Lists every plate that can own a place in the region, or keep another plate from owning it. */
void fwi_plates_near(uint64_t seed, fw_region region, fwi_plates *out);

/* NULL in the open ocean. */
const fwi_plate *fwi_plates_owner(const fwi_plates *plates, double x, double z);

/* False only if the plate, which is one of `plates`, owns no place in the region. */
bool fwi_plate_may_touch(const fwi_plates *plates, const fwi_plate *plate, fw_region region);

#endif
