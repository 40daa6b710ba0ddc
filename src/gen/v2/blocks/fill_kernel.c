/* Fills cells with rock, soil, caves and still water, one slab of z at a time. */
#include "gen/rock_slab.h"
#include "gen/v2/blocks/tables.h"

/* What a slab holds besides the shape of its rock. Rows count as in a rock_slab. */
typedef struct layered_slab {
    int32_t water[SLAB_WIDTH], lowest_bed[SLAB_WIDTH], bedding[SLAB_WIDTH];
    int32_t highest_water, first_bed_row, least_bedding, most_bedding;
    const fwi_strata *strata;
    uint32_t level;
} layered_slab;

static inline int32_t lesser_int(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static inline int32_t greater_int(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

static void read_layers(const rock_slab *restrict s, const fwi_column *restrict columns,
                        layered_slab *restrict out)
{
    const float bottom = (float)s->lowest;
    const int32_t lowest = (int32_t)s->lowest;
    out->first_bed_row = out->least_bedding = INT32_MAX;
    out->highest_water = out->most_bedding = INT32_MIN;
    for (uint32_t i = 0; i < s->width; i++) {
        const fwi_column *column = &columns[i];
        out->water[i] = (int32_t)fwi_maxf(column->water - bottom, 0);
        out->lowest_bed[i] = column->bed_depth ? fwi_lowest_bed(column) - lowest : INT32_MAX;
        out->bedding[i] = column->bedding;
        out->highest_water = greater_int(out->highest_water, out->water[i]);
        out->first_bed_row = lesser_int(out->first_bed_row, out->lowest_bed[i]);
        out->least_bedding = lesser_int(out->least_bedding, column->bedding);
        out->most_bedding = greater_int(out->most_bedding, column->bedding);
    }
}

/* A row meets only a layer or two, so each is laid over the whole row, and no cell looks one up. */
LANE_INLINE void lay_rock(const rock_slab *restrict s, const layered_slab *restrict layers,
                          int32_t y, uint32_t *restrict row)
{
    const fwi_strata *strata = layers->strata;
    const int32_t metres = fwi_cell_metres(s->lowest + y, layers->level);
    int32_t bedding = layers->least_bedding;
    uint32_t block = fwi_layer_at(strata, metres + bedding, layers->level);
    for (uint32_t i = 0; i < SLAB_WIDTH; i++)
        row[i] = block;
    while ((bedding += strata->to_next[(uint32_t)(metres + bedding) % FWI_STRATA_PERIOD]) <=
           layers->most_bedding) {
        block = fwi_layer_at(strata, metres + bedding, layers->level);
        for (uint32_t i = 0; i < SLAB_WIDTH; i++)
            row[i] = layers->bedding[i] >= bedding ? block : row[i];
    }
    if (y < layers->first_bed_row)
        return;
    block = fwi_bed_at(strata, metres, layers->level);
    for (uint32_t i = 0; i < SLAB_WIDTH; i++)
        row[i] = y >= layers->lowest_bed[i] ? block : row[i];
}

LANE_INLINE void lay_soil(const rock_slab *restrict s, const layered_slab *restrict layers,
                          const int32_t *restrict tops, int32_t y, uint32_t *restrict row)
{
    for (uint32_t i = 0; i < SLAB_WIDTH; i++) {
        const int32_t depth = tops[i] - y;
        const int32_t surface = s->surface[i], soil = s->soil[i], rock = (int32_t)row[i];
        const int32_t empty = y < layers->water[i] ? FWI_WATER : FW_AIR;
        int32_t block = depth == 1 ? surface : soil;
        block = depth > s->soil_depth[i] ? rock : block;
        row[i] = (uint32_t)(depth <= 0 ? empty : block);
    }
}

LANE_INLINE void hollow_row(const rock_slab *restrict s, const slab_noise *restrict caves,
                            float size, int32_t y, uint32_t *restrict row)
{
    _Static_assert(FW_AIR == 0, "a mask turns a block into air");
    for (size_t i = 0, v = 0; i < s->width && v < SLAB_VECTORS; i += LANES, v++)
        store_u(&row[i], load_u(&row[i]) & ~slab_caves_at(s, caves, size, y, v).hollow);
}

/* A `width` that is constant lets the compiler write a row in a few whole vectors. */
LANE_INLINE void fill_layered_slab(const rock_slab *s, const layered_slab *layers,
                                   const slab_noises *noises, float cave_size, uint32_t width,
                                   uint16_t *restrict out)
{
    LANE_ALIGNED int32_t tops[SLAB_WIDTH] = {0};
    slab_find_tops(s, NULL, 0, tops);
    int32_t y = 0;
    for (; y < s->ceiling; y++, out += width) {
        LANE_ALIGNED uint32_t row[SLAB_WIDTH];
        lay_rock(s, layers, y, row);
        if (y >= s->floor && s->juts)
            slab_find_tops(s, noises->ledges, (size_t)y, tops);
        if (y >= s->floor)
            lay_soil(s, layers, tops, y, row);
        if (y < s->highest_roof)
            hollow_row(s, noises->caves, cave_size, y, row);
        for (uint32_t i = 0; i < width; i++)
            out[i] = (uint16_t)row[i];
    }
    for (; y < lesser_int(layers->highest_water, (int32_t)s->y.count); y++, out += width)
        for (uint32_t i = 0; i < width; i++)
            out[i] = y < layers->water[i] ? FWI_WATER : FW_AIR;
    memset(out, 0, (s->y.count - (size_t)y) * width * sizeof *out);
}

void FWI_KERNEL(fwi_v2_fill)(const fwi_v2 *v2, const fwi_column *columns, const fwi_cells *cells,
                             uint16_t *out)
{
    rock_slab s;
    slab_noises noises;
    slab_begin(&s, &noises, &v2->generator, v2->blocks->rock, cells);
    layered_slab layers = {.strata = &v2->blocks->strata, .level = cells->level};
    const float cave_size = (float)v2->desc->blocks.caves;
    for (uint32_t k = 0; k < fwi_cells_size(cells, 2); k++, s.z.first++, columns += s.width) {
        uint16_t *to = &out[(size_t)k * s.y.count * s.width];
        slab_read(&s, &noises, columns);
        read_layers(&s, columns, &layers);
        if (s.width == FWI_PADDED)
            fill_layered_slab(&s, &layers, &noises, cave_size, FWI_PADDED, to);
        else
            fill_layered_slab(&s, &layers, &noises, cave_size, s.width, to);
    }
}
