#include "io/worldfile/block_shape_values.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "io/file.h"
#include "io/text/number.h"

#define REFUSE(cause, ...) FWI_FAIL(cause, false, __VA_ARGS__)
#define BOX_SEPARATORS " \t,;|()[]"

/* A small model has as many voxels to a block as the textures have texels. */
enum { VOXELS_TO_A_BLOCK = 16, LARGEST_VOX_SIDE = 64 };

bool fwi_names_model(fwi_span value)
{
    size_t start = value.length;
    while (start > 0 && fwi_lower(value.text[start - 1]) >= 'a' &&
           fwi_lower(value.text[start - 1]) <= 'z')
        start--;
    return start > 0 && start < value.length && value.text[start - 1] == '.';
}

bool fwi_names_boxes(fwi_span value)
{
    return value.length > 0 && strchr("0123456789.+-([", value.text[0]) && !fwi_names_model(value);
}

static bool parse_coordinate(fwi_span text, float *out, fw_error *cause)
{
    const size_t slash = fwi_span_find(text, "/");
    double value, divisor = 1;
    if (!fwi_number_parse(fwi_span_before(text, slash), &value) ||
        (slash < text.length && !fwi_number_parse(fwi_span_from(text, slash + 1), &divisor)))
        return REFUSE(cause, "\"%.*s\" is not a number, or a fraction such as 3/16",
                      FWI_SHOWN(text));
    if (!(divisor > 0 && value / divisor >= 0 && value / divisor <= 1))
        return REFUSE(cause,
                      "%.*s is outside the block: a box lies from 0 to 1, and sixteenths are "
                      "written as 3/16",
                      FWI_SHOWN(text));
    *out = (float)(value / divisor);
    return true;
}

bool fwi_boxes_parse(fwi_span value, fw_shape_box out[FW_MAX_SHAPE_BOXES], uint32_t *out_count,
                     fw_error *cause)
{
    uint32_t numbers = 0;
    while (value.length > 0) {
        const fwi_span word = fwi_span_before(value, fwi_span_find(value, BOX_SEPARATORS));
        value = fwi_span_from(value, word.length + 1);
        if (word.length == 0)
            continue;
        if (numbers == 6 * FW_MAX_SHAPE_BOXES)
            return REFUSE(cause, "it has too many boxes; the limit is %d", FW_MAX_SHAPE_BOXES);
        fw_shape_box *box = &out[numbers / 6];
        const uint32_t k = numbers % 3;
        const bool upper = numbers % 6 >= 3;
        if (!parse_coordinate(word, upper ? &box->high[k] : &box->low[k], cause))
            return false;
        if (upper && box->high[k] <= box->low[k])
            return REFUSE(cause, "box %u has no size in %c: give its lowest corner first",
                          numbers / 6 + 1, "xyz"[k]);
        numbers++;
    }
    *out_count = numbers / 6;
    return (numbers > 0 && numbers % 6 == 0) ||
           REFUSE(cause, "it has %u numbers, but each box needs six: X0,Y0,Z0,X1,Y1,Z1", numbers);
}

/* The model stands in the middle of the block's floor. NULL without memory. */
static fw_model *model_of_quads(const fw_voxels *voxels, const fw_quad *quads, size_t count,
                                const fw_allocator *allocator)
{
    fw_model *model = fwi_alloc_zeroed(
        allocator, sizeof *model + count * (4 * sizeof(fw_model_vertex) + 6 * sizeof(uint32_t)));
    if (!model)
        return NULL;
    fw_model_vertex *vertices = (fw_model_vertex *)(model + 1);
    uint32_t *indices = (uint32_t *)(vertices + 4 * count);
    *model =
        (fw_model){vertices, 4 * (uint32_t)count, {indices}, .index_counts = {6 * (uint32_t)count}};
    const uint32_t *size = voxels->size;
    const float side =
        (float)fwi_maxu(fwi_maxu(size[0], size[1]), fwi_maxu(size[2], VOXELS_TO_A_BLOCK));
    for (uint32_t n = 0; n < count; n++) {
        fw_corner corners[4];
        fw_quad_corners(&quads[n], corners);
        for (int corner = 0; corner < 4; corner++, vertices++) {
            for (int k = 0; k < 3; k++)
                vertices->position[k] =
                    (corners[corner].position[k] + (k == 1 ? 0 : (side - (float)size[k]) / 2)) /
                    side;
            memcpy(vertices->color, voxels->palette[quads[n].block - 1], sizeof vertices->color);
        }
        for (uint32_t k = 0; k < 6; k++)
            *indices++ = 4 * n + (uint32_t)("012023"[k] - '0');
    }
    return model;
}

static fw_result mesh_voxels(const char *path, const fw_voxels *voxels,
                             const fw_allocator *allocator, void **out_model, fw_error *error)
{
    const uint32_t *size = voxels->size;
    if (fwi_maxu(fwi_maxu(size[0], size[1]), size[2]) > LARGEST_VOX_SIDE)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "%s: it is %u by %u by %u voxels; the limit for a block is %d a side", path,
                        size[0], size[1], size[2], LARGEST_VOX_SIDE);
    uint16_t *blocks =
        fwi_alloc_zeroed(allocator, (size_t)size[0] * size[1] * size[2] * sizeof *blocks);
    if (!blocks)
        return FWI_NO_MEMORY(error, path);
    for (const fw_voxel *v = voxels->voxels; v < voxels->voxels + voxels->count; v++)
        blocks[((size_t)v->z * size[1] + (size_t)v->y) * size[0] + (size_t)v->x] =
            (uint16_t)(v->color + 1);
    const fw_volume volume = {blocks, size[0], size[1], size[2], .no_ambient_occlusion = true};
    fw_mesher *mesher;
    const fw_quad *quads = NULL;
    size_t count = 0;
    fw_result result = fw_mesher_create(&(fw_mesher_desc){.allocator = *allocator}, &mesher, error);
    if (result == FW_OK)
        result = fw_mesher_run(mesher, &volume, &quads, &count, error);
    if (result == FW_OK && !(*out_model = model_of_quads(voxels, quads, count, allocator)))
        result = FWI_NO_MEMORY(error, path);
    fw_mesher_destroy(mesher);
    fwi_free(*allocator, blocks);
    return result;
}

fw_result fwi_block_model_load(const char *path, const fw_load_desc *desc,
                               fwi_block_model_file *owner, const fw_model **out_model,
                               fw_error *error)
{
    if (!fwi_span_is(fwi_path_extension(path), "vox")) {
        const fw_result result = fw_model_file_load(path, desc, &owner->file, error);
        *out_model = owner->file ? &owner->file->model : NULL;
        return result;
    }
    fw_vox_file *vox;
    fw_result result = fw_vox_file_load(path, desc, &vox, error);
    if (result == FW_OK)
        result = mesh_voxels(path, &vox->voxels, &desc->allocator, &owner->memory, error);
    fw_vox_file_destroy(vox);
    *out_model = owner->memory;
    return result;
}

void fwi_block_model_free(fwi_block_model_file *owner, const fw_allocator *allocator)
{
    fw_model_file_destroy(owner->file);
    fwi_free(*allocator, owner->memory);
}
