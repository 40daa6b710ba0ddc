#include "gl/figures/figure_list.h"

#include "base/maths.h"

#define RADIANS_PER_DEGREE 0.017453292519943295

/* A smaller figure is left out: on screen, and in a shadow map. */
#define LEAST_PIXELS 1.0f
#define LEAST_TEXELS 2.0f

/* By quality, the size on screen in pixels under which a figure has its second and third tier. */
static const float tier_pixels[][FW_MODEL_TIERS - 1] = {[FW_QUALITY_AUTO] = {64, 24},
                                                        [FW_QUALITY_LOW] = {112, 40},
                                                        [FW_QUALITY_MEDIUM] = {88, 32},
                                                        [FW_QUALITY_HIGH] = {64, 24}};

/* What culling decided for one instance. All passes share its tier, or it would shadow itself. */
typedef struct verdict {
    float at[3], distance; /* from the camera */
    uint16_t group;        /* by figure, and then by tier */
    uint16_t passes;       /* a bit for each */
} verdict;

typedef struct builder {
    fwi_gl_figure_list *list;
    const fwi_gl_figure_store *store;
    fwi_gl_light_cache *lights;
    const fwi_gl_figure_passes *passes;
    float axes[3][3];   /* the camera's right, up and forward */
    float slopes[2];    /* how far the frustum spreads along the first two, for each metre */
    float secants[2];   /* from a distance to a side of the frustum, to one along that axis */
    float focal_length; /* pixels */
    uint32_t next[FWI_GL_FIGURE_PASSES]; /* first the count of each pass, and then its cursor */
} builder;

static float dot(const float a[3], const float b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void set_frustum(builder *b, const fw_camera *camera)
{
    const fw_matrices matrices = fw_camera_matrices(camera, false);
    for (int axis = 0; axis < 3; axis++)
        for (int k = 0; k < 3; k++)
            b->axes[axis][k] = matrices.view[4 * k + axis] * (axis == 2 ? -1.0f : 1.0f);
    for (int axis = 0; axis < 2; axis++) {
        b->slopes[axis] = 1 / matrices.projection[5 * axis];
        b->secants[axis] = sqrtf(1 + b->slopes[axis] * b->slopes[axis]);
    }
    b->focal_length = matrices.projection[5] * (float)camera->height / 2;
}

static bool is_in_frustum(const builder *b, const float at[3], float radius)
{
    const float ahead = dot(b->axes[2], at);
    return fabsf(dot(b->axes[0], at)) <= ahead * b->slopes[0] + radius * b->secants[0] &&
           fabsf(dot(b->axes[1], at)) <= ahead * b->slopes[1] + radius * b->secants[1];
}

/* What lies between a cascade's cube and the sun casts too. Widens `covered` to hold a caster. */
static bool casts_into(const fwi_gl_cascade *cascade, const float at[3], float radius, float size,
                       float covered[4])
{
    if (cascade->radius == 0 || size < LEAST_TEXELS * cascade->texel)
        return false;
    const float *m = cascade->matrix, margin = radius / cascade->radius;
    float clip[3];
    for (int k = 0; k < 3; k++)
        clip[k] = m[k] * at[0] + m[4 + k] * at[1] + m[8 + k] * at[2] + m[12 + k];
    if (!(fwi_maxf(fwi_maxf(fabsf(clip[0]), fabsf(clip[1])), clip[2]) <= 1 + margin))
        return false;
    for (int k = 0; k < 2; k++) {
        covered[k] = fwi_minf(covered[k], clip[k] - margin);
        covered[2 + k] = fwi_maxf(covered[2 + k], clip[k] + margin);
    }
    return true;
}

static float scale_of(const fw_gl_instance *instance)
{
    return instance->scale > 0 ? (float)instance->scale : 1;
}

static const fwi_gl_stored_figure *figure_in(const builder *b, uint32_t slot)
{
    return (const fwi_gl_stored_figure *)b->store->slots.data + slot;
}

static verdict cull(const builder *b, const fw_gl_instance *instance)
{
    const fw_frame *frame = b->passes->frame;
    const uint32_t slot = fwi_gl_figure_slot(instance->figure);
    const fwi_gl_figure_bounds *bounds = &figure_in(b, slot)->bounds;
    const float scale = scale_of(instance), radius = bounds->reach * scale,
                size = bounds->size * scale;
    const fw_vec3 away = fwi_along(instance->position, frame->camera.position, -1);
    const double distance = sqrt(fwi_dot(away, away));
    if (!(distance < frame->distance + radius))
        return (verdict){0};
    verdict v = {.at = {(float)away.x, (float)away.y, (float)away.z}, .distance = (float)distance};

    const float pixel_metres = size * b->focal_length, *limits = tier_pixels[frame->quality];
    v.group = (uint16_t)(slot * FW_MODEL_TIERS + (pixel_metres < limits[0] * v.distance) +
                         (pixel_metres < limits[1] * v.distance));
    unsigned passes = 0;
    if (!instance->only_shadow && pixel_metres >= LEAST_PIXELS * (v.distance - radius)) {
        const float mirrored[3] = {v.at[0], 2 * frame->sea.y - v.at[1], v.at[2]};
        passes |= (unsigned)is_in_frustum(b, v.at, radius) << FWI_GL_FIGURES_SEEN;
        if (b->passes->reflection && v.at[1] + radius > frame->sea.y)
            passes |= (unsigned)is_in_frustum(b, mirrored, radius) << FWI_GL_FIGURES_REFLECTED;
    }
    for (unsigned i = 0; i < FWI_GL_OVERLAYS && !instance->no_shadow; i++)
        if (casts_into(&b->passes->cascades[i], v.at, radius, size, b->list->covered[i]))
            passes |= 1u << (FWI_GL_FIGURES_CASTING + i);
    v.passes = (uint16_t)passes;
    return v;
}

typedef struct turn {
    float cosine, sine;
} turn;

static turn turn_of(double degrees)
{
    if (degrees == 0)
        return (turn){1, 0};
    const float radians =
        (float)((fabs(degrees) > 720 ? fmod(degrees, 360) : degrees) * RADIANS_PER_DEGREE);
    return (turn){cosf(radians), sinf(radians)};
}

/* A figure's +Z goes where fw_camera_look() looks, and its +X to the left of that. */
static fw_matrix placement_of(const fw_gl_instance *instance, const float at[3])
{
    const turn yaw = turn_of(instance->yaw), pitch = turn_of(instance->pitch),
               roll = turn_of(instance->roll);
    const float left[3] = {-yaw.cosine, 0, -yaw.sine},
                up[3] = {-yaw.sine * pitch.sine, pitch.cosine, yaw.cosine * pitch.sine},
                forward[3] = {yaw.sine * pitch.cosine, pitch.sine, -yaw.cosine * pitch.cosine};
    const float scale = scale_of(instance);
    fw_matrix placement;
    for (int k = 0; k < 3; k++) {
        placement.rows[k][0] = scale * (left[k] * roll.cosine + up[k] * roll.sine);
        placement.rows[k][1] = scale * (up[k] * roll.cosine - left[k] * roll.sine);
        placement.rows[k][2] = scale * forward[k];
        placement.rows[k][3] = at[k];
    }
    return placement;
}

/* Must match find_frames() in pose.c. */
static fwi_gl_blended_frames frames_of(const fwi_gl_stored_figure *figure, const fw_pose *pose)
{
    fwi_gl_blended_frames frames = {0};
    double total = 0;
    for (int i = 0; i < FW_MAX_BLEND; i++)
        total += pose->blends[i].weight;
    for (int i = 0; i < FW_MAX_BLEND; i++) {
        const fw_blend *blend = &pose->blends[i];
        if (blend->weight == 0)
            continue;
        const fwi_gl_animation *animation = &figure->animations[blend->animation];
        const double turns = fwi_clamp(blend->seconds * animation->rate, -0x1p52, 0x1p52);
        const double at = fwi_clamp(blend->once ? turns : turns - (double)fwi_floor(turns), 0, 1) *
                          animation->last_frame;
        const uint32_t before = (uint32_t)at;
        const uint32_t first = animation->first_transform + before * figure->joint_count;
        const float share = (float)(at - before), weight = (float)(blend->weight / total);
        frames.first_transforms[0][i] = (float)first;
        frames.first_transforms[1][i] = (float)(first + figure->joint_count);
        frames.weights[0][i] = weight * (1 - share);
        frames.weights[1][i] = weight * share; /* 0 at the last frame, so none beyond it is read */
    }
    if (total == 0) {
        frames.first_transforms[0][0] = (float)figure->joint_count;
        frames.weights[0][0] = 1;
    }
    return frames;
}

static void add_to_batches(fwi_gl_figure_batches *batches, const fwi_gl_stored_figure *figure,
                           uint32_t tier, uint32_t index)
{
    fwi_gl_figure_batch *next = batches->each + batches->count;
    if (batches->count && next[-1].figure == figure && next[-1].tier == tier)
        next[-1].count++;
    else
        batches->each[batches->count++] = (fwi_gl_figure_batch){figure, tier, index, 1};
}

static void add_instance(builder *b, const fw_gl_instance *instance, const verdict *v)
{
    fwi_gl_figure_list *list = b->list;
    const fwi_gl_stored_figure *figure = figure_in(b, v->group / FW_MODEL_TIERS);
    fwi_gl_figure_instance made = {
        .placement = placement_of(instance, v->at), .glow = instance->glow, .first_joint = -1};
    memcpy(made.tint, instance->tint, sizeof made.tint);
    if (v->passes & (1u << FWI_GL_FIGURES_SEEN | 1u << FWI_GL_FIGURES_REFLECTED)) {
        const float *middle = figure->bounds.middle;
        const fw_matrix *m = &made.placement;
        const fw_vec3 lift = {dot(m->rows[0], middle), dot(m->rows[1], middle),
                              dot(m->rows[2], middle)};
        made.light = fwi_gl_light_cache_sample(b->lights, fwi_along(instance->position, lift, 1),
                                               v->distance);
    }
    if (figure->joint_count) {
        made.first_joint = (float)list->joint_count;
        list->joint_count += figure->joint_count;
        list->poses[list->pose_count] = frames_of(figure, &instance->pose);
        add_to_batches(&list->posed, figure, 0, list->pose_count++);
    }
    for (unsigned pass = 0; pass < FWI_GL_FIGURE_PASSES; pass++) {
        if (!(v->passes >> pass & 1))
            continue;
        const uint32_t index = b->next[pass]++;
        list->instances[index] = made;
        if (pass == FWI_GL_FIGURES_REFLECTED) /* whose camera is the mirror image of the frame's */
            list->instances[index].placement.rows[1][3] -= 2 * b->passes->frame->sea.y;
        add_to_batches(&list->passes[pass], figure, v->group % FW_MODEL_TIERS, index);
    }
}

void fwi_gl_figure_list_clear(fwi_gl_figure_list *list)
{
    list->instance_count = list->pose_count = list->joint_count = list->posed.count = 0;
    for (int pass = 0; pass < FWI_GL_FIGURE_PASSES; pass++)
        list->passes[pass].count = 0;
    for (int i = 0; i < FWI_GL_OVERLAYS; i++)
        memcpy(list->covered[i], (float[]){1, 1, -1, -1}, sizeof list->covered[i]);
}

/* Turns the count of each pass into where its instances start. */
static bool make_room(builder *b, const fw_allocator *allocator, uint32_t kept, uint32_t groups)
{
    fwi_gl_figure_list *list = b->list;
    uint32_t total = 0;
    for (int pass = 0; pass < FWI_GL_FIGURE_PASSES; pass++) {
        const uint32_t count = b->next[pass];
        b->next[pass] = total;
        total += count;
    }
    if (!fwi_reserve(allocator, &list->instance_memory, total * sizeof *list->instances) ||
        !fwi_reserve(allocator, &list->pose_memory, kept * sizeof *list->poses) ||
        !fwi_reserve(allocator, &list->batch_memory,
                     (size_t)groups * (FWI_GL_FIGURE_PASSES + 1) * sizeof(fwi_gl_figure_batch)))
        return false;
    list->instances = list->instance_memory.data;
    list->instance_count = total;
    list->poses = list->pose_memory.data;
    list->posed.each = list->batch_memory.data;
    for (size_t pass = 0; pass < FWI_GL_FIGURE_PASSES; pass++)
        list->passes[pass].each = list->posed.each + (pass + 1) * groups;
    return true;
}

bool fwi_gl_figure_list_build(fwi_gl_figure_list *list, const fw_allocator *allocator,
                              const fwi_gl_figure_store *store, fwi_gl_light_cache *lights,
                              const fw_gl_draw_desc *desc, const fwi_gl_figure_passes *passes)
{
    fwi_gl_figure_list_clear(list);
    const uint32_t count = desc->instance_count, groups = store->slot_count * FW_MODEL_TIERS;
    if (count == 0)
        return true;
    if (!fwi_reserve(allocator, &list->verdict_memory, count * sizeof(verdict)) ||
        !fwi_reserve(allocator, &list->order_memory, (count + groups + 1) * sizeof(uint32_t)))
        return false;
    verdict *verdicts = list->verdict_memory.data;
    uint32_t *order = list->order_memory.data, *starts = order + count;
    builder b = {.list = list, .store = store, .lights = lights, .passes = passes};
    set_frustum(&b, &passes->frame->camera);

    /* This is a counting sort by group. */
    memset(starts, 0, (groups + 1) * sizeof *starts);
    for (uint32_t i = 0; i < count; i++) {
        verdicts[i] = cull(&b, &desc->instances[i]);
        starts[verdicts[i].group + 1] += verdicts[i].passes != 0;
        for (unsigned pass = 0; pass < FWI_GL_FIGURE_PASSES; pass++)
            b.next[pass] += verdicts[i].passes >> pass & 1u;
    }
    for (uint32_t group = 0; group < groups; group++)
        starts[group + 1] += starts[group];
    const uint32_t kept = starts[groups];
    for (uint32_t i = 0; i < count; i++)
        if (verdicts[i].passes)
            order[starts[verdicts[i].group]++] = i;

    if (!make_room(&b, allocator, kept, groups))
        return false;
    for (uint32_t n = 0; n < kept; n++)
        add_instance(&b, &desc->instances[order[n]], &verdicts[order[n]]);
    return true;
}

void fwi_gl_figure_list_destroy(fwi_gl_figure_list *list, const fw_allocator *allocator)
{
    fwi_free(*allocator, list->verdict_memory.data);
    fwi_free(*allocator, list->order_memory.data);
    fwi_free(*allocator, list->instance_memory.data);
    fwi_free(*allocator, list->pose_memory.data);
    fwi_free(*allocator, list->batch_memory.data);
}
