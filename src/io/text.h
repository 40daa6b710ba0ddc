/* Text files in the encodings that editors save. */
#ifndef FWI_TEXT_H
#define FWI_TEXT_H

#include "io/file.h"

/*
 * Reads UTF-8, UTF-16 or Latin-1 into a string of UTF-8 with no byte-order mark, whose lines end
 * in '\n'. The caller frees it.
 */
fw_result fwi_text_read(const fwi_file *file, const fw_allocator *allocator, char **out_text,
                        fw_error *error);

/* The bytes of a file that are decoded at a time, and the most text that they give. */
enum { FWI_TEXT_BYTES = 16384, FWI_TEXT_PIECE = 2 * FWI_TEXT_BYTES };

/* The same text piece by piece, for a file too large to hold. Starts zeroed, but for the file. */
typedef struct fwi_text_stream {
    const fwi_file *file;
    uint64_t taken;    /* bytes read from the file */
    size_t held;       /* of those, the last few, which are not yet decoded */
    uint32_t previous; /* character */
    bool utf16, big_endian;
    uint8_t bytes[FWI_TEXT_BYTES];
} fwi_text_stream;

static inline bool fwi_text_ended(const fwi_text_stream *stream)
{
    return stream->taken == stream->file->size;
}

/* Appends the next piece to the `*length` bytes of `text`, and adds no zero. */
fw_result fwi_text_append(fwi_text_stream *stream, char *text, size_t *length, fw_error *error);

#endif
