/* A client that wanders, and edits about once a second. */
#ifndef BOT_H
#define BOT_H

#include "common/remote.h"

typedef struct bot {
    remote remote;
    uint64_t dice;
    double yaw, turning;
    double until_edit; /* seconds */
    bool joined, over, edited;
    fw_vec3 last_edit;
} bot;

/*
 * A `resting` bot only listens. False, with the reason, in the call in which it loses the server.
 */
bool bot_update(bot *b, double seconds, bool resting, fw_error *error);

/*
 * False if both bots should know the place of a's last edit exactly, yet they see it differently.
 */
bool bots_agree(const bot *a, const bot *b);

#endif
