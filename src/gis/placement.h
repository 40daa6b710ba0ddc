/* Where a raster's samples lie in map coordinates, and how far apart that is on the ground. */
#ifndef FWI_PLACEMENT_H
#define FWI_PLACEMENT_H

#include <stdbool.h>
#include <stdint.h>

typedef enum fwi_coordinates {
    FWI_UNPLACED,
    FWI_SRTM, /* degrees, with a whole number of cells in each */
    FWI_DEGREES,
    FWI_WEB_MERCATOR,
    FWI_PROJECTED
} fwi_coordinates;

/* x runs east and y north. Columns and rows are as the file stores them. */
typedef struct fwi_placement {
    fwi_coordinates coordinates;
    double unit;     /* of x and y, in metres or degrees; 0 if unknown */
    uint64_t system; /* tells coordinate systems of one kind apart */
    double x_per_column, x_per_row, y_per_column, y_per_row;
    double first_x, first_y; /* NaN if the file does not say */
    bool points; /* first_x and first_y locate the first sample, not its cell's corner */
} fwi_placement;

/* Gives the cell size in metres at the raster's centre. Returns what is wrong, or NULL. */
const char *fwi_placement_cells(const fwi_placement *place, uint32_t width, uint32_t height,
                                double *out_x, double *out_z);

bool fwi_placement_is_rotated(const fwi_placement *place);

#endif
