#include "gl/figures/figure_list.h"

#include "base/maths.h"
#include "base/mirror.h"

#define RADIANS_PER_DEGREE 0.017453292519943295

typedef struct builder {
    fwi_gl_figure_list *list;
    fwi_gl_light_cache *lights; /* NULL if the world has only daylight */
    const fw_gl_instance *instances;
    const fwi_gl_verdict *verdicts;
    fw_vec3 eye;
    uint32_t next[FWI_GL_FIGURE_PASSES]; /* where each pass's next instance goes */
} builder;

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
static void write_placement(const fw_gl_instance *instance, fw_vec3 eye, fw_matrix *out)
{
    const turn yaw = turn_of(instance->yaw), pitch = turn_of(instance->pitch),
               roll = turn_of(instance->roll);
    const float left[3] = {-yaw.cosine, 0, -yaw.sine},
                up[3] = {-yaw.sine * pitch.sine, pitch.cosine, yaw.cosine * pitch.sine},
                forward[3] = {yaw.sine * pitch.cosine, pitch.sine, -yaw.cosine * pitch.cosine};
    const float scale = fwi_gl_instance_scale(instance);
    const fw_vec3 away = fwi_along(instance->position, eye, -1);
    const float at[3] = {(float)away.x, (float)away.y, (float)away.z};
    for (int k = 0; k < 3; k++) {
        out->rows[k][0] = scale * (left[k] * roll.cosine + up[k] * roll.sine);
        out->rows[k][1] = scale * (up[k] * roll.cosine - left[k] * roll.sine);
        out->rows[k][2] = scale * forward[k];
        out->rows[k][3] = at[k];
    }
}

/* Must match find_frames() in pose.c. */
static void write_frames(const fwi_gl_stored_figure *figure, const fw_pose *pose,
                         fwi_gl_blended_frames *out)
{
    static const fw_pose at_rest;
    pose = figure->animation_count > 0 ? pose : &at_rest;
    *out = (fwi_gl_blended_frames){0};
    double total = 0;
    for (int i = 0; i < FW_MAX_BLEND; i++)
        total += pose->blends[i].weight;
    const double share_of_total = total > 0 ? 1 / total : 0;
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
        const float share = (float)(at - before), weight = (float)(blend->weight * share_of_total);
        out->first_transforms[0][i] = (float)first;
        out->first_transforms[1][i] = (float)(first + figure->joint_count);
        out->weights[0][i] = weight * (1 - share);
        out->weights[1][i] = weight * share; /* 0 at the last frame, so none beyond it is read */
    }
    if (total == 0) {
        out->first_transforms[0][0] = (float)figure->joint_count;
        out->weights[0][0] = 1;
    }
}

static void write_light(const builder *b, const fwi_gl_stored_figure *figure,
                        const fw_gl_instance *instance, float distance, fwi_gl_figure_instance *out)
{
    const float *middle = figure->bounds.middle;
    double lift[3];
    for (int k = 0; k < 3; k++) {
        const float *row = out->placement.rows[k];
        lift[k] = row[0] * middle[0] + row[1] * middle[1] + row[2] * middle[2];
    }
    fwi_gl_model_light light;
    fwi_gl_light_cache_sample(
        b->lights, fwi_along(instance->position, (fw_vec3){lift[0], lift[1], lift[2]}, 1), distance,
        &light);
    for (int k = 0; k < 4; k++)
        out->levels[k] = (uint8_t)(light.levels[k] * UINT8_MAX + 0.5f);
    for (int k = 0; k < 3; k++)
        out->gradient[k] = (int8_t)(light.gradient[k] * INT8_MAX);
}

static void write_instance(const builder *b, const fwi_gl_stored_figure *figure, uint32_t index,
                           fwi_gl_figure_instance *out)
{
    fwi_gl_figure_list *list = b->list;
    const fw_gl_instance *instance = &b->instances[index];
    const fwi_gl_verdict *verdict = &b->verdicts[index];
    write_placement(instance, b->eye, &out->placement);
    memcpy(out->levels, (uint8_t[4]){UINT8_MAX}, sizeof out->levels);
    memset(out->gradient, 0, sizeof out->gradient);
    out->glow = (int8_t)(instance->glow * INT8_MAX + 0.5f);
    memcpy(out->tint, instance->tint, sizeof out->tint);
    memcpy(out->dye, instance->dye, sizeof out->dye);
    out->first_joint = figure->joint_count ? (float)list->joint_count : -1;
    if (b->lights && verdict->passes & (1u << FWI_GL_FIGURES_SEEN | 1u << FWI_GL_FIGURES_REFLECTED))
        write_light(b, figure, instance, verdict->distance, out);
    if (figure->joint_count) {
        fwi_gl_blended_frames *frames = &list->poses[list->pose_count++];
        write_frames(figure, &instance->pose, frames);
        frames->first_joint = out->first_joint;
        list->joint_count += figure->joint_count;
    }
}

/*
 * A processor stalls if it copies what it has only just written, so this works in parts. To spare a
 * branch, a pass gets a copy of each instance, which the next overwrites if the pass lacks it.
 */
static void add_instances(builder *b, const fwi_gl_stored_figure *figure, const uint32_t *order,
                          uint32_t count)
{
    enum { AT_ONCE = 32 };
    fwi_gl_figure_instance made[AT_ONCE];
    for (uint32_t first = 0; first < count; first += AT_ONCE) {
        const uint32_t *part = order + first, size = fwi_minu(AT_ONCE, count - first);
        unsigned any = 0;
        for (uint32_t n = 0; n < size; n++) {
            write_instance(b, figure, part[n], &made[n]);
            any |= b->verdicts[part[n]].passes;
        }
        for (unsigned pass = 0; pass < FWI_GL_FIGURE_PASSES; pass++) {
            uint32_t next = b->next[pass];
            for (uint32_t n = 0; n < size && any >> pass & 1; n++) {
                b->list->instances[next] = made[n];
                next += b->verdicts[part[n]].passes >> pass & 1u;
            }
            b->next[pass] = next;
        }
    }
}

static void add_batch(fwi_gl_figure_batches *batches, const fwi_gl_stored_figure *figure,
                      uint32_t tier, uint32_t first, uint32_t end)
{
    if (end > first)
        batches->each[batches->count++] = (fwi_gl_figure_batch){figure, tier, first, end - first};
}

/* The instances of each tier lie in `order` from `starts[tier]` up to the next start. */
static void add_figure(builder *b, const fwi_gl_stored_figure *figure, const uint32_t *order,
                       const uint32_t *starts)
{
    fwi_gl_figure_list *list = b->list;
    const uint32_t first_pose = list->pose_count;
    for (uint32_t tier = 0; tier < FW_MODEL_TIERS; tier++) {
        uint32_t firsts[FWI_GL_FIGURE_PASSES];
        memcpy(firsts, b->next, sizeof firsts);
        add_instances(b, figure, order + starts[tier], starts[tier + 1] - starts[tier]);
        for (int pass = 0; pass < FWI_GL_FIGURE_PASSES; pass++)
            add_batch(&list->passes[pass], figure, tier, firsts[pass], b->next[pass]);
    }
    add_batch(&list->posed, figure, 0, first_pose, list->pose_count);
}

void fwi_gl_figure_list_clear(fwi_gl_figure_list *list)
{
    list->instance_count = list->pose_count = list->joint_count = list->posed.count = 0;
    list->totals = (fwi_gl_culling_totals){0};
    for (int pass = 0; pass < FWI_GL_FIGURE_PASSES; pass++)
        list->passes[pass].count = 0;
}

/* A counting sort of the instances that are drawn. `starts` has two more elements than groups. */
static void sort_by_group(const fwi_gl_verdict *verdicts, uint32_t count, uint32_t groups,
                          uint32_t *out_starts, uint32_t *out_order)
{
    memset(out_starts, 0, (groups + 2) * sizeof *out_starts);
    for (uint32_t i = 0; i < count; i++)
        out_starts[verdicts[i].group + 2] += verdicts[i].passes != 0;
    for (uint32_t group = 0; group < groups; group++)
        out_starts[group + 2] += out_starts[group + 1];
    for (uint32_t i = 0; i < count; i++)
        if (verdicts[i].passes)
            out_order[out_starts[verdicts[i].group + 1]++] = i;
}

/* Each pass has one spare instance at its end, for add_instances() to overwrite. */
static bool make_room(builder *b, const fw_allocator *allocator, const uint32_t *counts,
                      uint32_t kept, uint32_t groups)
{
    fwi_gl_figure_list *list = b->list;
    uint32_t total = 0;
    for (int pass = 0; pass < FWI_GL_FIGURE_PASSES; pass++) {
        b->next[pass] = total;
        total += counts[pass] + 1;
    }
    if (!fwi_reserve(allocator, &list->instance_memory, total * sizeof *list->instances) ||
        !fwi_reserve(allocator, &list->pose_memory, kept * sizeof *list->poses) ||
        !fwi_reserve(allocator, &list->batch_memory,
                     (size_t)groups * (FWI_GL_FIGURE_PASSES + 1) * sizeof(fwi_gl_figure_batch)))
        return false;
    list->instances = list->instance_memory.data;
    list->instance_count = kept ? total : 0;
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
    if (!fwi_reserve(allocator, &list->verdict_memory, count * sizeof(fwi_gl_verdict)) ||
        !fwi_reserve(allocator, &list->order_memory, (count + groups + 2) * sizeof(uint32_t)))
        return false;
    fwi_gl_verdict *verdicts = list->verdict_memory.data;
    uint32_t *order = list->order_memory.data, *starts = order + count;
    const fwi_gl_culling_totals totals = fwi_gl_cull_figures(store, desc, passes, verdicts);
    sort_by_group(verdicts, count, groups, starts, order);

    builder b = {.list = list,
                 .lights = fwi_gl_light_cache_has_blocks(lights) ? lights : NULL,
                 .instances = desc->instances,
                 .verdicts = verdicts,
                 .eye = passes->frame->camera.position};
    if (!make_room(&b, allocator, totals.counts, starts[groups], groups))
        return false;
    list->totals = totals;
    const uint32_t first_reflected = b.next[FWI_GL_FIGURES_REFLECTED];
    const fwi_gl_stored_figure *slots = store->slots.data;
    for (size_t slot = 0; slot < store->slot_count; slot++)
        add_figure(&b, &slots[slot], order, starts + slot * FW_MODEL_TIERS);

    /* The reflection's camera is the mirror image of the frame's. */
    for (uint32_t n = first_reflected; n < b.next[FWI_GL_FIGURES_REFLECTED]; n++)
        list->instances[n].placement.rows[1][3] -= 2 * fwi_mirror_y(passes->frame);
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
