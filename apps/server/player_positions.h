/* Remembers in the save where each player was, so that it returns there. */
#ifndef PLAYER_POSITIONS_H
#define PLAYER_POSITIONS_H

#include <farwood/server.h>

/* Leaves a player that the save does not know as it is. */
void restore_position(fw_save *save, fw_player *player);

/* A failure is logged. */
void store_position(fw_save *save, const fw_player *player);

#endif
