/*
 * The light of blocks at the places of figures, for a thousand places in a frame.
 *
 * It keeps bricks of the world's light. Reading one takes tens of microseconds, and any edit may
 * have changed any of them. So while time passes a frame reads only a few, the nearest most often.
 */
#ifndef FWI_GL_LIGHT_CACHE_H
#define FWI_GL_LIGHT_CACHE_H

#include <farwood/gl.h>

typedef struct fwi_gl_light_cache fwi_gl_light_cache;

/* The light of blocks on one model. model_light.glsl reads it. */
typedef struct fwi_gl_model_light {
    float levels[4];   /* the sky, red, green and blue, from 0 to 1 */
    float gradient[3]; /* towards where blocks give more light, with a length of at most 1 */
} fwi_gl_model_light;

/* Returns NULL when out of memory. `allocator` must outlive the cache. */
fwi_gl_light_cache *fwi_gl_light_cache_create(const fw_allocator *allocator);

/* Accepts NULL. */
void fwi_gl_light_cache_destroy(fwi_gl_light_cache *cache);

/* Forgets all light, for another view. */
void fwi_gl_light_cache_drop(fwi_gl_light_cache *cache);

/*
 * Call it before the samples for a frame. `frame` must outlive them. While time stands `still`, as
 * for a still picture, every sample is up to date.
 */
void fwi_gl_light_cache_begin(fwi_gl_light_cache *cache, const fw_frame *frame, bool still);

/* False if that frame's world has only daylight, so that samples would tell nothing. */
bool fwi_gl_light_cache_has_blocks(const fwi_gl_light_cache *cache);

/* `distance` is from the camera. A place whose light is not read yet has that of the open air. */
void fwi_gl_light_cache_sample(fwi_gl_light_cache *cache, fw_vec3 place, float distance,
                               fwi_gl_model_light *out_light);

#endif
