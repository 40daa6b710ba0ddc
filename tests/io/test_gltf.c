/* glTF files: the ways to store numbers, texture transforms, skins, morph targets and damage. */
#include "models.h"

#include <stddef.h>
#include <stdio.h>

enum { RED = 0xff0000, GREEN = 0x00ff00, BLUE = 0x0000ff, HOLE = -1 };

/* Buffer view 0 is all of this. */
static const struct data {
    float positions[3][3], uvs[3][2];
    uint16_t short_uvs[3][2];
    uint8_t byte_uvs[3][2], indices[6];
    int16_t short_positions[3][3], padding;
    uint8_t joints[3][4], weights[3][4];
    float inverse_binds[2][16];
} data = {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
          {{0, 0}, {1, 0}, {0, 1}},
          {{0, 0}, {65535, 0}, {0, 65535}},
          {{0, 0}, {255, 0}, {0, 255}},
          {0, 1, 2, 0, 1, 3},
          {{-32768, 0, 0}, {32767, 0, 0}, {0, 32767, 0}},
          0,
          {{0}, {0, 1}, {1}},
          {{255}, {51, 204}, {255}},
          {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
           {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1}}};

#define ACCESSOR(offset, component, type)                                                          \
    "{'bufferView':0,'count':3,'byteOffset':" #offset ",'componentType':" #component               \
    ",'type':'" type "'}"
#define NORMALIZED(offset, component, type)                                                        \
    "{'normalized':true,'bufferView':0,'count':3,'byteOffset':" #offset                            \
    ",'componentType':" #component ",'type':'" type "'}"

_Static_assert(offsetof(struct data, short_uvs) == 60 && offsetof(struct data, indices) == 78 &&
                   offsetof(struct data, joints) == 104 &&
                   offsetof(struct data, inverse_binds) == 128,
               "the offsets in the accessors");

/* Pieces of JSON, each with a default. Accessor 0 is the positions, and those given follow it. */
typedef struct gltf {
    const char *asset, *nodes, *mesh, *primitive, *attributes, *accessors, *views, *buffers;
    const char *material, *texture_info, *sampler, *more;
} gltf;

static const char *given(const char *text, const char *otherwise)
{
    return text ? text : otherwise;
}

static void write_gltf(gltf g)
{
    write_bytes("a+b.bin", &data, sizeof data);
    write_quarters("q.png", 16);
    char text[4096];
    (void)snprintf(
        text, sizeof text,
        "{%s'asset':{%s},'scenes':[{'nodes':[0]}],'nodes':[%s],"
        "'meshes':[{%s'primitives':[{%s'material':0,'attributes':{%s}}]}],"
        "'materials':[{%s'pbrMetallicRoughness':{'baseColorTexture':{%s'index':0}}}],"
        "'textures':[{'source':0,'sampler':0}],'images':[{'uri':'q.png'}],'samplers':[{%s}],"
        "'buffers':[{'uri':'a+b.bin','byteLength':256}%s],"
        "'bufferViews':[{'buffer':0,'byteLength':256}%s],'accessors':[" ACCESSOR(0, 5126,
                                                                                 "VEC3") ",%s]}",
        given(g.more, ""), given(g.asset, "'version':'2.0'"), given(g.nodes, "{'mesh':0}"),
        given(g.mesh, ""), given(g.primitive, ""),
        given(g.attributes, "'POSITION':0,'TEXCOORD_0':1"), given(g.material, ""),
        given(g.texture_info, ""), given(g.sampler, ""), given(g.buffers, ""), given(g.views, ""),
        given(g.accessors, ACCESSOR(36, 5126, "VEC2")));
    write_text("a.gltf", requote(text));
}

static int colour_of(gltf g, double x, double y)
{
    write_gltf(g);
    fw_model_file *file = load_model("a.gltf");
    const int colour = colour_at(&file->model, x, y);
    fw_model_file_destroy(file);
    return colour;
}

static void assert_shows_the_image(gltf g)
{
    assert_int_equal(colour_of(g, 0.2, 0.2), RED);
    assert_int_equal(colour_of(g, 0.7, 0.2), GREEN);
    assert_int_equal(colour_of(g, 0.2, 0.7), BLUE);
}

static void assert_box(gltf g, fw_vec3 low, fw_vec3 high)
{
    write_gltf(g);
    fw_model_file *file = load_model("a.gltf");
    const fw_vec3 found[2] = {file->box_min, file->box_max}, wanted[2] = {low, high};
    for (int i = 0; i < 2; i++) {
        assert_near(found[i].x, wanted[i].x, 1e-5);
        assert_near(found[i].y, wanted[i].y, 1e-5);
        assert_near(found[i].z, wanted[i].z, 1e-5);
    }
    fw_model_file_destroy(file);
}

TEST(texture_coordinates_may_be_floats_shorts_or_bytes)
{
    assert_shows_the_image((gltf){0});
    assert_shows_the_image((gltf){.accessors = NORMALIZED(60, 5123, "VEC2")});
    assert_shows_the_image((gltf){.accessors = NORMALIZED(72, 5121, "VEC2")});
}

TEST(positions_may_be_quantized_interleaved_or_sparse)
{
    gltf g = {.more = "'extensionsRequired':['KHR_mesh_quantization'],",
              .attributes = "'POSITION':1",
              .accessors = NORMALIZED(84, 5122, "VEC3")};
    assert_box(g, (fw_vec3){-1, 0, 0}, (fw_vec3){1, 1, 0});
    g.accessors = ACCESSOR(84, 5122, "VEC3");
    assert_box(g, (fw_vec3){-32768, 0, 0}, (fw_vec3){32767, 32767, 0});

    g.views = ",{'buffer':0,'byteOffset':116,'byteLength':12,'byteStride':4}";
    g.accessors = "{'bufferView':1,'count':3,'componentType':5121,'type':'VEC3'}";
    assert_box(g, (fw_vec3){51, 0, 0}, (fw_vec3){255, 204, 0});
    g.accessors = "{'count':3,'componentType':5126,'type':'VEC3','sparse':{'count':1,"
                  "'indices':{'bufferView':0,'byteOffset':80,'componentType':5121},"
                  "'values':{'bufferView':0,'byteOffset':24}}}";
    assert_box(g, (fw_vec3){0, 0, 0}, (fw_vec3){0, 1, 0});
}

#define TRANSFORM(members) "'extensions':{'KHR_texture_transform':{" members "}},"

TEST(a_texture_transform_scales_then_turns_then_moves)
{
    assert_int_equal(colour_of((gltf){.texture_info = TRANSFORM("'offset':[0,0.5]")}, 0.2, 0.2),
                     BLUE);

    /* (x, y) becomes (y / 2 + 0.4, 0.8 - 2 x). */
    const gltf turned = {.texture_info =
                             TRANSFORM("'scale':[2,0.5],'rotation':1.5707963,'offset':[0.4,0.8]")};
    assert_int_equal(colour_of(turned, 0.1, 0.1), BLUE);
    assert_int_equal(colour_of(turned, 0.3, 0.1), RED);
    assert_int_equal(colour_of(turned, 0.3, 0.4), GREEN);

    gltf repeated = {.texture_info = TRANSFORM("'scale':[2,1]")};
    assert_int_equal(colour_of(repeated, 0.6, 0.1), RED);
    repeated.sampler = "'wrapS':33648";
    assert_int_equal(colour_of(repeated, 0.6, 0.1), GREEN);
    assert_int_equal(colour_of(repeated, 0.8, 0.1), RED);
    repeated.sampler = "'wrapS':33071";
    assert_int_equal(colour_of(repeated, 0.8, 0.1), GREEN);
}

TEST(a_texture_or_its_transform_chooses_the_coordinates)
{
    gltf g = {.attributes = "'POSITION':0,'TEXCOORD_0':1,'TEXCOORD_1':2",
              .accessors =
                  "{'count':3,'componentType':5126,'type':'VEC2'}," ACCESSOR(36, 5126, "VEC2")};
    assert_int_equal(colour_of(g, 0.7, 0.2), RED);
    g.texture_info = "'texCoord':1,";
    assert_shows_the_image(g);
    g.texture_info = "'texCoord':0," TRANSFORM("'texCoord':1");
    assert_shows_the_image(g);
}

TEST(a_specular_glossiness_material_replaces_its_fallback_and_its_alpha_counts)
{
#define GLOSSY(members) "'extensions':{'KHR_materials_pbrSpecularGlossiness':{" members "}},"
    assert_int_equal(colour_of((gltf){.material = GLOSSY("'diffuseFactor':[0,0,1,1]")}, 0.2, 0.2),
                     BLUE);
    gltf faint = {.material = GLOSSY("'diffuseFactor':[1,1,1,0.4],'diffuseTexture':{'index':0}")};
    assert_shows_the_image(faint);
    faint.material =
        "'alphaMode':'MASK'," GLOSSY("'diffuseFactor':[1,1,1,0.4],'diffuseTexture':{'index':0}");
    assert_int_equal(colour_of(faint, 0.2, 0.2), HOLE);
}

TEST(a_skinned_mesh_follows_its_joints_and_not_its_node)
{
    /* The second corner takes a fifth from the first joint, and the rest from the second. */
    gltf g = {.more = "'skins':[{'joints':[1,2],'inverseBindMatrices':3}],",
              .nodes =
                  "{'mesh':0,'skin':0,'scale':[9,9,9]},{'children':[2]},{'translation':[0,1,0]}",
              .attributes = "'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2",
              .accessors = ACCESSOR(104, 5121, "VEC4") "," NORMALIZED(
                  116, 5121, "VEC4") ","
                                     "{'bufferView':0,'byteOffset':128,'count':2,'componentType':"
                                     "5126,'type':'MAT4'}"};
    assert_box(g, (fw_vec3){0, 0, 0}, (fw_vec3){1, 1, 0});
    g.nodes = "{'children':[1,3],'translation':[0,0,2]},{'children':[2]},{'translation':[5,1,0]},"
              "{'mesh':0,'skin':0,'scale':[9,9,9]}";
    assert_box(g, (fw_vec3){0, 0, 2}, (fw_vec3){5, 1, 2});
    g.nodes = "{'mesh':0,'skin':0},{'children':[2]},{'translation':[0,1,0],'rotation':[0,0,1,0]}";
    assert_box(g, (fw_vec3){-0.6, 0, 0}, (fw_vec3){0, 1.6, 0});
    g.more = "'skins':[{'joints':[1,2]}],";
    g.nodes = "{'mesh':0,'skin':0},{'children':[2]},{'translation':[0,1,0]}";
    assert_box(g, (fw_vec3){0, 0, 0}, (fw_vec3){1, 2, 0});
}

TEST(morph_targets_take_the_weights_of_the_node_or_else_of_the_mesh)
{
    gltf g = {.primitive = "'targets':[{'POSITION':0},{'POSITION':0}],"};
    assert_box(g, (fw_vec3){0}, (fw_vec3){1, 1, 0});
    g.mesh = "'weights':[0.5,1],";
    assert_box(g, (fw_vec3){0}, (fw_vec3){2.5, 2.5, 0});
    g.nodes = "{'mesh':0,'weights':[0,2]}";
    assert_box(g, (fw_vec3){0}, (fw_vec3){3, 3, 0});
}

#define DRACO(attributes)                                                                          \
    "'indices':1,'extensions':{'KHR_draco_mesh_compression':{'bufferView':1,'attributes':"         \
    "{" attributes "}}},"

TEST(draco_is_decoded)
{
    gltf g = {.more = "'extensionsRequired':['KHR_draco_mesh_compression'],",
              .buffers = ",{'uri':'" DRACO_TRIANGLE_URI "','byteLength':" DRACO_TRIANGLE_BYTES "}",
              .views = ",{'buffer':1,'byteLength':" DRACO_TRIANGLE_BYTES "}",
              .primitive = DRACO("'POSITION':0,'TEXCOORD_0':1"),
              .attributes = "'POSITION':2,'TEXCOORD_0':3",
              .accessors = "{'count':3,'componentType':5123,'type':'SCALAR'},"
                           "{'count':3,'componentType':5126,'type':'VEC3'},"
                           "{'count':3,'componentType':5121,'type':'VEC2','normalized':true}"};
    assert_shows_the_image(g);
    g.primitive = DRACO("'POSITION':7");
    write_gltf(g);
    assert_model_refused("a.gltf", FW_ERROR_FORMAT,
                         "draco_mesh_compression lacks the numbers of accessor 2");
    g.primitive = DRACO("'POSITION':1");
    write_gltf(g);
    assert_model_refused("a.gltf", FW_ERROR_FORMAT, "lacks the numbers of accessor 2");
    g.accessors = ACCESSOR(0, 5123, "SCALAR") "," ACCESSOR(0, 5127, "VEC3");
    write_gltf(g);
    assert_model_refused("a.gltf", FW_ERROR_FORMAT, "unknown componentType 5127");
    g.attributes = "'POSITION':99";
    write_gltf(g);
    assert_model_refused("a.gltf", FW_ERROR_FORMAT, "accessor 99 is missing");
    g.views = "";
    write_gltf(g);
    assert_model_refused("a.gltf", FW_ERROR_FORMAT, "buffer view 1 is missing");
    g.views = ",{'buffer':1,'byteLength':9999}";
    write_gltf(g);
    assert_model_refused("a.gltf", FW_ERROR_FORMAT, "buffer view 1 runs past");
    g.views = ",{'buffer':1,'byteLength':20}";
    write_gltf(g);
    assert_model_refused("a.gltf", FW_ERROR_FORMAT, "cannot decode its KHR_draco_mesh_compression");
}

TEST(meshopt_is_refused_by_name_unless_it_has_a_fallback)
{
    assert_shows_the_image((gltf){.more = "'extensionsUsed':['EXT_meshopt_compression'],"});
    write_gltf((gltf){.more = "'extensionsRequired':['EXT_meshopt_compression'],",
                      .buffers = ",{'byteLength':32}"});
    assert_model_refused("a.gltf", FW_ERROR_FORMAT, "needs the extension EXT_meshopt_compression");
}

TEST(json_that_would_overflow_the_stack_is_refused)
{
    enum { LEVELS = 200000 };
    static char text[2 * LEVELS + 64] = "{'asset':{'version':'2.0'},'extras':";
    char *end = text + strlen(text);
    memset(end, '[', LEVELS);
    memset(end + LEVELS, ']', LEVELS);
    end[2 * LEVELS] = '}';
    write_text("deep.gltf", requote(text));
    assert_model_refused("deep.gltf", FW_ERROR_LIMIT, "128 levels");
}

TEST(a_binary_chunk_may_not_run_past_the_end_of_its_file)
{
    struct {
        uint32_t header[5];
        char json[60];
        uint32_t chunk[3];
    } glb = {{0x46546c67, 2, sizeof glb, sizeof glb.json, 0x4e4f534a},
             "{'asset':{'version':'2.0'},'buffers':[{'byteLength':12}]}",
             {12, 0x4e4942}};
    const size_t length = strlen(requote(glb.json));
    memset(glb.json + length, ' ', sizeof glb.json - length);
    write_bytes("short.glb", &glb, sizeof glb);
    assert_model_refused("short.glb", FW_ERROR_FORMAT, "truncated");
}

TEST(a_triangle_with_a_missing_vertex_is_left_out_with_a_warning)
{
    write_gltf((gltf){
        .primitive = "'indices':1,",
        .attributes = "'POSITION':0",
        .accessors =
            "{'bufferView':0,'byteOffset':78,'count':6,'componentType':5121,'type':'SCALAR'}"});
    fw_model_file *file = load_model("a.gltf");
    assert_int_equal(file->triangles, 1);
    assert_contains(model_warning(), "left out: 1 of 2");
    fw_model_file_destroy(file);
}

TEST(damage_is_refused_with_its_place)
{
    const struct {
        gltf file;
        fw_result result;
        const char *cause;
    } cases[] = {
        {{.asset = "'version':'1.0'"}, FW_ERROR_FORMAT, "is glTF 1.0"},
        {{.asset = "'version':'2.1','minVersion':'2.1'"}, FW_ERROR_FORMAT, "is glTF 2.1"},
        {{.more = "'a':,"}, FW_ERROR_FORMAT, "JSON is wrong at byte 5"},
        {{.nodes = "{'mesh':4}"}, FW_ERROR_FORMAT, "mesh 4 is missing"},
        {{.nodes = "{'mesh':0,'skin':-1}"}, FW_ERROR_FORMAT, "\"skin\" is -1"},
        {{.nodes = "{'children':[0]}"}, FW_ERROR_LIMIT, "cycle"},
        {{.accessors = ACCESSOR(236, 5126, "VEC2")}, FW_ERROR_FORMAT, "accessor 1 runs past"},
        {{.accessors = ACCESSOR(-4, 5126, "VEC2")}, FW_ERROR_FORMAT, "\"byteOffset\" is -4"},
        {{.accessors = ACCESSOR(0, 5124, "VEC2")}, FW_ERROR_FORMAT, "componentType 5124"},
        {{.accessors = ACCESSOR(0, 5126, "SCALAR")},
         FW_ERROR_FORMAT,
         "accessor 1 has the wrong type"},
        {{.accessors = "{'count':1000000000,'componentType':5126,'type':'VEC2'}"},
         FW_ERROR_LIMIT,
         "5000000 triangles"},
        {{.views = ",{'buffer':0,'byteOffset':1,'byteLength':256}",
          .accessors = "{'bufferView':1,'count':3,'componentType':5126,'type':'VEC2'}"},
         FW_ERROR_FORMAT,
         "buffer view 1 runs past"},
        {{.buffers = ",{'uri':'data:;base64,AA*A','byteLength':3}"}, FW_ERROR_FORMAT, "base64"},
        {{.buffers = ",{'uri':'a+b.bin','byteLength':999}"}, FW_ERROR_FORMAT, "size mismatch"},
        {{.accessors = "{'count':3,'type':'VEC2'}"}, FW_ERROR_FORMAT, "'componentType' property"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        write_gltf(cases[i].file);
        assert_model_refused("a.gltf", cases[i].result, cases[i].cause);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(texture_coordinates_may_be_floats_shorts_or_bytes),
        cmocka_unit_test(positions_may_be_quantized_interleaved_or_sparse),
        cmocka_unit_test(a_texture_transform_scales_then_turns_then_moves),
        cmocka_unit_test(a_texture_or_its_transform_chooses_the_coordinates),
        cmocka_unit_test(a_specular_glossiness_material_replaces_its_fallback_and_its_alpha_counts),
        cmocka_unit_test(a_skinned_mesh_follows_its_joints_and_not_its_node),
        cmocka_unit_test(morph_targets_take_the_weights_of_the_node_or_else_of_the_mesh),
        cmocka_unit_test(draco_is_decoded),
        cmocka_unit_test(meshopt_is_refused_by_name_unless_it_has_a_fallback),
        cmocka_unit_test(json_that_would_overflow_the_stack_is_refused),
        cmocka_unit_test(a_binary_chunk_may_not_run_past_the_end_of_its_file),
        cmocka_unit_test(a_triangle_with_a_missing_vertex_is_left_out_with_a_warning),
        cmocka_unit_test(damage_is_refused_with_its_place),
    };
    return RUN_IN_TEMPORARY_FOLDER(tests);
}
