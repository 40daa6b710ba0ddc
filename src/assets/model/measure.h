/* How a model looks from so far away that only its colour and its cover are left. */
#ifndef FWI_MEASURE_H
#define FWI_MEASURE_H

#include "assets/model/model.h"

/* Sets `color`, `top_area` and `side_area` from one tier. False when out of memory. */
bool fwi_model_measure(const fw_allocator *allocator, fwi_model *model, uint32_t tier);

#endif
