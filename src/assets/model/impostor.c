/* Each picture is drawn at twice its size, and every level is a sum of those samples. */
#include "assets/model/model.h"

#include "assets/model/raster.h"
#include "base/maths.h"
#include "base/memory.h"

enum {
    LEVELS = 7,
    CELL = 1 << (LEVELS - 1),
    COLUMNS = 8,
    ROWS = FWI_IMPOSTOR_PICTURES / COLUMNS,
    SIDE = 2 * CELL,
    CELL_TEXELS = (4 * CELL * CELL - 1) / 3, /* in all levels */
    SHEET_BYTES = 4 * CELL_TEXELS * COLUMNS * ROWS,
};

typedef struct workspace {
    fwi_sample samples[SIDE * SIDE];
    fwi_sample_sum texels[CELL_TEXELS];
} workspace;

/* One picture at one level. */
typedef struct patch {
    fwi_sample_sum *sums;
    uint8_t *colors, *normals; /* its top left corner in the sheets */
    uint32_t size;
} patch;

/* How many texels of one picture the finer levels have. */
static size_t texels_before(uint32_t level)
{
    const size_t size = CELL >> level;
    return 4 * ((size_t)CELL * CELL - size * size) / 3;
}

static size_t offset_of(patch p, uint32_t x, uint32_t y)
{
    return 4 * ((size_t)y * COLUMNS * p.size + x);
}

static void add(fwi_sample_sum *sum, const fwi_sample_sum *t)
{
    for (int c = 0; c < 3; c++) {
        sum->color[c] += t->color[c];
        sum->normal[c] += t->normal[c];
    }
    sum->count += t->count;
}

static void gather_texel(const fwi_model_raster *raster, const fwi_sample *corner,
                         fwi_sample_sum *sum)
{
    const fwi_sample *four[4] = {corner, corner + 1, corner + SIDE, corner + SIDE + 1};
    const uint32_t triangle = corner->triangle;
    const bool alike = four[1]->triangle == triangle && four[2]->triangle == triangle &&
                       four[3]->triangle == triangle;
    if (alike && !triangle)
        return;
    /* Without a texture, a texel that lies within one triangle is shaded once, at its middle. */
    if (alike && !raster->model->shown.texture.rgba) {
        fwi_sample middle = *corner;
        for (int k = 0; k < 2; k++)
            middle.weights[k] = (middle.weights[k] + four[3]->weights[k]) / 2;
        fwi_model_raster_shade(raster, &middle, 4, sum);
        return;
    }
    for (int i = 0; i < 4; i++)
        if (four[i]->triangle)
            fwi_model_raster_shade(raster, four[i], 1, sum);
}

static void halve(patch from, patch to)
{
    for (uint32_t y = 0; y < from.size; y++)
        for (uint32_t x = 0; x < from.size; x++)
            if (from.sums[y * from.size + x].count > 0)
                add(&to.sums[y / 2 * to.size + x / 2], &from.sums[y * from.size + x]);
}

static uint8_t to_byte(float value)
{
    return (uint8_t)fwi_minf(fwi_maxf(value + 0.5f, 0), 255);
}

/*
 * A mean normal stays short: its length tells how much the light varies within the texel. Its
 * fourth byte is the share of the texel that is covered, rounded up.
 */
static void store(patch p, size_t at, const fwi_sample_sum *sum)
{
    const fwi_sample_sum t = *sum;
    const float scale = 1 / t.count;
    for (size_t c = 0; c < 3; c++) {
        p.colors[at + c] = to_byte(t.color[c] * scale);
        p.normals[at + c] = to_byte(127.5f + 127.5f * t.normal[c] * scale);
    }
    p.normals[at + 3] =
        to_byte(t.count * (float)(p.size * p.size) * (255.0f / (SIDE * SIDE)) + 0.499f);
}

/*
 * Filters mix holes into their neighbours, so a hole takes the values of a coarser texel: its own,
 * or if that is empty too, one of the three that hold the rest of its neighbours.
 */
static size_t donor_of(patch coarser, uint32_t x, uint32_t y)
{
    const uint32_t u = x / 2, v = y / 2, last = coarser.size - 1;
    const uint32_t next_u = x & 1 ? fwi_minu(u + 1, last) : u - (u > 0);
    const uint32_t next_v = y & 1 ? fwi_minu(v + 1, last) : v - (v > 0);
    const fwi_sample_sum *row = coarser.sums + v * coarser.size,
                         *next = coarser.sums + next_v * coarser.size;
    if (row[u].count > 0)
        return offset_of(coarser, u, v);
    if (row[next_u].count > 0)
        return offset_of(coarser, next_u, v);
    if (next[u].count > 0)
        return offset_of(coarser, u, next_v);
    return next[next_u].count > 0 ? offset_of(coarser, next_u, next_v) : offset_of(coarser, u, v);
}

static void store_level(patch p, patch coarser)
{
    for (uint32_t y = 0; y < p.size; y++)
        for (uint32_t x = 0; x < p.size; x++) {
            const fwi_sample_sum *sum = &p.sums[y * p.size + x];
            const size_t at = offset_of(p, x, y);
            if (sum->count > 0) {
                store(p, at, sum);
                continue;
            }
            const size_t from = donor_of(coarser, x, y);
            memcpy(p.colors + at, coarser.colors + from, 3);
            memcpy(p.normals + at, coarser.normals + from, 3);
            p.normals[at + 3] = 0;
        }
}

/*
 * Makes the best covered `share` of the texels solid and the rest clear, as the atlas does for
 * cut-outs. A thin tree keeps one texel, or whole woods of it would vanish at some distance.
 */
static void keep_coverage(patch p, double share)
{
    const uint32_t count = p.size * p.size;
    uint32_t histogram[256] = {0};
    for (uint32_t y = 0; y < p.size; y++)
        for (uint32_t x = 0; x < p.size; x++)
            histogram[p.normals[offset_of(p, x, y) + 3]]++;

    uint32_t wanted = fwi_maxu((uint32_t)fwi_floor(share * count + 0.5), share > 0);
    uint32_t threshold = 255;
    for (; threshold > 1 && histogram[threshold] < wanted; threshold--)
        wanted -= histogram[threshold];

    /* Ties win at even intervals, as in Bresenham's line. */
    const uint32_t ties = histogram[threshold];
    uint32_t credit = ties / 2;
    for (uint32_t y = 0; y < p.size; y++)
        for (uint32_t x = 0; x < p.size; x++) {
            const uint8_t alpha = p.normals[offset_of(p, x, y) + 3];
            bool solid = alpha > threshold;
            if (alpha == threshold) {
                credit += wanted;
                solid = credit >= ties;
                credit -= solid ? ties : 0;
            }
            p.colors[offset_of(p, x, y) + 3] = solid ? 255 : 0;
        }
}

static void bake_picture(const fwi_model *model, workspace *w, uint8_t *sheets, uint32_t column,
                         uint32_t row)
{
    patch levels[LEVELS];
    for (uint32_t level = 0; level < LEVELS; level++) {
        patch *p = &levels[level];
        p->size = CELL >> level;
        p->sums = w->texels + texels_before(level);
        p->colors = sheets + 4 * COLUMNS * ROWS * texels_before(level) +
                    offset_of(*p, column * p->size, row * p->size);
        p->normals = p->colors + SHEET_BYTES;
    }

    const fwi_model_raster raster = {model, fwi_model_raster_tier(&model->shown), SIDE, w->samples};
    fwi_model_raster_draw(&raster, 360.0 * column / COLUMNS, 90.0 * row / (ROWS - 1));
    memset(w->texels, 0, sizeof w->texels);
    for (size_t y = 0; y < CELL; y++)
        for (size_t x = 0; x < CELL; x++)
            gather_texel(&raster, &w->samples[2 * (y * SIDE + x)], &w->texels[y * CELL + x]);
    for (uint32_t level = 1; level < LEVELS; level++)
        halve(levels[level - 1], levels[level]);

    const patch *last = &levels[LEVELS - 1];
    const fwi_sample_sum unseen = {
        {model->color[0], model->color[1], model->color[2]}, {0, 1, 0}, 1};
    store(*last, 0, last->sums->count > 0 ? last->sums : &unseen);
    if (last->sums->count == 0)
        last->normals[3] = 0;
    for (uint32_t level = LEVELS - 1; level > 0; level--)
        store_level(levels[level - 1], levels[level]);
    for (uint32_t level = 0; level < LEVELS; level++)
        keep_coverage(levels[level], (double)last->sums->count / (SIDE * SIDE));
}

size_t fwi_impostor_bytes(void)
{
    return 2 * SHEET_BYTES;
}

fw_impostor *fwi_impostor_create(const fw_allocator *allocator, const fwi_model *model)
{
    fw_impostor *impostor = fwi_alloc(allocator, sizeof *impostor + fwi_impostor_bytes());
    if (!impostor)
        return NULL;
    const uint8_t *sheets = (const uint8_t *)(impostor + 1);
    *impostor = (fw_impostor){.cell_size = CELL,
                              .columns = COLUMNS,
                              .rows = ROWS,
                              .radius = model->radius,
                              .level_count = LEVELS};
    for (uint32_t level = 0; level < LEVELS; level++) {
        impostor->colors[level] = sheets + 4 * COLUMNS * ROWS * texels_before(level);
        impostor->normals[level] = impostor->colors[level] + SHEET_BYTES;
    }
    return impostor;
}

bool fwi_impostor_bake(const fw_allocator *allocator, const fwi_model *model, uint32_t picture,
                       fw_impostor *impostor)
{
    workspace *w = fwi_alloc(allocator, sizeof *w);
    if (!w)
        return false;
    bake_picture(model, w, (uint8_t *)(impostor + 1), picture % COLUMNS, picture / COLUMNS);
    fwi_free(*allocator, w);
    return true;
}
