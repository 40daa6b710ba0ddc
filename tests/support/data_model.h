/* Random edits to blocks and their data, beside a plain array of what each block should carry. */
#ifndef DATA_MODEL_H
#define DATA_MODEL_H

#include <farwood/farwood.h>

enum { MODEL_SIDE = 6, MODEL_BLOCKS = MODEL_SIDE * MODEL_SIDE * MODEL_SIDE, MODEL_STEPS = 1024 };

/* The bytes follow from `seed`. All is zero for a block without data. */
typedef struct carried {
    uint32_t seed, size, is_private;
} carried;

typedef struct data_model {
    fw_world *world;
    fw_block_box box;
    uint64_t dice;
    carried states[MODEL_STEPS][MODEL_BLOCKS]; /* before and after each step of the history */
    uint32_t now, newest;
    uint32_t dropped, kept; /* times that a block with data changed its type, or only its state */
} data_model;

/* The box lies across the corner of eight chunks, at the ground. The caller frees the model. */
data_model *data_model_create(fw_world *world, uint64_t seed);

/* Makes one call: an edit of any kind, an undo or a redo. */
void data_model_step(data_model *m);

/* Reads the box place by place, and as a whole. A client's world must lack what is private. */
void assert_data_as_modelled(const data_model *m, const fw_world *world, bool with_private);

fw_result set_text(fw_world *world, fw_block_place place, const char *text, bool is_private);

/* "" for a block without data. Valid until the next call. */
const char *text_at(const fw_world *world, fw_block_place place);

#endif
