#include "viewer/hotbar.h"

#include <stdio.h>

bool is_block_to_build_with(const fw_registry *registry, uint32_t id)
{
    const fw_block_type *type = &registry->types[id];
    return type->name && type->base == id && id != FW_AIR;
}

hotbar hotbar_open(const fw_world *world, preferences *own)
{
    hotbar h = {fw_world_registry(world), own, {0}};
    for (int slot = 0; slot < HOTBAR_SLOTS; slot++)
        if (!fw_world_find_block(world, own->hotbar[slot], &h.blocks[slot]) ||
            !is_block_to_build_with(h.registry, h.blocks[slot]))
            (void)fw_world_find_block(world, default_hotbar[slot], &h.blocks[slot]);
    return h;
}

int hotbar_slot(const hotbar *h)
{
    return (int)h->preferences->slot - 1;
}

uint16_t hotbar_block(const hotbar *h)
{
    return h->blocks[hotbar_slot(h)];
}

void hotbar_move(hotbar *h, int slots)
{
    const int slot = (hotbar_slot(h) + slots % HOTBAR_SLOTS + HOTBAR_SLOTS) % HOTBAR_SLOTS;
    h->preferences->slot = slot + 1;
}

static void put_in_hand(hotbar *h, uint16_t block)
{
    char(*name)[FW_MAX_BLOCK_NAME + 1] = &h->preferences->hotbar[hotbar_slot(h)];
    h->blocks[hotbar_slot(h)] = block;
    (void)snprintf(*name, sizeof *name, "%s", h->registry->types[block].name);
}

void hotbar_pick(hotbar *h, uint16_t block)
{
    const uint16_t base = h->registry->types[block].base;
    for (int n = 0; n < HOTBAR_SLOTS; n++) {
        if (h->blocks[(hotbar_slot(h) + n) % HOTBAR_SLOTS] == base) {
            hotbar_move(h, n);
            return;
        }
    }
    put_in_hand(h, base);
}

/* The thousands of plain colours are left to the picker. */
static void take_next(hotbar *h, bool backwards)
{
    const uint32_t count = h->registry->type_count;
    uint32_t id = hotbar_block(h);
    do
        id = (id + (backwards ? count - 1 : 1)) % count;
    while (!is_block_to_build_with(h->registry, id) ||
           strncmp(h->registry->types[id].name, "color:", 6) == 0);
    put_in_hand(h, (uint16_t)id);
}

void hotbar_press(hotbar *h, press pressed)
{
    if (pressed.digit > 0)
        h->preferences->slot = pressed.digit;
    else if (pressed.action == ACTION_NEXT)
        take_next(h, pressed.shifted);
    else if (pressed.action == ACTION_SMALLER || pressed.action == ACTION_LARGER)
        hotbar_move(h, pressed.action == ACTION_SMALLER ? -1 : 1);
}
