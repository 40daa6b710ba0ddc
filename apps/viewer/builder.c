#include "viewer/builder.h"

#include <math.h>

#define REACH 96 /* metres */

builder builder_open(fw_world *world)
{
    builder b = {0};
    b.world = fw_world_find_block(world, "planks", &b.block) ? world : NULL;
    return b;
}

const char *builder_block_name(const builder *b)
{
    return fw_world_registry(b->world)->types[b->block].name;
}

static void take_next(builder *b, bool backwards)
{
    const fw_registry *registry = fw_world_registry(b->world);
    const uint32_t step = backwards ? registry->type_count - 1 : 1;
    do
        b->block = (uint16_t)((b->block + step) % registry->type_count);
    while (b->block == FW_AIR || !registry->types[b->block].name);
}

static bool aim(const builder *b, const fw_camera *camera, fw_hit *hit)
{
    const fw_ray ray = {camera->position, camera->forward, .max_distance = REACH};
    return fw_world_ray(b->world, &ray, hit, NULL) == FW_OK && hit->kind == FW_HIT_BLOCK;
}

static bool break_block(builder *b, const fw_hit *hit, fw_error *error)
{
    /* A plant goes with the block that it stands on. */
    fw_block_box box = {hit->place, hit->place};
    const fw_block_place above = {hit->place.x, hit->place.y + 1, hit->place.z};
    if (fw_world_registry(b->world)->types[fw_world_block(b->world, above)].look == FW_LOOK_CROSS)
        box.high = above;
    b->edits++;
    return fw_world_edit(b->world, &(fw_edit){FW_EDIT_FILL, .fill = {box, FW_AIR}}, 1, error) ==
           FW_OK;
}

static bool place_block(builder *b, const fw_hit *hit, fw_vec3 eye, fw_error *error)
{
    const fw_block_place at = {hit->place.x + (int32_t)hit->normal.x,
                               hit->place.y + (int32_t)hit->normal.y,
                               hit->place.z + (int32_t)hit->normal.z};
    if (at.x == floor(eye.x) && at.y == floor(eye.y) && at.z == floor(eye.z))
        return true;
    b->edits++;
    return fw_world_edit(b->world, &(fw_edit){FW_EDIT_SET, .set = {at, b->block}}, 1, error) ==
           FW_OK;
}

bool builder_handle(builder *b, const SDL_Event *event, const fw_camera *camera, fw_error *error)
{
    if (!b->world)
        return true;

    /* The click that captures the pointer does nothing else. */
    const bool clicked = event->type == SDL_MOUSEBUTTONDOWN && SDL_GetRelativeMouseMode();
    const int button = clicked ? event->button.button : 0;
    const SDL_Scancode key =
        event->type == SDL_KEYDOWN ? event->key.keysym.scancode : SDL_SCANCODE_UNKNOWN;
    fw_hit hit;
    if (key == SDL_SCANCODE_TAB)
        take_next(b, event->key.keysym.mod & KMOD_SHIFT);
    else if ((button == SDL_BUTTON_MIDDLE || key == SDL_SCANCODE_R) && aim(b, camera, &hit))
        b->block = hit.block;
    else if ((button == SDL_BUTTON_LEFT || key == SDL_SCANCODE_Q) && aim(b, camera, &hit))
        return break_block(b, &hit, error);
    else if ((button == SDL_BUTTON_RIGHT || key == SDL_SCANCODE_E) && aim(b, camera, &hit))
        return place_block(b, &hit, camera->position, error);
    return true;
}
