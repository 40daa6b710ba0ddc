/*
 * Each end makes a fresh X25519 pair for each connection, so a recording fits no other. The
 * password goes only into the keys: whoever lacks it cannot seal a packet that the other end opens.
 */
#include "net/link.h"

/* Argon2id. These are part of the protocol. */
enum { STRETCH_PASSES = 3, STRETCH_BYTES = 16 << 20 };

void fwi_key_pair_make(fwi_key_pair *pair)
{
    crypto_kx_keypair(pair->public, pair->secret);
}

bool fwi_password_stretch(const char *password, const uint8_t *salt, uint8_t *out_key)
{
    return crypto_pwhash(out_key, FWI_KEY_BYTES, password, strlen(password), salt, STRETCH_PASSES,
                         STRETCH_BYTES, crypto_pwhash_ALG_ARGON2ID13) == 0;
}

bool fwi_link_agree(fwi_link *link, const fwi_key_pair *own, const uint8_t *other, bool is_server,
                    const uint8_t *password_key)
{
    uint8_t receiving[FWI_KEY_BYTES], sending[FWI_KEY_BYTES];
    link->sealed = (is_server ? crypto_kx_server_session_keys : crypto_kx_client_session_keys)(
                       receiving, sending, own->public, own->secret, other) == 0;
    if (link->sealed) {
        crypto_generichash(link->receiving_key, FWI_KEY_BYTES, receiving, sizeof receiving,
                           password_key, FWI_KEY_BYTES);
        crypto_generichash(link->sending_key, FWI_KEY_BYTES, sending, sizeof sending, password_key,
                           FWI_KEY_BYTES);
    }
    sodium_memzero(receiving, sizeof receiving);
    sodium_memzero(sending, sizeof sending);
    return link->sealed;
}
