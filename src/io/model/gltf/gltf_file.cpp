/* tinygltf is compiled here, since Debian's build of it lacks Draco. It trusts parts of its input,
 * so those are checked before it reaches them. */
#include "io/model/gltf/gltf_file.h"

#include <algorithm>
#include <draco/compression/decode.h>
#include <fstream>

namespace fwi_gltf
{
static bool prepare_draco(const tinygltf::Primitive &primitive, tinygltf::Model &model);
}

/* tinygltf 2.7 has no hooks for these two steps. It calls them with arguments that are not const,
 * so these overloads are chosen over its own. */
namespace tinygltf
{
namespace dlib
{
/* Its own decoder takes a plus for a space. fwi_model_locate() undoes the escapes instead. */
inline std::string urldecode(std::string &uri)
{
    return uri;
}
} // namespace dlib

/* The other arguments differ between its versions. */
template <typename... Rest>
void ParseDracoExtension(Primitive *primitive, Model *model, Rest &...rest)
{
    if (!fwi_gltf::prepare_draco(*primitive, *model))
        return;
    const size_t first_new = model->bufferViews.size();
    if (!ParseDracoExtension(primitive, model, static_cast<const Rest &>(rest)...))
        fwi_gltf::fail(FW_ERROR_FORMAT, "its %s does not fit its accessors", fwi_gltf::DRACO);

    /* The new views are tightly packed, but are given the layout that Draco had. */
    for (size_t i = first_new; i < model->bufferViews.size(); i++)
        model->bufferViews[i].byteOffset = model->bufferViews[i].byteStride = 0;
}
} // namespace tinygltf

#define TINYGLTF_IMPLEMENTATION
#define TINYGLTF_ENABLE_DRACO
#define TINYGLTF_NO_EXTERNAL_IMAGE
#include <tiny_gltf.h>

namespace fwi_gltf
{

enum { GLB_JSON_LENGTH_AT = 12, GLB_JSON_AT = 20, CHUNK_HEADER_BYTES = 8, MAX_JSON_DEPTH = 128 };

const tinygltf::Value &extension(const tinygltf::ExtensionMap &extensions, const char *name)
{
    static const tinygltf::Value absent;
    const auto found = extensions.find(name);
    return found == extensions.end() ? absent : found->second;
}

const tinygltf::Value &member(const tinygltf::Value &object, const char *name)
{
    return extension(object.Get<tinygltf::Value::Object>(), name);
}

byte_range read_view(const tinygltf::Model &model, int index)
{
    const tinygltf::BufferView &view = find(model.bufferViews, index, "buffer view");
    const std::vector<uint8_t> &whole = find(model.buffers, view.buffer, "buffer").data;
    if (view.byteOffset > whole.size() || view.byteLength > whole.size() - view.byteOffset)
        fail(FW_ERROR_FORMAT, "buffer view %d runs past the end of buffer %d", index, view.buffer);
    return {whole.data() + view.byteOffset, view.byteLength};
}

size_t component_size(int type, int accessor)
{
    const auto size = size_t(tinygltf::GetComponentSizeInBytes(uint32_t(type)));
    if (size > 4 || type == TINYGLTF_COMPONENT_TYPE_INT)
        fail(FW_ERROR_FORMAT, "accessor %d has the unknown componentType %d", accessor, type);
    return size;
}

std::string locate(const char *model, const std::string &uri, const fw_allocator &allocator)
{
    const auto release = [&](char *block) { fwi_free(allocator, block); };
    const std::unique_ptr<char, decltype(release)> path(
        fwi_model_locate(model, fwi_span_of(uri.c_str()), &allocator), release);
    if (!path)
        throw std::bad_alloc();
    return path.get();
}

/* Returns whether there is anything to decode. Only a trial shows what the stream holds. */
static bool prepare_draco(const tinygltf::Primitive &primitive, tinygltf::Model &model)
{
    if (primitive.mode < TINYGLTF_MODE_TRIANGLES)
        return false;
    const tinygltf::Value &draco = extension(primitive.extensions, DRACO);
    const tinygltf::Value &view = member(draco, "bufferView");
    if (!view.IsInt() || primitive.indices < 0)
        fail(FW_ERROR_FORMAT, "its %s lacks a buffer view or indices", DRACO);
    const byte_range bytes = read_view(model, view.Get<int>());
    if (model.bufferViews[size_t(view.Get<int>())].dracoDecoded)
        return false;

    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(bytes.data), bytes.size);
    const auto trial = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!trial.ok() || trial.value()->num_faces() == 0)
        fail(FW_ERROR_FORMAT, "cannot decode its %s: %s", DRACO,
             trial.ok() ? "it has no triangles" : trial.status().error_msg());
    const draco::Mesh &mesh = *trial.value();
    if (mesh.num_faces() > FW_MAX_MODEL_TRIANGLES || mesh.num_points() > 3 * FW_MAX_MODEL_TRIANGLES)
        fail(FW_ERROR_LIMIT, "is over the model limit of %d triangles", FW_MAX_MODEL_TRIANGLES);

    /* Draco may split vertices, and then the declared type can be too narrow. */
    find(model.accessors, primitive.indices, "accessor");
    model.accessors[size_t(primitive.indices)].componentType = TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;

    for (const auto &id : member(draco, "attributes").Get<tinygltf::Value::Object>()) {
        const auto accessor = primitive.attributes.find(id.first);
        if (accessor == primitive.attributes.end())
            fail(FW_ERROR_FORMAT, "its %s has %.40s, which the mesh lacks", DRACO,
                 id.first.c_str());
        const tinygltf::Accessor &wanted = find(model.accessors, accessor->second, "accessor");
        component_size(wanted.componentType, accessor->second);
        const draco::PointAttribute *held =
            mesh.GetAttributeByUniqueId(uint32_t(id.second.Get<int>()));
        bool whole =
            held && held->num_components() <= 4 &&
            held->num_components() == tinygltf::GetNumComponentsInType(uint32_t(wanted.type));
        for (draco::PointIndex point(0); whole && point < mesh.num_points(); ++point)
            whole = held->mapped_index(point).value() < held->size();
        if (!whole)
            fail(FW_ERROR_FORMAT, "its %s lacks the numbers of accessor %d", DRACO,
                 accessor->second);
    }
    return true;
}

/* tinygltf recurses without a limit, and takes an offset or a reference that is not a whole number
 * for an absent one, which would give a wrong shape. `core` is false in what others define. */
static void check_json(const nlohmann::json &value, int depth, bool core)
{
    static const char *const whole_numbers[] = {"bufferView", "byteOffset", "byteStride", "index",
                                                "indices",    "material",   "mesh",       "skin"};
    if (depth > MAX_JSON_DEPTH)
        fail(FW_ERROR_LIMIT, "its JSON is over the limit of %d levels", MAX_JSON_DEPTH);
    for (auto part = value.begin(); part != value.end(); ++part) {
        const std::string key = value.is_object() ? part.key() : "";
        if (part->is_structured())
            check_json(*part, depth + 1, core && key != "extras" && key != "extensions");
        else if (core && !(part->is_number_unsigned() && part->get<uint64_t>() <= INT32_MAX) &&
                 std::count(std::begin(whole_numbers), std::end(whole_numbers), key))
            fail(FW_ERROR_FORMAT, "\"%s\" is %.40s, and must be a whole number from 0 to %d",
                 key.c_str(), part->dump().c_str(), INT32_MAX);
    }
}

static void check_text(const uint8_t *text, size_t size)
{
    try {
        const nlohmann::json root = nlohmann::json::parse(text, text + size);
        check_json(root, 0, true);
    } catch (const nlohmann::json::parse_error &error) {
        fail(FW_ERROR_FORMAT, "is not a valid model: its JSON is wrong at byte %zu",
             error.byte - 1);
    }
}

static size_t word_at(const uint8_t *b)
{
    return b[0] | size_t(b[1]) << 8 | size_t(b[2]) << 16 | size_t(b[3]) << 24;
}

static void check_glb(const contents &file)
{
    if (memcmp(file.bytes, "glTF", std::min<size_t>(file.size, 4)) != 0)
        fail(FW_ERROR_FORMAT, "is not a binary glTF file");
    if (file.size < GLB_JSON_AT || word_at(file.bytes + 8) > file.size)
        fail(FW_ERROR_FORMAT, "the file is truncated");
    const size_t length = word_at(file.bytes + GLB_JSON_LENGTH_AT), rest = file.size - GLB_JSON_AT;

    /* tinygltf forgets the header of the data's chunk when it checks that chunk's length. */
    if (length > rest ||
        (rest - length >= CHUNK_HEADER_BYTES &&
         word_at(file.bytes + GLB_JSON_AT + length) > rest - length - CHUNK_HEADER_BYTES))
        fail(FW_ERROR_FORMAT, "the file is truncated");
    check_text(file.bytes + GLB_JSON_AT, length);
}

/* A later minor version can be read, unless its minVersion says otherwise. Lights, and materials
 * beyond their base colour, change nothing that is read. */
static void check_needs(const tinygltf::Model &model)
{
    const std::string &version = model.asset.version, &least = model.asset.minVersion;
    if (!version.empty() && (version[0] != '2' || (!least.empty() && least != "2.0")))
        fail(FW_ERROR_FORMAT, "is glTF %.20s, and only glTF 2.0 is read",
             (least.empty() ? version : least).c_str());

    static const char *const supported[] = {DRACO, "KHR_mesh_quantization", "KHR_texture_transform",
                                            "KHR_materials_", "KHR_lights_"};
    for (const std::string &name : model.extensionsRequired)
        if (std::none_of(std::begin(supported), std::end(supported),
                         [&](const char *prefix) { return name.rfind(prefix, 0) == 0; }))
            fail(FW_ERROR_FORMAT, "needs the extension %.80s, which is not supported",
                 name.c_str());
}

static bool read_buffer(std::vector<uint8_t> *out, std::string *, const std::string &uri,
                        void *user)
{
    const contents &model = *static_cast<const contents *>(user);
    if (uri.rfind("data:", 0) == 0)
        fail(FW_ERROR_FORMAT, "a buffer's data URI is not application/octet-stream in base64");
    const std::string path = locate(model.path, uri, model.allocator);
    const contents file(path.c_str(), model.allocator);
    if (file.result != FW_OK)
        throw failure{file.result, file.cause};
    out->assign(file.bytes, file.bytes + file.size);
    return true;
}

/* Most images are never decoded. The range of a buffer view has not been checked yet. */
static bool keep_image(tinygltf::Image *image, int, std::string *, std::string *, int, int,
                       const uint8_t *bytes, int size, void *)
{
    if (image->bufferView < 0)
        image->image.assign(bytes, bytes + size);
    return true;
}

/* Later versions have a hook for URIs, and insist on one for sizes, which read_buffer() limits. */
template <typename Loader, typename = decltype(&Loader::SetURICallbacks)>
static void set_uri_hook(Loader *loader)
{
    const auto keep = [](const std::string &uri, std::string *out, void *) {
        *out = uri;
        return true;
    };
    loader->SetURICallbacks({nullptr, keep, nullptr});
}

template <typename Files, typename = decltype(Files::GetFileSizeInBytes)>
static void set_size_hook(Files *files)
{
    files->GetFileSizeInBytes = [](size_t *out, std::string *, const std::string &, void *) {
        *out = 0;
        return true;
    };
}

[[maybe_unused]] static void set_uri_hook(void *)
{
}

[[maybe_unused]] static void set_size_hook(void *)
{
}

tinygltf::Model parse(const contents &file)
{
    /* Every name is said to exist, so that read_buffer() does the search and names a failure. */
    tinygltf::FsCallbacks files{};
    files.FileExists = [](const std::string &, void *) { return true; };
    files.ExpandFilePath = [](const std::string &uri, void *) { return uri; };
    files.ReadWholeFile = read_buffer;
    files.WriteWholeFile = [](std::string *, const std::string &, const std::vector<uint8_t> &,
                              void *) { return false; };
    set_size_hook(&files);
    files.user_data = const_cast<contents *>(&file);
    tinygltf::TinyGLTF loader;
    loader.SetFsCallbacks(files);
    set_uri_hook(&loader);
    loader.SetImageLoader(keep_image, nullptr);

    tinygltf::Model model;
    std::string errors, warnings;
    const auto size = unsigned(file.size);
    bool loaded;
    if (fwi_span_is(fwi_path_extension(file.path), "glb")) {
        check_glb(file);
        loaded = loader.LoadBinaryFromMemory(&model, &errors, &warnings, file.bytes, size);
    } else {
        check_text(file.bytes, size);
        loaded = loader.LoadASCIIFromString(&model, &errors, &warnings,
                                            reinterpret_cast<const char *>(file.bytes), size, "");
    }

    /* An unknown version or extension explains a failure better than its symptom does. */
    check_needs(model);
    errors.erase(errors.find_last_not_of(" .\n") + 1);
    if (!loaded)
        fail(FW_ERROR_FORMAT, "is not a valid model: %.160s",
             errors.empty() ? "a skin, camera or light is incomplete" : errors.c_str());
    return model;
}

} // namespace fwi_gltf
