#include "io/model/source_files.h"

#include "base/memory.h"
#include "io/load.h"
#include "io/text/text.h"

static fw_result open_within_limit(const char *path, fwi_file *out_file, fw_error *error)
{
    const fw_result result = fwi_file_open(path, out_file, error);
    if (result != FW_OK || out_file->size <= FW_MAX_MODEL_FILE_BYTES)
        return result;
    fwi_file_close(out_file);
    return FWI_FAIL(error, FW_ERROR_LIMIT, "%s: is over the limit of %d bytes", path,
                    FW_MAX_MODEL_FILE_BYTES);
}

fw_result fwi_model_read(const char *path, const fw_allocator *allocator,
                         fwi_contents *out_contents, fw_error *error)
{
    fwi_file file;
    fw_result result = open_within_limit(path, &file, error);
    if (result != FW_OK)
        return result;
    result = fwi_file_read_all(&file, allocator, out_contents, error);
    fwi_file_close(&file);
    return result;
}

fw_result fwi_model_read_text(const char *path, const fw_allocator *allocator, char **out_text,
                              fw_error *error)
{
    fwi_file file;
    fw_result result = open_within_limit(path, &file, error);
    if (result != FW_OK)
        return result;
    result = fwi_text_read(&file, allocator, out_text, error);
    fwi_file_close(&file);
    return result;
}

static int hex_digit(char c)
{
    const int lower = fwi_lower(c);
    return fwi_is_digit(c) ? c - '0' : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

/* Turns %20 and the like into bytes. */
static void unescape(char *path)
{
    char *out = path;
    for (const char *c = path; *c; c++) {
        if (*c == '%' && hex_digit(c[1]) >= 0 && hex_digit(c[2]) >= 0) {
            *out++ = (char)(16 * hex_digit(c[1]) + hex_digit(c[2]));
            c += 2;
        } else {
            *out++ = *c;
        }
        if (out[-1] == '\\')
            out[-1] = '/';
    }
    *out = '\0';
}

char *fwi_model_locate(const char *beside, fwi_span name, const fw_allocator *allocator)
{
    char *path = fwi_path_beside(beside, name, allocator);
    if (path && !fwi_path_exists(path))
        unescape(path + strlen(path) - name.length);
    if (!path || fwi_path_exists(path))
        return path;

    /* Exporters often write the folders of the artist's machine. */
    char *bare = fwi_path_beside(beside, fwi_span_of(fwi_path_name(path)), allocator);
    const bool moved = !bare || fwi_path_exists(bare);
    fwi_free(*allocator, moved ? path : bare);
    return moved ? bare : path;
}

bool fwi_model_skip_bad_image(const char *model, const fw_load_desc *load, fw_result result,
                              const fw_error *cause)
{
    if (result != FW_OK && result != FW_ERROR_OUT_OF_MEMORY)
        FWI_WARN(load, "%s: a texture is left out: %s", model, cause->message);
    return result != FW_ERROR_OUT_OF_MEMORY;
}
