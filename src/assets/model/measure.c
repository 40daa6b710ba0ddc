#include "assets/model/measure.h"

#include "assets/model/raster.h"
#include "base/maths.h"
#include "base/memory.h"

enum { SIDE = 40, PIXELS = SIDE * SIDE };

/* Off the axes, so that neither crossed cards nor rows of pixels line up with a view. */
static double azimuth_of(int view, int views)
{
    return 17 + 360.0 * view / views;
}

static float mean_area(const fwi_model_raster *raster, double elevation, int views)
{
    double sum = 0;
    for (int view = 0; view < views; view++) {
        const double frame = fwi_model_raster_draw(raster, azimuth_of(view, views), elevation);
        uint32_t covered = 0;
        for (int i = 0; i < PIXELS; i++)
            covered += raster->samples[i].triangle != 0;
        sum += frame * covered / PIXELS;
    }
    return (float)(sum / views);
}

static void mean_color(const fwi_model_raster *raster, int views, float out[3])
{
    fwi_sample_sum sum = {.count = 0};
    for (int view = 0; view < views; view++) {
        fwi_model_raster_draw(raster, azimuth_of(view, views), 30);
        for (int i = 0; i < PIXELS; i++)
            if (raster->samples[i].triangle)
                fwi_model_raster_shade(raster, &raster->samples[i], 1, &sum);
    }
    for (int c = 0; c < 3; c++)
        out[c] = sum.count > 0 ? (float)fwi_clamp(sum.color[c] / sum.count, 0, 255)
                               : (float)raster->model->shown.vertices[0].color[c];
}

bool fwi_model_measure(const fw_allocator *allocator, fwi_model *model, uint32_t tier)
{
    const fwi_model_raster raster = {model, tier, SIDE,
                                     fwi_alloc(allocator, PIXELS * sizeof(fwi_sample))};
    if (!raster.samples)
        return false;
    model->top_area = mean_area(&raster, 90, 1);
    model->side_area = mean_area(&raster, 0, 3);
    mean_color(&raster, 3, model->color);
    fwi_free(*allocator, raster.samples);
    return true;
}
