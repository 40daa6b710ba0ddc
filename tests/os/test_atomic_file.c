/* Files that are written whole or not at all. */
#include "io/fixture.h"

#include "os/atomic_file.h"

#include <sys/stat.h>

static bool count_name(void *count, const char *name)
{
    (void)name;
    ++*(int *)count;
    return true;
}

static int names_in(const char *folder)
{
    int count = 0;
    assert_int_equal(fwi_os_list(folder, count_name, &count), 0);
    return count;
}

static fwi_os_code write_text_to(const char *path, const char *text, fwi_atomic_options options)
{
    return fwi_atomic_write(path, text, strlen(text), options);
}

static void assert_holds(const char *path, const char *text)
{
    char bytes[16] = "";
    fwi_os_file file;
    assert_int_equal(fwi_os_open(path, FWI_OS_READ, &file), 0);
    assert_int_equal(fwi_os_read_at(file, bytes, sizeof bytes - 1, 0), 0);
    assert_int_equal(fwi_os_close(file), 0);
    assert_string_equal(bytes, text);
}

static unsigned permissions_of(const char *path)
{
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    return status.st_mode & 0777;
}

TEST(a_file_changes_only_at_the_commit_and_keeps_its_permissions)
{
    assert_int_equal(write_text_to("a/file", "old", (fwi_atomic_options){0}), FWI_OS_NOT_FOUND);
    assert_int_equal(write_text_to("a/file", "old", (fwi_atomic_options){.make_folders = true}), 0);
    assert_int_equal(chmod("a/file", 0640), 0);

    fwi_atomic_file kept, dropped;
    assert_int_equal(fwi_atomic_begin(&kept, "a/file", (fwi_atomic_options){0}), 0);
    assert_int_equal(fwi_atomic_begin(&dropped, "a/file", (fwi_atomic_options){0}), 0);
    assert_int_equal(fwi_os_write(kept.file, "new", 3), 0);
    assert_int_equal(fwi_os_write(dropped.file, "other", 5), 0);
    fwi_atomic_discard(&dropped);
    assert_holds("a/file", "old");
    assert_int_equal(fwi_atomic_commit(&kept), 0);
    assert_holds("a/file", "new");
    assert_int_equal(permissions_of("a/file"), 0640);
    assert_int_equal(names_in("a"), 1);
}

TEST(a_key_is_private_and_is_never_replaced)
{
    const fwi_atomic_options options = {
        .privacy = FWI_OS_PRIVATE, .make_folders = true, .keep_existing = true};
    umask(022);
    assert_int_equal(write_text_to("b/c/key", "first", options), 0);
    assert_int_equal(write_text_to("b/c/key", "second", options), FWI_OS_EXISTS);
    assert_holds("b/c/key", "first");
    assert_int_equal(permissions_of("b/c/key"), 0600);
    assert_int_equal(permissions_of("b/c"), 0700);
    assert_int_equal(names_in("b/c"), 1);
}

TEST(a_name_may_have_all_255_bytes)
{
    char name[256] = "";
    memset(name, 'n', sizeof name - 1);
    assert_int_equal(write_text_to(name, "long", (fwi_atomic_options){0}), 0);
    assert_holds(name, "long");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_changes_only_at_the_commit_and_keeps_its_permissions),
        cmocka_unit_test(a_key_is_private_and_is_never_replaced),
        cmocka_unit_test(a_name_may_have_all_255_bytes),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
