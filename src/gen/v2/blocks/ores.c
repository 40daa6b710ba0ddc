#include "gen/v2/blocks/ores.h"

#include "base/hash.h"
#include "gen/salts.h"

#include <stdlib.h>

enum { FARTHEST_VEIN = 12, VEIN_GRID = 2 * FARTHEST_VEIN + 1 };

/* docs/reference/underground.md shows the same table. */
static const fw_ore_desc builtin_ores[] = {
    {"coal", .share = {true, 0.007}, .size = 22, .lowest = {true, -100}},
    {"iron", .share = {true, 0.004}, .size = 10, .min_depth = {true, 6}},
    {"copper", .share = {true, 0.003}, .size = 14, .lowest = {true, -60}, .min_depth = {true, 4}},
    {"gold", .share = {true, 0.0009}, .size = 7, .min_depth = {true, 60}},
    {"diamond", .share = {true, 0.0004}, .size = 4, .highest = {true, -50},
     .min_depth = {true, 40}}};

static void overlay_ore(fw_ore_desc *row, const fw_ore_desc *given)
{
    row->block = given->block ? given->block : row->block;
    row->lowest = given->lowest.enabled ? given->lowest : row->lowest;
    row->highest = given->highest.enabled ? given->highest : row->highest;
    row->min_depth = given->min_depth.enabled ? given->min_depth : row->min_depth;
    row->max_depth = given->max_depth.enabled ? given->max_depth : row->max_depth;
    row->share = given->share.enabled ? given->share : row->share;
    row->size = given->size > 0 ? given->size : row->size;
}

/* The same word may name a row with "_ore" or without. */
static bool is_same_ore(const char *builtin, const char *name)
{
    const size_t length = strlen(builtin);
    return strncmp(builtin, name, length) == 0 &&
           (!name[length] || strcmp(name + length, "_ore") == 0);
}

/* The description's own rows come first, and so win where two veins meet. */
static uint32_t merge_ores(const fw_land_desc *land, fw_ore_desc *out)
{
    fw_ore_desc builtin[FWI_COUNT(builtin_ores)];
    memcpy(builtin, builtin_ores, sizeof builtin);
    uint32_t count = 0;
    for (uint32_t n = 0; n < land->ore_count; n++) {
        const fw_ore_desc *given = &land->ores[n];
        size_t i = 0;
        while (i < FWI_COUNT(builtin) && !is_same_ore(builtin_ores[i].name, given->name))
            i++;
        if (i < FWI_COUNT(builtin)) {
            /* A limit that is given also lifts a built-in one that contradicts it. */
            fw_ore_desc *row = &builtin[i];
            row->lowest.enabled &=
                !given->highest.enabled || row->lowest.height <= given->highest.height;
            row->highest.enabled &=
                !given->lowest.enabled || row->highest.height >= given->lowest.height;
            row->min_depth.enabled &=
                !given->max_depth.enabled || row->min_depth.height <= given->max_depth.height;
            overlay_ore(row, given);
        } else {
            out[count] = (fw_ore_desc){given->name, .share = {true, 0.002}, .size = 8};
            overlay_ore(&out[count++], given);
        }
    }
    memcpy(&out[count], builtin, sizeof builtin);
    return count + (uint32_t)FWI_COUNT(builtin);
}

/* It grows from one of its newest cells, and mostly sideways, which makes it a flat string. */
static bool grow_vein(uint64_t seed, uint32_t count, fwi_arena *arena, fwi_vein *out)
{
    int8_t(*cells)[3] = fwi_arena_alloc(arena, count * sizeof *cells);
    if (!cells)
        return false;
    bool taken[VEIN_GRID][VEIN_GRID][VEIN_GRID] = {0};
    taken[FARTHEST_VEIN][FARTHEST_VEIN][FARTHEST_VEIN] = true;
    *out = (fwi_vein){(const int8_t(*)[3])cells, 1, 0};
    for (uint64_t attempt = 0; out->count < count; attempt++) {
        const uint64_t dice = fwi_hash(seed, attempt);
        const float age = fwi_die(dice, 0) * fwi_die(dice, 1);
        const int8_t *from = cells[out->count - 1 - (uint32_t)(age * (float)out->count)];
        int at[3] = {from[0], from[1], from[2]};
        const size_t axis = (dice >> 32) % 5 % 2 ? 0 : (dice >> 32) % 5 ? 2 : 1;
        at[axis] += dice >> 63 ? 1 : -1;
        if (abs(at[axis]) > FARTHEST_VEIN)
            continue;
        bool *cell = &taken[at[0] + FARTHEST_VEIN][at[1] + FARTHEST_VEIN][at[2] + FARTHEST_VEIN];
        if (*cell)
            continue;
        *cell = true;
        for (int k = 0; k < 3; k++)
            cells[out->count][k] = (int8_t)at[k];
        out->count++;
        out->reach = abs(at[axis]) > out->reach ? abs(at[axis]) : out->reach;
    }
    return true;
}

static fw_result find_ore_block(const fw_ore_desc *row, const fwi_block_context *context,
                                uint16_t *out_block, fw_error *error)
{
    char suffixed[2 * FW_MAX_BLOCK_NAME];
    (void)snprintf(suffixed, sizeof suffixed, "%s_ore", row->name);
    fw_result result = FW_OK;
    if (row->block || context->parse(context->registry, suffixed, out_block, NULL) != FW_OK)
        result = fwi_find_named_block(context, row->block ? row->block : row->name, "ore",
                                      row->name, "block", out_block, error);
    if (result == FW_OK && !context->registry->types[*out_block].solid)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "ore.%s.block: an ore must be solid, and %s is not", row->name,
                        context->registry->types[*out_block].name);
    return result;
}

static int64_t limit_or(fw_level level, int64_t absent)
{
    return level.enabled ? fwi_floor(level.height) : absent;
}

static fw_result describe_ore(const fw_ore_desc *row, uint64_t seed,
                              const fwi_block_context *context, fwi_arena *arena, fwi_ore *ore,
                              fw_error *error)
{
    *ore = (fwi_ore){.seed = fwi_hash_text(fwi_hash(seed, FWI_SALT_ORE), row->name),
                     .lowest = limit_or(row->lowest, INT32_MIN),
                     .highest = limit_or(row->highest, INT32_MAX),
                     .min_depth = limit_or(row->min_depth, 0),
                     .max_depth = limit_or(row->max_depth, INT32_MAX)};
    if (ore->lowest > ore->highest)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "ore.%s.lowest (%g) is above its highest (%g)", row->name,
                        row->lowest.height, row->highest.height);
    if (ore->min_depth > ore->max_depth)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "ore.%s.min_depth (%g) is more than its max_depth (%g)", row->name,
                        row->min_depth.height, row->max_depth.height);

    /* Sizes run from a half to one and a half times the usual one. */
    double total = 0;
    for (uint32_t n = 0; n < FWI_VEIN_SHAPES; n++) {
        const double size = row->size * (0.5 + (n + 0.5) / FWI_VEIN_SHAPES);
        if (!grow_vein(fwi_hash(ore->seed, n), (uint32_t)fwi_max(size + 0.5, 1), arena,
                       &ore->veins[n]))
            return FWI_NO_MEMORY(error, "the veins of ore");
        total += ore->veins[n].count;
        ore->reach = ore->veins[n].reach > ore->reach ? ore->veins[n].reach : ore->reach;
    }
    double chance = row->share.height * FWI_VEIN_SHAPES / total;
    for (; chance <= 0.125 && ore->cell_shift < 6; ore->cell_shift++)
        chance *= 8;
    ore->chance = (uint64_t)(chance * 0x1p32);
    return find_ore_block(row, context, &ore->block, error);
}

fw_result fwi_ores_init(fwi_ores *ores, const fw_world_desc *desc, const fwi_block_context *context,
                        const fwi_strata *strata, fwi_arena *arena, fw_error *error)
{
    fw_ore_desc rows[FW_MAX_ORES + FWI_COUNT(builtin_ores)];
    const uint32_t count = merge_ores(&desc->land, rows);
    ores->rows = fwi_arena_alloc(arena, count * sizeof *ores->rows);
    ores->is_rock = fwi_arena_alloc(arena, context->registry->type_count * sizeof *ores->is_rock);
    if (!ores->rows || !ores->is_rock)
        return FWI_NO_MEMORY(error, "the veins of ore");
    for (size_t n = 0; n < 2 * (size_t)FWI_STRATA_PERIOD; n++) {
        ores->is_rock[strata->layers[n % 2][n / 2]] = true;
        ores->is_rock[strata->beds[n % 2][n / 2 % FWI_BEDS_PERIOD]] = true;
    }
    for (uint32_t i = 0; i < count; i++) {
        fwi_ore *ore = &ores->rows[ores->count];
        const fw_result result = describe_ore(&rows[i], desc->seed, context, arena, ore, error);
        if (result != FW_OK)
            return result;
        ores->emits_light |= ore->chance && fwi_block_emits(&context->registry->types[ore->block]);
        ores->count += ore->chance > 0;
    }
    return FW_OK;
}

typedef struct ore_target {
    const fwi_column *columns;
    const fwi_cells *cells;
    const bool *is_rock;
    uint16_t *blocks;
} ore_target;

/* `turn` has a bit to mirror each axis, and one to swap x and z. `part` is where the ore may lie.
 */
static void lay_vein(const ore_target *to, const fwi_ore *ore, const fwi_vein *vein,
                     const int64_t middle[3], unsigned turn, const fwi_cells *part)
{
    const fwi_cells *cells = to->cells;
    const int signs[3] = {turn & 1 ? -1 : 1, turn & 2 ? -1 : 1, turn & 4 ? -1 : 1};
    const unsigned across = turn & 8 ? 2 : 0;
    const uint64_t width = fwi_cells_size(cells, 0), rows = fwi_cells_size(part, 1),
                   length = fwi_cells_size(cells, 2);
    for (uint32_t n = 0; n < vein->count; n++) {
        const int8_t *cell = vein->cells[n];
        const int64_t x = middle[0] + (int64_t)signs[0] * cell[across],
                      y = middle[1] + (int64_t)signs[1] * cell[1],
                      z = middle[2] + (int64_t)signs[2] * cell[2 - across];
        if (((uint64_t)(x - cells->low[0]) >= width) | ((uint64_t)(y - part->low[1]) >= rows) |
            ((uint64_t)(z - cells->low[2]) >= length))
            continue;
        const fwi_column *column = fwi_column_at(to->columns, cells, x, z);
        const int64_t depth = fwi_floor(column->height) - 1 - y;
        uint16_t *block = &to->blocks[fwi_cells_index(cells, x, y, z)];
        if (to->is_rock[*block] && depth >= column->soil_depth && depth >= ore->min_depth &&
            depth <= ore->max_depth)
            *block = ore->block;
    }
}

static void lay_ore(const ore_target *to, const fwi_ore *ore, const fwi_cells *part)
{
    const fwi_cells lattice =
        fwi_cells_coarser(fwi_cells_wider(*part, ore->reach), ore->cell_shift);
    const int64_t side = (int64_t)1 << ore->cell_shift;
    for (int64_t k = lattice.low[2]; k < lattice.high[2]; k++) {
        for (int64_t j = lattice.low[1]; j < lattice.high[1]; j++) {
            const uint64_t row = fwi_hash_cell(ore->seed, k, j);
            for (int64_t i = lattice.low[0]; i < lattice.high[0]; i++) {
                const uint64_t dice = fwi_hash(row, (uint64_t)i);
                if (dice >> 32 >= ore->chance)
                    continue;
                const int64_t middle[3] = {i * side + ((int64_t)(dice & 63) & (side - 1)),
                                           j * side + ((int64_t)(dice >> 6 & 63) & (side - 1)),
                                           k * side + ((int64_t)(dice >> 12 & 63) & (side - 1))};
                const fwi_vein *vein = &ore->veins[(dice >> 18) % FWI_VEIN_SHAPES];
                bool misses = false;
                for (int axis = 0; axis < 3; axis++)
                    misses |= (middle[axis] + vein->reach < part->low[axis]) |
                              (middle[axis] - vein->reach >= part->high[axis]);
                if (!misses)
                    lay_vein(to, ore, vein, middle, dice >> 24 & 15, part);
            }
        }
    }
}

void fwi_ores_fill(const fwi_ores *ores, const fwi_column *columns, const fwi_cells *cells,
                   int64_t highest, uint16_t *blocks)
{
    ore_target to = {columns, cells, ores->is_rock, NULL};
    to.blocks = blocks;
    for (const fwi_ore *ore = ores->rows; ore < ores->rows + ores->count; ore++) {
        fwi_cells range = *cells;
        range.low[1] = ore->lowest;
        range.high[1] =
            ore->highest < highest - ore->min_depth ? ore->highest + 1 : highest - ore->min_depth;
        const fwi_cells part = fwi_cells_common(range, cells);
        if (!fwi_cells_are_empty(&part))
            lay_ore(&to, ore, &part);
    }
}
