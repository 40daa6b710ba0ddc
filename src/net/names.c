/* Text from the other end, kept from doing more than show in a log, a terminal or a picture. */
#include "net/messages.h"

/* Controls, and what breaks lines, turns text round or does not show. */
static bool is_plain(uint32_t c)
{
    static const uint32_t odd[][2] = {
        {0, 0x1f},        {0x7f, 0xa0},     {0xad, 0xad},     {0x34f, 0x34f},
        {0x61c, 0x61c},   {0x115f, 0x1160}, {0x180e, 0x180e}, {0x2000, 0x200f},
        {0x2028, 0x202f}, {0x205f, 0x206f}, {0x3164, 0x3164}, {0xd800, 0xf8ff},
        {0xfeff, 0xfeff}, {0xffa0, 0xffa0}, {0xfff0, 0xffff}, {0xe0000, UINT32_MAX}};
    for (size_t i = 0; i < FWI_COUNT(odd); i++)
        if (c >= odd[i][0] && c <= odd[i][1])
            return false;
    return true;
}

/* The bytes of the plain character that the text starts with, or 0. */
static size_t plain_length(const uint8_t *text, size_t size)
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
    return c >= least[length] && is_plain(c) ? length : 0;
}

void fwi_copy_plain(const void *text, size_t size, char *out, size_t capacity)
{
    const uint8_t *bytes = text;
    size = size < capacity ? size : capacity - 1;
    for (size_t at = 0, length; at < size; at += length ? length : 1) {
        length = plain_length(bytes + at, size - at);
        memcpy(out + at, length ? (const void *)(bytes + at) : "?", length ? length : 1);
    }
    out[size] = '\0';
}

bool fwi_name_is_plain(const char *name)
{
    char plain[FW_MAX_PLAYER_NAME + 1];
    const size_t size = strlen(name);
    fwi_copy_plain(name, size, plain, sizeof plain);
    return size > 0 && strcmp(name, plain) == 0 && name[0] != ' ' && name[size - 1] != ' ' &&
           !strchr(name, '"');
}
