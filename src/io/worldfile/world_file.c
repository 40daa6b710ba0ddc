/* Builds a description in layers: preset, heightmap, the file's keys, overrides. */
#include "base/memory.h"
#include "io/file.h"
#include "io/heightmap/heightmap.h"
#include "io/load.h"
#include "io/text/spelling.h"
#include "io/text/text.h"
#include "io/worldfile/block_atlas.h"
#include "io/worldfile/tree_resources.h"
#include "world/world_keys.h"

typedef struct loaded_world {
    fw_world_file file; /* first, so that the public pointer converts back */
    fw_heightmap_file *heightmap;
    fwi_block_types types;
    fwi_block_atlas atlas;
    fwi_tree_resources trees;
    fwi_land_sections land;
    fw_allocator allocator; /* the caller may change the one in `file` */
} loaded_world;

/* What the name given to fw_world_file_load() turned out to be. */
typedef struct world_source {
    const char *name;
    const fwi_preset *preset;
    char *text; /* the contents, if it is a world file */
    bool is_heightmap;
} world_source;

static fw_result read_world_text(const fwi_file *file, const fw_allocator *allocator,
                                 char **out_text, fw_error *error)
{
    if (!fwi_span_is(fwi_path_extension(file->path), "ini"))
        return FWI_FAIL(error, FW_ERROR_FORMAT,
                        "%s: unknown kind of file: a world file ends in .ini", file->path);
    if (file->size > FW_MAX_WORLD_FILE_BYTES)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "%s: exceeds the limit of %d MiB for a world file",
                        file->path, FW_MAX_WORLD_FILE_BYTES >> 20);
    const fw_result result = fwi_text_read(file, allocator, out_text, error);
    if (result == FW_OK && fwi_span_trim(fwi_span_of(*out_text)).length == 0)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: the file is empty", file->path);
    return result;
}

static fw_result identify(world_source *source, const fw_allocator *allocator, fw_error *error)
{
    const fwi_span name = fwi_span_of(source->name);
    const fwi_preset *preset = fwi_preset_find(name);
    source->preset = preset ? preset : fwi_preset_default();
    source->is_heightmap = fwi_is_heightmap_path(source->name);
    if (preset || source->is_heightmap)
        return FW_OK;
    if (fwi_span_find(name, "./\\") == name.length && !fwi_path_exists(source->name))
        return FWI_FAIL(error, FW_ERROR_FILE, "%s: no such file or preset%s", source->name,
                        FWI_HINT(name, fwi_preset_nearest(name)->name));

    fwi_file file;
    fw_result result = fwi_file_open(source->name, &file, error);
    if (result != FW_OK)
        return result;
    result = read_world_text(&file, allocator, &source->text, error);
    fwi_file_close(&file);
    return result;
}

static fw_result apply_keys(const world_source *source, const fw_load_desc *desc,
                            fwi_settings *settings, fw_error *error)
{
    const fw_result result =
        source->text ? fwi_settings_read(settings, source->name, source->text, error) : FW_OK;
    return result == FW_OK ? fwi_settings_override(settings, desc, error) : result;
}

static fw_result load_named_heightmap(const fwi_heightmap_settings *settings,
                                      const fw_load_desc *desc, fw_heightmap_file **out_file,
                                      fw_error *error)
{
    const fwi_key_location *given_at = &settings->file_given_at;
    char *path = fwi_path_beside(fwi_key_file(given_at), settings->file, &desc->allocator);
    if (!path)
        return FWI_NO_MEMORY(error, "the heightmap's path");
    fw_error cause;
    const fw_result result = fwi_heightmap_load(path, settings, desc, out_file, &cause);
    if (result != FW_OK)
        (void)fwi_key_fail(given_at, cause.message, error);
    fwi_free(desc->allocator, path);
    return result;
}

/* Leaves `*out_file` alone if the world has no heightmap. */
static fw_result load_heightmap(const world_source *source, const fwi_heightmap_settings *settings,
                                const fw_load_desc *desc, fw_heightmap_file **out_file,
                                fw_error *error)
{
    if (settings->file_given_at.source)
        return load_named_heightmap(settings, desc, out_file, error);
    if (source->is_heightmap)
        return fwi_heightmap_load(source->name, settings, desc, out_file, error);
    if (settings->any_given_at.source)
        return fwi_key_fail(&settings->any_given_at,
                            "this world has no heightmap; name one with heightmap.file", error);
    return FW_OK;
}

/*
 * The keys are read twice. The first pass finds the preset and the heightmap. The second pass
 * applies the keys over the defaults that those two give.
 */
static fw_result describe(const world_source *source, const fw_load_desc *desc, loaded_world *world,
                          fwi_settings *layers, fw_error *error)
{
    fwi_settings chosen = {.preset = source->preset};
    fw_result result = apply_keys(source, desc, &chosen, error);
    if (result == FW_OK)
        result = load_heightmap(source, &chosen.heightmap, desc, &world->heightmap, error);

    if (result == FW_OK && chosen.preset)
        result = fwi_settings_read(layers, chosen.preset->name, chosen.preset->text, error);
    if (result != FW_OK)
        return result;
    /* The world warns of unused keys, but those of a preset are not the user's doing. */
    fwi_unused_keys_clear(&layers->file.world, chosen.file.world.generator);
    if (world->heightmap)
        fwi_heightmap_fit_world(world->heightmap, layers);
    const fw_level assumed = layers->file.world.sea_level;
    result = apply_keys(source, desc, layers, error);
    world->file = layers->file;
    const fw_level sea = world->file.world.sea_level;
    if (result == FW_OK && world->heightmap && assumed.enabled && sea.enabled &&
        sea.height == assumed.height)
        FWI_WARN(desc,
                 "the heightmap seems to show a sea, so one is assumed; if that is wrong, set "
                 "world.sea_level to none");
    return result;
}

static fw_result add_blocks(const char *source, fwi_block_drafts *drafts, const fw_load_desc *desc,
                            loaded_world *world, fw_error *error)
{
    fw_result result = fwi_block_drafts_finish(drafts, error);
    if (result == FW_OK)
        result = fwi_block_types_make(drafts, desc, &world->types, error);
    if (result != FW_OK)
        return result;
    fw_error cause;
    if (world->file.world.ground == FW_GROUND_BLOCKS)
        result = fwi_block_atlas_load(&world->types, desc, &world->atlas, &cause);
    if (result != FW_OK)
        return FWI_FAIL(error, result, "%s: %s", source, cause.message);

    fw_blocks_desc *blocks = &world->file.world.blocks;
    blocks->types = world->types.types;
    blocks->type_count = world->types.count;
    blocks->atlas = world->atlas.built ? world->atlas.built : world->atlas.cached;
    return FW_OK;
}

fw_result fw_world_file_load(const char *source, const fw_load_desc *desc, fw_world_file **out_file,
                             fw_error *error)
{
    if (!out_file)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "out_file is NULL");
    *out_file = NULL;
    fw_load_desc load;
    fw_result result = fwi_load_begin(source, desc, &load, error);
    if (result != FW_OK)
        return result;
    loaded_world *world = fwi_alloc_zeroed(&load.allocator, sizeof *world);
    if (!world)
        return FWI_NO_MEMORY(error, source);
    world->allocator = world->land.arena.allocator = load.allocator;

    world_source found = {.name = source};
    fwi_block_drafts blocks = {.allocator = load.allocator};
    fwi_settings layers = {.file.world = {.allocator = load.allocator, .logger = load.logger},
                           .blocks = &blocks,
                           .land = &world->land,
                           .tree_drafts =
                               fwi_alloc_zeroed(&load.allocator, sizeof(fwi_tree_drafts))};
    if (!layers.tree_drafts)
        result = FWI_NO_MEMORY(error, source);
    if (result == FW_OK)
        result = identify(&found, &load.allocator, error);
    if (result == FW_OK)
        result = describe(&found, &load, world, &layers, error);
    if (result == FW_OK)
        result = fwi_tree_resources_load(&layers, &load, &world->trees, &world->file.world, error);
    if (result == FW_OK)
        result = fwi_land_sections_finish(&world->land, &load, &world->file.world, error);
    if (result == FW_OK)
        result = add_blocks(source, &blocks, &load, world, error);
    fwi_block_drafts_free(&blocks);
    fwi_free(load.allocator, layers.tree_drafts);
    fwi_free(load.allocator, found.text);
    if (result == FW_OK)
        *out_file = &world->file;
    else
        fw_world_file_destroy(&world->file);
    return result;
}

void fw_world_file_destroy(fw_world_file *file)
{
    if (!file)
        return;
    loaded_world *world = (loaded_world *)file;
    fw_heightmap_file_destroy(world->heightmap);
    fwi_block_types_free(&world->types, &world->allocator);
    fwi_block_atlas_free(&world->atlas, &world->allocator);
    fwi_tree_resources_free(&world->trees, &world->allocator);
    fwi_land_sections_free(&world->land);
    fwi_free(world->allocator, world);
}
