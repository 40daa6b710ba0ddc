/* The blocks that the player has at hand. The preferences remember them. */
#ifndef VIEWER_HOTBAR_H
#define VIEWER_HOTBAR_H

#include "viewer/input.h"

#include <farwood/world.h>

typedef struct hotbar {
    const fw_registry *registry;
    preferences *preferences;
    uint16_t blocks[HOTBAR_SLOTS];
} hotbar;

/* A slot whose block the world lacks shows its default, and keeps the name for other worlds. */
hotbar hotbar_open(const fw_world *world, preferences *own);

/* The slot in hand, from 0, and its block. */
int hotbar_slot(const hotbar *h);
uint16_t hotbar_block(const hotbar *h);

/* Goes round at the ends. */
void hotbar_move(hotbar *h, int slots);

/* Goes to a slot that has the block, or else puts it in the slot in hand. */
void hotbar_pick(hotbar *h, uint16_t block);

/* Obeys the number keys, and the actions that change the slot or its block. */
void hotbar_press(hotbar *h, press pressed);

/* Whether the id is a type's default state, and not air. */
bool is_block_to_build_with(const fw_registry *registry, uint32_t id);

#endif
