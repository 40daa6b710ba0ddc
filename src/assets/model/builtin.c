#include "assets/model/model.h"

#include "assets/model/copy.h"
#include "assets/model/shapes.h"
#include "base/memory.h"

static fwi_shaper *const shapers[FWI_SHAPE_COUNT] = {
    [FWI_SHAPE_PINE] = fwi_shape_pine,           [FWI_SHAPE_OAK] = fwi_shape_oak,
    [FWI_SHAPE_BIRCH] = fwi_shape_birch,         [FWI_SHAPE_CACTUS] = fwi_shape_cactus,
    [FWI_SHAPE_POPLAR] = fwi_shape_poplar,       [FWI_SHAPE_PALM] = fwi_shape_palm,
    [FWI_SHAPE_BUSH] = fwi_shape_bush,           [FWI_SHAPE_ROCK] = fwi_shape_rock,
    [FWI_SHAPE_GRASS] = fwi_shape_grass,         [FWI_SHAPE_TENT] = fwi_shape_tent,
    [FWI_SHAPE_CAMPFIRE] = fwi_shape_campfire,   [FWI_SHAPE_SPRUCE] = fwi_shape_spruce,
    [FWI_SHAPE_ACACIA] = fwi_shape_acacia,       [FWI_SHAPE_KAPOK] = fwi_shape_kapok,
    [FWI_SHAPE_WILLOW] = fwi_shape_willow,       [FWI_SHAPE_DEAD_TREE] = fwi_shape_dead_tree,
    [FWI_SHAPE_SAGEBRUSH] = fwi_shape_sagebrush, [FWI_SHAPE_FERN] = fwi_shape_fern,
    [FWI_SHAPE_REEDS] = fwi_shape_reeds,
};

static const fw_foliage foliages[FWI_SHAPE_COUNT] = {
    [FWI_SHAPE_PINE] = FW_FOLIAGE_NEEDLES,  [FWI_SHAPE_OAK] = FW_FOLIAGE_LEAVES,
    [FWI_SHAPE_BIRCH] = FW_FOLIAGE_LEAVES,  [FWI_SHAPE_POPLAR] = FW_FOLIAGE_LEAVES,
    [FWI_SHAPE_BUSH] = FW_FOLIAGE_LEAVES,   [FWI_SHAPE_SPRUCE] = FW_FOLIAGE_NEEDLES,
    [FWI_SHAPE_ACACIA] = FW_FOLIAGE_LEAVES, [FWI_SHAPE_KAPOK] = FW_FOLIAGE_LEAVES,
    [FWI_SHAPE_WILLOW] = FW_FOLIAGE_LEAVES};

/* Random variation leaves a tier a little short, so its highest vertex is lifted to 1. */
static void reach_full_height(fwi_sketch *s, uint32_t first_index)
{
    float *top = &s->vertices[s->indices[first_index]].position[1];
    for (uint32_t i = first_index; i < s->index_count; i++) {
        float *y = &s->vertices[s->indices[i]].position[1];
        top = *y > *top ? y : top;
    }
    *top = 1;
}

fwi_model *fwi_model_builtin(const fw_allocator *allocator, fwi_shape shape)
{
    fwi_sketch *s = fwi_alloc_zeroed(allocator, sizeof *s);
    if (!s)
        return NULL;
    fw_model drawn = {.vertices = s->vertices};
    for (uint32_t tier = 0; tier < FW_MODEL_TIERS; tier++) {
        const uint32_t first = s->index_count;
        s->tier = tier;
        shapers[shape](s);
        reach_full_height(s, first);
        drawn.indices[tier] = s->indices + first;
        drawn.index_counts[tier] = s->index_count - first;
    }
    drawn.vertex_count = s->vertex_count;
    fwi_model *model = fwi_model_copy(allocator, &drawn, (fw_vec3){0, 0, 0}, 1);
    if (model) {
        model->foliage = foliages[shape];
        model->grained = shape != FWI_SHAPE_TENT && shape != FWI_SHAPE_CAMPFIRE;
    }
    fwi_free(*allocator, s);
    return model;
}
