/* docs/formats/save.md specifies these bytes. */
#include "codec/blends.h"

void fwi_blend_write(const fwi_material_table *materials, fwi_blend blend,
                     fwi_named_materials *named, fwi_writer *out)
{
    const int layers = fwi_blend_weight(blend, 1) ? 2 : 1;
    for (int layer = 0; layer < layers; layer++) {
        const uint32_t id = fwi_blend_material(blend, layer);
        uint32_t number = 0;
        while (number < named->count && named->ids[number] != id)
            number++;
        fwi_put_count(out, 2 * number + (layer + 1 < layers));
        if (number == named->count) {
            named->ids[named->count++] = (uint8_t)id;
            fwi_put_text(out, materials->names[id]);
        }
        fwi_put_fixed(out, fwi_blend_weight(blend, layer), 1);
    }
}

static void read_material_name(const fwi_material_table *materials, fwi_named_materials *named,
                               fwi_reader *in)
{
    const char *name = fwi_get_text(in);
    const uint32_t id = fwi_materials_find(materials, name);
    for (uint32_t i = 0; i < named->count; i++)
        in->failed |= !named->lacking[i] && named->ids[i] == id;
    in->failed |= !*name || named->count == FW_MAX_WORLD_MATERIALS;
    if (in->failed)
        return;
    named->lacking[named->count] = id == FWI_NO_MATERIAL ? name : NULL;
    named->ids[named->count++] = id == FWI_NO_MATERIAL ? 0 : (uint8_t)id;
}

fwi_blend fwi_blend_read(const fwi_material_table *materials, fwi_named_materials *named,
                         fwi_reader *in)
{
    fwi_blend numbered = 0;
    bool has_more = true;
    for (int layer = 0; layer < 2 && has_more; layer++) {
        const uint32_t head = (uint32_t)fwi_get_count(in, 2 * named->count + (layer == 0));
        if (head / 2 == named->count)
            read_material_name(materials, named, in);
        numbered |= (head / 2 | (uint32_t)fwi_get_fixed(in, 1) << 8) << 16 * layer;
        has_more = head & 1;
    }
    in->failed |= has_more || !fwi_blend_is_valid(numbered, named->count);
    if (in->failed)
        return 0;
    const uint32_t a = named->ids[fwi_blend_material(numbered, 0)];
    const uint32_t b = named->ids[fwi_blend_material(numbered, 1)];
    return a == b
               ? fwi_blend_of(a, fwi_blend_total(numbered), 0, 0)
               : fwi_blend_of(a, fwi_blend_weight(numbered, 0), b, fwi_blend_weight(numbered, 1));
}
