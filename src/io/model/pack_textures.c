/* One sheet from several textures. Each gets a tile with just the part that its faces use, drawn as
 * many times over as they repeat it. */
#include "io/model/builder.h"

enum {
    LARGEST_SIDE = 1024,
    GUTTER = 4, /* pixels around a tile, for filtering and the first mip levels */
    WHITE = 16, /* the side of the corner for faces without a texture */
    MAX_TAPS = 8
};

typedef struct tile {
    const fwi_model_texture *texture; /* NULL if no face uses it */
    double low[2], high[2];
    uint32_t at[2], size[2];
} tile;

/*
 * A repeating texture looks the same after a shift by whole repeats, so those are removed to keep
 * the tile small.
 */
static void measure_face(const fwi_model_builder *builder, size_t face, tile *t)
{
    fw_model_vertex *c = fwi_face_corners(builder, face);
    for (int i = 0; i < 2; i++) {
        const float least = fminf(c[0].uv[i], fminf(c[1].uv[i], c[2].uv[i]));
        const float turns = t->texture->wrap[i] == FWI_REPEAT ? floorf(least + 0.01f) : 0;
        for (int k = 0; k < 3; k++) {
            c[k].uv[i] -= turns;
            t->low[i] = fmin(t->low[i], c[k].uv[i]);
            t->high[i] = fmax(t->high[i], c[k].uv[i]);
        }
    }
}

static double source_pixels(const tile *t, int axis)
{
    const fw_image *image = t->texture->image;
    return (t->high[axis] - t->low[axis]) * (axis ? image->height : image->width);
}

/* Widens the tile to whole pixels, so that at full scale it is an exact copy. */
static void snap(tile *t)
{
    const double sides[2] = {t->texture->image->width, t->texture->image->height};
    for (int i = 0; i < 2; i++) {
        const double first = floor(t->low[i] * sides[i]);
        t->low[i] = first / sides[i];
        t->high[i] = fmax(ceil(t->high[i] * sides[i]), first + 1) / sides[i];
    }
}

/* Places the tiles in rows, with no tile over `limit` a side. */
static bool lay_out(fwi_model_builder *builder, tile *tiles, double limit, uint32_t gutter)
{
    uint32_t x = WHITE, y = 0, width = WHITE, height = WHITE;
    for (tile *t = tiles; t < tiles + builder->texture_count; t++) {
        if (!t->texture)
            continue;
        for (int i = 0; i < 2; i++)
            t->size[i] = (uint32_t)fmax(1, fmin(round(source_pixels(t, i)), limit));
        const uint32_t wide = t->size[0] + 2 * gutter, tall = t->size[1] + 2 * gutter;
        if (x + wide > LARGEST_SIDE) {
            x = 0;
            y = height;
        }
        t->at[0] = x + gutter;
        t->at[1] = y + gutter;
        x += wide;
        width = x > width ? x : width;
        height = y + tall > height ? y + tall : height;
    }
    builder->sheet_width = width;
    builder->sheet_height = height;
    return width <= LARGEST_SIDE && height <= LARGEST_SIDE;
}

/* The mean colour under one pixel of the tile. Holes do not count towards it. */
static void filter(const tile *t, const int taps[2], int x, int y, uint8_t out[4])
{
    const double du = (t->high[0] - t->low[0]) / t->size[0];
    const double dv = (t->high[1] - t->low[1]) / t->size[1];
    int sums[3] = {0}, solid = 0;
    for (int j = 0; j < taps[1]; j++) {
        for (int i = 0; i < taps[0]; i++) {
            uint8_t pixel[4];
            fwi_model_texture_sample(t->texture, t->low[0] + du * (x + (i + 0.5) / taps[0]),
                                     t->low[1] + dv * (y + (j + 0.5) / taps[1]), pixel);
            solid += pixel[3] != 0;
            for (int c = 0; c < 3 && pixel[3]; c++)
                sums[c] += pixel[c];
        }
    }
    for (int c = 0; c < 3; c++)
        out[c] = (uint8_t)(solid ? (sums[c] + solid / 2) / solid : 0);
    out[3] = (uint8_t)(solid ? 255 * solid / (taps[0] * taps[1]) : 0);
}

static uint8_t *texel(const fwi_model_builder *builder, const tile *t, int x, int y)
{
    return builder->texels + 4 * (((int64_t)t->at[1] + y) * builder->sheet_width + t->at[0] + x);
}

static void draw(const fwi_model_builder *builder, const tile *t, int gutter)
{
    const int right = (int)t->size[0] + gutter, bottom = (int)t->size[1] + gutter;
    int taps[2];
    for (int i = 0; i < 2; i++)
        taps[i] = (int)fmin(fmax(ceil(source_pixels(t, i) / t->size[i] - 0.01), 1), MAX_TAPS);
    uint64_t sums[3] = {0}, solid = 0;
    for (int y = -gutter; y < bottom; y++) {
        for (int x = -gutter; x < right; x++) {
            uint8_t *pixel = texel(builder, t, x, y);
            filter(t, taps, x, y, pixel);
            solid += pixel[3] != 0;
            for (int c = 0; c < 3; c++)
                sums[c] += pixel[c];
        }
    }
    /* Black holes would darken the edges of leaves when filtered. */
    for (int y = -gutter; y < bottom && solid; y++)
        for (int x = -gutter; x < right; x++)
            for (int c = 0; c < 3 && texel(builder, t, x, y)[3] == 0; c++)
                texel(builder, t, x, y)[c] = (uint8_t)(sums[c] / solid);
}

static bool allocate_texels(fwi_model_builder *builder)
{
    const size_t size = (size_t)builder->sheet_width * builder->sheet_height * 4;
    builder->texels = fwi_alloc(&builder->load->allocator, size);
    if (builder->texels)
        memset(builder->texels, 255, size);
    return builder->texels != NULL;
}

/* A texture that covers the whole model can go on repeating by itself. */
static bool keep_whole(fwi_model_builder *builder, const fwi_model_texture *texture)
{
    const uint32_t width = texture->image->width, height = texture->image->height;
    builder->sheet_width = width < LARGEST_SIDE ? width : LARGEST_SIDE;
    builder->sheet_height = height < LARGEST_SIDE ? height : LARGEST_SIDE;
    if (!allocate_texels(builder))
        return false;
    draw(builder,
         &(tile){texture, {0, 0}, {1, 1}, {0, 0}, {builder->sheet_width, builder->sheet_height}},
         0);
    return true;
}

static void move_uvs(const fwi_model_builder *builder, const tile *tiles)
{
    const double sides[2] = {builder->sheet_width, builder->sheet_height};
    for (size_t corner = 0; corner < 3 * (size_t)builder->count; corner++) {
        const uint32_t texture = builder->faces[corner / 3].texture;
        float *uv = builder->corners[corner].uv;
        for (int i = 0; i < 2; i++) {
            double at = WHITE / 2.0;
            if (texture != FWI_NO_TEXTURE) {
                const tile *t = &tiles[texture];
                const double span = t->high[i] - t->low[i];
                at = t->at[i] + (span > 0 ? (uv[i] - t->low[i]) / span * t->size[i] : 0);
            }
            uv[i] = (float)(at / sides[i]);
        }
    }
}

static bool pack_tiles(fwi_model_builder *builder, tile *tiles)
{
    for (size_t i = 0; i < builder->count; i++) {
        const uint32_t texture = builder->faces[i].texture;
        if (texture == FWI_NO_TEXTURE)
            continue;
        if (!tiles[texture].texture)
            tiles[texture] = (tile){.texture = &builder->textures[texture],
                                    .low = {INFINITY, INFINITY},
                                    .high = {-INFINITY, -INFINITY}};
        measure_face(builder, i, &tiles[texture]);
    }
    for (uint32_t i = 0; i < builder->texture_count; i++)
        if (tiles[i].texture)
            snap(&tiles[i]);

    uint32_t limit = LARGEST_SIDE - WHITE - 2 * GUTTER, gutter = GUTTER;
    while (!lay_out(builder, tiles, limit, gutter)) {
        if (limit == 1)
            return false; /* only about a million images would not fit */
        limit -= (limit + 31) / 32;
        gutter = limit / 2 < GUTTER ? limit / 2 : GUTTER;
    }
    if (!allocate_texels(builder))
        return false;
    for (uint32_t i = 0; i < builder->texture_count; i++)
        if (tiles[i].texture)
            draw(builder, &tiles[i], (int)gutter);
    move_uvs(builder, tiles);
    return true;
}

bool fwi_builder_pack_textures(fwi_model_builder *builder)
{
    const uint32_t first = builder->faces[0].texture;
    bool alike = true;
    for (size_t i = 1; i < builder->count; i++)
        alike &= builder->faces[i].texture == first;
    if (alike && first == FWI_NO_TEXTURE)
        return true;
    if (alike && builder->textures[first].wrap[0] == FWI_REPEAT &&
        builder->textures[first].wrap[1] == FWI_REPEAT)
        return keep_whole(builder, &builder->textures[first]);

    tile *tiles =
        fwi_alloc_zeroed(&builder->load->allocator, builder->texture_count * sizeof *tiles);
    const bool done = tiles && pack_tiles(builder, tiles);
    fwi_free(builder->load->allocator, tiles);
    return done;
}
