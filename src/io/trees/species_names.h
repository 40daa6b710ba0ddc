/* Species as people write them, in any script, reduced to words that can be compared. */
#ifndef FWI_SPECIES_NAMES_H
#define FWI_SPECIES_NAMES_H

#include <farwood/trees.h>

#include "io/worldfile/sections.h"

/* Each word is in lower case, with an underscore before and after it: "_tilia_sp_". */
typedef struct fwi_species_words {
    char text[2 * FW_MAX_ALIAS_NAME + 3];
} fwi_species_words;

/* A text that is too long, or has no letter or digit, gives "_". */
fwi_species_words fwi_species_words_of(fwi_span text);

/* A plain name stays as it is. Any other text becomes its words, joined by underscores. */
bool fwi_species_name_parse(fwi_span text, fwi_name *out_name, fw_error *cause);

#endif
