#include "io/worldfile/tree_resources.h"

#include "io/file.h"
#include "io/load.h"
#include "io/text/spelling.h"
#include "io/trees/species_matching.h"
#include "io/trees/species_names.h"
#include "io/trees/tree_csv.h"
#include "io/trees/tree_features.h"

typedef struct loader {
    const fwi_tree_settings *keys;
    const fwi_tree_drafts *drafts;
    const fw_load_desc *desc;
    fwi_tree_resources *resources;
    const fw_world_desc *world;
    fw_trees_desc *trees;
    fw_species_desc *species; /* the species whose model is being loaded */
    fwi_up up;                /* the upward axis of that model */
    fw_error *error;
} loader;

/*
 * Gives a location its full key, such as "species.oak.model", or the section's heading if it has no
 * key. `storage` holds the text.
 */
static fwi_key_location in_section(fwi_key_location given_at, const char *kind,
                                   const fwi_tree_draft *draft, fw_error *storage)
{
    if (given_at.key)
        fwi_explain(storage, "%s.%s.%s", kind, draft->name.text, given_at.key);
    else
        fwi_explain(storage, "[%s.%s]", kind, draft->name.text);
    given_at.key = storage->message;
    return given_at;
}

typedef fw_result (*file_loader)(loader *l, const char *path, fw_error *cause);

static fw_result load_file(loader *l, fwi_key_value file, file_loader load)
{
    if (file.text.length == 0)
        return FW_OK;
    char *path = fwi_path_beside(fwi_key_file(&file.given_at), file.text, &l->desc->allocator);
    if (!path)
        return FWI_NO_MEMORY(l->error, "a path");
    fw_error cause;
    const fw_result result = load(l, path, &cause);
    if (result != FW_OK)
        (void)fwi_key_fail(&file.given_at, cause.message, l->error);
    fwi_free(l->desc->allocator, path);
    return result;
}

static fw_result load_species_model(loader *l, const char *path, fw_error *cause)
{
    return fwi_tree_models_get(&l->resources->models, path, l->up, l->desc, &l->species->model,
                               &l->species->voxels, cause);
}

static fw_result load_common_model(loader *l, const char *path, fw_error *cause)
{
    return fwi_tree_models_get(&l->resources->models, path, FWI_UP_DEFAULT, l->desc,
                               &l->trees->model, &l->trees->voxels, cause);
}

static fw_result load_mask(loader *l, const char *path, fw_error *cause)
{
    const fw_result result = fw_image_load(path, l->desc, &l->resources->mask, cause);
    if (result == FW_OK)
        l->trees->mask = *l->resources->mask;
    return result;
}

static fw_result load_list(loader *l, const char *path, fw_error *cause)
{
    fwi_tree_list *list = &l->resources->list;
    fwi_tree_import import = {
        .path = path, .desc = l->desc, .keys = l->keys, .world = l->world, .list = list};
    fw_result result = fwi_is_feature_path(path) ? fwi_tree_features_read(&import, cause)
                                                 : fwi_tree_csv_read(&import, cause);
    result = fwi_tree_import_end(&import, result, cause);
    if (result == FW_OK)
        result = fwi_species_match_list(list, import.axes == FWI_LOCAL_AXES, &l->resources->table,
                                        path, l->desc, cause);
    if (result == FW_OK)
        l->trees->list = fwi_tree_list_reader(list);
    return result;
}

static fw_result add_drafted_species(loader *l, const fwi_tree_draft *draft)
{
    fw_error key;
    l->species = fwi_species_table_add(&l->resources->table, &draft->name, &draft->species);
    if (!l->species) {
        const fwi_key_location given_at = in_section(draft->first, "species", draft, &key);
        return fwi_section_fail_limit(&given_at, FW_MAX_SPECIES, "species", l->error);
    }
    l->resources->table.matches[l->resources->table.count - 1] = draft->matches;
    const fwi_key_value model = {
        draft->texts[FWI_SPECIES_MODEL],
        in_section(draft->keys_given_at[FWI_SPECIES_MODEL], "species", draft, &key)};
    l->up = draft->up;
    if (draft->up != FWI_UP_DEFAULT && model.text.length == 0)
        FWI_WARN(l->desc, "species.%s.up has no effect, since the species has no model of its own",
                 draft->name.text);
    return load_file(l, model, load_species_model);
}

static fw_result refuse_name(const loader *l, const fwi_key_location *given_at, fwi_span name,
                             const char *why)
{
    fw_error cause;
    fwi_explain(&cause, "\"%.*s\": %s", FWI_SHOWN(name), why);
    return fwi_key_fail(given_at, cause.message, l->error);
}

static fw_result add_chosen_species(loader *l, fwi_span text)
{
    const fwi_key_location *given_at = &l->keys->species.given_at;
    fwi_species_table *table = &l->resources->table;
    fw_error cause;
    fwi_name name;
    if (!fwi_species_name_parse(text, &name, &cause))
        return refuse_name(l, given_at, text, cause.message);
    if (fwi_species_table_find(table, &name) < table->count)
        return refuse_name(l, given_at, text, "it is named twice");

    const fwi_draft_list *drafts = &l->drafts->species;
    const uint32_t number = fwi_draft_find(drafts, &name);
    if (number < drafts->count)
        return add_drafted_species(l, &drafts->drafts[number]);
    if (!fwi_is_builtin_shape(table, &name) && l->keys->model.text.length == 0)
        FWI_WARN(l->desc,
                 "trees.species: %s has no section and is no built-in shape, so it will look like "
                 "an oak%s",
                 name.text,
                 FWI_HINT(fwi_span_of(name.text), fwi_species_table_nearest(table, &name)));
    if (!fwi_species_table_add(table, &name, &(fw_species_desc){0}))
        return fwi_section_fail_limit(given_at, FW_MAX_SPECIES, "species", l->error);
    return FW_OK;
}

static fw_result add_species(loader *l)
{
    fw_result result = FW_OK;
    fwi_span chosen = l->keys->species.text;
    if (chosen.length == 0)
        for (uint32_t i = 0; i < l->drafts->species.count && result == FW_OK; i++)
            result = add_drafted_species(l, &l->drafts->species.drafts[i]);
    while (chosen.length > 0 && result == FW_OK) {
        const size_t comma = fwi_span_find(chosen, ",");
        result = add_chosen_species(l, fwi_span_trim(fwi_span_before(chosen, comma)));
        chosen = fwi_span_from(chosen, comma + 1);
    }
    return result;
}

/*
 * A built-in shape can be a prop without a section. A species that trees.species left out is not
 * brought back by a site.
 */
static fw_result find_prop(loader *l, const fwi_tree_draft *site, size_t key, const char **out_name)
{
    const fwi_span text = site->texts[key];
    if (text.length == 0)
        return FW_OK;
    fw_error full_key, cause;
    const fwi_key_location given_at = in_section(site->keys_given_at[key], "site", site, &full_key);
    fwi_name name;
    if (!fwi_species_name_parse(text, &name, &cause))
        return refuse_name(l, &given_at, text, cause.message);

    fwi_species_table *table = &l->resources->table;
    const uint32_t number = fwi_species_table_find(table, &name);
    if (number == table->count) {
        if (fwi_draft_find(&l->drafts->species, &name) < l->drafts->species.count)
            return FW_OK;
        if (!fwi_is_builtin_shape(table, &name)) {
            fwi_explain(&cause, "no such species%s",
                        FWI_HINT(fwi_span_of(name.text), fwi_species_table_nearest(table, &name)));
            return refuse_name(l, &given_at, text, cause.message);
        }
        if (!fwi_species_table_add(table, &name, &(fw_species_desc){.unscattered = true}))
            return fwi_section_fail_limit(&given_at, FW_MAX_SPECIES, "species", l->error);
    }
    *out_name = table->names[number].text;
    return FW_OK;
}

static fw_result add_site(loader *l, const fwi_tree_draft *draft)
{
    if (draft->removed)
        return FW_OK;
    if (l->trees->site_count == FW_MAX_SITE_KINDS) {
        fw_error key;
        const fwi_key_location given_at = in_section(draft->first, "site", draft, &key);
        return fwi_section_fail_limit(&given_at, FW_MAX_SITE_KINDS, "kinds of site", l->error);
    }
    const uint32_t number = l->trees->site_count++;
    l->trees->sites = l->resources->sites;
    l->resources->site_names[number] = draft->name;
    fw_site_desc *site = &l->resources->sites[number];
    *site = draft->site;
    site->name = l->resources->site_names[number].text;
    const fw_result result = find_prop(l, draft, FWI_SITE_CENTRE, &site->center);
    return result == FW_OK ? find_prop(l, draft, FWI_SITE_RING, &site->ring) : result;
}

fw_result fwi_tree_resources_load(const fwi_settings *settings, const fw_load_desc *desc,
                                  fwi_tree_resources *out, fw_world_desc *world, fw_error *error)
{
    loader l = {.keys = &settings->trees,
                .drafts = settings->tree_drafts,
                .desc = desc,
                .resources = out,
                .world = world,
                .trees = &world->trees,
                .error = error};
    out->table.generator = world->generator;
    fw_result result = add_species(&l);
    if (out->table.count == 0)
        fwi_species_table_default(&out->table, world->ground);
    for (uint32_t i = 0; i < l.drafts->sites.count && result == FW_OK; i++)
        result = add_site(&l, &l.drafts->sites.drafts[i]);
    if (result == FW_OK)
        result = load_file(&l, l.keys->model, load_common_model);
    if (result == FW_OK)
        result = load_file(&l, l.keys->mask, load_mask);
    if (result == FW_OK)
        result = load_file(&l, l.keys->list, load_list);
    if (!out->table.only_defaults) {
        world->trees.species = out->table.species;
        world->trees.species_count = out->table.count;
    }
    return result;
}

void fwi_tree_resources_free(fwi_tree_resources *resources, const fw_allocator *allocator)
{
    fwi_tree_models_free(&resources->models, allocator);
    fw_image_destroy(resources->mask);
    fwi_tree_list_free(&resources->list, allocator);
}
