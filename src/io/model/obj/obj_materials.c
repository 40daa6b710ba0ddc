#include "io/model/obj/obj_materials.h"

#include "io/load.h"
#include "io/model/obj/obj_lines.h"
#include "io/model/obj/obj_textures.h"
#include "io/model/source_files.h"

/* Materials point into both strings. */
typedef struct library {
    char *path, *text;
} library;

static fwi_mtl_material plain_material(void)
{
    const fwi_mtl_map none = {.file = {"", 0}, .scale = {1, 1, 1}, .gain = 1};
    return (fwi_mtl_material){.colour = {0.6f, 0.6f, 0.6f},
                              .colour_map = none,
                              .alpha_map = none,
                              .texture = FWI_NO_TEXTURE};
}

static bool is_ignored_option(fwi_span option)
{
    static const char *const names[] = {"-blendu", "-blendv", "-bm",   "-boost",
                                        "-cc",     "-texres", "-type", "-colorspace"};
    for (size_t i = 0; i < FWI_COUNT(names); i++)
        if (fwi_span_is(option, names[i]))
            return true;
    return false;
}

/* False if what comes next is no option. The second and third numbers of a vector are optional. */
static bool take_map_option(fwi_span *statement, fwi_mtl_map *map)
{
    fwi_span rest = *statement;
    const fwi_span option = fwi_obj_take_word(&rest);
    if (fwi_span_is(option, "-o")) {
        (void)fwi_obj_take_numbers(&rest, map->offset, 3);
    } else if (fwi_span_is(option, "-s")) {
        (void)fwi_obj_take_numbers(&rest, map->scale, 3);
    } else if (fwi_span_is(option, "-t")) {
        float turbulence[3];
        (void)fwi_obj_take_numbers(&rest, turbulence, 3);
    } else if (fwi_span_is(option, "-mm")) {
        (void)fwi_obj_take_numbers(&rest, &map->base, 1);
        (void)fwi_obj_take_numbers(&rest, &map->gain, 1);
    } else if (fwi_span_is(option, "-clamp")) {
        map->clamp = fwi_span_is(fwi_obj_take_word(&rest), "on");
    } else if (fwi_span_is(option, "-imfchan")) {
        const fwi_span channel = fwi_obj_take_word(&rest);
        map->channel = channel.length == 1 ? fwi_lower(channel.text[0]) : 0;
    } else if (is_ignored_option(option)) {
        (void)fwi_obj_take_word(&rest);
    } else {
        return false;
    }
    *statement = rest;
    return true;
}

static fwi_mtl_map parse_map(fwi_span rest)
{
    fwi_mtl_map map = plain_material().colour_map;
    while (take_map_option(&rest, &map))
        continue;
    map.file = fwi_obj_unquote(rest);
    return map;
}

static void parse_property(fwi_mtl_material *material, fwi_span keyword, fwi_span rest)
{
    if (fwi_span_is(keyword, "Kd")) {
        float *colour = material->colour;
        if (fwi_obj_take_numbers(&rest, colour, 3) == 1)
            colour[1] = colour[2] = colour[0];
    } else if (fwi_span_is(keyword, "map_Kd")) {
        material->colour_map = parse_map(rest);
    } else if (fwi_span_is(keyword, "map_d")) {
        material->alpha_map = parse_map(rest);
    }
}

static bool parse_library(fwi_mtl_set *set, const library *file)
{
    fwi_mtl_material *material = NULL;
    uint32_t line = 0;
    for (char *text = file->text; *text;) {
        fwi_span rest = fwi_obj_take_statement(&text, &line);
        const fwi_span keyword = fwi_obj_take_word(&rest);
        if (fwi_span_is(keyword, "newmtl")) {
            if (!fwi_reserve(&set->builder->load->allocator, &set->materials,
                             (set->material_count + 1) * sizeof *material))
                return false;
            material = (fwi_mtl_material *)set->materials.data + set->material_count++;
            *material = plain_material();
            material->name = fwi_obj_unquote(rest);
            material->library = file->path;
        } else if (material) {
            parse_property(material, keyword, rest);
        }
    }
    return true;
}

static bool has_library(const fwi_mtl_set *set, const char *path)
{
    const library *libraries = set->libraries.data;
    for (uint32_t i = 0; i < set->library_count; i++)
        if (strcmp(libraries[i].path, path) == 0)
            return true;
    return false;
}

/* Takes ownership of `path`, which is NULL if memory ran out. A file named twice is read once. */
static fw_result add_library(fwi_mtl_set *set, char *path, fw_error *error)
{
    const fw_allocator *allocator = &set->builder->load->allocator;
    const bool known = path && has_library(set, path);
    if (known || !path ||
        !fwi_reserve(allocator, &set->libraries, (set->library_count + 1) * sizeof(library))) {
        fwi_free(*allocator, path);
        return known ? FW_OK : FW_ERROR_OUT_OF_MEMORY;
    }
    library *added = (library *)set->libraries.data + set->library_count++;
    *added = (library){path, NULL};
    const fw_result result = fwi_model_read_text(path, allocator, &added->text, error);
    return result == FW_OK && !parse_library(set, added) ? FW_ERROR_OUT_OF_MEMORY : result;
}

/* The model's path with "mtl" in place of "obj". NULL when memory runs out. */
static char *default_library_path(const fwi_model_builder *builder)
{
    const size_t length = strlen(builder->path);
    char *path = fwi_alloc(&builder->load->allocator, length + 1);
    if (path)
        (void)snprintf(path, length + 1, "%.*smtl", (int)length - 3, builder->path);
    return path;
}

static bool add_named_library(fwi_mtl_set *set, fwi_span name)
{
    const fwi_model_builder *builder = set->builder;
    fw_error cause;
    fw_result result =
        add_library(set, fwi_model_locate(builder->path, name, &builder->load->allocator), &cause);
    if (result != FW_OK && result != FW_ERROR_OUT_OF_MEMORY) {
        FWI_WARN(builder->load, "%s: its colours may be wrong: %s", builder->path, cause.message);

        /* People rename both files, and leave the old name inside. */
        result = add_library(set, default_library_path(builder), NULL);
    }
    return result != FW_ERROR_OUT_OF_MEMORY;
}

/* Blanks separate the names, but many names contain blanks too. So a name ends only at ".mtl". */
bool fwi_mtl_add_libraries(fwi_mtl_set *set, fwi_span names)
{
    for (fwi_span rest = names; rest.length > 0;) {
        const fwi_span word = fwi_obj_take_word(&rest);
        const fwi_span name =
            fwi_obj_unquote((fwi_span){names.text, (size_t)(word.text - names.text) + word.length});
        const bool ends =
            name.length >= 4 && fwi_span_is(fwi_span_from(name, name.length - 4), ".mtl");
        if (!ends && rest.length > 0)
            continue;
        if (!add_named_library(set, name))
            return false;
        names = rest;
    }
    return true;
}

/* Of two materials with one name, the later counts. */
bool fwi_mtl_use(fwi_mtl_set *set, fwi_span name, fwi_mtl_material *out_material)
{
    fwi_mtl_material *materials = set->materials.data;
    *out_material = plain_material();
    for (uint32_t i = set->material_count; i-- > 0;) {
        if (!fwi_obj_same_name(materials[i].name, name))
            continue;
        if (!materials[i].used && !fwi_mtl_assign_texture(set->builder, materials, i))
            return false;
        materials[i].used = true;
        *out_material = materials[i];
        break;
    }
    return true;
}

void fwi_mtl_release(fwi_mtl_set *set)
{
    const fw_allocator allocator = set->builder->load->allocator;
    const library *libraries = set->libraries.data;
    for (uint32_t i = 0; i < set->library_count; i++) {
        fwi_free(allocator, libraries[i].path);
        fwi_free(allocator, libraries[i].text);
    }
    fwi_free(allocator, set->libraries.data);
    fwi_free(allocator, set->materials.data);
}
