/* A descriptor's fields as data. One table gives defaults, ranges, file keys and the hash. */
#ifndef FWI_KEYS_H
#define FWI_KEYS_H

#include <farwood/base.h>

typedef enum fwi_key_type {
    FWI_KEY_NUMBER, /* double */
    FWI_KEY_COUNT,  /* uint32_t */
    FWI_KEY_SEED,   /* uint64_t */
    FWI_KEY_LEVEL,  /* fw_level */
    FWI_KEY_CHOICE, /* an enum, stored as an int */
    FWI_KEY_FLAG,   /* bool */
    FWI_KEY_LIGHT,  /* three bytes: red, green and blue */
    FWI_KEY_COLOR,  /* RGBA bytes, unset if alpha is 0; always cosmetic */
    /* The rest point to data, and are only for the rows of gen/tables, whose code handles them. */
    FWI_KEY_TEXT,  /* const char * */
    FWI_KEY_IMAGE, /* fw_image, at most `max` a side; a PNG or a JPEG in a world file */
    FWI_KEY_VOXELS /* const fw_voxels *, at most `max` a side; a .vox file in a world file */
} fwi_key_type;

typedef struct fwi_key {
    const char *name; /* "section.key" */
    size_t offset;
    double min, max; /* inclusive; for numbers, counts, levels and light */
    double fallback; /* replaces a zero number or count, or an unset colour as 0xrrggbb */
    const char *const *choices; /* indexed by value, and ended by NULL */
    fwi_key_type type;
    bool cosmetic; /* changes no query, so it stays out of the fingerprint */
} fwi_key;

/* Fills in defaults, then checks ranges. A zero that has no fallback is left for the caller. */
fw_result fwi_keys_resolve(const fwi_key *keys, size_t count, void *desc, fw_error *error);

/* False if the key's field of `desc` is zero, NULL, disabled, or a colour with no alpha. */
bool fwi_key_is_set(const fwi_key *key, const void *desc);

/* Checks the range of a key that is set, and fills in nothing. */
fw_result fwi_key_check(const fwi_key *key, const void *desc, fw_error *error);

uint64_t fwi_keys_hash(const fwi_key *keys, size_t count, const void *desc);

#endif
