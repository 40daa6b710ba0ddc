#include "gen/v2/blocks/blueprint.h"

#include <stdlib.h>

/* One entry of a list such as "ff0000 brick, 12 planks_stairs[facing=east,half=top]". */
typedef struct color_entry {
    char color[8], block[FW_MAX_FULL_BLOCK_NAME + 1];
} color_entry;

/* Moves `*list` past the entry and its comma. False if it is malformed. */
static bool read_color_entry(const char **list, color_entry *out)
{
    const char *color = *list + strspn(*list, " #");
    const size_t digits = strspn(color, "0123456789abcdef");
    const char *block = color + digits + strspn(color + digits, " =:");
    size_t length = strcspn(block, ", [");
    if (block[length] == '[') {
        length += strcspn(block + length, "]");
        length += block[length] == ']';
    }
    const char *end = block + length + strspn(block + length, " ");
    const bool is_index = digits <= 3 && strspn(color, "0123456789") == digits;
    if (digits == 0 || (digits != 6 && !is_index) || block == color + digits || length == 0 ||
        length >= sizeof out->block || (*end && *end != ','))
        return false;
    *out = (color_entry){0};
    memcpy(out->color, color, digits);
    memcpy(out->block, block, length);
    *list = end + (*end == ',');
    return true;
}

static bool entry_names(const color_entry *entry, const fw_voxels *voxels, size_t index)
{
    const uint8_t *rgb = voxels->palette[index];
    return strlen(entry->color) == 6 ? strtoul(entry->color, NULL, 16) ==
                                           (unsigned long)(rgb[0] << 16 | rgb[1] << 8 | rgb[2])
                                     : strtoul(entry->color, NULL, 10) == index;
}

/* `slots` has the index into `blocks` of each colour that is used, and 0 for the others. */
static fw_result map_colors(const fw_structure_desc *row, const fwi_block_context *context,
                            const uint8_t slots[256], uint16_t blocks[256], fw_error *error)
{
    for (size_t i = 0; i < 256; i++)
        if (slots[i])
            blocks[slots[i]] = context->match(context->registry, row->voxels->palette[i]);
    const bool has_list = row->blocks && strcmp(row->blocks, "none") != 0;
    for (const char *list = has_list ? row->blocks : ""; *list;) {
        color_entry entry;
        if (!read_color_entry(&list, &entry))
            return FWI_FAIL(
                error, FW_ERROR_INVALID_ARGUMENT,
                "structure.%s.blocks: \"%.80s\" must start with a colour such as ff8800 "
                "or an index into the palette, and then a block",
                row->name, list + strspn(list, " "));
        uint16_t block;
        const fw_result result = fwi_find_named_block(context, entry.block, "structure", row->name,
                                                      "blocks", &block, error);
        if (result != FW_OK)
            return result;
        bool is_used = false;
        for (size_t i = 0; i < 256; i++) {
            if (slots[i] && entry_names(&entry, row->voxels, i)) {
                blocks[slots[i]] = block;
                is_used = true;
            }
        }
        if (!is_used) {
            const fw_voxel *first = row->voxels->voxels;
            const uint8_t *rgb = row->voxels->palette[first->color];
            return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                            "structure.%s.blocks: no voxel of the model has the colour %s; its "
                            "first has %02x%02x%02x, at index %u",
                            row->name, entry.color, rgb[0], rgb[1], rgb[2], first->color);
        }
    }
    return FW_OK;
}

/* A quarter turn clockwise. */
static uint16_t turn_block(const fw_registry *registry, uint16_t block)
{
    static const char *const turns[][3] = {{"facing", "north", "east"}, {"facing", "east", "south"},
                                           {"facing", "south", "west"}, {"facing", "west", "north"},
                                           {"axis", "x", "z"},          {"axis", "z", "x"}};
    uint16_t turned = block;
    for (size_t i = 0; i < FWI_COUNT(turns); i++) {
        const char *value = fw_block_state(registry, block, turns[i][0]);
        if (value && strcmp(value, turns[i][1]) == 0)
            (void)fw_block_with_state(registry, block, turns[i][0], turns[i][2], &turned, NULL);
    }
    return turned;
}

static bool allocate_grid(fwi_blueprint_grid *grid, fwi_arena *arena)
{
    grid->cells = fwi_arena_alloc(arena, (size_t)grid->size[0] * grid->size[1] * grid->size[2]);
    return grid->cells != NULL;
}

static bool fill_grid(const fw_voxels *voxels, const uint8_t slots[256], fwi_arena *arena,
                      fwi_blueprint_grid *grid)
{
    int low[3] = {INT16_MAX, INT16_MAX, INT16_MAX}, high[3] = {0};
    for (const fw_voxel *v = voxels->voxels; v < voxels->voxels + voxels->count; v++) {
        const int at[3] = {v->x, v->y, v->z};
        for (int k = 0; k < 3; k++) {
            low[k] = at[k] < low[k] ? at[k] : low[k];
            high[k] = at[k] > high[k] ? at[k] : high[k];
        }
    }
    for (int k = 0; k < 3; k++)
        grid->size[k] = (uint32_t)(high[k] - low[k] + 1);
    if (!allocate_grid(grid, arena))
        return false;
    for (const fw_voxel *v = voxels->voxels; v < voxels->voxels + voxels->count; v++)
        fwi_blueprint_column(grid, (size_t)(v->x - low[0]),
                             (size_t)(v->z - low[2]))[v->y - low[1]] = slots[v->color];
    return true;
}

/* The commonest of eight cells, if at least two are bulky. So a wall lasts, and a lone block does
 * not. */
static uint8_t merge_parts(const fwi_blueprint_grid *fine, const bool is_bulky[256], uint32_t x,
                           uint32_t y, uint32_t z)
{
    uint8_t parts[8], best = 0;
    unsigned count = 0, most = 0;
    for (uint32_t n = 0; n < 8; n++) {
        const uint32_t i = 2 * x + (n & 1), j = 2 * y + (n >> 2), k = 2 * z + (n >> 1 & 1);
        if (i >= fine->size[0] || j >= fine->size[1] || k >= fine->size[2])
            continue;
        parts[count] = fwi_blueprint_column(fine, i, k)[j];
        count += is_bulky[parts[count]];
    }
    for (unsigned a = 0; count >= 2 && a < count; a++) {
        unsigned same = 0;
        for (unsigned b = 0; b < count; b++)
            same += parts[b] == parts[a];
        best = same >= most ? parts[a] : best; /* the upper ones win a tie, as they show more */
        most = fwi_maxu(most, same);
    }
    return best;
}

static bool merge_levels(fwi_blueprint *blueprint, const fw_block_type *types, fwi_arena *arena)
{
    bool is_bulky[256];
    for (size_t i = 0; i < 256; i++)
        is_bulky[i] = types[blueprint->blocks[0][i]].solid || types[blueprint->blocks[0][i]].liquid;
    for (blueprint->level_count = 1; blueprint->level_count < FWI_BLUEPRINT_LEVELS;
         blueprint->level_count++) {
        fwi_blueprint_grid *grid = &blueprint->grids[blueprint->level_count];
        const fwi_blueprint_grid *fine = grid - 1;
        for (int k = 0; k < 3; k++)
            grid->size[k] = (fine->size[k] + 1) / 2;
        if (!allocate_grid(grid, arena))
            return false;
        uint8_t any = 0, *cell = grid->cells;
        for (uint32_t z = 0; z < grid->size[2]; z++)
            for (uint32_t x = 0; x < grid->size[0]; x++)
                for (uint32_t y = 0; y < grid->size[1]; y++)
                    any |= *cell++ = merge_parts(fine, is_bulky, x, y, z);
        if (!any)
            break;
    }
    return true;
}

fw_result fwi_blueprint_init(fwi_blueprint *blueprint, const fw_structure_desc *row,
                             const fwi_block_context *context, fwi_arena *arena, fw_error *error)
{
    const fw_voxels *voxels = row->voxels;
    uint8_t slots[256] = {0};
    for (uint32_t n = 0, used = 0; n < voxels->count; n++) {
        uint8_t *slot = &slots[voxels->voxels[n].color];
        if (!*slot && used == UINT8_MAX)
            return FWI_FAIL(error, FW_ERROR_LIMIT, "structure.%s.model has over %d colours",
                            row->name, UINT8_MAX);
        *slot = *slot ? *slot : (uint8_t)++used;
    }
    const fw_result result = map_colors(row, context, slots, blueprint->blocks[0], error);
    if (result != FW_OK)
        return result;
    const fw_block_type *types = context->registry->types;
    for (size_t i = 0; i < 256; i++) {
        blueprint->emits_light |= fwi_block_emits(&types[blueprint->blocks[0][i]]);
        for (size_t turn = 1; turn < 4; turn++)
            blueprint->blocks[turn][i] =
                turn_block(context->registry, blueprint->blocks[turn - 1][i]);
    }
    return fill_grid(voxels, slots, arena, blueprint->grids) &&
                   merge_levels(blueprint, types, arena)
               ? FW_OK
               : FWI_NO_MEMORY(error, "the structures");
}
