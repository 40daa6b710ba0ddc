/* Flattens a .vox scene graph into distinct voxels. */
#include <farwood/model_files.h>

#include "base/hash.h"
#include "io/load.h"
#include "io/model/source_files.h"
#include "io/model/up_axis.h"
#include "io/model/vox/vox_scene.h"

/* Shared nodes can make a graph of a few hundred bytes stand for billions of instances. */
enum { MAX_DEPTH = 256, MAX_VISITS = 1 << 21 };

typedef struct loaded_vox {
    fw_vox_file file; /* first, so that the public pointer converts back */
    fw_allocator allocator;
    fw_voxel voxels[];
} loaded_vox;

typedef struct walk walk;
struct walk {
    const char *path;
    const fwi_vox_scene *scene;
    fw_error *error;
    void (*visit)(walk *w, const fwi_vox_model *model, const fwi_vox_pose *pose);
    uint32_t visits;
    const fwi_vox_node *ancestors[MAX_DEPTH];

    uint64_t placed;
    int64_t low[3], high[3];
    loaded_vox *out;
    uint32_t *slots; /* a hash table of places: 0, or 1 more than an index of a voxel */
    uint32_t slot_mask;
};

static fwi_vox_pose compose(const fwi_vox_pose *outer, const fwi_vox_pose *inner)
{
    fwi_vox_pose pose;
    for (int i = 0; i < 3; i++) {
        const int from = outer->axis[i];
        pose.axis[i] = inner->axis[from];
        pose.sign[i] = outer->sign[i] * inner->sign[from];
        pose.offset[i] = outer->sign[i] * inner->offset[from] + outer->offset[i];
    }
    return pose;
}

static fw_result walk_node(walk *w, uint32_t id, const fwi_vox_pose *outer, uint32_t depth)
{
    const fwi_vox_node *node = fwi_vox_find_node(w->scene, id);
    if (!node)
        return FWI_FAIL(w->error, FW_ERROR_FORMAT, "%s: node %u is missing", w->path, id);
    for (uint32_t i = 0; i < depth; i++)
        if (w->ancestors[i] == node)
            return FWI_FAIL(w->error, FW_ERROR_FORMAT,
                            "%s: the scene graph has a cycle through node %u", w->path, id);
    if (depth == MAX_DEPTH || ++w->visits > MAX_VISITS)
        return FWI_FAIL(w->error, FW_ERROR_LIMIT,
                        "%s: the scene graph is over the limit of %d levels or %d placed nodes",
                        w->path, MAX_DEPTH, MAX_VISITS);
    if (fwi_vox_is_hidden(w->scene, node))
        return FW_OK;

    w->ancestors[depth] = node;
    const fwi_vox_pose pose = compose(outer, &node->pose);
    fw_result result = FW_OK;
    for (size_t i = 0; i < node->child_count && result == FW_OK; i++) {
        const uint32_t child = fwi_vox_word(node->children + 4 * i);
        if (!node->is_shape)
            result = walk_node(w, child, &pose, depth + 1);
        else if (child < w->scene->model_count)
            w->visit(w, (const fwi_vox_model *)w->scene->models.data + child, &pose);
        else
            result = FWI_FAIL(w->error, FW_ERROR_FORMAT, "%s: model %u is missing", w->path, child);
    }
    return result;
}

static fw_result walk_scene(walk *w,
                            void (*visit)(walk *, const fwi_vox_model *, const fwi_vox_pose *))
{
    w->visit = visit;
    w->visits = 0;
    if (w->scene->node_count)
        return walk_node(w, 0, &FWI_VOX_UNMOVED, 0);

    /* Without a graph, further models are frames of an animation. */
    if (w->scene->model_count)
        visit(w, w->scene->models.data, &FWI_VOX_UNMOVED);
    return FW_OK;
}

/* A model turns about the corner of its middle cell, so a reversed axis is off by one. */
static int64_t coordinate(const fwi_vox_model *model, const uint8_t *voxel,
                          const fwi_vox_pose *pose, int axis)
{
    const int from = pose->axis[axis];
    const int64_t centred = (int64_t)voxel[from] - model->size[from] / 2;
    return pose->offset[axis] + (pose->sign[axis] > 0 ? centred : -centred - 1);
}

static void count(walk *w, const fwi_vox_model *model, const fwi_vox_pose *pose)
{
    (void)pose;
    w->placed += model->count;
}

static void measure(walk *w, const fwi_vox_model *model, const fwi_vox_pose *pose)
{
    for (size_t i = 0; i < model->count; i++) {
        const uint8_t *voxel = model->voxels + 4 * i;
        for (int axis = 0; axis < 3 && voxel[3]; axis++) {
            const int64_t at = coordinate(model, voxel, pose, axis);
            w->low[axis] = at < w->low[axis] ? at : w->low[axis];
            w->high[axis] = at > w->high[axis] ? at : w->high[axis];
        }
    }
}

/* The later of two voxels in one place wins. */
static void insert(walk *w, fw_voxel voxel)
{
    const uint64_t key = (uint64_t)voxel.x << 32 | (uint64_t)voxel.y << 16 | (uint64_t)voxel.z;
    uint32_t slot = (uint32_t)(fwi_mix(key) & w->slot_mask);
    for (; w->slots[slot]; slot = (slot + 1) & w->slot_mask) {
        const fw_voxel *other = &w->out->voxels[w->slots[slot] - 1];
        if (other->x == voxel.x && other->y == voxel.y && other->z == voxel.z)
            break;
    }
    if (!w->slots[slot])
        w->slots[slot] = ++w->out->file.voxels.count;
    w->out->voxels[w->slots[slot] - 1] = voxel;
}

static void place(walk *w, const fwi_vox_model *model, const fwi_vox_pose *pose)
{
    for (size_t i = 0; i < model->count; i++) {
        const uint8_t *voxel = model->voxels + 4 * i;
        if (voxel[3])
            insert(w, (fw_voxel){.x = (int16_t)(coordinate(model, voxel, pose, 0) - w->low[0]),
                                 .y = (int16_t)(coordinate(model, voxel, pose, 2) - w->low[2]),
                                 .z = (int16_t)(w->high[1] - coordinate(model, voxel, pose, 1)),
                                 .color = voxel[3]});
    }
}

static fw_result check_limits(walk *w, uint32_t size[3])
{
    const fw_result result = walk_scene(w, count);
    if (result != FW_OK)
        return result;
    if (w->placed > FW_MAX_VOX_VOXELS)
        return FWI_FAIL(w->error, FW_ERROR_LIMIT, "%s: %llu voxels are over the limit of %d",
                        w->path, (unsigned long long)w->placed, FW_MAX_VOX_VOXELS);
    (void)walk_scene(w, measure);
    for (int axis = 0; axis < 3; axis++) {
        if (w->low[axis] > w->high[axis])
            return FWI_FAIL(w->error, FW_ERROR_FORMAT, "%s: has no visible voxels", w->path);
        const int64_t side = w->high[axis] - w->low[axis] + 1;
        if (side > FW_MAX_VOX_SIDE)
            return FWI_FAIL(w->error, FW_ERROR_LIMIT,
                            "%s: %lld cells a side are over the limit of %d", w->path,
                            (long long)side, FW_MAX_VOX_SIDE);
        size[axis] = (uint32_t)side;
    }
    return FW_OK;
}

static fw_result flatten(const char *path, const fwi_vox_scene *scene,
                         const fw_allocator *allocator, fw_vox_file **out_file, fw_error *error)
{
    walk w = {.path = path,
              .scene = scene,
              .error = error,
              .low = {INT64_MAX, INT64_MAX, INT64_MAX},
              .high = {INT64_MIN, INT64_MIN, INT64_MIN}};
    uint32_t size[3];
    const fw_result result = check_limits(&w, size);
    if (result != FW_OK)
        return result;

    while (w.slot_mask < w.placed + w.placed / 2)
        w.slot_mask = 2 * w.slot_mask + 1;
    w.slots = fwi_alloc_zeroed(allocator, ((size_t)w.slot_mask + 1) * sizeof *w.slots);
    w.out =
        w.slots ? fwi_alloc(allocator, sizeof *w.out + (size_t)w.placed * sizeof(fw_voxel)) : NULL;
    if (w.out) {
        w.out->allocator = *allocator;
        w.out->file = (fw_vox_file){{.voxels = w.out->voxels, .size = {size[0], size[2], size[1]}},
                                    {size[0], size[1], size[2]}};
        memcpy(w.out->file.voxels.palette, scene->palette, sizeof scene->palette);
        (void)walk_scene(&w, place);
        *out_file = &w.out->file;
    }
    fwi_free(*allocator, w.slots);
    return w.out ? FW_OK : FWI_NO_MEMORY(error, path);
}

fw_result fw_vox_file_load(const char *path, const fw_load_desc *desc, fw_vox_file **out_file,
                           fw_error *error)
{
    if (!out_file)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "out_file is NULL");
    *out_file = NULL;
    fw_load_desc load;
    fwi_contents file;
    fw_result result = fwi_load_begin(path, desc, &load, error);
    if (result == FW_OK)
        result = fwi_model_read(path, &load.allocator, &file, error);
    if (result != FW_OK)
        return result;

    fwi_vox_scene scene = {0};
    result = fwi_vox_scene_parse(&file, &load.allocator, &scene, error);
    if (result == FW_OK)
        result = flatten(path, &scene, &load.allocator, out_file, error);
    fwi_vox_scene_release(&scene, &load.allocator);
    fwi_free(load.allocator, file.bytes);
    return result;
}

void fwi_vox_file_turn_y_up(fw_vox_file *file)
{
    fw_voxel *voxels = ((loaded_vox *)file)->voxels;
    for (uint32_t i = 0; i < file->voxels.count; i++) {
        const fw_voxel upright = voxels[i];
        voxels[i].y = (int16_t)((int32_t)file->size[1] - 1 - upright.z);
        voxels[i].z = upright.y;
    }
    memcpy(file->voxels.size, file->size, sizeof file->size);
}

void fw_vox_file_destroy(fw_vox_file *file)
{
    loaded_vox *loaded = (loaded_vox *)file;
    if (loaded)
        fwi_free(loaded->allocator, loaded);
}
