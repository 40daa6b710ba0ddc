/* The calling process and thread. */
#ifndef FWI_OS_PROCESS_H
#define FWI_OS_PROCESS_H

#include "os/file.h"

uint32_t fwi_os_process_id(void);

/* Bytes from the system, which differ even between a process and its fork. At most 256. */
fwi_os_code fwi_os_random(void *out, size_t size);

/* May return early. */
void fwi_os_sleep(uint32_t microseconds);

#endif
