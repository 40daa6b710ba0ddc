#include "fixture.h"

#include <glob.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>
#include <zlib.h>

static char cached[256]; /* the first file that count_files() found */
static uint8_t good[1 << 19], bytes[1 << 19];

static size_t count_files(const char *pattern)
{
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0)
        return 0;
    const size_t count = found.gl_pathc;
    (void)snprintf(cached, sizeof cached, "%s", found.gl_pathv[0]);
    globfree(&found);
    return count;
}

/* Covers all that a host can read of the atlas. */
static uLong load_digest(const char *const *overrides)
{
    const fw_atlas *atlas = load_world("w.ini", overrides)->world.blocks.atlas;
    uLong digest = atlas->cell_count * 1000 + atlas->cell_size;
    for (uint32_t level = 0, side = atlas->side; level < atlas->level_count; level++, side /= 2)
        digest = crc32(digest, atlas->levels[level], side * side * 4);
    for (const fw_tile *tile = atlas->tiles; tile < atlas->tiles + atlas->tile_count; tile++) {
        digest = crc32(digest, (const uint8_t *)tile->name, (uInt)strlen(tile->name));
        digest = crc32(digest ^ (tile->first_cell << 16 | tile->frame_count), tile->color, 4);
    }
    return digest;
}

/* Returns the digest of the atlas as built without a cache. */
static uLong begin(const char *folder)
{
    write_plain_png("a.png", 8, 16, 0x102030c0);
    write_text("w.ini", "[world]\nground = blocks\n[block.x]\ntexture = a.png\n");
    use_cache_folder(NULL);
    const uLong digest = load_digest(NULL);
    use_cache_folder(folder);
    return digest;
}

static void set_age(const char *path, time_t time)
{
    assert_int_equal(utime(path, &(struct utimbuf){time, time}), 0);
}

TEST(a_hit_gives_the_same_atlas_and_writes_nothing)
{
    const uLong expected = begin("deep/er");
    assert_int_equal(load_digest(NULL), expected);
    assert_int_equal(count_files("deep/er/*"), 1);

    /* A file that is replaced loses its second name. */
    assert_int_equal(link(cached, "second-name"), 0);
    set_age(cached, 1000);
    assert_int_equal(load_digest(NULL), expected);
    struct stat status;
    assert_int_equal(stat(cached, &status), 0);
    assert_int_equal(status.st_nlink, 2);
    assert_true(status.st_mtime > 1000);
}

TEST(other_bytes_or_another_look_miss)
{
    const uLong first = begin("changes");
    assert_int_equal(load_digest(NULL), first);
    assert_int_not_equal(load_digest(SET("block.x.look=cut_out")), first);
    write_plain_png("a.png", 8, 16, 0x102031c0);
    assert_int_not_equal(load_digest(NULL), first);
    assert_int_equal(count_files("changes/*"), 3);
}

static void assert_mended(size_t damaged_size, size_t size, uLong expected)
{
    write_bytes(cached, bytes, damaged_size);
    assert_int_equal(load_digest(NULL), expected);
    assert_int_equal(read_bytes(cached, bytes, sizeof bytes), size);
    assert_memory_equal(bytes, good, size);
}

TEST(a_damaged_or_stale_file_is_rebuilt_and_replaced)
{
    begin("other");
    load_digest(SET("block.x.look=cross"));
    assert_int_equal(count_files("other/*"), 1);
    const size_t stale_size = read_bytes(cached, bytes, sizeof bytes);

    const uLong expected = begin("damage");
    load_digest(NULL);
    assert_int_equal(count_files("damage/*"), 1);
    const size_t size = read_bytes(cached, good, sizeof good);
    assert_mended(stale_size, size, expected);

    const size_t places[] = {0, 8, 17, 20, 24, 28, 32, 39, 45, size / 2, size - 1};
    for (size_t i = 0; i < COUNT(places); i++) {
        bytes[places[i]] ^= 1;
        assert_mended(size, size, expected);
        assert_mended(places[i], size, expected);
    }
}

TEST(warnings_come_with_every_load)
{
    begin("warnings");
    write_text("broken.png", "words");
    for (int load = 0; load < 2; load++) {
        load_digest(SET("block.x.top=broken.png", "block.x.bottom=lost.png"));
        assert_contains(warnings(), "broken.png: is neither");
        assert_contains(warnings(), "lost.png: cannot open");
        assert_int_equal(count_files("warnings/*"), 1);
    }
}

TEST(a_folder_that_cannot_be_made_is_no_failure)
{
    const uLong expected = begin("w.ini/cache");
    assert_int_equal(load_digest(NULL), expected);
    assert_string_equal(warnings(), "");
}

TEST(only_the_oldest_of_its_own_files_are_evicted)
{
    begin("full");
    assert_int_equal(mkdir("full", 0700), 0);
    write_text("full/farwood-notes.cache", "the host's");
    set_age("full/farwood-notes.cache", 1);
    for (int i = 0; i < 40; i++) {
        char path[64];
        (void)snprintf(path, sizeof path, "full/farwood-%016d.cache", i);
        write_text(path, "old");
        set_age(path, 1000 + i);
    }
    load_digest(NULL);
    assert_int_equal(count_files("full/*"), 32 + 1);
    assert_int_equal(count_files("full/farwood-000000000000000?.cache"), 1);
    assert_string_equal(cached, "full/farwood-0000000000000009.cache");
    assert_int_equal(access("full/farwood-notes.cache", F_OK), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hit_gives_the_same_atlas_and_writes_nothing),
        cmocka_unit_test(other_bytes_or_another_look_miss),
        cmocka_unit_test(a_damaged_or_stale_file_is_rebuilt_and_replaced),
        cmocka_unit_test(warnings_come_with_every_load),
        cmocka_unit_test(a_folder_that_cannot_be_made_is_no_failure),
        cmocka_unit_test(only_the_oldest_of_its_own_files_are_evicted),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
