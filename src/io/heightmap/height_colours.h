/* Recognises the two ways in which web maps keep a height in a pixel's three bytes. */
#ifndef FWI_HEIGHT_COLOURS_H
#define FWI_HEIGHT_COLOURS_H

#include "io/worldfile/settings.h"

/* Starts zeroed. */
typedef struct fwi_colour_evidence {
    bool not_terrarium, not_terrain_rgb;
    bool has_red;
    int64_t carries[2]; /* from green to red and from blue to green, less the steps against that */
} fwi_colour_evidence;

/* Takes a row of 8-bit RGB or RGBA. Returns false once both encodings are ruled out. */
bool fwi_colour_evidence_add(fwi_colour_evidence *e, const uint8_t *row, uint32_t width,
                             size_t channels);

fwi_height_encoding fwi_colour_evidence_verdict(const fwi_colour_evidence *e);

#endif
