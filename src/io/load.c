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

void fwi_load_warn(const fw_load_desc *desc, const char *format, ...)
{
    if (!desc->logger.warn)
        return;
    fw_error text;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text.message, sizeof text.message, format, arguments);
    va_end(arguments);

    fw_error one_line;
    fwi_explain(&one_line, "%s", text.message);
    desc->logger.warn(desc->logger.user, one_line.message);
}
