/* Reads named fields and arrays from untrusted parts. After a failure all reads as zero or NULL. */
#ifndef FWI_DECODER_H
#define FWI_DECODER_H

#include "base/error.h"
#include "base/keys.h"
#include "codec/bytes.h"
#include "codec/description.h"
#include "codec/planes.h"

/* A decoder owns all the memory that the functions below return, unless they say otherwise. */
typedef struct fwi_decoder {
    const fwi_part_source *source;
    const fw_allocator *allocator;
    union fwi_decoded *blocks;
    fw_result result;
    fw_error *error;
} fwi_decoder;

typedef struct fwi_field {
    const char *name; /* NULL if the field is absent */
    fwi_reader value;
} fwi_field;

/* A group of named fields that is being read. */
typedef struct fwi_fields {
    fwi_decoder *decoder;
    const char *what;
    uint32_t count;
    fwi_field fields[128]; /* those not yet taken */
} fwi_fields;

void fwi_decoder_destroy(fwi_decoder *d);

/* Fails with FW_ERROR_FORMAT, unless the decoder has failed before. */
FWI_PRINTF(2, 3) void fwi_decode_refuse(fwi_decoder *d, const char *format, ...);

/* Gives zeroed memory, or NULL for no items. */
void *fwi_decode_alloc(fwi_decoder *d, size_t count, size_t size);

/* A whole part, as the value of a field. */
fwi_field fwi_decode_part(fwi_decoder *d, const char *name);

/* The first gives the number of items in a list, and the second takes its next item. */
uint32_t fwi_decode_length(fwi_decoder *d, fwi_field list, uint32_t most);
fwi_field fwi_decode_item(fwi_decoder *d, fwi_field *list);

/* Reads a field as a group. Closing the group fails if any of its fields was not taken. */
void fwi_decode_open(fwi_decoder *d, fwi_field field, fwi_fields *out);
void fwi_decode_close(const fwi_fields *r);

fwi_field fwi_decode_field(fwi_fields *r, const char *name);
uint32_t fwi_decode_count(fwi_fields *r, const char *name, uint32_t most);
double fwi_decode_number(fwi_fields *r, const char *name);
void fwi_decode_color(fwi_fields *r, const char *name, uint8_t out[4]);
const char *fwi_decode_text(fwi_fields *r, const char *name);

/* Leaves the ranges of numbers and counts to fwi_keys_resolve(). */
void fwi_decode_keys(fwi_fields *r, const fwi_key *keys, size_t count, void *desc);

/* Allocates only after it has checked the sizes of the array's parts. NULL for no items. */
FWI_PRINTF(4, 5)
const void *fwi_decode_array(fwi_decoder *d, const fwi_layout *layout, size_t count,
                             const char *format, ...);

/* The same with room for `spare` more items, in a block that the caller frees. */
void *fwi_decode_own_array(fwi_decoder *d, const fwi_layout *layout, size_t count, size_t spare,
                           const char *name);

/* For an array that is not held as a whole: check the sizes of its parts, and then read each. */
void fwi_decode_check_slices(fwi_decoder *d, const fwi_layout *layout, size_t count,
                             const char *name);
void fwi_decode_slice(fwi_decoder *d, const fwi_layout *layout, const fwi_slice *slice, void *out);

#endif
