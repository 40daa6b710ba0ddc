/* The client's side of the handshake: the key exchange, and each end's proof of identity. */
#ifndef FWI_NET_CLIENT_HANDSHAKE_H
#define FWI_NET_CLIENT_HANDSHAKE_H

#include "net/client/connection.h"
#include "net/wire/identity.h"

typedef struct fwi_handshake {
    const fw_client_desc *desc;
    fwi_identity identity;
    uint8_t token[FWI_TOKEN_BYTES];     /* the same on all of this client's connections */
    fwi_key_pair ephemeral;             /* from the hello until the challenge */
    char server_key[FW_KEY_DIGITS + 1]; /* "" until a server has proved that it has one */
} fwi_handshake;

/* Loads or creates the player's key. `handshake` must be zeroed, and `desc` must outlive it. */
fw_result fwi_handshake_init(fwi_handshake *handshake, const fw_client_desc *desc, fw_error *error);
void fwi_handshake_destroy(fwi_handshake *handshake);

fw_result fwi_handshake_send_hello(fwi_handshake *handshake, fwi_connection *connection,
                                   fw_error *error);

/* Checks the server's proof, starts to encrypt, and queues the join message. */
fw_result fwi_handshake_read_challenge(fwi_handshake *handshake, fwi_connection *connection,
                                       fwi_reader in, bool rejoining, fw_error *error);

/* Call it only at the welcome, so that a server that lacks the password is never pinned. */
void fwi_handshake_pin_server(const fwi_handshake *handshake);

#endif
