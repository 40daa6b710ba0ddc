/* The different texts that a tree list gives as species, numbered from 1 as they first appear. */
#ifndef FWI_TREE_LABELS_H
#define FWI_TREE_LABELS_H

#include <farwood/trees.h>

#include "base/memory.h"
#include "io/text/span.h"

typedef struct fwi_tree_label {
    size_t text_at;
    uint64_t first_row;      /* a line of a CSV file, or a feature's number */
    uint32_t species, alias; /* as in fw_listed_tree, once species_matching.c has chosen them */
} fwi_tree_label;

/* Starts zeroed. */
typedef struct fwi_tree_labels {
    fwi_buffer labels, texts;
    size_t text_bytes;
    uint32_t count;
    uint16_t *slots; /* labels by the hash of their texts */
} fwi_tree_labels;

/* Finds or adds the label for `text`, with its blanks tidied. An empty text has the number 0. */
fw_result fwi_tree_labels_add(fwi_tree_labels *labels, fwi_span text, uint64_t row,
                              const fw_allocator *allocator, uint32_t *out_number, fw_error *cause);

static inline fwi_tree_label *fwi_tree_label_at(const fwi_tree_labels *labels, uint32_t number)
{
    return (fwi_tree_label *)labels->labels.data + number - 1;
}

/* The text stays valid until the next label is added. */
static inline const char *fwi_tree_label_text(const fwi_tree_labels *labels, uint32_t number)
{
    return (const char *)labels->texts.data + fwi_tree_label_at(labels, number)->text_at;
}

void fwi_tree_labels_free(const fwi_tree_labels *labels, const fw_allocator *allocator);

#endif
