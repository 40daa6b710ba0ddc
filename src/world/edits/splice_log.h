/*
 * What the splices of one transaction replaced. With it the writer can change a record in place,
 * and the record's earlier words are rebuilt only if somebody turns out to need them.
 */
#ifndef FWI_SPLICE_LOG_H
#define FWI_SPLICE_LOG_H

#include "world/edits/record.h"

/* Puts `count` words in the place of `replaced` at `at`. */
typedef struct fwi_splice {
    uint32_t at, replaced, count;
    const uint64_t *words;
} fwi_splice;

/* The splices of one record. Starts zeroed. */
typedef struct fwi_splice_chain {
    uint32_t last; /* where the newest splice is in the log, counted from 1 */
    uint32_t length;
} fwi_splice_chain;

/* Starts zeroed. Set `used` to 0 once no chain is left. The owner frees `words`. */
typedef struct fwi_splice_log {
    uint64_t *words;
    uint32_t used;
} fwi_splice_log;

/* The log is small and its chains are short, so that rebuilding a record is always quick. */
bool fwi_splice_log_has_room(fwi_splice_log *log, const fw_allocator *allocator,
                             fwi_splice_chain chain, const fwi_splice *splice);

/* Records what a splice will replace in `words`. Call this before making the splice. */
void fwi_splice_log_add(fwi_splice_log *log, fwi_splice_chain *chain, const fwi_words *words,
                        const fwi_splice *splice);

/* Takes the chain's splices back. `words` needs capacity for its longest earlier state. */
void fwi_splice_log_revert(const fwi_splice_log *log, fwi_splice_chain chain, fwi_words *words);

/* `to` may be `from`, and must have room for the result. `from` may be NULL. */
void fwi_words_splice(fwi_words *to, const fwi_words *from, const fwi_splice *splice);

#endif
