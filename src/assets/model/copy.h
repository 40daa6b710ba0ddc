/* The last step for every model, built in or the host's: one block, complete and measured. */
#ifndef FWI_MODEL_COPY_H
#define FWI_MODEL_COPY_H

#include "assets/model/model.h"

static inline fw_vec3 fwi_widen(const float a[3])
{
    return (fw_vec3){a[0], a[1], a[2]};
}

/* `from` must be valid. `foot` becomes the origin and `height` 1. NULL when out of memory. */
fwi_model *fwi_model_copy(const fw_allocator *allocator, const fw_model *from, fw_vec3 foot,
                          double height);

/* `from` must be valid and complete. Its vertices keep their bits and their order. */
fwi_model *fwi_model_clone(const fw_allocator *allocator, const fw_model *from);

#endif
