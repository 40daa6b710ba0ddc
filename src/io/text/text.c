/* ICU recognises and decodes the encoding. */
#include "io/text/text.h"

#include "base/error.h"
#include "base/memory.h"

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/ustring.h>

enum { BYTE_ORDER_MARK = 0xfeff, NO_BREAK_SPACE = 0xa0, DOS_END_OF_FILE = 0x1a };

/* Up to this confidence, out of 100, ICU has seen at most one stray byte that suggests Unicode. */
enum { WEAK_EVIDENCE = 20 };

/*
 * ICU's guesses among code pages are passed over. They rest on the letter counts of prose, and in
 * a table of numbers they are often wrong, even for German and French.
 */
static const char *detect_encoding(const char *bytes, size_t size, UErrorCode *status)
{
    const char *encoding = "windows-1252";
    UCharsetDetector *detector = ucsdet_open(status);
    ucsdet_setText(detector, bytes, (int32_t)size, status);
    int32_t count = 0;
    const UCharsetMatch **best_first = ucsdet_detectAll(detector, &count, status);
    for (int32_t i = count - 1; U_SUCCESS(*status) && i >= 0; i--) {
        const char *name = ucsdet_getName(best_first[i], status); /* a constant of ICU's */
        if (strncmp(name, "UTF", 3) == 0 &&
            ucsdet_getConfidence(best_first[i], status) > WEAK_EVIDENCE)
            encoding = name;
    }
    ucsdet_close(detector);
    if (*status == U_INVALID_CHAR_FOUND) /* ICU had no guess at all. */
        *status = U_ZERO_ERROR;
    return encoding;
}

static bool is_ascii(const char *bytes, size_t size)
{
    bool ascii = true;
    for (size_t i = 0; i < size; i++)
        ascii &= (signed char)bytes[i] > 0;
    return ascii;
}

/* Returns the number of units. A character that is cut short is left for the next piece. */
static int32_t decode(fwi_text_stream *stream, const char *bytes, size_t size,
                      UChar out[FWI_TEXT_BYTES], UErrorCode *status)
{
    UConverter *converter = ucnv_open(stream->encoding ? stream->encoding : "UTF-8", status);
    const bool is_last = stream->taken + size == stream->file->size;
    UChar *end = out;
    ucnv_toUnicode(converter, &end, out + FWI_TEXT_BYTES, &bytes, bytes + size, NULL,
                   (UBool)is_last, status);
    if (U_SUCCESS(*status))
        stream->taken += size - (size_t)ucnv_toUCountPending(converter, status);
    ucnv_close(converter);
    return (int32_t)(end - out);
}

/* Makes every line end in '\n', and drops what editors do not show. Returns the new count. */
static int32_t normalise(fwi_text_stream *stream, UChar *units, int32_t count)
{
    int32_t kept = 0;
    bool after_return = stream->after_return;
    for (int32_t i = 0; i < count; i++) {
        const UChar unit = units[i];
        if (unit != BYTE_ORDER_MARK && unit != DOS_END_OF_FILE && !(unit == '\n' && after_return))
            units[kept++] = unit == '\r' ? u'\n' : unit == NO_BREAK_SPACE ? u' ' : unit;
        after_return = unit == '\r';
    }
    stream->after_return = after_return;
    return kept;
}

fw_result fwi_text_append(fwi_text_stream *stream, char *text, size_t *length, fw_error *error)
{
    /* The detector sees the next piece too, since this one may end within its only accent. */
    char bytes[2 * FWI_TEXT_BYTES];
    const fwi_file *file = stream->file;
    const uint64_t left = file->size - stream->taken;
    const size_t sample = left < sizeof bytes ? (size_t)left : sizeof bytes;
    const size_t size = sample < FWI_TEXT_BYTES ? sample : FWI_TEXT_BYTES;
    const fw_result result = fwi_file_read_at(file, stream->taken, bytes, sample, error);
    if (result != FW_OK)
        return result;

    UErrorCode status = U_ZERO_ERROR;
    if (!stream->encoding && !is_ascii(bytes, size))
        stream->encoding = detect_encoding(bytes, sample, &status);
    UChar units[FWI_TEXT_BYTES] = {0};
    const int32_t count = normalise(stream, units, decode(stream, bytes, size, units, &status));
    int32_t added = 0;
    u_strToUTF8(text + *length, (int32_t)(FWI_TEXT_GROWTH * size), &added, units, count, &status);
    if (U_FAILURE(status))
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: cannot decode the text: %s", file->path,
                        u_errorName(status));
    if (memchr(text + *length, '\0', (size_t)added))
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: is not text: it holds a zero character",
                        file->path);
    *length += (size_t)added;
    return FW_OK;
}

fw_result fwi_text_read(const fwi_file *file, const fw_allocator *allocator, char **out_text,
                        fw_error *error)
{
    char *text = fwi_alloc(allocator, FWI_TEXT_GROWTH * (size_t)file->size + 1);
    if (!text)
        return FWI_NO_MEMORY(error, file->path);
    fwi_text_stream stream = {.file = file};
    size_t length = 0;
    fw_result result = FW_OK;
    while (result == FW_OK && !fwi_text_ended(&stream))
        result = fwi_text_append(&stream, text, &length, error);
    text[length] = '\0';

    if (result == FW_OK)
        *out_text = text;
    else
        fwi_free(*allocator, text);
    return result;
}

fw_result fwi_text_load(const char *path, const fw_allocator *allocator, char **out_text,
                        fw_error *error)
{
    fwi_file file;
    fw_result result = fwi_file_open(path, &file, error);
    if (result != FW_OK)
        return result;
    result = fwi_text_read(&file, allocator, out_text, error);
    fwi_file_close(&file);
    return result;
}
