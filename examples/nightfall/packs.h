/* The host's rules for items. Each is in a player's pack, in a chest, or built into the world. */
#ifndef NIGHTFALL_PACKS_H
#define NIGHTFALL_PACKS_H

#include "host.h"

/* Gives a new player the level's first items. */
void packs_welcome(host *h, uint32_t id);

/* The server's `allow_group` hook. It charges for what is built, and pays for what is gathered. */
bool packs_charge(void *user, const fw_player *player, const fw_edit *edits, uint32_t count);

void packs_craft(host *h, uint32_t id, int item);

/* Moves as much of an item as fits into the chest that is in sight, or out of it. */
void packs_use_chest(host *h, uint32_t id, const fw_ray *sight, int item, bool storing);

#endif
