/* What the functions that take a fw_load_desc share. */
#ifndef FWI_LOAD_H
#define FWI_LOAD_H

#include <farwood/io.h>

#include "base/error.h"

/* Checks a loader's arguments, and copies `desc`, which may be NULL. */
fw_result fwi_load_begin(const char *source, const fw_load_desc *desc, fw_load_desc *out_desc,
                         fw_error *error);

FWI_PRINTF(2, 3) void fwi_load_warn(const fw_load_desc *desc, const char *format, ...);

#endif
