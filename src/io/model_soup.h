/* A model on its way in: loose triangles, and the steps that work on them, in order. */
#ifndef FWI_MODEL_SOUP_H
#define FWI_MODEL_SOUP_H

#include <farwood/model_files.h>

#include "base/memory.h"

#include <math.h>

#define FWI_NO_SKIN UINT32_MAX

struct aiScene;

typedef enum fwi_wrap { FWI_REPEAT, FWI_CLAMP, FWI_MIRROR } fwi_wrap;

/* An image as some materials use it. */
typedef struct fwi_skin {
    fw_image *image; /* NULL if it could not be read */
    fwi_wrap wrap[2];
    uint32_t cutoff;   /* alpha below this is a hole */
    uint32_t material; /* the first that uses it */
} fwi_skin;

typedef struct fwi_face {
    uint32_t skin;
    uint32_t piece; /* the first face of those that it is joined to */
    bool two_sided;
    bool cut_out;
} fwi_face;

typedef struct fwi_soup {
    const char *path;
    const char *library; /* the MTL file, or empty */
    const fw_load_desc *load;
    fw_model_vertex *corners; /* three a face */
    fwi_face *faces;
    uint32_t count;
    float low[3], high[3];
    fwi_skin *skins;
    uint32_t skin_count;
    uint8_t *texels;
    uint32_t texture_width, texture_height;
} fwi_soup;

/* The corners of finished triangles, back faces included. */
typedef struct fwi_corners {
    fwi_buffer buffer;
    size_t count;
} fwi_corners;

/* Fills the faces, the box and the skins. */
fw_result fwi_soup_gather(fwi_soup *soup, const struct aiScene *scene, fw_error *error);

/* Moves into the corners' colours each skin that they can stand for, and marks cut-out faces.
 * This and the steps below return false when memory runs out. */
bool fwi_soup_bake(fwi_soup *soup);

/* Makes one texture of the skins that are left. */
bool fwi_soup_pack(fwi_soup *soup);

/* Numbers the pieces, and leaves two-sided only the faces whose backs can be seen. */
bool fwi_soup_find_pieces(fwi_soup *soup);

/* Appends the tiers to `out`, and says how many corners each has. */
bool fwi_soup_make_tiers(const fwi_soup *soup, fwi_corners *out, uint32_t counts[FW_MODEL_TIERS]);

/* The pixel at a texture coordinate, with an alpha of 0 or 255. */
void fwi_skin_sample(const fwi_skin *skin, double u, double v, uint8_t out[4]);

static inline double fwi_triangle_area(const float a[3], const float b[3], const float c[3])
{
    double squared = 0;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3;
        const double cross = ((double)b[i] - a[i]) * ((double)c[j] - a[j]) -
                             ((double)b[j] - a[j]) * ((double)c[i] - a[i]);
        squared += cross * cross;
    }
    return sqrt(squared) / 2;
}

static inline fw_model_vertex *fwi_face_corners(const fwi_soup *soup, size_t face)
{
    return soup->corners + 3 * face;
}

static inline double fwi_face_area(const fwi_soup *soup, size_t face)
{
    const fw_model_vertex *c = fwi_face_corners(soup, face);
    return fwi_triangle_area(c[0].position, c[1].position, c[2].position);
}

#endif
