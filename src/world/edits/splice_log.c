#include "world/edits/splice_log.h"

enum { LOG_WORDS = 1 << 15, LONGEST_CHAIN = 32 };

/* Each entry of the log is this header, followed by the words that the splice replaced. */
typedef struct header {
    uint32_t at, replaced, count;
    uint32_t previous; /* of the same chain, as in fwi_splice_chain */
} header;

enum { HEADER_WORDS = sizeof(header) / sizeof(uint64_t) };

bool fwi_splice_log_has_room(fwi_splice_log *log, const fw_allocator *allocator,
                             fwi_splice_chain chain, const fwi_splice *splice)
{
    if (!log->words)
        log->words = fwi_alloc(allocator, LOG_WORDS * sizeof *log->words);
    return log->words && chain.length < LONGEST_CHAIN &&
           log->used + HEADER_WORDS + splice->replaced <= LOG_WORDS;
}

void fwi_splice_log_add(fwi_splice_log *log, fwi_splice_chain *chain, const fwi_words *words,
                        const fwi_splice *splice)
{
    const header h = {splice->at, splice->replaced, splice->count, chain->last};
    memcpy(&log->words[log->used], &h, sizeof h);
    memcpy(&log->words[log->used + HEADER_WORDS], &words->at[h.at], h.replaced * sizeof *words->at);
    *chain = (fwi_splice_chain){log->used + 1, chain->length + 1};
    log->used += HEADER_WORDS + h.replaced;
}

void fwi_splice_log_revert(const fwi_splice_log *log, fwi_splice_chain chain, fwi_words *words)
{
    header h;
    for (uint32_t place = chain.last; place > 0; place = h.previous) {
        const uint64_t *entry = &log->words[place - 1];
        memcpy(&h, entry, sizeof h);
        fwi_words_splice(words, words,
                         &(fwi_splice){h.at, h.count, h.replaced, entry + HEADER_WORDS});
    }
}

void fwi_words_splice(fwi_words *to, const fwi_words *from, const fwi_splice *splice)
{
    const uint32_t at = splice->at, tail = fwi_words_count(from) - at - splice->replaced;
    if (from && from != to)
        memcpy(to->at, from->at, at * sizeof *to->at);
    if (from)
        memmove(&to->at[at + splice->count], &from->at[at + splice->replaced],
                tail * sizeof *to->at);
    if (splice->count > 0)
        memcpy(&to->at[at], splice->words, splice->count * sizeof *to->at);
    to->count = at + splice->count + tail;
}
