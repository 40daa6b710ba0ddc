#include "io/tiff_tags.h"

/* TIFFGetField's arguments depend on who declared the tag: libtiff, or a host that uses GDAL. */
fwi_tiff_array fwi_tiff_array_of(TIFF *tiff, uint32_t tag, TIFFDataType type)
{
    const fwi_tiff_array none = {NULL, 0};
    const TIFFField *field = TIFFFindField(tiff, tag, TIFF_ANY);
    if (!field || TIFFFieldDataType(field) != type)
        return none;

    void *values = NULL;
    if (!TIFFFieldPassCount(field)) {
        const bool found = type == TIFF_ASCII && TIFFGetField(tiff, tag, &values) && values;
        return found ? (fwi_tiff_array){values, strlen(values)} : none;
    }
    uint32_t long_count = 0;
    uint16_t short_count = 0;
    const int found = TIFFFieldReadCount(field) == TIFF_VARIABLE2
                          ? TIFFGetField(tiff, tag, &long_count, &values)
                          : TIFFGetField(tiff, tag, &short_count, &values);
    return found && values ? (fwi_tiff_array){values, long_count + short_count} : none;
}

fwi_span fwi_tiff_text(TIFF *tiff, uint32_t tag)
{
    const fwi_tiff_array array = fwi_tiff_array_of(tiff, tag, TIFF_ASCII);
    if (array.count == 0)
        return fwi_span_of("");
    const char *text = array.values;
    const char *end = memchr(text, '\0', array.count);
    return (fwi_span){text, end ? (size_t)(end - text) : array.count};
}
