#include "io/worldfile/settings.h"

#include "base/error.h"
#include "base/memory.h"
#include "io/heightmap/georeference.h"
#include "io/load.h"
#include "io/text/ini_syntax.h"
#include "io/text/spelling.h"
#include "io/worldfile/values.h"
#include "view/view_keys.h"
#include "world/world_keys.h"

static bool set_preset(fwi_settings *settings, const fwi_key_value *value, fw_error *cause)
{
    settings->preset = fwi_preset_find(value->text);
    return settings->preset || fwi_span_is(value->text, "none") ||
           FWI_FAIL(cause, false, "\"%.*s\" is neither a preset nor \"none\"%s",
                    FWI_SHOWN(value->text),
                    FWI_HINT(value->text, fwi_preset_nearest(value->text)->name));
}

static bool set_file(fwi_settings *settings, const fwi_key_value *value, fw_error *cause)
{
    (void)cause;
    settings->heightmap.file = value->text;
    settings->heightmap.file_given_at = value->given_at;
    return true;
}

/* Reads "A,B", or "A" as both. */
static bool parse_pair(fwi_span text, double min, double max, double *out_a, double *out_b,
                       fw_error *cause)
{
    const size_t comma = fwi_span_find(text, ",");
    const fwi_span a = fwi_span_trim(fwi_span_before(text, comma));
    const fwi_span b = comma < text.length ? fwi_span_trim(fwi_span_from(text, comma + 1)) : a;
    return fwi_value_number(a, min, max, out_a, cause) &&
           fwi_value_number(b, min, max, out_b, cause);
}

static bool set_cell_size(fwi_settings *settings, const fwi_key_value *value, fw_error *cause)
{
    fwi_heightmap_settings *map = &settings->heightmap;
    map->any_given_at = value->given_at;
    return parse_pair(value->text, FWI_MIN_CELL, FWI_MAX_CELL, &map->cell_x, &map->cell_z, cause);
}

static bool set_height_range(fwi_settings *settings, const fwi_key_value *value, fw_error *cause)
{
    fwi_heightmap_settings *map = &settings->heightmap;
    map->any_given_at = value->given_at;
    if (!parse_pair(value->text, -FW_MAX_HEIGHT, FW_MAX_HEIGHT, &map->low, &map->high, cause))
        return false;
    return map->low < map->high ||
           FWI_FAIL(cause, false, "\"%.*s\" is not MIN,MAX with MIN below MAX",
                    FWI_SHOWN(value->text));
}

static bool set_width(fwi_settings *settings, const fwi_key_value *value, fw_error *cause)
{
    fwi_heightmap_settings *map = &settings->heightmap;
    map->any_given_at = map->raw_given_at = value->given_at;
    return fwi_value_count(value->text, 2, FW_MAX_HEIGHTMAP_SIDE, &map->width, cause);
}

static bool set_byte_order(fwi_settings *settings, const fwi_key_value *value, fw_error *cause)
{
    static const char *const orders[] = {"little", "big", NULL};
    int index;
    if (!fwi_value_choice(value->text, orders, &index, cause))
        return false;
    fwi_heightmap_settings *map = &settings->heightmap;
    map->any_given_at = map->raw_given_at = value->given_at;
    map->byte_order = index == 0 ? FWI_ORDER_LITTLE : FWI_ORDER_BIG;
    return true;
}

const char *const fwi_encoding_names[] = {"grey", "terrarium", "terrain_rgb", NULL};

static bool set_encoding(fwi_settings *settings, const fwi_key_value *value, fw_error *cause)
{
    int index;
    if (!fwi_value_choice(value->text, fwi_encoding_names, &index, cause))
        return false;
    fwi_heightmap_settings *map = &settings->heightmap;
    map->any_given_at = map->encoding_given_at = value->given_at;
    map->encoding = (fwi_height_encoding)(FWI_GREY + index);
    return true;
}

static bool set_location(fwi_settings *settings, const fwi_key_value *value, fw_error *cause)
{
    const size_t comma = fwi_span_find(value->text, ",");
    if (comma == value->text.length)
        return FWI_FAIL(cause, false, "\"%.*s\" is not LATITUDE,LONGITUDE", FWI_SHOWN(value->text));
    double latitude, longitude;
    if (!fwi_value_number(fwi_span_trim(fwi_span_before(value->text, comma)), -90, 90, &latitude,
                          cause) ||
        !fwi_value_number(fwi_span_trim(fwi_span_from(value->text, comma + 1)), -180, 180,
                          &longitude, cause))
        return false;
    settings->file.world.georeference = fwi_georeference_at(latitude, longitude);
    return true;
}

static bool set_kept_rows(fwi_settings *settings, const fwi_key_value *value, fw_error *cause)
{
    (void)cause;
    if (settings->land)
        fwi_land_sections_choose(settings->land, value);
    return true;
}

#define KEPT_IN(field) NULL, offsetof(fwi_tree_settings, field)

/*
 * The keys that are not fields of a description. A key with no `set` function is stored as text, at
 * `offset` in fwi_tree_settings.
 */
static const struct {
    const char *name;
    bool (*set)(fwi_settings *settings, const fwi_key_value *value, fw_error *cause);
    size_t offset;
} own_keys[] = {
    {"world.preset", set_preset, 0},
    {"world.location", set_location, 0},
    {"heightmap.file", set_file, 0},
    {"heightmap.cell_size", set_cell_size, 0},
    {"heightmap.height_range", set_height_range, 0},
    {"heightmap.width", set_width, 0},
    {"heightmap.byte_order", set_byte_order, 0},
    {"heightmap.encoding", set_encoding, 0},
    {"trees.species", KEPT_IN(species)},
    {"trees.model", KEPT_IN(model)},
    {"trees.mask", KEPT_IN(mask)},
    {"trees.list", KEPT_IN(list)},
    {"trees.list_system", KEPT_IN(list_system)},
    {"trees.list_species", KEPT_IN(list_species)},
    {"trees.list_layer", KEPT_IN(list_layer)},
    {"land.materials", set_kept_rows, 0},
    {"land.biomes", set_kept_rows, 0},
    {"land.ores", set_kept_rows, 0},
    {"land.structures", set_kept_rows, 0},
};

#undef KEPT_IN

static fw_result take_block(fwi_settings *settings, const fwi_section_entry *entry, fw_error *error)
{
    return settings->blocks ? fwi_block_take(settings->blocks, entry, error) : FW_OK;
}

static fw_result take_species(fwi_settings *settings, const fwi_section_entry *entry,
                              fw_error *error)
{
    return settings->tree_drafts ? fwi_species_take(settings->tree_drafts, entry, error) : FW_OK;
}

static fw_result take_site(fwi_settings *settings, const fwi_section_entry *entry, fw_error *error)
{
    return settings->tree_drafts ? fwi_site_take(settings->tree_drafts, entry, error) : FW_OK;
}

static fw_result take_row(fwi_settings *settings, const fwi_section_entry *entry, fw_error *error)
{
    return settings->land ? fwi_land_sections_take(settings->land, entry, error) : FW_OK;
}

/* A kind of named section, such as [block.NAME]. */
typedef struct section_kind {
    const char *name, *suggestion;
    fwi_key_names keys;
    fw_result (*take)(fwi_settings *settings, const fwi_section_entry *entry, fw_error *error);
} section_kind;

static const section_kind kinds[] = {
    {"block", "a key of a [block.NAME] section", fwi_block_key_name, take_block},
    {"species", "a key of a [species.NAME] section", fwi_species_key_name, take_species},
    {"site", "a key of a [site.NAME] section", fwi_site_key_name, take_site},
    {"material", "a key of a [material.NAME] section", fwi_material_key_name, take_row},
    {"biome", "a key of a [biome.NAME] section", fwi_biome_key_name, take_row},
    {"ore", "a key of an [ore.NAME] section", fwi_ore_key_name, take_row},
    {"structure", "a key of a [structure.NAME] section", fwi_structure_key_name, take_row},
};

/* Key numbers run through the world's keys, then the view's, and then own_keys. */
enum {
    FIRST_VIEW_KEY = FWI_COUNT(fwi_world_keys),
    FIRST_OWN_KEY = FIRST_VIEW_KEY + FWI_COUNT(fwi_view_keys),
    KEY_COUNT = FIRST_OWN_KEY + FWI_COUNT(own_keys)
};

static const char *key_name(size_t key)
{
    if (key < FIRST_VIEW_KEY)
        return fwi_world_keys[key].name;
    if (key < FIRST_OWN_KEY)
        return fwi_view_keys[key - FIRST_VIEW_KEY].name;
    return own_keys[key - FIRST_OWN_KEY].name;
}

static bool set_key(fwi_settings *settings, size_t key, const fwi_key_value *value, fw_error *cause)
{
    fw_world_file *file = &settings->file;
    if (value->text.length == 0)
        return FWI_FAIL(cause, false, "the value is missing");
    if (key < FIRST_VIEW_KEY)
        return fwi_value_parse(&fwi_world_keys[key], value->text, &file->world, cause);
    if (key < FIRST_OWN_KEY)
        return fwi_value_parse(&fwi_view_keys[key - FIRST_VIEW_KEY], value->text, &file->view,
                               cause);
    if (own_keys[key - FIRST_OWN_KEY].set)
        return own_keys[key - FIRST_OWN_KEY].set(settings, value, cause);
    fwi_key_value *kept = (void *)((char *)&settings->trees + own_keys[key - FIRST_OWN_KEY].offset);
    *kept = fwi_span_is(value->text, "none") ? (fwi_key_value){0} : *value;
    return true;
}

static fw_result assign(fwi_settings *settings, size_t key, fwi_key_value value, fw_error *error)
{
    fw_error cause;
    value.given_at.key = key_name(key);
    if (set_key(settings, key, &value, &cause))
        return FW_OK;
    return fwi_key_fail(&value.given_at, cause.message, error);
}

typedef struct key_path {
    fwi_span section, key;
} key_path;

static key_path split_name(fwi_span name)
{
    const size_t dot = fwi_span_find(name, ".");
    if (dot == name.length)
        return (key_path){{"", 0}, name};
    return (key_path){fwi_span_before(name, dot), fwi_span_from(name, dot + 1)};
}

static key_path path_of(size_t key)
{
    return split_name(fwi_span_of(key_name(key)));
}

/* Returns KEY_COUNT for an unknown key. */
static size_t find_key(key_path path)
{
    size_t key = 0;
    while (key < KEY_COUNT && !(fwi_span_equals(path.section, path_of(key).section) &&
                                fwi_span_equals(path.key, path_of(key).key)))
        key++;
    return key;
}

static bool is_section(fwi_span section)
{
    for (size_t key = 0; key < KEY_COUNT; key++)
        if (fwi_span_equals(section, path_of(key).section))
            return true;
    return false;
}

/*
 * The known key that was probably meant, or NULL. A wrong heading counts as one typo, however it is
 * spelled.
 */
static const char *close_key(key_path path)
{
    const fwi_span heading = fwi_span_before(path.section, fwi_span_find(path.section, ". "));
    for (const section_kind *kind = kinds; kind < kinds + FWI_COUNT(kinds); kind++)
        if (fwi_spelling_is_close(heading, kind->name) &&
            kind->keys(fwi_names_find(kind->keys, split_name(path.key).key)))
            return kind->suggestion;
    const char *nearest = NULL;
    size_t least = SIZE_MAX;
    for (size_t key = 0; key < KEY_COUNT; key++) {
        const size_t in_section = fwi_spelling_distance(path.section, path_of(key).section);
        const size_t in_key = fwi_spelling_distance(path.key, path_of(key).key);
        const bool wrong_heading = in_section > fwi_spelling_tolerance(path.section);
        const size_t cost = 2 * in_key + (in_section < 3 ? in_section : 3);
        if (in_key + wrong_heading <= fwi_spelling_tolerance(path.key) && cost < least) {
            least = cost;
            nearest = key_name(key);
        }
    }
    return nearest;
}

/* The kind of "KIND.REST" or "KIND REST", or NULL. */
static const section_kind *kind_of(fwi_span text, fwi_span *out_rest)
{
    for (const section_kind *kind = kinds; kind < kinds + FWI_COUNT(kinds); kind++)
        if (fwi_section_prefix(text, kind->name, out_rest))
            return kind;
    return NULL;
}

/* The kind of a full name that is "KIND.NAME.KEY", or NULL. NAME may have dots: "Tilia sp." */
static const section_kind *split_named_key(fwi_span name, key_path *out_path)
{
    fwi_span rest;
    const section_kind *kind = kind_of(name, &rest);
    size_t key_at = rest.length;
    while (key_at > 0 && rest.text[key_at - 1] != '.')
        key_at--;
    *out_path =
        (key_path){fwi_span_before(rest, key_at - (key_at > 0)), fwi_span_from(rest, key_at)};
    return out_path->section.length > 0 ? kind : NULL;
}

static fw_result take_heading(fwi_settings *settings, const section_kind *kind, fwi_span name,
                              fwi_key_location given_at, fw_error *error)
{
    char heading[256];
    (void)snprintf(heading, sizeof heading, "[%s.%.*s]", kind->name, FWI_SHOWN(name));
    given_at.key = heading;
    const fwi_section_entry entry = {
        .kind = kind->name, .name = name, .is_heading = true, .given_at = given_at};
    return kind->take(settings, &entry, error);
}

static fw_result assign_named(fwi_settings *settings, const section_kind *kind, key_path path,
                              fwi_key_value value, fw_error *error)
{
    char full_key[256];
    (void)snprintf(full_key, sizeof full_key, "%s.%.*s.%.*s", kind->name, FWI_SHOWN(path.section),
                   FWI_SHOWN(path.key));
    value.given_at.key = full_key;
    const fwi_section_entry entry = {.kind = kind->name,
                                     .name = path.section,
                                     .key = path.key,
                                     .value = value.text,
                                     .given_at = value.given_at};
    return kind->take(settings, &entry, error);
}

typedef struct reading {
    fwi_settings *settings;
    const char *path;
    uint32_t lines[KEY_COUNT]; /* where each key was given, or 0 */
} reading;

static fw_result refuse_key(const char *file, const fwi_ini_line *line, key_path path,
                            fw_error *error)
{
    const fwi_hint hint = fwi_hint_of(close_key(path));
    if (line->section.length == 0)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s:%u: key \"%.*s\" comes before any [section]%s",
                        file, line->number, FWI_SHOWN(line->key), hint.text);
    if (!is_section(line->section))
        return FWI_FAIL(
            error, FW_ERROR_FORMAT, "%s:%u: unknown section [%.*s], with key \"%.*s\"%s", file,
            line->section_line, FWI_SHOWN(line->section), FWI_SHOWN(line->key), hint.text);
    return FWI_FAIL(error, FW_ERROR_FORMAT, "%s:%u: unknown key %.*s.%.*s%s", file, line->number,
                    FWI_SHOWN(line->section), FWI_SHOWN(line->key), hint.text);
}

static fw_result read_line(reading *r, const fwi_ini_line *line, fw_error *error)
{
    fwi_key_value value = {.given_at = {.source = r->path, .line = line->number}};
    fwi_span name;
    const section_kind *within = kind_of(line->section, &name);
    if (line->kind == FWI_INI_HEADING)
        return within ? take_heading(r->settings, within, name, value.given_at, error) : FW_OK;
    const fw_result result = fwi_ini_value(r->path, line, &value.text, error);
    if (result != FW_OK)
        return result;

    key_path path;
    const section_kind *kind = split_named_key(line->key, &path);
    if (kind)
        return assign_named(r->settings, kind, path, value, error);
    path = split_name(line->key);
    if (path.section.length == 0 && within)
        return assign_named(r->settings, within, (key_path){name, path.key}, value, error);
    if (path.section.length == 0)
        path.section = line->section;
    const size_t key = find_key(path);
    if (key == KEY_COUNT)
        return refuse_key(r->path, line, path, error);
    if (r->lines[key])
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s:%u: %s: given twice, on lines %u and %u",
                        r->path, line->number, key_name(key), r->lines[key], line->number);
    r->lines[key] = line->number;
    return assign(r->settings, key, value, error);
}

fw_result fwi_settings_read(fwi_settings *settings, const char *path, const char *text,
                            fw_error *error)
{
    reading r = {.settings = settings, .path = path};
    fw_result result = FW_OK;
    for (fwi_ini_line line = fwi_ini_begin(text); result == FW_OK && fwi_ini_next(&line);)
        if (line.kind != FWI_INI_BLANK)
            result = read_line(&r, &line, error);
    return result;
}

static fw_result read_override(fwi_settings *settings, const char *override, bool only_view,
                               fw_error *error)
{
    const fwi_key_location given_at = {.source = override};
    const fwi_span text = fwi_span_of(override);
    const size_t equals = fwi_span_find(text, "=");
    if (equals == text.length)
        return fwi_key_fail(&given_at, "expected SECTION.KEY=VALUE", error);

    const fwi_span name = fwi_span_trim(fwi_span_before(text, equals));
    const fwi_key_value value = {fwi_span_trim(fwi_span_from(text, equals + 1)), given_at};
    key_path path;
    const section_kind *kind = split_named_key(name, &path);
    if (only_view && !fwi_span_is(split_name(name).section, "view"))
        return fwi_key_fail(&given_at,
                            "this world is fixed, and only the keys of [view] can be set", error);
    if (kind)
        return assign_named(settings, kind, path, value, error);

    path = split_name(name);
    const size_t key = find_key(path);
    if (key == KEY_COUNT) {
        fw_error cause;
        fwi_explain(&cause, "unknown key%s", fwi_hint_of(close_key(path)).text);
        return fwi_key_fail(&given_at, cause.message, error);
    }
    return assign(settings, key, value, error);
}

fw_result fwi_settings_override(fwi_settings *settings, const fw_load_desc *desc, fw_error *error)
{
    fw_result result = FW_OK;
    for (uint32_t i = 0; i < desc->override_count && result == FW_OK; i++)
        result = read_override(settings, desc->overrides[i], false, error);
    return result;
}

fw_result fw_view_desc_override(fw_view_desc *view, const fw_load_desc *desc, fw_error *error)
{
    if (!view)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "view is NULL");
    fw_load_desc load;
    fwi_settings settings = {.file.view = *view};
    fw_result result = fwi_load_begin("view", desc, &load, error);
    for (uint32_t i = 0; result == FW_OK && i < load.override_count; i++)
        result = read_override(&settings, load.overrides[i], true, error);
    if (result == FW_OK)
        *view = settings.file.view;
    return result;
}
