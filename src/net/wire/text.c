#include "net/wire/text.h"

#include <farwood/net.h>

#include "base/memory.h"

/* False for control characters, and those that break lines, reverse text or are invisible. */
static bool is_printable(uint32_t c)
{
    static const uint32_t unprintable[][2] = {
        {0, 0x1f},        {0x7f, 0xa0},     {0xad, 0xad},     {0x34f, 0x34f},
        {0x61c, 0x61c},   {0x115f, 0x1160}, {0x180e, 0x180e}, {0x2000, 0x200f},
        {0x2028, 0x202f}, {0x205f, 0x206f}, {0x3164, 0x3164}, {0xd800, 0xf8ff},
        {0xfeff, 0xfeff}, {0xffa0, 0xffa0}, {0xfff0, 0xffff}, {0xe0000, UINT32_MAX}};
    for (size_t i = 0; i < FWI_COUNT(unprintable); i++)
        if (c >= unprintable[i][0] && c <= unprintable[i][1])
            return false;
    return true;
}

/* The length in bytes of the first character, or 0 if that is malformed or not printable. */
static size_t printable_length(const uint8_t *text, size_t size)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const size_t length = *text < 0x80   ? 1
                          : *text < 0xc0 ? 0
                          : *text < 0xe0 ? 2
                          : *text < 0xf0 ? 3
                                         : 4;
    if (length == 0 || length > size || *text >= 0xf8)
        return 0;
    uint32_t c = length == 1 ? *text : *text & (0x7fu >> length);
    for (size_t i = 1; i < length; i++) {
        if (text[i] >> 6 != 2)
            return 0;
        c = c << 6 | (text[i] & 0x3fu);
    }
    return c >= least[length] && is_printable(c) ? length : 0;
}

void fwi_text_sanitize(const void *text, size_t size, char *out, size_t capacity)
{
    const uint8_t *bytes = text;
    size = size < capacity ? size : capacity - 1;
    for (size_t at = 0, length; at < size; at += length ? length : 1) {
        length = printable_length(bytes + at, size - at);
        memcpy(out + at, length ? (const void *)(bytes + at) : "?", length ? length : 1);
    }
    out[size] = '\0';
}

bool fwi_player_name_is_valid(const char *name)
{
    char sanitized[FW_MAX_PLAYER_NAME + 1];
    const size_t size = strlen(name);
    fwi_text_sanitize(name, size, sanitized, sizeof sanitized);
    return size > 0 && strcmp(name, sanitized) == 0 && name[0] != ' ' && name[size - 1] != ' ' &&
           !strchr(name, '"');
}
