/* A world's table of materials: the built-in ones, then the description's, then placeholders. */
#ifndef FWI_MATERIAL_TABLE_H
#define FWI_MATERIAL_TABLE_H

#include <farwood/materials.h>

#include "assets/texture/ground_textures.h"
#include "gen/naturals.h"
#include "world/materials/rules.h"

enum {
    FWI_BUILT_IN_MATERIALS = FWI_NATURALS + FWI_GROUND_TEXTURES,
    FWI_NO_MATERIAL = FW_MAX_WORLD_MATERIALS
};

/* What a material's texture is made from. */
typedef struct fwi_material_source {
    fw_image image;                  /* the description's, or empty */
    uint8_t mean[3];                 /* of that image */
    const fwi_ground_texture *built; /* used without an image; may be NULL */
} fwi_material_source;

typedef struct fwi_material_table {
    uint32_t count;
    fw_material shown[FW_MAX_WORLD_MATERIALS];
    fwi_material_source sources[FW_MAX_WORLD_MATERIALS];
    char names[FW_MAX_WORLD_MATERIALS][FW_MAX_BLOCK_NAME + 1];

    fwi_material_rule rules[FW_MAX_MATERIALS]; /* a later one covers an earlier one */
    uint32_t rule_count;
    bool has_bare_rule, has_biome_rule;

    bool dresses_naturals; /* a row gives a natural material a colour or a texture */
    fw_materials paints;   /* the description's, with those colours */
} fwi_material_table;

/* The world has its tables and its generator. `materials` is zeroed, and must stay where it is. */
fw_result fwi_material_table_init(fwi_material_table *materials, const fw_world *world,
                                  fw_error *error);

/* FWI_NO_MATERIAL if there is none of that name. */
uint32_t fwi_materials_find(const fwi_material_table *materials, const char *name);

/* Fails, with a list of the known names, if there is no material of that name. */
fw_result fwi_materials_check_name(const fwi_material_table *materials, const char *name,
                                   fw_error *error);

/*
 * Stands in for a material that a save uses, unless the table has it or is full. Nothing may read
 * the world meanwhile.
 */
void fwi_materials_provide(fwi_material_table *materials, const char *name);

/* Exchanges the numbers of two materials, while the world has no paint and nothing reads it. */
void fwi_materials_swap(fwi_material_table *materials, uint32_t a, uint32_t b);

/* The colour that a generator gives a fwi_natural. */
static inline const uint8_t *fwi_natural_color(const fw_materials *paints, uint32_t natural)
{
    const uint8_t *const colors[] = {paints->grass, paints->dry_grass, paints->forest_floor,
                                     paints->rock,  paints->sand,      paints->snow};
    return colors[natural];
}

#endif
