/* Palettes and gradients become vertex colours, which draw much faster than a texture. */
#include "io/model/builder.h"

/* A sample is wrong when a channel is off by more than this. */
enum { TOLERANCE = 12 };

/* The share of a texture's area that may be wrong. */
#define MAX_WRONG 0.01

typedef struct fit {
    uint8_t colours[3][4];
    double wrong; /* a share of the face */
    bool has_holes;
} fit;

typedef struct tally {
    double area, wrong;
    bool has_holes;
} tally;

static size_t wrap(double coordinate, fwi_wrap mode, uint32_t size)
{
    if (mode == FWI_REPEAT)
        coordinate -= floor(coordinate);
    else if (mode == FWI_MIRROR)
        coordinate = fabs(coordinate - 2 * floor(coordinate / 2 + 0.5));
    const double at = coordinate * size;
    return at <= 0 ? 0 : at >= size ? size - 1 : (size_t)at;
}

void fwi_model_texture_sample(const fwi_model_texture *texture, double u, double v, uint8_t out[4])
{
    const fw_image *image = texture->image;
    const size_t x = wrap(u, texture->wrap[0], image->width),
                 y = wrap(v, texture->wrap[1], image->height);
    memcpy(out, image->rgba + 4 * (y * image->width + x), 4);
    out[3] = out[3] < texture->cutoff ? 0 : 255;
}

static void sample_face(const fwi_model_texture *texture, const fw_model_vertex *c,
                        const double weights[3], uint8_t out[4])
{
    double uv[2];
    for (int i = 0; i < 2; i++)
        uv[i] = c[0].uv[i] + weights[1] * (c[1].uv[i] - c[0].uv[i]) +
                weights[2] * (c[2].uv[i] - c[0].uv[i]);
    fwi_model_texture_sample(texture, uv[0], uv[1], out);
}

/* Enough samples along a side to meet each pixel, while the model's total stays bounded. */
static int steps_for(const fwi_model_builder *builder, const fw_image *image,
                     const fw_model_vertex *c)
{
    double pixels = 2;
    for (int k = 0; k < 3; k++) {
        const float *a = c[k].uv, *b = c[(k + 1) % 3].uv;
        pixels = fmax(pixels, fmax(fabsf(a[0] - b[0]) * (double)image->width,
                                   fabsf(a[1] - b[1]) * (double)image->height));
    }
    return (int)fmin(pixels, fmin(64, 2 + sqrt(4e6 / builder->count)));
}

static bool differs(const fit *f, const double weights[3], const uint8_t pixel[4])
{
    bool result = false;
    for (int c = 0; c < 3; c++)
        result |= fabs(weights[0] * f->colours[0][c] + weights[1] * f->colours[1][c] +
                       weights[2] * f->colours[2][c] - pixel[c]) > TOLERANCE;
    return result;
}

/*
 * Picks the better of two colourings: the texels at the corners, or the texel at the middle for the
 * whole face. The second suits faces that fill a palette's cell to its very edges.
 */
static fit fit_face(const fwi_model_builder *builder, size_t face)
{
    const fwi_model_texture *texture = &builder->textures[builder->faces[face].texture];
    const fw_model_vertex *c = fwi_face_corners(builder, face);
    fit fits[2] = {0};
    for (int k = 0; k < 3; k++) {
        fwi_model_texture_sample(texture, c[k].uv[0], c[k].uv[1], fits[0].colours[k]);
        sample_face(texture, c, (double[]){1 / 3.0, 1 / 3.0, 1 / 3.0}, fits[1].colours[k]);
    }
    const int steps = steps_for(builder, texture->image, c);
    const double share = 2.0 / (steps * (steps + 1));
    for (int i = 0; i < steps; i++) {
        for (int j = 0; i + j < steps; j++) {
            /* Samples are jittered, or an image that repeats once a step would look plain. */
            const double jitter = 0.1 + 0.05 * ((3 * i + 5 * j) % 7);
            const double a = (i + jitter) / steps, b = (j + 0.7 - jitter) / steps;
            const double weights[3] = {1 - a - b, a, b};
            uint8_t pixel[4];
            sample_face(texture, c, weights, pixel);
            for (int f = 0; f < 2; f++) {
                fits[f].wrong += differs(&fits[f], weights, pixel) ? share : 0;
                fits[f].has_holes |= pixel[3] == 0;
            }
        }
    }
    return fits[fits[1].wrong < fits[0].wrong];
}

static void bake_face(fwi_model_builder *builder, size_t face)
{
    const fit f = fit_face(builder, face);
    fw_model_vertex *corners = fwi_face_corners(builder, face);
    for (int k = 0; k < 3; k++) {
        for (int c = 0; c < 3; c++)
            corners[k].color[c] = (uint8_t)((corners[k].color[c] * f.colours[k][c] + 127) / 255);
        corners[k].uv[0] = corners[k].uv[1] = 0;
    }
    builder->faces[face].texture = FWI_NO_TEXTURE;
}

bool fwi_builder_bake_textures(fwi_model_builder *builder)
{
    tally *tallies =
        fwi_alloc_zeroed(&builder->load->allocator, builder->texture_count * sizeof *tallies);
    if (!tallies)
        return false;
    for (size_t i = 0; i < builder->count; i++) {
        fwi_model_face *face = &builder->faces[i];
        if (face->texture == FWI_NO_TEXTURE)
            continue;
        const fit f = fit_face(builder, i);
        const double area = fwi_face_area(builder, i);
        tallies[face->texture].area += area;
        tallies[face->texture].wrong += area * f.wrong;
        tallies[face->texture].has_holes |= f.has_holes;
        face->cut_out = f.has_holes;
    }
    for (size_t i = 0; i < builder->count; i++) {
        const uint32_t texture = builder->faces[i].texture;
        if (texture != FWI_NO_TEXTURE && !tallies[texture].has_holes &&
            tallies[texture].wrong <= MAX_WRONG * tallies[texture].area)
            bake_face(builder, i);
    }
    fwi_free(builder->load->allocator, tallies);
    return true;
}
