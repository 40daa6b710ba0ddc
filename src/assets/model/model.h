/* Models as a world keeps them: checked, 1 tall, and standing on the origin. */
#ifndef FWI_MODEL_H
#define FWI_MODEL_H

#include <farwood/frame.h>
#include <farwood/trees.h>

/* In the order of fw_tree_shape_name(). Add only at the end. */
typedef enum fwi_shape {
    FWI_SHAPE_PINE,
    FWI_SHAPE_OAK,
    FWI_SHAPE_BIRCH,
    FWI_SHAPE_CACTUS,
    FWI_SHAPE_POPLAR,
    FWI_SHAPE_PALM,
    FWI_SHAPE_BUSH,
    FWI_SHAPE_ROCK,
    FWI_SHAPE_GRASS,
    FWI_SHAPE_TENT,
    FWI_SHAPE_CAMPFIRE,
    FWI_SHAPE_SPRUCE,
    FWI_SHAPE_ACACIA,
    FWI_SHAPE_KAPOK,
    FWI_SHAPE_WILLOW,
    FWI_SHAPE_DEAD_TREE,
    FWI_SHAPE_SAGEBRUSH,
    FWI_SHAPE_FERN,
    FWI_SHAPE_REEDS,
    FWI_SHAPE_COUNT
} fwi_shape;

/* FWI_SHAPE_COUNT if there is none of that name. */
fwi_shape fwi_shape_find(const char *name);

/*
 * A model is one allocation, which the caller frees. Every tier has indices, and every vertex a
 * normal.
 */
typedef struct fwi_model {
    fw_model shown;
    float radius;    /* the farthest that it reaches from the upright axis */
    float low;       /* 0, or less if a built-in one has roots for slopes */
    float color[3];  /* the mean of what shows from 30 degrees above, unlit, from 0 to 255 */
    float top_area;  /* the area that it covers from straight above */
    float side_area; /* and from the side */
    fw_foliage foliage;
    bool grained;
} fwi_model;

/* NULL when out of memory. */
fwi_model *fwi_model_builtin(const fw_allocator *allocator, fwi_shape shape);

/* The message names the owner: a `kind`, such as "species", and its `name`. */
fw_result fwi_model_check(const fw_model *model, const char *kind, const char *name,
                          fw_error *error);

/* `name` is the species', for messages. */
fw_result fwi_model_fit(const fw_allocator *allocator, const fw_model *from, const char *name,
                        fwi_model **out, fw_error *error);

/*
 * Like fwi_model_fit(), for a model that was fitted before. It keeps every bit, where a second fit
 * would round again.
 */
fw_result fwi_model_restore(const fw_allocator *allocator, const fw_model *from, const char *name,
                            fwi_model **out, fw_error *error);

enum { FWI_IMPOSTOR_PICTURES = 32 };

/* One block of memory, which the caller frees, with no picture baked. NULL when out of memory. */
fw_impostor *fwi_impostor_create(const fw_allocator *allocator, const fwi_model *model);

/* The bytes of pixels in one impostor. */
size_t fwi_impostor_bytes(void);

/* Different pictures may be baked on different threads at once. False when out of memory. */
bool fwi_impostor_bake(const fw_allocator *allocator, const fwi_model *model, uint32_t picture,
                       fw_impostor *impostor);

#endif
