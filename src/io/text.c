#include "io/text.h"

#include "base/error.h"
#include "base/memory.h"

enum { BYTE_ORDER_MARK = 0xfeff, NO_BREAK_SPACE = 0xa0, DOS_END_OF_FILE = 0x1a };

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

/* `out` has room for twice the input, and one more. False if the input is not text. */
static bool decode(cursor in, char *out)
{
    /* With no mark, UTF-16 shows in the zero byte of its first character. */
    const bool pair = in.end - in.at >= 2;
    const bool big = pair && (in.at[0] == 0 || (in.at[0] == 0xfe && in.at[1] == 0xff));
    const bool little = pair && (in.at[1] == 0 || (in.at[0] == 0xff && in.at[1] == 0xfe));

    uint32_t previous = 0;
    while (in.at < in.end) {
        const uint32_t code = big || little ? next_utf16(&in, big) : next_utf8(&in);
        if (code == 0 || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
            return false;
        if (code == '\r' || (code == '\n' && previous != '\r'))
            *out++ = '\n';
        else if (code != '\n' && code != BYTE_ORDER_MARK && code != DOS_END_OF_FILE)
            out = put_utf8(out, code == NO_BREAK_SPACE ? ' ' : code);
        previous = code;
    }
    *out = '\0';
    return true;
}

fw_result fwi_text_read(const fwi_file *file, const fw_allocator *allocator, char **out_text,
                        fw_error *error)
{
    const size_t size = (size_t)file->size;
    uint8_t *bytes = fwi_alloc(allocator, size);
    char *text = fwi_alloc(allocator, 2 * size + 1);
    fw_result result = bytes && text ? FW_OK : FWI_NO_MEMORY(error, file->path);
    if (result == FW_OK)
        result = fwi_file_read(file, bytes, size, error);
    if (result == FW_OK && !decode((cursor){bytes, bytes + size}, text))
        result = FWI_FAIL(error, FW_ERROR_FORMAT, "%s: is not UTF-8 or UTF-16 text", file->path);

    fwi_free(*allocator, bytes);
    if (result == FW_OK)
        *out_text = text;
    else
        fwi_free(*allocator, text);
    return result;
}
