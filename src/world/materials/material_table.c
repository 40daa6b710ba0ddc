#include "world/materials/material_table.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "world/world.h"

#include <stdio.h>

#define USUAL_TEXTURE_SIZE 4.0

static const char *const natural_names[FWI_NATURALS] = {"grass", "dry_grass", "forest_floor",
                                                        "rock",  "sand",      "snow"};

_Static_assert(FWI_BUILT_IN_MATERIALS + FW_MAX_MATERIALS < FW_MAX_WORLD_MATERIALS,
               "placeholders need room too");

uint32_t fwi_materials_find(const fwi_material_table *materials, const char *name)
{
    for (uint32_t id = 0; id < materials->count; id++)
        if (strcmp(materials->names[id], name) == 0)
            return id;
    return FWI_NO_MATERIAL;
}

fw_result fwi_materials_check_name(const fwi_material_table *materials, const char *name,
                                   fw_error *error)
{
    if (fwi_materials_find(materials, name) != FWI_NO_MATERIAL)
        return FW_OK;
    char known[600] = "";
    for (size_t id = 0, used = 0; id < materials->count && used < sizeof known; id++)
        used += (size_t)snprintf(known + used, sizeof known - used, "%s%s", id ? ", " : "",
                                 materials->names[id]);
    return FWI_FAIL(error, FW_ERROR_NOT_FOUND, "there is no material \"%.80s\"; this world has %s",
                    name, known);
}

/* `name` is valid, and there is room. Returns the material's number. */
static uint32_t append_material(fwi_material_table *materials, const char *name)
{
    const uint32_t id = materials->count++;
    materials->shown[id] =
        (fw_material){.name = memcpy(materials->names[id], name, strlen(name) + 1),
                      .color = {0x80, 0x80, 0x80, 255}};
    return id;
}

void fwi_materials_provide(fwi_material_table *materials, const char *name)
{
    if (materials->count == FW_MAX_WORLD_MATERIALS || !fwi_is_flora_name(name) ||
        fwi_materials_find(materials, name) != FWI_NO_MATERIAL)
        return;
    materials->shown[append_material(materials, name)].bare = true;
}

void fwi_materials_swap(fwi_material_table *materials, uint32_t a, uint32_t b)
{
    char name[sizeof materials->names[a]];
    const fw_material shown = materials->shown[a];
    const fwi_material_source source = materials->sources[a];
    memcpy(name, materials->names[a], sizeof name);
    memmove(materials->names[a], materials->names[b], sizeof name);
    memcpy(materials->names[b], name, sizeof name);
    materials->shown[a] = materials->shown[b];
    materials->shown[b] = shown;
    materials->shown[a].name = materials->names[a];
    materials->shown[b].name = materials->names[b];
    materials->sources[a] = materials->sources[b];
    materials->sources[b] = source;
    for (uint32_t i = 0; i < materials->rule_count; i++) {
        uint32_t *id = &materials->rules[i].material;
        *id = *id == a ? b : *id == b ? a : *id;
    }
}

static void add_built_in_materials(fwi_material_table *materials, const fw_materials *paints)
{
    for (uint32_t natural = 0; natural < FWI_NATURALS; natural++) {
        fw_material *material =
            &materials->shown[append_material(materials, natural_names[natural])];
        memcpy(material->color, fwi_natural_color(paints, natural), 3);
        material->bare = natural >= FWI_NATURAL_ROCK;
    }
    for (uint32_t i = 0; i < FWI_GROUND_TEXTURES; i++) {
        const fwi_ground_texture *built = fwi_ground_texture_at(i);
        const uint32_t id = append_material(materials, built->name);
        fw_material *material = &materials->shown[id];
        materials->sources[id].built = built;
        memcpy(material->color, built->color, 3);
        material->bare = true;
        material->regular = built->regular;
        material->texture_side = built->side;
        material->texture_width = material->texture_height = built->metres;
    }
}

/* Clear pixels count for nothing, unless there are no others. */
static void find_mean_color(const fw_image *image, uint8_t out[3])
{
    uint64_t sums[3] = {0}, total = 0;
    const uint8_t *end = image->rgba + (size_t)image->width * image->height * 4;
    for (const uint8_t *pixel = image->rgba; pixel < end; pixel += 4) {
        for (int k = 0; k < 3; k++)
            sums[k] += (uint32_t)pixel[k] * pixel[3];
        total += pixel[3];
    }
    for (int k = 0; k < 3; k++)
        out[k] = total ? (uint8_t)((sums[k] + total / 2) / total) : 0x80;
}

static void take_in_texture(fw_material *material, fwi_material_source *source,
                            const fw_image *image)
{
    source->image = *image;
    find_mean_color(image, source->mean);
    memcpy(material->color, source->mean, 3);
    material->texture_side = 1;
    while (material->texture_side < FW_MAX_MATERIAL_SIDE &&
           material->texture_side < fwi_maxu(image->width, image->height))
        material->texture_side *= 2;
    material->texture_width = USUAL_TEXTURE_SIZE;
}

static bool switched(fw_switch setting, bool usual)
{
    return setting == FW_SWITCH_AUTO ? usual : setting == FW_SWITCH_ON;
}

static uint32_t take_in_row(fwi_material_table *materials, const fw_material_desc *row)
{
    uint32_t id = fwi_materials_find(materials, row->name);
    if (id == FWI_NO_MATERIAL)
        id = append_material(materials, row->name);
    fw_material *material = &materials->shown[id];
    const fw_image *image = &row->texture;
    if (image->rgba)
        take_in_texture(material, &materials->sources[id], image);
    if (row->color[3])
        memcpy(material->color, row->color, 3);
    if (material->texture_side && row->texture_size > 0)
        material->texture_width = row->texture_size;
    material->texture_height =
        material->texture_width * (image->rgba ? (double)image->height / image->width : 1);
    material->bare = switched(row->bare, material->bare);
    material->regular = switched(row->regular, material->regular);
    materials->dresses_naturals |= id < FWI_NATURALS && (image->rgba || row->color[3]);
    return id;
}

static void list_paints(fwi_material_table *materials, const fw_materials *given)
{
    fw_materials *paints = &materials->paints;
    *paints = *given;
    uint8_t *const colors[FWI_NATURALS] = {paints->grass, paints->dry_grass, paints->forest_floor,
                                           paints->rock,  paints->sand,      paints->snow};
    for (int natural = 0; natural < FWI_NATURALS; natural++)
        memcpy(colors[natural], materials->shown[natural].color, 3);
}

fw_result fwi_material_table_init(fwi_material_table *materials, const fw_world *world,
                                  fw_error *error)
{
    const fw_world_desc *desc = world->desc;
    add_built_in_materials(materials, &desc->materials);
    for (uint32_t i = 0; i < desc->land.material_count; i++) {
        const fw_material_desc *row = &desc->land.materials[i];
        const uint32_t id = take_in_row(materials, row);
        fwi_material_rule *rule = &materials->rules[materials->rule_count];
        const fw_result result = fwi_material_rule_init(rule, world, row, id, error);
        if (result != FW_OK)
            return result;
        if (rule->cover > 0 && desc->ground == FW_GROUND_SMOOTH) {
            materials->rule_count++;
            materials->has_bare_rule |= materials->shown[id].bare;
            materials->has_biome_rule |= row->biomes != NULL;
        }
    }
    list_paints(materials, &desc->materials);
    return FW_OK;
}

const fw_material *fw_world_materials(const fw_world *world, uint32_t *out_count)
{
    if (out_count)
        *out_count = world ? world->materials->count : 0;
    return world ? world->materials->shown : NULL;
}
