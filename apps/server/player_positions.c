#include "server/player_positions.h"

#include "common/settings.h"
#include "server/log.h"

#include <stdio.h>

enum { KEY_BYTES = 64, NUMBERS = 5 };

/* Guests have keys of their own, so that no guest gets or overwrites an owner's position. */
static const char *key_of(const fw_player *player, char out[KEY_BYTES])
{
    (void)snprintf(out, KEY_BYTES, "farwood.%s.%s", *player->key ? "player" : "guest",
                   player->name);
    return out;
}

void restore_position(fw_save *save, fw_player *player)
{
    char key[KEY_BYTES];
    double n[NUMBERS];
    if (!recall_numbers(save, key_of(player, key), n, NUMBERS))
        return;
    player->mover.position = (fw_vec3){n[0], n[1], n[2]};
    player->yaw = n[3];
    player->pitch = n[4];
}

void store_position(fw_save *save, const fw_player *player)
{
    const fw_vec3 at = player->mover.position;
    char key[KEY_BYTES];
    fw_error error;
    if (!keep_numbers(save, key_of(player, key),
                      (double[]){at.x, at.y, at.z, player->yaw, player->pitch}, NUMBERS, &error))
        log_line("%s", error.message);
}
