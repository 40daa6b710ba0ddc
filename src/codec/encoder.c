#include "codec/encoder.h"

enum { LENGTH_BYTES = 4 };

size_t fwi_encode_begin(fwi_encoder *e, const char *name)
{
    fwi_put_text(&e->fields, name);
    fwi_put_fixed(&e->fields, 0, LENGTH_BYTES);
    return e->fields.size;
}

void fwi_encode_end(fwi_encoder *e, size_t mark)
{
    const size_t end = e->fields.size;
    if (e->fields.failed)
        return;
    e->fields.size = mark - LENGTH_BYTES;
    fwi_put_fixed(&e->fields, end - mark, LENGTH_BYTES);
    e->fields.size = end;
}

static void put_field(fwi_encoder *e, const char *name, uint64_t value, size_t size)
{
    const size_t mark = fwi_encode_begin(e, name);
    fwi_put_fixed(&e->fields, value, size);
    fwi_encode_end(e, mark);
}

static uint64_t bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

void fwi_encode_count(fwi_encoder *e, const char *name, uint32_t value)
{
    if (value)
        put_field(e, name, value, sizeof value);
}

void fwi_encode_number(fwi_encoder *e, const char *name, double value)
{
    if (bits_of(value))
        put_field(e, name, bits_of(value), sizeof value);
}

void fwi_encode_color(fwi_encoder *e, const char *name, const uint8_t color[4])
{
    fwi_encode_count(e, name, (uint32_t)fwi_get_fixed(&(fwi_reader){color, 4, false}, 4));
}

void fwi_encode_text(fwi_encoder *e, const char *name, const char *text)
{
    if (!text)
        return;
    const size_t mark = fwi_encode_begin(e, name);
    fwi_put_text(&e->fields, text);
    fwi_encode_end(e, mark);
}

static void encode_key(fwi_encoder *e, const fwi_key *key, const void *field)
{
    switch (key->type) {
    case FWI_KEY_NUMBER:
        fwi_encode_number(e, key->name, *(const double *)field);
        break;
    case FWI_KEY_COUNT:
        fwi_encode_count(e, key->name, *(const uint32_t *)field);
        break;
    case FWI_KEY_SEED:
        if (*(const uint64_t *)field)
            put_field(e, key->name, *(const uint64_t *)field, sizeof(uint64_t));
        break;
    case FWI_KEY_LEVEL:
        if (((const fw_level *)field)->enabled)
            put_field(e, key->name, bits_of(((const fw_level *)field)->height), sizeof(double));
        break;
    case FWI_KEY_CHOICE:
        if (*(const int *)field)
            fwi_encode_text(e, key->name, key->choices[*(const int *)field]);
        break;
    case FWI_KEY_FLAG:
        if (*(const bool *)field)
            put_field(e, key->name, 0, 0);
        break;
    case FWI_KEY_LIGHT:
        fwi_encode_count(e, key->name, (uint32_t)fwi_get_fixed(&(fwi_reader){field, 3, false}, 3));
        break;
    case FWI_KEY_COLOR:
        fwi_encode_color(e, key->name, field);
        break;
    case FWI_KEY_TEXT:
        fwi_encode_text(e, key->name, *(const char *const *)field);
        break;
    case FWI_KEY_IMAGE:
    case FWI_KEY_VOXELS:
        break; /* only the caller can name their arrays */
    }
}

void fwi_encode_keys(fwi_encoder *e, const fwi_key *keys, size_t count, const void *desc)
{
    for (const fwi_key *key = keys; key < keys + count; key++)
        encode_key(e, key, (const char *)desc + key->offset);
}

static void encode_slice(fwi_encoder *e, const fwi_layout *layout, const void *items,
                         const fwi_slice *slice)
{
    const size_t size = fwi_planes_size(layout, slice->count);
    uint8_t *planes = fwi_alloc(e->fields.allocator, size);
    if (!planes) {
        e->result = FWI_NO_MEMORY(e->error, "the description");
        return;
    }
    fwi_planes_split(layout, items, slice->count, planes);
    e->result = e->sink->write(e->sink->user, slice->name, planes, size, e->error);
    fwi_free(*e->fields.allocator, planes);
}

void fwi_encode_array(fwi_encoder *e, const fwi_layout *layout, const void *items, size_t count,
                      const char *format, ...)
{
    if (e->result != FW_OK || count == 0)
        return;
    fwi_array_name name;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);

    for (size_t first = 0; e->result == FW_OK && first < count; first += FWI_PLANE_SLICE) {
        const fwi_slice slice = fwi_slice_at(first, count, name);
        encode_slice(e, layout, (const char *)items + first * layout->stride, &slice);
    }
}

void fwi_encode_streamed_array(fwi_encoder *e, const fwi_layout *layout, fwi_item_reader read,
                               const void *source, size_t count, const char *name)
{
    void *items =
        fwi_alloc(e->fields.allocator, fwi_slice_at(0, count, name).count * layout->stride);
    if (!items && e->result == FW_OK)
        e->result = FWI_NO_MEMORY(e->error, "the description");
    for (size_t first = 0; e->result == FW_OK && first < count; first += FWI_PLANE_SLICE) {
        const fwi_slice slice = fwi_slice_at(first, count, name);
        read(source, first, slice.count, items);
        encode_slice(e, layout, items, &slice);
    }
    fwi_free(*e->fields.allocator, items);
}

fw_result fwi_encode_finish(fwi_encoder *e, const char *name)
{
    const fwi_writer *w = &e->fields;
    if (e->result == FW_OK && w->failed)
        e->result = FWI_NO_MEMORY(e->error, "the description");
    if (e->result == FW_OK && w->size > FWI_MAX_PART_BYTES)
        e->result = FWI_FAIL(e->error, FW_ERROR_LIMIT,
                             "the names and settings of the world take %zu bytes; the limit is %d",
                             w->size, FWI_MAX_PART_BYTES);
    if (e->result == FW_OK)
        e->result = e->sink->write(e->sink->user, name, w->buffer.data, w->size, e->error);
    fwi_free(*w->allocator, w->buffer.data);
    return e->result;
}
