#include "io/trees/tree_labels.h"

#include "base/error.h"
#include "base/hash.h"

enum { SLOTS = 2 * (FW_MAX_ALIASES + 1) };

static bool is_blank_or_control(char c)
{
    return (unsigned char)c <= ' ' || c == '\x7f';
}

/* Trims the text, and makes one space of each run of blanks. The length may exceed the limit. */
static size_t tidy(fwi_span text, char out[FW_MAX_ALIAS_NAME + 3])
{
    size_t length = 0;
    for (size_t i = 0; i < text.length && length <= FW_MAX_ALIAS_NAME; i++) {
        if (is_blank_or_control(text.text[i]))
            continue;
        if (length > 0 && is_blank_or_control(text.text[i - 1]))
            out[length++] = ' ';
        out[length++] = text.text[i];
    }
    out[length] = '\0';
    return length;
}

static uint16_t *find_slot(const fwi_tree_labels *labels, const char *text)
{
    for (uint64_t at = fwi_hash_text(0, text);; at++) {
        uint16_t *slot = &labels->slots[at % SLOTS];
        if (*slot == 0 || strcmp(fwi_tree_label_text(labels, *slot), text) == 0)
            return slot;
    }
}

fw_result fwi_tree_labels_add(fwi_tree_labels *labels, fwi_span text, uint64_t row,
                              const fw_allocator *allocator, uint32_t *out_number, fw_error *cause)
{
    char tidied[FW_MAX_ALIAS_NAME + 3];
    const size_t length = tidy(text, tidied);
    *out_number = 0;
    if (length == 0)
        return FW_OK;
    if (length > FW_MAX_ALIAS_NAME)
        return FWI_FAIL(cause, FW_ERROR_LIMIT, "species: \"%.*s...\" exceeds the limit of %d bytes",
                        FWI_SHOWN(fwi_span_of(tidied)), FW_MAX_ALIAS_NAME);
    if (!labels->slots)
        labels->slots = fwi_alloc_zeroed(allocator, SLOTS * sizeof *labels->slots);
    if (!labels->slots)
        return FWI_NO_MEMORY(cause, "the species");
    uint16_t *slot = find_slot(labels, tidied);
    if (*slot == 0) {
        if (labels->count == FW_MAX_ALIASES)
            return FWI_FAIL(cause, FW_ERROR_LIMIT, "exceeds the limit of %d different species",
                            FW_MAX_ALIASES);
        if (!fwi_reserve(allocator, &labels->labels,
                         (labels->count + 1) * sizeof(fwi_tree_label)) ||
            !fwi_reserve(allocator, &labels->texts, labels->text_bytes + length + 1))
            return FWI_NO_MEMORY(cause, "the species");
        *slot = (uint16_t)++labels->count;
        *fwi_tree_label_at(labels, *slot) =
            (fwi_tree_label){.text_at = labels->text_bytes, .first_row = row};
        memcpy((char *)labels->texts.data + labels->text_bytes, tidied, length + 1);
        labels->text_bytes += length + 1;
    }
    *out_number = *slot;
    return FW_OK;
}

void fwi_tree_labels_free(const fwi_tree_labels *labels, const fw_allocator *allocator)
{
    fwi_free(*allocator, labels->labels.data);
    fwi_free(*allocator, labels->texts.data);
    fwi_free(*allocator, labels->slots);
}
