#include "codec/decoder.h"

/* Comes before each block that the decoder owns. */
typedef union fwi_decoded {
    union fwi_decoded *next;
    max_align_t alignment;
} header;

void fwi_decoder_destroy(fwi_decoder *d)
{
    while (d->blocks) {
        header *block = d->blocks;
        d->blocks = block->next;
        fwi_free(*d->allocator, block);
    }
}

void fwi_decode_refuse(fwi_decoder *d, const char *format, ...)
{
    if (d->result != FW_OK)
        return;
    char cause[900];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);

    /* The cause may quote any bytes, but a message must be UTF-8. */
    for (char *c = cause; *c; c++)
        if ((unsigned char)*c > '~')
            *c = '?';
    d->result = FWI_FAIL(d->error, FW_ERROR_FORMAT,
                         "the world's description is damaged or from a later release: %s", cause);
}

static void *allocate(fwi_decoder *d, size_t count, size_t size, size_t extra)
{
    if (d->result != FW_OK || count == 0)
        return NULL;
    void *block =
        count <= (SIZE_MAX - extra) / size ? fwi_alloc(d->allocator, extra + count * size) : NULL;
    if (!block)
        d->result = FWI_NO_MEMORY(d->error, "the description");
    return block;
}

static void *allocate_owned(fwi_decoder *d, size_t count, size_t size)
{
    header *block = allocate(d, count, size, sizeof *block);
    if (!block)
        return NULL;
    block->next = d->blocks;
    d->blocks = block;
    return block + 1;
}

void *fwi_decode_alloc(fwi_decoder *d, size_t count, size_t size)
{
    void *items = allocate_owned(d, count, size);
    return items ? memset(items, 0, count * size) : NULL;
}

static uint64_t size_of_part(fwi_decoder *d, const char *name)
{
    uint64_t size = 0;
    if (d->result == FW_OK)
        d->result = d->source->size(d->source->user, name, &size, d->error);
    return d->result == FW_OK ? size : 0;
}

fwi_field fwi_decode_part(fwi_decoder *d, const char *name)
{
    const uint64_t size = size_of_part(d, name);
    if (size == 0 || size > FWI_MAX_PART_BYTES)
        fwi_decode_refuse(d, "part %s has %llu bytes, but must have from 1 to %d", name,
                          (unsigned long long)size, FWI_MAX_PART_BYTES);
    uint8_t *bytes = allocate_owned(d, (size_t)size, 1);
    if (bytes)
        d->result = d->source->read(d->source->user, name, bytes, (size_t)size, d->error);
    return d->result == FW_OK ? (fwi_field){name, {bytes, (size_t)size, false}} : (fwi_field){0};
}

static fwi_field next_field(fwi_decoder *d, fwi_field *from)
{
    const char *name = fwi_get_text(&from->value);
    const size_t size = (size_t)fwi_get_fixed(&from->value, 4);
    const uint8_t *bytes = fwi_get_bytes(&from->value, size);
    if (from->value.failed)
        fwi_decode_refuse(d, "%s is cut short", from->name);
    return d->result == FW_OK ? (fwi_field){name, {bytes, size, false}} : (fwi_field){0};
}

fwi_field fwi_decode_item(fwi_decoder *d, fwi_field *list)
{
    fwi_field item = next_field(d, list);
    if (item.name && *item.name)
        fwi_decode_refuse(d, "%s has the unknown field \"%.80s\"", list->name, item.name);
    item.name = list->name;
    return item;
}

uint32_t fwi_decode_length(fwi_decoder *d, fwi_field list, uint32_t most)
{
    uint32_t count = 0;
    for (; list.value.left && d->result == FW_OK; count++)
        fwi_decode_item(d, &list);
    if (count > most)
        fwi_decode_refuse(d, "%s has %u items; the limit is %u", list.name, count, most);
    return d->result == FW_OK ? count : 0;
}

void fwi_decode_open(fwi_decoder *d, fwi_field field, fwi_fields *out)
{
    out->decoder = d;
    out->what = field.name;
    for (out->count = 0; field.value.left && d->result == FW_OK;) {
        if (out->count < FWI_COUNT(out->fields))
            out->fields[out->count++] = next_field(d, &field);
        else
            fwi_decode_refuse(d, "%s has over %u fields", field.name, out->count);
    }
}

void fwi_decode_close(const fwi_fields *r)
{
    if (r->count > 0)
        fwi_decode_refuse(r->decoder, "%s has the unknown or repeated field \"%.80s\"", r->what,
                          r->fields[0].name);
}

fwi_field fwi_decode_field(fwi_fields *r, const char *name)
{
    for (uint32_t i = 0; i < r->count && r->decoder->result == FW_OK; i++) {
        const fwi_field field = r->fields[i];
        if (strcmp(field.name, name) == 0) {
            r->fields[i] = r->fields[--r->count];
            return field;
        }
    }
    return (fwi_field){0};
}

/* Gives an absent field unless the value has that size. */
static fwi_field sized_field(fwi_fields *r, const char *name, size_t size)
{
    const fwi_field field = fwi_decode_field(r, name);
    if (!field.name || field.value.left == size)
        return field;
    fwi_decode_refuse(r->decoder, "%s in %s has %zu bytes, not %zu", name, r->what,
                      field.value.left, size);
    return (fwi_field){0};
}

static uint64_t fixed_field(fwi_fields *r, const char *name, size_t size)
{
    fwi_field field = sized_field(r, name, size);
    return fwi_get_fixed(&field.value, size);
}

uint32_t fwi_decode_count(fwi_fields *r, const char *name, uint32_t most)
{
    const uint32_t value = (uint32_t)fixed_field(r, name, sizeof value);
    if (value <= most)
        return value;
    fwi_decode_refuse(r->decoder, "%s in %s is %u; the limit is %u", name, r->what, value, most);
    return 0;
}

static fw_level level_field(fwi_fields *r, const char *name)
{
    fwi_field field = sized_field(r, name, sizeof(double));
    return (fw_level){field.name != NULL, fwi_get_double(&field.value)};
}

double fwi_decode_number(fwi_fields *r, const char *name)
{
    return level_field(r, name).height;
}

void fwi_decode_color(fwi_fields *r, const char *name, uint8_t out[4])
{
    const uint64_t bits = fixed_field(r, name, 4);
    for (int i = 0; i < 4; i++)
        out[i] = (uint8_t)(bits >> 8 * i);
}

const char *fwi_decode_text(fwi_fields *r, const char *name)
{
    fwi_field field = fwi_decode_field(r, name);
    if (!field.name)
        return NULL;
    const char *text = fwi_get_text(&field.value);
    if (field.value.failed || field.value.left)
        fwi_decode_refuse(r->decoder, "%s in %s is not a text", name, r->what);
    return text;
}

static int choice_field(fwi_fields *r, const fwi_key *key)
{
    const char *text = fwi_decode_text(r, key->name);
    if (!text)
        return 0;
    for (int i = 0; key->choices[i]; i++)
        if (strcmp(key->choices[i], text) == 0)
            return i;
    fwi_decode_refuse(r->decoder, "%s in %s is the unknown \"%.80s\"", key->name, r->what, text);
    return 0;
}

static void light_field(fwi_fields *r, const char *name, uint8_t out[3])
{
    const uint32_t bits = fwi_decode_count(r, name, 0xffffff);
    for (int i = 0; i < 3; i++)
        out[i] = (uint8_t)(bits >> 8 * i);
}

static void decode_key(fwi_fields *r, const fwi_key *key, void *field)
{
    switch (key->type) {
    case FWI_KEY_NUMBER:
        *(double *)field = fwi_decode_number(r, key->name);
        break;
    case FWI_KEY_COUNT:
        *(uint32_t *)field = fwi_decode_count(r, key->name, UINT32_MAX);
        break;
    case FWI_KEY_SEED:
        *(uint64_t *)field = fixed_field(r, key->name, sizeof(uint64_t));
        break;
    case FWI_KEY_LEVEL:
        *(fw_level *)field = level_field(r, key->name);
        break;
    case FWI_KEY_CHOICE:
        *(int *)field = choice_field(r, key);
        break;
    case FWI_KEY_FLAG:
        *(bool *)field = sized_field(r, key->name, 0).name != NULL;
        break;
    case FWI_KEY_LIGHT:
        light_field(r, key->name, field);
        break;
    case FWI_KEY_COLOR:
        fwi_decode_color(r, key->name, field);
        break;
    case FWI_KEY_TEXT:
        *(const char **)field = fwi_decode_text(r, key->name);
        break;
    case FWI_KEY_IMAGE:
    case FWI_KEY_VOXELS:
        break; /* only the caller can name their arrays */
    }
}

void fwi_decode_keys(fwi_fields *r, const fwi_key *keys, size_t count, void *desc)
{
    for (const fwi_key *key = keys; key < keys + count; key++)
        decode_key(r, key, (char *)desc + key->offset);
}

void fwi_decode_check_slices(fwi_decoder *d, const fwi_layout *layout, size_t count,
                             const char *name)
{
    for (size_t first = 0; d->result == FW_OK && first < count; first += FWI_PLANE_SLICE) {
        const fwi_slice slice = fwi_slice_at(first, count, name);
        const uint64_t size = size_of_part(d, slice.name);
        if (size != fwi_planes_size(layout, slice.count))
            fwi_decode_refuse(d, "part %s has %llu bytes, not %zu", slice.name,
                              (unsigned long long)size, fwi_planes_size(layout, slice.count));
    }
}

void fwi_decode_slice(fwi_decoder *d, const fwi_layout *layout, const fwi_slice *slice, void *out)
{
    uint8_t *planes = allocate(d, slice->count, layout->stride, 0);
    if (planes)
        d->result = d->source->read(d->source->user, slice->name, planes,
                                    fwi_planes_size(layout, slice->count), d->error);
    if (d->result == FW_OK)
        fwi_planes_join(layout, planes, slice->count, out);
    fwi_free(*d->allocator, planes);
}

static void read_slices(fwi_decoder *d, const fwi_layout *layout, size_t count, const char *name,
                        char *out)
{
    for (size_t first = 0; d->result == FW_OK && first < count; first += FWI_PLANE_SLICE) {
        const fwi_slice slice = fwi_slice_at(first, count, name);
        fwi_decode_slice(d, layout, &slice, out + first * layout->stride);
    }
}

const void *fwi_decode_array(fwi_decoder *d, const fwi_layout *layout, size_t count,
                             const char *format, ...)
{
    fwi_array_name name;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);

    fwi_decode_check_slices(d, layout, count, name);
    void *items = allocate_owned(d, count, layout->stride);
    read_slices(d, layout, count, name, items);
    return d->result == FW_OK ? items : NULL;
}

void *fwi_decode_own_array(fwi_decoder *d, const fwi_layout *layout, size_t count, size_t spare,
                           const char *name)
{
    fwi_decode_check_slices(d, layout, count, name);
    void *items = allocate(d, count + spare, layout->stride, 0);
    read_slices(d, layout, count, name, items);
    return items;
}
