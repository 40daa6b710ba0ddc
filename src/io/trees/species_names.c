#include "io/trees/species_names.h"

#include "base/error.h"

#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/ustring.h>

enum { MAX_UNITS = 2 * FW_MAX_ALIAS_NAME };

/* Returns the new count. The last word has no underscore after it. */
static int32_t separate_words(UChar *units, int32_t count)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++) {
        const UChar unit = units[i];
        if (U16_IS_SURROGATE(unit) ||
            (U_GET_GC_MASK(unit) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK)))
            units[kept++] = unit;
        else if (kept > 0 && units[kept - 1] != '_')
            units[kept++] = '_';
    }
    return kept - (kept > 0 && units[kept - 1] == '_');
}

fwi_species_words fwi_species_words_of(fwi_span text)
{
    UChar given[MAX_UNITS], folded[MAX_UNITS];
    UErrorCode status = U_ZERO_ERROR;
    int32_t count = 0, length = 0;
    u_strFromUTF8(given, MAX_UNITS, &count, text.text, (int32_t)text.length, &status);
    const UNormalizer2 *folder = unorm2_getNFKCCasefoldInstance(&status);
    count = unorm2_normalize(folder, given, count, folded, MAX_UNITS, &status);
    fwi_species_words words = {"_"};
    if (U_SUCCESS(status))
        u_strToUTF8(words.text + 1, sizeof words.text - 3, &length, folded,
                    separate_words(folded, count), &status);
    if (U_FAILURE(status) || length == 0)
        return (fwi_species_words){"_"};
    words.text[length + 1] = '_';
    return words;
}

bool fwi_species_name_parse(fwi_span text, fwi_name *out_name, fw_error *cause)
{
    if (fwi_name_parse("species", text, out_name, NULL))
        return true;
    const fwi_species_words words = fwi_species_words_of(text);
    const size_t length = strlen(words.text);
    if (length == 1 || length - 2 > FWI_MAX_NAME)
        return FWI_FAIL(cause, false,
                        "a species's name must have a letter or a digit, and at most %d bytes",
                        FWI_MAX_NAME);
    *out_name = (fwi_name){{0}};
    memcpy(out_name->text, words.text + 1, length - 2);
    return true;
}
