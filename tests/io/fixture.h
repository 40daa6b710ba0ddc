/* Files that the tests make, in a temporary working directory, and loaders that check outcomes. */
#ifndef FIXTURE_H
#define FIXTURE_H

#include "support/test.h"

#include <farwood/io.h>

int enter_temporary_folder(void **state);
int remove_temporary_folder(void **state);

#define RUN_IN_TEMPORARY_FOLDER(tests)                                                             \
    cmocka_run_group_tests(tests, enter_temporary_folder, remove_temporary_folder)

void write_bytes(const char *path, const void *bytes, size_t size);
void write_text(const char *path, const char *text);
void write_words(const char *path, const uint16_t *words, size_t count, bool big_endian);

/* Returns the file's size, which must be less than `capacity`. */
size_t read_bytes(const char *path, void *out, size_t capacity);

enum { PNG_GREY = 0, PNG_RGB = 2, PNG_PALETTE = 3, PNG_GREY_ALPHA = 4, PNG_RGBA = 6 };

typedef struct png_image {
    uint32_t width, height;
    uint8_t depth, colour_type;
    const uint8_t *rows; /* each starts with its filter byte */
    size_t rows_size;
    const uint8_t *palette;
    size_t palette_size;
} png_image;

void write_png(const char *path, const png_image *image);

typedef struct png_extras {
    bool interlaced;
    const uint8_t *transparency; /* a tRNS chunk, or NULL */
    size_t transparency_size;
} png_extras;

void write_png_with(const char *path, const png_image *image, png_extras extras);

void write_jpeg(const char *path, const uint8_t *rgb, int width, int height);

/* A PNG of one colour, given as 0xrrggbbaa. */
void write_plain_png(const char *path, uint32_t width, uint32_t height, uint32_t colour);

/* Overrides, as a list that ends in NULL. */
#define SET(...) ((const char *const[]){__VA_ARGS__, NULL})

/* `overrides` may be NULL. The result lives until the next call of the same function. */
const fw_world_file *load_world(const char *source, const char *const *overrides);

/* Likewise, with the heights unpacked into `map.heights`. */
const fw_heightmap_file *load_heightmap(const char *path, const char *const *overrides);

/* For the loads that follow. NULL, as at first, for none. */
void use_cache_folder(const char *path);

/* What the last load logged, a line each. */
const char *warnings(void);

/* The message of a load that must fail. */
const char *refusal(const char *source, const char *const *overrides, fw_result expected);

/* The same for a heightmap that must be refused before much is allocated for it. */
const char *refusal_at_once(const char *path, fw_result expected);

/* Fails each allocation of a load in turn. */
void assert_survives_lack_of_memory(const char *source);

/* Cuts a small file to each shorter length. */
void assert_every_truncation_is_refused(const char *path);

#endif
