/* The calling process and thread. */
#ifndef FWI_OS_PROCESS_H
#define FWI_OS_PROCESS_H

#include <stdint.h>

uint32_t fwi_os_process_id(void);

/* May return early. */
void fwi_os_sleep(uint32_t microseconds);

#endif
