#include "fixture.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static const uint8_t pixels[] = {1, 1, 1, 255, 2, 2, 2, 255, 3, 3, 3, 255, 4, 4, 4, 255};

TEST(a_picture_reads_back_top_row_first_and_has_the_same_bytes_each_time)
{
    assert_ok(fw_image_save("a.png", &(fw_image){pixels, 2, 2}, NULL));
    const fw_heightmap_file *file = load_heightmap("a.png", SET("heightmap.height_range=0,255"));
    assert_memory_equal(file->map.heights, ((const float[]){1, 2, 3, 4}), 4 * sizeof(float));

    uint8_t first[256], second[256];
    const size_t size = read_bytes("a.png", first, sizeof first);
    assert_ok(fw_image_save("a.png", &(fw_image){pixels, 2, 2}, NULL));
    assert_int_equal(read_bytes("a.png", second, sizeof second), size);
    assert_memory_equal(first, second, size);
}

TEST(a_failed_write_keeps_the_old_file_and_leaves_nothing_else)
{
    assert_int_equal(mkdir("out", 0777), 0);
    write_text("out/a.png", "old");
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);

    fw_error error;
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){20, usual.rlim_max}), 0);
    const fw_result result = fw_image_save("out/a.png", &(fw_image){pixels, 2, 2}, &error);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_int_equal(result, FW_ERROR_FILE);
    assert_contains(error.message, "out/a.png: cannot write");

    char bytes[256];
    assert_int_equal(read_bytes("out/a.png", bytes, sizeof bytes), 3);
    assert_int_equal(unlink("out/a.png"), 0);
    assert_int_equal(rmdir("out"), 0);
}

TEST(pipes_and_links_are_written_to_and_never_replaced)
{
    char bytes[256];
    assert_int_equal(mkfifo("pipe", 0666), 0);
    const int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    assert_ok(fw_image_save("pipe", &(fw_image){pixels, 2, 2}, NULL));
    const ssize_t size = read(reader, bytes, sizeof bytes);
    assert_true(size > 0);
    assert_int_equal(close(reader), 0);

    write_text("target", "old");
    assert_int_equal(symlink("target", "link"), 0);
    assert_ok(fw_image_save("link", &(fw_image){pixels, 2, 2}, NULL));
    assert_int_equal(read_bytes("target", bytes, sizeof bytes), size);
}

TEST(a_bad_size_or_place_is_refused)
{
    assert_int_equal(fw_image_save("b.png", NULL, NULL), FW_ERROR_INVALID_ARGUMENT);
    assert_int_equal(fw_image_save("b.png", &(fw_image){pixels, 0, 2}, NULL),
                     FW_ERROR_INVALID_ARGUMENT);
    assert_int_equal(fw_image_save("b.png", &(fw_image){pixels, FW_MAX_IMAGE_SIDE + 1, 1}, NULL),
                     FW_ERROR_LIMIT);
    assert_int_equal(fw_image_save("missing/b.png", &(fw_image){pixels, 2, 2}, NULL),
                     FW_ERROR_FILE);
    assert_int_equal(fw_image_save(".", &(fw_image){pixels, 2, 2}, NULL), FW_ERROR_FILE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_picture_reads_back_top_row_first_and_has_the_same_bytes_each_time),
        cmocka_unit_test(a_failed_write_keeps_the_old_file_and_leaves_nothing_else),
        cmocka_unit_test(pipes_and_links_are_written_to_and_never_replaced),
        cmocka_unit_test(a_bad_size_or_place_is_refused),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
