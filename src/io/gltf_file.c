#include "io/gltf_file.h"

#include "io/model_source.h"

enum { GLB_HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8 };

static const struct {
    const char *one, *array;
} kind_names[FWI_GLTF_KINDS] = {
    [FWI_GLTF_ACCESSOR] = {"accessor", "accessors"},
    [FWI_GLTF_BUFFER] = {"buffer", "buffers"},
    [FWI_GLTF_BUFFER_VIEW] = {"buffer view", "bufferViews"},
    [FWI_GLTF_IMAGE] = {"image", "images"},
    [FWI_GLTF_MATERIAL] = {"material", "materials"},
    [FWI_GLTF_MESH] = {"mesh", "meshes"},
    [FWI_GLTF_NODE] = {"node", "nodes"},
    [FWI_GLTF_SAMPLER] = {"sampler", "samplers"},
    [FWI_GLTF_SCENE] = {"scene", "scenes"},
    [FWI_GLTF_SKIN] = {"skin", "skins"},
    [FWI_GLTF_TEXTURE] = {"texture", "textures"},
};

const char *fwi_json_string(const cJSON *object, const char *name)
{
    const char *text = cJSON_GetStringValue(fwi_json_member(object, name));
    return text ? text : "";
}

double fwi_json_number(const cJSON *object, const char *name, double absent)
{
    const cJSON *member = fwi_json_member(object, name);
    return cJSON_IsNumber(member) ? member->valuedouble : absent;
}

void fwi_json_numbers(const cJSON *object, const char *name, double *values, int count)
{
    const cJSON *element = cJSON_GetArrayItem(fwi_json_member(object, name), 0);
    for (int i = 0; i < count && cJSON_IsNumber(element); i++, element = element->next)
        values[i] = element->valuedouble;
}

uint32_t fwi_json_size(const cJSON *object, const char *name)
{
    const double value = fwi_json_number(object, name, 0);
    return value >= 0 && value < UINT32_MAX ? (uint32_t)value : UINT32_MAX;
}

void *fwi_gltf_allocate(fwi_gltf *gltf, size_t size)
{
    void *block = fwi_alloc_zeroed(&gltf->load->allocator, size);
    if (!block)
        gltf->result = FWI_NO_MEMORY(gltf->error, gltf->path);
    return block;
}

fwi_gltf_object *fwi_gltf_find(fwi_gltf *gltf, fwi_gltf_kind kind, const cJSON *reference)
{
    const char *name = kind_names[kind].one;
    if (!cJSON_IsNumber(reference))
        (void)FWI_GLTF_FAIL(gltf, FW_ERROR_FORMAT,
                            "a reference to its %s is absent or is no number",
                            kind_names[kind].array);
    else if ((uint32_t)reference->valueint >= gltf->counts[kind])
        (void)FWI_GLTF_FAIL(gltf, FW_ERROR_FORMAT, "%s %d is missing", name, reference->valueint);
    else
        return &gltf->objects[kind][reference->valueint];
    return NULL;
}

static size_t word_at(const uint8_t *b)
{
    return b[0] | (size_t)b[1] << 8 | (size_t)b[2] << 16 | (size_t)b[3] << 24;
}

/* Takes the next chunk of a .glb from `rest`. False if it is not all there. */
static bool take_chunk(fwi_gltf_bytes *rest, fwi_gltf_bytes *out_chunk)
{
    if (rest->size < CHUNK_HEADER_BYTES || word_at(rest->data) > rest->size - CHUNK_HEADER_BYTES)
        return false;
    *out_chunk = (fwi_gltf_bytes){rest->data + CHUNK_HEADER_BYTES, word_at(rest->data)};
    const size_t taken = CHUNK_HEADER_BYTES + out_chunk->size;
    *rest = (fwi_gltf_bytes){rest->data + taken, rest->size - taken};
    return true;
}

/* A .glb has a chunk of JSON, and then may have one of data. */
static bool split_glb(fwi_gltf *gltf, fwi_gltf_bytes *out_json)
{
    const uint8_t *bytes = gltf->file.bytes;
    const size_t size = gltf->file.size;
    if (memcmp(bytes, "glTF", size < 4 ? size : 4) != 0)
        return FWI_GLTF_FAIL(gltf, FW_ERROR_FORMAT, "%s", "is not a binary glTF file");
    if (size >= GLB_HEADER_BYTES && word_at(bytes + 8) <= size) {
        fwi_gltf_bytes rest = {bytes + GLB_HEADER_BYTES, size - GLB_HEADER_BYTES};
        if (take_chunk(&rest, out_json)) {
            (void)take_chunk(&rest, &gltf->binary_chunk);
            return true;
        }
    }
    return FWI_GLTF_FAIL(gltf, FW_ERROR_FORMAT, "%s", "the file is truncated");
}

static bool parse_json(fwi_gltf *gltf, fwi_gltf_bytes json)
{
    char *text = fwi_gltf_allocate(gltf, json.size + 1);
    if (!text)
        return false;
    const char *end = memcpy(text, json.data, json.size);
    gltf->json = cJSON_ParseWithOpts(text, &end, false);
    const ptrdiff_t parsed = end - text;
    fwi_free(gltf->load->allocator, text);
    return gltf->json ||
           FWI_GLTF_FAIL(gltf, FW_ERROR_FORMAT,
                         "is not a valid model: its JSON is wrong at byte %td", parsed);
}

/* A later minor version can be read, unless its minVersion says otherwise. */
static bool check_version(fwi_gltf *gltf)
{
    const cJSON *asset = fwi_json_member(gltf->json, "asset");
    const char *version = fwi_json_string(asset, "version");
    const char *least = fwi_json_string(asset, "minVersion");
    if (!*version)
        return FWI_GLTF_FAIL(gltf, FW_ERROR_FORMAT, "is not a valid model: it has no %s",
                             "asset.version");
    if (version[0] != '2' || (*least && strcmp(least, "2.0") != 0))
        return FWI_GLTF_FAIL(gltf, FW_ERROR_FORMAT, "is glTF %.20s, and only glTF 2.0 is read",
                             *least ? least : version);
    return true;
}

/* Lights, and materials beyond their base colour, change nothing that is read. */
static bool is_supported(const char *extension)
{
    static const char *const prefixes[] = {
        "KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_mesh_quantization",
        "KHR_texture_transform",      "KHR_materials_",          "KHR_lights_"};
    for (size_t i = 0; i < FWI_COUNT(prefixes); i++)
        if (strncmp(extension, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

static bool check_extensions(fwi_gltf *gltf)
{
    const cJSON *required = fwi_json_member(gltf->json, "extensionsRequired"), *name;
    cJSON_ArrayForEach (name, required)
        if (cJSON_IsString(name) && !is_supported(name->valuestring))
            return FWI_GLTF_FAIL(gltf, FW_ERROR_FORMAT,
                                 "needs the extension %.80s, "
                                 "which is not supported",
                                 name->valuestring);
    return true;
}

/* cJSON's arrays are linked lists, in which a search by number would be slow. */
static bool number_objects(fwi_gltf *gltf)
{
    for (int kind = 0; kind < FWI_GLTF_KINDS; kind++) {
        const cJSON *array = fwi_json_member(gltf->json, kind_names[kind].array), *element;
        gltf->objects[kind] =
            fwi_gltf_allocate(gltf, (size_t)cJSON_GetArraySize(array) * sizeof(fwi_gltf_object));
        if (!gltf->objects[kind])
            return false;
        cJSON_ArrayForEach (element, array) {
            const uint32_t index = gltf->counts[kind]++;
            gltf->objects[kind][index] = (fwi_gltf_object){.json = element, .index = index};
        }
    }
    return true;
}

bool fwi_gltf_open(fwi_gltf *gltf)
{
    gltf->result = fwi_model_read(gltf->path, &gltf->load->allocator, &gltf->file, gltf->error);
    if (gltf->result != FW_OK)
        return false;
    fwi_gltf_bytes json = {gltf->file.bytes, gltf->file.size};
    if (fwi_span_is(fwi_path_extension(gltf->path), "glb") && !split_glb(gltf, &json))
        return false;
    return parse_json(gltf, json) && check_version(gltf) && check_extensions(gltf) &&
           number_objects(gltf);
}

void fwi_gltf_close(fwi_gltf *gltf)
{
    const fw_allocator allocator = gltf->load->allocator;
    for (int kind = 0; kind < FWI_GLTF_KINDS; kind++) {
        for (uint32_t i = 0; i < gltf->counts[kind]; i++)
            fwi_free(allocator, gltf->objects[kind][i].decoded);
        fwi_free(allocator, gltf->objects[kind]);
    }
    cJSON_Delete(gltf->json);
    fwi_free(allocator, gltf->file.bytes);
}
