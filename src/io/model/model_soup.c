/* Takes in the triangles that a file's reader finds. */
#include "io/model/model_soup.h"

#include "base/error.h"

/* Differences of positions, and products of two, must fit a float. */
#define LARGEST_NUMBER 1e15

fw_result fwi_soup_check_count(const fwi_soup *soup, uint64_t triangles, fw_error *error)
{
    if (triangles <= FW_MAX_MODEL_TRIANGLES)
        return FW_OK;
    return FWI_FAIL(error, FW_ERROR_LIMIT, "%s: is over the model limit of %d triangles",
                    soup->path, FW_MAX_MODEL_TRIANGLES);
}

fw_result fwi_soup_reserve(fwi_soup *soup, uint32_t triangles, uint32_t textures, fw_error *error)
{
    if (triangles == 0)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: has no triangles", soup->path);
    const fw_allocator *allocator = &soup->load->allocator;
    soup->corners = fwi_alloc(allocator, 3 * (size_t)triangles * sizeof *soup->corners);
    soup->faces = fwi_alloc(allocator, triangles * sizeof *soup->faces);
    soup->textures = fwi_alloc(allocator, textures * sizeof *soup->textures);
    for (int i = 0; i < 3; i++) {
        soup->low[i] = INFINITY;
        soup->high[i] = -INFINITY;
    }
    return soup->corners && soup->faces && soup->textures ? FW_OK
                                                          : FWI_NO_MEMORY(error, soup->path);
}

/* Adding zero turns -0 into 0, since corners are later welded by their bytes. */
static float narrow(double value)
{
    return (float)value + 0.0f;
}

static bool make_corner(const fwi_vertex *from, bool textured, fw_model_vertex *out)
{
    *out = (fw_model_vertex){.color[3] = 255};
    const double *n = from->normal;
    const double length = sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
    for (int i = 0; i < 3; i++) {
        if (!(fabs(from->position[i]) < LARGEST_NUMBER))
            return false;
        out->position[i] = narrow(from->position[i]);
        out->normal[i] = isnormal(length) ? narrow(n[i] / length) : 0;
        out->color[i] = fwi_colour_byte(from->colour[i]);
    }
    for (int i = 0; i < 2 && textured; i++)
        out->uv[i] = fabs(from->uv[i]) < LARGEST_NUMBER ? narrow(from->uv[i]) : 0;
    return true;
}

bool fwi_soup_add(fwi_soup *soup, const fwi_vertex vertices[3], fwi_face face)
{
    fw_model_vertex *corners = fwi_face_corners(soup, soup->count);
    for (int k = 0; k < 3; k++) {
        if (!make_corner(&vertices[k], face.texture != FWI_NO_TEXTURE, &corners[k]))
            return false;
        for (int i = 0; i < 3; i++) {
            soup->low[i] = fminf(soup->low[i], corners[k].position[i]);
            soup->high[i] = fmaxf(soup->high[i], corners[k].position[i]);
        }
    }
    soup->faces[soup->count++] = face;
    return true;
}

void fwi_soup_release(fwi_soup *soup)
{
    for (uint32_t i = 0; i < soup->texture_count; i++)
        fw_image_destroy(soup->textures[i].image);
    fwi_free(soup->load->allocator, soup->textures);
    fwi_free(soup->load->allocator, soup->faces);
    fwi_free(soup->load->allocator, soup->corners);
}
