/* Opens a model and its companion files. */
#ifndef FWI_MODEL_SOURCE_FILES_H
#define FWI_MODEL_SOURCE_FILES_H

#include <farwood/model_files.h>

#include "io/file.h"

/* Reads a whole file within FW_MAX_MODEL_FILE_BYTES. The caller frees the bytes. */
fw_result fwi_model_read(const char *path, const fw_allocator *allocator,
                         fwi_contents *out_contents, fw_error *error);

/* Likewise, as fwi_text_read() does. */
fw_result fwi_model_read_text(const char *path, const fw_allocator *allocator, char **out_text,
                              fw_error *error);

/* The path of a file that the file `beside` names, which the caller frees. It is tried as written,
 * then without its percent escapes, and then without its folders. NULL when memory runs out. */
char *fwi_model_locate(const char *beside, fwi_span name, const fw_allocator *allocator);

/* Warns of an image that failed to load; the model goes without it. False if memory ran out. */
bool fwi_model_skip_bad_image(const char *model, const fw_load_desc *load, fw_result result,
                              const fw_error *cause);

#endif
