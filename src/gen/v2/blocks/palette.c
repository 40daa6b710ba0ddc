#include "gen/v2/blocks/palette.h"

void fwi_palette_init(fwi_palette *palette, const fwi_block_context *context)
{
    const fw_registry *registry = context->registry;
    palette->types = registry->types;
    for (uint32_t i = 0; i < FWI_BUILTIN_COUNT; i++) {
        (void)context->parse(registry, fw_builtin_block(i)->name, &palette->ids[i], NULL);
        const uint16_t wet = registry->types[palette->ids[i]].waterlogged;
        palette->in_water[i] = wet == FW_NO_BLOCK ? palette->ids[i] : wet;
    }
    palette->lip = fw_liquid_block(registry, FWI_WATER, FW_SOURCE_LEVEL - 1, false);
    palette->fall = fw_liquid_block(registry, FWI_WATER, FW_SOURCE_LEVEL, true);
}

fw_result fwi_find_named_block(const fwi_block_context *context, const char *name,
                               const char *table, const char *row, const char *key,
                               uint16_t *out_block, fw_error *error)
{
    fw_error cause;
    if (context->parse(context->registry, name, out_block, &cause) == FW_OK)
        return FW_OK;
    return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "%s.%s.%s: %.300s", table, row, key,
                    cause.message);
}
