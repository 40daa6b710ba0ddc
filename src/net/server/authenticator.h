/* The server's side of the handshake: the key exchange, its identity and its password. */
#ifndef FWI_NET_SERVER_AUTHENTICATOR_H
#define FWI_NET_SERVER_AUTHENTICATOR_H

#include <farwood/server.h>

#include "net/server/peer.h"
#include "net/wire/identity.h"

typedef struct fwi_authenticator {
    fwi_identity identity;
    bool has_password;
    uint8_t salt[FWI_SALT_BYTES], password_key[FWI_KEY_BYTES];
    fwi_token_bucket wrong_passwords; /* of all clients together */
    fwi_writer scratch;
} fwi_authenticator;

/* What the authenticator remembers of one connection. Start from {0}. */
typedef struct fwi_challenge {
    uint8_t client_key[FWI_KEY_BYTES];
    fwi_transcript transcript; /* which the client must sign */
} fwi_challenge;

void fwi_authenticator_init(fwi_authenticator *auth, const fw_allocator *allocator);
void fwi_authenticator_destroy(fwi_authenticator *auth);

/* Loads the key file and stretches the password, where `desc` has them. */
fw_result fwi_authenticator_start(fwi_authenticator *auth, const fw_server_desc *desc,
                                  fw_error *error);

void fwi_authenticator_pass_time(fwi_authenticator *auth, double seconds);

/* These two close the peer when they give false. */
bool fwi_authenticator_read_hello(fwi_peer *peer, fwi_challenge *challenge, fwi_reader in);
bool fwi_authenticator_send_challenge(fwi_authenticator *auth, fwi_peer *peer,
                                      fwi_challenge *challenge);

/* Closes the peer, and counts its attempt. */
void fwi_authenticator_reject_password(fwi_authenticator *auth, fwi_peer *peer);

/* After too many wrong passwords, no client may get a challenge for a while. */
static inline bool fwi_authenticator_is_throttled(const fwi_authenticator *auth)
{
    return fwi_bucket_is_empty(&auth->wrong_passwords);
}

#endif
