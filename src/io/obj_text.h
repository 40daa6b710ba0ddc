/* The text of an OBJ or MTL file, in the one form that assimp reads without a silent mistake. */
#ifndef FWI_OBJ_TEXT_H
#define FWI_OBJ_TEXT_H

#include "io/file.h"

/* The caller has bounded the size, and frees the bytes. There is at least one. */
fw_result fwi_obj_text_read(const fwi_file *file, const fw_allocator *allocator,
                            fwi_contents *out_contents, fw_error *error);

#endif
