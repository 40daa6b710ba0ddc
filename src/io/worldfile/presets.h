/* The world files that are built into the library. Each starts from an all-zero description. */
#ifndef FWI_PRESETS_H
#define FWI_PRESETS_H

#include "io/text/span.h"

typedef struct fwi_preset {
    const char *name;
    const char *text;
} fwi_preset;

/* NULL if there is none of that name. */
const fwi_preset *fwi_preset_find(fwi_span name);

const fwi_preset *fwi_preset_nearest(fwi_span name);

const fwi_preset *fwi_preset_default(void);

#endif
