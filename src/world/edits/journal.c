/* Tells views and caches what has changed. */
#include "world/edits/state.h"

void fwi_journal_add(fwi_journal *journal, const fwi_change *change)
{
    const uint64_t count = atomic_load(&journal->count);
    const size_t span = count / FWI_JOURNAL_SIZE % FWI_JOURNAL_SPANS;
    journal->spans[span].cells = count % FWI_JOURNAL_SIZE
                                     ? fwi_cells_around(journal->spans[span].cells, &change->cells)
                                     : change->cells;
    journal->spans[span].end = count + 1;
    journal->changes[count % FWI_JOURNAL_SIZE] = *change;
    journal->all = fwi_cells_around(journal->all, &change->cells);
    atomic_store(&journal->count, count + 1);
}

void fwi_edits_since(fwi_edits *edits, uint64_t *revision, fwi_edit_visitor visit, void *user)
{
    const fwi_journal *journal = &edits->journal;
    if (*revision == atomic_load(&journal->count))
        return;
    fwi_mutex_lock(&edits->mutex);
    const uint64_t latest = atomic_load(&journal->count), behind = latest - *revision;
    if (behind <= FWI_JOURNAL_SIZE) {
        for (uint64_t n = *revision; n < latest; n++) {
            const fwi_change *change = &journal->changes[n % FWI_JOURNAL_SIZE];
            visit(user, &change->cells, (uint32_t)change->levels);
        }
    } else if (behind <= (FWI_JOURNAL_SPANS - 1) * FWI_JOURNAL_SIZE) {
        for (size_t i = 0; i < FWI_JOURNAL_SPANS; i++)
            if (journal->spans[i].end > *revision)
                visit(user, &journal->spans[i].cells, FWI_BLOCK_LEVELS);
    } else {
        visit(user, &journal->all, FWI_BLOCK_LEVELS);
    }
    fwi_mutex_unlock(&edits->mutex);
    *revision = latest;
}
