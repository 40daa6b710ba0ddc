/* Fills cells from their columns, one slab of z at a time. The compiler vectorises the rows. */
#include "gen/v1/v1.h"

#include "assets/blocks/builtin_blocks.h"
#include "gen/rock_slab.h"

/* What a slab holds besides its rock. */
typedef struct slab_cover {
    int32_t plant[SLAB_WIDTH];
    int32_t sea;
} slab_cover;

static void fill_row(const rock_slab *restrict s, const slab_cover *restrict cover,
                     const int32_t *restrict tops, int32_t y, uint32_t *restrict row)
{
    const int32_t empty = y < cover->sea ? FWI_WATER : FW_AIR;
    for (uint32_t i = 0; i < SLAB_WIDTH; i++) {
        const int32_t depth = tops[i] - y;
        const int32_t surface = s->surface[i], soil = s->soil[i], plant = cover->plant[i];
        int32_t block = depth > s->soil_depth[i] ? FWI_STONE : soil;
        block = depth == 1 ? surface : block;
        block = depth <= 0 ? empty : block;
        block = depth == 0 ? empty + plant : block; /* no plant grows in the sea */
        row[i] = (uint32_t)block;
    }
}

static void carve_row(const rock_slab *restrict s, const slab_noise *restrict noises, float size,
                      int32_t y, uint32_t *restrict row)
{
    for (size_t i = 0, v = 0; i < s->width && v < SLAB_VECTORS; i += LANES, v++) {
        const slab_caves caves = slab_caves_at(s, noises, size, y, v);
        const vu block = load_u(&row[i]);
        const vu slate = lanes_greater(caves.tunnels + 0.25f * caves.walls, splat(0.02f)) &
                         slab_is_deeper(s, y, v, 6) & lanes_equal(block, FWI_STONE);
        store_u(&row[i], choose_u(caves.hollow, splat_u(FW_AIR),
                                  choose_u(slate, splat_u(FWI_SLATE), block)));
    }
}

/* A `width` that is constant lets the compiler write a row in a few whole vectors. */
LANE_INLINE void fill_slab(const fwi_v1 *v1, const rock_slab *s, const slab_cover *cover,
                           uint32_t width, const slab_noises *noises, uint16_t *restrict out)
{
    LANE_ALIGNED int32_t tops[SLAB_WIDTH] = {0};
    slab_find_tops(s, NULL, 0, tops);
    for (int32_t y = 0; y < (int32_t)s->y.count; y++, out += width) {
        const bool plain = y < s->floor || y >= s->ceiling;
        const uint16_t block = y < s->floor ? FWI_STONE : y < cover->sea ? FWI_WATER : FW_AIR;
        if (plain && y >= s->highest_roof) {
            for (uint32_t i = 0; i < width; i++)
                out[i] = block;
            continue;
        }
        LANE_ALIGNED uint32_t row[SLAB_WIDTH];
        if (plain) {
            for (uint32_t i = 0; i < SLAB_WIDTH; i++)
                row[i] = block;
        } else {
            if (s->juts)
                slab_find_tops(s, noises->ledges, (size_t)y, tops);
            fill_row(s, cover, tops, y, row);
        }
        if (y < s->highest_roof)
            carve_row(s, noises->caves, (float)v1->desc->blocks.caves, y, row);
        for (uint32_t i = 0; i < width; i++)
            out[i] = (uint16_t)row[i];
    }
}

void FWI_KERNEL(fwi_v1_fill)(const fwi_v1 *v1, const fwi_column *columns, const fwi_cells *cells,
                             uint16_t *out)
{
    rock_slab s;
    slab_noises noises;
    slab_begin(&s, &noises, &v1->generator, v1->rock, cells);
    slab_cover cover = {.sea = slab_row_of(&s, v1->desc->sea_level.enabled ? 0 : -INFINITY)};
    for (uint32_t k = 0; k < fwi_cells_size(cells, 2); k++, s.z.first++, columns += s.width) {
        uint16_t *to = &out[(size_t)k * s.y.count * s.width];
        slab_read(&s, &noises, columns);
        for (uint32_t i = 0; i < s.width; i++)
            cover.plant[i] = columns[i].plant;
        if (s.width == FWI_PADDED)
            fill_slab(v1, &s, &cover, FWI_PADDED, &noises, to);
        else
            fill_slab(v1, &s, &cover, s.width, &noises, to);
    }
}
