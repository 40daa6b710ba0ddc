/* Checks text from the other end, so that it cannot disturb a log, a terminal or a picture. */
#ifndef FWI_NET_WIRE_TEXT_H
#define FWI_NET_WIRE_TEXT_H

#include <stdbool.h>
#include <stddef.h>

bool fwi_player_name_is_valid(const char *name);

/* Copies `text` as a string, with `?` for each byte that is not part of printable UTF-8. */
void fwi_text_sanitize(const void *text, size_t size, char *out, size_t capacity);

#endif
