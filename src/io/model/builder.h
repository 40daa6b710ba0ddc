/*
 * A model under construction, as unindexed triangles. A format's reader adds them, and then the
 * steps below run in the order in which they are declared.
 */
#ifndef FWI_MODEL_BUILDER_H
#define FWI_MODEL_BUILDER_H

#include <farwood/model_files.h>

#include "base/arena.h"

#include <math.h>

#define FWI_NO_TEXTURE UINT32_MAX

enum { FWI_HALF_ALPHA = 128 };

typedef enum fwi_wrap { FWI_REPEAT, FWI_CLAMP, FWI_MIRROR } fwi_wrap;

/* An image with its wrap modes and alpha cutoff. Materials that agree on these share it. */
typedef struct fwi_model_texture {
    fw_image *image; /* NULL if it could not be read */
    fwi_wrap wrap[2];
    uint32_t cutoff;   /* alpha below this is a hole */
    uint32_t material; /* the first that uses it, in the file's numbering */
} fwi_model_texture;

typedef struct fwi_model_face {
    uint32_t texture;
    uint32_t piece; /* the first face of its connected piece */
    bool two_sided;
    bool cut_out;
} fwi_model_face;

/* What a figure has beyond its model. */
typedef struct fwi_figure_parts {
    fwi_arena arena; /* holds the rest */
    const fw_joint *joints;
    const fw_animation *animations;
    uint32_t joint_count, animation_count;
} fwi_figure_parts;

typedef struct fwi_model_builder {
    const char *path;
    const void *bytes; /* a glTF file that the host has read itself, or NULL */
    size_t size;
    fwi_figure_parts *figure; /* NULL for a plain model */
    bool has_joints;          /* a reader sets this before it reserves */
    const fw_load_desc *load;
    fw_model_vertex *corners;        /* three a face */
    fw_vertex_joints *corner_joints; /* one for each corner, with `has_joints` */
    fwi_model_face *faces;
    uint32_t count;
    float low[3], high[3];
    fwi_model_texture *textures;
    uint32_t texture_count;
    uint8_t *texels; /* of the sheet, into which the textures are packed */
    uint32_t sheet_width, sheet_height;
} fwi_model_builder;

/* The corners of finished triangles, back faces included. */
typedef struct fwi_corners {
    fwi_buffer buffer;
    fwi_buffer joints; /* one for each corner, if the builder has joints */
    size_t count;
} fwi_corners;

/* A corner as a file's reader gives it. */
typedef struct fwi_input_vertex {
    double position[3];
    double normal[3]; /* of any length; zero for flat shading */
    double uv[2];     /* v is 0 at the image's first row */
    double colour[3]; /* sRGB, from 0 to 1 */
    fw_vertex_joints joints;
} fwi_input_vertex;

/* Fails if a model may not have that many triangles. */
fw_result fwi_builder_check_count(const fwi_model_builder *builder, uint64_t triangles,
                                  fw_error *error);

/* Makes room for all that a reader will add. Fails if there are no triangles. */
fw_result fwi_builder_reserve(fwi_model_builder *builder, uint32_t triangles, uint32_t textures,
                              fw_error *error);

/* False if a position is not finite. */
bool fwi_builder_add(fwi_model_builder *builder, const fwi_input_vertex vertices[3],
                     fwi_model_face face);

/* Releases all but the texels. */
void fwi_builder_release(fwi_model_builder *builder);

/*
 * Turns a texture into vertex colours where they look the same, and marks cut-out faces. This and
 * the steps below return false when memory runs out.
 */
bool fwi_builder_bake_textures(fwi_model_builder *builder);

/* Packs the remaining textures into one image, the sheet. */
bool fwi_builder_pack_textures(fwi_model_builder *builder);

/* Numbers the pieces, and leaves two-sided only the faces whose backs can be seen. */
bool fwi_builder_find_pieces(fwi_model_builder *builder);

/* Appends the tiers to `out`, and says how many corners each has. */
bool fwi_builder_make_tiers(const fwi_model_builder *builder, fwi_corners *out,
                            uint32_t counts[FW_MODEL_TIERS]);

/* The pixel at a texture coordinate, with an alpha of 0 or 255. */
void fwi_model_texture_sample(const fwi_model_texture *texture, double u, double v, uint8_t out[4]);

static inline double fwi_srgb_from_linear(double linear)
{
    return linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

static inline uint8_t fwi_colour_byte(double value)
{
    return (uint8_t)lround(255 * fmin(fmax(value, 0), 1));
}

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

static inline fw_model_vertex *fwi_face_corners(const fwi_model_builder *builder, size_t face)
{
    return builder->corners + 3 * face;
}

/* NULL if the builder has no joints. */
static inline const fw_vertex_joints *fwi_face_joints(const fwi_model_builder *builder, size_t face)
{
    return builder->has_joints ? builder->corner_joints + 3 * face : NULL;
}

static inline double fwi_face_area(const fwi_model_builder *builder, size_t face)
{
    const fw_model_vertex *c = fwi_face_corners(builder, face);
    return fwi_triangle_area(c[0].position, c[1].position, c[2].position);
}

#endif
