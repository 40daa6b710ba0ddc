#include "io/worldfile/values.h"

#include <farwood/world.h>

#include "base/error.h"
#include "base/memory.h"
#include "io/text/number.h"

#include <inttypes.h>

#define REFUSE(cause, ...) FWI_FAIL(cause, false, __VA_ARGS__)

static bool looks_like_number_with_comma(fwi_span text)
{
    for (size_t i = 0; i < text.length; i++)
        if (!strchr("0123456789+-.,", text.text[i]))
            return false;
    return fwi_span_has(text, ",");
}

static bool parse_in_range(fwi_span text, const char *kind, double min, double max, double *out,
                           fw_error *cause)
{
    if (looks_like_number_with_comma(text))
        return REFUSE(cause,
                      "\"%.*s\" has a comma: use a point for decimals, and no separator "
                      "for thousands",
                      FWI_SHOWN(text));
    if (!fwi_number_parse(text, out))
        return REFUSE(cause, "\"%.*s\" is not %s", FWI_SHOWN(text), kind);
    if (*out < min || *out > max)
        return REFUSE(cause, "%.*s is out of range: it must be from %s to %s", FWI_SHOWN(text),
                      FWI_NUMBER(min), FWI_NUMBER(max));
    return true;
}

bool fwi_value_number(fwi_span text, double min, double max, double *out, fw_error *cause)
{
    return parse_in_range(text, "a number", min, max, out, cause);
}

bool fwi_value_count(fwi_span text, double min, double max, uint32_t *out, fw_error *cause)
{
    double value;
    if (!parse_in_range(text, "a whole number", min, max, &value, cause))
        return false;
    *out = (uint32_t)value;
    return *out == value || REFUSE(cause, "%.*s is not a whole number", FWI_SHOWN(text));
}

bool fwi_value_choice(fwi_span text, const char *const *choices, int *out, fw_error *cause)
{
    char list[256] = "";
    for (int i = 0; choices[i]; i++) {
        if (fwi_span_is(text, choices[i])) {
            *out = i;
            return true;
        }
        const size_t used = strlen(list);
        (void)snprintf(list + used, sizeof list - used, "%s%s", i ? ", " : "", choices[i]);
    }
    return REFUSE(cause, "\"%.*s\" is not one of: %s", FWI_SHOWN(text), list);
}

static bool parse_seed(fwi_span text, uint64_t *out, fw_error *cause)
{
    return fwi_number_parse_whole(text, out) ||
           REFUSE(cause, "\"%.*s\" is not a whole number from 0 to %" PRIu64, FWI_SHOWN(text),
                  UINT64_MAX);
}

static bool parse_level(fwi_span text, const fwi_key *key, fw_level *out, fw_error *cause)
{
    *out = (fw_level){.enabled = !fwi_span_is(text, "none")};
    return !out->enabled ||
           parse_in_range(text, "a number or \"none\"", key->min, key->max, &out->height, cause);
}

bool fwi_value_flag(fwi_span text, bool *out, fw_error *cause)
{
    static const char *const words[] = {"true", "false", "yes", "no", "on", "off", "1", "0", NULL};
    int index;
    if (!fwi_value_choice(text, words, &index, cause))
        return false;
    *out = index % 2 == 0;
    return true;
}

/* These two return the number of channels, or 0 for text of another form. */

static size_t parse_hex_color(fwi_span text, uint8_t out[4])
{
    static const char digits[] = "0123456789abcdef";
    text = fwi_span_from(text, text.length > 0 && text.text[0] == '#');
    if (text.length != 6 && text.length != 8)
        return 0;
    for (size_t i = 0; i < text.length; i++) {
        const char *digit = strchr(digits, fwi_lower(text.text[i]));
        if (!digit)
            return 0;
        out[i / 2] = (uint8_t)(out[i / 2] * 16 + (digit - digits));
    }
    return text.length / 2;
}

static size_t parse_decimal_color(fwi_span text, uint8_t out[4])
{
    for (size_t channel = 0; channel < 4; channel++) {
        const size_t comma = fwi_span_find(text, ",");
        uint64_t value;
        if (!fwi_number_parse_whole(fwi_span_trim(fwi_span_before(text, comma)), &value) ||
            value > UINT8_MAX)
            return 0;
        out[channel] = (uint8_t)value;
        if (comma == text.length)
            return channel + 1;
        text = fwi_span_from(text, comma + 1);
    }
    return 0;
}

bool fwi_value_color(fwi_span text, uint8_t out[4], bool *out_has_alpha, fw_error *cause)
{
    memset(out, 0, 4);
    const size_t channels =
        fwi_span_has(text, ",") ? parse_decimal_color(text, out) : parse_hex_color(text, out);
    *out_has_alpha = channels == 4;
    return channels >= 3 ||
           REFUSE(cause,
                  "\"%.*s\" is not a colour: write R,G,B or R,G,B,A in whole numbers from 0 to "
                  "255, or #rrggbb or #rrggbbaa",
                  FWI_SHOWN(text));
}

static bool parse_opaque_color(fwi_span text, uint8_t out[4], fw_error *cause)
{
    bool has_alpha;
    if (!fwi_value_color(text, out, &has_alpha, cause))
        return false;
    out[3] = 255;
    return !has_alpha ||
           REFUSE(cause, "\"%.*s\" has an alpha, but this is opaque", FWI_SHOWN(text));
}

/* A fw_switch takes every word that a flag does. */
static bool parse_choice(fwi_span text, const fwi_key *key, int *out, fw_error *cause)
{
    bool is_on;
    fw_error ignored;
    if (!key->choices[1] || strcmp(key->choices[1], "true") != 0 ||
        !fwi_value_flag(text, &is_on, &ignored))
        return fwi_value_choice(text, key->choices, out, cause);
    *out = is_on ? FW_SWITCH_ON : FW_SWITCH_OFF;
    return true;
}

static bool parse_light(fwi_span text, const fwi_key *key, uint8_t out[3], fw_error *cause)
{
    uint8_t channels[4] = {0};
    const size_t count = parse_decimal_color(text, channels);
    bool valid = count == 1 || count == 3;
    for (size_t k = 0; k < 3; k++) {
        out[k] = channels[count == 1 ? 0 : k];
        valid &= out[k] <= key->max;
    }
    return valid || REFUSE(cause,
                           "\"%.*s\" is not a light: write R,G,B, or one number for white, in "
                           "whole numbers from 0 to %g",
                           FWI_SHOWN(text), key->max);
}

bool fwi_value_parse(const fwi_key *key, fwi_span text, void *desc, fw_error *cause)
{
    void *field = (char *)desc + key->offset;
    switch (key->type) {
    case FWI_KEY_NUMBER:
        return fwi_value_number(text, key->min, key->max, field, cause);
    case FWI_KEY_COUNT:
        return fwi_value_count(text, key->min, key->max, field, cause);
    case FWI_KEY_SEED:
        return parse_seed(text, field, cause);
    case FWI_KEY_LEVEL:
        return parse_level(text, key, field, cause);
    case FWI_KEY_CHOICE:
        return parse_choice(text, key, field, cause);
    case FWI_KEY_LIGHT:
        return parse_light(text, key, field, cause);
    case FWI_KEY_COLOR:
        return parse_opaque_color(text, field, cause);
    case FWI_KEY_TEXT:
    case FWI_KEY_IMAGE:
    case FWI_KEY_VOXELS:
        return true; /* the caller keeps the text until it knows that no later one replaces it */
    case FWI_KEY_FLAG:
        break;
    }
    return fwi_value_flag(text, field, cause);
}
