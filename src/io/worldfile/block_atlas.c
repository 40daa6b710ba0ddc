#include "io/worldfile/block_atlas.h"

#include "base/hash.h"
#include "io/image/image.h"
#include "io/load.h"
#include "io/worldfile/atlas_cache.h"

/* Raise it when the same files would give another atlas, or the cache's layout changes. */
enum { ATLAS_VERSION = 1 };

typedef struct input {
    fwi_contents file; /* without bytes if it could not be read */
    fw_image *image;
} input;

/* The arrays are parallel, with an entry for each image. */
typedef struct job {
    const fw_load_desc *desc;
    uint32_t count;
    fw_texture *textures;
    input *inputs;
    uint8_t *undecodable;
} job;

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const fw_texture *)a)->name, ((const fw_texture *)b)->name);
}

/* Lists each image once, by name, so that the order of blocks does not change the cache's key. */
static uint32_t list_images(const fwi_block_types *types, fw_texture *textures)
{
    uint32_t uses = 0;
    for (const fw_block_desc *type = types->types; type < types->types + types->count; type++)
        for (size_t face = 0; face < FWI_COUNT(type->textures); face++)
            if (type->textures[face] && fwi_names_image(fwi_span_of(type->textures[face])))
                textures[uses++] = (fw_texture){.name = type->textures[face],
                                                .cut_out = type->look == FW_LOOK_CUT_OUT ||
                                                           type->look == FW_LOOK_CROSS};
    qsort(textures, uses, sizeof *textures, compare_names);

    uint32_t count = 0;
    for (uint32_t i = 0; i < uses; i++)
        if (count > 0 && compare_names(&textures[count - 1], &textures[i]) == 0)
            textures[count - 1].cut_out |= textures[i].cut_out;
        else
            textures[count++] = textures[i];
    return count;
}

/* Turns every failure but a lack of memory into a warning. */
static fw_result warn_of_bad_image(const job *j, fw_result result, const fw_error *cause,
                                   fw_error *error)
{
    if (result == FW_ERROR_OUT_OF_MEMORY)
        return FWI_FAIL(error, result, "%s", cause->message);
    if (result != FW_OK)
        FWI_WARN(j->desc, "texture %s; a checker pattern stands in for it", cause->message);
    return FW_OK;
}

static fw_result read_image(job *j, uint32_t i, fw_error *error)
{
    fw_error cause;
    const fw_result result =
        fwi_image_read(j->textures[i].name, &j->desc->allocator, &j->inputs[i].file, &cause);
    return warn_of_bad_image(j, result, &cause, error);
}

static fw_result decode_image(job *j, uint32_t i, fw_error *error)
{
    input *in = &j->inputs[i];
    if (!in->file.bytes)
        return FW_OK;
    fw_error cause;
    const fw_result result = fwi_image_decode(&in->file, &j->desc->allocator, &in->image, &cause);
    j->undecodable[i] = result != FW_OK;
    if (result == FW_OK)
        j->textures[i].image = *in->image;
    return warn_of_bad_image(j, result, &cause, error);
}

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    hash = fwi_hash(hash, size);
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, size - at < sizeof word ? size - at : sizeof word);
        hash = fwi_hash(hash, word);
    }
    return hash;
}

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return hash_bytes(hash, text, strlen(text));
}

static fw_result compute_key(const job *j, uint64_t *out_key, fw_error *error)
{
    fw_atlas *builtin;
    const fw_result result =
        fw_atlas_create(&(fw_atlas_desc){.allocator = j->desc->allocator}, &builtin, error);
    if (result != FW_OK)
        return result;
    uint64_t key = hash_text(ATLAS_VERSION, FW_VERSION);
    for (uint32_t level = 0; level < builtin->level_count; level++)
        key = hash_bytes(key, builtin->levels[level], fwi_level_bytes(builtin->side, level));
    for (uint32_t i = 0; i < builtin->tile_count; i++)
        key = hash_text(key, builtin->tiles[i].name);
    fw_atlas_destroy(builtin);

    for (uint32_t i = 0; i < j->count; i++) {
        key = fwi_hash(hash_text(key, j->textures[i].name), j->textures[i].cut_out);
        key = hash_bytes(key, j->inputs[i].file.bytes, j->inputs[i].file.size);
    }
    *out_key = key;
    return FW_OK;
}

static fw_result fetch_or_build(job *j, fwi_block_atlas *out, fw_error *error)
{
    const fw_load_desc *desc = j->desc;
    const bool use_cache = desc->cache_folder && *desc->cache_folder;
    fwi_cache_entry entry = {desc->cache_folder, 0, j->undecodable, j->count};
    fw_result result = FW_OK;
    for (uint32_t i = 0; i < j->count && result == FW_OK; i++)
        result = read_image(j, i, error);
    if (result == FW_OK && use_cache)
        result = compute_key(j, &entry.key, error);
    if (result == FW_OK && use_cache)
        out->cached = fwi_atlas_cache_fetch(&entry, &desc->allocator);

    /*
     * After a cache hit, only the images that failed before are decoded, to repeat their warnings.
     */
    for (uint32_t i = 0; i < j->count && result == FW_OK; i++)
        if (!out->cached || j->undecodable[i])
            result = decode_image(j, i, error);
    if (result != FW_OK || out->cached)
        return result;

    const fw_atlas_desc atlas = {j->textures, j->count, desc->allocator};
    result = fw_atlas_create(&atlas, &out->built, error);
    if (result == FW_OK && use_cache)
        fwi_atlas_cache_store(&entry, out->built, &desc->allocator);
    return result;
}

static fw_result run(job *j, fwi_block_atlas *out, fw_error *error)
{
    if (j->count > FW_MAX_ATLAS_CELLS)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "the blocks name %u images; the limit is %d cells",
                        j->count, FW_MAX_ATLAS_CELLS);
    const fw_allocator *allocator = &j->desc->allocator;
    j->inputs = fwi_alloc_zeroed(allocator, j->count * (sizeof(input) + 1));
    if (!j->inputs)
        return FWI_NO_MEMORY(error, "the textures");
    j->undecodable = (uint8_t *)(j->inputs + j->count);

    const fw_result result = fetch_or_build(j, out, error);
    for (uint32_t i = 0; i < j->count; i++) {
        fwi_free(*allocator, j->inputs[i].file.bytes);
        fw_image_destroy(j->inputs[i].image);
    }
    fwi_free(*allocator, j->inputs);
    return result;
}

fw_result fwi_block_atlas_load(const fwi_block_types *types, const fw_load_desc *desc,
                               fwi_block_atlas *out, fw_error *error)
{
    if (types->count == 0)
        return FW_OK;
    const size_t faces = types->count * FWI_COUNT(types->types->textures);
    job j = {.desc = desc, .textures = fwi_alloc(&desc->allocator, faces * sizeof(fw_texture))};
    if (!j.textures)
        return FWI_NO_MEMORY(error, "the textures");
    j.count = list_images(types, j.textures);
    const fw_result result = j.count ? run(&j, out, error) : FW_OK;
    fwi_free(desc->allocator, j.textures);
    return result;
}

void fwi_block_atlas_free(fwi_block_atlas *atlas, const fw_allocator *allocator)
{
    fw_atlas_destroy(atlas->built);
    fwi_free(*allocator, atlas->cached);
}
