/*
 * Makes a world from its parts. This file checks whatever decides a size or an index, and creating
 * the world checks the rest. Each group of fields is closed before its arrays are read, so that a
 * description from a later release is refused with the name of the unknown field.
 */
#include "codec/description.h"

#include "assets/texture/atlas.h"
#include "codec/decoder.h"
#include "codec/description_keys.h"
#include "gen/heightmap/packed_heights.h"
#include "view/view_keys.h"
#include "world/flora/species_keys.h"
#include "world/world.h"
#include "world/world_keys.h"

#include <math.h>

enum { MOST_INDICES = 3 * FW_MAX_MODEL_TRIANGLES };

/* The world's fields that hold more than one value. */
typedef struct sections {
    fwi_field height_source, block_source, decorator, heightmap, georeference;
    fwi_field species, models, voxels, sites, mask, listed;
    fwi_field block_types, atlas;
    fwi_field land[FWI_LAND_TABLES];
} sections;

/* The shapes that species refer to by number. */
typedef struct shapes {
    const fw_model *models;
    const fw_voxels *voxels;
    uint32_t model_count, voxels_count;
} shapes;

/* Closes the group, and fills in `out`, which is zeroed. Items are numbered from 1. */
typedef void item_reader(fwi_fields *r, uint32_t number, const shapes *s, void *out);

static const void *read_list(fwi_decoder *d, fwi_field list, uint32_t most, size_t size,
                             item_reader *read_item, const shapes *s, uint32_t *out_count)
{
    const uint32_t count = fwi_decode_length(d, list, most);
    char *items = fwi_decode_alloc(d, count, size);
    for (uint32_t i = 0; i < count && d->result == FW_OK; i++) {
        fwi_fields r;
        fwi_decode_open(d, fwi_decode_item(d, &list), &r);
        read_item(&r, i + 1, s, items + i * size);
    }
    *out_count = d->result == FW_OK ? count : 0;
    return items;
}

static void read_source(fwi_decoder *d, fwi_field field, bool given, const char *callback,
                        double *out_min, double *out_max)
{
    fwi_fields r;
    fwi_decode_open(d, field, &r);
    *out_min = fwi_decode_number(&r, "min_height");
    *out_max = fwi_decode_number(&r, "max_height");
    fwi_decode_close(&r);
    if (d->result == FW_OK && !given)
        d->result = FWI_FAIL(d->error, FW_ERROR_INVALID_ARGUMENT,
                             "the world was made with its program's own terrain, and opens only "
                             "with that callback in %s",
                             callback);
}

/* Takes the two sides of a grid. If there is a grid at all, neither may be 0. */
static size_t read_sides(fwi_fields *r, uint32_t most, uint32_t *out_width, uint32_t *out_height)
{
    *out_width = fwi_decode_count(r, "width", most);
    *out_height = fwi_decode_count(r, "height", most);
    fwi_decode_close(r);
    if (r->what && (!*out_width || !*out_height))
        fwi_decode_refuse(r->decoder, "%s is empty", r->what);
    return (size_t)*out_width * *out_height;
}

/* An invalid argument here means damaged bytes, and not a mistake by the host. */
static void take_result(fwi_decoder *d, fw_result result, const fw_error *cause)
{
    if (result == FW_ERROR_INVALID_ARGUMENT || result == FW_ERROR_LIMIT)
        fwi_decode_refuse(d, "%s", cause->message);
    else if (result != FW_OK)
        d->result = FWI_FAIL(d->error, result, "%s", cause->message);
}

/* Packs the heights part by part. The caller releases what it returns, even after a failure. */
static fw_packed_heights *read_heightmap(fwi_decoder *d, fwi_field field, fw_heightmap *map)
{
    fwi_fields r;
    fwi_decode_open(d, field, &r);
    map->cell_x = fwi_decode_number(&r, "cell_x");
    map->cell_z = fwi_decode_number(&r, "cell_z");
    fwi_ladder ladder;
    ladder.base = fwi_decode_number(&r, "level_base");
    ladder.step = fwi_decode_number(&r, "level_step");
    const size_t count = read_sides(&r, FW_MAX_HEIGHTMAP_SIDE, &map->width, &map->height);
    fwi_decode_check_slices(d, &fwi_height_layout, count, "heightmap");
    float *heights =
        fwi_decode_alloc(d, count < FWI_PLANE_SLICE ? count : FWI_PLANE_SLICE, sizeof *heights);
    if (!heights)
        return NULL;

    fw_packed_heights *packed = fwi_packed_create(map->width, map->height, ladder, d->allocator);
    if (!packed)
        d->result = FWI_NO_MEMORY(d->error, "the heightmap");
    for (size_t first = 0; d->result == FW_OK && first < count; first += FWI_PLANE_SLICE) {
        const fwi_slice slice = fwi_slice_at(first, count, "heightmap");
        fwi_decode_slice(d, &fwi_height_layout, &slice, heights);
        fw_error cause;
        if (d->result == FW_OK)
            take_result(d, fwi_packed_write(packed, heights, slice.count, &cause), &cause);
    }
    map->packed = packed;
    return packed;
}

static void read_georeference(fwi_decoder *d, fwi_field field, fw_georeference *out)
{
    fwi_fields r;
    fwi_decode_open(d, field, &r);
    out->placed = field.name != NULL;
    fwi_decode_keys(&r, fwi_georeference_keys, FWI_COUNT(fwi_georeference_keys), out);
    const char *system = fwi_decode_text(&r, "system");
    fwi_decode_close(&r);
    if (system && strlen(system) >= sizeof out->system)
        fwi_decode_refuse(d, "the georeference's system is too long");
    else if (system)
        memcpy(out->system, system, strlen(system));
}

/* Returns the image's number of pixels. */
static size_t read_image_size(fwi_decoder *d, fwi_field field, fw_image *image)
{
    fwi_fields r;
    fwi_decode_open(d, field, &r);
    return read_sides(&r, FW_MAX_IMAGE_SIDE, &image->width, &image->height);
}

static void read_model(fwi_fields *r, uint32_t number, const shapes *s, void *out)
{
    (void)s;
    fwi_decoder *d = r->decoder;
    fw_model *model = out;
    uint32_t corners = 0;
    for (int tier = 0; tier < FW_MODEL_TIERS; tier++) {
        model->index_counts[tier] = fwi_decode_count(r, fwi_tier_fields[tier], MOST_INDICES);
        corners += model->index_counts[tier];
    }
    model->vertex_count = fwi_decode_count(r, "vertices", corners);
    const size_t pixels = read_image_size(d, fwi_decode_field(r, "texture"), &model->texture);
    fwi_decode_close(r);

    model->vertices =
        fwi_decode_array(d, &fwi_vertex_layout, model->vertex_count, "model%u.vertices", number);
    for (int tier = 0; tier < FW_MODEL_TIERS; tier++)
        model->indices[tier] = fwi_decode_array(d, &fwi_index_layout, model->index_counts[tier],
                                                "model%u.%s", number, fwi_tier_fields[tier]);
    model->texture.rgba = fwi_decode_array(d, &fwi_pixel_layout, pixels, "model%u.texture", number);
}

static void read_named_voxels(fwi_fields *r, fwi_item_array name, fw_voxels *voxels)
{
    voxels->count = fwi_decode_count(r, "count", FWI_MAX_VOXELS);
    for (int axis = 0; axis < 3; axis++)
        voxels->size[axis] = fwi_decode_count(r, fwi_size_fields[axis], FWI_MAX_VOXELS_SIDE);
    fwi_decode_close(r);

    voxels->voxels =
        fwi_decode_array(r->decoder, &fwi_voxel_layout, voxels->count, "%s", name.text);
    const void *palette = fwi_decode_array(r->decoder, &fwi_pixel_layout,
                                           FWI_COUNT(voxels->palette), "%s.palette", name.text);
    if (palette)
        memcpy(voxels->palette, palette, sizeof voxels->palette);
}

static void read_voxels(fwi_fields *r, uint32_t number, const shapes *s, void *out)
{
    (void)s;
    read_named_voxels(r, fwi_item_array_name("voxels", number, NULL), out);
}

static void read_species(fwi_fields *r, uint32_t number, const shapes *s, void *out)
{
    (void)number;
    fw_species_desc *species = out;
    species->name = fwi_decode_text(r, "name");
    species->shape = fwi_decode_text(r, "shape");
    const uint32_t model = fwi_decode_count(r, "model", s->model_count);
    const uint32_t voxels = fwi_decode_count(r, "voxels", s->voxels_count);
    species->model = model ? &s->models[model - 1] : NULL;
    species->voxels = voxels ? &s->voxels[voxels - 1] : NULL;
    fwi_decode_keys(r, fwi_species_keys, FWI_COUNT(fwi_species_keys), species);
    fwi_decode_close(r);
}

static void read_site(fwi_fields *r, uint32_t number, const shapes *s, void *out)
{
    (void)number, (void)s;
    fw_site_desc *site = out;
    site->name = fwi_decode_text(r, "name");
    site->center = fwi_decode_text(r, "centre");
    site->ring = fwi_decode_text(r, "ring");
    fwi_decode_keys(r, fwi_site_keys, FWI_COUNT(fwi_site_keys), site);
    fwi_decode_close(r);
}

static void read_box(fwi_fields *r, uint32_t number, const shapes *s, void *out)
{
    (void)number, (void)s;
    fw_shape_box *box = out;
    for (int k = 0; k < 6; k++) {
        const double value = fwi_decode_number(r, fwi_box_fields[k]);
        *(k < 3 ? &box->low[k] : &box->high[k - 3]) = fabs(value) <= 1 ? (float)value : NAN;
    }
    fwi_decode_close(r);
}

static void read_block_type(fwi_fields *r, uint32_t number, const shapes *s, void *out)
{
    fwi_decoder *d = r->decoder;
    fw_block_desc *type = out;
    type->name = fwi_decode_text(r, "name");
    fwi_decode_keys(r, fwi_block_type_keys, FWI_COUNT(fwi_block_type_keys), type);
    fwi_decode_keys(r, fwi_block_property_keys, FWI_BLOCK_PROPERTY_COUNT, type);
    type->hardens_into = fwi_decode_text(r, "hardens_into");
    fwi_decode_color(r, "color", type->color);
    for (size_t face = 0; face < FWI_COUNT(fwi_face_fields); face++)
        type->textures[face] = fwi_decode_text(r, fwi_face_fields[face]);
    const fwi_field boxes = fwi_decode_field(r, "boxes"),
                    model_field = fwi_decode_field(r, "model");
    fwi_decode_close(r);

    type->boxes = read_list(d, boxes, FW_MAX_SHAPE_BOXES, sizeof *type->boxes, read_box, NULL,
                            &type->box_count);
    fw_model *model = fwi_decode_alloc(d, model_field.name != NULL, sizeof *model);
    type->model = model;
    if (!model)
        return;
    fwi_decode_open(d, model_field, r);
    read_model(r, FWI_BLOCK_MODEL_NUMBERS + number, s, model);
}

static void read_tile(fwi_fields *r, uint32_t number, const shapes *s, void *out)
{
    (void)number, (void)s;
    fw_tile *tile = out;
    tile->name = fwi_decode_text(r, "name");
    tile->first_cell = fwi_decode_count(r, "first_cell", FW_MAX_ATLAS_CELLS);
    tile->frame_count = fwi_decode_count(r, "frame_count", FW_MAX_ATLAS_CELLS);
    fwi_decode_color(r, "color", tile->color);
    fwi_decode_close(r);
}

static void read_trees(fwi_decoder *d, const sections *from, fw_trees_desc *trees)
{
    shapes s = {0};
    s.models = read_list(d, from->models, FW_MAX_SPECIES, sizeof *s.models, read_model, NULL,
                         &s.model_count);
    s.voxels = read_list(d, from->voxels, FW_MAX_SPECIES, sizeof *s.voxels, read_voxels, NULL,
                         &s.voxels_count);
    trees->species = read_list(d, from->species, FW_MAX_SPECIES, sizeof *trees->species,
                               read_species, &s, &trees->species_count);
    trees->sites = read_list(d, from->sites, FW_MAX_SITE_KINDS, sizeof *trees->sites, read_site,
                             NULL, &trees->site_count);
    const size_t pixels = read_image_size(d, from->mask, &trees->mask);
    trees->mask.rgba = fwi_decode_array(d, &fwi_pixel_layout, pixels, "mask");
}

/* Reads the image or the voxels that a field of a row describes. */
static void read_row_data(fwi_decoder *d, const fwi_key *key, fwi_field from, fwi_item_array name,
                          void *out)
{
    if (key->type == FWI_KEY_IMAGE) {
        fw_image *image = out;
        const size_t pixels = read_image_size(d, from, image);
        image->rgba = fwi_decode_array(d, &fwi_pixel_layout, pixels, "%s", name.text);
        return;
    }
    fw_voxels *voxels = fwi_decode_alloc(d, 1, sizeof *voxels);
    *(const fw_voxels **)out = voxels;
    if (!voxels)
        return;
    fwi_fields r;
    fwi_decode_open(d, from, &r);
    read_named_voxels(&r, name, voxels);
}

static void read_land_row(fwi_decoder *d, const fwi_land_table *table, fwi_field item,
                          uint32_t number, void *row)
{
    fwi_fields r;
    fwi_decode_open(d, item, &r);
    *(const char **)row = fwi_decode_text(&r, "name");
    fwi_decode_keys(&r, table->keys, table->key_count, row);
    fwi_field data[FWI_MAX_ROW_KEYS] = {{0}};
    for (uint32_t k = 0; k < table->key_count; k++)
        if (table->keys[k].type == FWI_KEY_IMAGE || table->keys[k].type == FWI_KEY_VOXELS)
            data[k] = fwi_decode_field(&r, table->keys[k].name);
    fwi_decode_close(&r);

    for (uint32_t k = 0; k < table->key_count; k++) {
        const fwi_key *key = &table->keys[k];
        if (data[k].name)
            read_row_data(d, key, data[k], fwi_item_array_name(table->kind, number, key->name),
                          (char *)row + key->offset);
    }
}

static void read_land_table(fwi_decoder *d, const fwi_land_table *table, fwi_field list,
                            fw_land_desc *land)
{
    const uint32_t count = fwi_decode_length(d, list, table->max_rows);
    char *rows = fwi_decode_alloc(d, count, table->row_size);
    for (uint32_t i = 0; i < count && d->result == FW_OK; i++)
        read_land_row(d, table, fwi_decode_item(d, &list), i + 1, rows + i * table->row_size);
    fwi_rows_set(table, land, rows, count);
}

static void read_alias(fwi_fields *r, uint32_t number, const shapes *s, void *out)
{
    (void)number, (void)s;
    fw_species_alias *alias = out;
    alias->name = fwi_decode_text(r, "name");
    alias->species = fwi_decode_count(r, "species", FW_MAX_SPECIES);
    fwi_decode_close(r);
}

static void read_aliases(fwi_decoder *d, fwi_field field, uint32_t tree_count, fwi_aliases *out)
{
    uint32_t count;
    const fw_species_alias *entries =
        read_list(d, field, FW_MAX_ALIASES, sizeof *entries, read_alias, NULL, &count);
    if (count == 0)
        return;
    fw_error cause;
    take_result(d, fwi_aliases_copy(out, entries, count, d->allocator, &cause), &cause);
    out->of_trees = fwi_decode_own_array(d, &fwi_alias_layout, tree_count, 0, "listed.aliases");
}

/* Reads the listed trees straight into the arrays that the world keeps. */
static void read_listed(fwi_decoder *d, fwi_field field, fwi_listed_trees *listed)
{
    fwi_fields r;
    fwi_decode_open(d, field, &r);
    listed->count = fwi_decode_count(&r, "trees", FW_MAX_LISTED_TREES);
    listed->plot_count = fwi_decode_count(&r, "plots", listed->count);
    const fwi_field aliases = fwi_decode_field(&r, "aliases");
    fwi_decode_close(&r);
    if (listed->count == 0)
        return;
    read_aliases(d, aliases, listed->count, &listed->aliases);
    listed->plots =
        fwi_decode_own_array(d, &fwi_plot_layout, listed->plot_count, 1, "listed.plots");
    _Static_assert(FWI_TREE_BATCH % FWI_PLANE_SLICE == 0, "a part must lie in one block");
    fwi_decode_check_slices(d, &fwi_tree_layout, listed->count, "listed.trees");
    if (d->result == FW_OK && !fwi_packed_trees_init(&listed->trees, listed->count, d->allocator))
        d->result = FWI_NO_MEMORY(d->error, "the listed trees");
    for (uint32_t first = 0; d->result == FW_OK && first < listed->count;
         first += FWI_PLANE_SLICE) {
        const fwi_slice slice = fwi_slice_at(first, listed->count, "listed.trees");
        fwi_decode_slice(d, &fwi_tree_layout, &slice, fwi_packed_tree_place(&listed->trees, first));
    }
}

static const fw_atlas *read_atlas(fwi_decoder *d, fwi_field field)
{
    fw_atlas *atlas = field.name ? fwi_decode_alloc(d, 1, sizeof *atlas) : NULL;
    if (!atlas)
        return NULL;
    fwi_fields r;
    fwi_decode_open(d, field, &r);
    atlas->side = fwi_decode_count(&r, "side", FWI_MAX_SHEET_SIDE);
    atlas->cell_size = fwi_decode_count(&r, "cell_size", FWI_MAX_CELL_SIZE);
    atlas->cell_count = fwi_decode_count(&r, "cell_count", FW_MAX_ATLAS_CELLS);
    atlas->level_count = fwi_decode_count(&r, "level_count", FW_MAX_ATLAS_LEVELS);
    const fwi_field tiles = fwi_decode_field(&r, "tiles");
    fwi_decode_close(&r);

    atlas->tiles =
        read_list(d, tiles, FWI_MAX_TILES, sizeof(fw_tile), read_tile, NULL, &atlas->tile_count);
    for (uint32_t level = 0; level < atlas->level_count; level++)
        atlas->levels[level] = fwi_decode_array(
            d, &fwi_pixel_layout, fwi_level_bytes(atlas->side, level) / 4, "atlas%u", level);
    return atlas;
}

static sections read_settings(fwi_decoder *d, fw_world_desc *desc, fw_view_desc *view)
{
    fwi_fields r;
    fwi_decode_open(d, fwi_decode_part(d, "world"), &r);
    const fwi_field world = fwi_decode_field(&r, "world");
    fwi_decode_close(&r);

    fwi_decode_open(d, world, &r);
    fwi_decode_keys(&r, fwi_world_keys, FWI_COUNT(fwi_world_keys), desc);
    fwi_decode_keys(&r, fwi_view_keys, FWI_COUNT(fwi_view_keys), view);
    sections s;
    s.height_source = fwi_decode_field(&r, "height_source");
    s.block_source = fwi_decode_field(&r, "block_source");
    s.decorator = fwi_decode_field(&r, "decorator");
    s.heightmap = fwi_decode_field(&r, "heightmap");
    s.georeference = fwi_decode_field(&r, "georeference");
    s.species = fwi_decode_field(&r, "species");
    s.models = fwi_decode_field(&r, "models");
    s.voxels = fwi_decode_field(&r, "voxels");
    s.sites = fwi_decode_field(&r, "sites");
    s.mask = fwi_decode_field(&r, "mask");
    s.listed = fwi_decode_field(&r, "listed");
    s.block_types = fwi_decode_field(&r, "block_types");
    s.atlas = fwi_decode_field(&r, "atlas");
    for (int t = 0; t < FWI_LAND_TABLES; t++)
        s.land[t] = fwi_decode_field(&r, fwi_land_tables[t].plural);
    fwi_decode_close(&r);
    return s;
}

/* The host's own version stays, so that another decorator gives another fingerprint. */
static void read_decorator(fwi_decoder *d, fwi_field field, fw_block_decorator *decorator)
{
    fwi_fields r;
    fwi_decode_open(d, field, &r);
    const uint32_t height = fwi_decode_count(&r, "height", FW_MAX_DECORATION_HEIGHT);
    const uint32_t version = fwi_decode_count(&r, "version", UINT32_MAX);
    fwi_decode_close(&r);
    decorator->height = decorator->height ? decorator->height : height;
    if (d->result == FW_OK && !decorator->decorate)
        d->result = FWI_FAIL(d->error, FW_ERROR_INVALID_ARGUMENT,
                             "the world was made with version %u of its program's own decorator, "
                             "and opens only with that callback in blocks.decorator.decorate",
                             version);
}

static void read_ground(fwi_decoder *d, const sections *from, const fw_world_desc *host,
                        fw_world_desc *desc)
{
    fw_height_source *heights = &desc->source;
    fw_block_source *blocks = &desc->blocks.source;
    if (from->height_source.name) {
        *heights = host->source;
        read_source(d, from->height_source, fwi_height_source_is_given(heights), "source.heights",
                    &heights->min_height, &heights->max_height);
    }
    if (from->block_source.name) {
        *blocks = host->blocks.source;
        read_source(d, from->block_source, fwi_block_source_is_given(blocks),
                    "blocks.source.blocks", &blocks->min_height, &blocks->max_height);
    }
    if (from->decorator.name) {
        desc->blocks.decorator = host->blocks.decorator;
        read_decorator(d, from->decorator, &desc->blocks.decorator);
    }
}

static void create(fwi_decoder *d, const fw_world_desc *desc, fw_view_desc *view,
                   fwi_listed_trees *listed, fw_world **out_world)
{
    fw_error cause;
    fw_result result = fwi_keys_resolve(fwi_view_keys, FWI_COUNT(fwi_view_keys), view, &cause);
    if (result == FW_OK)
        result = fwi_world_create(desc, listed, out_world, &cause);
    take_result(d, result, &cause);
}

fw_result fwi_description_read(const fwi_part_source *source, const fw_world_desc *host,
                               fw_world **out_world, fw_view_desc *out_view, fw_error *error)
{
    static const fw_world_desc no_host;
    *out_world = NULL;
    host = host ? host : &no_host;
    if (!fwi_allocator_is_valid(&host->allocator))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "an allocator needs both its functions");

    fwi_decoder d = {.source = source, .allocator = &host->allocator, .error = error};
    fw_world_desc desc = {.allocator = host->allocator,
                          .logger = host->logger,
                          .no_simd = host->no_simd,
                          .undo_mb = host->undo_mb,
                          .edit_mb = host->edit_mb};
    fw_view_desc view = {0};
    fwi_listed_trees listed = {0};
    const sections from = read_settings(&d, &desc, &view);
    read_ground(&d, &from, host, &desc);
    fw_packed_heights *heights = read_heightmap(&d, from.heightmap, &desc.heightmap);
    read_georeference(&d, from.georeference, &desc.georeference);
    read_trees(&d, &from, &desc.trees);
    read_listed(&d, from.listed, &listed);
    desc.blocks.types = read_list(&d, from.block_types, FW_MAX_OWN_BLOCKS, sizeof(fw_block_desc),
                                  read_block_type, NULL, &desc.blocks.type_count);
    desc.blocks.atlas = read_atlas(&d, from.atlas);
    for (int t = 0; t < FWI_LAND_TABLES; t++)
        read_land_table(&d, &fwi_land_tables[t], from.land[t], &desc.land);
    if (d.result == FW_OK)
        create(&d, &desc, &view, &listed, out_world);
    if (d.result == FW_OK && out_view)
        *out_view = view;
    fwi_packed_release(heights);
    fwi_listed_destroy(&listed, d.allocator);
    fwi_decoder_destroy(&d);
    return d.result;
}
