/* The texels of a record of paint as bytes. A material is named where the record first uses it. */
#ifndef FWI_BLENDS_H
#define FWI_BLENDS_H

#include "codec/bytes.h"
#include "world/materials/blend.h"
#include "world/materials/material_table.h"

/* The materials that a record has named so far. Start each record with a `count` of 0. */
typedef struct fwi_named_materials {
    uint32_t count;
    uint8_t ids[FW_MAX_WORLD_MATERIALS];
    const char
        *lacking[FW_MAX_WORLD_MATERIALS]; /* when reading: NULL, or a name that the world lacks */
} fwi_named_materials;

void fwi_blend_write(const fwi_material_table *materials, fwi_blend blend,
                     fwi_named_materials *named, fwi_writer *out);

/* Malformed bytes fail the reader. The first material stands in for any that the world lacks. */
fwi_blend fwi_blend_read(const fwi_material_table *materials, fwi_named_materials *named,
                         fwi_reader *in);

#endif
