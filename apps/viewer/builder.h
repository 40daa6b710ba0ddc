/* Breaking and placing the block in the middle of the view. */
#ifndef BUILDER_H
#define BUILDER_H

#include <farwood/edit.h>
#include <farwood/frame.h>

#include <SDL.h>

typedef struct builder {
    fw_world *world; /* NULL if its ground is smooth */
    uint16_t block;  /* in hand */
    uint32_t edits;
} builder;

builder builder_open(fw_world *world);

/* False if an edit failed. */
bool builder_handle(builder *b, const SDL_Event *event, const fw_camera *camera, fw_error *error);

const char *builder_block_name(const builder *b);

#endif
