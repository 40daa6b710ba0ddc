/*
 * The layers of rock. They are one repeating sequence, which each column shifts by its `bedding`,
 * so they dip and fold. The coloured beds of mesas lie level, over them.
 */
#ifndef FWI_STRATA_H
#define FWI_STRATA_H

#include "gen/v2/blocks/palette.h"

enum {
    FWI_STRATA_PERIOD = 512, /* metres */
    FWI_BEDS_PERIOD = 256,
    FWI_THIN_BED_LEVELS = 2, /* the levels that show beds of a metre or two */
    FWI_STRATA_LEVELS = 5    /* those that show strata. A coarser cell is thicker than they are */
};

typedef struct fwi_strata {
    /* By metre. The second table is the basement, which lies below 0 in the sequence. */
    uint16_t layers[2][FWI_STRATA_PERIOD];
    uint8_t to_next[FWI_STRATA_PERIOD]; /* metres up to the next layer */
    uint16_t beds[2][FWI_BEDS_PERIOD];  /* with the thin ones, and without */
} fwi_strata;

void fwi_strata_init(fwi_strata *strata, const fwi_palette *palette, uint64_t seed);

/* fwi_column.bedding, from the noises of fwi_cover. The basement starts about 100 m under the sea.
 */
static inline int16_t fwi_bedding(float broad, float fine, uint32_t level)
{
    return (int16_t)(level < FWI_STRATA_LEVELS ? 100 + 190 * broad + 34 * fine : 0);
}

/* The height of a cell's middle, in whole metres. */
static inline int32_t fwi_cell_metres(int64_t y, uint32_t level)
{
    return (int32_t)(y * (1 << level) + (1 << level) / 2);
}

static inline uint16_t fwi_layer_at(const fwi_strata *strata, int32_t place, uint32_t level)
{
    return level < FWI_STRATA_LEVELS
               ? strata->layers[place < 0][(uint32_t)place % FWI_STRATA_PERIOD]
               : (uint16_t)FWI_STONE;
}

static inline uint16_t fwi_bed_at(const fwi_strata *strata, int32_t metres, uint32_t level)
{
    return strata->beds[level >= FWI_THIN_BED_LEVELS][(uint32_t)metres % FWI_BEDS_PERIOD];
}

/* The lowest cell of a column that is in the beds of a mesa. */
static inline int32_t fwi_lowest_bed(const fwi_column *column)
{
    return column->bed_depth ? (int32_t)fwi_floor(column->height) - column->bed_depth : INT32_MAX;
}

/* The rock in one cell of a column. */
static inline uint16_t fwi_rock_at(const fwi_strata *strata, const fwi_column *column, int64_t y,
                                   uint32_t level)
{
    const int32_t metres = fwi_cell_metres(y, level);
    return y >= fwi_lowest_bed(column) ? fwi_bed_at(strata, metres, level)
                                       : fwi_layer_at(strata, metres + column->bedding, level);
}

#endif
