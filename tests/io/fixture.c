#include "fixture.h"

#include "support/hooks.h"

#include <ftw.h>
#include <stdio.h>
#include <unistd.h>
#include <zlib.h>

static char folder[1024];
static char logged[4096];
static const char *cache_folder;
static fw_world_file *last_world;
static fw_heightmap_file *last_heightmap;
static float *last_heights;

int enter_temporary_folder(void **state)
{
    (void)state;
    const char *base = getenv("TMPDIR");
    (void)snprintf(folder, sizeof folder, "%s/farwood-test-XXXXXX", base && *base ? base : "/tmp");
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

int remove_temporary_folder(void **state)
{
    (void)state;
    fw_world_file_destroy(last_world);
    fw_heightmap_file_destroy(last_heightmap);
    free(last_heights);
    return nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static FILE *open_file(const char *path, const char *mode)
{
    FILE *file = fopen(path, mode);
    if (!file)
        FAIL("cannot open %s", path);
    return file;
}

void write_bytes(const char *path, const void *bytes, size_t size)
{
    FILE *file = open_file(path, "wb");
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void write_text(const char *path, const char *text)
{
    write_bytes(path, text, strlen(text));
}

void write_words(const char *path, const uint16_t *words, size_t count, bool big_endian)
{
    uint8_t *bytes = test_malloc(2 * count);
    for (size_t i = 0; i < count; i++) {
        bytes[2 * i + big_endian] = (uint8_t)words[i];
        bytes[2 * i + !big_endian] = (uint8_t)(words[i] >> 8);
    }
    write_bytes(path, bytes, 2 * count);
    test_free(bytes);
}

size_t read_bytes(const char *path, void *out, size_t capacity)
{
    FILE *file = open_file(path, "rb");
    const size_t size = fread(out, 1, capacity, file);
    assert_int_equal(fclose(file), 0);
    assert_true(size < capacity);
    return size;
}

static void put_big_endian(uint8_t *out, size_t value)
{
    for (int i = 0; i < 4; i++)
        out[i] = (uint8_t)(value >> (24 - 8 * i));
}

static uint8_t *put_chunk(uint8_t *out, const char *type, const void *data, size_t size)
{
    put_big_endian(out, size);
    memcpy(out + 4, type, 4);
    memcpy(out + 8, data, size);
    put_big_endian(out + 8 + size, crc32(0, out + 4, (uInt)size + 4));
    return out + 12 + size;
}

void write_png(const char *path, const png_image *image)
{
    write_png_with(path, image, (png_extras){0});
}

void write_png_with(const char *path, const png_image *image, png_extras extras)
{
    uint8_t header[13] = {[8] = image->depth, [9] = image->colour_type, [12] = extras.interlaced};
    put_big_endian(header, image->width);
    put_big_endian(header + 4, image->height);
    uint8_t packed[1024];
    uLongf packed_size = sizeof packed;
    assert_int_equal(compress(packed, &packed_size, image->rows, image->rows_size), Z_OK);

    uint8_t png[2048] = "\x89PNG\r\n\x1a\n";
    uint8_t *end = put_chunk(png + 8, "IHDR", header, sizeof header);
    if (image->palette)
        end = put_chunk(end, "PLTE", image->palette, image->palette_size);
    if (extras.transparency)
        end = put_chunk(end, "tRNS", extras.transparency, extras.transparency_size);
    end = put_chunk(end, "IDAT", packed, packed_size);
    end = put_chunk(end, "IEND", "", 0);
    write_bytes(path, png, (size_t)(end - png));
}

void write_plain_png(const char *path, uint32_t width, uint32_t height, uint32_t colour)
{
    uint8_t *rgba = test_malloc((size_t)width * height * 4);
    for (size_t i = 0; i < (size_t)width * height; i++)
        put_big_endian(rgba + i * 4, colour);
    assert_ok(fw_image_save(path, &(fw_image){rgba, width, height}, NULL));
    test_free(rgba);
}

void use_cache_folder(const char *path)
{
    cache_folder = path;
}

static void log_line(void *user, const char *message)
{
    (void)user;
    const size_t used = strlen(logged);
    (void)snprintf(logged + used, sizeof logged - used, "%s\n", message);
}

const char *warnings(void)
{
    return logged;
}

static fw_load_desc begin_load(const char *const *overrides)
{
    logged[0] = '\0';
    fw_load_desc desc = {
        .overrides = overrides, .logger.warn = log_line, .cache_folder = cache_folder};
    while (overrides && overrides[desc.override_count])
        desc.override_count++;
    return desc;
}

const fw_world_file *load_world(const char *source, const char *const *overrides)
{
    const fw_load_desc desc = begin_load(overrides);
    fw_error error;
    fw_world_file_destroy(last_world);
    if (fw_world_file_load(source, &desc, &last_world, &error) != FW_OK)
        FAIL("%s", error.message);
    return last_world;
}

const fw_heightmap_file *load_heightmap(const char *path, const char *const *overrides)
{
    const fw_load_desc desc = begin_load(overrides);
    fw_error error;
    fw_heightmap_file_destroy(last_heightmap);
    if (fw_heightmap_file_load(path, &desc, &last_heightmap, &error) != FW_OK)
        FAIL("%s", error.message);

    static fw_heightmap_file unpacked;
    const fw_heightmap *map = &last_heightmap->map;
    free(last_heights);
    last_heights = malloc(sizeof(float) * map->width * map->height);
    for (uint32_t z = 0; z < map->height; z++)
        assert_true(fw_heightmap_row(map, z, last_heights + (size_t)z * map->width));
    unpacked = *last_heightmap;
    unpacked.map.heights = last_heights;
    return &unpacked;
}

const char *refusal(const char *source, const char *const *overrides, fw_result expected)
{
    static fw_error error;
    error.message[0] = '\0';
    const fw_load_desc desc = begin_load(overrides);
    fw_world_file *file;
    const fw_result result = fw_world_file_load(source, &desc, &file, &error);
    if (result != expected)
        FAIL("%s gave result %d, not %d: %s", source, result, expected, error.message);
    assert_null(file);
    assert_null(strchr(error.message, '\n'));
    return error.message;
}

const char *refusal_at_once(const char *path, fw_result expected)
{
    static fw_error error;
    heap h = {.most_bytes = 400000};
    const fw_load_desc desc = {.allocator = heap_allocator(&h)};
    fw_heightmap_file *file;
    const fw_result result = fw_heightmap_file_load(path, &desc, &file, &error);
    if (result != expected)
        FAIL("%s gave result %d, not %d: %s", path, result, expected, error.message);
    assert_contains(error.message, path);
    assert_int_equal(h.blocks, 0);
    return error.message;
}

typedef struct rationed_heap {
    int calls, failing_call, live;
} rationed_heap;

static void *allocate_rationed(void *user, size_t size)
{
    rationed_heap *heap = user;
    if (heap->calls++ == heap->failing_call)
        return NULL;
    heap->live++;
    return malloc(size);
}

static void release_rationed(void *user, void *block)
{
    ((rationed_heap *)user)->live--;
    free(block);
}

void assert_survives_lack_of_memory(const char *source)
{
    for (int failing_call = 0;; failing_call++) {
        rationed_heap heap = {.failing_call = failing_call};
        const fw_load_desc desc = {.allocator = {allocate_rationed, release_rationed, &heap}};
        fw_world_file *file;
        const fw_result result = fw_world_file_load(source, &desc, &file, NULL);
        if (result == FW_OK)
            assert_ptr_equal(file->world.allocator.user, &heap);
        fw_world_file_destroy(file);
        assert_int_equal(heap.live, 0);

        const bool starved = heap.calls > failing_call;
        assert_int_equal(result, starved ? FW_ERROR_OUT_OF_MEMORY : FW_OK);
        if (!starved)
            return;
    }
}

void assert_every_truncation_is_refused(const char *path)
{
    uint8_t bytes[4096];
    for (size_t size = read_bytes(path, bytes, sizeof bytes); size-- > 0;) {
        assert_int_equal(truncate(path, (off_t)size), 0);
        assert_contains(refusal(path, NULL, FW_ERROR_FORMAT), size > 0 ? "truncated" : "empty");
    }
}
