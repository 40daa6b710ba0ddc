/* What a player reads: gauges, items, names and the chat. */
#ifndef NIGHTFALL_HUD_H
#define NIGHTFALL_HUD_H

#include "canvas.h"
#include "controls.h"

void hud_draw(canvas *c, const settler *s, const controls *input, const fw_camera *camera);

#endif
