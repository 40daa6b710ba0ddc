#include "world/edits/paint.h"

#include "base/maths.h"
#include "world/edits/editor.h"

uint32_t fwi_paint_level(double step)
{
    uint32_t level = 0;
    while (level + 1 < FWI_BLOCK_LEVELS && FWI_PAINT_STEP * (1 << level) < 0.75 * step)
        level++;
    return level;
}

/* The finest level of ground also serves the tiles below it, and the coarsest those above. */
void fwi_paint_ground_levels(const fw_world *world, uint32_t level, uint32_t *out_first,
                             uint32_t *out_end)
{
    const double cell = fwi_max(world->cell_x, world->cell_z);
    *out_first = 0;
    while (*out_first + 1 < FWI_BLOCK_LEVELS && fwi_paint_level(cell * (1 << *out_first)) < level)
        ++*out_first;
    *out_end = *out_first + 1;
    while (*out_end < FWI_BLOCK_LEVELS && fwi_paint_level(cell * (1 << *out_end)) == level)
        ++*out_end;
}

/*
 * A plain mean would halve a road at each level. The two texels with most paint count for more, so
 * a line keeps eleven twelfths of its strength, and a lone spot still fades quickly.
 */
uint32_t fwi_paint_merge(const uint32_t texels[4])
{
    fwi_blend blends[4];
    for (int i = 0; i < 4; i++)
        blends[i] = texels[i] == FWI_UNEDITED ? 0 : texels[i];
    fwi_mixture mixture;
    mixture.count = 0;
    for (int i = 0; i < 4; i++) {
        int ahead = 0;
        for (int j = 0; j < 4; j++)
            ahead += fwi_blend_total(blends[j]) + (j < i) > fwi_blend_total(blends[i]);
        fwi_mixture_add_blend(&mixture, blends[i], ahead < 2 ? 11.0f / 24 : 1.0f / 24);
    }
    const fwi_blend merged = fwi_mixture_blend(&mixture);
    return merged ? merged : FWI_UNEDITED;
}

static double in_texels(double metres, uint32_t level)
{
    return (metres / FWI_PAINT_STEP + 0.5) / (1 << level) - 0.5;
}

static bool has_paint(const fw_world *world)
{
    return fwi_edits_summary(world->edits).has_top[FWI_PAINT_RECORD];
}

static fwi_cells paint_records_under(fw_region region, uint32_t level)
{
    const fwi_cells texels = {
        {fwi_floor(in_texels(region.x0, level)), 0, fwi_floor(in_texels(region.z0, level))},
        {fwi_floor(in_texels(region.x1, level)) + 2, 1, fwi_floor(in_texels(region.z1, level)) + 2},
        0};
    return fwi_cells_coarser(texels, FWI_CHUNK_SHIFT);
}

/* The blend of all of a record's texels, or FWI_UNEDITED if they differ. */
static uint32_t even_blend_of(const fw_world *world, int64_t x, int64_t z, uint32_t level)
{
    fwi_words *runs =
        fwi_edits_read(world->edits, fwi_key_at(FWI_PAINT_RECORD, x, 0, z, level)).words;
    uint32_t blend = 0;
    if (fwi_words_count(runs) > 0) {
        blend = (uint32_t)runs->at[0];
        blend = runs->at[0] == fwi_run(0, FWI_CHUNK * FWI_CHUNK - 1, blend) ? blend : FWI_UNEDITED;
    }
    fwi_words_release(world->edits->editor->allocator, runs);
    return blend;
}

/* The same for a region. It gives up on one that would take longer to search than to read. */
static uint32_t even_blend_in(const fw_world *world, fw_region region, uint32_t level)
{
    enum { MOST_SIDE = 16 };
    if (!has_paint(world))
        return 0;
    const fwi_cells records = paint_records_under(region, level);
    if (records.high[0] - records.low[0] > MOST_SIDE ||
        records.high[2] - records.low[2] > MOST_SIDE)
        return FWI_UNEDITED;
    const uint32_t blend = even_blend_of(world, records.low[0], records.low[2], level);
    FWI_EACH_CELL(records)
    {
        if (blend == FWI_UNEDITED || even_blend_of(world, x, z, level) != blend)
            return FWI_UNEDITED;
    }
    return blend;
}

bool fwi_paint_touches(const fw_world *world, fw_region region, uint32_t level)
{
    return even_blend_in(world, region, level) != 0;
}

bool fwi_paint_varies(const fw_world *world, fw_region region, uint32_t level)
{
    return even_blend_in(world, region, level) == FWI_UNEDITED;
}

fwi_paint_reader fwi_paint_begin(const fw_world *world, uint32_t level)
{
    return (fwi_paint_reader){.edits = has_paint(world) ? world->edits : NULL, .level = level};
}

void fwi_paint_end(fwi_paint_reader *reader)
{
    for (size_t i = 0; reader->edits && i < FWI_COUNT(reader->held); i++)
        fwi_words_release(reader->edits->editor->allocator, reader->held[i].runs);
}

static fwi_blend paint_texel(fwi_paint_reader *reader, int64_t column, int64_t row)
{
    const int64_t x = column >> FWI_CHUNK_SHIFT, z = row >> FWI_CHUNK_SHIFT;
    struct fwi_held_paint *held = &reader->held[(x & 1) | (z & 1) << 1];
    if (!held->is_known || held->x != x || held->z != z) {
        const fwi_record_key key = fwi_key_at(FWI_PAINT_RECORD, x, 0, z, reader->level);
        fwi_words_release(reader->edits->editor->allocator, held->runs);
        *held = (struct fwi_held_paint){x, z, fwi_edits_read(reader->edits, key).words, true};
    }
    const fwi_words *runs = held->runs;
    const uint32_t place = fwi_place(column, 0, row), n = fwi_runs_seek(runs, 0, place);
    return runs && n < runs->count && fwi_run_first(runs->at[n]) <= place ? (uint32_t)runs->at[n]
                                                                          : 0;
}

fwi_blend fwi_paint_at(fwi_paint_reader *reader, double x, double z)
{
    if (!reader->edits)
        return 0;
    const double across = in_texels(x, reader->level), down = in_texels(z, reader->level);
    const int64_t column = fwi_floor(across), row = fwi_floor(down);
    const float u = (float)(across - (double)column), v = (float)(down - (double)row);
    if (u == 0 && v == 0)
        return paint_texel(reader, column, row);
    fwi_blend around[4];
    for (int i = 0; i < 4; i++)
        around[i] = paint_texel(reader, column + (i & 1), row + (i >> 1));
    return fwi_blend_between(around, u, v);
}
