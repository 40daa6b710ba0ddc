/* Sends the game's messages to players, and bounds what waits for each. */
#ifndef FWI_NET_SERVER_MESSAGE_DELIVERY_H
#define FWI_NET_SERVER_MESSAGE_DELIVERY_H

#include "net/server/sessions.h"

/* One player, or if that is NULL, those within `radius` of a place. */
typedef struct fwi_recipients {
    fwi_session *only;
    fw_vec3 place;
    double radius;
} fwi_recipients;

/* As fw_server_send_near(). `scratch` is overwritten. */
fw_result fwi_deliver(const fwi_sessions *sessions, fwi_recipients recipients,
                      const fw_message *message, fwi_writer *scratch, fw_error *error);

/* The bytes of fragments that each player may get in this tick, so that the tick stays short. */
size_t fwi_delivery_share(const fwi_sessions *sessions);

/* Adds as many fragments to the next update as the player's connection can take without delay. */
void fwi_delivery_add_fragments(fwi_session *session, size_t share);

#endif
