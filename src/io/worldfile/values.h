/* Parses the value of one key. An error gives only the cause; the caller adds the file and line. */
#ifndef FWI_VALUES_H
#define FWI_VALUES_H

#include "base/keys.h"
#include "io/text/span.h"

/* Stores the value in the key's field of `desc`. */
bool fwi_value_parse(const fwi_key *key, fwi_span text, void *desc, fw_error *cause);

bool fwi_value_number(fwi_span text, double min, double max, double *out, fw_error *cause);

bool fwi_value_count(fwi_span text, double min, double max, uint32_t *out, fw_error *cause);

bool fwi_value_flag(fwi_span text, bool *out, fw_error *cause);

/* "R,G,B[,A]" or "[#]rrggbb[aa]". An alpha that is left out is 0. */
bool fwi_value_color(fwi_span text, uint8_t out[4], bool *out_has_alpha, fw_error *cause);

/* `choices` is ended by NULL. */
bool fwi_value_choice(fwi_span text, const char *const *choices, int *out, fw_error *cause);

#endif
