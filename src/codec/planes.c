#include "codec/planes.h"

#include <stdio.h>

fwi_slice fwi_slice_at(size_t first, size_t count, const char *array)
{
    fwi_slice slice = {.count = count - first < FWI_PLANE_SLICE ? count - first : FWI_PLANE_SLICE};
    (void)snprintf(slice.name, sizeof slice.name, "%.31s.%u", array,
                   (unsigned)(first / FWI_PLANE_SLICE));
    return slice;
}

/* Where in an item the byte of a plane lies. The planes of a number go from its lowest byte up. */
static size_t place_of(const fwi_layout *layout, size_t plane)
{
    const uint16_t one = 1;
    if (*(const uint8_t *)&one)
        return plane;
    size_t start = 0;
    const uint8_t *width = layout->widths;
    while (plane >= start + *width)
        start += *width++;
    return start + *width - 1 - (plane - start);
}

size_t fwi_planes_size(const fwi_layout *layout, size_t count)
{
    size_t size = 0;
    for (const uint8_t *width = layout->widths; *width; width++)
        size += *width;
    return size * count;
}

void fwi_planes_split(const fwi_layout *layout, const void *items, size_t count, uint8_t *out)
{
    const size_t stride = layout->stride;
    const uint8_t mask = layout->differences ? 255 : 0;
    for (size_t plane = 0; plane < fwi_planes_size(layout, 1); plane++) {
        const uint8_t *from = (const uint8_t *)items + place_of(layout, plane);
        uint8_t before = 0;
        for (size_t i = 0; i < count; i++) {
            const uint8_t byte = from[i * stride];
            *out++ = (uint8_t)(byte - (before & mask));
            before = byte;
        }
    }
}

void fwi_planes_join(const fwi_layout *layout, const uint8_t *planes, size_t count, void *out)
{
    const size_t stride = layout->stride;
    const uint8_t mask = layout->differences ? 255 : 0;
    for (size_t plane = 0; plane < fwi_planes_size(layout, 1); plane++) {
        uint8_t *to = (uint8_t *)out + place_of(layout, plane);
        uint8_t before = 0;
        for (size_t i = 0; i < count; i++)
            to[i * stride] = before = (uint8_t)(*planes++ + (before & mask));
    }
}
