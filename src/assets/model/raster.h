/* Small orthographic pictures of a model, framed as fw_impostor describes. */
#ifndef FWI_MODEL_RASTER_H
#define FWI_MODEL_RASTER_H

#include "assets/model/model.h"

/* The nearest surface at the middle of a pixel. */
typedef struct fwi_sample {
    float nearness;
    float weights[2];  /* of the triangle's second and third corners */
    uint32_t triangle; /* counted from 1; 0 where nothing shows */
} fwi_sample;

/* Sums of unlit colours and unit normals, over the samples that show something. */
typedef struct fwi_sample_sum {
    float color[3], normal[3], count;
} fwi_sample_sum;

typedef struct fwi_model_raster {
    const fwi_model *model;
    uint32_t tier;
    uint32_t side;
    fwi_sample *samples; /* `side` rows of `side`, top row first */
} fwi_model_raster;

/* The fullest tier that is quick to draw, or else the simplest. */
uint32_t fwi_model_raster_tier(const fw_model *model);

/* Draws what is above the ground, and returns the area that the whole picture spans. */
double fwi_model_raster_draw(const fwi_model_raster *raster, double azimuth, double elevation);

/* Adds a sample that shows something to `sum`, `count` times over. */
void fwi_model_raster_shade(const fwi_model_raster *raster, const fwi_sample *sample, float count,
                            fwi_sample_sum *sum);

#endif
