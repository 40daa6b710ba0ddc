/* Each picture is drawn at twice its size, and every level is a sum of those samples. */
#include "model/model.h"

#include "base/maths.h"
#include "base/memory.h"
#include "model/raster.h"

enum {
    CELL = 1 << (FW_IMPOSTOR_LEVELS - 1),
    COLUMNS = 8,
    ROWS = 4,
    SIDE = 2 * CELL,
    CELL_TEXELS = (4 * CELL * CELL - 1) / 3, /* in all levels */
    SHEET_BYTES = 4 * CELL_TEXELS * COLUMNS * ROWS,
};

/* Sums over the samples that show something. */
typedef struct texel {
    float color[3], normal[3], count;
} texel;

typedef struct workspace {
    fwi_sample samples[SIDE * SIDE];
    texel texels[CELL_TEXELS];
} workspace;

/* One picture at one level. */
typedef struct patch {
    texel *sums;
    uint8_t *colors, *normals; /* its top left corner in the sheets */
    uint32_t size;
} patch;

/* How many texels of one picture the finer levels have. */
static size_t texels_before(uint32_t level)
{
    const size_t size = CELL >> level;
    return 4 * ((size_t)CELL * CELL - size * size) / 3;
}

static size_t offset_of(const patch *p, uint32_t x, uint32_t y)
{
    return 4 * ((size_t)y * COLUMNS * p->size + x);
}

static void add(texel *sum, const texel *t)
{
    for (int c = 0; c < 3; c++) {
        sum->color[c] += t->color[c];
        sum->normal[c] += t->normal[c];
    }
    sum->count += t->count;
}

static void gather(const fwi_raster *raster, texel *sums)
{
    for (size_t y = 0; y < SIDE; y++)
        for (size_t x = 0; x < SIDE; x++) {
            const fwi_sample *sample = &raster->samples[y * SIDE + x];
            if (!sample->triangle)
                continue;
            texel *sum = &sums[y / 2 * CELL + x / 2];
            fwi_raster_shade(raster, sample, sum->color, sum->normal);
            sum->count++;
        }
}

static void halve(const patch *from, const patch *to)
{
    for (uint32_t y = 0; y < from->size; y++)
        for (uint32_t x = 0; x < from->size; x++)
            if (from->sums[y * from->size + x].count > 0)
                add(&to->sums[y / 2 * to->size + x / 2], &from->sums[y * from->size + x]);
}

static uint8_t to_byte(float value)
{
    return (uint8_t)fwi_minf(fwi_maxf(value + 0.5f, 0), 255);
}

/* A mean normal stays short: its length tells how much the light varies within the texel. */
static void store(const patch *p, size_t at, const texel *sum)
{
    const float scale = 1 / sum->count;
    for (size_t c = 0; c < 3; c++) {
        p->colors[at + c] = to_byte(sum->color[c] * scale);
        p->normals[at + c] = to_byte(127.5f + 127.5f * sum->normal[c] * scale);
    }
}

/* Filters mix holes into their neighbours, so holes get the values of the level above. */
static void store_level(const patch *p, const patch *coarser)
{
    for (uint32_t y = 0; y < p->size; y++)
        for (uint32_t x = 0; x < p->size; x++) {
            const size_t at = offset_of(p, x, y), above = offset_of(coarser, x / 2, y / 2);
            if (p->sums[y * p->size + x].count > 0) {
                store(p, at, &p->sums[y * p->size + x]);
                continue;
            }
            /* This and the three coarse texels towards its corner hold all its neighbours. */
            const uint32_t last = coarser->size - 1;
            const uint32_t u[2] = {x ? (x - 1) / 2 : 0, fwi_minu((x + 1) / 2, last)};
            const uint32_t v[2] = {y ? (y - 1) / 2 : 0, fwi_minu((y + 1) / 2, last)};
            size_t from = above;
            if (!(coarser->sums[y / 2 * coarser->size + x / 2].count > 0))
                for (int i = 0; i < 4; i++)
                    if (coarser->sums[v[i / 2] * coarser->size + u[i % 2]].count > 0)
                        from = offset_of(coarser, u[i % 2], v[i / 2]);
            memcpy(p->colors + at, coarser->colors + from, 3);
            memcpy(p->normals + at, coarser->normals + from, 3);
        }
}

/*
 * Makes the best covered `share` of the texels solid and the rest clear, as the atlas does for
 * cut-outs. A thin tree keeps one texel, or whole woods of it would vanish at some distance.
 */
static void keep_coverage(const patch *p, double share)
{
    const uint32_t count = p->size * p->size;
    const float to_alpha = 255.0f * (float)count / (SIDE * SIDE);
    uint32_t histogram[256] = {0};
    for (uint32_t i = 0; i < count; i++)
        if (p->sums[i].count > 0)
            histogram[to_byte(p->sums[i].count * to_alpha + 0.499f)]++;

    uint32_t wanted = fwi_maxu((uint32_t)fwi_floor(share * count + 0.5), share > 0);
    uint32_t threshold = 255;
    for (; threshold > 1 && histogram[threshold] < wanted; threshold--)
        wanted -= histogram[threshold];

    /* Ties win at even intervals, as in Bresenham's line. */
    const uint32_t ties = histogram[threshold];
    uint32_t credit = ties / 2;
    for (uint32_t y = 0; y < p->size; y++)
        for (uint32_t x = 0; x < p->size; x++) {
            const float covered = p->sums[y * p->size + x].count;
            const uint8_t alpha = covered > 0 ? to_byte(covered * to_alpha + 0.499f) : 0;
            bool solid = alpha > threshold;
            if (alpha == threshold) {
                credit += wanted;
                solid = credit >= ties;
                credit -= solid ? ties : 0;
            }
            p->colors[offset_of(p, x, y) + 3] = solid ? 255 : 0;
            p->normals[offset_of(p, x, y) + 3] = alpha;
        }
}

static void bake_picture(const fwi_model *model, workspace *w, uint8_t *sheets, uint32_t column,
                         uint32_t row)
{
    patch levels[FW_IMPOSTOR_LEVELS];
    for (uint32_t level = 0; level < FW_IMPOSTOR_LEVELS; level++) {
        patch *p = &levels[level];
        p->size = CELL >> level;
        p->sums = w->texels + texels_before(level);
        p->colors = sheets + 4 * COLUMNS * ROWS * texels_before(level) +
                    offset_of(p, column * p->size, row * p->size);
        p->normals = p->colors + SHEET_BYTES;
    }

    const fwi_raster raster = {model, fwi_raster_tier(&model->shown), SIDE, w->samples};
    fwi_raster_draw(&raster, 360.0 * column / COLUMNS, 90.0 * row / (ROWS - 1));
    memset(w->texels, 0, sizeof w->texels);
    gather(&raster, w->texels);
    for (uint32_t level = 1; level < FW_IMPOSTOR_LEVELS; level++)
        halve(&levels[level - 1], &levels[level]);

    const patch *last = &levels[FW_IMPOSTOR_LEVELS - 1];
    const texel unseen = {{model->color[0], model->color[1], model->color[2]}, {0, 1, 0}, 1};
    store(last, 0, last->sums->count > 0 ? last->sums : &unseen);
    for (uint32_t level = FW_IMPOSTOR_LEVELS - 1; level > 0; level--)
        store_level(&levels[level - 1], &levels[level]);
    for (uint32_t level = 0; level < FW_IMPOSTOR_LEVELS; level++)
        keep_coverage(&levels[level], (double)last->sums->count / (SIDE * SIDE));
}

fw_impostor *fwi_impostor_bake(const fw_allocator *allocator, const fwi_model *model)
{
    fw_impostor *impostor = fwi_alloc(allocator, sizeof *impostor + 2 * SHEET_BYTES);
    workspace *w = impostor ? fwi_alloc(allocator, sizeof *w) : NULL;
    if (!w) {
        fwi_free(*allocator, impostor);
        return NULL;
    }
    uint8_t *sheets = (uint8_t *)(impostor + 1);
    *impostor =
        (fw_impostor){.cell_size = CELL, .columns = COLUMNS, .rows = ROWS, .radius = model->radius};
    for (uint32_t level = 0; level < FW_IMPOSTOR_LEVELS; level++) {
        impostor->colors[level] = sheets + 4 * COLUMNS * ROWS * texels_before(level);
        impostor->normals[level] = impostor->colors[level] + SHEET_BYTES;
    }
    for (uint32_t row = 0; row < ROWS; row++)
        for (uint32_t column = 0; column < COLUMNS; column++)
            bake_picture(model, w, sheets, column, row);
    fwi_free(*allocator, w);
    return impostor;
}
