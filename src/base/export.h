#ifndef FWI_EXPORT_H
#define FWI_EXPORT_H

#include <farwood/base.h>

/* For what Farwood's other libraries call in the core. It is no part of the public API. */
#define FWI_EXPORT FW_API

#endif
