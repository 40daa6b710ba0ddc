#include "io/worldfile/tree_parts.h"

#include "io/file.h"
#include "io/load.h"
#include "io/text/spelling.h"
#include "io/trees/species_names.h"
#include "io/trees/tree_csv.h"
#include "io/trees/tree_features.h"
#include "io/trees/tree_looks.h"

typedef struct job {
    const fwi_tree_settings *keys;
    const fwi_tree_drafts *drafts;
    const fw_load_desc *desc;
    fwi_tree_parts *parts;
    const fw_world_desc *world;
    fw_trees_desc *trees;
    fw_species_desc *species; /* whose model is being loaded */
    fwi_up up;                /* of that model */
    fw_error *error;
} job;

/* Completes the key of a draft's origin. One that has no key is blamed on the heading. */
static fwi_origin in_section(fwi_origin origin, const char *kind, const fwi_tree_draft *draft,
                             fw_error *storage)
{
    if (origin.key)
        fwi_explain(storage, "%s.%s.%s", kind, draft->name.text, origin.key);
    else
        fwi_explain(storage, "[%s.%s]", kind, draft->name.text);
    origin.key = storage->message;
    return origin;
}

typedef fw_result (*file_loader)(job *j, const char *path, fw_error *cause);

static fw_result load_file(job *j, fwi_given file, file_loader load)
{
    if (file.text.length == 0)
        return FW_OK;
    char *path = fwi_path_beside(fwi_origin_file(&file.origin), file.text, &j->desc->allocator);
    if (!path)
        return FWI_NO_MEMORY(j->error, "a path");
    fw_error cause;
    const fw_result result = load(j, path, &cause);
    if (result != FW_OK)
        (void)fwi_origin_fail(&file.origin, cause.message, j->error);
    fwi_free(j->desc->allocator, path);
    return result;
}

static fw_result load_species_model(job *j, const char *path, fw_error *cause)
{
    return fwi_tree_models_get(&j->parts->models, path, j->up, j->desc, &j->species->model,
                               &j->species->voxels, cause);
}

static fw_result load_common_model(job *j, const char *path, fw_error *cause)
{
    return fwi_tree_models_get(&j->parts->models, path, FWI_UP_USUAL, j->desc, &j->trees->model,
                               &j->trees->voxels, cause);
}

static fw_result load_mask(job *j, const char *path, fw_error *cause)
{
    const fw_result result = fw_image_load(path, j->desc, &j->parts->mask, cause);
    if (result == FW_OK)
        j->trees->mask = *j->parts->mask;
    return result;
}

static fw_result load_list(job *j, const char *path, fw_error *cause)
{
    fwi_tree_list *list = &j->parts->list;
    fwi_tree_import import = {
        .path = path, .desc = j->desc, .keys = j->keys, .world = j->world, .list = list};
    fw_result result = fwi_is_feature_path(path) ? fwi_tree_features_read(&import, cause)
                                                 : fwi_tree_csv_read(&import, cause);
    result = fwi_tree_import_end(&import, result, cause);
    if (result == FW_OK)
        result = fwi_tree_looks_choose(list, import.axes == FWI_LOCAL_AXES, &j->parts->table, path,
                                       j->desc, cause);
    if (result == FW_OK)
        j->trees->list = fwi_tree_list_reader(list);
    return result;
}

static fw_result add_drafted_species(job *j, const fwi_tree_draft *draft)
{
    fw_error key;
    j->species = fwi_species_table_add(&j->parts->table, &draft->name, &draft->species);
    if (!j->species) {
        const fwi_origin origin = in_section(draft->first, "species", draft, &key);
        return fwi_section_excess(&origin, FW_MAX_SPECIES, "species", j->error);
    }
    j->parts->table.matches[j->parts->table.count - 1] = draft->matches;
    const fwi_given model = {draft->texts[FWI_SPECIES_MODEL],
                             in_section(draft->origins[FWI_SPECIES_MODEL], "species", draft, &key)};
    j->up = draft->up;
    if (draft->up != FWI_UP_USUAL && model.text.length == 0)
        FWI_WARN(j->desc, "species.%s.up has no effect, since the species has no model of its own",
                 draft->name.text);
    return load_file(j, model, load_species_model);
}

static fw_result refuse_name(const job *j, const fwi_origin *origin, fwi_span name, const char *why)
{
    fw_error cause;
    fwi_explain(&cause, "\"%.*s\": %s", FWI_SHOWN(name), why);
    return fwi_origin_fail(origin, cause.message, j->error);
}

static fw_result add_chosen_species(job *j, fwi_span text)
{
    const fwi_origin *origin = &j->keys->species.origin;
    fwi_species_table *table = &j->parts->table;
    fw_error cause;
    fwi_name name;
    if (!fwi_species_name_parse(text, &name, &cause))
        return refuse_name(j, origin, text, cause.message);
    if (fwi_species_table_find(table, &name) < table->count)
        return refuse_name(j, origin, text, "it is named twice");

    const fwi_draft_list *drafts = &j->drafts->species;
    const uint32_t number = fwi_draft_find(drafts, &name);
    if (number < drafts->count)
        return add_drafted_species(j, &drafts->drafts[number]);
    if (!fwi_is_builtin_shape(&name) && j->keys->model.text.length == 0)
        FWI_WARN(j->desc,
                 "trees.species: %s has no section and is no built-in shape, so it will look like "
                 "an oak%s",
                 name.text,
                 FWI_HINT(fwi_span_of(name.text), fwi_species_table_nearest(table, &name)));
    if (!fwi_species_table_add(table, &name, &(fw_species_desc){0}))
        return fwi_section_excess(origin, FW_MAX_SPECIES, "species", j->error);
    return FW_OK;
}

static fw_result add_species(job *j)
{
    fw_result result = FW_OK;
    fwi_span chosen = j->keys->species.text;
    if (chosen.length == 0)
        for (uint32_t i = 0; i < j->drafts->species.count && result == FW_OK; i++)
            result = add_drafted_species(j, &j->drafts->species.drafts[i]);
    while (chosen.length > 0 && result == FW_OK) {
        const size_t comma = fwi_span_find(chosen, ",");
        result = add_chosen_species(j, fwi_span_trim(fwi_span_before(chosen, comma)));
        chosen = fwi_span_from(chosen, comma + 1);
    }
    return result;
}

/* A built-in shape needs no section to be a prop. What trees.species left out stays out. */
static fw_result find_prop(job *j, const fwi_tree_draft *site, size_t key, const char **out_name)
{
    const fwi_span text = site->texts[key];
    if (text.length == 0)
        return FW_OK;
    fw_error full_key, cause;
    const fwi_origin origin = in_section(site->origins[key], "site", site, &full_key);
    fwi_name name;
    if (!fwi_species_name_parse(text, &name, &cause))
        return refuse_name(j, &origin, text, cause.message);

    fwi_species_table *table = &j->parts->table;
    const uint32_t number = fwi_species_table_find(table, &name);
    if (number == table->count) {
        if (fwi_draft_find(&j->drafts->species, &name) < j->drafts->species.count)
            return FW_OK;
        if (!fwi_is_builtin_shape(&name)) {
            fwi_explain(&cause, "no such species%s",
                        FWI_HINT(fwi_span_of(name.text), fwi_species_table_nearest(table, &name)));
            return refuse_name(j, &origin, text, cause.message);
        }
        if (!fwi_species_table_add(table, &name, &(fw_species_desc){.unscattered = true}))
            return fwi_section_excess(&origin, FW_MAX_SPECIES, "species", j->error);
    }
    *out_name = table->names[number].text;
    return FW_OK;
}

static fw_result add_site(job *j, const fwi_tree_draft *draft)
{
    if (draft->removed)
        return FW_OK;
    if (j->trees->site_count == FW_MAX_SITE_KINDS) {
        fw_error key;
        const fwi_origin origin = in_section(draft->first, "site", draft, &key);
        return fwi_section_excess(&origin, FW_MAX_SITE_KINDS, "kinds of site", j->error);
    }
    const uint32_t number = j->trees->site_count++;
    j->trees->sites = j->parts->sites;
    j->parts->site_names[number] = draft->name;
    fw_site_desc *site = &j->parts->sites[number];
    *site = draft->site;
    site->name = j->parts->site_names[number].text;
    const fw_result result = find_prop(j, draft, FWI_SITE_CENTRE, &site->center);
    return result == FW_OK ? find_prop(j, draft, FWI_SITE_RING, &site->ring) : result;
}

fw_result fwi_tree_parts_load(const fwi_settings *settings, const fw_load_desc *desc,
                              fwi_tree_parts *out, fw_world_desc *world, fw_error *error)
{
    job j = {.keys = &settings->trees,
             .drafts = settings->tree_drafts,
             .desc = desc,
             .parts = out,
             .world = world,
             .trees = &world->trees,
             .error = error};
    fw_result result = add_species(&j);
    if (out->table.count == 0)
        fwi_species_table_default(&out->table, world->ground);
    for (uint32_t i = 0; i < j.drafts->sites.count && result == FW_OK; i++)
        result = add_site(&j, &j.drafts->sites.drafts[i]);
    if (result == FW_OK)
        result = load_file(&j, j.keys->model, load_common_model);
    if (result == FW_OK)
        result = load_file(&j, j.keys->mask, load_mask);
    if (result == FW_OK)
        result = load_file(&j, j.keys->list, load_list);
    if (!out->table.only_defaults) {
        world->trees.species = out->table.species;
        world->trees.species_count = out->table.count;
    }
    return result;
}

void fwi_tree_parts_free(fwi_tree_parts *parts, const fw_allocator *allocator)
{
    fwi_tree_models_free(&parts->models, allocator);
    fw_image_destroy(parts->mask);
    fwi_tree_list_free(&parts->list, allocator);
}
