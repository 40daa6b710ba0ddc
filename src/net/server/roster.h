/* What a server asks of its roster, beyond the public calls. */
#ifndef FWI_ROSTER_H
#define FWI_ROSTER_H

#include <farwood/roster.h>

fw_result fwi_roster_reserve(fw_roster *roster, const char *name, const char *key, fw_error *error);

fw_result fwi_roster_is_banned(const fw_roster *roster, const char *key, bool *out_banned,
                               fw_error *error);

/* Grows with each ban and each freed name, so that a server knows when to check its players. */
uint64_t fwi_roster_revision(const fw_roster *roster);

#endif
