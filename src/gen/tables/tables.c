#include "gen/tables/tables.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/maths.h"
#include "gen/tables/table_keys.h"

static bool is_row_name(const char *name)
{
    const size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-:");
    return length > 0 && length <= FW_MAX_BLOCK_NAME && name[length] == '\0';
}

static fw_result copy_row_text(const fwi_key *key, const char **text, fwi_arena *arena,
                               fw_error *cause)
{
    const size_t length = strlen(*text);
    if (length > FWI_MAX_ROW_TEXT)
        return FWI_FAIL(cause, FW_ERROR_LIMIT, "%s has %zu bytes; the limit is %d", key->name,
                        length, FWI_MAX_ROW_TEXT);
    *text = fwi_arena_copy(arena, *text, length + 1);
    return *text ? FW_OK : FW_ERROR_OUT_OF_MEMORY;
}

static fw_result copy_row_image(const fwi_key *key, fw_image *image, fwi_arena *arena,
                                fw_error *cause)
{
    if (!image->width || !image->height || fwi_maxu(image->width, image->height) > key->max)
        return FWI_FAIL(cause, FW_ERROR_LIMIT, "%s is %u by %u, but must be from 1 to %g a side",
                        key->name, image->width, image->height, key->max);
    image->rgba = fwi_arena_copy(arena, image->rgba, (size_t)image->width * image->height * 4);
    return image->rgba ? FW_OK : FW_ERROR_OUT_OF_MEMORY;
}

static fw_result copy_row_voxels(const fwi_key *key, const fw_voxels **voxels, fwi_arena *arena,
                                 fw_error *cause)
{
    const fw_voxels *from = *voxels;
    const uint32_t *size = from->size;
    if (fwi_maxu(fwi_maxu(size[0], size[1]), size[2]) > key->max)
        return FWI_FAIL(cause, FW_ERROR_LIMIT, "%s is %u by %u by %u; the limit is %g a side",
                        key->name, size[0], size[1], size[2], key->max);
    if (!from->count || !from->voxels || from->count > (uint64_t)size[0] * size[1] * size[2])
        return FWI_FAIL(cause, FW_ERROR_INVALID_ARGUMENT,
                        "%s must have some voxels, and no more than fit in its size", key->name);
    for (const fw_voxel *v = from->voxels; v < from->voxels + from->count; v++)
        if ((uint32_t)v->x >= size[0] || (uint32_t)v->y >= size[1] || (uint32_t)v->z >= size[2])
            return FWI_FAIL(cause, FW_ERROR_INVALID_ARGUMENT,
                            "%s has a voxel at %d,%d,%d, which is outside its size", key->name,
                            v->x, v->y, v->z);
    fw_voxels *copy = fwi_arena_copy(arena, from, sizeof *from);
    if (!copy)
        return FW_ERROR_OUT_OF_MEMORY;
    copy->voxels = fwi_arena_copy(arena, from->voxels, from->count * sizeof *from->voxels);
    *voxels = copy;
    return copy->voxels ? FW_OK : FW_ERROR_OUT_OF_MEMORY;
}

/* `cause` starts with the key's name. It is not set when memory runs out. */
static fw_result copy_row_field(const fwi_key *key, void *row, fwi_arena *arena, fw_error *cause)
{
    void *field = (char *)row + key->offset;
    if (!fwi_key_is_set(key, row))
        return FW_OK;
    switch (key->type) {
    case FWI_KEY_TEXT:
        return copy_row_text(key, field, arena, cause);
    case FWI_KEY_IMAGE:
        return copy_row_image(key, field, arena, cause);
    case FWI_KEY_VOXELS:
        return copy_row_voxels(key, field, arena, cause);
    default:
        return fwi_key_check(key, row, cause);
    }
}

/* Checks a row that is a shallow copy, and gives it its own name and data. */
static fw_result complete_row_copy(const fwi_land_table *table, void *row, fwi_arena *arena,
                                   fw_error *error)
{
    const char *name = fwi_row_name(row) ? fwi_row_name(row) : "";
    if (!is_row_name(name))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "one of the %s is named \"%.80s\", but a name is 1 to %d of a-z, 0-9, _, - "
                        "and :",
                        table->plural, name, FW_MAX_BLOCK_NAME);
    *(const char **)row = fwi_arena_copy(arena, name, strlen(name) + 1);
    fw_result result = fwi_row_name(row) ? FW_OK : FW_ERROR_OUT_OF_MEMORY;
    fw_error cause = {""};
    for (uint32_t k = 0; result == FW_OK && k < table->key_count; k++)
        result = copy_row_field(&table->keys[k], row, arena, &cause);
    if (result == FW_ERROR_OUT_OF_MEMORY)
        return FWI_FAIL(error, result, "out of memory for the %s %s", table->kind, name);
    return result ? FWI_FAIL(error, result, "%s.%s.%.900s", table->kind, name, cause.message)
                  : FW_OK;
}

static fw_result copy_land_table(const fwi_land_table *table, fw_world_desc *desc, fwi_arena *arena,
                                 fw_error *error)
{
    const uint32_t count = fwi_row_count(table, &desc->land);
    const void *given = fwi_row_at(table, &desc->land, 0);
    if (count > table->max_rows)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "there are %u %s; the limit is %u", count,
                        table->plural, table->max_rows);
    if (count && !given)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "land.%s is NULL", table->plural);
    char *rows = count ? fwi_arena_copy(arena, given, count * table->row_size) : NULL;
    if (count && !rows)
        return FWI_FAIL(error, FW_ERROR_OUT_OF_MEMORY, "out of memory for the %s", table->plural);
    fwi_rows_set(table, &desc->land, rows, count);

    for (uint32_t i = 0; i < count; i++) {
        void *row = rows + i * table->row_size;
        const fw_result result = complete_row_copy(table, row, arena, error);
        if (result != FW_OK)
            return result;
        if (desc->generator < table->first_generator)
            return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "%s.%s: " FWI_NO_SUCH_TABLE,
                            table->kind, fwi_row_name(row), desc->generator, table->plural,
                            table->first_generator);
        for (uint32_t earlier = 0; earlier < i; earlier++)
            if (strcmp(fwi_row_name(rows + earlier * table->row_size), fwi_row_name(row)) == 0)
                return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "two %s are named %s",
                                table->plural, fwi_row_name(row));
    }
    return FW_OK;
}

fw_result fwi_land_tables_copy(fw_world_desc *desc, fwi_arena *arena, fw_error *error)
{
    fw_result result = FW_OK;
    for (int t = 0; result == FW_OK && t < FWI_LAND_TABLES; t++)
        result = copy_land_table(&fwi_land_tables[t], desc, arena, error);
    return result;
}

void fwi_land_tables_warn_of_unused(const fw_world_desc *desc)
{
    const bool is_blocks = desc->ground == FW_GROUND_BLOCKS;
    for (const fwi_land_table *table = fwi_land_tables; table < fwi_land_tables + FWI_LAND_TABLES;
         table++) {
        if (fwi_row_count(table, &desc->land) == 0 ||
            (is_blocks ? table->among_blocks : table->on_smooth))
            continue;
        fw_error warning;
        fwi_explain(&warning, "%s.%s has no effect, since %s need world.ground = %s", table->kind,
                    fwi_row_name(fwi_row_at(table, &desc->land, 0)), table->plural,
                    is_blocks ? "smooth" : "blocks");
        fwi_warn(&desc->logger, &warning);
    }
}

/* The colours count, because they choose the blocks. */
static uint64_t hash_row_voxels(uint64_t hash, const fw_voxels *voxels)
{
    for (int axis = 0; axis < 3; axis++)
        hash = fwi_hash(hash, voxels->size[axis]);
    for (const fw_voxel *v = voxels->voxels; v < voxels->voxels + voxels->count; v++) {
        hash = fwi_hash(fwi_hash_cell(hash, v->x, v->z), (uint64_t)v->y);
        for (int channel = 0; channel < 4; channel++)
            hash = fwi_hash(hash, voxels->palette[v->color][channel]);
    }
    return hash;
}

static uint64_t hash_row_field(fwi_key key, const void *row)
{
    const void *field = (const char *)row + key.offset;
    const uint64_t named = fwi_hash(fwi_hash_text(0, key.name), 0);
    if (key.type == FWI_KEY_TEXT)
        return fwi_hash_text(named, *(const char *const *)field);
    if (key.type == FWI_KEY_VOXELS)
        return hash_row_voxels(named, *(const fw_voxels *const *)field);
    key.fallback = 0; /* a value that is set differs from an unset one, even at the default */
    return fwi_keys_hash(&key, 1, row);
}

/* A row that sets only looks is left out. The fields are summed, so a new key changes no hash. */
static uint64_t hash_land_row(const fwi_land_table *table, const void *row, uint64_t hash)
{
    uint64_t sum = 0;
    bool sets_looks = false, sets_more = false;
    for (const fwi_key *key = table->keys; key < table->keys + table->key_count; key++) {
        if (!fwi_key_is_set(key, row))
            continue;
        if (key->cosmetic || key->type == FWI_KEY_COLOR || key->type == FWI_KEY_IMAGE) {
            sets_looks = true;
        } else {
            sets_more = true;
            sum += hash_row_field(*key, row);
        }
    }
    if (sets_looks && !sets_more)
        return hash;
    return fwi_hash(fwi_hash_text(fwi_hash_text(hash, table->kind), fwi_row_name(row)), sum);
}

uint64_t fwi_land_tables_hash(const fw_land_desc *land, uint64_t hash)
{
    for (const fwi_land_table *table = fwi_land_tables; table < fwi_land_tables + FWI_LAND_TABLES;
         table++)
        for (uint32_t i = 0; i < fwi_row_count(table, land); i++)
            hash = hash_land_row(table, fwi_row_at(table, land, i), hash);
    return hash;
}
