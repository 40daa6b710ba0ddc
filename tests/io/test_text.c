/* Text reaches its readers as UTF-8, whichever way it was saved. */
#include "fixture.h"

#include "io/text/text.h"

#include <iconv.h>
#include <stdlib.h>

static void assert_file_reads_as(const char *expected)
{
    char *text;
    fw_error error;
    if (fwi_text_load("t.txt", &(fw_allocator){0}, &text, &error) != FW_OK)
        FAIL("%s", error.message);
    assert_string_equal(text, expected);
    free(text);
}

static void assert_survives(const char *text, const char *encoding)
{
    static char saved[16 * FWI_TEXT_BYTES];
    char *in = (char *)text, *out = saved;
    size_t in_left = strlen(text), out_left = sizeof saved;
    iconv_t encoder = iconv_open(encoding, "UTF-8");
    assert_int_equal(iconv(encoder, &in, &in_left, &out, &out_left), 0);
    assert_int_equal(iconv_close(encoder), 0);
    write_bytes("t.txt", saved, (size_t)(out - saved));
    assert_file_reads_as(text);
}

static void assert_survives_in_unicode(const char *text)
{
    const char *const encodings[] = {"UTF-8", "UTF-16", "UTF-16LE", "UTF-16BE"};
    for (size_t i = 0; i < COUNT(encodings); i++)
        assert_survives(text, encodings[i]);
}

/* A detector that weighs letter counts takes several of these for another code page. */
TEST(a_single_western_name_survives_every_encoding)
{
    const char *const texts[] = {"x,z,species\n1,2,Föhre\n",
                                 "x,z,species\n1,2,Chêne\n",
                                 "x,z,species\n1,2,Érable à sucre\n",
                                 "x;z;species\n1;2;Bøg\n",
                                 "x,z,species\n1,2,St John’s œillet, 5 €\n",
                                 "x,z,species\n1,2,Ipê",
                                 "x,z,yaw (°)\n1,2,3\n",
                                 "; This is the list of the trees in the forêt of the king.\n"};
    for (size_t i = 0; i < COUNT(texts); i++) {
        assert_survives_in_unicode(texts[i]);
        assert_survives(texts[i], "CP1252");
    }
}

TEST(any_script_survives_unicode)
{
    const char *const texts[] = {"x,z,species\n1,2,Дуб\n", "x,z,species\n1,2,杉\n",
                                 "x,z,species\n1,2,أرز\n", "x,z,species\n1,2,🌲\n"};
    for (size_t i = 0; i < COUNT(texts); i++)
        assert_survives_in_unicode(texts[i]);
}

TEST(a_late_first_accent_survives_on_the_seam_between_pieces)
{
    static char text[4 * FWI_TEXT_BYTES];
    for (int before = 3 * FWI_TEXT_BYTES - 4; before <= 3 * FWI_TEXT_BYTES; before++) {
        (void)snprintf(text, sizeof text, "%0*d€\n", before, 0);
        assert_survives_in_unicode(text);
        assert_survives(text, "CP1252");
        (void)snprintf(text, sizeof text, "%0*dé\n", before, 0);
        assert_survives(text, "CP1252");
    }
}

TEST(text_may_grow_to_three_times_its_bytes)
{
    static char text[6 * FWI_TEXT_BYTES + 1];
    for (size_t at = 0; at + 1 < sizeof text; at += 3)
        memcpy(text + at, "€", 4);
    assert_survives(text, "CP1252");
}

TEST(line_ends_are_unified_and_unseen_characters_go)
{
    write_text("t.txt", "\xef\xbb\xbf"
                        "1\r\n2\r3\n\r\n\xef\xbb\xbf"
                        "4\xc2\xa0"
                        "5\x1a");
    assert_file_reads_as("1\n2\n3\n\n4 5");
    write_text("t.txt", "1\xa0"
                        "234\r\n\x1a");
    assert_file_reads_as("1 234\n");
}

TEST(a_byte_that_is_invalid_in_unicode_is_replaced)
{
    write_bytes("t.txt", "\xff\xfex\0\x3c\xd8y\0z", 9);
    assert_file_reads_as("x\ufffdy\ufffd");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_single_western_name_survives_every_encoding),
        cmocka_unit_test(any_script_survives_unicode),
        cmocka_unit_test(a_late_first_accent_survives_on_the_seam_between_pieces),
        cmocka_unit_test(text_may_grow_to_three_times_its_bytes),
        cmocka_unit_test(line_ends_are_unified_and_unseen_characters_go),
        cmocka_unit_test(a_byte_that_is_invalid_in_unicode_is_replaced),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
