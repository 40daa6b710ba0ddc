#include "io/trees/species_matching.h"

#include "io/load.h"
#include "io/text/spelling.h"
#include "io/trees/species_names.h"

#include <inttypes.h>

/* Genera and common names of the trees that look least like an oak. */
static const struct {
    fwi_name shape;
    const char *matches;
} builtin_matches[] = {
    {{"pine"},
     "pine, pinus, picea, abies, larix, cedrus, tsuga, pseudotsuga, taxus, thuja, juniperus, "
     "chamaecyparis, calocedrus, cryptomeria, sequoia, sequoiadendron, metasequoia, taxodium, "
     "araucaria, spruce, fir, larch, cedar, hemlock, yew, redwood, juniper, *fichte, *kiefer, "
     "*tanne, *l\xc3\xa4rche, pin, sapin, pino, abeto"},
    {{"oak"}, "oak, quercus, pin oak, cedar elm"},
    {{"birch"}, "birch, betula, aspen, populus tremula, populus tremuloides, *birke, bouleau"},
    {{"poplar"}, "poplar, populus, cupressus, cypress, *pappel, peuplier"},
    {{"palm"},
     "palm, phoenix, washingtonia, cocos, syagrus, trachycarpus, sabal, roystonea, livistona, "
     "archontophoenix, *palme, palmier, palmera"},
    {{"cactus"}, "cactus, carnegiea, saguaro, opuntia"},
};

/* Words that choose a look wherever they occur in a label. The longest that occurs wins. */
typedef struct pattern {
    fwi_species_words words;
    const fwi_name *look;
    bool is_builtin; /* a built-in pattern loses to every pattern of the user's */
} pattern;

typedef struct matcher {
    fwi_tree_list *list;
    fwi_species_table *table;
    const char *path;
    const fw_load_desc *desc;
    fwi_buffer patterns;
    size_t pattern_count;
} matcher;

static bool parse_plain_name(const char *label, fwi_name *out_name)
{
    char text[FW_MAX_ALIAS_NAME + 1];
    size_t length = 0;
    for (; label[length]; length++)
        text[length] = (char)(label[length] == ' ' ? '_' : label[length]);
    return fwi_name_parse("species", (fwi_span){text, length}, out_name, NULL);
}

/* A spreadsheet's last row would otherwise plant a tree at the sum of all places. */
static bool is_summary(const fwi_name *name)
{
    static const char *const words[] = {"total", "totals", "grand_total", "subtotal",
                                        "sum",   "mean",   "average"};
    const fwi_span word = fwi_span_before(fwi_span_of(name->text), strcspn(name->text, ":"));
    for (size_t i = 0; i < FWI_COUNT(words); i++)
        if (fwi_span_is(word, words[i]))
            return true;
    return false;
}

static fw_result refuse_summaries(const matcher *m, fw_error *error)
{
    const fwi_tree_labels *labels = &m->list->labels;
    for (uint32_t number = 1; number <= labels->count; number++) {
        const char *text = fwi_tree_label_text(labels, number);
        fwi_name name;
        if (parse_plain_name(text, &name) && is_summary(&name) &&
            fwi_species_table_find(m->table, &name) == m->table->count)
            return FWI_FAIL(error, FW_ERROR_FORMAT,
                            "%s:%" PRIu64 ": species: \"%s\" sums up other rows; delete its row",
                            m->path, fwi_tree_label_at(labels, number)->first_row, text);
    }
    return FW_OK;
}

static bool can_all_be_species(const matcher *m)
{
    for (uint32_t i = 0; i < m->table->count; i++)
        if (m->table->matches[i].length > 0)
            return false;
    fwi_species_table trial = *m->table;
    for (uint32_t number = 1; number <= m->list->labels.count; number++) {
        fwi_name name;
        if (!parse_plain_name(fwi_tree_label_text(&m->list->labels, number), &name))
            return false;
        if (fwi_species_table_find(&trial, &name) == trial.count &&
            !fwi_species_table_add(&trial, &name, &(fw_species_desc){0}))
            return false;
    }
    return true;
}

/*
 * Returns the species's number, and adds it if it is new. Returns FW_MAX_SPECIES if there is no
 * room.
 */
static uint32_t provide_species(fwi_species_table *table, const fwi_name *name)
{
    const uint32_t number = fwi_species_table_find(table, name);
    if (number == table->count)
        (void)fwi_species_table_add(table, name, &(fw_species_desc){.unscattered = true});
    return number;
}

static void make_species(const matcher *m)
{
    for (uint32_t number = 1; number <= m->list->labels.count; number++) {
        fwi_tree_label *label = fwi_tree_label_at(&m->list->labels, number);
        fwi_name name;
        (void)parse_plain_name(fwi_tree_label_text(&m->list->labels, number), &name);
        if (fwi_species_table_find(m->table, &name) == m->table->count &&
            !fwi_is_builtin_shape(m->table, &name))
            FWI_WARN(m->desc,
                     "%s:%" PRIu64 ": species %s has no section and is no built-in shape, so it "
                     "will look like an oak, or like trees.model%s",
                     m->path, label->first_row, name.text,
                     FWI_HINT(fwi_span_of(name.text), fwi_species_table_nearest(m->table, &name)));
        label->species = provide_species(m->table, &name);
    }
}

/* A star at either end lets the pattern start or end within a word. */
static bool add_pattern(matcher *m, fwi_span text, const fwi_name *look, bool is_builtin)
{
    fwi_species_words words = fwi_species_words_of(text);
    const size_t length = strlen(words.text);
    if (length == 1 && !fwi_span_is(text, "*"))
        return true;
    if (text.text[text.length - 1] == '*')
        words.text[length - 1] = '\0';
    if (text.text[0] == '*')
        memmove(words.text, words.text + 1, length);
    if (!fwi_reserve(&m->desc->allocator, &m->patterns, (m->pattern_count + 1) * sizeof(pattern)))
        return false;
    ((pattern *)m->patterns.data)[m->pattern_count++] = (pattern){words, look, is_builtin};
    return true;
}

static bool add_patterns(matcher *m, fwi_span list, const fwi_name *look, bool is_builtin)
{
    bool ok = true;
    while (ok && list.length > 0) {
        const size_t comma = fwi_span_find(list, ",");
        ok = add_pattern(m, fwi_span_trim(fwi_span_before(list, comma)), look, is_builtin);
        list = fwi_span_from(list, comma + 1);
    }
    return ok;
}

static bool gather_patterns(matcher *m)
{
    const fwi_species_table *table = m->table;
    bool ok = true;
    for (uint32_t i = 0; ok && i < table->count; i++) {
        /* Only trees match by name, or "Rock elm" would be drawn as the prop "rock". */
        const bool is_tree = table->species[i].spacing == 0;
        ok = add_patterns(m, table->matches[i], &table->names[i], false) &&
             (!is_tree || add_pattern(m, fwi_span_of(table->names[i].text), &table->names[i],
                                      fwi_is_builtin_shape(m->table, &table->names[i])));
    }
    for (size_t i = 0; ok && i < FWI_COUNT(builtin_matches); i++)
        ok = add_patterns(m, fwi_span_of(builtin_matches[i].matches), &builtin_matches[i].shape,
                          true);
    return ok;
}

static bool is_stronger(const pattern *a, const pattern *b)
{
    return a->is_builtin != b->is_builtin ? b->is_builtin
                                          : strlen(a->words.text) > strlen(b->words.text);
}

/* False if nothing in the label names a look. */
static bool find_look(const matcher *m, fwi_span label, fwi_name *out_look)
{
    if (fwi_species_name_parse(label, out_look, NULL) &&
        (fwi_species_table_find(m->table, out_look) < m->table->count ||
         fwi_is_builtin_shape(m->table, out_look)))
        return true;
    const fwi_species_words words = fwi_species_words_of(label);
    const pattern *patterns = m->patterns.data, *best = NULL;
    for (const pattern *p = patterns; p < patterns + m->pattern_count; p++)
        if (strstr(words.text, p->words.text) && (!best || is_stronger(p, best)))
            best = p;
    *out_look = best ? *best->look : (fwi_name){"oak"};
    return best != NULL;
}

static void make_aliases(const matcher *m)
{
    fwi_tree_list *list = m->list;
    uint32_t unmatched = 0;
    const char *example = NULL;
    for (uint32_t number = 1; number <= list->labels.count; number++) {
        const char *text = fwi_tree_label_text(&list->labels, number);
        fwi_name look;
        if (!find_look(m, fwi_span_of(text), &look) && unmatched++ == 0)
            example = text;
        fwi_tree_label *label = fwi_tree_label_at(&list->labels, number);
        const uint32_t species = provide_species(m->table, &look);
        label->species = species < FW_MAX_SPECIES ? species : list->default_species;
        if (strcmp(text, m->table->names[label->species].text) != 0) {
            list->aliases[list->alias_count++] = (fw_species_alias){text, label->species};
            label->alias = list->alias_count;
        }
    }
    if (unmatched > 0)
        FWI_WARN(m->desc,
                 "%s: %u of its %u species, such as \"%s\", will look like an oak, or like "
                 "trees.model; species.NAME.matches gives them other looks",
                 m->path, unmatched, list->labels.count, example);
}

static uint32_t first_tree_species(const fwi_species_table *table)
{
    for (uint32_t i = 0; i < table->count; i++)
        if (table->species[i].spacing == 0)
            return i;
    return 0;
}

fw_result fwi_species_match_list(fwi_tree_list *list, bool is_local, fwi_species_table *table,
                                 const char *path, const fw_load_desc *desc, fw_error *error)
{
    matcher m = {.list = list, .table = table, .path = path, .desc = desc};
    list->default_species = first_tree_species(table);
    const fw_result result = refuse_summaries(&m, error);
    if (result != FW_OK)
        return result;
    if (is_local && can_all_be_species(&m)) {
        make_species(&m);
        return FW_OK;
    }
    list->aliases = fwi_alloc(&desc->allocator, list->labels.count * sizeof *list->aliases);
    const bool ready = list->aliases && gather_patterns(&m);
    if (ready)
        make_aliases(&m);
    fwi_free(desc->allocator, m.patterns.data);
    return ready ? FW_OK : FWI_NO_MEMORY(error, path);
}
