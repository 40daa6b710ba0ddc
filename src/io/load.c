#include "io/load.h"

#include "base/memory.h"

fw_result fwi_load_begin(const char *source, const fw_load_desc *desc, fw_load_desc *out_desc,
                         fw_error *error)
{
    *out_desc = desc ? *desc : (fw_load_desc){0};
    if (!source || !*source)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the name of what to load is empty");
    if (!fwi_allocator_is_valid(&out_desc->allocator))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "an allocator needs both allocate and release, or neither");
    for (uint32_t i = 0; i < out_desc->override_count; i++)
        if (!out_desc->overrides || !out_desc->overrides[i])
            return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "override %u is NULL", i);
    return FW_OK;
}
