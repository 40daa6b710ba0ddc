#include "io/worldfile/tree_keys.h"

#include "base/error.h"
#include "base/memory.h"
#include "io/text/number.h"
#include "io/text/spelling.h"
#include "io/trees/species_names.h"
#include "io/worldfile/values.h"
#include "world/flora/species_keys.h"

enum { SPECIES_MATCHES = FWI_TEXT_KEYS + FWI_COUNT(fwi_species_keys), SPECIES_UP };

_Static_assert(SPECIES_UP + 1 <= FWI_MAX_DRAFT_KEYS, "no room");
_Static_assert(FWI_TEXT_KEYS + FWI_COUNT(fwi_site_keys) <= FWI_MAX_DRAFT_KEYS, "no room");

const char *fwi_species_key_name(uint32_t index)
{
    if (index < FWI_TEXT_KEYS)
        return index == FWI_SPECIES_SHAPE ? "shape" : "model";
    if (index == SPECIES_MATCHES)
        return "matches";
    if (index == SPECIES_UP)
        return "up";
    index -= FWI_TEXT_KEYS;
    return index < FWI_COUNT(fwi_species_keys) ? fwi_species_keys[index].name : NULL;
}

const char *fwi_site_key_name(uint32_t index)
{
    if (index < FWI_TEXT_KEYS)
        return index == FWI_SITE_CENTRE ? "centre" : "ring";
    index -= FWI_TEXT_KEYS;
    return index < FWI_COUNT(fwi_site_keys) ? fwi_site_keys[index].name : NULL;
}

uint32_t fwi_draft_find(const fwi_draft_list *list, const fwi_name *name)
{
    uint32_t found = 0;
    while (found < list->count && strcmp(list->drafts[found].name.text, name->text) != 0)
        found++;
    return found;
}

static bool is_zero(fwi_span text)
{
    double value;
    return fwi_number_parse(text, &value) && value == 0;
}

static bool set_text(fwi_tree_draft *draft, uint32_t key, fwi_span value)
{
    draft->texts[key] = fwi_span_is(value, "none") ? (fwi_span){"", 0} : value;
    return true;
}

static bool set_shape(fw_species_desc *species, fwi_span value, fw_error *cause)
{
    species->shape = fw_tree_shape_name(fwi_names_find(fw_tree_shape_name, value));
    return species->shape ||
           FWI_FAIL(cause, false, "\"%.*s\" is not a built-in shape%s", FWI_SHOWN(value),
                    FWI_HINT(value, fwi_names_nearest(fw_tree_shape_name, value)));
}

static bool set_up(fwi_tree_draft *draft, fwi_span value, fw_error *cause)
{
    if (!fwi_span_is(value, "y") && !fwi_span_is(value, "z"))
        return FWI_FAIL(cause, false, "\"%.*s\" is neither y nor z", FWI_SHOWN(value));
    draft->up = fwi_span_is(value, "y") ? FWI_UP_Y : FWI_UP_Z;
    return true;
}

/*
 * Giving a density also turns scattering back on, if an earlier file such as the preset had turned
 * it off.
 */
static bool set_density(fwi_tree_draft *draft, const fwi_key *key, const fwi_section_entry *entry,
                        fw_error *cause)
{
    fw_species_desc *species = &draft->species;
    if (is_zero(entry->value)) {
        species->density = 0;
        species->unscattered = true;
        return true;
    }
    const uint32_t flag = fwi_names_find(fwi_species_key_name, fwi_span_of("unscattered"));
    if (draft->keys_given_at[flag].source != entry->given_at.source)
        species->unscattered = false;
    return fwi_value_parse(key, entry->value, species, cause);
}

static bool set_species_key(fwi_tree_draft *draft, const fwi_section_entry *entry, fw_error *cause)
{
    uint32_t number;
    if (!fwi_section_find_key("species", fwi_species_key_name, entry, draft->keys_given_at, &number,
                              cause))
        return false;
    if (number == FWI_SPECIES_SHAPE)
        return set_shape(&draft->species, entry->value, cause);
    if (number == SPECIES_MATCHES) {
        draft->matches = entry->value;
        return true;
    }
    if (number == SPECIES_UP)
        return set_up(draft, entry->value, cause);
    if (number == FWI_SPECIES_MODEL)
        return set_text(draft, number, entry->value);

    const fwi_key *key = &fwi_species_keys[number - FWI_TEXT_KEYS];
    if (key->offset == offsetof(fw_species_desc, density))
        return set_density(draft, key, entry, cause);
    if (key->offset == offsetof(fw_species_desc, spacing) && is_zero(entry->value)) {
        draft->species.spacing = 0;
        return true;
    }
    return fwi_value_parse(key, entry->value, &draft->species, cause);
}

static bool set_site_key(fwi_tree_draft *draft, const fwi_section_entry *entry, fw_error *cause)
{
    fwi_section_entry spelt = *entry;
    if (fwi_span_is(entry->key, "center"))
        spelt.key = fwi_span_of("centre");
    uint32_t number;
    if (!fwi_section_find_key("site", fwi_site_key_name, &spelt, draft->keys_given_at, &number,
                              cause))
        return false;
    if (number < FWI_TEXT_KEYS)
        return set_text(draft, number, entry->value);

    const fwi_key *key = &fwi_site_keys[number - FWI_TEXT_KEYS];
    if (key->offset == offsetof(fw_site_desc, chance)) {
        draft->removed = is_zero(entry->value);
        if (draft->removed)
            return true;
    }
    return fwi_value_parse(key, entry->value, &draft->site, cause);
}

static bool parse_site_name(fwi_span text, fwi_name *out_name, fw_error *cause)
{
    return fwi_name_parse("site", text, out_name, cause);
}

typedef struct section_kind {
    const char *plural;
    int limit;
    bool (*parse_name)(fwi_span text, fwi_name *out_name, fw_error *cause);
    bool (*set)(fwi_tree_draft *draft, const fwi_section_entry *entry, fw_error *cause);
} section_kind;

static fw_result take(const section_kind *kind, fwi_draft_list *list,
                      const fwi_section_entry *entry, fw_error *error)
{
    const fwi_key_location *given_at = &entry->given_at;
    fw_error cause;
    fwi_name name;
    if (!kind->parse_name(entry->name, &name, &cause))
        return fwi_key_fail(given_at, cause.message, error);
    const uint32_t number = fwi_draft_find(list, &name);
    if (number == FWI_MAX_DRAFTS)
        return fwi_section_fail_limit(given_at, kind->limit, kind->plural, error);

    fwi_tree_draft *draft = &list->drafts[number];
    if (number == list->count) {
        draft->name = name;
        draft->first = (fwi_key_location){.source = given_at->source, .line = given_at->line};
        list->count++;
    }
    if (entry->is_heading || kind->set(draft, entry, &cause))
        return FW_OK;
    return fwi_key_fail(given_at, cause.message, error);
}

fw_result fwi_species_take(fwi_tree_drafts *trees, const fwi_section_entry *entry, fw_error *error)
{
    static const section_kind kind = {"species", FW_MAX_SPECIES, fwi_species_name_parse,
                                      set_species_key};
    return take(&kind, &trees->species, entry, error);
}

fw_result fwi_site_take(fwi_tree_drafts *trees, const fwi_section_entry *entry, fw_error *error)
{
    static const section_kind kind = {"kinds of site", FW_MAX_SITE_KINDS, parse_site_name,
                                      set_site_key};
    return take(&kind, &trees->sites, entry, error);
}
