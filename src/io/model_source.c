#include "io/model_source.h"

#include "base/memory.h"
#include "io/load.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#define DRACO "KHR_draco_mesh_compression"

enum { LONGEST_PATH = 4096, GLB_HEADER = 20 };

fw_result fwi_model_read(const char *path, const fw_allocator *allocator,
                         fwi_contents *out_contents, fw_error *error)
{
    fwi_file file;
    fw_result result = fwi_file_open(path, &file, error);
    if (result != FW_OK)
        return result;
    if (file.size > FW_MAX_MODEL_FILE_BYTES)
        result = FWI_FAIL(error, FW_ERROR_LIMIT, "%s: is over the limit of %d bytes", path,
                          FW_MAX_MODEL_FILE_BYTES);
    else
        result = fwi_file_read_all(&file, allocator, out_contents, error);
    fwi_file_close(&file);
    return result;
}

static int hex_digit(char c)
{
    const int lower = fwi_lower(c);
    return fwi_is_digit(c) ? c - '0' : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

void fwi_model_unescape(char *path)
{
    if (fwi_path_exists(path))
        return;
    char *out = path;
    for (const char *c = path; *c; c++) {
        if (*c == '%' && hex_digit(c[1]) >= 0 && hex_digit(c[2]) >= 0) {
            *out++ = (char)(16 * hex_digit(c[1]) + hex_digit(c[2]));
            c += 2;
        } else {
            *out++ = *c;
        }
    }
    *out = '\0';
}

/* Assimp reads through these, so that it never waits on a pipe and we learn what it missed. */
typedef struct opener {
    const fw_allocator *allocator;
    bool out_of_memory;
    char missed[LONGEST_PATH];
    fw_error reason;
} opener;

typedef struct open_file {
    struct aiFile hooks; /* first, so that assimp's pointer is ours */
    fwi_file file;
} open_file;

static size_t read_hook(struct aiFile *file, char *out, size_t size, size_t count)
{
    return fread(out, size, count, ((open_file *)file)->file.stream);
}

static size_t tell_hook(struct aiFile *file)
{
    return (size_t)ftell(((open_file *)file)->file.stream);
}

static size_t size_hook(struct aiFile *file)
{
    return (size_t)((open_file *)file)->file.size;
}

static enum aiReturn seek_hook(struct aiFile *file, size_t offset, enum aiOrigin origin)
{
    const int whence = origin == aiOrigin_SET   ? SEEK_SET
                       : origin == aiOrigin_CUR ? SEEK_CUR
                                                : SEEK_END;
    return fseek(((open_file *)file)->file.stream, (long)offset, whence) == 0 ? aiReturn_SUCCESS
                                                                              : aiReturn_FAILURE;
}

static struct aiFile *open_hook(struct aiFileIO *io, const char *name, const char *mode)
{
    (void)mode;
    opener *o = (opener *)io->UserData;
    char path[LONGEST_PATH];
    (void)snprintf(path, sizeof path, "%s", name);
    fwi_model_unescape(path);
    fwi_file file;
    if (fwi_file_open(path, &file, o->missed[0] ? NULL : &o->reason) != FW_OK) {
        if (!o->missed[0])
            memcpy(o->missed, path, sizeof path);
        return NULL;
    }
    /* Assimp tries several folders for one name. */
    if (strcmp(fwi_path_name(path), fwi_path_name(o->missed)) == 0)
        o->missed[0] = '\0';

    open_file *opened = fwi_alloc(o->allocator, sizeof *opened);
    if (!opened) {
        o->out_of_memory = true;
        fwi_file_close(&file);
        return NULL;
    }
    *opened = (open_file){{.ReadProc = read_hook,
                           .TellProc = tell_hook,
                           .FileSizeProc = size_hook,
                           .SeekProc = seek_hook},
                          {NULL, file.stream, file.size}};
    return &opened->hooks;
}

static void close_hook(struct aiFileIO *io, struct aiFile *file)
{
    fwi_file_close(&((open_file *)file)->file);
    fwi_free(*((opener *)io->UserData)->allocator, file);
}

/* What is between the brackets of a glTF's "extensionsRequired". */
static fwi_span required_extensions(fwi_span json)
{
    const fwi_span key = fwi_span_of("\"extensionsRequired\"");
    const fwi_span rest = fwi_span_from(json, fwi_span_search(json, key));
    const fwi_span list = fwi_span_from(rest, fwi_span_find(rest, "[") + 1);
    return fwi_span_before(list, fwi_span_find(list, "]"));
}

/* Assimp would ignore these, and read packed numbers as if they were floats. */
static fw_result check_extensions(const char *path, fwi_span list, fw_error *error)
{
    char unknown[160] = "";
    while (fwi_span_find(list, "\"") < list.length) {
        list = fwi_span_from(list, fwi_span_find(list, "\"") + 1);
        const fwi_span name = fwi_span_before(list, fwi_span_find(list, "\""));
        list = fwi_span_from(list, name.length + 1);
        if (fwi_span_is(name, DRACO) || fwi_span_is(name, "KHR_texture_transform") ||
            fwi_span_has(name, "KHR_materials_") || fwi_span_has(name, "KHR_lights_"))
            continue;
        const size_t used = strlen(unknown);
        (void)snprintf(unknown + used, sizeof unknown - used, "%s%.*s", used ? " and " : "",
                       FWI_SHOWN(name));
    }
    if (!unknown[0])
        return FW_OK;
    return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: needs %s, which assimp cannot decode", path,
                    unknown);
}

/* Assimp allocates what an accessor declares, and a sparse or packed one needs no bytes for that.
 */
static fw_result check_counts(const char *path, fwi_span json, fw_error *error)
{
    const fwi_span key = fwi_span_of("\"count\"");
    json = fwi_span_from(json, fwi_span_search(json, fwi_span_of("\"accessors\"")));
    while (fwi_span_search(json, key) < json.length) {
        json = fwi_span_from(json, fwi_span_search(json, key) + key.length);
        size_t at = 0;
        double count = 0;
        while (at < json.length && strchr(": \t\r\n", json.text[at]))
            at++;
        while (at < json.length && fwi_is_digit(json.text[at]))
            count = 10 * count + (json.text[at++] - '0');
        if (count > 3.0 * FW_MAX_MODEL_TRIANGLES)
            return FWI_FAIL(error, FW_ERROR_LIMIT,
                            "%s: declares %.10g corners; the limit is %d triangles", path, count,
                            FW_MAX_MODEL_TRIANGLES);
    }
    return FW_OK;
}

static size_t glb_word(const fwi_contents *file, size_t at)
{
    const uint8_t *b = file->bytes + at;
    return b[0] | (size_t)b[1] << 8 | (size_t)b[2] << 16 | (size_t)b[3] << 24;
}

static fw_result check_gltf(const fwi_contents *file, bool binary, bool *out_draco, fw_error *error)
{
    fwi_span json = {(const char *)file->bytes, file->size};
    if (binary) {
        if (memcmp(file->bytes, "glTF", file->size < 4 ? file->size : 4) != 0)
            return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: is not a binary glTF file", file->path);
        if (file->size < GLB_HEADER || glb_word(file, 8) > file->size ||
            glb_word(file, 12) > file->size - GLB_HEADER)
            return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: the file is truncated", file->path);
        json = (fwi_span){json.text + GLB_HEADER, glb_word(file, 12)};
    }
    const fwi_span list = required_extensions(json);
    *out_draco = fwi_span_has(list, DRACO);
    const fw_result result = check_counts(file->path, json, error);
    return result == FW_OK ? check_extensions(file->path, list, error) : result;
}

static fw_result check_file(const char *path, const fw_allocator *allocator, bool *out_draco,
                            fw_error *error)
{
    const fwi_span extension = fwi_path_extension(path);
    const bool binary = fwi_span_is(extension, "glb"), obj = fwi_span_is(extension, "obj");
    if (!binary && !obj && !fwi_span_is(extension, "gltf"))
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: a model must be a .glb, .gltf or .obj file",
                        path);
    fwi_contents file;
    fw_result result = fwi_model_read(path, allocator, &file, error);
    if (result != FW_OK)
        return result;
    if (!obj)
        result = check_gltf(&file, binary, out_draco, error);
    fwi_free(*allocator, file.bytes);
    return result;
}

fw_result fwi_model_import(const char *path, const fw_load_desc *load,
                           const struct aiScene **out_scene, fw_error *error)
{
    bool draco = false;
    const fw_result result = check_file(path, &load->allocator, &draco, error);
    if (result != FW_OK)
        return result;

    opener o = {.allocator = &load->allocator};
    struct aiFileIO io = {open_hook, close_hook, (aiUserData)&o};
    const struct aiScene *scene = aiImportFileEx(path, aiProcess_Triangulate, &io);
    if (o.out_of_memory) {
        aiReleaseImport(scene);
        return FWI_NO_MEMORY(error, path);
    }
    if (!scene && o.missed[0])
        return FWI_FAIL(error, FW_ERROR_FILE, "%s: %s", path, o.reason.message);
    if (!scene && draco)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: assimp cannot decode its " DRACO ": %s", path,
                        aiGetErrorString());
    if (!scene)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: is not a valid model: %s", path,
                        aiGetErrorString());
    if (o.missed[0])
        FWI_WARN(load, "%s: its colours may be wrong: %s", path, o.reason.message);
    *out_scene = scene;
    return FW_OK;
}
