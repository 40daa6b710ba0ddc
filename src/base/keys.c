#include "base/keys.h"

#include <farwood/world.h>

#include "base/error.h"
#include "base/hash.h"
#include "base/maths.h"

static double brightest(const uint8_t light[3])
{
    return fwi_maxu(light[0], fwi_maxu(light[1], light[2]));
}

static double value_of(const fwi_key *key, const void *field)
{
    switch (key->type) {
    case FWI_KEY_NUMBER:
        return *(const double *)field;
    case FWI_KEY_COUNT:
        return *(const uint32_t *)field;
    case FWI_KEY_LEVEL:
        return ((const fw_level *)field)->enabled ? ((const fw_level *)field)->height : 0;
    case FWI_KEY_CHOICE:
        return *(const int *)field;
    case FWI_KEY_FLAG:
        return *(const bool *)field;
    case FWI_KEY_LIGHT:
        return brightest(field);
    case FWI_KEY_SEED:
    case FWI_KEY_COLOR:
    case FWI_KEY_TEXT:
    case FWI_KEY_IMAGE:
    case FWI_KEY_VOXELS:
        break;
    }
    return 0;
}

static double largest(const fwi_key *key)
{
    if (!key->choices)
        return key->type == FWI_KEY_FLAG ? 1 : key->max;
    int last = 0;
    while (key->choices[last + 1])
        last++;
    return last;
}

static fw_result check_range(const fwi_key *key, double value, fw_error *error)
{
    if (value >= key->min && value <= largest(key))
        return FW_OK;
    return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                    "%s is %.10g, but must be from %.10g to %.10g", key->name, value, key->min,
                    largest(key));
}

static void resolve_color(uint32_t fallback, uint8_t color[4])
{
    for (int k = 0; k < 3 && !color[3]; k++)
        color[k] = (uint8_t)(fallback >> (16 - 8 * k));
    color[3] = 255;
}

fw_result fwi_keys_resolve(const fwi_key *keys, size_t count, void *desc, fw_error *error)
{
    for (const fwi_key *key = keys; key < keys + count; key++) {
        void *field = (char *)desc + key->offset;
        if (key->type == FWI_KEY_NUMBER &&
            *(double *)field == 0) { /* most of a mover's, each step */
            *(double *)field = key->fallback;
            continue;
        }
        const double value = value_of(key, field);
        if (key->type == FWI_KEY_COLOR)
            resolve_color((uint32_t)key->fallback, field);
        else if (value == 0 && key->type == FWI_KEY_COUNT)
            *(uint32_t *)field = (uint32_t)key->fallback;
        else if (check_range(key, value, error) != FW_OK)
            return FW_ERROR_INVALID_ARGUMENT;
    }
    return FW_OK;
}

bool fwi_key_is_set(const fwi_key *key, const void *desc)
{
    const void *field = (const char *)desc + key->offset;
    switch (key->type) {
    case FWI_KEY_SEED:
        return *(const uint64_t *)field != 0;
    case FWI_KEY_LEVEL:
        return ((const fw_level *)field)->enabled;
    case FWI_KEY_COLOR:
        return ((const uint8_t *)field)[3] != 0;
    case FWI_KEY_TEXT:
        return *(const char *const *)field != NULL;
    case FWI_KEY_IMAGE:
        return ((const fw_image *)field)->rgba != NULL;
    case FWI_KEY_VOXELS:
        return *(const fw_voxels *const *)field != NULL;
    default:
        return value_of(key, field) != 0;
    }
}

fw_result fwi_key_check(const fwi_key *key, const void *desc, fw_error *error)
{
    return fwi_key_is_set(key, desc)
               ? check_range(key, value_of(key, (const char *)desc + key->offset), error)
               : FW_OK;
}

/* Sums the hashes of the keys that are not at their default, so adding a key changes no hash. */
uint64_t fwi_keys_hash(const fwi_key *keys, size_t count, const void *desc)
{
    uint64_t sum = 0;
    for (const fwi_key *key = keys; key < keys + count; key++) {
        const void *field = (const char *)desc + key->offset;
        const double value = value_of(key, field);
        const uint8_t *bytes = field;
        const uint64_t hash = fwi_hash_text(0, key->name);

        const bool set = key->type == FWI_KEY_LEVEL ? ((const fw_level *)field)->enabled
                                                    : value != key->fallback;
        if (key->type == FWI_KEY_SEED)
            sum += fwi_hash(hash, *(const uint64_t *)field);
        else if (set && key->type == FWI_KEY_LIGHT)
            sum += fwi_hash(fwi_hash(fwi_hash(hash, bytes[0]), bytes[1]), bytes[2]);
        else if (set && !key->cosmetic)
            sum += fwi_hash_double(hash, value);
    }
    return sum;
}
