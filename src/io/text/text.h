/* Text files in the encodings that editors save. */
#ifndef FWI_TEXT_H
#define FWI_TEXT_H

#include "io/file.h"

/*
 * Reads UTF-8, UTF-16 or Windows-1252 into a string of UTF-8 with no byte-order mark, whose lines
 * end in '\n'. The caller frees it.
 */
fw_result fwi_text_read(const fwi_file *file, const fw_allocator *allocator, char **out_text,
                        fw_error *error);

/* The same, from a path. */
fw_result fwi_text_load(const char *path, const fw_allocator *allocator, char **out_text,
                        fw_error *error);

enum {
    FWI_TEXT_BYTES = 16384, /* bytes of a file that are decoded at a time */
    FWI_TEXT_GROWTH = 3,    /* the most bytes of UTF-8 that one such byte gives */
    FWI_TEXT_PIECE = FWI_TEXT_GROWTH * FWI_TEXT_BYTES
};

/* The same text piece by piece, for a file too large to hold. Starts zeroed, but for the file. */
typedef struct fwi_text_stream {
    const fwi_file *file;
    uint64_t taken;       /* bytes decoded so far */
    const char *encoding; /* ICU's name for it; NULL while all has been ASCII */
    bool after_return;    /* the last character was '\r' */
} fwi_text_stream;

static inline bool fwi_text_ended(const fwi_text_stream *stream)
{
    return stream->taken == stream->file->size;
}

/* Appends the next piece to the `*length` bytes of `text`, and adds no zero. */
fw_result fwi_text_append(fwi_text_stream *stream, char *text, size_t *length, fw_error *error);

#endif
