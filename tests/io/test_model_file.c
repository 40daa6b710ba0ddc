/* Models: transforms, colours, textures, sides, tiers and refusals. */
#include "models.h"

#include <stdio.h>
#include <sys/stat.h>

/* A tetrahedron without indices. Its first face, in z = 0, has uv = xy. */
typedef struct gltf {
    const char *nodes, *attributes, *material, *more;
    bool whole; /* or only the first face */
} gltf;

static void write_gltf(gltf g)
{
    const float data[] = {
        0, 0,    0,  0, 1,    0,  1, 0,    0,  0, 0, 0, 1, 0, 0, 0, 0, 1, /* positions */
        0, 0,    0,  0, 0,    1,  0, 1,    0,  1, 0, 0, 0, 1, 0, 0, 0, 1, /* */
        0, 0,    -1, 0, 0,    -1, 0, 0,    -1,                            /* normals */
        0, 0,    0,  1, 1,    0,                                          /* uvs */
        1, 0.5f, 0,  1, 0.5f, 0,  1, 0.5f, 0};                            /* colours */
    write_bytes("d ç.bin", data, sizeof data);
    char text[8192];
    (void)snprintf(
        text, sizeof text,
        "{'asset':{'version':'2.0'},%s'scenes':[{'nodes':[0]}],'nodes':[%s],'materials':[{%s}],"
        "'meshes':[{'primitives':[{'material':0,'attributes':{%s'POSITION':0}}]}],"
        "'textures':[{'source':0}],'images':[{'uri':'t%%20t.png'}],"
        "'buffers':[{'uri':'d%%20ç.bin','byteLength':240}],"
        "'bufferViews':[{'buffer':0,'byteLength':240}],'accessors':["
        "{'bufferView':0,'componentType':5126,'count':%d,'type':'VEC3'},"
        "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3','byteOffset':144},"
        "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC2','byteOffset':180},"
        "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3','byteOffset':204}]}",
        g.more ? g.more : "", g.nodes ? g.nodes : "{'mesh':0}", g.material ? g.material : "",
        g.attributes ? g.attributes : "", g.whole ? 12 : 3);
    write_text("木 a.gltf", requote(text));
}

static fw_model_file *load_gltf(gltf g)
{
    write_gltf(g);
    return load_model("木 a.gltf");
}

#define UVS "'TEXCOORD_0':2,"
#define TEXTURED "'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}"

TEST(a_mirrored_child_of_a_moved_parent_faces_outward)
{
    const char *nodes = "{'translation':[10,2,0],'children':[1]},{'mesh':0,'scale':[-1,1,1]}";
    fw_model_file *file = load_gltf((gltf){.nodes = nodes, .whole = true});
    assert_int_equal(file->triangles, 4);
    assert_memory_equal(&file->box_min, (&(fw_vec3){9, 2, 0}), sizeof(fw_vec3));
    assert_memory_equal(&file->box_max, (&(fw_vec3){10, 3, 1}), sizeof(fw_vec3));
    assert_near(measure(&file->model, 0).volume, 1 / 6.0, 1e-6);
    fw_model_file_destroy(file);

    file = load_gltf((gltf){.nodes = nodes, .attributes = "'NORMAL':1,"});
    assert_near(file->model.vertices[0].normal[2], -1, 1e-6);
    fw_model_file_destroy(file);
}

TEST(a_model_with_positions_only_asks_for_flat_normals)
{
    fw_model_file *file = load_gltf((gltf){.whole = true});
    const fw_model *m = &file->model;
    assert_memory_equal(m->index_counts, ((uint32_t[]){12, 0, 0}), sizeof m->index_counts);
    for (const fw_model_vertex *v = m->vertices; v < m->vertices + m->vertex_count; v++) {
        assert_true(v->normal[0] == 0 && v->normal[1] == 0 && v->normal[2] == 0);
        assert_memory_equal(v->color, "\xff\xff\xff\xff", 4);
    }
    assert_null(m->texture.rgba);
    fw_model_file_destroy(file);
}

TEST(a_concave_polygon_keeps_its_area_and_its_colour_matches_gltf)
{
    write_text("a b.mtl", "newmtl m\nKd 1 0.5 0\n");
    write_text("a.obj", "mtllib a b.mtl\nusemtl m\nv 0 0 0\nv 3 0 0\nv 3 3 0\nv 2 3 0\nv 2 1 0\n"
                        "v 1 1 0\nv 1 3 0\nv 0 3 0\nf -8 -7 -6 -5 -4 -3 -2 -1\n");
    fw_model_file *files[3] = {
        load_model("a.obj"), load_gltf((gltf){.attributes = "'COLOR_0':3,"}),
        load_gltf((gltf){.material = "'pbrMetallicRoughness':{'baseColorFactor':[1,0.5,0,1]}"})};
    assert_near(measure(&files[0]->model, 0).area, 7, 1e-6);
    for (size_t i = 0; i < 3; i++) {
        assert_int_equal(colour_at(&files[i]->model, 0.2, 0.2), 0xffbc00);
        fw_model_file_destroy(files[i]);
    }
}

TEST(a_palette_becomes_vertex_colours)
{
    write_quarters("t t.png", 16);
    fw_model_file *file = load_gltf(
        (gltf){.attributes = UVS "'COLOR_0':3,",
               .more = "'extensionsUsed':['KHR_texture_transform'],",
               .material = "'pbrMetallicRoughness':{'baseColorTexture':{'index':0,'extensions':{"
                           "'KHR_texture_transform':{'offset':[0.5,0.4],'scale':[0.2,0.4],"
                           "'rotation':1.5707963}}}}"});
    assert_null(file->model.texture.rgba);
    assert_int_equal(colour_at(&file->model, 0.2, 0.2), 0x00bc00);
    fw_model_file_destroy(file);
}

TEST(a_picture_stays_a_texture_the_right_way_up)
{
    write_quarters("t t.png", 1100);
    fw_model_file *file = load_gltf((gltf){.attributes = UVS, .material = TEXTURED});
    assert_int_equal(file->model.texture.width, 1024);
    assert_int_equal(colour_at(&file->model, 0.2, 0.2), 0xff0000);
    assert_int_equal(colour_at(&file->model, 0.7, 0.2), 0x00ff00);
    assert_int_equal(colour_at(&file->model, 0.2, 0.7), 0x0000ff);
    fw_model_file_destroy(file);
}

TEST(the_alpha_mode_decides_what_is_a_hole)
{
    const uint8_t rgba[] = {0, 255, 0, 255, 0, 255, 0, 60};
    assert_ok(fw_image_save("t t.png", &(fw_image){rgba, 2, 1}, NULL));
    const char *materials[] = {TEXTURED, TEXTURED ",'alphaMode':'MASK','alphaCutoff':0.1",
                               TEXTURED ",'alphaMode':'MASK'", TEXTURED ",'alphaMode':'BLEND'"};
    for (size_t i = 0; i < COUNT(materials); i++) {
        fw_model_file *file = load_gltf((gltf){.attributes = UVS, .material = materials[i]});
        assert_int_equal(colour_at(&file->model, 0.2, 0.2), 0x00ff00);
        assert_int_equal(colour_at(&file->model, 0.7, 0.2), i < 2 ? 0x00ff00 : -1);
        assert_int_equal(file->model.index_counts[0], i < 2 ? 3 : 6);
        fw_model_file_destroy(file);
    }
}

/* Squares side by side: a picture twice over, another picture, and a plain colour. */
static void write_three_squares(uint32_t side)
{
    write_quarters("one.png", side);
    write_quarters("two.png", side);
    write_text("s.mtl", "newmtl a\nmap_Kd one.png\nnewmtl b\nmap_Kd C:\\art\\two.png\n"
                        "newmtl c\nKd 1 0 1\n");
    write_text("s.obj", "mtllib s.mtl\nv 0 0 0\nv 0 1 0\nv 1 0 0\nv 1 1 0\nv 2 0 0\nv 2 1 0\n"
                        "v 3 0 0\nv 3 1 0\nvt 0 0\nvt 0 1\nvt 1 0\nvt 1 1\nvt -2 0\nvt -2 1\n"
                        "usemtl a\nf 1/5 3/1 4/2 2/6\nusemtl b\nf 3/1 5/3 6/4 4/2\n"
                        "usemtl c\nf 5 7 8 6\n");
}

TEST(several_textures_share_one_image)
{
    write_three_squares(800);
    fw_model_file *file = load_model("s.obj");
    const fw_model *m = &file->model;
    assert_true(m->texture.width <= 1024 && m->texture.height <= 1024);
    const double lefts[] = {0.1, 0.6, 1.3};
    for (size_t i = 0; i < COUNT(lefts); i++) {
        assert_int_equal(colour_at(m, lefts[i], 0.8), 0xff0000);
        assert_int_equal(colour_at(m, lefts[i], 0.2), 0x0000ff);
        assert_int_equal(colour_at(m, lefts[i] + 0.3, 0.8), 0x00ff00);
        assert_int_equal(colour_at(m, lefts[i] + 0.3, 0.2), -1);
    }
    assert_int_equal(colour_at(m, 2.5, 0.4), 0xff00ff);
    fw_model_file_destroy(file);
}

TEST(strips_and_fans_keep_every_triangle_and_face_one_way)
{
    /* A rectangle of 2 by 1 at z = 3. Each order serves one mode, and its indices the other. */
    const struct {
        float positions[6][3];
        uint8_t indices[8];
    } orders[] = {
        {{{0, 1, 3}, {0, 0, 3}, {1, 1, 3}, {1, 0, 3}, {2, 1, 3}, {2, 0, 3}}, {3, 5, 4, 2, 0, 1}},
        {{{1, 0, 3}, {2, 0, 3}, {2, 1, 3}, {1, 1, 3}, {0, 1, 3}, {0, 0, 3}}, {4, 5, 3, 0, 2, 1}}};
    assert_int_equal(mkdir("data", 0777), 0);
    for (int n = 0; n < 4; n++) {
        const int fan = n & 1, indexed = n >> 1;
        write_bytes("data/r.bin", &orders[fan ^ indexed], sizeof *orders);
        char text[1024]; /* with a byte-order mark and a backslash, as from Windows */
        (void)snprintf(
            text, sizeof text,
            "\xef\xbb\xbf{'asset':{'version':'2.0'},'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],"
            "'meshes':[{'primitives':[{'mode':%d,%s'attributes':{'POSITION':0}}]}],"
            "'buffers':[{'uri':'data\\\\r.bin','byteLength':80}],"
            "'bufferViews':[{'buffer':0,'byteLength':80}],'accessors':["
            "{'bufferView':0,'componentType':5126,'count':6,'type':'VEC3'},"
            "{'bufferView':0,'componentType':5121,'count':6,'type':'SCALAR','byteOffset':72}]}",
            5 + fan, indexed ? "'indices':1," : "");
        write_text("r.gltf", requote(text));
        fw_model_file *file = load_model("r.gltf");
        assert_int_equal(file->triangles, 4);
        assert_near(measure(&file->model, 0).area, 2, 1e-6);
        assert_near(measure(&file->model, 0).volume, 2, 1e-6); /* less, if any faced -z */
        assert_string_equal(model_warning(), "");
        fw_model_file_destroy(file);
    }
}

/* One triangle, with uv = xy, and an image of at most 1 KiB. */
static void write_glb(const char *path, const char *jpeg)
{
    struct {
        uint32_t header[5];
        char json[1024];
        uint32_t chunk[2];
        float vertices[15];
        uint8_t image[1024];
    } glb = {{0x46546c67, 2, sizeof glb, sizeof glb.json, 0x4e4f534a},
             .chunk = {sizeof glb.vertices + sizeof glb.image, 0x4e4942},
             {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1}};
    const size_t size = read_bytes(jpeg, glb.image, sizeof glb.image);
    (void)snprintf(
        glb.json, sizeof glb.json,
        "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],'meshes':[{"
        "'primitives':[{'material':0,'attributes':{'POSITION':0,'TEXCOORD_0':1}}]}],"
        "'materials':[{" TEXTURED "}],'textures':[{'source':0}],"
        "'images':[{'bufferView':1,'mimeType':'image/jpeg'}],'buffers':[{'byteLength':%u}],"
        "'bufferViews':[{'buffer':0,'byteLength':60},{'buffer':0,'byteOffset':60,'byteLength':%zu}"
        "],'accessors':[{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'},"
        "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC2','byteOffset':36}]}",
        glb.chunk[0], size);
    const size_t length = strlen(requote(glb.json));
    memset(glb.json + length, ' ', sizeof glb.json - length);
    write_bytes(path, &glb, sizeof glb);
}

TEST(a_jpeg_is_a_texture_beside_the_model_or_inside_it)
{
    uint8_t rgb[16 * 16][3] = {{0}};
    for (size_t i = 0; i < COUNT(rgb); i++)
        rgb[i][i % 16 < 8 ? 0 : 2] = 250;
    write_jpeg("Bark.JPG", rgb[0], 16, 16);
    write_glb("j.glb", "Bark.JPG");
    write_text("j.mtl", "newmtl m\nmap_Kd -s 1 1 1 Bark.JPG\n");
    write_text("j.obj", "mtllib j.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\n"
                        "vt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n");
    for (int inside = 0; inside < 2; inside++) {
        fw_model_file *file = load_model(inside ? "j.glb" : "j.obj");
        assert_int_equal(colour_at(&file->model, 0.2, 0.2) & 0xf0f0f0, 0xf00000);
        assert_int_equal(colour_at(&file->model, 0.7, 0.2) & 0xf0f0f0, 0x0000f0);
        fw_model_file_destroy(file);
    }
}

/* The last vertex takes the place of any that is skipped. */
#define PLACES "v 0 0 0\nv 0.5 0 0\nv 0 1 0\nv 9 9 9\n"
#define FACE "vt 0 0\nusemtl m #2\nf 1/1 2/1 3/1\n"

static void assert_reads_as_the_clean_obj(void)
{
    fw_model_file *file = load_model("p.obj");
    assert_memory_equal(&file->box_max, (&(fw_vec3){0.5, 1, 0}), sizeof(fw_vec3));
    assert_int_equal(colour_at(&file->model, 0.1, 0.1), 0x00ff00);
    assert_string_equal(model_warning(), "");
    fw_model_file_destroy(file);
}

TEST(obj_files_are_read_as_people_save_them)
{
    assert_int_equal(mkdir("my art", 0777), 0);
    write_plain_png("my art/é.png", 2, 2, 0x00ff00ff);
    write_text("p.mtl", "\xef\xbb\xbfnewmtl m #2 \r\n\tmap_Kd \"my art\\é.png\"\r\n");
    write_text("my art/own.mtl", "newmtl m #2\nmap_Kd \xe9.png");
    write_text("my art/models.mtl", "newmtl m #2\nmap_Kd my art/é.png");
    const char *const texts[] = {
        "mtllib p.mtl\n" PLACES FACE,
        "\xef\xbb\xbf" PLACES "mtllib \"p.mtl\" \r\n" FACE,
        "mtllib my art\\own.mtl\n" PLACES FACE,
        "mtllib my art/models.mtl\n" PLACES FACE,
        "mtllib C:\\art\\p.mtl\n" PLACES FACE,
        "mtllib p.mtl\r# C:\\\r  v 0 0 0\r\tv\t.5 \\\r0 0 # east\rv 0 1 0\rv 9 9 9\r"
        "vt .5 .5\r usemtl m #2\r f 1/1 2/1 3/1 # the end",
        "mtllib p.mtl\nv 0 0 0 1 1 1 1\nv 0,5 0 0 1 1 1 1\nv 0 1 0 1 1 1 1\n" FACE,
    };
    for (size_t i = 0; i < COUNT(texts); i++) {
        write_text("p.obj", texts[i]);
        assert_reads_as_the_clean_obj();
    }
    static const uint16_t wide[] = u"\ufeffmtllib p.mtl\r\n" PLACES FACE;
    write_words("p.obj", wide, COUNT(wide) - 1, false);
    assert_reads_as_the_clean_obj();

    write_text("p.obj", "\nv 1 0\n" PLACES FACE);
    assert_model_refused("p.obj", FW_ERROR_FORMAT, "p.obj:2: \"v 1 0\" is no vertex");
    write_text("p.obj", "v 1 x 0\n" PLACES FACE);
    assert_model_refused("p.obj", FW_ERROR_FORMAT, "p.obj:1:");
}

TEST(only_open_surfaces_get_back_faces)
{
    for (int whole = 0; whole < 2; whole++) {
        fw_model_file *file = load_gltf((gltf){.material = "'doubleSided':true", .whole = whole});
        assert_int_equal(file->triangles, whole ? 4 : 1);
        assert_int_equal(file->model.index_counts[0], whole ? 12 : 6);
        fw_model_file_destroy(file);
    }
}

/* A red trunk under a green ball, with green leaves around it. */
static void write_tree(int rings, int leaves)
{
    write_text("tree.mtl", "newmtl red\nKd 1 0 0\nnewmtl green\nKd 0 1 0\n");
    FILE *file = fopen("tree.obj", "w");
    assert_non_null(file);
    (void)fprintf(file, "mtllib tree.mtl\n");
    for (int i = 0; i < 2 * rings * rings; i++) {
        const bool trunk = i < rings * rings;
        (void)fprintf(file, "usemtl %s\n", trunk ? "red" : "green");
        for (int k = 0; k < 4; k++) {
            const double turn = 6.2831853 * ((i + (k >= 2)) % rings) / rings;
            const int row = i / rings % rings + (k == 1 || k == 2);
            const double up = (double)row / rings, radius = trunk ? 0.1 : sin(3.14 * up);
            (void)fprintf(file, "v %f %f %f\n", radius * cos(turn),
                          trunk ? 2 * up : 3 - cos(3.14 * up), radius * sin(turn));
        }
        (void)fprintf(file, "f -4 -3 -2 -1\n");
    }
    uint64_t seed = 1;
    for (int i = 0; i < leaves; i++) {
        const double x = random_between(&seed, -2, 2), y = random_between(&seed, 2, 5);
        const double z = random_between(&seed, -2, 2);
        (void)fprintf(file, "v %f %f %f\nv %f %f %f\nv %f %f %f\nf -3 -2 -1\n", x, y, z, x + 0.1, y,
                      z, x, y + 0.1, z);
    }
    assert_int_equal(fclose(file), 0);
}

TEST(tiers_keep_the_trunk_and_the_cover)
{
    const int trees[][2] = {{14, 0}, {60, 0}, {12, 10000}};
    for (size_t i = 0; i < COUNT(trees); i++) {
        write_tree(trees[i][0], trees[i][1]);
        fw_model_file *file = load_model("tree.obj");
        const fw_model *m = &file->model;
        const measures full = measure(m, 0);
        for (int tier = 1; tier < FW_MODEL_TIERS; tier++) {
            assert_in_range(m->index_counts[tier] / 3, 30, tier == 1 ? 1650 : 330);
            assert_true(m->index_counts[tier] < 0.6 * m->index_counts[tier - 1]);
            const measures simple = measure(m, tier);
            assert_near(simple.area / full.area, 1, 0.2);
            assert_near(simple.red_area / full.red_area, 1, 0.4);
        }
        fw_model_file_destroy(file);
    }
}

TEST(missing_companions_are_named)
{
    write_text("b.obj", "mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    fw_model_file_destroy(load_model("b.obj"));
    assert_contains(model_warning(), "gone.mtl");
    write_text("b.obj", "mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n");
    assert_model_refused("b.obj", FW_ERROR_FORMAT, "index out of range");
    write_text("b.mtl", "newmtl m\nmap_Kd art\\bark.jpg\n");
    write_text("b.obj", "mtllib b.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    fw_model_file_destroy(load_model("b.obj"));
    assert_contains(model_warning(), "art/bark.jpg");

    (void)remove("t t.png");
    fw_model_file_destroy(load_gltf((gltf){.attributes = UVS, .material = TEXTURED}));
    assert_contains(model_warning(), "t t.png");
    assert_int_equal(remove("d ç.bin"), 0);
    assert_model_refused("木 a.gltf", FW_ERROR_FILE, "d ç.bin");
}

TEST(what_cannot_be_read_is_refused_by_name)
{
    write_gltf((gltf){.more = "'extensionsRequired':['KHR_texture_basisu'],"});
    assert_model_refused("木 a.gltf", FW_ERROR_FORMAT, "KHR_texture_basisu");
    write_gltf((gltf){.nodes = "{'mesh':0,'scale':[1e30,1,1]}"});
    assert_model_refused("木 a.gltf", FW_ERROR_FORMAT, "not finite");
    write_text("lines.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nl 1 2 3\n");
    assert_model_refused("lines.obj", FW_ERROR_FORMAT, "no triangles");
    write_text("cut.glb", "glTF1234");
    assert_model_refused("cut.glb", FW_ERROR_FORMAT, "truncated");
    write_text("words.gltf", "words");
    assert_model_refused("words.gltf", FW_ERROR_FORMAT, "not a valid model");
    assert_model_refused("a.fbx", FW_ERROR_FORMAT, ".glb, .gltf or .obj");
    assert_model_refused("none.glb", FW_ERROR_FILE, "cannot open");
}

TEST(instances_count_toward_the_limit)
{
    enum { NODES = 501, CORNERS = 30000 };
    static const float positions[CORNERS][3];
    write_bytes("many.bin", positions, sizeof positions);
    FILE *file = fopen("many.gltf", "w");
    assert_non_null(file);
    (void)fprintf(file,
                  "{\"asset\":{\"version\":\"2.0\"},"
                  "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
                  "\"buffers\":[{\"uri\":\"many.bin\",\"byteLength\":%zu}],"
                  "\"bufferViews\":[{\"buffer\":0,\"byteLength\":%zu}],\"accessors\":["
                  "{\"bufferView\":0,\"componentType\":5126,\"count\":%d,\"type\":\"VEC3\"}],",
                  sizeof positions, sizeof positions, CORNERS);
    for (int i = 0; i < NODES; i++)
        (void)fprintf(file, "%s{\"mesh\":0}", i ? "," : "\"nodes\":[");
    for (int i = 0; i < NODES; i++)
        (void)fprintf(file, "%s%d", i ? "," : "],\"scenes\":[{\"nodes\":[", i);
    (void)fprintf(file, "]}]}");
    assert_int_equal(fclose(file), 0);
    assert_model_refused("many.gltf", FW_ERROR_LIMIT, "5000000 triangles");
}

typedef struct heap {
    int calls_left, live;
} heap;

static void *allocate(void *user, size_t size)
{
    heap *h = user;
    if (h->calls_left-- == 0)
        return NULL;
    h->live++;
    return malloc(size);
}

static void release(void *user, void *block)
{
    ((heap *)user)->live--;
    free(block);
}

TEST(any_allocation_may_fail)
{
    write_three_squares(8);
    write_tree(4, 1600);
    write_quarters("t t.png", 8);
    write_gltf((gltf){.attributes = UVS, .material = TEXTURED});
    const char *const paths[] = {"s.obj", "tree.obj", "木 a.gltf"};
    for (size_t i = 0; i < COUNT(paths); i++) {
        fw_result result = FW_ERROR_OUT_OF_MEMORY;
        for (int calls = 0; result != FW_OK; calls++) {
            heap h = {calls, 0};
            const fw_load_desc desc = {.allocator = {allocate, release, &h}};
            fw_model_file *file;
            result = fw_model_file_load(paths[i], &desc, &file, NULL);
            fw_model_file_destroy(file);
            assert_int_equal(result, h.calls_left < 0 ? FW_ERROR_OUT_OF_MEMORY : FW_OK);
            assert_int_equal(h.live, 0);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mirrored_child_of_a_moved_parent_faces_outward),
        cmocka_unit_test(a_model_with_positions_only_asks_for_flat_normals),
        cmocka_unit_test(a_concave_polygon_keeps_its_area_and_its_colour_matches_gltf),
        cmocka_unit_test(a_palette_becomes_vertex_colours),
        cmocka_unit_test(a_picture_stays_a_texture_the_right_way_up),
        cmocka_unit_test(the_alpha_mode_decides_what_is_a_hole),
        cmocka_unit_test(several_textures_share_one_image),
        cmocka_unit_test(strips_and_fans_keep_every_triangle_and_face_one_way),
        cmocka_unit_test(a_jpeg_is_a_texture_beside_the_model_or_inside_it),
        cmocka_unit_test(obj_files_are_read_as_people_save_them),
        cmocka_unit_test(only_open_surfaces_get_back_faces),
        cmocka_unit_test(tiers_keep_the_trunk_and_the_cover),
        cmocka_unit_test(missing_companions_are_named),
        cmocka_unit_test(what_cannot_be_read_is_refused_by_name),
        cmocka_unit_test(instances_count_toward_the_limit),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
