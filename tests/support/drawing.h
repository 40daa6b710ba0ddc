/* For tests that draw: one GL context for the group, and pictures the size of camera_at()'s. */
#ifndef DRAWING_H
#define DRAWING_H

#include "support/test.h"

#include "render/headless.h"
#include "render/pipeline.h"
#include "support/hooks.h"
#include "support/worlds.h"

enum { WIDTH = 320, HEIGHT = 180, PIXELS = WIDTH * HEIGHT };

typedef struct picture {
    uint8_t rgba[PIXELS * 4];
} picture;

static inline int open_context(void **state)
{
    static headless context;
    fw_error error;
    *state = &context;
    if (!headless_open(&context, &error))
        FAIL("%s", error.message);
    return 0;
}

static inline int close_context(void **state)
{
    headless_close(*state);
    return 0;
}

static inline pipeline make_pipeline(const fw_world *world, fw_view_desc view, bool baseline)
{
    pipeline s;
    fw_error error;
    view.quality = view.quality ? view.quality : FW_QUALITY_LOW;
    if (!pipeline_open(&s, world, view, baseline, &error))
        FAIL("%s", error.message);
    return s;
}

static inline void take(pipeline *s, const fw_camera *camera, picture *out)
{
    assert_true(pipeline_draw(s, camera, &(fw_error){0}));
    canvas_read(&s->canvas, out->rgba);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

static inline void load_and_take(pipeline *s, const fw_camera *camera, picture *out)
{
    assert_true(pipeline_load(s, camera, &(fw_error){0}));
    take(s, camera, out);
}

static inline size_t pixels_apart(const picture *a, const picture *b, int tolerance)
{
    size_t count = 0;
    for (size_t i = 0; i < sizeof a->rgba; i += 4)
        count += abs(a->rgba[i] - b->rgba[i]) > tolerance ||
                 abs(a->rgba[i + 1] - b->rgba[i + 1]) > tolerance ||
                 abs(a->rgba[i + 2] - b->rgba[i + 2]) > tolerance;
    return count;
}

/* The pixels that pipeline_show_holes() leaves in its own colour. */
static inline size_t count_sky(const picture *p)
{
    size_t count = 0;
    for (size_t i = 0; i < sizeof p->rgba; i += 4)
        count += p->rgba[i] == 255 && p->rgba[i + 1] == 0 && p->rgba[i + 2] == 255;
    return count;
}

#endif
