/* Remembers in the storage where each player was, so that it returns there. */
#ifndef FWI_NET_SERVER_SAVED_POSITIONS_H
#define FWI_NET_SERVER_SAVED_POSITIONS_H

#include <farwood/roster.h>

/* Leaves a player that the storage does not know as it is. */
void fwi_position_restore(const fw_storage *storage, fw_player *player);

fw_result fwi_position_store(const fw_storage *storage, const fw_player *player, fw_error *error);

#endif
