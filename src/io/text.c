#include "io/text.h"

#include "base/error.h"
#include "base/memory.h"

enum { BYTE_ORDER_MARK = 0xfeff, NO_BREAK_SPACE = 0xa0, DOS_END_OF_FILE = 0x1a };
enum { LONGEST_CHARACTER = 4 }; /* bytes */

typedef struct cursor {
    const uint8_t *at, *end;
} cursor;

/* Takes a byte that starts no valid sequence as Latin-1. */
static uint32_t next_utf8(cursor *in)
{
    const uint32_t lead = *in->at++;
    const int extra = lead > 0xf4 ? 0 : (lead >= 0xc2) + (lead >= 0xe0) + (lead >= 0xf0);
    if (extra == 0 || in->end - in->at < extra)
        return lead;
    uint32_t code = lead & (0x3fu >> extra);
    for (int i = 0; i < extra; i++) {
        if ((in->at[i] & 0xc0) != 0x80)
            return lead;
        code = code << 6 | (in->at[i] & 0x3fu);
    }
    in->at += extra;
    return code;
}

/* Half a unit reads as 0, which no text holds. */
static uint32_t next_unit(cursor *in, bool big_endian)
{
    const uint32_t first = *in->at++;
    if (in->at == in->end)
        return 0;
    const uint32_t second = *in->at++;
    return big_endian ? first << 8 | second : second << 8 | first;
}

static uint32_t next_utf16(cursor *in, bool big_endian)
{
    const uint32_t high = next_unit(in, big_endian);
    if ((high & 0xfc00) != 0xd800 || in->at == in->end)
        return high;
    const uint32_t low = next_unit(in, big_endian);
    return (low & 0xfc00) == 0xdc00 ? 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff)) : 0;
}

static char *put_utf8(char *out, uint32_t code)
{
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    const int extra = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(leads[extra] | code >> (6 * extra));
    for (int i = extra - 1; i >= 0; i--)
        *out++ = (char)(0x80 | (code >> (6 * i) & 0x3f));
    return out;
}

/* With no mark, UTF-16 shows in the zero byte of its first character. */
static void detect_encoding(fwi_text_stream *stream)
{
    const uint8_t *first = stream->bytes;
    stream->big_endian = first[0] == 0 || (first[0] == 0xfe && first[1] == 0xff);
    stream->utf16 = stream->big_endian || first[1] == 0 || (first[0] == 0xff && first[1] == 0xfe);
}

/* Nearly all of a large file is ASCII that needs no decoding. */
static size_t printable_run(const uint8_t *at, const uint8_t *stop)
{
    const uint8_t *end = at;
    while (end < stop && *end >= ' ' && *end < 0x80)
        end++;
    return (size_t)(end - at);
}

/* Decodes the characters that start before `stop`. Returns the output's end, or NULL if no text. */
static char *decode(fwi_text_stream *stream, cursor *in, const uint8_t *stop, char *out)
{
    const bool utf16 = stream->utf16;
    uint32_t previous = stream->previous;
    while (in->at < stop) {
        const size_t run = utf16 ? 0 : printable_run(in->at, stop);
        if (run > 0) {
            out = (char *)memcpy(out, in->at, run) + run;
            in->at += run;
            previous = in->at[-1];
            continue;
        }
        const uint32_t code = utf16 ? next_utf16(in, stream->big_endian) : next_utf8(in);
        if (code == 0 || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
            return NULL;
        if (code == '\r' || (code == '\n' && previous != '\r'))
            *out++ = '\n';
        else if (code != '\n' && code != BYTE_ORDER_MARK && code != DOS_END_OF_FILE)
            out = put_utf8(out, code == NO_BREAK_SPACE ? ' ' : code);
        previous = code;
    }
    stream->previous = previous;
    return out;
}

fw_result fwi_text_append(fwi_text_stream *stream, char *text, size_t *length, fw_error *error)
{
    const fwi_file *file = stream->file;
    const uint64_t left = file->size - stream->taken;
    const size_t room = FWI_TEXT_BYTES - stream->held;
    const size_t size = left < room ? (size_t)left : room;
    const fw_result result = fwi_file_read(file, stream->bytes + stream->held, size, error);
    if (result != FW_OK)
        return result;
    if (stream->taken == 0 && size >= 2)
        detect_encoding(stream);
    stream->taken += size;

    /* A character that may be cut short waits for the next piece. */
    cursor in = {stream->bytes, stream->bytes + stream->held + size};
    const uint8_t *stop = fwi_text_ended(stream) ? in.end : in.end - LONGEST_CHARACTER;
    const char *end = decode(stream, &in, stop, text + *length);
    if (!end)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: is not UTF-8 or UTF-16 text", file->path);
    *length = (size_t)(end - text);
    stream->held = (size_t)(in.end - in.at);
    memmove(stream->bytes, in.at, stream->held);
    return FW_OK;
}

fw_result fwi_text_read(const fwi_file *file, const fw_allocator *allocator, char **out_text,
                        fw_error *error)
{
    char *text = fwi_alloc(allocator, 2 * (size_t)file->size + 1);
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
