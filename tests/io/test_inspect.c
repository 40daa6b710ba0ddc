/* The program on images, and where it keeps its cache. */
#include "fixture.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *run(const char *environment, const char *arguments, int expected_status)
{
    static char output[4096];
    char command[2048];
    (void)snprintf(command, sizeof command, "%s '%s' %s --json >out.txt 2>&1", environment, FARWOOD,
                   arguments);
    const int status = system(command); /* NOLINT(cert-env33-c): the test's own text */
    output[read_bytes("out.txt", output, sizeof output)] = '\0';
    if (WEXITSTATUS(status) != expected_status)
        FAIL("%s gave status %d: %s", arguments, WEXITSTATUS(status), output);
    return output;
}

TEST(an_image_is_measured)
{
    const uint8_t rgba[] = {200, 0, 0, 255, 9, 9, 9, 0, 0, 100, 0, 85};
    assert_ok(fw_image_save("strip.png", &(fw_image){rgba, 1, 3}, NULL));
    assert_contains(run("", "inspect strip.png", 0),
                    "{\"kind\":\"image\",\"width\":1,\"height\":3,\"frames\":3,\"transparent\":1,"
                    "\"partly_transparent\":1,\"color\":[150,25,0,113]}");
}

TEST(a_png_is_told_by_its_pixels_unless_the_user_says)
{
    write_plain_png("colour.png", 65, 65, 0x102030ff);
    write_plain_png("veil.png", 65, 65, 0x10101080);
    write_plain_png("small.png", 32, 32, 0x101010ff);
    write_plain_png("grey.PNG", 33, 33, 0x101010ff);
    const char *const images[] = {"inspect colour.png", "inspect veil.png", "inspect small.png",
                                  "inspect grey.PNG --as image"};
    const char *const maps[] = {"inspect grey.PNG", "inspect colour.png --as heightmap",
                                "inspect small.png --set heightmap.cell_size=2"};
    for (size_t i = 0; i < COUNT(images); i++)
        assert_contains(run("", images[i], 0), "\"kind\":\"image\"");
    for (size_t i = 0; i < COUNT(maps); i++)
        assert_contains(run("", maps[i], 0), "\"kind\":\"heightmap\"");

    assert_contains(run("", "inspect grey.PNG --as sound", 2), "heightmap, image, model or vox");
    write_text("words.jpg", "words");
    assert_contains(run("", "inspect words.jpg", 1), "neither a PNG nor a JPEG");
}

TEST(a_model_is_measured)
{
    write_text("a.OBJ", "v 0 0 0\nv 2 0 0\nv 2 3 0\nv 0 3 -1\nf 1 2 3 4\n");
    assert_contains(
        run("", "inspect a.OBJ", 0),
        "{\"kind\":\"model\",\"triangles\":2,\"box_min\":[0,0,-1],\"box_max\":[2,3,0],");
    assert_contains(run("", "inspect a.OBJ --as vox", 1), "not a MagicaVoxel file");
}

TEST(an_sqlite_file_is_a_save_only_if_it_says_so)
{
    run("", "new home.farwood --from island", 0);
    assert_int_equal(rename("home.farwood", "home.sqlite"), 0);
    assert_contains(run("", "info home.sqlite", 0), "fingerprint");
    const char other[1024] = "SQLite format 3";
    write_bytes("raster.sqlite", other, sizeof other);
    assert_null(strstr(run("", "info raster.sqlite", 1), "Farwood save"));
}

TEST(the_cache_is_where_the_environment_says)
{
    write_plain_png("a.png", 4, 4, 0x102030ff);
    const char *info = "info island --set world.ground=blocks --set block.x.texture=a.png";
    run("HOME=\"$PWD/home\" XDG_CACHE_HOME=\"$PWD/xdg\"", info, 0);
    assert_true(access("xdg/farwood", F_OK) == 0 && access("home", F_OK) != 0);
    run("HOME=\"$PWD/home\" XDG_CACHE_HOME=", info, 0);
    assert_int_equal(access("home/.cache/farwood", F_OK), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_image_is_measured),
        cmocka_unit_test(a_png_is_told_by_its_pixels_unless_the_user_says),
        cmocka_unit_test(a_model_is_measured),
        cmocka_unit_test(an_sqlite_file_is_a_save_only_if_it_says_so),
        cmocka_unit_test(the_cache_is_where_the_environment_says),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
