/* Fighters and shots as spheres, and the gauges, in plain OpenGL beside Farwood's. */
#ifndef SKIRMISH_DRAW_H
#define SKIRMISH_DRAW_H

#include "game.h"

/* Returns the spheres' program, or 0. */
uint32_t draw_open(void);

void draw_things(uint32_t program, const game *g, const fw_frame *frame);
void draw_gauges(const game *g, const fw_camera *camera, size_t chosen_shot);

#endif
