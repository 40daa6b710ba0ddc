/* OBJ and MTL files: map options, material files, indices and polygons. */
#include "models.h"

#include <stdio.h>

enum { RED = 0xff0000, GREEN = 0x00ff00, BLUE = 0x0000ff, HOLE = -1 };

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
#define SQUARE_FACE "f 1/1 2/2 3/3 4/4\n"

/* Of a unit square with uv = xy, whose material has these statements. */
static int colour_with(const char *statements, double x, double y)
{
    char text[256];
    (void)snprintf(text, sizeof text, "newmtl m\n%s\n", statements);
    write_text("m.mtl", text);
    write_text("m.obj", "mtllib m.mtl\nusemtl m\n" SQUARE SQUARE_FACE);
    fw_model_file *file = load_model("m.obj");
    assert_string_equal(model_warning(), "");
    const int colour = colour_at(&file->model, x, y);
    fw_model_file_destroy(file);
    return colour;
}

TEST(a_map_is_scaled_moved_and_clamped_with_one_two_or_three_numbers)
{
    write_quarters("2 q.png", 16);
    const struct {
        const char *statement;
        double x, y;
        int colour;
    } cases[] = {
        {"map_Kd 2 q.png", 0.2, 0.2, BLUE},
        {"map_Kd -s 4 4 \"2 q.png\"", 0.2, 0.2, GREEN},
        {"map_Kd -s 4 4 \"2 q.png\"", 0.3, 0.3, BLUE},
        {"map_Kd -s 4 4 1 2 q.png", 0.3, 0.2, RED},
        {"map_Kd -s 4 \"2 q.png\"", 0.2, 0.2, HOLE},
        {"map_Kd -o 0 0.5 -s 2 1 1 2 q.png", 0.3, 0.2, GREEN},
        {"map_Kd -o -0.5 -clamp off 2 q.png", 0.2, 0.8, GREEN},
        {"map_Kd -s 4 4 -clamp on 2 q.png", 0.3, 0.3, GREEN},
        {"map_Kd -blendu on -t 0 0 -cc off -texres 8 -bm 1 -boost 2 2 q.png", 0.2, 0.2, BLUE},
        {"map_Kd -mm 0.2 0.4 2 q.png", 0.2, 0.2, 0x333399},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const int colour = colour_with(cases[i].statement, cases[i].x, cases[i].y);
        if (colour != cases[i].colour)
            FAIL("\"%s\" gives %06x", cases[i].statement, (unsigned)colour);
    }
}

TEST(an_alpha_map_makes_holes_with_or_without_a_colour_map)
{
    write_quarters("q.png", 16);
    write_plain_png("green.png", 4, 4, 0x00ff00ff);
    assert_int_equal(colour_with("map_Kd green.png\nmap_d q.png", 0.8, 0.2), HOLE);
    assert_int_equal(colour_with("map_Kd green.png\nmap_d q.png", 0.2, 0.2), GREEN);
    assert_int_equal(colour_with("map_Kd green.png\nmap_d -imfchan r q.png", 0.8, 0.2), GREEN);
    assert_int_equal(colour_with("map_Kd green.png\nmap_d -imfchan r q.png", 0.2, 0.2), HOLE);
    assert_int_equal(colour_with("Kd 1 0 0\nmap_d q.png", 0.8, 0.2), HOLE);
    assert_int_equal(colour_with("Kd 1 0 0\nmap_d q.png", 0.2, 0.2), RED);
}

TEST(one_number_is_a_grey_and_none_is_the_usual_grey)
{
    assert_int_equal(colour_with("Kd 0.5", 0.5, 0.2), 0xbcbcbc);
    assert_int_equal(colour_with("Ks 1 0 0", 0.5, 0.2), 0xcbcbcb);
}

TEST(materials_are_found_in_any_named_file_or_in_the_models_namesake)
{
    write_text("a b.mtl", "newmtl red\nKd 1 0 0\n");
    write_text("c.mtl", "newmtl blue\nKd 0 0 1\n");
    write_text("two.obj",
               "usemtl red\nf 1 2 3\nusemtl blue\nf 1 3 4\nmtllib a b.mtl c.mtl\n" SQUARE);
    fw_model_file *file = load_model("two.obj");
    assert_int_equal(colour_at(&file->model, 0.8, 0.2), RED);
    assert_int_equal(colour_at(&file->model, 0.2, 0.8), BLUE);
    assert_string_equal(model_warning(), "");
    fw_model_file_destroy(file);

    write_text("c.obj", "mtllib old name.mtl\nusemtl blue\n" SQUARE SQUARE_FACE);
    file = load_model("c.obj");
    assert_int_equal(colour_at(&file->model, 0.8, 0.2), BLUE);
    assert_contains(model_warning(), "old name.mtl");
    fw_model_file_destroy(file);
}

TEST(a_bad_normal_is_flat_and_a_bad_face_gives_its_line)
{
    write_text("n.obj", SQUARE "vn -nan(ind) 1.#QNAN nan\nf 1//1 2//1 3//7\n");
    fw_model_file *file = load_model("n.obj");
    for (uint32_t i = 0; i < file->model.vertex_count; i++)
        assert_memory_equal(file->model.vertices[i].normal, ((float[3]){0}), sizeof(float[3]));
    fw_model_file_destroy(file);

    const char *const cases[][2] = {
        {SQUARE "f 1 2 0", "n.obj:9: a face has an index out of range"},
        {SQUARE "f 1 2 -5", "n.obj:9: a face has an index out of range"},
        {SQUARE "f 1 2 x/1", "n.obj:9: \"x/1\" is no corner"},
        {SQUARE "v nan 0 0\nf 1 2 5", "n.obj:10: a face has a corner"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        write_text("n.obj", cases[i][0]);
        assert_model_refused("n.obj", FW_ERROR_FORMAT, cases[i][1]);
    }
}

/* From each first corner, in each plane and both windings. A wrong cut would add area. */
static void assert_keeps_its_area(const int (*corners)[2], int count, double area)
{
    for (int n = 0; n < 6 * count; n++) {
        FILE *file = fopen("p.obj", "w");
        assert_non_null(file);
        for (int i = 0; i < count; i++) {
            int position[3] = {0};
            position[n % 3] = corners[i][0] * (n / 3 % 2 ? -1 : 1);
            position[(n + 1) % 3] = corners[i][1];
            (void)fprintf(file, "v %d %d %d\n", position[0], position[1], position[2]);
        }
        for (int i = 0; i < count; i++)
            (void)fprintf(file, "%s %d", i ? "" : "f", (i + n / 6) % count + 1);
        assert_int_equal(fclose(file), 0);
        fw_model_file *model = load_model("p.obj");
        assert_int_equal(model->triangles, count - 2);
        assert_near(measure(&model->model, 0).area, area, 1e-6);
        fw_model_file_destroy(model);
    }
}

TEST(concave_polygons_are_cut_inside_their_outlines)
{
    const int dart[][2] = {{0, 0}, {1, 8}, {2, 0}, {1, 9}};
    const int comb[][2] = {{0, 0}, {2, 0}, {5, 0}, {5, 3}, {4, 3}, {4, 1}, {3, 1},
                           {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}};
    const int frame[][2] = {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0},
                            {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}};
    assert_keeps_its_area(dart, COUNT(dart), 1);
    assert_keeps_its_area(comb, COUNT(comb), 11);
    assert_keeps_its_area(frame, COUNT(frame), 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_is_scaled_moved_and_clamped_with_one_two_or_three_numbers),
        cmocka_unit_test(an_alpha_map_makes_holes_with_or_without_a_colour_map),
        cmocka_unit_test(one_number_is_a_grey_and_none_is_the_usual_grey),
        cmocka_unit_test(materials_are_found_in_any_named_file_or_in_the_models_namesake),
        cmocka_unit_test(a_bad_normal_is_flat_and_a_bad_face_gives_its_line),
        cmocka_unit_test(concave_polygons_are_cut_inside_their_outlines),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
