/* Output files. */
#ifndef FWI_OUTPUT_H
#define FWI_OUTPUT_H

#include <farwood/base.h>

/* Replaces a regular file whole or not at all. Writes straight into a device, pipe or link. */
fw_result fwi_output_write(const char *path, const void *bytes, size_t size, fw_error *error);

#endif
