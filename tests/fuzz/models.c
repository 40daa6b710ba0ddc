/* The targets that read triangle models. */
#include "fuzz.h"

#include "io/models.h"

static bool read_model(const char *path)
{
    fw_model_file *file;
    fw_error error = {""};
    const fw_load_desc load = {.allocator = fuzz_allocator()};
    if (!accepted(fw_model_file_load(path, &load, &file, &error), &error))
        return false;
    const fw_model *model = &file->model;
    for (uint32_t i = 0; i < model->index_counts[0]; i++) {
        assert_true(model->indices[0][i] < model->vertex_count);
        const fw_model_vertex *v = &model->vertices[model->indices[0][i]];
        assert_true(isfinite(v->position[0] + v->normal[0] + v->uv[0]));
    }
    fw_model_file_destroy(file);
    return true;
}

static bool read_figure(const char *path)
{
    fw_figure_file *file;
    fw_error error = {""};
    const fw_load_desc load = {.allocator = fuzz_allocator()};
    if (!accepted(fw_figure_file_load(path, &load, &file, &error), &error))
        return false;
    assert_ok(fw_figure_check(&file->figure, NULL));
    fw_figure_file_destroy(file);
    return true;
}

static bool run_gltf(const uint8_t *bytes, size_t size)
{
    const char *path = size > 0 && bytes[0] == 'g' ? "f.glb" : "f.gltf";
    write_plain_png("t.png", 2, 2, 0x00ff0040);
    write_bytes(path, bytes, size);
    const bool is_model = read_model(path);
    return read_figure(path) && is_model;
}

#define SCENE "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0]}],"

static void seed_gltf(seed_sink add)
{
    struct {
        uint32_t header[5];
        char json[1800];
        uint32_t chunk[2];
        float numbers[16];
        uint8_t bytes[12];
    } glb = {
        {0x46546c67, 2, sizeof glb, sizeof glb.json, 0x4e4f534a},
        SCENE
        "'nodes':[{'children':[1],'rotation':[0,0,0,1],'mesh':0,'skin':0},{'scale':[1,2,-1]}],"
        "'skins':[{'joints':[0,1],'inverseBindMatrices':4}],'meshes':[{'weights':[1],'primitives':["
        "{"
        "'mode':5,'indices':1,'material':0,'targets':[{'POSITION':3}],'attributes':{'POSITION':0,"
        "'NORMAL':0,'TEXCOORD_0':2,'COLOR_0':2,'JOINTS_0':2,'WEIGHTS_0':2}}]}],"
        "'animations':[{'samplers':[{'input':5,'output':2},{'input':5,'output':0,'interpolation':"
        "'STEP'}],'channels':[{'sampler':0,'target':{'node':1,'path':'rotation'}},"
        "{'sampler':1,'target':{'node':0,'path':'scale'}}]}],"
        "'materials':[{'alphaMode':'MASK','pbrMetallicRoughness':{'baseColorTexture':{'index':0,"
        "'extensions':{'KHR_texture_transform':{'scale':[2,3]}}}}}],'samplers':[{'wrapS':33648}],"
        "'textures':[{'source':0,'sampler':0}],'images':[{'uri':'t.png'}],'buffers':[{'byteLength':"
        "76}],"
        "'bufferViews':[{'buffer':0,'byteLength':76}],'accessors':["
        "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'},"
        "{'bufferView':0,'componentType':5121,'count':4,'type':'SCALAR','byteOffset':64},"
        "{'bufferView':0,'componentType':5121,'count':3,'type':'VEC4','byteOffset':64},"
        "{'componentType':5122,'normalized':true,'count':3,'type':'VEC3','sparse':{'count':1,"
        "'indices':{'bufferView':0,'componentType':5123},'values':{'bufferView':0,'byteOffset':2}}}"
        ","
        "{'bufferView':0,'componentType':5126,'count':1,'type':'MAT4'},"
        "{'bufferView':0,'componentType':5126,'count':2,'type':'SCALAR','byteOffset':8}]}",
        {sizeof glb.numbers + sizeof glb.bytes, 0x4e4942},
        {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1},
        {0, 1, 2, 1, 1, 0, 1, 0, 0, 1}};
    const size_t length = strlen(requote(glb.json));
    memset(glb.json + length, ' ', sizeof glb.json - length);
    add(&glb, sizeof glb);

    char draco[] = SCENE
        "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'indices':0,'attributes':{'POSITION':1},"
        "'extensions':{'KHR_draco_mesh_compression':{'bufferView':0,'attributes':{'POSITION':0}}}}]"
        "}],"
        "'accessors':[{'type':'SCALAR','count':3,'componentType':5123},"
        "{'type':'VEC3','count':3,'componentType':5126}],"
        "'buffers':[{'uri':'" DRACO_TRIANGLE_URI "','byteLength':" DRACO_TRIANGLE_BYTES "}],"
        "'bufferViews':[{'buffer':0,'byteLength':" DRACO_TRIANGLE_BYTES "}]}";
    seed_text(add, requote(draco));
}

/* The text is both the model and its material file. */
static bool run_obj(const uint8_t *bytes, size_t size)
{
    write_plain_png("t.png", 2, 2, 0x00ff0040);
    write_bytes("f.obj", bytes, size);
    return read_model("f.obj");
}

static void seed_obj(seed_sink add)
{
    seed_text(add, "v 0 0 0 1 1 0\nv 3 0 0\nv 3 3 0\nv 1,5 \\\n.5 0\nv 0 3 1e-1\nvn 0 0 1\n"
                   "f -5//1 2//1 3//1 4//-1 5 # concave\n");
    seed_text(add, "mtllib \"f.obj\"\nnewmtl a\nKd 1\nmap_Kd -s 4 4 -clamp on -mm 0 2 t.png\n"
                   "map_d -imfchan r t.png\nnewmtl b\nmap_d -o 1 t.png\nv 0 0 0\nv 1 0 0\nv 0 1 0\n"
                   "vt 0 0\nvt 1 1\nusemtl a\nf 1/1 2/2 3/1\nusemtl b\nf 3/1 2/2 1/2\n");
}

const fuzz_target gltf_target = {"gltf", run_gltf, seed_gltf, 1000},
                  obj_target = {"obj", run_obj, seed_obj, 1000};
