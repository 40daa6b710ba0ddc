/* MagicaVoxel files: axes, colours, the scene graph and damage. */
#include "fixture.h"

#include <farwood/model_files.h>

#include <zlib.h>

static struct {
    uint8_t bytes[8192];
    size_t size, chunk;
} vox;

static void put(const void *bytes, size_t size)
{
    assert_true(vox.size + size <= sizeof vox.bytes);
    memcpy(vox.bytes + vox.size, bytes, size);
    vox.size += size;
}

static void set_word(size_t at, size_t value)
{
    for (size_t i = 0; i < 4; i++)
        vox.bytes[at + i] = (uint8_t)(value >> 8 * i);
}

static void word(size_t value)
{
    put("....", 4);
    set_word(vox.size - 4, value);
}

/* Ends the chunk before. */
static void chunk(const char *name)
{
    if (vox.chunk)
        set_word(vox.chunk - 8, vox.size - vox.chunk);
    if (!name)
        return;
    put(name, 4);
    word(0);
    word(0);
    vox.chunk = vox.size;
}

static void begin(uint32_t version)
{
    vox.size = vox.chunk = 0;
    put("VOX ", 4);
    word(version);
    chunk("MAIN");
}

/* Keys and values in turn, or NULL. */
static void attributes(const char *const *words)
{
    size_t count = 0;
    while (words && words[count])
        count++;
    word(count / 2);
    for (size_t i = 0; i < count; i++) {
        word(strlen(words[i]));
        put(words[i], strlen(words[i]));
    }
}

/* In a cube of four. */
static void model(const uint8_t *voxels, size_t count)
{
    chunk("SIZE");
    for (int i = 0; i < 3; i++)
        word(4);
    chunk("XYZI");
    word(count);
    put(voxels, 4 * count);
}

static void node(const char *name, uint32_t id, const char *const *own)
{
    chunk(name);
    word(id);
    attributes(own);
}

static void transform(uint32_t id, uint32_t child, uint32_t layer, const char *const *own,
                      const char *const *frame)
{
    node("nTRN", id, own);
    word(child);
    word(UINT32_MAX);
    word(layer);
    word(1);
    attributes(frame);
}

static void group(uint32_t id, const uint32_t *children, size_t count)
{
    node("nGRP", id, NULL);
    word(count);
    for (size_t i = 0; i < count; i++)
        word(children[i]);
}

static void shape(uint32_t id, uint32_t model_index)
{
    node("nSHP", id, NULL);
    word(1);
    word(model_index);
    attributes(NULL);
}

static void save(void)
{
    chunk(NULL);
    set_word(16, vox.size - 20);
    write_bytes("a.vox", vox.bytes, vox.size);
}

static fw_vox_file *load(void)
{
    save();
    fw_vox_file *file;
    fw_error error;
    if (fw_vox_file_load("a.vox", NULL, &file, &error) != FW_OK)
        FAIL("%s", error.message);
    return file;
}

static void assert_refused(fw_result expected, const char *cause)
{
    fw_vox_file *file;
    fw_error error;
    assert_int_equal(fw_vox_file_load("a.vox", NULL, &file, &error), expected);
    assert_null(file);
    assert_contains(error.message, "a.vox");
    assert_contains(error.message, cause);
}

static int colour_at(const fw_voxels *v, int x, int y, int z)
{
    for (const fw_voxel *at = v->voxels; at < v->voxels + v->count; at++)
        if (at->x == x && at->y == y && at->z == z)
            return at->color;
    return 0;
}

static const uint8_t AXES[] = {0, 0, 0, 1, 1, 0, 0, 2, 0, 2, 0, 3, 0, 0, 3, 4};

TEST(a_model_is_turned_upright_and_not_mirrored)
{
    begin(150);
    model(AXES, 4);
    chunk("RGBA");
    for (size_t i = 0; i < 256; i++)
        word(0xff302000 + i);
    fw_vox_file *file = load();
    assert_memory_equal(file->size, ((uint32_t[]){2, 3, 4}), sizeof file->size);
    assert_memory_equal(file->voxels.size, ((uint32_t[]){2, 4, 3}), sizeof file->size);
    assert_int_equal(colour_at(&file->voxels, 0, 0, 2), 1);
    assert_int_equal(colour_at(&file->voxels, 1, 0, 2), 2);
    assert_int_equal(colour_at(&file->voxels, 0, 0, 0), 3);
    assert_int_equal(colour_at(&file->voxels, 0, 3, 2), 4);
    assert_memory_equal(file->voxels.palette[4], "\x03\x20\x30\xff", 4);
    fw_vox_file_destroy(file);
}

/* AXES as a grid of 2 by 3 by 4, which declares `depth` layers. */
static void compressed_model(size_t depth)
{
    uint8_t grid[4][3][2] = {0}, packed[64];
    for (const uint8_t *voxel = AXES; voxel < AXES + sizeof AXES; voxel += 4)
        grid[voxel[2]][voxel[1]][voxel[0]] = voxel[3];
    uLongf size = sizeof packed;
    assert_int_equal(compress(packed, &size, (const uint8_t *)grid, sizeof grid), Z_OK);
    for (int i = 0; i < 2; i++) {
        chunk(i ? "TDCZ" : "SIZE");
        word(2);
        word(3);
        word(depth);
    }
    put(packed, size);
}

TEST(a_compressed_model_equals_the_plain_one_and_keeps_its_number)
{
    begin(150);
    model(AXES, 4);
    fw_vox_file *plain = load();
    begin(150);
    model(AXES, 1);
    compressed_model(4);
    shape(0, 1);
    fw_vox_file *file = load();
    assert_int_equal(file->voxels.count, 4);
    for (const fw_voxel *v = plain->voxels.voxels; v < plain->voxels.voxels + 4; v++)
        assert_int_equal(colour_at(&file->voxels, v->x, v->y, v->z), v->color);
    fw_vox_file_destroy(file);
    fw_vox_file_destroy(plain);

    const size_t wrong_depths[] = {3, 5, 257};
    for (size_t i = 0; i < COUNT(wrong_depths); i++) {
        begin(150);
        compressed_model(wrong_depths[i]);
        save();
        assert_refused(wrong_depths[i] > 256 ? FW_ERROR_LIMIT : FW_ERROR_FORMAT, "TDCZ chunk");
    }
}

TEST(a_file_without_colours_gets_the_default_palette)
{
    begin(200);
    model(AXES, 4);
    fw_vox_file *file = load();
    const uint8_t known[][5] = {{1, 255, 255, 255, 255}, {2, 255, 255, 204, 255},
                                {215, 0, 0, 51, 255},    {216, 238, 0, 0, 255},
                                {235, 0, 17, 0, 255},    {248, 187, 187, 187, 255}};
    for (size_t i = 0; i < COUNT(known); i++)
        assert_memory_equal(file->voxels.palette[known[i][0]], known[i] + 1, 4);
    fw_vox_file_destroy(file);
}

static void write_scene(void)
{
    begin(200);
    model((uint8_t[]){2, 2, 2, 1, 3, 2, 2, 2}, 2);
    transform(0, 1, UINT32_MAX, NULL, NULL);
    group(1, (uint32_t[]){2, 3, 4, 5, 6}, 5);
    transform(2, 9, 0, NULL, NULL);
    transform(3, 9, 0, NULL, SET("_t", "1 0 0"));
    transform(4, 7, 0, NULL, SET("_r", "17", "_t", "0 0 5")); /* x to y, and y to -x */
    transform(5, 9, 0, SET("_hidden", "1"), SET("_t", "50 0 0"));
    transform(6, 9, 3, NULL, SET("_t", "-50 0 0"));
    transform(7, 9, 0, NULL, SET("_t", "2 0 0"));
    shape(9, 0);
    node("LAYR", 3, SET("_hidden", "1"));
    word(UINT32_MAX);
}

TEST(a_graph_turns_shares_hides_and_overlaps)
{
    write_scene();
    fw_vox_file *file = load();
    assert_int_equal(file->voxels.count, 5);
    assert_memory_equal(file->size, ((uint32_t[]){4, 4, 6}), sizeof file->size);
    const int cells[][4] = {{1, 0, 3, 1}, {2, 0, 3, 1}, {3, 0, 3, 2}, {0, 5, 1, 1}, {0, 5, 0, 2}};
    for (size_t i = 0; i < COUNT(cells); i++)
        assert_int_equal(colour_at(&file->voxels, cells[i][0], cells[i][1], cells[i][2]),
                         cells[i][3]);
    fw_vox_file_destroy(file);
}

TEST(every_truncation_is_refused)
{
    write_scene();
    save();
    for (size_t size = 1; size < vox.size; size++) {
        write_bytes("a.vox", vox.bytes, size);
        assert_refused(FW_ERROR_FORMAT, "truncated");
    }
}

TEST(any_damaged_byte_loads_or_is_refused)
{
    write_scene();
    save();
    for (size_t i = 0; i < vox.size; i++) {
        vox.bytes[i] ^= 0xfb;
        write_bytes("a.vox", vox.bytes, vox.size);
        vox.bytes[i] ^= 0xfb;
        fw_vox_file *file;
        const fw_result result = fw_vox_file_load("a.vox", NULL, &file, NULL);
        assert_true((result == FW_OK) == (file != NULL));
        fw_vox_file_destroy(file);
    }
}

static void assert_graph_refused(uint32_t child, const char *const *frame, fw_result expected,
                                 const char *cause)
{
    begin(150);
    model(AXES, 4);
    group(0, (uint32_t[]){1, 2}, 2);
    transform(1, child, 0, NULL, frame);
    shape(2, 0);
    shape(3, 7);
    save();
    assert_refused(expected, cause);
}

TEST(a_bad_graph_is_refused_by_name)
{
    assert_graph_refused(0, NULL, FW_ERROR_FORMAT, "cycle");
    assert_graph_refused(8, NULL, FW_ERROR_FORMAT, "node 8 is missing");
    assert_graph_refused(3, NULL, FW_ERROR_FORMAT, "model 7 is missing");
    assert_graph_refused(2, SET("_r", "0"), FW_ERROR_FORMAT, "nTRN");
    assert_graph_refused(2, SET("_t", "1 2"), FW_ERROR_FORMAT, "nTRN");
    assert_graph_refused(2, SET("_t", "0 -2000000000 0"), FW_ERROR_LIMIT, "32767");
}

TEST(sharing_cannot_multiply_without_limit)
{
    uint8_t voxels[4 * 1024];
    memset(voxels, 1, sizeof voxels);
    for (uint32_t levels = 15; levels <= 60; levels *= 4) {
        begin(150);
        model(voxels, 1024);
        for (uint32_t i = 0; i < levels; i++)
            group(i, (uint32_t[]){i + 1, i + 1}, 2);
        shape(levels, 0);
        save();
        assert_refused(FW_ERROR_LIMIT, levels == 15 ? "voxels" : "nodes");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_is_turned_upright_and_not_mirrored),
        cmocka_unit_test(a_compressed_model_equals_the_plain_one_and_keeps_its_number),
        cmocka_unit_test(a_file_without_colours_gets_the_default_palette),
        cmocka_unit_test(a_graph_turns_shares_hides_and_overlaps),
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(any_damaged_byte_loads_or_is_refused),
        cmocka_unit_test(a_bad_graph_is_refused_by_name),
        cmocka_unit_test(sharing_cannot_multiply_without_limit),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
