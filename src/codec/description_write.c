/* Turns a world into its parts. description_read.c does the reverse. */
#include "codec/description.h"

#include "assets/texture/atlas.h"
#include "codec/description_keys.h"
#include "codec/encoder.h"
#include "gen/heightmap/packed_heights.h"
#include "view/view_keys.h"
#include "world/flora/species_keys.h"
#include "world/world.h"
#include "world/world_keys.h"

/* The shapes that species may share, numbered from 1. */
typedef struct shapes {
    const fw_model *models[FW_MAX_SPECIES];
    const fw_voxels *voxels[FW_MAX_SPECIES];
    uint32_t model_count, voxels_count;
} shapes;

static void write_source(fwi_encoder *e, const char *name, double min_height, double max_height)
{
    const size_t mark = fwi_encode_begin(e, name);
    fwi_encode_number(e, "min_height", min_height);
    fwi_encode_number(e, "max_height", max_height);
    fwi_encode_end(e, mark);
}

static void write_decorator(fwi_encoder *e, const fw_block_decorator *decorator)
{
    const size_t mark = fwi_encode_begin(e, "decorator");
    fwi_encode_count(e, "height", decorator->height);
    fwi_encode_count(e, "version", decorator->version);
    fwi_encode_end(e, mark);
}

static void read_heights(const void *packed, size_t first, size_t count, void *out)
{
    fwi_packed_read(packed, first, count, out);
}

static void write_heightmap(fwi_encoder *e, const fw_heightmap *map)
{
    const size_t mark = fwi_encode_begin(e, "heightmap");
    fwi_encode_count(e, "width", map->width);
    fwi_encode_count(e, "height", map->height);
    fwi_encode_number(e, "cell_x", map->cell_x);
    fwi_encode_number(e, "cell_z", map->cell_z);
    const fwi_ladder ladder = map->packed->ladder;
    fwi_encode_number(e, "level_base", ladder.base);
    fwi_encode_number(e, "level_step", ladder.base == 0 && ladder.step == 1 ? 0 : ladder.step);
    fwi_encode_end(e, mark);
    fwi_encode_streamed_array(e, &fwi_height_layout, read_heights, map->packed,
                              (size_t)map->width * map->height, "heightmap");
}

/* Returns the image's number of pixels. */
static size_t write_image_size(fwi_encoder *e, const char *name, const fw_image *image)
{
    if (!image->rgba)
        return 0;
    const size_t mark = fwi_encode_begin(e, name);
    fwi_encode_count(e, "width", image->width);
    fwi_encode_count(e, "height", image->height);
    fwi_encode_end(e, mark);
    return (size_t)image->width * image->height;
}

static uint32_t number_model(shapes *s, const fw_model *model)
{
    for (uint32_t i = 0; i < s->model_count; i++)
        if (s->models[i] == model)
            return i + 1;
    s->models[s->model_count] = model;
    return ++s->model_count;
}

static bool same_voxels(const fw_voxels *a, const fw_voxels *b)
{
    bool same = a->count == b->count && memcmp(a->size, b->size, sizeof a->size) == 0 &&
                memcmp(a->palette, b->palette, sizeof a->palette) == 0;
    for (uint32_t i = 0; same && i < a->count; i++) {
        const fw_voxel u = a->voxels[i], v = b->voxels[i];
        same = u.x == v.x && u.y == v.y && u.z == v.z && u.color == v.color;
    }
    return same;
}

/* Compares voxel models by their contents, since the world has a copy for each species. */
static uint32_t number_voxels(shapes *s, const fw_voxels *voxels)
{
    for (uint32_t i = 0; i < s->voxels_count; i++)
        if (same_voxels(s->voxels[i], voxels))
            return i + 1;
    s->voxels[s->voxels_count] = voxels;
    return ++s->voxels_count;
}

static void write_model(fwi_encoder *e, const fw_model *model, uint32_t number)
{
    fwi_encode_count(e, "vertices", model->vertex_count);
    fwi_encode_array(e, &fwi_vertex_layout, model->vertices, model->vertex_count,
                     "model%u.vertices", number);
    for (int tier = 0; tier < FW_MODEL_TIERS; tier++) {
        if (tier > 0 && model->indices[tier] == model->indices[tier - 1])
            continue;
        fwi_encode_count(e, fwi_tier_fields[tier], model->index_counts[tier]);
        fwi_encode_array(e, &fwi_index_layout, model->indices[tier], model->index_counts[tier],
                         "model%u.%s", number, fwi_tier_fields[tier]);
    }
    const size_t pixels = write_image_size(e, "texture", &model->texture);
    fwi_encode_array(e, &fwi_pixel_layout, model->texture.rgba, pixels, "model%u.texture", number);
}

static void write_voxels(fwi_encoder *e, const fw_voxels *voxels, fwi_item_array name)
{
    if (e->result == FW_OK && voxels->count > FWI_MAX_VOXELS)
        e->result = FWI_FAIL(e->error, FW_ERROR_LIMIT, "a species has %u voxels; the limit is %d",
                             voxels->count, FWI_MAX_VOXELS);
    fwi_encode_count(e, "count", voxels->count);
    for (int axis = 0; axis < 3; axis++)
        fwi_encode_count(e, fwi_size_fields[axis], voxels->size[axis]);
    fwi_encode_array(e, &fwi_voxel_layout, voxels->voxels, voxels->count, "%s", name.text);
    fwi_encode_array(e, &fwi_pixel_layout, voxels->palette, FWI_COUNT(voxels->palette),
                     "%s.palette", name.text);
}

static void write_species(fwi_encoder *e, const fw_species_desc *species, shapes *s)
{
    fwi_encode_text(e, "name", species->name);
    fwi_encode_text(e, "shape", species->shape);
    fwi_encode_count(e, "model", species->model ? number_model(s, species->model) : 0);
    fwi_encode_count(e, "voxels", species->voxels ? number_voxels(s, species->voxels) : 0);
    fwi_encode_keys(e, fwi_species_keys, FWI_COUNT(fwi_species_keys), species);
}

static void write_site(fwi_encoder *e, const fw_site_desc *site)
{
    fwi_encode_text(e, "name", site->name);
    fwi_encode_text(e, "centre", site->center);
    fwi_encode_text(e, "ring", site->ring);
    fwi_encode_keys(e, fwi_site_keys, FWI_COUNT(fwi_site_keys), site);
}

static void write_tile(fwi_encoder *e, const fw_tile *tile)
{
    fwi_encode_text(e, "name", tile->name);
    fwi_encode_count(e, "first_cell", tile->first_cell);
    fwi_encode_count(e, "frame_count", tile->frame_count);
    fwi_encode_color(e, "color", tile->color);
}

/* Writes a list, unless it is empty. `write_item` is evaluated for each `i` below `count`. */
#define WRITE_LIST(e, name, count, write_item)                                                     \
    do {                                                                                           \
        if ((count) == 0)                                                                          \
            break;                                                                                 \
        const size_t list = fwi_encode_begin(e, name);                                             \
        for (uint32_t i = 0; i < (count); i++) {                                                   \
            const size_t item = fwi_encode_begin(e, "");                                           \
            (write_item);                                                                          \
            fwi_encode_end(e, item);                                                               \
        }                                                                                          \
        fwi_encode_end(e, list);                                                                   \
    } while (0)

static void write_box(fwi_encoder *e, const fw_shape_box *box)
{
    for (int k = 0; k < 6; k++)
        fwi_encode_number(e, fwi_box_fields[k], k < 3 ? box->low[k] : box->high[k - 3]);
}

static void write_block_type(fwi_encoder *e, const fw_block_desc *type, uint32_t number)
{
    fwi_encode_text(e, "name", type->name);
    fwi_encode_keys(e, fwi_block_type_keys, FWI_COUNT(fwi_block_type_keys), type);
    fwi_encode_keys(e, fwi_block_property_keys, FWI_BLOCK_PROPERTY_COUNT, type);
    fwi_encode_text(e, "hardens_into", type->hardens_into);
    fwi_encode_color(e, "color", type->color);
    for (size_t face = 0; face < FWI_COUNT(fwi_face_fields); face++)
        fwi_encode_text(e, fwi_face_fields[face], type->textures[face]);
    WRITE_LIST(e, "boxes", type->box_count, write_box(e, &type->boxes[i]));
    if (!type->model)
        return;
    const size_t mark = fwi_encode_begin(e, "model");
    write_model(e, type->model, FWI_BLOCK_MODEL_NUMBERS + number);
    fwi_encode_end(e, mark);
}

static void write_trees(fwi_encoder *e, const fw_trees_desc *trees)
{
    shapes s = {0};
    WRITE_LIST(e, "species", trees->species_count, write_species(e, &trees->species[i], &s));
    WRITE_LIST(e, "models", s.model_count, write_model(e, s.models[i], i + 1));
    WRITE_LIST(e, "voxels", s.voxels_count,
               write_voxels(e, s.voxels[i], fwi_item_array_name("voxels", i + 1, NULL)));
    WRITE_LIST(e, "sites", trees->site_count, write_site(e, &trees->sites[i]));
    const size_t pixels = write_image_size(e, "mask", &trees->mask);
    fwi_encode_array(e, &fwi_pixel_layout, trees->mask.rgba, pixels, "mask");
}

static void write_land_row(fwi_encoder *e, const fwi_land_table *table, const void *row,
                           uint32_t number)
{
    fwi_encode_text(e, "name", fwi_row_name(row));
    fwi_encode_keys(e, table->keys, table->key_count, row);
    for (const fwi_key *key = table->keys; key < table->keys + table->key_count; key++) {
        const void *field = (const char *)row + key->offset;
        const fwi_item_array name = fwi_item_array_name(table->kind, number, key->name);
        if (key->type == FWI_KEY_IMAGE) {
            const fw_image *image = field;
            const size_t pixels = write_image_size(e, key->name, image);
            fwi_encode_array(e, &fwi_pixel_layout, image->rgba, pixels, "%s", name.text);
        } else if (key->type == FWI_KEY_VOXELS && fwi_key_is_set(key, row)) {
            const size_t mark = fwi_encode_begin(e, key->name);
            write_voxels(e, *(const fw_voxels *const *)field, name);
            fwi_encode_end(e, mark);
        }
    }
}

static void write_land_table(fwi_encoder *e, const fwi_land_table *table, const fw_land_desc *land)
{
    WRITE_LIST(e, table->plural, fwi_row_count(table, land),
               write_land_row(e, table, fwi_row_at(table, land, i), i + 1));
}

static void read_tree_words(const void *words, size_t first, size_t count, void *out)
{
    for (size_t i = 0; i < count; i++)
        ((uint64_t *)out)[i] = fwi_packed_tree(words, (uint32_t)(first + i));
}

static void write_alias(fwi_encoder *e, const fw_species_alias *alias)
{
    fwi_encode_text(e, "name", alias->name);
    fwi_encode_count(e, "species", alias->species);
}

static void write_listed(fwi_encoder *e, const fwi_listed_trees *listed)
{
    const size_t mark = fwi_encode_begin(e, "listed");
    fwi_encode_count(e, "plots", listed->plot_count);
    fwi_encode_count(e, "trees", listed->count);
    const fwi_aliases *aliases = &listed->aliases;
    WRITE_LIST(e, "aliases", aliases->count, write_alias(e, &aliases->entries[i]));
    fwi_encode_end(e, mark);
    fwi_encode_array(e, &fwi_alias_layout, aliases->of_trees, aliases->count ? listed->count : 0,
                     "listed.aliases");
    fwi_encode_array(e, &fwi_plot_layout, listed->plots, listed->plot_count, "listed.plots");
    fwi_encode_streamed_array(e, &fwi_tree_layout, read_tree_words, &listed->trees, listed->count,
                              "listed.trees");
}

static void write_georeference(fwi_encoder *e, const fw_georeference *georeference)
{
    const size_t mark = fwi_encode_begin(e, "georeference");
    fwi_encode_keys(e, fwi_georeference_keys, FWI_COUNT(fwi_georeference_keys), georeference);
    fwi_encode_text(e, "system", *georeference->system ? georeference->system : NULL);
    fwi_encode_end(e, mark);
}

static bool same_atlas(const fw_atlas *a, const fw_atlas *b)
{
    bool same = a->side == b->side && a->cell_size == b->cell_size &&
                a->cell_count == b->cell_count && a->tile_count == b->tile_count;
    for (uint32_t i = 0; same && i < a->tile_count; i++) {
        const fw_tile *s = &a->tiles[i], *t = &b->tiles[i];
        same = strcmp(s->name, t->name) == 0 && s->first_cell == t->first_cell &&
               s->frame_count == t->frame_count && memcmp(s->color, t->color, sizeof s->color) == 0;
    }
    for (uint32_t level = 0; same && level < a->level_count; level++)
        same = memcmp(a->levels[level], b->levels[level], fwi_level_bytes(a->side, level)) == 0;
    return same;
}

static void write_atlas(fwi_encoder *e, const fw_atlas *atlas)
{
    fw_atlas *builtin = NULL;
    if (e->result == FW_OK)
        e->result = fw_atlas_create(&(fw_atlas_desc){.allocator = *e->fields.allocator}, &builtin,
                                    e->error);
    const bool wanted = builtin && !same_atlas(atlas, builtin);
    fw_atlas_destroy(builtin);
    if (!wanted)
        return;
    if (atlas->tile_count > FWI_MAX_TILES)
        e->result = FWI_FAIL(e->error, FW_ERROR_LIMIT, "the atlas has %u tiles; the limit is %d",
                             atlas->tile_count, FWI_MAX_TILES);

    const size_t mark = fwi_encode_begin(e, "atlas");
    fwi_encode_count(e, "side", atlas->side);
    fwi_encode_count(e, "cell_size", atlas->cell_size);
    fwi_encode_count(e, "cell_count", atlas->cell_count);
    fwi_encode_count(e, "level_count", atlas->level_count);
    WRITE_LIST(e, "tiles", atlas->tile_count, write_tile(e, &atlas->tiles[i]));
    fwi_encode_end(e, mark);
    for (uint32_t level = 0; level < atlas->level_count; level++)
        fwi_encode_array(e, &fwi_pixel_layout, atlas->levels[level],
                         fwi_level_bytes(atlas->side, level) / 4, "atlas%u", level);
}

fw_result fwi_description_write(const fw_world *world, const fw_view_desc *view,
                                const fwi_part_sink *sink, fw_error *error)
{
    fw_view_desc resolved = view ? *view : (fw_view_desc){0};
    const fw_result result =
        fwi_keys_resolve(fwi_view_keys, FWI_COUNT(fwi_view_keys), &resolved, error);
    if (result != FW_OK)
        return result;

    const fw_world_desc *desc = world->desc;
    const fw_blocks_desc *blocks = &desc->blocks;
    fwi_encoder e = {.sink = sink, .fields.allocator = &desc->allocator, .error = error};
    const size_t mark = fwi_encode_begin(&e, "world");
    fwi_encode_keys(&e, fwi_world_keys, FWI_COUNT(fwi_world_keys), desc);
    fwi_encode_keys(&e, fwi_view_keys, FWI_COUNT(fwi_view_keys), &resolved);
    if (fwi_height_source_is_given(&desc->source))
        write_source(&e, "height_source", desc->source.min_height, desc->source.max_height);
    if (fwi_block_source_is_given(&blocks->source))
        write_source(&e, "block_source", blocks->source.min_height, blocks->source.max_height);
    if (blocks->decorator.decorate)
        write_decorator(&e, &blocks->decorator);
    if (desc->heightmap.packed)
        write_heightmap(&e, &desc->heightmap);
    if (desc->georeference.placed)
        write_georeference(&e, &desc->georeference);
    write_trees(&e, &desc->trees);
    if (world->flora->listed.count)
        write_listed(&e, &world->flora->listed);
    WRITE_LIST(&e, "block_types", blocks->type_count,
               write_block_type(&e, &blocks->types[i], i + 1));
    if (blocks->atlas)
        write_atlas(&e, blocks->atlas);
    for (int t = 0; t < FWI_LAND_TABLES; t++)
        write_land_table(&e, &fwi_land_tables[t], &desc->land);
    fwi_encode_end(&e, mark);
    return fwi_encode_finish(&e, "world");
}
