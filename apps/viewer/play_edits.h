/* The player's edits: aiming, making them here or on a server, and undoing them. */
#ifndef VIEWER_PLAY_EDITS_H
#define VIEWER_PLAY_EDITS_H

#include "viewer/play.h"

/* Obeys a press that edits, undoes, or changes what is in hand. */
void play_edits_press(play *p, press pressed);

/* Call it each frame, after play_step(). It goes on editing while a button is held. */
void play_edits_repeat(play *p, const input *in, double seconds);

/* Of the block that the player aims at. It is empty on smooth ground. */
void play_edits_outline(const play *p, outline *out);

/* The place on smooth ground where the tool in hand would work. False if none is within reach. */
bool play_edits_aim(const play *p, fw_vec3 *out);

#endif
