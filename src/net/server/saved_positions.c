/*
 * A position is stored as five numbers in text, and a 1 if the player crouches: it may have no room
 * to stand there. The host may have set any locale.
 */
#include "net/server/saved_positions.h"

#include "base/memory.h"

#include <math.h>
#include <stdio.h>

enum { POSITION_KEY_BYTES = 64, POSITION_TEXT_BYTES = 256, POSITION_NUMBERS = 5 };

#define PLAIN_CHARACTERS "0123456789e+- "
#define CROUCHING " 1"

/* Guests have keys of their own, so that no guest gets or overwrites an owner's position. */
static const char *position_key(const fw_player *player, char out[POSITION_KEY_BYTES])
{
    (void)snprintf(out, POSITION_KEY_BYTES, "farwood.%s.%s", *player->key ? "player" : "guest",
                   player->name);
    return out;
}

/* Copies a text of numbers, with `point` for each decimal point. `out` must have room. */
static void replace_points(const char *text, const char *point, size_t point_size, char *out)
{
    while (*text) {
        const size_t plain = strspn(text, PLAIN_CHARACTERS);
        memcpy(out, text, plain);
        out += plain;
        text += plain;
        if (*text) {
            memcpy(out, point, point_size);
            out += point_size;
            text += strcspn(text, PLAIN_CHARACTERS);
        }
    }
    *out = '\0';
}

void fwi_position_restore(const fw_storage *storage, fw_player *player)
{
    char key[POSITION_KEY_BYTES], stored[POSITION_TEXT_BYTES] = "";
    if (storage->get(storage->user, position_key(player, key), stored, sizeof stored - 1,
                     &(size_t){0}, NULL) != FW_OK)
        return;
    char half[8], local[POSITION_TEXT_BYTES * sizeof half], *rest = local;
    (void)snprintf(half, sizeof half, "%.1f", 0.5);
    replace_points(stored, half + 1, strcspn(half + 1, "5"), local);
    double n[POSITION_NUMBERS];
    for (size_t i = 0; i < FWI_COUNT(n); i++) {
        const char *start = rest;
        n[i] = strtod(start, &rest);
        if (rest == start || !(fabs(n[i]) <= FW_MAX_COORDINATE))
            return;
    }
    player->mover.position = (fw_vec3){n[0], n[1], n[2]};
    player->mover.crouching = strcmp(rest, CROUCHING) == 0;
    player->yaw = n[3];
    player->pitch = n[4];
}

fw_result fwi_position_store(const fw_storage *storage, const fw_player *player, fw_error *error)
{
    const fw_vec3 at = player->mover.position;
    char key[POSITION_KEY_BYTES], local[POSITION_TEXT_BYTES], stored[POSITION_TEXT_BYTES];
    (void)snprintf(local, sizeof local, "%.17g %.17g %.17g %.17g %.17g%s", at.x, at.y, at.z,
                   player->yaw, player->pitch, player->mover.crouching ? CROUCHING : "");
    replace_points(local, ".", 1, stored);
    return storage->put(storage->user, position_key(player, key), stored, strlen(stored), error);
}
