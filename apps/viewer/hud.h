/* The head-up display: what is drawn over the picture, whether or not the panel is open. */
#ifndef HUD_H
#define HUD_H

#include "viewer/viewer.h"

/* The corner's text, the players' names, the crosshair, the hotbar and a frozen frustum. */
void hud_draw(viewer *v, const avatar *all, size_t count);

/* The list of keys and buttons. */
void hud_draw_help(const preferences *own);

/* Puts the world, the position and the state into the window's title. */
void hud_set_title(const viewer *v);

#endif
