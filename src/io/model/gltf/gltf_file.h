/* A glTF 2 file as tinygltf parses it. This is C++: failures are thrown, and fwi_gltf_read() turns
 * them into results. */
#ifndef FWI_GLTF_FILE_H
#define FWI_GLTF_FILE_H

/* A host may link a tinygltf of its own, of another version or with other options. */
#define tinygltf fwi_tinygltf
#define TINYGLTF_NO_FS
#define TINYGLTF_NO_STB_IMAGE
#define TINYGLTF_NO_STB_IMAGE_WRITE
#include <tiny_gltf.h>

#include <memory>

extern "C" {
#include "io/image/image.h"
#include "io/load.h"
#include "io/model/builder.h"
#include "io/model/source_files.h"
}

namespace fwi_gltf
{

constexpr char DRACO[] = "KHR_draco_mesh_compression";

/* A thrown failure. Its cause does not name the model; fwi_gltf_read() adds that. */
struct failure {
    fw_result result;
    fw_error cause;
};

/* NOLINTNEXTLINE(cert-dcl50-cpp): compilers check the format only of a C variadic function. */
[[noreturn]] FWI_PRINTF(2, 3) inline void fail(fw_result result, const char *format, ...)
{
    fw_error cause;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    throw failure{result, cause};
}

/* A whole file, in the host's allocator unless it is `given`. `result` says if it could be read. */
struct contents : fwi_contents {
    contents(const char *name, const fw_allocator &from, const void *given = nullptr,
             size_t given_size = 0)
        : allocator(from), is_borrowed(given != nullptr)
    {
        path = name;
        bytes = static_cast<uint8_t *>(const_cast<void *>(given));
        size = given_size;
        result = is_borrowed ? FW_OK : fwi_model_read(name, &allocator, this, &cause);
    }
    contents(const contents &) = delete;
    ~contents()
    {
        if (!is_borrowed)
            fwi_free(allocator, bytes);
    }

    fw_allocator allocator;
    bool is_borrowed;
    fw_error cause;
    fw_result result;
};

/* Buffers are loaded, and Draco is decoded. An image has its bytes only if a data URI held them. */
tinygltf::Model parse(const contents &file);

/* The path of the file that a model names. */
std::string locate(const char *model, const std::string &uri, const fw_allocator &allocator);

/* tinygltf does not check the numbers by which objects refer to each other. */
template <typename T> const T &find(const std::vector<T> &objects, int index, const char *kind)
{
    if (index < 0 || size_t(index) >= objects.size())
        fail(FW_ERROR_FORMAT, "%s %d is missing", kind, index);
    return objects[size_t(index)];
}

struct byte_range {
    const uint8_t *data;
    size_t size;
};

byte_range read_view(const tinygltf::Model &model, int index);

/* Fails for a type that glTF lacks, some of which tinygltf lets through. */
size_t component_size(int type, int accessor);

/* This and member() give a null value for what is absent. */
const tinygltf::Value &extension(const tinygltf::ExtensionMap &extensions, const char *name);
const tinygltf::Value &member(const tinygltf::Value &object, const char *name);

} // namespace fwi_gltf

#endif
