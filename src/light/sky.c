#include "light/sky.h"

#include "base/bits.h"
#include "base/light_levels.h"
#include "base/maths.h"
#include "world/blocks/footprint_cache.h"

/* An item of the derived cache, for a stack of chunks without its edited blocks. */
typedef struct sky_floors {
    fwi_derived header;
    int64_t ceiling, dark_below; /* as in fwi_sky_opening */

    /* A column's floor is its highest cell that stops the sky. */
    int64_t lowest, highest;
    uint8_t depths[FWI_CHUNK][FWI_CHUNK]; /* by z and x, below `highest`; at most UINT8_MAX */
} sky_floors;

/* By row, the cells below which the whole sky does not go on. */
static void find_stops(const fwi_optics *optics, uint32_t stops[FWI_CHUNK_ROWS])
{
    for (size_t row = 0; row < FWI_CHUNK_ROWS; row++)
        stops[row] = ~(optics->clear ? optics->clear[row] : optics->all_clear);
    for (uint32_t i = 0; i < optics->feature_count; i++)
        if (optics->features[i].covers & (1 << FW_FACE_TOP | 1 << FW_FACE_BOTTOM))
            stops[optics->features[i].row] |= optics->features[i].cells;
}

static bool is_air(const fwi_optics *optics)
{
    return !optics->clear && optics->all_clear == UINT32_MAX && optics->feature_count == 0;
}

static bool is_any_open(const uint32_t columns[FWI_CHUNK])
{
    uint32_t any = 0;
    for (size_t z = 0; z < FWI_CHUNK; z++)
        any |= columns[z];
    return any != 0;
}

/* The chunk above all that is generated in the stack. */
static fw_result find_ceiling(const fw_world *snapshot, fwi_chunk_key stack, int64_t *out)
{
    int64_t low, high;
    fwi_blocks_span(snapshot, stack.level, &low, &high);
    if (fwi_blocks_have_columns(snapshot)) {
        bool terrain_failed = false;
        const fwi_footprint *footprint =
            fwi_footprint_take(snapshot, stack.x, stack.z, stack.level, &terrain_failed);
        if (!footprint)
            return terrain_failed ? FW_ERROR_TERRAIN : FW_ERROR_OUT_OF_MEMORY;
        const fwi_column_bounds *bounds = &footprint->bounds;
        high = fwi_floor(
            fwi_min(fwi_max((double)bounds->ceiling, bounds->highest_water + 1), (double)high));
        fwi_footprint_release(snapshot, footprint);
    }
    *out = ((high - 1) >> FWI_CHUNK_SHIFT) + 1;
    return FW_OK;
}

/* How many chunks from `key` downwards the generator knows to be empty. */
static int64_t count_empty(const fw_world *world, fwi_chunk_key key, int64_t bottom)
{
    const fwi_generator *generator = world->generator;
    fwi_cells cells = fwi_chunk_cells(key.x, key.y, key.z, key.level, 0);
    int64_t count = 0;
    for (int64_t more = 1; generator->ops->is_empty && key.y - count >= bottom; more *= 2) {
        cells.low[1] = cells.high[1] - more * FWI_CHUNK;
        if (!generator->ops->is_empty(generator, &cells))
            break;
        count = more;
    }
    return count;
}

static void note_floors(const fwi_optics *optics, int64_t chunk_y, uint32_t open[FWI_CHUNK],
                        int32_t floors[FWI_CHUNK_ROWS])
{
    uint32_t stops[FWI_CHUNK_ROWS];
    find_stops(optics, stops);
    for (uint32_t z = 0; z < FWI_CHUNK; z++) {
        for (uint32_t y = FWI_CHUNK; open[z] && y-- > 0;) {
            const int32_t floor = (int32_t)(chunk_y * FWI_CHUNK + y);
            uint32_t stopped = open[z] & stops[z * FWI_CHUNK + y];
            open[z] &= ~stopped;
            for (; stopped; stopped &= stopped - 1)
                floors[z * FWI_CHUNK + lowest_bit(stopped)] = floor;
        }
    }
}

static void keep_floors(const int32_t floors[FWI_CHUNK_ROWS], sky_floors *out)
{
    int32_t lowest = INT32_MAX, highest = INT32_MIN;
    for (size_t n = 0; n < FWI_CHUNK_ROWS; n++) {
        lowest = floors[n] < lowest ? floors[n] : lowest;
        highest = floors[n] > highest ? floors[n] : highest;
    }
    out->lowest = lowest;
    out->highest = highest;
    for (size_t n = 0; n < FWI_CHUNK_ROWS; n++)
        out->depths[n / FWI_CHUNK][n % FWI_CHUNK] =
            (uint8_t)fwi_minu((uint32_t)highest - (uint32_t)floors[n], UINT8_MAX);
}

/* A tree of voxels may have the colour of a block that emits. */
static bool generates_light(const fw_world *world)
{
    bool emits = world->generator->may_emit_light;
    for (uint32_t i = 0; i < world->flora->species_count; i++) {
        const fwi_species *species = &world->flora->species[i];
        for (size_t n = 0; species->desc->voxels && n < FWI_COUNT(species->blocks); n++)
            emits |=
                fwi_light_of_color(world->registry->shown.types[species->blocks[n]].light) != 0;
    }
    return emits;
}

static fw_result find_floors(const fw_world *snapshot, fwi_chunk_key key,
                             fwi_optics_scratch *scratch, sky_floors *out)
{
    int64_t low, high;
    fwi_blocks_span(snapshot, key.level, &low, &high);
    const int64_t bottom = low >> FWI_CHUNK_SHIFT;
    uint32_t open[FWI_CHUNK];
    memset(open, 0xff, sizeof open);
    int32_t floors[FWI_CHUNK_ROWS];
    for (size_t n = 0; n < FWI_CHUNK_ROWS; n++)
        floors[n] = INT32_MIN;

    int64_t ceiling = 0;
    fw_result result = find_ceiling(snapshot, key, &ceiling);
    out->ceiling = INT32_MIN;
    for (key.y = ceiling - 1; result == FW_OK && is_any_open(open); key.y--) {
        key.y -= count_empty(snapshot, key, bottom);
        if (key.y < bottom)
            break;
        const fwi_shared_optics *shared;
        result = fwi_optics_take(snapshot, key, false, scratch, &shared);
        if (result == FW_OK && !is_air(&shared->optics)) {
            out->ceiling = out->ceiling > key.y ? out->ceiling : key.y + 1;
            note_floors(&shared->optics, key.y, open, floors);
        }
        fwi_derived_release(snapshot->derived, shared);
    }
    keep_floors(floors, out);
    out->dark_below = generates_light(snapshot) ? INT64_MIN : out->lowest >> FWI_CHUNK_SHIFT;
    return result;
}

static fw_result take_floors(const fw_world *snapshot, fwi_chunk_key stack,
                             fwi_optics_scratch *scratch, const sky_floors **out)
{
    const fwi_derived_key key = {.x = (int32_t)stack.x,
                                 .z = (int32_t)stack.z,
                                 .kind = FWI_DERIVED_SKY_FLOORS,
                                 .level = (uint16_t)stack.level,
                                 .stamp = fwi_plantings_revision(snapshot->edits)};
    *out = fwi_derived_find(snapshot->derived, key);
    if (*out)
        return FW_OK;
    sky_floors *floors = fwi_derived_create(snapshot->derived, key, sizeof *floors);
    *out = floors;
    const fw_result result =
        floors ? find_floors(snapshot, stack, scratch, floors) : FW_ERROR_OUT_OF_MEMORY;
    if (result == FW_OK)
        fwi_derived_share(snapshot->derived, &floors->header);
    return result;
}

/* False if the layer lies too far below the highest floor for the depths to tell. */
static bool open_above_floors(const sky_floors *floors, int64_t layer, uint32_t out[FWI_CHUNK])
{
    if (layer >= floors->highest || layer < floors->lowest) {
        memset(out, layer >= floors->highest ? 0xff : 0, FWI_CHUNK * sizeof *out);
        return true;
    }
    const int64_t depth = floors->highest - layer;
    if (depth > UINT8_MAX)
        return false;
    for (size_t z = 0; z < FWI_CHUNK; z++) {
        uint32_t columns = 0;
        for (uint32_t x = 0; x < FWI_CHUNK; x++)
            columns |= (uint32_t)(floors->depths[z][x] >= (uint8_t)depth) << x;
        out[z] = columns;
    }
    return true;
}

/* The highest chunk of the stack, up to `key.y`, that has edits. Far below if there is none. */
static int64_t edited_chunk_below(const fw_world *snapshot, fwi_chunk_key key)
{
    return fwi_edits_below(snapshot->edits, key.x * FWI_CHUNK, (key.y + 1) * FWI_CHUNK - 1,
                           key.z * FWI_CHUNK, key.level) >>
           FWI_CHUNK_SHIFT;
}

void fwi_sky_fall_through(const fwi_optics *optics, int64_t chunk_y, int64_t layer,
                          uint32_t columns[FWI_CHUNK])
{
    const int64_t first = layer + 1 - chunk_y * FWI_CHUNK;
    if (first >= FWI_CHUNK || is_air(optics))
        return;
    uint32_t stops[FWI_CHUNK_ROWS];
    find_stops(optics, stops);
    for (size_t z = 0; z < FWI_CHUNK; z++) {
        uint32_t stopped = 0;
        for (size_t y = first > 0 ? (size_t)first : 0; y < FWI_CHUNK; y++)
            stopped |= stops[z * FWI_CHUNK + y];
        columns[z] &= ~stopped;
    }
}

/* An edit may have opened or closed any column, so this reads each chunk on the way down. */
static fw_result look_down(const fw_world *snapshot, fwi_chunk_key key, int64_t generated_ceiling,
                           int64_t layer, fwi_optics_scratch *scratch, uint32_t open[FWI_CHUNK])
{
    memset(open, 0xff, FWI_CHUNK * sizeof *open);
    for (; is_any_open(open); key.y--) {
        if (key.y >= generated_ceiling) {
            const int64_t edited = edited_chunk_below(snapshot, key);
            key.y = edited >= generated_ceiling ? edited : generated_ceiling - 1;
        }
        if (key.y < (layer + 1) >> FWI_CHUNK_SHIFT)
            break;
        const fwi_shared_optics *shared;
        const fw_result result = fwi_optics_take(snapshot, key, true, scratch, &shared);
        if (result != FW_OK)
            return result;
        fwi_sky_fall_through(&shared->optics, key.y, layer, open);
        fwi_derived_release(snapshot->derived, shared);
    }
    return FW_OK;
}

fw_result fwi_sky_find_opening(const fw_world *snapshot, fwi_chunk_key stack, int64_t layer,
                               fwi_optics_scratch *scratch, fwi_sky_opening *out)
{
    const sky_floors *floors;
    fw_result result = take_floors(snapshot, stack, scratch, &floors);
    if (result == FW_OK) {
        out->dark_below = floors->dark_below;
        stack.y = INT32_MAX;
        const int64_t edited = edited_chunk_below(snapshot, stack);
        out->ceiling = edited >= floors->ceiling ? edited + 1 : floors->ceiling;
        stack.y = out->ceiling - 1;
        if (edited >= (layer + 1) >> FWI_CHUNK_SHIFT ||
            !open_above_floors(floors, layer, out->columns))
            result = look_down(snapshot, stack, floors->ceiling, layer, scratch, out->columns);
    }
    fwi_derived_release(snapshot->derived, floors);
    return result;
}

/* Of the part of a shaft that lies in one stack. */
static int64_t shaft_bottom_in(const fw_world *snapshot, const fwi_cells *part,
                               fwi_optics_scratch *scratch)
{
    enum { MOST_CHUNKS = 24 };
    uint32_t open[FWI_CHUNK] = {0};
    for (int64_t z = part->low[2]; z < part->high[2]; z++)
        open[z & (FWI_CHUNK - 1)] = UINT32_MAX >> (FWI_CHUNK - fwi_cells_size(part, 0))
                                                      << (part->low[0] & (FWI_CHUNK - 1));
    int64_t y = part->low[1] - 1;
    for (int chunks = 0; chunks < MOST_CHUNKS; chunks++) {
        const fwi_chunk_key key = {part->low[0] >> FWI_CHUNK_SHIFT, y >> FWI_CHUNK_SHIFT,
                                   part->low[2] >> FWI_CHUNK_SHIFT, 0};
        const fwi_shared_optics *shared;
        if (fwi_optics_take(snapshot, key, true, scratch, &shared) != FW_OK)
            break;
        uint32_t stops[FWI_CHUNK_ROWS];
        find_stops(&shared->optics, stops);
        fwi_derived_release(snapshot->derived, shared);
        for (; y >= key.y * FWI_CHUNK; y--) {
            for (size_t z = 0; z < FWI_CHUNK; z++)
                open[z] &= ~stops[z * FWI_CHUNK + (size_t)(y & (FWI_CHUNK - 1))];
            if (!is_any_open(open))
                return y;
        }
    }
    return INT64_MIN;
}

int64_t fwi_sky_shaft_bottom(const fw_world *snapshot, const fwi_cells *cells,
                             fwi_optics_scratch *scratch)
{
    fwi_cells stacks = fwi_cells_coarser(*cells, FWI_CHUNK_SHIFT);
    stacks.high[1] = stacks.low[1] + 1;
    int64_t lowest = INT64_MAX;
    FWI_EACH_CELL(stacks)
    {
        const fwi_cells part = fwi_cells_common(fwi_chunk_cells(x, y, z, 0, 0), cells);
        const int64_t bottom = shaft_bottom_in(snapshot, &part, scratch);
        lowest = bottom < lowest ? bottom : lowest;
    }
    return lowest;
}
