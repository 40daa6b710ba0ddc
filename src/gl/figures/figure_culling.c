/* Instances come in no order, so branches would be mispredicted. Each test is a vectorised loop. */
#include "gl/figures/figure_culling.h"

#include "base/maths.h"
#include "base/mirror.h"

/* A smaller figure is left out: on screen, and in a shadow map. */
#define LEAST_PIXELS 1.0f
#define LEAST_TEXELS 2.0f

/* By quality, the size on screen in pixels under which a figure has its second and third tier. */
static const float tier_pixels[][FW_MODEL_TIERS - 1] = {[FW_QUALITY_AUTO] = {64, 24},
                                                        [FW_QUALITY_LOW] = {112, 40},
                                                        [FW_QUALITY_MEDIUM] = {88, 32},
                                                        [FW_QUALITY_HIGH] = {64, 24}};

enum { AT_ONCE = 64 };
enum { SEEN = 1 << FWI_GL_FIGURES_SEEN, REFLECTED = 1 << FWI_GL_FIGURES_REFLECTED };

typedef struct spheres {
    float x[AT_ONCE], y[AT_ONCE], z[AT_ONCE], distance[AT_ONCE]; /* from the camera */
    float radius[AT_ONCE], size[AT_ONCE];
    uint32_t group[AT_ONCE], passes[AT_ONCE]; /* each test clears bits of `passes` */
} spheres;

/* For each of the spheres' places, so that no loop needs a minimum across its lanes. */
typedef struct coverage {
    float low[2][AT_ONCE], high[2][AT_ONCE];
} coverage;

typedef struct frustum {
    float axes[3][3];   /* right, up and forward */
    float slopes[2];    /* how far it spreads along the first two, for each metre ahead */
    float secants[2];   /* from a distance to one of its sides, to a distance along that axis */
    float focal_length; /* pixels */
} frustum;

static frustum frustum_of(const fw_camera *camera)
{
    const fw_matrices matrices = fw_camera_matrices(camera, false);
    frustum f = {.focal_length = matrices.projection[5] * (float)camera->height / 2};
    for (int axis = 0; axis < 3; axis++)
        for (int k = 0; k < 3; k++)
            f.axes[axis][k] = matrices.view[4 * k + axis] * (axis == 2 ? -1.0f : 1.0f);
    for (int axis = 0; axis < 2; axis++) {
        f.slopes[axis] = 1 / matrices.projection[5 * axis];
        f.secants[axis] = sqrtf(1 + f.slopes[axis] * f.slopes[axis]);
    }
    return f;
}

static uint32_t wanted_passes(const fwi_gl_figure_passes *passes)
{
    uint32_t bits = SEEN | (passes->reflection ? REFLECTED : 0);
    for (unsigned i = 0; i < FWI_GL_OVERLAYS; i++)
        bits |= (uint32_t)(passes->cascades[i].radius > 0) << (FWI_GL_FIGURES_CASTING + i);
    return bits;
}

/* A place that is too far for a float becomes infinite, and fails every test. */
static void gather(spheres *s, const fwi_gl_figure_store *store, const fw_gl_instance *instances,
                   uint32_t count, fw_vec3 eye, uint32_t wanted)
{
    const fwi_gl_stored_figure *slots = store->slots.data;
    for (uint32_t i = 0; i < count; i++) {
        const fw_gl_instance *instance = &instances[i];
        const uint32_t slot = fwi_gl_figure_slot(instance->figure);
        const float scale = fwi_gl_instance_scale(instance);
        s->x[i] = (float)(instance->position.x - eye.x);
        s->y[i] = (float)(instance->position.y - eye.y);
        s->z[i] = (float)(instance->position.z - eye.z);
        s->radius[i] = slots[slot].bounds.reach * scale;
        s->size[i] = slots[slot].bounds.size * scale;
        s->group[i] = slot * FW_MODEL_TIERS;
        s->passes[i] = wanted & (instance->only_shadow ? ~(uint32_t)(SEEN | REFLECTED) : ~0u) &
                       (instance->no_shadow ? SEEN | REFLECTED : ~0u);
    }
    memset(s->passes + count, 0, (AT_ONCE - count) * sizeof *s->passes);
}

static uint32_t unless(bool is_kept, uint32_t bits)
{
    return is_kept ? ~0u : ~bits;
}

static void test_distance(spheres *s, const fw_frame *frame, float focal_length)
{
    const float second = tier_pixels[frame->quality][0], third = tier_pixels[frame->quality][1],
                farthest = (float)frame->distance;
    for (int i = 0; i < AT_ONCE; i++) {
        const float distance = sqrtf(s->x[i] * s->x[i] + s->y[i] * s->y[i] + s->z[i] * s->z[i]);
        const float gap = distance - s->radius[i], pixel_metres = s->size[i] * focal_length;
        s->distance[i] = distance;
        s->group[i] += (uint32_t)(pixel_metres < second * distance) +
                       (uint32_t)(pixel_metres < third * distance);
        s->passes[i] &= unless(gap < farthest, ~0u) &
                        unless(pixel_metres >= LEAST_PIXELS * gap, SEEN | REFLECTED);
    }
}

static inline bool is_in_frustum(const frustum *f, float x, float y, float z, float radius)
{
    const float right = f->axes[0][0] * x + f->axes[0][1] * y + f->axes[0][2] * z,
                up = f->axes[1][0] * x + f->axes[1][1] * y + f->axes[1][2] * z,
                ahead = f->axes[2][0] * x + f->axes[2][1] * y + f->axes[2][2] * z;
    return fwi_maxf(fabsf(right) - ahead * f->slopes[0] - radius * f->secants[0],
                    fabsf(up) - ahead * f->slopes[1] - radius * f->secants[1]) <= 0;
}

static void test_frustum(spheres *s, frustum f, float sea)
{
    for (int i = 0; i < AT_ONCE; i++) {
        const float x = s->x[i], y = s->y[i], z = s->z[i], radius = s->radius[i];
        s->passes[i] &= unless(is_in_frustum(&f, x, y, z, radius), SEEN) &
                        unless(is_in_frustum(&f, x, 2 * sea - y, z, radius), REFLECTED) &
                        unless(y + radius > sea, REFLECTED);
    }
}

/* What lies between a cascade's cube and the sun casts too. */
static void test_cascade(spheres *restrict s, fwi_gl_cascade cascade, uint32_t bit,
                         coverage *restrict covered)
{
    const float *m = cascade.matrix, per_metre = 1 / cascade.radius;
    for (int i = 0; i < AT_ONCE; i++) {
        const float x = m[0] * s->x[i] + m[4] * s->y[i] + m[8] * s->z[i] + m[12],
                    y = m[1] * s->x[i] + m[5] * s->y[i] + m[9] * s->z[i] + m[13],
                    z = m[2] * s->x[i] + m[6] * s->y[i] + m[10] * s->z[i] + m[14];
        const float margin = s->radius[i] * per_metre;
        s->passes[i] &= unless(fwi_maxf(fwi_maxf(fabsf(x), fabsf(y)), z) <= 1 + margin, bit) &
                        unless(s->size[i] >= LEAST_TEXELS * cascade.texel, bit);
        const float reach = s->passes[i] & bit ? margin : -INFINITY;
        covered->low[0][i] = fwi_minf(x - reach, covered->low[0][i]);
        covered->low[1][i] = fwi_minf(y - reach, covered->low[1][i]);
        covered->high[0][i] = fwi_maxf(x + reach, covered->high[0][i]);
        covered->high[1][i] = fwi_maxf(y + reach, covered->high[1][i]);
    }
}

static void clear_coverage(coverage *covered)
{
    for (int k = 0; k < 2; k++) {
        for (int i = 0; i < AT_ONCE; i++) {
            covered->low[k][i] = 1;
            covered->high[k][i] = -1;
        }
    }
}

static void join_coverage(const coverage *covered, float out[4])
{
    for (int k = 0; k < 2; k++) {
        out[k] = 1;
        out[2 + k] = -1;
        for (int i = 0; i < AT_ONCE; i++) {
            out[k] = fwi_minf(out[k], covered->low[k][i]);
            out[2 + k] = fwi_maxf(out[2 + k], covered->high[k][i]);
        }
    }
}

fwi_gl_culling_totals fwi_gl_cull_figures(const fwi_gl_figure_store *store,
                                          const fw_gl_draw_desc *desc,
                                          const fwi_gl_figure_passes *passes,
                                          fwi_gl_verdict *out_verdicts)
{
    const fw_frame *frame = passes->frame;
    const frustum f = frustum_of(&frame->camera);
    const uint32_t wanted = wanted_passes(passes);
    fwi_gl_culling_totals totals = {0};
    spheres s = {0};
    coverage covered[FWI_GL_OVERLAYS];
    for (int i = 0; i < FWI_GL_OVERLAYS; i++)
        clear_coverage(&covered[i]);

    for (uint32_t first = 0; first < desc->instance_count; first += AT_ONCE) {
        const uint32_t count = fwi_minu(AT_ONCE, desc->instance_count - first);
        gather(&s, store, desc->instances + first, count, frame->camera.position, wanted);
        test_distance(&s, frame, f.focal_length);
        test_frustum(&s, f, fwi_mirror_y(frame));
        for (unsigned i = 0; i < FWI_GL_OVERLAYS; i++)
            if (passes->cascades[i].radius > 0)
                test_cascade(&s, passes->cascades[i], 1u << (FWI_GL_FIGURES_CASTING + i),
                             &covered[i]);
        for (unsigned pass = 0; pass < FWI_GL_FIGURE_PASSES; pass++)
            for (int i = 0; i < AT_ONCE; i++)
                totals.counts[pass] += s.passes[i] >> pass & 1;
        for (uint32_t i = 0; i < count; i++)
            out_verdicts[first + i] =
                (fwi_gl_verdict){s.distance[i], (uint16_t)s.group[i], (uint16_t)s.passes[i]};
    }
    for (int i = 0; i < FWI_GL_OVERLAYS; i++)
        join_coverage(&covered[i], totals.covered[i]);
    return totals;
}
