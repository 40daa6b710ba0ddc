/*
 * Keeps water from hanging above its banks after an edit.
 *
 * A breach is a corner that has sunk below the water beside it. The water spreads through the
 * breaches, each part at the level where it came in. If it would run away over ground that was not
 * dug, or fall into lower water, the breaches are raised to its level instead.
 */
#include "world/edits/edit_kinds.h"

#include "base/maths.h"
#include "world/edits/flood_map.h"
#include "world/ground/water.h"

enum { MOST_SPREAD_CORNERS = 1 << 18, MOST_UNDUG_CORNERS = 1024 };

typedef struct spreading {
    fwi_flood_map map; /* a marked corner's `lakes` is the level that the water comes to it with */
    float sea;
    float fall;            /* waters whose levels differ by more than this do not join */
    bool falls_into_water; /* a breach lies under lower water, so the water cannot spread */
} spreading;

/* The level of the water that was on a corner before, or -INFINITY. A dug pit is not yet sea. */
static float standing_level(const spreading *s, const fwi_flood_chunk *chunk, uint32_t n)
{
    const float lake = chunk->marked[n] ? -INFINITY : chunk->lakes[n];
    const float level = fwi_maxf(fwi_maxf(lake, chunk->generated_levels[n]),
                                 chunk->generated_heights[n] < s->sea ? s->sea : -INFINITY);
    return level > chunk->heights[n] ? level : -INFINITY;
}

/*
 * The highest inland water beside a corner. A river's bank need be no higher than it was generated,
 * since below a fall it is lower than the water above.
 */
static float level_beside(spreading *s, fwi_corner c, float generated_top)
{
    float highest = -INFINITY;
    for (int k = 0; k < FWI_NEIGHBOUR_CORNERS; k++) {
        const fwi_corner next = fwi_corner_beside(c, k);
        const fwi_flood_chunk *chunk = fwi_flood_chunk_of(&s->map, next);
        const uint32_t n = fwi_corner_index(next);
        if (!chunk || chunk->marked[n])
            continue;
        if (fwi_is_wet(chunk->lakes[n], chunk->heights[n], s->sea))
            highest = fwi_maxf(highest, chunk->lakes[n]);
        if (fwi_is_wet(chunk->generated_levels[n], chunk->heights[n], s->sea))
            highest = fwi_maxf(highest, fwi_minf(chunk->generated_levels[n], generated_top));
    }
    return highest;
}

static void note_if_breach(spreading *s, fwi_corner c)
{
    fwi_flood_chunk *chunk = fwi_flood_chunk_of(&s->map, c);
    const uint32_t n = fwi_corner_index(c);
    if (!chunk || chunk->marked[n])
        return;
    const float generated_top =
        fwi_maxf(fwi_maxf(chunk->generated_heights[n], chunk->generated_levels[n]), s->sea);
    const float level = level_beside(s, c, generated_top);
    if (!(level > fwi_maxf(chunk->heights[n], standing_level(s, chunk, n) + s->fall)) ||
        !(level > s->sea))
        return;
    fwi_flood_push(&s->map, c);
    s->falls_into_water |= standing_level(s, chunk, n) > -INFINITY;
    chunk->marked[n] = true;
    chunk->lakes[n] = level;
}

/* Most edits are far from water, and are let go after one look. */
static fw_result find_breaches(spreading *s, const fwi_cells *part)
{
    const fw_world *world = s->map.editor->world;
    const fwi_cells around = fwi_cells_wider(*part, 1);
    const fw_axis x = {0, world->cell_x, around.low[0], fwi_cells_size(&around, 0)};
    const fw_axis z = {0, world->cell_z, around.low[2], fwi_cells_size(&around, 2)};
    float heights[FWI_PADDED_ROWS], levels[FWI_PADDED_ROWS];
    if (!fwi_water_sample(world, &x, &z, &(fwi_water_grid){.heights = heights, levels}))
        return FWI_GENERATOR_FAILED(world, s->map.error);
    uint32_t n = 0;
    while (n < x.count * z.count && levels[n] == -INFINITY)
        n++;
    for (int64_t j = around.low[2]; n < x.count * z.count && j < around.high[2]; j++)
        for (int64_t i = around.low[0]; i < around.high[0]; i++)
            note_if_breach(s, (fwi_corner){i, j});
    return s->map.result;
}

static fwi_corner listed_corner(const spreading *s, size_t index)
{
    return ((const fwi_corner *)s->map.list.data)[index];
}

/* Goes on from the listed breaches, nearest first. False if the water cannot be held. */
static bool spread(spreading *s)
{
    size_t undug = 0;
    for (size_t i = 0; i < s->map.list_count && s->map.result == FW_OK; i++) {
        const fwi_corner c = listed_corner(s, i);
        const fwi_flood_chunk *own = fwi_flood_chunk_of(&s->map, c);
        const uint32_t at = fwi_corner_index(c);
        undug += own && own->heights[at] >= own->generated_heights[at];
        if (!own || undug > MOST_UNDUG_CORNERS || i >= MOST_SPREAD_CORNERS)
            return false;
        const float level = own->lakes[at];
        for (int k = 0; k < FWI_NEIGHBOUR_CORNERS; k++) {
            const fwi_corner next = fwi_corner_beside(c, k);
            fwi_flood_chunk *chunk = fwi_flood_chunk_of(&s->map, next);
            const uint32_t n = fwi_corner_index(next);
            if (!chunk || !(chunk->heights[n] < level))
                continue;
            const float other = chunk->marked[n] ? chunk->lakes[n] : standing_level(s, chunk, n);
            if (other > -INFINITY && other < level - s->fall)
                return false;
            if (other > -INFINITY)
                continue;
            chunk->marked[n] = true;
            chunk->lakes[n] = level;
            fwi_flood_push(&s->map, next);
        }
    }
    return true;
}

static float level_of_spread(const void *user, const fwi_flood_chunk *chunk, uint32_t index)
{
    (void)user;
    return chunk->lakes[index];
}

static float height_of_bank(const void *user, const fwi_flood_chunk *chunk, uint32_t index)
{
    (void)user;
    return chunk->lakes[index] == chunk->generated_heights[index] ? -INFINITY : chunk->lakes[index];
}

static fw_result spread_or_close(spreading *s)
{
    const size_t breaches = s->map.list_count;
    if (!s->falls_into_water && spread(s))
        return fwi_flood_write(&s->map, FWI_LAKE_RECORD, level_of_spread, NULL);
    for (size_t i = breaches; i < s->map.list_count; i++) {
        fwi_flood_chunk *chunk = fwi_flood_chunk_of(&s->map, listed_corner(s, i));
        if (chunk)
            chunk->marked[fwi_corner_index(listed_corner(s, i))] = false;
    }
    return fwi_flood_write(&s->map, FWI_GROUND_RECORD, height_of_bank, NULL);
}

fw_result fwi_edit_settle_banks(fwi_editor *editor, fw_error *error)
{
    fwi_edit_scratch *scratch = editor->scratch;
    const fw_world *world = editor->world;
    spreading s = {.map = {.editor = editor, .error = error},
                   .sea = fwi_sea_height(world),
                   .fall = (float)fwi_max(0.5, fwi_max(world->cell_x, world->cell_z) / 4)};
    fw_result result = FW_OK;
    for (size_t i = 0; i < scratch->unsettled_count && result == FW_OK; i++)
        result = find_breaches(&s, (const fwi_cells *)scratch->unsettled.data + i);
    if (result == FW_OK && s.map.list_count > 0)
        result = spread_or_close(&s);
    scratch->unsettled_count = 0;
    fwi_flood_destroy(&s.map);
    return result;
}
