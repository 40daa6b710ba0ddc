/* Writes named fields into one buffer, and arrays as parts. The first failure is kept. */
#ifndef FWI_ENCODER_H
#define FWI_ENCODER_H

#include "base/error.h"
#include "base/keys.h"
#include "codec/bytes.h"
#include "codec/description.h"
#include "codec/planes.h"

typedef struct fwi_encoder {
    const fwi_part_sink *sink;
    fwi_writer fields;
    fw_result result;
    fw_error *error;
} fwi_encoder;

/* The field's value is all that is written until fwi_encode_end() gets the returned mark. */
size_t fwi_encode_begin(fwi_encoder *e, const char *name);
void fwi_encode_end(fwi_encoder *e, size_t mark);

/* These leave out what is zero or NULL. */
void fwi_encode_count(fwi_encoder *e, const char *name, uint32_t value);
void fwi_encode_number(fwi_encoder *e, const char *name, double value);
void fwi_encode_color(fwi_encoder *e, const char *name, const uint8_t color[4]);
void fwi_encode_text(fwi_encoder *e, const char *name, const char *text);
void fwi_encode_keys(fwi_encoder *e, const fwi_key *keys, size_t count, const void *desc);

/* Each of the array's parts is named by the formatted text, a dot and the part's number. */
FWI_PRINTF(5, 6)
void fwi_encode_array(fwi_encoder *e, const fwi_layout *layout, const void *items, size_t count,
                      const char *format, ...);

/* The same for an array that is not held as a whole: `read` gives one part at a time. */
typedef void (*fwi_item_reader)(const void *source, size_t first, size_t count, void *out);
void fwi_encode_streamed_array(fwi_encoder *e, const fwi_layout *layout, fwi_item_reader read,
                               const void *source, size_t count, const char *name);

/* Writes the fields as a part, and frees them. */
fw_result fwi_encode_finish(fwi_encoder *e, const char *name);

#endif
