/* Reads which trees were felled and planted. */
#include "world/edits/plots.h"

#include "world/blocks/blocks.h"
#include "world/edits/editor.h"

uint32_t fwi_plantings_revision(fwi_edits *edits)
{
    fwi_edits storage;
    const uint32_t revision = fwi_edits_pin(edits, &storage)->reader.tree_revision;
    fwi_edits_unpin(&storage);
    return revision;
}

bool fwi_plantings_any(fwi_edits *edits)
{
    return fwi_edits_summary(edits).planted;
}

void fwi_fellings_end(fwi_edits *edits, fwi_fellings *near)
{
    fwi_words_release(edits->editor->allocator, near->words);
}

bool fwi_fellings_have(fwi_edits *edits, fwi_fellings *near, const fw_tree *tree)
{
    if (edits->kind == FWI_LIVE_EDITS ? !atomic_load(&edits->editor->table.has_edits)
                                      : !edits->reader.summary.has_top[FWI_TREE_RECORD])
        return false;
    const fwi_record_key plot = fwi_plot_at(tree->position.x, tree->position.z);
    if (!near->known || near->x != plot.x || near->z != plot.z) {
        fwi_fellings_end(edits, near);
        *near = (fwi_fellings){fwi_edits_read(edits, plot).words, plot.x, plot.z, true};
    }
    return fwi_plot_has(near->words, tree->id);
}

static fw_listed_tree tree_at(const fwi_edits *edits, const fwi_words *words, uint32_t word)
{
    const fwi_planting p = fwi_planting_at(words, word);
    return (fw_listed_tree){
        p.x, p.z, {fwi_is_blocks(edits->editor->live_world), p.foot}, p.species, p.yaw, p.scale, 0};
}

static fwi_record_key plot_of(uint64_t id)
{
    const int64_t mask = 2 * FWI_PLOT_BIAS - 1, plot = (int64_t)(id >> FWI_PLANTED_BITS);
    return fwi_key_at(FWI_TREE_RECORD, (plot >> 24 & mask) - FWI_PLOT_BIAS, 0,
                      (plot & mask) - FWI_PLOT_BIAS, 0);
}

fw_result fwi_plantings_fault(fwi_edits *edits, uint64_t id, fw_error *error)
{
    const double x = (plot_of(id).x + 0.5) * FWI_PLOT, z = (plot_of(id).z + 0.5) * FWI_PLOT;
    return fwi_is_planted(id) ? fwi_edits_fault(edits, (fw_region){x, z, x, z}, error) : FW_OK;
}

bool fwi_plantings_find(fwi_edits *edits, uint64_t id, fw_listed_tree *out)
{
    fwi_words *words = fwi_edits_read(edits, plot_of(id)).words;
    const bool found = fwi_is_planted(id) && fwi_plot_has(words, id);
    if (found)
        *out = tree_at(edits, words, fwi_plot_seek(words, id));
    fwi_words_release(edits->editor->allocator, words);
    return found;
}

typedef struct search {
    fwi_edits *edits;
    fwi_cells plots;
    fwi_planting_visitor visit;
    void *user;
} search;

static bool visit_below(const search *s, fwi_record_key key)
{
    const fwi_cells sought = fwi_cells_coarser(s->plots, key.level);
    if (key.x < sought.low[0] || key.x >= sought.high[0] || key.z < sought.low[2] ||
        key.z >= sought.high[2])
        return true;
    const fwi_record record = fwi_edits_read(s->edits, key);
    bool going = true;
    for (int i = 0; going && key.level > 0 && i < 4; i++)
        going = !(record.children >> i & 1) || visit_below(s, fwi_key_child(key, i));
    for (uint32_t at = fwi_plot_seek(record.words, FWI_ID_PLANTED);
         going && at < fwi_words_count(record.words); at += FWI_PLANTING_WORDS) {
        const fw_listed_tree tree = tree_at(s->edits, record.words, at);
        going = s->visit(s->user, record.words->at[at], &tree);
    }
    fwi_words_release(s->edits->editor->allocator, record.words);
    return going;
}

bool fwi_plantings_visit(fwi_edits *edits, fw_region region, fwi_planting_visitor visit, void *user)
{
    if (!fwi_plantings_any(edits))
        return true;
    const fwi_record_key a = fwi_plot_at(region.x0, region.z0),
                         b = fwi_plot_at(region.x1, region.z1);
    const search s = {edits, {{a.x, 0, a.z}, {b.x + 1, 1, b.z + 1}, 0}, visit, user};

    /* From the level at which the region lies in at most four records. */
    uint32_t level = 0;
    while ((b.x >> level) - (a.x >> level) > 1 || (b.z >> level) - (a.z >> level) > 1)
        level++;
    const fwi_cells roots = fwi_cells_coarser(s.plots, level);
    FWI_EACH_CELL(roots)
    {
        if (!visit_below(&s, fwi_key_at(FWI_TREE_RECORD, x, y, z, level)))
            return false;
    }
    return true;
}
