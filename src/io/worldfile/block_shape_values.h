/* The values of block.NAME.shape and block.NAME.boxes: a list of boxes, or a model's file. */
#ifndef FWI_BLOCK_SHAPE_VALUES_H
#define FWI_BLOCK_SHAPE_VALUES_H

#include <farwood/blocks.h>
#include <farwood/model_files.h>

#include "io/text/span.h"

/* Whether a value starts as a list of numbers does, and is not the name of a model's file. */
bool fwi_names_boxes(fwi_span value);
bool fwi_names_model(fwi_span value);

/* Six numbers or fractions for each box: its lowest corner, and then its highest. */
bool fwi_boxes_parse(fwi_span value, fw_shape_box out[FW_MAX_SHAPE_BOXES], uint32_t *out_count,
                     fw_error *cause);

/* Starts zeroed. A .vox file becomes triangles in `memory`, and any other stays in `file`. */
typedef struct fwi_block_model_file {
    fw_model_file *file;
    void *memory;
} fwi_block_model_file;

/* Free `owner` even after a failure. */
fw_result fwi_block_model_load(const char *path, const fw_load_desc *desc,
                               fwi_block_model_file *owner, const fw_model **out_model,
                               fw_error *error);

void fwi_block_model_free(fwi_block_model_file *owner, const fw_allocator *allocator);

#endif
