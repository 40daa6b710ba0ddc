#include "io/worldfile/land_sections.h"

#include <farwood/model_files.h>

#include "base/error.h"
#include "io/file.h"
#include "io/text/spelling.h"
#include "io/worldfile/values.h"

typedef struct fwi_row_draft {
    struct fwi_row_draft *next;
    fwi_name name;
    fwi_key_location first; /* where it was first mentioned, without a key */
    fwi_key_location keys_given_at[FWI_MAX_ROW_KEYS];
    fwi_span values[FWI_MAX_ROW_KEYS];
    void *row; /* all but its texts and files */
    bool chosen;
} row_draft;

/* One of the two is NULL. */
typedef struct fwi_row_file {
    struct fwi_row_file *next;
    fw_image *image;
    fw_vox_file *vox;
} row_file;

static const char *key_name(int table, uint32_t index)
{
    return index < fwi_land_tables[table].key_count ? fwi_land_tables[table].keys[index].name
                                                    : NULL;
}

const char *fwi_material_key_name(uint32_t index)
{
    return key_name(FWI_MATERIAL_TABLE, index);
}

const char *fwi_biome_key_name(uint32_t index)
{
    return key_name(FWI_BIOME_TABLE, index);
}

const char *fwi_ore_key_name(uint32_t index)
{
    return key_name(FWI_ORE_TABLE, index);
}

const char *fwi_structure_key_name(uint32_t index)
{
    return key_name(FWI_STRUCTURE_TABLE, index);
}

static bool set_row_key(int t, row_draft *draft, const fwi_section_entry *entry, fw_error *cause)
{
    static const fwi_key_names names[FWI_LAND_TABLES] = {fwi_material_key_name, fwi_biome_key_name,
                                                         fwi_ore_key_name, fwi_structure_key_name};
    uint32_t number;
    if (!fwi_section_find_key(entry->kind, names[t], entry, draft->keys_given_at, &number, cause))
        return false;
    const fwi_key *key = &fwi_land_tables[t].keys[number];
    draft->values[number] = entry->value;
    if (!fwi_value_parse(key, entry->value, draft->row, cause))
        return false;
    /* A plain zero would leave the built-in row's value in force. */
    void *field = (char *)draft->row + key->offset;
    if (key->type == FWI_KEY_NUMBER && *(double *)field == 0)
        *(double *)field = FW_NONE;
    return true;
}

/* The link that leads to the draft of that name, or else the one at the end of the list. */
static row_draft **find_draft(fwi_row_drafts *drafts, fwi_span name)
{
    row_draft **link = &drafts->first;
    while (*link && !fwi_span_is(name, (*link)->name.text))
        link = &(*link)->next;
    return link;
}

fw_result fwi_land_sections_take(fwi_land_sections *sections, const fwi_section_entry *entry,
                                 fw_error *error)
{
    int t = 0;
    while (t < FWI_LAND_TABLES - 1 && strcmp(fwi_land_tables[t].kind, entry->kind) != 0)
        t++;
    const fwi_land_table *table = &fwi_land_tables[t];
    fwi_row_drafts *drafts = &sections->tables[t];
    const fwi_key_location *given_at = &entry->given_at;
    fw_error cause;
    fwi_name name;
    if (!fwi_name_parse(table->kind, entry->name, &name, &cause))
        return fwi_key_fail(given_at, cause.message, error);

    row_draft **link = find_draft(drafts, entry->name);
    if (!*link) {
        /* There is room for twice the limit, since the choice may leave out the preset's rows. */
        if (drafts->count == 2 * table->max_rows)
            return fwi_section_fail_limit(given_at, (int)table->max_rows, table->plural, error);
        void *row = fwi_arena_alloc(&sections->arena, table->row_size);
        *link = row ? fwi_arena_alloc(&sections->arena, sizeof **link) : NULL;
        if (!*link)
            return FWI_NO_MEMORY(error, "a section");
        **link = (row_draft){.name = name,
                             .first = {.source = given_at->source, .line = given_at->line},
                             .row = row};
        drafts->count++;
    }
    if (entry->is_heading || set_row_key(t, *link, entry, &cause))
        return FW_OK;
    return fwi_key_fail(given_at, cause.message, error);
}

void fwi_land_sections_choose(fwi_land_sections *sections, const fwi_key_value *names)
{
    for (int t = 0; t < FWI_LAND_TABLES; t++)
        if (strcmp(names->given_at.key + strlen("land."), fwi_land_tables[t].plural) == 0)
            sections->tables[t].chosen = *names;
}

static fw_result refuse_choice(const fwi_land_table *table, const fwi_row_drafts *drafts,
                               fwi_span name, fw_error *error)
{
    const char *meant = NULL;
    for (const row_draft *draft = drafts->first; draft && !meant; draft = draft->next)
        meant = fwi_spelling_is_close(name, draft->name.text) ? draft->name.text : NULL;
    fw_error cause;
    fwi_explain(&cause, "there is no section [%s.%.*s] to keep%s", table->kind, FWI_SHOWN(name),
                fwi_hint_of(meant).text);
    return fwi_key_fail(&drafts->chosen.given_at, cause.message, error);
}

static fw_result mark_chosen(const fwi_land_table *table, fwi_row_drafts *drafts, fw_error *error)
{
    fwi_span names = drafts->chosen.text;
    for (row_draft *draft = drafts->first; draft; draft = draft->next)
        draft->chosen = names.length == 0;
    if (fwi_span_is(names, "none"))
        return FW_OK;
    while (names.length > 0) {
        const size_t comma = fwi_span_find(names, ",");
        const fwi_span name = fwi_span_trim(fwi_span_before(names, comma));
        row_draft *draft = *find_draft(drafts, name);
        if (!draft)
            return refuse_choice(table, drafts, name, error);
        draft->chosen = true;
        names = fwi_span_from(names, comma + 1);
    }
    return FW_OK;
}

/* Texts hold names, which are in lower case everywhere else. */
static fw_result keep_text(fwi_arena *arena, fwi_span text, const char **out, fw_error *cause)
{
    if (text.length > FWI_MAX_ROW_TEXT)
        return FWI_FAIL(cause, FW_ERROR_LIMIT, "exceeds the limit of %d bytes", FWI_MAX_ROW_TEXT);
    char *copy = fwi_arena_alloc(arena, text.length + 1);
    if (!copy)
        return FWI_NO_MEMORY(cause, "the text");
    for (size_t i = 0; i < text.length; i++)
        copy[i] = (char)fwi_lower(text.text[i]);
    *out = copy;
    return FW_OK;
}

static fw_result load_image(const fwi_key *key, const char *path, const fw_load_desc *desc,
                            row_file *file, fw_image *out, fw_error *cause)
{
    const fw_result result = fw_image_load(path, desc, &file->image, cause);
    if (result != FW_OK)
        return result;
    *out = *file->image;
    if (out->width > key->max || out->height > key->max)
        return FWI_FAIL(cause, FW_ERROR_LIMIT, "%s: it is %u by %u; the limit is %g a side", path,
                        out->width, out->height, key->max);
    return FW_OK;
}

static fw_result load_voxels(const fwi_key *key, const char *path, const fw_load_desc *desc,
                             row_file *file, const fw_voxels **out, fw_error *cause)
{
    const fw_result result = fw_vox_file_load(path, desc, &file->vox, cause);
    if (result != FW_OK)
        return result;
    *out = &file->vox->voxels;
    const uint32_t *size = file->vox->size;
    if (size[0] > key->max || size[1] > key->max || size[2] > key->max)
        return FWI_FAIL(cause, FW_ERROR_LIMIT, "%s: it is %u by %u by %u; the limit is %g a side",
                        path, size[0], size[1], size[2], key->max);
    return FW_OK;
}

static fw_result finish_field(fwi_land_sections *sections, const fwi_key *key, fwi_key_value value,
                              const fw_load_desc *desc, void *field, fw_error *cause)
{
    if (key->type == FWI_KEY_TEXT)
        return keep_text(&sections->arena, value.text, field, cause);
    if ((key->type != FWI_KEY_IMAGE && key->type != FWI_KEY_VOXELS) ||
        fwi_span_is(value.text, "none"))
        return FW_OK;

    row_file *file = fwi_arena_alloc(&sections->arena, sizeof *file);
    char *path =
        file ? fwi_path_beside(fwi_key_file(&value.given_at), value.text, &desc->allocator) : NULL;
    if (!path)
        return FWI_NO_MEMORY(cause, "a path");
    file->next = sections->files;
    sections->files = file;
    const fw_result result = key->type == FWI_KEY_IMAGE
                                 ? load_image(key, path, desc, file, field, cause)
                                 : load_voxels(key, path, desc, file, field, cause);
    fwi_free(desc->allocator, path);
    return result;
}

static fw_result finish_row(fwi_land_sections *sections, const fwi_land_table *table,
                            const row_draft *draft, const fw_load_desc *desc, void *row,
                            fw_error *error)
{
    memcpy(row, draft->row, table->row_size);
    *(const char **)row = draft->name.text;
    for (uint32_t k = 0; k < table->key_count; k++) {
        const fwi_key *key = &table->keys[k];
        fwi_key_value value = {draft->values[k], draft->keys_given_at[k]};
        if (value.text.length == 0)
            continue;
        fw_error cause, full_key;
        const fw_result result =
            finish_field(sections, key, value, desc, (char *)row + key->offset, &cause);
        if (result != FW_OK) {
            fwi_explain(&full_key, "%s.%s.%s", table->kind, draft->name.text, key->name);
            value.given_at.key = full_key.message;
            (void)fwi_key_fail(&value.given_at, cause.message, error);
            return result;
        }
    }
    return FW_OK;
}

/* Fails at the draft's heading if the world cannot have it as row number `index`. */
static fw_result check_room(const fwi_land_table *table, const row_draft *draft, uint32_t index,
                            const fw_world_desc *world, fw_error *error)
{
    fw_error heading, cause;
    fwi_explain(&heading, "[%s.%s]", table->kind, draft->name.text);
    fwi_key_location given_at = draft->first;
    given_at.key = heading.message;
    if (index == table->max_rows)
        return fwi_section_fail_limit(&given_at, (int)table->max_rows, table->plural, error);
    const uint32_t generator = world->generator ? world->generator : 1;
    if (generator >= table->first_generator)
        return FW_OK;
    fwi_explain(&cause, FWI_NO_SUCH_TABLE, generator, table->plural, table->first_generator);
    return fwi_key_fail(&given_at, cause.message, error);
}

static fw_result finish_table(fwi_land_sections *sections, int t, const fw_load_desc *desc,
                              fw_world_desc *world, fw_error *error)
{
    const fwi_land_table *table = &fwi_land_tables[t];
    fwi_row_drafts *drafts = &sections->tables[t];
    fw_result result = mark_chosen(table, drafts, error);
    if (result != FW_OK || drafts->count == 0)
        return result;
    char *rows = fwi_arena_alloc(&sections->arena, drafts->count * table->row_size);
    if (!rows)
        return FWI_NO_MEMORY(error, "a table");
    uint32_t count = 0;
    for (const row_draft *draft = drafts->first; draft && result == FW_OK; draft = draft->next) {
        if (!draft->chosen)
            continue;
        result = check_room(table, draft, count, world, error);
        if (result == FW_OK)
            result =
                finish_row(sections, table, draft, desc, rows + count++ * table->row_size, error);
    }
    fwi_rows_set(table, &world->land, rows, count);
    return result;
}

fw_result fwi_land_sections_finish(fwi_land_sections *sections, const fw_load_desc *desc,
                                   fw_world_desc *world, fw_error *error)
{
    fw_result result = FW_OK;
    for (int t = 0; t < FWI_LAND_TABLES && result == FW_OK; t++)
        result = finish_table(sections, t, desc, world, error);
    return result;
}

void fwi_land_sections_free(fwi_land_sections *sections)
{
    for (const row_file *file = sections->files; file; file = file->next) {
        fw_image_destroy(file->image);
        fw_vox_file_destroy(file->vox);
    }
    fwi_arena_destroy(&sections->arena);
}
