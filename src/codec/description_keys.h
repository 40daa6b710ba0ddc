/* What a stored description has beyond the key tables. No name or layout here may ever change. */
#ifndef FWI_DESCRIPTION_KEYS_H
#define FWI_DESCRIPTION_KEYS_H

#include "base/error.h"
#include "base/keys.h"
#include "codec/planes.h"
#include "gen/tables/table_keys.h"
#include "world/blocks/property_keys.h"
#include "world/flora/flora.h"

#define KEY(owner, field, kind)                                                                    \
    .name = #field, .offset = offsetof(owner, field), .type = FWI_KEY_##kind

static const char *const fwi_look_names[] = {"opaque", "cut_out",   "translucent",
                                             "cross",  "invisible", NULL};
static const fwi_key fwi_block_type_keys[] = {
    {KEY(fw_block_desc, look, CHOICE), .choices = fwi_look_names},
    {KEY(fw_block_desc, passable, FLAG)}};

#define NAMED(title, field) .name = (title), .offset = offsetof(fw_georeference, field)
static const fwi_key fwi_georeference_keys[] = {{KEY(fw_georeference, in_degrees, FLAG)},
                                                {NAMED("origin_x", origin[0])},
                                                {NAMED("origin_y", origin[1])},
                                                {NAMED("east_x", east[0])},
                                                {NAMED("east_y", east[1])},
                                                {NAMED("south_x", south[0])},
                                                {NAMED("south_y", south[1])},
                                                {KEY(fw_georeference, located, FLAG)},
                                                {KEY(fw_georeference, latitude, NUMBER)},
                                                {KEY(fw_georeference, longitude, NUMBER)}};

#undef NAMED
#undef KEY

static const char *const fwi_face_fields[] = {"west", "east", "bottom", "top", "north", "south"};
static const char *const fwi_tier_fields[FW_MODEL_TIERS] = {"indices0", "indices1", "indices2"};
static const char *const fwi_box_fields[] = {"x0", "y0", "z0", "x1", "y1", "z1"};
static const char *const fwi_size_fields[] = {"size_x", "size_y", "size_z"};

/* The model of block type n, counted from 1, has this number plus n in the names of its parts. */
enum { FWI_BLOCK_MODEL_NUMBERS = 1000 };
_Static_assert(FWI_BLOCK_MODEL_NUMBERS >= FW_MAX_SPECIES, "the models of species come first");

typedef struct fwi_item_array {
    fwi_array_name text;
} fwi_item_array;

/* The name of an array that belongs to item `number` of a list. `key` may be NULL. */
static inline fwi_item_array fwi_item_array_name(const char *kind, uint32_t number, const char *key)
{
    fwi_item_array name;
    (void)snprintf(name.text, sizeof name.text, "%s%u%s%s", kind, number, key ? "." : "",
                   key ? key : "");
    return name;
}

/* A world sets no limit on these two, but a reader needs one. */
enum { FWI_MAX_TILES = 65536 };
enum { FWI_MAX_VOXELS = FWI_MAX_VOXELS_SIDE * FWI_MAX_VOXELS_SIDE * FWI_MAX_VOXELS_SIDE };

static const fwi_layout fwi_height_layout = {sizeof(float), {4}, true};
static const fwi_layout fwi_pixel_layout = {4, {1, 1, 1, 1}, false};
static const fwi_layout fwi_vertex_layout = {
    sizeof(fw_model_vertex), {4, 4, 4, 4, 4, 4, 4, 4, 1, 1, 1, 1}, false};
static const fwi_layout fwi_index_layout = {sizeof(uint32_t), {4}, true};
static const fwi_layout fwi_voxel_layout = {sizeof(fw_voxel), {2, 2, 2, 1}, true};
static const fwi_layout fwi_plot_layout = {sizeof(fwi_plot), {8, 4}, true};
static const fwi_layout fwi_tree_layout = {sizeof(uint64_t), {8}, false};
static const fwi_layout fwi_alias_layout = {sizeof(uint16_t), {2}, false};

_Static_assert(offsetof(fw_model_vertex, color) == 32 && offsetof(fw_voxel, color) == 6 &&
                   offsetof(fwi_plot, first) == 8,
               "the layouts follow these structs");

#endif
