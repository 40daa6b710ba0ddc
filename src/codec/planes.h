/* Arrays as planes: the first byte of every item, then the second, and so on. That packs well. */
#ifndef FWI_PLANES_H
#define FWI_PLANES_H

#include "codec/description.h"

/* The items in one part. Slicing spares a large array a second copy, and a huge database row. */
enum { FWI_PLANE_SLICE = 1 << 18 };

typedef char fwi_array_name[32];

typedef struct fwi_slice {
    char name[FWI_MAX_PART_NAME + 1];
    size_t count;
} fwi_slice;

/* The part that starts at item `first` of `count`. */
fwi_slice fwi_slice_at(size_t first, size_t count, const char *array);

typedef struct fwi_layout {
    size_t stride;      /* of an item in memory */
    uint8_t widths[13]; /* bytes of each of an item's leading, adjacent numbers; 0 ends them */
    bool differences;   /* each byte is stored as its difference from the plane's previous byte */
} fwi_layout;

size_t fwi_planes_size(const fwi_layout *layout, size_t count);
void fwi_planes_split(const fwi_layout *layout, const void *items, size_t count, uint8_t *out);

/* Bytes of an item that the layout does not cover are left unchanged. */
void fwi_planes_join(const fwi_layout *layout, const uint8_t *planes, size_t count, void *out);

#endif
