/* The host's rules for hit points, energy, blows and shots. */
#ifndef NIGHTFALL_FIGHTS_H
#define NIGHTFALL_FIGHTS_H

#include "host.h"

void fights_welcome(host *h, uint32_t id);

/* A player's blow or shot, if it is ready and has the energy. */
void fights_attack(host *h, seat *attacker, fw_ray sight, double seen_at, bool shooting);

/* A fighter's blow or shot, along a ray from its eyes. */
void fights_strike(host *h, const fighter_kind *kind, fw_shooter who, fw_ray sight);
void fights_shoot(host *h, const fighter_kind *kind, fw_shooter who, fw_ray sight);

void fights_land_shot(host *h, const fw_entity *shot, const fw_hit *hit);

/* Call it in each beat. Energy comes back anywhere, and health only in the light. */
void fights_recover(host *h);

#endif
