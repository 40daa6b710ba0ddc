/* Text files in the encodings that editors save. */
#ifndef FWI_TEXT_H
#define FWI_TEXT_H

#include "io/file.h"

/*
 * Reads UTF-8, UTF-16 or Latin-1 into a string of UTF-8 with no byte-order mark, whose lines end
 * in '\n'. The caller frees it.
 */
fw_result fwi_text_read(const fwi_file *file, const fw_allocator *allocator, char **out_text,
                        fw_error *error);

#endif
